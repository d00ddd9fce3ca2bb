#include <pthread.h>

#include "suite.h"

struct chore {
  int queries, frees, cancels;
  MPI_Request request;
};

static int query(void *state, MPI_Status *status) {
  struct chore *chore = state;
  chore->queries++;
  status->MPI_SOURCE = 3, status->MPI_TAG = 4;
  MPI_Status_set_elements(status, MPI_INT, 5);
  return MPI_Status_set_cancelled(status, chore->cancels);
}

static int release(void *state) { return ((struct chore *)state)->frees++, MPI_SUCCESS; }
static int cancel(void *state, int complete) { return ((struct chore *)state)->cancels += !complete, MPI_SUCCESS; }
static void *complete_chore(void *state) { return MPI_Grequest_complete(((struct chore *)state)->request), NULL; }

TEST(generalized_requests) {
  struct chore chore = {0};
  int done, count;
  pthread_t helper;
  MPI_Request request;
  MPI_Status status;
  MPI_Grequest_start(query, release, cancel, &chore, &request);
  MPI_Test(&request, &done, &status);
  CHECK(!done && !chore.queries);
  MPI_Cancel(&request);
  chore.request = request;
  if (has_threads) pthread_create(&helper, NULL, complete_chore, &chore);
  else complete_chore(&chore);
  MPI_Wait(&request, &status);
  if (has_threads) pthread_join(helper, NULL);
  MPI_Get_count(&status, MPI_INT, &count);
  MPI_Test_cancelled(&status, &done);
  CHECK(request == MPI_REQUEST_NULL && chore.frees == 1 && done && count == 5 && status.MPI_SOURCE == 3 && status.MPI_TAG == 4);

  MPI_Grequest_start(query, release, cancel, &chore, &request);
  MPI_Grequest_complete(request);
  MPI_Waitany(1, &request, &count, MPI_STATUS_IGNORE);
  CHECK(count == 0 && chore.frees == 2);

  MPI_Grequest_start(query, release, cancel, &chore, &chore.request);
  MPI_Request_free(&(MPI_Request){chore.request});
  MPI_Grequest_complete(chore.request);
  CHECK(chore.frees == 3);
}

