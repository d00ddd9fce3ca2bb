package agent

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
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

// copyOutput sends what a rank writes, in whole lines.
func (a *agent) copyOutput(from *endpoint, rank int, stream Stream, prompt bool) {
	defer from.Close()
	held := make([]byte, 0, 1024)
	send := func(n int) {
		if n > 0 {
			_ = a.outputWindow.Acquire(context.Background(), int64(n))
			a.conn.Send(Output{Rank: rank, Stream: stream, Data: bytes.Clone(held[:n])})
			held = held[:copy(held, held[n:])]
		}
	}
	for {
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
		switch {
		case !prompt:
		case len(held) == 0:
			_ = from.SetReadDeadline(time.Time{})
		case before == 0:
			_ = from.SetReadDeadline(time.Now().Add(promptDelay))
		}
	}
}
