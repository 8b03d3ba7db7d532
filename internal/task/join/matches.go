package join

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// MatchesProperty names a local folder in which each broadcast mapper leaves its Matches.
const MatchesProperty = "relstream.join.matches"

// Matches says which keys of a broadcast table one mapper matched, since none knows alone which
// are unmatched. For each key, in the table's order, it has twice the number of its rows, plus one if matched.
type Matches []byte

// Add returns m with one more key.
func (m Matches) Add(rows uint32, matched bool) Matches {
	entry := 2 * uint64(rows)
	if matched {
		entry++
	}
	return binary.AppendUvarint(m, entry)
}

// Save leaves m in a folder.
func (m Matches) Save(folder string, table, mapper int) error {
	return os.WriteFile(matchesFile(folder, table, mapper), m, 0o600)
}

func matchesFile(folder string, table, mapper int) string {
	return filepath.Join(folder, fmt.Sprintf("%d.%d", table, mapper))
}

// CountUnmatched counts the rows of a broadcast table whose key none of some mappers matched.
func CountUnmatched(folder string, table, mappers int) (int64, error) {
	var keys []uint32
	for mapper := range mappers {
		saved, err := os.ReadFile(matchesFile(folder, table, mapper))
		if err != nil {
			return 0, err
		}
		keys = slices.Grow(keys, len(saved)-len(keys))
		for k := 0; len(saved) > 0; k++ {
			if k == len(keys) {
				keys = append(keys, 0)
			}
			entry, size := binary.Uvarint(saved)
			keys[k] |= uint32(entry)
			saved = saved[max(size, 1):]
		}
	}
	var unmatched int64
	for _, entry := range keys {
		if entry%2 == 0 {
			unmatched += int64(entry / 2)
		}
	}
	return unmatched, nil
}
