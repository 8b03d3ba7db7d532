package aggregate

import (
	"errors"

	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/core/keyset"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
)

// A function is an aggregate. It has an accumulator or a collector.
type function struct {
	// keeps names the state. Calls with the same argument share one, as sum and avg do.
	keeps          string
	newAccumulator func(*space) accumulator
	newCollector   func() collector
	// resultType gives the type of a column of results, if that depends on the argument's.
	resultType func(arg value.Type) value.Type

	ranks      bool // it orders its argument
	numeric    bool // its collector gets numbers, in their order
	streams    bool // its result can be of any length, so it is written as it is worked out
	sortsTwice bool // its collector needs the spare sort
}

// functions has each of expr.Aggregates, and with " distinct" after its name those that take that word.
var functions = map[string]*function{
	"count":          {keeps: "count", newAccumulator: newCount},
	"sum":            {keeps: "sum", newAccumulator: newSum},
	"avg":            {keeps: "sum", newAccumulator: newSum},
	"min":            {keeps: "min", newAccumulator: newMin, resultType: same, ranks: true},
	"max":            {keeps: "max", newAccumulator: newMax, resultType: same, ranks: true},
	"median":         {keeps: "median", newCollector: newMedian, numeric: true},
	"count distinct": {keeps: "distinct", newCollector: newDistinctCount},
	"list":           {keeps: "list", newCollector: newList, resultType: value.Type.Listed, streams: true},
	"list distinct": {
		keeps: "set", newCollector: newDistinctList, resultType: value.Type.Listed, streams: true, sortsTwice: true,
	},
}

func same(t value.Type) value.Type { return t }

// An accumulator keeps a state of fixed size for each group, which starts as zero bytes.
type accumulator interface {
	// size is that of the state, a multiple of eight.
	size() int
	// compile prepares a mapper to evaluate.
	compile(c *expr.Compiler, arg *expr.Node) error
	// evaluate works out the current row's operand, and returns how much room in blobs adding it may take.
	evaluate(row *batch.Rows) int
	// add takes the last operand into a state.
	add(state []byte)
	// appendPartial appends a state as cells.
	appendPartial(dst, state []byte) []byte
	// merge takes into a state the cells that start partial, and returns the others.
	merge(state, partial []byte) (rest []byte, err error)
	// result returns the expression of a call's value for whatever state then holds.
	result(call *expr.Node, state []byte) expr.Expr
}

// A collector needs all values of a group, in order.
type collector interface {
	// compile returns a mapper's way to append a row's value, or nothing for null.
	compile(c *expr.Compiler, arg *expr.Node) (encoder, error)
	// finish reads all of a group's values. If its function streams, it writes the result into the current cell.
	finish(values *sortedValues, out *batch.Builder)
	// result returns the expression of what finish found.
	result() expr.Expr
}

type encoder func(dst []byte, row *batch.Rows) []byte

// errForeign is an accumulator's error for cells that are not its own.
var errForeign = errors.New("not a partial result")

// A space holds what does not fit into states, for as long as they last.
type space struct {
	blobs interface {
		Blob(size int) keyset.Ref
		Bytes(keyset.Ref) []byte
	}
	overflow decimal.Overflow
	// judgesOrder is set where no verb will look at what all mappers saw of an ordered column.
	judgesOrder bool
}
