// Code generated from package table. DO NOT EDIT.

package abi

const errorsChecksum = 0xbe1e763c

var errorsNames = []string{
	"MPI_Comm_create_errhandler",
	"MPI_Win_create_errhandler",
	"MPI_File_create_errhandler",
	"MPI_Session_create_errhandler",
	"MPI_Errhandler_create",
	"MPI_Comm_set_errhandler",
	"MPI_Win_set_errhandler",
	"MPI_File_set_errhandler",
	"MPI_Session_set_errhandler",
	"MPI_Errhandler_set",
	"MPI_Comm_get_errhandler",
	"MPI_Win_get_errhandler",
	"MPI_File_get_errhandler",
	"MPI_Session_get_errhandler",
	"MPI_Errhandler_get",
	"MPI_Comm_call_errhandler",
	"MPI_Win_call_errhandler",
	"MPI_File_call_errhandler",
	"MPI_Session_call_errhandler",
	"MPI_Errhandler_free",
	"MPI_Error_class",
	"MPI_Error_string",
	"MPI_Add_error_class",
	"MPI_Add_error_code",
	"MPI_Add_error_string",
	"MPI_Remove_error_class",
	"MPI_Remove_error_code",
	"MPI_Remove_error_string",
}

func (x *call) dispatchErrors(number int) error {
	switch number {
	case 0:
		return x.callMPICommCreateErrhandler()
	case 1:
		return x.callMPIWinCreateErrhandler()
	case 2:
		return x.callMPIFileCreateErrhandler()
	case 3:
		return x.callMPISessionCreateErrhandler()
	case 4:
		return x.callMPIErrhandlerCreate()
	case 5:
		return x.callMPICommSetErrhandler()
	case 6:
		return x.callMPIWinSetErrhandler()
	case 7:
		return x.callMPIFileSetErrhandler()
	case 8:
		return x.callMPISessionSetErrhandler()
	case 9:
		return x.callMPIErrhandlerSet()
	case 10:
		return x.callMPICommGetErrhandler()
	case 11:
		return x.callMPIWinGetErrhandler()
	case 12:
		return x.callMPIFileGetErrhandler()
	case 13:
		return x.callMPISessionGetErrhandler()
	case 14:
		return x.callMPIErrhandlerGet()
	case 15:
		return x.callMPICommCallErrhandler()
	case 16:
		return x.callMPIWinCallErrhandler()
	case 17:
		return x.callMPIFileCallErrhandler()
	case 18:
		return x.callMPISessionCallErrhandler()
	case 19:
		return x.callMPIErrhandlerFree()
	case 20:
		return x.callMPIErrorClass()
	case 21:
		return x.callMPIErrorString()
	case 22:
		return x.callMPIAddErrorClass()
	case 23:
		return x.callMPIAddErrorCode()
	case 24:
		return x.callMPIAddErrorString()
	case 25:
		return x.callMPIRemoveErrorClass()
	case 26:
		return x.callMPIRemoveErrorCode()
	case 27:
		return x.callMPIRemoveErrorString()
	}
	return errUnsupported
}

