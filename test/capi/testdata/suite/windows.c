#include "suite.h"

TEST(fences) {
  int cells[6] = {0, 0, 0, 0, 0, rank}, pair[2] = {rank, rank + 10}, got, result;
  MPI_Win win;
  MPI_Datatype spread;
  MPI_Group own, world;
  F(Win_create)(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, WORLD, &win);
  MPI_Win_get_group(win, &own);
  MPI_Comm_group(WORLD, &world);
  MPI_Group_compare(own, world, &result);
  CHECK(result == MPI_IDENT);
  MPI_Group_free(&own), MPI_Group_free(&world);

  MPI_Type_vector(2, 1, 2, MPI_INT, &spread);
  MPI_Type_commit(&spread);
  MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
  F(Put)(pair, 2, MPI_INT, right, 1, 1, spread, win);
  F(Put)(pair, 2, MPI_INT, MPI_PROC_NULL, 0, 2, MPI_INT, win);
  F(Get)(&got, 1, MPI_INT, left, 5, 1, MPI_INT, win);
  F(Accumulate)(&size, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win);
  MPI_Type_free(&spread);
  MPI_Win_fence(0, win);
  CHECK(cells[0] == (rank ? 0 : size * size) && cells[1] == left && cells[2] == 0 && cells[3] == left + 10 && got == left);
  MPI_Win_free(&win);
  CHECK(win == MPI_WIN_NULL);
}

TEST(locks_and_atomics) {
  long *cells, one = 1, zero = 0, value, ticket, tickets, winner, mine = rank + 1;
  MPI_Win win;
  MPI_Request request;
  F(Win_allocate)(4 * sizeof(long), sizeof(long), MPI_INFO_NULL, WORLD, &cells, &win);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, win);
  memset(cells, 0, 4 * sizeof(long));
  MPI_Win_unlock(rank, win);
  MPI_Barrier(WORLD);

  // An increment that is safe only under the lock.
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
  F(Rget)(&value, 1, MPI_LONG, 0, 0, 1, MPI_LONG, win, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  value++;
  F(Rput)(&value, 1, MPI_LONG, 0, 0, 1, MPI_LONG, win, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Win_unlock(0, win);
  MPI_Barrier(WORLD);

  MPI_Win_lock_all(0, win);
  MPI_Fetch_and_op(&one, &ticket, MPI_LONG, 0, 1, MPI_SUM, win);
  MPI_Win_flush_local(0, win);
  MPI_Compare_and_swap(&mine, &zero, &winner, MPI_LONG, 0, 2, win);
  MPI_Win_flush(0, win);
  F(Raccumulate)(&mine, 1, MPI_LONG, right, 3, 1, MPI_LONG, MPI_REPLACE, win, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  F(Rget_accumulate)(&one, 1, MPI_LONG, &value, 1, MPI_LONG, right, 3, 1, MPI_LONG, MPI_SUM, win, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(value == mine);
  MPI_Win_flush_all(win);
  MPI_Allreduce(&ticket, &tickets, 1, MPI_LONG, MPI_SUM, WORLD);
  MPI_Win_sync(win);
  CHECK(tickets == size * (size - 1) / 2 && cells[3] == left + 2);
  F(Get_accumulate)(NULL, 0, MPI_DATATYPE_NULL, &value, 1, MPI_LONG, 0, 2, 1, MPI_LONG, MPI_NO_OP, win);
  MPI_Win_flush_local_all(win);
  CHECK(value == (winner ? winner : mine));
  if (rank == 0) CHECK(cells[0] == size);
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
}
