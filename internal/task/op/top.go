package op

import (
	"bytes"
	"encoding/binary"

	"relstream/internal/core/keyset"
	"relstream/internal/core/offheap"
)

// A top keeps the least values of each group. When its memory is full it writes
// them out and starts again, which costs the reducer work but not its answer.
type top struct {
	limit int
	set   *keyset.Set
	write func(group, value []byte)
}

// A heap has its greatest value first. Its blob is a list of places.
type heap struct {
	blob keyset.Ref
	size uint32
}

// A place is the Ref of a value's blob above its length.
type place uint64

const placeSize = 8

func newTop(limit, budget int, write func(group, value []byte)) *top {
	return &top{limit: limit, set: keyset.New(budget, 8), write: write}
}

func (t *top) at(h *heap, i int) place {
	return place(binary.LittleEndian.Uint64(t.set.Bytes(h.blob)[i*placeSize:]))
}

func (t *top) put(h *heap, i int, p place) {
	binary.LittleEndian.PutUint64(t.set.Bytes(h.blob)[i*placeSize:], uint64(p))
}

func (t *top) value(p place) []byte { return t.set.Bytes(keyset.Ref(p >> 32))[:uint32(p)] }

// store copies a value into a blob, reusing old's if that is large enough.
func (t *top) store(value []byte, old place) place {
	blob := keyset.Ref(old >> 32)
	if blob == 0 || len(t.set.Bytes(blob)) < len(value) {
		blob = t.set.Blob(len(value) + 8)
	}
	return place(blob)<<32 | place(copy(t.set.Bytes(blob), value))
}

func (t *top) offer(group, value []byte) {
	hash, held := keyset.Hash(group), 0
	if found := t.set.Find(hash, group); found != nil {
		h := offheap.At[heap](found)
		held = int(h.size)
		if held == t.limit && bytes.Compare(value, t.value(t.at(h, 0))) >= 0 {
			return
		}
	}
	if t.limit == 0 {
		return
	}
	for !t.set.Room(len(group) + len(value) + 2*placeSize*(held+1) + 48) {
		t.flush()
		held = 0
	}
	if h := offheap.At[heap](t.set.Insert(hash, group)); held < t.limit {
		t.push(h, value)
	} else {
		t.replaceGreatest(h, value)
	}
}

func (t *top) push(h *heap, value []byte) {
	i := int(h.size)
	if old := h.blob; i&(i-1) == 0 { // the list doubles at each power of two
		h.blob = t.set.Blob(placeSize * max(2*i, 1))
		if i > 0 {
			copy(t.set.Bytes(h.blob), t.set.Bytes(old))
		}
	}
	h.size++
	for ; i > 0 && bytes.Compare(t.value(t.at(h, (i-1)/2)), value) < 0; i = (i - 1) / 2 {
		t.put(h, i, t.at(h, (i-1)/2))
	}
	t.put(h, i, t.store(value, 0))
}

func (t *top) replaceGreatest(h *heap, value []byte) {
	p, i := t.store(value, t.at(h, 0)), 0
	for child := 1; child < int(h.size); i, child = child, 2*child+1 {
		if child+1 < int(h.size) && bytes.Compare(t.value(t.at(h, child)), t.value(t.at(h, child+1))) < 0 {
			child++
		}
		if bytes.Compare(t.value(t.at(h, child)), value) <= 0 {
			break
		}
		t.put(h, i, t.at(h, child))
	}
	t.put(h, i, p)
}

func (t *top) flush() {
	for group, state := range t.set.All() {
		h := offheap.At[heap](state)
		for i := range int(h.size) {
			t.write(group, t.value(t.at(h, i)))
		}
	}
	t.set.Reset()
}
