// Code generated from internal/table/functions.txt. DO NOT EDIT.

package abi

// Checksum identifies the table from which the functions were numbered.
const Checksum = 0x3db16d85

var functionNames = [...]string{
	1:   "MPI_Init",
	2:   "MPI_Init_thread",
	3:   "MPI_Finalize",
	4:   "MPI_Abort",
	5:   "MPI_Query_thread",
	6:   "MPI_Is_thread_main",
	7:   "MPI_Get_version",
	8:   "MPI_Get_library_version",
	9:   "MPI_Get_processor_name",
	10:  "MPI_Alloc_mem",
	11:  "MPI_Free_mem",
	12:  "MPI_Send",
	13:  "MPI_Send_c",
	14:  "MPI_Ssend",
	15:  "MPI_Ssend_c",
	16:  "MPI_Rsend",
	17:  "MPI_Rsend_c",
	18:  "MPI_Bsend",
	19:  "MPI_Bsend_c",
	20:  "MPI_Isend",
	21:  "MPI_Isend_c",
	22:  "MPI_Issend",
	23:  "MPI_Issend_c",
	24:  "MPI_Irsend",
	25:  "MPI_Irsend_c",
	26:  "MPI_Ibsend",
	27:  "MPI_Ibsend_c",
	28:  "MPI_Send_init",
	29:  "MPI_Send_init_c",
	30:  "MPI_Ssend_init",
	31:  "MPI_Ssend_init_c",
	32:  "MPI_Rsend_init",
	33:  "MPI_Rsend_init_c",
	34:  "MPI_Bsend_init",
	35:  "MPI_Bsend_init_c",
	36:  "MPI_Recv",
	37:  "MPI_Recv_c",
	38:  "MPI_Irecv",
	39:  "MPI_Irecv_c",
	40:  "MPI_Recv_init",
	41:  "MPI_Recv_init_c",
	42:  "MPI_Sendrecv",
	43:  "MPI_Sendrecv_c",
	44:  "MPI_Sendrecv_replace",
	45:  "MPI_Sendrecv_replace_c",
	46:  "MPI_Probe",
	47:  "MPI_Iprobe",
	48:  "MPI_Mprobe",
	49:  "MPI_Improbe",
	50:  "MPI_Mrecv",
	51:  "MPI_Mrecv_c",
	52:  "MPI_Imrecv",
	53:  "MPI_Imrecv_c",
	54:  "MPI_Buffer_attach",
	55:  "MPI_Buffer_attach_c",
	56:  "MPI_Buffer_detach",
	57:  "MPI_Buffer_detach_c",
	58:  "MPI_Buffer_flush",
	59:  "MPI_Wait",
	60:  "MPI_Test",
	61:  "MPI_Waitall",
	62:  "MPI_Testall",
	63:  "MPI_Waitany",
	64:  "MPI_Testany",
	65:  "MPI_Waitsome",
	66:  "MPI_Testsome",
	67:  "MPI_Start",
	68:  "MPI_Startall",
	69:  "MPI_Cancel",
	70:  "MPI_Request_free",
	71:  "MPI_Request_get_status",
	72:  "MPI_Get_count",
	73:  "MPI_Get_count_c",
	74:  "MPI_Get_elements",
	75:  "MPI_Get_elements_c",
	76:  "MPI_Get_elements_x",
	77:  "MPI_Test_cancelled",
	78:  "MPI_Status_set_cancelled",
	79:  "MPI_Status_set_elements",
	80:  "MPI_Status_set_elements_c",
	81:  "MPI_Status_set_elements_x",
	82:  "MPI_Status_get_source",
	83:  "MPI_Status_get_tag",
	84:  "MPI_Status_get_error",
	85:  "MPI_Status_set_source",
	86:  "MPI_Status_set_tag",
	87:  "MPI_Status_set_error",
	88:  "MPI_Barrier",
	89:  "MPI_Ibarrier",
	90:  "MPI_Barrier_init",
	91:  "MPI_Bcast",
	92:  "MPI_Bcast_c",
	93:  "MPI_Ibcast",
	94:  "MPI_Ibcast_c",
	95:  "MPI_Bcast_init",
	96:  "MPI_Bcast_init_c",
	97:  "MPI_Gather",
	98:  "MPI_Gather_c",
	99:  "MPI_Igather",
	100: "MPI_Igather_c",
	101: "MPI_Gather_init",
	102: "MPI_Gather_init_c",
	103: "MPI_Gatherv",
	104: "MPI_Gatherv_c",
	105: "MPI_Igatherv",
	106: "MPI_Igatherv_c",
	107: "MPI_Gatherv_init",
	108: "MPI_Gatherv_init_c",
	109: "MPI_Scatter",
	110: "MPI_Scatter_c",
	111: "MPI_Iscatter",
	112: "MPI_Iscatter_c",
	113: "MPI_Scatter_init",
	114: "MPI_Scatter_init_c",
	115: "MPI_Scatterv",
	116: "MPI_Scatterv_c",
	117: "MPI_Iscatterv",
	118: "MPI_Iscatterv_c",
	119: "MPI_Scatterv_init",
	120: "MPI_Scatterv_init_c",
	121: "MPI_Allgather",
	122: "MPI_Allgather_c",
	123: "MPI_Iallgather",
	124: "MPI_Iallgather_c",
	125: "MPI_Allgather_init",
	126: "MPI_Allgather_init_c",
	127: "MPI_Allgatherv",
	128: "MPI_Allgatherv_c",
	129: "MPI_Iallgatherv",
	130: "MPI_Iallgatherv_c",
	131: "MPI_Allgatherv_init",
	132: "MPI_Allgatherv_init_c",
	133: "MPI_Alltoall",
	134: "MPI_Alltoall_c",
	135: "MPI_Ialltoall",
	136: "MPI_Ialltoall_c",
	137: "MPI_Alltoall_init",
	138: "MPI_Alltoall_init_c",
	139: "MPI_Alltoallv",
	140: "MPI_Alltoallv_c",
	141: "MPI_Ialltoallv",
	142: "MPI_Ialltoallv_c",
	143: "MPI_Alltoallv_init",
	144: "MPI_Alltoallv_init_c",
	145: "MPI_Alltoallw",
	146: "MPI_Alltoallw_c",
	147: "MPI_Ialltoallw",
	148: "MPI_Ialltoallw_c",
	149: "MPI_Alltoallw_init",
	150: "MPI_Alltoallw_init_c",
	151: "MPI_Reduce",
	152: "MPI_Reduce_c",
	153: "MPI_Ireduce",
	154: "MPI_Ireduce_c",
	155: "MPI_Reduce_init",
	156: "MPI_Reduce_init_c",
	157: "MPI_Allreduce",
	158: "MPI_Allreduce_c",
	159: "MPI_Iallreduce",
	160: "MPI_Iallreduce_c",
	161: "MPI_Allreduce_init",
	162: "MPI_Allreduce_init_c",
	163: "MPI_Reduce_scatter_block",
	164: "MPI_Reduce_scatter_block_c",
	165: "MPI_Ireduce_scatter_block",
	166: "MPI_Ireduce_scatter_block_c",
	167: "MPI_Reduce_scatter_block_init",
	168: "MPI_Reduce_scatter_block_init_c",
	169: "MPI_Reduce_scatter",
	170: "MPI_Reduce_scatter_c",
	171: "MPI_Ireduce_scatter",
	172: "MPI_Ireduce_scatter_c",
	173: "MPI_Reduce_scatter_init",
	174: "MPI_Reduce_scatter_init_c",
	175: "MPI_Scan",
	176: "MPI_Scan_c",
	177: "MPI_Iscan",
	178: "MPI_Iscan_c",
	179: "MPI_Scan_init",
	180: "MPI_Scan_init_c",
	181: "MPI_Exscan",
	182: "MPI_Exscan_c",
	183: "MPI_Iexscan",
	184: "MPI_Iexscan_c",
	185: "MPI_Exscan_init",
	186: "MPI_Exscan_init_c",
	187: "MPI_Reduce_local",
	188: "MPI_Reduce_local_c",
	189: "MPI_Op_create",
	190: "MPI_Op_create_c",
	191: "MPI_Op_free",
	192: "MPI_Op_commutative",
	193: "MPI_Group_size",
	194: "MPI_Group_rank",
	195: "MPI_Group_incl",
	196: "MPI_Group_excl",
	197: "MPI_Group_range_incl",
	198: "MPI_Group_range_excl",
	199: "MPI_Group_union",
	200: "MPI_Group_intersection",
	201: "MPI_Group_difference",
	202: "MPI_Group_translate_ranks",
	203: "MPI_Group_compare",
	204: "MPI_Group_free",
	205: "MPI_Comm_rank",
	206: "MPI_Comm_size",
	207: "MPI_Comm_group",
	208: "MPI_Comm_compare",
	209: "MPI_Comm_dup",
	210: "MPI_Comm_dup_with_info",
	211: "MPI_Comm_split",
	212: "MPI_Comm_split_type",
	213: "MPI_Comm_create",
	214: "MPI_Comm_create_group",
	215: "MPI_Comm_free",
	216: "MPI_Comm_test_inter",
	217: "MPI_Comm_remote_size",
	218: "MPI_Comm_remote_group",
	219: "MPI_Comm_get_parent",
	220: "MPI_Intercomm_create",
	221: "MPI_Intercomm_merge",
	222: "MPI_Comm_set_name",
	223: "MPI_Comm_get_name",
	224: "MPI_Comm_set_info",
	225: "MPI_Comm_get_info",
	226: "MPI_Dims_create",
	227: "MPI_Cart_create",
	228: "MPI_Cart_sub",
	229: "MPI_Cart_map",
	230: "MPI_Cart_get",
	231: "MPI_Cartdim_get",
	232: "MPI_Cart_coords",
	233: "MPI_Cart_rank",
	234: "MPI_Cart_shift",
	235: "MPI_Topo_test",
	236: "MPI_Type_contiguous",
	237: "MPI_Type_contiguous_c",
	238: "MPI_Type_vector",
	239: "MPI_Type_vector_c",
	240: "MPI_Type_create_hvector",
	241: "MPI_Type_create_hvector_c",
	242: "MPI_Type_hvector",
	243: "MPI_Type_indexed",
	244: "MPI_Type_indexed_c",
	245: "MPI_Type_create_hindexed",
	246: "MPI_Type_create_hindexed_c",
	247: "MPI_Type_hindexed",
	248: "MPI_Type_create_indexed_block",
	249: "MPI_Type_create_indexed_block_c",
	250: "MPI_Type_create_hindexed_block",
	251: "MPI_Type_create_hindexed_block_c",
	252: "MPI_Type_create_struct",
	253: "MPI_Type_create_struct_c",
	254: "MPI_Type_struct",
	255: "MPI_Type_create_subarray",
	256: "MPI_Type_create_subarray_c",
	257: "MPI_Type_create_resized",
	258: "MPI_Type_create_resized_c",
	259: "MPI_Type_dup",
	260: "MPI_Type_commit",
	261: "MPI_Type_free",
	262: "MPI_Type_size",
	263: "MPI_Type_size_c",
	264: "MPI_Type_size_x",
	265: "MPI_Type_get_extent",
	266: "MPI_Type_get_extent_c",
	267: "MPI_Type_get_extent_x",
	268: "MPI_Type_get_true_extent",
	269: "MPI_Type_get_true_extent_c",
	270: "MPI_Type_get_true_extent_x",
	271: "MPI_Type_extent",
	272: "MPI_Type_lb",
	273: "MPI_Type_ub",
	274: "MPI_Type_get_envelope",
	275: "MPI_Type_get_envelope_c",
	276: "MPI_Type_get_contents",
	277: "MPI_Type_get_contents_c",
	278: "MPI_Type_match_size",
	279: "MPI_Type_set_name",
	280: "MPI_Type_get_name",
	281: "MPI_Pack",
	282: "MPI_Pack_c",
	283: "MPI_Unpack",
	284: "MPI_Unpack_c",
	285: "MPI_Pack_size",
	286: "MPI_Pack_size_c",
	287: "MPI_Win_create",
	288: "MPI_Win_create_c",
	289: "MPI_Win_allocate",
	290: "MPI_Win_allocate_c",
	291: "MPI_Win_free",
	292: "MPI_Win_get_group",
	293: "MPI_Put",
	294: "MPI_Put_c",
	295: "MPI_Get",
	296: "MPI_Get_c",
	297: "MPI_Accumulate",
	298: "MPI_Accumulate_c",
	299: "MPI_Get_accumulate",
	300: "MPI_Get_accumulate_c",
	301: "MPI_Rput",
	302: "MPI_Rput_c",
	303: "MPI_Rget",
	304: "MPI_Rget_c",
	305: "MPI_Raccumulate",
	306: "MPI_Raccumulate_c",
	307: "MPI_Rget_accumulate",
	308: "MPI_Rget_accumulate_c",
	309: "MPI_Fetch_and_op",
	310: "MPI_Compare_and_swap",
	311: "MPI_Win_fence",
	312: "MPI_Win_lock",
	313: "MPI_Win_unlock",
	314: "MPI_Win_lock_all",
	315: "MPI_Win_unlock_all",
	316: "MPI_Win_flush",
	317: "MPI_Win_flush_all",
	318: "MPI_Win_flush_local",
	319: "MPI_Win_flush_local_all",
	320: "MPI_Win_sync",
	321: "MPI_Win_set_name",
	322: "MPI_Win_get_name",
	323: "MPI_Win_set_info",
	324: "MPI_Win_get_info",
	325: "MPI_Comm_create_keyval",
	326: "MPI_Type_create_keyval",
	327: "MPI_Win_create_keyval",
	328: "MPI_Keyval_create",
	329: "MPI_Comm_free_keyval",
	330: "MPI_Type_free_keyval",
	331: "MPI_Win_free_keyval",
	332: "MPI_Keyval_free",
	333: "MPI_Comm_set_attr",
	334: "MPI_Type_set_attr",
	335: "MPI_Win_set_attr",
	336: "MPI_Attr_put",
	337: "MPI_Comm_get_attr",
	338: "MPI_Type_get_attr",
	339: "MPI_Win_get_attr",
	340: "MPI_Attr_get",
	341: "MPI_Comm_delete_attr",
	342: "MPI_Type_delete_attr",
	343: "MPI_Win_delete_attr",
	344: "MPI_Attr_delete",
	345: "MPI_Info_create",
	346: "MPI_Info_create_env",
	347: "MPI_Info_dup",
	348: "MPI_Info_free",
	349: "MPI_Info_set",
	350: "MPI_Info_delete",
	351: "MPI_Info_get",
	352: "MPI_Info_get_string",
	353: "MPI_Info_get_valuelen",
	354: "MPI_Info_get_nkeys",
	355: "MPI_Info_get_nthkey",
	356: "MPI_Comm_create_errhandler",
	357: "MPI_Win_create_errhandler",
	358: "MPI_Errhandler_create",
	359: "MPI_Comm_set_errhandler",
	360: "MPI_Win_set_errhandler",
	361: "MPI_Errhandler_set",
	362: "MPI_Comm_get_errhandler",
	363: "MPI_Win_get_errhandler",
	364: "MPI_Errhandler_get",
	365: "MPI_Comm_call_errhandler",
	366: "MPI_Win_call_errhandler",
	367: "MPI_Errhandler_free",
	368: "MPI_Error_class",
	369: "MPI_Error_string",
	370: "MPI_Add_error_class",
	371: "MPI_Add_error_code",
	372: "MPI_Add_error_string",
	373: "MPIX_Comm_revoke",
	374: "MPIX_Comm_shrink",
	375: "MPIX_Comm_agree",
	376: "MPIX_Comm_get_failed",
	377: "MPIX_Comm_failure_ack",
	378: "MPIX_Comm_failure_get_acked",
	379: "MPI_Status_c2f",
	380: "MPI_Status_f2c",
	381: "MPI_Status_c2f08",
	382: "MPI_Status_f082c",
	383: "MPI_Status_f2f08",
	384: "MPI_Status_f082f",
	385: "MPIX_GPU_query_support",
	386: "GOMPI_Port",
	387: "GOMPI_Facet",
	388: "GOMPI_Facet_count",
	389: "GOMPI_Facet_size",
	390: "GOMPI_Port_rank",
	391: "GOMPI_Intercomm",
	392: "GOMPI_Next_facet",
	393: "MPII_Comm_get_attr",
	394: "MPII_Type_get_attr",
	395: "MPII_Win_get_attr",
	396: "MPII_Comm_set_attr",
	397: "MPII_Type_set_attr",
	398: "MPII_Win_set_attr",
	399: "MPII_Keyval_set_proxy",
	400: "MPII_Op_set_cxx",
	401: "MPII_Errhandler_set_cxx",
	402: "MPIX_Op_create_x",
	403: "MPIX_Comm_create_errhandler_x",
	404: "MPIX_Win_create_errhandler_x",
}

