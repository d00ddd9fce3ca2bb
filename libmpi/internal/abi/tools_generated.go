// Code generated from package table. DO NOT EDIT.

package abi

const toolsChecksum = 0x54c35463

var toolsNames = []string{
	"MPI_T_init_thread",
	"MPI_T_finalize",
	"MPI_T_enum_get_info",
	"MPI_T_enum_get_item",
	"MPI_T_cvar_get_num",
	"MPI_T_cvar_get_index",
	"MPI_T_cvar_get_info",
	"MPI_T_cvar_handle_alloc",
	"MPI_T_cvar_handle_free",
	"MPI_T_cvar_read",
	"MPI_T_cvar_write",
	"MPI_T_pvar_get_num",
	"MPI_T_pvar_get_index",
	"MPI_T_pvar_get_info",
	"MPI_T_pvar_session_create",
	"MPI_T_pvar_session_free",
	"MPI_T_pvar_handle_alloc",
	"MPI_T_pvar_handle_free",
	"MPI_T_pvar_start",
	"MPI_T_pvar_stop",
	"MPI_T_pvar_read",
	"MPI_T_pvar_readreset",
	"MPI_T_pvar_write",
	"MPI_T_pvar_reset",
	"MPI_T_category_get_num",
	"MPI_T_category_changed",
	"MPI_T_category_get_index",
	"MPI_T_category_get_info",
	"MPI_T_category_get_num_events",
	"MPI_T_category_get_categories",
	"MPI_T_category_get_cvars",
	"MPI_T_category_get_pvars",
	"MPI_T_category_get_events",
	"MPI_T_source_get_num",
	"MPI_T_source_get_info",
	"MPI_T_source_get_timestamp",
	"MPI_T_event_get_num",
	"MPI_T_event_get_index",
	"MPI_T_event_get_info",
	"MPI_T_event_handle_alloc",
	"MPI_T_event_handle_free",
	"MPI_T_event_handle_get_info",
	"MPI_T_event_handle_set_info",
	"MPI_T_event_register_callback",
	"MPI_T_event_callback_get_info",
	"MPI_T_event_callback_set_info",
	"MPI_T_event_set_dropped_handler",
	"MPI_T_event_read",
	"MPI_T_event_copy",
	"MPI_T_event_get_source",
	"MPI_T_event_get_timestamp",
}

func (x *call) dispatchTools(number int) error {
	switch number {
	case 0:
		return x.callMPITInitThread()
	case 1:
		return x.callMPITFinalize()
	case 2:
		return x.callMPITEnumGetInfo()
	case 3:
		return x.callMPITEnumGetItem()
	case 4:
		return x.callMPITCvarGetNum()
	case 5:
		return x.callMPITCvarGetIndex()
	case 6:
		return x.callMPITCvarGetInfo()
	case 7:
		return x.callMPITCvarHandleAlloc()
	case 8:
		return x.callMPITCvarHandleFree()
	case 9:
		return x.callMPITCvarRead()
	case 10:
		return x.callMPITCvarWrite()
	case 11:
		return x.callMPITPvarGetNum()
	case 12:
		return x.callMPITPvarGetIndex()
	case 13:
		return x.callMPITPvarGetInfo()
	case 14:
		return x.callMPITPvarSessionCreate()
	case 15:
		return x.callMPITPvarSessionFree()
	case 16:
		return x.callMPITPvarHandleAlloc()
	case 17:
		return x.callMPITPvarHandleFree()
	case 18:
		return x.callMPITPvarStart()
	case 19:
		return x.callMPITPvarStop()
	case 20:
		return x.callMPITPvarRead()
	case 21:
		return x.callMPITPvarReadreset()
	case 22:
		return x.callMPITPvarWrite()
	case 23:
		return x.callMPITPvarReset()
	case 24:
		return x.callMPITCategoryGetNum()
	case 25:
		return x.callMPITCategoryChanged()
	case 26:
		return x.callMPITCategoryGetIndex()
	case 27:
		return x.callMPITCategoryGetInfo()
	case 28:
		return x.callMPITCategoryGetNumEvents()
	case 29:
		return x.callMPITCategoryGetCategories()
	case 30:
		return x.callMPITCategoryGetCvars()
	case 31:
		return x.callMPITCategoryGetPvars()
	case 32:
		return x.callMPITCategoryGetEvents()
	case 33:
		return x.callMPITSourceGetNum()
	case 34:
		return x.callMPITSourceGetInfo()
	case 35:
		return x.callMPITSourceGetTimestamp()
	case 36:
		return x.callMPITEventGetNum()
	case 37:
		return x.callMPITEventGetIndex()
	case 38:
		return x.callMPITEventGetInfo()
	case 39:
		return x.callMPITEventHandleAlloc()
	case 40:
		return x.callMPITEventHandleFree()
	case 41:
		return x.callMPITEventHandleGetInfo()
	case 42:
		return x.callMPITEventHandleSetInfo()
	case 43:
		return x.callMPITEventRegisterCallback()
	case 44:
		return x.callMPITEventCallbackGetInfo()
	case 45:
		return x.callMPITEventCallbackSetInfo()
	case 46:
		return x.callMPITEventSetDroppedHandler()
	case 47:
		return x.callMPITEventRead()
	case 48:
		return x.callMPITEventCopy()
	case 49:
		return x.callMPITEventGetSource()
	case 50:
		return x.callMPITEventGetTimestamp()
	}
	return errUnsupported
}

