// Code generated from package table. DO NOT EDIT.

package abi

const filesChecksum = 0xaae7c438

var filesNames = []string{
	"MPI_File_open",
	"MPI_File_close",
	"MPI_File_delete",
	"MPI_File_set_size",
	"MPI_File_preallocate",
	"MPI_File_get_size",
	"MPI_File_get_group",
	"MPI_File_get_amode",
	"MPI_File_set_info",
	"MPI_File_get_info",
	"MPI_File_set_view",
	"MPI_File_get_view",
	"MPI_File_get_type_extent",
	"MPI_File_get_type_extent_c",
	"MPI_File_set_atomicity",
	"MPI_File_get_atomicity",
	"MPI_File_sync",
	"MPI_File_seek",
	"MPI_File_get_position",
	"MPI_File_get_byte_offset",
	"MPI_File_seek_shared",
	"MPI_File_get_position_shared",
	"MPI_File_read",
	"MPI_File_read_c",
	"MPI_File_iread",
	"MPI_File_iread_c",
	"MPI_File_read_all",
	"MPI_File_read_all_c",
	"MPI_File_iread_all",
	"MPI_File_iread_all_c",
	"MPI_File_read_all_begin",
	"MPI_File_read_all_begin_c",
	"MPI_File_read_all_end",
	"MPI_File_read_at",
	"MPI_File_read_at_c",
	"MPI_File_iread_at",
	"MPI_File_iread_at_c",
	"MPI_File_read_at_all",
	"MPI_File_read_at_all_c",
	"MPI_File_iread_at_all",
	"MPI_File_iread_at_all_c",
	"MPI_File_read_at_all_begin",
	"MPI_File_read_at_all_begin_c",
	"MPI_File_read_at_all_end",
	"MPI_File_read_shared",
	"MPI_File_read_shared_c",
	"MPI_File_iread_shared",
	"MPI_File_iread_shared_c",
	"MPI_File_read_ordered",
	"MPI_File_read_ordered_c",
	"MPI_File_read_ordered_begin",
	"MPI_File_read_ordered_begin_c",
	"MPI_File_read_ordered_end",
	"MPI_File_write",
	"MPI_File_write_c",
	"MPI_File_iwrite",
	"MPI_File_iwrite_c",
	"MPI_File_write_all",
	"MPI_File_write_all_c",
	"MPI_File_iwrite_all",
	"MPI_File_iwrite_all_c",
	"MPI_File_write_all_begin",
	"MPI_File_write_all_begin_c",
	"MPI_File_write_all_end",
	"MPI_File_write_at",
	"MPI_File_write_at_c",
	"MPI_File_iwrite_at",
	"MPI_File_iwrite_at_c",
	"MPI_File_write_at_all",
	"MPI_File_write_at_all_c",
	"MPI_File_iwrite_at_all",
	"MPI_File_iwrite_at_all_c",
	"MPI_File_write_at_all_begin",
	"MPI_File_write_at_all_begin_c",
	"MPI_File_write_at_all_end",
	"MPI_File_write_shared",
	"MPI_File_write_shared_c",
	"MPI_File_iwrite_shared",
	"MPI_File_iwrite_shared_c",
	"MPI_File_write_ordered",
	"MPI_File_write_ordered_c",
	"MPI_File_write_ordered_begin",
	"MPI_File_write_ordered_begin_c",
	"MPI_File_write_ordered_end",
	"MPI_Register_datarep",
	"MPI_Register_datarep_c",
}

