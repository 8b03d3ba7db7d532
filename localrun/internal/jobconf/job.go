package jobconf

import (
	"time"

	"relstream/internal/format/codec"
	"relstream/localrun/internal/cache"
	"relstream/localrun/internal/input"
	"relstream/localrun/internal/keyfield"
)

// A Job is everything that decides a Streaming job's result.
type Job struct {
	Properties Properties
	Notes      []string // what Hadoop does here in silence that the user may not expect

	Input   input.Spec
	Shipped []cache.Item
	Output  Output

	Mapper, Combiner, Reducer Stage
	Reducers                  int
	ReducersFixed             bool

	// How records are written to a command and read back. A combiner uses the reducer's.
	MapIn, MapOut, ReduceIn, ReduceOut Stream
	MapInKey                           bool // a mapper reads the key as well as the value

	Partitioner *keyfield.Spec // nil for the hash of the whole key
	Comparator  *keyfield.Spec // nil for byte order
	OffsetKeys  bool           // map output keys are numbers, not text
	// Mismatch and CombinerMismatch are how the first record fails if its Java types are not those expected.
	Mismatch, CombinerMismatch error

	Limits
}

// A Stage is a mapper, combiner or reducer: a command, a Java class or neither.
type Stage struct {
	Argv  []string
	Class Class
}

// Present reports whether the job has this stage.
func (s Stage) Present() bool { return s.Argv != nil || s.Class != None }

// A Class is one of the Java classes that are emulated.
type Class uint8

// The classes.
const (
	None Class = iota
	Identity
	Inverse
	Aggregate
)

// A Stream says how keys and values make lines.
type Stream struct {
	Separator string
	KeyFields int
	KeyOnly   bool
}

// Output is where and how the parts are written.
type Output struct {
	Dir       string
	Separator string
	Codec     codec.Codec
	Lazy      bool
	Success   bool // write _SUCCESS
}

// Limits are how tasks are run and judged.
type Limits struct {
	Memory         int
	ChildPercent   int // of Memory
	SortBuffer     int
	MinSpills      int // from which a mapper's merge runs the combiner again
	Timeout        time.Duration
	MapAttempts    int
	ReduceAttempts int
	MaxCounters    int
	FailOnStatus   bool
	EarlyExitFrom  int64 // how many records a mapper must have written to stop reading unpunished
	ReporterPrefix string

	// The choices that Hadoop leaves open, which check varies.
	ValueOrder   ValueOrder
	CombinerRuns CombinerRuns
	SpillRecords int
}

// A ValueOrder is the order of records whose keys are equal. The default is scrambled.
type ValueOrder string

// The orders.
const (
	Sorted   ValueOrder = "sorted"
	Reversed ValueOrder = "reversed"
	Shuffled ValueOrder = "shuffled"
)

// CombinerRuns is how often a record goes through the combiner. The default is Hadoop's rule.
type CombinerRuns string

// The choices.
const (
	Never CombinerRuns = "zero"
	Once  CombinerRuns = "one"
	Many  CombinerRuns = "many"
)

// Our own properties, which Hadoop ignores.
const (
	MemoryProperty       = "relstream.memory"
	ChildPercentProperty = "relstream.memory.children.percent"
	ValueOrderProperty   = "relstream.value.order"
	CombinerRunsProperty = "relstream.combiner.runs"
	SpillProperty        = "relstream.spill.records"
)

// DefaultMemory is the budget of a whole job.
const DefaultMemory = 512 << 20
