package sniff

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/base/phrase"
	"relstream/internal/format/delimited"
)

// A sumsFunc adds up all the rows above a footer. It returns nil if they are out of reach.
type sumsFunc func(rows, footer []record) (sums, error)

// splitFooter parts the last records of a file into rows and the footer: notes, and a total above them.
func splitFooter(records []record, l *delimited.Layout, sumsAbove sumsFunc) (rows, footer []record, err error) {
	if l.Separator == delimited.Hive {
		return records, nil, nil
	}
	end := len(records) - countNotes(records, l)
	if end == 0 || l.Width < 2 {
		return records[:end], records[end:], nil
	}
	last := records[end-1]
	label := totalLabel(last)
	if label < 0 {
		return records[:end], records[end:], nil
	}
	above, err := sumsAbove(records[:end-1], records[end-1:])
	isCategory := slices.ContainsFunc(records[:end-1], func(r record) bool {
		return bytes.Equal(r.at(label).text, last.cells[label].text)
	})
	switch {
	case err != nil:
		return nil, nil, err
	case above == nil && !isCategory:
		return nil, nil, fmt.Errorf("the last row, %s, may be a total, which cannot be checked here; "+
			"give --footer N to leave out the last N lines, or --footer 0 to keep it", phrase.Excerpt(last.line()))
	case above != nil && above.holdIn(last):
		end--
	}
	return records[:end], records[end:], nil
}

func sumsOfRows(l *delimited.Layout) sumsFunc {
	return func(rows, _ []record) (sums, error) { return sumsOf(rows, l.Width), nil }
}

// parseEnd returns the records that could be rows or a footer, among the last lines of a file.
func parseEnd(l *delimited.Layout, lines [][]byte) []record {
	records, _ := parser{Dialect: l.Dialect}.parse(delimited.Head{Lines: lines, Whole: true})
	return slices.DeleteFunc(records, func(r record) bool {
		isTitle := slices.ContainsFunc(l.Titles, func(title string) bool { return title == string(r.line()) })
		isHeader := l.Names != nil && sameNames(r.names(), l.Names)
		return isTitle || isHeader || l.Comments.Skips(r.line(), r.width() == l.Width)
	})
}

// CountFooter says how many of the last lines of a file are its footer, for
// a reader that has come to them. If whole, they are all its lines.
func CountFooter(l *delimited.Layout, last [][]byte, whole bool) (int, error) {
	sumsAbove := sumsOfRows(l)
	if !whole {
		sumsAbove = func(_, _ []record) (sums, error) { return nil, nil }
	}
	_, footer, err := splitFooter(parseEnd(l, last), l, sumsAbove)
	if len(footer) == 0 {
		return 0, err
	}
	return len(last) - footer[0].index, nil
}

// ReadEnds looks for a footer in the files whose heads did not reach their ends,
// as far as they are local and not compressed. For a total it reads the whole file.
func (f *Findings) ReadEnds() error {
	if f.Footer != delimited.UnseenFooter {
		return nil
	}
	for _, path := range f.unseen {
		if path == "" {
			continue
		}
		if err := f.readEnd(path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if !slices.Contains(f.unseen, "") {
		f.Footer = 0
	}
	return f.checkLimits()
}

func (f *Findings) readEnd(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines, err := lastLines(file, f.Encoding)
	if err != nil {
		return err
	}
	_, footer, err := splitFooter(parseEnd(&f.Layout, lines), &f.Layout, func(_, footer []record) (sums, error) {
		l := f.Layout
		l.Footers = linesOf(footer)
		return sumsOfFile(file, &l)
	})
	f.Footers = appendNew(f.Footers, linesOf(footer))
	return err
}

func lastLines(file *os.File, encoding string) ([][]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	start := max(info.Size()-delimited.EndBytes, 0)
	text, err := delimited.Decode(io.NewSectionReader(file, start, delimited.EndBytes), encoding, false)
	if err != nil {
		return nil, err
	}
	end, err := io.ReadAll(streaming.NormalizeEndings(text))
	lines := bytes.Split(bytes.TrimSuffix(end, []byte{'\n'}), []byte{'\n'})
	if start > 0 {
		lines = lines[1:] // it is cut
	}
	n, _ := delimited.LastLines(lines, delimited.EndLines)
	return lines[len(lines)-n:], err
}

func sumsOfFile(file io.Reader, l *delimited.Layout) (sums, error) {
	text, err := delimited.Decode(file, l.Encoding, true)
	if err != nil {
		return nil, err
	}
	source := delimited.NewSource(text, false)
	defer source.Close()
	s, rows := make(sums, l.Width), delimited.NewReader(source, l, true)
	rows.BadRow = func(*delimited.LineError) error { return nil } // the job will report it
	for rows.Next() {
		for i := range rows.Len() {
			rows.Seek(i)
			for column := range l.Width {
				s.add(column, rows.Field(column))
			}
		}
	}
	if _, isFault := errors.AsType[*delimited.LineError](rows.Err()); isFault {
		return s, nil
	}
	return s, rows.Err()
}

// linesOf returns the lines of some records that are not empty.
func linesOf(records []record) []string {
	var lines []string
	for _, r := range records {
		for _, line := range r.lines {
			if len(line) > 0 {
				lines = append(lines, string(line))
			}
		}
	}
	return lines
}

func appendNew(lines, more []string) []string {
	for _, line := range more {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}
