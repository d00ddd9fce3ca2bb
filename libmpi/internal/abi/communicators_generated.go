// Code generated from package table. DO NOT EDIT.

package abi

const communicatorsChecksum = 0x4586c622

var communicatorsNames = []string{
	"MPI_Group_size",
	"MPI_Group_rank",
	"MPI_Group_incl",
	"MPI_Group_excl",
	"MPI_Group_range_incl",
	"MPI_Group_range_excl",
	"MPI_Group_union",
	"MPI_Group_intersection",
	"MPI_Group_difference",
	"MPI_Group_translate_ranks",
	"MPI_Group_compare",
	"MPI_Group_free",
	"MPI_Comm_rank",
	"MPI_Comm_size",
	"MPI_Comm_group",
	"MPI_Comm_compare",
	"MPI_Comm_dup",
	"MPI_Comm_dup_with_info",
	"MPI_Comm_idup",
	"MPI_Comm_idup_with_info",
	"MPI_Comm_split",
	"MPI_Comm_split_type",
	"MPI_Comm_create",
	"MPI_Comm_create_group",
	"MPI_Comm_create_from_group",
	"MPI_Comm_free",
	"MPI_Comm_disconnect",
	"MPI_Comm_test_inter",
	"MPI_Comm_remote_size",
	"MPI_Comm_remote_group",
	"MPI_Intercomm_create",
	"MPI_Intercomm_create_from_groups",
	"MPI_Intercomm_merge",
	"MPI_Comm_set_name",
	"MPI_Comm_get_name",
	"MPI_Comm_set_info",
	"MPI_Comm_get_info",
	"MPIX_Comm_revoke",
	"MPIX_Comm_is_revoked",
	"MPIX_Comm_iagree",
	"MPIX_Comm_ack_failed",
	"MPIX_Comm_shrink",
	"MPIX_Comm_agree",
	"MPIX_Comm_get_failed",
	"MPIX_Comm_failure_ack",
	"MPIX_Comm_failure_get_acked",
	"GOMPI_Port",
	"GOMPI_Facet",
	"GOMPI_Facet_count",
	"GOMPI_Facet_size",
	"GOMPI_Port_rank",
	"GOMPI_Intercomm",
	"GOMPI_Next_facet",
}

func (x *call) dispatchCommunicators(number int) error {
	switch number {
	case 0:
		return x.callMPIGroupSize()
	case 1:
		return x.callMPIGroupRank()
	case 2:
		return x.callMPIGroupIncl()
	case 3:
		return x.callMPIGroupExcl()
	case 4:
		return x.callMPIGroupRangeIncl()
	case 5:
		return x.callMPIGroupRangeExcl()
	case 6:
		return x.callMPIGroupUnion()
	case 7:
		return x.callMPIGroupIntersection()
	case 8:
		return x.callMPIGroupDifference()
	case 9:
		return x.callMPIGroupTranslateRanks()
	case 10:
		return x.callMPIGroupCompare()
	case 11:
		return x.callMPIGroupFree()
	case 12:
		return x.callMPICommRank()
	case 13:
		return x.callMPICommSize()
	case 14:
		return x.callMPICommGroup()
	case 15:
		return x.callMPICommCompare()
	case 16:
		return x.callMPICommDup()
	case 17:
		return x.callMPICommDupWithInfo()
	case 18:
		return x.callMPICommIdup()
	case 19:
		return x.callMPICommIdupWithInfo()
	case 20:
		return x.callMPICommSplit()
	case 21:
		return x.callMPICommSplitType()
	case 22:
		return x.callMPICommCreate()
	case 23:
		return x.callMPICommCreateGroup()
	case 24:
		return x.callMPICommCreateFromGroup()
	case 25:
		return x.callMPICommFree()
	case 26:
		return x.callMPICommDisconnect()
	case 27:
		return x.callMPICommTestInter()
	case 28:
		return x.callMPICommRemoteSize()
	case 29:
		return x.callMPICommRemoteGroup()
	case 30:
		return x.callMPIIntercommCreate()
	case 31:
		return x.callMPIIntercommCreateFromGroups()
	case 32:
		return x.callMPIIntercommMerge()
	case 33:
		return x.callMPICommSetName()
	case 34:
		return x.callMPICommGetName()
	case 35:
		return x.callMPICommSetInfo()
	case 36:
		return x.callMPICommGetInfo()
	case 37:
		return x.callMPIXCommRevoke()
	case 38:
		return x.callMPIXCommIsRevoked()
	case 39:
		return x.callMPIXCommIagree()
	case 40:
		return x.callMPIXCommAckFailed()
	case 41:
		return x.callMPIXCommShrink()
	case 42:
		return x.callMPIXCommAgree()
	case 43:
		return x.callMPIXCommGetFailed()
	case 44:
		return x.callMPIXCommFailureAck()
	case 45:
		return x.callMPIXCommFailureGetAcked()
	case 46:
		return x.callGOMPIPort()
	case 47:
		return x.callGOMPIFacet()
	case 48:
		return x.callGOMPIFacetCount()
	case 49:
		return x.callGOMPIFacetSize()
	case 50:
		return x.callGOMPIPortRank()
	case 51:
		return x.callGOMPIIntercomm()
	case 52:
		return x.callGOMPINextFacet()
	}
	return errUnsupported
}

