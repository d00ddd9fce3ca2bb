// Code generated from package table. DO NOT EDIT.

package abi

const datatypesChecksum = 0xb83a2083

var datatypesNames = []string{
	"MPI_Type_contiguous",
	"MPI_Type_contiguous_c",
	"MPI_Type_vector",
	"MPI_Type_vector_c",
	"MPI_Type_create_hvector",
	"MPI_Type_create_hvector_c",
	"MPI_Type_indexed",
	"MPI_Type_indexed_c",
	"MPI_Type_create_hindexed",
	"MPI_Type_create_hindexed_c",
	"MPI_Type_create_indexed_block",
	"MPI_Type_create_indexed_block_c",
	"MPI_Type_create_hindexed_block",
	"MPI_Type_create_hindexed_block_c",
	"MPI_Type_create_struct",
	"MPI_Type_create_struct_c",
	"MPI_Type_create_subarray",
	"MPI_Type_create_subarray_c",
	"MPI_Type_create_darray",
	"MPI_Type_create_darray_c",
	"MPI_Type_create_resized",
	"MPI_Type_create_resized_c",
	"MPI_Type_create_f90_real",
	"MPI_Type_create_f90_complex",
	"MPI_Type_create_f90_integer",
	"MPI_Type_get_value_index",
	"MPI_Type_dup",
	"MPI_Type_commit",
	"MPI_Type_free",
	"MPI_Type_size",
	"MPI_Type_size_c",
	"MPI_Type_size_x",
	"MPI_Type_get_extent",
	"MPI_Type_get_extent_c",
	"MPI_Type_get_extent_x",
	"MPI_Type_get_true_extent",
	"MPI_Type_get_true_extent_c",
	"MPI_Type_get_true_extent_x",
	"MPI_Type_get_envelope",
	"MPI_Type_get_envelope_c",
	"MPI_Type_get_contents",
	"MPI_Type_get_contents_c",
	"MPI_Type_match_size",
	"MPI_Type_set_name",
	"MPI_Type_get_name",
	"MPI_Pack",
	"MPI_Pack_c",
	"MPI_Unpack",
	"MPI_Unpack_c",
	"MPI_Pack_size",
	"MPI_Pack_size_c",
	"MPI_Pack_external",
	"MPI_Pack_external_c",
	"MPI_Unpack_external",
	"MPI_Unpack_external_c",
	"MPI_Pack_external_size",
	"MPI_Pack_external_size_c",
	"MPI_Get_address",
	"MPI_Aint_add",
	"MPI_Aint_diff",
	"MPI_Type_hvector",
	"MPI_Type_hindexed",
	"MPI_Type_struct",
	"MPI_Type_extent",
	"MPI_Type_lb",
	"MPI_Type_ub",
	"MPI_Address",
}

