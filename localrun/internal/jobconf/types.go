package jobconf

import (
	"cmp"
	"fmt"
	"strings"

	"relstream/localrun/internal/input"
)

// A pair is the Java classes of a key and a value.
type pair struct{ key, value string }

const (
	text   = "Text"
	long   = "LongWritable"
	absent = "NullWritable"
)

func (p pair) String() string { return "(" + p.key + ", " + p.value + ")" }

func (s Stream) classes() pair {
	if s.KeyOnly {
		return pair{text, absent}
	}
	return pair{text, text}
}

// checkTypes works out, as Hadoop does, what the shuffle expects and what it will get.
func (b *builder) checkTypes() error {
	class := func(name string) string { return strings.TrimPrefix(b.Properties.Get(name), "org.apache.hadoop.io.") }
	expected := pair{
		key:   cmp.Or(class("mapreduce.job.output.key.class"), long),
		value: cmp.Or(class("mapreduce.job.output.value.class"), text),
	}
	if b.Reducer.Argv != nil || b.Properties["stream.reduce.output"] != "" {
		expected = b.ReduceOut.classes()
	}
	expected.key = cmp.Or(class("mapreduce.map.output.key.class"), expected.key)
	expected.value = cmp.Or(class("mapreduce.map.output.value.class"), expected.value)
	if b.Mapper.Argv != nil || b.Properties["stream.map.output"] != "" {
		expected = b.MapOut.classes()
	}

	got := pair{long, text}
	if b.Input.Format == input.KeyValue {
		got.key = text
	}
	switch {
	case b.Mapper.Argv != nil:
		got = expected
	case b.Mapper.Class == Inverse:
		got = pair{got.value, got.key}
	}
	b.OffsetKeys = got.key == long
	if got != expected {
		b.Mismatch = fmt.Errorf("type mismatch: the mapper class gives %v where the job expects %v; "+
			"use -mapper cat, or -inputformat KeyValueTextInputFormat with a reducer command", got, expected)
	}
	if b.OffsetKeys && b.Comparator != nil && b.Reducers > 0 {
		return notEmulated("KeyFieldBasedComparator on byte offsets")
	}
	if combined := b.ReduceOut.classes(); b.Combiner.Argv != nil && combined != expected {
		b.CombinerMismatch = fmt.Errorf("type mismatch: a combiner's output is read with stream.reduce.output, "+
			"which gives %v where the job expects %v; keyonlytext reduce output does not go with a combiner",
			combined, expected)
	}
	return nil
}
