// Times collective writes and reads of one file, for any C MPI. Prints "name block value MB/s" for each pattern, where
// block is the bytes that a rank has in a row. Each value is the best of some rounds, from open to close.
// Usage: files FILE [MIB_FOR_EACH_RANK [ROUNDS [FIRST_RANK_WITH_DATA [BLOCK...]]]]; block 0 is all of a rank's bytes.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define W MPI_COMM_WORLD
static int rank, size, first, bytes;
static const char *name;
static long *cells;

static long value_of(long cell) { return cell * size + rank; }

static double seconds(int block, int writing) {
  MPI_Datatype row, tile;
  MPI_File file;
  int count = rank < first ? 0 : bytes / sizeof(long), place = rank < first ? 0 : rank - first;
  for (long i = 0; i < count; i++) cells[i] = writing ? value_of(i) : -1;
  MPI_Type_contiguous(block / sizeof(long), MPI_LONG, &row);
  MPI_Type_create_resized(row, 0, (MPI_Aint)block * (size - first), &tile), MPI_Type_commit(&tile);
  if (writing && rank == 0) remove(name);

  MPI_Barrier(W);
  double start = MPI_Wtime();
  MPI_File_open(W, name, writing ? MPI_MODE_WRONLY | MPI_MODE_CREATE : MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, (MPI_Offset)block * place, MPI_LONG, block == bytes ? MPI_LONG : tile, "native", MPI_INFO_NULL);
  if (writing) MPI_File_write_all(file, cells, count, MPI_LONG, MPI_STATUS_IGNORE);
  else MPI_File_read_all(file, cells, count, MPI_LONG, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  double spent = MPI_Wtime() - start;

  MPI_Allreduce(MPI_IN_PLACE, &spent, 1, MPI_DOUBLE, MPI_MAX, W);
  for (long i = 0; i < count; i++)
    if (cells[i] != value_of(i)) fprintf(stderr, "rank %d read %ld in cell %ld\n", rank, cells[i], i), MPI_Abort(W, 1);
  MPI_Type_free(&row), MPI_Type_free(&tile);
  return spent;
}

static void report(int block, int rounds) {
  for (int writing = 1; writing >= 0; writing--) {
    double best = 1e9;
    for (int round = 0; round < rounds; round++) {
      double spent = seconds(block, writing);
      if (spent < best) best = spent;
    }
    if (rank == 0) printf("file.%s %d %.1f MB/s\n", writing ? "write" : "read", block, 1e-6 * bytes * (size - first) / best);
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(W, &rank), MPI_Comm_size(W, &size);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  if (argc < 2) return fprintf(stderr, "name a file\n"), MPI_Abort(W, 2);
  int rounds = argc > 3 ? atoi(argv[3]) : 3, usual[] = {0, 1 << 20, 1 << 16, 4096, 64};
  name = argv[1], bytes = (argc > 2 ? atoi(argv[2]) : 32) << 20, first = argc > 4 ? atoi(argv[4]) : 0;
  cells = malloc(bytes);
  for (int i = 0; i < (argc > 5 ? argc - 5 : 5); i++) {
    int block = argc > 5 ? atoi(argv[5 + i]) : usual[i];
    report(block ? block : bytes, rounds);
  }
  if (rank == 0) remove(name);
  return MPI_Finalize();
}
