package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"relstream/internal/codec"
)

// A record is a row of the head, or a line that may turn out to be a title.
type record struct {
	line   []byte // its first
	cells  []string
	broken bool // its quotes are wrong
	spans  bool // it runs over several lines
}

func (s *splitter) strings() []string {
	cells := make([]string, len(s.ends))
	for i := range cells {
		cells[i] = string(s.field(i))
	}
	return cells
}

// parse splits lines into records, leaving out the blank ones.
func parse(lines [][]byte, l *Layout) []record {
	var records []record
	s := newSplitter(l)
	for i := 0; i < len(lines); i++ {
		first := i
		err := s.feed(lines[i])
		for err == nil && s.open && i+1 < len(lines) && !isComment(lines[first]) {
			i++
			err = s.feed(lines[i])
		}
		switch {
		case err != nil || s.open:
			s.add(nil)
			records = append(records, record{line: lines[first], cells: s.strings(), broken: true, spans: err == nil && i > first})
			s.open = false
		case !s.blank():
			records = append(records, record{line: lines[first], cells: s.strings(), spans: i > first})
		}
	}
	return records
}

func isComment(line []byte) bool { return len(line) > 0 && line[0] == '#' }

// withoutComments leaves out the records that start with #, unless all do.
func withoutComments(records []record) []record {
	if rest := slices.DeleteFunc(slices.Clone(records), func(r record) bool { return isComment(r.line) }); len(rest) > 0 {
		return rest
	}
	return records
}

// usualWidth is the most common number of cells; of equally common ones, the first to come.
func usualWidth(records []record, least int) (width, count int) {
	counts := map[int]int{}
	for _, r := range records {
		counts[len(r.cells)]++
	}
	for _, r := range records {
		if n := len(r.cells); n >= least && counts[n] > count {
			width, count = n, counts[n]
		}
	}
	return width, count
}

// usualSeparators are those that are tried, besides blanks.
var usualSeparators = []Separator{Tab, Hive, ",", ";", "|", "，"}

// A candidate is how well one separator explains a head.
type candidate struct {
	separator Separator
	width     int
	fit       float64 // the share of rows that have the width
	named     bool    // the command names a cell that it gives
	torn      bool    // it cuts through what looks like a quoted field
	inText    bool    // it also reads as punctuation: always between words and before a blank, or between digits
}

func try(separator Separator, lines [][]byte, wants *Wants) (candidate, bool) {
	c := candidate{separator: separator, inText: true}
	if !slices.ContainsFunc(lines, func(line []byte) bool { return bytes.Contains(line, []byte(separator)) }) {
		return c, false
	}
	records := withoutComments(parse(lines, &Layout{Separator: separator}))
	var split []record
	for _, r := range records {
		// A lone tab at the end may be Hadoop's, and then says nothing.
		if len(r.cells) > 1 && (separator != Tab || len(r.cells) > 2 || r.cells[1] != "") {
			split = append(split, r)
			c.inText = c.inText && punctuates(r.line, separator)
			c.torn = c.torn || slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Count(cell, `"`)%2 == 1 })
		}
	}
	if len(split) == 0 {
		return c, false
	}
	c.width, _ = usualWidth(split, 2)
	fitting, having := 0, 0
	for _, r := range records {
		if len(r.cells) > 1 {
			having++
		}
		if len(r.cells) == c.width && !r.broken {
			fitting++
		}
	}
	c.fit = float64(fitting) / float64(len(records))
	c.named = slices.ContainsFunc(split[:min(len(split), maxTitleRows)], wants.namesCellOf)
	// A short table may have more title lines than rows.
	titled := len(records) <= maxTitleRows && having >= 2 && len(records[len(records)-having].cells) == c.width && fitting == having && !c.inText
	return c, 2*having >= len(records) || c.named || titled
}

func punctuates(line []byte, separator Separator) bool {
	digit := func(text []byte, i int) bool { return i >= 0 && i < len(text) && text[i]-'0' <= 9 }
	parts := bytes.Split(line, []byte(separator))
	for i := 1; i < len(parts); i++ {
		before, after := parts[i-1], parts[i]
		inProse := bytes.HasPrefix(after, []byte(" ")) && !digit(before, len(before)-1) && !digit(after, 1)
		inNumber := separator == "," && digit(before, len(before)-1) && digit(after, 0)
		if !inProse && !inNumber {
			return false
		}
	}
	return true
}

