package expr

import (
	"strings"
	"testing"

	"relstream/internal/core/batch"
	"relstream/internal/core/value"
)

const testLine = "7\t007\t-2.50\tÉtoile\t\t\\N\t2024-02-29\t31/01/2024\t a_b%\n"

func testSchema() *Schema {
	names := strings.Split("n,padded,price,word,empty,missing,day,british,odd name", ",")
	return NewSchema("t", names, make([]value.Type, len(names)))
}

func testRow() (row *batch.Rows) {
	keep := func(rows *batch.Rows) error {
		row = rows
		return nil
	}
	_ = batch.AsFields(keep)(&batch.Rows{Lines: []byte(testLine)})
	return row
}

func project(c *Compiler, list List) (*Projection, error) {
	outputs, err := list.Bind(testSchema())
	if err != nil {
		return nil, err
	}
	return c.Project(outputs.Nodes())
}

func compile(c *Compiler, source string) (Expr, error) {
	n, err := Parse(source)
	if err != nil {
		return Expr{}, err
	}
	if n, err = testSchema().Bind(n); err != nil {
		return Expr{}, err
	}
	return c.Compile(n)
}

func evaluate(source string) string {
	c := new(Compiler)
	v, err := compile(c, source)
	if err != nil {
		return "error: " + err.Error()
	}
	text := v.Bytes(testRow())
	switch {
	case c.Fault != nil:
		return "fault: " + c.Fault.Error()
	case text == nil:
		return "null"
	}
	return string(text)
}

