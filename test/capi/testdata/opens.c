// Loads a library at run time, as interpreters do, and calls its main. With a second argument,
// the library is an MPI with Open MPI's or the standard interface, whose functions it looks up.
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
  char version[8192];
  int length;
  // This first call comes before anything shows which interface the process will use.
  ((int (*)(char *, int *))dlsym(RTLD_DEFAULT, "MPI_Get_library_version"))(version, &length);
  void *library = dlopen(argv[1], RTLD_NOW);
  if (!library) return puts(dlerror()), 1;
  if (argc == 2) return ((int (*)(int, char **))dlsym(library, "main"))(1, argv);

  int size;
  void *world = dlsym(library, "ompi_mpi_comm_world");
  ((int (*)(void *, void *))dlsym(library, "MPI_Init"))(NULL, NULL);
  ((int (*)(void *, int *))dlsym(library, "MPI_Comm_size"))(world ? world : (void *)0x101, &size);
  ((int (*)(char *, int *))dlsym(library, "MPI_Get_library_version"))(version, &length);
  printf("%s on %d ranks\n", version, size);
  return ((int (*)(void))dlsym(library, "MPI_Finalize"))();
}
