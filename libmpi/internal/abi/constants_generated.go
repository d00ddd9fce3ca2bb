// Code generated from package table. DO NOT EDIT.

package abi

type constants struct {
	FStatusSize               int
	FSource                   int
	FTag                      int
	FError                    int
	ErrLastcode               int
	ModeAppend                int
	ModeCreate                int
	ModeDeleteOnClose         int
	ModeExcl                  int
	ModeRdonly                int
	ModeRdwr                  int
	ModeSequential            int
	ModeUniqueOpen            int
	ModeWronly                int
	ModeNocheck               int
	ModeNoprecede             int
	ModeNoput                 int
	ModeNostore               int
	ModeNosucceed             int
	AnySource                 int
	AnyTag                    int
	ProcNull                  int
	Root                      int
	Undefined                 int
	ThreadSingle              int
	ThreadFunneled            int
	ThreadSerialized          int
	ThreadMultiple            int
	OrderC                    int
	OrderFortran              int
	DistributeNone            int
	DistributeBlock           int
	DistributeCyclic          int
	DistributeDfltDarg        int
	CombinerNamed             int
	CombinerDup               int
	CombinerContiguous        int
	CombinerVector            int
	CombinerHvector           int
	CombinerIndexed           int
	CombinerHindexed          int
	CombinerIndexedBlock      int
	CombinerHindexedBlock     int
	CombinerStruct            int
	CombinerSubarray          int
	CombinerDarray            int
	CombinerF90Real           int
	CombinerF90Complex        int
	CombinerF90Integer        int
	CombinerResized           int
	CombinerValueIndex        int
	TypeclassInteger          int
	TypeclassReal             int
	TypeclassComplex          int
	Ident                     int
	Congruent                 int
	Similar                   int
	Unequal                   int
	Cart                      int
	Graph                     int
	DistGraph                 int
	CommTypeShared            int
	CommTypeHwUnguided        int
	CommTypeHwGuided          int
	CommTypeResourceGuided    int
	LockExclusive             int
	LockShared                int
	WinFlavorCreate           int
	WinFlavorAllocate         int
	WinFlavorDynamic          int
	WinFlavorShared           int
	WinUnified                int
	WinSeparate               int
	SeekCur                   int
	SeekEnd                   int
	SeekSet                   int
	TCbRequireNone            int
	TCbRequireMpiRestricted   int
	TCbRequireThreadSafe      int
	TCbRequireAsyncSignalSafe int
	TSourceOrdered            int
	TSourceUnordered          int
	TVerbosityUserBasic       int
	TVerbosityUserDetail      int
	TVerbosityUserAll         int
	TVerbosityTunerBasic      int
	TVerbosityTunerDetail     int
	TVerbosityTunerAll        int
	TVerbosityMpidevBasic     int
	TVerbosityMpidevDetail    int
	TVerbosityMpidevAll       int
	TBindNoObject             int
	TBindMpiComm              int
	TBindMpiDatatype          int
	TBindMpiErrhandler        int
	TBindMpiFile              int
	TBindMpiGroup             int
	TBindMpiOp                int
	TBindMpiRequest           int
	TBindMpiWin               int
	TBindMpiMessage           int
	TBindMpiInfo              int
	TBindMpiSession           int
	TScopeConstant            int
	TScopeReadonly            int
	TScopeLocal               int
	TScopeGroup               int
	TScopeGroupEq             int
	TScopeAll                 int
	TScopeAllEq               int
	TPvarClassState           int
	TPvarClassLevel           int
	TPvarClassSize            int
	TPvarClassPercentage      int
	TPvarClassHighwatermark   int
	TPvarClassLowwatermark    int
	TPvarClassCounter         int
	TPvarClassAggregate       int
	TPvarClassTimer           int
	TPvarClassGeneric         int
	MaxDatarepString          int
	MaxErrorString            int
	MaxInfoKey                int
	MaxInfoVal                int
	MaxLibraryVersionString   int
	MaxObjectName             int
	MaxPortName               int
	MaxProcessorName          int
	MaxStringtagLen           int
	MaxPsetNameLen            int
	BsendOverhead             int
	DisplacementCurrent       int
}

