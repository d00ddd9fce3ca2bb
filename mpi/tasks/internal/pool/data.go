package pool

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"weak"

	"golang.org/x/sync/errgroup"

	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

const (
	// largeValue is the size from which an encoded result stays on the rank that made it.
	largeValue = 128 << 10
	// fetchesAtOnce bounds the blobs that one task asks for together.
	fetchesAtOnce = 16
	// maxRemakes is how often one fetch has a blob made again before it gives up.
	maxRemakes = 4
	// collectEvery is the least growth of a rank's pinned bytes that makes it look for dead futures.
	collectEvery = 64 << 20
)

// File is a file or folder among a task's values.
type File struct {
	Blob   store.Blob
	task   *Task
	source *Future // keeps it pinned; nil in a task's argument, which the submitter has pinned
}

// Bind gives a decoded file to t. source is the future whose result it came from, if any.
func (f *File) Bind(t *Task, source *Future) { f.task, f.source = t, source }

// Task returns the task that holds the file.
func (f *File) Task() *Task { return f.task }

// Open fetches the file, if this rank lacks it.
func (f *File) Open() (store.Reader, error) {
	if f.task == nil {
		return nil, errors.New("it did not come from NewFile, an argument or a future")
	}
	defer runtime.KeepAlive(f.source)
	content, err := f.task.fetch(f.Blob)
	if err != nil {
		return nil, err
	}
	return content.Open()
}

// NewFile keeps what fill writes.
func (t *Task) NewFile(fill func(io.Writer) error) (*File, error) {
	content, err := t.node.blobs.disk.Write(fill)
	if err != nil {
		return nil, err
	}
	return &File{content.Blob, t, t.share(Key{}, &outcome{Blobs: []store.Blob{content.Blob}}, content)}, nil
}

// Put returns a future that has r for its result, or else err.
func (t *Task) Put(r Result, err error) *Future {
	defer runtime.KeepAlive(r.Files)
	o := &outcome{}
	if err != nil {
		o.Failure = failuref("cannot put a value: %w", err)
	}
	content := o.setResult(r)
	if content != nil {
		return t.share(keyOf(content.Digest[:]), o, content)
	}
	sum := sha256.Sum256(r.Encoded)
	return t.share(keyOf(sum[:]), o, nil)
}

// share makes a resolved future of data that t has at hand.
func (t *Task) share(key Key, o *outcome, content *store.Content) *Future {
	n := t.node
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lastSeq++
	o.ID = callID{t.owner(), n.lastSeq}
	t.pin(o, content)
	f := t.newFuture(key, nil)
	n.resolve(f, o)
	if len(o.Blobs) > 0 {
		f.result.Load().stored.shared = true
		n.settle()
	}
	return f
}

// setResult returns the content that this rank must keep, if the value is large.
func (o *outcome) setResult(r Result) (body *store.Content) {
	if o.Value = r.Encoded; len(r.Encoded) >= largeValue {
		body = store.InMemory(r.Encoded)
		o.Value, o.Blobs = nil, append(o.Blobs, body.Blob)
	}
	for _, f := range r.Files {
		o.Blobs = append(o.Blobs, f.Blob)
	}
	return body
}

// pin keeps an outcome's blobs until the owner of its future lets go.
func (t *Task) pin(o *outcome, content *store.Content) {
	if len(o.Blobs) > 0 && t.current() {
		news := t.node.worker.report().data()
		news.Pins = append(news.Pins, pin{o.ID, o.Blobs})
	}
	if content != nil {
		t.node.keep(content)
	}
}

// deposit makes r the result of c. It returns once the result is as safe as the call asks.
func (t *Task) deposit(c *call, o *outcome, r Result) error {
	n := t.node
	content := o.setResult(r)
	if len(o.Blobs) == 0 {
		return nil
	}
	n.mu.Lock()
	t.pin(o, content)
	n.settle()
	n.mu.Unlock()
	runtime.KeepAlive(r.Files)

	ownedHere, how := c.Spec.Owner.Term == t.term, keepAtRoot
	switch {
	case !c.Spec.Transient && (t.journal || n.self.Place.Optional && !ownedHere):
	case ownedHere && !c.light():
		how = keepInFacet // the root will not hear how to make it again
	default:
		return nil
	}
	// The rank goes on to other calls meanwhile, but not while uploads pile up.
	select {
	case n.blobs.uploads <- struct{}{}:
		defer func() { <-n.blobs.uploads }()
	case <-t.ctx.Done():
		return t.cause()
	}
	return t.aside(func() error {
		return forEach(o.Blobs, func(b store.Blob) error {
			return t.untilFound(b, func() error { return n.request(t.ctx, how, b) })
		})
	})
}

