package main

import (
	"bytes"
	"fmt"

	"relstream/internal/base/phrase"
	"relstream/internal/core/blank"
	"relstream/internal/core/value"
	"relstream/internal/task/join"
	"relstream/internal/task/operator"
)

// maxNumberless is how many rows in a row may have a number at neither end.
// A header and a few titles do; more are a table of some other layout.
const maxNumberless = 10

const sayWhich = "say which table is which, as in: join-map --on last=1 factory.txt address.txt " +
	"(under Hadoop: --on last=1 --tables factory,address)"

// reference reads addresses (number, city) and factories (name, number), mixed in any order.
func reference(m *operator.Mapper, files []string) error {
	numberless := 0
	return m.Lines(files, func(split *operator.Split, number int64, line []byte) error {
		line = trimSeparators(line)
		first, city, isAddress := start.cutNumber(line)
		last, factory, isFactory := finish.cutNumber(line)
		switch {
		case len(line) == 0:
			m.Counters[operator.Empty]++
			return nil
		case !isAddress && !isFactory:
			m.Counters["rows with a number at neither end skipped"]++
			if numberless++; numberless > maxNumberless {
				return split.Fail(number, fmt.Errorf("%s is one of more than %d rows in a row with a whole number at neither end; %s",
					phrase.Excerpt(line), maxNumberless, sayWhich))
			}
			return nil
		case isAddress && isFactory:
			return split.Reject(number, fmt.Errorf("%s has a number at both ends, so it could be an address or a factory; %s", phrase.Excerpt(line), sayWhich))
		case isAddress:
			m.Out.Buf = appendName(append(append(m.Out.Buf, first...), '\t', join.AddressTag, '\t'), city)
		default:
			m.Out.Buf = appendName(append(append(m.Out.Buf, last...), '\t', join.FactoryTag, '\t'), factory)
		}
		numberless = 0
		m.Out.EndLine()
		return nil
	})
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
	if ok = len(number) > 0; ok && quoted {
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
		if quoted = bytes.Count(inner, quote) == 2*bytes.Count(inner, []byte(`""`)); quoted {
			name = inner
		}
	}
	for i := 0; i < len(name); i++ {
		if dst = value.AppendEscaped(dst, name[i:i+1]); quoted && name[i] == '"' {
			i++
		}
	}
	return dst
}