var constantsOf = [...]constants{{
	FStatusSize:               5,
	FSource:                   2,
	FTag:                      3,
	FError:                    4,
	ErrLastcode:               1073741823,
	ModeAppend:                128,
	ModeCreate:                1,
	ModeDeleteOnClose:         16,
	ModeExcl:                  64,
	ModeRdonly:                2,
	ModeRdwr:                  8,
	ModeSequential:            256,
	ModeUniqueOpen:            32,
	ModeWronly:                4,
	ModeNocheck:               1024,
	ModeNoprecede:             8192,
	ModeNoput:                 4096,
	ModeNostore:               2048,
	ModeNosucceed:             16384,
	AnySource:                 -2,
	AnyTag:                    -1,
	ProcNull:                  -1,
	Root:                      -3,
	Undefined:                 -32766,
	ThreadSingle:              0,
	ThreadFunneled:            1,
	ThreadSerialized:          2,
	ThreadMultiple:            3,
	OrderC:                    56,
	OrderFortran:              57,
	DistributeNone:            123,
	DistributeBlock:           121,
	DistributeCyclic:          122,
	DistributeDfltDarg:        -49767,
	CombinerNamed:             1,
	CombinerDup:               2,
	CombinerContiguous:        3,
	CombinerVector:            4,
	CombinerHvector:           6,
	CombinerIndexed:           7,
	CombinerHindexed:          9,
	CombinerIndexedBlock:      10,
	CombinerHindexedBlock:     19,
	CombinerStruct:            12,
	CombinerSubarray:          13,
	CombinerDarray:            14,
	CombinerF90Real:           15,
	CombinerF90Complex:        16,
	CombinerF90Integer:        17,
	CombinerResized:           18,
	CombinerValueIndex:        20,
	TypeclassInteger:          2,
	TypeclassReal:             1,
	TypeclassComplex:          3,
	Ident:                     0,
	Congruent:                 1,
	Similar:                   2,
	Unequal:                   3,
	Cart:                      2,
	Graph:                     1,
	DistGraph:                 3,
	CommTypeShared:            1,
	CommTypeHwUnguided:        3,
	CommTypeHwGuided:          2,
	CommTypeResourceGuided:    4,
	LockExclusive:             234,
	LockShared:                235,
	WinFlavorCreate:           1,
	WinFlavorAllocate:         2,
	WinFlavorDynamic:          3,
	WinFlavorShared:           4,
	WinUnified:                2,
	WinSeparate:               1,
	SeekCur:                   602,
	SeekEnd:                   604,
	SeekSet:                   600,
	TCbRequireNone:            0,
	TCbRequireMpiRestricted:   1,
	TCbRequireThreadSafe:      2,
	TCbRequireAsyncSignalSafe: 3,
	TSourceOrdered:            0,
	TSourceUnordered:          1,
	TVerbosityUserBasic:       221,
	TVerbosityUserDetail:      222,
	TVerbosityUserAll:         223,
	TVerbosityTunerBasic:      224,
	TVerbosityTunerDetail:     225,
	TVerbosityTunerAll:        226,
	TVerbosityMpidevBasic:     227,
	TVerbosityMpidevDetail:    228,
	TVerbosityMpidevAll:       229,
	TBindNoObject:             9700,
	TBindMpiComm:              9701,
	TBindMpiDatatype:          9702,
	TBindMpiErrhandler:        9703,
	TBindMpiFile:              9704,
	TBindMpiGroup:             9705,
	TBindMpiOp:                9706,
	TBindMpiRequest:           9707,
	TBindMpiWin:               9708,
	TBindMpiMessage:           9709,
	TBindMpiInfo:              9710,
	TBindMpiSession:           9711,
	TScopeConstant:            60438,
	TScopeReadonly:            60439,
	TScopeLocal:               60440,
	TScopeGroup:               60441,
	TScopeGroupEq:             60442,
	TScopeAll:                 60443,
	TScopeAllEq:               60444,
	TPvarClassState:           240,
	TPvarClassLevel:           241,
	TPvarClassSize:            242,
	TPvarClassPercentage:      243,
	TPvarClassHighwatermark:   244,
	TPvarClassLowwatermark:    245,
	TPvarClassCounter:         246,
	TPvarClassAggregate:       247,
	TPvarClassTimer:           248,
	TPvarClassGeneric:         249,
	MaxDatarepString:          128,
	MaxErrorString:            512,
	MaxInfoKey:                255,
	MaxInfoVal:                1024,
	MaxLibraryVersionString:   8192,
	MaxObjectName:             128,
	MaxPortName:               256,
	MaxProcessorName:          128,
	MaxStringtagLen:           256,
	MaxPsetNameLen:            256,
	BsendOverhead:             96,
	DisplacementCurrent:       -54278278,
}, {
	FStatusSize:               6,
	FSource:                   0,
	FTag:                      1,
	FError:                    2,
	ErrLastcode:               92,
	ModeAppend:                128,
	ModeCreate:                1,
	ModeDeleteOnClose:         16,
	ModeExcl:                  64,
	ModeRdonly:                2,
	ModeRdwr:                  8,
	ModeSequential:            256,
	ModeUniqueOpen:            32,
	ModeWronly:                4,
	ModeNocheck:               1,
	ModeNoprecede:             2,
	ModeNoput:                 4,
	ModeNostore:               8,
	ModeNosucceed:             16,
	AnySource:                 -1,
	AnyTag:                    -1,
	ProcNull:                  -2,
	Root:                      -4,
	Undefined:                 -32766,
	ThreadSingle:              0,
	ThreadFunneled:            1,
	ThreadSerialized:          2,
	ThreadMultiple:            3,
	OrderC:                    0,
	OrderFortran:              1,
	DistributeNone:            2,
	DistributeBlock:           0,
	DistributeCyclic:          1,
	DistributeDfltDarg:        -1,
	CombinerNamed:             0,
	CombinerDup:               1,
	CombinerContiguous:        2,
	CombinerVector:            3,
	CombinerHvector:           5,
	CombinerIndexed:           6,
	CombinerHindexed:          8,
	CombinerIndexedBlock:      9,
	CombinerHindexedBlock:     18,
	CombinerStruct:            11,
	CombinerSubarray:          12,
	CombinerDarray:            13,
	CombinerF90Real:           14,
	CombinerF90Complex:        15,
	CombinerF90Integer:        16,
	CombinerResized:           17,
	CombinerValueIndex:        19,
	TypeclassInteger:          1,
	TypeclassReal:             2,
	TypeclassComplex:          3,
	Ident:                     0,
	Congruent:                 1,
	Similar:                   2,
	Unequal:                   3,
	Cart:                      1,
	Graph:                     2,
	DistGraph:                 3,
	CommTypeShared:            0,
	CommTypeHwUnguided:        12,
	CommTypeHwGuided:          13,
	CommTypeResourceGuided:    14,
	LockExclusive:             1,
	LockShared:                2,
	WinFlavorCreate:           1,
	WinFlavorAllocate:         2,
	WinFlavorDynamic:          3,
	WinFlavorShared:           4,
	WinUnified:                0,
	WinSeparate:               1,
	SeekCur:                   602,
	SeekEnd:                   604,
	SeekSet:                   600,
	TCbRequireNone:            0,
	TCbRequireMpiRestricted:   1,
	TCbRequireThreadSafe:      2,
	TCbRequireAsyncSignalSafe: 3,
	TSourceOrdered:            0,
	TSourceUnordered:          1,
	TVerbosityUserBasic:       0,
	TVerbosityUserDetail:      1,
	TVerbosityUserAll:         2,
	TVerbosityTunerBasic:      3,
	TVerbosityTunerDetail:     4,
	TVerbosityTunerAll:        5,
	TVerbosityMpidevBasic:     6,
	TVerbosityMpidevDetail:    7,
	TVerbosityMpidevAll:       8,
	TBindNoObject:             0,
	TBindMpiComm:              1,
	TBindMpiDatatype:          2,
	TBindMpiErrhandler:        3,
	TBindMpiFile:              4,
	TBindMpiGroup:             5,
	TBindMpiOp:                6,
	TBindMpiRequest:           7,
	TBindMpiWin:               8,
	TBindMpiMessage:           9,
	TBindMpiInfo:              10,
	TBindMpiSession:           11,
	TScopeConstant:            0,
	TScopeReadonly:            1,
	TScopeLocal:               2,
	TScopeGroup:               3,
	TScopeGroupEq:             4,
	TScopeAll:                 5,
	TScopeAllEq:               6,
	TPvarClassState:           0,
	TPvarClassLevel:           1,
	TPvarClassSize:            2,
	TPvarClassPercentage:      3,
	TPvarClassHighwatermark:   4,
	TPvarClassLowwatermark:    5,
	TPvarClassCounter:         6,
	TPvarClassAggregate:       7,
	TPvarClassTimer:           8,
	TPvarClassGeneric:         9,
	MaxDatarepString:          128,
	MaxErrorString:            256,
	MaxInfoKey:                36,
	MaxInfoVal:                256,
	MaxLibraryVersionString:   256,
	MaxObjectName:             64,
	MaxPortName:               1024,
	MaxProcessorName:          256,
	MaxStringtagLen:           1024,
	MaxPsetNameLen:            512,
	BsendOverhead:             128,
	DisplacementCurrent:       -54278278,
}, {
	FStatusSize:               8,
	FSource:                   0,
	FTag:                      1,
	FError:                    2,
	ErrLastcode:               16383,
	ModeAppend:                1,
	ModeCreate:                2,
	ModeDeleteOnClose:         4,
	ModeExcl:                  8,
	ModeRdonly:                16,
	ModeRdwr:                  32,
	ModeSequential:            64,
	ModeUniqueOpen:            128,
	ModeWronly:                256,
	ModeNocheck:               1024,
	ModeNoprecede:             2048,
	ModeNoput:                 4096,
	ModeNostore:               8192,
	ModeNosucceed:             16384,
	AnySource:                 -1,
	AnyTag:                    -2,
	ProcNull:                  -3,
	Root:                      -4,
	Undefined:                 -32766,
	ThreadSingle:              0,
	ThreadFunneled:            1024,
	ThreadSerialized:          2048,
	ThreadMultiple:            4096,
	OrderC:                    12,
	OrderFortran:              15,
	DistributeNone:            16,
	DistributeBlock:           17,
	DistributeCyclic:          18,
	DistributeDfltDarg:        19,
	CombinerNamed:             101,
	CombinerDup:               102,
	CombinerContiguous:        103,
	CombinerVector:            104,
	CombinerHvector:           105,
	CombinerIndexed:           106,
	CombinerHindexed:          107,
	CombinerIndexedBlock:      108,
	CombinerHindexedBlock:     109,
	CombinerStruct:            110,
	CombinerSubarray:          111,
	CombinerDarray:            112,
	CombinerF90Real:           113,
	CombinerF90Complex:        114,
	CombinerF90Integer:        115,
	CombinerResized:           116,
	CombinerValueIndex:        117,
	TypeclassInteger:          192,
	TypeclassReal:             193,
	TypeclassComplex:          194,
	Ident:                     201,
	Congruent:                 202,
	Similar:                   203,
	Unequal:                   204,
	Cart:                      211,
	Graph:                     212,
	DistGraph:                 213,
	CommTypeShared:            221,
	CommTypeHwUnguided:        222,
	CommTypeHwGuided:          223,
	CommTypeResourceGuided:    224,
	LockExclusive:             301,
	LockShared:                302,
	WinFlavorCreate:           311,
	WinFlavorAllocate:         312,
	WinFlavorDynamic:          313,
	WinFlavorShared:           314,
	WinUnified:                321,
	WinSeparate:               322,
	SeekCur:                   401,
	SeekEnd:                   402,
	SeekSet:                   403,
	TCbRequireNone:            0,
	TCbRequireMpiRestricted:   3,
	TCbRequireThreadSafe:      15,
	TCbRequireAsyncSignalSafe: 63,
	TSourceOrdered:            1,
	TSourceUnordered:          2,
	TVerbosityUserBasic:       9,
	TVerbosityUserDetail:      10,
	TVerbosityUserAll:         12,
	TVerbosityTunerBasic:      17,
	TVerbosityTunerDetail:     18,
	TVerbosityTunerAll:        20,
	TVerbosityMpidevBasic:     33,
	TVerbosityMpidevDetail:    34,
	TVerbosityMpidevAll:       36,
	TBindNoObject:             1,
	TBindMpiComm:              2,
	TBindMpiDatatype:          3,
	TBindMpiErrhandler:        4,
	TBindMpiFile:              5,
	TBindMpiGroup:             6,
	TBindMpiOp:                7,
	TBindMpiRequest:           8,
	TBindMpiWin:               9,
	TBindMpiMessage:           10,
	TBindMpiInfo:              11,
	TBindMpiSession:           12,
	TScopeConstant:            1,
	TScopeReadonly:            2,
	TScopeLocal:               3,
	TScopeGroup:               4,
	TScopeGroupEq:             5,
	TScopeAll:                 6,
	TScopeAllEq:               7,
	TPvarClassState:           1,
	TPvarClassLevel:           2,
	TPvarClassSize:            3,
	TPvarClassPercentage:      4,
	TPvarClassHighwatermark:   5,
	TPvarClassLowwatermark:    6,
	TPvarClassCounter:         7,
	TPvarClassAggregate:       8,
	TPvarClassTimer:           9,
	TPvarClassGeneric:         10,
	MaxDatarepString:          128,
	MaxErrorString:            512,
	MaxInfoKey:                256,
	MaxInfoVal:                1024,
	MaxLibraryVersionString:   8192,
	MaxObjectName:             128,
	MaxPortName:               1024,
	MaxProcessorName:          256,
	MaxStringtagLen:           1024,
	MaxPsetNameLen:            1024,
	BsendOverhead:             512,
	DisplacementCurrent:       -1,
}}

