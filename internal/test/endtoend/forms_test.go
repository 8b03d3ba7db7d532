package endtoend

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/zstd"
)

func utf16LE(text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		out = binary.LittleEndian.AppendUint16(out, unit)
	}
	return string(out)
}

func compress(t tb, suffix, text string) string {
	var out bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&out)
	var err error
	switch suffix {
	case ".bz2":
		w, err = bzip2.NewWriter(&out, nil)
	case ".zst":
		w, err = zstd.NewWriter(&out)
	}
	must(t, err)
	_, err = io.WriteString(w, text)
	must(t, err)
	must(t, w.Close())
	return out.String()
}

const (
	cleanHeader = "id,name,score\n"
	cleanBody   = "007,Ada,9.5\n2,Bo,7\n3,北京,10\n"
	clean       = cleanHeader + cleanBody
)

const quotedAsRDoes = `"id"	"name"	"score"
"007"	"Ada"	9.5
"2"	"Bo"	7
"3"	"北京"	10
`

func swap(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

// Each form is the clean table as someone's tool would save it.
var forms = map[string]string{
	"clean":                     clean,
	"CRLF":                      swap("\n", "\r\n"),
	"CR":                        swap("\n", "\r"),
	"byte order mark":           "\ufeff" + clean,
	"mark and quotes":           "\ufeff\"id\",\"name\",\"score\"\n" + cleanBody,
	"cat with marks":            "\ufeff" + swap("2,Bo", "\ufeff"+cleanHeader+"2,Bo"),
	"mark mid-stream":           swap("2,Bo", "\ufeff2,Bo"),
	"no final newline":          strings.TrimSuffix(clean, "\n"),
	"empty rows":                "\n \n" + swap("\n", "\n\n"),
	"rows of separators":        ",,\n" + swap("\n", "\n,,\n , ,\n,\n"),
	"trailing blanks":           swap("\n", "  \n"),
	"Hadoop's tab":              swap("\n", "\t\n"),
	"TSV, Hadoop's tab":         swap(",", "\t", "\n", "\t\n"),
	"blanks, Hadoop's tab":      swap(",", " ", "\n", "\t\n"),
	"Excel's empty columns":     swap("\n", ",,\n"),
	"trailing bar on the rows":  "id|name|score\n007|Ada|9.5|\n2|Bo|7|\n3|北京|10|\n",
	"tab":                       swap(",", "\t"),
	"semicolon":                 swap(",", ";"),
	"bar":                       swap(",", " | "),
	"Hive":                      swap(",", "\x01"),
	"full-width comma":          swap(",", "  ，   "),
	"blanks":                    swap(",", "   "),
	"blanks and tabs":           "id name score\n007 \tAda 9.5\n  2 Bo 7\n3 北京 10\n",
	"ideographic space":         swap(",", "\u3000"),
	"no-break space":            swap(",", "\u00a0"),
	"padding":                   swap(",", " ,\u00a0"),
	"sep line":                  "sep=;\n" + swap(",", ";"),
	"all quoted":                `"` + strings.TrimSuffix(swap(",", `","`, "\n", "\"\n\""), `"`),
	"padded quotes":             swap("Ada", ` "Ada" `),
	"title":                     "Class of 2024\n" + clean,
	"titles and a gap":          "Scores\nExported on Monday\n\n" + clean,
	"title with a comma":        "Scores, by pupil\n" + clean,
	"title that names a column": "score\n" + clean,
	"Excel's title":             "Scores,,\n,,\n" + clean,
	"quoted title":              "\"Scores, 2024\",,\n" + clean,
	"title above blanks":        "Scores of the whole class\n" + swap(",", " "),
	"title above TSV":           "Scores, 2024\t\t\n" + swap(",", "\t"),
	"comments":                  "# one\n#two, and, three\n# it's \"four\n" + clean,
	"commented header":          "#" + clean,
	"two-row header":            "Pupil,,Result\n" + clean,
	"upper-case header":         "ID,NAME,Score\n" + cleanBody,
	"padded header":             " id , name , score \n" + cleanBody,
	"quoted TSV header":         "\"id\"\t\"name\"\t\"score\"\n" + strings.ReplaceAll(cleanBody, ",", "\t"),
	"TSV quoted as R does":      quotedAsRDoes,
	"two colons":                swap(",", "::"),
	"header after a hash":       "# " + clean,
	"comment between rows":      swap("2,Bo", "# checked by hand\n2,Bo"),
	"keys and values above":     "Class,4b\nTerm,spring\n\n" + clean,
	"title of two lines":        "\"Scores\nby pupil\",,\n" + clean,
	"notes below":               clean + "\nSource: the school's own records\n",
	"total below":               clean + "Total,,26.5\n",
	"header again, and title":   "Scores\n" + swap("3,北京", "Scores\n"+cleanHeader+"3,北京"),
}

// checkForm reads a table by every route and expects the clean rows.
func checkForm(f folder, name string, splits ...string) {
	f.t.Helper()
	rows := []string{"007\tAda\t9.5", "2\tBo\t7", "3\t北京\t10"}
	got := f.printed("localrun", "select", name, "--where", "$3 > 0")
	got[0] = strings.ToLower(got[0])
	sameOrder(f.t, "by position", got, append([]string{"id\tname\tscore"}, rows...))
	for _, size := range splits {
		blockSize, out := "fs.local.block.size="+size, "bare"+size
		projected := f.printed("localrun", "project", name, "--columns", "id,name,score", "-D", blockSize)
		sameOrder(f.t, "splits of "+size, projected[1:], rows)
		f.run("localrun", "-D", blockSize, "-input", name, "-output", out,
			"-mapper", "project-map id,name,score", "-reducer", "NONE")
		sameRows(f.t, "bare, in splits of "+size, f.parts(out), rows)
	}
	sum := f.printed("localrun", "aggregate", name, "--compute", "count(*) as n, sum(score) as s")
	sameOrder(f.t, "sum", sum, []string{"n\ts", "3\t26.5"})
	f.write("other.csv", "id,town\n\"007\",X\n7,Y\n")
	for _, strategy := range []string{"shuffle", "broadcast"} {
		joined := f.printed("localrun", "join", "other.csv", "t="+name,
			"--on", "id", "--type", "left", "--columns", "town,name", "--strategy", strategy)
		sameRows(f.t, strategy, joined[1:], []string{"X\tAda", "Y\t"})
	}
}

func TestFormsReadAsTheCleanFile(t *testing.T) {
	for name, text := range forms {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t)
			f.write("t.txt", text)
			checkForm(f, "t.txt", "13")
			piped := f.feeding(text).printed("project-map", "1,last")
			sameOrder(t, "pipe", piped, []string{"007\t9.5", "2\t7", "3\t10"})
		})
	}
}

