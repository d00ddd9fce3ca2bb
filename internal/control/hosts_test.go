package control

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestHostsTravelAsRuns(t *testing.T) {
	sent := Facet{Hosts: slices.Concat(slices.Repeat([]string{"a"}, 5000), []string{"b"}, slices.Repeat([]string{"a"}, 5000))}
	text, err := json.Marshal(sent)
	var got Facet
	if err != nil || len(text) > 100 || json.Unmarshal(text, &got) != nil || !slices.Equal(got.Hosts, sent.Hosts) {
		t.Errorf("%.200s came back with %d ranks: %v", text, len(got.Hosts), err)
	}
}

func FuzzHosts(f *testing.F) {
	f.Add(`[{"h":"a","n":2},{"h":"b","n":9000000000}]`)
	f.Add(`[{"h":"a","n":-1}]`)
	f.Fuzz(func(t *testing.T, text string) {
		var hosts Hosts
		if _ = json.Unmarshal([]byte(text), &hosts); len(hosts) > MaxRanks {
			t.Errorf("%d ranks were accepted", len(hosts))
		}
	})
}
