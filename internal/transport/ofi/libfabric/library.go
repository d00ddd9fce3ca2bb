//go:build cgo && linux

package libfabric

/*
#cgo LDFLAGS: -ldl
#include "calls.h"
*/
import "C"

import (
	"fmt"
	"net/netip"
	"os"
	"sync"
	"syscall"
	"unsafe"
)

// Error is one of libfabric's codes. Those below 256 are the system's.
type Error int

// ErrAgain asks for the same call after a Poll. Providers also give it while they connect.
const ErrAgain = Error(syscall.EAGAIN)

func (e Error) Error() string { return C.GoString(C.ofi_strerror(C.int(e))) }

// Unwrap returns the system's error of the same number.
func (e Error) Unwrap() error { return syscall.Errno(e) }

func check(rc C.int) error {
	if rc >= 0 {
		return nil
	}
	return Error(-rc)
}

var load = sync.OnceValue(func() error {
	// The cache keeps memory registered after its use, and cannot see Go's runtime return pages to the
	// system, after which a cached registration would lead to the old ones. libfabric has no call to turn it off.
	if err := os.Setenv("FI_MR_CACHE_MAX_COUNT", "0"); err != nil {
		return err
	}
	if why := C.ofi_load(); why != nil {
		return fmt.Errorf("%s; install libfabric, or add its folder to LD_LIBRARY_PATH", C.GoString(why))
	}
	const oldest = 1<<16 | 9
	if v := C.ofi_version(); v < oldest {
		return fmt.Errorf("libfabric %d.%d is too old: 1.9 or later is needed", v>>16, v&0xffff)
	}
	return nil
})

// Interface is a provider on one adapter.
type Interface struct {
	// Provider is such as "efa", or "verbs;ofi_rxm" for one layered on another.
	Provider string
	Domain   string
	// IP is its address, if that is of this kind.
	IP netip.Addr
	// MaxInject and MaxMessage are in bytes. MaxReceives is how many may be posted.
	MaxInject, MaxMessage, MaxReceives int

	info *C.struct_fi_info
}

func (i Interface) String() string { return i.Provider + " on " + i.Domain }

func describe(info *C.struct_fi_info) Interface {
	i := Interface{
		Provider: C.GoString(info.fabric_attr.prov_name), Domain: C.GoString(info.domain_attr.name), info: info,
		MaxInject: int(info.tx_attr.inject_size), MaxMessage: int(min(info.ep_attr.max_msg_size, 1<<30)), MaxReceives: int(info.rx_attr.size),
	}
	if info.src_addr == nil || info.addr_format < C.FI_SOCKADDR || info.addr_format > C.FI_SOCKADDR_IN6 {
		return i
	}
	switch v4 := (*syscall.RawSockaddrInet4)(info.src_addr); v4.Family {
	case syscall.AF_INET:
		i.IP = netip.AddrFrom4(v4.Addr)
	case syscall.AF_INET6:
		i.IP = netip.AddrFrom16((*syscall.RawSockaddrInet6)(info.src_addr).Addr)
	}
	return i
}

// Open opens an endpoint on the interface that choose picks from those that can serve, which come best first.
// With remote, they must reach other hosts.
func Open(remote bool, choose func([]Interface) (Interface, error)) (*Endpoint, error) {
	if err := load(); err != nil {
		return nil, err
	}
	var list *C.struct_fi_info
	var reach C.int
	if remote {
		reach = 1
	}
	if err := check(C.ofi_list(reach, &list)); err != nil && err != Error(syscall.ENODATA) { //nolint:errorlint // check does not wrap
		return nil, fmt.Errorf("fi_getinfo: %w", err)
	}
	defer C.ofi_free_list(list)
	var found []Interface
	for info := list; info != nil; info = info.next {
		found = append(found, describe(info))
	}
	chosen, err := choose(found)
	if err != nil {
		return nil, err
	}
	return open(chosen)
}

func address(b []byte) C.uintptr_t { return C.uintptr_t(uintptr(unsafe.Pointer(unsafe.SliceData(b)))) }