func (x *call) callMPITInitThread() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTInitThread(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPITFinalize() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return mpiTFinalize()
}

func (x *call) callMPITEnumGetInfo() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}

func (x *call) callMPITEnumGetItem() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}

func (x *call) callMPITCvarGetNum() error {
	x.needTools()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiTCvarGetNum()
	x.setInt(0, v0)
	return err
}

func (x *call) callMPITCvarGetIndex() error {
	x.needTools()
	v0 := x.getString(0, 2)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTCvarGetIndex(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPITCvarGetInfo() error {
	x.needTools()
	v0 := x.getInt(0)
	v1 := x.getChars(1, 10)
	v2 := x.getInts(2)
	v3 := x.getInts(3)
	v4 := x.getTypes(4)
	v5 := x.getAints(5)
	v6 := x.getChars(6, 11)
	v7 := x.getInts(7)
	v8 := x.getInts(8)
	v9 := x.getInts(9)
	if x.err != nil {
		return x.err
	}
	return mpiTCvarGetInfo(v0, v1, v2, v3, v4, v5, v6, v7, v8, v9)
}

func (x *call) callMPITCvarHandleAlloc() error {
	x.needTools()
	v0 := x.getInt(0)
	x.needPointer(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v2, v3, err := mpiTCvarHandleAlloc(v0)
	x.setAint(2, v2)
	x.setInt(3, v3)
	return err
}

func (x *call) callMPITCvarHandleFree() error {
	x.needTools()
	v0 := x.getAints(0)
	if x.err != nil {
		return x.err
	}
	return mpiTCvarHandleFree(v0)
}

func (x *call) callMPITCvarRead() error {
	x.needTools()
	v0 := x.getAint(0)
	v1 := x.getAddr(1)
	if x.err != nil {
		return x.err
	}
	return mpiTCvarRead(v0, v1)
}

func (x *call) callMPITCvarWrite() error {
	x.needTools()
	v0 := x.getAint(0)
	if x.err != nil {
		return x.err
	}
	return mpiTCvarWrite(v0)
}

func (x *call) callMPITPvarGetNum() error {
	x.needTools()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiTPvarGetNum()
	x.setInt(0, v0)
	return err
}

func (x *call) callMPITPvarGetIndex() error {
	x.needTools()
	v0 := x.getString(0, 3)
	v1 := x.getInt(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiTPvarGetIndex(v0, v1)
	x.setInt(2, v2)
	return err
}

func (x *call) callMPITPvarGetInfo() error {
	x.needTools()
	v0 := x.getInt(0)
	v1 := x.getChars(1, 13)
	v2 := x.getInts(2)
	v3 := x.getInts(3)
	v4 := x.getInts(4)
	v5 := x.getTypes(5)
	v6 := x.getAints(6)
	v7 := x.getChars(7, 14)
	v8 := x.getInts(8)
	v9 := x.getInts(9)
	v10 := x.getInts(10)
	v11 := x.getInts(11)
	v12 := x.getInts(12)
	if x.err != nil {
		return x.err
	}
	return mpiTPvarGetInfo(v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12)
}

func (x *call) callMPITPvarSessionCreate() error {
	x.needTools()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiTPvarSessionCreate()
	x.setAint(0, v0)
	return err
}

func (x *call) callMPITPvarSessionFree() error {
	x.needTools()
	v0 := x.getAints(0)
	if x.err != nil {
		return x.err
	}
	return mpiTPvarSessionFree(v0)
}

func (x *call) callMPITPvarHandleAlloc() error {
	x.needTools()
	v0 := x.getAint(0)
	v1 := x.getInt(1)
	x.needPointer(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v3, v4, err := mpiTPvarHandleAlloc(v0, v1)
	x.setAint(3, v3)
	x.setInt(4, v4)
	return err
}

func (x *call) callMPITPvarHandleFree() error {
	x.needTools()
	v0 := x.getAint(0)
	v1 := x.getAints(1)
	if x.err != nil {
		return x.err
	}
	return mpiTPvarHandleFree(v0, v1)
}

func (x *call) callMPITPvarStart() error {
	x.needTools()
	v0 := x.getAint(0)
	v1 := x.getAint(1)
	if x.err != nil {
		return x.err
	}
	return startOrStopVariable(v0, v1)
}

func (x *call) callMPITPvarStop() error {
	x.needTools()
	v0 := x.getAint(0)
	v1 := x.getAint(1)
	if x.err != nil {
		return x.err
	}
	return startOrStopVariable(v0, v1)
}

func (x *call) callMPITPvarRead() error {
	x.needTools()
	v0 := x.getAint(0)
	v1 := x.getAint(1)
	v2 := x.getAddr(2)
	if x.err != nil {
		return x.err
	}
	return mpiTPvarRead(v0, v1, v2)
}

func (x *call) callMPITPvarReadreset() error {
	x.needTools()
	v0 := x.getAint(0)
	v1 := x.getAint(1)
	if x.err != nil {
		return x.err
	}
	return writeVariable(v0, v1)
}

func (x *call) callMPITPvarWrite() error {
	x.needTools()
	v0 := x.getAint(0)
	v1 := x.getAint(1)
	if x.err != nil {
		return x.err
	}
	return writeVariable(v0, v1)
}

func (x *call) callMPITPvarReset() error {
	x.needTools()
	v0 := x.getAint(0)
	v1 := x.getAint(1)
	if x.err != nil {
		return x.err
	}
	return writeVariable(v0, v1)
}

func (x *call) callMPITCategoryGetNum() error {
	x.needTools()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := noneExist()
	x.setInt(0, v0)
	return err
}

func (x *call) callMPITCategoryChanged() error {
	x.needTools()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := noneExist()
	x.setInt(0, v0)
	return err
}

func (x *call) callMPITCategoryGetIndex() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchName()
}

func (x *call) callMPITCategoryGetInfo() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchIndex()
}

func (x *call) callMPITCategoryGetNumEvents() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchIndex()
}

func (x *call) callMPITCategoryGetCategories() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchIndex()
}

func (x *call) callMPITCategoryGetCvars() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchIndex()
}

