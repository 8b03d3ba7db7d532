// Package decimal is exact decimal arithmetic: in an int64 while the digits
// fit, and in apd after that.
package decimal

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"unsafe"

	"github.com/cockroachdb/apd/v3"
)

// MaxDigits is how many digits a number may have on each side of its point.
const MaxDigits = 1000

// A Number is coef / 10^scale, or big. The zero Number is null.
type Number struct {
	coef  int64
	scale int32
	valid bool
	// big is an *apd.Decimal. Were it typed, the linker would keep every method of
	// apd and math/big, a quarter of a megabyte in each mapper.
	big unsafe.Pointer
}

func wrapBig(d *apd.Decimal) Number { return Number{valid: true, big: unsafe.Pointer(d)} }

func (n Number) wide() *apd.Decimal { return (*apd.Decimal)(n.big) }

const smallDigits = 18

var pow10 = func() (p [smallDigits + 1]int64) {
	p[0] = 1
	for i := 1; i < len(p); i++ {
		p[i] = 10 * p[i-1]
	}
	return p
}()

// FromInt returns n as a Number.
func FromInt(n int64) Number { return Number{coef: n, valid: true} }

// Valid reports whether n is not null.
func (n Number) Valid() bool { return n.valid }

// Parse reads forms such as 12, -0.50, +1.0, .5 and 1e3. Anything else gives null.
func Parse(text []byte) Number {
	if uint(len(text)-1) >= 8 || cap(text) < 8 {
		return parseLong(text)
	}
	// Most numbers are a few digits, perhaps with a point. They are read as one
	// word, last digit on top, with no branch on how many digits there are.
	const ones = 0x0101010101010101
	word := (binary.LittleEndian.Uint64(text[:8]) ^ (ones * '0')) << (uint(8-len(text)) * 8 & 63)
	notDigits := (word + ones*(0x7f-9) | word) & (ones << 7)
	scale := 0
	if notDigits != 0 {
		at := uint(bits.TrailingZeros64(notDigits)) &^ 7 & 63
		if notDigits&(notDigits-1) != 0 || byte(word>>at) != '.'^'0' || len(text) == 1 {
			return parseLong(text)
		}
		word, scale = word&(1<<at-1)<<8|word&(^uint64(0xff)<<at), int(7-at/8)
	}
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return Number{coef: int64(uint32(word*10000 + word>>32)), scale: int32(scale), valid: true}
}

func parseLong(text []byte) Number {
	digits := text
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		digits = text[1:]
	}
	if len(digits) == 0 || len(digits) > smallDigits {
		return parseRare(text)
	}
	var coef int64
	point := -1
	for i, c := range digits {
		switch {
		case c-'0' <= 9:
			coef = 10*coef + int64(c-'0')
		case c == '.' && point < 0 && len(digits) > 1:
			point = i
		default:
			return parseRare(text)
		}
	}
	if negative {
		coef = -coef
	}
	if point < 0 {
		return Number{coef: coef, valid: true}
	}
	return Number{coef: coef, scale: int32(len(digits) - 1 - point), valid: true}
}

func parseRare(text []byte) Number {
	n, ok := scan(text)
	if !ok {
		return Number{}
	}
	scale := len(n.fraction) - n.exponent
	if len(n.whole)+len(n.fraction)-min(scale, 0) <= smallDigits {
		var coef int64
		for _, part := range [][]byte{n.whole, n.fraction} {
			for _, c := range part {
				coef = 10*coef + int64(c-'0')
			}
		}
		if n.negative {
			coef = -coef
		}
		return Number{coef: coef * pow10[-min(scale, 0)], scale: int32(max(scale, 0)), valid: true}
	}
	d := &apd.Decimal{Negative: n.negative, Exponent: int32(-scale)}
	d.Coeff.SetString("0"+string(n.whole)+string(n.fraction), 10)
	return fromBig(d)
}

// A numeral is the parts of a number's text.
type numeral struct {
	negative        bool
	whole, fraction []byte // whole has no leading zeros
	exponent        int
}

func scan(text []byte) (n numeral, ok bool) {
	for len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	n.negative, text = cutSign(text)
	n.whole, text = cutDigits(text)
	if len(text) > 0 && text[0] == '.' {
		n.fraction, text = cutDigits(text[1:])
	}
	if len(n.whole)+len(n.fraction) == 0 {
		return n, false
	}
	if len(text) > 0 && text[0]|0x20 == 'e' {
		negative, rest := cutSign(text[1:])
		var digits []byte
		digits, text = cutDigits(rest)
		if len(digits) == 0 || len(digits) > 4 {
			return n, false
		}
		for _, c := range digits {
			n.exponent = 10*n.exponent + int(c-'0')
		}
		if negative {
			n.exponent = -n.exponent
		}
	}
	n.whole = trimZeros(n.whole)
	return n, len(bytes.TrimRight(text, " ")) == 0 &&
		len(n.whole)+n.exponent <= MaxDigits && len(n.fraction)-n.exponent <= MaxDigits
}

