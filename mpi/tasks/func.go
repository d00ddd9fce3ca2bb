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

var registry sync.Map // from a name to its pool.Body

func find(name string) pool.Body {
	body, _ := registry.Load(name)
	found, _ := body.(pool.Body)
	return found
}

// Func is a registered function from A to R.
type Func[A, R any] struct {
	name         string
	body         func(*Task, A) (R, error)
	takesFutures bool
}

// Register names a function that the pool can run. Every rank must do so before
// Run, usually by declaring a package variable.
//
// A and R are made of booleans, integers, floats, strings, arrays, slices, maps,
// pointers without cycles, structs with exported fields, and types that have
// MarshalBinary and UnmarshalBinary. A may also hold futures, anywhere: the task
// starts when they all have results, and fails without running if one fails.
//
// Register panics if the name is taken or a type cannot be sent.
func Register[A, R any](name string, body func(*Task, A) (R, error)) *Func[A, R] {
	takesFutures, badArgument := codec.Check(reflect.TypeFor[A](), isFuture)
	returnsFutures, badResult := codec.Check(reflect.TypeFor[R](), isFuture)
	if err := cmp.Or(badArgument, badResult); err != nil {
		panic(fmt.Sprintf("tasks.Register(%q): %v", name, err))
	}
	if returnsFutures {
		panic(fmt.Sprintf("tasks.Register(%q): a result cannot hold a future: return what its Get returns", name))
	}
	f := &Func[A, R]{name, body, takesFutures}
	if _, taken := registry.LoadOrStore(name, pool.Body(f.run)); taken {
		panic(fmt.Sprintf("tasks.Register(%q): the name is taken; register each function once, as a package variable", name))
	}
	return f
}

// Submit calls f with a copy of arg on some rank of the pool, and does not wait.
// t is the calling task or driver. If the call is invalid, its future says why.
//
// A task is not over until all that it has submitted are.
func (f *Func[A, R]) Submit(t *Task, arg A, opts ...CallOption) Future[R] {
	r := f.request(t, opts)
	if f.takesFutures {
		visitFutures(&arg, func(input *pool.Future) { r.Inputs = append(r.Inputs, input) })
	}
	return submit[R](t, r, &arg)
}

func (f *Func[A, R]) request(t *Task, opts []CallOption) *pool.Request {
	r := &pool.Request{Func: f.name, Need: pool.Need{Ranks: 1}, Priority: t.core().Priority()}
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

func (f *Func[A, R]) run(t *pool.Task, args []byte, inputs []pool.Input) ([]byte, error) {
	arg, err := f.argument(t, args, inputs)
	if err != nil {
		return nil, fmt.Errorf("decoding its argument: %w", err)
	}
	result, err := f.body((*Task)(t), arg)
	if v := reflect.ValueOf(err); v.Kind() == reflect.Pointer && v.IsNil() { // its methods would crash the rank
		return nil, fmt.Errorf("it returned a nil %T as its error: return a plain nil for success", err)
	}
	if err != nil {
		return nil, err
	}
	return codec.Encode(&result)
}

func (f *Func[A, R]) argument(t *pool.Task, args []byte, inputs []pool.Input) (arg A, err error) {
	if t.Gathers() {
		values := make([]cbor.RawMessage, len(inputs))
		for i, input := range inputs {
			values[i] = input.Value
		}
		if args, err = codec.List(values); err != nil {
			return arg, err
		}
	}
	if err := codec.Decode(args, &arg); err != nil || !f.takesFutures {
		return arg, err
	}
	values := make(map[pool.Key][]byte, len(inputs))
	for _, input := range inputs {
		values[input.Key] = input.Value
	}
	visitFutures(&arg, func(input *pool.Future) { input.Supply(values[input.Key()]) })
	return arg, nil
}
