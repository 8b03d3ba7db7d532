// Package wire is what our mappers and reducers agree on. Hadoop's key ends at
// the first tab, so the columns of a key are joined by other bytes, and no job
// needs special settings.
//
// Equal values have the same key. Where a row spells its key otherwise, as 1.0
// does 1, the line has a spelling as the first field of its value.
package wire

import (
	"fmt"
	"strconv"

	"relstream/internal/base/phrase"
	"relstream/internal/core/batch"
)

// Foreign is the error for a line in a reducer's input that its mapper would not write.
func Foreign(mapper string, key, value []byte) error {
	line := fmt.Appendf(nil, "%.100s\t%.100s", key, value)
	return fmt.Errorf("%s is not a line from %s with matching flags", phrase.Excerpt(line), mapper)
}

// AppendCount appends a count as a cell.
func AppendCount(dst []byte, n int64) []byte { return batch.EndCell(strconv.AppendInt(dst, n, 10)) }

// Count reads a decimal count, or reports false.
func Count(text []byte) (n int64, ok bool) {
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		n = 10*n + int64(c-'0')
	}
	return n, len(text) > 0 && len(text) <= 18
}