func cutSign(text []byte) (negative bool, rest []byte) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[0] == '-', text[1:]
	}
	return false, text
}

func cutDigits(text []byte) (digits, rest []byte) {
	i := 0
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return text[:i], text[i:]
}

func trimZeros(digits []byte) []byte {
	for len(digits) > 0 && digits[0] == '0' {
		digits = digits[1:]
	}
	return digits
}

// IsNumber reports whether Parse accepts text.
func IsNumber(text []byte) bool {
	_, ok := scan(text)
	return ok
}

// Append writes n without an exponent, keeping its decimal places. Null is nothing.
func (n Number) Append(dst []byte) []byte {
	switch {
	case !n.valid:
		return dst
	case n.big != nil:
		return n.wide().Append(dst, 'f')
	case n.scale == 0:
		return strconv.AppendInt(dst, n.coef, 10)
	case n.coef < 0:
		dst = append(dst, '-')
	}
	var buf [20]byte
	digits := strconv.AppendUint(buf[:0], magnitude(n.coef), 10)
	whole := len(digits) - int(n.scale)
	if whole > 0 {
		return append(append(append(dst, digits[:whole]...), '.'), digits[whole:]...)
	}
	dst = append(dst, "0."...)
	for range -whole {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// Oversized reports whether n has more than MaxDigits on a side of its point.
func (n Number) Oversized() bool {
	if n.big == nil {
		return n.scale > MaxDigits
	}
	return -n.wide().Exponent > MaxDigits || n.wide().NumDigits()+int64(n.wide().Exponent) > MaxDigits
}

// Int returns n if it is a whole number that fits an int32.
func (n Number) Int() (int, bool) {
	n = n.Trim()
	return int(n.coef), n.valid && n.big == nil && n.scale == 0 && magnitude(n.coef) <= math.MaxInt32
}

// Compare orders two numbers that are not null.
func Compare(a, b Number) int {
	if a.scale == b.scale && a.big == nil && b.big == nil {
		return cmp.Compare(a.coef, b.coef)
	}
	if x, y, _, ok := align(a, b); ok {
		return cmp.Compare(x, y)
	}
	var x, y apd.Decimal
	return a.toBig(&x).Cmp(b.toBig(&y))
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return uint64(-n)
	}
	return uint64(n)
}

// align brings two small numbers to one scale, if they fit.
func align(a, b Number) (x, y int64, scale int32, ok bool) {
	switch {
	case a.big != nil || b.big != nil:
	case a.scale == b.scale:
		return a.coef, b.coef, a.scale, true
	case a.scale < b.scale && b.scale-a.scale <= smallDigits:
		x, ok = multiply(a.coef, pow10[b.scale-a.scale])
		return x, b.coef, b.scale, ok
	case a.scale > b.scale && a.scale-b.scale <= smallDigits:
		y, ok = multiply(b.coef, pow10[a.scale-b.scale])
		return a.coef, y, a.scale, ok
	}
	return 0, 0, 0, false
}

func multiply(x, y int64) (int64, bool) {
	high, low := bits.Mul64(magnitude(x), magnitude(y))
	return x * y, high == 0 && low <= math.MaxInt64
}

// toBig returns n in apd's form, using space if it must.
func (n Number) toBig(space *apd.Decimal) *apd.Decimal {
	if n.big != nil {
		return n.wide()
	}
	return space.SetFinite(n.coef, -n.scale)
}

// fromBig takes d over. A result is written the same whichever path made it.
func fromBig(d *apd.Decimal) Number {
	if d.Exponent > 0 {
		d.Coeff.Mul(&d.Coeff, bigPow10(int64(d.Exponent)))
		d.Exponent = 0
	}
	if !d.Coeff.IsInt64() {
		return wrapBig(d)
	}
	n := Number{coef: d.Coeff.Int64(), scale: -d.Exponent, valid: true}
	if d.Negative {
		n.coef = -n.coef
	}
	return n
}

func bigPow10(n int64) *apd.BigInt {
	return new(apd.BigInt).Exp(apd.NewBigInt(10), apd.NewBigInt(n), nil)
}
