package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Options are what the user, or the place that a table came from, says about it.
type Options struct {
	Values
	Separator Separator // "" to find out
	Header    Answer
	Encoding  string

	FileName string
	Piped    bool // it may be another verb's stdout
	Lenient  bool // take a first row that could be either as data, as cut does
}

// An Answer is yes, no or, if zero, unknown.
type Answer int8

// The known answers.
const (
	Yes Answer = iota + 1
	No
)

// Wants is what a command says about a table's columns.
type Wants struct {
	Names   []string
	Guesses []string // words such as last, which are names only if the header has them
	Width   int      // the highest position that it speaks of
	// Key is the one column that a join is on: a position, Last, or 0 if it goes by KeyName.
	Key     int
	KeyName string
}

// Last stands for the position of the last column.
const Last = -1

// Add takes in what more says, but not its key.
func (w *Wants) Add(more Wants) {
	w.Names, w.Guesses, w.Width = slices.Concat(w.Names, more.Names), slices.Concat(w.Guesses, more.Guesses), max(w.Width, more.Width)
}

// JoinsOnEnd reports whether a join's key is known to be the first or last column.
func (w *Wants) JoinsOnEnd() bool { return w.Key == 1 || w.Key == Last }

func (w *Wants) namesCellOf(r record) bool {
	for i, cell := range r.cells {
		name := string(headerCell([]byte(cell), i))
		is := func(wanted string) bool { return SameName(wanted, name) }
		if slices.ContainsFunc(w.Names, is) || slices.ContainsFunc(w.Guesses, is) {
			return true
		}
	}
	return false
}

// ErrHeaderUnknown is Sniff's error for a first row that could be either.
var ErrHeaderUnknown = errors.New("cannot tell whether the first row is a header")

// A Sample is the head of one of a table's files.
type Sample struct {
	File string
	Head
}

// Findings is a table's layout and what else its heads showed.
type Findings struct {
	Layout
	MultiLine bool // a quoted field has a line break
}

// Sniff settles a table's layout from the heads of its files.
func Sniff(samples []Sample, o Options, wants Wants) (Findings, error) {
	f := Findings{Layout: Layout{Values: o.Values, Encoding: o.Encoding, Separator: o.Separator}}
	samples = f.takeSeparatorLines(samples)
	var lines [][]byte
	for _, sample := range samples {
		if len(lines) < 2*headLines {
			lines = append(lines, sample.Lines[:min(len(sample.Lines), max(headLines/len(samples), 50))]...)
		}
	}
	if f.Separator == "" {
		var err error
		if f.Separator, err = chooseSeparator(lines, &o, &wants); err != nil {
			return f, err
		}
		switch f.Separator {
		case "":
			f.Separator = loneColumn(lines, &o)
		case Blanks:
			f.Rest = chooseRest(lines, &f.Values, &wants)
		default:
		}
	}
	var tops []*top
	for i, sample := range samples {
		if i >= 16 { // the first files have shown what the rows are like
			sample.Lines = sample.Lines[:min(len(sample.Lines), 100)]
		}
		if t := readTop(sample, &f.Layout, o.Header, &wants); t != nil {
			tops = append(tops, t)
			f.Titles = append(f.Titles, t.titles...)
		}
	}
	slices.Sort(f.Titles)
	f.Titles = slices.Compact(f.Titles)
	if err := f.settle(tops, &o); err != nil {
		return f, err
	}
	return f, f.checkLimits()
}

// takeSeparatorLines honours and removes Excel's "sep=;" lines.
func (f *Findings) takeSeparatorLines(samples []Sample) []Sample {
	samples = slices.Clone(samples)
	for i, sample := range samples {
		if len(sample.Lines) == 0 {
			continue
		}
		line := bytes.Trim(sample.Lines[0], `" `)
		if len(line) > 4 && bytes.EqualFold(line[:4], []byte("sep=")) {
			if separator := []rune(string(line[4:])); len(bytes.Trim(line[4:], string(separator[0])+"\t")) == 0 {
				f.Separator = cmp.Or(f.Separator, Separator(separator[0]))
				f.Titles = append(f.Titles, string(sample.Lines[0]))
				samples[i].Lines = sample.Lines[1:]
			}
		}
	}
	return samples
}

