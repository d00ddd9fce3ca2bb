// Code generated from package table. DO NOT EDIT.

package abi

const privateChecksum = 0xf96df061

var privateNames = []string{
	"MPII_Comm_get_attr",
	"MPII_Type_get_attr",
	"MPII_Win_get_attr",
	"MPII_Comm_set_attr",
	"MPII_Type_set_attr",
	"MPII_Win_set_attr",
	"MPII_Keyval_set_proxy",
	"MPII_Op_set_cxx",
	"MPII_Errhandler_set_cxx",
	"MPIX_Op_create_x",
	"MPIX_Comm_create_errhandler_x",
	"MPIX_Win_create_errhandler_x",
	"MPIX_File_create_errhandler_x",
	"MPIX_Session_create_errhandler_x",
	"MPIX_Delete_error_class",
	"MPIX_Delete_error_code",
	"MPIX_Delete_error_string",
	"ompi_op_set_cxx_callback",
	"MPI_Session_set_info",
	"ompi_attr_create_keyval",
	"ompi_errhandler_create",
	"ompi_errhandler_invoke",
	"OMPI_Affinity_str",
	"MPII_Grequest_set_lang_f77",
	"MPIR_Err_create_code",
	"MPIR_Err_return_comm",
	"MPIR_Err_return_comm_create_from_group",
	"MPIR_Err_return_group",
	"MPIR_Err_return_session",
	"MPIR_Err_return_session_init",
	"MPIR_Err_return_win",
	"MPIX_Allreduce_enqueue",
	"MPIX_Allreduce_enqueue_c",
	"MPIX_Async_get_state",
	"MPIX_Async_spawn",
	"MPIX_Async_start",
	"MPIX_Comm_get_stream",
	"MPIX_Comm_test_threadcomm",
	"MPIX_Grequest_class_allocate",
	"MPIX_Grequest_class_create",
	"MPIX_Grequest_start",
	"MPIX_Info_set_hex",
	"MPIX_Irecv_enqueue",
	"MPIX_Irecv_enqueue_c",
	"MPIX_Isend_enqueue",
	"MPIX_Isend_enqueue_c",
	"MPIX_Recv_enqueue",
	"MPIX_Recv_enqueue_c",
	"MPIX_Request_is_complete",
	"MPIX_Send_enqueue",
	"MPIX_Send_enqueue_c",
	"MPIX_Start_progress_thread",
	"MPIX_Stop_progress_thread",
	"MPIX_Stream_comm_create",
	"MPIX_Stream_comm_create_multiplex",
	"MPIX_Stream_create",
	"MPIX_Stream_free",
	"MPIX_Stream_irecv",
	"MPIX_Stream_irecv_c",
	"MPIX_Stream_isend",
	"MPIX_Stream_isend_c",
	"MPIX_Stream_progress",
	"MPIX_Stream_recv",
	"MPIX_Stream_recv_c",
	"MPIX_Stream_send",
	"MPIX_Stream_send_c",
	"MPIX_Threadcomm_finish",
	"MPIX_Threadcomm_free",
	"MPIX_Threadcomm_init",
	"MPIX_Threadcomm_start",
	"MPIX_Type_iov",
	"MPIX_Type_iov_len",
	"MPIX_Wait_enqueue",
	"MPIX_Waitall_enqueue",
	"QMPI_Get_calling_address",
	"QMPI_Get_function",
	"QMPI_Get_tool_storage",
	"QMPI_Register_function",
	"QMPI_Register_tool_name",
	"QMPI_Register_tool_storage",
}

func (x *call) dispatchPrivate(number int) error {
	switch number {
	case 0:
		return x.callMPIICommGetAttr()
	case 1:
		return x.callMPIITypeGetAttr()
	case 2:
		return x.callMPIIWinGetAttr()
	case 3:
		return x.callMPIICommSetAttr()
	case 4:
		return x.callMPIITypeSetAttr()
	case 5:
		return x.callMPIIWinSetAttr()
	case 6:
		return x.callMPIIKeyvalSetProxy()
	case 7:
		return x.callMPIIOpSetCxx()
	case 8:
		return x.callMPIIErrhandlerSetCxx()
	case 9:
		return x.callMPIXOpCreateX()
	case 10:
		return x.callMPIXCommCreateErrhandlerX()
	case 11:
		return x.callMPIXWinCreateErrhandlerX()
	case 12:
		return x.callMPIXFileCreateErrhandlerX()
	case 13:
		return x.callMPIXSessionCreateErrhandlerX()
	case 14:
		return x.callMPIXDeleteErrorClass()
	case 15:
		return x.callMPIXDeleteErrorCode()
	case 16:
		return x.callMPIXDeleteErrorString()
	case 17:
		return x.callOmpiOpSetCxxCallback()
	case 18:
		return x.callMPISessionSetInfo()
	}
	return errUnsupported
}

