package pool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// A blob is pulled in chunks, with enough on their way to fill a long link.
const (
	chunkSize    = 1 << 20
	chunksAtOnce = 16
)

var errNoCopy = errors.New("no living rank has a copy")

// blobs is a rank's copies, and its part in moving them. node.mu guards all but disk and uploads.
type blobs struct {
	disk    store.Disk
	uploads chan struct{} // a slot for each result that is on its way to safety

	copies    map[store.Blob]localCopy
	searches  map[searchKey]*search
	questions map[uint64]openQuestion
	serial    uint64 // of the last copy or question

	pinned, leastPinned int64 // bytes that this rank's futures hold: now, and at least since the last collection
}

type localCopy struct {
	*store.Content
	serial uint64
}

// scope is how far a rank looks for a blob. A rank that is asked from above
// never looks above, so no two can wait for each other.
type scope uint8

const (
	onRank scope = iota
	inFacet
	inJob
)

// search is shared by all who want a blob, which is why it crosses a link once.
type search struct {
	done    chan struct{}
	content *store.Content
	err     error
}

type searchKey struct {
	blob  store.Blob
	scope scope
}

func newBlobs() blobs {
	return blobs{
		uploads: make(chan struct{}, 2), copies: map[store.Blob]localCopy{},
		searches: map[searchKey]*search{}, questions: map[uint64]openQuestion{},
	}
}

// keep stores a copy and announces it. A new serial voids any order to drop it that is on its way.
func (n *node) keep(content *store.Content) *store.Content {
	if old, found := n.blobs.copies[content.Blob]; found && old.Content != content {
		content.Remove()
		content = old.Content
	}
	n.blobs.serial++
	n.blobs.copies[content.Blob] = localCopy{content, n.blobs.serial}
	news := n.worker.report().data()
	news.Copies = append(news.Copies, replica{content.Blob, int32(n.self.Place.Rank), n.blobs.serial})
	return content
}

func (n *node) drop(r replica) {
	if c, found := n.blobs.copies[r.Blob]; found && c.serial == r.Serial {
		delete(n.blobs.copies, r.Blob)
		c.Remove()
	}
}

// obtain returns this rank's copy of b, which it fetches if need be.
func (n *node) obtain(ctx context.Context, b store.Blob, within scope) (*store.Content, error) {
	n.mu.Lock()
	if c, found := n.blobs.copies[b]; found || within == onRank {
		n.mu.Unlock()
		if !found {
			return nil, errNoCopy
		}
		return c.Content, nil
	}
	s := n.search(b, within)
	n.mu.Unlock()
	select {
	case <-s.done:
		return s.content, s.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// search joins or starts a search. It starts none if this rank has b.
func (n *node) search(b store.Blob, within scope) *search {
	key := searchKey{b, within}
	s := n.blobs.searches[key]
	if _, found := n.blobs.copies[b]; s == nil && !found {
		s = &search{done: make(chan struct{})}
		n.blobs.searches[key] = s
		n.background(func() { n.runSearch(key, s) })
	}
	return s
}

func (n *node) runSearch(key searchKey, s *search) {
	if key.scope == inFacet {
		s.content, s.err = n.searchFacet(key.blob)
	} else {
		s.content, s.err = n.searchJob(key.blob)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if s.err == nil {
		s.content = n.keep(s.content)
		n.settle()
	}
	delete(n.blobs.searches, key)
	close(s.done)
}

// searchFacet is a scheduler's search among its workers.
func (n *node) searchFacet(b store.Blob) (*store.Content, error) {
	n.mu.Lock()
	holders := n.scheduler.holders(b)
	n.mu.Unlock()
	for _, from := range holders {
		if content, err := n.pull(from, b, onRank); !errors.Is(err, errNoCopy) {
			return content, err
		}
	}
	return nil, errNoCopy
}

func (n *node) searchJob(b store.Blob) (*store.Content, error) {
	n.mu.Lock()
	schedules, above := n.scheduler != nil, n.above()
	n.mu.Unlock()
	if !schedules {
		if a, err := n.ask(n.ctx, above, question{Kind: locate, Blob: b}); err == nil {
			if content, err := n.pull(address{n.near, a.Holder}, b, onRank); !errors.Is(err, errNoCopy) {
				return content, err
			}
		}
		return n.pull(above, b, inJob)
	}
	if content, err := n.obtain(n.ctx, b, inFacet); !errors.Is(err, errNoCopy) {
		return content, err
	}
	if n.root == nil {
		return n.pull(above, b, inJob)
	}
	return n.searchFromRoot(b)
}

// searchFromRoot tries the journal, and then each facet that has announced a copy.
func (n *node) searchFromRoot(b store.Blob) (*store.Content, error) {
	if journal := n.root.journal; journal != nil {
		content, err := n.blobs.disk.Receive(b, func(to io.Writer) error { return journal.Read(b, to) })
		if !errors.Is(err, fs.ErrNotExist) {
			return content, err
		}
	}
	for {
		n.mu.Lock()
		from, forget := n.root.source(b)
		n.mu.Unlock()
		if forget == nil {
			return nil, errNoCopy
		}
		if content, err := n.pull(from, b, inFacet); !errors.Is(err, errNoCopy) {
			return content, err
		}
		n.mu.Lock()
		forget()
		n.mu.Unlock()
	}
}

// above is the next rank on the way to the root.
func (n *node) above() address {
	if n.scheduler != nil {
		return n.scheduler.parent
	}
	return n.worker.parent
}

func (n *node) pull(from address, b store.Blob, within scope) (*store.Content, error) {
	return n.blobs.disk.Receive(b, func(to io.Writer) error {
		var asked []<-chan *answer
		for offset := int64(0); offset < b.Size || len(asked) > 0; asked = asked[1:] {
			for ; offset < b.Size && len(asked) < chunksAtOnce; offset += chunkSize {
				asked = append(asked, n.pose(from, question{Kind: read, Blob: b, Scope: within, Offset: offset}))
			}
			a, err := awaitAnswer(n.ctx, asked[0])
			if err != nil {
				return err
			}
			if _, err := to.Write(a.Bytes); err != nil {
				return fmt.Errorf("%s cannot store it: %w", describe(n.self.Place), err)
			}
		}
		return nil
	})
}
