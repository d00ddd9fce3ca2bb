// Code generated from package table. DO NOT EDIT.

package abi

const collectivesChecksum = 0xab8089e4

var collectivesNames = []string{
	"MPI_Barrier",
	"MPI_Ibarrier",
	"MPI_Barrier_init",
	"MPI_Bcast",
	"MPI_Bcast_c",
	"MPI_Ibcast",
	"MPI_Ibcast_c",
	"MPI_Bcast_init",
	"MPI_Bcast_init_c",
	"MPI_Gather",
	"MPI_Gather_c",
	"MPI_Igather",
	"MPI_Igather_c",
	"MPI_Gather_init",
	"MPI_Gather_init_c",
	"MPI_Gatherv",
	"MPI_Gatherv_c",
	"MPI_Igatherv",
	"MPI_Igatherv_c",
	"MPI_Gatherv_init",
	"MPI_Gatherv_init_c",
	"MPI_Scatter",
	"MPI_Scatter_c",
	"MPI_Iscatter",
	"MPI_Iscatter_c",
	"MPI_Scatter_init",
	"MPI_Scatter_init_c",
	"MPI_Scatterv",
	"MPI_Scatterv_c",
	"MPI_Iscatterv",
	"MPI_Iscatterv_c",
	"MPI_Scatterv_init",
	"MPI_Scatterv_init_c",
	"MPI_Allgather",
	"MPI_Allgather_c",
	"MPI_Iallgather",
	"MPI_Iallgather_c",
	"MPI_Allgather_init",
	"MPI_Allgather_init_c",
	"MPI_Allgatherv",
	"MPI_Allgatherv_c",
	"MPI_Iallgatherv",
	"MPI_Iallgatherv_c",
	"MPI_Allgatherv_init",
	"MPI_Allgatherv_init_c",
	"MPI_Alltoall",
	"MPI_Alltoall_c",
	"MPI_Ialltoall",
	"MPI_Ialltoall_c",
	"MPI_Alltoall_init",
	"MPI_Alltoall_init_c",
	"MPI_Alltoallv",
	"MPI_Alltoallv_c",
	"MPI_Ialltoallv",
	"MPI_Ialltoallv_c",
	"MPI_Alltoallv_init",
	"MPI_Alltoallv_init_c",
	"MPI_Alltoallw",
	"MPI_Alltoallw_c",
	"MPI_Ialltoallw",
	"MPI_Ialltoallw_c",
	"MPI_Alltoallw_init",
	"MPI_Alltoallw_init_c",
	"MPI_Reduce",
	"MPI_Reduce_c",
	"MPI_Ireduce",
	"MPI_Ireduce_c",
	"MPI_Reduce_init",
	"MPI_Reduce_init_c",
	"MPI_Allreduce",
	"MPI_Allreduce_c",
	"MPI_Iallreduce",
	"MPI_Iallreduce_c",
	"MPI_Allreduce_init",
	"MPI_Allreduce_init_c",
	"MPI_Reduce_scatter_block",
	"MPI_Reduce_scatter_block_c",
	"MPI_Ireduce_scatter_block",
	"MPI_Ireduce_scatter_block_c",
	"MPI_Reduce_scatter_block_init",
	"MPI_Reduce_scatter_block_init_c",
	"MPI_Reduce_scatter",
	"MPI_Reduce_scatter_c",
	"MPI_Ireduce_scatter",
	"MPI_Ireduce_scatter_c",
	"MPI_Reduce_scatter_init",
	"MPI_Reduce_scatter_init_c",
	"MPI_Scan",
	"MPI_Scan_c",
	"MPI_Iscan",
	"MPI_Iscan_c",
	"MPI_Scan_init",
	"MPI_Scan_init_c",
	"MPI_Exscan",
	"MPI_Exscan_c",
	"MPI_Iexscan",
	"MPI_Iexscan_c",
	"MPI_Exscan_init",
	"MPI_Exscan_init_c",
	"MPI_Neighbor_allgather",
	"MPI_Neighbor_allgather_c",
	"MPI_Ineighbor_allgather",
	"MPI_Ineighbor_allgather_c",
	"MPI_Neighbor_allgather_init",
	"MPI_Neighbor_allgather_init_c",
	"MPI_Neighbor_allgatherv",
	"MPI_Neighbor_allgatherv_c",
	"MPI_Ineighbor_allgatherv",
	"MPI_Ineighbor_allgatherv_c",
	"MPI_Neighbor_allgatherv_init",
	"MPI_Neighbor_allgatherv_init_c",
	"MPI_Neighbor_alltoall",
	"MPI_Neighbor_alltoall_c",
	"MPI_Ineighbor_alltoall",
	"MPI_Ineighbor_alltoall_c",
	"MPI_Neighbor_alltoall_init",
	"MPI_Neighbor_alltoall_init_c",
	"MPI_Neighbor_alltoallv",
	"MPI_Neighbor_alltoallv_c",
	"MPI_Ineighbor_alltoallv",
	"MPI_Ineighbor_alltoallv_c",
	"MPI_Neighbor_alltoallv_init",
	"MPI_Neighbor_alltoallv_init_c",
	"MPI_Neighbor_alltoallw",
	"MPI_Neighbor_alltoallw_c",
	"MPI_Ineighbor_alltoallw",
	"MPI_Ineighbor_alltoallw_c",
	"MPI_Neighbor_alltoallw_init",
	"MPI_Neighbor_alltoallw_init_c",
	"MPI_Reduce_local",
	"MPI_Reduce_local_c",
	"MPI_Op_create",
	"MPI_Op_create_c",
	"MPI_Op_free",
	"MPI_Op_commutative",
}

