// Package rowset is the wire of union, intersect, except and --distinct: a whole
// row as the key, then its table's number and how often it came.
package rowset

import (
	"strconv"

	"relstream/internal/expr"
	"relstream/internal/keyset"
	"relstream/internal/operator"
	"relstream/internal/wire"
)

// A Writer counts rows before it writes them, so that a repeated row crosses the shuffle once.
type Writer struct {
	*keyset.Counter
	batch keyset.Batch
}

// NewWriter returns a Writer that uses o's memory and output.
func NewWriter(o *operator.Operator) *Writer {
	return &Writer{Counter: keyset.NewCounter(o.Memory, o.Out)}
}

// Add writes a list's columns (all, if it is nil) of an input's rows.
func (w *Writer) Add(in *operator.Input, list expr.List) error {
	keys := make([]*wire.Key, len(in.Roles))
	for i, role := range in.Roles {
		outputs, err := list.BindOrAll(role.Schema)
		if err == nil {
			keys[i], err = wire.NewKey(role.Compiler, outputs)
		}
		if err != nil {
			return err
		}
	}
	b := &w.batch
	for in.Next() {
		b.Reset()
		for r, role := range in.Roles {
			for i := range in.Len() {
				in.Seek(i)
				b.Buf, _ = keys[r].Append(b.Buf, &in.Rows)
				b.Buf = strconv.AppendInt(append(b.Buf, '\t'), int64(role.Index+1), 10)
				if role.Fault == nil {
					b.Add(i)
					continue
				}
				b.Drop()
				if err := in.Reject(i, role.TakeFault()); err != nil {
					return err
				}
			}
		}
		w.AddAll(b)
	}
	return nil
}
