// Package ordering is the keys of order, and the watch on a column that order,
// min or max ranks without knowing what it holds.
package ordering

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"relstream/internal/base/command"
	"relstream/internal/base/phrase"
	"relstream/internal/base/report"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
)

// maxCounted is how many columns may report through counters, of which Hadoop allows 120.
const maxCounted = 16

// The counters of a column.
const (
	balance      = "numbers and dates twice less text" // above zero if it is a column of those
	oddNumbers   = "numbers in a spelling"
	oddDates     = "dates in a spelling"
	placeholders = "placeholder "
)

// A Column counts the kinds of value in a ranked expression that may be of any
// kind. One split may see only the numbers and another only the NAs, so the
// counts add up over a job, as counters.
type Column struct {
	label      string
	descending bool
	isText     bool // by its type, so there is nothing to watch

	typed, oddNumbers, oddDates, placeholders, other int64
	placeholder                                      string // the first
}

// NewColumn returns the watch on an expression.
func NewColumn(e expr.Expr) *Column {
	return &Column{label: e.Label, isText: e.Type.Kind == value.Text}
}

// Note counts a value.
func (c *Column) Note(v value.Value) {
	switch {
	case v.Kind.IsNumeric() || v.Kind.IsTime():
		c.typed++
	case v.Kind != value.Text || c.isText || len(v.Text) == 0:
	case value.IsPlaceholder(v.Text):
		c.placeholders++
		if c.placeholder == "" {
			c.placeholder = string(v.Text)
		}
	case !value.NeedsSpelling(v.Text):
		c.other++
	default:
		if _, isDate := value.ScanDate(v.Text); isDate {
			c.oddDates++
		} else {
			c.oddNumbers++
		}
	}
}

func counterName(index int, what string) string {
	return fmt.Sprintf("%s%d: %s", report.OrderPrefix, index+1, what)
}

// Report ends a mapper that has ordered some columns: it hands their
// tallies to the verb or, without one, judges them itself.
func Report(columns []*Column, r *report.Report) error {
	for i, column := range columns {
		if r.Supervised && i < maxCounted {
			column.tally(r.Counters, i)
			continue
		}
		own := map[string]int64{}
		column.tally(own, i)
		if err := Check(column.label, own, i); err != nil {
			return err
		}
	}
	return nil
}

// tally adds what the column has seen to counters, as column number index.
func (c *Column) tally(counters map[string]int64, index int) {
	for what, n := range map[string]int64{
		balance:    2*(c.typed+c.oddNumbers+c.oddDates) - c.other,
		oddNumbers: c.oddNumbers, oddDates: c.oddDates, placeholders + c.placeholder: c.placeholders,
	} {
		if n != 0 {
			counters[counterName(index, what)] += n
		}
	}
}

// Check returns an error if the counters show that the order of column number index would mislead.
func Check(label string, counters map[string]int64, index int) error {
	count := func(what string) int64 { return counters[counterName(index, what)] }
	asText := fmt.Sprintf("to order it as text, give --types %s=text", label)
	if count(balance) <= 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(counters)) {
		if word, ok := strings.CutPrefix(name, counterName(index, placeholders)); ok {
			return fmt.Errorf("%w; %s", PlaceholderAmongNumbers(label, []byte(word)), asText)
		}
	}
	if count(oddNumbers) > 0 {
		return fmt.Errorf("%s has numbers with commas or signs of no one meaning; %s, or --types %[1]s=number; %[3]s",
			label, value.DecimalAdvice, asText)
	}
	if count(oddDates) > 0 {
		return fmt.Errorf("%s has dates in a spelling of no one meaning; %s; %s", label, value.DateAdvice, asText)
	}
	return nil
}

// PlaceholderAmongNumbers is the error for a word such as NA in a column of numbers or dates.
func PlaceholderAmongNumbers(label string, word []byte) error {
	return fmt.Errorf("%s has %s among numbers or dates; if it stands for a missing value, give --null %s",
		label, phrase.Excerpt(word), command.ForShell(string(word)))
}
