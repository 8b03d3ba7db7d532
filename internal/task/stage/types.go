package stage

import (
	"relstream/internal/format/lines"
	"relstream/internal/format/text"
	"relstream/internal/format/tsv"
	"relstream/internal/task/op"
)

// shippable has a value of each operator and format that a stage may hold.
var shippable = []any{
	&op.Aggregate{},
	&op.Bounds{},
	&op.Concatenate{},
	&op.CountRows{},
	&op.Distinct{},
	&op.Filter{},
	&op.HashJoin{},
	&op.Invert{},
	&op.InvertKeys{},
	&op.JoinKeys{},
	&op.Limit{},
	&op.MergeJoin{},
	&op.PartialAggregate{},
	&op.Project{},
	&op.SampleKeys{},
	&op.Scan{},
	&op.Sort{},
	&op.SortKeys{},

	lines.Interim{},
	lines.Shuffle{},
	&text.Format{},
	tsv.Format{},
}
