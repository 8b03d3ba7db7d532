package join

import (
	"errors"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/base/phrase"
	"relstream/internal/core/batch"
	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/format/delimited"
	"relstream/internal/task/expr"
	"relstream/internal/task/operator"
)

// An Output finishes joined rows: as they are, or through --columns.
type Output struct {
	Type  Type
	noKey bool

	op       *operator.Operator
	list     expr.List
	labels   []string
	types    []value.Type
	compiler *expr.Compiler
	columns  *expr.Projection
	line     []byte
	row      batch.Rows
}

// NewOutput returns an Output that writes to op's.
func NewOutput(op *operator.Operator) *Output { return &Output{op: op} }

// Flags returns the flags that shape the output.
func (o *Output) Flags() []cli.Flag {
	return []cli.Flag{
		o.Type.Flag(),
		command.Func("columns", "print this `LIST`, by position in the joined row: the key, then each table's kept columns", func(text string) (err error) {
			o.list, err = expr.ParseList(text)
			return err
		}),
		command.Bool(&o.noKey, "no-key", "leave the key out of the joined row"),
		command.Func("labels", "`NAMES` for the joined row's columns, between commas", func(text string) error {
			o.labels = append(o.labels, ident.Split(text)...)
			return nil
		}),
		command.Func("row-types", "the `TYPES` of the joined row's columns, between commas", func(text string) error {
			types, err := value.ParseTypes(text, 2*delimited.MaxColumns)
			o.types = append(o.types, types...)
			return err
		}),
	}
}

// Keyed reports whether a joined row starts with its key.
func (o *Output) Keyed() bool { return !o.noKey && !o.Type.Filters() }

// AsJoined reports whether joined rows are printed as they are, so that End is only EndLine.
func (o *Output) AsJoined() bool { return o.list == nil }

// End finishes the joined row that was appended to the output's Buf from start.
// If it has no key, it starts with a tab.
func (o *Output) End(start int, keyed bool) error {
	out := o.op.Out
	if !keyed && len(out.Buf) > start {
		out.Buf = append(out.Buf[:start], out.Buf[start+1:]...)
	}
	if o.list != nil {
		return o.project(start)
	}
	out.EndLine()
	return nil
}

func (o *Output) project(start int) (err error) {
	out := o.op.Out
	o.line = append(o.line[:0], out.Buf[start:]...)
	out.Buf = out.Buf[:start]
	o.row.SetLine(o.line)
	if o.compiler == nil {
		layout := &delimited.Layout{Width: o.row.Width, Types: o.types}
		if len(o.labels) == layout.Width {
			layout.Names = o.labels
		}
		o.compiler = &expr.Compiler{Schema: expr.NewSchema("the joined row", layout)}
		if o.columns, err = o.compiler.ProjectList(o.list); err != nil {
			return err
		}
	}
	if o.row.Width != len(o.compiler.Schema.Columns) {
		return errors.New("the joined rows differ in width; check --widths")
	}
	if out.Buf = o.columns.Append(out.Buf, &o.row); o.compiler.Fault != nil {
		out.Buf = out.Buf[:start]
		return o.op.Reject(func() string { return "the joined row " + phrase.Excerpt(o.line) }, o.compiler.TakeFault())
	}
	out.EndLine()
	return nil
}

// Padding stands in for a row of width kept columns.
func Padding(width int) []byte { return []byte(strings.Repeat("\t", width)) }

// Widths is how many columns each table keeps.
type Widths []int

// Set reads numbers between commas.
func (w *Widths) Set(text string) error {
	for field := range strings.SplitSeq(text, ",") {
		n, err := strconv.Atoi(field)
		if *w = append(*w, n); err != nil || n < 0 || n > 2*delimited.MaxColumns || len(*w) > MaxTables {
			return errors.New("want a number for each table, such as 2,3")
		}
	}
	return nil
}

func (w Widths) String() string {
	fields := make([]string, len(w))
	for i, n := range w {
		fields[i] = strconv.Itoa(n)
	}
	return strings.Join(fields, ",")
}
