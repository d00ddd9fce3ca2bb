package pool

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// dataNews is what a report says about blobs. All of it goes on to the root.
type dataNews struct {
	Pins    []pin
	Copies  []replica
	Recipes []recipe // of calls that never left their facet
	Unpins  []callID
}

// pin says that the future of a call needs these blobs.
type pin struct {
	ID    callID
	Blobs []store.Blob
}

// replica is a copy on a rank of the facet.
type replica struct {
	Blob   store.Blob
	Rank   int32
	Serial uint64
}

// recipe says that a call has made these blobs.
type recipe struct {
	Call  *call
	Blobs []store.Blob
}

// catalog is the root's knowledge of blobs: who needs them, who has them, and how to make them again.
type catalog struct {
	pins  map[callID][]store.Blob
	blobs map[store.Blob]*listing
	maker *Task // owns the calls that make blobs again
}

type listing struct {
	pins     int
	uses     int // as an input, by the recipes of other listings
	copies   map[owner]uint64
	recipe   *call
	remaking *remaking
}

type remaking struct {
	done chan struct{}
	err  error
}

func (r *root) listing(b store.Blob) *listing {
	l := r.catalog.blobs[b]
	if l == nil {
		l = &listing{copies: map[owner]uint64{}}
		r.catalog.blobs[b] = l
	}
	return l
}

// hearGains comes before a report's outcomes, and hearLosses after, so that nothing is unpinned in passing.
func (r *root) hearGains(term int32, news *dataNews) {
	for _, p := range news.Pins {
		if r.lives(p.ID.Owner) {
			r.pin(p.ID, p.Blobs)
		}
	}
	for _, c := range news.Copies {
		r.listing(c.Blob).copies[owner{term, c.Rank}] = c.Serial
		r.review(c.Blob)
	}
	for _, made := range news.Recipes {
		r.learn(made.Call, made.Blobs)
	}
}

func (r *root) hearLosses(news *dataNews) {
	for _, id := range news.Unpins {
		r.unpin(id)
	}
}

func (r *root) pin(id callID, blobs []store.Blob) {
	r.catalog.pins[id] = append(r.catalog.pins[id], blobs...)
	for _, b := range blobs {
		r.listing(b).pins++
	}
}

func (r *root) unpin(id callID) {
	blobs := r.catalog.pins[id]
	delete(r.catalog.pins, id)
	for _, b := range blobs {
		r.catalog.blobs[b].pins--
		r.review(b)
	}
}

// learn notes how to make blobs again. It leaves alone one that a recipe uses, so recipes form no cycle.
func (r *root) learn(c *call, blobs []store.Blob) {
	for _, b := range blobs {
		l := r.catalog.blobs[b]
		_, safe := r.node.blobs.copies[b]
		if l == nil || safe || l.uses > 0 || slices.Contains(c.blobs(), b) {
			continue
		}
		for _, input := range c.blobs() {
			r.listing(input).uses++
		}
		replaced := r.forgetRecipe(l)
		kept := *c
		kept.future, l.recipe = nil, &kept
		r.review(replaced...)
	}
}

func (r *root) forgetRecipe(l *listing) (inputs []store.Blob) {
	if l.recipe != nil {
		inputs, l.recipe = l.recipe.blobs(), nil
	}
	for _, input := range inputs {
		r.catalog.blobs[input].uses--
	}
	return inputs
}

// review frees what nothing can need. The input of a recipe is kept only if it cannot be made again itself.
func (r *root) review(blobs ...store.Blob) {
	for len(blobs) > 0 {
		b := blobs[0]
		blobs = blobs[1:]
		l := r.catalog.blobs[b]
		if l == nil || l.pins > 0 || l.uses > 0 && l.recipe == nil {
			continue
		}
		for holder, serial := range l.copies {
			if f := r.terms[holder.Term]; f != nil {
				f.child.orders().Drop = append(f.child.orders().Drop, replica{b, holder.Rank, serial})
			}
		}
		if clear(l.copies); l.uses == 0 {
			delete(r.catalog.blobs, b)
			blobs = append(blobs, r.forgetRecipe(l)...)
		}
	}
}

// source returns the scheduler of a facet that has b, and a function to call if it turns out not to.
func (r *root) source(b store.Blob) (from address, forget func()) {
	l := r.catalog.blobs[b]
	if l == nil {
		return from, nil
	}
	for holder := range l.copies {
		if !r.lives(holder) {
			delete(l.copies, holder)
			continue
		}
		known := maps.Clone(l.copies)
		return r.terms[holder.Term].child.address, func() {
			maps.DeleteFunc(l.copies, func(h owner, serial uint64) bool { return h.Term == holder.Term && known[h] == serial })
		}
	}
	return from, nil
}

// remake returns once some rank has b, running again the call that made it if none has.
func (r *root) remake(ctx context.Context, b store.Blob) error {
	r.node.mu.Lock()
	m, err := r.beginRemake(b)
	r.node.settle()
	r.node.mu.Unlock()
	if m == nil {
		return err
	}
	select {
	case <-m.done:
		return m.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (r *root) beginRemake(b store.Blob) (*remaking, error) {
	n, l := r.node, r.catalog.blobs[b]
	if _, forget := r.source(b); forget != nil {
		return nil, nil
	}
	switch {
	case l == nil || l.recipe == nil:
		return nil, fmt.Errorf("%w, and no call is known that would make it again: it came from Put or NewFile in a task that has gone", ErrDataLost)
	case l.remaking != nil:
		return l.remaking, nil
	}
	c, s := *l.recipe, *l.recipe.Spec
	n.lastSeq++
	s.Owner, s.Replay, s.Remake = owner{}, false, true
	c.Seq, c.Spec, c.Priority, c.Tries = n.lastSeq, &s, math.MaxInt32, tries{Losses: 1}
	c.future = r.catalog.maker.newFuture(c.Key, nil)
	m := &remaking{done: make(chan struct{})}
	l.remaking = m
	r.pin(c.id(), c.blobs())
	c.future.watch(func() {
		if made := c.future.result.Load(); made.failure != nil {
			c.future.markSeen()
			m.err = fmt.Errorf("%w, and making it again failed: %w", ErrDataLost, made.failure)
		} else if !slices.Contains(made.blobs(), b) {
			m.err = fmt.Errorf("%w, and task %s gave other bytes when it ran again: make it give the same each time, or keep a journal and do not mark it Transient",
				ErrDataLost, s.Func)
		}
		l.remaking = nil
		r.catalog.maker.unpin(c.id())
		close(m.done)
	})
	r.enqueue(r.arrive(&c))
	return m, nil
}
