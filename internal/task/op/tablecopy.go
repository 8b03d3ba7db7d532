package op

import (
	"encoding/binary"
	"errors"

	"relstream/internal/base/command"
	"relstream/internal/base/report"
	"relstream/internal/core/batch"
	"relstream/internal/core/keyset"
	"relstream/internal/core/offheap"
	"relstream/internal/task/join"
)

// A tableCopy is a small table in memory, by its keys.
type tableCopy struct {
	table   int
	set     *keyset.Set
	padding join.Part
	spelled bool   // some row has a spelling of its key
	found   *chain // for the row that is being joined
}

// A chain is the rows of one key. Each is a blob: the next one's Ref, then a join.Part.
type chain struct {
	first, last keyset.Ref
	rows        uint32
	matched     bool
}

const (
	chainSize = 16
	linkSize  = 4
)

var errTooBig = command.WithStatus(report.StatusTooBig,
	errors.New("the table does not fit in memory; give more --memory, or --strategy shuffle"))

// load reads a side of a join into a copy of at most budget bytes.
func (j *Join) load(t *Task, spec JoinSide, budget int) (*tableCopy, error) {
	s, err := j.compile(spec)
	if err != nil {
		return nil, err
	}
	c := &tableCopy{table: spec.Table, set: keyset.New(budget, chainSize), padding: join.Padding(len(spec.Kept))}
	keys := &keyBatch{side: s}
	var part join.Part
	err = spec.Input.Run(t, batch.AsFields(func(rows *batch.Rows) error {
		if err := keys.gather(t, rows); err != nil {
			return err
		}
		for k, i := range keys.Rows {
			if keys.isNull[k] {
				continue
			}
			c.set.Prefetch(keys.Hashes, k)
			rows.Seek(i)
			part = s.kept.Append(join.AppendPart(part[:0], keys.spelling(rows)), rows)
			var err error
			if s.Fault != nil {
				err = t.reject(rows, i, &s.Compiler)
			} else {
				err = c.add(keys.Hashes[k], keys.Key(k), part)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}))
	j.count(t, join.NullKeyCounter(spec.Table), s.nullKeys)
	return c, err
}

func (c *tableCopy) add(hash uint64, key []byte, part join.Part) error {
	if !c.set.Room(len(key) + linkSize + len(part) + 16) {
		return errTooBig
	}
	rows := offheap.At[chain](c.set.Insert(hash, key))
	ref := c.set.Blob(linkSize + len(part))
	copy(c.set.Bytes(ref)[linkSize:], part)
	if rows.rows == 0 {
		rows.first = ref
	} else {
		binary.LittleEndian.PutUint32(c.set.Bytes(rows.last), uint32(ref))
	}
	c.spelled = c.spelled || part.IsSpelled()
	rows.last = ref
	rows.rows++
	return nil
}

// row returns a row of a chain, and where the next one is if there is one.
func (c *tableCopy) row(ref keyset.Ref) (part join.Part, next keyset.Ref) {
	blob := c.set.Bytes(ref)
	return blob[linkSize:], keyset.Ref(binary.LittleEndian.Uint32(blob))
}

// matches returns which keys have been matched, and how many rows the others have.
func (c *tableCopy) matches() (matches join.Matches, unmatched int64) {
	for _, value := range c.set.All() {
		rows := offheap.At[chain](value)
		matches = matches.Add(rows.rows, rows.matched)
		if !rows.matched {
			unmatched += int64(rows.rows)
		}
	}
	return matches, unmatched
}

// A keyBatch is the keys of one side's batch of rows, gathered so that lookups can be prefetched.
type keyBatch struct {
	keyset.Batch
	side    *side
	isNull  []bool // for each key
	spelled bool   // some key has a spelling that matters
	space   []byte
}

func (b *keyBatch) gather(t *Task, rows *batch.Rows) error {
	b.Reset()
	b.isNull, b.spelled = b.isNull[:0], false
	s := b.side
	for i := range rows.Len() {
		rows.Seek(i)
		var isNull bool
		b.Buf, isNull = s.key.Append(b.Buf, rows)
		if s.Fault != nil {
			b.Drop()
			if err := t.reject(rows, i, &s.Compiler); err != nil {
				return err
			}
			continue
		}
		if s.isSpelled() {
			b.spelled = true
		}
		if isNull {
			s.nullKeys++
		}
		b.Add(i)
		b.isNull = append(b.isNull, isNull)
	}
	return nil
}

// spelling returns that of the current row's key, if it matters. It works the key out again, as few rows have one.
func (b *keyBatch) spelling(row *batch.Rows) []byte {
	if !b.spelled {
		return nil
	}
	b.space, _ = b.side.key.Append(b.space[:0], row)
	return b.side.key.Spelling
}
