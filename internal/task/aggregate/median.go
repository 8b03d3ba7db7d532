package aggregate

import (
	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/task/expr"
)

var half = decimal.Parse([]byte("0.5"))

type median struct{ found decimal.Number }

func newMedian() collector { return &median{} }

func (*median) compile(c *expr.Compiler, arg *expr.Node) (encoder, error) {
	number, err := compileNumber(c, arg)
	return func(dst []byte, row *batch.Rows) []byte { return number(row).Trim().Append(dst) }, err
}

func (m *median) finish(values *sortedValues, _ *batch.Builder) {
	var low, high decimal.Number
	for seen, size := int64(0), values.size(); values.more(); values.advance() {
		seen += values.count
		if !low.Valid() && seen > (size-1)/2 {
			low = decimal.Parse(values.value)
		}
		if !high.Valid() && seen > size/2 {
			high = decimal.Parse(values.value)
		}
	}
	m.found = decimal.Mul(decimal.Add(low, high), half).Trim()
}

func (m *median) result() expr.Expr {
	return expr.NumberExpr(func(*batch.Rows) decimal.Number { return m.found })
}
