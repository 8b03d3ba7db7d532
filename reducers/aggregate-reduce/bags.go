package main

import (
	"bytes"

	"relstream/hadoop/streaming"
	"relstream/internal/aggregate"
	"relstream/internal/decimal"
	"relstream/internal/extsort"
	"relstream/internal/wire"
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
	bag      int
	value    []byte
	count    int64
	previous []byte
}

func newBags(states []aggregate.State, budget int) *bags {
	b := &bags{states: states, results: make([]decimal.Number, len(states)), sizes: make([]int64, len(states))}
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
	return b.sorter.Err()
}

// add takes a value line, or reports false if it is none.
func (b *bags) add(line []byte) bool {
	tagged, countText := streaming.Cut(line)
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
	if b.count, _ = wire.Count(count); len(number) > 0 {
		b.value = number
	}
}

// isNew reports whether the value differs from the one before. No value is empty.
func (b *bags) isNew() bool {
	if bytes.Equal(b.value, b.previous) {
		return false
	}
	b.previous = append(b.previous[:0], b.value...)
	return true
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
		for b.previous = b.previous[:0]; b.bag == b.list; b.advance() {
			if b.isNew() {
				distinct++
			}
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
	for b.previous = b.previous[:0]; b.bag == b.list; b.advance() {
		if b.states[b.list].Distinct {
			if b.count = 1; !b.isNew() {
				continue
			}
		}
		for range b.count {
			if !first {
				out.Buf = append(out.Buf, ',')
			}
			out.Buf, first = append(out.Buf, b.value...), false
			out.Drain()
		}
	}
	b.list++
}
