package abi

import (
	"sort"
	"unsafe"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/mpi"
)

// status is MPI_Status, in every language.
type status struct {
	bytesLow              uint32
	bytesHighAndCancelled uint32
	source, tag, code     int32
}

// statuses is an array of them, or MPI_STATUSES_IGNORE.
type statuses address

func (s statuses) at(i int) *status {
	if address(s) <= statusIgnore {
		return nil
	}
	return (*status)(pointer(address(s) + address(i)*unsafe.Sizeof(status{})))
}

// fill leaves the error code alone, as MPI asks. A nil status is one to ignore.
func (s *status) fill(from comm.Status) {
	if s == nil {
		return
	}
	s.source, s.tag = int32(rankToC(from.Source)), int32(from.Tag)
	if from.Tag == mpi.AnyTag {
		s.tag = anyTag
	}
	s.record(from.Bytes, from.Cancelled)
}

// clear makes s the status of a null request.
func (s *status) clear() {
	if s != nil {
		*s = status{source: anySource, tag: anyTag}
	}
}

func (s *status) record(bytes int, cancelled bool) {
	s.bytesLow, s.bytesHighAndCancelled = uint32(bytes), uint32(bytes>>32<<1|boolToC(cancelled))
}

func (s *status) bytes() int      { return int(s.bytesHighAndCancelled>>1)<<32 | int(s.bytesLow) }
func (s *status) cancelled() bool { return s.bytesHighAndCancelled&1 != 0 }

// countOf returns how many things of the given size make up the message.
func (s *status) countOf(size int) int {
	switch {
	case s.bytes() == 0:
		return 0
	case size == 0 || s.bytes()%size != 0:
		return mpi.Undefined
	}
	return s.bytes() / size
}

func mpiGetCount(s *status, t *dtype) (int, error) { return s.countOf(t.layout.Size()), nil }

func mpiGetElements(s *status, t *dtype) (int, error) {
	if t.wide == longDoubleComplex || t.wide == quadComplex { // laid out as two elements
		return mpiGetCount(s, t)
	}
	if n, whole := t.layout.Elements(s.bytes()); whole {
		return n, nil
	}
	return mpi.Undefined, nil
}

func mpiStatusSetElements(s *status, t *dtype, elements int) error {
	size := t.layout.Size()
	each, _ := t.layout.Elements(size)
	if elements < 0 || each == 0 && elements > 0 {
		return errorf(classCount, "%d elements of %v", elements, t.layout)
	}
	bytes := 0
	if elements > 0 {
		rest := sort.Search(size, func(bytes int) bool {
			n, _ := t.layout.Elements(bytes)
			return n >= elements%each
		})
		bytes = elements/each*size + rest
	}
	s.record(bytes, s.cancelled())
	return nil
}

func mpiTestCancelled(s *status) (bool, error) { return s.cancelled(), nil }

func mpiStatusSetCancelled(s *status, cancelled bool) error {
	s.record(s.bytes(), cancelled)
	return nil
}

func mpiStatusGetSource(s *status) (int, error) { return int(s.source), nil }
func mpiStatusGetTag(s *status) (int, error)    { return int(s.tag), nil }
func mpiStatusGetError(s *status) (int, error)  { return int(s.code), nil }

func mpiStatusSetSource(s *status, source int) error { return assign(&s.source, int32(source)) }
func mpiStatusSetTag(s *status, tag int) error       { return assign(&s.tag, int32(tag)) }
func mpiStatusSetError(s *status, code int) error    { return assign(&s.code, int32(code)) }
func copyStatus(from, to *status) error              { return assign(to, *from) }

func assign[T any](to *T, value T) error {
	*to = value
	return nil
}
