package extsort

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"

	"relstream/internal/core/offheap"
	"relstream/internal/core/simd"
)

// A Merger reads sorted runs as one. Of equal keys, the earlier run's come first.
type Merger struct {
	cursors []Cursor
	heads   []head   // the current key of each cursor
	losers  []uint32 // a tournament tree: the run that lost at each node
	winner  uint32
	skip    int // how many bytes all keys share
	started bool
	last    head   // the key that Fill saw last
	lastKey []byte // and all of it, if it goes on, or the hash of a large one
	unsent  []byte // what Fill has yet to append of a large record
	err     error
}

// A head is fifteen bytes of a key above its length, capped at goesOn.
type head struct{ high, low uint64 }

const goesOn = 16

// exhausted sorts after every key.
var exhausted = head{^uint64(0), ^uint64(goesOn)}

// Merge returns the records of runs in key order. If reading them all at once
// would take more than budget bytes, neighbours are first merged into longer runs.
func (s *Store) Merge(ctx context.Context, runs []Run, budget int) (*Merger, error) {
	runs = slices.DeleteFunc(slices.Clone(runs), Run.Empty)
	for fanIn(runs, budget) < len(runs) {
		var longer []Run
		w := s.NewWriter()
		for len(runs) > 0 {
			if err := context.Cause(ctx); err != nil {
				return nil, err
			}
			n := fanIn(runs, budget)
			run, err := s.mergeInto(w, runs[:n])
			if err != nil {
				return nil, err
			}
			longer, runs = append(longer, run), runs[n:]
			if rest := slices.Concat(longer, runs); fanIn(rest, budget) == len(rest) {
				break
			}
		}
		runs = append(longer, runs...)
	}
	return s.newMerger(runs), nil
}

// fanIn is how many of the first runs can be read at once: two at least.
func fanIn(runs []Run, budget int) int {
	for i, run := range runs {
		budget -= run.largest
		if budget < 0 && i >= 2 {
			return i
		}
	}
	return len(runs)
}

func (s *Store) mergeInto(w *RunWriter, runs []Run) (Run, error) {
	if len(runs) == 1 {
		return runs[0], nil
	}
	m := s.newMerger(runs)
	for c := m.Next(); c != nil; c = m.Next() {
		w.Add(c.Record, c.KeyLen)
	}
	if m.err != nil {
		return Run{}, m.err
	}
	return w.Finish()
}

func (s *Store) newMerger(runs []Run) *Merger {
	k := max(len(runs), 1)
	m := &Merger{cursors: make([]Cursor, k), heads: make([]head, k), losers: make([]uint32, k), last: exhausted}
	for i, run := range runs {
		m.cursors[i].Open(s, run)
		if n := sharedLen(runs[0].shared, run.shared); i == 0 || n < m.skip {
			m.skip = n
		}
	}
	return m
}

// Next returns the cursor that holds the next record, or nil at the end.
func (m *Merger) Next() *Cursor {
	if m.started {
		m.winner = m.replay(m.winner, m.advance(m.winner))
	} else {
		m.started, m.winner = true, m.play(1)
	}
	if m.heads[m.winner] == exhausted || m.err != nil {
		return nil
	}
	return &m.cursors[m.winner]
}

// Fill appends the next records to buf, end to end, until it has size bytes; a large one comes in pieces. It
// returns how many it began, and how many of those had a new key. Do not mix it with Next.
func (m *Merger) Fill(buf []byte, size int) (_ []byte, records, keys int64) {
	if len(m.unsent) > 0 {
		return m.fillLarge(buf, size), 0, 0
	}
	for len(buf) < size {
		c := m.Next()
		if c == nil {
			break
		}
		h := m.heads[m.winner]
		isNew := (h.high^m.last.high)|(h.low^m.last.low) != 0
		if h.low&goesOn != 0 {
			key := c.Record[m.skip:c.KeyLen]
			if len(key) >= LargeRecord {
				key = binary.AppendUvarint(nil, maphash.Bytes(seed, key))
			}
			if isNew || !bytes.Equal(key, m.lastKey) {
				isNew, m.lastKey = true, append(m.lastKey[:0], key...)
			}
		}
		m.last = h
		if isNew {
			keys++
		}
		records++
		if c.region != nil {
			m.unsent = c.Record
			return m.fillLarge(buf, size), records, keys
		}
		buf = appendShort(buf, c.Record)
	}
	return buf, records, keys
}