const (
	classSuccess              class = 0
	classBuffer               class = 1
	classCount                class = 2
	classType                 class = 3
	classTag                  class = 4
	classComm                 class = 5
	classRank                 class = 6
	classRequest              class = 19
	classRoot                 class = 7
	classGroup                class = 8
	classOp                   class = 9
	classTopology             class = 10
	classDims                 class = 11
	classArg                  class = 12
	classUnknown              class = 13
	classTruncate             class = 14
	classOther                class = 15
	classIntern               class = 16
	classPending              class = 18
	classInStatus             class = 17
	classAccess               class = 20
	classAmode                class = 21
	classAssert               class = 53
	classBadFile              class = 22
	classBase                 class = 46
	classConversion           class = 23
	classDisp                 class = 52
	classDupDatarep           class = 24
	classFileExists           class = 25
	classFileInUse            class = 26
	classFile                 class = 27
	classInfoKey              class = 29
	classInfoNokey            class = 31
	classInfoValue            class = 30
	classInfo                 class = 28
	classIo                   class = 32
	classKeyval               class = 48
	classLocktype             class = 47
	className                 class = 33
	classNoMem                class = 34
	classNotSame              class = 35
	classNoSpace              class = 36
	classNoSuchFile           class = 37
	classPort                 class = 38
	classQuota                class = 39
	classReadOnly             class = 40
	classRmaAttach            class = 56
	classRmaConflict          class = 49
	classRmaRange             class = 55
	classRmaShared            class = 57
	classRmaSync              class = 50
	classService              class = 41
	classSize                 class = 51
	classSpawn                class = 42
	classUnsupportedDatarep   class = 43
	classUnsupportedOperation class = 44
	classWin                  class = 45
	classRmaFlavor            class = 58
	classProcAborted          class = 76
	classValueTooLarge        class = 77
	classSession              class = 75
	classErrhandler           class = 80
	classAbi                  class = 81
	classTCannotInit          class = 61
	classTNotAccessible       class = 79
	classTNotInitialized      class = 60
	classTNotSupported        class = 78
	classTMemory              class = 59
	classTInvalid             class = 74
	classTInvalidIndex        class = 62
	classTInvalidItem         class = 63
	classTInvalidSession      class = 67
	classTInvalidHandle       class = 64
	classTInvalidName         class = 73
	classTOutOfHandles        class = 65
	classTOutOfSessions       class = 66
	classTCvarSetNotNow       class = 68
	classTCvarSetNever        class = 69
	classTPvarNoWrite         class = 71
	classTPvarNoStartstop     class = 70
	classTPvarNoAtomic        class = 72
	classProcFailed           class = 101
	classProcFailedPending    class = 102
	classRevoked              class = 103
)

