package aggregate

import (
	"slices"

	"relstream/internal/decimal"
	"relstream/internal/expr"
	"relstream/internal/ordering"
	"relstream/internal/table"
)

// An Input gets what a State needs from each row.
type Input struct {
	State
	Bytes  expr.BytesFunc  // nil for count(*)
	Number expr.NumberFunc // for Sum and Median
	Order  *ordering.Column
}

// Inputs compiles the arguments of some states.
func Inputs(c *expr.Compiler, states []State) ([]Input, error) {
	inputs := make([]Input, len(states))
	for i, state := range states {
		in := &inputs[i]
		if in.State = state; state.Arg == nil {
			continue
		}
		v, err := c.Compile(state.Arg)
		if err != nil {
			return nil, err
		}
		switch in.Bytes = v.Bytes; state.Kind {
		case Sum, Median:
			if in.Number, err = c.AsNumber(v); err != nil {
				return nil, state.Arg.Errorf("%v", err)
			}
		case Min, Max:
			in.Order = ordering.NewColumn(v)
		default:
		}
	}
	return inputs, nil
}

// Ordered returns the orders of the inputs that have one.
func Ordered(inputs []Input) []*ordering.Column {
	var columns []*ordering.Column
	for _, in := range inputs {
		if in.Order != nil {
			columns = append(columns, in.Order)
		}
	}
	return columns
}

// A Result is the value of one Call for the current group.
type Result struct {
	Number decimal.Number
	Bytes  []byte // for Min and Max
}

// Finish compiles the outputs over results, one for each Call. A list's has no Bytes.
func (p *Plan) Finish(results []Result) (*expr.Compiler, []expr.Value, error) {
	c := &expr.Compiler{Schema: &expr.Schema{}}
	c.Lookup = func(n *expr.Node) (expr.Value, bool) {
		i := slices.IndexFunc(p.Calls, func(call Call) bool { return call.Node == n })
		if i < 0 {
			return expr.Value{}, false
		}
		var v expr.Value
		switch result := &results[i]; p.Calls[i].Kind {
		case List:
		case Min, Max:
			v = expr.Value{Type: expr.Field, Bytes: func(*table.Rows) []byte { return result.Bytes }}
		default:
			v = expr.NumberValue(func(*table.Rows) decimal.Number { return result.Number })
		}
		v.Label = n.Text()
		return v, true
	}
	values, err := c.Outputs(p.Outputs)
	return c, values, err
}
