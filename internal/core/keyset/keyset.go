// Package keyset is a hash table from byte keys to fixed-size values that lives
// in one arena and knows its size, for mappers that must stay within a budget.
package keyset

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"iter"
	"math/bits"

	"relstream/internal/core/offheap"
	"relstream/internal/core/simd"
)

// A Ref is where an entry or blob lies, in words. No entry has the zero Ref.
type Ref uint32

const (
	word       = 8
	headerSize = 4 // a block's length, and in its lowest bit whether it is a blob
	firstSlots = 1 << 10
	maxBudget  = 16 << 30 // Refs could reach twice as far
)

// A Set keeps keys, each with a zeroed value, in the order they came.
type Set struct {
	budget    int
	valueSize int
	arena     []byte
	used      int
	count     int

	slotRegion []byte
	slots      []uint64 // the top half of a hash, then a Ref
	shift      uint     // takes a hash to its first slot
}

var seed = maphash.MakeSeed()

// Hash is the hash that Find and Insert take.
func Hash(key []byte) uint64 { return maphash.Bytes(seed, key) }

// New returns a Set whose values have valueSize bytes, a multiple of eight.
func New(budget, valueSize int) *Set {
	budget = min(budget, maxBudget)
	s := &Set{budget: budget, valueSize: valueSize, arena: offheap.Alloc(budget + 64), used: word}
	s.resize(firstSlots)
	return s
}

// Size returns the bytes in use.
func (s *Set) Size() int { return s.used + len(s.slotRegion) }

// Room reports whether one more entry fits, with a key and blobs of size bytes
// in all (counting sixteen more for each blob). An empty Set makes room.
func (s *Set) Room(size int) bool {
	need := s.used + size + s.valueSize + 4*word
	slots := len(s.slotRegion)
	if s.crowded() {
		slots *= 3 // old and new, while it grows
	}
	if need+slots <= s.budget {
		return true
	}
	if s.count == 0 && need+64 > len(s.arena) {
		offheap.Free(s.arena)
		s.arena = offheap.Alloc(need + 64)
	}
	return s.count == 0
}

func (s *Set) crowded() bool { return s.count >= len(s.slots)/8*5 }

func (s *Set) resize(n int) {
	oldRegion, old := s.slotRegion, s.slots
	s.slotRegion = offheap.Alloc((n + 3) * word) // Prefetch looks three past the end
	s.slots, s.shift = offheap.View[uint64](s.slotRegion)[:n], uint(64-bits.TrailingZeros(uint(n)))
	for _, slot := range old {
		if slot != 0 {
			i := slot >> s.shift
			for s.slots[i] != 0 {
				i = (i + 1) & uint64(n-1)
			}
			s.slots[i] = slot
		}
	}
	offheap.Free(oldRegion)
}

// Prefetch is called before each key of a batch is used. It starts to fetch the
// slot of a key some way ahead, and the entry of one half as far, so that the
// wait for memory passes while the keys before them are dealt with.
func (s *Set) Prefetch(hashes []uint64, i int) {
	const ahead = 8
	if s.used < 256<<10 || len(hashes) < 2*ahead {
		return
	}
	if i == 0 { // the first keys have none before them
		for before := -2 * ahead; before < 0; before++ {
			s.Prefetch(hashes, before)
		}
	}
	last := len(hashes) - 1
	hash, shift := hashes[min(max(i+ahead, 0), last)], s.shift&63
	near := (*[4]uint64)(s.slots[hash>>shift:][:4]) // the key is nearly always in one of these
	slot := near[3]
	for _, earlier := range [3]uint64{near[2], near[1], near[0]} {
		if (earlier^hash)>>32 == 0 {
			slot = earlier
		}
	}
	entry := s.arena[int(Ref(slot))*word:]
	slots := s.slotRegion[hashes[min(i+2*ahead, last)]>>shift*word:]
	simd.Prefetch(&slots[0], &slots[3*word], &entry[0], &entry[63])
}