func (x *call) dispatchFiles(number int) error {
	switch number {
	case 0:
		return x.callMPIFileOpen()
	case 1:
		return x.callMPIFileClose()
	case 2:
		return x.callMPIFileDelete()
	case 3:
		return x.callMPIFileSetSize()
	case 4:
		return x.callMPIFilePreallocate()
	case 5:
		return x.callMPIFileGetSize()
	case 6:
		return x.callMPIFileGetGroup()
	case 7:
		return x.callMPIFileGetAmode()
	case 8:
		return x.callMPIFileSetInfo()
	case 9:
		return x.callMPIFileGetInfo()
	case 10:
		return x.callMPIFileSetView()
	case 11:
		return x.callMPIFileGetView()
	case 12:
		return x.callMPIFileGetTypeExtent()
	case 13:
		x.wide = true
		return x.callMPIFileGetTypeExtent()
	case 14:
		return x.callMPIFileSetAtomicity()
	case 15:
		return x.callMPIFileGetAtomicity()
	case 16:
		return x.callMPIFileSync()
	case 17:
		return x.callMPIFileSeek()
	case 18:
		return x.callMPIFileGetPosition()
	case 19:
		return x.callMPIFileGetByteOffset()
	case 20:
		return x.callMPIFileSeekShared()
	case 21:
		return x.callMPIFileGetPositionShared()
	case 22:
		return x.callMPIFileRead()
	case 23:
		x.wide = true
		return x.callMPIFileRead()
	case 24:
		return x.callMPIFileIread()
	case 25:
		x.wide = true
		return x.callMPIFileIread()
	case 26:
		return x.callMPIFileReadAll()
	case 27:
		x.wide = true
		return x.callMPIFileReadAll()
	case 28:
		return x.callMPIFileIreadAll()
	case 29:
		x.wide = true
		return x.callMPIFileIreadAll()
	case 30:
		return x.callMPIFileReadAllBegin()
	case 31:
		x.wide = true
		return x.callMPIFileReadAllBegin()
	case 32:
		return x.callMPIFileReadAllEnd()
	case 33:
		return x.callMPIFileReadAt()
	case 34:
		x.wide = true
		return x.callMPIFileReadAt()
	case 35:
		return x.callMPIFileIreadAt()
	case 36:
		x.wide = true
		return x.callMPIFileIreadAt()
	case 37:
		return x.callMPIFileReadAtAll()
	case 38:
		x.wide = true
		return x.callMPIFileReadAtAll()
	case 39:
		return x.callMPIFileIreadAtAll()
	case 40:
		x.wide = true
		return x.callMPIFileIreadAtAll()
	case 41:
		return x.callMPIFileReadAtAllBegin()
	case 42:
		x.wide = true
		return x.callMPIFileReadAtAllBegin()
	case 43:
		return x.callMPIFileReadAtAllEnd()
	case 44:
		return x.callMPIFileReadShared()
	case 45:
		x.wide = true
		return x.callMPIFileReadShared()
	case 46:
		return x.callMPIFileIreadShared()
	case 47:
		x.wide = true
		return x.callMPIFileIreadShared()
	case 48:
		return x.callMPIFileReadOrdered()
	case 49:
		x.wide = true
		return x.callMPIFileReadOrdered()
	case 50:
		return x.callMPIFileReadOrderedBegin()
	case 51:
		x.wide = true
		return x.callMPIFileReadOrderedBegin()
	case 52:
		return x.callMPIFileReadOrderedEnd()
	case 53:
		return x.callMPIFileWrite()
	case 54:
		x.wide = true
		return x.callMPIFileWrite()
	case 55:
		return x.callMPIFileIwrite()
	case 56:
		x.wide = true
		return x.callMPIFileIwrite()
	case 57:
		return x.callMPIFileWriteAll()
	case 58:
		x.wide = true
		return x.callMPIFileWriteAll()
	case 59:
		return x.callMPIFileIwriteAll()
	case 60:
		x.wide = true
		return x.callMPIFileIwriteAll()
	case 61:
		return x.callMPIFileWriteAllBegin()
	case 62:
		x.wide = true
		return x.callMPIFileWriteAllBegin()
	case 63:
		return x.callMPIFileWriteAllEnd()
	case 64:
		return x.callMPIFileWriteAt()
	case 65:
		x.wide = true
		return x.callMPIFileWriteAt()
	case 66:
		return x.callMPIFileIwriteAt()
	case 67:
		x.wide = true
		return x.callMPIFileIwriteAt()
	case 68:
		return x.callMPIFileWriteAtAll()
	case 69:
		x.wide = true
		return x.callMPIFileWriteAtAll()
	case 70:
		return x.callMPIFileIwriteAtAll()
	case 71:
		x.wide = true
		return x.callMPIFileIwriteAtAll()
	case 72:
		return x.callMPIFileWriteAtAllBegin()
	case 73:
		x.wide = true
		return x.callMPIFileWriteAtAllBegin()
	case 74:
		return x.callMPIFileWriteAtAllEnd()
	case 75:
		return x.callMPIFileWriteShared()
	case 76:
		x.wide = true
		return x.callMPIFileWriteShared()
	case 77:
		return x.callMPIFileIwriteShared()
	case 78:
		x.wide = true
		return x.callMPIFileIwriteShared()
	case 79:
		return x.callMPIFileWriteOrdered()
	case 80:
		x.wide = true
		return x.callMPIFileWriteOrdered()
	case 81:
		return x.callMPIFileWriteOrderedBegin()
	case 82:
		x.wide = true
		return x.callMPIFileWriteOrderedBegin()
	case 83:
		return x.callMPIFileWriteOrderedEnd()
	case 84:
		return x.callMPIRegisterDatarep()
	case 85:
		x.wide = true
		return x.callMPIRegisterDatarep()
	}
	return errUnsupported
}