func (x *call) dispatchDatatypes(number int) error {
	switch number {
	case 0:
		return x.callMPITypeContiguous()
	case 1:
		x.wide = true
		return x.callMPITypeContiguous()
	case 2:
		return x.callMPITypeVector()
	case 3:
		x.wide = true
		return x.callMPITypeVector()
	case 4:
		return x.callMPITypeCreateHvector()
	case 5:
		x.wide = true
		return x.callMPITypeCreateHvector()
	case 6:
		return x.callMPITypeIndexed()
	case 7:
		x.wide = true
		return x.callMPITypeIndexed()
	case 8:
		return x.callMPITypeCreateHindexed()
	case 9:
		x.wide = true
		return x.callMPITypeCreateHindexed()
	case 10:
		return x.callMPITypeCreateIndexedBlock()
	case 11:
		x.wide = true
		return x.callMPITypeCreateIndexedBlock()
	case 12:
		return x.callMPITypeCreateHindexedBlock()
	case 13:
		x.wide = true
		return x.callMPITypeCreateHindexedBlock()
	case 14:
		return x.callMPITypeCreateStruct()
	case 15:
		x.wide = true
		return x.callMPITypeCreateStruct()
	case 16:
		return x.callMPITypeCreateSubarray()
	case 17:
		x.wide = true
		return x.callMPITypeCreateSubarray()
	case 18:
		return x.callMPITypeCreateDarray()
	case 19:
		x.wide = true
		return x.callMPITypeCreateDarray()
	case 20:
		return x.callMPITypeCreateResized()
	case 21:
		x.wide = true
		return x.callMPITypeCreateResized()
	case 22:
		return x.callMPITypeCreateF90Real()
	case 23:
		return x.callMPITypeCreateF90Complex()
	case 24:
		return x.callMPITypeCreateF90Integer()
	case 25:
		return x.callMPITypeGetValueIndex()
	case 26:
		return x.callMPITypeDup()
	case 27:
		return x.callMPITypeCommit()
	case 28:
		return x.callMPITypeFree()
	case 29:
		return x.callMPITypeSize()
	case 30:
		x.wide = true
		return x.callMPITypeSize()
	case 31:
		return x.callMPITypeSizeX()
	case 32:
		return x.callMPITypeGetExtent()
	case 33:
		x.wide = true
		return x.callMPITypeGetExtent()
	case 34:
		return x.callMPITypeGetExtentX()
	case 35:
		return x.callMPITypeGetTrueExtent()
	case 36:
		x.wide = true
		return x.callMPITypeGetTrueExtent()
	case 37:
		return x.callMPITypeGetTrueExtentX()
	case 38:
		return x.callMPITypeGetEnvelope()
	case 39:
		return x.callMPITypeGetEnvelopeC()
	case 40:
		return x.callMPITypeGetContents()
	case 41:
		return x.callMPITypeGetContentsC()
	case 42:
		return x.callMPITypeMatchSize()
	case 43:
		return x.callMPITypeSetName()
	case 44:
		return x.callMPITypeGetName()
	case 45:
		return x.callMPIPack()
	case 46:
		x.wide = true
		return x.callMPIPack()
	case 47:
		return x.callMPIUnpack()
	case 48:
		x.wide = true
		return x.callMPIUnpack()
	case 49:
		return x.callMPIPackSize()
	case 50:
		x.wide = true
		return x.callMPIPackSize()
	case 51:
		return x.callMPIPackExternal()
	case 52:
		x.wide = true
		return x.callMPIPackExternal()
	case 53:
		return x.callMPIUnpackExternal()
	case 54:
		x.wide = true
		return x.callMPIUnpackExternal()
	case 55:
		return x.callMPIPackExternalSize()
	case 56:
		x.wide = true
		return x.callMPIPackExternalSize()
	case 60:
		return x.callMPITypeHvector()
	case 61:
		return x.callMPITypeHindexed()
	case 62:
		return x.callMPITypeStruct()
	case 63:
		return x.callMPITypeExtent()
	case 64:
		return x.callMPITypeLb()
	case 65:
		return x.callMPITypeUb()
	}
	return errUnsupported
}