func (x *call) dispatch(function int) error {
	switch function {
	case 1:
		return x.callMPIInit()
	case 2:
		return x.callMPIInitThread()
	case 3:
		return x.callMPIFinalize()
	case 4:
		return x.callMPIAbort()
	case 5:
		return x.callMPIQueryThread()
	case 6:
		return x.callMPIIsThreadMain()
	case 7:
		return x.callMPIGetVersion()
	case 8:
		return x.callMPIGetLibraryVersion()
	case 9:
		return x.callMPIGetProcessorName()
	case 10:
		return x.callMPIAllocMem()
	case 11:
		return x.callMPIFreeMem()
	case 12:
		return x.callMPISend()
	case 13:
		x.wide = true
		return x.callMPISend()
	case 14:
		return x.callMPISsend()
	case 15:
		x.wide = true
		return x.callMPISsend()
	case 16:
		return x.callMPIRsend()
	case 17:
		x.wide = true
		return x.callMPIRsend()
	case 18:
		return x.callMPIBsend()
	case 19:
		x.wide = true
		return x.callMPIBsend()
	case 20:
		return x.callMPIIsend()
	case 21:
		x.wide = true
		return x.callMPIIsend()
	case 22:
		return x.callMPIIssend()
	case 23:
		x.wide = true
		return x.callMPIIssend()
	case 24:
		return x.callMPIIrsend()
	case 25:
		x.wide = true
		return x.callMPIIrsend()
	case 26:
		return x.callMPIIbsend()
	case 27:
		x.wide = true
		return x.callMPIIbsend()
	case 28:
		return x.callMPISendInit()
	case 29:
		x.wide = true
		return x.callMPISendInit()
	case 30:
		return x.callMPISsendInit()
	case 31:
		x.wide = true
		return x.callMPISsendInit()
	case 32:
		return x.callMPIRsendInit()
	case 33:
		x.wide = true
		return x.callMPIRsendInit()
	case 34:
		return x.callMPIBsendInit()
	case 35:
		x.wide = true
		return x.callMPIBsendInit()
	case 36:
		return x.callMPIRecv()
	case 37:
		x.wide = true
		return x.callMPIRecv()
	case 38:
		return x.callMPIIrecv()
	case 39:
		x.wide = true
		return x.callMPIIrecv()
	case 40:
		return x.callMPIRecvInit()
	case 41:
		x.wide = true
		return x.callMPIRecvInit()
	case 42:
		return x.callMPISendrecv()
	case 43:
		x.wide = true
		return x.callMPISendrecv()
	case 44:
		return x.callMPISendrecvReplace()
	case 45:
		x.wide = true
		return x.callMPISendrecvReplace()
	case 46:
		return x.callMPIProbe()
	case 47:
		return x.callMPIIprobe()
	case 48:
		return x.callMPIMprobe()
	case 49:
		return x.callMPIImprobe()
	case 50:
		return x.callMPIMrecv()
	case 51:
		x.wide = true
		return x.callMPIMrecv()
	case 52:
		return x.callMPIImrecv()
	case 53:
		x.wide = true
		return x.callMPIImrecv()
	case 54:
		return x.callMPIBufferAttach()
	case 55:
		x.wide = true
		return x.callMPIBufferAttach()
	case 56:
		return x.callMPIBufferDetach()
	case 57:
		x.wide = true
		return x.callMPIBufferDetach()
	case 58:
		return x.callMPIBufferFlush()
	case 59:
		return x.callMPIWait()
	case 60:
		return x.callMPITest()
	case 61:
		return x.callMPIWaitall()
	case 62:
		return x.callMPITestall()
	case 63:
		return x.callMPIWaitany()
	case 64:
		return x.callMPITestany()
	case 65:
		return x.callMPIWaitsome()
	case 66:
		return x.callMPITestsome()
	case 67:
		return x.callMPIStart()
	case 68:
		return x.callMPIStartall()
	case 69:
		return x.callMPICancel()
	case 70:
		return x.callMPIRequestFree()
	case 71:
		return x.callMPIRequestGetStatus()
	case 72:
		return x.callMPIGetCount()
	case 73:
		x.wide = true
		return x.callMPIGetCount()
	case 74:
		return x.callMPIGetElements()
	case 75:
		x.wide = true
		return x.callMPIGetElements()
	case 76:
		return x.callMPIGetElementsX()
	case 77:
		return x.callMPITestCancelled()
	case 78:
		return x.callMPIStatusSetCancelled()
	case 79:
		return x.callMPIStatusSetElements()
	case 80:
		x.wide = true
		return x.callMPIStatusSetElements()
	case 81:
		return x.callMPIStatusSetElementsX()
	case 82:
		return x.callMPIStatusGetSource()
	case 83:
		return x.callMPIStatusGetTag()
	case 84:
		return x.callMPIStatusGetError()
	case 85:
		return x.callMPIStatusSetSource()
	case 86:
		return x.callMPIStatusSetTag()
	case 87:
		return x.callMPIStatusSetError()
	case 88:
		return x.callMPIBarrier()
	case 89:
		return x.callMPIIbarrier()
	case 90:
		return x.callMPIBarrierInit()
	case 91:
		return x.callMPIBcast()
	case 92:
		x.wide = true
		return x.callMPIBcast()
	case 93:
		return x.callMPIIbcast()
	case 94:
		x.wide = true
		return x.callMPIIbcast()
	case 95:
		return x.callMPIBcastInit()
	case 96:
		x.wide = true
		return x.callMPIBcastInit()
	case 97:
		return x.callMPIGather()
	case 98:
		x.wide = true
		return x.callMPIGather()
	case 99:
		return x.callMPIIgather()
	case 100:
		x.wide = true
		return x.callMPIIgather()
	case 101:
		return x.callMPIGatherInit()
	case 102:
		x.wide = true
		return x.callMPIGatherInit()
	case 103:
		return x.callMPIGatherv()
	case 104:
		x.wide = true
		return x.callMPIGatherv()
	case 105:
		return x.callMPIIgatherv()
	case 106:
		x.wide = true
		return x.callMPIIgatherv()
	case 107:
		return x.callMPIGathervInit()
	case 108:
		x.wide = true
		return x.callMPIGathervInit()
	case 109:
		return x.callMPIScatter()
	case 110:
		x.wide = true
		return x.callMPIScatter()
	case 111:
		return x.callMPIIscatter()
	case 112:
		x.wide = true
		return x.callMPIIscatter()
	case 113:
		return x.callMPIScatterInit()
	case 114:
		x.wide = true
		return x.callMPIScatterInit()
	case 115:
		return x.callMPIScatterv()
	case 116:
		x.wide = true
		return x.callMPIScatterv()
	case 117:
		return x.callMPIIscatterv()
	case 118:
		x.wide = true
		return x.callMPIIscatterv()
	case 119:
		return x.callMPIScattervInit()
	case 120:
		x.wide = true
		return x.callMPIScattervInit()
	case 121:
		return x.callMPIAllgather()
	case 122:
		x.wide = true
		return x.callMPIAllgather()
	case 123:
		return x.callMPIIallgather()
	case 124:
		x.wide = true
		return x.callMPIIallgather()
	case 125:
		return x.callMPIAllgatherInit()
	case 126:
		x.wide = true
		return x.callMPIAllgatherInit()
	case 127:
		return x.callMPIAllgatherv()
	case 128:
		x.wide = true
		return x.callMPIAllgatherv()
	case 129:
		return x.callMPIIallgatherv()
	case 130:
		x.wide = true
		return x.callMPIIallgatherv()
	case 131:
		return x.callMPIAllgathervInit()
	case 132:
		x.wide = true
		return x.callMPIAllgathervInit()
	case 133:
		return x.callMPIAlltoall()
	case 134:
		x.wide = true
		return x.callMPIAlltoall()
	case 135:
		return x.callMPIIalltoall()
	case 136:
		x.wide = true
		return x.callMPIIalltoall()
	case 137:
		return x.callMPIAlltoallInit()
	case 138:
		x.wide = true
		return x.callMPIAlltoallInit()
	case 139:
		return x.callMPIAlltoallv()
	case 140:
		x.wide = true
		return x.callMPIAlltoallv()
	case 141:
		return x.callMPIIalltoallv()
	case 142:
		x.wide = true
		return x.callMPIIalltoallv()
	case 143:
		return x.callMPIAlltoallvInit()
	case 144:
		x.wide = true
		return x.callMPIAlltoallvInit()
	case 145:
		return x.callMPIAlltoallw()
	case 146:
		x.wide = true
		return x.callMPIAlltoallw()
	case 147:
		return x.callMPIIalltoallw()
	case 148:
		x.wide = true
		return x.callMPIIalltoallw()
	case 149:
		return x.callMPIAlltoallwInit()
	case 150:
		x.wide = true
		return x.callMPIAlltoallwInit()
	case 151:
		return x.callMPIReduce()
	case 152:
		x.wide = true
		return x.callMPIReduce()
	case 153:
		return x.callMPIIreduce()
	case 154:
		x.wide = true
		return x.callMPIIreduce()
	case 155:
		return x.callMPIReduceInit()
	case 156:
		x.wide = true
		return x.callMPIReduceInit()
	case 157:
		return x.callMPIAllreduce()
	case 158:
		x.wide = true
		return x.callMPIAllreduce()
	case 159:
		return x.callMPIIallreduce()
	case 160:
		x.wide = true
		return x.callMPIIallreduce()
	case 161:
		return x.callMPIAllreduceInit()
	case 162:
		x.wide = true
		return x.callMPIAllreduceInit()
	case 163:
		return x.callMPIReduceScatterBlock()
	case 164:
		x.wide = true
		return x.callMPIReduceScatterBlock()
	case 165:
		return x.callMPIIreduceScatterBlock()
	case 166:
		x.wide = true
		return x.callMPIIreduceScatterBlock()
	case 167:
		return x.callMPIReduceScatterBlockInit()
	case 168:
		x.wide = true
		return x.callMPIReduceScatterBlockInit()
	case 169:
		return x.callMPIReduceScatter()
	case 170:
		x.wide = true
		return x.callMPIReduceScatter()
	case 171:
		return x.callMPIIreduceScatter()
	case 172:
		x.wide = true
		return x.callMPIIreduceScatter()
	case 173:
		return x.callMPIReduceScatterInit()
	case 174:
		x.wide = true
		return x.callMPIReduceScatterInit()
	case 175:
		return x.callMPIScan()
	case 176:
		x.wide = true
		return x.callMPIScan()
	case 177:
		return x.callMPIIscan()
	case 178:
		x.wide = true
		return x.callMPIIscan()
	case 179:
		return x.callMPIScanInit()
	case 180:
		x.wide = true
		return x.callMPIScanInit()
	case 181:
		return x.callMPIExscan()
	case 182:
		x.wide = true
		return x.callMPIExscan()
	case 183:
		return x.callMPIIexscan()
	case 184:
		x.wide = true
		return x.callMPIIexscan()
	case 185:
		return x.callMPIExscanInit()
	case 186:
		x.wide = true
		return x.callMPIExscanInit()
	case 187:
		return x.callMPIReduceLocal()
	case 188:
		x.wide = true
		return x.callMPIReduceLocal()
	case 189:
		return x.callMPIOpCreate()
	case 190:
		x.wide = true
		return x.callMPIOpCreate()
	case 191:
		return x.callMPIOpFree()
	case 192:
		return x.callMPIOpCommutative()
	case 193:
		return x.callMPIGroupSize()
	case 194:
		return x.callMPIGroupRank()
	case 195:
		return x.callMPIGroupIncl()
	case 196:
		return x.callMPIGroupExcl()
	case 197:
		return x.callMPIGroupRangeIncl()
	case 198:
		return x.callMPIGroupRangeExcl()
	case 199:
		return x.callMPIGroupUnion()
	case 200:
		return x.callMPIGroupIntersection()
	case 201:
		return x.callMPIGroupDifference()
	case 202:
		return x.callMPIGroupTranslateRanks()
	case 203:
		return x.callMPIGroupCompare()
	case 204:
		return x.callMPIGroupFree()
	case 205:
		return x.callMPICommRank()
	case 206:
		return x.callMPICommSize()
	case 207:
		return x.callMPICommGroup()
	case 208:
		return x.callMPICommCompare()
	case 209:
		return x.callMPICommDup()
	case 210:
		return x.callMPICommDupWithInfo()
	case 211:
		return x.callMPICommSplit()
	case 212:
		return x.callMPICommSplitType()
	case 213:
		return x.callMPICommCreate()
	case 214:
		return x.callMPICommCreateGroup()
	case 215:
		return x.callMPICommFree()
	case 216:
		return x.callMPICommTestInter()
	case 217:
		return x.callMPICommRemoteSize()
	case 218:
		return x.callMPICommRemoteGroup()
	case 219:
		return x.callMPICommGetParent()
	case 220:
		return x.callMPIIntercommCreate()
	case 221:
		return x.callMPIIntercommMerge()
	case 222:
		return x.callMPICommSetName()
	case 223:
		return x.callMPICommGetName()
	case 224:
		return x.callMPICommSetInfo()
	case 225:
		return x.callMPICommGetInfo()
	case 226:
		return x.callMPIDimsCreate()
	case 227:
		return x.callMPICartCreate()
	case 228:
		return x.callMPICartSub()
	case 229:
		return x.callMPICartMap()
	case 230:
		return x.callMPICartGet()
	case 231:
		return x.callMPICartdimGet()
	case 232:
		return x.callMPICartCoords()
	case 233:
		return x.callMPICartRank()
	case 234:
		return x.callMPICartShift()
	case 235:
		return x.callMPITopoTest()
	case 236:
		return x.callMPITypeContiguous()
	case 237:
		x.wide = true
		return x.callMPITypeContiguous()
	case 238:
		return x.callMPITypeVector()
	case 239:
		x.wide = true
		return x.callMPITypeVector()
	case 240:
		return x.callMPITypeCreateHvector()
	case 241:
		x.wide = true
		return x.callMPITypeCreateHvector()
	case 242:
		return x.callMPITypeHvector()
	case 243:
		return x.callMPITypeIndexed()
	case 244:
		x.wide = true
		return x.callMPITypeIndexed()
	case 245:
		return x.callMPITypeCreateHindexed()
	case 246:
		x.wide = true
		return x.callMPITypeCreateHindexed()
	case 247:
		return x.callMPITypeHindexed()
	case 248:
		return x.callMPITypeCreateIndexedBlock()
	case 249:
		x.wide = true
		return x.callMPITypeCreateIndexedBlock()
	case 250:
		return x.callMPITypeCreateHindexedBlock()
	case 251:
		x.wide = true
		return x.callMPITypeCreateHindexedBlock()
	case 252:
		return x.callMPITypeCreateStruct()
	case 253:
		x.wide = true
		return x.callMPITypeCreateStruct()
	case 254:
		return x.callMPITypeStruct()
	case 255:
		return x.callMPITypeCreateSubarray()
	case 256:
		x.wide = true
		return x.callMPITypeCreateSubarray()
	case 257:
		return x.callMPITypeCreateResized()
	case 258:
		x.wide = true
		return x.callMPITypeCreateResized()
	case 259:
		return x.callMPITypeDup()
	case 260:
		return x.callMPITypeCommit()
	case 261:
		return x.callMPITypeFree()
	case 262:
		return x.callMPITypeSize()
	case 263:
		x.wide = true
		return x.callMPITypeSize()
	case 264:
		return x.callMPITypeSizeX()
	case 265:
		return x.callMPITypeGetExtent()
	case 266:
		x.wide = true
		return x.callMPITypeGetExtent()
	case 267:
		return x.callMPITypeGetExtentX()
	case 268:
		return x.callMPITypeGetTrueExtent()
	case 269:
		x.wide = true
		return x.callMPITypeGetTrueExtent()
	case 270:
		return x.callMPITypeGetTrueExtentX()
	case 271:
		return x.callMPITypeExtent()
	case 272:
		return x.callMPITypeLb()
	case 273:
		return x.callMPITypeUb()
	case 274:
		return x.callMPITypeGetEnvelope()
	case 275:
		return x.callMPITypeGetEnvelopeC()
	case 276:
		return x.callMPITypeGetContents()
	case 277:
		return x.callMPITypeGetContentsC()
	case 278:
		return x.callMPITypeMatchSize()
	case 279:
		return x.callMPITypeSetName()
	case 280:
		return x.callMPITypeGetName()
	case 281:
		return x.callMPIPack()
	case 282:
		x.wide = true
		return x.callMPIPack()
	case 283:
		return x.callMPIUnpack()
	case 284:
		x.wide = true
		return x.callMPIUnpack()
	case 285:
		return x.callMPIPackSize()
	case 286:
		x.wide = true
		return x.callMPIPackSize()
	case 287:
		return x.callMPIWinCreate()
	case 288:
		x.wide = true
		return x.callMPIWinCreate()
	case 289:
		return x.callMPIWinAllocate()
	case 290:
		x.wide = true
		return x.callMPIWinAllocate()
	case 291:
		return x.callMPIWinFree()
	case 292:
		return x.callMPIWinGetGroup()
	case 293:
		return x.callMPIPut()
	case 294:
		x.wide = true
		return x.callMPIPut()
	case 295:
		return x.callMPIGet()
	case 296:
		x.wide = true
		return x.callMPIGet()
	case 297:
		return x.callMPIAccumulate()
	case 298:
		x.wide = true
		return x.callMPIAccumulate()
	case 299:
		return x.callMPIGetAccumulate()
	case 300:
		x.wide = true
		return x.callMPIGetAccumulate()
	case 301:
		return x.callMPIRput()
	case 302:
		x.wide = true
		return x.callMPIRput()
	case 303:
		return x.callMPIRget()
	case 304:
		x.wide = true
		return x.callMPIRget()
	case 305:
		return x.callMPIRaccumulate()
	case 306:
		x.wide = true
		return x.callMPIRaccumulate()
	case 307:
		return x.callMPIRgetAccumulate()
	case 308:
		x.wide = true
		return x.callMPIRgetAccumulate()
	case 309:
		return x.callMPIFetchAndOp()
	case 310:
		return x.callMPICompareAndSwap()
	case 311:
		return x.callMPIWinFence()
	case 312:
		return x.callMPIWinLock()
	case 313:
		return x.callMPIWinUnlock()
	case 314:
		return x.callMPIWinLockAll()
	case 315:
		return x.callMPIWinUnlockAll()
	case 316:
		return x.callMPIWinFlush()
	case 317:
		return x.callMPIWinFlushAll()
	case 318:
		return x.callMPIWinFlushLocal()
	case 319:
		return x.callMPIWinFlushLocalAll()
	case 320:
		return x.callMPIWinSync()
	case 321:
		return x.callMPIWinSetName()
	case 322:
		return x.callMPIWinGetName()
	case 323:
		return x.callMPIWinSetInfo()
	case 324:
		return x.callMPIWinGetInfo()
	case 325:
		return x.callMPICommCreateKeyval()
	case 326:
		return x.callMPITypeCreateKeyval()
	case 327:
		return x.callMPIWinCreateKeyval()
	case 328:
		return x.callMPIKeyvalCreate()
	case 329:
		return x.callMPICommFreeKeyval()
	case 330:
		return x.callMPITypeFreeKeyval()
	case 331:
		return x.callMPIWinFreeKeyval()
	case 332:
		return x.callMPIKeyvalFree()
	case 333:
		return x.callMPICommSetAttr()
	case 334:
		return x.callMPITypeSetAttr()
	case 335:
		return x.callMPIWinSetAttr()
	case 336:
		return x.callMPIAttrPut()
	case 337:
		return x.callMPICommGetAttr()
	case 338:
		return x.callMPITypeGetAttr()
	case 339:
		return x.callMPIWinGetAttr()
	case 340:
		return x.callMPIAttrGet()
	case 341:
		return x.callMPICommDeleteAttr()
	case 342:
		return x.callMPITypeDeleteAttr()
	case 343:
		return x.callMPIWinDeleteAttr()
	case 344:
		return x.callMPIAttrDelete()
	case 345:
		return x.callMPIInfoCreate()
	case 346:
		return x.callMPIInfoCreateEnv()
	case 347:
		return x.callMPIInfoDup()
	case 348:
		return x.callMPIInfoFree()
	case 349:
		return x.callMPIInfoSet()
	case 350:
		return x.callMPIInfoDelete()
	case 351:
		return x.callMPIInfoGet()
	case 352:
		return x.callMPIInfoGetString()
	case 353:
		return x.callMPIInfoGetValuelen()
	case 354:
		return x.callMPIInfoGetNkeys()
	case 355:
		return x.callMPIInfoGetNthkey()
	case 356:
		return x.callMPICommCreateErrhandler()
	case 357:
		return x.callMPIWinCreateErrhandler()
	case 358:
		return x.callMPIErrhandlerCreate()
	case 359:
		return x.callMPICommSetErrhandler()
	case 360:
		return x.callMPIWinSetErrhandler()
	case 361:
		return x.callMPIErrhandlerSet()
	case 362:
		return x.callMPICommGetErrhandler()
	case 363:
		return x.callMPIWinGetErrhandler()
	case 364:
		return x.callMPIErrhandlerGet()
	case 365:
		return x.callMPICommCallErrhandler()
	case 366:
		return x.callMPIWinCallErrhandler()
	case 367:
		return x.callMPIErrhandlerFree()
	case 368:
		return x.callMPIErrorClass()
	case 369:
		return x.callMPIErrorString()
	case 370:
		return x.callMPIAddErrorClass()
	case 371:
		return x.callMPIAddErrorCode()
	case 372:
		return x.callMPIAddErrorString()
	case 373:
		return x.callMPIXCommRevoke()
	case 374:
		return x.callMPIXCommShrink()
	case 375:
		return x.callMPIXCommAgree()
	case 376:
		return x.callMPIXCommGetFailed()
	case 377:
		return x.callMPIXCommFailureAck()
	case 378:
		return x.callMPIXCommFailureGetAcked()
	case 379:
		return x.callMPIStatusC2f()
	case 380:
		return x.callMPIStatusF2c()
	case 381:
		return x.callMPIStatusC2f08()
	case 382:
		return x.callMPIStatusF082c()
	case 383:
		return x.callMPIStatusF2f08()
	case 384:
		return x.callMPIStatusF082f()
	case 385:
		return x.callMPIXGPUQuerySupport()
	case 386:
		return x.callGOMPIPort()
	case 387:
		return x.callGOMPIFacet()
	case 388:
		return x.callGOMPIFacetCount()
	case 389:
		return x.callGOMPIFacetSize()
	case 390:
		return x.callGOMPIPortRank()
	case 391:
		return x.callGOMPIIntercomm()
	case 392:
		return x.callGOMPINextFacet()
	case 393:
		return x.callMPIICommGetAttr()
	case 394:
		return x.callMPIITypeGetAttr()
	case 395:
		return x.callMPIIWinGetAttr()
	case 396:
		return x.callMPIICommSetAttr()
	case 397:
		return x.callMPIITypeSetAttr()
	case 398:
		return x.callMPIIWinSetAttr()
	case 399:
		return x.callMPIIKeyvalSetProxy()
	case 400:
		return x.callMPIIOpSetCxx()
	case 401:
		return x.callMPIIErrhandlerSetCxx()
	case 402:
		return x.callMPIXOpCreateX()
	case 403:
		return x.callMPIXCommCreateErrhandlerX()
	case 404:
		return x.callMPIXWinCreateErrhandlerX()
	}
	return x.unsupported()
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
	x.setText(0, v0)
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
	x.setText(0, v0)
	return err
}

