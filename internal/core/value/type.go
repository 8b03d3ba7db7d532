package value

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Type is what a column holds and how it spells it. The zero Type knows
// nothing: each value is what it looks like.
type Type struct {
	Kind Kind
	// Declared is set if --types or arithmetic made the column numbers, so that it holds no codes or versions.
	Declared bool
	// Unsure is set if the column's numbers, dates or null words could be read in two ways.
	Unsure bool

	Nulls     []string // the spellings of --null
	NullWords bool     // in a Mixed column, NA and the like are null

	Mark   Mark
	Sign   string // the currency, percent sign or unit that numbers may have, or AnySign
	Ledger bool   // brackets, or a minus behind, make a number negative
	Order  Order

	// These are for a column that is written out among others that spell differently.
	BlankNullWords, WriteISO bool
}

// AnySign lets a column's numbers have any currency, percent sign or unit.
const AnySign = "any-sign"

// Types without a spelling of their own.
var (
	NumberType = Type{Kind: Number, Declared: true, Mark: NoMarks}
	TextType   = Type{Kind: Text}
	DateType   = Type{Kind: Date}
	TruthType  = Type{Kind: Truth}
)

// HasNullWords reports whether NA and the like are null in the column.
func (t *Type) HasNullWords() bool {
	return t.NullWords || t.Kind == Number || t.Kind.IsTime() || t.Kind == Truth
}

// Rewrites reports whether a copy of a field may differ from the field.
func (t *Type) Rewrites() bool {
	return t.Nulls != nil || t.Mark == Point || t.Mark == Comma || t.BlankNullWords || t.WriteISO
}

// HasOnlyNullWords reports whether the column's sample had nothing but the likes of NA, which may be nulls or values.
func (t *Type) HasOnlyNullWords() bool { return t.Kind == Null && t.Unsure }

// CopiesValues reports whether each field that is not null is its value's text.
func (t *Type) CopiesValues() bool { return !t.Rewrites() && !t.HasOnlyNullWords() }

// ReadsPlainNumbers reports whether a field that decimal.Parse accepts is that number.
func (t *Type) ReadsPlainNumbers() bool {
	return t.Nulls == nil && !t.pointMayGroup() && !t.Kind.IsTime()
}

func (t *Type) pointMayGroup() bool { return t.Mark == Comma || t.Kind == Number && t.Unsure }

// Written returns the type of the column's values once they are written out.
func (t Type) Written() Type {
	if t.Mark != "" {
		t.Mark = NoMarks
	}
	if t.WriteISO {
		t.Order = ""
	}
	t.Nulls, t.BlankNullWords, t.WriteISO = nil, false, false
	return t
}

// Listed returns the type of lists of a written column's values. A list of one is that value.
func (t Type) Listed() Type {
	if t.Kind == Text {
		return t
	}
	return Type{Kind: Mixed, Mark: NoMarks, Sign: t.Sign, Order: t.Order}
}

var kindNames = map[Kind]string{
	Null: "unknown", Number: "number", Text: "text", Date: "date", Timestamp: "timestamp",
	Truth: "boolean", Mixed: "mixed",
}

var otherKindNames = map[string]Kind{
	"int": Number, "integer": Number, "bigint": Number, "decimal": Number, "numeric": Number, "float": Number,
	"double": Number, "string": Text, "varchar": Text, "datetime": Timestamp, "bool": Truth, "truth": Truth,
}

// String returns the form that ParseType reads: the kind and then, after colons, the words of its spelling.
func (t Type) String() string {
	words := []string{kindNames[t.Kind]}
	add := func(has bool, word string) {
		if has {
			words = append(words, word)
		}
	}
	add(t.Kind == Number && !t.Declared, "found")
	add(t.Unsure, "unsure")
	add(t.NullWords, "null-words")
	add(t.Mark != "", string(t.Mark))
	add(t.Order != "", string(t.Order))
	add(t.Ledger, "ledger")
	add(t.Sign != "", t.Sign)
	return strings.Join(words, ":")
}

// ParseType reads a type such as text, date:dmy or number:comma:€.
func ParseType(text string) (Type, error) {
	words := strings.Split(strings.TrimSpace(text), ":")
	kind, ok := parseKind(strings.ToLower(words[0]))
	if !ok {
		return Type{}, fmt.Errorf("%q is no type; choose text, number, date, timestamp, boolean or mixed", words[0])
	}
	t := Type{Kind: kind, Declared: kind == Number}
	for _, word := range words[1:] {
		switch lower := strings.ToLower(word); lower {
		case "found":
			t.Declared = false
		case "unsure":
			t.Unsure = true
		case "null-words":
			t.NullWords = true
		case string(Point), string(Comma), string(NoMarks):
			t.Mark = Mark(lower)
		case string(DayFirst), string(MonthFirst), string(YearFirst):
			t.Order = Order(lower)
		case "ledger":
			t.Ledger = true
		default:
			if word != AnySign && !isSign([]byte(word), false) {
				return Type{}, fmt.Errorf("%q is no spelling; "+
					"write date:dmy, date:mdy, number:point or number:comma", text)
			}
			t.Sign = word
		}
	}
	return t, nil
}

// MarshalText returns the name of a column's kind.
func (k Kind) MarshalText() ([]byte, error) { return []byte(kindNames[k]), nil }

// UnmarshalText reads what MarshalText returned.
func (k *Kind) UnmarshalText(name []byte) error {
	t, err := ParseType(string(name))
	*k = t.Kind
	return err
}

func parseKind(name string) (Kind, bool) {
	for kind, own := range kindNames {
		if name == own {
			return kind, true
		}
	}
	kind, ok := otherKindNames[name]
	return kind, ok
}

// FormatTypes writes types as lists that ParseTypes reads, each short enough to be one argument.
func FormatTypes(types []Type) []string {
	const mostItems = 500
	var items []string
	for start, end := 0, 0; start < len(types); start = end {
		item := types[start].String()
		for end < len(types) && types[end].String() == item {
			end++
		}
		if end-start > 1 {
			item += "*" + strconv.Itoa(end-start)
		}
		items = append(items, item)
	}
	var lists []string
	for chunk := range slices.Chunk(items, mostItems) {
		lists = append(lists, strings.Join(chunk, ","))
	}
	return lists
}

// ParseTypes reads up to most types between commas, where number*3 stands for three.
func ParseTypes(list string, most int) ([]Type, error) {
	var types []Type
	for item := range strings.SplitSeq(list, ",") {
		item, countText, _ := strings.Cut(item, "*")
		t, err := ParseType(item)
		if err != nil {
			return nil, err
		}
		count, err := strconv.Atoi(cmp.Or(countText, "1"))
		if err != nil || count < 1 || count > most-len(types) {
			return nil, fmt.Errorf("want at most %d types", most)
		}
		types = append(types, slices.Repeat([]Type{t}, count)...)
	}
	return types, nil
}
