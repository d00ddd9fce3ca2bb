package pool

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// question is what one rank asks another about a blob.
type question struct {
	ID     uint64
	Kind   questionKind
	Blob   store.Blob
	Scope  scope // for read
	Offset int64 // for read
}

type questionKind uint8

const (
	read        questionKind = iota // one chunk
	locate                          // which rank of the facet has it
	keepInFacet                     // have the scheduler fetch a copy
	keepAtRoot                      // have the root fetch a copy
	remake                          // have the root see that there is a copy somewhere
)

type answer struct {
	ID      uint64
	Bytes   []byte
	Holder  int // a rank of node.home
	NoCopy  bool
	Failure *Failure
}

type openQuestion struct {
	to       address
	answered chan *answer
}

// pose sends a question. If its rank dies first, the answer is that it has no copy.
func (n *node) pose(to address, q question) <-chan *answer {
	n.mu.Lock()
	defer n.mu.Unlock()
	answered := make(chan *answer, 1)
	if to.dead() || n.ctx.Err() != nil {
		answered <- &answer{NoCopy: true}
		return answered
	}
	n.blobs.serial++
	q.ID = n.blobs.serial
	n.blobs.questions[q.ID] = openQuestion{to, answered}
	n.send(to, &message{Question: &q})
	return answered
}

func (a address) dead() bool { return a.via.closed || slices.Contains(a.via.comm.Failed(), a.rank) }

func awaitAnswer(ctx context.Context, answered <-chan *answer) (*answer, error) {
	select {
	case a := <-answered:
		if a.NoCopy {
			return nil, errNoCopy
		} else if a.Failure != nil {
			return nil, a.Failure
		}
		return a, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (n *node) ask(ctx context.Context, to address, q question) (*answer, error) {
	return awaitAnswer(ctx, n.pose(to, q))
}

func (b *blobs) onAnswer(a *answer) {
	if q, found := b.questions[a.ID]; found {
		delete(b.questions, a.ID)
		q.answered <- a
	}
}

func (b *blobs) noticeDeaths() {
	for id, q := range b.questions {
		if q.to.dead() {
			b.onAnswer(&answer{ID: id, NoCopy: true})
		}
	}
}

// request passes a question up to the rank that it is for. It follows the reports, which must arrive first.
func (n *node) request(ctx context.Context, kind questionKind, b store.Blob) (err error) {
	n.mu.Lock()
	schedules, above := n.scheduler != nil, n.above()
	n.mu.Unlock()
	switch {
	case n.root != nil && kind == remake:
		return n.root.remake(ctx, b)
	case n.root != nil, schedules && kind == keepInFacet:
		_, err = n.obtain(ctx, b, inJob)
	default:
		_, err = n.ask(ctx, above, question{Kind: kind, Blob: b})
	}
	return err
}

func (n *node) onQuestion(from address, q *question) {
	n.background(func() {
		a := &answer{ID: q.ID}
		var err error
		switch q.Kind {
		case read:
			a.Bytes, err = n.readChunk(q)
		case locate:
			a.Holder, err = n.locate(q.Blob)
		default:
			err = n.request(n.ctx, q.Kind, q.Blob)
		}
		if a.NoCopy = errors.Is(err, errNoCopy); err != nil && !a.NoCopy {
			a.Failure = failuref("%w", err)
		}
		n.mu.Lock()
		defer n.mu.Unlock()
		if n.ctx.Err() == nil && !from.dead() {
			n.send(from, &message{Answer: a})
		}
	})
}

func (n *node) locate(b store.Blob) (rank int, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for holder := range n.scheduler.copies[b] { // the map's random order spreads the load
		if worker := n.scheduler.byOwner[holder]; worker.ready {
			return worker.address.rank, nil
		}
	}
	return 0, errNoCopy
}

func (n *node) readChunk(q *question) ([]byte, error) {
	content, err := n.obtain(n.ctx, q.Blob, q.Scope)
	if err != nil {
		return nil, err
	}
	from, err := content.Open()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoCopy
	} else if err != nil {
		return nil, fmt.Errorf("%s cannot read its copy: %w", describe(n.self.Place), err)
	}
	defer from.Close()
	chunk := make([]byte, min(chunkSize, q.Blob.Size-q.Offset))
	_, err = from.ReadAt(chunk, q.Offset)
	return chunk, err
}
