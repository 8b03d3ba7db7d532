package engine

import "runtime"

// A Budget shares a job's memory out among the runner and its children.
type Budget struct {
	Workers int // tasks at once
	Task    int // for each child's own tables and sorts
	Runner  int // for sort buffers and the runs that stay in memory
}

const (
	// About what a child, and the runner with its pipes' buffers, take before they hold any data.
	childOverhead  = 8 << 20
	runnerOverhead = 16 << 20
	// workerMinimum is the least memory for which another task at once is worth having.
	workerMinimum = 24 << 20
)

// NewBudget divides memory for a job with up to tasks tasks at once.
func NewBudget(memory, childPercent, tasks int) Budget {
	workers := max(min(runtime.GOMAXPROCS(0), memory/workerMinimum, tasks), 1)
	usable := max(memory-runnerOverhead-workers*childOverhead, memory/4)
	children := usable / 100 * childPercent
	return Budget{Workers: workers, Task: max(children/workers, 1<<10), Runner: usable - children}
}

func (b Budget) store(sortBuffer int) int { return b.Runner - b.Workers*sortBuffer }
