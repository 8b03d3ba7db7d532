package format

import (
	"cmp"
	"path"
	"strings"

	"relstream/internal/format/codec"
)

// Stem is the name that a path gives its table: its last part without suffixes.
func Stem(name string) string {
	if name == "-" {
		return "stdin"
	}
	name = path.Base(name)
	name = name[:len(name)-len(codec.Of(name))]
	return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
}