func (x *call) dispatchCollectives(number int) error {
	switch number {
	case 0:
		return x.callMPIBarrier()
	case 1:
		return x.callMPIIbarrier()
	case 2:
		return x.callMPIBarrierInit()
	case 3:
		return x.callMPIBcast()
	case 4:
		x.wide = true
		return x.callMPIBcast()
	case 5:
		return x.callMPIIbcast()
	case 6:
		x.wide = true
		return x.callMPIIbcast()
	case 7:
		return x.callMPIBcastInit()
	case 8:
		x.wide = true
		return x.callMPIBcastInit()
	case 9:
		return x.callMPIGather()
	case 10:
		x.wide = true
		return x.callMPIGather()
	case 11:
		return x.callMPIIgather()
	case 12:
		x.wide = true
		return x.callMPIIgather()
	case 13:
		return x.callMPIGatherInit()
	case 14:
		x.wide = true
		return x.callMPIGatherInit()
	case 15:
		return x.callMPIGatherv()
	case 16:
		x.wide = true
		return x.callMPIGatherv()
	case 17:
		return x.callMPIIgatherv()
	case 18:
		x.wide = true
		return x.callMPIIgatherv()
	case 19:
		return x.callMPIGathervInit()
	case 20:
		x.wide = true
		return x.callMPIGathervInit()
	case 21:
		return x.callMPIScatter()
	case 22:
		x.wide = true
		return x.callMPIScatter()
	case 23:
		return x.callMPIIscatter()
	case 24:
		x.wide = true
		return x.callMPIIscatter()
	case 25:
		return x.callMPIScatterInit()
	case 26:
		x.wide = true
		return x.callMPIScatterInit()
	case 27:
		return x.callMPIScatterv()
	case 28:
		x.wide = true
		return x.callMPIScatterv()
	case 29:
		return x.callMPIIscatterv()
	case 30:
		x.wide = true
		return x.callMPIIscatterv()
	case 31:
		return x.callMPIScattervInit()
	case 32:
		x.wide = true
		return x.callMPIScattervInit()
	case 33:
		return x.callMPIAllgather()
	case 34:
		x.wide = true
		return x.callMPIAllgather()
	case 35:
		return x.callMPIIallgather()
	case 36:
		x.wide = true
		return x.callMPIIallgather()
	case 37:
		return x.callMPIAllgatherInit()
	case 38:
		x.wide = true
		return x.callMPIAllgatherInit()
	case 39:
		return x.callMPIAllgatherv()
	case 40:
		x.wide = true
		return x.callMPIAllgatherv()
	case 41:
		return x.callMPIIallgatherv()
	case 42:
		x.wide = true
		return x.callMPIIallgatherv()
	case 43:
		return x.callMPIAllgathervInit()
	case 44:
		x.wide = true
		return x.callMPIAllgathervInit()
	case 45:
		return x.callMPIAlltoall()
	case 46:
		x.wide = true
		return x.callMPIAlltoall()
	case 47:
		return x.callMPIIalltoall()
	case 48:
		x.wide = true
		return x.callMPIIalltoall()
	case 49:
		return x.callMPIAlltoallInit()
	case 50:
		x.wide = true
		return x.callMPIAlltoallInit()
	case 51:
		return x.callMPIAlltoallv()
	case 52:
		x.wide = true
		return x.callMPIAlltoallv()
	case 53:
		return x.callMPIIalltoallv()
	case 54:
		x.wide = true
		return x.callMPIIalltoallv()
	case 55:
		return x.callMPIAlltoallvInit()
	case 56:
		x.wide = true
		return x.callMPIAlltoallvInit()
	case 57:
		return x.callMPIAlltoallw()
	case 58:
		x.wide = true
		return x.callMPIAlltoallw()
	case 59:
		return x.callMPIIalltoallw()
	case 60:
		x.wide = true
		return x.callMPIIalltoallw()
	case 61:
		return x.callMPIAlltoallwInit()
	case 62:
		x.wide = true
		return x.callMPIAlltoallwInit()
	case 63:
		return x.callMPIReduce()
	case 64:
		x.wide = true
		return x.callMPIReduce()
	case 65:
		return x.callMPIIreduce()
	case 66:
		x.wide = true
		return x.callMPIIreduce()
	case 67:
		return x.callMPIReduceInit()
	case 68:
		x.wide = true
		return x.callMPIReduceInit()
	case 69:
		return x.callMPIAllreduce()
	case 70:
		x.wide = true
		return x.callMPIAllreduce()
	case 71:
		return x.callMPIIallreduce()
	case 72:
		x.wide = true
		return x.callMPIIallreduce()
	case 73:
		return x.callMPIAllreduceInit()
	case 74:
		x.wide = true
		return x.callMPIAllreduceInit()
	case 75:
		return x.callMPIReduceScatterBlock()
	case 76:
		x.wide = true
		return x.callMPIReduceScatterBlock()
	case 77:
		return x.callMPIIreduceScatterBlock()
	case 78:
		x.wide = true
		return x.callMPIIreduceScatterBlock()
	case 79:
		return x.callMPIReduceScatterBlockInit()
	case 80:
		x.wide = true
		return x.callMPIReduceScatterBlockInit()
	case 81:
		return x.callMPIReduceScatter()
	case 82:
		x.wide = true
		return x.callMPIReduceScatter()
	case 83:
		return x.callMPIIreduceScatter()
	case 84:
		x.wide = true
		return x.callMPIIreduceScatter()
	case 85:
		return x.callMPIReduceScatterInit()
	case 86:
		x.wide = true
		return x.callMPIReduceScatterInit()
	case 87:
		return x.callMPIScan()
	case 88:
		x.wide = true
		return x.callMPIScan()
	case 89:
		return x.callMPIIscan()
	case 90:
		x.wide = true
		return x.callMPIIscan()
	case 91:
		return x.callMPIScanInit()
	case 92:
		x.wide = true
		return x.callMPIScanInit()
	case 93:
		return x.callMPIExscan()
	case 94:
		x.wide = true
		return x.callMPIExscan()
	case 95:
		return x.callMPIIexscan()
	case 96:
		x.wide = true
		return x.callMPIIexscan()
	case 97:
		return x.callMPIExscanInit()
	case 98:
		x.wide = true
		return x.callMPIExscanInit()
	case 99:
		return x.callMPINeighborAllgather()
	case 100:
		x.wide = true
		return x.callMPINeighborAllgather()
	case 101:
		return x.callMPIIneighborAllgather()
	case 102:
		x.wide = true
		return x.callMPIIneighborAllgather()
	case 103:
		return x.callMPINeighborAllgatherInit()
	case 104:
		x.wide = true
		return x.callMPINeighborAllgatherInit()
	case 105:
		return x.callMPINeighborAllgatherv()
	case 106:
		x.wide = true
		return x.callMPINeighborAllgatherv()
	case 107:
		return x.callMPIIneighborAllgatherv()
	case 108:
		x.wide = true
		return x.callMPIIneighborAllgatherv()
	case 109:
		return x.callMPINeighborAllgathervInit()
	case 110:
		x.wide = true
		return x.callMPINeighborAllgathervInit()
	case 111:
		return x.callMPINeighborAlltoall()
	case 112:
		x.wide = true
		return x.callMPINeighborAlltoall()
	case 113:
		return x.callMPIIneighborAlltoall()
	case 114:
		x.wide = true
		return x.callMPIIneighborAlltoall()
	case 115:
		return x.callMPINeighborAlltoallInit()
	case 116:
		x.wide = true
		return x.callMPINeighborAlltoallInit()
	case 117:
		return x.callMPINeighborAlltoallv()
	case 118:
		x.wide = true
		return x.callMPINeighborAlltoallv()
	case 119:
		return x.callMPIIneighborAlltoallv()
	case 120:
		x.wide = true
		return x.callMPIIneighborAlltoallv()
	case 121:
		return x.callMPINeighborAlltoallvInit()
	case 122:
		x.wide = true
		return x.callMPINeighborAlltoallvInit()
	case 123:
		return x.callMPINeighborAlltoallw()
	case 124:
		x.wide = true
		return x.callMPINeighborAlltoallw()
	case 125:
		return x.callMPIIneighborAlltoallw()
	case 126:
		x.wide = true
		return x.callMPIIneighborAlltoallw()
	case 127:
		return x.callMPINeighborAlltoallwInit()
	case 128:
		x.wide = true
		return x.callMPINeighborAlltoallwInit()
	case 129:
		return x.callMPIReduceLocal()
	case 130:
		x.wide = true
		return x.callMPIReduceLocal()
	case 131:
		return x.callMPIOpCreate()
	case 132:
		x.wide = true
		return x.callMPIOpCreate()
	case 133:
		return x.callMPIOpFree()
	case 134:
		return x.callMPIOpCommutative()
	}
	return errUnsupported
}

