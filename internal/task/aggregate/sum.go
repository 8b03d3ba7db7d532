package aggregate

import (
	"unsafe"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/core/offheap"
	"relstream/internal/task/expr"
	"relstream/internal/task/wire"
)

// A sum serves sum and avg.
type sum struct {
	*space
	arg     expr.NumberFunc
	operand decimal.Number
}

type sumState struct {
	total decimal.Sum
	count int64
}

func newSum(s *space) accumulator { return &sum{space: s} }

func (*sum) size() int { return int(unsafe.Sizeof(sumState{})) }

func (a *sum) compile(c *expr.Compiler, arg *expr.Node) (err error) {
	a.arg, err = compileNumber(c, arg)
	return err
}

func (a *sum) evaluate(row *batch.Rows) int {
	a.operand = a.arg(row)
	return 0
}

func (a *sum) add(state []byte) {
	if a.operand.Valid() {
		s := offheap.At[sumState](state)
		a.overflow.Add(&s.total, a.operand)
		s.count++
	}
}

func (a *sum) appendPartial(dst, state []byte) []byte {
	s := offheap.At[sumState](state)
	return wire.AppendCount(batch.EndCell(a.overflow.Total(&s.total).Append(dst)), s.count)
}

func (a *sum) merge(state, partial []byte) ([]byte, error) {
	cell, rest := streaming.Cut(partial)
	total := decimal.Parse(cell)
	if !total.Valid() {
		return nil, errForeign
	}
	s := offheap.At[sumState](state)
	a.overflow.Add(&s.total, total)
	return mergeCount(&s.count, rest)
}

func (a *sum) result(call *expr.Node, state []byte) expr.Expr {
	s, isMean := offheap.At[sumState](state), call.Function() == "avg"
	return expr.NumberExpr(func(*batch.Rows) decimal.Number {
		switch {
		case s.count == 0:
			return decimal.Number{}
		case isMean:
			return decimal.Div(a.overflow.Total(&s.total), decimal.FromInt(s.count))
		}
		return a.overflow.Total(&s.total)
	})
}
