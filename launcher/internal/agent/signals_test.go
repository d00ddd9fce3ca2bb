package agent

import (
	"syscall"
	"testing"
	"time"
)

func TestASignalByManyPathsCountsOnce(t *testing.T) {
	e, begun := echoes{}, time.Now()
	for i, c := range []struct {
		sig   syscall.Signal
		path  signalPath
		after time.Duration
		isNew bool
	}{
		{syscall.SIGTERM, toRanks, 0, true},
		{syscall.SIGTERM, toAgent, relayDelay, false},
		{syscall.SIGUSR1, toAgent, relayDelay, true},
		{syscall.SIGTERM, toGompirun, time.Second, false},
		{syscall.SIGTERM, toGompirun, time.Second, true},
		{syscall.SIGUSR1, toGompirun, time.Minute, true},
	} {
		if e.isNew(c.sig, c.path, begun.Add(c.after)) != c.isNew {
			t.Errorf("signal %d: want isNew to be %t", i, c.isNew)
		}
	}
}
