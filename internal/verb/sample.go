package verb

import (
	"bufio"
	"context"
	"io"
	"os"

	"relstream/internal/table"
)

// visitSample calls visit with some rows of a table: from all over files that
// allow it, and from the start of others. What cannot be read is passed over; the job will report it.
func (s *Session) visitSample(ctx context.Context, t *Table, visit func(*table.Rows)) error {
	const spots, spotSize, headSize = 256, 4 << 10, 256 << 10
	total, remotes := max(sizeOf(t), 1), 0
	read := func(src io.Reader, atTop bool) {
		if !t.Exact {
			text, err := table.Decode(src, t.Encoding, atTop)
			if src = text; err != nil {
				return
			}
		}
		source := table.NewSource(src, t.Exact)
		defer source.Close()
		rows := table.NewReader(source, &t.Layout, atTop)
		rows.BadRow = func(*table.LineError) error { return nil }
		for rows.Next() {
			for i := range rows.Len() {
				rows.Seek(i)
				visit(&rows.Rows)
			}
		}
	}
	step := max(len(t.files)/spots, 1)
	for i := 0; i < len(t.files) && remotes < remoteSamples; i += step {
		file := t.files[i]
		r, err := s.open(ctx, file)
		if err != nil {
			return err
		}
		if local, ok := r.(*os.File); ok && file.Size > spotSize {
			n := min(file.Size*spots/total+1, file.Size/spotSize)
			for spot := range n {
				lines := bufio.NewReader(io.NewSectionReader(local, file.Size/n*spot, spotSize))
				if spot > 0 {
					_, _ = lines.ReadSlice('\n') // the end of some row
				}
				read(lines, spot == 0)
			}
		} else {
			read(io.LimitReader(r, max(headSize/int64(len(t.files)), spotSize)), true)
		}
		if _ = r.Close(); file.Remote {
			remotes++
		}
	}
	return nil
}
