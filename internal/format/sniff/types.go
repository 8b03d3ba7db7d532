package sniff

import (
	"cmp"
	"slices"

	"relstream/internal/core/value"
	"relstream/internal/format/delimited"
)

// typedRows is how many rows, of all a table's files, give its columns their types.
const typedRows = 4 * delimited.HeadLines

// A survey is what one column's cells show.
type survey struct {
	counts   [text + 1]int
	words    map[string]bool // the first two texts that differ
	numerals numerals
	dates    dates
}

func newSurvey(cells []cell) *survey {
	s := &survey{words: map[string]bool{}}
	for _, c := range cells {
		s.counts[c.class]++
		switch c.class {
		case number:
			s.numerals.add(c.text)
		case date:
			s.dates.add(c.text)
		case text, truth:
			s.numerals.addOther(c.text)
			if len(s.words) < 2 {
				s.words[string(c.text)] = true
			}
		default:
		}
	}
	return s
}

// kind returns what the column holds, and what most of its values are.
func (s *survey) kind() (kind value.Kind, mostly class) {
	numbers, dates, words := s.counts[number], s.counts[date], s.counts[text]+s.counts[truth]
	kind, mostly, most := value.Number, number, numbers
	if dates > numbers {
		kind, mostly, most = s.dates.kind(), date, dates
	}
	others := numbers + dates + words - most
	switch {
	case most+others == 0:
		return value.Null, empty
	case others == s.counts[truth] && most == 0:
		return value.Truth, truth
	case others == 0:
		return kind, mostly
	case most <= others:
		return value.Mixed, text
	case others == words && len(s.words) == 1 && most >= 9: // one word among many numbers stands for a missing one
		return kind, mostly
	}
	return value.Mixed, mostly
}

// findTypes gives each column its type: the one that --types declares, or else the one that the rows show.
func findTypes(rows []record, l *delimited.Layout, o *Options) []value.Type {
	if o.OwnSplit {
		rows = nil
	}
	surveys := make([]*survey, l.Width)
	habits := habits{separator: l.Separator, given: o.Decimal}
	for i := range surveys {
		surveys[i] = newSurvey(column(rows, i))
		habits.learn(surveys[i])
	}
	types := make([]value.Type, l.Width)
	for i, s := range surveys {
		declared, isDeclared := o.declared(i, l.Names)
		types[i] = s.findType(declared, isDeclared, &habits)
		types[i].Nulls = o.Nulls
	}
	return types
}

func (s *survey) findType(declared value.Type, isDeclared bool, h *habits) value.Type {
	t := declared
	kind, mostly := s.kind()
	switch {
	case !isDeclared:
		t.Kind, t.NullWords = kind, kind == value.Mixed && mostly != text
		t.Unsure = kind == value.Null && s.counts[nullWord] > 0
	case t.Kind == value.Number:
		mostly = number
	case t.Kind.IsTime():
		mostly = date
	case t.Kind != value.Mixed:
		return t
	}
	switch mostly {
	case number:
		s.numerals.spell(&t, h)
	case date:
		s.dates.spell(&t, h)
	case empty:
		t.Mark = cmp.Or(t.Mark, h.given)
	default:
	}
	return t
}

// habits is what a table's columns show of its writer, who spells them all alike.
type habits struct {
	separator delimited.Separator
	given     value.Mark
	marks     []value.Mark
	orders    map[byte][]value.Order // by the punctuation of the dates
}

func (h *habits) learn(s *survey) {
	switch _, mostly := s.kind(); mostly {
	case number:
		mark := s.numerals.evidentMark()
		if mark != "" && !s.numerals.mayBeLists(h.separator) && !slices.Contains(h.marks, mark) {
			h.marks = append(h.marks, mark)
		}
	case date:
		order, punctuation := s.dates.evidentOrder(), s.dates.punctuation
		if order != "" && !slices.Contains(h.orders[punctuation], order) {
			if h.orders == nil {
				h.orders = map[byte][]value.Order{}
			}
			h.orders[punctuation] = append(h.orders[punctuation], order)
		}
	default:
	}
}

// only returns the one element of a list, or the zero value if there are more or fewer.
func only[T any](list []T) (element T) {
	if len(list) == 1 {
		element = list[0]
	}
	return element
}

// dates is what a column's dates show of their spelling.
type dates struct {
	notISO, withTime                int
	dayFirst, monthFirst, eitherWay int
	punctuation                     byte
}

func (d *dates) add(text []byte) {
	spelled, _ := value.ScanDate(text)
	if !value.IsISODate(text) {
		d.notISO++
	}
	if spelled.HasTime {
		d.withTime++
	}
	if spelled.Evident {
		return
	}
	d.punctuation = spelled.Punctuation
	switch {
	case !spelled.Fits(value.MonthFirst):
		d.dayFirst++
	case !spelled.Fits(value.DayFirst):
		d.monthFirst++
	default:
		d.eitherWay++
	}
}

func (d *dates) kind() value.Kind {
	if d.withTime > 0 {
		return value.Timestamp
	}
	return value.Date
}

func (d *dates) evidentOrder() value.Order {
	switch {
	case d.dayFirst > 0 && d.monthFirst == 0:
		return value.DayFirst
	case d.monthFirst > 0 && d.dayFirst == 0:
		return value.MonthFirst
	}
	return ""
}

func (d *dates) spell(t *value.Type, h *habits) {
	switch {
	case t.Order != "" || d.notISO == 0:
	case d.dayFirst+d.monthFirst+d.eitherWay == 0:
		t.Order = value.YearFirst
	case d.dayFirst+d.monthFirst > 0:
		t.Order = d.evidentOrder()
	default:
		t.Order = only(h.orders[d.punctuation])
	}
	t.Unsure = t.Order == "" && d.notISO > 0 && t.Kind != value.Mixed
}

// Retype gives the columns of a verb's output the types that were stored for
// them, or else those that its samples show, and then applies the flags.
func Retype(l *delimited.Layout, stored []*value.Type, samples []Sample, o Options) {
	var rows []record
	for _, sample := range samples {
		records, _ := parser{Dialect: l.Dialect, nulls: o.Nulls, exact: true}.parse(sample.Head)
		rows = append(rows, records[:min(len(records), typedRows-len(rows))]...)
	}
	l.Types = findTypes(rows, l, &o)
	for i, t := range stored {
		if _, isDeclared := o.declared(i, l.Names); t == nil || isDeclared {
			continue
		}
		l.Types[i] = *t
		l.Types[i].Nulls = o.Nulls
		mayHaveMarks := t.Kind == value.Number || t.Kind == value.Mixed || t.Kind == value.Null
		if o.Decimal != "" && t.Mark == "" && mayHaveMarks {
			l.Types[i].Mark, l.Types[i].Unsure = o.Decimal, t.Unsure && t.Kind != value.Number
		}
	}
}
