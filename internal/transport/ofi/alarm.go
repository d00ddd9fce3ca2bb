//go:build cgo && linux

package ofi

import (
	"time"

	"github.com/gompirun/gompi/internal/transport/poller"
)

const (
	shortestNap = 100 * time.Microsecond
	// longestNap bounds how late a sleeping rank sees a packet, if the provider has no descriptor to announce it.
	longestNap = 4 * time.Millisecond
	// safetyNap is for a provider that has one. It covers work, such as retries, that the descriptor does not announce.
	safetyNap = 250 * time.Millisecond
)

// alarm wakes a sleeping engine when the endpoint may have work.
type alarm struct {
	watch    *poller.Watch // nil if the provider has no descriptor
	timer    *time.Timer
	used     bool // something has been sent or has completed since the alarm was last set
	retrying bool // the provider has turned an operation down, and will not say when to try again
	lastUsed time.Time
}

func (a *alarm) start(f *fabric) (err error) {
	if fd := f.endpoint.WaitFD; fd >= 0 {
		if a.watch, err = f.Poller.Watch(fd, f.Host.Wake); err != nil {
			return err
		}
	}
	a.timer, a.lastUsed = time.AfterFunc(longestNap, f.Host.Wake), time.Now()
	return nil
}

// set reports whether it is safe to sleep. Naps grow with the time that has passed in idleness, and so add an eighth to a wait.
func (a *alarm) set(f *fabric) bool {
	now := time.Now()
	if a.used {
		a.used, a.lastUsed = false, now
	}
	nap := min(max(now.Sub(a.lastUsed)/8, shortestNap), longestNap)
	if a.watch != nil {
		idle, err := f.endpoint.TryWait()
		if !idle && err == nil {
			return false
		}
		if idle {
			a.watch.Arm(poller.Readable)
		}
		if idle && !a.retrying {
			nap = safetyNap
		}
	}
	a.retrying = false
	a.timer.Reset(nap)
	return true
}

func (a *alarm) stop() {
	a.timer.Stop()
	if a.watch != nil {
		a.watch.Close()
	}
}