func (x *call) callMPIBarrier() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	if x.err != nil {
		return x.err
	}
	return mpiBarrier(v0).wait()
}

func (x *call) callMPIIbarrier() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiBarrier(v0).start()
	x.setHandle(kindRequest, 1, v1)
	return err
}

func (x *call) callMPIBarrierInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiBarrier(v0).prepare()
	x.setHandle(kindRequest, 2, v2)
	return err
}

func (x *call) callMPIBcast() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getRank(3)
	v2 := x.getComm(4)
	if x.err != nil {
		return x.err
	}
	return mpiBcast(v0, v1, v2).wait()
}

func (x *call) callMPIIbcast() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getRank(3)
	v2 := x.getComm(4)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiBcast(v0, v1, v2).start()
	x.setHandle(kindRequest, 5, v3)
	return err
}

func (x *call) callMPIBcastInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getRank(3)
	v2 := x.getComm(4)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiBcast(v0, v1, v2).prepare()
	x.setHandle(kindRequest, 6, v4)
	return err
}

func (x *call) callMPIGather() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getRank(6)
	v3 := x.getComm(7)
	if x.err != nil {
		return x.err
	}
	return mpiGather(v0, v1, v2, v3).wait()
}

func (x *call) callMPIIgather() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getRank(6)
	v3 := x.getComm(7)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiGather(v0, v1, v2, v3).start()
	x.setHandle(kindRequest, 8, v4)
	return err
}

