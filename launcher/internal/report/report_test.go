package report

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// ring is a run on two facets in which each rank has the given computing, site and link times.
func ring(times ...[3]Seconds) *Report {
	r := &Report{Command: "./app", OneWorld: true, Links: []Link{{From: "a", To: "b", Path: "ssh", RoundTrip: 0.05}}}
	for i, t := range times {
		r.Ranks = append(r.Ranks, Rank{
			Name: fmt.Sprint("rank ", i), Facet: "ab"[2*i/len(times):][:1], Host: "node", Computing: t[0], SiteWait: t[1], LinkWait: t[2],
			Calls: []Total{{"Send", 10, 0, 0}, {"Recv", 10, t[1] + t[2], 0}}, Sent: []Traffic{{(i + 1) % len(times), 10, 8000}},
		})
	}
	r.Analyze()
	return r
}

func TestBlame(t *testing.T) {
	for name, c := range map[string]struct {
		report     *Report
		stragglers []int
		slow       bool
	}{
		"balanced":                      {ring([3]Seconds{9, 1, 0}, [3]Seconds{9.5, 0, 0.5}), nil, false},
		"a slow link":                   {ring([3]Seconds{3, 0, 14}, [3]Seconds{3, 14, 0}, [3]Seconds{3, 0, 14}, [3]Seconds{3.5, 13.5, 0}), nil, true},
		"a straggler beyond a good one": {ring([3]Seconds{2, 0, 8}, [3]Seconds{2, 8, 0}, [3]Seconds{2, 1, 7}, [3]Seconds{9.9, 0.1, 0}), []int{3}, false},
		"both":                          {ring([3]Seconds{6, 0, 4}, [3]Seconds{2, 0, 8}), []int{0}, true},
	} {
		if r := c.report; !slices.Equal(r.Stragglers, c.stragglers) || r.Links[0].Slow != c.slow || r.Calls[0].Name != "Recv" {
			t.Errorf("%s: %q", name, r.Summary)
		}
	}
}

func TestRanksBehindALeaderWaitForTheLink(t *testing.T) {
	r := ring([3]Seconds{3, 0, 14}, [3]Seconds{2, 15, 0}, [3]Seconds{3, 0, 14}, [3]Seconds{3, 14, 0})
	for i, rank := range r.Ranks {
		r.Ranks[i].Calls = []Total{{"Allreduce", 1, rank.SiteWait + rank.LinkWait, rank.LinkWait}}
	}
	if r.Analyze(); r.Ranks[1].LinkWait != 14 || r.Ranks[1].SiteWait != 1 || !strings.Contains(r.Summary[0], "82% waiting for a link") {
		t.Errorf("%+v: %s", r.Ranks[1], r.Summary[0])
	}
}

func TestNamesStayText(t *testing.T) {
	const hostile = "</title><script>alert(1)</script>\x1b[2J\n"
	r := ring([3]Seconds{6, 0, 4}, [3]Seconds{2, 0, 8})
	r.Command, r.Failure, r.Links[0].Path = hostile, hostile, hostile
	r.Ranks[0].Name, r.Ranks[0].Host, r.Ranks[0].Spans = hostile, hostile, []Total{{hostile, 1, 1, 0}}
	r.Analyze()
	var page strings.Builder
	if err := r.WriteHTML(&page); err != nil || strings.Contains(page.String(), "<script") || !strings.Contains(page.String(), "&lt;script&gt;") {
		t.Errorf("%v\n%s", err, &page)
	}
	if strings.ContainsAny(strings.Join(r.Summary, ""), "\x1b\n") {
		t.Errorf("%q", r.Summary)
	}
}

func TestThePictureOfManyRanksIsSmallAndComplete(t *testing.T) {
	const ranks = 10_001
	p := ring(make([][3]Seconds, ranks)...).draw()
	var sum int64
	for _, c := range p.Cells {
		sum += c.Bytes
	}
	if p.Side > maxCells || sum != ranks*8000 || len(p.Facets) != 2 {
		t.Errorf("%d cells a side hold %d bytes in %d facets", p.Side, sum, len(p.Facets))
	}
}

func TestRead(t *testing.T) {
	want := ring([3]Seconds{6, 0, 4}, [3]Seconds{2, 0, 8})
	var fresh bytes.Buffer
	stored, err := os.ReadFile("testdata/v1.json")
	if err != nil || want.WriteJSON(&fresh) != nil {
		t.Fatal(err)
	}
	for _, text := range []string{fresh.String(), string(stored), "\ufeff" + strings.ReplaceAll(string(stored), "\n", "\r\n")} {
		if got, err := Read(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got.Ranks, want.Ranks) {
			t.Errorf("read %+v, %v", got, err)
		}
	}
	for text, complaint := range map[string]string{
		"<!doctype html>": "not a JSON report", "{}": "not a report", `{"format":2}`: "later release", `{"format":1,"ranks":[{"sent":[{"to":1}]}]}`: "damaged",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"format":1,"ranks":[{"sent":[{"to":0,"messages":1}]}],"links":[{}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := Read(strings.NewReader(text)); err == nil {
			if r.Analyze(); r.WriteHTML(new(bytes.Buffer)) != nil {
				t.Error("the page cannot be made")
			}
		}
	})
}
