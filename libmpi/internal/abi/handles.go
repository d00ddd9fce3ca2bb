package abi

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// handle names an object, as MPICH would. Its top two bits say whether it is null, built in
// or made by the program, the next four give its kind, and the rest are an index.
type handle uint32

const (
	builtinBit handle = 0x40000000
	madeBit    handle = 0x80000000
	indexMask  handle = 0x03ffffff
)

// kind is a sort of object, as its handles have it.
type kind uint8

const (
	kindComm       kind = 1
	kindGroup      kind = 2
	kindType       kind = 3
	kindFile       kind = 4
	kindErrhandler kind = 5
	kindOp         kind = 6
	kindInfo       kind = 7
	kindWin        kind = 8
	kindKeyval     kind = 9
	kindRequest    kind = 11
	kindMessage    kind = 12 // but its handles say kindRequest
	kindSession    kind = 14
	kindCount      kind = 16
)

func (h handle) kind() kind { return kind(h>>26) % kindCount }

func (k kind) null() handle {
	if k == kindMessage {
		return requestNull
	}
	return handle(k) << 26
}

// The null handles, which have only their kind.
const (
	commNull       handle = 0x04000000
	groupNull      handle = 0x08000000
	typeNull       handle = 0x0c000000
	fileNull       handle = 0x10000000
	errhandlerNull handle = 0x14000000
	opNull         handle = 0x18000000
	infoNull       handle = 0x1c000000
	winNull        handle = 0x20000000
	keyvalNull     handle = 0x24000000
	requestNull    handle = 0x2c000000 // also of messages
	sessionNull    handle = 0x38000000
)

// registry holds the objects of one kind. Looking one up takes no lock.
type registry[T any] struct {
	noun  string
	class class
	kind  kind

	builtins [128]struct {
		handle handle
		value  *T
	}
	slots atomic.Pointer[[]atomic.Pointer[T]]

	mu     sync.Mutex // guards the rest, and writes to slots
	next   handle     // the first index never used
	vacant []handle
}

func (r *registry[T]) predefine(h handle, value *T) {
	builtin := &r.builtins[int(h)%len(r.builtins)]
	builtin.handle, builtin.value = h, value
}

// find returns nil for a handle that is not valid.
func (r *registry[T]) find(h handle) *T {
	if builtin := &r.builtins[h%handle(len(r.builtins))]; builtin.handle == h {
		return builtin.value
	}
	if slots, index := r.slots.Load(), h^(madeBit|r.kind.null()); slots != nil && int(index) < len(*slots) {
		return (*slots)[index].Load()
	}
	return nil
}

func (r *registry[T]) lookup(h handle) (*T, error) {
	if value := r.find(h); value != nil {
		return value, nil
	}
	return nil, r.invalid(h)
}

func (r *registry[T]) invalid(h handle) error {
	return invalidHandle(r.class, r.noun, h, r.kind.null())
}

func invalidHandle(c class, noun string, h, null handle) error {
	return errorf(c, "%s", complaint(noun, h, null))
}

func complaint(noun string, h, null handle) string {
	if h == null {
		return "the " + noun + " is null"
	}
	return fmt.Sprintf("the %s %#x does not exist, or has been freed", noun, cDialect.word(h))
}

func (r *registry[T]) add(value *T) handle {
	r.mu.Lock()
	defer r.mu.Unlock()
	index := r.next
	if last := len(r.vacant) - 1; last >= 0 {
		index, r.vacant = r.vacant[last], r.vacant[:last]
	} else {
		r.next++
		r.reserve(int(r.next))
	}
	(*r.slots.Load())[index].Store(value)
	return madeBit | r.kind.null() | index
}

func (r *registry[T]) reserve(size int) {
	var old []atomic.Pointer[T]
	if slots := r.slots.Load(); slots != nil {
		old = *slots
	}
	if size > len(old) {
		grown := make([]atomic.Pointer[T], 2*size)
		for i := range old {
			grown[i].Store(old[i].Load())
		}
		r.slots.Store(&grown)
	}
}

// remove frees a valid handle and makes it null. Calls under way keep the object.
func (r *registry[T]) remove(slot *handle) {
	if *slot&builtinBit == 0 {
		index := *slot & indexMask
		r.mu.Lock()
		if (*r.slots.Load())[index].Swap(nil) != nil {
			r.vacant = append(r.vacant, index)
		}
		r.mu.Unlock()
	}
	*slot = r.kind.null()
}

// free is remove for a handle that has not been checked.
func (r *registry[T]) free(slot *handle) error {
	_, err := r.lookup(*slot)
	if err == nil {
		r.remove(slot)
	}
	return err
}
