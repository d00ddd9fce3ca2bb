// Erroneous calls, with the classes that MPICH gives them. Those under STRICT are ones that Open MPI lets pass.
#include "suite.h"

#ifdef OPEN_MPI
#define STRICT(class, call)
#else
#define STRICT FAILS
#endif

static int a[2 * MAX_RANKS], b[2 * MAX_RANKS], n;
static MPI_Request request;

static void handle_errors(MPI_Errhandler handler) { MPI_Comm_set_errhandler(WORLD, handler), MPI_Comm_set_errhandler(MPI_COMM_SELF, handler); }

#define REFUSALS(name)                                                                       \
  static void try_##name(void);                                                              \
  TEST(name) { handle_errors(MPI_ERRORS_RETURN), try_##name(), handle_errors(MPI_ERRORS_ARE_FATAL); } \
  static void try_##name(void)

REFUSALS(misused_requests_are_refused) {
  FAILS(MPI_ERR_ARG, MPI_Wait(NULL, MPI_STATUS_IGNORE));
  FAILS(MPI_ERR_ARG, MPI_Irecv(a, 1, MPI_INT, 0, 0, WORLD, NULL));
  FAILS(MPI_ERR_COUNT, MPI_Irecv(a, -1, MPI_INT, 0, 0, WORLD, &request));
  FAILS(MPI_ERR_TAG, MPI_Irecv(a, 1, MPI_INT, 0, -9, WORLD, &request));
  FAILS(MPI_ERR_COUNT, MPI_Waitall(-1, &request, MPI_STATUSES_IGNORE));
  FAILS(MPI_ERR_REQUEST, MPI_Waitall(1, &(MPI_Request){(MPI_Request)WORLD}, MPI_STATUSES_IGNORE));
  FAILS(MPI_ERR_REQUEST, MPI_Mrecv(a, 1, MPI_INT, &(MPI_Message){MPI_MESSAGE_NULL}, MPI_STATUS_IGNORE));
  CHECK(MPI_Waitall(0, NULL, NULL) == MPI_SUCCESS);
  if (MPI_STATUS_IGNORE != NULL) FAILS(MPI_ERR_ARG, MPI_Recv(a, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, NULL));
  MPI_Recv_init(a, 1, MPI_INT, 0, 0, WORLD, &request);
  STRICT(MPI_ERR_REQUEST, MPI_Cancel(&request));
  FAILS(MPI_ERR_REQUEST, MPI_Grequest_complete(request));
#if MPI_VERSION >= 5
  FAILS(MPI_ERR_REQUEST, MPI_Pready(0, request));
  FAILS(MPI_ERR_REQUEST, MPI_Parrived(request, 0, &n));
  FAILS(MPI_ERR_RANK, MPI_Precv_init(a, 1, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_INFO_NULL, &(MPI_Request){0}));
#endif
  MPI_Request_free(&request);
  FAILS(MPI_ERR_ARG, MPI_Buffer_attach(NULL, 1000));
}

REFUSALS(misused_collectives_are_refused) {
  MPI_Datatype two;
  MPI_Type_contiguous(2, MPI_INT, &two);
  MPI_Type_commit(&two);
  STRICT(MPI_ERR_OP, MPI_Allreduce(a, b, 1, two, MPI_SUM, WORLD));
  STRICT(MPI_ERR_OP, MPI_Allreduce(a, b, 1, MPI_2INT, MPI_SUM, WORLD));
  FAILS(MPI_ERR_OP, MPI_Allreduce(a, b, 1, MPI_INT, MPI_MAXLOC, WORLD));
  FAILS(MPI_ERR_BUFFER, MPI_Allreduce(a, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, WORLD));
  MPI_Type_free(&two);

  int ones[MAX_RANKS], places[MAX_RANKS];
  for (int i = 0; i < size; i++) ones[i] = 1, places[i] = i;
  STRICT(MPI_ERR_BUFFER, MPI_Gatherv(a, 1, MPI_INT, a, ones, places, MPI_INT, 0, MPI_COMM_SELF));
  STRICT(MPI_ERR_BUFFER, MPI_Allgatherv(a + rank, 1, MPI_INT, a, ones, places, MPI_INT, WORLD));
  STRICT(MPI_ERR_BUFFER, MPI_Alltoallv(a, ones, places, MPI_INT, a, ones, places, MPI_INT, WORLD));
  STRICT(MPI_ERR_BUFFER, MPI_Reduce_scatter(a, a, ones, MPI_INT, MPI_SUM, WORLD));
  STRICT(MPI_ERR_BUFFER, MPI_Iallreduce(a, a, 1, MPI_INT, MPI_SUM, WORLD, &request));
  STRICT(MPI_ERR_BUFFER, MPI_Allreduce_init(a, a, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &request));
  FAILS(MPI_ERR_ROOT, MPI_Ibcast(a, 1, MPI_INT, size, WORLD, &request));
  FAILS(MPI_ERR_COUNT, MPI_Ibcast(a, -1, MPI_INT, 0, WORLD, &request));
  FAILS(MPI_ERR_ROOT, MPI_Bcast_init(a, 1, MPI_INT, size, WORLD, MPI_INFO_NULL, &request));

  MPI_Comm side, inter;
  MPI_Comm_split(WORLD, rank > 0, 0, &side);
  MPI_Intercomm_create(side, 0, WORLD, rank == 0, 0, &inter);
  FAILS(MPI_ERR_BUFFER, MPI_Allreduce(MPI_IN_PLACE, a, 1, MPI_INT, MPI_SUM, inter));
  FAILS(MPI_ERR_COMM, MPI_Scan(a, b, 1, MPI_INT, MPI_SUM, inter));
  MPI_Comm_free(&inter), MPI_Comm_free(&side);
}

REFUSALS(misused_objects_are_refused) {
  void *value;
  MPI_Group world, part;
  MPI_Comm comm;
  MPI_Info info;
  MPI_Comm_group(WORLD, &world);
  FAILS(MPI_ERR_ARG, MPI_Group_incl(world, -1, a, &part));
  FAILS(MPI_ERR_ARG, MPI_Group_range_incl(world, 1, (int[][3]){{0, size, 1}}, &part));
  FAILS(MPI_ERR_ARG, MPI_Group_range_incl(world, 2, (int[][3]){{0, 1, 1}, {0, 0, 1}}, &part));
  FAILS(MPI_ERR_TAG, MPI_Comm_create_group(WORLD, world, -1, &comm));
  MPI_Group_free(&world);
  FAILS(MPI_ERR_ARG, MPI_Comm_split_type(WORLD, 77, 0, MPI_INFO_NULL, &comm));
  FAILS(MPI_ERR_RANK, MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, rank, 0, &comm));
  FAILS(MPI_ERR_KEYVAL, MPI_Comm_get_attr(WORLD, MPI_WIN_BASE, &value, &n));
  FAILS(MPI_ERR_KEYVAL, MPI_Type_get_attr(MPI_INT, MPI_TAG_UB, &value, &n));
  FAILS(MPI_ERR_INFO, MPI_Info_free(&(MPI_Info){MPI_INFO_ENV}));
  MPI_Info_create(&info);
  FAILS(MPI_ERR_INFO_KEY, MPI_Info_delete(info, ""));
#if MPI_VERSION >= 5
  FAILS(MPI_ERR_ERRHANDLER, MPI_Comm_set_errhandler(WORLD, MPI_ERRHANDLER_NULL));
  MPI_Info_set(info, "thread_level", "unheard of");
  CHECK(MPI_Session_init(info, MPI_ERRORS_RETURN, &(MPI_Session){0}) != MPI_SUCCESS);
  MPI_Add_error_class(&n);
  MPI_Add_error_string(n, "in use");
  FAILS(MPI_ERR_OTHER, MPI_Remove_error_class(n));
#endif
  MPI_Info_free(&info);
}
