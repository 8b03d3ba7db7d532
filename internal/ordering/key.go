package ordering

import (
	"errors"

	"relstream/hadoop/streaming"
	"relstream/internal/expr"
	"relstream/internal/table"
)

// A Key is the compiled --by and --per of order.
//
// On the wire a line is a key, a tab, a rank, a tab and the row. The reducer
// sorts the values of each key, which breaks ties by the whole row. For a total
// order the key is the sort key and the rank is empty. With a limit the key is
// the group and the rank is the sort key, so any partitioner will do.
type Key struct {
	Columns []*Column
	values  []expr.Value
	group   []expr.Cell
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
	k := &Key{}
	if k.values, err = c.Outputs(outputs); err != nil {
		return nil, err
	}
	for i, v := range k.values {
		k.Columns = append(k.Columns, NewColumn(v))
		k.Columns[i].Descending = outputs[i].Descending
	}
	if per == nil {
		return k, nil
	}
	group, err := c.ProjectList(per)
	if err != nil {
		return nil, err
	}
	k.group = group.Cells
	return k, nil
}

// Append appends the row's sort key.
func (k *Key) Append(dst []byte, row *table.Rows) []byte {
	for i, column := range k.Columns {
		dst = column.appendKey(dst, k.values[i].Bytes(row))
	}
	return dst
}

// AppendGroup appends the key of the row's group.
func (k *Key) AppendGroup(dst []byte, row *table.Rows) []byte {
	for i := range k.group {
		value := k.group[i].Get(row)
		if k.group[i].IsNull(value) {
			value = nil
		}
		dst = appendGroupKey(dst, value)
	}
	return dst
}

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
