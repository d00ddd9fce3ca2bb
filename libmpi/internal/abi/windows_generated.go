// Code generated from package table. DO NOT EDIT.

package abi

const windowsChecksum = 0x47a3d752

var windowsNames = []string{
	"MPI_Win_create",
	"MPI_Win_create_c",
	"MPI_Win_allocate",
	"MPI_Win_allocate_c",
	"MPI_Win_allocate_shared",
	"MPI_Win_allocate_shared_c",
	"MPI_Win_shared_query",
	"MPI_Win_shared_query_c",
	"MPI_Win_create_dynamic",
	"MPI_Win_attach",
	"MPI_Win_detach",
	"MPI_Win_free",
	"MPI_Win_get_group",
	"MPI_Put",
	"MPI_Put_c",
	"MPI_Get",
	"MPI_Get_c",
	"MPI_Accumulate",
	"MPI_Accumulate_c",
	"MPI_Get_accumulate",
	"MPI_Get_accumulate_c",
	"MPI_Rput",
	"MPI_Rput_c",
	"MPI_Rget",
	"MPI_Rget_c",
	"MPI_Raccumulate",
	"MPI_Raccumulate_c",
	"MPI_Rget_accumulate",
	"MPI_Rget_accumulate_c",
	"MPI_Fetch_and_op",
	"MPI_Compare_and_swap",
	"MPI_Win_fence",
	"MPI_Win_post",
	"MPI_Win_start",
	"MPI_Win_complete",
	"MPI_Win_wait",
	"MPI_Win_test",
	"MPI_Win_lock",
	"MPI_Win_unlock",
	"MPI_Win_lock_all",
	"MPI_Win_unlock_all",
	"MPI_Win_flush",
	"MPI_Win_flush_all",
	"MPI_Win_flush_local",
	"MPI_Win_flush_local_all",
	"MPI_Win_sync",
	"MPI_Win_set_name",
	"MPI_Win_get_name",
	"MPI_Win_set_info",
	"MPI_Win_get_info",
}

func (x *call) dispatchWindows(number int) error {
	switch number {
	case 0:
		return x.callMPIWinCreate()
	case 1:
		x.wide = true
		return x.callMPIWinCreate()
	case 2:
		return x.callMPIWinAllocate()
	case 3:
		x.wide = true
		return x.callMPIWinAllocate()
	case 4:
		return x.callMPIWinAllocateShared()
	case 5:
		x.wide = true
		return x.callMPIWinAllocateShared()
	case 6:
		return x.callMPIWinSharedQuery()
	case 7:
		x.wide = true
		return x.callMPIWinSharedQuery()
	case 8:
		return x.callMPIWinCreateDynamic()
	case 9:
		return x.callMPIWinAttach()
	case 10:
		return x.callMPIWinDetach()
	case 11:
		return x.callMPIWinFree()
	case 12:
		return x.callMPIWinGetGroup()
	case 13:
		return x.callMPIPut()
	case 14:
		x.wide = true
		return x.callMPIPut()
	case 15:
		return x.callMPIGet()
	case 16:
		x.wide = true
		return x.callMPIGet()
	case 17:
		return x.callMPIAccumulate()
	case 18:
		x.wide = true
		return x.callMPIAccumulate()
	case 19:
		return x.callMPIGetAccumulate()
	case 20:
		x.wide = true
		return x.callMPIGetAccumulate()
	case 21:
		return x.callMPIRput()
	case 22:
		x.wide = true
		return x.callMPIRput()
	case 23:
		return x.callMPIRget()
	case 24:
		x.wide = true
		return x.callMPIRget()
	case 25:
		return x.callMPIRaccumulate()
	case 26:
		x.wide = true
		return x.callMPIRaccumulate()
	case 27:
		return x.callMPIRgetAccumulate()
	case 28:
		x.wide = true
		return x.callMPIRgetAccumulate()
	case 29:
		return x.callMPIFetchAndOp()
	case 30:
		return x.callMPICompareAndSwap()
	case 31:
		return x.callMPIWinFence()
	case 32:
		return x.callMPIWinPost()
	case 33:
		return x.callMPIWinStart()
	case 34:
		return x.callMPIWinComplete()
	case 35:
		return x.callMPIWinWait()
	case 36:
		return x.callMPIWinTest()
	case 37:
		return x.callMPIWinLock()
	case 38:
		return x.callMPIWinUnlock()
	case 39:
		return x.callMPIWinLockAll()
	case 40:
		return x.callMPIWinUnlockAll()
	case 41:
		return x.callMPIWinFlush()
	case 42:
		return x.callMPIWinFlushAll()
	case 43:
		return x.callMPIWinFlushLocal()
	case 44:
		return x.callMPIWinFlushLocalAll()
	case 45:
		return x.callMPIWinSync()
	case 46:
		return x.callMPIWinSetName()
	case 47:
		return x.callMPIWinGetName()
	case 48:
		return x.callMPIWinSetInfo()
	case 49:
		return x.callMPIWinGetInfo()
	}
	return errUnsupported
}

