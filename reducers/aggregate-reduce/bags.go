package main

import (
	"bytes"
	"cmp"
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/core/decimal"
	"relstream/internal/core/extsort"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/wire"
)

var half = decimal.Parse([]byte("0.5"))

// bags sorts all values of one group, of any number, and reads them once: first
// for medians and distinct counts, then for the lists as they are printed.
type bags struct {
	states  []aggregate.State
	results []decimal.Number
	sizes   []int64
	sorter  *extsort.Sorter
	record  []byte
	list    int // the next bag to print

	// The value that was read ahead.
	bag             int
	value, spelling []byte
	count           int64

	// For the bags that tell their values apart.
	key       []byte
	spellings wire.Spellings
	spelled   *extsort.Values // the least spellings of a list, which sort otherwise than its keys
	conflict  error
}

func newBags(states []aggregate.State, budget int) *bags {
	b := &bags{states: states, results: make([]decimal.Number, len(states)), sizes: make([]int64, len(states))}
	if slices.ContainsFunc(states, func(s aggregate.State) bool { return s.Kind == aggregate.List && s.Distinct }) {
		budget /= 2
		b.spelled = extsort.NewValues(budget)
	}
	if len(states) > 0 {
		b.sorter = extsort.NewSorter(budget)
	}
	return b
}

func (b *bags) reset() {
	if b.sorter != nil {
		b.sorter.Reset()
		clear(b.sizes)
	}
}

func (b *bags) err() error {
	if b.sorter == nil {
		return nil
	}
	if b.spelled != nil && b.spelled.Err() != nil {
		return b.spelled.Err()
	}
	return cmp.Or(b.sorter.Err(), b.conflict)
}

// add takes a value line, or reports false if it is none.
func (b *bags) add(line []byte) bool {
	tagged, countText := streaming.Cut(line)
	_, countText = wire.CutSpelling(countText)
	count, ok1 := wire.Count(countText)
	bag, ok2 := wire.Count(tagged[:min(len(tagged), aggregate.TagLen)])
	if !ok1 || !ok2 || len(tagged) <= aggregate.TagLen || bag >= int64(len(b.states)) {
		return false
	}
	b.sizes[bag] += count
	if b.states[bag].Kind != aggregate.Median {
		b.sorter.Add(line, len(tagged))
		return true
	}
	// A number sorts by its key, and is itself kept between that and the count.
	b.record, ok1 = decimal.AppendSortKey(append(b.record[:0], tagged[:aggregate.TagLen]...), tagged[aggregate.TagLen:], false)
	keyLen := len(b.record)
	b.record = append(b.record, line[aggregate.TagLen:]...)
	b.sorter.Add(b.record, keyLen)
	return ok1
}

// advance reads the next value. At the end, bag is past all bags.
func (b *bags) advance() {
	record, keyLen, ok := b.sorter.Next()
	if !ok {
		b.bag = len(b.states)
		return
	}
	bag, _ := wire.Count(record[:aggregate.TagLen])
	number, count := streaming.Cut(record[keyLen:])
	b.bag, b.value = int(bag), record[aggregate.TagLen:keyLen]
	b.spelling, count = wire.CutSpelling(count)
	if b.count, _ = wire.Count(count); len(number) > 0 {
		b.value = number
	}
}

// takeEqual reads past all values of the bag that equal the next, and leaves their spellings.
func (b *bags) takeEqual() {
	b.key = append(b.key[:0], b.value...)
	b.spellings.Start(b.key)
	for bag := b.bag; b.bag == bag && bytes.Equal(b.value, b.key); b.advance() {
		b.spellings.Note(b.spelling, 0)
	}
	b.conflict = cmp.Or(b.conflict, b.spellings.Finish())
}

// summarize works out the results of all bags but the lists.
func (b *bags) summarize() {
	if b.sorter == nil {
		return
	}
	b.sorter.Sort()
	b.advance()
	for b.list = 0; b.list < len(b.states) && b.states[b.list].Kind != aggregate.List; b.list++ {
		if b.states[b.list].Kind == aggregate.Median {
			b.results[b.list] = b.median(b.list)
			continue
		}
		var distinct int64
		for ; b.bag == b.list; distinct++ {
			b.takeEqual()
		}
		b.results[b.list] = decimal.FromInt(distinct)
	}
}

func (b *bags) median(bag int) decimal.Number {
	var low, high decimal.Number
	for seen, size := int64(0), b.sizes[bag]; b.bag == bag; b.advance() {
		seen += b.count
		if !low.Valid() && seen > (size-1)/2 {
			low = decimal.Parse(b.value)
		}
		if !high.Valid() && seen > size/2 {
			high = decimal.Parse(b.value)
		}
	}
	return decimal.Mul(decimal.Add(low, high), half).Trim()
}

// writeList prints the next list.
func (b *bags) writeList(out *streaming.Writer) {
	first := true
	write := func(text []byte) {
		if !first {
			out.Buf = append(out.Buf, ',')
		}
		out.Buf, first = append(out.Buf, text...), false
		out.Drain()
	}
	if b.states[b.list].Distinct {
		b.sortDistinct()
		for text, ok := b.spelled.Next(); ok; text, ok = b.spelled.Next() {
			write(text)
		}
	}
	for ; b.bag == b.list; b.advance() {
		for range b.count {
			write(b.value)
		}
	}
	b.list++
}

func (b *bags) sortDistinct() {
	b.spelled.Reset()
	for b.bag == b.list {
		b.takeEqual()
		b.record = b.spellings.AppendColumns(b.record[:0])
		b.spelled.Add(b.record)
	}
	b.spelled.Sort()
}
