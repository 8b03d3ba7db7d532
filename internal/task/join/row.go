package join

import (
	"bytes"

	"relstream/internal/core/value"
	"relstream/internal/task/wire"
)

// A Row is one table's part of a joined row: its spelling of the key, if it has
// one, and then each kept column after a tab.
type Row []byte

// IsSpelled reports whether the row starts with a spelling.
func (r Row) IsSpelled() bool { return len(r) > 0 && r[0] == value.Escape }

// Columns returns the row without its spelling.
func (r Row) Columns() []byte {
	if !r.IsSpelled() {
		return r
	}
	return r.afterSpelling()
}

func (r Row) afterSpelling() []byte {
	if tab := bytes.IndexByte(r, '\t'); tab >= 0 {
		return r[tab:]
	}
	return nil
}

// AppendKey appends a key's columns as this row spells them.
func (r Row) AppendKey(dst, key []byte) []byte {
	if !r.IsSpelled() {
		return wire.AppendColumns(dst, key)
	}
	spelling, _ := wire.CutSpelling(r)
	return wire.AppendAsSpelled(dst, key, spelling)
}
