package wire

import (
	"bytes"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/simd"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
)

// NoColumns is the key of no columns, as against the empty key of one null.
const NoColumns = "\v"

var (
	separator    = []byte{value.Escape, value.Separator}
	spellingMark = []byte{value.Escape, value.SpellingMark}
)

// A Key writes some values of a row as one key.
type Key struct {
	// KeepNulls gives nulls a spelling, so that they can be written as they were typed.
	KeepNulls bool
	// Spelling is what the last row's line needs after its key: nothing, or a tab and a field.
	// That has two parts for each column: its text unless that is its key, and its label if it may be a version.
	Spelling []byte

	columns []keyColumn
}

type keyColumn struct {
	expr.Expr
	index   int
	reader  *value.Reader // if it is a column of the table
	written *value.Reader // of the column that the key will become
}

// NewKey compiles the columns of a key. matches is nil, or has one for each.
func NewKey(c *expr.Compiler, nodes []*expr.Node, matches []expr.Match) (*Key, error) {
	if matches == nil {
		matches = make([]expr.Match, len(nodes))
	}
	exprs := make([]expr.Expr, len(nodes))
	for i, n := range nodes {
		var err error
		if exprs[i], err = c.Matched(n, matches[i]); err != nil {
			return nil, err
		}
	}
	return KeyOf(exprs...), nil
}

// KeyOf returns the key of some expressions.
func KeyOf(exprs ...expr.Expr) *Key {
	k := &Key{}
	for _, e := range exprs {
		index, reader := e.Column()
		k.columns = append(k.columns, keyColumn{e, index, reader, value.NewReader(e.Type)})
	}
	return k
}

// Append appends the row's key, sets Spelling, and reports whether any column is null.
func (k *Key) Append(dst []byte, row *batch.Rows) (_ []byte, hasNull bool) {
	k.Spelling = k.Spelling[:0]
	if len(k.columns) == 1 && !row.NeedsEscapes { // the commonest case, without the loop
		if c := &k.columns[0]; c.reader != nil {
			if field := row.Field(c.index); c.reader.IsOwnKey(field) {
				return streaming.Append(dst, field), false
			}
		}
	}
	return k.appendColumns(dst, row)
}

func (k *Key) appendColumns(dst []byte, row *batch.Rows) (_ []byte, hasNull bool) {
	if len(k.columns) == 0 {
		return append(dst, NoColumns...), false
	}
	spelled := 0 // how many columns Spelling covers
	for i := range k.columns {
		if i > 0 {
			dst = append(dst, value.Escape, value.Separator)
		}
		c := &k.columns[i]
		if c.reader != nil && !row.NeedsEscapes && c.reader.IsOwnKey(row.Field(c.index)) {
			dst = streaming.Append(dst, row.Field(c.index))
			continue
		}
		v, start := c.Value(row), len(dst)
		dst, hasNull = value.AppendKey(dst, v), hasNull || v.Kind == value.Null
		switch {
		case v.Kind == value.Null && !k.KeepNulls, v.Kind == value.Stray:
		case v.Kind == value.Text && !c.needsLiteralMark(v):
		case v.Kind == value.Text, !bytes.Equal(v.Text, dst[start:]):
			k.spell(c, v, i-spelled)
			spelled = i + 1
		}
	}
	return dst, hasNull
}

// AppendSpelled appends the row's key and then its Spelling.
func (k *Key) AppendSpelled(dst []byte, row *batch.Rows) []byte {
	dst, _ = k.Append(dst, row)
	if len(k.Spelling) > 0 {
		dst = append(dst, k.Spelling...)
	}
	return dst
}

// AppendSorted appends a key that also sorts as its values do. Its Spelling has only what may be a version.
func (k *Key) AppendSorted(dst []byte, row *batch.Rows) []byte {
	k.Spelling = k.Spelling[:0]
	spelled := 0
	for i := range k.columns {
		c := &k.columns[i]
		v := c.Value(row)
		dst = value.AppendSortKey(dst, v, false)
		if c.mayBeVersion(v) {
			k.spell(c, v, i-spelled)
			spelled = i + 1
		}
	}
	return dst
}

// spell adds a column to Spelling, after some that need none.
func (k *Key) spell(c *keyColumn, v value.Value, skipped int) {
	if len(k.Spelling) == 0 {
		k.Spelling = append(append(k.Spelling, '\t'), spellingMark...)
	}
	for range 2 * skipped {
		k.Spelling = append(k.Spelling, separator...)
	}
	if c.needsLiteralMark(v) {
		k.Spelling = value.AppendLiteralMark(k.Spelling)
	}
	k.Spelling = append(value.AppendEscaped(k.Spelling, v.Text), separator...)
	if c.mayBeVersion(v) {
		k.Spelling = value.AppendEscaped(k.Spelling, []byte(c.Label))
	}
	k.Spelling = append(k.Spelling, separator...)
}

// needsLiteralMark reports whether a value's key would read as null. That of empty text has the mark itself.
func (c *keyColumn) needsLiteralMark(v value.Value) bool {
	return v.Kind == value.Text && len(v.Text) > 0 && c.written.IsNull(v.Text)
}

// mayBeVersion reports whether a value is a bare fraction in a column that nothing has declared to be numbers.
func (c *keyColumn) mayBeVersion(v value.Value) bool {
	if v.Kind != value.Number || c.Type.Declared {
		return false
	}
	_, fraction, _ := bytes.Cut(v.Plain, []byte{'.'})
	return len(bytes.TrimRight(fraction, "0 ")) > 0 && bytes.Equal(v.Text, v.Plain)
}

// AppendColumns appends a key as the tab-separated columns that it was made of.
func AppendColumns(dst, key []byte) []byte {
	for {
		at := simd.IndexByte(key, value.Escape)
		switch {
		case at < 0 || at == len(key)-1:
			return streaming.Append(dst, key)
		case key[at+1] == value.Separator:
			dst = append(streaming.Append(dst, key[:at]), '\t')
		default:
			dst = streaming.Append(dst, key[:at+2])
		}
		key = key[at+2:]
	}
}

// AppendAsSpelled is AppendColumns with the texts that one line's spelling gives.
func AppendAsSpelled(dst, key, spelling []byte) []byte {
	for more := true; more; {
		var column, text []byte
		column, key, more = bytes.Cut(key, separator)
		text, _, spelling = cutSpelledColumn(spelling)
		if len(text) > 0 {
			column = text
		}
		dst = append(dst, column...)
		if more {
			dst = append(dst, '\t')
		}
	}
	return dst
}

// CutSpelling parts a line's value into its key's spelling, which is nil if it has none, and the rest.
func CutSpelling(line []byte) (spelling, rest []byte) {
	if len(line) < 2 || line[0] != value.Escape || line[1] != value.SpellingMark {
		return nil, line
	}
	return streaming.Cut(line[2:])
}

func cutSpelledColumn(spelling []byte) (text, label, rest []byte) {
	text, rest, _ = bytes.Cut(spelling, separator)
	label, rest, _ = bytes.Cut(rest, separator)
	return text, label, rest
}
