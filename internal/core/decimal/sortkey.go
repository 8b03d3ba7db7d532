package decimal

import "bytes"

// AppendSortKey appends printable bytes that order as the number in text does,
// or the other way round. They start with 1, 2 or 3, are equal for equal values
// and are never a prefix of another key. It reports false if text is no number.
func AppendSortKey(dst, text []byte, descending bool) ([]byte, bool) {
	n, ok := scan(text)
	if !ok {
		return dst, false
	}
	exponent := n.exponent + len(n.whole)
	if len(n.whole) == 0 {
		significant := trimZeros(n.fraction)
		exponent -= len(n.fraction) - len(significant)
		n.fraction = significant
	}
	n.fraction = bytes.TrimRight(n.fraction, "0")
	if len(n.fraction) == 0 {
		n.whole = bytes.TrimRight(n.whole, "0")
		if len(n.whole) == 0 {
			return append(dst, '2'), true
		}
	}
	exponent += 2048
	start := len(dst)
	dst = append(dst, '3', '0'+byte(exponent>>6), '0'+byte(exponent&63))
	dst = append(append(append(dst, n.whole...), n.fraction...), '!')
	if n.negative != descending {
		dst[start] = '1'
		for i := start + 1; i < len(dst); i++ {
			dst[i] = '~' + '!' - dst[i]
		}
	}
	return dst, true
}
