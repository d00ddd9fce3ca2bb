// Code generated from package table. DO NOT EDIT.

package abi

const attributesChecksum = 0x386cd1d7

var attributesNames = []string{
	"MPI_Comm_create_keyval",
	"MPI_Type_create_keyval",
	"MPI_Win_create_keyval",
	"MPI_Keyval_create",
	"MPI_Comm_free_keyval",
	"MPI_Type_free_keyval",
	"MPI_Win_free_keyval",
	"MPI_Keyval_free",
	"MPI_Comm_set_attr",
	"MPI_Type_set_attr",
	"MPI_Win_set_attr",
	"MPI_Attr_put",
	"MPI_Comm_get_attr",
	"MPI_Type_get_attr",
	"MPI_Win_get_attr",
	"MPI_Attr_get",
	"MPI_Comm_delete_attr",
	"MPI_Type_delete_attr",
	"MPI_Win_delete_attr",
	"MPI_Attr_delete",
}

func (x *call) dispatchAttributes(number int) error {
	switch number {
	case 0:
		return x.callMPICommCreateKeyval()
	case 1:
		return x.callMPITypeCreateKeyval()
	case 2:
		return x.callMPIWinCreateKeyval()
	case 3:
		return x.callMPIKeyvalCreate()
	case 4:
		return x.callMPICommFreeKeyval()
	case 5:
		return x.callMPITypeFreeKeyval()
	case 6:
		return x.callMPIWinFreeKeyval()
	case 7:
		return x.callMPIKeyvalFree()
	case 8:
		return x.callMPICommSetAttr()
	case 9:
		return x.callMPITypeSetAttr()
	case 10:
		return x.callMPIWinSetAttr()
	case 11:
		return x.callMPIAttrPut()
	case 12:
		return x.callMPICommGetAttr()
	case 13:
		return x.callMPITypeGetAttr()
	case 14:
		return x.callMPIWinGetAttr()
	case 15:
		return x.callMPIAttrGet()
	case 16:
		return x.callMPICommDeleteAttr()
	case 17:
		return x.callMPITypeDeleteAttr()
	case 18:
		return x.callMPIWinDeleteAttr()
	case 19:
		return x.callMPIAttrDelete()
	}
	return errUnsupported
}

func (x *call) callMPICommCreateKeyval() error {
	x.needRunning()
	v0 := x.getFunction(0)
	v1 := x.getFunction(1)
	x.needPointer(2)
	v3 := x.getValue(3)
	if x.err != nil {
		return x.err
	}
	v2, err := kindComm.createKeyval(v0, v1, v3)
	x.setHandle(kindKeyval, 2, v2)
	return err
}

func (x *call) callMPITypeCreateKeyval() error {
	x.needRunning()
	v0 := x.getFunction(0)
	v1 := x.getFunction(1)
	x.needPointer(2)
	v3 := x.getValue(3)
	if x.err != nil {
		return x.err
	}
	v2, err := kindType.createKeyval(v0, v1, v3)
	x.setHandle(kindKeyval, 2, v2)
	return err
}

func (x *call) callMPIWinCreateKeyval() error {
	x.needRunning()
	v0 := x.getFunction(0)
	v1 := x.getFunction(1)
	x.needPointer(2)
	v3 := x.getValue(3)
	if x.err != nil {
		return x.err
	}
	v2, err := kindWin.createKeyval(v0, v1, v3)
	x.setHandle(kindKeyval, 2, v2)
	return err
}

func (x *call) callMPIKeyvalCreate() error {
	x.needRunning()
	v0 := x.getFunction(0)
	v1 := x.getFunction(1)
	x.needPointer(2)
	v3 := x.getOldValue(3)
	if x.err != nil {
		return x.err
	}
	v2, err := kindComm.createKeyval(v0, v1, v3)
	x.setHandle(kindKeyval, 2, v2)
	return err
}

func (x *call) callMPICommFreeKeyval() error {
	x.needRunning()
	v0 := x.getSlot(kindKeyval, 0)
	if x.err != nil {
		return x.err
	}
	err := kindComm.freeKeyval(&v0.handle)
	x.setSlot(kindKeyval, 0, v0)
	return err
}

func (x *call) callMPITypeFreeKeyval() error {
	x.needRunning()
	v0 := x.getSlot(kindKeyval, 0)
	if x.err != nil {
		return x.err
	}
	err := kindType.freeKeyval(&v0.handle)
	x.setSlot(kindKeyval, 0, v0)
	return err
}

func (x *call) callMPIWinFreeKeyval() error {
	x.needRunning()
	v0 := x.getSlot(kindKeyval, 0)
	if x.err != nil {
		return x.err
	}
	err := kindWin.freeKeyval(&v0.handle)
	x.setSlot(kindKeyval, 0, v0)
	return err
}

func (x *call) callMPIKeyvalFree() error {
	x.needRunning()
	v0 := x.getSlot(kindKeyval, 0)
	if x.err != nil {
		return x.err
	}
	err := kindComm.freeKeyval(&v0.handle)
	x.setSlot(kindKeyval, 0, v0)
	return err
}

func (x *call) callMPICommSetAttr() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getValue(2)
	if x.err != nil {
		return x.err
	}
	return setAttr(v0, v1, v2)
}

func (x *call) callMPITypeSetAttr() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getValue(2)
	if x.err != nil {
		return x.err
	}
	return setAttr(v0, v1, v2)
}

func (x *call) callMPIWinSetAttr() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getValue(2)
	if x.err != nil {
		return x.err
	}
	return setAttr(v0, v1, v2)
}

func (x *call) callMPIAttrPut() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getOldValue(2)
	if x.err != nil {
		return x.err
	}
	return setAttr(v0, v1, v2)
}

func (x *call) callMPICommGetAttr() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getCell(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := getAttr(v0, v1, v2)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPITypeGetAttr() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getCell(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := getAttr(v0, v1, v2)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPIWinGetAttr() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getCell(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := getAttr(v0, v1, v2)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPIAttrGet() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(kindKeyval, 1)
	v2 := x.getOldCell(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := getAttr(v0, v1, v2)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPICommDeleteAttr() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(kindKeyval, 1)
	if x.err != nil {
		return x.err
	}
	return deleteAttr(v0, v1)
}

func (x *call) callMPITypeDeleteAttr() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getHandle(kindKeyval, 1)
	if x.err != nil {
		return x.err
	}
	return deleteAttr(v0, v1)
}

func (x *call) callMPIWinDeleteAttr() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getHandle(kindKeyval, 1)
	if x.err != nil {
		return x.err
	}
	return deleteAttr(v0, v1)
}

func (x *call) callMPIAttrDelete() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(kindKeyval, 1)
	if x.err != nil {
		return x.err
	}
	return deleteAttr(v0, v1)
}
