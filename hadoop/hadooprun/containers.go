package main

import (
	"errors"
	"fmt"
	"regexp"

	"relstream/internal/base/command"
	"relstream/internal/client/driver"
	"relstream/internal/task/frame"
)

// A phase is a kind of task, as Hadoop's properties name it.
type phase string

const (
	mapPhase    phase = "map"
	reducePhase phase = "reduce"
)

func (p phase) property(name string) string { return "mapreduce." + string(p) + "." + name }

// smallerHeap leaves room for an operator beside the JVM. By default the heap gets 0.8 of a container of 1 GiB.
// It keeps to the site's sizes, which we cannot see: where only the heap is set, the container grows instead.
const smallerHeap = "mapreduce.job.heap.memory-mb.ratio=0.6"

// Sizes in MiB.
const (
	usualHeap = 820
	overhead  = 384 // of a JVM beyond its heap, and of an operator beyond its budget
)

// largerHeaps are tried in turn for tasks that run out of memory. The last fits YARN's usual limit of 8 GiB.
var largerHeaps = []int{3072, 7168}

// containers sizes a verb's tasks.
type containers struct {
	budget int           // an operator's, in MiB
	heaps  map[phase]int // where we have chosen it
	fixed  map[phase]bool
}

func newContainers(s *driver.Settings) (*containers, error) {
	c := &containers{budget: frame.DefaultMemory >> 20, heaps: map[phase]int{}, fixed: map[phase]bool{}}
	if given := s.Property(frame.MemoryProperty); given != "" {
		size, err := command.ParseSize(given)
		if err != nil {
			return nil, fmt.Errorf("-D %s: %w", frame.MemoryProperty, err)
		}
		c.budget = size >> 20
	}
	for _, p := range []phase{mapPhase, reducePhase} {
		c.fixed[p] = s.Property(p.property("memory.mb"), p.property("java.opts"), "mapred.child.java.opts") != ""
		if c.budget > frame.DefaultMemory>>20 && !c.fixed[p] {
			c.heaps[p] = usualHeap
		}
	}
	return c, nil
}

func (c *containers) properties(job *driver.Job) []string {
	properties := []string{smallerHeap}
	for _, p := range []phase{mapPhase, reducePhase} {
		heap, operators := c.heaps[p], 1
		if heap == 0 {
			continue
		}
		if job.Combiner != nil {
			operators++
		}
		properties = append(properties,
			fmt.Sprintf("%s=%d", p.property("memory.mb"), heap+overhead+operators*c.budget),
			fmt.Sprintf("%s=-Xmx%dm", p.property("java.opts"), heap))
	}
	if c.heaps[mapPhase] != 0 { // a site's larger buffer needs the site's heap
		properties = append(properties, "mapreduce.task.io.sort.mb=100")
	}
	return properties
}

// larger returns the next heap to try for a job that has run out of memory, or 0.
func (c *containers) larger(log *jobLog) int {
	p := log.failedPhase()
	if !log.starved() || log.isLocal() || c.fixed[p] {
		return 0
	}
	for _, heap := range largerHeaps {
		if heap > c.heaps[p] {
			return heap
		}
	}
	return 0
}

// tooLarge matches the ways in which YARN refuses a container.
var tooLarge = regexp.MustCompile(`max container capability|Invalid resource`)

// explain puts a failure for want of memory into plain words.
func (c *containers) explain(err error, log *jobLog, isRerun bool) error {
	const cause = "Hadoop ran out of memory, most likely for a line that is too long for it, as from invert " +
		"or list on a key with very many rows. It holds each line whole, in up to 5 times its size, and none of 2 GiB"
	p, isRefused := log.failedPhase(), tooLarge.MatchString(err.Error())
	remedy := fmt.Sprintf("give it more with -D %s=N -D %s=-Xmx…", p.property("memory.mb"), p.property("java.opts"))
	switch {
	case isRerun && isRefused:
		remedy = "this cluster has no larger containers"
	case !log.starved():
		return err
	case log.isLocal():
		remedy = "in local mode, give it more with HADOOP_CLIENT_OPTS=-Xmx…"
	}
	return errors.Join(err, fmt.Errorf("%s; %s. localrun has no such limit on a result's lines", cause, remedy))
}
