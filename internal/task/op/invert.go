package op

import (
	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/extsort"
	"relstream/internal/core/value"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/expr"
	"relstream/internal/task/wire"
)

// InvertKeys makes a key and a value of each row for an Invert. A null value is left empty.
type InvertKeys struct {
	Key, Value *expr.Node
	Input      Operator
}

// Run implements Operator.
func (v *InvertKeys) Run(t *Task, consumer batch.Consumer) error {
	c := new(expr.Compiler)
	exprs, err := c.CompileAll([]*expr.Node{v.Key, v.Value})
	if err != nil {
		return err
	}
	by, listed := exprs[0], exprs[1]
	p := &pairer{compiler: c, by: by, listed: listed, key: wire.KeyOf(by), out: batch.NewBuilder(consumer)}
	if err := t.feed(v.Input, p.out, func(rows *batch.Rows) error { return p.pairAll(t, rows) }); err != nil {
		return err
	}
	t.Report.Counters["rows with a null key"] += p.nullKeys
	t.Report.Counters["null values skipped"] += p.nullValues
	return p.out.Flush()
}

// Inputs implements Operator.
func (v *InvertKeys) Inputs() []Operator { return []Operator{v.Input} }

func (v *InvertKeys) String() string { return "key " + v.Value.Label + " by " + v.Key.Label }

// A pairer is InvertKeys at work.
type pairer struct {
	compiler   *expr.Compiler
	by, listed expr.Expr
	key        *wire.Key
	out        *batch.Builder

	nullKeys, nullValues int64
}

func (p *pairer) pairAll(t *Task, rows *batch.Rows) error {
	keyColumn, keys := p.by.Column()
	valueColumn, values := p.listed.Column()
	out := p.out
	mayCopy := keys != nil && values != nil && values.CopiesValues() && !rows.NeedsEscapes
	for i := range rows.Len() {
		rows.Seek(i)
		if mayCopy {
			if k, v := rows.Field(keyColumn), rows.Field(valueColumn); keys.IsOwnKey(k) && !values.IsNull(v) {
				out.Buf = batch.EndCell(streaming.Append(batch.EndCell(streaming.Append(out.Buf, k)), v))
				out.EndRow()
				continue
			}
		}
		if err := p.pair(t, rows, i); err != nil {
			return err
		}
	}
	return nil
}

func (p *pairer) pair(t *Task, rows *batch.Rows, i int) error {
	line, keyIsNull := p.key.Append(p.out.Buf, rows)
	text := p.listed.Bytes(rows)
	if p.compiler.Fault != nil {
		return t.reject(rows, i, p.compiler)
	}
	if keyIsNull {
		p.nullKeys++
	}
	line = batch.EndCell(append(line, p.key.Spelling...))
	if text == nil {
		p.nullValues++
	} else {
		line = value.AppendText(line, text)
	}
	p.out.Buf = batch.EndCell(line)
	p.out.EndRow()
	return nil
}

// Invert makes a row of each key and the list of its values, in byte order.
type Invert struct{}

// Run implements Operator.
func (*Invert) Run(t *Task, consumer batch.Consumer) error {
	out, values := batch.NewBuilder(consumer), extsort.NewValues(t.Memory)
	var key wire.Spellings
	return t.eachGroup(out, func() error {
		key.Start(t.Groups.Key())
		if err := sortValues(t.Groups, &key, values); err != nil {
			return err
		}
		out.Buf = batch.EndCell(key.AppendColumns(out.Buf))
		aggregate.WriteList(out, values)
		if err := values.Err(); err != nil {
			return err
		}
		out.EndCell()
		out.EndRow()
		return nil
	})
}

// Inputs implements Operator.
func (*Invert) Inputs() []Operator { return nil }

func (*Invert) String() string { return "list values" }

func (*Invert) holdsRows() {}

// sortValues sorts the values of a group, and gathers how they spell its key.
func sortValues(group *streaming.Groups, key *wire.Spellings, values *extsort.Values) error {
	values.Reset()
	for line, ok := group.Value(); ok; line, ok = group.Value() {
		values.Add(key.Take(line))
	}
	values.Sort()
	return key.Finish()
}
