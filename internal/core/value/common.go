package value

import (
	"cmp"
	"errors"
	"fmt"
)

// The remedies for a spelling that has more than one meaning.
const (
	DecimalAdvice = "give --decimal comma (as in 1.234,50) or --decimal point (as in 1,234.50)"
	DateAdvice    = "convert with date(text, format), as in date(day, '%d/%m/%Y'), " +
		"or give --types NAME=date:dmy or NAME=date:mdy"
)

// Common returns the type of a column that is filled from columns of the given
// types, as by a union, an outer join's key or coalesce.
func Common(types ...Type) Type {
	var common Type
	ordersDiffer := false
	for _, t := range types {
		t = t.Written()
		hasOtherOrder := hasOrder(common) && hasOrder(t) && common.Order != t.Order
		hasUnknownOrder := t.Kind.IsTime() && t.Unsure
		ordersDiffer = ordersDiffer || hasOtherOrder || hasUnknownOrder
		common = commonOfTwo(common, t)
	}
	if ordersDiffer && common.Order != "" {
		common.Order = YearFirst
	}
	return common
}

func hasOrder(t Type) bool { return t.Order == DayFirst || t.Order == MonthFirst }

func commonOfTwo(a, b Type) Type {
	switch {
	case b.Kind == Null && a.Kind == Null:
		return Type{Unsure: a.Unsure || b.Unsure}
	case b.Kind == Null:
		return a
	case a.Kind == Null:
		return b
	}
	common := Type{
		Kind:   Mixed,
		Mark:   cmp.Or(a.Mark, b.Mark),
		Sign:   cmp.Or(a.Sign, b.Sign),
		Ledger: a.Ledger || b.Ledger,
		Order:  cmp.Or(a.Order, b.Order),
	}
	if hasOrder(b) {
		common.Order = b.Order
	}
	switch {
	case a.Kind == b.Kind:
		common.Kind, common.Declared = a.Kind, a.Declared && b.Declared
	case a.Kind.IsTime() && b.Kind.IsTime():
		common.Kind = Timestamp
	case a.Kind == Text || b.Kind == Text:
		common.Kind = Text
	}
	if signsDiffer(a, b) {
		common.Sign, common.Unsure = "", common.Kind == Number
	}
	if common.Kind == Mixed {
		common.NullWords = a.HasNullWords() && b.HasNullWords()
	} else if common.Kind != Text {
		common.Unsure = common.Unsure || a.Unsure || b.Unsure
	}
	return common
}

func signsDiffer(a, b Type) bool {
	return a.Sign != b.Sign && a.Sign != "" && b.Sign != "" && a.Sign != AnySign && b.Sign != AnySign
}

// Within returns the type by which to read a column whose values go into one of
// type common, so that they mean there what they mean here.
func (t Type) Within(common Type) Type {
	if t.HasOnlyNullWords() && common.Kind != Null { // the others show what its null words are
		t.Kind, t.Unsure, t.NullWords = Mixed, false, common.HasNullWords()
	}
	t.BlankNullWords = t.HasNullWords() && !common.HasNullWords()
	t.WriteISO = hasOrder(t) && t.Order != common.Order && common.Kind != Text
	return t
}

// ComparedAsText reports whether the values of two columns must be matched by
// their texts. It returns an error if there is no telling which are equal.
func ComparedAsText(a, b Type) (bool, error) {
	sameKind := a.Kind == b.Kind || a.Kind.IsTime() && b.Kind.IsTime()
	switch {
	case a.Kind == Text || b.Kind == Text:
		return true, nil
	case a.Kind == Null || b.Kind == Null:
		return false, nil
	case !sameKind:
		return a.lacksSpellingOf(b) || b.lacksSpellingOf(a), nil
	case a.Unsure != b.Unsure && a.Kind == Number:
		return false, errors.New("the numbers of one can be read in two ways; " +
			DecimalAdvice + ", or --types NAME=text")
	case a.Unsure != b.Unsure:
		return false, errors.New("the dates of one can be read in two ways; " + DateAdvice)
	case signsDiffer(a, b):
		return false, fmt.Errorf("one is in %s and the other in %s; give --types NAME=number to compare the amounts",
			a.Sign, b.Sign)
	}
	return false, nil
}

func (t *Type) lacksSpellingOf(other Type) bool {
	return t.Kind == Mixed && !t.hasSpelling() && other.hasSpelling()
}

// hasSpelling reports whether the column gives a meaning to what is text elsewhere.
func (t *Type) hasSpelling() bool { return t.Kind == Truth || t.Sign != "" || t.Order != "" }
