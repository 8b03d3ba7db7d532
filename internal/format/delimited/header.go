package delimited

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"relstream/internal/base/phrase"
	"relstream/internal/core/blank"
	"relstream/internal/core/ident"
	"relstream/internal/core/value"
)

// A headerMatcher recognises a table's header, wherever splits or cat have put it.
type headerMatcher struct {
	names    []string
	folded   map[string]bool
	anywhere bool // an exact copy is a header after the first row too
	// typed is set unless all columns are known to hold words, among which names could be a row.
	typed   bool
	escaped []byte
}

func newHeaderMatcher(l *Layout) headerMatcher {
	h := headerMatcher{names: l.Names, folded: map[string]bool{}, anywhere: l.KnowsHeaderAnywhere()}
	for i, name := range l.Names {
		kind := l.Type(i).Kind
		h.folded[ident.Fold(name)] = true
		h.typed = h.typed || kind != value.Mixed && kind != value.Text
	}
	return h
}

// match reports whether a row is the header. One that has the header's names in other places is an error.
func (h *headerMatcher) match(row *Splitter, isFirstRow bool) (bool, error) {
	names := h.names
	if len(names) == 0 || !isFirstRow && !h.anywhere {
		return false, nil
	}
	if names[0] == "" && row.Len() == len(names)-1 { // R leaves out the cell above its row names
		names = names[1:]
	}
	var exact, alike, known, named int
	for i := range max(len(names), row.Len()) {
		var name string
		var cell []byte
		if i < len(names) {
			name = names[i]
		}
		if i < row.Len() {
			cell = unwrapName(row.Field(i), i == 0)
		}
		if len(cell) > MaxHeader {
			return false, nil
		}
		if strings.Contains(name, `\`) && len(cell) <= len(name) {
			cell = h.withEscapes(cell)
		}
		switch {
		case name == "" && len(cell) == 0:
			continue
		case string(cell) == name:
			exact, alike, known = exact+1, alike+1, known+1
		case bytes.EqualFold(cell, []byte(name)) && utf8.Valid(cell):
			alike, known = alike+1, known+1
		case len(cell) > 0 && h.isName(cell):
			known++
		case !isFirstRow:
			return false, nil
		}
		named++
	}
	isReordered := alike < named && known >= max(2, (named+1)/2)
	switch {
	case exact == named || alike == named && isFirstRow:
		return named > 0, nil
	case isReordered && (isFirstRow || h.typed) && !h.repeatsField(row):
		return false, h.mismatch()
	}
	return false, nil
}

func (h *headerMatcher) mismatch() error {
	return fmt.Errorf("this header has other columns than %s, or another order; read its file as a table of its own",
		phrase.Excerpt([]byte(strings.Join(h.names, ","))))
}

// isOtherHeader reports whether a row has words in all columns of numbers and dates, and no number elsewhere.
func isOtherHeader(row *Splitter, l *Layout) bool {
	words := 0
	for i := range row.Len() {
		cell, columnType := row.Field(i), l.Type(i)
		switch {
		case value.NeedsSpelling(cell):
			return false
		case columnType.Kind != value.Number && !columnType.Kind.IsTime():
		case value.IsPlaceholder(cell) || slices.Contains(columnType.Nulls, string(cell)):
			return false
		default:
			words++
		}
	}
	return words > 0
}

// withEscapes writes a field's tabs and line breaks as a name has them.
func (h *headerMatcher) withEscapes(field []byte) []byte {
	h.escaped = h.escaped[:0]
	for _, c := range field {
		switch c {
		case '\t':
			h.escaped = append(h.escaped, `\t`...)
		case '\n':
			h.escaped = append(h.escaped, `\n`...)
		default:
			h.escaped = append(h.escaped, c)
		}
	}
	return h.escaped
}

func (h *headerMatcher) isName(cell []byte) bool {
	if !utf8.Valid(cell) {
		return h.folded[string(cell)]
	}
	var buf [64]byte
	lower := buf[:0]
	for _, c := range string(cell) {
		lower = utf8.AppendRune(lower, unicode.ToLower(c))
	}
	return h.folded[string(lower)]
}

// repeatsField reports whether a row has the same field twice, as data can and a reordered header cannot.
func (h *headerMatcher) repeatsField(row *Splitter) bool {
	fields := make([]string, row.Len())
	for i := range fields {
		fields[i] = string(row.Field(i))
	}
	slices.Sort(fields)
	return len(slices.Compact(fields)) < min(len(h.folded), row.Len())
}

// HeaderName returns the name that a header's cell gives: without blanks and
// quotes round it, or a # before the first, and with its line breaks escaped.
func HeaderName(cell []byte, isFirst bool) string {
	return ident.EscapeBreaks(string(unwrapName(cell, isFirst)))
}

func unwrapName(cell []byte, isFirst bool) []byte {
	if isFirst && len(cell) > 1 {
		cell = bytes.TrimPrefix(cell, []byte("#"))
	}
	cell = blank.Trim(cell)
	if len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		return blank.Trim(cell[1 : len(cell)-1])
	}
	return cell
}
