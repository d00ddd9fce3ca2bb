package abi

import (
	"math"
	"unsafe"
)

// Family is a binary interface: enum gompi_family of core.h.
type Family int

const (
	mpich Family = iota
	openMPI
	standard
)

func (f Family) String() string { return [...]string{"MPICH", "Open MPI", "standard"}[f] }

// These describe the interface that the process uses. They change only before MPI starts.
var (
	family   Family
	constant constants

	cDialect, fortranDialect dialect
)

// dialect is how one language of an interface writes handles and special addresses.
type dialect struct {
	fortran bool
	codecs  [kindCount]codec

	bottom, inPlace, bufferAutomatic address
	statusIgnore, statusesIgnore     address
	unweighted, weightsEmpty         address
	errcodesIgnore                   address
	argvNull, argvsNull              address
	noConversion, allVariables       address
}

// Choose sets the interface. findSymbol is a C function that gives the address of a name.
func Choose(f Family, findSymbol address) {
	symbol := func(name string) address {
		text := append([]byte(name), 0)
		return callC(findSymbol, uintptr(unsafe.Pointer(&text[0])))
	}
	family, constant = f, constantsOf[f]
	cDialect, fortranDialect = cSentinels(symbol), fortranSentinels(symbol)
	for k := range kindCount {
		cDialect.codecs[k], fortranDialect.codecs[k] = newCodec(k, false, symbol), newCodec(k, true, symbol)
	}
	publishIgnoredStatuses(symbol)
	errorsThrow.function = 0
	if f == openMPI {
		errorsThrow.function = symbol("ompi_mpi_cxx_comm_throw_excptn_fctn")
	}
	predefineFacts()
}

func cSentinels(symbol func(string) address) dialect {
	switch family {
	case openMPI:
		return dialect{inPlace: 1, bufferAutomatic: 2, unweighted: 2, weightsEmpty: 3, allVariables: ^address(0)}
	case standard:
		return dialect{inPlace: 1, bufferAutomatic: 2, unweighted: 10, weightsEmpty: 11, allVariables: 1}
	}
	stored := func(name string) address { return array{symbol(name), true}.address(0) }
	return dialect{
		inPlace: inPlace, bufferAutomatic: bufferAutomatic, statusIgnore: 1, statusesIgnore: 1,
		unweighted: stored("MPI_UNWEIGHTED"), weightsEmpty: stored("MPI_WEIGHTS_EMPTY"), allVariables: stored("MPI_T_PVAR_ALL_HANDLES"),
	}
}

// fortranSentinels finds the variables of mpif.h's common blocks.
func fortranSentinels(symbol func(string) address) dialect {
	d := dialect{fortran: true, noConversion: symbol("mpi_conversion_fn_null_")}
	if family == mpich {
		first, second, characters := symbol("mpipriv1_"), symbol("mpipriv2_"), symbol("mpiprivc_")
		d.bottom, d.inPlace, d.statusIgnore = first, first+4, first+8
		d.statusesIgnore, d.errcodesIgnore = second, second+20
		d.argvsNull, d.argvNull = characters, characters+1
		d.unweighted, d.weightsEmpty, d.bufferAutomatic = symbol("mpifcmb5_"), symbol("mpifcmb9_"), symbol("mpifcmba_")
		return d
	}
	for name, sentinel := range map[string]*address{
		"bottom": &d.bottom, "in_place": &d.inPlace, "buffer_automatic": &d.bufferAutomatic,
		"status_ignore": &d.statusIgnore, "statuses_ignore": &d.statusesIgnore, "errcodes_ignore": &d.errcodesIgnore,
		"unweighted": &d.unweighted, "weights_empty": &d.weightsEmpty, "argv_null": &d.argvNull, "argvs_null": &d.argvsNull,
	} {
		*sentinel = symbol("mpi_fortran_" + name + "_")
	}
	return d
}

// publishIgnoredStatuses lets C recognise Fortran's MPI_STATUS_IGNORE.
func publishIgnoredStatuses(symbol func(string) address) {
	one, many := fortranDialect.statusIgnore, fortranDialect.statusesIgnore
	publish := func(prefix string) {
		array{symbol(prefix + "_STATUS_IGNORE"), true}.set(0, int(one))
		array{symbol(prefix + "_STATUSES_IGNORE"), true}.set(0, int(many))
	}
	publish("MPI_F")
	if family == mpich {
		one, many = symbol("MPIR_F08_MPI_STATUS_IGNORE_OBJ"), symbol("MPIR_F08_MPI_STATUSES_IGNORE_OBJ")
	}
	publish("MPI_F08")
}

// predefinedHandle is a line of the table of constants.
type predefinedHandle struct {
	kind   kind
	name   string
	values [3]int // in each Family; Open MPI's is Fortran's
	symbol string // whose address is the handle in Open MPI's C
}

// absent is the value of a handle that an interface lacks.
const absent = math.MinInt

func (p predefinedHandle) handle() handle { return handle(p.values[mpich]) }
