package sniff

import (
	"bytes"
	"slices"

	"relstream/internal/format/delimited"
)

// maxNotes is how many records under a table can be notes.
const maxNotes = 30

// countNotes returns how many of the last records could not be rows. A short
// last line that could be the start of a row is none: that is how a cut-off file looks.
func countNotes(records []record, l *delimited.Layout) int {
	n := noteJudge{layout: l}
	start := len(records)
	for start > max(len(records)-maxNotes, 1) && n.mayBeNote(records[start-1]) {
		start--
	}
	for ; start < len(records); start++ {
		n.learn(records[:start])
		if n.allAreNotes(records[start:]) {
			break
		}
	}
	return len(records) - start
}

// A noteJudge knows what about a table decides whether a line under it is a note.
type noteJudge struct {
	layout *delimited.Layout

	firstTyped   bool // the first column holds numbers or dates
	longestFirst int
	hasLoneCells bool // some rows have only their first cell filled
	hasLeads     bool // some rows start as notes do
	hasGaps      bool // empty rows lie between the rows
}

func (n *noteJudge) fits(r record) bool {
	return !r.broken && r.width() >= n.layout.Width && r.used() <= n.layout.Width
}

func (n *noteJudge) mayBeNote(r record) bool {
	startsAsRow := r.cells[0].class.isTyped() && r.width() > 1
	if startsAsRow || hasOpenQuote(r) {
		return false
	}
	return !n.fits(r) || r.used() == 1 || hasNoteLead(r.line()) && !r.hasTyped()
}

func hasOpenQuote(r record) bool { return bytes.Count(bytes.Join(r.lines, nil), quote)%2 == 1 }

func (n *noteJudge) learn(rows []record) {
	first := newProfile(column(rows, 0))
	n.firstTyped = first.isTyped()
	_, n.longestFirst = first.lengths()
	n.hasLoneCells = slices.ContainsFunc(rows, func(r record) bool { return r.used() == 1 })
	n.hasLeads = slices.ContainsFunc(rows, func(r record) bool { return hasNoteLead(r.line()) })
	n.hasGaps = share(rows[1:], func(r record) bool { return r.afterGap }) > 0.1
}

func (n *noteJudge) allAreNotes(records []record) bool {
	if !n.startsNotes(records[0]) {
		return false
	}
	return !slices.ContainsFunc(records[1:], func(r record) bool {
		return wordCount(r) < 2 && !n.startsNotes(r) && !records[0].afterGap
	})
}

func (n *noteJudge) startsNotes(r record) bool {
	lead, apart := hasNoteLead(r.line()) && !n.hasLeads, r.afterGap && !n.hasGaps
	words, isText := wordCount(r), r.cells[0].class == text
	switch {
	case n.layout.Width == 1:
		return n.firstTyped && isText && (lead || apart && words > 1)
	case !n.fits(r) && (isRule(r) || bytes.HasPrefix(r.line(), []byte("```"))):
		return true
	case n.fits(r) && r.used() > 1:
		return lead && n.firstTyped
	case lead:
		return true
	case n.layout.Separator == delimited.Blanks:
		return apart && isText && words > 1 && !r.hasTyped()
	case r.used() > 1:
		return apart && isText && r.filled() <= max(2, n.layout.Width/2) && (words > 1 || n.firstTyped)
	case apart:
		return isText && (words > 1 || n.firstTyped)
	}
	unlikeItsColumn := n.firstTyped || len(r.cells[0].text) > 2*n.longestFirst
	return !n.hasLoneCells && isText && words >= 4 && unlikeItsColumn
}

// wordCount counts the words that a record starts with.
func wordCount(r record) int {
	if r.used() > 1 && !r.quoted && !bytes.ContainsAny(r.line(), ",;|\t") { // blanks have cut them up
		return r.width()
	}
	return len(bytes.Fields(r.cells[0].text[:min(len(r.cells[0].text), 1000)]))
}

var noteLeads = []string{
	"source:", "sources:", "note:", "notes:", "footnote", "quelle:", "data source", "data from ",
	"copyright ", "©", "(c) ", "generated ", "exported ", "created on", "last updated", "end of ",
	"注：", "数据来源",
}

// hasNoteLead reports whether a line starts as notes do, or counts the rows as a database's client does.
func hasNoteLead(line []byte) bool {
	line = bytes.ToLower(bytes.TrimLeft(line[:min(len(line), 40)], `" `))
	afterCount := bytes.TrimLeft(bytes.TrimPrefix(line, []byte("(")), "0123456789")
	switch {
	case digitAt(bytes.TrimPrefix(line, []byte("(")), 0):
		return bytes.HasPrefix(afterCount, []byte(" row")) || bytes.HasPrefix(afterCount, []byte(" record"))
	case bytes.HasPrefix(line, []byte("*")), bytes.HasPrefix(line, []byte("†")):
		return len(bytes.Fields(line)) >= 3
	}
	return slices.ContainsFunc(noteLeads, func(lead string) bool { return bytes.HasPrefix(line, []byte(lead)) })
}
