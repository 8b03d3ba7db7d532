// Package phrase words the parts of messages that every layer needs.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
)

// ExcerptLen is how many bytes an Excerpt shows.
const ExcerptLen = 80

// Excerpt quotes the start of some text for a message.
func Excerpt(text []byte) string {
	if len(text) > ExcerptLen {
		return strconv.Quote(strings.ToValidUTF8(string(text[:ExcerptLen]), "")) + "..."
	}
	return strconv.Quote(string(text))
}

// Plural writes a count of things.
func Plural(n int64, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
