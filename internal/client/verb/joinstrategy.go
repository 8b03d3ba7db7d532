package verb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"relstream/internal/base/command"
	"relstream/internal/format/codec"
	"relstream/internal/format/pack"
	"relstream/internal/format/sniff"
)

const (
	// rowOverhead is about what a broadcast row takes in memory beyond its text.
	rowOverhead = 48
	// maxBroadcastFiles is the most files that auto ships; each is copied for the job and opened by every mapper.
	maxBroadcastFiles = 64
	// BroadcastShare is the percentage of a memory budget that a broadcast join's mappers get.
	BroadcastShare = 95
)

// streamed returns the largest table that a broadcast join could read past copies of the others, or -1.
func (j *joinPlanner) streamed() int {
	streamed := -1
	for i, t := range j.tables {
		if j.kind.Streams(i, len(j.tables)) && (streamed < 0 || weight(t) > weight(j.tables[streamed])) {
			streamed = i
		}
	}
	return streamed
}

func (j *joinPlanner) others(streamed int) []*Table {
	return slices.Delete(slices.Clone(j.tables), streamed, streamed+1)
}

// expectCopies marks the tables that may be broadcast, so that they are fetched together with the samples.
func (j *joinPlanner) expectCopies() {
	streamed := j.streamed()
	if streamed < 0 || j.strategy == "shuffle" || j.strategy == "auto" && (j.reducers > 0 || !j.mayFit(streamed)) {
		return
	}
	for _, t := range j.others(streamed) {
		t.wholeWanted = true
	}
}

func (j *joinPlanner) chooseStrategy(ctx context.Context) (*plan, error) {
	streamed := j.streamed()
	why := ""
	switch {
	case j.strategy == "shuffle":
		return j.shuffle()
	case j.strategy == "broadcast" && streamed < 0:
		return nil, fmt.Errorf("a %s join cannot be broadcast, as it keeps the unmatched rows of every table; use --strategy shuffle", j.kind)
	case j.strategy == "broadcast":
		return j.broadcast(ctx, streamed)
	case streamed < 0:
		why = "a " + string(j.kind) + " join needs it"
	case j.reducers > 0:
		why = "--reducers is given"
	default:
		if fits, err := j.fits(ctx, streamed); err != nil {
			return nil, err
		} else if !fits {
			why = "a copy of the smaller side for each mapper would not fit in memory"
		}
	}
	if why != "" {
		j.Say("strategy shuffle: %s", why)
		return j.shuffle()
	}
	p, err := j.broadcast(ctx, streamed)
	if err == nil {
		p.fallback = j.shuffle
	}
	return p, err
}

func (j *joinPlanner) room(streamed int) int64 {
	return j.runner.Capacity(sizeOf(j.tables[streamed])).Broadcast
}

// mayFit is what the listings alone say of fits.
func (j *joinPlanner) mayFit(streamed int) bool {
	files := 0
	for _, t := range j.others(streamed) {
		if !j.shouldPack(t) {
			files += len(t.files)
		}
	}
	return files <= maxBroadcastFiles && sizeOf(j.others(streamed)...) <= j.room(streamed)
}

// fits reports whether each mapper has room for all tables but the streamed one.
func (j *joinPlanner) fits(ctx context.Context, streamed int) (bool, error) {
	if !j.mayFit(streamed) {
		return false, nil
	}
	room := j.room(streamed)
	for _, t := range j.others(streamed) {
		for _, file := range t.files {
			need, err := j.memoryFor(ctx, file, room)
			if err != nil {
				return false, fmt.Errorf("%s: %w", file.Path, err)
			}
			room -= need
			if room < 0 {
				return false, nil
			}
		}
	}
	return true, nil
}

// memoryFor estimates what a file's rows take in memory, or stops once that is past room.
func (j *joinPlanner) memoryFor(ctx context.Context, file File, room int64) (int64, error) {
	plain := codec.Of(file.Path) == codec.None
	if plain && file.Size*(1+rowOverhead/2) <= room { // even with rows of two bytes
		return file.Size * (1 + rowOverhead/2), nil
	}
	r, err := j.open(ctx, file)
	if err != nil {
		return 0, err
	}
	defer r.Close()
	var need int64
	for buf := make([]byte, 256<<10); need <= room; {
		n, err := io.ReadFull(r, buf)
		need += int64(n + rowOverhead*bytes.Count(buf[:n], []byte{'\n'}))
		switch {
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return need, nil
		case err != nil:
			return 0, err
		case plain:
			return int64(float64(need) * float64(file.Size) / float64(n)), nil
		}
	}
	return need, nil
}

func (j *joinPlanner) broadcast(ctx context.Context, streamed int) (*plan, error) {
	p := j.newPlan()
	p.reads, p.Broadcast, p.MapperShare = j.tables[streamed:streamed+1], true, BroadcastShare
	p.Mapper = append(p.Mapper, j.row.outputFlags()...)
	for _, t := range j.others(streamed) {
		shipped, err := j.shipCopy(ctx, t)
		if err != nil {
			return nil, err
		}
		p.Mapper, j.copied[t] = append(p.Mapper, sniff.Args(&t.Layout, t.Name)...), true
		var names []string
		for _, file := range shipped {
			p.Mapper, names = append(p.Mapper, "--broadcast="+t.Name+"="+file.Name), append(names, file.Name)
		}
		p.Shipped, p.Mapper = append(p.Shipped, shipped...), append(p.Mapper, j.fileFlags(t, names)...)
	}
	j.Say("strategy broadcast: each mapper holds a copy of %s", command.ForShell(namesOf(j.others(streamed))...))
	return p, nil
}

// shipCopy returns the local files from which a mapper loads a table.
func (j *joinPlanner) shipCopy(ctx context.Context, t *Table) (shipped []Shipped, err error) {
	if err := j.fetchWhole(ctx, t); err != nil {
		return nil, err
	}
	if err := j.pack(ctx, t); err != nil || t.packs != nil {
		for _, file := range t.packs {
			shipped = append(shipped, Shipped{Path: file.Path, Name: j.Scratch.NewName("broadcast") + pack.Suffix})
		}
		return shipped, err
	}
	for _, file := range t.files {
		if file.Remote || codec.Of(file.Path) != codec.None {
			if file, err = j.stagePlain(ctx, file, false, ""); err != nil {
				return nil, err
			}
		}
		name := j.Scratch.NewName("broadcast")
		j.copies = append(j.copies, [2]string{name, file.Path})
		shipped = append(shipped, Shipped{Path: file.Path, Name: name})
	}
	return shipped, nil
}
