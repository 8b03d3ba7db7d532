package main

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/core/batch"
	"relstream/internal/core/keyset"
	"relstream/internal/core/offheap"
	"relstream/internal/task/join"
	"relstream/internal/task/operator"
)

// A chain is the rows of one key. Each is a blob: the next one's Ref, then a join.Row.
type chain struct {
	first, last keyset.Ref
	rows        uint32
	matched     uint32
}

const (
	chainSize = 16
	linkSize  = 4
)

// A copyOf is a small table in memory.
type copyOf struct {
	set     *keyset.Set
	padding []byte
	found   *chain // for the row being joined
}

// A broadcaster joins one table's rows against copies of all others.
type broadcaster struct {
	*mapper
	kind     join.Type
	streamed int
	copies   []*copyOf // nil for the streamed table
	batch    keyset.Batch
	spelled  bool // some key of the batch has a spelling that matters

	// The row being joined, and the other tables' parts of its next combination.
	side  *side
	row   *batch.Rows
	key   []byte
	parts [][]byte
	space []byte

	matched, unmatched int64
}

func (m *mapper) broadcast(sources, small []*operator.Opened) error {
	m.PrintRows()
	n := len(m.Tables)
	b := &broadcaster{mapper: m, kind: cmp.Or(m.output.Type, join.Inner), streamed: sources[0].Tables[0], copies: make([]*copyOf, n), parts: make([][]byte, n)}
	if len(sources) > 1 || len(sources[0].Tables) > 1 || len(small) != n-1 {
		return errors.New("--broadcast must give all tables but the one that is the input")
	}
	if !b.kind.Streams(b.streamed, n) {
		return fmt.Errorf("a %s join keeps rows of a broadcast table that match nothing, which no single mapper can know", b.kind)
	}
	if err := b.loadAll(small); err != nil {
		return err
	}
	if err := m.Read(sources[0], b.stream); err != nil {
		return err
	}
	m.Counters[join.UnmatchedCounter(b.streamed)] += b.unmatched
	if m.Supervised() {
		m.Counters[join.MatchedCounter] += b.matched
	}
	return b.reportMatches()
}

func (b *broadcaster) loadAll(small []*operator.Opened) error {
	before, budget := maps.Clone(b.Counters), b.Memory
	b.Quiet = b.Task.Partition > 0
	for _, source := range small {
		c := &copyOf{set: keyset.New(max(budget, 0), chainSize)}
		if b.copies[source.Tables[0]] = c; source.Tables[0] == b.streamed {
			return errors.New("a broadcast table needs another name than the input's; write NAME=FILE")
		}
		if err := b.Read(source, func(in *operator.Input) error { return b.load(in, c) }); err != nil {
			return err
		}
		budget -= c.set.Size()
	}
	if b.Quiet { // every mapper reads these rows, and the first counts them
		b.Counters, b.Quiet = before, false
	}
	return nil
}

// spelling returns that of the current row's key, if it matters. It works the key out again, as few rows have one.
func (b *broadcaster) spelling(s *side, row *batch.Rows) []byte {
	if !b.spelled {
		return nil
	}
	b.space, _ = s.key.Append(b.space[:0], row)
	if !s.isSpelled() {
		return nil
	}
	return s.key.Spelling[1:]
}

// gather puts the keys of a batch of rows into b.batch. A row with a null key is
// dropped, or kept under the complement of its number.
func (b *broadcaster) gather(in *operator.Input, s *side, keepNulls bool) error {
	b.batch.Reset()
	b.spelled = false
	for i := range in.Len() {
		in.Seek(i)
		var isNull bool
		if b.batch.Buf, isNull = s.key.Append(b.batch.Buf, &in.Rows); s.isSpelled() {
			b.spelled = true
		}
		switch {
		case s.Fault != nil:
			b.batch.Drop()
			if err := in.Reject(i, s.TakeFault()); err != nil {
				return err
			}
		case !isNull:
			b.batch.Add(i)
		case keepNulls:
			s.nullKeys++
			b.batch.Add(^i)
		default:
			s.nullKeys++
			b.batch.Drop()
		}
	}
	return nil
}

func (b *broadcaster) load(in *operator.Input, c *copyOf) error {
	s, err := b.newSide(in.Roles[0])
	if err != nil {
		return err
	}
	c.padding = join.Padding(s.kept.Len())
	var kept []byte
	for in.Next() {
		if err := b.gather(in, s, false); err != nil {
			return err
		}
		for k, i := range b.batch.Rows {
			c.set.Prefetch(b.batch.Hashes, k)
			in.Seek(i)
			kept = append(kept[:0], b.spelling(s, &in.Rows)...)
			if kept = s.appendKept(kept, &in.Rows); s.Fault != nil {
				err = in.Reject(i, s.TakeFault())
			} else {
				err = c.add(b.batch.Hashes[k], b.batch.Key(k), kept)
			}
			if err != nil {
				return err
			}
		}
	}
	b.Counters[join.NullKeyCounter(s.Index)] += s.nullKeys
	return nil
}

func (c *copyOf) add(hash uint64, key, row []byte) error {
	if !c.set.Room(len(key) + linkSize + len(row) + 16) {
		return command.WithStatus(operator.StatusTooBig, errors.New("the table does not fit in memory; give more --memory, or --strategy shuffle"))
	}
	rows := offheap.At[chain](c.set.Insert(hash, key))
	ref := c.set.Blob(linkSize + len(row))
	copy(c.set.Bytes(ref)[linkSize:], row)
	if rows.rows == 0 {
		rows.first = ref
	} else {
		binary.LittleEndian.PutUint32(c.set.Bytes(rows.last), uint32(ref))
	}
	rows.last, rows.rows = ref, rows.rows+1
	return nil
}

// reportMatches counts the unmatched rows of the copies. Of several mappers none
// knows that alone, so each leaves a file for the verb, if it asked: for each
// key, twice its number of rows, plus one if it was matched.
func (b *broadcaster) reportMatches() error {
	dir := streaming.Property(join.MatchesProperty)
	alone := b.Task.ID == "" || streaming.Property("mapreduce.job.maps") == "1"
	for t, c := range b.copies {
		if c == nil || !alone && dir == "" {
			continue
		}
		var report []byte
		var unmatched int64
		for _, value := range c.set.All() {
			rows := offheap.At[chain](value)
			unmatched += int64(rows.rows * (1 - rows.matched))
			report = binary.AppendUvarint(report, 2*uint64(rows.rows)+uint64(rows.matched))
		}
		if dir == "" {
			b.Counters[join.UnmatchedCounter(t)] += unmatched
		} else if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.%d", t, b.Task.Partition)), report, 0o600); err != nil {
			return err
		}
	}
	return nil
}
