package extsort

import (
	"fmt"
	"os"
	"sync"

	"relstream/internal/core/offheap"
)

// chunkSize is the unit in which runs are stored and read back.
const chunkSize = 64 << 10

// LargeRecord is the size from which a record is not copied about: it goes
// straight to disk, and takes memory only while it is the one being read.
const LargeRecord = 4 << 20

// A Run is a sequence of records in a Store. It is sorted if it was written so.
type Run struct {
	chunks  []chunk
	shared  []byte // a prefix of all its keys
	largest int    // its largest chunk on disk, which is what reading it takes
}

// Empty reports whether the run has no records.
func (r Run) Empty() bool { return len(r.chunks) == 0 }

// A chunk is some whole records, in a Store's memory or in its file.
type chunk struct {
	offset int64
	size   uint32
	onDisk bool
}

// A Store keeps runs in memory until its budget is used, and the rest in a file
// that has no name, so that nothing is left behind however the process ends.
// Several goroutines may write and read at once.
type Store struct {
	dir    string
	memory []byte

	mu         sync.Mutex
	memoryUsed int
	file       *os.File
	fileUsed   int64
	spilled    int64
}

// NewStore returns a Store of budget bytes that spills into dir, or into the
// temporary folder if dir is empty.
func NewStore(budget int, dir string) *Store {
	return &Store{dir: dir, memory: offheap.Alloc(max(budget, 0) + slack)}
}

// Spilled returns the number of records that went to disk.
func (s *Store) Spilled() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.spilled
}

// Reset forgets all runs.
func (s *Store) Reset() { s.memoryUsed, s.fileUsed = 0, 0 }

// Close frees the Store's memory and file.
func (s *Store) Close() {
	offheap.Free(s.memory)
	s.memory = nil
	if s.file != nil {
		_ = s.file.Close() // its contents are no longer wanted
	}
}

// put stores a chunk that is given in two parts.
func (s *Store) put(start, rest []byte, records int) (chunk, error) {
	c, err := s.reserve(len(start)+len(rest), records)
	switch {
	case err != nil:
	case c.onDisk:
		if _, err = s.file.WriteAt(start, c.offset); err == nil {
			_, err = s.file.WriteAt(rest, c.offset+int64(len(start)))
		}
	default:
		copy(s.memory[c.offset+int64(copy(s.memory[c.offset:], start)):], rest)
	}
	if err != nil {
		return c, fmt.Errorf("spilling to disk (set TMPDIR to spill elsewhere): %w", err)
	}
	return c, nil
}

func (s *Store) reserve(size, records int) (chunk, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.memoryUsed+size+slack <= len(s.memory) && size < LargeRecord {
		s.memoryUsed += size
		return chunk{offset: int64(s.memoryUsed - size), size: uint32(size)}, nil
	}
	if s.file == nil {
		file, err := os.CreateTemp(s.dir, "relstream-spill-")
		if err != nil {
			return chunk{}, err
		}
		s.file = file
		if err := os.Remove(file.Name()); err != nil {
			return chunk{}, err
		}
	}
	s.fileUsed += int64(size)
	s.spilled += int64(records)
	return chunk{offset: s.fileUsed - int64(size), size: uint32(size), onDisk: true}, nil
}

// load returns a chunk's bytes, reading them into *buf if they are on disk.
func (s *Store) load(c chunk, buf *[]byte) ([]byte, error) {
	size := int(c.size)
	if !c.onDisk {
		return s.memory[c.offset:][:size], nil
	}
	if cap(*buf) < size+slack {
		*buf = make([]byte, max(size, chunkSize)+slack)
	}
	data := (*buf)[:size]
	if _, err := s.file.ReadAt(data, c.offset); err != nil {
		return nil, fmt.Errorf("reading a spill back: %w", err)
	}
	return data, nil
}

// A RunWriter writes one run after another to a Store.
type RunWriter struct {
	store   *Store
	run     Run
	keyed   bool // run.shared has been set
	buf     []byte
	records int // in buf
	err     error
}

// NewWriter returns a writer of runs.
func (s *Store) NewWriter() *RunWriter {
	return &RunWriter{store: s, buf: make([]byte, 0, chunkSize+slack)}
}

// Add appends a record to the run. Finish reports any error.
func (w *RunWriter) Add(record []byte, keyLen int) {
	w.noteKey(record[:keyLen])
	w.makeRoom(maxHeader + len(record))
	if len(record) < LargeRecord {
		w.buf = appendRecord(w.buf, record, keyLen)
		return
	}
	w.buf = appendLongHeader(w.buf, len(record), keyLen)
	w.flush(record)
}

func (w *RunWriter) makeRoom(size int) {
	if len(w.buf)+size > chunkSize {
		w.flush(nil)
	}
	w.records++
}

func (w *RunWriter) noteKey(key []byte) {
	const longest = 256
	if !w.keyed {
		w.run.shared, w.keyed = append([]byte(nil), key[:min(len(key), longest)]...), true
	}
	w.run.shared = w.run.shared[:sharedLen(w.run.shared, key)]
}

// flush stores buf, followed by rest, as one chunk.
func (w *RunWriter) flush(rest []byte) {
	if len(w.buf) > 0 && w.err == nil {
		var c chunk
		c, w.err = w.store.put(w.buf, rest, w.records)
		w.run.chunks = append(w.run.chunks, c)
		if c.onDisk {
			w.run.largest = max(w.run.largest, int(c.size), chunkSize)
		}
	}
	w.buf, w.records = w.buf[:0], 0
}

// Finish ends the run and returns it. The next Add starts another.
func (w *RunWriter) Finish() (Run, error) {
	w.flush(nil)
	run := w.run
	w.run, w.keyed = Run{}, false
	return run, w.err
}

// A Cursor reads a run from its start. The zero Cursor is ready for Open.
type Cursor struct {
	Record []byte // valid until Next
	KeyLen int

	store  *Store
	chunks []chunk
	data   []byte
	buf    []byte
	region []byte // in place of buf, for a large chunk
	err    error
}

// Open points the Cursor before the first record of run.
func (c *Cursor) Open(store *Store, run Run) {
	c.Close()
	*c = Cursor{store: store, chunks: run.chunks, buf: c.buf}
}

// Next moves to the next record, if there is one.
func (c *Cursor) Next() bool {
	if len(c.data) == 0 && !c.load() {
		return false
	}
	start, keyLen, end := header(c.data)
	c.Record, c.KeyLen, c.data = c.data[start:end], keyLen, c.data[end:]
	return true
}

func (c *Cursor) load() bool {
	c.Close()
	if len(c.chunks) == 0 || c.err != nil {
		return false
	}
	buf := &c.buf
	if size := int(c.chunks[0].size); size >= LargeRecord {
		c.region = offheap.Alloc(size + slack)
		buf = &c.region
	}
	c.data, c.err = c.store.load(c.chunks[0], buf)
	c.chunks = c.chunks[1:]
	return c.err == nil
}

// Close frees the memory of a large record. It is needed only if the run is not read to its end.
func (c *Cursor) Close() {
	if c.region != nil {
		offheap.Free(c.region)
		c.region, c.Record, c.data = nil, nil, nil
	}
}

// Err returns the error, if any, that ended the run early.
func (c *Cursor) Err() error { return c.err }
