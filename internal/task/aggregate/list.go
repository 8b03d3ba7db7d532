package aggregate

import (
	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/extsort"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
)

type list struct{}

func newList() collector { return list{} }

func (list) compile(c *expr.Compiler, arg *expr.Node) (encoder, error) {
	e, err := c.Compile(arg)
	return func(dst []byte, row *batch.Rows) []byte {
		if text := e.Bytes(row); text != nil {
			return value.AppendText(dst, text)
		}
		return dst
	}, err
}

func (list) finish(values *sortedValues, out *batch.Builder) {
	for isFirst := true; values.more(); values.advance() {
		for range values.count {
			out.Buf = streaming.Append(appendComma(out.Buf, isFirst), values.value)
			out.Drain()
			isFirst = false
		}
	}
}

func (list) result() expr.Expr { return expr.Expr{} }

// WriteList writes sorted values into the current cell, with commas between. Nulls are left out.
func WriteList(out *batch.Builder, values *extsort.Values) {
	isFirst := true
	for item, ok := values.Next(); ok; item, ok = values.Next() {
		out.Buf = streaming.Append(appendComma(out.Buf, isFirst), item)
		out.Drain()
		isFirst = len(item) == 0 // nulls come first
	}
}

func appendComma(dst []byte, isFirst bool) []byte {
	if isFirst {
		return dst
	}
	return append(dst, ',')
}
