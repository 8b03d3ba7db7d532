package sniff

import (
	"strings"
	"testing"

	"relstream/internal/core/ident"
	"relstream/internal/core/value"
)

func typesOf(t *testing.T, text string, o Options) string {
	t.Helper()
	o.FileName, o.Header = "t.txt", NoHeader
	f, err := Sniff([]Sample{sampleOf(text)}, o, ident.References{})
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return strings.Join(value.FormatTypes(f.Types), ",")
}

func TestSpellings(t *testing.T) {
	for cells, want := range map[string]string{
		"1 2.5 -3 1e3 007": "number:found", "1 NA null ?": "number:found", "NA DE FR 1": "mixed",
		"NA N/A": "unknown:unsure", "- ?": "unknown",
		"1 2 3 X Y": "mixed:null-words", "1 2 3 4 5 6 7 8 9 ill": "number:found", "true FALSE NA": "boolean",

		"1,5 1.200,25": "number:found:comma", "1,200.50 3": "number:found:point", "1'200.50": "number:found:point",
		"1,500 2,250": "number:found:unsure", "1.500 2.250": "number:found:unsure",
		"1.500 0.250": "number:found", "1,5 2.5": "number:found:unsure",
		strings.Repeat("1,500 ", 20) + "7": "number:found:point",
		"192.168.100.200 10.100.200.250":   "number:found:unsure", "1,2 3,4 5 1,2,3": "mixed:null-words",

		"9% 10%": "number:found:%", "$900 $1,200": "number:found:point:$", "$5 €5": "number:found:unsure",
		"5 (7) 3-": "number:found:ledger", "(1) (2)": "number:found", "12kg 9kg": "number:found:kg",

		"2024-01-31": "date", "2024-01-31T10:00Z": "timestamp",
		"31/01/2024 01/02/2024": "date:dmy", "1/31/24 1/2/24": "date:mdy",
		"01/02/2024 02/01/2024": "date:unsure", "31/01/2024 01/31/2024": "date:unsure",
		"31-Jan-24 2024/2/1": "date:ymd",
	} {
		if got := typesOf(t, strings.ReplaceAll(cells, " ", "\n"), Options{Separator: ";"}); got != want {
			t.Errorf("%s: got %s, want %s", cells, got, want)
		}
	}
}

func TestListsAreNotTakenForGroupedDigits(t *testing.T) {
	for text, want := range map[string]string{
		"320 738\n737\n":                 "number:found:unsure",
		"1 320\n738\n737\n73W 738\n":     "mixed:null-words",
		"320,738\n1,250.5\n7\n73W,738\n": "mixed:null-words",
		"320 738\n1 250\n":               "number:found:point",
	} {
		if got := typesOf(t, text, Options{Separator: ";"}); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestColumnsShowEachOthersSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"1,5;1,500;1.500\n":        "number:found:comma*3",
		"2.5,\"1,500\",1.500\n":    "number:found,number:found:point,number:found",
		"31/01/2024,01/02/2024\n":  "date:dmy*2",
		"31.01.2024,01/02/2024\n":  "date:dmy,date:unsure",
		"1,5\t1.500\t$1,200.50\n":  "number:found:unsure,number:found,number:found:point:$",
		"\"1,5\",1.500,x\n2,3,y\n": "number:found:comma,number:found:unsure,mixed",
	} {
		if got := typesOf(t, text, Options{}); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestFlagsOverruleSpellings(t *testing.T) {
	declared, err := parseDeclarations("1=text,2=date:mdy,3=number", "t", nil)
	if err != nil {
		t.Fatal(err)
	}
	const rows = "007\t01/02/2024\t$5\t1,500\tword\n7\t02/01/2024\t€5\t2\tword\n"
	got := typesOf(t, rows, Options{Types: declared, Decimal: value.Comma})
	if want := "text,date:mdy,number:comma:any-sign,number:found:comma,mixed"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := typesOf(t, "1,5;NA\n2;3\n", Options{OwnSplit: true}); got != "unknown*2" {
		t.Errorf("a split by itself shows %s", got)
	}
}
