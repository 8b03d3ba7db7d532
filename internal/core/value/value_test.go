package value

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, typeName, field string) Value {
	t.Helper()
	columnType, err := ParseType(typeName)
	if err != nil {
		t.Fatal(err)
	}
	return NewReader(columnType).Read([]byte(field))
}

// ascending lists spellings in the order of the manual. Those of one entry are equal.
var ascending = [][]string{
	{"-1e30"}, {"-10", "-1e1", "-10.0"}, {"-0.5", "-.50"},
	{"0", "-0", "0.00", "0e5"}, {"00"}, {"1e-05", "0.00001"},
	{"001"}, {"01"}, {"1", "1.0", "+1", "1e0"},
	{"007"}, {"7"}, {"1000", "1e3"}, {"10e2"}, {"123456789012345678901234567890"}, {"12e345"},
	{"\x00"}, {"\t"}, {"\n"}, {"\v"}, {"\r"}, {"\x0e"}, {" "}, {"1,5"},
	{"2024-01-31", "2024-01-31T00:00:00Z", "2024-01-31 01:00+01:00"}, {"2024-01-31 00:00:00.5"}, {"2024-02-01"},
	{"A"}, {"a"}, {"a\t"}, {"a "}, {"ab"}, {"~"}, {"\x7f"}, {"é"}, {"\xff"},
}

func TestOneEqualityAndOneOrder(t *testing.T) {
	var values []Value
	var ranks []int
	for rank, spellings := range ascending {
		for _, spelling := range spellings {
			values, ranks = append(values, read(t, "mixed", spelling)), append(ranks, rank)
		}
	}
	for i, a := range values {
		for j, b := range values {
			want := cmp.Compare(ranks[i], ranks[j])
			for way, got := range map[string]int{
				"Compare":    Compare(a, b),
				"ascending":  bytes.Compare(AppendSortKey(nil, a, false), AppendSortKey(nil, b, false)),
				"descending": bytes.Compare(AppendSortKey(nil, b, true), AppendSortKey(nil, a, true)),
			} {
				if got != want {
					t.Errorf("%s of %q and %q is %d, want %d", way, a.Text, b.Text, got, want)
				}
			}
			if bytes.Equal(AppendKey(nil, a), AppendKey(nil, b)) != (want == 0) {
				t.Errorf("%q and %q have the keys %q and %q", a.Text, b.Text, AppendKey(nil, a), AppendKey(nil, b))
			}
			got := bytes.Compare(AppendRanked(nil, a), AppendRanked(nil, b))
			if got != cmp.Or(want, bytes.Compare(a.Text, b.Text)) {
				t.Errorf("%q and %q are ranked %d", a.Text, b.Text, got)
			}
		}
	}
}

func TestKeysFitALineAndNullSortsLast(t *testing.T) {
	for _, spelling := range slices.Concat(ascending...) {
		v := read(t, "mixed", spelling)
		if key := AppendRanked(AppendSortKey(AppendKey(nil, v), v, true), v); bytes.ContainsAny(key, "\t\n\r") {
			t.Errorf("%q gives %q", spelling, key)
		}
		for _, descending := range []bool{false, true} {
			if bytes.Compare(AppendSortKey(nil, v, descending), AppendSortKey(nil, Value{}, descending)) >= 0 {
				t.Errorf("%q sorts after null", spelling)
			}
		}
		if back := Unrank(AppendRanked(nil, v), new([]byte)); string(back.Text) != spelling || Compare(back, v) != 0 {
			t.Errorf("%q comes back as %q", spelling, back.Text)
		}
		if got := AppendUnescaped(nil, AppendText(nil, v.Text)); string(got) != spelling {
			t.Errorf("%q comes out of a line as %q", spelling, got)
		}
	}
	if len(AppendKey(nil, Of(Text, []byte{}))) == 0 {
		t.Error("empty text has the key of null")
	}
}

