package decimal

import "github.com/cockroachdb/apd/v3"

// A Sum is a running total that holds no pointers, so it can live in an arena.
// What outgrows it moves to an Overflow. The zero Sum is 0.
type Sum struct {
	coef  int64
	scale int32
	wide  uint32 // one more than its index in the Overflow, if it has a part there
}

// An Overflow holds the large parts of many Sums.
type Overflow struct {
	parts []apd.Decimal
	size  int
}

// Add adds n, which is not null, to s.
func (o *Overflow) Add(s *Sum, n Number) {
	if x, y, scale, ok := align(Number{coef: s.coef, scale: s.scale}, n); ok {
		if sum, ok := add(x, y); ok {
			s.coef, s.scale = sum, scale
			return
		}
	}
	if s.wide == 0 {
		o.parts = append(o.parts, apd.Decimal{})
		s.wide = uint32(len(o.parts))
		o.size += 128
		if n.big != nil {
			o.size += int(n.wide().NumDigits())
		}
	}
	part := &o.parts[s.wide-1]
	var x apd.Decimal
	mustApply((*apd.Context).Add, part, part, n.toBig(&x))
	mustApply((*apd.Context).Add, part, part, x.SetFinite(s.coef, -s.scale))
	s.coef, s.scale = 0, 0
}

// Total returns the value of s.
func (o *Overflow) Total(s *Sum) Number {
	n := Number{coef: s.coef, scale: s.scale, valid: true}
	if s.wide == 0 {
		return n
	}
	return Add(n, wrapBig(&o.parts[s.wide-1]))
}

// Size is about how many bytes o holds.
func (o *Overflow) Size() int { return o.size }

// Reset forgets the parts of all Sums.
func (o *Overflow) Reset() { o.parts, o.size = o.parts[:0], 0 }
