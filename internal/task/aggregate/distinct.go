package aggregate

import (
	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/task/expr"
	"relstream/internal/task/wire"
)

// byKey is part of the collectors that tell their values apart.
type byKey struct{}

func (byKey) compile(c *expr.Compiler, arg *expr.Node) (encoder, error) {
	key, err := wire.NewKey(c, []*expr.Node{arg}, nil)
	if err != nil {
		return nil, err
	}
	return key.AppendSpelled, nil
}

type distinctCount struct {
	byKey
	found int64
}

func newDistinctCount() collector { return &distinctCount{} }

func (d *distinctCount) finish(values *sortedValues, _ *batch.Builder) {
	for d.found = 0; values.more(); d.found++ {
		values.takeEqual()
	}
}

func (d *distinctCount) result() expr.Expr {
	return expr.NumberExpr(func(*batch.Rows) decimal.Number { return decimal.FromInt(d.found) })
}

// A distinctList has the least spelling of each value. Those sort otherwise than their keys.
type distinctList struct {
	byKey
	spelling []byte
}

func newDistinctList() collector { return &distinctList{} }

func (d *distinctList) finish(values *sortedValues, out *batch.Builder) {
	spellings := values.spare
	spellings.Reset()
	for values.more() {
		d.spelling = values.takeEqual().AppendColumns(d.spelling[:0])
		spellings.Add(d.spelling)
	}
	spellings.Sort()
	WriteList(out, spellings)
}

func (*distinctList) result() expr.Expr { return expr.Expr{} }
