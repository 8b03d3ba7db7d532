// Package ident is the names of tables and columns: when two are the same, how a list of them is written,
// and which of them a command speaks of.
package ident

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Same reports whether two names differ at most in letter case. To
// strings.EqualFold, all bytes that are not UTF-8 are alike, and so are most words in GBK.
func Same(a, b string) bool {
	return a == b || strings.EqualFold(a, b) && utf8.ValidString(a) && utf8.ValidString(b)
}

// Fold returns one spelling for all names that are the same.
func Fold(name string) string {
	if !utf8.ValidString(name) {
		return name
	}
	return strings.ToLower(name)
}

// Default names a column, counted from 0, that has no name.
func Default(column int) string { return "column" + strconv.Itoa(column+1) }

// EscapeBreaks writes a name so that it cannot end a field or a row.
func EscapeBreaks(text string) string { return breaks.Replace(text) }

var breaks = strings.NewReplacer("\t", `\t`, "\r\n", `\n`, "\n", `\n`, "\r", `\n`)

// Join writes names as values that Split reads, each short enough to be one argument.
func Join(names []string) []string {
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

// Split reads names between commas, where a backslash protects the next byte.
func Split(text string) []string {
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

// Has reports whether a name is among names, in any letter case.
func Has(names []string, name string) bool {
	return name != "" && slices.ContainsFunc(names, func(other string) bool { return Same(other, name) })
}

// AreGiven reports whether some column has a name that someone gave it, and not its Default.
func AreGiven(names []string) bool {
	for i, name := range names {
		if name != Default(i) {
			return true
		}
	}
	return false
}
