package verb

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"

	"relstream/internal/base/command"
	"relstream/internal/core/batch"
	"relstream/internal/task/ordering"
)

const maxRanges = 1000

// planRanges gives each reducer a range of keys, so that the parts are in order.
// The bounds come from a sample. A poor one costs balance, never the order.
func (s *Session) planRanges(ctx context.Context, p *plan, appendKey func([]byte, *batch.Rows) []byte) error {
	if p.Reducers == 1 {
		return nil
	} else if p.Reducers > maxRanges {
		return fmt.Errorf("order can use at most %d reducers", maxRanges)
	}
	p.Partitioner = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
	p.Properties = append(p.Properties, "mapreduce.partition.keypartitioner.options="+ordering.TokenOptions)

	keys := []string{ordering.AnyBound}
	takeKey := func(row *batch.Rows) {
		key := appendKey(nil, row)
		keys = append(keys, string(key[:min(len(key), ordering.LongestBound)]))
	}
	const leastSpots = 4096
	t, wanted := p.reads[0], ordering.KeysPerRange*p.Reducers
	lines, whole, ok := s.readSpots(t, int64(max(wanted, leastSpots)))
	// Where a row can take several lines, a line from the middle of the file says little.
	ok = ok && (whole || t.Exact || !t.Breaks) && visitRows(t, bytes.NewReader(lines), takeKey)
	// Where localrun chose the number itself, balance is not worth reading the table twice.
	mustBeEven := s.runner.Remote() != nil || s.reducers != 0
	switch {
	case ok && (whole || len(keys) >= wanted):
	case mustBeEven && !s.OneJob:
		p.needsBounds = true
		return nil
	case !ok:
		if err := s.visitHeads(ctx, t, takeKey); err != nil {
			return err
		}
	}
	slices.Sort(keys)
	for i := 1; i < p.Reducers; i++ {
		p.Mapper = append(p.Mapper, ordering.BoundFlag+keys[i*len(keys)/p.Reducers])
	}
	return nil
}

// findBounds runs a job that samples all of a complete plan's input, and gives the plan the bounds that it wrote.
func (s *Session) findBounds(ctx context.Context, p *plan) error {
	ranges := "--sample=" + strconv.Itoa(p.Reducers)
	job := &Job{
		Name: p.Name + " (sample)", Properties: slices.Clone(p.Properties), Inputs: p.Inputs, Reducers: 1,
		Mapper:  slices.Concat(p.Mapper, []string{ranges, "--input-size=" + strconv.FormatInt(sizeOf(p.reads...), 10)}),
		Reducer: []string{"order-reduce", ranges},
	}
	if err := s.shipLongCommands(job); err != nil {
		return err
	}
	if !s.DryRun {
		s.Say("sampling the keys, to share them evenly among the reducers")
	}
	bounds, err := s.runner.Prepare(ctx, job)
	bounds.Name = s.Scratch.NewName("bounds")
	p.Shipped, p.Mapper = append(p.Shipped, bounds), append(p.Mapper, command.ArgsFileFlag+bounds.Name)
	return err
}
