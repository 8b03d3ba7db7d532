package keyfield

import (
	"bytes"
	"encoding/binary"
)

// The first byte of each range's part of a sort key.
const (
	missing  = 0x01
	negative = 0x02
	ordinary = 0x03 // text; a number adds how many digits it has, up to manyDigits

	manyDigits = 100
)

// AppendSortKey appends bytes that sort as the comparator sorts key, and are
// never a prefix of another key's. With them the ordinary radix sort does the
// work, and no key is parsed twice. Where Hadoop's comparison contradicts
// itself, as it does for keys that lack a field, they are tied.
func (s *Spec) AppendSortKey(dst, key []byte) []byte {
	if s.ranges == nil {
		return AppendText(dst, key)
	}
	for i := range s.ranges {
		r, from := &s.ranges[i], len(dst)
		switch start, end, ok := s.span(key, r); {
		case !ok:
			dst = append(dst, missing)
		case r.numeric:
			dst = appendNumber(dst, key[start:max(start, end)], key[start])
		default:
			dst = AppendText(append(dst, ordinary), key[start:max(start, end)])
		}
		if r.reverse {
			Invert(dst[from:])
		}
	}
	return dst
}

// AppendText appends text so that it sorts as before but is a prefix of no other.
func AppendText(dst, text []byte) []byte {
	for _, c := range text {
		if c <= 1 {
			dst, c = append(dst, 1), c+1
		}
		dst = append(dst, c)
	}
	return append(dst, 0)
}

// Invert reverses the order of a key that is a prefix of no other.
func Invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}

// appendNumber follows the numeric comparator: the sign, how many digits follow
// any zeros, those digits, and the fraction. Without a fraction it goes on to
// compare the next byte or, if the text has ended, the first: so 01 is before 1.
func appendNumber(dst, text []byte, first byte) []byte {
	isNegative := len(text) > 0 && text[0] == '-'
	if isNegative {
		text = text[1:]
	}
	for len(text) > 0 && text[0] == '0' {
		text = text[1:]
	}
	digits := 0
	for digits < len(text) && text[digits]-'0' <= 9 {
		digits++
	}
	whole, rest := text[:digits], text[digits:]
	var fraction []byte
	hasPoint := len(rest) > 0 && rest[0] == '.'
	if hasPoint {
		fraction = trimFraction(rest[1:])
	}
	if isNegative && digits == 0 && len(fraction) == 0 && (hasPoint || len(rest) == 0) {
		isNegative, first = false, '0'
	}
	from := len(dst)
	if isNegative {
		dst, from = append(dst, negative), from+1
	}
	dst = append(dst, ordinary+byte(min(digits, manyDigits)))
	if digits >= manyDigits {
		dst = binary.BigEndian.AppendUint32(dst, uint32(digits))
	}
	for pairs := whole; len(pairs) > 0; pairs = pairs[min(len(pairs), 2):] { // two digits to a byte keep keys short
		dst = append(dst, (pairs[0]-'0')*10+pairs[min(len(pairs)-1, 1)]-'0')
	}
	switch {
	case len(fraction) > 0:
		dst = append(dst, 0xff)
		for _, c := range fraction {
			if c-'0' > 9 {
				c = 1
			}
			dst = append(dst, c)
		}
		dst = append(dst, 0)
	case hasPoint && !isNegative && digits > 0: // 1.0 is 1
		dst = append(dst, whole[0]^0x80)
	case hasPoint && !isNegative:
		dst = append(dst, '0'^0x80)
	case len(rest) > 0 && !hasPoint:
		dst = append(dst, min(rest[0]^0x80, 0xfe)) // Java's bytes are signed
	default:
		dst = append(dst, first^0x80)
	}
	if isNegative {
		Invert(dst[from:])
	}
	return dst
}

// trimFraction drops what cannot decide a comparison from the end of a fraction.
func trimFraction(fraction []byte) []byte {
	end := len(fraction)
	for end > 0 && fraction[end-1]-'0' > 9 {
		end--
	}
	if end < len(fraction) && len(bytes.TrimLeft(fraction[:end], "0")) > 0 {
		return fraction[:end]
	}
	return bytes.TrimRight(fraction[:end], "0")
}
