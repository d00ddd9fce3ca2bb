#include <complex.h>

#include "forms.h"

static int in_place;

// The body runs in each form, with separate buffers and then in place.
#define EVERY_WAY                      \
  for (form = 0; form < FORMS; form++) \
    for (in_place = 0; in_place < 2 && (reset(), 1); in_place++)
#define RANKS(i) for (int i = 0; i < size; i++)

enum { ROOM = 3 * MAX_RANKS };
static int mine[ROOM], all[ROOM], root;
static Count counts[MAX_RANKS];
static Displ displs[MAX_RANKS];

// Rank i's block has i%3 items. The blocks lie backwards, with gaps.
static void reset(void) {
  for (int i = 0; i < ROOM; i++) mine[i] = 100 * rank + i, all[i] = -1;
  RANKS(i) counts[i] = i % 3, displs[i] = 3 * (size - 1 - i);
  root = size - 1;
}

static void *or_in_place(void *buffer, int allowed) { return in_place && allowed ? MPI_IN_PLACE : buffer; }

static void check_blocks(void) {
  RANKS(i) for (int j = 0; j < 3; j++) CHECK(all[displs[i] + j] == (j < counts[i] ? 100 * i + j : -1));
}

TEST(barrier_and_bcast) {
  MPI_Request request;
  MPI_Ibarrier(WORLD, &request);
  CHECK(MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS);
  form = PERSISTENT;
  MPI_Barrier_init(WORLD, MPI_INFO_NULL, &request);
  finish(&request);
  EVERY_WAY {
    RUN(Bcast, Ibcast, mine, 2, MPI_INT, root, WORLD);
    CHECK(mine[1] == 100 * root + 1 && mine[2] == 100 * rank + 2);
  }
}

TEST(gathers) {
  EVERY_WAY {
    int here = rank == root;
    if (in_place) all[rank] = mine[0];
    RUN(Gather, Igather, or_in_place(mine, here), 1, MPI_INT, here ? all : NULL, 1, here ? MPI_INT : MPI_DATATYPE_NULL, root, WORLD);
    if (here) RANKS(i) CHECK(all[i] == 100 * i);
    RUN(Allgather, Iallgather, or_in_place(mine, 1), 1, MPI_INT, all, 1, MPI_INT, WORLD);
    RANKS(i) CHECK(all[i] == 100 * i);

    reset();
    if (in_place) memcpy(all + displs[rank], mine, counts[rank] * sizeof(int));
    RUN(Gatherv, Igatherv, or_in_place(mine, here), counts[rank], MPI_INT, all, here ? counts : NULL, here ? displs : NULL, MPI_INT, root, WORLD);
    if (here) check_blocks();
    Displ negative[MAX_RANKS];
    RANKS(i) negative[i] = displs[i] - 4;
    RUN(Allgatherv, Iallgatherv, or_in_place(mine, 1), counts[rank], MPI_INT, all + 4, counts, negative, MPI_INT, WORLD);
    check_blocks();
  }
}

TEST(scatters) {
  EVERY_WAY {
    int here = rank == root, kept = here && in_place;
    RUN(Scatter, Iscatter, here ? mine : NULL, 2, MPI_INT, or_in_place(all, here), 1, MPI_2INT, root, WORLD);
    CHECK(all[1] == (kept ? -1 : 100 * root + 2 * rank + 1));
    reset();
    RUN(Scatterv, Iscatterv, mine, here ? counts : NULL, here ? displs : NULL, MPI_INT, or_in_place(all, here), counts[rank], MPI_INT, root, WORLD);
    for (int j = 0; j < 3; j++) CHECK(all[j] == (j < counts[rank] && !kept ? 100 * root + displs[rank] + j : -1));
  }
}

