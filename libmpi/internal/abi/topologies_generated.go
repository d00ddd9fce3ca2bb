// Code generated from package table. DO NOT EDIT.

package abi

const topologiesChecksum = 0x8a044a2c

var topologiesNames = []string{
	"MPI_Topo_test",
	"MPI_Dims_create",
	"MPI_Cart_create",
	"MPI_Cart_sub",
	"MPI_Cart_map",
	"MPI_Cart_get",
	"MPI_Cartdim_get",
	"MPI_Cart_coords",
	"MPI_Cart_rank",
	"MPI_Cart_shift",
	"MPI_Graph_create",
	"MPI_Graph_map",
	"MPI_Graph_get",
	"MPI_Graphdims_get",
	"MPI_Graph_neighbors",
	"MPI_Graph_neighbors_count",
	"MPI_Dist_graph_create",
	"MPI_Dist_graph_create_adjacent",
	"MPI_Dist_graph_neighbors",
	"MPI_Dist_graph_neighbors_count",
}

func (x *call) dispatchTopologies(number int) error {
	switch number {
	case 0:
		return x.callMPITopoTest()
	case 1:
		return x.callMPIDimsCreate()
	case 2:
		return x.callMPICartCreate()
	case 3:
		return x.callMPICartSub()
	case 4:
		return x.callMPICartMap()
	case 5:
		return x.callMPICartGet()
	case 6:
		return x.callMPICartdimGet()
	case 7:
		return x.callMPICartCoords()
	case 8:
		return x.callMPICartRank()
	case 9:
		return x.callMPICartShift()
	case 10:
		return x.callMPIGraphCreate()
	case 11:
		return x.callMPIGraphMap()
	case 12:
		return x.callMPIGraphGet()
	case 13:
		return x.callMPIGraphdimsGet()
	case 14:
		return x.callMPIGraphNeighbors()
	case 15:
		return x.callMPIGraphNeighborsCount()
	case 16:
		return x.callMPIDistGraphCreate()
	case 17:
		return x.callMPIDistGraphCreateAdjacent()
	case 18:
		return x.callMPIDistGraphNeighbors()
	case 19:
		return x.callMPIDistGraphNeighborsCount()
	}
	return errUnsupported
}

func (x *call) callMPITopoTest() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTopoTest(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIDimsCreate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getInt(0)
	v1 := x.getInt(1)
	v2 := x.getInts(2)
	if x.err != nil {
		return x.err
	}
	return mpiDimsCreate(v0, v1, v2)
}

func (x *call) callMPICartCreate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getList(1)
	v2 := x.getInts(3)
	v3 := x.getBool(4)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiCartCreate(v0, v1, v2, v3)
	x.setHandle(kindComm, 5, v4)
	return err
}

func (x *call) callMPICartSub() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInts(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiCartSub(v0, v1)
	x.setHandle(kindComm, 2, v2)
	return err
}

func (x *call) callMPICartMap() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getList(1)
	v2 := x.getInts(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiCartMap(v0, v1, v2)
	x.setInt(4, v3)
	return err
}

func (x *call) callMPICartGet() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getInts(2)
	v3 := x.getInts(3)
	v4 := x.getInts(4)
	if x.err != nil {
		return x.err
	}
	return mpiCartGet(v0, v1, v2, v3, v4)
}

func (x *call) callMPICartdimGet() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiCartdimGet(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPICartCoords() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getInt(2)
	v3 := x.getInts(3)
	if x.err != nil {
		return x.err
	}
	return mpiCartCoords(v0, v1, v2, v3)
}

func (x *call) callMPICartRank() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInts(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiCartRank(v0, v1)
	x.setInt(2, v2)
	return err
}

func (x *call) callMPICartShift() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getInt(2)
	x.needPointer(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v3, v4, err := mpiCartShift(v0, v1, v2)
	x.setRank(3, v3)
	x.setRank(4, v4)
	return err
}

func (x *call) callMPIGraphCreate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getList(1)
	v2 := x.getInts(3)
	v3 := x.getBool(4)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiGraphCreate(v0, v1, v2, v3)
	x.setHandle(kindComm, 5, v4)
	return err
}

func (x *call) callMPIGraphMap() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getList(1)
	v2 := x.getInts(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiGraphMap(v0, v1, v2)
	x.setInt(4, v3)
	return err
}

func (x *call) callMPIGraphGet() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getInt(2)
	v3 := x.getInts(3)
	v4 := x.getInts(4)
	if x.err != nil {
		return x.err
	}
	return mpiGraphGet(v0, v1, v2, v3, v4)
}

func (x *call) callMPIGraphdimsGet() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, v2, err := mpiGraphdimsGet(v0)
	x.setInt(1, v1)
	x.setInt(2, v2)
	return err
}

func (x *call) callMPIGraphNeighbors() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getInt(2)
	v3 := x.getInts(3)
	if x.err != nil {
		return x.err
	}
	return mpiGraphNeighbors(v0, v1, v2, v3)
}

func (x *call) callMPIGraphNeighborsCount() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGraphNeighborsCount(v0, v1)
	x.setInt(2, v2)
	return err
}

func (x *call) callMPIDistGraphCreate() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getList(1)
	v2 := x.getInts(3)
	v3 := x.getInts(4)
	v4 := x.getWeights(5)
	v6 := x.getBool(7)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v7, err := mpiDistGraphCreate(v0, v1, v2, v3, v4, v6)
	x.setHandle(kindComm, 8, v7)
	return err
}

func (x *call) callMPIDistGraphCreateAdjacent() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getList(1)
	v2 := x.getWeights(3)
	v3 := x.getList(4)
	v4 := x.getWeights(6)
	v6 := x.getBool(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v7, err := mpiDistGraphCreateAdjacent(v0, v1, v2, v3, v4, v6)
	x.setHandle(kindComm, 9, v7)
	return err
}

func (x *call) callMPIDistGraphNeighbors() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getInts(2)
	v3 := x.getWeights(3)
	v4 := x.getInt(4)
	v5 := x.getInts(5)
	v6 := x.getWeights(6)
	if x.err != nil {
		return x.err
	}
	return mpiDistGraphNeighbors(v0, v1, v2, v3, v4, v5, v6)
}

func (x *call) callMPIDistGraphNeighborsCount() error {
	x.needRunning()
	postRecorded()
	v0 := x.getComm(0)
	x.needPointer(1)
	x.needPointer(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v1, v2, v3, err := mpiDistGraphNeighborsCount(v0)
	x.setInt(1, v1)
	x.setInt(2, v2)
	x.setBool(3, v3)
	return err
}
