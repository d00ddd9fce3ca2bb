package awake

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAfterFuncKeepsTimeWhileRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, d := range []time.Duration{0, time.Millisecond, step, 3*step + 1, time.Hour} {
			begun, fired := time.Now(), make(chan time.Time)
			stop := AfterFunc(d, func() { fired <- time.Now() })
			if got := (<-fired).Sub(begun); got != d || stop() {
				t.Errorf("a limit of %v took %v, or was stopped afterwards", d, got)
			}
		}
		stop := AfterFunc(time.Minute, func() { t.Error("it ran after stop") })
		time.Sleep(time.Second)
		if !stop() {
			t.Error("stop came too late")
		}
		time.Sleep(time.Hour)
	})
}
