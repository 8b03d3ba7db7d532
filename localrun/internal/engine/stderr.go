package engine

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"relstream/hadoop/streaming"
)

// listen takes the reporter lines out of a command's stderr and passes the rest on.
func (t *task) listen(stderr io.Reader, count bool) error {
	lines := bufio.NewReaderSize(streaming.NormalizeEndings(stderr), 16<<10)
	prefix := []byte(t.ReporterPrefix)
	var plain []byte
	for atStart := true; ; {
		line, err := lines.ReadSlice('\n')
		if report, isReport := bytes.CutPrefix(line, prefix); !isReport || !atStart {
			plain = append(plain, line...)
		} else if understood, err := t.hear(report, count); err != nil {
			return err
		} else if !understood {
			plain = fmt.Appendf(plain, "localrun: %v: ignored, as it is not reporter:counter:group,name,amount: %q\n",
				t, bytes.TrimSpace(line))
		}
		atStart = err == nil
		if lines.Buffered() == 0 || len(plain) > 32<<10 {
			t.passOn(plain)
			plain = plain[:0]
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func (t *task) hear(report []byte, count bool) (understood bool, err error) {
	counter, isCounter := bytes.CutPrefix(report, []byte("counter:"))
	if !isCounter || !count {
		return isCounter || bytes.HasPrefix(report, []byte("status:")), nil
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.counters.addLine(string(counter)), t.checkCounterLimits(t.counters)
}

func (t *task) passOn(text []byte) {
	if len(text) == 0 {
		return
	}
	t.lock.Lock()
	t.stderr.add(text)
	t.lock.Unlock()
	if !t.Terse {
		t.printf("%s", text)
	}
}