func TestFormsOfFilesAndFolders(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"t.csv.gz":  {"t.csv.gz": compress(t, ".gz", clean)},
		"t.csv.bz2": {"t.csv.bz2": compress(t, ".bz2", clean)},
		"t.csv.zst": {"t.csv.zst": compress(t, ".zst", clean)},
		"wide.txt":  {"wide.txt": utf16LE(swap(",", "\t", "\n", "\r\n"))},
		"_t.csv":    {"_t.csv": clean},
		"each": {
			"each/a.csv":     cleanHeader + "007,Ada,9.5",
			"each/b.csv":     "March\n" + "ID,NAME,SCORE\n",
			"each/c.csv":     "",
			"each/d.csv.gz":  compress(t, ".gz", "April\n"+cleanHeader+"2,Bo,7\n3,北京,10\n"),
			"each/_notes":    "no table",
			"each/.hidden/x": "none",
		},
		"dt=2024":  {"dt=2024/h=1/000": cleanHeader + "007,Ada,9.5\n", "dt=2024/h=2/000": "2,Bo,7\n3,北京,10\n"},
		"p-*.csv":  {"p-1.csv": cleanHeader + "007,Ada,9.5\n", "p-2.csv": cleanHeader + "2,Bo,7\n3,北京,10\n"},
		"[a], 'b'": {"[a], 'b'": clean},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t)
			for file, text := range files {
				f.write(file, text)
			}
			checkForm(f, name)
		})
	}
}

func TestTruncatedFilesFail(t *testing.T) {
	var long strings.Builder
	for i := range 200_000 {
		fmt.Fprintf(&long, "%d,%d\n", i, i*i)
	}
	for _, suffix := range []string{".gz", ".bz2", ".zst"} {
		f, whole := newFolder(t), compress(t, suffix, long.String())
		for _, size := range []int{5, len(whole) - 3} {
			f.write("t"+suffix, whole[:size])
			f.fails(words("localrun invert t"+suffix+" -o out"), "t"+suffix, "truncated or corrupt")
		}
	}
}

