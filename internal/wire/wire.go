// Package wire is what our mappers and reducers agree on. Hadoop's key ends at
// the first tab, so the columns of a key are joined by another byte, and no job
// needs special settings.
package wire

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/expr"
	"relstream/internal/table"
)

const (
	escape    = 0x1e // then e for itself, or s for the separator
	separator = 0x1f
)

// NoColumns is the key of no columns, as against the empty key of one null.
const NoColumns = "\x1e"

func isSpecial(c byte) bool { return c|1 == separator }

// A Key writes some columns of a row as one key.
type Key struct {
	// KeepNulls leaves nulls as they were typed, where they would be empty.
	KeepNulls bool
	cells     []expr.Cell
}

// NewKey compiles the columns of a key.
func NewKey(c *expr.Compiler, outputs []expr.Output) (*Key, error) {
	p, err := c.Project(outputs)
	if err != nil {
		return nil, err
	}
	return &Key{cells: p.Cells}, nil
}

// Append appends the row's key and reports whether any column of it is null.
func (k *Key) Append(dst []byte, row *table.Rows) (_ []byte, hasNull bool) {
	if len(k.cells) == 0 {
		return append(dst, NoColumns...), false
	}
	for i := range k.cells {
		if i > 0 {
			dst = append(dst, separator)
		}
		cell := &k.cells[i]
		field := cell.Get(row)
		if cell.IsNull(field) {
			if hasNull = true; !k.KeepNulls {
				continue
			}
		}
		if hasSpecial(field) {
			dst = appendEscaped(dst, field)
		} else {
			dst = streaming.Append(dst, field)
		}
	}
	return dst, hasNull
}

func hasSpecial(text []byte) bool {
	if len(text) > 8 || cap(text) < 8 {
		return slices.ContainsFunc(text, isSpecial)
	}
	// One word, with no branch on its length.
	const ones = 0x0101010101010101
	word := (binary.LittleEndian.Uint64(text[:8]) | ones) ^ (ones * separator)
	return bits.TrailingZeros64((word-ones)&^word&(ones<<7)) < 8*len(text)
}

func appendEscaped(dst, field []byte) []byte {
	for _, c := range field {
		if isSpecial(c) {
			dst, c = append(dst, escape), "es"[c-escape]
		}
		dst = append(dst, c)
	}
	return dst
}

// AppendColumns appends a key as the tab-separated columns that it was made of.
func AppendColumns(dst, key []byte) []byte {
	if !hasSpecial(key) {
		return streaming.Append(dst, key)
	}
	for i := 0; i < len(key); i++ {
		switch c := key[i]; {
		case c == separator:
			dst = append(dst, '\t')
		case c == escape && i+1 < len(key):
			if i++; key[i] == 's' {
				c = separator
			}
			dst = append(dst, c)
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

// Foreign is the error for a line in a reducer's input that its mapper would not write.
func Foreign(mapper string, key, value []byte) error {
	return fmt.Errorf("%s is not a line from %s with matching flags", table.Excerpt(fmt.Appendf(nil, "%s\t%s", key, value)), mapper)
}

// Count reads a decimal count, or reports false.
func Count(text []byte) (n int64, ok bool) {
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		n = 10*n + int64(c-'0')
	}
	return n, len(text) > 0 && len(text) <= 18
}
