package verb

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"relstream/internal/base/phrase"
	"relstream/internal/core/batch"
	"relstream/internal/core/value"
	"relstream/internal/task/join"
	"relstream/internal/task/wire"
)

// report says how each table's rows fared.
func (j *joinPlanner) report(ctx context.Context, o Outcome) error {
	take := func(counter string) int64 {
		defer delete(o.Counters, counter)
		return o.Counters[counter]
	}
	for i, t := range j.tables {
		count := take(join.UnmatchedCounter(i))
		if o.Matches != "" && j.copied[t] {
			var err error
			if count, err = countUnmatched(o, i); err != nil {
				return err
			}
		}
		unmatched := phrase.Plural(count, "unmatched row")
		if o.Matches == "" && j.copied[t] && o.Splits > 1 {
			unmatched = "unmatched rows not counted (--strategy shuffle counts them)"
		}
		j.Say("%s: %s, %s", t.Name, unmatched, phrase.Plural(take(join.NullKeyCounter(i)), "null-key row"))
	}
	if take(join.MatchedCounter) > 0 {
		return nil
	}
	var heads []Copy
	for _, t := range j.tables {
		heads = append(heads, j.toSample(t)...)
	}
	if err := j.fetch(ctx, heads); err != nil {
		return err
	}
	var samples []string
	for i, t := range j.tables {
		sample, err := j.sampleKey(ctx, i)
		if err != nil {
			return err
		}
		samples = append(samples, t.Name+" has "+sample)
	}
	j.Say("no rows matched; text and codes are compared as bytes (see --types): %s", strings.Join(samples, ", "))
	return nil
}

// countUnmatched counts the rows of broadcast table i whose key no mapper matched.
func countUnmatched(o Outcome, i int) (unmatched int64, err error) {
	var keys []uint32 // twice the rows, plus one if matched
	for mapper := range o.Splits {
		report, err := os.ReadFile(filepath.Join(o.Matches, fmt.Sprintf("%d.%d", i, mapper)))
		if err != nil {
			return 0, err
		}
		keys = slices.Grow(keys, len(report)-len(keys))
		for k := 0; len(report) > 0; k++ {
			entry, n := binary.Uvarint(report)
			if report = report[max(n, 1):]; k == len(keys) {
				keys = append(keys, 0)
			}
			keys[k] |= uint32(entry)
		}
	}
	for _, entry := range keys {
		unmatched += int64(entry / 2 * (1 - entry%2))
	}
	return unmatched, nil
}

func (j *joinPlanner) sampleKey(ctx context.Context, i int) (string, error) {
	key, err := wire.NewKey(j.tables[i].compiler(), j.keys[i], nil)
	if err != nil {
		return "", err
	}
	sample := "no key"
	err = j.visitHeads(ctx, j.tables[i], func(row *batch.Rows) {
		if text, isNull := key.Append(nil, row); !isNull && sample == "no key" {
			sample = phrase.Excerpt(value.AppendUnescaped(nil, wire.AppendColumns(nil, text)))
		}
	})
	return sample, err
}
