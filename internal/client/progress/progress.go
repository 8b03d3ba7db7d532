// Package progress shows how far a job has come, if stderr is a terminal.
package progress

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// A Bar is also the writer for messages, which it prints above itself.
type Bar struct {
	stop    chan struct{}
	running sync.WaitGroup
	mu      sync.Mutex
	display *mpb.Progress // once it is shown
}

const (
	delay = 500 * time.Millisecond // a quick job shows nothing
	steps = 1000
)

// Terminal reports whether a bar can be shown.
func Terminal() bool { return term.IsTerminal(int(os.Stderr.Fd())) }

// Start shows what poll reports, as shares of the map and reduce phases.
func Start(poll func() (mapped, reduced float64), reduces bool) *Bar {
	b := &Bar{stop: make(chan struct{})}
	if Terminal() {
		b.running.Go(func() {
			select {
			case <-b.stop:
			case <-time.After(delay):
				b.show(poll, reduces)
			}
		})
	}
	return b
}

func (b *Bar) show(poll func() (mapped, reduced float64), reduces bool) {
	b.mu.Lock()
	b.display = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
	bar := b.display.AddBar(steps+1, mpb.PrependDecorators(decor.Any(func(decor.Statistics) string {
		mapped, reduced := poll()
		if !reduces {
			return fmt.Sprintf("map %3.0f%% ", 100*mapped)
		}
		return fmt.Sprintf("map %3.0f%%  reduce %3.0f%% ", 100*mapped, 100*reduced)
	})))
	b.mu.Unlock()
	for {
		done, reduced := poll()
		if reduces {
			done = (done + reduced) / 2
		}
		bar.SetCurrent(int64(min(done, 1) * steps))
		select {
		case <-time.After(100 * time.Millisecond):
		case <-b.stop:
			b.mu.Lock()
			defer b.mu.Unlock()
			bar.Abort(true)
			b.display.Wait()
			b.display = nil
			return
		}
	}
}

func (b *Bar) Write(message []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.display != nil {
		return b.display.Write(message)
	}
	return os.Stderr.Write(message)
}

// Stop removes the bar.
func (b *Bar) Stop() {
	close(b.stop)
	b.running.Wait()
}
