package abi

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/mpi"
)

// class is an error class, as MPICH numbers them.
type class int

// classEntry is a line of the table of constants.
type classEntry struct {
	codes [3]int // in each Family
	text  string
}

func (c class) entry() classEntry {
	return classes[slices.IndexFunc(classes, func(e classEntry) bool { return e.codes[mpich] == int(c) })]
}

// code returns c as the program knows it.
func (c class) code() int      { return c.entry().codes[family] }
func (c class) String() string { return c.entry().text }

// findClass returns the entry of a class that the program names.
func findClass(code int) (classEntry, bool) {
	if i := slices.IndexFunc(classes, func(e classEntry) bool { return e.codes[family] == code }); i >= 0 {
		return classes[i], true
	}
	return classEntry{}, false
}

var classOf = map[mpi.Class]class{
	mpi.ErrArg: classArg, mpi.ErrBuffer: classBuffer, mpi.ErrCount: classCount, mpi.ErrType: classType, mpi.ErrTag: classTag,
	mpi.ErrComm: classComm, mpi.ErrRank: classRank, mpi.ErrRoot: classRoot, mpi.ErrGroup: classGroup, mpi.ErrOp: classOp,
	mpi.ErrTopology: classTopology, mpi.ErrDims: classDims, mpi.ErrTruncate: classTruncate, mpi.ErrNotSame: classNotSame,
	mpi.ErrPort: classPort, mpi.ErrWin: classWin, mpi.ErrRMARange: classRmaRange, mpi.ErrRMASync: classRmaSync,
	mpi.ErrProcFailed: classProcFailed, mpi.ErrRevoked: classRevoked, mpi.ErrAborted: classProcAborted,
	mpi.ErrSpawn: classSpawn, mpi.ErrName: className, mpi.ErrService: classService,
	mpierr.NoMem: classNoMem, mpierr.RMAAttach: classRmaAttach, mpierr.RMAFlavor: classRmaFlavor, mpierr.File: classFile,
	mpierr.Amode: classAmode, mpierr.BadFile: classBadFile, mpierr.NoSuchFile: classNoSuchFile, mpierr.FileExists: classFileExists,
	mpierr.Access: classAccess, mpierr.ReadOnly: classReadOnly, mpierr.NoSpace: classNoSpace, mpierr.Quota: classQuota,
	mpierr.IO: classIo, mpierr.Conversion: classConversion, mpierr.UnsupportedOperation: classUnsupportedOperation,
}

func classify(err error) class {
	if e, ok := errors.AsType[*mpi.Error](err); ok && classOf[e.Class] != 0 {
		return classOf[e.Class]
	}
	if f, ok := errors.AsType[*failure](err); ok {
		return f.class
	}
	return classOther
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

// codeError takes the result of a program's callback.
func codeError(result uintptr) error {
	if int32(result) == 0 {
		return nil
	}
	return &programCode{code: int(int32(result))}
}

func (p *programCode) Error() string {
	text, _ := mpiErrorString(p.code)
	return text
}

// An error code is its class, and above that a serial number under which its text is kept for a
// while. Open MPI's codes leave no room for one, so there a class has the text of its latest error.
// Those that the program adds follow MPI_ERR_LASTCODE.
const classBits = 7

var codes struct {
	sync.Mutex
	serial int
	recent [256]struct {
		code int
		text string
	}
	added []addedCode
}

func recentPlace(code int) int {
	if family == openMPI {
		return code
	}
	return (code >> classBits) % len(codes.recent)
}

// encode returns the code and text for a function's error.
func encode(function string, err error) (code int, text string) {
	text = function + ": " + err.Error()
	if own, ok := errors.AsType[*programCode](err); ok {
		return own.code, text
	}
	if e, ok := errors.AsType[*mpi.Error](err); ok {
		if text = strings.TrimPrefix(e.Error(), "mpi: "); "MPI_"+e.Call == function {
			text = "MPI_" + text
		} else {
			text = function + ": " + text
		}
	}
	codes.Lock()
	defer codes.Unlock()
	if code = classify(err).code(); family != openMPI {
		codes.serial = codes.serial%(constant.ErrLastcode>>classBits) + 1
		code |= codes.serial << classBits
	}
	entry := &codes.recent[recentPlace(code)]
	entry.code, entry.text = code, text
	return code, text
}

// predefinedClass returns the class of a code that is not the program's own.
func predefinedClass(code int) (classEntry, error) {
	for _, candidate := range []int{code, code % (1 << classBits)} {
		if entry, ok := findClass(candidate); ok {
			return entry, nil
		}
	}
	if code == constant.ErrLastcode {
		return classEntry{[...]int{code, code, code}, "the last predefined code"}, nil
	}
	return classEntry{}, errorf(classArg, "%d is not an error code", code)
}

func mpiErrorClass(code int) (int, error) {
	if code <= constant.ErrLastcode {
		entry, err := predefinedClass(code)
		return entry.codes[family], err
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
	if code > constant.ErrLastcode {
		added, err := findAdded(code)
		if err != nil {
			return "", err
		}
		return added.text, nil
	}
	if code > 0 && codes.recent[recentPlace(code)].code == code {
		return clip(codes.recent[recentPlace(code)].text, constant.MaxErrorString-1), nil
	}
	entry, err := predefinedClass(code)
	return entry.text, err
}