func (x *call) callMPIGroupSize() error {
	x.needRunning()
	v0 := x.getGroup(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiGroupSize(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIGroupRank() error {
	x.needRunning()
	v0 := x.getGroup(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiGroupRank(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIGroupIncl() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getList(1)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGroupIncl(v0, v1)
	x.setHandle(kindGroup, 3, v2)
	return err
}

func (x *call) callMPIGroupExcl() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getList(1)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGroupExcl(v0, v1)
	x.setHandle(kindGroup, 3, v2)
	return err
}

func (x *call) callMPIGroupRangeIncl() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getInt(1)
	v2 := x.getInts(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiGroupRangeIncl(v0, v1, v2)
	x.setHandle(kindGroup, 3, v3)
	return err
}

func (x *call) callMPIGroupRangeExcl() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getInt(1)
	v2 := x.getInts(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiGroupRangeExcl(v0, v1, v2)
	x.setHandle(kindGroup, 3, v3)
	return err
}

func (x *call) callMPIGroupUnion() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getGroup(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGroupUnion(v0, v1)
	x.setHandle(kindGroup, 2, v2)
	return err
}

func (x *call) callMPIGroupIntersection() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getGroup(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGroupIntersection(v0, v1)
	x.setHandle(kindGroup, 2, v2)
	return err
}

func (x *call) callMPIGroupDifference() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getGroup(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGroupDifference(v0, v1)
	x.setHandle(kindGroup, 2, v2)
	return err
}

func (x *call) callMPIGroupTranslateRanks() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getList(1)
	v2 := x.getGroup(3)
	v3 := x.getInts(4)
	if x.err != nil {
		return x.err
	}
	return mpiGroupTranslateRanks(v0, v1, v2, v3)
}

func (x *call) callMPIGroupCompare() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getGroup(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGroupCompare(v0, v1)
	x.setInt(2, v2)
	return err
}

func (x *call) callMPIGroupFree() error {
	x.needRunning()
	postRecorded()
	v0 := x.getSlot(kindGroup, 0)
	if x.err != nil {
		return x.err
	}
	err := mpiGroupFree(&v0.handle)
	x.setSlot(kindGroup, 0, v0)
	return err
}

func (x *call) callMPICommRank() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiCommRank(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPICommSize() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiCommSize(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPICommGroup() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiCommGroup(v0)
	x.setHandle(kindGroup, 1, v1)
	return err
}

func (x *call) callMPICommCompare() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getComm(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiCommCompare(v0, v1)
	x.setInt(2, v2)
	return err
}

func (x *call) callMPICommDup() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiCommDup(v0)
	x.setHandle(kindComm, 1, v1)
	return err
}

func (x *call) callMPICommDupWithInfo() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getHints(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiCommDupWithInfo(v0, v1)
	x.setHandle(kindComm, 2, v2)
	return err
}

func (x *call) callMPICommIdup() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, v2, err := mpiCommIdup(v0)
	x.setHandle(kindComm, 1, v1)
	x.setHandle(kindRequest, 2, v2)
	return err
}

func (x *call) callMPICommIdupWithInfo() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getHints(1)
	x.needPointer(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v2, v3, err := mpiCommIdupWithInfo(v0, v1)
	x.setHandle(kindComm, 2, v2)
	x.setHandle(kindRequest, 3, v3)
	return err
}

func (x *call) callMPICommSplit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getInt(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiCommSplit(v0, v1, v2)
	x.setHandle(kindComm, 3, v3)
	return err
}

func (x *call) callMPICommSplitType() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getInt(2)
	v3 := x.getHints(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiCommSplitType(v0, v1, v2, v3)
	x.setHandle(kindComm, 4, v4)
	return err
}

func (x *call) callMPICommCreate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getGroup(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiCommCreate(v0, v1)
	x.setHandle(kindComm, 2, v2)
	return err
}

func (x *call) callMPICommCreateGroup() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getGroup(1)
	v2 := x.getInt(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiCommCreateGroup(v0, v1, v2)
	x.setHandle(kindComm, 3, v3)
	return err
}

func (x *call) callMPICommCreateFromGroup() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getString(1, 5)
	v2 := x.getHints(2)
	v3 := x.getErrhandler(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiCommCreateFromGroup(v0, v1, v2, v3)
	x.setHandle(kindComm, 4, v4)
	return err
}

func (x *call) callMPICommFree() error {
	x.needRunning()
	postRecorded()
	v0 := x.getSlot(kindComm, 0)
	if x.err != nil {
		return x.err
	}
	err := mpiCommFree(&v0.handle)
	x.setSlot(kindComm, 0, v0)
	return err
}

func (x *call) callMPICommDisconnect() error {
	x.needRunning()
	postRecorded()
	v0 := x.getSlot(kindComm, 0)
	if x.err != nil {
		return x.err
	}
	err := mpiCommDisconnect(&v0.handle)
	x.setSlot(kindComm, 0, v0)
	return err
}

func (x *call) callMPICommTestInter() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiCommTestInter(v0)
	x.setBool(1, v1)
	return err
}

func (x *call) callMPICommRemoteSize() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiCommRemoteSize(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPICommRemoteGroup() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiCommRemoteGroup(v0)
	x.setHandle(kindGroup, 1, v1)
	return err
}

func (x *call) callMPIIntercommCreate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getHandle(kindComm, 2)
	v3 := x.getInt(3)
	v4 := x.getInt(4)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiIntercommCreate(v0, v1, v2, v3, v4)
	x.setHandle(kindComm, 5, v5)
	return err
}

