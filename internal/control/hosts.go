package control

import (
	"encoding/json"
	"errors"
	"slices"
)

// MaxRanks is the most that a facet has. It bounds what a short message can make its reader allocate.
const MaxRanks = 1 << 20

// Hosts names the host of each rank. Every rank is sent it, so it travels as runs of ranks on one host.
type Hosts []string

type hostRun struct {
	Name  string `json:"h"`
	Ranks int    `json:"n"`
}

// MarshalJSON writes the runs.
func (h Hosts) MarshalJSON() ([]byte, error) {
	var runs []hostRun
	for rank, name := range h {
		if rank == 0 || name != h[rank-1] {
			runs = append(runs, hostRun{Name: name})
		}
		runs[len(runs)-1].Ranks++
	}
	return json.Marshal(runs)
}

// UnmarshalJSON reads them.
func (h *Hosts) UnmarshalJSON(data []byte) error {
	var runs []hostRun
	if err := json.Unmarshal(data, &runs); err != nil {
		return err
	}
	*h = nil
	for _, run := range runs {
		if run.Ranks < 1 || run.Ranks > MaxRanks-len(*h) {
			return errors.New("a facet's list of hosts has too many ranks")
		}
		*h = append(*h, slices.Repeat([]string{run.Name}, run.Ranks)...)
	}
	return nil
}

// GobEncode writes the same for gompirun's agents.
func (h Hosts) GobEncode() ([]byte, error) { return h.MarshalJSON() }

// GobDecode reads it.
func (h *Hosts) GobDecode(data []byte) error { return h.UnmarshalJSON(data) }
