package sniff

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"relstream/internal/core/ident"
	"relstream/internal/format/delimited"
)

// separators are those that are tried, besides blanks.
var separators = []delimited.Separator{delimited.Tab, delimited.Hive, ",", ";", "|", "，", "::"}

// A candidate is a dialect, and how well its readings explain the samples.
type candidate struct {
	*reading // of the longest sample
	score    float64
}

// margin is by how much the best separator must beat the next.
const margin = 0.1

// chooseDialect returns the dialect that explains the samples best.
func chooseDialect(samples []Sample, o *Options, refs *ident.References) (delimited.Dialect, error) {
	const most = 4
	samples = samples[:min(len(samples), most)]
	var candidates []candidate
	for _, dialect := range dialects(samples, o, refs) {
		if c := try(dialect, samples, o, refs); c.reading != nil {
			candidates = append(candidates, c)
		}
	}
	if len(candidates) == 0 {
		return cmp.Or(o.Separator, delimited.Tab).Dialect(), nil
	}
	if o.Separator != "" {
		return best(candidates).Dialect, nil
	}
	candidates, err := allowBlanks(candidates, o, refs)
	if err != nil {
		return delimited.Dialect{}, err
	}
	winner := best(candidates)
	rivals := slices.DeleteFunc(candidates, func(c candidate) bool {
		return c.Separator == winner.Separator || c.isOneColumn() && winner.isOneColumn()
	})
	// Where nothing fits, the rows that do not will say more than a question would.
	fits := winner.score >= oneColumnScore || winner.isOneColumn()
	if len(rivals) > 0 && fits && best(rivals).score > winner.score-margin {
		return delimited.Dialect{}, askSeparator(winner, best(rivals))
	}
	if winner.mayBeLists(o.piped()) && refs.Width < 2 && !o.namedAs(".csv") {
		return delimited.Dialect{}, askOneColumn(winner.Separator)
	}
	if winner.isOneColumn() {
		return oneColumnDialect(winner, samples[0].Head, o), nil
	}
	return winner.Dialect, nil
}

// best returns the first of those with the highest score.
func best(candidates []candidate) candidate {
	return slices.MaxFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.score, b.score) })
}

// mayBeLists reports whether rows of several widths, which no header names, could be one column of lists.
func (r *reading) mayBeLists(piped bool) bool {
	hasSingles := slices.ContainsFunc(r.rows(), func(row record) bool { return row.width() == 1 })
	return r.Separator == "," && r.ragged && r.header != HasHeader && (hasSingles || piped)
}

func askOneColumn(s delimited.Separator) error {
	return fmt.Errorf("this could be one column, or columns separated by %s; "+
		"give --separator tab or --separator %[1]s", s)
}

func askSeparator(a, b candidate) error {
	if a.isOneColumn() {
		a, b = b, a
	}
	if b.isOneColumn() {
		return askOneColumn(a.Separator)
	}
	if at := slices.Index(separators, b.Separator); at >= 0 && at < slices.Index(separators, a.Separator) {
		a, b = b, a
	}
	return fmt.Errorf("both %s and %s could be the separator; say which with --separator", a.Separator, b.Separator)
}

// dialects lists those that the flags and the bytes of the samples leave open, the usual quoting first.
func dialects(samples []Sample, o *Options, refs *ident.References) []delimited.Dialect {
	has := func(text string) bool {
		return slices.ContainsFunc(samples, func(s Sample) bool {
			return slices.ContainsFunc(s.Lines, func(line []byte) bool { return bytes.Contains(line, []byte(text)) })
		})
	}
	open := []delimited.Separator{o.Separator}
	if o.Separator == "" {
		isAbsent := func(s delimited.Separator) bool { return s != delimited.Tab && !has(string(s)) }
		open = slices.DeleteFunc(slices.Clone(separators), isAbsent)
		if has(" ") || has("\u00a0") || has("\u3000") {
			open = append(open, delimited.Blanks)
		}
	}
	quotes := []delimited.Quote{delimited.NoQuotes, delimited.DoubleQuotes, delimited.BackslashQuotes}
	if !has(`"`) {
		quotes = nil
	} else if !has(`\"`) {
		quotes = quotes[:2]
	}
	var all []delimited.Dialect
	for _, separator := range open {
		usual := separator.Dialect()
		usual.Quote = cmp.Or(o.Quote, usual.Quote)
		if separator == delimited.Blanks && o.Separator == "" {
			usual.Rest = chooseRest(samples[0].Head, o, refs)
		}
		all = append(all, usual)
		quotingIsOpen := o.Quote == "" && separator != delimited.Hive && usual.Rest == ""
		for _, quote := range quotes {
			if quotingIsOpen && quote != usual.Quote {
				other := usual
				other.Quote = quote
				all = append(all, other)
			}
		}
	}
	return all
}

