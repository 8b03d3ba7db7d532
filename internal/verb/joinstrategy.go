package verb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"relstream/internal/codec"
	"relstream/internal/command"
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

func (j *joinPlanner) chooseStrategy(ctx context.Context) (*plan, error) {
	streamed := -1
	for i, t := range j.tables {
		if j.kind.Streams(i, len(j.tables)) && (streamed < 0 || weight(t) > weight(j.tables[streamed])) {
			streamed = i
		}
	}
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

// weight guesses a table's uncompressed size, to tell which is the largest.
func weight(t *Table) (size int64) {
	for _, file := range t.files {
		if size += file.Size; codec.Of(file.Path) != codec.None {
			size += 3 * file.Size
		}
	}
	return size
}

// fits reports whether each mapper has room for all tables but the streamed one.
func (j *joinPlanner) fits(ctx context.Context, streamed int) (bool, error) {
	room := j.runner.Capacity(sizeOf(j.tables[streamed])).Broadcast
	var files []File
	var stored int64
	for i, t := range j.tables {
		if i != streamed {
			files, stored = append(files, t.files...), stored+sizeOf(t)
		}
	}
	if stored > room || len(files) > maxBroadcastFiles {
		return false, nil
	}
	for i := 0; i < len(files) && room >= 0; i++ {
		need, err := j.memoryFor(ctx, files[i], room)
		if err != nil {
			return false, fmt.Errorf("%s: %w", files[i].Path, err)
		}
		room -= need
	}
	return room >= 0, nil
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
	small := slices.Delete(slices.Clone(j.tables), streamed, streamed+1)
	for _, t := range small {
		p.Mapper, j.copied[t] = append(p.Mapper, sniff.Args(&t.Layout, t.Name)...), true
		var names []string
		for _, file := range t.files {
			// For a remote file, -files would need the name of the default file system.
			if file.Remote || codec.Of(file.Path) != codec.None {
				var err error
				if file, err = j.stagePlain(ctx, file, false, ""); err != nil {
					return nil, err
				}
			}
			name := fmt.Sprintf("broadcast-%04d", len(p.Shipped)+1)
			j.copies = append(j.copies, [2]string{name, file.Path})
			p.Shipped, p.Mapper = append(p.Shipped, Shipped{file.Path, name}), append(p.Mapper, "--broadcast="+t.Name+"="+name)
			names = append(names, name)
		}
		p.Mapper = append(p.Mapper, t.unescapeFlags(names)...)
	}
	j.Say("strategy broadcast: each mapper holds a copy of %s", command.ForShell(namesOf(small)...))
	return p, nil
}
