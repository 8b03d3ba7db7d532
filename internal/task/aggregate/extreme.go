package aggregate

import (
	"bytes"
	"unsafe"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/keyset"
	"relstream/internal/core/offheap"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
	"relstream/internal/task/ordering"
)

// An extreme is min or max. It keeps the best value so far in a blob, as value.AppendRanked writes it.
type extreme struct {
	*space
	wantsLeast bool
	label      string
	arg        expr.ValueFunc
	order      *ordering.Column
	operand    []byte    // empty for null
	texts      [2][]byte // for value.Unrank
}

type extremeState struct {
	blob keyset.Ref // zero while there is no value
	size uint32
}

func newMin(s *space) accumulator { return &extreme{space: s, wantsLeast: true} }
func newMax(s *space) accumulator { return &extreme{space: s} }

func (*extreme) size() int { return int(unsafe.Sizeof(extremeState{})) }

func (a *extreme) ordered() *ordering.Column { return a.order }

func (a *extreme) compile(c *expr.Compiler, arg *expr.Node) error {
	e, err := c.Compile(arg)
	a.arg, a.order = c.Ranked(e), ordering.NewColumn(e)
	return err
}

func (a *extreme) evaluate(row *batch.Rows) int {
	a.operand = a.operand[:0]
	if v := a.arg(row); v.Kind != value.Null {
		a.order.Note(v)
		a.operand = value.AppendRanked(a.operand, v)
	}
	return 2*len(a.operand) + 32
}

func (a *extreme) add(state []byte) { a.offer(offheap.At[extremeState](state), a.operand) }

// best returns the ranked value of a state, or nothing.
func (a *extreme) best(s *extremeState) []byte {
	if s.blob == 0 {
		return nil
	}
	return a.blobs.Bytes(s.blob)[:s.size]
}

// offer keeps a ranked value if it beats the best so far.
func (a *extreme) offer(s *extremeState, ranked []byte) {
	if len(ranked) == 0 {
		return
	}
	if s.blob == 0 {
		s.blob = a.blobs.Blob(len(ranked))
	} else if isLess := bytes.Compare(ranked, a.best(s)) < 0; isLess != a.wantsLeast {
		return
	} else if len(ranked) > len(a.blobs.Bytes(s.blob)) {
		s.blob = a.blobs.Blob(len(ranked) * 3 / 2)
	}
	s.size = uint32(copy(a.blobs.Bytes(s.blob), ranked))
}

func (a *extreme) appendPartial(dst, state []byte) []byte {
	return batch.EndCell(append(dst, a.best(offheap.At[extremeState](state))...))
}

func (a *extreme) merge(state, partial []byte) ([]byte, error) {
	ranked, rest := streaming.Cut(partial)
	s := offheap.At[extremeState](state)
	if a.judgesOrder && len(ranked) > 0 && s.blob != 0 {
		if err := a.checkKinds(ranked, a.best(s)); err != nil {
			return nil, err
		}
	}
	a.offer(s, ranked)
	return rest, nil
}

// checkKinds refuses a placeholder beside a number or date, of which each mapper may have seen one only.
func (a *extreme) checkKinds(one, other []byte) error {
	text, typed := value.Unrank(one, &a.texts[0]), value.Unrank(other, &a.texts[1])
	if text.Kind != value.Text {
		text, typed = typed, text
	}
	if text.Kind == value.Text && typed.Kind != value.Text && len(text.Text) > 0 && value.IsPlaceholder(text.Text) {
		return ordering.PlaceholderAmongNumbers(a.label, text.Text)
	}
	return nil
}

func (a *extreme) result(call *expr.Node, state []byte) expr.Expr {
	a.label = call.Args[0].Text()
	s := offheap.At[extremeState](state)
	return expr.ValueExpr(value.Type{}, func(*batch.Rows) value.Value { return value.Unrank(a.best(s), &a.texts[0]) })
}