func (x *call) callMPIGatherInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getRank(6)
	v3 := x.getComm(7)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiGather(v0, v1, v2, v3).prepare()
	x.setHandle(kindRequest, 9, v5)
	return err
}

func (x *call) callMPIGatherv() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getRank(7)
	v3 := x.getComm(8)
	if x.err != nil {
		return x.err
	}
	return mpiGatherv(v0, v1, v2, v3).wait()
}

func (x *call) callMPIIgatherv() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getRank(7)
	v3 := x.getComm(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiGatherv(v0, v1, v2, v3).start()
	x.setHandle(kindRequest, 9, v4)
	return err
}

func (x *call) callMPIGathervInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getRank(7)
	v3 := x.getComm(8)
	x.needPointer(10)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiGatherv(v0, v1, v2, v3).prepare()
	x.setHandle(kindRequest, 10, v5)
	return err
}

func (x *call) callMPIScatter() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getRank(6)
	v3 := x.getComm(7)
	if x.err != nil {
		return x.err
	}
	return mpiScatter(v0, v1, v2, v3).wait()
}

func (x *call) callMPIIscatter() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getRank(6)
	v3 := x.getComm(7)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiScatter(v0, v1, v2, v3).start()
	x.setHandle(kindRequest, 8, v4)
	return err
}