func (x *call) callMPIFileOpen() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getString(1, 5)
	v2 := x.getInt(2)
	v3 := x.getHints(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiFileOpen(v0, v1, v2, v3)
	x.setHandle(kindFile, 4, v4)
	return err
}

func (x *call) callMPIFileClose() error {
	x.needRunning()
	postRecorded()
	v0 := x.getSlot(kindFile, 0)
	if x.err != nil {
		return x.err
	}
	err := mpiFileClose(&v0.handle)
	x.setSlot(kindFile, 0, v0)
	return err
}

func (x *call) callMPIFileDelete() error {
	x.needRunning()
	postRecorded()
	v0 := x.getString(0, 2)
	if x.err != nil {
		return x.err
	}
	return mpiFileDelete(v0)
}

func (x *call) callMPIFileSetSize() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	if x.err != nil {
		return x.err
	}
	return mpiFileSetSize(v0, v1)
}

func (x *call) callMPIFilePreallocate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	if x.err != nil {
		return x.err
	}
	return mpiFilePreallocate(v0, v1)
}

func (x *call) callMPIFileGetSize() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiFileGetSize(v0)
	x.setOffset(1, v1)
	return err
}

func (x *call) callMPIFileGetGroup() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiFileGetGroup(v0)
	x.setHandle(kindGroup, 1, v1)
	return err
}

func (x *call) callMPIFileGetAmode() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiFileGetAmode(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIFileSetInfo() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	if x.err != nil {
		return x.err
	}
	return ignoreHints(v0)
}

func (x *call) callMPIFileGetInfo() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiFileGetInfo(v0)
	x.setHandle(kindInfo, 1, v1)
	return err
}

func (x *call) callMPIFileSetView() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getHandle(kindType, 2)
	v3 := x.getHandle(kindType, 3)
	v4 := x.getString(4, 6)
	if x.err != nil {
		return x.err
	}
	return mpiFileSetView(v0, v1, v2, v3, v4)
}

func (x *call) callMPIFileGetView() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	x.needPointer(1)
	x.needPointer(2)
	x.needPointer(3)
	v4 := x.getChars(4, 5)
	if x.err != nil {
		return x.err
	}
	v1, v2, v3, err := mpiFileGetView(v0, v4)
	x.setOffset(1, v1)
	x.setHandle(kindType, 2, v2)
	x.setHandle(kindType, 3, v3)
	return err
}

func (x *call) callMPIFileGetTypeExtent() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getType(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiFileGetTypeExtent(v0, v1)
	x.setAint(2, v2)
	return err
}

