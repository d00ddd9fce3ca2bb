//go:build cgo && linux

package libfabric

/*
#include <stdlib.h>
#include "calls.h"
*/
import "C"

import (
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"unsafe"
)

// Endpoint sends to, receives from and reads the memory of any other. Nothing moves but in its methods.
type Endpoint struct {
	Interface
	// Name is what another endpoint needs to Insert this one.
	Name []byte
	// WaitFD becomes readable, after TryWait, when Poll has work. It is -1 if the provider has none.
	WaitFD int

	c       *C.struct_ofi_endpoint
	ep      C.uintptr_t
	inject  []byte
	ops     []*Op
	keys    *mathrand.ChaCha8
	regions []*Region
	buffers []*Region
}

// Address stands for another endpoint.
type Address uint64

func open(i Interface) (*Endpoint, error) {
	e := &Endpoint{Interface: i, c: (*C.struct_ofi_endpoint)(C.calloc(1, C.sizeof_struct_ofi_endpoint))}
	var seed [32]byte
	rand.Read(seed[:])
	e.keys = mathrand.NewChaCha8(seed)
	var step *C.char
	if err := check(C.ofi_open(e.c, i.info, &step)); err != nil {
		e.Close()
		return nil, fmt.Errorf("%v: %s: %w", i, C.GoString(step), err)
	}
	e.info, e.ep, e.WaitFD = e.c.info, C.uintptr_t(uintptr(unsafe.Pointer(e.c.ep))), int(e.c.wait_fd)
	e.Name, e.inject = C.GoBytes(unsafe.Pointer(&e.c.name), C.int(e.c.name_size)), make([]byte, i.MaxInject)
	return e, nil
}

// Close ends all operations without calling them back, and closes every Region.
func (e *Endpoint) Close() {
	C.ofi_disable(e.c)
	for len(e.regions) > 0 {
		e.regions[0].Close()
	}
	C.ofi_close(e.c)
	for _, r := range e.buffers {
		r.unmap()
	}
	for _, op := range e.ops {
		C.free(unsafe.Pointer(op.context))
	}
	C.free(unsafe.Pointer(e.c))
}

// Insert introduces the endpoint that has this Name.
func (e *Endpoint) Insert(name []byte) (Address, error) {
	var padded [C.OFI_NAME_SIZE + 1]byte // the provider takes the length for granted, or looks for a zero
	copy(padded[:C.OFI_NAME_SIZE], name)
	var a C.uint64_t
	err := check(C.ofi_insert(e.c, unsafe.Pointer(&padded), &a))
	return Address(a), err
}

// Op follows one operation at a time, and lasts as long as its Endpoint.
type Op struct {
	context *C.struct_ofi_context
	done    func(received int, err error)
}

// NewOp returns an Op whose operations each end with a call of done, from Poll. done must not call Poll.
func (e *Endpoint) NewOp(done func(received int, err error)) *Op {
	op := &Op{context: (*C.struct_ofi_context)(C.calloc(1, C.sizeof_struct_ofi_context)), done: done}
	op.context.index = C.int(len(e.ops))
	e.ops = append(e.ops, op)
	return op
}

func (op *Op) address() C.uintptr_t { return C.uintptr_t(uintptr(unsafe.Pointer(op.context))) }

// InjectBuffer returns the MaxInject bytes that Inject sends from.
func (e *Endpoint) InjectBuffer() []byte { return e.inject }

// Inject sends the first n bytes of InjectBuffer, which is free again on return. Nothing reports its end.
func (e *Endpoint) Inject(n int, to Address) error {
	return check(C.ofi_inject(e.ep, address(e.inject), C.size_t(n), C.uint64_t(to)))
}

// Send sends data, which lies in r.
func (e *Endpoint) Send(op *Op, data []byte, r *Region, to Address) error {
	return check(C.ofi_send(e.ep, address(data), C.size_t(len(data)), r.desc, C.uint64_t(to), op.address()))
}

// Receive takes a message from anybody into room, which lies in r.
func (e *Endpoint) Receive(op *Op, room []byte, r *Region) error {
	return check(C.ofi_receive(e.ep, address(room), C.size_t(len(room)), r.desc, op.address()))
}

// Read fills r from another endpoint's memory.
func (e *Endpoint) Read(op *Op, r *Region, from Address, at Remote) error {
	return check(C.ofi_read(e.ep, address(r.Data), C.size_t(len(r.Data)), r.desc, C.uint64_t(from), C.uint64_t(at.Address), C.uint64_t(at.Key), op.address()))
}

// Poll moves transfers along, and calls back those that have ended. It returns how many
// that was, and an error only if the endpoint is broken.
func (e *Endpoint) Poll() (ended int, err error) {
	for {
		n := C.ofi_poll(C.uintptr_t(uintptr(unsafe.Pointer(e.c))))
		if n <= 0 {
			return ended, check(n)
		}
		ended += int(n)
		failure := check(-e.c.error)
		for i := range n {
			if c := &e.c.completions[i]; c.op_context != nil { // an Inject that fails has none
				e.ops[(*C.struct_ofi_context)(c.op_context).index].done(int(c.len), failure)
			}
		}
		if n < C.OFI_BATCH && failure == nil {
			return ended, nil
		}
	}
}

// TryWait reports whether it is safe to sleep on WaitFD. The error says that the provider cannot tell.
func (e *Endpoint) TryWait() (bool, error) {
	err := check(C.ofi_trywait(e.c))
	if err == ErrAgain { //nolint:errorlint // check does not wrap
		return false, nil
	}
	return err == nil, err
}
