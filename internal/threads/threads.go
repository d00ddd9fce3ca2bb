// Package threads keeps apart the processors that a program computes on and the one that a rank adds for progress.
package threads

import (
	"runtime"
	"sync/atomic"
)

// raisedTo is GOMAXPROCS with the added processor, or 0.
var raisedTo atomic.Int64

// Count returns how many threads should compute: GOMAXPROCS as the user set it.
func Count() int {
	n := runtime.GOMAXPROCS(0)
	if raisedTo.Load() == int64(n) {
		return n - 1
	}
	return n
}

// AddForProgress raises GOMAXPROCS by one, so that messages move while all the
// program's threads compute. It costs nothing while there are none.
func AddForProgress() (undo func()) {
	n := Count()
	raisedTo.Store(int64(n + 1))
	runtime.GOMAXPROCS(n + 1)
	return func() {
		runtime.GOMAXPROCS(Count())
		raisedTo.Store(0)
	}
}
