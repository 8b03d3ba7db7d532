// Package valueagg emulates Hadoop's -reducer aggregate, whose keys are Type:name.
package valueagg

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"relstream/localrun/internal/java"
)

// An Aggregator takes the values of one key.
type Aggregator interface {
	Add(value []byte) error
	// Report is what the reducer writes.
	Report() string
	// Partials is what the combiner writes.
	Partials() []string
}

// New returns the aggregator that a key calls for, and the key without its type.
func New(key []byte) (Aggregator, string, error) {
	kind, name, _ := strings.Cut(string(java.ValidUTF8(key)), ":")
	var a Aggregator
	switch strings.ToLower(kind) {
	case "longvaluesum":
		a = &long{fold: func(a, b int64) int64 { return a + b }}
	case "longvaluemax":
		a = &long{value: math.MinInt64, fold: func(a, b int64) int64 { return max(a, b) }}
	case "longvaluemin":
		a = &long{value: math.MaxInt64, fold: func(a, b int64) int64 { return min(a, b) }}
	case "doublevaluesum":
		a = new(double)
	case "stringvaluemax":
		a = &extreme{sign: 1}
	case "stringvaluemin":
		a = &extreme{sign: -1}
	case "uniqvaluecount":
		a = unique{}
	case "valuehistogram":
		a = histogram{}
	}
	if a == nil || len(kind) == len(key) {
		return nil, "", fmt.Errorf("-reducer aggregate needs keys such as LongValueSum:name, not %q; "+
			"the other types are LongValueMax, LongValueMin, DoubleValueSum, StringValueMax, StringValueMin, "+
			"UniqValueCount and ValueHistogram", key)
	}
	return a, name, nil
}

func parseLong(text string) (int64, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number of 64 bits", strings.Clone(text))
	}
	return n, nil
}

type long struct {
	value int64
	fold  func(a, b int64) int64
}

func (l *long) Add(value []byte) error {
	n, err := parseLong(string(value))
	l.value = l.fold(l.value, n)
	return err
}

func (l *long) Report() string     { return strconv.FormatInt(l.value, 10) }
func (l *long) Partials() []string { return []string{l.Report()} }

type double float64

func (d *double) Add(value []byte) error {
	x, ok := java.ParseDouble(string(value))
	*d += double(x)
	if !ok {
		return fmt.Errorf("%q is not a number", value)
	}
	return nil
}

func (d *double) Report() string     { return java.FormatDouble(float64(*d)) }
func (d *double) Partials() []string { return []string{d.Report()} }

type extreme struct {
	sign  int
	value string
	set   bool
}

func (e *extreme) Add(value []byte) error {
	if text := string(java.ValidUTF8(value)); !e.set || java.Compare(text, e.value) == e.sign {
		e.value, e.set = text, true
	}
	return nil
}

func (e *extreme) Report() string     { return e.value }
func (e *extreme) Partials() []string { return []string{e.value} }

// unique and histogram hold a key's distinct values in memory, as Hadoop's do.
type unique map[string]bool

func (u unique) Add(value []byte) error {
	value = java.ValidUTF8(value)
	if !u[string(value)] {
		u[string(value)] = true
	}
	return nil
}

func (u unique) Report() string     { return strconv.Itoa(len(u)) }
func (u unique) Partials() []string { return slices.Sorted(maps.Keys(u)) }

type histogram map[string]int64

func (h histogram) Add(value []byte) (err error) {
	text, count := string(java.ValidUTF8(value)), int64(1)
	if tab := strings.LastIndexByte(text, '\t'); tab >= 0 {
		count, err = parseLong(text[tab+1:])
		text = text[:tab]
	}
	h[text] += count
	return err
}

// Report gives the number of distinct values, and the least, median, greatest,
// mean and standard deviation of their counts.
func (h histogram) Report() string {
	counts := slices.Sorted(maps.Values(h))
	var total int64
	for _, count := range counts {
		total += count
	}
	n := len(counts)
	mean, squares := float64(total)/float64(n), 0.0
	for _, count := range counts {
		distance := float64(count) - mean
		squares += float64(distance * distance) // the conversion forbids a fused multiply-add
	}
	return fmt.Sprintf("%d\t%d\t%d\t%d\t%s\t%s", n, counts[0], counts[n/2], counts[n-1],
		java.FormatDouble(mean), java.FormatDouble(math.Sqrt(squares/float64(n))))
}

func (h histogram) Partials() []string {
	var partials []string
	for _, value := range slices.Sorted(maps.Keys(h)) {
		partials = append(partials, value+"\t"+strconv.FormatInt(h[value], 10))
	}
	return partials
}