func (x *call) callMPIIntercommCreateFromGroups() error {
	x.needRunning()
	postRecorded()
	v0 := x.getGroup(0)
	v1 := x.getInt(1)
	v2 := x.getHandle(kindGroup, 2)
	v3 := x.getInt(3)
	v4 := x.getString(4, 8)
	v5 := x.getHints(5)
	v6 := x.getErrhandler(6)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v7, err := mpiIntercommCreateFromGroups(v0, v1, v2, v3, v4, v5, v6)
	x.setHandle(kindComm, 7, v7)
	return err
}

func (x *call) callMPIIntercommMerge() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getBool(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiIntercommMerge(v0, v1)
	x.setHandle(kindComm, 2, v2)
	return err
}

func (x *call) callMPICommSetName() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getString(1, 2)
	if x.err != nil {
		return x.err
	}
	return setName(v0, v1)
}

func (x *call) callMPICommGetName() error {
	x.needRunning()
	v0 := x.getHandle(kindComm, 0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, err := comms.nameOf(v0)
	x.setText(1, 3, v1)
	return err
}

func (x *call) callMPICommSetInfo() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getHints(1)
	if x.err != nil {
		return x.err
	}
	return setHints(v0, v1)
}

func (x *call) callMPICommGetInfo() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := hintsInUse(v0)
	x.setHandle(kindInfo, 1, v1)
	return err
}

func (x *call) callMPIXCommRevoke() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	if x.err != nil {
		return x.err
	}
	return mpixCommRevoke(v0)
}

func (x *call) callMPIXCommIsRevoked() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpixCommIsRevoked(v0)
	x.setBool(1, v1)
	return err
}

func (x *call) callMPIXCommIagree() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInts(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpixCommIagree(v0, v1)
	x.setHandle(kindRequest, 2, v2)
	return err
}

func (x *call) callMPIXCommAckFailed() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpixCommAckFailed(v0, v1)
	x.setInt(2, v2)
	return err
}

func (x *call) callMPIXCommShrink() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpixCommShrink(v0)
	x.setHandle(kindComm, 1, v1)
	return err
}

func (x *call) callMPIXCommAgree() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInts(1)
	if x.err != nil {
		return x.err
	}
	return mpixCommAgree(v0, v1)
}

func (x *call) callMPIXCommGetFailed() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpixCommGetFailed(v0)
	x.setHandle(kindGroup, 1, v1)
	return err
}

func (x *call) callMPIXCommFailureAck() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	if x.err != nil {
		return x.err
	}
	return mpixCommFailureAck(v0)
}

func (x *call) callMPIXCommFailureGetAcked() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpixCommFailureGetAcked(v0)
	x.setHandle(kindGroup, 1, v1)
	return err
}

func (x *call) callGOMPIPort() error {
	x.needRunning()
	postRecorded()
	v0 := x.getString(0, 2)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := gompiPort(v0)
	x.setHandle(kindComm, 1, v1)
	return err
}

func (x *call) callGOMPIFacet() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := gompiFacet(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callGOMPIFacetCount() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := gompiFacetCount(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callGOMPIFacetSize() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := gompiFacetSize(v0, v1)
	x.setInt(2, v2)
	return err
}

func (x *call) callGOMPIPortRank() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getInt(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := gompiPortRank(v0, v1, v2)
	x.setInt(3, v3)
	return err
}

func (x *call) callGOMPIIntercomm() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := gompiIntercomm(v0, v1)
	x.setHandle(kindComm, 2, v2)
	return err
}

func (x *call) callGOMPINextFacet() error {
	x.needRunning()
	postRecorded()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := gompiNextFacet()
	x.setHandle(kindComm, 0, v0)
	return err
}