// try scores a dialect by its reading of each sample, the longer ones counting for more.
func try(dialect delimited.Dialect, samples []Sample, o *Options, refs *ident.References) (c candidate) {
	f := framer{parser: parser{Dialect: dialect, nulls: o.Nulls}, options: o, refs: refs}
	lines, longest := 0, 0
	for _, sample := range samples {
		r := f.frame(sample.Head)
		if r == nil {
			continue
		}
		n := len(sample.Lines)
		c.score, lines = c.score+float64(n)*f.score(r), lines+n
		if n > longest {
			c.reading, longest = r, n
		}
	}
	c.score /= float64(max(lines, 1))
	return c
}

// allowBlanks applies the rule that blanks are the last choice. They separate
// columns if the command speaks of a second one, and in a file that claims no
// other format. In one that does, its numbers must bear them out.
func allowBlanks(candidates []candidate, o *Options, refs *ident.References) ([]candidate, error) {
	byBlanks := func(c candidate) bool { return c.Separator == delimited.Blanks }
	blanks := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return !byBlanks(c) })
	others := slices.DeleteFunc(slices.Clone(candidates), byBlanks)
	if len(blanks) == 0 || len(others) == 0 {
		return candidates, nil
	}
	b, rival := best(blanks), best(others)
	asked := refs.Width > 1 || b.named > 0 && b.first.width() > 1
	lines := slices.Concat(b.titles, []record{b.first}, b.rest)
	mostSplit := share(lines, func(r record) bool { return r.width() > 1 || r.isComment() }) >= 0.5
	switch {
	case b.width == 1:
		return others, nil
	case asked:
	case !mostSplit, rival.isOneColumn() && rival.isWhole():
		return others, nil
	case b.titleCouldHeadAll(refs) && typedShare(b.rest) == 0: // a name above phrases
		return others, nil
	case (o.namedAs(".csv") || o.namedAs(".tsv")) && !b.isRegularWithNumbers():
		return others, nil
	case o.piped() && !o.Lenient && rival.isOneColumn():
		return nil, errors.New("this could be one column with blanks in it, or columns separated by blanks; " +
			"give --separator tab or --separator blanks")
	}
	return slices.DeleteFunc(candidates, func(c candidate) bool { return c.isOneColumn() && c.named == 0 }), nil
}

// isWhole reports whether a reading of one column is borne out: it is named, or
// its values are numbers, dates or in quotes.
func (r *reading) isWhole() bool {
	isValue := func(row record) bool { return row.cells[0].class != text || isQuoted(row.line()) }
	isSpaced := func(row record) bool {
		return row.cells[0].class == number && bytes.Contains(row.cells[0].text, []byte(" "))
	}
	return r.named > 0 || len(r.rest) > 0 && share(r.rest, isValue) >= 0.9 && share(r.rest, isSpaced) < 0.5
}

func (r *reading) isRegularWithNumbers() bool {
	typed := 0
	for i := range r.width {
		if newProfile(column(r.rest, i)).isTyped() {
			typed++
		}
	}
	fitting, all := r.fit()
	titled := slices.ContainsFunc(r.titles, func(title record) bool { return !title.isComment() })
	isRegular := fitting >= 0.99*all
	severalTyped := typed >= 2 && (!titled || typed == r.width)
	typedUnderHeader := typed > 0 && r.evidence >= nameOverTyped-2
	return isRegular && (severalTyped || typedUnderHeader)
}

// oneColumnDialect picks the rules for a table of one column. It may be a verb's
// output, which is exact, unless it is a file whose name says otherwise.
func oneColumnDialect(c candidate, head delimited.Head, o *Options) delimited.Dialect {
	if c.Separator != delimited.Tab || o.piped() || o.namedAs(".tsv") {
		return c.Dialect
	}
	csv := delimited.Separator(",").Dialect()
	csv.Quote = cmp.Or(o.Quote, csv.Quote)
	records, _ := parser{Dialect: csv}.parse(head)
	if o.namedAs(".csv") && !slices.ContainsFunc(records, func(r record) bool { return r.width() > 1 || r.broken }) {
		return csv
	}
	dialect := c.Dialect
	dialect.Padded = true
	return dialect
}

// chooseRest applies the rule for a blank-separated table that is joined on its first or last column.
func chooseRest(head delimited.Head, o *Options, refs *ident.References) delimited.Rest {
	if refs.Width > 2 || refs.Key == 0 && refs.KeyName == "" {
		return ""
	}
	f := framer{parser: parser{Dialect: delimited.Blanks.Dialect(), nulls: o.Nulls}, options: o, refs: refs}
	var header []string
	r := f.frame(head)
	if r != nil && r.header == HasHeader {
		header = r.first.names()
	}
	// Words above ragged rows are no names of columns: "factory name address id".
	if len(header) > 2 && (r.named > 0 || usualWidth(r.rest, 1, len(header)) == len(header)) {
		return ""
	}
	key := slices.IndexFunc(header, func(name string) bool { return ident.Same(name, refs.KeyName) }) + 1
	key = cmp.Or(key, refs.Key)
	switch {
	case key == 1:
		return delimited.AfterFirst
	case key == ident.Last || key == 2 && len(header) == 2:
		return delimited.BeforeLast
	}
	return ""
}