func (x *call) callMPIAllocMem() error {
	x.needRunning()
	v0 := x.getAint(0)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiAllocMem(v0)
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

func (x *call) callMPISend() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	if x.err != nil {
		return x.err
	}
	return mpiSend(v0, v1, v2, v3)
}

func (x *call) callMPISsend() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	if x.err != nil {
		return x.err
	}
	return mpiSsend(v0, v1, v2, v3)
}

func (x *call) callMPIRsend() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	if x.err != nil {
		return x.err
	}
	return mpiSend(v0, v1, v2, v3)
}

func (x *call) callMPIBsend() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	if x.err != nil {
		return x.err
	}
	return mpiBsend(v0, v1, v2, v3)
}

func (x *call) callMPIIsend() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := standardSend.start(v0, v1, v2, v3)
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPIIssend() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := synchronousSend.start(v0, v1, v2, v3)
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPIIrsend() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := standardSend.start(v0, v1, v2, v3)
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPIIbsend() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := bufferedSend.start(v0, v1, v2, v3)
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPISendInit() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := standardSend.prepare(v0, v1, v2, v3)
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPISsendInit() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := synchronousSend.prepare(v0, v1, v2, v3)
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPIRsendInit() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := standardSend.prepare(v0, v1, v2, v3)
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPIBsendInit() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := bufferedSend.prepare(v0, v1, v2, v3)
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPIRecv() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	v4 := x.getStatus(6)
	if x.err != nil {
		return x.err
	}
	return mpiRecv(v0, v1, v2, v3, v4)
}

