package threads

import (
	"runtime"
	"testing"
)

func TestCountLeavesOutTheAddedProcessor(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	undo := AddForProgress()
	if Count() != 3 || runtime.GOMAXPROCS(0) != 4 {
		t.Errorf("%d threads compute on %d processors", Count(), runtime.GOMAXPROCS(0))
	}
	if undo(); runtime.GOMAXPROCS(0) != 3 {
		t.Errorf("%d processors are left", runtime.GOMAXPROCS(0))
	}
}