func (x *call) callMPIScatterInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getRank(6)
	v3 := x.getComm(7)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiScatter(v0, v1, v2, v3).prepare()
	x.setHandle(kindRequest, 9, v5)
	return err
}

func (x *call) callMPIScatterv() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShares(0)
	v1 := x.getShare(4)
	v2 := x.getRank(7)
	v3 := x.getComm(8)
	if x.err != nil {
		return x.err
	}
	return mpiScatterv(v0, v1, v2, v3).wait()
}

func (x *call) callMPIIscatterv() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShares(0)
	v1 := x.getShare(4)
	v2 := x.getRank(7)
	v3 := x.getComm(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiScatterv(v0, v1, v2, v3).start()
	x.setHandle(kindRequest, 9, v4)
	return err
}

func (x *call) callMPIScattervInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShares(0)
	v1 := x.getShare(4)
	v2 := x.getRank(7)
	v3 := x.getComm(8)
	x.needPointer(10)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiScatterv(v0, v1, v2, v3).prepare()
	x.setHandle(kindRequest, 10, v5)
	return err
}

func (x *call) callMPIAllgather() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	if x.err != nil {
		return x.err
	}
	return mpiAllgather(v0, v1, v2).wait()
}

func (x *call) callMPIIallgather() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiAllgather(v0, v1, v2).start()
	x.setHandle(kindRequest, 7, v3)
	return err
}

func (x *call) callMPIAllgatherInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiAllgather(v0, v1, v2).prepare()
	x.setHandle(kindRequest, 8, v4)
	return err
}

func (x *call) callMPIAllgatherv() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getComm(7)
	if x.err != nil {
		return x.err
	}
	return mpiAllgatherv(v0, v1, v2).wait()
}

func (x *call) callMPIIallgatherv() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getComm(7)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiAllgatherv(v0, v1, v2).start()
	x.setHandle(kindRequest, 8, v3)
	return err
}

func (x *call) callMPIAllgathervInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getComm(7)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiAllgatherv(v0, v1, v2).prepare()
	x.setHandle(kindRequest, 9, v4)
	return err
}

func (x *call) callMPIAlltoall() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	if x.err != nil {
		return x.err
	}
	return mpiAlltoall(v0, v1, v2).wait()
}

func (x *call) callMPIIalltoall() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiAlltoall(v0, v1, v2).start()
	x.setHandle(kindRequest, 7, v3)
	return err
}

func (x *call) callMPIAlltoallInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiAlltoall(v0, v1, v2).prepare()
	x.setHandle(kindRequest, 8, v4)
	return err
}

func (x *call) callMPIAlltoallv() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShares(0)
	v1 := x.getShares(4)
	v2 := x.getComm(8)
	if x.err != nil {
		return x.err
	}
	return mpiAlltoallv(v0, v1, v2).wait()
}

func (x *call) callMPIIalltoallv() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShares(0)
	v1 := x.getShares(4)
	v2 := x.getComm(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiAlltoallv(v0, v1, v2).start()
	x.setHandle(kindRequest, 9, v3)
	return err
}

func (x *call) callMPIAlltoallvInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShares(0)
	v1 := x.getShares(4)
	v2 := x.getComm(8)
	x.needPointer(10)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiAlltoallv(v0, v1, v2).prepare()
	x.setHandle(kindRequest, 10, v4)
	return err
}

func (x *call) callMPIAlltoallw() error {
	x.needRunning()
	postRecorded()
	v0 := x.getTypedShares(0)
	v1 := x.getTypedShares(4)
	v2 := x.getComm(8)
	if x.err != nil {
		return x.err
	}
	return mpiAlltoallw(v0, v1, v2).wait()
}

