package comm

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
)

// Window is the origin's side of one-sided access. Each access is a message, on
// the window's own communicator, to a server on the target.
type Window struct {
	comm    *Comm
	server  *windowServer
	extents ballots // each rank's size as its color, and displacement unit as its key
	replies atomic.Uint32
	freed   atomic.Bool

	mu      sync.Mutex
	targets map[int]*targetState
}

// targetState is what an origin has under way at one target.
type targetState struct {
	dirty   bool      // there have been accesses that no reply vouches for
	replies []Request // awaited
	locks   int
}

// Target is Count items of Type, Displ units into the window of Rank.
type Target struct {
	Rank, Displ, Count int
	Type               *datatype.Type
}

var errWindowFreed = mpierr.New(mpierr.Win, "it has been freed")

// NewWindow opens size bytes at base to the ranks of c. Displacements into them count in units of unit bytes.
func (c *Comm) NewWindow(base unsafe.Pointer, size, unit int) (*Window, error) {
	w := &Window{targets: map[int]*targetState{}}
	var err error
	w.comm, err = c.construct(newWindow, func(k *Call, own *engine.Context) (*Comm, error) {
		if c.inter {
			return nil, errNeedIntra
		}
		if size < 0 || unit < 1 {
			return nil, mpierr.New(mpierr.Arg, "a window of %d bytes in units of %d", size, unit)
		}
		if w.extents, err = k.vote(own, size, unit); err != nil {
			return nil, err
		}
		ids := make([]uint64, c.size)
		for rank := range ids {
			ids[rank] = w.extents.id(rank)
		}
		return c.derive("window", own, ids, c.members, nil), nil
	})
	if err != nil {
		return nil, err
	}
	w.server = startWindowServer(w.comm, base, size)
	return w, nil
}

// Group returns the ranks of the window.
func (w *Window) Group() Group { return w.comm.Group() }

func (w *Window) checkRank(rank int) error {
	if w.freed.Load() {
		return errWindowFreed
	}
	if uint(rank) >= uint(w.comm.size) && rank != ProcNull {
		return badRank(mpierr.Rank, rank, w.comm.size)
	}
	return nil
}

// locate checks an access by the given buffers, and returns its offset in bytes.
func (w *Window) locate(t Target, buffers ...buffer.Desc) (offset int, err error) {
	if err := w.checkRank(t.Rank); err != nil || t.Rank == ProcNull {
		return 0, err
	}
	size, err := t.Type.Bytes(t.Count)
	lo, hi, tooFar := t.Type.Span(t.Count)
	if err != nil || tooFar != nil {
		return 0, mpierr.New(mpierr.Count, "%d items of %v", t.Count, t.Type)
	}
	for _, b := range buffers {
		if err := b.Err(); err != nil {
			return 0, err
		}
		if b.Size() != size {
			return 0, unlikeSizes("the origin's buffer", b.Size(), size)
		}
	}
	limit, unit := w.extents.color(t.Rank), w.extents.key(t.Rank)
	if offset = t.Displ * unit; t.Displ < 0 || t.Displ > limit/unit || size > 0 && (offset+lo < 0 || hi > limit-offset) {
		return 0, mpierr.New(mpierr.RMARange, "%d items of %v at offset %d do not fit in a window of length %d",
			t.Count, t.Type, t.Displ, limit/unit)
	}
	return offset, nil
}

func (w *Window) fail(call string, rank int, err error) error {
	if err == nil {
		return nil
	}
	e := w.comm.fail(call, err)
	e.Peer, e.Tag = rank, Undefined
	return e
}

// stateOf needs mu.
func (w *Window) stateOf(rank int) *targetState {
	if w.targets[rank] == nil {
		w.targets[rank] = new(targetState)
	}
	return w.targets[rank]
}

// expect posts the receive for a's reply.
func (w *Window) expect(call string, a *access, rank int, into buffer.Desc) Request {
	a.replyTag = accessTag + 1 + int(w.replies.Add(1)%(MaxTag-accessTag))
	return w.comm.Irecv(call, into, rank, a.replyTag)
}

// issue sends a, followed by the contents of operands. If that fails it withdraws reply.
func (w *Window) issue(call string, a *access, rank int, reply Request, operands ...buffer.Desc) (err error) {
	var space [128]byte
	header := a.append(space[:0])
	size := len(header)
	for _, b := range operands {
		size += b.Size()
	}
	message := buffer.Scratch(size)
	defer message.Release()
	rest := message.Data[copy(message.Data, header):]
	for _, b := range operands {
		err = cmp.Or(err, b.Load(rest[:b.Size()]))
		rest = rest[b.Size():]
	}
	if err == nil {
		err = w.comm.Send(call, buffer.Slice(message.Data), rank, accessTag, false)
	}
	if err != nil {
		reply.Cancel()
		_, _ = reply.Wait() // the first error is the cause
	}
	return w.fail(call, rank, err)
}

