package rental

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	recordVersion = 1
	recordFile    = "cluster.json"
)

// store is the folder in which this host keeps each cluster's keys and record. Removing a cluster needs none of it.
type store string

// record is what this host knows of a cluster.
type record struct {
	Version int       `json:"version"`
	Name    string    `json:"name"`
	Place   Place     `json:"place"`
	Ends    time.Time `json:"ends"`

	// Only a cluster that up has kept has these.
	Facet    string   `json:"facet,omitempty"`
	Contract string   `json:"contract,omitempty"` // its digest
	Hosts    []string `json:"hosts,omitempty"`
	GPUs     int      `json:"gpus,omitempty"`
}

func findStore() (store, error) {
	dir := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(dir) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("there is no place for the machines' keys: %w", err)
		}
		dir = filepath.Join(home, ".local", "state")
	}
	return store(filepath.Join(dir, "gompi", "cloud")), nil
}

func (s store) dir(cluster string) string { return filepath.Join(string(s), cluster) }

func (s store) write(r record) error {
	r.Version = recordVersion
	text, _ := json.MarshalIndent(r, "", "\t") // it holds nothing that can fail
	path := filepath.Join(s.dir(r.Name), recordFile)
	return errors.Join(os.MkdirAll(s.dir(r.Name), 0o700), os.WriteFile(path+".new", text, 0o600), os.Rename(path+".new", path))
}

func (s store) erase(cluster string) error { return os.RemoveAll(s.dir(cluster)) }

// records passes over those that it cannot read: their clusters can still be listed and removed.
func (s store) records() (records []record) {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		var r record
		text, err := os.ReadFile(filepath.Join(s.dir(entry.Name()), recordFile))
		if err == nil && json.Unmarshal(text, &r) == nil && r.Version == recordVersion && r.Name == entry.Name() {
			records = append(records, r)
		}
	}
	return records
}

// keptFor returns the kept cluster that serves a facet, or nil.
func (s store) keptFor(f Facet) *record {
	records := s.records()
	i := slices.IndexFunc(records, func(r record) bool { return r.serves(f) && time.Now().Before(r.Ends) })
	if i < 0 {
		return nil
	}
	return &records[i]
}

func (r record) serves(f Facet) bool { return r.Facet == f.Name && r.Contract == f.digest() }
