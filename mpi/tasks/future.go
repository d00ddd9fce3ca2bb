package tasks

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/gompirun/gompi/mpi/tasks/internal/codec"
	"github.com/gompirun/gompi/mpi/tasks/internal/pool"
)

// Future is the result of a call. It belongs to the task or driver that
// submitted the call, and reaches others only as part of an argument.
// The pool keeps the result for as long as the program keeps the Future.
// A large result stays on the rank that made it until another needs it.
type Future[T any] struct{ reference }

// Get waits for the result and returns a copy of it. While a task waits, its rank runs others.
//
// The error names the task and the rank. It has travelled as text, so errors.Is
// matches it against any error with the same text as one that the task's error wrapped.
func (f Future[T]) Get() (value T, err error) {
	if f.future == nil {
		return value, errZeroFuture
	}
	encoded, err := f.future.Get()
	if err != nil {
		return value, err
	}
	if err := codec.Decode(encoded, &value); err != nil {
		return value, fmt.Errorf("decoding a task's result, which a different program may have made or journalled: %w", err)
	}
	if t := f.future.Reader(); t != nil {
		bindFiles(&value, t, f.future)
	}
	return value, nil
}

// Cancel stops the call and all that it has started, unless it has finished. It does not
// wait. Get then fails with [ErrCancelled], as do the calls that take the future.
// Only the submitter can cancel a call.
func (f Future[T]) Cancel() {
	if f.future != nil {
		f.future.Cancel()
	}
}

// Put returns a future whose result is a copy of value. Pass it to the tasks that share a
// large input: the value then reaches each facet and rank at most once.
func Put[T any](t *Task, value T) Future[T] {
	var result pool.Result
	h, err := inspect[T]()
	if h.futures {
		err = errors.New("it holds a future: pass that in an argument")
	} else if err == nil {
		result, err = encode(&value, h)
	}
	return Future[T]{reference{t.core().Put(result, err)}}
}

var errZeroFuture = errors.New("the future is the zero value: it did not come from Submit")

// reference is a future of any type. In an argument it stands for its call's key.
type reference struct{ future *pool.Future }

func (r reference) base() reference { return r }

// MarshalCBOR is how the pool sends a future in an argument. It is not part of
// the API: any release may change or remove it, and its bytes do not hold the result.
func (r reference) MarshalCBOR() ([]byte, error) {
	key := ""
	if r.future != nil {
		key = r.future.Key().String()
	}
	return codec.Encode(&key)
}

// UnmarshalCBOR is, like MarshalCBOR, not part of the API. Only the pool can use the future that it makes.
func (r *reference) UnmarshalCBOR(encoded []byte) error {
	var text string
	if err := codec.Decode(encoded, &text); err != nil || text == "" {
		return err
	}
	key, err := pool.ParseKey(text)
	r.future = pool.Awaiting(key)
	return err
}

func isFuture(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Type == reflect.TypeFor[reference]()
}

// visitFutures skips zero futures, which a task may use for an input that it can do without.
func visitFutures[A any](arg *A, found func(*pool.Future)) {
	codec.Visit(reflect.ValueOf(arg), isFuture, func(v reflect.Value) {
		if r := v.Interface().(interface{ base() reference }).base(); r.future != nil {
			found(r.future)
		}
	})
}
