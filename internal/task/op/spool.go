package op

import (
	"encoding/binary"

	"relstream/internal/core/batch"
	"relstream/internal/core/extsort"
	"relstream/internal/core/offheap"
	"relstream/internal/task/join"
)

// A spool holds one table's rows for one key, to be read any number of times:
// the first in memory, and those that do not fit on disk.
type spool struct {
	rows int64
	err  error

	memory []byte // each row after its length
	unread []byte

	store   *extsort.Store
	writer  *extsort.RunWriter
	space   []byte
	spilled bool
	run     extsort.Run
	cursor  extsort.Cursor
}

func newSpool(budget int) *spool {
	store := extsort.NewStore(0, "")
	return &spool{memory: offheap.Alloc(budget + 1)[:0], store: store, writer: store.NewWriter()}
}

// add takes a join.Part without its last tab.
func (s *spool) add(unended []byte) {
	s.rows++
	if size := len(unended) + 1; len(s.memory)+4+size <= cap(s.memory) {
		s.memory = batch.EndCell(append(binary.LittleEndian.AppendUint32(s.memory, uint32(size)), unended...))
		return
	}
	s.space = batch.EndCell(append(s.space[:0], unended...))
	s.writer.Add(s.space, 0)
	s.spilled = true
}

// rewind starts the reading. No row may be added after it.
func (s *spool) rewind() {
	s.unread = s.memory
	if s.spilled {
		if s.run.Empty() {
			s.run, s.err = s.writer.Finish()
		}
		s.cursor.Open(s.store, s.run)
	}
}

func (s *spool) next() (join.Part, bool) {
	if len(s.unread) > 0 {
		row := s.unread[4:][:binary.LittleEndian.Uint32(s.unread)]
		s.unread = s.unread[4+len(row):]
		return row, true
	}
	if !s.spilled || s.err != nil {
		return nil, false
	}
	ok := s.cursor.Next()
	s.err = s.cursor.Err()
	return s.cursor.Record, ok
}

func (s *spool) reset() {
	s.rows, s.memory = 0, s.memory[:0]
	if s.spilled {
		_, _ = s.writer.Finish() // rows that were never read; a failure stays with the writer
		s.store.Reset()
		s.spilled, s.run = false, extsort.Run{}
	}
}
