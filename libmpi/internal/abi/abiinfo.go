package abi

import (
	"strconv"
	"strings"
	"unsafe"
)

func mpiAbiGetInfo() (handle, error) {
	if family != standard {
		return infoNull, nil
	}
	return newInfo("mpi_aint_size", "8", "mpi_count_size", "8", "mpi_offset_size", "8"), nil
}

// mpiAbiGetFortranInfo describes the default kinds of every common compiler, for which the entry points are built.
func mpiAbiGetFortranInfo() (handle, error) {
	pairs := []string{"mpi_logical_size", "4", "mpi_integer_size", "4", "mpi_real_size", "4", "mpi_double_precision_size", "8"}
	for name := range strings.FieldsSeq(`logical1 logical2 logical4 logical8 logical16 integer1 integer2 integer4 integer8 integer16
		real2 real4 real8 real16 complex4 complex8 complex16 complex32 double_complex`) {
		pairs = append(pairs, "mpi_"+name+"_supported", strconv.FormatBool(name != "complex4"))
	}
	return newInfo(pairs...), nil
}

var errFortranIsSet = errorf(classAbi, "the library has Fortran entry points, and so its own description of Fortran")

func mpiAbiSetFortranInfo(*info) error                     { return errFortranIsSet }
func mpiAbiSetFortranBooleans(int, address, address) error { return errFortranIsSet }

func mpiAbiGetFortranBooleans(size int, truth, falsehood address) (bool, error) {
	if size < 1 || size > int(unsafe.Sizeof(complex128(0))) || min(truth, falsehood) < lowestValid {
		return false, errorf(classArg, "there is no room for a logical of %d bytes", size)
	}
	clear(bytesAt(falsehood, size))
	clear(bytesAt(truth, size))
	bytesAt(truth, size)[0] = 1
	return true, nil
}
