package match

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomKey(rng *rand.Rand, wild bool) Key {
	k := Key{rng.Int32N(6), rng.Int32N(12)}
	if wild && rng.IntN(12) == 0 {
		k.Source = Any
	}
	if wild && rng.IntN(12) == 0 {
		k.Tag = Any
	}
	return k
}

type testQueue interface {
	Push(*Entry[int])
	Find(Key) *Entry[int]
	Remove(*Entry[int])
}

// checkAgainstList grows and drains q in waves, so that the index is built and dropped many times.
func checkAgainstList(t *testing.T, q testQueue, holdsPatterns bool) {
	rng := rand.New(rand.NewPCG(1, 2))
	var model []*Entry[int]
	for step := range 100_000 {
		pushes := []int{75, 15}[step/500%2]
		switch roll := rng.IntN(100); {
		case roll < pushes:
			e := &Entry[int]{Key: randomKey(rng, holdsPatterns), Value: step}
			q.Push(e)
			model = append(model, e)
		case roll%2 == 0 && len(model) > 0:
			i := rng.IntN(len(model))
			q.Remove(model[i])
			model = slices.Delete(model, i, i+1)
		default:
			key := randomKey(rng, !holdsPatterns)
			i := slices.IndexFunc(model, func(e *Entry[int]) bool {
				return holdsPatterns && e.Key.Fits(key) || !holdsPatterns && key.Fits(e.Key)
			})
			got := q.Find(key)
			if i < 0 && got != nil || i >= 0 && got != model[i] {
				t.Fatalf("step %d: Find(%v) = %v, want entry %d", step, key, got, i)
			}
			if got != nil {
				q.Remove(got)
				model = slices.Delete(model, i, i+1)
			}
		}
	}
}

func TestPostedAgreesWithAList(t *testing.T)  { checkAgainstList(t, &Posted[int]{}, true) }
func TestArrivedAgreesWithAList(t *testing.T) { checkAgainstList(t, &Arrived[int]{}, false) }

// The time per match should hardly change with the length of the queue.
func BenchmarkWorstOrder(b *testing.B) {
	for name, n := range map[string]int{"1000": 1000, "100000": 100_000} {
		b.Run(name, func(b *testing.B) {
			entries := make([]Entry[int], n)
			var q Posted[int]
			for b.Loop() {
				for i := range entries {
					entries[i].Key = Key{0, int32(i)}
					q.Push(&entries[i])
				}
				for i := n - 1; i >= 0; i-- {
					q.Remove(q.Find(Key{0, int32(i)}))
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/match")
		})
	}
}