func (x *call) callMPITypeContiguous() error {
	x.needRunning()
	v1 := x.getCount(0)
	v2 := x.getType(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiTypeContiguous(x.wide, v1, v2)
	x.setHandle(kindType, 2, v3)
	return err
}

func (x *call) callMPITypeVector() error {
	x.needRunning()
	v1 := x.getCount(0)
	v2 := x.getCount(1)
	v3 := x.getCount(2)
	v4 := x.getType(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeVector(x.wide, v1, v2, v3, v4)
	x.setHandle(kindType, 4, v5)
	return err
}

func (x *call) callMPITypeCreateHvector() error {
	x.needRunning()
	v1 := x.getCount(0)
	v2 := x.getCount(1)
	v3 := x.getAint(2)
	v4 := x.getType(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeCreateHvector(x.wide, v1, v2, v3, v4)
	x.setHandle(kindType, 4, v5)
	return err
}

func (x *call) callMPITypeIndexed() error {
	x.needRunning()
	v1 := x.getCount(0)
	v2 := x.getCounts(1)
	v3 := x.getCounts(2)
	v4 := x.getType(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeIndexed(x.wide, v1, v2, v3, v4)
	x.setHandle(kindType, 4, v5)
	return err
}

func (x *call) callMPITypeCreateHindexed() error {
	x.needRunning()
	v1 := x.getCount(0)
	v2 := x.getCounts(1)
	v3 := x.getAints(2)
	v4 := x.getType(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeCreateHindexed(x.wide, v1, v2, v3, v4)
	x.setHandle(kindType, 4, v5)
	return err
}

func (x *call) callMPITypeCreateIndexedBlock() error {
	x.needRunning()
	v1 := x.getCount(0)
	v2 := x.getCount(1)
	v3 := x.getCounts(2)
	v4 := x.getType(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeCreateIndexedBlock(x.wide, v1, v2, v3, v4)
	x.setHandle(kindType, 4, v5)
	return err
}

func (x *call) callMPITypeCreateHindexedBlock() error {
	x.needRunning()
	v1 := x.getCount(0)
	v2 := x.getCount(1)
	v3 := x.getAints(2)
	v4 := x.getType(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeCreateHindexedBlock(x.wide, v1, v2, v3, v4)
	x.setHandle(kindType, 4, v5)
	return err
}

func (x *call) callMPITypeCreateStruct() error {
	x.needRunning()
	v1 := x.getCount(0)
	v2 := x.getCounts(1)
	v3 := x.getAints(2)
	v4 := x.getTypes(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeCreateStruct(x.wide, v1, v2, v3, v4)
	x.setHandle(kindType, 4, v5)
	return err
}

func (x *call) callMPITypeCreateSubarray() error {
	x.needRunning()
	v1 := x.getInt(0)
	v2 := x.getCounts(1)
	v3 := x.getCounts(2)
	v4 := x.getCounts(3)
	v5 := x.getInt(4)
	v6 := x.getType(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v7, err := mpiTypeCreateSubarray(x.wide, v1, v2, v3, v4, v5, v6)
	x.setHandle(kindType, 6, v7)
	return err
}

func (x *call) callMPITypeCreateDarray() error {
	x.needRunning()
	v1 := x.getInt(0)
	v2 := x.getInt(1)
	v3 := x.getInt(2)
	v4 := x.getCounts(3)
	v5 := x.getInts(4)
	v6 := x.getInts(5)
	v7 := x.getInts(6)
	v8 := x.getInt(7)
	v9 := x.getType(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v10, err := mpiTypeCreateDarray(x.wide, v1, v2, v3, v4, v5, v6, v7, v8, v9)
	x.setHandle(kindType, 9, v10)
	return err
}

func (x *call) callMPITypeCreateResized() error {
	x.needRunning()
	v1 := x.getType(0)
	v2 := x.getAint(1)
	v3 := x.getAint(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiTypeCreateResized(x.wide, v1, v2, v3)
	x.setHandle(kindType, 3, v4)
	return err
}

func (x *call) callMPITypeCreateF90Real() error {
	x.needRunning()
	v0 := x.getInt(0)
	v1 := x.getInt(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiTypeCreateF90Real(v0, v1)
	x.setHandle(kindType, 2, v2)
	return err
}

func (x *call) callMPITypeCreateF90Complex() error {
	x.needRunning()
	v0 := x.getInt(0)
	v1 := x.getInt(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiTypeCreateF90Complex(v0, v1)
	x.setHandle(kindType, 2, v2)
	return err
}

func (x *call) callMPITypeCreateF90Integer() error {
	x.needRunning()
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTypeCreateF90Integer(v0)
	x.setHandle(kindType, 1, v1)
	return err
}

func (x *call) callMPITypeGetValueIndex() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getType(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiTypeGetValueIndex(v0, v1)
	x.setHandle(kindType, 2, v2)
	return err
}

func (x *call) callMPITypeDup() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTypeDup(v0)
	x.setHandle(kindType, 1, v1)
	return err
}

func (x *call) callMPITypeCommit() error {
	x.needRunning()
	v0 := x.getSlot(kindType, 0)
	if x.err != nil {
		return x.err
	}
	err := mpiTypeCommit(&v0.handle)
	x.setSlot(kindType, 0, v0)
	return err
}

func (x *call) callMPITypeFree() error {
	x.needRunning()
	v0 := x.getSlot(kindType, 0)
	if x.err != nil {
		return x.err
	}
	err := mpiTypeFree(&v0.handle)
	x.setSlot(kindType, 0, v0)
	return err
}

func (x *call) callMPITypeSize() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTypeSize(v0)
	x.setCount(1, v1)
	return err
}

func (x *call) callMPITypeSizeX() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTypeSize(v0)
	x.setLong(1, v1)
	return err
}

func (x *call) callMPITypeGetExtent() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, v2, err := mpiTypeGetExtent(v0)
	x.setAint(1, v1)
	x.setAint(2, v2)
	return err
}

func (x *call) callMPITypeGetExtentX() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, v2, err := mpiTypeGetExtent(v0)
	x.setLong(1, v1)
	x.setLong(2, v2)
	return err
}

func (x *call) callMPITypeGetTrueExtent() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, v2, err := mpiTypeGetTrueExtent(v0)
	x.setAint(1, v1)
	x.setAint(2, v2)
	return err
}

func (x *call) callMPITypeGetTrueExtentX() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, v2, err := mpiTypeGetTrueExtent(v0)
	x.setLong(1, v1)
	x.setLong(2, v2)
	return err
}

func (x *call) callMPITypeGetEnvelope() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	x.needPointer(2)
	x.needPointer(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v1, v2, v3, v4, err := mpiTypeGetEnvelope(v0)
	x.setInt(1, v1)
	x.setInt(2, v2)
	x.setInt(3, v3)
	x.setInt(4, v4)
	return err
}

func (x *call) callMPITypeGetEnvelopeC() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	x.needPointer(2)
	x.needPointer(3)
	x.needPointer(4)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v1, v2, v3, v4, v5, err := mpiTypeGetEnvelopeC(v0)
	x.setLong(1, v1)
	x.setLong(2, v2)
	x.setLong(3, v3)
	x.setLong(4, v4)
	x.setInt(5, v5)
	return err
}

func (x *call) callMPITypeGetContents() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getInt(1)
	v2 := x.getInt(2)
	v3 := x.getInt(3)
	v4 := x.getInts(4)
	v5 := x.getAints(5)
	v6 := x.getTypes(6)
	if x.err != nil {
		return x.err
	}
	return mpiTypeGetContents(v0, v1, v2, v3, v4, v5, v6)
}

func (x *call) callMPITypeGetContentsC() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getLong(1)
	v2 := x.getLong(2)
	v3 := x.getLong(3)
	v4 := x.getLong(4)
	v5 := x.getInts(5)
	v6 := x.getAints(6)
	v7 := x.getAints(7)
	v8 := x.getTypes(8)
	if x.err != nil {
		return x.err
	}
	return mpiTypeGetContentsC(v0, v1, v2, v3, v4, v5, v6, v7, v8)
}

func (x *call) callMPITypeMatchSize() error {
	x.needRunning()
	v0 := x.getInt(0)
	v1 := x.getInt(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiTypeMatchSize(v0, v1)
	x.setHandle(kindType, 2, v2)
	return err
}

func (x *call) callMPITypeSetName() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getString(1, 2)
	if x.err != nil {
		return x.err
	}
	return setName(v0, v1)
}

func (x *call) callMPITypeGetName() error {
	x.needRunning()
	v0 := x.getHandle(kindType, 0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, err := types.nameOf(v0)
	x.setText(1, 3, v1)
	return err
}

func (x *call) callMPIPack() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getAddr(3)
	v2 := x.getCount(4)
	v3 := x.getCounts(5)
	v4 := x.getComm(6)
	if x.err != nil {
		return x.err
	}
	return mpiPack(v0, v1, v2, v3, v4)
}

func (x *call) callMPIUnpack() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getCount(1)
	v2 := x.getCounts(2)
	v3 := x.getBuffer(3)
	v4 := x.getComm(6)
	if x.err != nil {
		return x.err
	}
	return mpiUnpack(v0, v1, v2, v3, v4)
}

func (x *call) callMPIPackSize() error {
	x.needRunning()
	v0 := x.getCount(0)
	v1 := x.getType(1)
	v2 := x.getComm(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiPackSize(v0, v1, v2)
	x.setCount(3, v3)
	return err
}

func (x *call) callMPIPackExternal() error {
	x.needRunning()
	v0 := x.getString(0, 7)
	v1 := x.getBuffer(1)
	v2 := x.getAddr(4)
	v3 := x.getAint(5)
	v4 := x.getAints(6)
	if x.err != nil {
		return x.err
	}
	return mpiPackExternal(v0, v1, v2, v3, v4)
}

func (x *call) callMPIUnpackExternal() error {
	x.needRunning()
	v0 := x.getString(0, 7)
	v1 := x.getAddr(1)
	v2 := x.getAint(2)
	v3 := x.getAints(3)
	v4 := x.getBuffer(4)
	if x.err != nil {
		return x.err
	}
	return mpiUnpackExternal(v0, v1, v2, v3, v4)
}

func (x *call) callMPIPackExternalSize() error {
	x.needRunning()
	v0 := x.getString(0, 4)
	v1 := x.getCount(1)
	v2 := x.getType(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiPackExternalSize(v0, v1, v2)
	x.setAint(3, v3)
	return err
}

func (x *call) callMPITypeHvector() error {
	x.needRunning()
	v1 := x.getInt(0)
	v2 := x.getInt(1)
	v3 := x.getOldAint(2)
	v4 := x.getType(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeCreateHvector(x.wide, v1, v2, v3, v4)
	x.setHandle(kindType, 4, v5)
	return err
}

func (x *call) callMPITypeHindexed() error {
	x.needRunning()
	v1 := x.getInt(0)
	v2 := x.getInts(1)
	v3 := x.getOldAints(2)
	v4 := x.getType(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeCreateHindexed(x.wide, v1, v2, v3, v4)
	x.setHandle(kindType, 4, v5)
	return err
}

func (x *call) callMPITypeStruct() error {
	x.needRunning()
	v1 := x.getInt(0)
	v2 := x.getInts(1)
	v3 := x.getOldAints(2)
	v4 := x.getTypes(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeCreateStruct(x.wide, v1, v2, v3, v4)
	x.setHandle(kindType, 4, v5)
	return err
}

func (x *call) callMPITypeExtent() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTypeExtent(v0)
	x.setOldAint(1, v1)
	return err
}

func (x *call) callMPITypeLb() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTypeLb(v0)
	x.setOldAint(1, v1)
	return err
}

func (x *call) callMPITypeUb() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTypeUb(v0)
	x.setOldAint(1, v1)
	return err
}