var classes = []classEntry{
	{[...]int{0, 0, 0}, "no error"},
	{[...]int{1, 1, 1}, "invalid buffer"},
	{[...]int{2, 2, 2}, "invalid count"},
	{[...]int{3, 3, 3}, "invalid datatype"},
	{[...]int{4, 4, 4}, "invalid tag"},
	{[...]int{5, 5, 5}, "invalid communicator"},
	{[...]int{6, 6, 6}, "invalid rank"},
	{[...]int{19, 7, 7}, "invalid request"},
	{[...]int{7, 8, 8}, "invalid root"},
	{[...]int{8, 9, 9}, "invalid group"},
	{[...]int{9, 10, 10}, "invalid operation"},
	{[...]int{10, 11, 11}, "invalid topology"},
	{[...]int{11, 12, 12}, "invalid dimensions"},
	{[...]int{12, 13, 13}, "invalid argument"},
	{[...]int{13, 14, 14}, "unknown error"},
	{[...]int{14, 15, 15}, "message truncated"},
	{[...]int{15, 16, 16}, "call failed"},
	{[...]int{16, 17, 17}, "internal error"},
	{[...]int{18, 19, 18}, "the request is pending"},
	{[...]int{17, 18, 19}, "see the error in each status"},
	{[...]int{20, 20, 20}, "permission denied"},
	{[...]int{21, 21, 21}, "invalid access mode"},
	{[...]int{53, 22, 22}, "invalid assertion"},
	{[...]int{22, 23, 23}, "invalid file name"},
	{[...]int{46, 24, 24}, "invalid base address"},
	{[...]int{23, 25, 25}, "data conversion failed"},
	{[...]int{52, 26, 26}, "invalid displacement"},
	{[...]int{24, 27, 27}, "the data representation exists"},
	{[...]int{25, 28, 28}, "the file exists"},
	{[...]int{26, 29, 29}, "the file is in use"},
	{[...]int{27, 30, 30}, "invalid file"},
	{[...]int{29, 31, 31}, "invalid info key"},
	{[...]int{31, 32, 32}, "no such info key"},
	{[...]int{30, 33, 33}, "invalid info value"},
	{[...]int{28, 34, 34}, "invalid info"},
	{[...]int{32, 35, 35}, "input or output failed"},
	{[...]int{48, 36, 36}, "invalid keyval"},
	{[...]int{47, 37, 37}, "invalid lock type"},
	{[...]int{33, 38, 38}, "no such service name"},
	{[...]int{34, 39, 39}, "out of memory"},
	{[...]int{35, 40, 40}, "ranks disagree"},
	{[...]int{36, 41, 41}, "no space left"},
	{[...]int{37, 42, 42}, "no such file"},
	{[...]int{38, 43, 43}, "invalid port"},
	{[...]int{39, 44, 44}, "quota exceeded"},
	{[...]int{40, 45, 45}, "the file is read-only"},
	{[...]int{56, 69, 46}, "cannot attach the memory"},
	{[...]int{49, 46, 47}, "conflicting accesses to a window"},
	{[...]int{55, 68, 48}, "outside the window"},
	{[...]int{57, 71, 49}, "cannot share the memory"},
	{[...]int{50, 47, 50}, "wrong window synchronization"},
	{[...]int{41, 48, 51}, "invalid service name"},
	{[...]int{51, 49, 52}, "invalid size"},
	{[...]int{42, 50, 53}, "cannot start the processes"},
	{[...]int{43, 51, 54}, "unsupported data representation"},
	{[...]int{44, 52, 55}, "unsupported operation"},
	{[...]int{45, 53, 56}, "invalid window"},
	{[...]int{58, 70, 57}, "wrong kind of window"},
	{[...]int{76, 74, 58}, "job aborted"},
	{[...]int{77, 79, 59}, "the value is too large"},
	{[...]int{75, 78, 60}, "invalid session"},
	{[...]int{80, 13, 61}, "invalid error handler"},
	{[...]int{81, 16, 62}, "wrong binary interface"},
	{[...]int{61, 56, 1001}, "cannot start the tool interface"},
	{[...]int{79, 72, 1002}, "not accessible to tools"},
	{[...]int{60, 55, 1003}, "MPI_T_init_thread has not been called"},
	{[...]int{78, 72, 1004}, "not supported for tools"},
	{[...]int{59, 54, 1005}, "out of memory for tools"},
	{[...]int{74, 72, 1006}, "invalid use of the tool interface"},
	{[...]int{62, 57, 1007}, "invalid index"},
	{[...]int{63, 58, 1008}, "invalid item"},
	{[...]int{67, 62, 1009}, "invalid tool session"},
	{[...]int{64, 59, 1010}, "invalid tool handle"},
	{[...]int{73, 73, 1011}, "no such name"},
	{[...]int{65, 60, 1012}, "out of tool handles"},
	{[...]int{66, 61, 1013}, "out of tool sessions"},
	{[...]int{68, 63, 1014}, "the variable cannot be set at this time"},
	{[...]int{69, 64, 1015}, "the variable cannot be set"},
	{[...]int{71, 66, 1016}, "the variable cannot be written or reset"},
	{[...]int{70, 65, 1017}, "the variable cannot be started or stopped"},
	{[...]int{72, 67, 1018}, "the variable cannot be read and reset at once"},
	{[...]int{101, 75, 101}, "rank failed"},
	{[...]int{102, 76, 102}, "a rank that might have sent has failed"},
	{[...]int{103, 77, 103}, "communicator revoked"},
}

