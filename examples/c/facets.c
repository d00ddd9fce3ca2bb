// Each facet has its own MPI_COMM_WORLD, and the port "all" joins them.
//
//   lib/bin/mpicc -o facets examples/c/facets.c
//   gompirun -facets 2 -n 2 ./facets
#include <gompi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, facet, facets, size, total;
  MPI_Comm all;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  GOMPI_Port("all", &all);
  GOMPI_Facet(all, &facet);
  GOMPI_Facet_count(all, &facets);
  GOMPI_Facet_size(all, facet, &size);

  MPI_Allreduce(&(int){1}, &total, 1, MPI_INT, MPI_SUM, all);

  if (rank == 0) printf("C: facet %d of %d has %d of the %d ranks\n", facet, facets, size, total);
  return MPI_Finalize();
}
