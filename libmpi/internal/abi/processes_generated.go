// Code generated from package table. DO NOT EDIT.

package abi

const processesChecksum = 0xc69f27bf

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
	case 1:
		return x.callMPICommSpawn()
	case 2:
		return x.callMPICommSpawnMultiple()
	case 3:
		return x.callMPIOpenPort()
	case 4:
		return x.callMPIClosePort()
	case 5:
		return x.callMPICommAccept()
	case 6:
		return x.callMPICommConnect()
	case 7:
		return x.callMPICommJoin()
	case 8:
		return x.callMPIPublishName()
	case 9:
		return x.callMPIUnpublishName()
	case 10:
		return x.callMPILookupName()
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

func (x *call) callMPICommSpawn() error {
	x.needRunning()
	postRecorded()
	v0 := x.getRootString(0, 8)
	v1 := x.getStrings(1, 9)
	v2 := x.getInt(2)
	v3 := x.getHandle(kindInfo, 3)
	v4 := x.getRank(4)
	v5 := x.getComm(5)
	x.needPointer(6)
	v7 := x.getErrcodes(7)
	if x.err != nil {
		return x.err
	}
	v6, err := mpiCommSpawn(v0, v1, v2, v3, v4, v5, v7)
	x.setHandle(kindComm, 6, v6)
	return err
}

func (x *call) callMPICommSpawnMultiple() error {
	x.needRunning()
	postRecorded()
	v0 := x.getInt(0)
	v1 := x.getStrings(1, 9)
	v2 := x.getStringLists(2, 10)
	v3 := x.getInts(3)
	v4 := x.getInfos(4)
	v5 := x.getRank(5)
	v6 := x.getComm(6)
	x.needPointer(7)
	v8 := x.getErrcodes(8)
	if x.err != nil {
		return x.err
	}
	v7, err := mpiCommSpawnMultiple(v0, v1, v2, v3, v4, v5, v6, v8)
	x.setHandle(kindComm, 7, v7)
	return err
}

func (x *call) callMPIOpenPort() error {
	x.needRunning()
	postRecorded()
	v0 := x.getHints(0)
	v1 := x.getChars(1, 2)
	if x.err != nil {
		return x.err
	}
	return mpiOpenPort(v0, v1)
}

func (x *call) callMPIClosePort() error {
	x.needRunning()
	postRecorded()
	v0 := x.getString(0, 1)
	if x.err != nil {
		return x.err
	}
	return mpiClosePort(v0)
}

func (x *call) callMPICommAccept() error {
	x.needRunning()
	postRecorded()
	v0 := x.getRootString(0, 5)
	v1 := x.getHandle(kindInfo, 1)
	v2 := x.getRank(2)
	v3 := x.getComm(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiCommAccept(v0, v1, v2, v3)
	x.setHandle(kindComm, 4, v4)
	return err
}

func (x *call) callMPICommConnect() error {
	x.needRunning()
	postRecorded()
	v0 := x.getRootString(0, 5)
	v1 := x.getHandle(kindInfo, 1)
	v2 := x.getRank(2)
	v3 := x.getComm(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiCommConnect(v0, v1, v2, v3)
	x.setHandle(kindComm, 4, v4)
	return err
}

func (x *call) callMPICommJoin() error {
	x.needRunning()
	postRecorded()
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiCommJoin(v0)
	x.setHandle(kindComm, 1, v1)
	return err
}

func (x *call) callMPIPublishName() error {
	x.needRunning()
	postRecorded()
	v0 := x.getString(0, 3)
	v1 := x.getHints(1)
	v2 := x.getString(2, 4)
	if x.err != nil {
		return x.err
	}
	return mpiPublishName(v0, v1, v2)
}

func (x *call) callMPIUnpublishName() error {
	x.needRunning()
	postRecorded()
	v0 := x.getString(0, 3)
	v1 := x.getHints(1)
	v2 := x.getString(2, 4)
	if x.err != nil {
		return x.err
	}
	return mpiUnpublishName(v0, v1, v2)
}

func (x *call) callMPILookupName() error {
	x.needRunning()
	postRecorded()
	v0 := x.getString(0, 3)
	v1 := x.getHints(1)
	v2 := x.getChars(2, 4)
	if x.err != nil {
		return x.err
	}
	return mpiLookupName(v0, v1, v2)
}
