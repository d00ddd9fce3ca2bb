package pool

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// Future is the result of a call, held by the task that submitted it.
type Future struct {
	owner    *Task // nil for a task's input
	key      Key
	result   atomic.Pointer[result]
	watchers *watcher // guarded by node.mu
	call     *call    // likewise; nil once it is resolved
}

type result struct {
	value   []byte // nil if it is large, and has not been fetched
	failure *Failure
	stored  *stored // nil if it has no blobs
}

type stored struct {
	blobs  []store.Blob
	shared bool
	reader *Task // fetches them
}

func (r *result) blobs() []store.Blob {
	if r.stored == nil {
		return nil
	}
	return r.stored.blobs
}

func (r *result) input(key Key) Input {
	in := Input{Key: key, Blobs: r.blobs(), Shared: r.stored != nil && r.stored.shared}
	if _, large := store.Value(in.Blobs); !large {
		in.Value = r.value
	}
	return in
}

// watcher is something to do, with node.mu held, once a future is resolved.
type watcher struct {
	notify func()
	next   *watcher
}

// Awaiting returns the future of a task's input, which needs Supply before any other use.
func Awaiting(key Key) *Future { return &Future{key: key} }

// Supply gives one of t's inputs its value.
func (f *Future) Supply(t *Task, in Input) {
	r := &result{value: in.Value}
	if len(in.Blobs) > 0 {
		r.stored = &stored{in.Blobs, in.Shared, t}
	}
	f.result.Store(r)
}

// Reader returns the task that has the future's files, once Get has succeeded. It is nil if there are none.
func (f *Future) Reader() *Task {
	if s := f.result.Load().stored; s != nil {
		return s.reader
	}
	return nil
}

// Key returns the key of the future's call.
func (f *Future) Key() Key { return f.key }

// Get waits for the encoded result.
func (f *Future) Get() ([]byte, error) {
	if f.result.Load() == nil {
		resolved := make(chan struct{})
		f.watchLocking(func() { close(resolved) })
		if _, err := await(f.owner, resolved); err != nil {
			return nil, err
		}
	}
	r := f.result.Load()
	if r.failure != nil {
		f.watchLocking(f.markSeen)
		return nil, r.failure
	}
	body, large := store.Value(r.blobs())
	if !large || r.value != nil {
		return r.value, nil
	}
	defer runtime.KeepAlive(f)
	content, err := r.stored.reader.fetch(body)
	if err != nil {
		return nil, fmt.Errorf("fetching a task's result: %w", err)
	}
	return content.Bytes(), nil
}

// Prefetch starts to fetch the result, if it is there and large.
func (f *Future) Prefetch() {
	if r := f.result.Load(); r != nil && r.value == nil && r.stored != nil {
		n := r.stored.reader.node
		n.mu.Lock()
		defer n.mu.Unlock()
		n.search(r.stored.blobs[0], inJob)
	}
}

// InTurn yields the index of each future as it is resolved. If the owner is
// cancelled it yields the rest at once, and their Get says why.
func InTurn(futures []*Future, yield func(int) bool) {
	resolved := make(chan int, len(futures))
	var waiter *Task
	for i, f := range futures {
		if f == nil || f.result.Load() != nil {
			resolved <- i
			continue
		}
		waiter = f.owner
		f.watchLocking(func() { resolved <- i })
	}
	yielded := make([]bool, len(futures))
	for range futures {
		i, err := await(waiter, resolved)
		if err != nil {
			break
		}
		if yielded[i] = true; !yield(i) {
			return
		}
	}
	for i := range futures {
		if !yielded[i] && !yield(i) {
			return
		}
	}
}

func (f *Future) watchLocking(notify func()) {
	f.owner.node.mu.Lock()
	defer f.owner.node.mu.Unlock()
	f.watch(notify)
}

func (f *Future) watch(notify func()) {
	if f.result.Load() != nil {
		notify()
	} else {
		f.watchers = &watcher{notify, f.watchers}
	}
}

// markSeen notes that somebody has taken the future's failure.
func (f *Future) markSeen() { delete(f.owner.family.unseen, f) }

// resolve sets a future's result. Watchers may resolve others, which take their
// turn here, so that a long chain needs no deep stack.
func (n *node) resolve(f *Future, o *outcome) {
	r := &result{value: o.Value, failure: o.Failure}
	if len(o.Blobs) > 0 {
		r.stored = &stored{blobs: o.Blobs, reader: f.owner}
		f.owner.hold(f, o)
	} else if o.Failure != nil && o.Attempts > 0 && f.call != nil && f.call.width() > 1 {
		f.owner.unpin(o.ID) // its first rank may have succeeded
	}
	if f.call != nil && f.call.Inputs != nil {
		f.call.Inputs.sources = nil
	}
	f.call = nil
	f.result.Store(r)
	family := f.owner.family
	if o.Failure != nil {
		family.failures++
		family.unseen[f] = family.failures
	}
	if n.resolved = append(n.resolved, f); len(n.resolved) > 1 {
		return
	}
	for i := 0; i < len(n.resolved); i++ {
		f := n.resolved[i]
		var oldest *watcher
		for w := f.watchers; w != nil; {
			next := w.next
			w.next, oldest = oldest, w
			w = next
		}
		for f.watchers = nil; oldest != nil; oldest = oldest.next {
			oldest.notify()
		}
		family := f.owner.family
		if family.open--; family.open == 0 && family.drained != nil {
			close(family.drained)
			family.drained = nil
		}
	}
	clear(n.resolved)
	n.resolved = n.resolved[:0]
}

// awaitChildren waits for all that t has submitted, and returns the first failure that nobody took.
func (t *Task) awaitChildren() error {
	n := t.node
	n.mu.Lock()
	defer n.mu.Unlock()
	defer func() { t.returned = true }()
	family := t.family
	if family == nil {
		return nil
	}
	for family.open > 0 {
		drained := make(chan struct{})
		family.drained = drained
		n.mu.Unlock()
		_, _ = await(t, drained)
		if n.mu.Lock(); t.ctx.Err() != nil {
			return context.Cause(t.ctx)
		}
	}
	var first *Future
	for f, order := range family.unseen {
		if first == nil || order < family.unseen[first] {
			first = f
		}
	}
	if first == nil {
		return nil
	}
	return fmt.Errorf("nothing called Get on a future that failed: %w", first.result.Load().failure)
}
