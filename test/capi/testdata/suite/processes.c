#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "suite.h"

// Checks that both groups can add up their ranks, and parts them.
static void use_and_disconnect(MPI_Comm *inter, int high) {
  int ours, theirs, sum, me;
  MPI_Comm merged;
  MPI_Comm_size(*inter, &ours), MPI_Comm_remote_size(*inter, &theirs);
  MPI_Intercomm_merge(*inter, high, &merged);
  MPI_Comm_rank(merged, &me);
  MPI_Allreduce(&me, &sum, 1, MPI_INT, MPI_SUM, merged);
  CHECK(2 * sum == (ours + theirs) * (ours + theirs - 1) && (me >= theirs) >= high);
  MPI_Comm_free(&merged);
  MPI_Comm_disconnect(inter);
  CHECK(*inter == MPI_COMM_NULL);
}

int serve_parent(char **argv) {
  MPI_Comm parent;
  MPI_Comm_get_parent(&parent);
  if (parent == MPI_COMM_NULL) return 0;
  int *appnum, known, length;
  char name[MPI_MAX_OBJECT_NAME];
  MPI_Comm_get_name(parent, name, &length);
  MPI_Comm_get_attr(WORLD, MPI_APPNUM, &appnum, &known);
  CHECK(size == 2 && strcmp(name, "MPI_COMM_PARENT") == 0 && known && *appnum == (argv[1] ? atoi(argv[1]) : 0));
  use_and_disconnect(&parent, 1);
  MPI_Comm_get_parent(&parent);
  CHECK(parent == MPI_COMM_NULL);
  return 1;
}

TEST(spawning) {
  int root = size - 1, codes[2] = {-1, -1};
  MPI_Comm children;
  MPI_Comm_spawn(rank == root ? program : NULL, MPI_ARGV_NULL, 2, MPI_INFO_NULL, root, WORLD, &children, codes);
  CHECK(codes[0] == MPI_SUCCESS && codes[1] == MPI_SUCCESS);
  use_and_disconnect(&children, 0);

  char *commands[] = {program, program}, *first[] = {"0", NULL}, *second[] = {"1", NULL}, **arguments[] = {first, second};
  MPI_Comm_spawn_multiple(2, commands, arguments, (int[]){1, 1}, (MPI_Info[]){MPI_INFO_NULL, MPI_INFO_NULL}, 0, WORLD, &children,
                          MPI_ERRCODES_IGNORE);
  use_and_disconnect(&children, 0);
  if (!is_gompi) return; // MPICH ends the job

  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  FAILS(MPI_ERR_SPAWN, MPI_Comm_spawn("no such program", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, WORLD, &children, codes));
  CHECK(children == MPI_COMM_NULL && (rank != 0 || class_of(codes[0]) == MPI_ERR_SPAWN));
  FAILS(MPI_ERR_PORT, MPI_Comm_connect("no such port", MPI_INFO_NULL, 0, WORLD, &children));
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

// MPICH has no room for the name of a port over UCX, its usual network.
static int has_ports(void) { return is_gompi || getenv("MPIR_CVAR_CH4_NETMOD"); }

TEST(ports_and_names) {
  if (!has_ports()) return;
  char port[MPI_MAX_PORT_NAME], found[MPI_MAX_PORT_NAME];
  int serves = rank == size - 1;
  MPI_Comm side, inter;
  MPI_Comm_split(WORLD, serves, 0, &side);
  if (serves) MPI_Open_port(MPI_INFO_NULL, port), MPI_Publish_name("suite", MPI_INFO_NULL, port);
  MPI_Barrier(WORLD);
  MPI_Lookup_name("suite", MPI_INFO_NULL, found);
  if (serves) MPI_Comm_accept(port, MPI_INFO_NULL, 0, side, &inter);
  else MPI_Comm_connect(found, MPI_INFO_NULL, 0, side, &inter);
  use_and_disconnect(&inter, serves);
  if (serves) MPI_Unpublish_name("suite", MPI_INFO_NULL, port), MPI_Close_port(port);
  MPI_Barrier(WORLD);

  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN), MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  FAILS(MPI_ERR_NAME, MPI_Lookup_name("suite", MPI_INFO_NULL, found));
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL), MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_free(&side);
}

TEST(joining) {
  if (!has_ports()) return;
  struct sockaddr_un address = {AF_UNIX};
  int id = getpid(), fd = socket(AF_UNIX, SOCK_STREAM, 0), listener = -1;
  MPI_Bcast(&id, 1, MPI_INT, 0, WORLD);
  sprintf(address.sun_path + 1, "suite-%d", id);
  if (rank == 0) CHECK(!bind(listener = fd, (struct sockaddr *)&address, sizeof address) && !listen(fd, 1));
  MPI_Barrier(WORLD);
  if (rank == 0) fd = accept(listener, NULL, NULL), close(listener);
  if (rank == 1) CHECK(!connect(fd, (struct sockaddr *)&address, sizeof address));
  if (rank < 2) {
    MPI_Comm inter;
    MPI_Comm_join(fd, &inter);
    use_and_disconnect(&inter, rank);
  }
  close(fd);
}
