package hostmem

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// PID is the Process with that id.
type PID int

const (
	maxSpans = 1024 // in one system call
	// maxBytes keeps a call, which Go's collector must wait for, short.
	maxBytes = 16 << 20
)

// Read implements Process.
func (p PID) Read(local []byte, remote ...Span) error {
	return p.copyAll(unix.SYS_PROCESS_VM_READV, local, remote)
}

// Write implements Process.
func (p PID) Write(local []byte, remote ...Span) error {
	return p.copyAll(unix.SYS_PROCESS_VM_WRITEV, local, remote)
}

// Scatter writes each of a few local spans to the remote one beside it, in order and in one system call.
func (p PID) Scatter(local, remote []Span) error {
	total := uintptr(0)
	for _, s := range local {
		total += s.Length
	}
	n, _, errno := unix.RawSyscall6(unix.SYS_PROCESS_VM_WRITEV, uintptr(p),
		uintptr(unsafe.Pointer(&local[0])), uintptr(len(local)), uintptr(unsafe.Pointer(&remote[0])), uintptr(len(remote)), 0)
	return outcome(n, total, errno)
}

func outcome(copied, wanted uintptr, errno unix.Errno) error {
	switch {
	case errno != 0:
		return errno
	case copied != wanted:
		return unix.EFAULT
	}
	return nil
}

func (p PID) copyAll(call uintptr, local []byte, remote []Span) error {
	for len(remote) > 0 {
		spans, bytes := 0, uintptr(0)
		for spans < min(len(remote), maxSpans) && bytes < maxBytes {
			bytes += remote[spans].Length
			spans++
		}
		if spans > 1 && bytes > 2*maxBytes {
			spans--
			bytes -= remote[spans].Length
		}
		var err error
		if bytes > 2*maxBytes {
			err = p.copyLong(call, local[:bytes], remote[0].Address)
		} else if bytes > 0 {
			err = p.copyOnce(call, local[:bytes], remote[:spans])
		}
		if err != nil {
			return err
		}
		local, remote = local[bytes:], remote[spans:]
	}
	return nil
}

func (p PID) copyLong(call uintptr, local []byte, address uintptr) error {
	for done := 0; done < len(local); done += maxBytes {
		part := local[done:min(done+maxBytes, len(local))]
		if err := p.copyOnce(call, part, []Span{{address + uintptr(done), uintptr(len(part))}}); err != nil {
			return err
		}
	}
	return nil
}

func (p PID) copyOnce(call uintptr, local []byte, remote []Span) error {
	here := unix.Iovec{Base: &local[0]} // a real pointer, which follows local if it is on a stack that moves
	here.SetLen(len(local))
	n, _, errno := unix.RawSyscall6(call, uintptr(p), uintptr(unsafe.Pointer(&here)), 1, uintptr(unsafe.Pointer(&remote[0])), uintptr(len(remote)), 0)
	runtime.KeepAlive(local)
	return outcome(n, uintptr(len(local)), errno)
}
