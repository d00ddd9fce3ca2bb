// Code generated from package table. DO NOT EDIT.

package abi

const infoChecksum = 0x25e8f300

var infoNames = []string{
	"MPI_Info_create",
	"MPI_Info_create_env",
	"MPI_Info_dup",
	"MPI_Info_free",
	"MPI_Info_set",
	"MPI_Info_delete",
	"MPI_Info_get",
	"MPI_Info_get_string",
	"MPI_Info_get_valuelen",
	"MPI_Info_get_nkeys",
	"MPI_Info_get_nthkey",
}

func (x *call) dispatchInfo(number int) error {
	switch number {
	case 0:
		return x.callMPIInfoCreate()
	case 1:
		return x.callMPIInfoCreateEnv()
	case 2:
		return x.callMPIInfoDup()
	case 3:
		return x.callMPIInfoFree()
	case 4:
		return x.callMPIInfoSet()
	case 5:
		return x.callMPIInfoDelete()
	case 6:
		return x.callMPIInfoGet()
	case 7:
		return x.callMPIInfoGetString()
	case 8:
		return x.callMPIInfoGetValuelen()
	case 9:
		return x.callMPIInfoGetNkeys()
	case 10:
		return x.callMPIInfoGetNthkey()
	}
	return errUnsupported
}

func (x *call) callMPIInfoCreate() error {
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiInfoCreate()
	x.setHandle(kindInfo, 0, v0)
	return err
}

func (x *call) callMPIInfoCreateEnv() error {
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiInfoCreateEnv()
	x.setHandle(kindInfo, 2, v2)
	return err
}

func (x *call) callMPIInfoDup() error {
	v0 := x.getInfo(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiInfoDup(v0)
	x.setHandle(kindInfo, 1, v1)
	return err
}

func (x *call) callMPIInfoFree() error {
	v0 := x.getSlot(kindInfo, 0)
	if x.err != nil {
		return x.err
	}
	err := mpiInfoFree(&v0.handle)
	x.setSlot(kindInfo, 0, v0)
	return err
}

func (x *call) callMPIInfoSet() error {
	v0 := x.getInfo(0)
	v1 := x.getString(1, 3)
	v2 := x.getString(2, 4)
	if x.err != nil {
		return x.err
	}
	return mpiInfoSet(v0, v1, v2)
}

func (x *call) callMPIInfoDelete() error {
	v0 := x.getInfo(0)
	v1 := x.getString(1, 2)
	if x.err != nil {
		return x.err
	}
	return mpiInfoDelete(v0, v1)
}

func (x *call) callMPIInfoGet() error {
	v0 := x.getInfo(0)
	v1 := x.getString(1, 5)
	v2 := x.getInt(2)
	v3 := x.getChars(3, 6)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiInfoGet(v0, v1, v2, v3)
	x.setBool(4, v4)
	return err
}

func (x *call) callMPIInfoGetString() error {
	v0 := x.getInfo(0)
	v1 := x.getString(1, 5)
	v2 := x.getInts(2)
	v3 := x.getChars(3, 6)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiInfoGetString(v0, v1, v2, v3)
	x.setBool(4, v4)
	return err
}

func (x *call) callMPIInfoGetValuelen() error {
	v0 := x.getInfo(0)
	v1 := x.getString(1, 4)
	v2 := x.getInts(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiInfoGetValuelen(v0, v1, v2)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPIInfoGetNkeys() error {
	v0 := x.getInfo(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiInfoGetNkeys(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIInfoGetNthkey() error {
	v0 := x.getInfo(0)
	v1 := x.getInt(1)
	v2 := x.getChars(2, 3)
	if x.err != nil {
		return x.err
	}
	return mpiInfoGetNthkey(v0, v1, v2)
}
