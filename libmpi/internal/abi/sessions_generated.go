// Code generated from package table. DO NOT EDIT.

package abi

const sessionsChecksum = 0xae701774

var sessionsNames = []string{
	"MPI_Session_init",
	"MPI_Session_finalize",
	"MPI_Session_get_info",
	"MPI_Session_get_num_psets",
	"MPI_Session_get_nth_pset",
	"MPI_Session_get_pset_info",
	"MPI_Group_from_session_pset",
}

func (x *call) dispatchSessions(number int) error {
	switch number {
	}
	return errUnsupported
}
