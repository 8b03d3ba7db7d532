package expr

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"relstream/internal/core/batch"
	"relstream/internal/core/blank"
	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
)

type function struct {
	least, most int // arguments
	usage       string
	compile     func(c *Compiler, args []Expr) (Expr, error)
}

var functions = map[string]function{
	"lower":    {1, 1, "lower(text)", mapRunes(unicode.ToLower)},
	"upper":    {1, 1, "upper(text)", mapRunes(unicode.ToUpper)},
	"trim":     {1, 1, "trim(text)", trim},
	"length":   {1, 1, "length(text)", length},
	"substr":   {2, 3, "substr(text, start[, length])", substr},
	"concat":   {1, math.MaxInt, "concat(text, …)", concat},
	"coalesce": {1, math.MaxInt, "coalesce(value, …)", coalesce},
	"round":    {1, 2, "round(number[, places])", round},
	"abs":      {1, 1, "abs(number)", abs},
	"year":     {1, 1, "year(date)", year},
	"date":     {1, 2, "date(text, format)", date},
}

// Aggregates are the functions that only --compute knows.
var Aggregates = []string{"count", "sum", "avg", "min", "max", "median", "list"}

// IsAggregate reports whether n calls one of Aggregates.
func (n *Node) IsAggregate() bool { return slices.Contains(Aggregates, n.Function()) }

// checkFunction returns an error if n calls a function that is not in the table.
func checkFunction(n *Node) error {
	switch _, known := functions[n.Word]; {
	case known || n.Op != opCall:
		return nil
	case n.IsAggregate():
		return n.Errorf("%s belongs in aggregate's --compute, and not inside another aggregate; "+
			"to speak of a column with this name, write %s", n.Word, Quote(n.Text()))
	}
	return n.Errorf("unknown function %s; the functions are %s and, in --compute, %s",
		n.Word, strings.Join(slices.Sorted(maps.Keys(functions)), ", "), strings.Join(Aggregates, ", "))
}

func (c *Compiler) call(n *Node, args []Expr) (Expr, error) {
	f := functions[n.Word]
	if len(args) < f.least || len(args) > f.most || n.Distinct {
		return Expr{}, fmt.Errorf("the form is %s", f.usage)
	}
	return f.compile(c, args)
}

// textFunction applies f to a text that is not null.
func textFunction(arg Expr, f func(row *batch.Rows, text []byte) []byte) Expr {
	return bytesExpr(value.TextType, func(row *batch.Rows) []byte {
		if text := arg.Bytes(row); text != nil {
			return f(row, text)
		}
		return nil
	})
}

// mapRunes leaves alone the bytes that are not UTF-8.
func mapRunes(change func(rune) rune) func(*Compiler, []Expr) (Expr, error) {
	return func(_ *Compiler, args []Expr) (Expr, error) {
		buf := []byte{}
		return textFunction(args[0], func(_ *batch.Rows, text []byte) []byte {
			for buf = slices.Grow(buf[:0], len(text)); len(text) > 0; {
				r, n := utf8.DecodeRune(text)
				if r == utf8.RuneError {
					buf = append(buf, text[:n]...)
				} else {
					buf = utf8.AppendRune(buf, change(r))
				}
				text = text[n:]
			}
			return buf
		}), nil
	}
}

func trim(_ *Compiler, args []Expr) (Expr, error) {
	return textFunction(args[0], func(_ *batch.Rows, text []byte) []byte { return blank.Trim(text) }), nil
}

func length(_ *Compiler, args []Expr) (Expr, error) {
	return NumberExpr(func(row *batch.Rows) decimal.Number {
		if text := args[0].Bytes(row); text != nil {
			return decimal.FromInt(int64(utf8.RuneCount(text)))
		}
		return decimal.Number{}
	}), nil
}

// integer compiles the optional argument i, which must be a whole number.
func (c *Compiler) integer(args []Expr, i, otherwise int) (func(*batch.Rows) (int, bool), error) {
	if i >= len(args) {
		return func(*batch.Rows) (int, bool) { return otherwise, true }, nil
	}
	number, err := c.AsNumber(args[i])
	return func(row *batch.Rows) (int, bool) {
		n := number(row)
		whole, ok := n.Int()
		if n.Valid() && !ok {
			c.fault("%s is %s, but a small whole number is needed", args[i].Label, n.Append(nil))
		}
		return whole, ok
	}, err
}

func substr(c *Compiler, args []Expr) (Expr, error) {
	start, err := c.integer(args, 1, 1)
	if err != nil {
		return Expr{}, err
	}
	count, err := c.integer(args, 2, math.MaxInt32)
	skip := func(text []byte, runes int) (offset int) {
		for ; runes > 0 && offset < len(text); runes-- {
			offset += runeLen(text[offset:])
		}
		return offset
	}
	return textFunction(args[0], func(row *batch.Rows, text []byte) []byte {
		from, ok1 := start(row)
		n, ok2 := count(row)
		if !ok1 || !ok2 {
			return nil
		}
		if from < 0 {
			from += utf8.RuneCount(text) + 1
		}
		from, to := min(from, from+n), max(from, from+n)
		text = text[:skip(text, to-1)]
		return text[skip(text, from-1):]
	}), err
}

func concat(_ *Compiler, args []Expr) (Expr, error) {
	buf := []byte{}
	return bytesExpr(value.TextType, func(row *batch.Rows) []byte {
		buf = buf[:0]
		for _, arg := range args {
			buf = append(buf, arg.Bytes(row)...)
		}
		return buf
	}), nil
}

func round(c *Compiler, args []Expr) (Expr, error) {
	number, err := c.AsNumber(args[0])
	if err != nil {
		return Expr{}, err
	}
	places, err := c.integer(args, 1, 0)
	return NumberExpr(func(row *batch.Rows) decimal.Number {
		if n, ok := places(row); ok {
			return number(row).Round(n)
		}
		return decimal.Number{}
	}), err
}

func abs(c *Compiler, args []Expr) (Expr, error) {
	number, err := c.AsNumber(args[0])
	return NumberExpr(func(row *batch.Rows) decimal.Number { return number(row).Abs() }), err
}
