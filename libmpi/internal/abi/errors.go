package abi

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/gompirun/gompi/mpi"
)

// class is an error class of the ABI.
type class int

const (
	classBuffer      class = 1
	classCount       class = 2
	classType        class = 3
	classTag         class = 4
	classComm        class = 5
	classRank        class = 6
	classRoot        class = 7
	classGroup       class = 8
	classOp          class = 9
	classTopology    class = 10
	classDims        class = 11
	classArg         class = 12
	classTruncate    class = 14
	classOther       class = 15
	classInStatus    class = 17
	classRequest     class = 19
	classInfo        class = 28
	classInfoKey     class = 29
	classInfoValue   class = 30
	classInfoNoKey   class = 31
	classNoMem       class = 34
	classNotSame     class = 35
	classPort        class = 38
	classUnsupported class = 44
	classWin         class = 45
	classLockType    class = 47
	classKeyval      class = 48
	classRMASync     class = 50
	classRMARange    class = 55
	classProcAborted class = 76
	classProcFailed  class = 101
	classRevoked     class = 103
)

var classOf = map[mpi.Class]class{
	mpi.ErrArg: classArg, mpi.ErrBuffer: classBuffer, mpi.ErrCount: classCount, mpi.ErrType: classType, mpi.ErrTag: classTag,
	mpi.ErrComm: classComm, mpi.ErrRank: classRank, mpi.ErrRoot: classRoot, mpi.ErrGroup: classGroup, mpi.ErrOp: classOp,
	mpi.ErrTopology: classTopology, mpi.ErrDims: classDims, mpi.ErrTruncate: classTruncate, mpi.ErrNotSame: classNotSame,
	mpi.ErrPort: classPort, mpi.ErrWin: classWin, mpi.ErrRMARange: classRMARange, mpi.ErrRMASync: classRMASync,
	mpi.ErrProcFailed: classProcFailed, mpi.ErrRevoked: classRevoked, mpi.ErrAborted: classProcAborted, mpi.ErrOther: classOther,
}

// ownClassNames covers the classes that this library raises and package mpi lacks.
var ownClassNames = map[class]string{
	0: "no error", classInStatus: "see the error in each status", classRequest: "invalid request", classInfo: "invalid info",
	classInfoKey: "invalid info key", classInfoValue: "invalid info value", classInfoNoKey: "no such info key",
	classNoMem: "out of memory", classUnsupported: "unsupported operation", classLockType: "invalid lock type",
	classKeyval: "invalid keyval",
}

func (c class) String() string {
	for theirs, ours := range classOf {
		if ours == c {
			return theirs.Error()
		}
	}
	if name, ok := ownClassNames[c]; ok {
		return name
	}
	return fmt.Sprintf("MPI error class %d", int(c))
}

// failure is an error that this layer finds.
type failure struct {
	class  class
	detail string
}

func errorf(c class, format string, args ...any) error {
	return &failure{c, fmt.Sprintf(format, args...)}
}

func (f *failure) Error() string {
	if f.class == classOther {
		return f.detail
	}
	return f.class.String() + ": " + f.detail
}

var errNullPointer = errorf(classArg, "a pointer is null")

// programCode is an error code that came from the program.
type programCode struct {
	code     int
	succeeds bool // the call's purpose is to raise it
}

func (p *programCode) Error() string {
	text, _ := mpiErrorString(p.code)
	return text
}

// An error code is its class, and above that a serial number under which its
// text is kept for a while. Those that the program adds are numbered from firstAdded.
const (
	classBits  = 7
	maxSerial  = 1<<(30-classBits) - 1
	firstAdded = 1 << 30
	maxText    = 511
)

type addedCode struct {
	class int
	text  string
}

var codes struct {
	sync.Mutex
	serial int
	recent [256]struct {
		code int
		text string
	}
	added []addedCode
}

// encode returns the code and text for a function's error.
func encode(function string, err error) (code int, text string) {
	c, text := classOther, function+": "+err.Error()
	if own, ok := errors.AsType[*programCode](err); ok {
		return own.code, text
	} else if e, ok := errors.AsType[*mpi.Error](err); ok {
		if c, text = classOf[e.Class], strings.TrimPrefix(e.Error(), "mpi: "); "MPI_"+e.Call == function {
			text = "MPI_" + text
		} else {
			text = function + ": " + text
		}
	} else if f, ok := errors.AsType[*failure](err); ok {
		c = f.class
	}
	codes.Lock()
	defer codes.Unlock()
	codes.serial = codes.serial%maxSerial + 1
	entry := &codes.recent[codes.serial%len(codes.recent)]
	entry.code, entry.text = codes.serial<<classBits|int(c), text
	return entry.code, text
}

// findAdded needs the lock.
func findAdded(code int) (*addedCode, error) {
	if code < firstAdded || code-firstAdded >= len(codes.added) {
		return nil, errorf(classArg, "%d is not an error code that the program has added", code)
	}
	return &codes.added[code-firstAdded], nil
}

func mpiErrorClass(code int) (int, error) {
	if 0 <= code && code < firstAdded {
		return code % (1 << classBits), nil
	}
	codes.Lock()
	defer codes.Unlock()
	added, err := findAdded(code)
	if err != nil {
		return 0, err
	}
	return added.class, nil
}

func mpiErrorString(code int) (string, error) {
	codes.Lock()
	defer codes.Unlock()
	if code < 0 || code >= firstAdded {
		added, err := findAdded(code)
		if err != nil {
			return "", err
		}
		return added.text, nil
	}
	if entry := codes.recent[(code>>classBits)%len(codes.recent)]; entry.code == code && code != 0 {
		return clip(entry.text, maxText), nil
	}
	return class(code % (1 << classBits)).String(), nil
}

func mpiAddErrorClass() (int, error) {
	codes.Lock()
	defer codes.Unlock()
	code := firstAdded + len(codes.added)
	codes.added = append(codes.added, addedCode{class: code})
	commFacts[keyLastUsedCode].set(address(code))
	return code, nil
}

func mpiAddErrorCode(of int) (int, error) {
	if c, err := mpiErrorClass(of); err != nil || c != of {
		return 0, errorf(classArg, "%d is not an error class", of)
	}
	codes.Lock()
	defer codes.Unlock()
	codes.added = append(codes.added, addedCode{class: of})
	return firstAdded + len(codes.added) - 1, nil
}

func mpiAddErrorString(code int, text string) error {
	codes.Lock()
	defer codes.Unlock()
	added, err := findAdded(code)
	if err == nil {
		added.text = clip(text, maxText)
	}
	return err
}
