package extsort

import "bytes"

// Values sorts the values of one key group after another. Most groups are tiny,
// and are sorted by insertion as they come; the others go to a Sorter.
type Values struct {
	text  []byte
	few   []value
	next  int
	many  *Sorter
	large bool // the group is in many
}

type value struct {
	prefix     uint64
	start, end uint32
}

const (
	fewValues = 24
	fewBytes  = 16 << 10
)

// NewValues returns a Values that holds about budget bytes.
func NewValues(budget int) *Values {
	return &Values{text: make([]byte, 0, fewBytes+slack), few: make([]value, 0, fewValues), many: NewSorter(budget)}
}

// Reset starts a group.
func (v *Values) Reset() { v.text, v.few, v.next, v.large = v.text[:0], v.few[:0], 0, false }

// Add copies a value in.
func (v *Values) Add(next []byte) {
	text, few := v.text, v.few
	start := len(text)
	if v.large || len(few) == fewValues || start+len(next) > fewBytes {
		v.addToMany(next)
		return
	}
	text = appendShort(text, next)
	added, i := value{prefix(text[start:]), uint32(start), uint32(len(text))}, len(few)
	few = few[:i+1]
	for ; i > 0 && few[i-1].prefix >= added.prefix; i-- {
		before := few[i-1]
		if before.prefix == added.prefix && bytes.Compare(text[before.start:before.end], text[start:]) <= 0 {
			break
		}
		few[i] = few[i-1]
	}
	few[i] = added
	v.text, v.few = v.text[:len(text)], v.few[:len(few)]
}

func (v *Values) addToMany(next []byte) {
	if !v.large {
		v.many.Reset()
		for _, early := range v.few {
			v.many.Add(v.text[early.start:early.end], int(early.end-early.start))
		}
		v.few, v.large = v.few[:0], true
	}
	v.many.Add(next, len(next))
}

// Sort ends the adding and starts the reading.
func (v *Values) Sort() {
	if v.large {
		v.many.Sort()
	}
}

// Next returns the group's next value in byte order, valid until the next call.
func (v *Values) Next() ([]byte, bool) {
	if v.next < len(v.few) {
		next := v.few[v.next]
		v.next++
		return v.text[next.start:next.end], true
	} else if !v.large {
		return nil, false
	}
	next, _, ok := v.many.Next()
	return next, ok
}

// Err returns the first failure to spill or to read a spill back.
func (v *Values) Err() error { return v.many.Err() }