func forEach[T any](items []T, do func(T) error) error {
	var group errgroup.Group
	group.SetLimit(fetchesAtOnce)
	for _, item := range items {
		group.Go(func() error { return do(item) })
	}
	return group.Wait()
}

// aside leaves the rank to other tasks while it waits for do, which must heed t's context.
func (t *Task) aside(do func() error) error {
	done := make(chan error, 1)
	go func() { done <- do() }()
	result, err := await(t, done)
	if err != nil {
		return err
	}
	return result
}

// fetch brings a blob to this rank.
func (t *Task) fetch(b store.Blob) (content *store.Content, err error) {
	err = t.untilFound(b, func() error {
		content, err = t.node.obtain(t.ctx, b, inJob)
		return err
	})
	return content, err
}

// untilFound has b made again whenever try finds no copy. That may need this rank, so t gives it up.
func (t *Task) untilFound(b store.Blob, try func() error) error {
	for range maxRemakes {
		if err := try(); !errors.Is(err, errNoCopy) {
			return err
		}
		if err := t.aside(func() error { return t.node.request(t.ctx, remake, b) }); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w, %d times over", ErrDataLost, maxRemakes)
}

// argument fetches the values of c's inputs. Files wait until they are opened.
func (t *Task) argument(c *call) (Argument, error) {
	arg := Argument{Encoded: c.Args, Inputs: c.inputs(), Gather: c.Spec.Gather}
	var large []int
	for i := range arg.Inputs {
		if _, found := store.Value(arg.Inputs[i].Blobs); found {
			large = append(large, i)
		}
	}
	if len(large) == 0 {
		return arg, nil
	}
	arg.Inputs = slices.Clone(arg.Inputs)
	return arg, forEach(large, func(i int) error {
		content, err := t.fetch(arg.Inputs[i].Blobs[0])
		if err != nil {
			return fmt.Errorf("fetching an input: %w", err)
		}
		arg.Inputs[i].Value = content.Bytes()
		return nil
	})
}

// held is a pin that a task owns.
type held struct {
	future weak.Pointer[Future]
	bytes  int64
}

// hold keeps an outcome's pin for as long as both f and its task last.
func (t *Task) hold(f *Future, o *outcome) {
	n, id := t.node, o.ID
	if t.over {
		t.unpin(id)
		return
	}
	h := held{future: weak.Make(f)}
	for _, b := range o.Blobs {
		h.bytes += b.Size
	}
	if t.family.held == nil {
		t.family.held = map[callID]held{}
	}
	t.family.held[id] = h
	runtime.AddCleanup(f, func(id callID) {
		n.mu.Lock()
		defer n.mu.Unlock()
		if _, found := t.family.held[id]; found {
			t.unpin(id)
			n.kick()
		}
	}, id)
	// Go's collector cannot see the bytes that a dead future keeps on other ranks.
	b := &n.blobs
	if b.pinned += h.bytes; b.pinned > b.leastPinned+max(collectEvery, b.leastPinned/2) {
		b.leastPinned = b.pinned
		n.background(runtime.GC)
	}
}

func (t *Task) unpin(id callID) {
	b := &t.node.blobs
	b.pinned -= t.family.held[id].bytes
	b.leastPinned = min(b.leastPinned, b.pinned)
	if delete(t.family.held, id); t.current() {
		news := t.node.worker.report().data()
		news.Unpins = append(news.Unpins, id)
	}
}

// letGo unpins all that a finished task held.
func (t *Task) letGo() {
	if t.over = true; t.family != nil {
		for id := range t.family.held {
			t.unpin(id)
		}
	}
}

// bringHome fetches the values of the futures that outlive the driver, so that Get works after Run.
func (t *Task) bringHome() {
	if len(t.heldFutures()) > 0 {
		runtime.GC()
		_ = forEach(t.heldFutures(), func(f *Future) error {
			r := *f.result.Load()
			var err error
			if r.value, err = f.Get(); err != nil {
				r.failure = failuref("%w", err)
			}
			f.result.Store(&r)
			return nil
		})
	}
}

func (t *Task) heldFutures() (futures []*Future) {
	t.node.mu.Lock()
	defer t.node.mu.Unlock()
	if t.family == nil {
		return nil
	}
	for _, h := range t.family.held {
		if f := h.future.Value(); f != nil && f.key != (Key{}) && f.result.Load().value == nil {
			futures = append(futures, f)
		}
	}
	return futures
}

// Dir returns the task's own folder.
func (t *Task) Dir() (dir string, err error) {
	t.node.mu.Lock()
	defer t.node.mu.Unlock()
	if t.dir == "" {
		t.dir, err = t.node.blobs.disk.NewDir()
	}
	return t.dir, err
}

func (t *Task) removeDir() {
	if t.dir != "" {
		_ = os.RemoveAll(t.dir) // the end of the pool tries again
	}
}