func (x *call) callMPIICommGetAttr() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getCell(2)
	x.needPointer(3)
	v4 := x.getInt(4)
	if x.err != nil {
		return x.err
	}
	v3, err := getAttrAs(v0, v1, v2, v4)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPIITypeGetAttr() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getCell(2)
	x.needPointer(3)
	v4 := x.getInt(4)
	if x.err != nil {
		return x.err
	}
	v3, err := getAttrAs(v0, v1, v2, v4)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPIIWinGetAttr() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getCell(2)
	x.needPointer(3)
	v4 := x.getInt(4)
	if x.err != nil {
		return x.err
	}
	v3, err := getAttrAs(v0, v1, v2, v4)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPIICommSetAttr() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getValue(2)
	v3 := x.getInt(3)
	if x.err != nil {
		return x.err
	}
	return setAttrAs(v0, v1, v2, v3)
}

func (x *call) callMPIITypeSetAttr() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getValue(2)
	v3 := x.getInt(3)
	if x.err != nil {
		return x.err
	}
	return setAttrAs(v0, v1, v2, v3)
}

func (x *call) callMPIIWinSetAttr() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getValue(2)
	v3 := x.getInt(3)
	if x.err != nil {
		return x.err
	}
	return setAttrAs(v0, v1, v2, v3)
}

func (x *call) callMPIIKeyvalSetProxy() error {
	x.needRunning()
	v0 := x.getKeyval(0)
	v1 := x.getAddr(1)
	v2 := x.getAddr(2)
	if x.err != nil {
		return x.err
	}
	return mpiiKeyvalSetProxy(v0, v1, v2)
}

func (x *call) callMPIIOpSetCxx() error {
	x.needRunning()
	v0 := x.getOp(0)
	v1 := x.getAddr(1)
	if x.err != nil {
		return x.err
	}
	return mpiiOpSetCxx(v0, v1)
}

func (x *call) callMPIIErrhandlerSetCxx() error {
	x.needRunning()
	v0 := x.getErrhandler(0)
	v1 := x.getAddr(1)
	if x.err != nil {
		return x.err
	}
	return mpiiErrhandlerSetCxx(v0, v1)
}

func (x *call) callMPIXOpCreateX() error {
	x.needRunning()
	v0 := x.getFunction(0)
	v1 := x.getAddr(1)
	v2 := x.getBool(2)
	v3 := x.getAddr(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v4, err := mpixOpCreateX(v0, v1, v2, v3)
	x.setHandle(kindOp, 4, v4)
	return err
}

func (x *call) callMPIXCommCreateErrhandlerX() error {
	x.needRunning()
	v0 := x.getFunction(0)
	v2 := x.getAddr(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := kindComm.createErrhandlerWithState(v0, v2)
	x.setHandle(kindErrhandler, 3, v3)
	return err
}

func (x *call) callMPIXWinCreateErrhandlerX() error {
	x.needRunning()
	v0 := x.getFunction(0)
	v2 := x.getAddr(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := kindWin.createErrhandlerWithState(v0, v2)
	x.setHandle(kindErrhandler, 3, v3)
	return err
}

func (x *call) callMPIXFileCreateErrhandlerX() error {
	x.needRunning()
	v0 := x.getFunction(0)
	v2 := x.getAddr(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := kindFile.createErrhandlerWithState(v0, v2)
	x.setHandle(kindErrhandler, 3, v3)
	return err
}

func (x *call) callMPIXSessionCreateErrhandlerX() error {
	v0 := x.getFunction(0)
	v2 := x.getAddr(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := kindSession.createErrhandlerWithState(v0, v2)
	x.setHandle(kindErrhandler, 3, v3)
	return err
}

func (x *call) callMPIXDeleteErrorClass() error {
	v0 := x.getInt(0)
	if x.err != nil {
		return x.err
	}
	return mpiRemoveErrorClass(v0)
}

func (x *call) callMPIXDeleteErrorCode() error {
	v0 := x.getInt(0)
	if x.err != nil {
		return x.err
	}
	return mpiRemoveErrorCode(v0)
}

func (x *call) callMPIXDeleteErrorString() error {
	v0 := x.getInt(0)
	if x.err != nil {
		return x.err
	}
	return mpiRemoveErrorString(v0)
}

func (x *call) callOmpiOpSetCxxCallback() error {
	x.needRunning()
	v0 := x.getOp(0)
	v1 := x.getAddr(1)
	if x.err != nil {
		return x.err
	}
	return ompiOpSetCxxCallback(v0, v1)
}

func (x *call) callMPISessionSetInfo() error {
	x.needRunning()
	v0 := x.getSession(0)
	if x.err != nil {
		return x.err
	}
	return ignoreHints(v0)
}
