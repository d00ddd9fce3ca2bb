// Code generated from package table. DO NOT EDIT.

package abi

const processesChecksum = 0x9993df47

var processesNames = []string{
	"MPI_Comm_get_parent",
	"MPI_Comm_spawn",
	"MPI_Comm_spawn_multiple",
	"MPI_Open_port",
	"MPI_Close_port",
	"MPI_Comm_accept",
	"MPI_Comm_connect",
	"MPI_Comm_join",
	"MPI_Publish_name",
	"MPI_Unpublish_name",
	"MPI_Lookup_name",
}

func (x *call) dispatchProcesses(number int) error {
	switch number {
	case 0:
		return x.callMPICommGetParent()
	}
	return errUnsupported
}

func (x *call) callMPICommGetParent() error {
	x.needRunning()
	postRecorded()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiCommGetParent()
	x.setHandle(kindComm, 0, v0)
	return err
}
