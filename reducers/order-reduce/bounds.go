package main

import (
	"bytes"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/task/ordering"
	"relstream/internal/task/wire"
)

// writeBounds cuts the sample of order-map --sample into ranges of equally many
// rows, and writes the flags that give order-map their bounds.
func writeBounds(out *streaming.Writer, groups *streaming.Groups, ranges int64) error {
	var total, passed int64
	written := int64(0)
	writeUpTo := func(bounds int64, key []byte) {
		for ; written < min(bounds, ranges-1); written++ {
			out.Add([]byte(command.ForArgsFile(ordering.BoundFlag + string(key))))
		}
	}
	for groups.Next() {
		key, isKey := bytes.CutPrefix(groups.Key(), []byte(ordering.KeyTag))
		for line, ok := groups.Value(); ok; line, ok = groups.Value() {
			rows, isCount := wire.Count(line)
			switch {
			case !isCount || isKey && total == 0:
				return wire.Foreign("order-map --sample", groups.Key(), line)
			case isKey:
				passed += rows
				writeUpTo(passed*ranges/total, key)
			default:
				total += rows
			}
		}
	}
	writeUpTo(ranges, []byte(ordering.AnyBound))
	return nil
}