func TestQuotedLineBreakAcrossASplitEdge(t *testing.T) {
	before := "id,note\n" + strings.Repeat("1,plain\n", 3000)
	for _, note := range []string{"a\n5,looks like a row\n6,b", "a\n\nno row, at, all\n", "\n"} {
		f := newFolder(t)
		text := before + "2,\"" + note + "\"\n" + strings.Repeat("3,plain\n", 2900)
		f.write("t.csv", text)
		blockSize := func(bytes int) string { return fmt.Sprint("fs.local.block.size=", bytes) }
		want := []string{"id\tnote", "2\t" + strings.ReplaceAll(note, "\n", `\n`)}
		for edge := len(before) - 1; edge < len(before)+len(note)+6; edge += 2 {
			got := f.printed("localrun", "select", "t.csv", "--where", "id not in (1, 3)", "-D", blockSize(edge))
			sameOrder(t, fmt.Sprint("edge ", edge), got, want)
		}
		bare := words("localrun -D "+blockSize(len(before)+1)+" -input t.csv -output out -mapper", "project-map 1")
		f.fails(bare, "split.minsize")
	}
}

func TestBadRowsAreFoundWhereverTheyAre(t *testing.T) {
	for _, line := range []int{2, 3, 2500, 5001} {
		for _, bad := range []string{"1,2", "1,2,3,4", `1,"2"x,3`, `1,"2,3`} {
			rows := slices.Repeat([]string{"1,2,3\r\n"}, 5001)
			rows[0], rows[line-1] = "a,b,c\r\n", bad+"\r\n"
			f := newFolder(t)
			f.write("t.csv", strings.Join(rows, ""))
			project := words("localrun project t.csv --columns a -o out -D mapreduce.job.maps=3")
			f.fails(project, fmt.Sprintf("t.csv, line %d:", line))
			if f.exists("out") {
				t.Fatal("the output folder stayed")
			}
		}
	}
}

func TestEmptyFieldsSurviveAnOutputFolder(t *testing.T) {
	patents(t).wantEveryClaimsRowKept(patentCount)
}

// wantEveryClaimsRowKept writes the patents' claims, which are often empty, to a folder, and counts them by each route.
func (f folder) wantEveryClaimsRowKept(rows int) {
	f.t.Helper()
	want := []string{"count(*)", fmt.Sprint(rows)}
	f.run(words("localrun project apat63_99.txt --columns claims -o claims")...)
	for _, table := range []string{"claims", "claims/part-*", "claims/part-00000"} {
		sameOrder(f.t, table, f.printed("localrun", "aggregate", table, "--compute", "count(*)"), want)
	}
	piped := f.sh("localrun select claims --where true | localrun aggregate - --compute 'count(*)'")
	sameOrder(f.t, "piped", lines(piped.stdout), want)
}

func TestInputPastALimitIsRefused(t *testing.T) {
	f := newFolder(t)
	// Each input is endless, so only a refusal can end it.
	f.fails(shell("yes | tr -d '\\n' | project-map 1"), "limit of 128 MiB")
	f.fails(shell("{ printf 'a,b\\n1,2\\n3,\"x\\n'; yes 4,5; } | project-map 1"), "line 3", "not closed within 16 MiB")
	f.write("wide.csv", strings.Repeat("1,", 16384)+"1\n")
	f.fails(words("localrun project wide.csv --columns 1"), "limit of 16384 columns")
	f.write("header.csv", "a,"+strings.Repeat("b", 600<<10)+"\n1,2\n")
	f.fails(words("localrun project header.csv --columns 1"), "limit of 512 KiB")
	f.write("t.csv", clean)
	deep := strings.Repeat("(", 300) + "id = 1" + strings.Repeat(")", 300)
	f.fails(words("localrun select t.csv --where", deep), "limit of 200")
	f.fails(words("localrun select t.csv --where", "id = 1"+strings.Repeat(" or id = 1", 4000)), "limit of 32 KiB")
	f.fails(words("localrun invert t.csv --reducers 10001"), "limit of 10000")
	f.write("big.txt", strings.Repeat("x", 300_000))
	f.fails(words("localrun -D fs.local.block.size=1 -input big.txt -output out"), "limit of 200000 splits")
}

func TestTheWidestTableWorks(t *testing.T) {
	f := newFolder(t)
	var names, values []string
	for i := range 16384 {
		names, values = append(names, fmt.Sprint("column name ", i)), append(values, fmt.Sprint(i))
	}
	f.write("t.csv", strings.Join(names, ",")+"\n"+strings.Join(values, ",")+"\n")
	want := []string{strings.Join(names, "\t"), strings.Join(values, "\t")}
	sameOrder(t, "rows", f.printed(words("localrun order t.csv --by last")...), want)
}
