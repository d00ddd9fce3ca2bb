package supervisor

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gompirun/gompi/launcher/internal/agent"
)

// Output says what becomes of what ranks write. In a pattern, %r is the rank, %h its host,
// %g its facet's position, %p the rank's program's, and %t the time in Unix seconds.
type Output struct {
	Prefix     string // a pattern that begins each line
	Timestamps bool   // the time comes before that
	Merge      bool   // standard error goes where standard output does
	Raw        bool   // unfinished lines are passed on
	From       []int  // the only ranks that are shown; nil for all

	Files     [2]string // by agent.Stream, a pattern for the file that takes it
	FilesOnly bool      // a stream that has a file is not shown too
}

// expand fills in a pattern. It is safe from any goroutine once the ranks have started.
func (f *facet) expand(pattern string, rank int, now time.Time) string {
	if !strings.Contains(pattern, "%") {
		return pattern
	}
	var host string
	var program int
	if spawned, ok := f.spawns.places.Load(rank); ok {
		host, program = spawned.(spawnedPlace).host, spawned.(spawnedPlace).program
	} else {
		host, program = f.layout.agents[f.layout.placements[rank].Host].label, f.layout.placements[rank].Program
	}
	return strings.NewReplacer("%%", "%", "%r", f.rankName(rank), "%h", host,
		"%g", strconv.Itoa(f.index), "%p", strconv.Itoa(program), "%t", strconv.FormatInt(now.Unix(), 10)).Replace(pattern)
}

func (f *facet) rankName(rank int) string {
	if len(f.site.Job.Facets) > 1 {
		return f.spec.Name + ":" + strconv.Itoa(rank)
	}
	return strconv.Itoa(rank)
}

func (f *facet) logPath(stream agent.Stream, rank int) string {
	return f.site.path(f.expand(f.site.Output.Files[stream], rank, f.site.logs.begun))
}

// openLogs empties every rank's files, so that none holds what an earlier job wrote.
func (f *facet) openLogs() {
	for stream, pattern := range f.site.Output.Files {
		for rank := 0; pattern != "" && rank < len(f.ranks); rank++ {
			f.site.logs.Send(logEntry{path: f.logPath(agent.Stream(stream), rank), then: func() {}})
		}
	}
}

// passOn takes a rank's output. It runs on its agent's goroutine, and does not block.
func (f *facet) passOn(h *agentConn, output agent.Output) {
	s, format, now := f.site, &f.site.Output, time.Now()
	c := chunk{stream: output.Stream, text: output.Data, author: f.rankName(output.Rank), tag: f.expand(format.Prefix, output.Rank, now)}
	if format.Timestamps {
		c.tag = now.Format("[2006-01-02 15:04:05.000] ") + c.tag
	}
	c.taken = func() { h.conn.Send(agent.OutputTaken{Bytes: len(output.Data)}) }
	logged, show := format.Files[c.stream] != "", func() { s.console.write(c) }
	if logged && format.FilesOnly || format.From != nil && !slices.Contains(format.From, output.Rank) {
		show = c.taken
	}
	if logged {
		s.logs.Send(logEntry{path: f.logPath(c.stream, output.Rank), chunk: c, then: show})
	} else {
		show()
	}
}

// logs writes ranks' output to files. It keeps few open, since each of thousands of ranks may have two.
type logs struct {
	*agent.Queue[logEntry]
	begun  time.Time
	failed func(error)

	// These belong to the queue's goroutine.
	joiners map[string]*lineJoiner // by path, for each file that has been begun
	open    map[string]*os.File
	err     error
}

type logEntry struct {
	chunk
	path string
	then func()
}

func newLogs(failed func(error)) *logs {
	l := &logs{begun: time.Now(), failed: failed, joiners: map[string]*lineJoiner{}, open: map[string]*os.File{}}
	l.Queue = agent.NewQueue(func(batch []logEntry) {
		for _, entry := range batch {
			l.check(l.write(entry))
			entry.then()
		}
	})
	return l
}

func (l *logs) check(err error) {
	if err != nil && l.err == nil {
		l.err = fmt.Errorf("a rank's log: %w", err)
		l.failed(l.err)
	}
}

func (l *logs) write(entry logEntry) (err error) {
	const maxOpen = 64
	if l.open[entry.path] == nil {
		if len(l.open) == maxOpen {
			l.closeFiles()
		}
		flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
		if l.joiners[entry.path] == nil {
			l.joiners[entry.path], flags = &lineJoiner{}, flags|os.O_TRUNC
			err = os.MkdirAll(filepath.Dir(entry.path), 0o777)
		}
		file, openErr := os.OpenFile(entry.path, flags, 0o666)
		if openErr != nil {
			return cmp.Or(err, openErr)
		}
		l.open[entry.path] = file
	}
	if entry.text != nil {
		_, err = l.open[entry.path].Write(l.joiners[entry.path].append(nil, entry.chunk))
	}
	return err
}

func (l *logs) closeFiles() {
	for _, file := range l.open {
		l.check(file.Close())
	}
	clear(l.open)
}

// flush waits for all to be written, and returns the first failure.
func (l *logs) flush() error {
	<-l.Close()
	l.closeFiles()
	return l.err
}

// dropOutputIfUnread keeps a reader that has stopped from holding up a job whose time is over.
func (s *site) dropOutputIfUnread() {
	const readerLimit = 2 * time.Second
	if s.console.blockedFor() < readerLimit {
		s.after(readerLimit/4, s.dropOutputIfUnread)
		return
	}
	s.forced = true
	s.tellAgents(agent.DropOutput{})
}
