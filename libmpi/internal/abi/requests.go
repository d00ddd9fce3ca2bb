package abi

import (
	"errors"
	"sync"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/mpi"
)

type request struct {
	work   comm.Request // null if there was nothing to wait for
	active bool
	on     *object

	// A persistent request has these.
	begin func() (comm.Request, error)
	comm  *communicator
}

var (
	requests      = registry[request]{noun: "request", class: classRequest, null: requestNull}
	spareRequests = sync.Pool{New: func() any { return new(request) }}
)

func newRequest(on *object, work comm.Request) handle {
	r := spareRequests.Get().(*request)
	r.work, r.active, r.on = work, true, on
	return requests.add(r)
}

func (c *communicator) newPersistent(begin func() (comm.Request, error)) handle {
	c.users.Add(1)
	return requests.add(&request{on: &c.object, begin: begin, comm: c})
}

// findActive returns nil for a request that is null or inactive.
func findActive(h handle) (*request, error) {
	if h == requestNull {
		return nil, nil
	}
	r, err := requests.lookup(h)
	if err != nil || !r.active {
		return nil, err
	}
	return r, nil
}

// finish retires r, whose work has been collected, and returns that work's error.
func (r *request) finish(slot *handle, err error) error {
	err = r.on.own(err)
	r.work, r.active = comm.Request{}, false
	if r.begin == nil {
		r.on = nil
		requests.remove(slot)
		spareRequests.Put(r)
	}
	return err
}

func mpiWait(slot *handle, out *status) error {
	r, err := findActive(*slot)
	if r == nil {
		out.clear()
		return err
	}
	got, err := r.work.Wait()
	out.fill(got)
	return r.finish(slot, err)
}

func mpiRequestGetStatus(h handle, out *status) (bool, error) {
	r, err := findActive(h)
	if r == nil {
		out.clear()
		return true, err
	}
	got, done, err := r.work.Peek()
	if done {
		out.fill(got)
	}
	return done, r.on.own(err)
}

// isDone leaves an error for the wait that follows.
func isDone(h handle) bool {
	done, _ := mpiRequestGetStatus(h, nil)
	return done
}

func mpiTest(slot *handle, out *status) (bool, error) {
	if !isDone(*slot) {
		return false, nil
	}
	return true, mpiWait(slot, out)
}

// outcomes gathers the results of a call that completes several requests. Only if one fails do their statuses get error codes.
type outcomes struct {
	out   statuses
	count int
	first error
}

func (o *outcomes) add(err error) {
	if err != nil && o.first == nil {
		o.first = err
		for i := range o.count {
			o.report(i, nil)
		}
	}
	if o.first != nil {
		o.report(o.count, err)
	}
	o.count++
}

func (o *outcomes) report(i int, err error) {
	if s := o.out.at(i); s != nil {
		code := 0
		if err != nil {
			code, _ = encode("MPI_Wait", err)
		}
		s.code = int32(code)
	}
}

func (o *outcomes) err() error {
	if o.first == nil {
		return nil
	}
	err := errorf(classInStatus, "the first is %v", o.first)
	if raised, ok := errors.AsType[raisedOn](o.first); ok {
		return raised.object.own(err)
	}
	return err
}

func mpiWaitall(slots []handle, out statuses) error {
	results := outcomes{out: out}
	for i := range slots {
		results.add(mpiWait(&slots[i], out.at(i)))
	}
	return results.err()
}

func mpiTestall(slots []handle, out statuses) (bool, error) {
	for _, h := range slots {
		if !isDone(h) {
			return false, nil
		}
	}
	return true, mpiWaitall(slots, out)
}

// collectSome completes up to limit requests, and with block at least one. It reports whether any was active.
func collectSome(slots []handle, limit int, block bool, collected func(i int, got comm.Status, err error)) (active bool, err error) {
	works := make([]comm.Request, len(slots))
	var ready []int // those that had nothing to wait for
	for i, h := range slots {
		switch r, err := findActive(h); {
		case err != nil:
			return false, err
		case r == nil:
		case r.work == comm.Request{}:
			ready = append(ready, i)
		default:
			works[i] = r.work
		}
	}
	finish := func(i int, got comm.Status, err error) {
		if r := requests.find(slots[i]); r != nil { // unless the program listed it twice
			collected(i, got, r.finish(&slots[i], err))
		}
	}
	ready = ready[:min(len(ready), limit)]
	for _, i := range ready {
		finish(i, comm.Status{Source: mpi.AnySource, Tag: mpi.AnyTag}, nil)
	}
	return comm.Some(works, limit-len(ready), block && len(ready) == 0, finish) || len(ready) > 0, nil
}

func completeAny(slots []handle, out *status, block bool) (index int, done bool, failed error) {
	index = mpi.Undefined
	active, err := collectSome(slots, 1, block, func(i int, got comm.Status, err error) {
		index, failed = i, err
		out.fill(got)
	})
	if !active {
		out.clear()
		return index, true, err
	}
	return index, index != mpi.Undefined, failed
}

func mpiWaitany(slots []handle, out *status) (int, error) {
	index, _, err := completeAny(slots, out, true)
	return index, err
}

func mpiTestany(slots []handle, out *status) (int, bool, error) {
	return completeAny(slots, out, false)
}

func completeSome(slots []handle, indexes array, out statuses, block bool) (int, error) {
	if err := indexes.check(len(slots)); err != nil {
		return 0, err
	}
	results := outcomes{out: out}
	active, err := collectSome(slots, len(slots), block, func(i int, got comm.Status, err error) {
		indexes.set(results.count, i)
		out.at(results.count).fill(got)
		results.add(err)
	})
	if !active {
		return mpi.Undefined, err
	}
	return results.count, results.err()
}

func mpiWaitsome(slots []handle, indexes array, out statuses) (int, error) {
	return completeSome(slots, indexes, out, true)
}

func mpiTestsome(slots []handle, indexes array, out statuses) (int, error) {
	return completeSome(slots, indexes, out, false)
}

func mpiStart(slot *handle) error {
	r, err := requests.lookup(*slot)
	if err != nil {
		return err
	}
	if r.begin == nil || r.active {
		return r.on.own(errorf(classRequest, "only a persistent request that is inactive can be started"))
	}
	r.work, err = r.begin()
	r.active = err == nil
	return r.on.own(err)
}

func mpiStartall(slots []handle) error {
	for i := range slots {
		if err := mpiStart(&slots[i]); err != nil {
			return err
		}
	}
	return nil
}

func mpiCancel(slot *handle) error {
	r, err := requests.lookup(*slot)
	if err == nil {
		r.work.Cancel()
	}
	return err
}

func mpiRequestFree(slot *handle) error {
	r, err := requests.lookup(*slot)
	if err != nil {
		return err
	}
	requests.remove(slot)
	if _, done, _ := r.work.Test(); !done {
		go r.work.Wait() //nolint:errcheck // the program has given up the result, but Wait is what unpacks a derived datatype
	}
	if r.comm != nil {
		return r.comm.release()
	}
	return nil
}
