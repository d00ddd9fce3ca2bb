package pool

import (
	"errors"
	"fmt"
	"slices"
)

// Package tasks describes these.
var (
	ErrNoFit = errors.New("the pool cannot fit the task")
	ErrPanic = errors.New("the task panicked")
	ErrLost  = errors.New("the task keeps losing its rank")
)

// Failure is an error in a form that can travel between ranks.
type Failure struct {
	Text string
	// Causes holds the text of each error that the original wrapped.
	Causes []string
}

func (f *Failure) Error() string { return f.Text }

// Is goes by text, since the identity of an error does not outlive its process.
func (f *Failure) Is(target error) bool { return slices.Contains(f.Causes, target.Error()) }

func failuref(format string, args ...any) *Failure {
	err := fmt.Errorf(format, args...)
	return &Failure{Text: err.Error(), Causes: appendCauses(nil, err)[1:]}
}

func appendCauses(causes []string, err error) []string {
	if err == nil {
		return causes
	}
	causes = append(causes, err.Error())
	switch e := err.(type) { //nolint:errorlint // this is the walk that errors.Is makes
	case *Failure:
		return append(causes, e.Causes...)
	case interface{ Unwrap() error }:
		return appendCauses(causes, e.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range e.Unwrap() {
			causes = appendCauses(causes, inner)
		}
	}
	return causes
}

// refusal is the outcome of a call that does not get to run, or to run again.
func refusal(c *call, f *Failure) *outcome {
	return &outcome{ID: c.id(), Verdict: failed, Failure: f, Attempts: c.attempt() - 1}
}
