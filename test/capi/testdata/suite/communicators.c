#include "suite.h"

// Checks that group holds the n given ranks of the world, and frees it.
static void check_group(MPI_Group group, int n, const int *want) {
  MPI_Group world;
  int count, own, members[MAX_RANKS], mine = MPI_UNDEFINED;
  MPI_Comm_group(WORLD, &world);
  MPI_Group_size(group, &count);
  CHECK(count == n);
  MPI_Group_translate_ranks(group, n, (int[]){0, 1, 2, 3, 4, 5, 6, 7}, world, members);
  for (int i = 0; i < n; i++) {
    CHECK(members[i] == want[i]);
    if (want[i] == rank) mine = i;
  }
  MPI_Group_rank(group, &own);
  CHECK(own == mine);
  MPI_Group_free(&world);
  MPI_Group_free(&group);
  CHECK(group == MPI_GROUP_NULL);
}

TEST(groups) {
  MPI_Group world, swapped, first, made;
  int result, translated[2];
  MPI_Comm_group(WORLD, &world);
  MPI_Group_incl(world, 2, (int[]){1, 0}, &swapped);
  MPI_Group_range_excl(world, 1, (int[][3]){{1, size - 1, 1}}, &first);
  MPI_Group_union(first, swapped, &made);
  MPI_Group_compare(made, swapped, &result);
  CHECK(result == MPI_SIMILAR);
  check_group(made, 2, (int[]){0, 1});
  MPI_Group_intersection(swapped, first, &made);
  check_group(made, 1, (int[]){0});
  MPI_Group_difference(swapped, first, &made);
  check_group(made, 1, (int[]){1});
  MPI_Group_difference(first, world, &made);
  CHECK(made == MPI_GROUP_EMPTY);
  MPI_Group_excl(swapped, 1, (int[]){0}, &made);
  check_group(made, 1, (int[]){0});
  MPI_Group_range_incl(world, 1, (int[][3]){{1, 0, -1}}, &made);
  MPI_Group_compare(made, swapped, &result);
  CHECK(result == MPI_IDENT);
  check_group(made, 2, (int[]){1, 0});
  MPI_Group_translate_ranks(world, 2, (int[]){1, MPI_PROC_NULL}, first, translated);
  CHECK(translated[0] == MPI_UNDEFINED && translated[1] == MPI_PROC_NULL);
  MPI_Group_free(&world), MPI_Group_free(&swapped), MPI_Group_free(&first);
}

// Checks the caller's place in comm, and frees it.
static void check_comm(MPI_Comm comm, int want_rank, int want_size) {
  int own, count, sum, one = 1;
  MPI_Comm_rank(comm, &own);
  MPI_Comm_size(comm, &count);
  MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm);
  CHECK(own == want_rank && count == want_size && sum == count);
  MPI_Comm_free(&comm);
  CHECK(comm == MPI_COMM_NULL);
}

TEST(new_communicators) {
  MPI_Comm comm;
  MPI_Group world, pair;
  int result;
  MPI_Comm_dup_with_info(WORLD, MPI_INFO_NULL, &comm);
  MPI_Comm_compare(comm, WORLD, &result);
  CHECK(result == MPI_CONGRUENT);
  check_comm(comm, rank, size);
  MPI_Comm_split(WORLD, rank ? 5 : MPI_UNDEFINED, -rank, &comm);
  if (rank) check_comm(comm, size - 1 - rank, size - 1);
  else CHECK(comm == MPI_COMM_NULL);
  MPI_Comm_split_type(WORLD, rank == 1 ? MPI_UNDEFINED : MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm);
  CHECK((comm == MPI_COMM_NULL) == (rank == 1));
  if (rank != 1) MPI_Comm_free(&comm);

  MPI_Comm_group(WORLD, &world);
  MPI_Group_incl(world, 2, (int[]){1, 0}, &pair);
  MPI_Comm_create(WORLD, pair, &comm);
  if (rank < 2) {
    check_comm(comm, 1 - rank, 2);
    MPI_Comm_create_group(WORLD, pair, 3, &comm);
    check_comm(comm, 1 - rank, 2);
  } else {
    CHECK(comm == MPI_COMM_NULL);
  }
  MPI_Group_free(&world), MPI_Group_free(&pair);
  MPI_Comm_get_parent(&comm);
  CHECK(comm == MPI_COMM_NULL);
}