var predefinedHandles = []predefinedHandle{
	{kindComm, "MPI_COMM_NULL", [...]int{0x04000000, 2, 0x100}, "ompi_mpi_comm_null"},
	{kindComm, "MPI_COMM_WORLD", [...]int{0x44000000, 0, 0x101}, "ompi_mpi_comm_world"},
	{kindComm, "MPI_COMM_SELF", [...]int{0x44000001, 1, 0x102}, "ompi_mpi_comm_self"},
	{kindGroup, "MPI_GROUP_NULL", [...]int{0x08000000, 0, 0x108}, "ompi_mpi_group_null"},
	{kindGroup, "MPI_GROUP_EMPTY", [...]int{0x48000000, 1, 0x109}, "ompi_mpi_group_empty"},
	{kindType, "MPI_DATATYPE_NULL", [...]int{0x0c000000, 0, 0x200}, "ompi_mpi_datatype_null"},
	{kindType, "MPI_AINT", [...]int{0x4c000843, 66, 0x201}, "ompi_mpi_aint"},
	{kindType, "MPI_COUNT", [...]int{0x4c000845, 72, 0x202}, "ompi_mpi_count"},
	{kindType, "MPI_OFFSET", [...]int{0x4c000844, 67, 0x203}, "ompi_mpi_offset"},
	{kindType, "MPI_PACKED", [...]int{0x4c00010f, 2, 0x207}, "ompi_mpi_packed"},
	{kindType, "MPI_SHORT", [...]int{0x4c000203, 37, 0x208}, "ompi_mpi_short"},
	{kindType, "MPI_INT", [...]int{0x4c000405, 39, 0x209}, "ompi_mpi_int"},
	{kindType, "MPI_LONG", [...]int{0x4c000807, 41, 0x20a}, "ompi_mpi_long"},
	{kindType, "MPI_LONG_LONG", [...]int{0x4c000809, 43, 0x20b}, "ompi_mpi_long_long_int"},
	{kindType, "MPI_UNSIGNED_SHORT", [...]int{0x4c000204, 38, 0x20c}, "ompi_mpi_unsigned_short"},
	{kindType, "MPI_UNSIGNED", [...]int{0x4c000406, 40, 0x20d}, "ompi_mpi_unsigned"},
	{kindType, "MPI_UNSIGNED_LONG", [...]int{0x4c000808, 42, 0x20e}, "ompi_mpi_unsigned_long"},
	{kindType, "MPI_UNSIGNED_LONG_LONG", [...]int{0x4c000819, 44, 0x20f}, "ompi_mpi_unsigned_long_long"},
	{kindType, "MPI_FLOAT", [...]int{0x4c00040a, 45, 0x210}, "ompi_mpi_float"},
	{kindType, "MPI_C_FLOAT_COMPLEX", [...]int{0x4c000840, 69, 0x212}, "ompi_mpi_c_float_complex"},
	{kindType, "MPI_CXX_FLOAT_COMPLEX", [...]int{0x4c000834, 55, 0x213}, "ompi_mpi_cxx_cplex"},
	{kindType, "MPI_DOUBLE", [...]int{0x4c00080b, 46, 0x214}, "ompi_mpi_double"},
	{kindType, "MPI_C_DOUBLE_COMPLEX", [...]int{0x4c001041, 70, 0x216}, "ompi_mpi_c_double_complex"},
	{kindType, "MPI_CXX_DOUBLE_COMPLEX", [...]int{0x4c001035, 56, 0x217}, "ompi_mpi_cxx_dblcplex"},
	{kindType, "MPI_LOGICAL", [...]int{0x4c00041d, 6, 0x218}, "ompi_mpi_logical"},
	{kindType, "MPI_INTEGER", [...]int{0x4c00041b, 7, 0x219}, "ompi_mpi_integer"},
	{kindType, "MPI_REAL", [...]int{0x4c00041c, 13, 0x21a}, "ompi_mpi_real"},
	{kindType, "MPI_COMPLEX", [...]int{0x4c00081e, 18, 0x21b}, "ompi_mpi_cplex"},
	{kindType, "MPI_DOUBLE_PRECISION", [...]int{0x4c00081f, 17, 0x21c}, "ompi_mpi_dblprec"},
	{kindType, "MPI_DOUBLE_COMPLEX", [...]int{0x4c001022, 22, 0x21d}, "ompi_mpi_dblcplex"},
	{kindType, "MPI_CHARACTER", [...]int{0x4c00011a, 5, 0x21e}, "ompi_mpi_character"},
	{kindType, "MPI_LONG_DOUBLE", [...]int{0x4c00100c, 47, 0x220}, "ompi_mpi_long_double"},
	{kindType, "MPI_C_LONG_DOUBLE_COMPLEX", [...]int{0x4c002042, 71, 0x224}, "ompi_mpi_c_long_double_complex"},
	{kindType, "MPI_CXX_LONG_DOUBLE_COMPLEX", [...]int{0x4c002036, 57, 0x225}, "ompi_mpi_cxx_ldblcplex"},
	{kindType, "MPI_FLOAT_INT", [...]int{0x8c000000, 48, 0x228}, "ompi_mpi_float_int"},
	{kindType, "MPI_DOUBLE_INT", [...]int{0x8c000001, 49, 0x229}, "ompi_mpi_double_int"},
	{kindType, "MPI_LONG_INT", [...]int{0x8c000002, 51, 0x22a}, "ompi_mpi_long_int"},
	{kindType, "MPI_2INT", [...]int{0x4c000816, 52, 0x22b}, "ompi_mpi_2int"},
	{kindType, "MPI_SHORT_INT", [...]int{0x8c000003, 53, 0x22c}, "ompi_mpi_short_int"},
	{kindType, "MPI_LONG_DOUBLE_INT", [...]int{0x8c000004, 50, 0x22d}, "ompi_mpi_longdbl_int"},
	{kindType, "MPI_2REAL", [...]int{0x4c000821, 23, 0x230}, "ompi_mpi_2real"},
	{kindType, "MPI_2DOUBLE_PRECISION", [...]int{0x4c001023, 24, 0x231}, "ompi_mpi_2dblprec"},
	{kindType, "MPI_2INTEGER", [...]int{0x4c000820, 25, 0x232}, "ompi_mpi_2integer"},
	{kindType, "MPI_C_BOOL", [...]int{0x4c00013f, 68, 0x238}, "ompi_mpi_c_bool"},
	{kindType, "MPI_CXX_BOOL", [...]int{0x4c000133, 54, 0x239}, "ompi_mpi_cxx_bool"},
	{kindType, "MPI_WCHAR", [...]int{0x4c00040e, 33, 0x23c}, "ompi_mpi_wchar"},
	{kindType, "MPI_INT8_T", [...]int{0x4c000137, 58, 0x240}, "ompi_mpi_int8_t"},
	{kindType, "MPI_UINT8_T", [...]int{0x4c00013b, 59, 0x241}, "ompi_mpi_uint8_t"},
	{kindType, "MPI_CHAR", [...]int{0x4c000101, 34, 0x243}, "ompi_mpi_char"},
	{kindType, "MPI_SIGNED_CHAR", [...]int{0x4c000118, 36, 0x244}, "ompi_mpi_signed_char"},
	{kindType, "MPI_UNSIGNED_CHAR", [...]int{0x4c000102, 35, 0x245}, "ompi_mpi_unsigned_char"},
	{kindType, "MPI_BYTE", [...]int{0x4c00010d, 1, 0x247}, "ompi_mpi_byte"},
	{kindType, "MPI_INT16_T", [...]int{0x4c000238, 60, 0x248}, "ompi_mpi_int16_t"},
	{kindType, "MPI_UINT16_T", [...]int{0x4c00023c, 61, 0x249}, "ompi_mpi_uint16_t"},
	{kindType, "MPI_INT32_T", [...]int{0x4c000439, 62, 0x250}, "ompi_mpi_int32_t"},
	{kindType, "MPI_UINT32_T", [...]int{0x4c00043d, 63, 0x251}, "ompi_mpi_uint32_t"},
	{kindType, "MPI_INT64_T", [...]int{0x4c00083a, 64, 0x258}, "ompi_mpi_int64_t"},
	{kindType, "MPI_UINT64_T", [...]int{0x4c00083e, 65, 0x259}, "ompi_mpi_uint64_t"},
	{kindType, "MPI_LOGICAL1", [...]int{0x4c000147, 29, 0x2c0}, "ompi_mpi_logical1"},
	{kindType, "MPI_INTEGER1", [...]int{0x4c00012d, 8, 0x2c1}, "ompi_mpi_integer1"},
	{kindType, "MPI_LOGICAL2", [...]int{0x4c000248, 30, 0x2c8}, "ompi_mpi_logical2"},
	{kindType, "MPI_INTEGER2", [...]int{0x4c00022f, 9, 0x2c9}, "ompi_mpi_integer2"},
	{kindType, "MPI_REAL2", [...]int{0x4c000226, 28, 0x2ca}, "ompi_mpi_real2"},
	{kindType, "MPI_LOGICAL4", [...]int{0x4c000449, 31, 0x2d0}, "ompi_mpi_logical4"},
	{kindType, "MPI_INTEGER4", [...]int{0x4c000430, 10, 0x2d1}, "ompi_mpi_integer4"},
	{kindType, "MPI_REAL4", [...]int{0x4c000427, 14, 0x2d2}, "ompi_mpi_real4"},
	{kindType, "MPI_COMPLEX4", [...]int{0x4c00042e, 73, 0x2d3}, "ompi_mpi_complex4"},
	{kindType, "MPI_LOGICAL8", [...]int{0x4c00084a, 32, 0x2d8}, "ompi_mpi_logical8"},
	{kindType, "MPI_INTEGER8", [...]int{0x4c000831, 11, 0x2d9}, "ompi_mpi_integer8"},
	{kindType, "MPI_REAL8", [...]int{0x4c000829, 15, 0x2da}, "ompi_mpi_real8"},
	{kindType, "MPI_COMPLEX8", [...]int{0x4c000828, 19, 0x2db}, "ompi_mpi_complex8"},
	{kindType, "MPI_LOGICAL16", [...]int{0x4c00104b, absent, 0x2e0}, ""},
	{kindType, "MPI_INTEGER16", [...]int{0x4c001032, 12, 0x2e1}, "ompi_mpi_integer16"},
	{kindType, "MPI_REAL16", [...]int{0x4c00102b, 16, 0x2e2}, "ompi_mpi_real16"},
	{kindType, "MPI_COMPLEX16", [...]int{0x4c00102a, 20, 0x2e3}, "ompi_mpi_complex16"},
	{kindType, "MPI_COMPLEX32", [...]int{0x4c00202c, 21, 0x2eb}, "ompi_mpi_complex32"},
	{kindType, "MPI_LB", [...]int{0x4c000010, 4, absent}, "ompi_mpi_lb"},
	{kindType, "MPI_UB", [...]int{0x4c000011, 3, absent}, "ompi_mpi_ub"},
	{kindType, "MPIX_C_FLOAT16", [...]int{0x4c000246, 74, absent}, "ompi_mpi_short_float"},
	{kindType, "MPIX_BFLOAT16", [...]int{0x4c00024c, absent, absent}, ""},
	{kindOp, "MPI_OP_NULL", [...]int{0x18000000, 0, 0x020}, "ompi_mpi_op_null"},
	{kindOp, "MPI_SUM", [...]int{0x58000003, 3, 0x021}, "ompi_mpi_op_sum"},
	{kindOp, "MPI_MIN", [...]int{0x58000002, 2, 0x022}, "ompi_mpi_op_min"},
	{kindOp, "MPI_MAX", [...]int{0x58000001, 1, 0x023}, "ompi_mpi_op_max"},
	{kindOp, "MPI_PROD", [...]int{0x58000004, 4, 0x024}, "ompi_mpi_op_prod"},
	{kindOp, "MPI_BAND", [...]int{0x58000006, 6, 0x028}, "ompi_mpi_op_band"},
	{kindOp, "MPI_BOR", [...]int{0x58000008, 8, 0x029}, "ompi_mpi_op_bor"},
	{kindOp, "MPI_BXOR", [...]int{0x5800000a, 10, 0x02a}, "ompi_mpi_op_bxor"},
	{kindOp, "MPI_LAND", [...]int{0x58000005, 5, 0x030}, "ompi_mpi_op_land"},
	{kindOp, "MPI_LOR", [...]int{0x58000007, 7, 0x031}, "ompi_mpi_op_lor"},
	{kindOp, "MPI_LXOR", [...]int{0x58000009, 9, 0x032}, "ompi_mpi_op_lxor"},
	{kindOp, "MPI_MINLOC", [...]int{0x5800000b, 12, 0x038}, "ompi_mpi_op_minloc"},
	{kindOp, "MPI_MAXLOC", [...]int{0x5800000c, 11, 0x039}, "ompi_mpi_op_maxloc"},
	{kindOp, "MPI_REPLACE", [...]int{0x5800000d, 13, 0x03c}, "ompi_mpi_op_replace"},
	{kindOp, "MPI_NO_OP", [...]int{0x5800000e, 14, 0x03d}, "ompi_mpi_op_no_op"},
	{kindInfo, "MPI_INFO_NULL", [...]int{0x1c000000, 0, 0x130}, "ompi_mpi_info_null"},
	{kindInfo, "MPI_INFO_ENV", [...]int{0x5c000001, 1, 0x131}, "ompi_mpi_info_env"},
	{kindWin, "MPI_WIN_NULL", [...]int{0x20000000, 0, 0x110}, "ompi_mpi_win_null"},
	{kindFile, "MPI_FILE_NULL", [...]int{0x10000000, 0, 0x118}, "ompi_mpi_file_null"},
	{kindErrhandler, "MPI_ERRHANDLER_NULL", [...]int{0x14000000, 0, 0x140}, "ompi_mpi_errhandler_null"},
	{kindErrhandler, "MPI_ERRORS_ARE_FATAL", [...]int{0x54000000, 1, 0x141}, "ompi_mpi_errors_are_fatal"},
	{kindErrhandler, "MPI_ERRORS_ABORT", [...]int{0x54000003, 3, 0x142}, "ompi_mpi_errors_abort"},
	{kindErrhandler, "MPI_ERRORS_RETURN", [...]int{0x54000001, 2, 0x143}, "ompi_mpi_errors_return"},
	{kindErrhandler, "MPIR_ERRORS_THROW_EXCEPTIONS", [...]int{0x54000002, 4, absent}, "ompi_mpi_errors_throw_exceptions"},
	{kindRequest, "MPI_REQUEST_NULL", [...]int{0x2c000000, 0, 0x180}, "ompi_request_null"},
	{kindMessage, "MPI_MESSAGE_NULL", [...]int{0x2c000000, 0, 0x128}, "ompi_message_null"},
	{kindMessage, "MPI_MESSAGE_NO_PROC", [...]int{0x6c000000, 1, 0x129}, "ompi_message_no_proc"},
	{kindSession, "MPI_SESSION_NULL", [...]int{0x38000000, 0, 0x120}, "ompi_mpi_instance_null"},
	{kindKeyval, "MPI_KEYVAL_INVALID", [...]int{0x24000000, -1, 0}, ""},
	{kindKeyval, "MPI_TAG_UB", [...]int{0x64400001, 0, 501}, ""},
	{kindKeyval, "MPI_IO", [...]int{0x64400005, 2, 502}, ""},
	{kindKeyval, "MPI_HOST", [...]int{0x64400003, 1, 503}, ""},
	{kindKeyval, "MPI_WTIME_IS_GLOBAL", [...]int{0x64400007, 3, 504}, ""},
	{kindKeyval, "MPI_APPNUM", [...]int{0x6440000d, 4, 505}, ""},
	{kindKeyval, "MPI_LASTUSEDCODE", [...]int{0x6440000b, 5, 506}, ""},
	{kindKeyval, "MPI_UNIVERSE_SIZE", [...]int{0x64400009, 6, 507}, ""},
	{kindKeyval, "MPI_WIN_BASE", [...]int{0x66000001, 7, 601}, ""},
	{kindKeyval, "MPI_WIN_DISP_UNIT", [...]int{0x66000005, 9, 602}, ""},
	{kindKeyval, "MPI_WIN_SIZE", [...]int{0x66000003, 8, 603}, ""},
	{kindKeyval, "MPI_WIN_CREATE_FLAVOR", [...]int{0x66000007, 10, 604}, ""},
	{kindKeyval, "MPI_WIN_MODEL", [...]int{0x66000009, 11, 605}, ""},
}