func (x *call) callMPITCategoryGetPvars() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchIndex()
}

func (x *call) callMPITCategoryGetEvents() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchIndex()
}

func (x *call) callMPITSourceGetNum() error {
	x.needTools()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := noneExist()
	x.setInt(0, v0)
	return err
}

func (x *call) callMPITSourceGetInfo() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchIndex()
}

func (x *call) callMPITSourceGetTimestamp() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchIndex()
}

func (x *call) callMPITEventGetNum() error {
	x.needTools()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := noneExist()
	x.setInt(0, v0)
	return err
}

func (x *call) callMPITEventGetIndex() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchName()
}

func (x *call) callMPITEventGetInfo() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchIndex()
}

func (x *call) callMPITEventHandleAlloc() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchIndex()
}

func (x *call) callMPITEventHandleFree() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}

func (x *call) callMPITEventHandleGetInfo() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}

func (x *call) callMPITEventHandleSetInfo() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}

func (x *call) callMPITEventRegisterCallback() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}

func (x *call) callMPITEventCallbackGetInfo() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}

func (x *call) callMPITEventCallbackSetInfo() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}

func (x *call) callMPITEventSetDroppedHandler() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}

func (x *call) callMPITEventRead() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}

func (x *call) callMPITEventCopy() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}

func (x *call) callMPITEventGetSource() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}

func (x *call) callMPITEventGetTimestamp() error {
	x.needTools()
	if x.err != nil {
		return x.err
	}
	return noSuchHandle()
}
