// Package java is the corners of Java's text handling that show in a job's output.
package java

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ValidUTF8 returns text as it is after passing through a Java string: each
// broken sequence, as far as it was a valid start, becomes one U+FFFD.
func ValidUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	var valid []byte
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			size = brokenLen(text)
		}
		valid, text = utf8.AppendRune(valid, r), text[size:]
	}
	return valid
}

func brokenLen(text []byte) int {
	continues := func(i int) bool { return i < len(text) && text[i]&0xc0 == 0x80 }
	if text[0] == 0xed && continues(1) { // Java reads a surrogate whole before it rejects it
		if continues(2) {
			return 3
		}
		return 2
	}
	size := 1
	for size < len(text) && !utf8.FullRune(text[:size+1]) {
		size++
	}
	return size
}

// Compare orders strings by their UTF-16 units.
func Compare(a, b string) int {
	return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
}

// FormatDouble is Double.toString.
func FormatDouble(x float64) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return "NaN"
	case math.IsInf(x, 0):
		return strings.TrimPrefix(strconv.FormatFloat(x, 'f', 0, 64), "+") + "inity"
	case size == 0 || size >= 1e-3 && size < 1e7:
		return withPoint(strconv.FormatFloat(x, 'f', -1, 64))
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return withPoint(digits) + "E" + strconv.Itoa(power)
}

func withPoint(digits string) string {
	if strings.Contains(digits, ".") {
		return digits
	}
	return digits + ".0"
}

// ParseDouble is Double.parseDouble.
func ParseDouble(text string) (float64, bool) {
	text = Trim(text)
	switch strings.TrimLeft(text, "+-") {
	case "NaN":
		return math.NaN(), true
	case "Infinity":
	default:
		if strings.ContainsAny(text, "_iInN") {
			return 0, false
		}
		if n := len(text) - 1; n > 0 && strings.ContainsAny(text[n:], "dDfF") {
			text = text[:n]
		}
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil || math.IsInf(x, 0)
}

// Trim is String.trim.
func Trim(text string) string { return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' }) }
