package tasks

import (
	"cmp"
	"fmt"
	"reflect"
	"sync"

	"github.com/fxamacker/cbor/v2"

	"github.com/gompirun/gompi/mpi/tasks/internal/codec"
	"github.com/gompirun/gompi/mpi/tasks/internal/pool"
)

var registry sync.Map // from a name to its *pool.Function

func find(name string) *pool.Function {
	function, _ := registry.Load(name)
	found, _ := function.(*pool.Function)
	return found
}

// Func is a registered function from A to R.
type Func[A, R any] struct {
	name          string
	function      pool.Function
	takes, yields holds
}

// holds says which of the pool's own types a value may have within it.
type holds struct{ futures, files bool }

func inspect[T any]() (h holds, err error) {
	err = codec.Check(reflect.TypeFor[T](), func(t reflect.Type) bool {
		h.futures, h.files = h.futures || isFuture(t), h.files || isFile(t)
		return isFuture(t) || isFile(t)
	})
	return h, err
}

// Register names a function that the pool can run. Every rank must do so before
// Run, usually by declaring a package variable.
//
// A and R are made of booleans, integers, floats, strings, arrays, slices, maps,
// pointers without cycles, structs with exported fields, [File], and types that have
// MarshalBinary and UnmarshalBinary. A may also hold futures, anywhere: the task
// starts when they all have results, and fails without running if one fails.
//
// Register panics if the name is taken or a type cannot be sent.
func Register[A, R any](name string, body func(*Task, A) (R, error)) *Func[A, R] {
	f := &Func[A, R]{name: name}
	f.function.Run = func(t *pool.Task, encoded pool.Argument) (pool.Result, error) {
		arg, err := f.decode(t, encoded)
		if err != nil {
			return pool.Result{}, err
		}
		result, err := body((*Task)(t), arg)
		if err != nil {
			return pool.Result{}, usable(err)
		}
		return encode(&result, f.yields)
	}
	return f.register()
}

// RegisterBatch is Register for a function that serves up to size calls at once, and
// returns their results in order. Each call is still submitted alone and has its own future.
//
// A rank makes a batch of the calls that come next in its queue. If body fails, each
// half of the batch runs again, until the error is that of one call. A call with
// Ranks or TimeLimit makes a batch by itself.
func RegisterBatch[A, R any](name string, size int, body func(*Task, []A) ([]R, error)) *Func[A, R] {
	if size < 1 {
		panic(fmt.Sprintf("tasks.RegisterBatch(%q): the size is %d, and must be at least 1", name, size))
	}
	f := &Func[A, R]{name: name}
	f.function.BatchSize = size
	f.function.RunBatch = func(t *pool.Task, encoded []pool.Argument) (_ []pool.Result, err error) {
		args := make([]A, len(encoded))
		for i := range args {
			if args[i], err = f.decode(t, encoded[i]); err != nil {
				return nil, err
			}
		}
		values, err := body((*Task)(t), args)
		if err != nil {
			return nil, usable(err)
		}
		results := make([]pool.Result, len(values))
		for i := range values {
			if results[i], err = encode(&values[i], f.yields); err != nil {
				return nil, err
			}
		}
		return results, nil
	}
	return f.register()
}

func (f *Func[A, R]) register() *Func[A, R] {
	var badArgument, badResult error
	f.takes, badArgument = inspect[A]()
	f.yields, badResult = inspect[R]()
	if err := cmp.Or(badArgument, badResult); err != nil {
		panic(fmt.Sprintf("tasks.Register(%q): %v", f.name, err))
	}
	if f.yields.futures {
		panic(fmt.Sprintf("tasks.Register(%q): a result cannot hold a future: return what its Get returns", f.name))
	}
	if _, taken := registry.LoadOrStore(f.name, &f.function); taken {
		panic(fmt.Sprintf("tasks.Register(%q): the name is taken; register each function once, as a package variable", f.name))
	}
	return f
}

// AtOnce lets a rank run up to n calls or batches of f at the same time, each on its own
// goroutine. It suits functions that mostly wait, as for a GPU. Such calls share a rank with
// those of other such functions, but with no ordinary task. Call it before Run; it returns f.
func (f *Func[A, R]) AtOnce(n int) *Func[A, R] {
	if n < 1 {
		panic(fmt.Sprintf("tasks: AtOnce(%d) for %q: it must be at least 1", n, f.name))
	}
	f.function.AtOnce = n
	return f
}

// Submit calls f with a copy of arg on some rank of the pool, and does not wait.
// t is the calling task or driver. If the call is invalid, its future says why.
//
// A task is not over until all that it has submitted are.
func (f *Func[A, R]) Submit(t *Task, arg A, opts ...CallOption) Future[R] {
	r := f.request(t, opts)
	if f.takes.futures {
		visitFutures(&arg, func(input *pool.Future) { r.Inputs = append(r.Inputs, input) })
	}
	if f.takes.files {
		r.Files = filesIn(&arg)
	}
	return submit[R](t, r, &arg)
}

func (f *Func[A, R]) request(t *Task, opts []CallOption) *pool.Request {
	r := &pool.Request{Func: f.name, Priority: t.core().Priority()}
	r.Need.Ranks = 1
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(r)
		}
	}
	return r
}

func submit[R, A any](t *Task, r *pool.Request, arg *A) Future[R] {
	var err error
	r.Args, err = codec.Encode(arg)
	r.Invalid = cmp.Or(r.Invalid, err)
	return Future[R]{reference{future: t.core().Submit(r)}}
}

// usable replaces a nil pointer, whose methods would crash the rank.
func usable(err error) error {
	if v := reflect.ValueOf(err); v.Kind() == reflect.Pointer && v.IsNil() {
		return fmt.Errorf("it returned a nil %T as its error: return a plain nil for success", err)
	}
	return err
}

func encode[T any](value *T, h holds) (r pool.Result, err error) {
	if h.files {
		r.Files = filesIn(value)
	}
	r.Encoded, err = codec.Encode(value)
	return r, err
}

func (f *Func[A, R]) decode(t *pool.Task, in pool.Argument) (arg A, err error) {
	if in.Gather {
		values := make([]cbor.RawMessage, len(in.Inputs))
		for i, input := range in.Inputs {
			values[i] = input.Value
		}
		if in.Encoded, err = codec.List(values); err != nil {
			return arg, err
		}
	}
	if err := codec.Decode(in.Encoded, &arg); err != nil {
		return arg, fmt.Errorf("decoding its argument: %w", err)
	}
	if f.takes.files {
		bindFiles(&arg, t, nil)
	}
	if f.takes.futures {
		inputs := make(map[pool.Key]pool.Input, len(in.Inputs))
		for _, input := range in.Inputs {
			inputs[input.Key] = input
		}
		visitFutures(&arg, func(input *pool.Future) { input.Supply(t, inputs[input.Key()]) })
	}
	return arg, nil
}