func (x *call) callMPIFileSetAtomicity() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getBool(1)
	if x.err != nil {
		return x.err
	}
	return mpiFileSetAtomicity(v0, v1)
}

func (x *call) callMPIFileGetAtomicity() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiFileGetAtomicity(v0)
	x.setBool(1, v1)
	return err
}

func (x *call) callMPIFileSync() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	if x.err != nil {
		return x.err
	}
	return mpiFileSync(v0)
}

func (x *call) callMPIFileSeek() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getInt(2)
	if x.err != nil {
		return x.err
	}
	return mpiFileSeek(v0, v1, v2)
}

func (x *call) callMPIFileGetPosition() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiFileGetPosition(v0)
	x.setOffset(1, v1)
	return err
}

func (x *call) callMPIFileGetByteOffset() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiFileGetByteOffset(v0, v1)
	x.setOffset(2, v2)
	return err
}

func (x *call) callMPIFileSeekShared() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getInt(2)
	if x.err != nil {
		return x.err
	}
	return mpiFileSeekShared(v0, v1, v2)
}

func (x *call) callMPIFileGetPositionShared() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiFileGetPositionShared(v0)
	x.setOffset(1, v1)
	return err
}

func (x *call) callMPIFileRead() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	v2 := x.getStatus(4)
	if x.err != nil {
		return x.err
	}
	return mpiFileRead(v0, v1, v2)
}

func (x *call) callMPIFileIread() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiFileIread(v0, v1)
	x.setHandle(kindRequest, 4, v2)
	return err
}

func (x *call) callMPIFileReadAll() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	v2 := x.getStatus(4)
	if x.err != nil {
		return x.err
	}
	return mpiFileReadAll(v0, v1, v2)
}

func (x *call) callMPIFileIreadAll() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiFileIreadAll(v0, v1)
	x.setHandle(kindRequest, 4, v2)
	return err
}

func (x *call) callMPIFileReadAllBegin() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	if x.err != nil {
		return x.err
	}
	return mpiFileReadAllBegin(v0, v1)
}

func (x *call) callMPIFileReadAllEnd() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v2 := x.getStatus(2)
	if x.err != nil {
		return x.err
	}
	return endSplitAccess(v0, v2)
}

func (x *call) callMPIFileReadAt() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getShare(2)
	v3 := x.getStatus(5)
	if x.err != nil {
		return x.err
	}
	return mpiFileReadAt(v0, v1, v2, v3)
}

func (x *call) callMPIFileIreadAt() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getShare(2)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiFileIreadAt(v0, v1, v2)
	x.setHandle(kindRequest, 5, v3)
	return err
}

func (x *call) callMPIFileReadAtAll() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getShare(2)
	v3 := x.getStatus(5)
	if x.err != nil {
		return x.err
	}
	return mpiFileReadAtAll(v0, v1, v2, v3)
}

func (x *call) callMPIFileIreadAtAll() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getShare(2)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiFileIreadAtAll(v0, v1, v2)
	x.setHandle(kindRequest, 5, v3)
	return err
}

func (x *call) callMPIFileReadAtAllBegin() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getShare(2)
	if x.err != nil {
		return x.err
	}
	return mpiFileReadAtAllBegin(v0, v1, v2)
}

func (x *call) callMPIFileReadAtAllEnd() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v2 := x.getStatus(2)
	if x.err != nil {
		return x.err
	}
	return endSplitAccess(v0, v2)
}

func (x *call) callMPIFileReadShared() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	v2 := x.getStatus(4)
	if x.err != nil {
		return x.err
	}
	return mpiFileReadShared(v0, v1, v2)
}

func (x *call) callMPIFileIreadShared() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiFileIreadShared(v0, v1)
	x.setHandle(kindRequest, 4, v2)
	return err
}

func (x *call) callMPIFileReadOrdered() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	v2 := x.getStatus(4)
	if x.err != nil {
		return x.err
	}
	return mpiFileReadOrdered(v0, v1, v2)
}

