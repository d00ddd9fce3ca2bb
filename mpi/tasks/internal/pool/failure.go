package pool

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Package tasks describes these.
var (
	ErrNoFit     = errors.New("the pool cannot fit the task")
	ErrPanic     = errors.New("the task panicked")
	ErrLost      = errors.New("the task keeps losing its rank")
	ErrCancelled = errors.New("the task was cancelled")
	ErrTimeLimit = errors.New("the task passed its time limit")
	ErrDataLost  = errors.New("a result was lost with its rank")
)

// These keep a failure's size from growing with the number of tasks that it has passed through.
const (
	keptContext  = 512 // bytes of text before the first task's own
	keptWrappers = 16  // at each end of the chain
)

// Failure is an error in a form that can travel between ranks.
type Failure struct {
	Text string
	// Origin is the text of the failure that began it, if that was another task's.
	Origin string
	// These hold a hash of the text of each error that the original wrapped.
	Wrappers []uint64 // of those that wrap others, outermost first
	Roots    []uint64 // of the rest, sorted
}

func (f *Failure) Error() string { return f.Text }

// Is goes by text, since the identity of an error does not outlive its process.
func (f *Failure) Is(target error) bool {
	hash := hashOf(target)
	return slices.Contains(f.Roots, hash) || slices.Contains(f.Wrappers, hash)
}

func hashOf(err error) uint64 {
	sum := sha256.Sum256([]byte(err.Error()))
	return binary.BigEndian.Uint64(sum[:])
}

func failuref(format string, args ...any) *Failure {
	err := fmt.Errorf(format, args...)
	f := &Failure{Text: err.Error()}
	nested := f.addCauses(err)
	slices.Sort(f.Roots)
	f.Roots = slices.Compact(f.Roots)
	if len(nested) == 0 {
		return f
	}
	if n := len(f.Wrappers); n > 2*keptWrappers {
		f.Wrappers = slices.Delete(f.Wrappers, keptWrappers, n-keptWrappers)
	}
	if len(nested) == 1 {
		f.Origin = cmp.Or(nested[0].Origin, nested[0].Text)
		if nested[0].Origin != "" && len(f.Text) > len(f.Origin)+4*keptContext {
			f.Text = strings.ToValidUTF8(f.Text[:keptContext], "") + " [...]: " + f.Origin
		}
	}
	return f
}

// addCauses makes the walk that errors.Is does, and returns the failures of other tasks that it meets.
func (f *Failure) addCauses(err error) (nested []*Failure) {
	var wrapped []error
	switch e := err.(type) { //nolint:errorlint // this is the walk
	case nil:
		return nil
	case *Failure:
		f.Wrappers, f.Roots = append(f.Wrappers, e.Wrappers...), append(f.Roots, e.Roots...)
		return []*Failure{e}
	case interface{ Unwrap() error }:
		wrapped = []error{e.Unwrap()}
	case interface{ Unwrap() []error }:
		wrapped = e.Unwrap()
	default:
		f.Roots = append(f.Roots, hashOf(err))
		return nil
	}
	f.Wrappers = append(f.Wrappers, hashOf(err))
	for _, inner := range wrapped {
		nested = append(nested, f.addCauses(inner)...)
	}
	return nested
}

// refusal is the outcome of a call that does not get to run, or to run again.
func refusal(c *call, f *Failure) *outcome {
	return &outcome{ID: c.id(), Verdict: failed, Failure: f, Attempts: c.attempt() - 1}
}