func (x *call) callMPIIrecv() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := receive.start(v0, v1, v2, v3)
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPIRecvInit() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := receive.prepare(v0, v1, v2, v3)
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPISendrecv() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getBuffer(5)
	v4 := x.getRank(8)
	v5 := x.getTag(9)
	v6 := x.getComm(10)
	v7 := x.getStatus(11)
	if x.err != nil {
		return x.err
	}
	return mpiSendrecv(v0, v1, v2, v3, v4, v5, v6, v7)
}

func (x *call) callMPISendrecvReplace() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getRank(3)
	v2 := x.getTag(4)
	v3 := x.getRank(5)
	v4 := x.getTag(6)
	v5 := x.getComm(7)
	v6 := x.getStatus(8)
	if x.err != nil {
		return x.err
	}
	return mpiSendrecvReplace(v0, v1, v2, v3, v4, v5, v6)
}

func (x *call) callMPIProbe() error {
	x.needRunning()
	v0 := x.getRank(0)
	v1 := x.getTag(1)
	v2 := x.getComm(2)
	v3 := x.getStatus(3)
	if x.err != nil {
		return x.err
	}
	return mpiProbe(v0, v1, v2, v3)
}

func (x *call) callMPIIprobe() error {
	x.needRunning()
	v0 := x.getRank(0)
	v1 := x.getTag(1)
	v2 := x.getComm(2)
	x.needPointer(3)
	v4 := x.getStatus(4)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiIprobe(v0, v1, v2, v4)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPIMprobe() error {
	x.needRunning()
	v0 := x.getRank(0)
	v1 := x.getTag(1)
	v2 := x.getComm(2)
	x.needPointer(3)
	v4 := x.getStatus(4)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiMprobe(v0, v1, v2, v4)
	x.setHandle(3, v3)
	return err
}

func (x *call) callMPIImprobe() error {
	x.needRunning()
	v0 := x.getRank(0)
	v1 := x.getTag(1)
	v2 := x.getComm(2)
	x.needPointer(3)
	x.needPointer(4)
	v5 := x.getStatus(5)
	if x.err != nil {
		return x.err
	}
	v3, v4, err := mpiImprobe(v0, v1, v2, v5)
	x.setBool(3, v3)
	x.setHandle(4, v4)
	return err
}

func (x *call) callMPIMrecv() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getSlot(3)
	v2 := x.getStatus(4)
	if x.err != nil {
		return x.err
	}
	return mpiMrecv(v0, v1, v2)
}