TEST(a_freed_receive_fills_a_strided_buffer) {
  static volatile int cells[20][3];
  MPI_Datatype strided;
  MPI_Type_vector(2, 1, 2, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  for (int i = 0; i < 20; i++) {
    MPI_Request request;
    MPI_Irecv((void *)cells[i], 1, strided, left, 0, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Barrier(WORLD);
    MPI_Ssend((int[]){1, 2}, 2, MPI_INT, right, 0, WORLD);
    MPI_Sendrecv(NULL, 0, MPI_INT, right, 1, NULL, 0, MPI_INT, left, 1, WORLD, MPI_STATUS_IGNORE);
    CHECK(cells[i][2] == 2);
  }
  MPI_Type_free(&strided);
}

#if MPI_VERSION >= 5
TEST(statuses_of_many_requests) {
  int values[2], done, index, count, indexes[3];
  MPI_Request requests[3] = {MPI_REQUEST_NULL};
  MPI_Status statuses[3];
  MPI_Request_get_status_any(1, requests, &index, &done, statuses);
  CHECK(done && index == MPI_UNDEFINED);
  for (int i = 0; i < 2; i++) MPI_Irecv(&values[i], 1, MPI_INT, 0, i, MPI_COMM_SELF, &requests[i + 1]);
  MPI_Send(&rank, 1, MPI_INT, 0, 1, MPI_COMM_SELF);
  do MPI_Request_get_status_any(3, requests, &index, &done, statuses); while (!done);
  CHECK(index == 2 && statuses[0].MPI_TAG == 1);
  MPI_Request_get_status_some(3, requests, &count, indexes, statuses);
  CHECK(count == 1 && indexes[0] == 2);
  MPI_Request_get_status_all(3, requests, &done, statuses);
  CHECK(!done);
  MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  do MPI_Request_get_status_all(3, requests, &done, statuses); while (!done);
  CHECK(statuses[1].MPI_TAG == 0 && statuses[2].MPI_TAG == 1 && requests[1] != MPI_REQUEST_NULL);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}

TEST(nonblocking_sendrecv) {
  static int cells[100000];
  int value = -1;
  MPI_Request request;
  F(Isendrecv)(&rank, 1, MPI_INT, right, 1, &value, 1, MPI_INT, left, 1, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(value == left);
  for (int i = 0; i < 100000; i++) cells[i] = rank + i;
  F(Isendrecv_replace)(cells, 100000, MPI_INT, right, 2, left, 2, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (int i = 0; i < 100000; i++) CHECK(cells[i] == left + i);
}

// The pairs match in the order of their making, whatever the order in which they start.
TEST(partitioned_messages) {
  enum { PARTS = 4, EACH = 20000 };
  static int out[2][PARTS * EACH], in[2][PARTS * EACH];
  int arrived;
  MPI_Request sends[2], receives[2];
  MPI_Status status;
  for (int i = 0; i < 2; i++) {
    MPI_Psend_init(out[i], PARTS, EACH, MPI_INT, right, 7, WORLD, MPI_INFO_NULL, &sends[i]);
    MPI_Precv_init(in[i], 2, 2 * EACH, MPI_INT, left, 7, WORLD, MPI_INFO_NULL, &receives[i]);
  }
  for (int round = 0; round < 2; round++) {
    MPI_Startall(2, receives), MPI_Startall(2, sends);
    for (int i = 0; i < PARTS * EACH; i++) out[0][i] = rank + round + i, out[1][i] = -out[0][i];
    MPI_Pready_list(2, (int[]){3, 0}, sends[1]), MPI_Pready_range(1, 2, sends[1]);
    for (int part = 0; part < PARTS; part++) MPI_Pready(part, sends[0]);
    do MPI_Parrived(receives[1], 1, &arrived); while (!arrived);
    CHECK(in[1][2 * EACH] == -(left + round + 2 * EACH));
    MPI_Iprobe(MPI_ANY_SOURCE, 7, WORLD, &arrived, MPI_STATUS_IGNORE);
    CHECK(!arrived);
    MPI_Wait(&receives[0], &status), MPI_Wait(&receives[1], MPI_STATUS_IGNORE), MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
    CHECK(status.MPI_SOURCE == left && status.MPI_TAG == 7);
    for (int i = 0; i < PARTS * EACH; i++) CHECK(in[0][i] == left + round + i && in[1][i] == -in[0][i]);
  }
  for (int i = 0; i < 2; i++) MPI_Request_free(&sends[i]), MPI_Request_free(&receives[i]);
}

TEST(a_communicator_has_its_own_buffer) {
  int value;
  void *detached;
  Count bytes;
  MPI_Comm comm;
  MPI_Request request;
  MPI_Comm_dup(WORLD, &comm);
  F(Comm_attach_buffer)(comm, MPI_BUFFER_AUTOMATIC, 0);
  MPI_Bsend(&rank, 1, MPI_INT, right, 0, comm);
  MPI_Comm_iflush_buffer(comm, &request);
  MPI_Recv(&value, 1, MPI_INT, left, 0, comm, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_flush_buffer(comm);
  F(Comm_detach_buffer)(comm, &detached, &bytes);
  CHECK(value == left && detached == MPI_BUFFER_AUTOMATIC);

  F(Buffer_attach)(MPI_BUFFER_AUTOMATIC, 0);
  MPI_Bsend(&rank, 1, MPI_INT, left, 1, comm);
  MPI_Buffer_iflush(&request);
  MPI_Recv(&value, 1, MPI_INT, right, 1, comm, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  F(Buffer_detach)(&detached, &bytes);
  CHECK(value == right && detached == MPI_BUFFER_AUTOMATIC);
  MPI_Comm_free(&comm);
}
#endif
