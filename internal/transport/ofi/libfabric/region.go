//go:build cgo && linux

package libfabric

// #include "calls.h"
import "C"

import (
	"fmt"
	"runtime"
	"syscall"
)

// Region is memory that the network may use.
type Region struct {
	Data []byte
	// Remote is what another endpoint needs to read an Exported region.
	Remote Remote

	endpoint *Endpoint        // nil once closed
	index    int              // in its regions
	mr       *C.struct_fid_mr // nil if the provider needs none
	desc     C.uintptr_t
	pinner   runtime.Pinner
}

// Remote locates bytes in another endpoint's memory.
type Remote struct{ Address, Key uint64 }

// Access is what a Region is for.
type Access uint64

// Only an Exported region is open to other endpoints, and only to their reads.
const (
	messages   Access = C.FI_SEND | C.FI_RECV
	ReadTarget Access = C.FI_READ
	Exported   Access = C.FI_REMOTE_READ
)

// Register makes data, which is not empty, a Region until that is closed.
func (e *Endpoint) Register(data []byte, access Access) (*Region, error) {
	r, mode := &Region{Data: data, endpoint: e}, e.info.domain_attr.mr_mode
	r.pinner.Pin(&data[0])
	if access == Exported || mode&C.FI_MR_LOCAL != 0 {
		var mr *C.struct_fid_mr
		if err := check(C.ofi_register(e.c, address(data), C.size_t(len(data)), C.uint64_t(access), e.newKey(), &mr)); err != nil {
			r.pinner.Unpin()
			return nil, err
		}
		r.mr, r.desc, r.Remote.Key = mr, C.uintptr_t(uintptr(mr.mem_desc)), uint64(mr.key)
	}
	if mode&C.FI_MR_VIRT_ADDR != 0 {
		r.Remote.Address = uint64(address(data))
	}
	r.index, e.regions = len(e.regions), append(e.regions, r)
	return r, nil
}

// newKey is random, since whoever knows a key can read its region. Some providers ignore it, and choose their own.
func (e *Endpoint) newKey() C.uint64_t {
	return C.uint64_t(e.keys.Uint64() >> (64 - 8*min(8, e.info.domain_attr.mr_key_size)))
}

// Close gives the memory back to its owner.
func (r *Region) Close() {
	e := r.endpoint
	if e == nil {
		return
	}
	if r.mr != nil {
		C.ofi_deregister(r.mr)
	}
	r.pinner.Unpin()
	last := len(e.regions) - 1
	e.regions[r.index], e.regions[last].index = e.regions[last], r.index
	e.regions[last], e.regions, r.endpoint = nil, e.regions[:last], nil
}

// Allocate returns a Region for Send and Receive, which lasts as long as the Endpoint. It has
// pages of its own, since some providers keep a forked child from those that are registered.
func (e *Endpoint) Allocate(size int) (*Region, error) {
	data, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return nil, fmt.Errorf("allocating %d KiB: %w", size>>10, err)
	}
	r, err := e.Register(data, messages)
	if err != nil {
		_ = syscall.Munmap(data)
		return nil, fmt.Errorf("registering %d KiB with %v: %w; `ulimit -l` may be too low", size>>10, e.Interface, err)
	}
	e.buffers = append(e.buffers, r)
	return r, nil
}

func (r *Region) unmap() { _ = syscall.Munmap(r.Data) }

// Registered returns how many bytes of its callers' memory the endpoint holds.
func (e *Endpoint) Registered() (bytes int) {
	for _, r := range e.regions {
		bytes += len(r.Data)
	}
	for _, r := range e.buffers {
		bytes -= len(r.Data)
	}
	return bytes
}
