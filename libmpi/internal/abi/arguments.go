package abi

import (
	"math"
	"unsafe"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/mpi"
)

// The ABI's special ranks and tags. MPI_UNDEFINED is mpi.Undefined.
const (
	procNull  = -1
	anySource = -2
	root      = -3
	anyTag    = -1
)

// call is a C call in progress. Its get methods decode the argument at an index, and keep the first error.
type call struct {
	*Frame
	wide bool    // it is a large-count form
	on   *object // whose error handler applies
	err  error
}

// Call runs the function with the given number, and returns its error code.
func Call(function int, frame *Frame) int {
	x := call{Frame: frame}
	if err := x.dispatch(function); err != nil {
		return x.raise(function, err)
	}
	return 0
}

func (x *call) keep(err error) {
	if x.err == nil {
		x.err = err
	}
}

func (x *call) needRunning() {
	if phase.Load() != running {
		x.err = notRunning()
	}
}

func (x *call) needPointer(i int) {
	if x.getAddr(i) < lowestValid {
		x.keep(errNullPointer)
	}
}

func (x *call) getInt(i int) int           { return x.args[i] }
func (x *call) getCount(i int) int         { return x.args[i] }
func (x *call) getAint(i int) int          { return x.args[i] }
func (x *call) getBool(i int) bool         { return x.args[i] != 0 }
func (x *call) getAddr(i int) address      { return address(x.args[i]) }
func (x *call) getHandle(i int) handle     { return handle(x.args[i]) }
func (x *call) getRank(i int) int          { return rankFromC(x.args[i]) }
func (x *call) getInts(i int) array        { return array{x.getAddr(i), false} }
func (x *call) getCounts(i int) array      { return array{x.getAddr(i), x.wide} }
func (x *call) getAints(i int) array       { return array{x.getAddr(i), true} }
func (x *call) getStatuses(i int) statuses { return statuses(x.getAddr(i)) }

func rankFromC(rank int) int {
	switch rank {
	case procNull:
		return mpi.ProcNull
	case anySource:
		return mpi.AnySource
	case root:
		return mpi.Root
	}
	return rank
}

func rankToC(rank int) int {
	switch rank {
	case mpi.ProcNull:
		return procNull
	case mpi.AnySource:
		return anySource
	}
	return rank
}

func (x *call) getTag(i int) int {
	if x.args[i] == anyTag {
		return mpi.AnyTag
	}
	return x.args[i]
}

// getPointer returns nil, and fails the call, in place of a pointer that cannot be valid.
func (x *call) getPointer(i int) unsafe.Pointer {
	if x.getAddr(i) < lowestValid {
		x.keep(errNullPointer)
		return nil
	}
	return pointer(x.getAddr(i))
}

func (x *call) getString(i int) string {
	if x.getPointer(i) == nil {
		return ""
	}
	return stringAt(x.getAddr(i))
}

func (x *call) getSlot(i int) *handle   { return (*handle)(x.getPointer(i)) }
func (x *call) getRecord(i int) *status { return (*status)(x.getPointer(i)) }
func (x *call) getStatus(i int) *status { return x.getStatuses(i).at(0) }

func (x *call) getSlots(i int) []handle {
	if err := x.getInts(i + 1).check(x.args[i]); err != nil || x.args[i] == 0 {
		x.keep(err)
		return nil
	}
	return unsafe.Slice(x.getSlot(i+1), x.args[i])
}

func (x *call) getList(i int) []int {
	list, err := x.getInts(i + 1).read(x.args[i])
	x.keep(err)
	return list
}

func resolve[T any](x *call, r *registry[T], i int) *T {
	value, err := r.lookup(x.getHandle(i))
	x.keep(err)
	return value
}

func (x *call) getGroup(i int) *mpi.Group       { return resolve(x, &groups, i) }
func (x *call) getType(i int) *dtype            { return resolve(x, &types, i) }
func (x *call) getOp(i int) *operation          { return resolve(x, &operations, i) }
func (x *call) getInfo(i int) *info             { return resolve(x, &infos, i) }
func (x *call) getErrhandler(i int) *errhandler { return resolve(x, &errhandlers, i) }

func (x *call) getComm(i int) *communicator {
	c := resolve(x, &comms, i)
	if c != nil && x.on == nil {
		x.on = &c.object
	}
	return c
}

func (x *call) getWin(i int) *window {
	w := resolve(x, &windows, i)
	if w != nil {
		x.on = &w.object
	}
	return w
}

func (x *call) getShare(i int) share { return share{x.getAddr(i), x.args[i+1], x.getHandle(i + 2)} }

func (x *call) getBuffer(i int) buffer.Desc {
	b := x.getShare(i).desc()
	x.keep(b.Err())
	return b
}

func (x *call) getShares(i int) shares {
	return shares{x.getAddr(i), x.getCounts(i + 1), x.getCounts(i + 2), x.getHandle(i + 3)}
}

func (x *call) getTypedShares(i int) typedShares {
	return typedShares{x.getAddr(i), x.getCounts(i + 1), x.getCounts(i + 2), x.getInts(i + 3)}
}

func (x *call) getTarget(i int) target {
	t := target{Target: comm.Target{Rank: x.getRank(i), Displ: x.args[i+1], Count: x.args[i+2]}, typ: x.getType(i + 3)}
	if t.typ != nil {
		t.Type = t.typ.layout
	}
	return t
}

func (x *call) setInt(i, value int)       { x.getInts(i).set(0, value) }
func (x *call) setAint(i, value int)      { x.getAints(i).set(0, value) }
func (x *call) setRank(i, rank int)       { x.setInt(i, rankToC(rank)) }
func (x *call) setAddr(i int, at address) { x.setAint(i, int(at)) }
func (x *call) setHandle(i int, h handle) { x.setInt(i, int(h)) }
func (x *call) setBool(i int, value bool) { x.setInt(i, boolToC(value)) }

func (x *call) setCount(i, count int) {
	if !x.wide && count > math.MaxInt32 {
		count = mpi.Undefined
	}
	x.getCounts(i).set(0, count)
}

// setText stores a string, which its handler has clipped to the ABI's limit, and then its length.
func (x *call) setText(i int, text string) {
	storeString(x.getAddr(i), text, len(text))
	x.setInt(i+1, len(text))
}

func boolToC(b bool) int {
	if b {
		return 1
	}
	return 0
}
