// Package awake measures time limits in the time for which this process runs. A scheduler
// or Ctrl-Z may stop a whole job for hours, and its limits must not all expire as it resumes.
package awake

import (
	"sync"
	"time"
)

// step is the most that one suspension can take from a limit.
const step = 500 * time.Millisecond

// AfterFunc is time.AfterFunc, less the time for which the process was stopped.
// stop reports whether it kept f from running.
func AfterFunc(d time.Duration, f func()) (stop func() bool) {
	var mu sync.Mutex
	var timer *time.Timer
	over := false
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(min(d, step), func() {
		mu.Lock()
		d -= step
		due := d <= 0 && !over
		if over = over || due; !over {
			timer.Reset(min(d, step))
		}
		mu.Unlock()
		if due {
			f()
		}
	})
	return func() bool {
		mu.Lock()
		defer mu.Unlock()
		stopped := !over
		over = true
		timer.Stop()
		return stopped
	}
}
