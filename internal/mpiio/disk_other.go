//go:build !linux

package mpiio

import (
	"errors"
	"os"
)

func lockRange(*os.File, extent, bool) error { return errors.ErrUnsupported }

func allocate(*os.File, int) error { return errors.ErrUnsupported }