var seed = maphash.MakeSeed()

// fillLarge appends the next piece of a large record, and gives back the memory of what has gone.
func (m *Merger) fillLarge(buf []byte, size int) []byte {
	n := min(len(m.unsent), size-len(buf))
	buf, m.unsent = append(buf, m.unsent[:n]...), m.unsent[n:]
	c := &m.cursors[m.winner]
	offheap.Discard(c.region, len(c.Record)-len(m.unsent))
	return buf
}

// Close frees the memory of large records. It is needed only if the merge is not read to its end. m may be nil.
func (m *Merger) Close() {
	for i := 0; m != nil && i < len(m.cursors); i++ {
		m.cursors[i].Close()
	}
}

// Err returns the error, if any, that ended the merge early.
func (m *Merger) Err() error { return m.err }

// advance moves a run to its next record, and returns its new head.
func (m *Merger) advance(run uint32) head {
	c, h := &m.cursors[run], exhausted
	if data := c.data; len(data) > 0 && data[0] < 0x80 { // Next, without the call
		end := 2 + int(data[0])
		c.Record, c.KeyLen, c.data = data[2:end], int(data[1]), data[end:]
	} else if !c.Next() {
		m.heads[run], m.err = h, cmp.Or(m.err, c.err)
		return h
	}
	if len(c.data) > 192 && len(m.heads) > 16 { // the processor follows only a few streams by itself
		simd.Prefetch(&c.data[128], &c.data[128], &c.data[192], &c.data[192])
	}
	key := c.Record[m.skip:c.KeyLen]
	h.high = binary.BigEndian.Uint64(key[:8])
	if len(key) < 8 {
		h = head{h.high &^ (^uint64(0) >> (8 * uint(len(key)) & 63)), uint64(len(key))}
	} else {
		h.low = prefix(key[8:]) + 8
	}
	m.heads[run] = h
	return h
}

// play holds the first tournament below a node and returns its winner.
func (m *Merger) play(node int) uint32 {
	if node >= len(m.heads) {
		run := uint32(node - len(m.heads))
		m.advance(run)
		return run
	}
	a, b := m.play(2*node), m.play(2*node+1)
	if m.beats(b, a) == 1 {
		a, b = b, a
	}
	m.losers[node] = b
	return a
}

// replay carries a run's new key up the tree. Which side wins is as good as
// random, so it swaps by arithmetic and spares the branch predictor.
func (m *Merger) replay(winner uint32, w head) uint32 {
	heads, losers := m.heads, m.losers
	for node := (uint(winner) + uint(len(heads))) / 2; node > 0; node /= 2 {
		rival := losers[node]
		r := heads[rival]
		_, lost := bits.Sub64(uint64(rival), uint64(winner), 0)
		_, lost = bits.Sub64(r.low, w.low, lost)
		_, lost = bits.Sub64(r.high, w.high, lost)
		if (r.high^w.high)|(r.low^w.low)|(^w.low&goesOn) == 0 {
			lost = m.beats(rival, winner)
		}
		swap := -lost
		both := (rival ^ winner) & uint32(swap)
		losers[node], winner = rival^both, winner^both
		w.high ^= (w.high ^ r.high) & swap
		w.low ^= (w.low ^ r.low) & swap
	}
	return winner
}

// beats returns 1 if run a's record comes before run b's, else 0.
func (m *Merger) beats(a, b uint32) uint64 {
	x, y := m.heads[a], m.heads[b]
	_, less := bits.Sub64(uint64(a), uint64(b), 0)
	if x == y && x.low&goesOn != 0 {
		first, second := &m.cursors[a], &m.cursors[b]
		order := bytes.Compare(first.Record[m.skip:first.KeyLen], second.Record[m.skip:second.KeyLen])
		_, less = bits.Sub64(uint64(order+1), 1, less)
		return less
	}
	_, less = bits.Sub64(x.low, y.low, less)
	_, less = bits.Sub64(x.high, y.high, less)
	return less
}