// Rank 0 is one side, and the others are the other.
TEST(intercommunicators) {
  MPI_Comm side, inter, merged;
  MPI_Group remote;
  int flag, count, value = rank + 10, values[MAX_RANKS], sum;
  MPI_Comm_split(WORLD, rank > 0, 0, &side);
  MPI_Intercomm_create(side, 0, rank < 2 ? WORLD : MPI_COMM_NULL, rank == 0, 7, &inter);
  MPI_Comm_test_inter(inter, &flag);
  MPI_Comm_remote_size(inter, &count);
  CHECK(flag && count == (rank ? 1 : size - 1));
  MPI_Comm_remote_group(inter, &remote);
  check_group(remote, count, (int[]){0, 1, 2, 3, 4, 5, 6, 7} + !rank);

  MPI_Gather(&value, 1, MPI_INT, values, 1, MPI_INT, rank ? 0 : MPI_ROOT, inter);
  if (rank == 0) CHECK(values[size - 2] == size + 9);
  MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_MAX, inter);
  CHECK(sum == (rank ? 10 : size + 9));
  MPI_Bcast(&value, 1, MPI_INT, rank == 0 ? 0 : rank == 1 ? MPI_ROOT : MPI_PROC_NULL, inter);
  CHECK(value == (rank ? rank + 10 : 11));

  MPI_Intercomm_merge(inter, rank == 0, &merged);
  check_comm(merged, left, size);
  MPI_Comm_free(&inter), MPI_Comm_free(&side);
}

TEST(cartesian) {
  int dims[3] = {0, 2, 0}, periods[2], coords[2], n, source, dest;
  MPI_Comm made, grid, row;
  MPI_Dims_create(24, 3, dims);
  CHECK(dims[0] == 4 && dims[1] == 2 && dims[2] == 3);
  MPI_Topo_test(WORLD, &n);
  CHECK(n == MPI_UNDEFINED);

  int rows = size / 2, inside = rank < 2 * rows;
  MPI_Cart_map(WORLD, 2, (int[]){rows, 2}, (int[]){0, 1}, &n);
  CHECK(inside ? 0 <= n && n < 2 * rows : n == MPI_UNDEFINED);
  MPI_Cart_create(WORLD, 2, (int[]){rows, 2}, (int[]){0, 1}, 0, &made);
  CHECK((made != MPI_COMM_NULL) == inside);
  if (!inside) return;
  MPI_Comm_dup(made, &grid);
  MPI_Comm_free(&made);
  MPI_Topo_test(grid, &n);
  CHECK(n == MPI_CART);
  MPI_Cartdim_get(grid, &n);
  MPI_Cart_get(grid, 2, dims, periods, coords);
  CHECK(n == 2 && dims[0] == rows && dims[1] == 2 && !periods[0] && periods[1] && coords[0] == rank / 2 && coords[1] == rank % 2);
  MPI_Cart_coords(grid, 1, 2, coords);
  MPI_Cart_rank(grid, (int[]){0, -1}, &n);
  CHECK(coords[0] == 0 && coords[1] == 1 && n == 1);
  MPI_Cart_shift(grid, 0, 1, &source, &dest);
  CHECK(source == (rank < 2 ? MPI_PROC_NULL : rank - 2) && dest == (rank / 2 == rows - 1 ? MPI_PROC_NULL : rank + 2));
  MPI_Cart_sub(grid, (int[]){0, 1}, &row);
  check_comm(row, rank % 2, 2);
  MPI_Comm_free(&grid);
}

#if MPI_VERSION >= 4
TEST(guided_split) {
  int likeness;
  MPI_Info info;
  MPI_Comm shared, guided;
  MPI_Info_create(&info);
  MPI_Info_set(info, "mpi_hw_resource_type", "mpi_shared_memory");
  MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared);
  MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_HW_GUIDED, 0, info, &guided);
  MPI_Comm_compare(shared, guided, &likeness);
  CHECK(likeness == MPI_CONGRUENT);
  MPI_Comm_free(&guided), MPI_Comm_free(&shared), MPI_Info_free(&info);
}

TEST(unguided_split_gives_a_smaller_part) {
  int count;
  MPI_Comm part;
  MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_HW_UNGUIDED, 0, MPI_INFO_NULL, &part);
  if (part == MPI_COMM_NULL) return;
  MPI_Comm_size(part, &count);
  CHECK(count < size);
  MPI_Comm_free(&part);
}
#endif
