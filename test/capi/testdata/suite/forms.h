// RUN calls a collective in the form that the variable form names.
#include "suite.h"

static enum { BLOCKING, NONBLOCKING, PERSISTENT, FORMS } form;

static void finish(MPI_Request *request) {
  if (form == PERSISTENT) MPI_Start(request);
  MPI_Wait(request, MPI_STATUS_IGNORE);
  if (form == PERSISTENT) MPI_Request_free(request);
}

#define RUN(Name, Iname, ...)                                                     \
  do {                                                                            \
    MPI_Request request = MPI_REQUEST_NULL;                                       \
    if (form == BLOCKING) F(Name)(__VA_ARGS__);                                   \
    if (form == NONBLOCKING) F(Iname)(__VA_ARGS__, &request);                     \
    if (form == PERSISTENT) F(Name##_init)(__VA_ARGS__, MPI_INFO_NULL, &request); \
    finish(&request);                                                             \
  } while (0)
