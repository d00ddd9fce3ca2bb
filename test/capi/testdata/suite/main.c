#include <pthread.h>

#include "suite.h"

int rank, size, left, right, is_gompi, has_threads;
char *program;

static struct {
  const char *name;
  void (*run)(void);
} tests[300];
static int test_count, self_cleaned;

void add_test(const char *name, void (*run)(void)) {
  tests[test_count].name = name;
  tests[test_count++].run = run;
}

void failed(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: rank %d: not true: %s\n", file, line, rank, condition);
  MPI_Abort(WORLD, 1);
}

int class_of(int code) {
  int class;
  MPI_Error_class(code, &class);
  return class;
}

static int clean_up(MPI_Comm comm, int keyval, void *value, void *extra) {
  int finalized;
  MPI_Finalized(&finalized);
  self_cleaned = !finalized && MPI_Barrier(WORLD) == MPI_SUCCESS;
  return MPI_SUCCESS;
}

static int is_chosen(const char *name, char **chosen) {
  for (char **next = chosen; *next; next++)
    if (strcmp(*next, name) == 0) return 1;
  return !*chosen;
}

int main(int argc, char **argv) {
  int flag, provided, keyval;
  MPI_Initialized(&flag);
  CHECK(!flag);
  has_threads = !getenv("ONE_THREAD");
  if (has_threads) MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  else MPI_Init(&argc, &argv);
  CHECK(!has_threads || provided == MPI_THREAD_MULTIPLE);
  MPI_Initialized(&flag);
  CHECK(flag);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  program = argv[0];
  if (serve_parent(argv)) return MPI_Finalize();
  CHECK(2 <= size && size <= MAX_RANKS);
  left = (rank + size - 1) % size, right = (rank + 1) % size;
  char library[MPI_MAX_LIBRARY_VERSION_STRING];
  MPI_Get_library_version(library, &flag);
  is_gompi = strncmp(library, "gompi", 5) == 0;

  for (int i = 0; i < test_count; i++) {
    if (!is_chosen(tests[i].name, argv + 1)) continue;
    if (rank == 0) printf("%s\n", tests[i].name);
    tests[i].run();
    MPI_Barrier(WORLD);
  }

  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, clean_up, &keyval, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);
  MPI_Comm_free_keyval(&keyval);
  MPI_Finalize();
  MPI_Finalized(&flag);
  CHECK(flag && self_cleaned);
  if (rank == 0) printf("passed on %d ranks\n", size);
  return 0;
}

static void *exchange(void *arg) {
  int tag = *(int *)arg, is_main;
  MPI_Is_thread_main(&is_main);
  CHECK(!is_main);
  for (int i = 0; i < 10; i++) {
    int out = 100 * tag + i, in;
    MPI_Request pair[2];
    MPI_Irecv(&in, 1, MPI_INT, left, tag, WORLD, &pair[0]);
    MPI_Isend(&out, 1, MPI_INT, right, tag, WORLD, &pair[1]);
    MPI_Wait(&pair[0], MPI_STATUS_IGNORE);
    MPI_Wait(&pair[1], MPI_STATUS_IGNORE);
    CHECK(in == out);
  }
  return NULL;
}

TEST(threads) {
  if (!has_threads) return;
  int level, is_main, tags[3] = {0, 1, 2};
  pthread_t threads[3];
  MPI_Query_thread(&level);
  MPI_Is_thread_main(&is_main);
  CHECK(level == MPI_THREAD_MULTIPLE && is_main);
  for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, exchange, &tags[i]);
  for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
}

