package node

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gompirun/gompi/internal/mesh"
)

func startChecker(t *testing.T, c Config, self int) *Checker {
	t.Helper()
	c.Self = self
	k, err := StartChecker(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = k.Close(t.Context()) })
	return k
}

func check(t *testing.T, c Config, wait time.Duration, sites ...int) []mesh.Report {
	reports := make([]mesh.Report, len(sites))
	var running sync.WaitGroup
	for i, self := range sites {
		k := startChecker(t, c, self)
		running.Go(func() {
			reports[i] = k.Run(deadline(t), wait, 50*time.Millisecond)
			_ = k.Close(deadline(t))
		})
	}
	running.Wait()
	return reports
}

func TestEverySiteLearnsOfEveryPair(t *testing.T) {
	server, _ := startRelay(t, "127.0.0.1:0", "")
	c := job("a", "b", "c?")
	c.Relay = server.Addr().String()
	for _, report := range check(t, c, patience, 0, 1, 2) {
		if len(report.Sites) != 3 || len(report.Pairs) != 6 || len(report.Trouble) != 0 {
			t.Fatalf("got %+v", report)
		}
		for _, pair := range report.Pairs {
			if pair.Goodput <= 0 || pair.RTT <= 0 || !strings.HasPrefix(pair.Path, "direct") {
				t.Errorf("got %+v", pair)
			}
		}
	}
}

func TestACheckListsWhatItTried(t *testing.T) {
	t.Parallel()
	c := job("a", "b", "c?")
	c.Sites[1].Listen = freeAddress(t)
	trouble := check(t, c, 3*time.Second, 0)[0].Trouble
	if len(trouble) != 2 || !trouble[0].Fatal || trouble[1].Fatal || !strings.Contains(trouble[0].Remedy, c.Sites[1].Listen) {
		t.Fatalf("got %+v", trouble)
	}
	if got, want := trouble[0].Attempts[0], (mesh.Attempt{Route: "direct TCP", Address: c.Sites[1].Listen, Failure: "connection refused"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// A site stops waiting for a third, which then comes while the second still waits for it.
func TestALatecomerHoldsUpNoCheck(t *testing.T) {
	t.Parallel()
	server, _ := startRelay(t, "127.0.0.1:0", "")
	c := job("a", "b", "c")
	c.Relay = server.Addr().String()
	a, b := startChecker(t, c, 0), startChecker(t, c, 1)
	var reports [3]mesh.Report
	var running sync.WaitGroup
	ctx := deadline(t)
	run := func(k *Checker, wait time.Duration) {
		running.Go(func() { reports[k.config.Self] = k.Run(ctx, wait, 50*time.Millisecond) })
	}
	eventually(t, "the first two to meet", func() bool { return len(a.gather(ctx, 0)) == 1 })
	run(a, 0)
	run(b, patience)
	eventually(t, "the first to begin", func() bool { return len(b.others[0].notes) == 1 })
	run(startChecker(t, c, 2), patience)
	running.Wait()
	if ctx.Err() != nil {
		t.Fatal("the checks waited for each other")
	}
	for _, report := range []mesh.Report{reports[0], reports[2]} {
		if len(report.Trouble) != 1 || !strings.Contains(report.Trouble[0].Problem, "stopped waiting") {
			t.Errorf("got %+v", report)
		}
	}
	if len(reports[1].Pairs) != 4 || slices.ContainsFunc(reports[1].Trouble, func(t mesh.Trouble) bool { return t.Fatal }) {
		t.Errorf("the site that met both got %+v", reports[1])
	}
}

func TestACheckNoticesASiteThatLeavesBeforeAllHaveCome(t *testing.T) {
	t.Parallel()
	c := job("a", "b", "c")
	a, b := startChecker(t, c, 0), startChecker(t, c, 1)
	b.Introduce(0, a.Addresses())
	ctx := deadline(t)
	eventually(t, "the two to meet", func() bool { return len(a.gather(ctx, 0)) == 1 })
	reported := make(chan mesh.Report, 1)
	go func() { reported <- a.Run(ctx, 0, time.Second) }()
	eventually(t, "the first to begin", func() bool { return len(b.others[0].notes) == 1 })
	_ = b.Close(ctx)
	if trouble := (<-reported).Trouble; ctx.Err() != nil || trouble[0].Problem != errLeft.Error() {
		t.Errorf("got %+v (%v)", trouble, ctx.Err())
	}
}

func TestAWaitingJobOutlivesACheckAtTheOtherSite(t *testing.T) {
	t.Parallel()
	c := job("a", "b")
	c.Sites[1].Listen = freeAddress(t)
	k, a := startChecker(t, c, 1), start(t, c, 0)
	eventually(t, "the job to find the check", func() bool { return strings.Contains(a.awaited(), "gompirun check") })
	_ = k.Close(deadline(t))
	meet(a, start(t, c, 1))
}

func TestAnInterruptEndsACheckDuringACut(t *testing.T) {
	t.Parallel()
	c := job("a", "b")
	a, b := startChecker(t, c, 0), startChecker(t, c, 1)
	b.Introduce(0, a.Addresses())
	ctx, interrupt := context.WithCancel(t.Context())
	flooded := make(chan error)
	go func() { flooded <- a.flood(ctx, 1, time.Hour) }()
	eventually(t, "the flood", func() bool { return b.roster.stats(0).Received > 0 })
	b.closing.Do(func() { b.services.close(); b.shutDown() })
	if interrupt(); !errors.Is(<-flooded, context.Canceled) {
		t.Error("the flood ended for another reason")
	}
}