func (x *call) callMPIWinCreate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getAint(1)
	v2 := x.getUnit(2)
	v3 := x.getHints(3)
	v4 := x.getComm(4)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiWinCreate(v0, v1, v2, v3, v4)
	x.setHandle(kindWin, 5, v5)
	return err
}

func (x *call) callMPIWinAllocate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAint(0)
	v1 := x.getUnit(1)
	v2 := x.getHints(2)
	v3 := x.getComm(3)
	x.needPointer(4)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v4, v5, err := mpiWinAllocate(v0, v1, v2, v3)
	x.setAddr(4, v4)
	x.setHandle(kindWin, 5, v5)
	return err
}

func (x *call) callMPIWinAllocateShared() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAint(0)
	v1 := x.getUnit(1)
	v2 := x.getHints(2)
	v3 := x.getComm(3)
	x.needPointer(4)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v4, v5, err := mpiWinAllocateShared(v0, v1, v2, v3)
	x.setAddr(4, v4)
	x.setHandle(kindWin, 5, v5)
	return err
}

func (x *call) callMPIWinSharedQuery() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	v1 := x.getRank(1)
	x.needPointer(2)
	x.needPointer(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v2, v3, v4, err := mpiWinSharedQuery(v0, v1)
	x.setAint(2, v2)
	x.setUnit(3, v3)
	x.setAddr(4, v4)
	return err
}

func (x *call) callMPIWinCreateDynamic() error {
	x.needRunning()
	postRecorded()
	v0 := x.getHints(0)
	v1 := x.getComm(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiWinCreateDynamic(v0, v1)
	x.setHandle(kindWin, 2, v2)
	return err
}

func (x *call) callMPIWinAttach() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	v1 := x.getAddr(1)
	v2 := x.getAint(2)
	if x.err != nil {
		return x.err
	}
	return mpiWinAttach(v0, v1, v2)
}

func (x *call) callMPIWinDetach() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	v1 := x.getAddr(1)
	if x.err != nil {
		return x.err
	}
	return mpiWinDetach(v0, v1)
}

func (x *call) callMPIWinFree() error {
	x.needRunning()
	postRecorded()
	v0 := x.getSlot(kindWin, 0)
	if x.err != nil {
		return x.err
	}
	err := mpiWinFree(&v0.handle)
	x.setSlot(kindWin, 0, v0)
	return err
}

func (x *call) callMPIWinGetGroup() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiWinGetGroup(v0)
	x.setHandle(kindGroup, 1, v1)
	return err
}

func (x *call) callMPIPut() error {
	x.needRunning()
	postRecorded()
	v0 := x.getBuffer(0)
	v1 := x.getTarget(3)
	v2 := x.getWin(7)
	if x.err != nil {
		return x.err
	}
	return mpiPut(v0, v1, v2)
}

func (x *call) callMPIGet() error {
	x.needRunning()
	postRecorded()
	v0 := x.getBuffer(0)
	v1 := x.getTarget(3)
	v2 := x.getWin(7)
	if x.err != nil {
		return x.err
	}
	return mpiGet(v0, v1, v2)
}

func (x *call) callMPIAccumulate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getBuffer(0)
	v1 := x.getTarget(3)
	v2 := x.getOp(7)
	v3 := x.getWin(8)
	if x.err != nil {
		return x.err
	}
	return mpiAccumulate(v0, v1, v2, v3)
}

func (x *call) callMPIGetAccumulate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getBuffer(3)
	v2 := x.getTarget(6)
	v3 := x.getOp(10)
	v4 := x.getWin(11)
	if x.err != nil {
		return x.err
	}
	return mpiGetAccumulate(v0, v1, v2, v3, v4)
}

func (x *call) callMPIRput() error {
	x.needRunning()
	postRecorded()
	v0 := x.getBuffer(0)
	v1 := x.getTarget(3)
	v2 := x.getWin(7)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiRput(v0, v1, v2)
	x.setHandle(kindRequest, 8, v3)
	return err
}

func (x *call) callMPIRget() error {
	x.needRunning()
	postRecorded()
	v0 := x.getBuffer(0)
	v1 := x.getTarget(3)
	v2 := x.getWin(7)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiRget(v0, v1, v2)
	x.setHandle(kindRequest, 8, v3)
	return err
}

func (x *call) callMPIRaccumulate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getBuffer(0)
	v1 := x.getTarget(3)
	v2 := x.getOp(7)
	v3 := x.getWin(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiRaccumulate(v0, v1, v2, v3)
	x.setHandle(kindRequest, 9, v4)
	return err
}

