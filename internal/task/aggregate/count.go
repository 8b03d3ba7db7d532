package aggregate

import (
	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/core/offheap"
	"relstream/internal/task/expr"
	"relstream/internal/task/wire"
)

// A count's state is an int64.
type count struct {
	arg     expr.BytesFunc // nil for count(*)
	operand int64
}

func newCount(*space) accumulator { return &count{} }

func (*count) size() int { return 8 }

func (a *count) compile(c *expr.Compiler, arg *expr.Node) error {
	if arg == nil {
		return nil
	}
	e, err := c.Compile(arg)
	a.arg = e.Bytes
	return err
}

func (a *count) evaluate(row *batch.Rows) int {
	a.operand = 1
	if a.arg != nil && a.arg(row) == nil {
		a.operand = 0
	}
	return 0
}

func (a *count) add(state []byte) { *offheap.At[int64](state) += a.operand }

func (*count) appendPartial(dst, state []byte) []byte {
	return wire.AppendCount(dst, *offheap.At[int64](state))
}

func (*count) merge(state, partial []byte) ([]byte, error) {
	return mergeCount(offheap.At[int64](state), partial)
}

func (*count) result(_ *expr.Node, state []byte) expr.Expr {
	return expr.NumberExpr(func(*batch.Rows) decimal.Number { return decimal.FromInt(*offheap.At[int64](state)) })
}

func mergeCount(total *int64, partial []byte) (rest []byte, err error) {
	cell, rest := streaming.Cut(partial)
	n, ok := wire.Count(cell)
	if !ok {
		return nil, errForeign
	}
	*total += n
	return rest, nil
}
