package bridge

import (
	"strings"
	"sync"
	"testing"
	"time"
)

func check(t *testing.T, c Config, wait time.Duration, facets ...int) []Report {
	reports := make([]Report, len(facets))
	var running sync.WaitGroup
	for i, self := range facets {
		c.Self = self
		k, err := StartChecker(c)
		if err != nil {
			t.Fatal(err)
		}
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
	c.Facets[1].Listen = freeAddress(t)
	trouble := check(t, c, 3*time.Second, 0)[0].Trouble
	if len(trouble) != 2 || !trouble[0].Fatal || trouble[1].Fatal || !strings.Contains(trouble[0].Remedy, c.Facets[1].Listen) {
		t.Fatalf("got %+v", trouble)
	}
	if got, want := trouble[0].Attempts[0], (Attempt{"direct TCP", c.Facets[1].Listen, "connection refused"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
