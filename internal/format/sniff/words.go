package sniff

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"relstream/internal/format/delimited"
)

// weighText is for a text in the first row, which may differ from its column
// in type, letter case, length or repetition.
func (p profile) weighText(heading cell) evidence {
	if repeats := count(p.cells, func(c cell) bool { return bytes.Equal(c.text, heading.text) }); repeats > 0 {
		return recurring - evidence(min(math.Log(float64(repeats)), 2))
	}
	name := []byte(delimited.HeaderName(heading.text, true))
	oddness := oddnessAsName(name)
	switch {
	case heading.class == truth && p.truths > 0, isTypedList(heading.text):
		return recurring
	case p.isTyped() || p.isMostly(p.truths):
		return max(nameOverTyped+2*min(oddness+1.2, 0), decisive+1)
	}
	byShape, byLength, byRepetition := p.weighShape(name), p.weighLength(name), p.weighRepetition()
	// The three tend to go together, so only the strongest counts in full.
	total := 0.6*max(byShape, byLength, byRepetition) + 0.4*(byShape+byLength+byRepetition)
	total = min(total, nameOverTyped-2)
	n := len(p.values)
	total += oddness * evidence(n) / evidence(n+3)
	if p.isCodeLike(name) {
		total -= decisive - 1
	}
	readsAsName := func(c cell) bool { return isCommonName(c.text) }
	if len(p.cells) >= 3 && isCommonName(name) && share(p.values, readsAsName) < 0.2 {
		total += commonName
	}
	return total
}

// isTypedList reports whether a text is numbers or dates between commas, as invert writes them.
func isTypedList(text []byte) bool {
	items := bytes.SplitN(text, []byte(","), 4)
	return len(items) > 1 && classify(items[0], nil).isTyped() && classify(items[1], nil).isTyped()
}

// oddnessAsName is the evidence against a name that few headers have: one with numbers, punctuation or great length.
func oddnessAsName(name []byte) (e evidence) {
	digits := count(name, func(c byte) bool { return c-'0' <= 9 })
	if digits > 0 {
		e -= 1.2
	}
	if digits > 4 || digits > 2 && 2*digits > len(name) {
		e -= 2
	}
	if bytes.ContainsAny(name, "@:,;!=") {
		e -= 1.5
	}
	if len(name) > 30 && !bytes.HasSuffix(name, []byte("?")) {
		e--
	}
	return e
}

// A shape is the letter case of a text, and the kinds of character in it.
type shape struct {
	startsUpper, hasUpper, hasLower, hasOtherLetters bool
	hasDigits, hasPunctuation                        bool
	hasBlanks                                        bool
}

func shapeOf(text []byte) (s shape) {
	for i, r := range string(bytes.TrimSpace(text[:min(len(text), 200)])) {
		switch {
		case unicode.IsUpper(r):
			s.startsUpper, s.hasUpper = s.startsUpper || i == 0, true
		case unicode.IsLower(r):
			s.hasLower = true
		case unicode.IsLetter(r):
			s.hasOtherLetters = true
		case unicode.IsDigit(r):
			s.hasDigits = true
		case unicode.IsSpace(r):
			s.hasBlanks = true
		case r != utf8.RuneError && r != '\'' && !unicode.IsMark(r):
			s.hasPunctuation = true
		}
	}
	return s
}

// weighShape asks how often the column would bring a shape that it has not had before.
func (p profile) weighShape(name []byte) evidence {
	own, shapes, cases := shapeOf(name), map[shape]int{}, map[shape]int{}
	caseOf := func(s shape) shape {
		s.hasBlanks, s.hasPunctuation = false, s.hasPunctuation && !own.hasPunctuation
		return s
	}
	for _, c := range p.values {
		s := shapeOf(c.text)
		shapes[s]++
		cases[caseOf(s)]++
	}
	n := float64(len(p.values))
	switch {
	case cases[caseOf(own)] == 0:
		return evidence(math.Log((n + 0.5) / (singletons(cases)*(n-1)/max(n, 1) + 0.5)))
	case shapes[own] == 0: // a name of two words among names of one says little
		return evidence(math.Log((n+0.5)/(singletons(shapes)+0.5))) / 2
	}
	return evidence(max(math.Log(n/float64(shapes[own]))-2, 0))
}

// singletons counts the keys that came once. By Good and Turing, their share is the chance of a new one.
func singletons[K comparable](counts map[K]int) (n float64) {
	for _, times := range counts {
		if times == 1 {
			n++
		}
	}
	return n
}

func (p profile) lengths() (shortest, longest int) {
	shortest = math.MaxInt32
	for _, c := range p.values {
		n := utf8.RuneCount(bytes.TrimSpace(c.text))
		shortest, longest = min(shortest, n), max(longest, n)
	}
	return shortest, longest
}

// manyRows is how many cells of one length show that a column has no other.
const manyRows = 8

func (p profile) weighLength(name []byte) evidence {
	n, own := len(p.values), utf8.RuneCount(name)
	shortest, longest := p.lengths()
	off, chance := max(shortest-own, own-longest), evidence(math.Log(float64(n+1)/2))
	switch {
	case n < 3 || off <= 0:
		return 0
	case shortest == longest && n >= manyRows, off > 2 && (own >= 2*longest || 2*own <= shortest):
		return chance
	case off > 1:
		return chance / 2
	}
	return 0
}

// weighRepetition is for a text that does not come again, in a column whose texts do.
func (p profile) weighRepetition() evidence {
	counts := map[string]int{}
	for _, c := range p.cells {
		counts[string(c.text)]++
	}
	e := evidence(math.Log(float64(len(p.cells)+1) / (singletons(counts) + 1)))
	if len(p.values) == 0 {
		return e / 2
	}
	return e
}

// isCodeLike reports whether a text has the one length and the shape of nearly all in a long column.
func (p profile) isCodeLike(name []byte) bool {
	own := shapeOf(name)
	isAlike := func(c cell) bool { return len(c.text) == len(name) && shapeOf(c.text) == own }
	isOwnLength := func(c cell) bool { return len(c.text) == len(name) }
	return len(p.values) >= manyRows && share(p.values, isOwnLength) >= 0.8 && share(p.values, isAlike) >= 0.2
}

// isCommonName reports whether a text ends in a word that names columns far more often than it is a value.
func isCommonName(text []byte) bool {
	start := bytes.ToLower(text[:min(len(text), 40)])
	words := bytes.FieldsFunc(start, func(r rune) bool { return r == ' ' || r == '_' })
	if len(words) == 0 || len(words) > 2 {
		return false
	}
	last := string(words[len(words)-1])
	if len(words) == 2 { // Mexico City and Ohio State are values
		return slices.Contains([]string{"name", "id", "code", "type", "date", "url"}, last)
	}
	return slices.Contains(commonNames, last) || slices.Contains(commonNames, strings.TrimSuffix(last, "s"))
}

var commonNames = strings.Fields(`
	abbreviation address amount author category city class code colour color column comment
	company country county date definition department description email field filename gender group id item key label
	language link location name note party person product question region sex source species state status surname symbol
	tag team term text title type url user username value variable word year 姓名 名称 城市 编号 日期`)
