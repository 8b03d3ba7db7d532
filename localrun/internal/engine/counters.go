package engine

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"relstream/localrun/internal/java"
)

// Counters are amounts by group and name.
type Counters map[string]map[string]int64

// Framework is the group of Hadoop's own record counts.
const Framework = "Map-Reduce Framework"

// The framework's counters.
const (
	mapInput      = "Map input records"
	MapOutput     = "Map output records"
	combineInput  = "Combine input records"
	combineOutput = "Combine output records"
	reduceGroups  = "Reduce input groups"
	reduceInput   = "Reduce input records"
	reduceOutput  = "Reduce output records"
	spilled       = "Spilled Records"
)

// printOrder is Hadoop's.
var printOrder = []string{
	mapInput, MapOutput, combineInput, combineOutput, reduceGroups, reduceInput, reduceOutput, spilled,
}

func (c Counters) add(group, name string, amount int64) {
	if c[group] == nil {
		c[group] = map[string]int64{}
	}
	c[group][name] += amount
}

func (c Counters) addAll(other Counters) {
	for group, names := range other {
		for name, amount := range names {
			c.add(group, name, amount)
		}
	}
}

// addLine adds what follows reporter:counter:, or reports false if it is not group,name,amount.
func (c Counters) addLine(line string) bool {
	fields := strings.Split(strings.TrimRight(java.Trim(line), ","), ",")
	if len(fields) != 3 {
		return false
	}
	amount, err := strconv.ParseInt(fields[2], 10, 64)
	if err == nil {
		c.add(shorten(fields[0], 128), shorten(fields[1], 64), amount)
	}
	return err == nil
}

// shorten cuts a name that is over the limit to one less than the limit, as Hadoop does.
func shorten(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	if runes := []rune(name); len(runes) > limit {
		return string(runes[:limit-1])
	}
	return name
}

// A job on YARN has this many counters and groups of its own, which count against the limits.
const (
	builtinCounters        = 54
	builtinCountersMapOnly = 33
	builtinGroups          = 6
	maxGroups              = 50
)

func (r *runner) checkCounterLimits(c Counters) error {
	counters, groups := builtinCounters, builtinGroups
	if r.Reducers == 0 {
		counters = builtinCountersMapOnly
	}
	for group, names := range c {
		if group != Framework {
			counters, groups = counters+len(names), groups+1
		}
	}
	if counters > r.MaxCounters || groups > maxGroups {
		return fmt.Errorf("too many counters: %d in %d groups, with Hadoop's own, "+
			"where the limits are %d (mapreduce.job.counters.max) and %d",
			counters, groups, r.MaxCounters, maxGroups)
	}
	return nil
}

func (r *runner) completeCounters() {
	names := printOrder
	if r.Reducers == 0 {
		names = []string{mapInput, MapOutput}
	}
	for _, name := range names {
		r.counters.add(Framework, name, 0)
	}
	r.counters.add(Framework, spilled, r.store.Spilled())
}

// String lays the counters out as Hadoop prints them.
func (c Counters) String() string {
	var text strings.Builder
	total := 0
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(group string) bool { return group == Framework })
	for _, group := range append([]string{Framework}, others...) {
		names := slices.Sorted(maps.Keys(c[group]))
		if group == Framework {
			slices.SortStableFunc(names, func(a, b string) int {
				return slices.Index(printOrder, a) - slices.Index(printOrder, b)
			})
		}
		fmt.Fprintf(&text, "\t%s\n", group)
		for _, name := range names {
			fmt.Fprintf(&text, "\t\t%s=%d\n", name, c[group][name])
		}
		total += len(names)
	}
	return fmt.Sprintf("Counters: %d\n%s", total, &text)
}
