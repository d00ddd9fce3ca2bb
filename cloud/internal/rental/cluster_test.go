package rental

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"regexp"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// slowCloud ignores filters, lists things late, ends machines slowly, and fails now and then.
type slowCloud struct {
	Provider
	mu       sync.Mutex
	random   *rand.Rand
	failures int // that are still to come
	held     map[string]*heldResource
}

type heldResource struct {
	Resource
	visible, gone time.Time
}

func (c *slowCloud) enter() error {
	c.mu.Lock()
	for id, r := range c.held {
		if r.State == Ending && time.Now().After(r.gone) {
			delete(c.held, id)
		}
	}
	if c.failures > 0 && c.random.IntN(4) == 0 {
		c.failures--
		return errors.New("denied")
	}
	return nil
}

func (c *slowCloud) Find(_ context.Context, kind Kind, _ string) (found []Resource, err error) {
	defer c.mu.Unlock()
	if err := c.enter(); err != nil {
		return nil, err
	}
	for _, r := range c.held {
		if r.Kind == kind && !time.Now().Before(r.visible) {
			found = append(found, r.Resource)
		}
	}
	return found, nil
}

func (c *slowCloud) Remove(_ context.Context, asked Resource) error {
	defer c.mu.Unlock()
	r := c.held[asked.ID]
	if err := c.enter(); err != nil || r == nil {
		return err
	}
	for _, other := range c.held {
		if time.Now().Before(r.visible) || r.Kind == Firewall && other.Kind == Machine && other.Tags == r.Tags {
			return ErrBusy
		}
	}
	r.State, r.gone = Ending, time.Now().Add(time.Duration(c.random.IntN(300))*time.Second)
	return nil
}

func TestRemovalOutlastsLagAndFailures(t *testing.T) {
	for seed := range uint64(100) {
		synctest.Test(t, func(t *testing.T) {
			p := &slowCloud{random: rand.New(rand.NewPCG(seed, 0)), failures: maxFailures - 1, held: map[string]*heldResource{}}
			c := newCluster(p, "gompi-ours", func(string, ...any) {})
			for id, kind := range map[string]Kind{"known": Machine, "answer lost": Machine, "rules": Firewall} {
				r := Resource{Kind: kind, ID: id, Tags: Tags{Cluster: c.name}}
				if p.held[id] = (&heldResource{Resource: r, visible: time.Now().Add(time.Duration(p.random.IntN(60)) * time.Second)}); id != "answer lost" {
					c.note(r)
				}
			}
			p.held["theirs"] = &heldResource{Resource: Resource{Kind: Machine, ID: "theirs", Tags: Tags{Cluster: "gompi-theirs"}}}
			if err := c.remove(Machine, Firewall); err != nil || len(p.held) != 1 || p.held["theirs"].State == Ending {
				t.Errorf("seed %d: %v, with %v left", seed, err, p.held)
			}
		})
	}
}

func FuzzTags(f *testing.F) {
	f.Add("Große Übung", "GPUs.2")
	f.Add("", "日本語")
	valid := regexp.MustCompile(`^[a-z0-9_-]{0,63}$`)
	f.Fuzz(func(t *testing.T, job, name string) {
		facet := Facet{Job: job, Name: name}
		tags := newTags(facet)
		for _, value := range tags.Map() {
			if !valid.MatchString(value) {
				t.Errorf("%q is no label", value)
			}
		}
		if back := ParseTags(tags.Map()); back.Cluster != tags.Cluster || !back.Ends.Equal(tags.Ends) || !back.madeFor(facet) || back.madeFor(Facet{Job: job + "é", Name: name}) {
			t.Errorf("%+v came back as %+v", tags, back)
		}
	})
}

func TestARecordOfFormat1StillServesItsFacet(t *testing.T) {
	s := store(t.TempDir())
	if err := os.CopyFS(string(s), os.DirFS("testdata/store-1")); err != nil {
		t.Fatal(err)
	}
	f := Facet{Name: "gpus", Contract: Contract{Place: Place{Provider: "ec2", Region: "us-east-1"}, Port: 7401, GPUs: 1, Nodes: 2, TimeLimit: time.Hour}}
	if kept := s.keptFor(f); kept == nil || len(kept.Hosts) != 2 || kept.Place != f.Place {
		t.Errorf("got %+v for the contract %s", kept, f.digest())
	}
	if f.Nodes++; s.keptFor(f) != nil {
		t.Error("it serves another contract too")
	}
}