func (x *call) callMPICommCreateErrhandler() error {
	x.needRunning()
	v0 := x.getFunction(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindComm.createErrhandler(v0)
	x.setHandle(kindErrhandler, 1, v1)
	return err
}

func (x *call) callMPIWinCreateErrhandler() error {
	x.needRunning()
	v0 := x.getFunction(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindWin.createErrhandler(v0)
	x.setHandle(kindErrhandler, 1, v1)
	return err
}

func (x *call) callMPIFileCreateErrhandler() error {
	x.needRunning()
	v0 := x.getFunction(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindFile.createErrhandler(v0)
	x.setHandle(kindErrhandler, 1, v1)
	return err
}

func (x *call) callMPISessionCreateErrhandler() error {
	v0 := x.getFunction(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindSession.createErrhandler(v0)
	x.setHandle(kindErrhandler, 1, v1)
	return err
}

func (x *call) callMPIErrhandlerCreate() error {
	x.needRunning()
	v0 := x.getFunction(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindComm.createErrhandler(v0)
	x.setHandle(kindErrhandler, 1, v1)
	return err
}

func (x *call) callMPICommSetErrhandler() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getErrhandler(1)
	if x.err != nil {
		return x.err
	}
	return setErrhandler(v0, v1)
}

func (x *call) callMPIWinSetErrhandler() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getErrhandler(1)
	if x.err != nil {
		return x.err
	}
	return setErrhandler(v0, v1)
}

func (x *call) callMPIFileSetErrhandler() error {
	x.needRunning()
	v0 := x.getFileOrNull(0)
	v1 := x.getErrhandler(1)
	if x.err != nil {
		return x.err
	}
	return setErrhandler(v0, v1)
}

func (x *call) callMPISessionSetErrhandler() error {
	x.needRunning()
	v0 := x.getSession(0)
	v1 := x.getErrhandler(1)
	if x.err != nil {
		return x.err
	}
	return setErrhandler(v0, v1)
}

func (x *call) callMPIErrhandlerSet() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getErrhandler(1)
	if x.err != nil {
		return x.err
	}
	return setErrhandler(v0, v1)
}

func (x *call) callMPICommGetErrhandler() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := getErrhandler(v0)
	x.setHandle(kindErrhandler, 1, v1)
	return err
}

func (x *call) callMPIWinGetErrhandler() error {
	x.needRunning()
	v0 := x.getWin(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := getErrhandler(v0)
	x.setHandle(kindErrhandler, 1, v1)
	return err
}

func (x *call) callMPIFileGetErrhandler() error {
	x.needRunning()
	v0 := x.getFileOrNull(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := getErrhandler(v0)
	x.setHandle(kindErrhandler, 1, v1)
	return err
}

func (x *call) callMPISessionGetErrhandler() error {
	x.needRunning()
	v0 := x.getSession(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := getErrhandler(v0)
	x.setHandle(kindErrhandler, 1, v1)
	return err
}

func (x *call) callMPIErrhandlerGet() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := getErrhandler(v0)
	x.setHandle(kindErrhandler, 1, v1)
	return err
}

func (x *call) callMPICommCallErrhandler() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	if x.err != nil {
		return x.err
	}
	return callErrhandler(v0, v1)
}

func (x *call) callMPIWinCallErrhandler() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getInt(1)
	if x.err != nil {
		return x.err
	}
	return callErrhandler(v0, v1)
}

func (x *call) callMPIFileCallErrhandler() error {
	x.needRunning()
	v0 := x.getFileOrNull(0)
	v1 := x.getInt(1)
	if x.err != nil {
		return x.err
	}
	return callErrhandler(v0, v1)
}

func (x *call) callMPISessionCallErrhandler() error {
	x.needRunning()
	v0 := x.getSession(0)
	v1 := x.getInt(1)
	if x.err != nil {
		return x.err
	}
	return callErrhandler(v0, v1)
}

func (x *call) callMPIErrhandlerFree() error {
	v0 := x.getSlot(kindErrhandler, 0)
	if x.err != nil {
		return x.err
	}
	err := mpiErrhandlerFree(&v0.handle)
	x.setSlot(kindErrhandler, 0, v0)
	return err
}

func (x *call) callMPIErrorClass() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiErrorClass(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIErrorString() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiErrorString(v0)
	x.setText(1, 3, v1)
	return err
}

func (x *call) callMPIAddErrorClass() error {
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiAddErrorClass()
	x.setInt(0, v0)
	return err
}

func (x *call) callMPIAddErrorCode() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiAddErrorCode(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIAddErrorString() error {
	v0 := x.getInt(0)
	v1 := x.getString(1, 2)
	if x.err != nil {
		return x.err
	}
	return mpiAddErrorString(v0, v1)
}

func (x *call) callMPIRemoveErrorClass() error {
	v0 := x.getInt(0)
	if x.err != nil {
		return x.err
	}
	return mpiRemoveErrorClass(v0)
}

func (x *call) callMPIRemoveErrorCode() error {
	v0 := x.getInt(0)
	if x.err != nil {
		return x.err
	}
	return mpiRemoveErrorCode(v0)
}

func (x *call) callMPIRemoveErrorString() error {
	v0 := x.getInt(0)
	if x.err != nil {
		return x.err
	}
	return mpiRemoveErrorString(v0)
}