func (x *call) callMPIRgetAccumulate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getBuffer(3)
	v2 := x.getTarget(6)
	v3 := x.getOp(10)
	v4 := x.getWin(11)
	x.needPointer(12)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiRgetAccumulate(v0, v1, v2, v3, v4)
	x.setHandle(kindRequest, 12, v5)
	return err
}

func (x *call) callMPIFetchAndOp() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	v2 := x.getType(2)
	v3 := x.getRank(3)
	v4 := x.getAint(4)
	v5 := x.getOp(5)
	v6 := x.getWin(6)
	if x.err != nil {
		return x.err
	}
	return mpiFetchAndOp(v0, v1, v2, v3, v4, v5, v6)
}

func (x *call) callMPICompareAndSwap() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	v2 := x.getAddr(2)
	v3 := x.getType(3)
	v4 := x.getRank(4)
	v5 := x.getAint(5)
	v6 := x.getWin(6)
	if x.err != nil {
		return x.err
	}
	return mpiCompareAndSwap(v0, v1, v2, v3, v4, v5, v6)
}

func (x *call) callMPIWinFence() error {
	x.needRunning()
	postRecorded()
	v0 := x.getInt(0)
	v1 := x.getWin(1)
	if x.err != nil {
		return x.err
	}
	return mpiWinFence(v0, v1)
}

func (x *call) callMPIWinPost() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getInt(1)
	v2 := x.getWin(2)
	if x.err != nil {
		return x.err
	}
	return mpiWinPost(v0, v1, v2)
}

func (x *call) callMPIWinStart() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getInt(1)
	v2 := x.getWin(2)
	if x.err != nil {
		return x.err
	}
	return mpiWinStart(v0, v1, v2)
}

func (x *call) callMPIWinComplete() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	if x.err != nil {
		return x.err
	}
	return mpiWinComplete(v0)
}

func (x *call) callMPIWinWait() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	if x.err != nil {
		return x.err
	}
	return mpiWinWait(v0)
}

func (x *call) callMPIWinTest() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiWinTest(v0)
	x.setBool(1, v1)
	return err
}

func (x *call) callMPIWinLock() error {
	x.needRunning()
	postRecorded()
	v0 := x.getInt(0)
	v1 := x.getRank(1)
	v2 := x.getInt(2)
	v3 := x.getWin(3)
	if x.err != nil {
		return x.err
	}
	return mpiWinLock(v0, v1, v2, v3)
}

func (x *call) callMPIWinUnlock() error {
	x.needRunning()
	postRecorded()
	v0 := x.getRank(0)
	v1 := x.getWin(1)
	if x.err != nil {
		return x.err
	}
	return mpiWinUnlock(v0, v1)
}

func (x *call) callMPIWinLockAll() error {
	x.needRunning()
	postRecorded()
	v0 := x.getInt(0)
	v1 := x.getWin(1)
	if x.err != nil {
		return x.err
	}
	return mpiWinLockAll(v0, v1)
}

func (x *call) callMPIWinUnlockAll() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	if x.err != nil {
		return x.err
	}
	return mpiWinUnlockAll(v0)
}

func (x *call) callMPIWinFlush() error {
	x.needRunning()
	postRecorded()
	v0 := x.getRank(0)
	v1 := x.getWin(1)
	if x.err != nil {
		return x.err
	}
	return mpiWinFlush(v0, v1)
}

func (x *call) callMPIWinFlushAll() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	if x.err != nil {
		return x.err
	}
	return mpiWinFlushAll(v0)
}

func (x *call) callMPIWinFlushLocal() error {
	x.needRunning()
	postRecorded()
	v0 := x.getRank(0)
	v1 := x.getWin(1)
	if x.err != nil {
		return x.err
	}
	return mpiWinFlushLocal(v0, v1)
}

func (x *call) callMPIWinFlushLocalAll() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	if x.err != nil {
		return x.err
	}
	return mpiWinFlushLocalAll(v0)
}

func (x *call) callMPIWinSync() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	if x.err != nil {
		return x.err
	}
	return mpiWinSync(v0)
}

func (x *call) callMPIWinSetName() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	v1 := x.getString(1, 2)
	if x.err != nil {
		return x.err
	}
	return setName(v0, v1)
}

func (x *call) callMPIWinGetName() error {
	x.needRunning()
	postRecorded()
	v0 := x.getHandle(kindWin, 0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, err := windows.nameOf(v0)
	x.setText(1, 3, v1)
	return err
}

func (x *call) callMPIWinSetInfo() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	v1 := x.getHints(1)
	if x.err != nil {
		return x.err
	}
	return setHints(v0, v1)
}

func (x *call) callMPIWinGetInfo() error {
	x.needRunning()
	postRecorded()
	v0 := x.getWin(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := hintsInUse(v0)
	x.setHandle(kindInfo, 1, v1)
	return err
}
