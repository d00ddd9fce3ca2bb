// Pi by the midpoint rule. Nothing here is particular to gompi.
//
//   lib/bin/mpicc -o pi examples/c/pi.c
//   gompirun -facets 2 -n 2 -one-world ./pi
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  const int steps = 1000000;
  double share = 0, pi;
  for (int i = rank; i < steps; i += size) {
    double x = (i + 0.5) / steps;
    share += 4 / (1 + x * x) / steps;
  }
  MPI_Reduce(&share, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);

  if (rank == 0) printf("pi is %.10f, from %d ranks\n", pi, size);
  return MPI_Finalize();
}