func (x *call) callMPIImrecv() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getSlot(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiImrecv(v0, v1)
	x.setHandle(4, v2)
	return err
}

func (x *call) callMPIBufferAttach() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getCount(1)
	if x.err != nil {
		return x.err
	}
	return mpiBufferAttach(v0, v1)
}

func (x *call) callMPIBufferDetach() error {
	x.needRunning()
	x.needPointer(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v0, v1, err := mpiBufferDetach()
	x.setAddr(0, v0)
	x.setCount(1, v1)
	return err
}

func (x *call) callMPIBufferFlush() error {
	x.needRunning()
	if x.err != nil {
		return x.err
	}
	return mpiBufferFlush()
}

func (x *call) callMPIWait() error {
	x.needRunning()
	v0 := x.getSlot(0)
	v1 := x.getStatus(1)
	if x.err != nil {
		return x.err
	}
	return mpiWait(v0, v1)
}

func (x *call) callMPITest() error {
	x.needRunning()
	v0 := x.getSlot(0)
	x.needPointer(1)
	v2 := x.getStatus(2)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTest(v0, v2)
	x.setBool(1, v1)
	return err
}

func (x *call) callMPIWaitall() error {
	x.needRunning()
	v0 := x.getSlots(0)
	v1 := x.getStatuses(2)
	if x.err != nil {
		return x.err
	}
	return mpiWaitall(v0, v1)
}

func (x *call) callMPITestall() error {
	x.needRunning()
	v0 := x.getSlots(0)
	x.needPointer(2)
	v2 := x.getStatuses(3)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTestall(v0, v2)
	x.setBool(2, v1)
	return err
}

func (x *call) callMPIWaitany() error {
	x.needRunning()
	v0 := x.getSlots(0)
	x.needPointer(2)
	v2 := x.getStatus(3)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiWaitany(v0, v2)
	x.setInt(2, v1)
	return err
}

func (x *call) callMPITestany() error {
	x.needRunning()
	v0 := x.getSlots(0)
	x.needPointer(2)
	x.needPointer(3)
	v3 := x.getStatus(4)
	if x.err != nil {
		return x.err
	}
	v1, v2, err := mpiTestany(v0, v3)
	x.setInt(2, v1)
	x.setBool(3, v2)
	return err
}

func (x *call) callMPIWaitsome() error {
	x.needRunning()
	v0 := x.getSlots(0)
	x.needPointer(2)
	v2 := x.getInts(3)
	v3 := x.getStatuses(4)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiWaitsome(v0, v2, v3)
	x.setInt(2, v1)
	return err
}

func (x *call) callMPITestsome() error {
	x.needRunning()
	v0 := x.getSlots(0)
	x.needPointer(2)
	v2 := x.getInts(3)
	v3 := x.getStatuses(4)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTestsome(v0, v2, v3)
	x.setInt(2, v1)
	return err
}

func (x *call) callMPIStart() error {
	x.needRunning()
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return mpiStart(v0)
}

func (x *call) callMPIStartall() error {
	x.needRunning()
	v0 := x.getSlots(0)
	if x.err != nil {
		return x.err
	}
	return mpiStartall(v0)
}

func (x *call) callMPICancel() error {
	x.needRunning()
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return mpiCancel(v0)
}

func (x *call) callMPIRequestFree() error {
	x.needRunning()
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return mpiRequestFree(v0)
}

func (x *call) callMPIRequestGetStatus() error {
	x.needRunning()
	v0 := x.getHandle(0)
	x.needPointer(1)
	v2 := x.getStatus(2)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiRequestGetStatus(v0, v2)
	x.setBool(1, v1)
	return err
}

func (x *call) callMPIGetCount() error {
	x.needRunning()
	v0 := x.getRecord(0)
	v1 := x.getType(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGetCount(v0, v1)
	x.setCount(2, v2)
	return err
}

func (x *call) callMPIGetElements() error {
	x.needRunning()
	v0 := x.getRecord(0)
	v1 := x.getType(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGetElements(v0, v1)
	x.setCount(2, v2)
	return err
}

func (x *call) callMPIGetElementsX() error {
	x.needRunning()
	v0 := x.getRecord(0)
	v1 := x.getType(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGetElements(v0, v1)
	x.setAint(2, v2)
	return err
}

func (x *call) callMPITestCancelled() error {
	v0 := x.getRecord(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTestCancelled(v0)
	x.setBool(1, v1)
	return err
}

func (x *call) callMPIStatusSetCancelled() error {
	v0 := x.getRecord(0)
	v1 := x.getBool(1)
	if x.err != nil {
		return x.err
	}
	return mpiStatusSetCancelled(v0, v1)
}

func (x *call) callMPIStatusSetElements() error {
	x.needRunning()
	v0 := x.getRecord(0)
	v1 := x.getType(1)
	v2 := x.getCount(2)
	if x.err != nil {
		return x.err
	}
	return mpiStatusSetElements(v0, v1, v2)
}

func (x *call) callMPIStatusSetElementsX() error {
	x.needRunning()
	v0 := x.getRecord(0)
	v1 := x.getType(1)
	v2 := x.getAint(2)
	if x.err != nil {
		return x.err
	}
	return mpiStatusSetElements(v0, v1, v2)
}

func (x *call) callMPIStatusGetSource() error {
	v0 := x.getRecord(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiStatusGetSource(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIStatusGetTag() error {
	v0 := x.getRecord(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiStatusGetTag(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIStatusGetError() error {
	v0 := x.getRecord(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiStatusGetError(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIStatusSetSource() error {
	v0 := x.getRecord(0)
	v1 := x.getInt(1)
	if x.err != nil {
		return x.err
	}
	return mpiStatusSetSource(v0, v1)
}

func (x *call) callMPIStatusSetTag() error {
	v0 := x.getRecord(0)
	v1 := x.getInt(1)
	if x.err != nil {
		return x.err
	}
	return mpiStatusSetTag(v0, v1)
}

func (x *call) callMPIStatusSetError() error {
	v0 := x.getRecord(0)
	v1 := x.getInt(1)
	if x.err != nil {
		return x.err
	}
	return mpiStatusSetError(v0, v1)
}

func (x *call) callMPIBarrier() error {
	x.needRunning()
	v0 := x.getComm(0)
	if x.err != nil {
		return x.err
	}
	return mpiBarrier(v0).wait()
}

func (x *call) callMPIIbarrier() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiBarrier(v0).start()
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPIBarrierInit() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiBarrier(v0).prepare()
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPIBcast() error {
	x.needRunning()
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
	v0 := x.getShare(0)
	v1 := x.getRank(3)
	v2 := x.getComm(4)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiBcast(v0, v1, v2).start()
	x.setHandle(5, v3)
	return err
}

func (x *call) callMPIBcastInit() error {
	x.needRunning()
	v0 := x.getShare(0)
	v1 := x.getRank(3)
	v2 := x.getComm(4)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiBcast(v0, v1, v2).prepare()
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPIGather() error {
	x.needRunning()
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
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getRank(6)
	v3 := x.getComm(7)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiGather(v0, v1, v2, v3).start()
	x.setHandle(8, v4)
	return err
}

func (x *call) callMPIGatherInit() error {
	x.needRunning()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getRank(6)
	v3 := x.getComm(7)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiGather(v0, v1, v2, v3).prepare()
	x.setHandle(9, v5)
	return err
}

func (x *call) callMPIGatherv() error {
	x.needRunning()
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
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getRank(7)
	v3 := x.getComm(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiGatherv(v0, v1, v2, v3).start()
	x.setHandle(9, v4)
	return err
}

func (x *call) callMPIGathervInit() error {
	x.needRunning()
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getRank(7)
	v3 := x.getComm(8)
	x.needPointer(10)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiGatherv(v0, v1, v2, v3).prepare()
	x.setHandle(10, v5)
	return err
}

func (x *call) callMPIScatter() error {
	x.needRunning()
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
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getRank(6)
	v3 := x.getComm(7)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiScatter(v0, v1, v2, v3).start()
	x.setHandle(8, v4)
	return err
}

func (x *call) callMPIScatterInit() error {
	x.needRunning()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getRank(6)
	v3 := x.getComm(7)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiScatter(v0, v1, v2, v3).prepare()
	x.setHandle(9, v5)
	return err
}

func (x *call) callMPIScatterv() error {
	x.needRunning()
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
	v0 := x.getShares(0)
	v1 := x.getShare(4)
	v2 := x.getRank(7)
	v3 := x.getComm(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiScatterv(v0, v1, v2, v3).start()
	x.setHandle(9, v4)
	return err
}

func (x *call) callMPIScattervInit() error {
	x.needRunning()
	v0 := x.getShares(0)
	v1 := x.getShare(4)
	v2 := x.getRank(7)
	v3 := x.getComm(8)
	x.needPointer(10)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiScatterv(v0, v1, v2, v3).prepare()
	x.setHandle(10, v5)
	return err
}

func (x *call) callMPIAllgather() error {
	x.needRunning()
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
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiAllgather(v0, v1, v2).start()
	x.setHandle(7, v3)
	return err
}

func (x *call) callMPIAllgatherInit() error {
	x.needRunning()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiAllgather(v0, v1, v2).prepare()
	x.setHandle(8, v4)
	return err
}

func (x *call) callMPIAllgatherv() error {
	x.needRunning()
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
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getComm(7)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiAllgatherv(v0, v1, v2).start()
	x.setHandle(8, v3)
	return err
}

func (x *call) callMPIAllgathervInit() error {
	x.needRunning()
	v0 := x.getShare(0)
	v1 := x.getShares(3)
	v2 := x.getComm(7)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiAllgatherv(v0, v1, v2).prepare()
	x.setHandle(9, v4)
	return err
}

func (x *call) callMPIAlltoall() error {
	x.needRunning()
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
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiAlltoall(v0, v1, v2).start()
	x.setHandle(7, v3)
	return err
}

func (x *call) callMPIAlltoallInit() error {
	x.needRunning()
	v0 := x.getShare(0)
	v1 := x.getShare(3)
	v2 := x.getComm(6)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiAlltoall(v0, v1, v2).prepare()
	x.setHandle(8, v4)
	return err
}

func (x *call) callMPIAlltoallv() error {
	x.needRunning()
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
	v0 := x.getShares(0)
	v1 := x.getShares(4)
	v2 := x.getComm(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiAlltoallv(v0, v1, v2).start()
	x.setHandle(9, v3)
	return err
}

func (x *call) callMPIAlltoallvInit() error {
	x.needRunning()
	v0 := x.getShares(0)
	v1 := x.getShares(4)
	v2 := x.getComm(8)
	x.needPointer(10)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiAlltoallv(v0, v1, v2).prepare()
	x.setHandle(10, v4)
	return err
}

func (x *call) callMPIAlltoallw() error {
	x.needRunning()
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
	v0 := x.getTypedShares(0)
	v1 := x.getTypedShares(4)
	v2 := x.getComm(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiAlltoallw(v0, v1, v2).start()
	x.setHandle(9, v3)
	return err
}

func (x *call) callMPIAlltoallwInit() error {
	x.needRunning()
	v0 := x.getTypedShares(0)
	v1 := x.getTypedShares(4)
	v2 := x.getComm(8)
	x.needPointer(10)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiAlltoallw(v0, v1, v2).prepare()
	x.setHandle(10, v4)
	return err
}

func (x *call) callMPIReduce() error {
	x.needRunning()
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
	x.setHandle(7, v5)
	return err
}

func (x *call) callMPIReduceInit() error {
	x.needRunning()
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
	x.setHandle(8, v6)
	return err
}

func (x *call) callMPIAllreduce() error {
	x.needRunning()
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
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiAllreduce(v0, v1, v2, v3).start()
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPIAllreduceInit() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiAllreduce(v0, v1, v2, v3).prepare()
	x.setHandle(7, v5)
	return err
}

func (x *call) callMPIReduceScatterBlock() error {
	x.needRunning()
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
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiReduceScatterBlock(v0, v1, v2, v3).start()
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPIReduceScatterBlockInit() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiReduceScatterBlock(v0, v1, v2, v3).prepare()
	x.setHandle(7, v5)
	return err
}

func (x *call) callMPIReduceScatter() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	v2 := x.getCounts(2)
	v3 := x.getHandle(3)
	v4 := x.getOp(4)
	v5 := x.getComm(5)
	if x.err != nil {
		return x.err
	}
	return mpiReduceScatter(v0, v1, v2, v3, v4, v5).wait()
}

func (x *call) callMPIIreduceScatter() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	v2 := x.getCounts(2)
	v3 := x.getHandle(3)
	v4 := x.getOp(4)
	v5 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v6, err := mpiReduceScatter(v0, v1, v2, v3, v4, v5).start()
	x.setHandle(6, v6)
	return err
}

func (x *call) callMPIReduceScatterInit() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	v2 := x.getCounts(2)
	v3 := x.getHandle(3)
	v4 := x.getOp(4)
	v5 := x.getComm(5)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v7, err := mpiReduceScatter(v0, v1, v2, v3, v4, v5).prepare()
	x.setHandle(7, v7)
	return err
}

func (x *call) callMPIScan() error {
	x.needRunning()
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
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiScan(v0, v1, v2, v3).start()
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPIScanInit() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiScan(v0, v1, v2, v3).prepare()
	x.setHandle(7, v5)
	return err
}

func (x *call) callMPIExscan() error {
	x.needRunning()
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
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(6)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiExscan(v0, v1, v2, v3).start()
	x.setHandle(6, v4)
	return err
}

func (x *call) callMPIExscanInit() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getShare(1)
	v2 := x.getOp(4)
	v3 := x.getComm(5)
	x.needPointer(7)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiExscan(v0, v1, v2, v3).prepare()
	x.setHandle(7, v5)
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
	v0 := x.getAddr(0)
	v1 := x.getBool(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiOpCreate(v0, v1, x.wide)
	x.setHandle(2, v3)
	return err
}

func (x *call) callMPIOpFree() error {
	x.needRunning()
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return mpiOpFree(v0)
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
	v0 := x.getGroup(0)
	v1 := x.getList(1)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGroupIncl(v0, v1)
	x.setHandle(3, v2)
	return err
}

func (x *call) callMPIGroupExcl() error {
	x.needRunning()
	v0 := x.getGroup(0)
	v1 := x.getList(1)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGroupExcl(v0, v1)
	x.setHandle(3, v2)
	return err
}

func (x *call) callMPIGroupRangeIncl() error {
	x.needRunning()
	v0 := x.getGroup(0)
	v1 := x.getInt(1)
	v2 := x.getInts(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiGroupRangeIncl(v0, v1, v2)
	x.setHandle(3, v3)
	return err
}

func (x *call) callMPIGroupRangeExcl() error {
	x.needRunning()
	v0 := x.getGroup(0)
	v1 := x.getInt(1)
	v2 := x.getInts(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiGroupRangeExcl(v0, v1, v2)
	x.setHandle(3, v3)
	return err
}

func (x *call) callMPIGroupUnion() error {
	x.needRunning()
	v0 := x.getGroup(0)
	v1 := x.getGroup(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGroupUnion(v0, v1)
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPIGroupIntersection() error {
	x.needRunning()
	v0 := x.getGroup(0)
	v1 := x.getGroup(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGroupIntersection(v0, v1)
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPIGroupDifference() error {
	x.needRunning()
	v0 := x.getGroup(0)
	v1 := x.getGroup(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiGroupDifference(v0, v1)
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPIGroupTranslateRanks() error {
	x.needRunning()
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
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return mpiGroupFree(v0)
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
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiCommGroup(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPICommCompare() error {
	x.needRunning()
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
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiCommDup(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPICommDupWithInfo() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiCommDup(v0)
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPICommSplit() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getInt(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiCommSplit(v0, v1, v2)
	x.setHandle(3, v3)
	return err
}

func (x *call) callMPICommSplitType() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getInt(2)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiCommSplitType(v0, v1, v2)
	x.setHandle(4, v4)
	return err
}

func (x *call) callMPICommCreate() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getGroup(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiCommCreate(v0, v1)
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPICommCreateGroup() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getGroup(1)
	v2 := x.getInt(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiCommCreateGroup(v0, v1, v2)
	x.setHandle(3, v3)
	return err
}

func (x *call) callMPICommFree() error {
	x.needRunning()
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return mpiCommFree(v0)
}

func (x *call) callMPICommTestInter() error {
	x.needRunning()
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
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiCommRemoteGroup(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPICommGetParent() error {
	x.needRunning()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiCommGetParent()
	x.setHandle(0, v0)
	return err
}

func (x *call) callMPIIntercommCreate() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	v2 := x.getHandle(2)
	v3 := x.getInt(3)
	v4 := x.getInt(4)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiIntercommCreate(v0, v1, v2, v3, v4)
	x.setHandle(5, v5)
	return err
}

func (x *call) callMPIIntercommMerge() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getBool(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiIntercommMerge(v0, v1)
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPICommSetName() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getString(1)
	if x.err != nil {
		return x.err
	}
	return setName(v0, v1)
}

func (x *call) callMPICommGetName() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, err := getName(v0)
	x.setText(1, v1)
	return err
}

func (x *call) callMPICommSetInfo() error {
	x.needRunning()
	v0 := x.getComm(0)
	if x.err != nil {
		return x.err
	}
	return ignoreHints(v0)
}

func (x *call) callMPICommGetInfo() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := hintsInUse(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPIDimsCreate() error {
	x.needRunning()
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
	v0 := x.getComm(0)
	v1 := x.getList(1)
	v2 := x.getInts(3)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiCartCreate(v0, v1, v2)
	x.setHandle(5, v4)
	return err
}

func (x *call) callMPICartSub() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getInts(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiCartSub(v0, v1)
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPICartMap() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getList(1)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiCartMap(v0, v1)
	x.setInt(4, v3)
	return err
}

func (x *call) callMPICartGet() error {
	x.needRunning()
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

func (x *call) callMPITopoTest() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiTopoTest(v0)
	x.setInt(1, v1)
	return err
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
	x.setHandle(2, v3)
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
	x.setHandle(4, v5)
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
	x.setHandle(4, v5)
	return err
}

func (x *call) callMPITypeHvector() error {
	x.needRunning()
	v1 := x.getInt(0)
	v2 := x.getInt(1)
	v3 := x.getAint(2)
	v4 := x.getType(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeCreateHvector(x.wide, v1, v2, v3, v4)
	x.setHandle(4, v5)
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
	x.setHandle(4, v5)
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
	x.setHandle(4, v5)
	return err
}

func (x *call) callMPITypeHindexed() error {
	x.needRunning()
	v1 := x.getInt(0)
	v2 := x.getInts(1)
	v3 := x.getAints(2)
	v4 := x.getType(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeCreateHindexed(x.wide, v1, v2, v3, v4)
	x.setHandle(4, v5)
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
	x.setHandle(4, v5)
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
	x.setHandle(4, v5)
	return err
}

func (x *call) callMPITypeCreateStruct() error {
	x.needRunning()
	v1 := x.getCount(0)
	v2 := x.getCounts(1)
	v3 := x.getAints(2)
	v4 := x.getInts(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeCreateStruct(x.wide, v1, v2, v3, v4)
	x.setHandle(4, v5)
	return err
}

func (x *call) callMPITypeStruct() error {
	x.needRunning()
	v1 := x.getInt(0)
	v2 := x.getInts(1)
	v3 := x.getAints(2)
	v4 := x.getInts(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiTypeCreateStruct(x.wide, v1, v2, v3, v4)
	x.setHandle(4, v5)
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
	x.setHandle(6, v7)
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
	x.setHandle(3, v4)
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
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPITypeCommit() error {
	x.needRunning()
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return mpiTypeCommit(v0)
}

func (x *call) callMPITypeFree() error {
	x.needRunning()
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return mpiTypeFree(v0)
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
	x.setAint(1, v1)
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
	x.setAint(1, v1)
	x.setAint(2, v2)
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
	x.setAint(1, v1)
	x.setAint(2, v2)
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
	x.setAint(1, v1)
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
	x.setAint(1, v1)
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
	x.setAint(1, v1)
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
	x.setAint(1, v1)
	x.setAint(2, v2)
	x.setAint(3, v3)
	x.setAint(4, v4)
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
	v6 := x.getInts(6)
	if x.err != nil {
		return x.err
	}
	return mpiTypeGetContents(v0, v1, v2, v3, v4, v5, v6)
}

func (x *call) callMPITypeGetContentsC() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getAint(1)
	v2 := x.getAint(2)
	v3 := x.getAint(3)
	v4 := x.getAint(4)
	v5 := x.getInts(5)
	v6 := x.getAints(6)
	v7 := x.getAints(7)
	v8 := x.getInts(8)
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
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPITypeSetName() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getString(1)
	if x.err != nil {
		return x.err
	}
	return setName(v0, v1)
}

func (x *call) callMPITypeGetName() error {
	x.needRunning()
	v0 := x.getType(0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, err := getName(v0)
	x.setText(1, v1)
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

func (x *call) callMPIWinCreate() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getAint(1)
	v2 := x.getCount(2)
	v4 := x.getComm(4)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v5, err := mpiWinCreate(v0, v1, v2, v4)
	x.setHandle(5, v5)
	return err
}

func (x *call) callMPIWinAllocate() error {
	x.needRunning()
	v0 := x.getAint(0)
	v1 := x.getCount(1)
	v3 := x.getComm(3)
	x.needPointer(4)
	x.needPointer(5)
	if x.err != nil {
		return x.err
	}
	v4, v5, err := mpiWinAllocate(v0, v1, v3)
	x.setAddr(4, v4)
	x.setHandle(5, v5)
	return err
}

func (x *call) callMPIWinFree() error {
	x.needRunning()
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return mpiWinFree(v0)
}

func (x *call) callMPIWinGetGroup() error {
	x.needRunning()
	v0 := x.getWin(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiWinGetGroup(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPIPut() error {
	x.needRunning()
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
	v0 := x.getBuffer(0)
	v1 := x.getTarget(3)
	v2 := x.getWin(7)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiRput(v0, v1, v2)
	x.setHandle(8, v3)
	return err
}

func (x *call) callMPIRget() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getTarget(3)
	v2 := x.getWin(7)
	x.needPointer(8)
	if x.err != nil {
		return x.err
	}
	v3, err := mpiRget(v0, v1, v2)
	x.setHandle(8, v3)
	return err
}

func (x *call) callMPIRaccumulate() error {
	x.needRunning()
	v0 := x.getBuffer(0)
	v1 := x.getTarget(3)
	v2 := x.getOp(7)
	v3 := x.getWin(8)
	x.needPointer(9)
	if x.err != nil {
		return x.err
	}
	v4, err := mpiRaccumulate(v0, v1, v2, v3)
	x.setHandle(9, v4)
	return err
}

func (x *call) callMPIRgetAccumulate() error {
	x.needRunning()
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
	x.setHandle(12, v5)
	return err
}

func (x *call) callMPIFetchAndOp() error {
	x.needRunning()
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
	v1 := x.getWin(1)
	if x.err != nil {
		return x.err
	}
	return mpiWinFence(v1)
}

func (x *call) callMPIWinLock() error {
	x.needRunning()
	v0 := x.getInt(0)
	v1 := x.getRank(1)
	v3 := x.getWin(3)
	if x.err != nil {
		return x.err
	}
	return mpiWinLock(v0, v1, v3)
}

func (x *call) callMPIWinUnlock() error {
	x.needRunning()
	v0 := x.getRank(0)
	v1 := x.getWin(1)
	if x.err != nil {
		return x.err
	}
	return mpiWinUnlock(v0, v1)
}

func (x *call) callMPIWinLockAll() error {
	x.needRunning()
	v1 := x.getWin(1)
	if x.err != nil {
		return x.err
	}
	return mpiWinLockAll(v1)
}

func (x *call) callMPIWinUnlockAll() error {
	x.needRunning()
	v0 := x.getWin(0)
	if x.err != nil {
		return x.err
	}
	return mpiWinUnlockAll(v0)
}

func (x *call) callMPIWinFlush() error {
	x.needRunning()
	v0 := x.getRank(0)
	v1 := x.getWin(1)
	if x.err != nil {
		return x.err
	}
	return mpiWinFlush(v0, v1)
}

func (x *call) callMPIWinFlushAll() error {
	x.needRunning()
	v0 := x.getWin(0)
	if x.err != nil {
		return x.err
	}
	return mpiWinFlushAll(v0)
}

func (x *call) callMPIWinFlushLocal() error {
	x.needRunning()
	v0 := x.getRank(0)
	v1 := x.getWin(1)
	if x.err != nil {
		return x.err
	}
	return mpiWinFlush(v0, v1)
}

func (x *call) callMPIWinFlushLocalAll() error {
	x.needRunning()
	v0 := x.getWin(0)
	if x.err != nil {
		return x.err
	}
	return mpiWinFlushAll(v0)
}

func (x *call) callMPIWinSync() error {
	x.needRunning()
	v0 := x.getWin(0)
	if x.err != nil {
		return x.err
	}
	return mpiWinSync(v0)
}

func (x *call) callMPIWinSetName() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getString(1)
	if x.err != nil {
		return x.err
	}
	return setName(v0, v1)
}

func (x *call) callMPIWinGetName() error {
	x.needRunning()
	v0 := x.getWin(0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, err := getName(v0)
	x.setText(1, v1)
	return err
}

func (x *call) callMPIWinSetInfo() error {
	x.needRunning()
	v0 := x.getWin(0)
	if x.err != nil {
		return x.err
	}
	return ignoreHints(v0)
}

func (x *call) callMPIWinGetInfo() error {
	x.needRunning()
	v0 := x.getWin(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := hintsInUse(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPICommCreateKeyval() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	x.needPointer(2)
	v3 := x.getAddr(3)
	if x.err != nil {
		return x.err
	}
	v2, err := createKeyval(v0, v1, v3)
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPITypeCreateKeyval() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	x.needPointer(2)
	v3 := x.getAddr(3)
	if x.err != nil {
		return x.err
	}
	v2, err := createKeyval(v0, v1, v3)
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPIWinCreateKeyval() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	x.needPointer(2)
	v3 := x.getAddr(3)
	if x.err != nil {
		return x.err
	}
	v2, err := createKeyval(v0, v1, v3)
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPIKeyvalCreate() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	x.needPointer(2)
	v3 := x.getAddr(3)
	if x.err != nil {
		return x.err
	}
	v2, err := createKeyval(v0, v1, v3)
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPICommFreeKeyval() error {
	x.needRunning()
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return freeKeyval(v0)
}

func (x *call) callMPITypeFreeKeyval() error {
	x.needRunning()
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return freeKeyval(v0)
}

func (x *call) callMPIWinFreeKeyval() error {
	x.needRunning()
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return freeKeyval(v0)
}

func (x *call) callMPIKeyvalFree() error {
	x.needRunning()
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return freeKeyval(v0)
}

func (x *call) callMPICommSetAttr() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(1)
	v2 := x.getAddr(2)
	if x.err != nil {
		return x.err
	}
	return setAttr(v0, v1, v2)
}

func (x *call) callMPITypeSetAttr() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getHandle(1)
	v2 := x.getAddr(2)
	if x.err != nil {
		return x.err
	}
	return setAttr(v0, v1, v2)
}

func (x *call) callMPIWinSetAttr() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getHandle(1)
	v2 := x.getAddr(2)
	if x.err != nil {
		return x.err
	}
	return setAttr(v0, v1, v2)
}

func (x *call) callMPIAttrPut() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(1)
	v2 := x.getAddr(2)
	if x.err != nil {
		return x.err
	}
	return setAttr(v0, v1, v2)
}

func (x *call) callMPICommGetAttr() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(1)
	v2 := x.getAints(2)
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
	v1 := x.getHandle(1)
	v2 := x.getAints(2)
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
	v1 := x.getHandle(1)
	v2 := x.getAints(2)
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
	v1 := x.getHandle(1)
	v2 := x.getAints(2)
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
	v1 := x.getHandle(1)
	if x.err != nil {
		return x.err
	}
	return deleteAttr(v0, v1)
}

func (x *call) callMPITypeDeleteAttr() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getHandle(1)
	if x.err != nil {
		return x.err
	}
	return deleteAttr(v0, v1)
}

func (x *call) callMPIWinDeleteAttr() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getHandle(1)
	if x.err != nil {
		return x.err
	}
	return deleteAttr(v0, v1)
}

func (x *call) callMPIAttrDelete() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(1)
	if x.err != nil {
		return x.err
	}
	return deleteAttr(v0, v1)
}

func (x *call) callMPIInfoCreate() error {
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiInfoCreate()
	x.setHandle(0, v0)
	return err
}

func (x *call) callMPIInfoCreateEnv() error {
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := mpiInfoCreate()
	x.setHandle(2, v2)
	return err
}

func (x *call) callMPIInfoDup() error {
	v0 := x.getInfo(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiInfoDup(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPIInfoFree() error {
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return mpiInfoFree(v0)
}

func (x *call) callMPIInfoSet() error {
	v0 := x.getInfo(0)
	v1 := x.getString(1)
	v2 := x.getString(2)
	if x.err != nil {
		return x.err
	}
	return mpiInfoSet(v0, v1, v2)
}

func (x *call) callMPIInfoDelete() error {
	v0 := x.getInfo(0)
	v1 := x.getString(1)
	if x.err != nil {
		return x.err
	}
	return mpiInfoDelete(v0, v1)
}

func (x *call) callMPIInfoGet() error {
	v0 := x.getInfo(0)
	v1 := x.getString(1)
	v2 := x.getInt(2)
	v3 := x.getAddr(3)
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
	v1 := x.getString(1)
	v2 := x.getInts(2)
	v3 := x.getAddr(3)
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
	v1 := x.getString(1)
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
	v2 := x.getAddr(2)
	if x.err != nil {
		return x.err
	}
	return mpiInfoGetNthkey(v0, v1, v2)
}

func (x *call) callMPICommCreateErrhandler() error {
	x.needRunning()
	v0 := x.getAddr(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := createErrhandler(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPIWinCreateErrhandler() error {
	x.needRunning()
	v0 := x.getAddr(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := createErrhandler(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPIErrhandlerCreate() error {
	x.needRunning()
	v0 := x.getAddr(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := createErrhandler(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPICommSetErrhandler() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getErrhandler(1)
	if x.err != nil {
		return x.err
	}
	return setErrhandler(v0, v1)
}

func (x *call) callMPIWinSetErrhandler() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getErrhandler(1)
	if x.err != nil {
		return x.err
	}
	return setErrhandler(v0, v1)
}

func (x *call) callMPIErrhandlerSet() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getErrhandler(1)
	if x.err != nil {
		return x.err
	}
	return setErrhandler(v0, v1)
}

func (x *call) callMPICommGetErrhandler() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := getErrhandler(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPIWinGetErrhandler() error {
	x.needRunning()
	v0 := x.getWin(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := getErrhandler(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPIErrhandlerGet() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := getErrhandler(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPICommCallErrhandler() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	if x.err != nil {
		return x.err
	}
	return callErrhandler(v0, v1)
}

func (x *call) callMPIWinCallErrhandler() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getInt(1)
	if x.err != nil {
		return x.err
	}
	return callErrhandler(v0, v1)
}

func (x *call) callMPIErrhandlerFree() error {
	v0 := x.getSlot(0)
	if x.err != nil {
		return x.err
	}
	return mpiErrhandlerFree(v0)
}

func (x *call) callMPIErrorClass() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiErrorClass(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIErrorString() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiErrorString(v0)
	x.setText(1, v1)
	return err
}

func (x *call) callMPIAddErrorClass() error {
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := mpiAddErrorClass()
	x.setInt(0, v0)
	return err
}

func (x *call) callMPIAddErrorCode() error {
	v0 := x.getInt(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpiAddErrorCode(v0)
	x.setInt(1, v1)
	return err
}

func (x *call) callMPIAddErrorString() error {
	v0 := x.getInt(0)
	v1 := x.getString(1)
	if x.err != nil {
		return x.err
	}
	return mpiAddErrorString(v0, v1)
}

func (x *call) callMPIXCommRevoke() error {
	x.needRunning()
	v0 := x.getComm(0)
	if x.err != nil {
		return x.err
	}
	return mpixCommRevoke(v0)
}

func (x *call) callMPIXCommShrink() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpixCommShrink(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPIXCommAgree() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getInts(1)
	if x.err != nil {
		return x.err
	}
	return mpixCommAgree(v0, v1)
}

func (x *call) callMPIXCommGetFailed() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpixCommGetFailed(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPIXCommFailureAck() error {
	x.needRunning()
	v0 := x.getComm(0)
	if x.err != nil {
		return x.err
	}
	return mpixCommFailureAck(v0)
}

func (x *call) callMPIXCommFailureGetAcked() error {
	x.needRunning()
	v0 := x.getComm(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpixCommFailureGetAcked(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callMPIStatusC2f() error {
	v0 := x.getRecord(0)
	v1 := x.getRecord(1)
	if x.err != nil {
		return x.err
	}
	return copyStatus(v0, v1)
}

func (x *call) callMPIStatusF2c() error {
	v0 := x.getRecord(0)
	v1 := x.getRecord(1)
	if x.err != nil {
		return x.err
	}
	return copyStatus(v0, v1)
}

func (x *call) callMPIStatusC2f08() error {
	v0 := x.getRecord(0)
	v1 := x.getRecord(1)
	if x.err != nil {
		return x.err
	}
	return copyStatus(v0, v1)
}

func (x *call) callMPIStatusF082c() error {
	v0 := x.getRecord(0)
	v1 := x.getRecord(1)
	if x.err != nil {
		return x.err
	}
	return copyStatus(v0, v1)
}

func (x *call) callMPIStatusF2f08() error {
	v0 := x.getRecord(0)
	v1 := x.getRecord(1)
	if x.err != nil {
		return x.err
	}
	return copyStatus(v0, v1)
}

func (x *call) callMPIStatusF082f() error {
	v0 := x.getRecord(0)
	v1 := x.getRecord(1)
	if x.err != nil {
		return x.err
	}
	return copyStatus(v0, v1)
}

func (x *call) callMPIXGPUQuerySupport() error {
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := mpixGPUQuerySupport()
	x.setBool(1, v1)
	return err
}

func (x *call) callGOMPIPort() error {
	x.needRunning()
	v0 := x.getString(0)
	x.needPointer(1)
	if x.err != nil {
		return x.err
	}
	v1, err := gompiPort(v0)
	x.setHandle(1, v1)
	return err
}

func (x *call) callGOMPIFacet() error {
	x.needRunning()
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
	v0 := x.getComm(0)
	v1 := x.getInt(1)
	x.needPointer(2)
	if x.err != nil {
		return x.err
	}
	v2, err := gompiIntercomm(v0, v1)
	x.setHandle(2, v2)
	return err
}

func (x *call) callGOMPINextFacet() error {
	x.needRunning()
	x.needPointer(0)
	if x.err != nil {
		return x.err
	}
	v0, err := gompiNextFacet()
	x.setHandle(0, v0)
	return err
}

func (x *call) callMPIICommGetAttr() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(1)
	v2 := x.getAints(2)
	x.needPointer(3)
	v4 := x.getInt(4)
	if x.err != nil {
		return x.err
	}
	v3, err := getAttrAs(v0, v1, v2, v4)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPIITypeGetAttr() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getHandle(1)
	v2 := x.getAints(2)
	x.needPointer(3)
	v4 := x.getInt(4)
	if x.err != nil {
		return x.err
	}
	v3, err := getAttrAs(v0, v1, v2, v4)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPIIWinGetAttr() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getHandle(1)
	v2 := x.getAints(2)
	x.needPointer(3)
	v4 := x.getInt(4)
	if x.err != nil {
		return x.err
	}
	v3, err := getAttrAs(v0, v1, v2, v4)
	x.setBool(3, v3)
	return err
}

func (x *call) callMPIICommSetAttr() error {
	x.needRunning()
	v0 := x.getComm(0)
	v1 := x.getHandle(1)
	v2 := x.getAddr(2)
	v3 := x.getInt(3)
	if x.err != nil {
		return x.err
	}
	return setAttrAs(v0, v1, v2, v3)
}

func (x *call) callMPIITypeSetAttr() error {
	x.needRunning()
	v0 := x.getType(0)
	v1 := x.getHandle(1)
	v2 := x.getAddr(2)
	v3 := x.getInt(3)
	if x.err != nil {
		return x.err
	}
	return setAttrAs(v0, v1, v2, v3)
}

func (x *call) callMPIIWinSetAttr() error {
	x.needRunning()
	v0 := x.getWin(0)
	v1 := x.getHandle(1)
	v2 := x.getAddr(2)
	v3 := x.getInt(3)
	if x.err != nil {
		return x.err
	}
	return setAttrAs(v0, v1, v2, v3)
}

func (x *call) callMPIIKeyvalSetProxy() error {
	x.needRunning()
	v0 := x.getHandle(0)
	v1 := x.getAddr(1)
	v2 := x.getAddr(2)
	if x.err != nil {
		return x.err
	}
	return mpiiKeyvalSetProxy(v0, v1, v2)
}

func (x *call) callMPIIOpSetCxx() error {
	x.needRunning()
	v0 := x.getOp(0)
	v1 := x.getAddr(1)
	if x.err != nil {
		return x.err
	}
	return mpiiOpSetCxx(v0, v1)
}

func (x *call) callMPIIErrhandlerSetCxx() error {
	x.needRunning()
	v0 := x.getErrhandler(0)
	v1 := x.getAddr(1)
	if x.err != nil {
		return x.err
	}
	return mpiiErrhandlerSetCxx(v0, v1)
}

func (x *call) callMPIXOpCreateX() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v1 := x.getAddr(1)
	v2 := x.getBool(2)
	v3 := x.getAddr(3)
	x.needPointer(4)
	if x.err != nil {
		return x.err
	}
	v4, err := mpixOpCreateX(v0, v1, v2, v3)
	x.setHandle(4, v4)
	return err
}

func (x *call) callMPIXCommCreateErrhandlerX() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v2 := x.getAddr(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := createErrhandlerWithState(v0, v2)
	x.setHandle(3, v3)
	return err
}

func (x *call) callMPIXWinCreateErrhandlerX() error {
	x.needRunning()
	v0 := x.getAddr(0)
	v2 := x.getAddr(2)
	x.needPointer(3)
	if x.err != nil {
		return x.err
	}
	v3, err := createErrhandlerWithState(v0, v2)
	x.setHandle(3, v3)
	return err
}
