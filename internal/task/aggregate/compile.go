package aggregate

import (
	"slices"

	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
	"relstream/internal/task/ordering"
	"relstream/internal/task/wire"
)

// An Input gets what a State needs from each row.
type Input struct {
	State
	Type   value.Type      // of its argument
	Bytes  expr.BytesFunc  // for Count, but not count(*), and for List
	Number expr.NumberFunc // for Sum and Median
	Ranked expr.ValueFunc  // for Min and Max
	Order  *ordering.Column
	Key    *wire.Key // for a bag that IsKeyed
}

// Inputs compiles the arguments of some states.
func Inputs(c *expr.Compiler, states []State) ([]Input, error) {
	inputs := make([]Input, len(states))
	for i, state := range states {
		in := &inputs[i]
		if in.State = state; state.Arg == nil {
			continue
		}
		e, err := c.Compile(state.Arg)
		if err != nil {
			return nil, err
		}
		switch in.Type = e.Type; {
		case state.Kind == Sum || state.Kind == Median:
			if in.Number, err = c.AsNumber(e); err != nil {
				return nil, state.Arg.Errorf("%v", err)
			}
		case state.Kind == Min || state.Kind == Max:
			in.Ranked, in.Order = c.Ranked(e), ordering.NewColumn(e)
		case state.IsKeyed():
			in.Key = wire.KeyOf(e)
		default:
			in.Bytes = e.Bytes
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
	Value  value.Value // for Min and Max
}

// Finish compiles the outputs over results, one for each Call. A list's has no Bytes.
func (p *Plan) Finish(results []Result) (*expr.Compiler, []expr.Expr, error) {
	c := &expr.Compiler{Schema: &expr.Schema{}}
	c.Lookup = func(n *expr.Node) (expr.Expr, bool) {
		i := p.callOf(n)
		if i < 0 {
			return expr.Expr{}, false
		}
		var e expr.Expr
		switch result := &results[i]; p.Calls[i].Kind {
		case List:
		case Min, Max:
			e = expr.ValueExpr(value.Type{}, func(*batch.Rows) value.Value { return result.Value })
		default:
			e = expr.NumberExpr(func(*batch.Rows) decimal.Number { return result.Number })
		}
		e.Label = n.Text()
		return e, true
	}
	outputs, err := c.Outputs(p.Outputs)
	return c, outputs, err
}

func (p *Plan) callOf(n *expr.Node) int {
	return slices.IndexFunc(p.Calls, func(call Call) bool { return call.Node == n })
}

// Types returns those of the outputs, given the inputs of the slots and the bags.
func (p *Plan) Types(slots, bags []Input) ([]value.Type, error) {
	_, outputs, err := p.Finish(make([]Result, len(p.Calls)))
	if err != nil {
		return nil, err
	}
	types := make([]value.Type, len(outputs))
	for i, e := range outputs {
		types[i] = e.Type
		at := p.callOf(p.Outputs[i].Node)
		if at < 0 {
			continue
		}
		switch call := p.Calls[at]; call.Kind {
		case Min, Max:
			types[i] = slots[call.Index].Type
		case List:
			types[i] = bags[call.Index].Type.Listed()
		default:
		}
	}
	return types, nil
}
