package agent

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"syscall"
	"time"
)

const (
	// maxLine is the longest line that is kept whole.
	maxLine = 1 << 20
	// outputWindow bounds the output on its way to gompirun. Past it, ranks wait.
	outputWindow = 4 * maxLine
	// promptDelay is how long an unfinished line waits for its end when someone may be watching.
	promptDelay = 100 * time.Millisecond
)

// copyOutput sends what a rank writes, in whole lines. An unfinished one goes after a moment
// if prompt is set, or if it has a carriage return, as a progress bar does.
func (a *agent) copyOutput(from *endpoint, rank int, stream Stream, prompt bool) {
	defer from.Close()
	held := make([]byte, 0, 1024)
	send := func(n int) {
		if n > 0 {
			if a.outputWindow.Acquire(a.outputWanted, int64(n)) == nil {
				a.conn.Send(Output{Rank: rank, Stream: stream, Data: bytes.Clone(held[:n])})
			}
			held = held[:copy(held, held[n:])]
		}
	}
	for timed := false; ; {
		before := len(held)
		n, err := from.Read(held[before:min(cap(held), maxLine)])
		held = held[:before+n]
		if len(held) == cap(held) && len(held) < 64<<10 {
			held = slices.Grow(held, 3*len(held)) // a talkative rank earns larger reads
		}
		late := errors.Is(err, os.ErrDeadlineExceeded)
		if end := bytes.LastIndexByte(held[before:], '\n'); end >= 0 {
			send(before + end + 1)
			before = 0
		} else if err != nil || len(held) == maxLine {
			send(len(held))
		}
		if err != nil && !late {
			return
		}
		held = slices.Grow(held, 1)
		if timed && (before == 0 || len(held) == 0) {
			_ = from.SetReadDeadline(time.Time{})
			timed = false
		}
		if !timed && len(held) > 0 && (prompt || bytes.IndexByte(held[before:], '\r') >= 0) {
			_ = from.SetReadDeadline(time.Now().Add(promptDelay))
			timed = true
		}
	}
}

// resize gives the ranks' terminals the size of gompirun's.
func (a *agent) resize(size TerminalSize) {
	for _, p := range a.living {
		resized := false
		for _, end := range p.output {
			resized = end != nil && end.resize(size) || resized
		}
		if resized { // they are not controlling terminals, so the kernel tells nobody
			p.signal(syscall.SIGWINCH)
		}
	}
}