// probe returns key's Ref, or zero and the free slot where it belongs.
func (s *Set) probe(hash uint64, key []byte) (Ref, uint64) {
	for i := hash >> (s.shift & 63); ; i = (i + 1) & uint64(len(s.slots)-1) {
		slot := s.slots[i]
		if slot == 0 || (slot^hash)>>32 == 0 && bytes.Equal(s.Bytes(Ref(slot)), key) {
			return Ref(slot), i
		}
	}
}

// Find returns key's value, or nil.
func (s *Set) Find(hash uint64, key []byte) []byte {
	if ref, _ := s.probe(hash, key); ref != 0 {
		return s.value(ref, len(key))
	}
	return nil
}

// Insert returns key's value, adding the key if it is new. Call Room first.
func (s *Set) Insert(hash uint64, key []byte) []byte {
	if s.crowded() {
		s.resize(2 * len(s.slots))
	}
	ref, free := s.probe(hash, key)
	if ref == 0 {
		ref = s.block(len(key), 0)
		copy(s.Bytes(ref), key)
		clear(s.value(ref, len(key)))
		s.used += s.valueSize
		s.slots[free] = hash>>32<<32 | uint64(ref)
		s.count++
	}
	return s.value(ref, len(key))
}

func blockSize(size int) int { return (headerSize + size + word - 1) &^ (word - 1) }

func (s *Set) block(size int, blob uint32) Ref {
	at := s.used
	binary.LittleEndian.PutUint32(s.arena[at:], uint32(size)<<1|blob)
	s.used += blockSize(size)
	return Ref(at / word)
}

func (s *Set) value(ref Ref, keyLen int) []byte {
	return s.arena[int(ref)*word+blockSize(keyLen):][:s.valueSize]
}

// Blob sets size bytes aside, for what does not fit in a value. Call Room first.
func (s *Set) Blob(size int) Ref { return s.block(size, 1) }

// Bytes returns a blob or a key.
func (s *Set) Bytes(ref Ref) []byte {
	block := s.arena[int(ref)*word:]
	return block[headerSize:][:binary.LittleEndian.Uint32(block)>>1]
}

// All yields each key and its value in the order they came.
func (s *Set) All() iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		for at := word; at < s.used; {
			ref := Ref(at / word)
			key, isBlob := s.Bytes(ref), s.arena[at]&1 == 1
			if at += blockSize(len(key)); isBlob {
				continue
			}
			if at += s.valueSize; !yield(key, s.value(ref, len(key))) {
				return
			}
		}
	}
}

// Reset empties the Set.
func (s *Set) Reset() {
	clear(s.slots)
	s.used, s.count = word, 0
}

// Free gives the Set's memory back. It must not be used again.
func (s *Set) Free() {
	offheap.Free(s.arena)
	offheap.Free(s.slotRegion)
	*s = Set{}
}

// A Batch is some keys with their hashes, gathered so that a Set can prefetch them.
type Batch struct {
	Buf    []byte // append a key here, then call Add or Drop
	Hashes []uint64
	Rows   []int // where each key came from
	ends   []int
}

// Reset empties the Batch.
func (b *Batch) Reset() {
	b.Buf, b.Hashes, b.Rows, b.ends = b.Buf[:0], b.Hashes[:0], b.Rows[:0], append(b.ends[:0], 0)
}

// Add takes what was appended to Buf as the key of a row.
func (b *Batch) Add(row int) {
	b.Hashes = append(b.Hashes, Hash(b.Buf[b.ends[len(b.ends)-1]:]))
	b.Rows, b.ends = append(b.Rows, row), append(b.ends, len(b.Buf))
}

// Drop forgets what was appended to Buf.
func (b *Batch) Drop() { b.Buf = b.Buf[:b.ends[len(b.ends)-1]] }

// Key returns the i-th key.
func (b *Batch) Key(i int) []byte { return b.Buf[b.ends[i]:b.ends[i+1]] }
