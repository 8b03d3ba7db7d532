package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docker/go-units"

	"relstream/internal/base/phrase"
	"relstream/internal/query/catalog"
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

// The percentages of a memory budget that are best given to a stage's tasks. The rest is for the shuffle's sort.
const (
	BroadcastShare = 95
	groupingShare  = 60
	countingShare  = 50
)

// A Stage is the part of a plan that one Streaming job runs.
type Stage struct {
	Number int // from 1
	Inputs []*Input
	// Copies are the tables that each mapper loads whole.
	Copies []*Input
	// Reduce is nil for a stage without a shuffle, and Combine for one without a combiner.
	Combine, Reduce op.Operator
	// Key says, for people, what rows are shuffled by.
	Key    string
	Spread Spread
	// Size is about how many bytes the mappers read.
	Size int64
	// MapperShare is zero if the tasks hold little.
	MapperShare int

	// Ranked are the expressions whose tallies must be judged once all mappers have ended.
	Ranked []*expr.Node
	// Reported is the join whose counters the stage has, or nil.
	Reported *Join

	isSorted bool
}

// An Input is a table or an earlier stage, and what a mapper does with its rows.
type Input struct {
	Table *catalog.Table
	From  *Stage
	// Scan is the leaf of Map. That of a table is filled in once the table has been placed.
	Scan *op.Scan
	Map  op.Operator
}

// A Spread is how a stage's keys may be shared among reducers.
type Spread int

// The spreads.
const (
	ByHash Spread = iota
	// InRanges keeps the parts in order.
	InRanges
	// OneKey is for rows that all have the same, so that any other reducer would be idle.
	OneKey
	// OneReducer is for an operator that must see all rows.
	OneReducer
)

// then adds an operator, which next makes for an input, to the end of the stage.
func (s *Stage) then(next func(rows op.Operator) op.Operator) *Stage {
	if s.Reduce != nil {
		s.Reduce = next(s.Reduce)
		return s
	}
	for _, input := range s.Inputs {
		input.Map = next(input.Map)
	}
	return s
}

// shuffle ends the map phase, whose operators now write keyed lines.
func (s *Stage) shuffle(key string, reduce op.Operator) *Stage {
	s.Key, s.Reduce = key, reduce
	return s
}

// take adds the mappers of a stage that has no shuffle.
func (s *Stage) take(other *Stage) {
	s.Inputs, s.Copies = append(s.Inputs, other.Inputs...), append(s.Copies, other.Copies...)
	s.Size, s.Reported = s.Size+other.Size, cmp.Or(s.Reported, other.Reported)
}

// Tables returns those that are the job's input.
func (s *Stage) Tables() []*catalog.Table { return tablesOf(s.Inputs) }

// AllTables returns the Tables and those that are copied.
func (s *Stage) AllTables() []*catalog.Table { return tablesOf(slices.Concat(s.Inputs, s.Copies)) }

func tablesOf(inputs []*Input) []*catalog.Table {
	var tables []*catalog.Table
	for _, input := range inputs {
		if input.Table != nil {
			tables = append(tables, input.Table)
		}
	}
	return tables
}

// Explain describes some stages for people.
func Explain(stages []*Stage) string {
	var text strings.Builder
	for _, s := range stages {
		text.WriteString(s.Name() + "\n" + phrase.Indent(s.explain()))
	}
	return text.String()
}

func (s *Stage) explain() string {
	var names []string
	var mappers string
	for _, input := range s.Inputs {
		names, mappers = append(names, input.Scan.Table), mappers+op.Tree(input.Map)
	}
	for _, input := range s.Copies {
		names = append(names, input.Scan.Table+" (copied to each mapper)")
	}
	text := fmt.Sprintf("inputs: %s\nestimated size: %s\nmap:\n%sshuffle key: %s\n",
		strings.Join(names, ", "), units.HumanSizeWithPrecision(float64(s.Size), 3),
		phrase.Indent(mappers), s.describeKey())
	if s.Combine != nil {
		text += "combine:\n" + phrase.Indent(op.Tree(s.Combine))
	}
	if s.Reduce != nil {
		text += "reduce:\n" + phrase.Indent(op.Tree(s.Reduce))
	}
	return text
}

func (s *Stage) describeKey() string {
	key := strings.Join(strings.Fields(s.Key), " ")
	switch {
	case s.Reduce == nil:
		return "none, as there is no shuffle"
	case s.Spread == OneKey:
		return "one for all rows"
	case s.Spread == OneReducer:
		return key + ", to one reducer"
	case s.Spread == InRanges:
		return key + ", in ranges"
	}
	return key
}
