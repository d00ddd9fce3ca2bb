// Code generated from package table. DO NOT EDIT.

package abi

const conversionsChecksum = 0x34b0ddff

var conversionsNames = []string{
	"MPI_Comm_c2f",
	"MPI_Comm_toint",
	"MPI_Comm_f2c",
	"MPI_Comm_fromint",
	"MPI_Errhandler_c2f",
	"MPI_Errhandler_toint",
	"MPI_Errhandler_f2c",
	"MPI_Errhandler_fromint",
	"MPI_File_c2f",
	"MPI_File_toint",
	"MPI_File_f2c",
	"MPI_File_fromint",
	"MPI_Group_c2f",
	"MPI_Group_toint",
	"MPI_Group_f2c",
	"MPI_Group_fromint",
	"MPI_Info_c2f",
	"MPI_Info_toint",
	"MPI_Info_f2c",
	"MPI_Info_fromint",
	"MPI_Message_c2f",
	"MPI_Message_toint",
	"MPI_Message_f2c",
	"MPI_Message_fromint",
	"MPI_Op_c2f",
	"MPI_Op_toint",
	"MPI_Op_f2c",
	"MPI_Op_fromint",
	"MPI_Request_c2f",
	"MPI_Request_toint",
	"MPI_Request_f2c",
	"MPI_Request_fromint",
	"MPI_Session_c2f",
	"MPI_Session_toint",
	"MPI_Session_f2c",
	"MPI_Session_fromint",
	"MPI_Type_c2f",
	"MPI_Type_toint",
	"MPI_Type_f2c",
	"MPI_Type_fromint",
	"MPI_Win_c2f",
	"MPI_Win_toint",
	"MPI_Win_f2c",
	"MPI_Win_fromint",
}

func (x *call) dispatchConversions(number int) error {
	switch number {
	case 0:
		return x.callMPICommC2f()
	case 1:
		return x.callMPICommToint()
	case 2:
		return x.callMPICommF2c()
	case 3:
		return x.callMPICommFromint()
	case 4:
		return x.callMPIErrhandlerC2f()
	case 5:
		return x.callMPIErrhandlerToint()
	case 6:
		return x.callMPIErrhandlerF2c()
	case 7:
		return x.callMPIErrhandlerFromint()
	case 8:
		return x.callMPIFileC2f()
	case 9:
		return x.callMPIFileToint()
	case 10:
		return x.callMPIFileF2c()
	case 11:
		return x.callMPIFileFromint()
	case 12:
		return x.callMPIGroupC2f()
	case 13:
		return x.callMPIGroupToint()
	case 14:
		return x.callMPIGroupF2c()
	case 15:
		return x.callMPIGroupFromint()
	case 16:
		return x.callMPIInfoC2f()
	case 17:
		return x.callMPIInfoToint()
	case 18:
		return x.callMPIInfoF2c()
	case 19:
		return x.callMPIInfoFromint()
	case 20:
		return x.callMPIMessageC2f()
	case 21:
		return x.callMPIMessageToint()
	case 22:
		return x.callMPIMessageF2c()
	case 23:
		return x.callMPIMessageFromint()
	case 24:
		return x.callMPIOpC2f()
	case 25:
		return x.callMPIOpToint()
	case 26:
		return x.callMPIOpF2c()
	case 27:
		return x.callMPIOpFromint()
	case 28:
		return x.callMPIRequestC2f()
	case 29:
		return x.callMPIRequestToint()
	case 30:
		return x.callMPIRequestF2c()
	case 31:
		return x.callMPIRequestFromint()
	case 32:
		return x.callMPISessionC2f()
	case 33:
		return x.callMPISessionToint()
	case 34:
		return x.callMPISessionF2c()
	case 35:
		return x.callMPISessionFromint()
	case 36:
		return x.callMPITypeC2f()
	case 37:
		return x.callMPITypeToint()
	case 38:
		return x.callMPITypeF2c()
	case 39:
		return x.callMPITypeFromint()
	case 40:
		return x.callMPIWinC2f()
	case 41:
		return x.callMPIWinToint()
	case 42:
		return x.callMPIWinF2c()
	case 43:
		return x.callMPIWinFromint()
	}
	return errUnsupported
}