func (x *call) callMPIIalltoallw() error {
	x.needRunning()
	postRecorded()
	v0 := x.getTypedShares(0)
	v1 := x.getTypedShares(4)
	v2 := x.getComm(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiAlltoallw(v0, v1, v2).start()
	x.setHandle(kindRequest, 9, v3)
	return err
}

func (x *call) callMPIAlltoallwInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getTypedShares(0)
	v1 := x.getTypedShares(4)
	v2 := x.getComm(8)
	x.needPointer(10)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiAlltoallw(v0, v1, v2).prepare()
	x.setHandle(kindRequest, 10, v4)
	return err
}

func (x *call) callMPIReduce() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getRank(5)
	v4 := x.getComm(6)
	if x.err != nil {
		return x.err
	}
	return mpiReduce(v0, v1, v2, v3, v4).wait()
}

func (x *call) callMPIIreduce() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getRank(5)
	v4 := x.getComm(6)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiReduce(v0, v1, v2, v3, v4).start()
	x.setHandle(kindRequest, 7, v5)
	return err
}

func (x *call) callMPIReduceInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getRank(5)
	v4 := x.getComm(6)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v6, err := mpiReduce(v0, v1, v2, v3, v4).prepare()
	x.setHandle(kindRequest, 8, v6)
	return err
}

func (x *call) callMPIAllreduce() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	if x.err != nil {
		return x.err
	}
	return mpiAllreduce(v0, v1, v2, v3).wait()
}

func (x *call) callMPIIallreduce() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiAllreduce(v0, v1, v2, v3).start()
	x.setHandle(kindRequest, 6, v4)
	return err
}

func (x *call) callMPIAllreduceInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiAllreduce(v0, v1, v2, v3).prepare()
	x.setHandle(kindRequest, 7, v5)
	return err
}

func (x *call) callMPIReduceScatterBlock() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	if x.err != nil {
		return x.err
	}
	return mpiReduceScatterBlock(v0, v1, v2, v3).wait()
}

func (x *call) callMPIIreduceScatterBlock() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiReduceScatterBlock(v0, v1, v2, v3).start()
	x.setHandle(kindRequest, 6, v4)
	return err
}

func (x *call) callMPIReduceScatterBlockInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiReduceScatterBlock(v0, v1, v2, v3).prepare()
	x.setHandle(kindRequest, 7, v5)
	return err
}

func (x *call) callMPIReduceScatter() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	v2 := x.getCounts(2)
	v3 := x.getHandle(kindType, 3)
	v4 := x.getOp(4)
	v5 := x.getComm(5)
	if x.err != nil {
		return x.err
	}
	return mpiReduceScatter(v0, v1, v2, v3, v4, v5).wait()
}

func (x *call) callMPIIreduceScatter() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	v2 := x.getCounts(2)
	v3 := x.getHandle(kindType, 3)
	v4 := x.getOp(4)
	v5 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v6, err := mpiReduceScatter(v0, v1, v2, v3, v4, v5).start()
	x.setHandle(kindRequest, 6, v6)
	return err
}

func (x *call) callMPIReduceScatterInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	v2 := x.getCounts(2)
	v3 := x.getHandle(kindType, 3)
	v4 := x.getOp(4)
	v5 := x.getComm(5)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v7, err := mpiReduceScatter(v0, v1, v2, v3, v4, v5).prepare()
	x.setHandle(kindRequest, 7, v7)
	return err
}

func (x *call) callMPIScan() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	if x.err != nil {
		return x.err
	}
	return mpiScan(v0, v1, v2, v3).wait()
}

func (x *call) callMPIIscan() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiScan(v0, v1, v2, v3).start()
	x.setHandle(kindRequest, 6, v4)
	return err
}

func (x *call) callMPIScanInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiScan(v0, v1, v2, v3).prepare()
	x.setHandle(kindRequest, 7, v5)
	return err
}

func (x *call) callMPIExscan() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	if x.err != nil {
		return x.err
	}
	return mpiExscan(v0, v1, v2, v3).wait()
}

func (x *call) callMPIIexscan() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiExscan(v0, v1, v2, v3).start()
	x.setHandle(kindRequest, 6, v4)
	return err
}

func (x *call) callMPIExscanInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiExscan(v0, v1, v2, v3).prepare()
	x.setHandle(kindRequest, 7, v5)
	return err
}

func (x *call) callMPINeighborAllgather() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	if x.err != nil {
		return x.err
	}
	return mpiNeighborAllgather(v0, v1, v2).wait()
}

