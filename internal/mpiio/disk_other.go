//go:build !linux

package mpiio

import (
	"errors"
	"os"
)

func lockRange(*os.File, extent, lockKind) error { return errors.ErrUnsupported }

func onNFS(*os.File) bool { return false }

func allocate(*os.File, int) error { return errors.ErrUnsupported }
