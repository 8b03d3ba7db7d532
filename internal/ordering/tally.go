package ordering

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"relstream/internal/decimal"
	"relstream/internal/expr"
	"relstream/internal/table"
)

// CounterPrefix starts the names of the counters that carry tallies.
const CounterPrefix = "ordered column "

// MaxCounted is how many columns may report through counters, of which Hadoop allows 120.
const MaxCounted = 16

// The counters of a column.
const (
	balance    = "numbers twice less text" // above zero if it is a column of numbers
	commas     = "numbers with commas"
	isoDates   = "ISO dates"
	otherDates = "other dates"
	nullWord   = "word "
)

// A tally counts the kinds of value in a column. One split may see only the
// numbers and another only the NAs, so tallies add up over a job, as counters.
type tally struct {
	numbers, other, commas, isoDates, otherDates, nullWords int64
	word                                                    string // the first null word
}

func (t *tally) text(value []byte) {
	switch last := value[len(value)-1]; {
	case table.NullWord(value) != "":
		if t.nullWords++; t.word == "" {
			t.word = string(value)
		}
		return
	case table.IsISODate(value):
		t.isoDates++
	case last-'0' > 9 && last < 0x80:
	case decimal.NeedsMark(value):
		t.commas++
		return
	case table.IsOtherDate(value):
		t.otherDates++
	}
	t.other++
}

func counterName(index int, what string) string {
	return fmt.Sprintf("%s%d: %s", CounterPrefix, index+1, what)
}

// Tally adds what the column has seen to counters, as column number index.
func (c *Column) Tally(counters map[string]int64, index int) {
	t := c.tally
	for what, n := range map[string]int64{
		balance: 2*(t.numbers+t.commas) - t.other, commas: t.commas, isoDates: t.isoDates, otherDates: t.otherDates, nullWord + t.word: t.nullWords,
	} {
		if n != 0 {
			counters[counterName(index, what)] += n
		}
	}
}

// Check returns an error if the counters show that the column's order would mislead.
func (c *Column) Check(counters map[string]int64, index int) error {
	count := func(what string) int64 { return counters[counterName(index, what)] }
	asText := fmt.Sprintf("to order it as text, write concat(%s)", c.label)
	if count(isoDates) > 0 && count(otherDates) > 0 {
		return fmt.Errorf("%s has ISO dates and dates in another spelling; convert those with date(text, format); %s", c.label, asText)
	}
	if count(balance) <= 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(counters)) {
		if word, ok := strings.CutPrefix(name, counterName(index, nullWord)); ok {
			return fmt.Errorf("%w; %s", NullAmongNumbers(c.label, word), asText)
		}
	}
	if count(commas) > 0 {
		return fmt.Errorf("%s has numbers with commas; %s; %s", c.label, expr.DecimalAdvice, asText)
	}
	return nil
}

// NullAmongNumbers is the error for a word such as NA in a column of numbers.
func NullAmongNumbers(label, word string) error {
	return fmt.Errorf("%s has %q among numbers; if it stands for a missing value, give --null %s", cmp.Or(label, "a column"), word, word)
}
