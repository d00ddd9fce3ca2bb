package abi

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// object is what communicators, datatypes, windows, files and sessions have in common.
type object struct {
	handle  handle
	handler atomic.Pointer[errhandler]
	facts   map[handle]*attribute // the predefined attributes

	mu    sync.Mutex // guards the rest, and is never held while the program is called
	name  string
	hints map[string]string // those of the standard's that the program has given
	attrs []*attribute      // oldest first
}

type holder interface{ base() *object }

func (o *object) base() *object { return o }

func setName(h holder, name string) error {
	o := h.base()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.name = strings.TrimRight(clip(name, constant.MaxObjectName-1), " ")
	return nil
}

// nameOf takes a registry of holders. Since MPI 4.1 a null handle has the name of its constant.
func (r *registry[T]) nameOf(h handle) (string, error) {
	if h == r.kind.null() {
		return predefinedName(h), nil
	}
	value, err := r.lookup(h)
	if err != nil {
		return "", err
	}
	o := any(value).(holder).base()
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.name, nil
}

func predefinedName(h handle) string {
	return predefinedHandles[slices.IndexFunc(predefinedHandles, func(p predefinedHandle) bool { return p.handle() == h })].name
}
