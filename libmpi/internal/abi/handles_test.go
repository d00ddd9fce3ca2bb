package abi

import (
	"math/rand/v2"
	"sync"
	"testing"
)

func TestHandlesFindTheirOwnObjects(t *testing.T) {
	r := registry[int]{kind: kindGroup}
	var workers sync.WaitGroup
	for seed := range uint64(4) {
		workers.Go(func() {
			random, live := rand.New(rand.NewPCG(seed, 0)), map[handle]*int{}
			for range 5000 {
				value := new(int)
				live[r.add(value)] = value
				for h, want := range live {
					if r.find(h) != want {
						t.Errorf("%#x finds another object", h)
					}
					if random.IntN(3) == 0 {
						break
					}
					delete(live, h)
					r.remove(&h)
				}
			}
		})
	}
	workers.Wait()
}

func TestInvalidHandlesFindNothing(t *testing.T) {
	r := registry[int]{kind: kindGroup}
	r.predefine(groupEmpty, new(int))
	live, freed := r.add(new(int)), r.add(new(int))
	stale := freed
	r.remove(&freed)
	for _, h := range []handle{0, 1, groupNull, stale, commWorld, groupEmpty + 128, live ^ groupNull ^ commNull, ^handle(0)} {
		if r.find(h) != nil {
			t.Errorf("%#x finds an object", h)
		}
	}
}
