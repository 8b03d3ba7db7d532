package decimal

import (
	"math"
	"math/bits"

	"github.com/cockroachdb/apd/v3"
)

// A quotient is rounded, half away from zero, to quotientDigits significant
// digits or to quotientPlaces decimal places, whichever keeps more.
const (
	quotientDigits = 16
	quotientPlaces = 6
)

type bigOp func(c *apd.Context, d, x, y *apd.Decimal) (apd.Condition, error)

// exact applies op without rounding.
func exact(op bigOp, a, b Number) Number {
	var x, y apd.Decimal
	d := new(apd.Decimal)
	mustApply(op, d, a.toBig(&x), b.toBig(&y))
	return fromBig(d)
}

func mustApply(op bigOp, d, x, y *apd.Decimal) {
	if _, err := op(&apd.BaseContext, d, x, y); err != nil {
		panic(err) // operands within MaxDigits are far from apd's limits
	}
}

func add(x, y int64) (int64, bool) {
	sum := x + y
	return sum, (x^sum)&(y^sum) >= 0 && sum != math.MinInt64
}

// Add returns a + b. Like all arithmetic here, it gives null if an operand is null.
func Add(a, b Number) Number {
	if !a.valid || !b.valid {
		return Number{}
	}
	if x, y, scale, ok := align(a, b); ok {
		if sum, ok := add(x, y); ok {
			return Number{coef: sum, scale: scale, valid: true}
		}
	}
	return exact((*apd.Context).Add, a, b)
}

// Sub returns a - b.
func Sub(a, b Number) Number { return Add(a, b.Neg()) }

// Mul returns a × b.
func Mul(a, b Number) Number {
	if !a.valid || !b.valid {
		return Number{}
	}
	if product, ok := multiply(a.coef, b.coef); ok && a.big == nil && b.big == nil {
		return Number{coef: product, scale: a.scale + b.scale, valid: true}
	}
	return exact((*apd.Context).Mul, a, b)
}

// Neg returns -n.
func (n Number) Neg() Number {
	if n.big != nil {
		return wrapBig(new(apd.Decimal).Neg(n.wide()))
	}
	n.coef = -n.coef
	return n
}

// Abs returns n without its sign.
func (n Number) Abs() Number {
	if n.coef < 0 || n.big != nil && n.wide().Negative {
		return n.Neg()
	}
	return n
}

// Trim drops the zeros that end n's fraction.
func (n Number) Trim() Number {
	if n.big != nil {
		d, _ := new(apd.Decimal).Reduce(n.wide())
		return fromBig(d)
	}
	for n.scale >= 4 && n.coef%10000 == 0 {
		n.coef, n.scale = n.coef/10000, n.scale-4
	}
	for n.scale > 0 && n.coef%10 == 0 {
		n.coef, n.scale = n.coef/10, n.scale-1
	}
	return n
}

// Div returns a / b, rounded and trimmed, or null if b is zero.
func Div(a, b Number) Number {
	switch {
	case !a.valid || !b.valid || b.big == nil && b.coef == 0:
		return Number{}
	case a.big == nil && a.coef == 0:
		return FromInt(0)
	}
	return quotient(a, b, max(quotientDigits-wholeDigits(a, b), quotientPlaces)).Trim()
}

// Round rounds n, half away from zero, to at most places decimal places.
func (n Number) Round(places int) Number {
	if !n.valid || n.big == nil && int(n.scale) <= places || n.big != nil && int(-n.wide().Exponent) <= places {
		return n
	}
	return quotient(n, FromInt(1), max(places, -MaxDigits-1))
}

// wholeDigits is the e for which 10^(e-1) ≤ |a/b| < 10^e.
func wholeDigits(a, b Number) int {
	// With the points moved behind the first digits, one comparison decides.
	x, xExponent := a.Abs().scientific()
	y, yExponent := b.Abs().scientific()
	if Compare(x, y) >= 0 {
		return xExponent - yExponent + 1
	}
	return xExponent - yExponent
}

// scientific splits a positive n into a number from 1 up to 10 and a power of ten.
func (n Number) scientific() (Number, int) {
	if n.big != nil {
		d := new(apd.Decimal).Set(n.wide())
		d.Exponent = int32(1 - d.NumDigits())
		return wrapBig(d), int(n.wide().Exponent - d.Exponent)
	}
	scale := int32(bits.Len64(uint64(n.coef)) * 1233 >> 12) // log10(2) is about 1233/4096
	if n.coef < pow10[scale] {
		scale--
	}
	return Number{coef: n.coef, scale: scale, valid: true}, int(scale - n.scale)
}

// quotient is a / b with the given number of decimal places.
func quotient(a, b Number, places int) Number {
	if a.big == nil && b.big == nil && places >= 0 {
		if q, ok := smallQuotient(magnitude(a.coef), magnitude(b.coef), places+int(b.scale-a.scale)); ok {
			if a.coef < 0 != (b.coef < 0) {
				q = -q
			}
			return Number{coef: q, scale: int32(places), valid: true}
		}
	}
	var xSpace, ySpace apd.Decimal
	x, y := a.toBig(&xSpace), b.toBig(&ySpace)
	top, bottom := new(apd.BigInt).Set(&x.Coeff), new(apd.BigInt).Set(&y.Coeff)
	if shift := int64(places) + int64(x.Exponent-y.Exponent); shift >= 0 {
		top.Mul(top, bigPow10(shift))
	} else {
		bottom.Mul(bottom, bigPow10(-shift))
	}
	d := &apd.Decimal{Negative: x.Negative != y.Negative, Exponent: int32(-places)}
	var rest apd.BigInt
	d.Coeff.QuoRem(top, bottom, &rest)
	if rest.Lsh(&rest, 1).Cmp(bottom) >= 0 {
		d.Coeff.Add(&d.Coeff, apd.NewBigInt(1))
	}
	return fromBig(d)
}

// smallQuotient is x × 10^shift / y, rounded, if 128 bits are enough.
func smallQuotient(x, y uint64, shift int) (int64, bool) {
	var high, over uint64
	switch {
	case shift < -smallDigits || shift > 2*smallDigits:
		return 0, false
	case shift < 0:
		over, y = bits.Mul64(y, uint64(pow10[-shift]))
	default:
		over, x = bits.Mul64(x, uint64(pow10[max(shift-smallDigits, 0)]))
		high, x = bits.Mul64(x, uint64(pow10[min(shift, smallDigits)]))
	}
	if over != 0 || high >= y {
		return 0, false
	}
	q, rest := bits.Div64(high, x, y)
	if q >= math.MaxInt64 {
		return 0, false
	}
	if rest >= y-rest {
		q++
	}
	return int64(q), true
}
