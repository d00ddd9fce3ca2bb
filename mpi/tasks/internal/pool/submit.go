package pool

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// Request describes a call to Submit.
type Request struct {
	Func   string
	Args   []byte
	Inputs []*Future
	Files  []*File
	Terms
	Priority int32
	// Invalid, if set, is what the call fails with.
	Invalid error
}

// family is what a task knows of the calls that it has submitted.
type family struct {
	open     int
	drained  chan struct{} // to close when open falls to 0
	failures int
	unseen   map[*Future]int // failed futures that nobody has looked at, with their order
	repeats  map[Key]uint32  // tells identical calls apart in the journal
	spec     *spec           // the last call's
	held     map[callID]held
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
	f := t.newFuture(Key{}, c)
	n.lastSeq++
	c.Seq, c.Spec = n.lastSeq, t.specFor(r)
	if t.journal {
		repeat := t.family.repeats[c.Key]
		t.family.repeats[c.Key]++
		c.Key.Lo += uint64(repeat)
	} else {
		c.Key = Key{uint64(t.term)<<32 | uint64(c.Spec.Owner.Rank), c.Seq}
	}
	f.key = c.Key
	if err := t.check(r); err != nil {
		n.resolve(f, refusal(c, failuref("cannot submit task %s: %w", r.Func, err)))
	} else if len(r.Inputs)+len(r.Files) == 0 {
		t.launch(c, f)
	} else {
		t.launchAfter(c, f, r.Inputs, r.Files)
	}
	return f
}

func (t *Task) newFuture(key Key, c *call) *Future {
	if t.family == nil {
		t.family = &family{unseen: map[*Future]int{}, repeats: map[Key]uint32{}}
	}
	t.family.open++
	return &Future{owner: t, key: key, call: c}
}

// owner is the worker that holds t's futures.
func (t *Task) owner() owner {
	if t.call == nil {
		return owner{}
	}
	return owner{t.term, int32(t.node.self.Place.Rank)}
}

// current reports whether anything above still knows of t.
func (t *Task) current() bool { return t.call == nil || t.term == t.node.worker.term }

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
	if s := t.family.spec; s != nil && s.Func == r.Func && s.Terms == r.Terms {
		return s
	}
	s := &spec{Func: r.Func, Terms: r.Terms, Owner: t.owner()}
	if parent := t.call; parent != nil {
		s.Parent, s.Depth = parent.Key, parent.Spec.Depth+1
		s.Replay = t.journal && (parent.Spec.Replay || parent.attempt() > 1)
	} else {
		s.Replay = t.journal && t.node.root.journal.Resumed()
	}
	t.family.spec = s
	return s
}

// launchAfter launches c when all its inputs have succeeded, or fails it when one has not.
func (t *Task) launchAfter(c *call, f *Future, futures []*Future, files []*File) {
	in := &inputs{List: make([]Input, len(futures)), missing: len(futures), sources: slices.Clone(futures)}
	c.Inputs = in
	for i, input := range futures {
		in.List[i].Key = input.key
	}
	for _, file := range files {
		shared := file.source != nil && file.source.result.Load().stored.shared
		in.List, in.sources = append(in.List, Input{Blobs: []store.Blob{file.Blob}, Shared: shared}), append(in.sources, file.source)
	}
	if len(futures) == 0 {
		t.launch(c, f)
	} else if t.call == nil && t.journal {
		c.future, t.node.root.board.waiting[f] = f, true
	}
	for i, input := range futures {
		input.watch(func() {
			r := input.result.Load()
			if r.failure != nil {
				input.markSeen()
			}
			switch {
			case f.result.Load() != nil:
			case r.failure != nil:
				t.skip(c, f, r.failure)
			default:
				in.List[i] = r.input(input.key)
				if in.missing--; in.missing == 0 {
					t.launch(c, f)
				}
			}
		})
	}
}

// skip passes an input's failure on unchanged, so that its text does not grow along a chain.
func (t *Task) skip(c *call, f *Future, failure *Failure) {
	n, o := t.node, refusal(c, failure)
	if t.call == nil {
		delete(n.root.board.waiting, f)
	}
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
		delete(n.root.board.waiting, f)
		n.root.submitted(c)
	} else if w := &n.worker; t.term == w.term && t.ctx.Err() == nil {
		w.futures[c.Seq] = f
		w.report().Submitted = append(w.report().Submitted, c)
	}
}
