package value

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"

	"relstream/internal/core/decimal"
)

// A Reader gives the fields of one column their meaning. What it returns is valid until its next call.
type Reader struct {
	Type
	first       [256]start // what a field's first byte tells
	text, plain []byte
}

// A start is what the first byte of a field tells of its value.
type start uint8

const (
	anything    start = iota
	mayBeNull         // or anything else
	ownKey            // it is a text
	ownKeyIfAll       // it is a whole number or a code if all its bytes are digits
)

// NewReader returns a Reader of a column of type t.
func NewReader(t Type) *Reader {
	r := &Reader{Type: t}
	wordsAreText := (t.Kind == Mixed || t.Kind == Null) && t.Sign == "" && t.Order == "" && !t.Unsure
	for i := range r.first {
		switch c := byte(i); {
		case t.Kind == Text, wordsAreText && (isLetter(c) || c >= utf8.RuneSelf && t.Mark == ""):
			r.first[c] = ownKey
		case isDigit(c) && !t.Kind.IsTime() && (c != '0' || !t.Declared):
			r.first[c] = ownKeyIfAll
		}
	}
	nullStarts := []byte{'\\'}
	if t.HasNullWords() {
		nullStarts = append(nullStarts, "nN# "...)
	}
	for _, null := range t.Nulls {
		nullStarts = append(nullStarts, null[:min(len(null), 1)]...)
	}
	for _, c := range nullStarts {
		r.first[c] = mayBeNull
	}
	return r
}

// IsOwnKey reports whether a field is plainly not null, and is what AppendKey
// gives for its value, escapes aside. It spares most keys their reading.
func (r *Reader) IsOwnKey(field []byte) bool {
	if len(field) == 0 {
		return false
	}
	if start := r.first[field[0]]; start != ownKeyIfAll {
		return start == ownKey
	}
	if len(field) > 8 || cap(field) < 8 {
		_, rest := cutDigits(field)
		return len(rest) == 0
	}
	// One word, with no branch on its length.
	const ones = 0x0101010101010101
	word := (binary.LittleEndian.Uint64(field[:8]) ^ (ones * '0')) << (uint(8-len(field)) * 8 & 63)
	return (word+ones*(0x7f-9)|word)&(ones<<7) == 0
}

// IsNull reports whether a field is null.
func (r *Reader) IsNull(field []byte) bool {
	return len(field) == 0 || r.first[field[0]] == mayBeNull && r.spellsNull(field)
}

func (r *Reader) spellsNull(field []byte) bool {
	if r.HasNullWords() && (IsNullWord(field) || len(trimBlanks(field)) == 0) {
		return true
	}
	return string(field) == `\N` || r.isGivenNull(field)
}

func (r *Reader) isGivenNull(field []byte) bool {
	for _, null := range r.Nulls {
		if string(field) == null {
			return true
		}
	}
	return false
}

// Read returns a field's value. The Text of a null is what a copy of the field has.
func (r *Reader) Read(field []byte) Value {
	if r.IsNull(field) {
		if r.isGivenNull(field) || r.BlankNullWords && string(field) != `\N` {
			return Value{}
		}
		return Value{Text: field}
	}
	switch r.Kind {
	case Text:
		return Of(Text, field)
	case Truth:
		return readTruth(field)
	case Date, Timestamp:
		if v, ok := r.readDate(field); ok {
			return v
		}
		return Of(Stray, field)
	}
	if v, ok := r.readNumber(field); ok {
		return v
	}
	if r.Kind == Number || r.Mark == Comma && decimal.IsNumber(field) {
		return Of(Stray, field)
	}
	if r.Order != "" || IsISODate(field) {
		if v, ok := r.readDate(field); ok {
			return v
		}
	}
	return Of(Text, field)
}

var trueText, falseText = []byte("true"), []byte("false")

func readTruth(field []byte) Value {
	for _, word := range [...][]byte{trueText, falseText} {
		if bytes.EqualFold(field, word) {
			return Value{Kind: Truth, Text: field, Plain: word}
		}
	}
	return Of(Text, field)
}

// IsTruth reports whether text is true or false, in any letter case.
func IsTruth(text []byte) bool { return readTruth(text).Kind == Truth }

func (r *Reader) readNumber(field []byte) (Value, bool) {
	if (!r.pointMayGroup() || bytes.IndexByte(field, '.') < 0) && decimal.IsNumber(field) {
		if !r.Declared && isCode(field) {
			return Value{Kind: Code, Text: field, Plain: trimBlanks(field)}, true
		}
		return Of(Number, field), true
	}
	if r.Kind != Number && r.Mark == "" && r.Sign == "" {
		return Value{}, false
	}
	n, ok := ScanNumeral(field)
	signFits := n.Sign == nil || string(n.Sign) == r.Sign || r.Sign == AnySign
	if !ok || !signFits || n.Ledger && !r.Ledger {
		return Value{}, false
	}
	hasTwoMeanings := r.Unsure && bytes.IndexByte(n.Digits, '.') >= 0 && n.Fits(Comma)
	if hasTwoMeanings {
		return Value{}, false
	}
	if r.plain, ok = n.AppendPlain(r.plain[:0], r.Mark); !ok {
		return Value{}, false
	}
	r.text = append(r.text[:0], n.before...)
	r.text = append(r.text, bytes.TrimPrefix(r.plain, []byte{'-'})...)
	r.text = append(r.text, n.after...)
	return Value{Kind: Number, Text: r.text, Plain: r.plain}, true
}

func (r *Reader) readDate(field []byte) (Value, bool) {
	d, ok := ScanDate(field)
	if digits, rest := cutDigits(field); len(digits) == len("20240131") && len(rest) == 0 && r.Kind.IsTime() {
		d = SpelledDate{Evident: true, year: whole(digits[:4]), first: whole(digits[4:6]), second: whole(digits[6:])}
		ok = true
	}
	if !ok {
		return Value{}, false
	}
	if len(field) == len("2024-01-31") && IsISODate(field) {
		return Of(Date, field), true
	}
	if r.plain, ok = d.AppendPlain(r.plain[:0], r.Order); !ok {
		return Value{}, false
	}
	v := Value{Kind: Date, Text: field, Plain: r.plain}
	if d.HasTime {
		v.Kind = Timestamp
	}
	if r.WriteISO && !d.Evident {
		v.Text = v.Plain
	}
	return v, true
}
