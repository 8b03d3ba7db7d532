package stage

import (
	"reflect"
	"strings"
	"testing"

	"relstream/hadoop/streaming"
	"relstream/internal/core/value"
	"relstream/internal/format"
	"relstream/internal/format/lines"
	"relstream/internal/format/tsv"
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

const awkward = "\"'\\ \t\n\x00\xff 城 // {END}"

// fill gives every exported field beneath v a value that is not zero.
func fill(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fill(value, depth)
			}
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), depth)
	case reflect.Slice:
		if depth < 3 { // an expression has no end
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
			fill(v.Index(0), depth+1)
			fill(v.Index(1), depth+1)
		}
	case reflect.Interface:
		for _, sample := range []any{&op.Scan{Table: "t"}, lines.Interim{}} {
			if reflect.TypeOf(sample).Implements(v.Type()) {
				v.Set(reflect.ValueOf(sample))
			}
		}
	case reflect.String:
		v.SetString(awkward)
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Uint8:
		v.SetUint(1)
	default:
		v.SetInt(-1)
	}
}

func TestAllThatIsShippableIsReadBack(t *testing.T) {
	for _, sample := range shippable {
		filled := reflect.New(reflect.TypeOf(sample)).Elem()
		fill(filled, 0)
		s := Stage{Version: version, Inputs: []Input{{Map: &op.Scan{}}}, Output: lines.Interim{}}
		switch v := filled.Interface().(type) {
		case op.Operator:
			s.Reduce = v
		case format.Reader:
			s.Inputs[0].Map = &op.Scan{Format: v}
		default:
			s.Output = v.(format.Writer)
		}
		text := Encode(s, awkward)
		if got, err := Decode(text); err != nil || !reflect.DeepEqual(*got, s) {
			t.Errorf("%T is not read back: %v", sample, err)
		}
		if strings.Contains(text, "\t") {
			t.Errorf("%T has a tab, which a terminal would not take", sample)
		}
	}
}

const example = `// first rows
{
  Version: 1
  Inputs: [
    {
      Map: op.Project {
        Columns: [{Op: "column" Label: "grade" Column: 2 Type: {Kind: text}}]
        Input: op.Scan {Table: "pupils" Format: lines.Interim {}}
      }
    }
  ]
  Output: tsv.Format {}
}
`

func TestTheFileIsForPeopleToRead(t *testing.T) {
	project := &op.Project{
		Columns: []*expr.Node{expr.ColumnNode(2, "grade", value.TextType)},
		Input:   &op.Scan{Table: "pupils", Format: lines.Interim{}},
	}
	if got := Encode(Stage{Inputs: []Input{{Map: project}}, Output: tsv.Format{}}, "first rows"); got != example {
		t.Error(got)
	}
}

func TestADamagedFileIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"Version: 1", "Version: 2", "install all binaries from one release"},
		{"op.Project", "op.Unknown", `line 6: "op.Unknown" is no op.Operator`},
		{"op.Project", "tsv.Format", "is no op.Operator"},
		{"Label", "source", `no field "source"`},
		{"Column: 2", "Column: two", "line 7"},
		{"Output: tsv.Format {}", "", "lacks"},
	} {
		_, err := Decode(strings.Replace(example, c[0], c[1], 1))
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[1], err, c[2])
		}
	}
	for end := range len(example) - 1 {
		if _, err := Decode(example[:end]); err == nil {
			t.Errorf("a file cut after %d bytes is read", end)
		}
	}
}

func TestAMapperRunsTheInputsThatHaveItsFile(t *testing.T) {
	s := &Stage{Output: tsv.Format{}, Inputs: []Input{
		{Paths: []string{"/a/*"}, Map: &op.Scan{Table: "a"}},
		{Paths: []string{"/b/*"}, Map: &op.Scan{Table: "b"}},
		{Paths: []string{"/a/*"}, Map: &op.Scan{Table: "again"}},
	}}
	root, err := s.Mapper(streaming.Task{InputFile: "hdfs://host/a/part-00000"})
	if err != nil || !strings.HasSuffix(op.Tree(root), "concatenate\n    scan a\n    scan again\n") {
		t.Errorf("%v, %v", root, err)
	}
	if _, err := s.Mapper(streaming.Task{InputFile: "hdfs://host/c/part-00000"}); err == nil {
		t.Error("a file of no input is read")
	}
}