TEST(environment) {
  char text[MPI_MAX_LIBRARY_VERSION_STRING];
  int length, version, subversion, flag;
  MPI_Get_version(&version, &subversion);
  CHECK(version >= 4);
  MPI_Get_library_version(text, &length);
  CHECK(length > 0 && strlen(text) <= length);
  if (rank == 0) printf("library: %.5s\n", text);
  MPI_Get_processor_name(text, &length);
  CHECK(length > 0 && strlen(text) == length);
  double start = MPI_Wtime();
  while (MPI_Wtime() == start) continue;
  CHECK(MPI_Wtime() > start && 0 < MPI_Wtick() && MPI_Wtick() < 0.1);
  CHECK(MPI_Pcontrol(1) == MPI_SUCCESS);
  CHECK(PMPI_Comm_rank(WORLD, &flag) == MPI_SUCCESS && flag == rank);

  char *memory;
  MPI_Alloc_mem(1 << 20, MPI_INFO_NULL, &memory);
  memset(memory, 1, 1 << 20);
  CHECK(MPI_Free_mem(memory) == MPI_SUCCESS);
  MPI_Info aligned;
  MPI_Info_create(&aligned);
  MPI_Info_set(aligned, "mpi_minimum_memory_alignment", "8192");
  MPI_Alloc_mem(1, aligned, &memory);
  CHECK((size_t)memory % 8192 == 0);
  MPI_Free_mem(memory), MPI_Info_free(&aligned);

#ifdef MPICH
  MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &flag);
  CHECK(!flag && !MPIX_Query_cuda_support() && !MPIX_Query_hip_support() && !MPIX_Query_ze_support());
#endif
}

#if MPI_VERSION >= 5
TEST(binary_interface) {
  int major, minor, truth = 0, falsehood = 1, known;
  char text[8];
  MPI_Info info;
  MPI_Abi_get_version(&major, &minor);
  MPI_Abi_get_info(&info);
#ifdef MPI_ABI_VERSION
  MPI_Info_get(info, "mpi_aint_size", 7, text, &known);
  CHECK(major == MPI_ABI_VERSION && minor == MPI_ABI_SUBVERSION && known && atoi(text) == sizeof(MPI_Aint));
#else
  CHECK(major == -1 && minor == -1);
#endif
  if (info != MPI_INFO_NULL) MPI_Info_free(&info);
  MPI_Get_hw_resource_info(&info);
  CHECK(MPI_Info_free(&info) == MPI_SUCCESS);
  if (!is_gompi) return; // MPICH learns of Fortran only from its Fortran library

  MPI_Abi_get_fortran_info(&info);
  MPI_Info_get(info, "mpi_integer_size", 7, text, &known);
  CHECK(known && atoi(text) == 4);
  MPI_Abi_get_fortran_booleans(4, &truth, &falsehood, &known);
  CHECK(known && truth == 1 && falsehood == 0);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  FAILS(MPI_ERR_ABI, MPI_Abi_set_fortran_info(info));
  FAILS(MPI_ERR_ABI, MPI_Abi_set_fortran_booleans(4, &truth, &falsehood));
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
  MPI_Info_free(&info);
}

// MPICH has macros for these. The parentheses reach the functions.
#define ROUND_TRIP(kind, handle)                                     \
  extern MPI_Fint(MPI_##kind##_c2f)(__typeof__(handle));             \
  extern __typeof__(handle)(MPI_##kind##_f2c)(MPI_Fint);             \
  CHECK((MPI_##kind##_f2c)((MPI_##kind##_c2f)(handle)) == (handle)); \
  CHECK(MPI_##kind##_fromint(MPI_##kind##_toint(handle)) == (handle))

TEST(handle_conversion) {
  ROUND_TRIP(Comm, WORLD);
  ROUND_TRIP(Errhandler, MPI_ERRORS_RETURN);
  ROUND_TRIP(File, MPI_FILE_NULL);
  ROUND_TRIP(Group, MPI_GROUP_EMPTY);
  ROUND_TRIP(Info, MPI_INFO_ENV);
  ROUND_TRIP(Message, MPI_MESSAGE_NO_PROC);
  ROUND_TRIP(Op, MPI_SUM);
  ROUND_TRIP(Request, MPI_REQUEST_NULL);
  ROUND_TRIP(Session, MPI_SESSION_NULL);
  ROUND_TRIP(Type, MPI_DOUBLE_INT);
  ROUND_TRIP(Win, MPI_WIN_NULL);
}
#endif