func (x *call) callMPIIneighborAllgather() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiNeighborAllgather(v0, v1, v2).start()
	x.setHandle(kindRequest, 7, v3)
	return err
}

func (x *call) callMPINeighborAllgatherInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiNeighborAllgather(v0, v1, v2).prepare()
	x.setHandle(kindRequest, 8, v4)
	return err
}

func (x *call) callMPINeighborAllgatherv() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getComm(7)
	if x.err != nil {
		return x.err
	}
	return mpiNeighborAllgatherv(v0, v1, v2).wait()
}

func (x *call) callMPIIneighborAllgatherv() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getComm(7)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiNeighborAllgatherv(v0, v1, v2).start()
	x.setHandle(kindRequest, 8, v3)
	return err
}

func (x *call) callMPINeighborAllgathervInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getComm(7)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiNeighborAllgatherv(v0, v1, v2).prepare()
	x.setHandle(kindRequest, 9, v4)
	return err
}

func (x *call) callMPINeighborAlltoall() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	if x.err != nil {
		return x.err
	}
	return mpiNeighborAlltoall(v0, v1, v2).wait()
}

func (x *call) callMPIIneighborAlltoall() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiNeighborAlltoall(v0, v1, v2).start()
	x.setHandle(kindRequest, 7, v3)
	return err
}

func (x *call) callMPINeighborAlltoallInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiNeighborAlltoall(v0, v1, v2).prepare()
	x.setHandle(kindRequest, 8, v4)
	return err
}

func (x *call) callMPINeighborAlltoallv() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShares(0)
	v1 := x.getShares(4)
	v2 := x.getComm(8)
	if x.err != nil {
		return x.err
	}
	return mpiNeighborAlltoallv(v0, v1, v2).wait()
}

func (x *call) callMPIIneighborAlltoallv() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShares(0)
	v1 := x.getShares(4)
	v2 := x.getComm(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiNeighborAlltoallv(v0, v1, v2).start()
	x.setHandle(kindRequest, 9, v3)
	return err
}

func (x *call) callMPINeighborAlltoallvInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getShares(0)
	v1 := x.getShares(4)
	v2 := x.getComm(8)
	x.needPointer(10)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiNeighborAlltoallv(v0, v1, v2).prepare()
	x.setHandle(kindRequest, 10, v4)
	return err
}

func (x *call) callMPINeighborAlltoallw() error {
	x.needRunning()
	postRecorded()
	v0 := x.getNeighborShares(0)
	v1 := x.getNeighborShares(4)
	v2 := x.getComm(8)
	if x.err != nil {
		return x.err
	}
	return mpiNeighborAlltoallw(v0, v1, v2).wait()
}

func (x *call) callMPIIneighborAlltoallw() error {
	x.needRunning()
	postRecorded()
	v0 := x.getNeighborShares(0)
	v1 := x.getNeighborShares(4)
	v2 := x.getComm(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiNeighborAlltoallw(v0, v1, v2).start()
	x.setHandle(kindRequest, 9, v3)
	return err
}

func (x *call) callMPINeighborAlltoallwInit() error {
	x.needRunning()
	postRecorded()
	v0 := x.getNeighborShares(0)
	v1 := x.getNeighborShares(4)
	v2 := x.getComm(8)
	x.needPointer(10)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiNeighborAlltoallw(v0, v1, v2).prepare()
	x.setHandle(kindRequest, 10, v4)
	return err
}

func (x *call) callMPIReduceLocal() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	if x.err != nil {
		return x.err
	}
	return mpiReduceLocal(v0, v1, v2)
}

func (x *call) callMPIOpCreate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getFunction(0)
	v1 := x.getBool(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiOpCreate(v0, v1, x.wide)
	x.setHandle(kindOp, 2, v3)
	return err
}

func (x *call) callMPIOpFree() error {
	x.needRunning()
	postRecorded()
	v0 := x.getSlot(kindOp, 0)
	if x.err != nil {
		return x.err
	}
	err := mpiOpFree(&v0.handle)
	x.setSlot(kindOp, 0, v0)
	return err
}

func (x *call) callMPIOpCommutative() error {
	x.needRunning()
	v0 := x.getOp(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiOpCommutative(v0)
	x.setBool(1, v1)
	return err
}
