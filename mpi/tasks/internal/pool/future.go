package pool

import (
	"context"
	"fmt"
	"sync/atomic"
)

// Future is the result of a call, held by the task that submitted it.
type Future struct {
	owner    *Task // nil for a task's input
	key      Key
	result   atomic.Pointer[result]
	watchers *watcher // guarded by node.mu
}

type result struct {
	value   []byte
	failure *Failure
}

// watcher is something to do, with node.mu held, once a future is resolved.
type watcher struct {
	notify func()
	next   *watcher
}

// Awaiting returns the future of a task's input, which needs Supply before any other use.
func Awaiting(key Key) *Future { return &Future{key: key} }

// Supply gives a task's input its value.
func (f *Future) Supply(value []byte) { f.result.Store(&result{value: value}) }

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
	if r.failure == nil {
		return r.value, nil
	}
	f.watchLocking(f.heed)
	return nil, r.failure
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

// heed notes that somebody has taken the future's failure.
func (f *Future) heed() { delete(f.owner.family.unheeded, f) }

// resolve sets a future's result. Watchers may resolve others, which take their
// turn here, so that a long chain needs no deep stack.
func (n *node) resolve(f *Future, o *outcome) {
	f.result.Store(&result{o.Value, o.Failure})
	family := f.owner.family
	if o.Failure != nil {
		family.failures++
		family.unheeded[f] = family.failures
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
	for f, order := range family.unheeded {
		if first == nil || order < family.unheeded[first] {
			first = f
		}
	}
	if first == nil {
		return nil
	}
	return fmt.Errorf("nothing called Get on a future that failed: %w", first.result.Load().failure)
}
