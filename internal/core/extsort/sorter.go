package extsort

import "context"

// BufferSize is the size at which a Buffer sorts best: larger ones leave the
// processor's cache, and smaller ones make for a deeper merge.
const BufferSize = 16 << 20

// A Sorter sorts any number of records within a memory budget. Add them, call
// Sort, read them with Next, and Reset to start again.
type Sorter struct {
	budget int
	buffer *Buffer
	store  *Store
	writer *RunWriter
	runs   []Run
	merger *Merger
	next   int
	err    error
}

// NewSorter returns a Sorter that spills into the temporary folder.
func NewSorter(budget int) *Sorter {
	s := &Sorter{budget: budget, buffer: NewBuffer(min(budget/4, BufferSize), 1), store: NewStore(budget/2, "")}
	s.writer = s.store.NewWriter()
	return s
}

// Add copies a record in. Err reports any failure.
func (s *Sorter) Add(record []byte, keyLen int) {
	if len(record) >= LargeRecord {
		s.addAlone(record, keyLen)
	} else if !s.buffer.Add(0, record, keyLen) {
		s.spill()
		s.buffer.Add(0, record, keyLen)
	}
}

func (s *Sorter) addAlone(record []byte, keyLen int) {
	s.spill()
	if s.err == nil {
		s.writer.Add(record, keyLen)
		var run Run
		run, s.err = s.writer.Finish()
		s.runs = append(s.runs, run)
	}
}

func (s *Sorter) spill() {
	if s.err == nil {
		s.buffer.Sort()
		var run Run
		run, s.err = s.buffer.WriteRun(0, s.writer)
		s.runs = append(s.runs, run)
	}
	s.buffer.Reset()
}

// Sort ends the adding and starts the reading.
func (s *Sorter) Sort() {
	if len(s.runs) == 0 {
		s.buffer.Sort()
		return
	}
	s.spill()
	if s.err == nil {
		s.merger, s.err = s.store.Merge(context.Background(), s.runs, s.budget/4)
	}
}

// Next returns the next record, valid until the next call, and its key's length.
func (s *Sorter) Next() (record []byte, keyLen int, ok bool) {
	if s.next < s.buffer.Len() {
		record, keyLen = s.buffer.Record(s.next)
		s.next++
		return record, keyLen, true
	}
	if s.merger == nil {
		return nil, 0, false
	}
	c := s.merger.Next()
	if c == nil {
		s.err = s.merger.Err()
		return nil, 0, false
	}
	return c.Record, c.KeyLen, true
}

// Err returns the first failure to spill or to read a spill back.
func (s *Sorter) Err() error { return s.err }

// Reset empties the Sorter.
func (s *Sorter) Reset() {
	s.merger.Close()
	s.buffer.Reset()
	s.store.Reset()
	s.runs, s.merger, s.next = s.runs[:0], nil, 0
}

// Close frees the Sorter's memory and file.
func (s *Sorter) Close() {
	s.merger.Close()
	s.buffer.Close()
	s.store.Close()
}
