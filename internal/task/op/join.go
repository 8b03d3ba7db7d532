package op

import (
	"cmp"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/task/expr"
	"relstream/internal/task/join"
	"relstream/internal/task/wire"
)

// Join is what the operators of one join agree on. Its rows are the key, and then each table's kept columns.
type Join struct {
	// Type is empty for a mapper that leaves it to its reducer, and then means inner there.
	Type   join.Type
	Tables int
	// Matches say how the columns of the keys meet.
	Matches  []expr.Match
	OmitsKey bool
	// Counted is set if the task's counters are to say how each table's rows fared.
	Counted bool
}

// joinedRow is what messages call a join's row.
const joinedRow = "joined row"

func (j *Join) kind() join.Type { return cmp.Or(j.Type, join.Inner) }

// keyed reports whether a joined row starts with its key. That of a semi or anti join is just its table's.
func (j *Join) keyed() bool { return !j.OmitsKey && !j.Type.Filters() }

func (j *Join) count(t *Task, counter string, n int64) {
	if j.Counted {
		t.Report.Counters[counter] += n
	}
}

// countMatched is for a verb alone, which explains a join in which nothing matched.
func (j *Join) countMatched(t *Task, n int64) {
	if t.Report.Supervised {
		j.count(t, join.MatchedCounter, n)
	}
}

// A JoinSide is one table of a join.
type JoinSide struct {
	Table     int // its place, from 0
	Key, Kept []*expr.Node
	Input     Operator
}

// A side is a JoinSide at work.
type side struct {
	expr.Compiler
	key      *wire.Key
	kept     *expr.Projection
	spells   bool // its spelling of a key may be the one that is written
	nullKeys int64
}

func (j *Join) compile(spec JoinSide) (s *side, err error) {
	s = &side{spells: j.keyed() && (spec.Table == 0 || j.Type.MergesKeys())}
	if s.key, err = wire.NewKey(&s.Compiler, spec.Key, j.Matches); err != nil {
		return nil, err
	}
	s.key.KeepNulls = true
	s.kept, err = s.Project(spec.Kept)
	return s, err
}

// isSpelled reports whether the last key has a spelling that matters.
func (s *side) isSpelled() bool { return len(s.key.Spelling) > 0 && s.spells }

// JoinKeys keys and tags one table's rows for a MergeJoin.
type JoinKeys struct {
	Join Join
	Side JoinSide
}

// Run implements Operator.
func (k *JoinKeys) Run(t *Task, consumer batch.Consumer) error {
	j, table := &k.Join, k.Side.Table
	s, err := j.compile(k.Side)
	if err != nil {
		return err
	}
	// Without a type, only the reducer knows whether rows with a null key are wanted.
	keepsNulls := j.Type == "" || j.Type.Joins(1<<table, j.Tables) != 0
	tag, nullTag := j.Type.Tag(table, false), j.Type.Tag(table, true)
	out := batch.NewBuilder(consumer)
	err = t.feed(k.Side.Input, out, func(rows *batch.Rows) error {
		for i := range rows.Len() {
			rows.Seek(i)
			line, isNull := s.key.Append(out.Buf, rows)
			if s.isSpelled() {
				line = append(line, s.key.Spelling...)
			}
			own := tag
			if isNull {
				own = nullTag
			}
			line = s.kept.Append(streaming.Append(batch.EndCell(line), own), rows)
			if s.Fault != nil {
				if err := t.reject(rows, i, &s.Compiler); err != nil {
					return err
				}
				continue
			}
			if isNull {
				s.nullKeys++
			}
			if !isNull || keepsNulls {
				out.Buf = line
				out.EndRow()
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	j.count(t, join.NullKeyCounter(table), s.nullKeys)
	return out.Flush()
}

// Inputs implements Operator.
func (k *JoinKeys) Inputs() []Operator { return []Operator{k.Side.Input} }

func (k *JoinKeys) String() string {
	text := "key for join by " + expr.Labels(k.Side.Key)
	if len(k.Side.Kept) > 0 {
		text += ", keeping " + expr.Labels(k.Side.Kept)
	}
	return text
}