// The standard forbids this, but programs do it and both MPICH and Open MPI allow it.
TEST(room_to_spare) {
  reset();
  RANKS(i) counts[i] = 1;
  F(Scatterv)(mine, counts, displs, MPI_INT, all, 3, MPI_INT, root, WORLD);
  CHECK(all[0] == 100 * root + displs[rank] && all[1] == -1);
  reset();
  RANKS(i) counts[i] = 3;
  F(Gatherv)(mine, 1, MPI_INT, all, counts, displs, MPI_INT, root, WORLD);
  if (rank == root) RANKS(i) CHECK(all[displs[i]] == 100 * i && all[displs[i] + 1] == -1);
}

TEST(all_to_all) {
  EVERY_WAY {
    int *result = in_place ? mine : all;
    RUN(Alltoall, Ialltoall, or_in_place(mine, 1), 2, MPI_INT, result, 2, MPI_INT, WORLD);
    RANKS(i) CHECK(result[2 * i + 1] == 100 * i + 2 * rank + 1);

    for (int typed = 0; typed < 2; typed++) {
      Displ offsets[MAX_RANKS];
      MPI_Datatype types[MAX_RANKS];
      reset();
      RANKS(i) counts[i] = (i + rank) % 3, offsets[i] = displs[i] * sizeof(int), types[i] = MPI_INT;
      if (typed) {
        Count items[MAX_RANKS];
        RANKS(i) items[i] = counts[i] == 2 ? (types[i] = MPI_2INT, 1) : counts[i];
        RUN(Alltoallw, Ialltoallw, or_in_place(mine, 1), items, offsets, types, result, items, offsets, types, WORLD);
      } else {
        RUN(Alltoallv, Ialltoallv, or_in_place(mine, 1), counts, displs, MPI_INT, result, counts, displs, MPI_INT, WORLD);
      }
      RANKS(i) for (int j = 0; j < counts[i]; j++) CHECK(result[displs[i] + j] == 100 * i + displs[rank] + j);
    }
  }
}

// The sum of item i over the first n ranks.
static int total(int n, int i) { return 50 * n * (n - 1) + n * i; }

TEST(reductions) {
  EVERY_WAY {
    int *result = in_place ? mine : all;
    RUN(Reduce, Ireduce, or_in_place(mine, rank == root), rank == root ? result : NULL, 2, MPI_INT, MPI_SUM, root, WORLD);
    if (rank == root) CHECK(result[1] == total(size, 1));
    reset();
    RUN(Allreduce, Iallreduce, or_in_place(mine, 1), result, 2, MPI_INT, MPI_SUM, WORLD);
    CHECK(result[1] == total(size, 1));
    reset();
    RUN(Scan, Iscan, or_in_place(mine, 1), result, 2, MPI_INT, MPI_SUM, WORLD);
    CHECK(result[1] == total(rank + 1, 1));
    reset();
    RUN(Exscan, Iexscan, or_in_place(mine, 1), result, 2, MPI_INT, MPI_SUM, WORLD);
    if (rank > 0) CHECK(result[1] == total(rank, 1));
    reset();
    RUN(Reduce_scatter_block, Ireduce_scatter_block, or_in_place(mine, 1), result, 2, MPI_INT, MPI_SUM, WORLD);
    CHECK(result[1] == total(size, 2 * rank + 1));
    reset();
    RUN(Reduce_scatter, Ireduce_scatter, or_in_place(mine, 1), result, counts, MPI_INT, MPI_SUM, WORLD);
    int first = 0;
    for (int i = 0; i < rank; i++) first += counts[i];
    for (int j = 0; j < counts[rank]; j++) CHECK(result[j] == total(size, first + j));
  }
}

#define COMBINES(type, datatype, op, a, b, want) \
  do {                                           \
    type x[2] = {a, a}, y[2] = {b, b};           \
    F(Reduce_local)(x, y, 2, datatype, op);      \
    CHECK(y[1] == (want));                       \
  } while (0)

