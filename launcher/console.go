package launcher

import (
	"bytes"
	"fmt"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/gompirun/gompi/launcher/internal/agent"
)

// console writes the ranks' output and gompirun's own. It is safe from many
// goroutines and blocks none: a slow reader holds up the ranks, by late acknowledgements.
type console struct {
	files    [2]*os.File // by agent.Stream
	terminal [2]bool
	queues   [2]*agent.Queue[passage] // the same twice, if both streams go to one place
	broken   func()                   // called once, when err has been set

	once sync.Once
	err  error
}

// passage is some output.
type passage struct {
	stream agent.Stream
	author string // "" for gompirun
	tag    string
	text   []byte
	taken  func()
}

func newConsole(stdout, stderr *os.File, broken func()) *console {
	c := &console{files: [2]*os.File{stdout, stderr}, broken: broken}
	for stream, file := range c.files {
		c.terminal[stream] = term.IsTerminal(int(file.Fd()))
	}
	c.queues[agent.Stdout] = c.newQueue()
	c.queues[agent.Stderr] = c.queues[agent.Stdout]
	outInfo, outErr := stdout.Stat()
	errInfo, errErr := stderr.Stat()
	if outErr != nil || errErr != nil || !os.SameFile(outInfo, errInfo) {
		c.queues[agent.Stderr] = c.newQueue()
	}
	return c
}

func (c *console) newQueue() *agent.Queue[passage] {
	var joiner lineJoiner
	var buffer []byte
	return agent.NewQueue(func(batch []passage) {
		for _, p := range batch {
			buffer = joiner.append(buffer[:0], p)
			if _, err := c.files[p.stream].Write(buffer); err != nil && p.stream == agent.Stdout {
				c.once.Do(func() { c.err = err; c.broken() })
			}
			if p.taken != nil {
				p.taken()
			}
		}
	})
}

// lineJoiner keeps two authors off one line.
type lineJoiner struct{ unfinished string }

func (j *lineJoiner) append(out []byte, p passage) []byte {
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

func (c *console) write(p passage) { c.queues[p.stream].Send(p) }

// say prints a line of gompirun's own.
func (c *console) say(format string, args ...any) {
	c.write(passage{stream: agent.Stderr, text: fmt.Appendf(nil, "gompirun: "+format+"\n", args...)})
}

// flush waits for all to be written, and returns the failure of standard output, if any.
func (c *console) flush() error {
	<-c.queues[agent.Stdout].Close()
	<-c.queues[agent.Stderr].Close()
	return c.err
}
