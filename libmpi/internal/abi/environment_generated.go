// Code generated from package table. DO NOT EDIT.

package abi

const environmentChecksum = 0x96a5cd5f

var environmentNames = []string{
	"MPI_Init",
	"MPI_Init_thread",
	"MPI_Finalize",
	"MPI_Abort",
	"MPI_Initialized",
	"MPI_Finalized",
	"MPI_Query_thread",
	"MPI_Is_thread_main",
	"MPI_Get_version",
	"MPI_Get_library_version",
	"MPI_Get_processor_name",
	"MPI_Get_hw_resource_info",
	"MPI_Wtime",
	"MPI_Wtick",
	"MPI_Pcontrol",
	"MPI_Alloc_mem",
	"MPI_Free_mem",
	"MPI_Abi_get_version",
	"MPI_Abi_get_info",
	"MPI_Abi_get_fortran_info",
	"MPI_Abi_set_fortran_info",
	"MPI_Abi_get_fortran_booleans",
	"MPI_Abi_set_fortran_booleans",
	"MPIX_GPU_query_support",
	"MPIX_Query_cuda_support",
	"MPIX_Query_hip_support",
	"MPIX_Query_rocm_support",
	"MPIX_Query_ze_support",
}

func (x *call) dispatchEnvironment(number int) error {
	switch number {
	case 0:
		return x.callMPIInit()
	case 1:
		return x.callMPIInitThread()
	case 2:
		return x.callMPIFinalize()
	case 3:
		return x.callMPIAbort()
	case 6:
		return x.callMPIQueryThread()
	case 7:
		return x.callMPIIsThreadMain()
	case 8:
		return x.callMPIGetVersion()
	case 9:
		return x.callMPIGetLibraryVersion()
	case 10:
		return x.callMPIGetProcessorName()
	case 11:
		return x.callMPIGetHwResourceInfo()
	case 15:
		return x.callMPIAllocMem()
	case 16:
		return x.callMPIFreeMem()
	case 18:
		return x.callMPIAbiGetInfo()
	case 19:
		return x.callMPIAbiGetFortranInfo()
	case 20:
		return x.callMPIAbiSetFortranInfo()
	case 21:
		return x.callMPIAbiGetFortranBooleans()
	case 22:
		return x.callMPIAbiSetFortranBooleans()
	case 23:
		return x.callMPIXGPUQuerySupport()
	case 24:
		return x.callMPIXQueryCudaSupport()
	case 25:
		return x.callMPIXQueryHipSupport()
	case 26:
		return x.callMPIXQueryRocmSupport()
	case 27:
		return x.callMPIXQueryZeSupport()
	}
	return errUnsupported
}

func (x *call) callMPIInit() error {
	return mpiInit()
}

func (x *call) callMPIInitThread() error {
	v2 := x.getInt(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiInitThread(v2)
	x.setInt(3, v3)
	return err
}

func (x *call) callMPIFinalize() error {
	x.needRunning()
	if x.err != nil {
		return x.err
	}
	return mpiFinalize()
}

func (x *call) callMPIAbort() error {
	v1 := x.getInt(1)
	if x.err != nil {
		return x.err
	}
	return mpiAbort(v1)
}

func (x *call) callMPIQueryThread() error {
	x.needRunning()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiQueryThread()
	x.setInt(0, v0)
	return err
}

func (x *call) callMPIIsThreadMain() error {
	x.needRunning()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiIsThreadMain()
	x.setBool(0, v0)
	return err
}

func (x *call) callMPIGetVersion() error {
	x.needPointer(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v0, v1, err := mpiGetVersion()
	x.setInt(0, v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIGetLibraryVersion() error {
	x.needPointer(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiGetLibraryVersion()
	x.setText(0, 2, v0)
	return err
}

func (x *call) callMPIGetProcessorName() error {
	x.needRunning()
	x.needPointer(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiGetProcessorName()
	x.setText(0, 2, v0)
	return err
}

func (x *call) callMPIGetHwResourceInfo() error {
	x.needRunning()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiGetHwResourceInfo()
	x.setHandle(kindInfo, 0, v0)
	return err
}

func (x *call) callMPIAllocMem() error {
	x.needRunning()
	v0 := x.getAint(0)
	v1 := x.getHints(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiAllocMem(v0, v1)
	x.setAddr(2, v2)
	return err
}

func (x *call) callMPIFreeMem() error {
	x.needRunning()
	v0 := x.getAddr(0)
	if x.err != nil {
		return x.err
	}
	return mpiFreeMem(v0)
}

func (x *call) callMPIAbiGetInfo() error {
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiAbiGetInfo()
	x.setHandle(kindInfo, 0, v0)
	return err
}

func (x *call) callMPIAbiGetFortranInfo() error {
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiAbiGetFortranInfo()
	x.setHandle(kindInfo, 0, v0)
	return err
}

func (x *call) callMPIAbiSetFortranInfo() error {
	v0 := x.getInfo(0)
	if x.err != nil {
		return x.err
	}
	return mpiAbiSetFortranInfo(v0)
}

func (x *call) callMPIAbiGetFortranBooleans() error {
	v0 := x.getInt(0)
	v1 := x.getAddr(1)
	v2 := x.getAddr(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiAbiGetFortranBooleans(v0, v1, v2)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPIAbiSetFortranBooleans() error {
	v0 := x.getInt(0)
	v1 := x.getAddr(1)
	v2 := x.getAddr(2)
	if x.err != nil {
		return x.err
	}
	return mpiAbiSetFortranBooleans(v0, v1, v2)
}

func (x *call) callMPIXGPUQuerySupport() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpixGPUQuerySupport(v0)
	x.setBool(1, v1)
	return err
}

func (x *call) callMPIXQueryCudaSupport() error {
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpixQueryCudaSupport()
	x.setBool(0, v0)
	return err
}

func (x *call) callMPIXQueryHipSupport() error {
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := unsupportedDevice()
	x.setBool(0, v0)
	return err
}

func (x *call) callMPIXQueryRocmSupport() error {
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := unsupportedDevice()
	x.setBool(0, v0)
	return err
}

func (x *call) callMPIXQueryZeSupport() error {
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := unsupportedDevice()
	x.setBool(0, v0)
	return err
}
