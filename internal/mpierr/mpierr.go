// Package mpierr defines the errors of package mpi, for the layers below it that make them.
package mpierr

import (
	"fmt"
	"strings"
)

// Undefined stands for a rank, tag, count or index that does not exist.
const Undefined = -32766

// Class is one of MPI's error classes.
type Class uint8

// The classes. Package mpi says what each means. They cross the wire, so new ones go last.
const (
	Other Class = iota + 1
	Arg
	Buffer
	Count
	Type
	Tag
	Comm
	Rank
	Root
	Group
	Op
	Topology
	Dims
	Truncate
	NotSame
	Port
	Win
	RMARange
	RMASync
	ProcFailed
	Revoked
	Aborted
	NoMem
	RMAAttach
	RMAFlavor
	File
	Amode
	BadFile
	NoSuchFile
	FileExists
	Access
	ReadOnly
	NoSpace
	Quota
	IO
	UnsupportedOperation
	Conversion
	Spawn
	Name
	Service
)

var classNames = map[Class]string{
	Other:      "call failed",
	Arg:        "invalid argument",
	Buffer:     "invalid buffer",
	Count:      "invalid count",
	Type:       "invalid datatype",
	Tag:        "invalid tag",
	Comm:       "invalid communicator",
	Rank:       "invalid rank",
	Root:       "invalid root",
	Group:      "invalid group",
	Op:         "invalid operation",
	Topology:   "invalid topology",
	Dims:       "invalid dimensions",
	Truncate:   "message truncated",
	NotSame:    "ranks disagree",
	Port:       "invalid port",
	Win:        "invalid window",
	RMARange:   "outside the window",
	RMASync:    "wrong window synchronization",
	ProcFailed: "rank failed",
	Revoked:    "communicator revoked",
	Aborted:    "job aborted",

	NoMem:                "out of memory",
	RMAAttach:            "memory cannot be attached",
	RMAFlavor:            "wrong kind of window",
	File:                 "invalid file",
	Amode:                "invalid access mode",
	BadFile:              "invalid file name",
	NoSuchFile:           "no such file",
	FileExists:           "file exists",
	Access:               "access denied",
	ReadOnly:             "file is read-only",
	NoSpace:              "disk full",
	Quota:                "quota exceeded",
	IO:                   "input/output error",
	UnsupportedOperation: "not possible on this file",
	Conversion:           "data conversion failed",

	Spawn:   "ranks could not be started",
	Name:    "unknown name",
	Service: "invalid name",
}

func (c Class) Error() string { return classNames[c] }

// Error is a failed call. errors.Is matches its Class and whatever caused it.
// Package mpi exports it, and so any method that it has.
type Error struct {
	Class Class
	// Call and Comm name the call and its communicator, such as "Recv" and "world". Either may be empty.
	Call, Comm string
	// Peer and Tag belong to the message, or the failed rank, at fault. They are Undefined if there is none.
	Peer, Tag int
	// Sent and Room are the sizes in bytes of a message and of the buffer that it did not fit.
	Sent, Room int

	detail error
}

// New formats the details of an error as fmt.Errorf does.
func New(class Class, format string, args ...any) *Error {
	return &Error{Class: class, Peer: Undefined, Tag: Undefined, detail: fmt.Errorf(format, args...)}
}

// In returns a copy of e that names a call.
func In(e *Error, call, comm string) *Error {
	named := *e
	named.Call, named.Comm = call, comm
	return &named
}

// Detail returns the message without the call and the class.
func Detail(e *Error) string {
	if e.detail == nil {
		return ""
	}
	return e.detail.Error()
}

func (e *Error) Error() string {
	var where []string
	if e.Call != "" {
		where = append(where, e.Call)
	}
	if e.Comm != "" {
		where = append(where, "on "+e.Comm)
	}
	switch {
	case e.Peer >= 0 && e.Tag >= 0:
		where = append(where, fmt.Sprintf("(peer %d, tag %d)", e.Peer, e.Tag))
	case e.Peer >= 0:
		where = append(where, fmt.Sprintf("(peer %d)", e.Peer))
	case e.Tag >= 0:
		where = append(where, fmt.Sprintf("(tag %d)", e.Tag))
	}
	parts := []string{"mpi"}
	if len(where) > 0 {
		parts = append(parts, strings.Join(where, " "))
	}
	if e.Class != Other {
		parts = append(parts, e.Class.Error())
	}
	return strings.Join(append(parts, Detail(e)), ": ")
}

// Is reports whether target is e's class.
func (e *Error) Is(target error) bool { return target == e.Class }

// Unwrap returns the details, which wrap the cause if there is one.
func (e *Error) Unwrap() error { return e.detail }
