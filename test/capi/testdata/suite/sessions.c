#include "suite.h"

#if MPI_VERSION >= 5
static int handled_class;

static void note(MPI_Session *session, int *code, ...) { handled_class = class_of(*code); }

static MPI_Session open_session(void) {
  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  return session;
}

TEST(process_sets) {
  char name[MPI_MAX_PSET_NAME_LEN];
  int count, length = 0, found;
  MPI_Info info;
  MPI_Group group;
  MPI_Session session = open_session();
  MPI_Session_get_num_psets(session, MPI_INFO_NULL, &count);
  MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, &length, NULL);
  MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, &length, name);
  CHECK(count >= 2 && strcmp(name, "mpi://WORLD") == 0 && length == sizeof "mpi://WORLD");
  MPI_Session_get_pset_info(session, "mpi://WORLD", &info);
  MPI_Info_get(info, "mpi_size", 10, name, &found);
  CHECK(found && atoi(name) == size && MPI_Info_free(&info) == MPI_SUCCESS);
  MPI_Session_get_info(session, &info);
  MPI_Info_get(info, "thread_level", 30, name, &found);
  CHECK(found && strcmp(name, "MPI_THREAD_MULTIPLE") == 0 && MPI_Info_free(&info) == MPI_SUCCESS);
  MPI_Group_from_session_pset(session, "mpi://SELF", &group);
  MPI_Group_size(group, &count);
  MPI_Group_free(&group), MPI_Session_finalize(&session);
  CHECK(count == 1 && session == MPI_SESSION_NULL);
}

TEST(session_error_handlers) {
  MPI_Errhandler handler, got;
  MPI_Group group;
  MPI_Session session = open_session();
  MPI_Session_create_errhandler(note, &handler);
  MPI_Session_set_errhandler(session, handler);
  MPI_Session_get_errhandler(session, &got);
  CHECK(got == handler);
  MPI_Group_from_session_pset(session, "unheard://of", &group);
  CHECK(handled_class == MPI_ERR_ARG);
  MPI_Session_call_errhandler(session, MPI_ERR_OTHER);
  CHECK(handled_class == MPI_ERR_OTHER);
  MPI_Errhandler_free(&got), MPI_Errhandler_free(&handler), MPI_Session_finalize(&session);
}

TEST(split_by_process_set) {
  MPI_Group all;
  MPI_Comm comm, part;
  MPI_Info info;
  MPI_Session session = open_session();
  MPI_Group_from_session_pset(session, "MPI://world", &all);
  MPI_Comm_create_from_group(all, "whole", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Info_create(&info);
  for (int alone = 0, count; alone < 2; alone++) {
    MPI_Info_set(info, "mpi_pset_name", alone ? "mpi://SELF" : "mpi://WORLD");
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_RESOURCE_GUIDED, 0, info, &part);
    if (part == MPI_COMM_NULL && !is_gompi) continue; // MPICH knows only the sets that its launcher names
    MPI_Comm_size(part, &count);
    CHECK(count == (alone ? 1 : size));
    MPI_Comm_free(&part);
  }
  MPI_Info_free(&info), MPI_Comm_free(&comm), MPI_Group_free(&all), MPI_Session_finalize(&session);
}

TEST(communicators_from_groups) {
  static char room[1000];
  int value;
  void *detached;
  Count bytes;
  MPI_Group all, first, rest;
  MPI_Comm comm, inter;
  MPI_Request request;
  MPI_Session session = open_session();
  MPI_Group_from_session_pset(session, "mpi://WORLD", &all);
  MPI_Comm_create_from_group(all, "suite", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
  FAILS(MPI_ERR_RANK, MPI_Send(NULL, 0, MPI_INT, size, 0, comm));

  F(Session_attach_buffer)(session, room, sizeof room);
  CHECK(MPI_Bsend(&rank, 1, MPI_INT, right, 0, comm) == MPI_SUCCESS);
  MPI_Session_iflush_buffer(session, &request);
  MPI_Recv(&value, 1, MPI_INT, left, 0, comm, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Session_flush_buffer(session);
  F(Session_detach_buffer)(session, &detached, &bytes);
  CHECK(value == left && detached == room && bytes == sizeof room);

  MPI_Group_incl(all, 1, (int[]){0}, &first), MPI_Group_excl(all, 1, (int[]){0}, &rest);
  MPI_Intercomm_create_from_groups(rank ? rest : first, 0, rank ? first : rest, 0, "across", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &inter);
  MPI_Allreduce(&(int){1}, &value, 1, MPI_INT, MPI_SUM, inter);
  CHECK(value == (rank ? 1 : size - 1));
  MPI_Comm_disconnect(&inter), MPI_Comm_disconnect(&comm);
  CHECK(inter == MPI_COMM_NULL);
  MPI_Group_free(&first), MPI_Group_free(&rest), MPI_Group_free(&all), MPI_Session_finalize(&session);
}
#endif
