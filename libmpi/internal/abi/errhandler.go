package abi

import "errors"

// errhandler is fatal, calls a function of the program, or does neither.
type errhandler struct {
	handle handle
	fatal  bool
	callback
}

// callback is the part of a Frame that tells the shim which function to call.
type callback struct{ function, cxxProxy, withState, state address }

var (
	errhandlers    = registry[errhandler]{noun: "error handler", class: classArg, null: errhandlerNull}
	errorsAreFatal = &errhandler{handle: 0x54000000, fatal: true}
)

func init() {
	errorsReturn, errorsAbort := &errhandler{handle: 0x54000001}, &errhandler{handle: 0x54000003, fatal: true}
	errorsThrow := &errhandler{handle: 0x54000002} // MPICH's C++ library does the throwing
	for _, e := range []*errhandler{errorsAreFatal, errorsReturn, errorsThrow, errorsAbort} {
		errhandlers.predefine(e.handle, e)
	}
}

// raisedOn is an error that belongs to an object which is not among the call's arguments.
type raisedOn struct {
	error
	object *object
}

func (r raisedOn) Unwrap() error { return r.error }

func (o *object) own(err error) error {
	if err == nil {
		return nil
	}
	return raisedOn{err, o}
}

func (x *call) unsupported() error {
	return errorf(classUnsupported, "gompi does not provide %s", x.getString(0))
}

// raise applies an error handler, and returns the function's result.
func (x *call) raise(function int, err error) int {
	name := functionNames[function]
	if name == "" {
		name = x.getString(0)
	}
	code, text := encode(name, err)
	on := x.on
	if raised, ok := errors.AsType[raisedOn](err); ok {
		on = raised.object
	}
	if on == nil {
		on = defaultObject()
	}
	handler := on.errhandler()
	if handler.fatal {
		abort(1, text)
	}
	x.callback, x.object, x.code = handler.callback, int32(on.handle), int32(code)
	if on.handle&^(indexMask|madeBit) == winNull {
		x.kind = 2
	}
	if own, ok := errors.AsType[*programCode](err); ok && own.succeeds {
		return 0
	}
	return code
}

// defaultObject takes the errors that belong to no other. That is MPI_COMM_SELF since MPI 4, and was MPI_COMM_WORLD before.
func defaultObject() *object {
	if phase.Load() != running {
		return new(object)
	}
	if self := comms.find(commSelf); self.errhandler() != errorsAreFatal {
		return &self.object
	}
	return &comms.find(commWorld).object
}

func (o *object) errhandler() *errhandler {
	if handler := o.handler.Load(); handler != nil {
		return handler
	}
	return errorsAreFatal
}

func createErrhandler(function address) (handle, error) {
	return newErrhandler(callback{function: function})
}

func createErrhandlerWithState(function, state address) (handle, error) {
	return newErrhandler(callback{withState: function, state: state})
}

func newErrhandler(c callback) (handle, error) {
	if c.function == 0 && c.withState == 0 {
		return errhandlerNull, errNullPointer
	}
	e := &errhandler{callback: c}
	e.handle = errhandlers.add(e)
	return e.handle, nil
}

// mpiErrhandlerFree keeps the handler, which is tiny, since objects may still have it and give its handle out again.
func mpiErrhandlerFree(slot *handle) error {
	_, err := errhandlers.lookup(*slot)
	if err == nil {
		*slot = errhandlerNull
	}
	return err
}

func setErrhandler(h holder, e *errhandler) error {
	h.base().handler.Store(e)
	return nil
}

func getErrhandler(h holder) (handle, error) { return h.base().errhandler().handle, nil }

func callErrhandler(_ holder, code int) error { return &programCode{code: code, succeeds: true} }

func mpiiErrhandlerSetCxx(e *errhandler, proxy address) error {
	e.cxxProxy = proxy
	return nil
}
