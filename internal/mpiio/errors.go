package mpiio

import (
	"errors"
	"io/fs"
	"syscall"

	"github.com/gompirun/gompi/internal/mpierr"
)

// causes gives the class of each error of the system. The first cause of a class stands for it on other ranks.
var causes = []struct {
	class mpierr.Class
	err   error
}{
	{mpierr.NoSuchFile, fs.ErrNotExist},
	{mpierr.FileExists, fs.ErrExist},
	{mpierr.Access, fs.ErrPermission},
	{mpierr.NoSpace, syscall.ENOSPC},
	{mpierr.Quota, syscall.EDQUOT},
	{mpierr.ReadOnly, syscall.EROFS},
	{mpierr.BadFile, fs.ErrInvalid},
	{mpierr.BadFile, syscall.ENAMETOOLONG},
	{mpierr.BadFile, syscall.ENOTDIR},
	{mpierr.BadFile, syscall.EISDIR},
	{mpierr.BadFile, syscall.ELOOP},
}

func classify(err error) *mpierr.Error {
	if e, ok := errors.AsType[*mpierr.Error](err); ok {
		return e
	}
	for _, cause := range causes {
		if errors.Is(err, cause.err) {
			return mpierr.New(cause.class, "%w", err)
		}
	}
	return mpierr.New(mpierr.IO, "%w", err)
}

// maxErrorSize bounds an error that travels.
const maxErrorSize = 1 << 10

// appendError encodes err for another rank: its class, and then its details. Nil takes no bytes.
func appendError(b []byte, err error) []byte {
	if err == nil {
		return b
	}
	e := classify(err)
	detail := mpierr.Detail(e)
	return append(append(b, byte(e.Class)), detail[:min(len(detail), maxErrorSize-1)]...)
}

// parseError decodes the error that rank met.
func parseError(b []byte, rank int) error {
	if len(b) == 0 {
		return nil
	}
	class, told := mpierr.Class(b[0]), toldError{text: string(b[1:])}
	for _, cause := range causes {
		if cause.class == class && told.cause == nil {
			told.cause = cause.err
		}
	}
	e := mpierr.New(class, "at rank %d: %w", rank, told)
	e.Peer = rank
	return e
}

// toldError is another rank's error, which still matches fs.ErrNotExist and the like.
type toldError struct {
	text  string
	cause error
}

func (e toldError) Error() string { return e.text }
func (e toldError) Unwrap() error { return e.cause }
