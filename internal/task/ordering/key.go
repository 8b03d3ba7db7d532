package ordering

import (
	"errors"
	"math"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
	"relstream/internal/task/wire"
)

// A Key is the compiled --by and --per of order.
//
// On the wire a line is a key, a tab, a rank, a tab and the row. The reducer
// sorts the values of each key, which breaks ties by the whole row. For a total
// order the key is the sort key and the rank is empty. With a limit the key is
// the group and the rank is the limit, a colon and the sort key, so any
// partitioner will do.
type Key struct {
	Columns []*Column
	// Group is that of --per. It has no columns without one.
	Group  *wire.Key
	values []expr.ValueFunc
	exprs  []expr.Expr
}

// CheckFlags checks that --by, --per and --limit, which is negative if not given, go together.
func CheckFlags(by, per expr.List, limit int) error {
	switch {
	case by == nil:
		return errors.New("give --by, as in --by 'grade desc, name'")
	case per != nil && limit < 0:
		return errors.New("--per needs --limit, the number of rows to keep for each group")
	}
	return nil
}

// NewKey compiles the lists of --by and --per.
func NewKey(c *expr.Compiler, by, per expr.List) (*Key, error) {
	outputs, err := by.Bind(c.Schema)
	if err != nil {
		return nil, err
	}
	exprs, err := c.Outputs(outputs)
	if err != nil {
		return nil, err
	}
	k := &Key{exprs: exprs}
	for i, e := range exprs {
		k.Columns, k.values = append(k.Columns, NewColumn(e)), append(k.values, c.Ranked(e))
		k.Columns[i].descending = outputs[i].Descending
	}
	group, err := per.Bind(c.Schema)
	if err != nil {
		return nil, err
	}
	k.Group, err = wire.NewKey(c, group, nil)
	return k, err
}

// Append appends the row's sort key.
func (k *Key) Append(dst []byte, row *batch.Rows) []byte { return k.AppendStart(dst, row, math.MaxInt) }

// AppendStart is Append for a row that is too long to hold twice. It stops each text at size bytes.
func (k *Key) AppendStart(dst []byte, row *batch.Rows, size int) []byte {
	for i, column := range k.Columns {
		if index, reader := k.exprs[i].Column(); reader != nil {
			var isNumber bool
			if dst, isNumber = reader.AppendNumberSortKey(dst, row.Field(index), column.descending); isNumber {
				column.typed++
				continue
			}
		}
		v := k.values[i](row)
		if column.Note(v); !v.Kind.IsNumeric() {
			v.Plain = v.Plain[:min(len(v.Plain), size)]
		}
		dst = value.AppendSortKey(dst, v, column.descending)
	}
	return dst
}

// Write writes the whole sort key of a row that AppendStart has seen.
func (k *Key) Write(out *streaming.Writer, row *batch.Rows) {
	for i, column := range k.Columns {
		out.Buf = value.WriteSortKey(out.Buf, k.values[i](row), column.descending, func(buf []byte) []byte {
			out.Buf = buf
			out.Drain()
			return out.Buf
		})
	}
}

// LongestBound is how many bytes of a key decide which reducer gets it.
const LongestBound = 1024

// TokenOptions makes KeyFieldBasedPartitioner look at a key's Token alone.
const TokenOptions = "-k1.1,1.4"

// Token returns four bytes which that partitioner sends to reducer i of n. This
// is how a hash partitioner comes to deal out ranges.
func Token(i, n int) []byte {
	token := []byte("AAAA")
	rest := (i + n - int(streaming.Hash(0, token))%n) % n
	for at := len(token) - 1; at >= 0; at, rest = at-1, rest/31 {
		token[at] += byte(rest % 31)
	}
	return token
}
