package sniff

import (
	"bytes"
	"slices"

	"relstream/internal/core/ident"
	"relstream/internal/format/delimited"
)

// oneColumnScore is what a reading of one column gets, so a separator must explain more than half of the lines.
const oneColumnScore = 0.5

// scoredRows is how many rows have their cells looked at for a score.
const scoredRows = 100

// isOneColumn reports whether the reading has no use for its separator.
func (r *reading) isOneColumn() bool {
	return r.width == 1 && (r.spare == 0 || r.Separator == delimited.Tab)
}

// score says how well a reading explains its sample: 1 if every line fits and every cell is clean.
func (f *framer) score(r *reading) float64 {
	fitting, all := r.fit()
	score := fitting / (all + f.titleCost(r))
	rows := r.rows()
	rows = rows[:min(len(rows), scoredRows)]
	switch {
	case r.isOneColumn() && r.Separator != delimited.Tab:
		score *= oneColumnScore - margin // the tab's reading stands for all that split nothing
	case r.isOneColumn() && f.strays(r.first) > 0 && !r.first.quoted:
		score *= oneColumnScore * (1 - f.strayShare(rows))
	case r.isOneColumn():
		score *= oneColumnScore
	case r.Separator.IsExact(): // programs choose these so that a field can hold the others
		score += 0.2*score - 0.6*share(rows, isTorn)
	default:
		score += 0.1*typedShare(rows) - 0.5*f.strayShare(rows) - f.doubt(r, rows)
	}
	if r.header == HasHeader && r.named > 0 {
		score += 1 + 0.2*min(float64(r.named-1), 1)
	}
	if r.width < f.refs.Width {
		score--
	}
	return score - f.quoteCost(r)
}

// titleCost counts the titles as lines that are not explained, though hardly so if a header marks their end.
func (f *framer) titleCost(r *reading) float64 {
	titles := float64(count(r.titles, func(title record) bool { return !title.isComment() }))
	if r.showsHeader() {
		return titles / 20
	}
	return titles / 2
}

func typedShare(rows []record) (total float64) {
	for _, row := range rows {
		total += share(row.cells, func(c cell) bool { return c.class.isTyped() }) / float64(len(rows))
	}
	return total
}

// strayShare is the share of all that looks like a separator which the reading leaves inside cells.
func (f *framer) strayShare(rows []record) (total float64) {
	for _, row := range rows {
		if strays := f.strays(row); strays > 0 && !row.quoted {
			total += float64(strays) / float64(strays+row.width()-1) / float64(len(rows))
		}
	}
	return total
}

// strays counts the separators in a record's texts, but not those that punctuate prose.
func (f *framer) strays(r record) (n int) {
	for _, c := range r.cells {
		if c.class != text && c.class != placeholder {
			continue
		}
		for _, separator := range separators {
			if separator == "，" && f.Separator != delimited.Blanks || separator == "::" && r.width() == 1 {
				continue
			}
			n += bytes.Count(c.text, []byte(separator))
			if separator == "," || separator == ";" {
				n -= bytes.Count(c.text, []byte(separator+" "))
			}
		}
	}
	return n
}

// doubt is what speaks against a separator that values often contain.
func (f *framer) doubt(r *reading, rows []record) (cost float64) {
	hasOtherSeparator := func(title record) bool {
		return !title.isComment() && title.width() == 1 && f.strays(title) > 0
	}
	if slices.ContainsFunc(r.titles, hasOtherSeparator) {
		cost += 0.35 // that line is more likely a header with another separator
	}
	switch {
	case r.Separator == delimited.Blanks:
		return cost + 0.2 + 0.1*share(rows, func(row record) bool { return bytes.IndexByte(row.line(), '\t') >= 0 })
	case r.Separator == "::" && r.width == 2 && typedShare(rows) == 0:
		return cost + 0.65
	}
	all := append([]record{r.first}, rows...)
	inProse := f.alwaysBetween(all, isProseBreak)
	inNumbers := r.Separator == "," && f.alwaysBetween(all, isNumberBreak)
	hasBlanks := share(rows, func(row record) bool { return bytes.Contains(row.line(), []byte(" ")) }) == 1
	if inProse || inNumbers && hasBlanks && !f.options.namedAs(".csv") {
		cost += 0.15
	}
	if r.titleCouldHeadAll(f.refs) && (inProse || inNumbers || f.options.piped()) {
		cost += 0.45
	}
	return cost
}

// titleCouldHeadAll reports whether the first title could as well be the header of one column.
func (r *reading) titleCouldHeadAll(refs *ident.References) bool {
	if len(r.titles) == 0 || r.first.afterGap || r.showsHeader() || refs.Width > 1 {
		return false
	}
	title := r.titles[0]
	isName := len(bytes.Fields(title.line())) <= 2 && oddnessAsName(title.line()) == 0
	return title.width() == 1 && !title.isComment() && isName
}

// alwaysBetween reports whether every separator of the records stands between texts that pass a test.
func (f *framer) alwaysBetween(records []record, test func(before, after []byte) bool) bool {
	for _, r := range records {
		parts := bytes.SplitN(r.line(), []byte(f.Separator), scoredRows)
		for i := 1; i < len(parts); i++ {
			if !test(parts[i-1], parts[i]) {
				return false
			}
		}
	}
	return true
}

func digitAt(text []byte, i int) bool { return i >= 0 && i < len(text) && text[i]-'0' <= 9 }

func isNumberBreak(before, after []byte) bool {
	return digitAt(before, len(before)-1) && digitAt(after, 0)
}

func isProseBreak(before, after []byte) bool {
	return bytes.HasPrefix(after, []byte(" ")) && !bytes.HasSuffix(before, []byte(" ")) &&
		!digitAt(before, len(before)-1) && !digitAt(after, 1) && !bytes.HasPrefix(after, []byte(` "`))
}