// chooseRest applies the rule for a blank-separated table that is joined on its first or last column.
func chooseRest(lines [][]byte, values *Values, wants *Wants) Rest {
	if wants.Width > 2 || wants.Key == 0 && wants.KeyName == "" {
		return ""
	}
	t := readTop(Sample{Head: Head{Lines: lines}}, &Layout{Separator: Blanks, Values: *values}, 0, wants)
	var header []string
	if t != nil && t.header == Yes {
		header = headerNames(t.records[0].cells)
	}
	if len(header) > 2 {
		// Words above ragged rows are no names of columns: "factory name address id".
		if width, count := usualWidth(t.records[1:], 1); count == 0 || width == len(header) || wants.namesCellOf(t.records[0]) {
			return ""
		}
	}
	key := slices.IndexFunc(header, func(name string) bool { return SameName(name, wants.KeyName) }) + 1
	switch key = cmp.Or(key, wants.Key); {
	case key == 1:
		return AfterFirst
	case key == Last || key == 2 && len(header) == 2:
		return BeforeLast
	}
	return ""
}

// settle finds the one header and width of all the files.
func (f *Findings) settle(tops []*top, o *Options) error {
	if len(tops) == 0 {
		return nil
	}
	var rows []record
	header, err := findHeader(tops, o)
	for _, t := range tops {
		if err == nil && header != nil {
			err = t.agreeWith(header, o)
		}
		if t.header == Yes {
			rows = append(rows, t.records[1:]...)
		} else {
			rows = append(rows, t.records...)
		}
		f.MultiLine = f.MultiLine || slices.ContainsFunc(t.records, func(r record) bool { return r.spans })
	}
	if err != nil {
		return err
	}
	if header != nil {
		f.Names = headerNames(header.records[0].cells)
		f.Width = len(f.Names)
	} else {
		f.Width, _ = usualWidth(rows, 1)
	}
	f.findSpare(rows, tops[0].wants)
	return nil
}

func findHeader(tops []*top, o *Options) (*top, error) {
	if i := slices.IndexFunc(tops, func(t *top) bool { return t.header == Yes }); i >= 0 {
		return tops[i], nil
	}
	first := tops[0]
	if o.Lenient || slices.ContainsFunc(tops, func(t *top) bool { return t.header == No }) {
		return nil, nil
	}
	var all []record
	for _, t := range tops {
		all = append(all, t.records...)
	}
	if comesAgain(all) {
		return nil, nil
	}
	return nil, fmt.Errorf("%w (%s); give --header or --no-header", ErrHeaderUnknown, Excerpt(first.records[0].line))
}

// agreeWith checks that a file has the table's header, or none.
func (t *top) agreeWith(header *top, o *Options) error {
	want, got := headerNames(header.records[0].cells), headerNames(t.records[0].cells)
	if slices.EqualFunc(trimEmpty(want), trimEmpty(got), SameName) {
		t.header = Yes
		return nil
	}
	if t.header != Yes && !(&Wants{Names: trimEmpty(want)}).namesCellOf(t.records[0]) {
		return nil
	}
	err := fmt.Errorf("%s starts with %s but %s with %s", header.file, Excerpt(header.records[0].line), t.file, Excerpt(t.records[0].line))
	if o.Header == Yes {
		return fmt.Errorf("%w; --header says that every file has the same header", err)
	}
	return fmt.Errorf("%w; the files of a table need the same columns in the same order: put them in order with project, and join them with union --all", err)
}

func trimEmpty(cells []string) []string {
	for len(cells) > 1 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// findSpare finds the separators that end every row without starting a column.
func (f *Findings) findSpare(rows []record, wants *Wants) {
	used := max(min(wants.Width, f.Width), 1)
	for _, r := range rows {
		used = max(used, min(len(trimEmpty(r.cells)), f.Width))
	}
	switch {
	case f.Names != nil:
		used = max(used, len(trimEmpty(f.Names)))
		if width, count := usualWidth(rows, 1); width == f.Width+1 && count == len(rows) &&
			!slices.ContainsFunc(rows, func(r record) bool { return r.cells[f.Width] != "" }) {
			f.Width++
		}
		f.Names = f.Names[:used]
	case f.Separator == Tab || f.Separator == "|":
		used = max(used, f.Width-1)
	default:
		used = f.Width
	}
	f.Width, f.Spare = used, f.Width-used
}

func (f *Findings) checkLimits() error {
	switch {
	case f.Width+f.Spare > MaxColumns:
		return fmt.Errorf("the table has more than the limit of %d columns", MaxColumns)
	case len(strings.Join(f.Names, ",")) > maxHeader:
		return fmt.Errorf("the header is longer than the limit of %d KiB", maxHeader>>10)
	case len(strings.Join(f.Titles, "")) > maxTitles:
		return fmt.Errorf("the lines above the table are longer than the limit of %d KiB; check --separator", maxTitles>>10)
	case slices.ContainsFunc(slices.Concat(f.Names, f.Titles), func(text string) bool { return strings.Contains(text, "\x00") }):
		return errors.New("the first lines hold NUL bytes, so this is no text table; for UTF-16 give --encoding")
	}
	return nil
}
