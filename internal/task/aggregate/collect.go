package aggregate

import (
	"bytes"
	"cmp"
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/core/decimal"
	"relstream/internal/core/extsort"
	"relstream/internal/task/wire"
)

// sortedValues sorts all value lines of one group, of any number, and reads them once, collector by collector.
type sortedValues struct {
	collectors []state
	sizes      []int64
	sorter     *extsort.Sorter
	record     []byte
	// spare is a second sort, for a collector that needs one.
	spare *extsort.Values

	reading int // the collector whose turn it is
	// The value that was read ahead, and how often it came.
	owner           int
	value, spelling []byte
	count           int64

	key       []byte
	spellings wire.Spellings
	conflict  error
}

func newSortedValues(collectors []state, budget int) *sortedValues {
	v := &sortedValues{collectors: collectors, sizes: make([]int64, len(collectors))}
	if slices.ContainsFunc(collectors, func(s state) bool { return s.sortsTwice }) {
		budget /= 2
		v.spare = extsort.NewValues(budget)
	}
	v.sorter = extsort.NewSorter(budget)
	return v
}

func (v *sortedValues) reset() {
	v.sorter.Reset()
	clear(v.sizes)
}

func (v *sortedValues) err() error {
	if v.spare != nil && v.spare.Err() != nil {
		return v.spare.Err()
	}
	return cmp.Or(v.sorter.Err(), v.conflict)
}

// add takes a value line from after its mark, or reports false if it is none.
func (v *sortedValues) add(line []byte) bool {
	tagged, rest := streaming.Cut(line)
	if len(tagged) <= tagLen {
		return false
	}
	_, rest = wire.CutSpelling(rest)
	count, hasCount := wire.Count(rest)
	owner, hasOwner := wire.Count(tagged[:tagLen])
	if !hasCount || !hasOwner || owner >= int64(len(v.collectors)) {
		return false
	}
	v.sizes[owner] += count
	if !v.collectors[owner].numeric {
		v.sorter.Add(line, len(tagged))
		return true
	}
	// A number sorts by its key, and is itself kept between that and the count.
	key, isNumber := decimal.AppendSortKey(append(v.record[:0], tagged[:tagLen]...), tagged[tagLen:], false)
	v.record = append(key, line[tagLen:]...) //nolint:gocritic // key is the start of v.record
	v.sorter.Add(v.record, len(key))
	return isNumber
}

// sort ends the adding, and starts the reading.
func (v *sortedValues) sort() {
	v.sorter.Sort()
	v.advance()
}

// size is how many values the collector has whose turn it is.
func (v *sortedValues) size() int64 { return v.sizes[v.reading] }

// more reports whether the value that was read ahead is that collector's.
func (v *sortedValues) more() bool { return v.owner == v.reading }

// advance reads the next value.
func (v *sortedValues) advance() {
	record, keyLen, ok := v.sorter.Next()
	if !ok {
		v.owner = len(v.collectors)
		return
	}
	owner, _ := wire.Count(record[:tagLen])
	number, rest := streaming.Cut(record[keyLen:])
	v.owner, v.value = int(owner), record[tagLen:keyLen]
	if len(number) > 0 {
		v.value = number
	}
	v.spelling, rest = wire.CutSpelling(rest)
	v.count, _ = wire.Count(rest)
}

// takeEqual reads past all values that equal the next, and returns their spellings.
func (v *sortedValues) takeEqual() *wire.Spellings {
	v.key = append(v.key[:0], v.value...)
	v.spellings.Start(v.key)
	for ; v.more() && bytes.Equal(v.value, v.key); v.advance() {
		v.spellings.Note(v.spelling, 0)
	}
	v.conflict = cmp.Or(v.conflict, v.spellings.Finish())
	return &v.spellings
}