// roundTrip issues a and waits for its reply.
func (w *Window) roundTrip(call string, a *access, rank int, result buffer.Desc, operands ...buffer.Desc) error {
	reply := w.expect(call, a, rank, result)
	if err := w.issue(call, a, rank, reply, operands...); err != nil {
		return err
	}
	_, err := reply.Wait()
	return w.fail(call, rank, err)
}

// Put writes origin to the target.
func (w *Window) Put(origin buffer.Desc, t Target) error {
	return w.write("Put", access{verb: put}, origin, t)
}

// Accumulate combines origin into the target.
func (w *Window) Accumulate(origin buffer.Desc, t Target, op Op) error {
	const call = "Accumulate"
	if err := op.checkAtomic(t.Type); err != nil {
		return w.fail(call, t.Rank, err)
	}
	return w.write(call, access{verb: accumulate, op: op.def.builtin}, origin, t)
}

func (op Op) checkAtomic(t *datatype.Type) error {
	if op.def == nil || op.def.builtin == 0 {
		return mpierr.New(mpierr.Op, "windows take only built-in operations")
	}
	if !op.def.commutative { // Replace and NoOp suit any type
		return nil
	}
	if _, err := t.Kernel(op.def.builtin); err != nil {
		return mpierr.New(mpierr.Op, "%w", err)
	}
	return nil
}

func (w *Window) write(call string, a access, origin buffer.Desc, t Target) (err error) {
	if a.offset, err = w.locate(t, origin); err != nil || t.Rank == ProcNull {
		return w.fail(call, t.Rank, err)
	}
	a.count, a.layout = t.Count, t.Type
	err = w.issue(call, &a, t.Rank, Request{}, origin)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stateOf(t.Rank).dirty = true
	return err
}

// Get starts to read the target into result.
func (w *Window) Get(result buffer.Desc, t Target) error {
	const call = "Get"
	offset, err := w.locate(t, result)
	if err != nil || t.Rank == ProcNull {
		return w.fail(call, t.Rank, err)
	}
	a := access{verb: get, offset: offset, count: t.Count, layout: t.Type}
	reply := w.expect(call, &a, t.Rank, result)
	if err := w.issue(call, &a, t.Rank, reply); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	state := w.stateOf(t.Rank)
	state.replies = append(state.replies, reply)
	return nil
}

// GetAccumulate is Accumulate that waits for the target's previous contents. NoOp ignores origin.
func (w *Window) GetAccumulate(origin, result buffer.Desc, t Target, op Op) error {
	const call = "FetchAndOp"
	if err := op.checkAtomic(t.Type); err != nil {
		return w.fail(call, t.Rank, err)
	}
	a := access{verb: accumulate, op: op.def.builtin}
	if a.op == reduce.NoOp {
		return w.fetch(call, access{verb: get}, t, result)
	}
	return w.fetch(call, a, t, result, origin)
}

// CompareAndSwap writes origin to the target if that equals compare, and waits for its previous contents.
func (w *Window) CompareAndSwap(compare, origin, result buffer.Desc, t Target) error {
	return w.fetch("CompareAndSwap", access{verb: compareAndSwap}, t, result, compare, origin)
}

func (w *Window) fetch(call string, a access, t Target, result buffer.Desc, operands ...buffer.Desc) (err error) {
	if a.offset, err = w.locate(t, append(operands, result)...); err != nil || t.Rank == ProcNull {
		return w.fail(call, t.Rank, err)
	}
	a.count, a.layout = t.Count, t.Type
	return w.roundTrip(call, &a, t.Rank, result, operands...)
}

// complete sends verb to each target, where that is needed, and waits for all their replies.
func (w *Window) complete(call string, verb verb, ranks ...int) (err error) {
	awaited := make([][]Request, len(ranks))
	for i, rank := range ranks {
		a := access{verb: verb}
		var reply Request
		w.mu.Lock()
		state := w.stateOf(rank)
		if state.dirty || verb != flush {
			reply = w.expect(call, &a, rank, buffer.Desc{})
			state.dirty, state.replies = false, append(state.replies, reply)
		}
		// Another goroutine's flush must find these too, so they stay listed until they are over.
		awaited[i] = slices.Clone(state.replies)
		w.mu.Unlock()
		if a.replyTag != 0 {
			err = cmp.Or(err, w.issue(call, &a, rank, reply))
		}
	}
	for i, rank := range ranks {
		for _, reply := range awaited[i] {
			_, failed := reply.Wait()
			err = cmp.Or(err, w.fail(call, rank, failed))
		}
		w.mu.Lock()
		state := w.stateOf(rank)
		state.replies = slices.DeleteFunc(state.replies, Request.null)
		w.mu.Unlock()
	}
	w.Sync()
	return err
}

