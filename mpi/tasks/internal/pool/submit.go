package pool

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"time"
)

// Request describes a call to Submit.
type Request struct {
	Func     string
	Args     []byte
	Inputs   []*Future
	Gather   bool
	Need     Need
	Priority int32
	Retries  int
	// Invalid, if set, is what the call fails with.
	Invalid error
}

// family is what a task knows of the calls that it has submitted.
type family struct {
	open     int
	drained  chan struct{} // to close when open falls to 0
	failures int
	unheeded map[*Future]int // failed futures that nobody has looked at, with their order
	repeats  map[Key]uint32  // tells identical calls apart in the journal
	spec     *spec           // the last call's
}

// Submit starts a call once its inputs are resolved.
func (t *Task) Submit(r *Request) *Future {
	c := &call{Args: r.Args, Priority: r.Priority}
	if t.journal {
		c.Key, c.Submitted = t.hash(r), time.Now().UnixNano()
	}
	n := t.node
	defer n.kick()
	n.mu.Lock()
	defer n.mu.Unlock()
	if t.family == nil {
		t.family = &family{unheeded: map[*Future]int{}, repeats: map[Key]uint32{}}
	}
	n.lastSeq++
	c.Seq, c.Spec = n.lastSeq, t.specFor(r)
	if t.journal {
		repeat := t.family.repeats[c.Key]
		t.family.repeats[c.Key]++
		c.Key.Lo += uint64(repeat)
	} else {
		c.Key = Key{uint64(t.term)<<32 | uint64(c.Spec.Owner.Rank), c.Seq}
	}
	f := &Future{owner: t, key: c.Key}
	t.family.open++
	if err := t.check(r); err != nil {
		n.resolve(f, refusal(c, failuref("cannot submit task %s: %w", r.Func, err)))
	} else if len(r.Inputs) == 0 {
		t.launch(c, f)
	} else {
		t.launchAfter(c, f, r.Inputs)
	}
	return f
}

func (t *Task) check(r *Request) error {
	switch {
	case r.Invalid != nil:
		return r.Invalid
	case t.returned:
		return errors.New("the task or driver that submits it has returned")
	}
	for _, input := range r.Inputs {
		if input.owner != nil && input.owner != t {
			return errors.New("it is given another task's future, which must come as an argument")
		}
	}
	return context.Cause(t.ctx)
}

// hash identifies a call by its parent and by what it computes. The arguments hold the inputs' keys.
func (t *Task) hash(r *Request) Key {
	var parent Key
	if t.call != nil {
		parent = t.call.Key
	}
	head := make([]byte, 0, 256)
	for _, field := range []uint64{parent.Hi, parent.Lo, uint64(t.comm.Rank()), uint64(r.Need.Ranks), uint64(len(r.Func))} {
		head = binary.BigEndian.AppendUint64(head, field)
	}
	h := sha256.New()
	h.Write(append(head, r.Func...))
	h.Write(r.Args)
	return keyOf(h.Sum(head[:0]))
}

func (t *Task) specFor(r *Request) *spec {
	if s := t.family.spec; s != nil && s.Func == r.Func && s.Need == r.Need && s.Retries == r.Retries && s.Gather == r.Gather {
		return s
	}
	s := &spec{Func: r.Func, Need: r.Need, Retries: r.Retries, Gather: r.Gather}
	if parent := t.call; parent != nil {
		s.Owner, s.Parent, s.Depth = owner{t.term, int32(t.node.self.Place.Rank)}, parent.Key, parent.Spec.Depth+1
		s.Replay = t.journal && (parent.Spec.Replay || parent.attempt() > 1)
	} else {
		s.Replay = t.journal && t.node.root.journal.Resumed()
	}
	t.family.spec = s
	return s
}

// launchAfter launches c when all its inputs have succeeded, or fails it when one has not.
func (t *Task) launchAfter(c *call, f *Future, futures []*Future) {
	list := make([]Input, len(futures))
	c.Inputs = &inputs{list}
	for i, input := range futures {
		list[i].Key = input.key
	}
	missing := len(futures)
	for i, input := range futures {
		input.watch(func() {
			r := input.result.Load()
			if r.failure == nil {
				list[i].Value = r.value
				if missing--; missing == 0 {
					t.launch(c, f)
				}
				return
			}
			if input.heed(); f.result.Load() == nil {
				t.skip(c, f, r.failure)
			}
		})
	}
}

// skip passes an input's failure on unchanged, so that its text does not grow along a chain.
func (t *Task) skip(c *call, f *Future, failure *Failure) {
	n, o := t.node, refusal(c, failure)
	switch {
	case !t.journal || t.ctx.Err() != nil:
	case t.call == nil:
		n.root.record(newRecord(c, o))
	default:
		n.worker.report().Records = append(n.worker.report().Records, newRecord(c, o))
	}
	n.resolve(f, o)
}

func (t *Task) launch(c *call, f *Future) {
	n := t.node
	if t.call == nil {
		c.future = f
		n.root.submitted(c)
	} else if w := &n.worker; t.term == w.term {
		w.futures[c.Seq] = f
		w.report().Submitted = append(w.report().Submitted, c)
	}
}
