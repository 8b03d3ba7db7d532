package main

import (
	"bytes"
	"cmp"
	"fmt"

	"relstream/internal/base/phrase"
	"relstream/internal/base/report"
	"relstream/internal/core/batch"
	"relstream/internal/core/blank"
	"relstream/internal/core/value"
	"relstream/internal/format"
	"relstream/internal/format/text"
	"relstream/internal/task/join"
	"relstream/internal/task/op"
)

// maxNumberless is how many rows in a row may have a number at neither end.
// A header and a few titles do; more are a table of some other layout.
const maxNumberless = 10

const sayWhich = "say which table is which, as in: join-map --on last=1 factory.txt address.txt " +
	"(under Hadoop: --on last=1 --tables factory,address)"

// referenceKeys is the operator that keys addresses (number, city) and factories (name, number), mixed in any order.
type referenceKeys struct {
	splits   []*format.Split
	encoding string

	numberless int // how many rows in a row have been so
}

func (r *referenceKeys) Run(_ *op.Task, consumer batch.Consumer) error {
	out := batch.NewBuilder(consumer)
	for _, split := range r.splits {
		err := text.ReadLines(split, r.encoding, func(number int64, line []byte) error {
			return cmp.Or(r.key(out, split, number, trimSeparators(line)), out.Err())
		})
		if err != nil {
			return err
		}
	}
	return out.Flush()
}

func (*referenceKeys) Inputs() []op.Operator { return nil }

func (*referenceKeys) String() string { return "key addresses and factories" }

func (r *referenceKeys) key(out *batch.Builder, split *format.Split, number int64, line []byte) error {
	first, city, isAddress := start.cutNumber(line)
	last, factory, isFactory := finish.cutNumber(line)
	switch {
	case len(line) == 0:
		split.Report.Counters[report.Empty]++
		return nil
	case !isAddress && !isFactory:
		return r.skip(split, number, line)
	case isAddress && isFactory:
		return split.Reject(number, fmt.Errorf(
			"%s has a number at both ends, so it could be an address or a factory; %s", phrase.Excerpt(line), sayWhich))
	case isAddress:
		write(out, first, join.AddressTag, city)
	default:
		write(out, last, join.FactoryTag, factory)
	}
	r.numberless = 0
	return nil
}

func (r *referenceKeys) skip(split *format.Split, number int64, line []byte) error {
	split.Report.Counters["rows with a number at neither end skipped"]++
	r.numberless++
	if r.numberless <= maxNumberless {
		return nil
	}
	const message = "%s is one of more than %d rows in a row with a whole number at neither end; %s"
	return split.Fail(number, fmt.Errorf(message, phrase.Excerpt(line), maxNumberless, sayWhich))
}

func write(out *batch.Builder, key []byte, tag byte, name []byte) {
	out.Add(key)
	out.Buf = batch.EndCell(append(out.Buf, tag))
	out.Buf = batch.EndCell(appendName(out.Buf, name))
	out.EndRow()
}

// A cutter removes some bytes from one end of a text, if they are there.
type cutter func(text, end []byte) ([]byte, bool)

var separators = [][]byte{{','}, {';'}, {'|'}, {1}, []byte("，")}

func cutAny(text []byte, choices [][]byte, cut cutter) ([]byte, bool) {
	for _, choice := range choices {
		if rest, ok := cut(text, choice); ok {
			return rest, true
		}
	}
	return text, false
}

// trimSeparators drops the blanks around a line and the separators that trail it.
func trimSeparators(line []byte) []byte {
	for more := true; more; {
		line, more = cutAny(blank.Trim(line), separators, bytes.CutSuffix)
	}
	return line
}

var quote = []byte{'"'}

// An end is the start or the finish of a line.
type end struct {
	cut       cutter
	cutDigits func([]byte) (digits, rest []byte)
}

var (
	start = end{bytes.CutPrefix, func(text []byte) (digits, rest []byte) {
		rest = bytes.TrimLeft(text, "0123456789")
		return text[:len(text)-len(rest)], rest
	}}
	finish = end{bytes.CutSuffix, func(text []byte) (digits, rest []byte) {
		rest = bytes.TrimRight(text, "0123456789")
		return text[len(rest):], rest
	}}
)

// cutNumber takes a whole number, bare or quoted, off this end of a trimmed line.
func (e end) cutNumber(line []byte) (number, name []byte, ok bool) {
	line, quoted := e.cut(line, quote)
	number, rest := e.cutDigits(line)
	ok = len(number) > 0
	if ok && quoted {
		rest, ok = e.cut(rest, quote)
	}
	if !ok {
		return nil, nil, false
	}
	name, _ = cutAny(blank.Trim(rest), separators, e.cut)
	name = blank.Trim(name)
	return number, name, len(name) < len(rest) || len(rest) == 0
}

// appendName writes a name without the quotes that CSV may have put round it.
func appendName(dst, name []byte) []byte {
	quoted := len(name) >= 2 && name[0] == '"' && name[len(name)-1] == '"'
	if quoted {
		inner := name[1 : len(name)-1]
		quoted = bytes.Count(inner, quote) == 2*bytes.Count(inner, []byte(`""`))
		if quoted {
			name = inner
		}
	}
	for i := 0; i < len(name); i++ {
		dst = value.AppendEscaped(dst, name[i:i+1])
		if quoted && name[i] == '"' {
			i++
		}
	}
	return dst
}