// Sync orders the owner's use of its memory with the accesses that the server has applied.
func (w *Window) Sync() {
	w.server.mu.Lock()
	defer w.server.mu.Unlock()
}

// Flush completes the caller's accesses to rank.
func (w *Window) Flush(rank int) error {
	if err := w.checkRank(rank); err != nil || rank == ProcNull {
		return w.fail("Flush", rank, err)
	}
	return w.complete("Flush", flush, rank)
}

// FlushAll completes all the caller's accesses.
func (w *Window) FlushAll() error { return w.flushAll("FlushAll") }

func (w *Window) flushAll(call string) error {
	if w.freed.Load() {
		return w.fail(call, Undefined, errWindowFreed)
	}
	w.mu.Lock()
	ranks := slices.Collect(maps.Keys(w.targets))
	w.mu.Unlock()
	return w.complete(call, flush, ranks...)
}

// Fence completes everyone's accesses.
func (w *Window) Fence() error { return cmp.Or(w.flushAll("Fence"), w.barrier("Fence")) }

func (w *Window) barrier(call string) error {
	defer w.Sync()
	k := w.comm.Begin(Barrier)
	k.name = call
	return k.End(k.Barrier())
}

// Lock waits for a lock on rank.
func (w *Window) Lock(rank int, exclusive bool) error {
	const call = "Lock"
	if err := w.checkRank(rank); err != nil || rank == ProcNull {
		return w.fail(call, rank, err)
	}
	a := access{verb: lockShared}
	if exclusive {
		a.verb = lockExclusive
	}
	if err := w.roundTrip(call, &a, rank, buffer.Desc{}); err != nil {
		return err
	}
	w.Sync()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stateOf(rank).locks++
	return nil
}

// LockAll takes a shared lock on every rank. It goes in order, so that it cannot deadlock with others that do.
func (w *Window) LockAll() error {
	for rank := range w.comm.size {
		if err := w.Lock(rank, false); err != nil {
			_ = w.unlock("LockAll", upTo(rank)...) // the first error is the cause
			return err
		}
	}
	return nil
}

// Unlock completes the caller's accesses to rank and gives up a lock on it.
func (w *Window) Unlock(rank int) error {
	if err := w.checkRank(rank); err != nil || rank == ProcNull {
		return w.fail("Unlock", rank, err)
	}
	return w.unlock("Unlock", rank)
}

// UnlockAll undoes LockAll.
func (w *Window) UnlockAll() error { return w.unlock("UnlockAll", upTo(w.comm.size)...) }

func upTo(n int) []int {
	ranks := make([]int, n)
	for rank := range ranks {
		ranks[rank] = rank
	}
	return ranks
}

func (w *Window) unlock(call string, ranks ...int) error {
	w.Sync()
	w.mu.Lock()
	if i := slices.IndexFunc(ranks, func(rank int) bool { return w.stateOf(rank).locks == 0 }); i >= 0 {
		w.mu.Unlock()
		return w.fail(call, ranks[i], mpierr.New(mpierr.RMASync, "the target is not locked"))
	}
	for _, rank := range ranks {
		w.stateOf(rank).locks--
	}
	w.mu.Unlock()
	return w.complete(call, unlock, ranks...)
}

// Free completes everyone's accesses and closes the window.
func (w *Window) Free() error {
	const call = "Free"
	err := cmp.Or(w.dropLocks(call), w.flushAll(call))
	apart := w.barrier(call)
	if w.freed.Swap(true) {
		return cmp.Or(err, apart)
	}
	if apart != nil { // ranks that are still at work would wait for this server
		w.comm.revokeAfter(classify(apart))
	}
	w.server.stop()
	return cmp.Or(err, apart, w.comm.Free())
}

// dropLocks gives up, and reports, locks that the caller forgot: a rank that waits for one would never reach Free.
func (w *Window) dropLocks(call string) error {
	var held []int
	w.mu.Lock()
	for rank, state := range w.targets {
		held = append(held, slices.Repeat([]int{rank}, state.locks)...)
	}
	w.mu.Unlock()
	if len(held) == 0 {
		return nil
	}
	_ = w.unlock(call, held...) // the forgotten lock is the first error
	return w.fail(call, slices.Min(held), mpierr.New(mpierr.RMASync, "the target is still locked; call Unlock first"))
}
