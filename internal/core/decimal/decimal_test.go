package decimal

import (
	"bytes"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func randomNumeral(r *rand.Rand) string {
	digits := func() string {
		set := []string{"0123456789", "09", "9", "0", "05"}[r.IntN(5)]
		var b strings.Builder
		for range r.IntN([]int{3, 10, 22}[r.IntN(3)]) {
			b.WriteByte(set[r.IntN(len(set))])
		}
		return b.String()
	}
	text := digits()
	if fraction := digits(); r.IntN(2) == 0 && fraction != "" {
		text += "." + fraction
	}
	if text == "" {
		text = []string{"1", "9223372036854775807", "9223372036854775808"}[r.IntN(3)]
	}
	if r.IntN(6) == 0 {
		text += fmt.Sprintf("e%d", r.IntN(50)-25)
	}
	return []string{"", "", "-", "+"}[r.IntN(4)] + text
}

func rat(t *testing.T, text string) *big.Rat {
	t.Helper()
	r, ok := new(big.Rat).SetString(text)
	if !ok {
		t.Fatalf("math/big cannot read %q", text)
	}
	return r
}

// statedQuotient rounds as the manual says, by counting digits in a long expansion.
func statedQuotient(q *big.Rat) string {
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(200), nil)
	scaled := new(big.Rat).Mul(new(big.Rat).Abs(q), new(big.Rat).SetInt(scale))
	whole := len(new(big.Int).Quo(scaled.Num(), scaled.Denom()).String()) - 200
	return q.FloatString(max(16-whole, 6))
}

func TestArithmeticAgreesWithMathBig(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var overflow Overflow
	var sum Sum
	total := new(big.Rat)
	for i := range 30_000 {
		x, y := randomNumeral(r), randomNumeral(r)
		a, b, p, q := Parse([]byte(x + "12345678")[:len(x)]), Parse([]byte(y)), rat(t, x), rat(t, y)
		check := func(op string, got Number, want *big.Rat) {
			if text := string(got.Append(nil)); rat(t, text).Cmp(want) != 0 || want.Sign() == 0 && text[0] == '-' {
				t.Fatalf("%s %s %s = %s, want %s", x, op, y, text, want.FloatString(60))
			}
		}
		check("+", Add(a, b), new(big.Rat).Add(p, q))
		check("-", Sub(a, b), new(big.Rat).Sub(p, q))
		check("*", Mul(a, b), new(big.Rat).Mul(p, q))
		check("round", a.Round(i%5), rat(t, p.FloatString(i%5)))
		if q.Sign() != 0 {
			check("/", Div(a, b), rat(t, statedQuotient(new(big.Rat).Quo(p, q))))
		} else if Div(a, b).Valid() {
			t.Fatalf("%s / %s is not null", x, y)
		}
		overflow.Add(&sum, a)
		check("sum", overflow.Total(&sum), total.Add(total, p))
		if i%7 == 0 {
			sum, total = Sum{}, new(big.Rat)
		}
		for sign, descending := range map[int]bool{1: false, -1: true} {
			first, _ := AppendSortKey(nil, []byte(x), descending)
			second, _ := AppendSortKey(nil, []byte(y), descending)
			want := p.Cmp(q)
			if Compare(a, b) != want || NewBound(b).Compare(a) != want || bytes.Compare(first, second) != sign*want {
				t.Fatalf("%s and %s are out of order: keys %s, %s", x, y, first, second)
			}
		}
	}
}

func TestWhatIsNoNumber(t *testing.T) {
	for _, text := range []string{
		"", "-", ".", "-.", "1.2.3", "e3", "1e", "0x10", "NaN", "Inf", "1_000", "1,5", "1/2", "1:2",
		"\xb1", "1\xff2", "--1", "1e1001", "12e45678",
	} {
		if Parse([]byte(text + "12345678")[:len(text)]).Valid() || IsNumber([]byte(text)) {
			t.Errorf("%q passes for a number", text)
		}
	}
}
