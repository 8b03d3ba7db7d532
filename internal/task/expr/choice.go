package expr

import (
	"slices"

	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
)

func all(choices []Expr, test func(Expr) bool) bool {
	return !slices.ContainsFunc(choices, func(e Expr) bool { return !e.isNull && !test(e) }) &&
		slices.ContainsFunc(choices, test)
}

func isArithmetic(e Expr) bool { return e.number != nil }
func isCondition(e Expr) bool  { return e.test != nil }

// alike brings the choices of a case or a coalesce to one type. Beside other
// values, a computed text is what it looks like, as a field is.
func alike(choices []Expr) (value.Type, []ValueFunc) {
	common := value.TextType
	if !all(choices, Expr.isText) {
		common = commonType(choices)
	}
	values := make([]ValueFunc, len(choices))
	for i, e := range choices {
		values[i] = e.Value
		switch {
		case common.Kind == value.Text:
			values[i] = bytesExpr(common, e.Bytes).Value
		case e.isText():
			values[i] = reread(e, value.NewReader(common))
		case e.Type.Within(common).WriteISO:
			values[i] = inISO(e)
		}
	}
	return common, values
}

func commonType(choices []Expr) value.Type {
	isComputedText := func(e Expr) bool { return e.isText() && e.column == nil }
	var types []value.Type
	for _, e := range choices {
		if !isComputedText(e) {
			types = append(types, e.Type)
		}
	}
	common := value.Common(types...)
	reader := value.NewReader(common)
	for _, e := range choices {
		if !isComputedText(e) {
			continue
		}
		typed := []value.Kind{value.Number, value.Date, value.Timestamp}
		if !e.literal || !slices.Contains(typed, reader.Read(e.Bytes(nil)).Kind) {
			return value.Common(common, value.Type{Kind: value.Mixed})
		}
	}
	return common
}

func reread(e Expr, reader *value.Reader) ValueFunc {
	return func(row *batch.Rows) value.Value {
		text := e.Value(row)
		if v := reader.Read(text.Text); v.Kind != value.Null {
			return v
		}
		return text
	}
}

func inISO(e Expr) ValueFunc {
	return func(row *batch.Rows) value.Value {
		v := e.Value(row)
		if v.Kind.IsTime() {
			v.Text = v.Plain
		}
		return v
	}
}

func (c *Compiler) caseOf(args []Expr) (Expr, error) {
	var whens, results []Expr
	for ; len(args) > 1; args = args[2:] {
		whens, results = append(whens, args[0]), append(results, args[1])
	}
	results = append(results, args[0])
	conditions, err := c.asTests(whens)
	if err != nil {
		return Expr{}, err
	}
	pick := func(row *batch.Rows) int {
		for i, condition := range conditions {
			if condition(row) == yes {
				return i
			}
		}
		return len(conditions)
	}
	switch {
	case all(results, isArithmetic):
		numbers, err := c.numbers(results)
		return NumberExpr(func(row *batch.Rows) decimal.Number { return numbers[pick(row)](row) }), err
	case all(results, isCondition):
		tests, err := c.asTests(results)
		return conditionExpr(func(row *batch.Rows) truth { return tests[pick(row)](row) }), err
	}
	common, values := alike(results)
	return ValueExpr(common, func(row *batch.Rows) value.Value { return values[pick(row)](row) }), nil
}

func coalesce(c *Compiler, args []Expr) (Expr, error) {
	switch {
	case len(args) == 1:
		return args[0], nil
	case all(args, isArithmetic):
		numbers, err := c.numbers(args)
		return NumberExpr(func(row *batch.Rows) (n decimal.Number) {
			for i := 0; i < len(numbers) && !n.Valid(); i++ {
				n = numbers[i](row)
			}
			return n
		}), err
	case all(args, isCondition):
		tests, err := c.asTests(args)
		return conditionExpr(func(row *batch.Rows) truth {
			t := unknown
			for i := 0; i < len(tests) && t == unknown; i++ {
				t = tests[i](row)
			}
			return t
		}), err
	}
	common, values := alike(args)
	return ValueExpr(common, func(row *batch.Rows) (v value.Value) {
		for i := 0; i < len(values) && v.Kind == value.Null; i++ {
			v = values[i](row)
		}
		return v
	}), nil
}
