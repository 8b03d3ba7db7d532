// Package keyfield emulates KeyFieldBasedPartitioner and KeyFieldBasedComparator.
package keyfield

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"relstream/hadoop/streaming"
	"relstream/internal/core/simd"
	"relstream/localrun/internal/java"
)

// A Spec is a list of options such as "-k1,1 -k2nr".
type Spec struct {
	Ignored []string // the words that Hadoop passes over

	ranges    []keyRange
	separator []byte
	whole     bool // there is no -k, so the key is one field
}

// A keyRange runs from a character of one field to one of another. They count
// from 1, and an end of 0 is the end of the key or field.
type keyRange struct {
	startField, startChar, endField, endChar int
	numeric, reverse                         bool
}

var rangePattern = regexp.MustCompile(`^(\d{1,9})(?:\.(\d{1,9}))?([nr]*)(?:,(\d{1,9})(?:\.(\d{1,9}))?([nr]*))?$`)

// Parse reads the options of either class.
func Parse(options, separator string) (*Spec, error) {
	s := &Spec{separator: []byte(separator)}
	global := keyRange{startField: 1, startChar: 1}
	for words := strings.Fields(options); len(words) > 0; words = words[1:] {
		text, isKey := strings.CutPrefix(words[0], "-k")
		switch {
		case text == "-n" || text == "-r" || text == "-nr":
			global.setFlags(text)
			continue
		case !isKey || text == "" && len(words) == 1:
			s.Ignored = append(s.Ignored, words[0])
			continue
		case text == "":
			words = words[1:]
			text = words[0]
		}
		m := rangePattern.FindStringSubmatch(text)
		if m == nil {
			return nil, fmt.Errorf("-k%s is not of the form -kFIELD[.CHAR][nr][,FIELD[.CHAR][nr]]", text)
		}
		r := keyRange{
			startField: number(m[1], 1), startChar: max(number(m[2], 1), 1),
			endField: number(m[4], 0), endChar: number(m[5], 0),
		}
		r.setFlags(m[3] + m[6])
		s.ranges = append(s.ranges, r)
	}
	for i, r := range s.ranges {
		if !r.numeric && !r.reverse {
			s.ranges[i].numeric, s.ranges[i].reverse = global.numeric, global.reverse
		}
	}
	if s.ranges == nil && options != "" {
		s.ranges, s.whole = []keyRange{global}, true
	}
	return s, nil
}

func number(text string, otherwise int) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return otherwise
}

func (r *keyRange) setFlags(flags string) {
	r.numeric, r.reverse = r.numeric || strings.Contains(flags, "n"), r.reverse || strings.Contains(flags, "r")
}

// LastField is the highest field at which a range starts.
func (s *Spec) LastField() (field int) {
	for _, r := range s.ranges {
		field = max(field, r.startField)
	}
	return field
}

// field returns where Hadoop believes that field n starts, and its length. It
// steps one byte past each separator but adds the separator's whole length, so a
// longer separator gives wrong fields.
func (s *Spec) field(key []byte, n int) (start, length int, ok bool) {
	for rest := key; ; n-- {
		length = len(rest)
		if !s.whole {
			length = simd.Index(rest, s.separator)
		}
		last := length < 0 || length == len(rest)
		if last {
			length = len(rest)
		}
		if n <= 1 || last {
			return start, length, n <= 1
		}
		start, rest = start+length+len(s.separator), rest[length+1:]
	}
}

// span returns a range's bytes as key[start:end], where end may be before start.
func (s *Spec) span(key []byte, r *keyRange) (start, end int, ok bool) {
	fieldStart, length, ok := s.field(key, r.startField)
	start = fieldStart + r.startChar - 1
	if !ok || start >= len(key) {
		return 0, 0, false
	}
	if r.endField != r.startField && r.endField != 0 {
		fieldStart, length, ok = s.field(key, r.endField)
	}
	if r.endChar != 0 {
		length = r.endChar
	}
	if r.endField == 0 || !ok {
		return start, len(key), true
	}
	return start, min(fieldStart+length, len(key)), true
}

// Partition is the reducer, of n, to which the partitioner sends key.
func (s *Spec) Partition(key []byte, n int) int {
	key = java.ValidUTF8(key)
	var hash int32
	if s.ranges == nil { // the hash of a Java string
		for len(key) > 0 {
			r, size := utf8.DecodeRune(key)
			if high, low := utf16.EncodeRune(r); high != utf8.RuneError {
				hash, r = 31*hash+high, low
			}
			hash, key = 31*hash+r, key[size:]
		}
	}
	for i := range s.ranges {
		if start, end, ok := s.span(key, &s.ranges[i]); ok && end > start {
			hash = streaming.Hash(hash, key[start:end])
		}
	}
	return int(uint32(hash&0x7fffffff) % uint32(n))
}
