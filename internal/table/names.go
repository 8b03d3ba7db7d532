package table

import (
	"bytes"
	"cmp"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"relstream/internal/codec"
)

// SameName reports whether two names differ at most in letter case. To
// strings.EqualFold, all bytes that are not UTF-8 are alike, and so are most words in GBK.
func SameName(a, b string) bool {
	return a == b || strings.EqualFold(a, b) && utf8.ValidString(a) && utf8.ValidString(b)
}

// FoldName returns one spelling for all names that are the same.
func FoldName(name string) string {
	if !utf8.ValidString(name) {
		return name
	}
	return strings.ToLower(name)
}

// DefaultName names a column, counted from 0, that has no name.
func DefaultName(column int) string { return "column" + strconv.Itoa(column+1) }

// HeaderName returns the name that a header's cell gives: without blanks and
// quotes round it, or a # before the first, and with its line breaks escaped.
func HeaderName(cell []byte, isFirst bool) string {
	return EscapeBreaks(string(unwrapName(cell, isFirst)))
}

func unwrapName(cell []byte, isFirst bool) []byte {
	if isFirst && len(cell) > 1 {
		cell = bytes.TrimPrefix(cell, []byte("#"))
	}
	if cell = Trim(cell); len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		return Trim(cell[1 : len(cell)-1])
	}
	return cell
}

// HeaderLine writes names as a line of TSV.
func HeaderLine(names []string) []byte {
	cells := make([]string, len(names))
	for i, name := range names {
		cells[i] = EscapeBreaks(name)
	}
	return []byte(strings.Join(cells, "\t") + "\n")
}

// EscapeBreaks writes a name so that it cannot end a field or a row.
func EscapeBreaks(text string) string { return breaks.Replace(text) }

var breaks = strings.NewReplacer("\t", `\t`, "\r\n", `\n`, "\n", `\n`, "\r", `\n`)

// Stem is the name that a path gives its table: its last part without suffixes.
func Stem(name string) string {
	if name == "-" {
		return "stdin"
	}
	name = path.Base(name)
	name = name[:len(name)-len(codec.Of(name))]
	return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
}

// JoinNames writes names as values that SplitNames reads, each short enough to be one argument.
func JoinNames(names []string) []string {
	var values []string
	var value strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, ",", `\,`)
	for i, name := range names {
		value.WriteString(escape.Replace(name))
		if i == len(names)-1 || value.Len() > 16<<10 {
			values = append(values, value.String())
			value.Reset()
		} else {
			value.WriteByte(',')
		}
	}
	return values
}

// SplitNames reads names between commas, where a backslash protects the next byte.
func SplitNames(text string) []string {
	var names []string
	var name []byte
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == ',':
			names, name = append(names, string(name)), nil
			continue
		case text[i] == '\\' && i+1 < len(text):
			i++
		}
		name = append(name, text[i])
	}
	return append(names, string(name))
}