// chooseSeparator returns the separator of lines, or "" if they are one column.
func chooseSeparator(lines [][]byte, o *Options, wants *Wants) (Separator, error) {
	var candidates []candidate
	for _, separator := range usualSeparators {
		if c, ok := try(separator, lines, wants); ok {
			candidates = append(candidates, c)
		}
	}
	records := parse(lines, &Layout{Separator: Tab})
	if len(records) == 0 {
		return "", nil
	}
	// A header of one name is the table's whole width, whatever the rows hold.
	top := records[0]
	alone := !slices.ContainsFunc(top.cells[1:], func(cell string) bool { return cell != "" })
	if alone && wants.Width < 2 && wants.namesCellOf(top) && !slices.ContainsFunc(candidates, func(c candidate) bool { return c.named }) {
		return "", nil
	}
	if len(candidates) == 0 {
		return blanksOrNone(lines, o, wants)
	}
	best, err := bestOf(candidates)
	if err == nil && best.separator.quotes() && !best.named && (best.fit < 1 || best.inText) && blanksFitBetter(lines, best, wants) {
		return Blanks, nil
	}
	return best.separator, err
}

func bestOf(candidates []candidate) (candidate, error) {
	prefer := func(good func(candidate) bool) {
		if slices.ContainsFunc(candidates, good) {
			candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return !good(c) })
		}
	}
	prefer(func(c candidate) bool { return c.named })
	prefer(func(c candidate) bool { return !c.separator.quotes() && c.fit >= 0.5 })
	bestFit := 0.0
	for _, c := range candidates {
		bestFit = max(bestFit, c.fit)
	}
	prefer(func(c candidate) bool { return c.fit == bestFit })
	prefer(func(c candidate) bool { return !c.torn })
	prefer(func(c candidate) bool { return !c.inText })
	prefer(func(c candidate) bool { return c.separator != "，" })
	if first := candidates[0]; len(candidates) > 1 && first.separator.quotes() {
		return first, fmt.Errorf("both %s and %s could be the separator; say which with --separator", first.separator, candidates[1].separator)
	}
	return candidates[0], nil
}

// blanksFitBetter catches a blank-separated table with commas in its names or numbers.
func blanksFitBetter(lines [][]byte, rival candidate, wants *Wants) bool {
	if !rival.inText {
		return false
	}
	records := parse(lines, &Layout{Separator: Blanks})
	if slices.ContainsFunc(records, func(r record) bool { return len(r.cells) < 2 }) {
		return false
	}
	width, count := usualWidth(records, 2)
	if wants.JoinsOnEnd() {
		count = len(records)
	}
	return rival.fit < 1 && count == len(records) || wants.Width > rival.width && wants.Width <= width
}

func blanksOrNone(lines [][]byte, o *Options, wants *Wants) (Separator, error) {
	records := parse(lines, &Layout{Separator: Blanks})
	split, quoted := 0, 0
	for _, r := range records {
		if len(r.cells) > 1 {
			split++
		}
		if isQuotedField(r.line) {
			quoted++
		}
	}
	named := slices.ContainsFunc(records[:min(len(records), maxTitleRows)], func(r record) bool { return len(r.cells) > 1 && wants.namesCellOf(r) })
	switch {
	case split == 0 || quoted == len(records):
		return "", nil
	case wants.Width > 1 || named:
		return Blanks, nil
	case 2*split < len(records) || o.namedAs(".csv") || o.namedAs(".tsv"):
		return "", nil
	case o.Piped:
		return "", errors.New("this could be one column with blanks in it, or columns separated by blanks; give --separator tab or --separator blanks")
	}
	return Blanks, nil
}

// namedAs reports whether the file's name has a suffix, perhaps before that of its compression.
func (o *Options) namedAs(suffix string) bool {
	return strings.HasSuffix(strings.ToLower(o.FileName[:len(o.FileName)-len(codec.Of(o.FileName))]), suffix)
}

func isQuotedField(line []byte) bool {
	s := newSplitter(&Layout{Separator: ","})
	return s.feed(line) == nil && !s.open && s.quoted && len(s.ends) == 1
}

// loneColumn picks the rules for a table of one column: CSV's if it is quoted as CSV, else exact bytes.
func loneColumn(lines [][]byte, o *Options) Separator {
	records := parse(lines, &Layout{Separator: ","})
	if o.Piped || o.namedAs(".tsv") || slices.ContainsFunc(records, func(r record) bool { return len(r.cells) > 1 || r.broken }) {
		return Tab
	}
	bare := func(r record) bool { return !isQuotedField(r.line) }
	needsQuotes := func(r record) bool { return !bare(r) && strings.ContainsAny(r.cells[0], `,"`) || r.spans }
	if o.namedAs(".csv") || slices.ContainsFunc(records, needsQuotes) || len(records) > 1 && !slices.ContainsFunc(records[1:], bare) {
		return ","
	}
	return Tab
}
