package check

import (
	"fmt"
	"slices"

	"relstream/localrun/internal/engine"
	"relstream/localrun/internal/input"
	"relstream/localrun/internal/jobconf"
)

// A variant is one way of running a job.
type variant struct {
	description string
	assumption  string // that a job makes if this variant changes its result
	properties  []string
}

func (v variant) flags() []string {
	var flags []string
	for _, property := range v.properties {
		flags = append(flags, "-D", property)
	}
	return flags
}

const (
	assumesRepeatable = "The job assumes that it runs only once: it is not deterministic " +
		"(random numbers, the time, a task id?), and Hadoop reruns tasks."
	assumesOrder = "The job assumes that the values of a key arrive in a certain order. " +
		"Hadoop sorts by key alone and gives values in any order."
	assumesSplits = "The job assumes a certain cut into splits, " +
		"as when a mapper skips its first line or carries state from line to line. " +
		"Hadoop starts a mapper for each split, anywhere in a file."
	assumesCombiner = "The job assumes that the combiner runs a certain number of times. " +
		"Hadoop may run it zero, one or many times, on any part of a key's values."
	assumesReducers = "The job assumes that one reducer sees all keys. If it must, fix that with -numReduceTasks 1."
)

// baseline is the job as given, but with no combiner: what the mapper and reducer mean by themselves.
func baseline(job *jobconf.Job) variant {
	if job.Combiner.Present() {
		return variant{properties: []string{jobconf.CombinerRunsProperty + "=" + string(jobconf.Never)}}
	}
	return variant{}
}

// variantsOf changes one thing at a time, so that a difference has one cause.
func variantsOf(job *jobconf.Job, first variant, result engine.Result) ([]variant, error) {
	var variants []variant
	add := func(description, assumption string, properties ...string) {
		variants = append(variants, variant{description, assumption, slices.Concat(first.properties, properties)})
	}
	add("the same run again", assumesRepeatable)
	if job.Reducers > 0 {
		for _, order := range []jobconf.ValueOrder{jobconf.Sorted, jobconf.Reversed, jobconf.Shuffled} {
			add("values in "+string(order)+" order", assumesOrder, jobconf.ValueOrderProperty+"="+string(order))
		}
	}
	cuts, err := otherCuts(job.Input)
	if err != nil {
		return nil, err
	}
	for _, c := range cuts {
		add(fmt.Sprintf("the input in %d splits", c.splits), assumesSplits, c.properties...)
	}
	if job.Reducers > 0 && !job.ReducersFixed {
		for _, n := range []int{2, 3, 7} {
			add(fmt.Sprintf("%d reducers", n), assumesReducers, fmt.Sprintf("mapreduce.job.reduces=%d", n))
		}
	}
	if !job.Combiner.Present() {
		return variants, nil
	}
	first = variant{}
	runs := func(r jobconf.CombinerRuns) string { return jobconf.CombinerRunsProperty + "=" + string(r) }
	add("the combiner run once instead of zero times", assumesCombiner, runs(jobconf.Once))
	records := result.Counters[engine.Framework][engine.MapOutput]
	unevenSpills := []int64{records/12 + 2, records/5 + 2, records*2/3 + 1}
	for _, size := range slices.Compact(unevenSpills) {
		add(fmt.Sprintf("the combiner run many times instead of zero, on spills of %d records", size), assumesCombiner,
			runs(jobconf.Many), fmt.Sprintf("%s=%d", jobconf.SpillProperty, size))
	}
	return variants, nil
}

type cut struct {
	splits     int
	properties []string
}

// otherCuts returns a few ways to split the input that differ from the job's own.
// They leave split.minsize alone, since that is how a job asks for whole files.
func otherCuts(spec input.Spec) ([]cut, error) {
	own, err := spec.Splits()
	if err != nil {
		return nil, err
	}
	var total int64
	sizes := map[string]int64{}
	for _, split := range own {
		total, sizes[split.Path] = total+split.Length, max(sizes[split.Path], split.Start+split.Length)
	}
	mean := total / int64(max(len(sizes), 1))
	var cuts []cut
	seen := [][]input.Split{own}
	for _, size := range []int64{total + 1, mean / 2, mean / 3, max(mean/11, total/64)} {
		spec.Maps, spec.BlockSize = 1, max(size, 1)
		splits, err := spec.Splits()
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(seen, func(other []input.Split) bool { return slices.Equal(other, splits) }) {
			seen = append(seen, splits)
			properties := []string{"mapreduce.job.maps=1", fmt.Sprintf("fs.local.block.size=%d", spec.BlockSize)}
			cuts = append(cuts, cut{len(splits), properties})
		}
	}
	return cuts, nil
}