func TestValues(t *testing.T) {
	for source, want := range map[string]string{
		"1 + 2 * 3 - -4": "11", "(1 + 2) * 3": "9", "8 - 2 - 1": "5", "+1.0 + .5 + 1e3": "1001.5",
		"0.1 + 0.2 = 0.3": "true", "-price": "2.50", "2 / 3": "0.6666666666666667", "n / 2": "3.5", "n / 0": "null",
		"n * empty": "null", "9223372036854775807 + 1": "9223372036854775808", "$1": "7", "T.$3": "-2.50",
		"t.WORD": "Étoile", `"odd name"`: " a_b%", "last": " a_b%", "'it''s'": "it's",

		"padded = 7": "true", "padded = '7'": "false", "padded = n": "false", "n < word": "true", "n <> 7": "false",
		"word > 'Z'": "true", "n between 7 and 8": "true", "n not between 1 and 6 and true": "true",
		"n in (1, 7.0)": "true", "word in ('a', 'Étoile')": "true", "word like '_t%e'": "true",
		"word like 'é%'": "false", "word not like '%i'": "true", `"odd name" like '%_b%'`: "true",

		"missing is null and empty is null": "true", "n is not null": "true", "empty = empty": "null",
		"not empty > 1": "null", "empty > 1 or true": "true", "empty > 1 and false": "false",
		"n not in (1, null)": "null", "missing in ('a')": "null",

		"case when n > 9 then 'big' when n > 5 then 'fair' end": "fair", "case n when 1 then 2 end": "null",
		"case word when 'x' then 1 else n end + 1": "8", "word != 'Étoile' and word > 1": "false",

		"lower(word)": "étoile", "upper(word)": "ÉTOILE", `trim("odd name")`: "a_b%", "length(word)": "6",
		"length(empty)": "null", "substr(word, 2, 3)": "toi", "substr(word, -2)": "le", "substr(word, 0, 2)": "É",
		"substr(word, 9)": "", "concat(word, missing, '-', n + 1)": "Étoile-8",
		"coalesce(missing, empty, price)": "-2.50", "coalesce(missing, 0) + 1": "1", "round(price)": "-3",
		"round(1234.567, 2)": "1234.57", "round(1250, -2)": "1300", "abs(price)": "2.50", "year(day)": "2024",
		"date(british, '%d/%m/%Y')": "2024-01-31", "date('Feb 3, 99', 'Mon D, YY')": "1999-02-03",
		"day > date '2024-01-31'": "true", "date(british, 'dd/mm/yyyy') < day": "true",
		"british = '31/01/2024'": "true", "day = '2/29/2024'": "true", "day = '29 Feb 2024'": "true",
		"day < '2024-02-29T00:30:00+01:00'": "false",

		"padded + 0 = n": "true", "padded < n": "true", "price = -2.5": "true", "n * 1.0 = n": "true",
		"n < '10'": "true", "concat(empty) is null": "false", "length(substr(word, 9))": "0", "Odd_Name": " a_b%",
	} {
		if got := evaluate(source); got != want {
			t.Errorf("%s = %s, want %s", source, got, want)
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	for source, want := range map[string]string{
		"n >":               "error: syntax error: expected a column or a value but found the end\n  n >\n     ^",
		"n = 'a":            "never closed\n  n = 'a\n      ^",
		"n && n":            "(write and)",
		"1 + nope":          "unknown column \"nope\"; the columns of t are n, padded",
		"u.n":               "no table is named \"u\"",
		"$0":                "count from 1",
		"sqrt(n)":           "unknown function sqrt; the functions are abs",
		"substr(word)":      "the form is substr(text, start[, length])",
		"n + 'x'":           "error: 'x' is not a number",
		"n and true":        "error: n is not a condition",
		"date(day, '%d')":   "needs one day, one month and one year",
		"date '2023-02-29'": "not a date",

		"word + 1": `fault: word is "Étoile", which is not a number; if it stands for a missing value, give --null`,

		"british < day":                 "has no one meaning",
		"day = '2/1/2024'":              "date(text, format)",
		"british > '01/02/2024'":        "date(text, format)",
		"year(british)":                 "date(text, format)",
		"date(british, '%m/%d/%Y')":     "fault: british is \"31/01/2024\", which is not a date",
		"1e900 * 1e900":                 "limit of 1000 digits",
		strings.Repeat("-", 300) + "n":  "limit of 200",
		"n" + strings.Repeat("+n", 300): "limit of 200",
		strings.Repeat("(", 40) + "n" + strings.Repeat(" between 1 and 2)", 40): "too large",
	} {
		if got := evaluate(source); !strings.Contains(got, want) {
			t.Errorf("%.60s: got %q, want %q", source, got, want)
		}
	}
}

func TestLists(t *testing.T) {
	for source, want := range map[string]string{
		"2-4": "padded,price,word", "3-2, last": "price,padded,odd name", "8-last": "british,odd name",
		"t.1, $2, t.last": "n,padded,odd name", "odd name as x, N": "x,n",
		`n+1 as "a,b", concat(n,  ',')`: "a,b,concat(n, ',')", "n, n, 1": "n,n_2,n_3",
	} {
		list, err := ParseList(source)
		if err != nil {
			t.Fatal(err)
		}
		outputs, err := list.Bind(testSchema())
		if got := strings.Join(outputs.Names(testSchema()), ","); got != want || err != nil {
			t.Errorf("%s: got %s, want %s; %v", source, got, want, err)
		}
	}
}

func TestEvaluationAllocatesNothing(t *testing.T) {
	list, _ := ParseList("n * price / 3 > 1 and word like '%e' or word in ('a', 'b'), " +
		"concat(upper(word), substr(day, 2, 2), round(price, 1)), date(british, '%d/%m/%Y') < day")
	p, err := project(new(Compiler), list)
	if err != nil {
		t.Fatal(err)
	}
	buf, row := make([]byte, 0, 100), testRow()
	if n := testing.AllocsPerRun(10, func() { p.Append(buf, row) }); n > 0 {
		t.Errorf("%v allocations for a row", n)
	}
}

func FuzzExpressions(f *testing.F) {
	for _, seed := range []string{
		"n + 1 as x, 2-4, t.*", "case n when 1 then 'a' else word end desc",
		"not n between -1e3 and .5 or word like '%'", "substr(word, -9, -2)", "date(british, 'DD/MM/YYYY')",
		"round(n, -999) / 1e-999", "((", "'", `"".""`, "count(distinct *)", "t.$0-3", "0-0",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, source string) {
		evaluate(source)
		for _, parse := range []func(string) (List, error){ParseList, ParseOrder} {
			if list, err := parse(source); err == nil {
				list.Refs()
				list.Single()
				if p, err := project(new(Compiler), list); err == nil {
					p.Append(nil, testRow())
				}
			}
		}
	})
}
