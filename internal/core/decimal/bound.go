package decimal

// A Bound is a number that many others are compared with. It keeps itself at
// each small scale, so that none of them has to be rescaled.
type Bound struct {
	number Number
	coefs  [8]int64
	exact  [8]bool
}

// NewBound returns the Bound of a number that is not null.
func NewBound(n Number) *Bound {
	b := &Bound{number: n}
	for scale := range b.coefs {
		coef, _, common, ok := align(n, Number{scale: int32(scale)})
		b.coefs[scale], b.exact[scale] = coef, ok && int(common) == scale
	}
	return b
}

// Compare orders n, which is not null, against the bound.
func (b *Bound) Compare(n Number) int {
	if scale := uint(n.scale); scale < uint(len(b.coefs)) && b.exact[scale] && n.big == nil {
		return count(n.coef > b.coefs[scale]) - count(n.coef < b.coefs[scale]) // with no branch to mispredict
	}
	return Compare(n, b.number)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
