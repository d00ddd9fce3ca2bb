// Code generated from package table. DO NOT EDIT.

package abi

const sessionsChecksum = 0x9db885df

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
	case 0:
		return x.callMPISessionInit()
	case 1:
		return x.callMPISessionFinalize()
	case 2:
		return x.callMPISessionGetInfo()
	case 3:
		return x.callMPISessionGetNumPsets()
	case 4:
		return x.callMPISessionGetNthPset()
	case 5:
		return x.callMPISessionGetPsetInfo()
	case 6:
		return x.callMPIGroupFromSessionPset()
	}
	return errUnsupported
}

func (x *call) callMPISessionInit() error {
	v0 := x.getHints(0)
	v1 := x.getErrhandler(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiSessionInit(v0, v1)
	x.setHandle(kindSession, 2, v2)
	return err
}

func (x *call) callMPISessionFinalize() error {
	x.needRunning()
	postRecorded()
	v0 := x.getSlot(kindSession, 0)
	if x.err != nil {
		return x.err
	}
	err := mpiSessionFinalize(&v0.handle)
	x.setSlot(kindSession, 0, v0)
	return err
}

func (x *call) callMPISessionGetInfo() error {
	x.needRunning()
	postRecorded()
	v0 := x.getSession(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiSessionGetInfo(v0)
	x.setHandle(kindInfo, 1, v1)
	return err
}

func (x *call) callMPISessionGetNumPsets() error {
	x.needRunning()
	postRecorded()
	v0 := x.getSession(0)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiSessionGetNumPsets(v0)
	x.setInt(2, v2)
	return err
}

func (x *call) callMPISessionGetNthPset() error {
	x.needRunning()
	postRecorded()
	v0 := x.getSession(0)
	v2 := x.getInt(2)
	v3 := x.getInts(3)
	v4 := x.getChars(4, 5)
	if x.err != nil {
		return x.err
	}
	return mpiSessionGetNthPset(v0, v2, v3, v4)
}

func (x *call) callMPISessionGetPsetInfo() error {
	x.needRunning()
	postRecorded()
	v0 := x.getSession(0)
	v1 := x.getString(1, 3)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiSessionGetPsetInfo(v0, v1)
	x.setHandle(kindInfo, 2, v2)
	return err
}

func (x *call) callMPIGroupFromSessionPset() error {
	x.needRunning()
	postRecorded()
	v0 := x.getSession(0)
	v1 := x.getString(1, 3)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGroupFromSessionPset(v0, v1)
	x.setHandle(kindGroup, 2, v2)
	return err
}
