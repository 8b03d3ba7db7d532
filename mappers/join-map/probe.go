package main

import (
	"cmp"
	"encoding/binary"

	"relstream/hadoop/streaming"
	"relstream/internal/core/keyset"
	"relstream/internal/core/offheap"
	"relstream/internal/task/join"
	"relstream/internal/task/operator"
	"relstream/internal/task/wire"
)

// stream joins an input's rows against the copies.
func (b *broadcaster) stream(in *operator.Input) error {
	s, err := b.newSide(in.Roles[0])
	if err != nil {
		return err
	}
	b.side, b.row = s, &in.Rows
	simple := len(b.copies) == 2 && !b.kind.Filters() && b.output.AsJoined() && len(s.kept.Columns()) == s.kept.Len()
	for in.Next() {
		if err := b.gather(in, s, true); err != nil {
			return err
		}
		for k := 0; k < len(b.batch.Rows); k++ {
			if simple && !b.spelled {
				if k = b.joinSimply(k); k == len(b.batch.Rows) {
					break
				}
			}
			i := b.batch.Rows[k]
			tables := b.kind.Joins(b.probe(k, i < 0), len(b.copies))
			if i = max(i, ^i); tables == 0 {
				continue
			}
			in.Seek(i)
			if err = b.combine(0, tables); s.Fault != nil {
				err = in.Reject(i, s.TakeFault())
			}
			if err != nil {
				return err
			}
		}
	}
	b.Counters[join.NullKeyCounter(s.Index)] += s.nullKeys
	return nil
}

// joinSimply is the commonest case of probe and combine in one loop: two tables,
// nothing computed, no spelling, and one partner. It returns the first key from k on that is not such a case.
func (b *broadcaster) joinSimply(k int) int {
	set, hashes, out, row := b.copies[1-b.streamed].set, b.batch.Hashes, b.Out, b.row
	keyed, first, columns, from := b.output.Keyed(), b.streamed == 0, b.side.kept.Columns(), k
	for ; k < len(hashes) && b.batch.Rows[k] >= 0; k++ {
		set.Prefetch(hashes, k)
		key := b.batch.Key(k)
		value := set.Find(hashes[k], key)
		if value == nil || offheap.At[chain](value).rows != 1 {
			break
		}
		found := offheap.At[chain](value)
		if found.matched == 0 {
			found.matched = 1
		}
		line, partner := out.Buf, set.Bytes(found.first)[linkSize:]
		if join.Row(partner).IsSpelled() {
			break
		}
		row.Seek(b.batch.Rows[k])
		if keyed {
			line = append(wire.AppendColumns(line, key), '\t')
		}
		if first {
			line = row.AppendFields(line, columns)
		}
		if len(partner) > 0 {
			line = append(streaming.Append(line, partner[1:]), '\t')
		}
		if !first {
			line = row.AppendFields(line, columns)
		}
		out.Buf = line[:max(len(line)-1, len(out.Buf))]
		out.EndLine()
	}
	b.matched += int64(k - from)
	return k
}

// probe looks the batch's k-th key up in every copy, and returns the tables that have it.
func (b *broadcaster) probe(k int, isNull bool) join.Tables {
	b.key = b.batch.Key(k)
	present := join.Tables(1) << b.streamed
	if isNull {
		return present
	}
	for t, c := range b.copies {
		if c == nil {
			continue
		}
		c.set.Prefetch(b.batch.Hashes, k)
		if value := c.set.Find(b.batch.Hashes[k], b.key); value != nil {
			c.found, present = offheap.At[chain](value), present|1<<t
		}
	}
	if present != join.All(len(b.copies)) {
		b.unmatched++
		return present
	}
	b.matched++
	for _, c := range b.copies {
		if c != nil && c.found.matched == 0 {
			c.found.matched = 1
		}
	}
	return present
}

// combine writes a row for each combination of the rows of table t and those after it.
func (b *broadcaster) combine(t int, tables join.Tables) error {
	for ; t < len(b.copies); t++ {
		c := b.copies[t]
		if c == nil {
			continue
		}
		if !tables.Has(t) {
			b.parts[t] = c.padding
			continue
		}
		row := c.set.Bytes(c.found.first)
		for range c.found.rows - 1 {
			b.parts[t] = row[linkSize:]
			if err := cmp.Or(b.combine(t+1, tables), b.Out.Err()); err != nil {
				return err
			}
			row = c.set.Bytes(keyset.Ref(binary.LittleEndian.Uint32(row)))
		}
		b.parts[t] = row[linkSize:]
	}
	line, keyed := b.Out.Buf, b.output.Keyed()
	start := len(line)
	if keyed {
		first := join.Row(b.parts[tables.First()])
		if tables.First() == b.streamed {
			first = b.spelling(b.side, b.row)
		}
		line = first.AppendKey(line, b.key)
	}
	for t, part := range b.parts {
		if t == b.streamed {
			line = b.side.appendKept(line, b.row)
		} else {
			line = append(line, join.Row(part).Columns()...)
		}
	}
	if b.side.Fault != nil {
		return nil
	}
	b.Out.Buf = line
	return b.output.End(start, keyed)
}
