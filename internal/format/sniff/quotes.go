package sniff

import (
	"bytes"
	"slices"

	"relstream/internal/format/delimited"
)

// quoteCost is what speaks against taking a reading's quotes as text. Quotes
// that a dialect cannot read already count against it, as rows that do not fit.
func (f *framer) quoteCost(r *reading) float64 {
	if r.Quote != delimited.NoQuotes || f.options.Quote != "" {
		return 0
	}
	records := append([]record{r.first}, r.rest...)
	if r.Separator.IsExact() {
		if showsQuoting(records) {
			return 0.3
		}
		return 0
	}
	hasCell := func(test func([]byte) bool) func(record) bool {
		return func(row record) bool {
			return slices.ContainsFunc(row.cells, func(c cell) bool { return test(c.text) })
		}
	}
	isDamaged := func(text []byte) bool {
		return bytes.HasPrefix(text, quote) && !isQuoted(text) && !startsWithQuotation(text)
	}
	damaged := share(records, hasCell(isDamaged))
	if r.Separator != delimited.Blanks && damaged > 0 { // that is a bad row, to be reported
		damaged = 1
	}
	return damaged + 0.4*share(records, hasCell(isQuoted))
}

var quote = []byte{'"'}

// isQuoted reports whether text is one whole field in quotes.
func isQuoted(text []byte) bool {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return false
	}
	return !hasLoneQuote(text[1 : len(text)-1])
}

func hasLoneQuote(text []byte) bool {
	escaped := 2 * bytes.Count(text, []byte(`""`))
	return bytes.Count(text, quote) > max(escaped, bytes.Count(text, []byte(`\"`)))
}

// startsWithQuotation reports whether text is like "Weird" tales.
func startsWithQuotation(text []byte) bool {
	inside, after, closed := bytes.Cut(bytes.TrimPrefix(text, quote), quote)
	hasQuotation := text[0] == '"' && closed && len(inside) > 0
	proseFollows := len(after) > 1 && bytes.IndexByte([]byte(" :-.!?"), after[0]) >= 0
	return hasQuotation && proseFollows
}

// showsQuoting reports whether the writer of some TSV quotes fields: where it
// has to, as Excel and pandas do, or all the texts of a column, as R does.
func showsQuoting(records []record) bool {
	var needed, quoted, against int
	quotedTexts, bareTexts := map[int]int{}, map[int]int{}
	for i, row := range records {
		for column, c := range row.cells {
			switch {
			case isQuoted(c.text):
				quotedTexts[column]++
				quoted++
				if bytes.ContainsAny(c.text[1:len(c.text)-1], `",`) {
					needed++
				}
			case c.class != text:
			case startsWithQuotation(c.text), hasLoneQuote(c.text[1:max(len(c.text)-1, 1)]):
				against++
			case i > 0:
				bareTexts[column]++
			}
		}
	}
	systematic := false
	for column, n := range quotedTexts {
		systematic = systematic || n >= 2 && bareTexts[column] == 0
	}
	return (needed > 0 || systematic) && quoted > 4*against
}

// isTorn reports whether a separator cuts through what is a quoted field between other separators.
func isTorn(r record) bool {
	return !r.quoted && slices.ContainsFunc(r.cells, func(c cell) bool {
		return bytes.Count(c.text, quote)%2 == 1 && slices.ContainsFunc([]string{",", ";", "|"}, func(s string) bool {
			return bytes.Contains(c.text, []byte(s+`"`)) || bytes.Contains(c.text, []byte(`"`+s))
		})
	})
}
