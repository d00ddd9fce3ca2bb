package mpi

import (
	"unsafe"

	"github.com/gompirun/gompi/internal/comm"
)

// Request is a non-blocking call in progress. One that could not start reports why when it is collected.
//
// A Wait or Test that returns its result collects it. From then on it and all its
// copies are null, like the zero Request: waiting for one returns an empty Status
// and no error at once, and the Any and Some functions skip it.
type Request comm.Request

// Wait waits for r and collects it. Only a receive has a meaningful Status.
func (r Request) Wait() (Status, error) {
	s, err := comm.Request(r).Wait()
	if s.Cancelled() {
		return statusOf(s), err
	}
	return Status{s.Source, s.Tag, s.Count, s.Bytes, false}, err // as in Recv
}

// Test collects r if it is done.
func (r Request) Test() (status Status, done bool, err error) {
	result, done, err := comm.Request(r).Test()
	return statusOf(result), done, err
}

// Done returns a channel that is closed when r has finished, for use in a select.
// r must still be collected, which then does not block.
func (r Request) Done() <-chan struct{} { return comm.Request(r).Done() }

// Cancel withdraws a receive that has not been matched, or a send that has not
// begun, and otherwise does nothing. r must still be collected: Status.Cancelled says which it was.
func (r Request) Cancel() { comm.Request(r).Cancel() }

// WaitAll collects every request, even after one has failed, and returns the first error.
//
// If one could not start, the others might never finish, so WaitAll returns its error
// at once. It gives the others up as the end of a context does: see [Comm.WithContext].
func WaitAll(rs ...Request) error {
	if err := comm.GiveUpIfUnstarted(coreRequests(rs)); err != nil {
		return err
	}
	var first error
	for _, r := range rs {
		if _, err := comm.Request(r).Wait(); first == nil {
			first = err
		}
	}
	return first
}

// TestAll is WaitAll if every request is done or one could not start, and otherwise collects none.
func TestAll(rs ...Request) (done bool, err error) {
	if err := comm.GiveUpIfUnstarted(coreRequests(rs)); err != nil {
		return true, err
	}
	for _, r := range rs {
		if _, done, _ := comm.Request(r).Peek(); !done {
			return false, nil
		}
	}
	return true, WaitAll(rs...)
}

// WaitAny waits for one of the requests, collects it and returns its index, or Undefined if all are null.
func WaitAny(rs ...Request) (index int, status Status, err error) {
	index, status, _, err = collectAny(rs, true)
	return index, status, err
}

// TestAny is WaitAny that does not wait. done is false if it would have.
func TestAny(rs ...Request) (index int, status Status, done bool, err error) {
	return collectAny(rs, false)
}

// WaitSome waits until a request is done, and collects all that are. It returns
// their indexes and statuses, and the first of their errors. If all are null it returns none.
func WaitSome(rs ...Request) (indexes []int, statuses []Status, err error) {
	return collectSome(rs, true)
}

// TestSome is WaitSome that does not wait.
func TestSome(rs ...Request) (indexes []int, statuses []Status, err error) {
	return collectSome(rs, false)
}

func collectAny(rs []Request, block bool) (index int, status Status, done bool, err error) {
	index, status = Undefined, Status{Source: AnySource, Tag: AnyTag}
	active := comm.Some(coreRequests(rs), 1, block, func(i int, s comm.Status, e error) { index, status, err = i, statusOf(s), e })
	return index, status, index != Undefined || !active, err
}

func collectSome(rs []Request, block bool) (indexes []int, statuses []Status, err error) {
	comm.Some(coreRequests(rs), len(rs), block, func(i int, s comm.Status, e error) {
		indexes, statuses = append(indexes, i), append(statuses, statusOf(s))
		if err == nil {
			err = e
		}
	})
	return indexes, statuses, err
}

func coreRequests(rs []Request) []comm.Request {
	return unsafe.Slice((*comm.Request)(unsafe.SliceData(rs)), len(rs))
}
