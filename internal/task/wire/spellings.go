package wire

import (
	"bytes"
	"fmt"
	"slices"

	"relstream/internal/base/phrase"
	"relstream/internal/core/value"
)

// Spellings gathers how the rows of one group spell its key, to print the least
// spelling of each column and to notice one that may hold versions.
type Spellings struct {
	key       []byte
	plain     uint64 // a bit for each table that has a row without a spelling
	spelled   bool
	least     [][]byte
	fractions []fraction
	conflict  error
}

// A fraction is how one table's column spells the group's number.
type fraction struct {
	table, column int
	first, other  []byte // the second has other decimal places
	label         []byte // if the column may hold versions
}

// Start begins a group. Its key must stay as it is until the group has ended.
func (s *Spellings) Start(key []byte) { s.key, s.plain, s.spelled = key, 0, false }

// Take notes the spelling of a line from the only table, and returns the rest of its value.
func (s *Spellings) Take(line []byte) []byte {
	if len(line) == 0 || line[0] != value.Escape {
		s.plain = 1
		return line
	}
	return s.takeSpelled(line)
}

func (s *Spellings) takeSpelled(line []byte) []byte {
	spelling, rest := CutSpelling(line)
	s.Note(spelling, 0)
	return rest
}

// Note takes in the spelling, perhaps nil, of a line from a table.
func (s *Spellings) Note(spelling []byte, table int) {
	if spelling == nil {
		s.plain |= 1 << min(table, 63)
		return
	}
	isFirst := !s.spelled
	if isFirst {
		s.spelled, s.least, s.fractions, s.conflict = true, s.least[:0], s.fractions[:0], nil
	}
	for i, key, more := 0, s.key, true; more || len(spelling) > 0; i++ {
		var column, text, label []byte
		column, key, more = bytes.Cut(key, separator)
		if text, label, spelling = cutSpelledColumn(spelling); len(text) == 0 {
			text = column
		}
		if i == len(s.least) {
			s.least = slices.Grow(s.least, 1)[:i+1]
			s.least[i] = append(s.least[i][:0], text...)
		} else if bytes.Compare(text, s.least[i]) < 0 {
			s.least[i] = append(s.least[i][:0], text...)
		}
		s.noteFraction(min(table, 63), i, text, label)
	}
}

// places counts the decimal places of a number that has no exponent.
func places(text []byte) int {
	_, digits, _ := bytes.Cut(text, []byte{'.'})
	if digits = bytes.TrimRight(digits, " "); len(bytes.Trim(digits, "0123456789")) > 0 {
		return 0
	}
	return len(digits)
}

func (s *Spellings) noteFraction(table, column int, text, label []byte) {
	if places(text) == 0 {
		return
	}
	at := slices.IndexFunc(s.fractions, func(f fraction) bool { return f.table == table && f.column == column })
	if at < 0 {
		at = len(s.fractions)
		s.fractions = slices.Grow(s.fractions, 1)[:at+1]
		f := &s.fractions[at]
		*f = fraction{table, column, append(f.first[:0], text...), f.other[:0], f.label[:0]}
	}
	f := &s.fractions[at]
	if len(f.label) == 0 {
		f.label = append(f.label, label...)
	}
	if len(f.other) == 0 && places(text) != places(f.first) {
		f.other = append(f.other, text...)
	}
	if len(f.label) > 0 && len(f.other) > 0 && s.conflict == nil {
		s.conflict = f.conflict()
	}
}

func (f *fraction) conflict() error {
	short, long := f.first, f.other
	if len(short) > len(long) {
		short, long = long, short
	}
	return fmt.Errorf("%s has both %s and %s, which are one number but two versions; "+
		"give --types %[1]s=text to keep them apart, or --types %[1]s=number to merge them",
		value.AppendUnescaped(nil, f.label), phrase.Excerpt(short), phrase.Excerpt(long))
}

// Finish ends the group. It returns an error if the group merges what may be different versions.
func (s *Spellings) Finish() error {
	if !s.spelled {
		return nil
	}
	for table := 0; s.plain>>table != 0 && table < 64; table++ {
		if s.plain>>table&1 == 1 {
			s.Note([]byte{}, table)
		}
	}
	return s.conflict
}

// AppendColumns appends the key of a finished group as tab-separated columns.
func (s *Spellings) AppendColumns(dst []byte) []byte {
	if !s.spelled {
		return AppendColumns(dst, s.key)
	}
	for _, text := range s.least {
		dst = append(append(dst, text...), '\t')
	}
	return dst[:len(dst)-1]
}
