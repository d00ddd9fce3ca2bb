package abi

import (
	"strings"
	"sync"
	"sync/atomic"
)

// object is what communicators, datatypes and windows have in common.
type object struct {
	handle  handle
	handler atomic.Pointer[errhandler]
	facts   map[handle]*attribute // the predefined attributes

	mu    sync.Mutex // guards the rest, and is never held while the program is called
	name  string
	attrs []*attribute // oldest first
}

type holder interface{ base() *object }

func (o *object) base() *object { return o }

func setName(h holder, name string) error {
	o := h.base()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.name = strings.TrimRight(clip(name, maxObjectName), " ")
	return nil
}

func getName(h holder) (string, error) {
	o := h.base()
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.name, nil
}

// The library acts on no hints, and the standard asks only for those in use to be reported.

func ignoreHints(holder) error          { return nil }
func hintsInUse(holder) (handle, error) { return mpiInfoCreate() }
