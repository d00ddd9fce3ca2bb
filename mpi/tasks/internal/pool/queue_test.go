package pool

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestQueueAgainstASortedList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var q queue
	var model []entry
	for arrival := range uint64(20_000) {
		switch step := random.IntN(20); {
		case step < 12 || len(model) == 0:
			e := entry{&call{Seq: arrival, Priority: random.Int32N(3) - 1, Spec: &spec{Depth: random.Int32N(2)}}, arrival}
			q.push(e)
			at := 0
			for at < len(model) && model[at].before(e) {
				at++
			}
			model = slices.Insert(model, at, e)
		case step < 19:
			if head, got := q.head(), q.pop(); got != model[0] || head != got {
				t.Fatalf("step %d: got %d, want %d", arrival, got.Seq, model[0].Seq)
			}
			model = model[1:]
		default:
			even := func(c *call) bool { return c.Seq%2 == 0 }
			taken, before := q.extract(6, even), len(model)
			model = slices.DeleteFunc(model, func(e entry) bool { return even(e.call) && slices.Contains(taken, e) })
			if before-len(model) != len(taken) || len(taken) < 6 && slices.ContainsFunc(model, func(e entry) bool { return even(e.call) }) {
				t.Fatalf("step %d: extract took the wrong %d", arrival, len(taken))
			}
		}
		if q.len() != len(model) {
			t.Fatalf("step %d: length %d, want %d", arrival, q.len(), len(model))
		}
	}
}

func FuzzParseKey(f *testing.F) {
	f.Add(Key{1, 1 << 63}.String())
	f.Fuzz(func(t *testing.T, text string) {
		if key, err := ParseKey(text); err == nil {
			if again, err := ParseKey(key.String()); again != key || err != nil {
				t.Errorf("%q: %v became %v, %v", text, key, again, err)
			}
		}
	})
}