func (x *call) callMPIFileReadOrderedBegin() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	if x.err != nil {
		return x.err
	}
	return mpiFileReadOrderedBegin(v0, v1)
}

func (x *call) callMPIFileReadOrderedEnd() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v2 := x.getStatus(2)
	if x.err != nil {
		return x.err
	}
	return endSplitAccess(v0, v2)
}

func (x *call) callMPIFileWrite() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	v2 := x.getStatus(4)
	if x.err != nil {
		return x.err
	}
	return mpiFileWrite(v0, v1, v2)
}

func (x *call) callMPIFileIwrite() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiFileIwrite(v0, v1)
	x.setHandle(kindRequest, 4, v2)
	return err
}

func (x *call) callMPIFileWriteAll() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	v2 := x.getStatus(4)
	if x.err != nil {
		return x.err
	}
	return mpiFileWriteAll(v0, v1, v2)
}

func (x *call) callMPIFileIwriteAll() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiFileIwriteAll(v0, v1)
	x.setHandle(kindRequest, 4, v2)
	return err
}

func (x *call) callMPIFileWriteAllBegin() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	if x.err != nil {
		return x.err
	}
	return mpiFileWriteAllBegin(v0, v1)
}

func (x *call) callMPIFileWriteAllEnd() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v2 := x.getStatus(2)
	if x.err != nil {
		return x.err
	}
	return endSplitAccess(v0, v2)
}

func (x *call) callMPIFileWriteAt() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getShare(2)
	v3 := x.getStatus(5)
	if x.err != nil {
		return x.err
	}
	return mpiFileWriteAt(v0, v1, v2, v3)
}

func (x *call) callMPIFileIwriteAt() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getShare(2)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiFileIwriteAt(v0, v1, v2)
	x.setHandle(kindRequest, 5, v3)
	return err
}

func (x *call) callMPIFileWriteAtAll() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getShare(2)
	v3 := x.getStatus(5)
	if x.err != nil {
		return x.err
	}
	return mpiFileWriteAtAll(v0, v1, v2, v3)
}

func (x *call) callMPIFileIwriteAtAll() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getShare(2)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiFileIwriteAtAll(v0, v1, v2)
	x.setHandle(kindRequest, 5, v3)
	return err
}

func (x *call) callMPIFileWriteAtAllBegin() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getOffset(1)
	v2 := x.getShare(2)
	if x.err != nil {
		return x.err
	}
	return mpiFileWriteAtAllBegin(v0, v1, v2)
}

func (x *call) callMPIFileWriteAtAllEnd() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v2 := x.getStatus(2)
	if x.err != nil {
		return x.err
	}
	return endSplitAccess(v0, v2)
}

func (x *call) callMPIFileWriteShared() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	v2 := x.getStatus(4)
	if x.err != nil {
		return x.err
	}
	return mpiFileWriteShared(v0, v1, v2)
}

func (x *call) callMPIFileIwriteShared() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiFileIwriteShared(v0, v1)
	x.setHandle(kindRequest, 4, v2)
	return err
}

func (x *call) callMPIFileWriteOrdered() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	v2 := x.getStatus(4)
	if x.err != nil {
		return x.err
	}
	return mpiFileWriteOrdered(v0, v1, v2)
}

func (x *call) callMPIFileWriteOrderedBegin() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v1 := x.getShare(1)
	if x.err != nil {
		return x.err
	}
	return mpiFileWriteOrderedBegin(v0, v1)
}

func (x *call) callMPIFileWriteOrderedEnd() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFile(0)
	v2 := x.getStatus(2)
	if x.err != nil {
		return x.err
	}
	return endSplitAccess(v0, v2)
}

func (x *call) callMPIRegisterDatarep() error {
	x.needRunning()
	postRecorded()
	v0 := x.getString(0, 5)
	v1 := x.getFunction(1)
	v2 := x.getFunction(2)
	v3 := x.getFunction(3)
	v4 := x.getValue(4)
	if x.err != nil {
		return x.err
	}
	return mpiRegisterDatarep(v0, v1, v2, v3, v4)
}
