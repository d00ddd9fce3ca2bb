package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gompirun/gompi/launcher/internal/display"
)

const (
	// Format is the version of the JSON.
	Format  = 1
	maxSize = 1 << 30
)

// Report describes one run.
type Report struct {
	Format  int    `json:"format"`
	Command string `json:"command"`
	Failure string `json:"failure,omitempty"`
	// OneWorld says that a rank's place in Ranks is its rank in the world communicator.
	OneWorld bool   `json:"one_world"`
	Ranks    []Rank `json:"ranks"`
	Links    []Link `json:"links,omitempty"`

	// Analyze fills in the rest.
	Stragglers []int    `json:"stragglers,omitempty"` // places in Ranks, the worst first
	Calls      []Total  `json:"calls,omitempty"`      // of all ranks, the costliest first
	Spans      []Total  `json:"spans,omitempty"`
	Summary    []string `json:"summary"`
}

// Seconds is a length of time.
type Seconds float64

func (s Seconds) String() string { return display.Duration(time.Duration(s * 1e9)) }

// Rank divides a rank's time between Init and Finalize into three.
type Rank struct {
	Name  string `json:"name"` // such as "rank 3"
	Facet string `json:"facet,omitempty"`
	Host  string `json:"host"`
	// Missing says that the rank ended without giving its figures.
	Missing bool `json:"missing,omitempty"`

	Computing Seconds `json:"computing_seconds"`
	SiteWait  Seconds `json:"site_wait_seconds"`
	LinkWait  Seconds `json:"link_wait_seconds"`

	Calls []Total   `json:"calls,omitempty"`
	Spans []Total   `json:"spans,omitempty"`
	Sent  []Traffic `json:"sent,omitempty"`
}

// Elapsed is the sum of the three.
func (r Rank) Elapsed() Seconds { return r.Computing + r.SiteWait + r.LinkWait }

// Total sums the calls or spans of one name.
type Total struct {
	Name     string  `json:"name"`
	Count    int64   `json:"count"`
	Time     Seconds `json:"seconds"`
	LinkWait Seconds `json:"link_wait_seconds,omitempty"` // part of Time
}

// Traffic is what a rank sent to the one at place To in Ranks.
type Traffic struct {
	To       int   `json:"to"`
	Messages int64 `json:"messages"`
	Bytes    int64 `json:"bytes"`
}

// Link joins two facets.
type Link struct {
	From      string  `json:"from"`
	To        string  `json:"to"`
	Path      string  `json:"path"`
	RoundTrip Seconds `json:"round_trip_seconds"`

	// Analyze fills in the rest.
	Sent     int64   `json:"bytes_sent"` // by the ranks of From to those of To
	Received int64   `json:"bytes_received"`
	Delay    Seconds `json:"delay_seconds"` // waiting that no slow rank explains
	Slow     bool    `json:"slow"`
}

// WriteJSON writes what Read reads.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(r)
}

// Read reads a report's JSON.
func Read(in io.Reader) (*Report, error) {
	var r Report
	text := transform.NewReader(io.LimitReader(in, maxSize), unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	if err := json.NewDecoder(text).Decode(&r); err != nil {
		return nil, fmt.Errorf("it is not a JSON report of up to %d GiB (%w): make one with -report run.json", maxSize>>30, err)
	}
	switch {
	case r.Format > Format:
		return nil, fmt.Errorf("it has format %d, from a later release than this one", r.Format)
	case r.Format < 1 || len(r.Ranks) == 0:
		return nil, errors.New("it is not a report: make one with -report run.json")
	}
	for _, rank := range r.Ranks {
		for _, t := range rank.Sent {
			if t.To < 0 || t.To >= len(r.Ranks) || t.Bytes < 0 {
				return nil, fmt.Errorf("it is damaged: %d bytes go to rank %d of %d", t.Bytes, t.To, len(r.Ranks))
			}
		}
	}
	return &r, nil
}