#define LOCATES(type, datatype)                                                 \
  do {                                                                          \
    struct { type value; int index; } x[2] = {{7, rank}, {rank, rank}}, y[2];   \
    F(Allreduce)(x, y, 2, datatype, MPI_MAXLOC, WORLD);                         \
    CHECK(y[0].index == 0 && y[1].value == size - 1 && y[1].index == size - 1); \
    F(Allreduce)(x, y, 2, datatype, MPI_MINLOC, WORLD);                         \
    CHECK(y[0].value == 7 && y[0].index == 0 && y[1].index == 0);               \
  } while (0)

TEST(builtin_operations) {
  COMBINES(signed char, MPI_SIGNED_CHAR, MPI_MIN, -3, 2, -3);
#if MPI_VERSION >= 5 // MPICH 4.0 compares them as signed
  COMBINES(unsigned short, MPI_UNSIGNED_SHORT, MPI_MAX, 65535, 2, 65535);
#endif
  COMBINES(long, MPI_LONG, MPI_PROD, 1L << 33, 3, 3L << 33);
  COMBINES(int, MPI_INT, MPI_LAND, 4, 2, 1);
  COMBINES(_Bool, MPI_C_BOOL, MPI_LOR, 1, 0, 1);
  COMBINES(int, MPI_INT, MPI_LXOR, 4, 2, 0);
  COMBINES(unsigned char, MPI_BYTE, MPI_BAND, 12, 10, 8);
  COMBINES(unsigned, MPI_UNSIGNED, MPI_BOR, 12, 10, 14);
  COMBINES(MPI_Aint, MPI_AINT, MPI_BXOR, 12, 10, 6);
  COMBINES(float, MPI_FLOAT, MPI_SUM, 0.5f, 2, 2.5f);
  COMBINES(double complex, MPI_C_DOUBLE_COMPLEX, MPI_PROD, I, 2 * I, -2);
  COMBINES(long double, MPI_LONG_DOUBLE, MPI_SUM, 0x1p-60L, 1, 1 + 0x1p-60L);
  COMBINES(long double, MPI_LONG_DOUBLE, MPI_MIN, -1, 1, -1);
  COMBINES(long double complex, MPI_C_LONG_DOUBLE_COMPLEX, MPI_PROD, I, 2 * I, -2);
  LOCATES(short, MPI_SHORT_INT);
  LOCATES(int, MPI_2INT);
  LOCATES(long, MPI_LONG_INT);
  LOCATES(float, MPI_FLOAT_INT);
  LOCATES(double, MPI_DOUBLE_INT);
  LOCATES(long double, MPI_LONG_DOUBLE_INT);
}

struct digits {
  char length;
  long value;
};
static MPI_Datatype digits_type;

static void concatenate(void *in, void *inout, Count *count, MPI_Datatype *type) {
  struct digits *a = in, *b = inout;
  CHECK(*type == digits_type);
  for (int i = 0; i < *count; i++) b[i] = (struct digits){a[i].length + b[i].length, a[i].value << 4 * b[i].length | b[i].value};
}

TEST(user_operation) {
  MPI_Op op;
  int commutative;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_CHAR, MPI_LONG}, &digits_type);
  MPI_Type_commit(&digits_type);
  F(Op_create)(concatenate, 0, &op);
  MPI_Op_commutative(op, &commutative);
  CHECK(!commutative);
  MPI_Op_commutative(MPI_SUM, &commutative);
  CHECK(commutative);
  EVERY_WAY {
    struct digits x[2] = {{1, 0}, {1, rank + 1}}, y[2], *result = in_place ? x : y;
    RUN(Allreduce, Iallreduce, or_in_place(x, 1), result, 2, digits_type, op, WORLD);
    CHECK(result[1].length == size && result[1].value == 0x12345678 >> 4 * (8 - size));
  }
  MPI_Op_free(&op);
  MPI_Type_free(&digits_type);
  CHECK(op == MPI_OP_NULL);
}