func TestTheShortCutsGiveTheSameKeys(t *testing.T) {
	fields := append(slices.Concat(ascending...),
		"", `\N`, "NA", "null", "12345678", "1234567x", "TRUE", "20240131", "Jan 5, 2024", "$5")
	const typeNames = "unknown mixed mixed:null-words text number number:found number:comma:$ " +
		"date:dmy mixed:ymd boolean"
	for _, typeName := range strings.Fields(typeNames) {
		columnType, _ := ParseType(typeName)
		r := NewReader(columnType)
		for _, text := range fields {
			field := append(make([]byte, 0, 32), text...)
			if key := AppendKey(nil, r.Read(field)); r.IsOwnKey(field) && !bytes.Equal(key, AppendEscaped(nil, field)) {
				t.Errorf("as %s, %q is not its key %q", typeName, text, key)
			}
			key, ok := r.AppendNumberSortKey(nil, field, true)
			if ok && !bytes.Equal(key, AppendSortKey(nil, r.Read(field), true)) {
				t.Errorf("as %s, %q has the sort key %q", typeName, text, key)
			}
		}
	}
}

func TestSpellings(t *testing.T) {
	const stray, null = "no value of the column", "null"
	for typeName, meanings := range map[string]map[string]string{
		"number:point": {
			"1,234.50": "1234.50", "-1,234,567": "-1234567", "12,34,567": "1234567",
			"1'234.5": "1234.5", "1 234": "1234",
			"1,5": stray, "0,123": stray, "1,2345": stray, "$1": stray, "(5)": stray,
		},
		"number:comma": {
			"1.234,50": "1234.50", "1 234,5": "1234.5", "-0,5": "-0.5", "1,5E3": "1.5E3", "12": "12", "1.000": "1000",
			"1.5": stray, "1,2,3": stray,
		},
		"number:point:ledger:$": {
			"$1,200": "1200", "-$5": "-5", "$-5": "-5", "($5.50)": "-5.50", "5-": "-5", "€5": stray, "--5": stray,
		},
		"number:%": {"9%": "9", "9.5 %": "9.5", "%9": stray},
		"number": {
			"NA": null, "n/a": null, "#N/A": null, "NaN": null, "NULL": null, `\N`: null, "?": stray, "inf": stray,
		},
		"mixed": {"NA": "NA", `\N`: null, "": null},
		"date:dmy": {
			"31/01/2024": "2024-01-31", "1.2.2024": "2024-02-01", "01-02-24": "2024-02-01", "1/2/99": "1999-02-01",
			"3rd March 2024": "2024-03-03", "Fri, 1 Mar 2024 23:30:00 -0100": "2024-03-02 00:30:00",
			"2024年3月1日": "2024-03-01", "13/13/2024": stray, "29/02/2023": stray, "1/2/55": stray,
		},
		"date:mdy": {"01/02/2024": "2024-01-02", "1/2/2024 12:05 AM": "2024-01-02 00:05:00", "31/01/2024": stray},
		"date":     {"20240131": "2024-01-31", "01/02/2024": stray},
		"boolean":  {"TRUE": "true", "False": "false"},
	} {
		for field, want := range meanings {
			v := read(t, typeName, field)
			got := cmp.Or(map[Kind]string{Stray: stray, Null: null}[v.Kind], string(v.Plain))
			if got != want {
				t.Errorf("as %s, %q is %q, want %q", typeName, field, got, want)
			}
		}
	}
}

func TestTypesAreReadAsWritten(t *testing.T) {
	const list = "text*2,number:found:comma:ledger:€,date:unsure,mixed:null-words:plain:dmy,unknown"
	types, err := ParseTypes(list, 6)
	if got := strings.Join(FormatTypes(types), ","); got != list || err != nil || len(types) != 6 {
		t.Errorf("got %d types, %s: %v", len(types), got, err)
	}
	for _, bad := range []string{"text*7", "text*0", "word", "date:dym", ""} {
		if _, err := ParseTypes(bad, 6); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}

func TestReadingAllocatesNothing(t *testing.T) {
	texts := map[string]string{"number:comma:€": "1.234,50 €", "date:mdy": "1/2/2024 10:30", "mixed": "007"}
	for typeName, text := range texts {
		columnType, _ := ParseType(typeName)
		r, field, buf := NewReader(columnType), []byte(text), make([]byte, 0, 100)
		makeKeys := func() { AppendSortKey(AppendKey(buf, r.Read(field)), r.Read(field), true) }
		if n := testing.AllocsPerRun(10, makeKeys); n > 0 {
			t.Errorf("%v allocations for %q", n, text)
		}
	}
}
