package op

import (
	"bytes"
	"cmp"
	"strconv"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/extsort"
	"relstream/internal/task/expr"
	"relstream/internal/task/ordering"
	"relstream/internal/task/wire"
)

// NoLimit is the limit of a sort that keeps all rows.
const NoLimit = -1

// Order is how rows are sorted. Those that tie are in byte order.
type Order struct {
	By []ordering.Term
	// Limit is how many rows are kept of each group of Per, or NoLimit.
	Limit int
	Per   []*expr.Node
}

// IsLimited reports whether only the first rows are kept.
func (o *Order) IsLimited() bool { return o.Limit != NoLimit }

func (o *Order) String() string {
	text := "by " + cmp.Or(ordering.Describe(o.By), "the whole row")
	if o.IsLimited() {
		text += ", first " + strconv.Itoa(o.Limit)
	}
	if len(o.Per) > 0 {
		text += " per " + expr.Labels(o.Per)
	}
	return text
}

// SortKeys keys rows for a Sort. With a limit, it passes on only those that can still be among the first.
type SortKeys struct {
	Order   Order
	Columns []*expr.Node
	// Bounds are the last keys of all reducers' ranges but the last. They may be the lines of BoundsFile instead.
	Bounds     []string
	BoundsFile string
	Input      Operator
}

// Run implements Operator.
func (s *SortKeys) Run(t *Task, consumer batch.Consumer) (err error) {
	k := &sortKeyer{out: batch.NewBuilder(consumer)}
	if k.ranges, err = ordering.NewRanges(s.Bounds, s.BoundsFile); err != nil {
		return err
	}
	if k.key, err = ordering.NewKey(&k.Compiler, s.Order.By, s.Order.Per); err != nil {
		return err
	}
	if k.columns, err = k.Project(s.Columns); err != nil {
		return err
	}
	if s.Order.IsLimited() {
		k.top, k.limit = newTop(s.Order.Limit, t.Memory, k.writeRanked), strconv.Itoa(s.Order.Limit)+":"
		defer k.top.set.Free()
	}
	if err := t.feed(s.Input, k.out, func(rows *batch.Rows) error { return k.keyAll(t, rows) }); err != nil {
		return err
	}
	if k.top != nil {
		k.top.flush()
	}
	if err := ordering.Report(k.key.Columns, t.Report); err != nil {
		return err
	}
	return k.out.Flush()
}

// Inputs implements Operator.
func (s *SortKeys) Inputs() []Operator { return []Operator{s.Input} }

func (s *SortKeys) String() string { return "key for sort " + s.Order.String() }

func (*SortKeys) holdsRows() {}

// A sortKeyer is SortKeys at work.
type sortKeyer struct {
	expr.Compiler
	key     *ordering.Key
	columns *expr.Projection
	ranges  *ordering.Ranges
	out     *batch.Builder

	top   *top   // nil without a limit
	limit string // what starts a rank

	group, rank []byte // of the current row
}

func (k *sortKeyer) keyAll(t *Task, rows *batch.Rows) error {
	for i := range rows.Len() {
		rows.Seek(i)
		k.group = append(k.key.Group.AppendSorted(k.group[:0], rows), k.key.Group.Spelling...)
		k.rank = append(k.rank[:0], k.limit...)
		if rows.IsLong() {
			k.rank = k.key.AppendStart(k.rank, rows, ordering.LongestBound)
		} else {
			k.rank = k.key.Append(k.rank, rows)
		}
		switch {
		case k.Fault != nil:
			if err := t.reject(rows, i, &k.Compiler); err != nil {
				return err
			}
		case rows.IsLong():
			k.writeLong(rows)
		case k.top != nil:
			k.rank = k.columns.Append(batch.EndCell(k.rank), rows)
			k.top.offer(k.group, batch.Unended(k.rank))
		default:
			key := batch.EndCell(streaming.Append(k.ranges.AppendToken(k.out.Buf, k.rank), k.rank))
			k.out.Buf = k.columns.Append(batch.EndCell(key), rows)
			k.out.EndRow()
		}
	}
	return nil
}

func (k *sortKeyer) writeRanked(group, rankAndRow []byte) {
	k.out.Buf = k.ranges.AppendToken(k.out.Buf, group)
	k.out.Add(group)
	k.out.Add(rankAndRow)
	k.out.EndRow()
}

// writeLong writes a row that is too long to hold twice, and so is never pruned.
func (k *sortKeyer) writeLong(row *batch.Rows) {
	out := k.out
	if k.top == nil {
		out.Buf = k.ranges.AppendToken(out.Buf, k.rank)
		k.key.Write(out, row)
		out.EndCell()
	} else {
		out.Buf = k.ranges.AppendToken(out.Buf, k.group)
		out.Add(k.group)
		out.Buf = append(out.Buf, k.limit...)
		k.key.Write(out, row)
	}
	out.EndCell()
	k.columns.Write(out, row)
	out.EndRow()
}

// Sort passes on, in order, the rows that SortKeys keyed.
type Sort struct {
	// Limit is that of the Order.
	Limit int
}

// Run implements Operator.
func (s *Sort) Run(t *Task, consumer batch.Consumer) error {
	out, values := batch.NewBuilder(consumer), extsort.NewValues(t.Memory)
	var group wire.Spellings
	return t.eachGroup(out, func() error {
		group.Start(nil)
		if err := sortValues(t.Groups, &group, values); err != nil {
			return err
		}
		for kept := 0; kept != s.Limit; kept++ {
			line, ok := values.Next()
			if !ok {
				break
			}
			rank, row := streaming.Cut(line)
			if len(rank) == len(line) || !s.fits(rank) {
				return wire.Foreign("order-map (see --limit)", t.Groups.Key(), line)
			}
			out.Add(row)
			out.EndRow()
		}
		return values.Err()
	})
}

// fits reports whether the mapper that wrote a rank kept all the rows that the limit needs.
func (s *Sort) fits(rank []byte) bool {
	if s.Limit == NoLimit {
		return len(rank) == 0
	}
	own, _, _ := bytes.Cut(rank, []byte{':'})
	kept, ok := wire.Count(own)
	return ok && kept >= int64(s.Limit)
}

// Inputs implements Operator.
func (*Sort) Inputs() []Operator { return nil }

func (s *Sort) String() string {
	if s.Limit == NoLimit {
		return "sort"
	}
	return "sort, first " + strconv.Itoa(s.Limit)
}

func (*Sort) holdsRows() {}