func (x *call) callMPICommC2f() error {
	v0 := x.getHandle(kindComm, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindComm.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPICommToint() error {
	v0 := x.getHandle(kindComm, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindComm.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPICommF2c() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindComm.fromInt(v0)
	x.setHandle(kindComm, 1, v1)
	return err
}

func (x *call) callMPICommFromint() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindComm.fromInt(v0)
	x.setHandle(kindComm, 1, v1)
	return err
}

func (x *call) callMPIErrhandlerC2f() error {
	v0 := x.getHandle(kindErrhandler, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindErrhandler.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIErrhandlerToint() error {
	v0 := x.getHandle(kindErrhandler, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindErrhandler.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIErrhandlerF2c() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindErrhandler.fromInt(v0)
	x.setHandle(kindErrhandler, 1, v1)
	return err
}

func (x *call) callMPIErrhandlerFromint() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindErrhandler.fromInt(v0)
	x.setHandle(kindErrhandler, 1, v1)
	return err
}

func (x *call) callMPIFileC2f() error {
	v0 := x.getHandle(kindFile, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindFile.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIFileToint() error {
	v0 := x.getHandle(kindFile, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindFile.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIFileF2c() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindFile.fromInt(v0)
	x.setHandle(kindFile, 1, v1)
	return err
}

func (x *call) callMPIFileFromint() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindFile.fromInt(v0)
	x.setHandle(kindFile, 1, v1)
	return err
}

func (x *call) callMPIGroupC2f() error {
	v0 := x.getHandle(kindGroup, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindGroup.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIGroupToint() error {
	v0 := x.getHandle(kindGroup, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindGroup.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIGroupF2c() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindGroup.fromInt(v0)
	x.setHandle(kindGroup, 1, v1)
	return err
}

func (x *call) callMPIGroupFromint() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindGroup.fromInt(v0)
	x.setHandle(kindGroup, 1, v1)
	return err
}

func (x *call) callMPIInfoC2f() error {
	v0 := x.getHandle(kindInfo, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindInfo.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIInfoToint() error {
	v0 := x.getHandle(kindInfo, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindInfo.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIInfoF2c() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindInfo.fromInt(v0)
	x.setHandle(kindInfo, 1, v1)
	return err
}

func (x *call) callMPIInfoFromint() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindInfo.fromInt(v0)
	x.setHandle(kindInfo, 1, v1)
	return err
}

func (x *call) callMPIMessageC2f() error {
	v0 := x.getHandle(kindMessage, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindMessage.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIMessageToint() error {
	v0 := x.getHandle(kindMessage, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindMessage.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIMessageF2c() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindMessage.fromInt(v0)
	x.setHandle(kindMessage, 1, v1)
	return err
}

func (x *call) callMPIMessageFromint() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindMessage.fromInt(v0)
	x.setHandle(kindMessage, 1, v1)
	return err
}

func (x *call) callMPIOpC2f() error {
	v0 := x.getHandle(kindOp, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindOp.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIOpToint() error {
	v0 := x.getHandle(kindOp, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindOp.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIOpF2c() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindOp.fromInt(v0)
	x.setHandle(kindOp, 1, v1)
	return err
}

func (x *call) callMPIOpFromint() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindOp.fromInt(v0)
	x.setHandle(kindOp, 1, v1)
	return err
}

func (x *call) callMPIRequestC2f() error {
	v0 := x.getHandle(kindRequest, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindRequest.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIRequestToint() error {
	v0 := x.getHandle(kindRequest, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindRequest.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIRequestF2c() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindRequest.fromInt(v0)
	x.setHandle(kindRequest, 1, v1)
	return err
}

func (x *call) callMPIRequestFromint() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindRequest.fromInt(v0)
	x.setHandle(kindRequest, 1, v1)
	return err
}

func (x *call) callMPISessionC2f() error {
	v0 := x.getHandle(kindSession, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindSession.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPISessionToint() error {
	v0 := x.getHandle(kindSession, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindSession.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPISessionF2c() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindSession.fromInt(v0)
	x.setHandle(kindSession, 1, v1)
	return err
}

func (x *call) callMPISessionFromint() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindSession.fromInt(v0)
	x.setHandle(kindSession, 1, v1)
	return err
}

func (x *call) callMPITypeC2f() error {
	v0 := x.getHandle(kindType, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindType.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPITypeToint() error {
	v0 := x.getHandle(kindType, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindType.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPITypeF2c() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindType.fromInt(v0)
	x.setHandle(kindType, 1, v1)
	return err
}

func (x *call) callMPITypeFromint() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindType.fromInt(v0)
	x.setHandle(kindType, 1, v1)
	return err
}

func (x *call) callMPIWinC2f() error {
	v0 := x.getHandle(kindWin, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindWin.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIWinToint() error {
	v0 := x.getHandle(kindWin, 0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindWin.toInt(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIWinF2c() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindWin.fromInt(v0)
	x.setHandle(kindWin, 1, v1)
	return err
}

func (x *call) callMPIWinFromint() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := kindWin.fromInt(v0)
	x.setHandle(kindWin, 1, v1)
	return err
}
