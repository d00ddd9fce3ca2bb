package supervisor

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/gompirun/gompi/launcher/internal/agent"
)

// console writes the ranks' output and gompirun's own. It is safe from many
// goroutines and blocks none: a slow reader holds up the ranks, by late acknowledgements.
type console struct {
	writers  [2]io.Writer // by agent.Stream
	terminal [2]bool
	queues   [2]*agent.Queue[chunk] // the same twice, if both streams go to one place
	broken   func(error)            // called once

	writingSince [2]atomic.Pointer[time.Time] // by stream; nil between writes

	once sync.Once
	err  error
}

// chunk is some output.
type chunk struct {
	stream agent.Stream
	author string // "" for gompirun
	tag    string
	text   []byte
	taken  func()
}

func newConsole(stdout, stderr io.Writer, broken func(error)) *console {
	c := &console{writers: [2]io.Writer{stdout, stderr}, broken: broken}
	for stream, w := range c.writers {
		if file, ok := w.(*os.File); ok {
			c.terminal[stream] = term.IsTerminal(int(file.Fd()))
		} else if w == nil {
			c.writers[stream] = io.Discard
		}
	}
	c.queues[agent.Stdout] = c.newQueue()
	c.queues[agent.Stderr] = c.queues[agent.Stdout]
	if !samePlace(stdout, stderr) {
		c.queues[agent.Stderr] = c.newQueue()
	}
	return c
}

func samePlace(a, b io.Writer) bool {
	aFile, _ := a.(*os.File)
	bFile, _ := b.(*os.File)
	aInfo, aErr := aFile.Stat()
	bInfo, bErr := bFile.Stat()
	if aErr == nil && bErr == nil {
		return os.SameFile(aInfo, bInfo)
	}
	// Writers that cannot be compared may be one.
	return a != nil && (!reflect.ValueOf(a).Comparable() || a == b)
}

// Write passes on what a command of gompirun's own says on standard error.
func (c *console) Write(text []byte) (int, error) {
	c.write(chunk{stream: agent.Stderr, text: bytes.Clone(text)})
	return len(text), nil
}

func (c *console) newQueue() *agent.Queue[chunk] {
	var joiner lineJoiner
	var buffer []byte
	return agent.NewQueue(func(batch []chunk) {
		for _, p := range batch {
			buffer = joiner.append(buffer[:0], p)
			begun := time.Now()
			c.writingSince[p.stream].Store(&begun)
			_, err := c.writers[p.stream].Write(buffer)
			if c.writingSince[p.stream].Store(nil); err != nil && p.stream == agent.Stdout {
				c.once.Do(func() { c.err = err; c.broken(err) })
			}
			if p.taken != nil {
				p.taken()
			}
		}
	})
}

// blockedFor says how long a write has been waiting for its reader.
func (c *console) blockedFor() (longest time.Duration) {
	for stream := range c.writingSince {
		if begun := c.writingSince[stream].Load(); begun != nil {
			longest = max(longest, time.Since(*begun))
		}
	}
	return longest
}

// size is that of the terminal, if there is one.
func (c *console) size() (size agent.TerminalSize) {
	if stream := slices.Index(c.terminal[:], true); stream >= 0 {
		size.Columns, size.Rows, _ = term.GetSize(int(c.writers[stream].(*os.File).Fd())) // zero, if it has gone
	}
	return size
}

// lineJoiner keeps two authors off one line.
type lineJoiner struct{ unfinished string }

func (j *lineJoiner) append(out []byte, p chunk) []byte {
	continues := j.unfinished != "" && j.unfinished == p.author
	if j.unfinished != "" && !continues {
		out = append(out, '\n')
	}
	if j.unfinished = p.author; bytes.HasSuffix(p.text, []byte("\n")) {
		j.unfinished = ""
	}
	if p.tag == "" {
		return append(out, p.text...)
	}
	for line := range bytes.Lines(p.text) {
		if !continues {
			out = append(out, p.tag...)
		}
		out, continues = append(out, line...), false
	}
	return out
}

func (c *console) write(p chunk) { c.queues[p.stream].Send(p) }

// say prints a line of gompirun's own.
func (c *console) say(format string, args ...any) {
	c.write(chunk{stream: agent.Stderr, text: fmt.Appendf(nil, "gompirun: "+format+"\n", args...)})
}

// flush waits for all to be written, and returns the failure of standard output, if any.
func (c *console) flush() error {
	<-c.queues[agent.Stdout].Close()
	<-c.queues[agent.Stderr].Close()
	return c.err
}
