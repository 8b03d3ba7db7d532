package join

import (
	"bytes"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/value"
	"relstream/internal/task/wire"
)

// Tags on the wire. Table i has firstTag+i, or firstNullTag+i if the row's key is null.
const (
	firstTag     = 'a'
	firstNullTag = 'A'
	// The reference layout's rows, which are joined without their key.
	FactoryTag = '1'
	AddressTag = '2'
)

// Tag returns the cell that follows the key of a row of table i, from a mapper that was given type t.
func (t Type) Tag(i int, keyIsNull bool) []byte {
	tag := byte(firstTag + i)
	if keyIsNull {
		tag = byte(firstNullTag + i)
	}
	return batch.EndCell(append([]byte{tag}, letters[t]...))
}

// A Record is what follows the key in a line from a mapper.
type Record struct {
	Table     int
	KeyIsNull bool
	// IsReference is set for a row of the reference layout, which has no Letter.
	IsReference bool
	Letter      []byte
	// Unended is the row's Part without its last tab.
	Unended []byte

	space []byte
}

// Parse fills r, which is valid as long as the line is. It reports false for a line that no mapper of ours writes.
func (r *Record) Parse(line []byte) bool {
	var spelling []byte
	if Part(line).IsSpelled() {
		spelling, line = streaming.Cut(line)
	}
	if len(line) == 0 {
		return false
	}
	tag, columns := line[0], line[1:]
	r.Letter = nil
	if len(columns) > 0 && columns[0] != '\t' {
		r.Letter, columns = columns[:1], columns[1:]
	}
	if len(columns) > 0 && columns[0] != '\t' {
		return false
	}
	r.Unended = columns
	if spelling != nil {
		r.space = append(append(r.space[:0], spelling...), columns...)
		r.Unended = r.space
	}
	switch {
	case tag-firstTag < MaxTables:
		r.Table, r.KeyIsNull, r.IsReference = int(tag-firstTag), false, false
	case tag-firstNullTag < MaxTables:
		r.Table, r.KeyIsNull, r.IsReference = int(tag-firstNullTag), true, false
	case tag == FactoryTag || tag == AddressTag:
		r.Table, r.KeyIsNull, r.IsReference = int(tag-FactoryTag), false, true
	default:
		return false
	}
	return true
}

// Width counts the row's kept columns.
func (r *Record) Width() int { return bytes.Count(r.Unended, []byte{'\t'}) }

// A Part is one table's share of a joined row, as cells: its spelling of the key,
// which is empty as a rule, and then each kept column.
type Part []byte

// AppendPart appends the start of a Part, which is a key's Spelling or lack of one. The kept cells follow.
func AppendPart(dst, spelling []byte) Part {
	return batch.EndCell(append(dst, spelling[min(len(spelling), 1):]...))
}

// Padding stands in for a row of width kept columns.
func Padding(width int) Part { return bytes.Repeat([]byte{'\t'}, 1+width) }

// IsSpelled reports whether the part starts with a spelling.
func (p Part) IsSpelled() bool { return len(p) > 0 && p[0] == value.Escape }

// Kept returns the cells of the kept columns.
func (p Part) Kept() []byte {
	end := 0
	for p[end] != '\t' {
		end++
	}
	return p[end+1:]
}

// AppendKey appends a key's columns as cells, as this part spells them.
func (p Part) AppendKey(dst, key []byte) []byte {
	if !p.IsSpelled() {
		return batch.EndCell(wire.AppendColumns(dst, key))
	}
	spelling, _ := wire.CutSpelling(p)
	return batch.EndCell(wire.AppendAsSpelled(dst, key, spelling))
}
