/* Passes CUDA device pointers to MPI. It loads the driver only after MPI has been used, as Python does, and works in a context that MPI's threads lack. */
#include <cuda.h>
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? 0 : (printf("line %d: %s\n", __LINE__, #condition), MPI_Abort(MPI_COMM_WORLD, 1)))
#define QUOTE(name) #name
#define CU(name, ...) CHECK(((typeof(name) *)dlsym(driver, QUOTE(name)))(__VA_ARGS__) == CUDA_SUCCESS)

enum { N = 600000 }; /* large enough to go from device to device */
static double host[N];
static void *driver;

static double *on_device(double first, double step) {
    CUdeviceptr p;
    for (int i = 0; i < N; i++) host[i] = first + step * i;
    CU(cuMemAlloc, &p, sizeof host);
    CU(cuMemcpyHtoD, p, host, sizeof host);
    return (double *)p;
}

static int holds(const double *p, int count, double first, double step) {
    if (p != host) CU(cuMemcpyDtoH, host, (CUdeviceptr)p, count * sizeof *p);
    for (int i = 0; i < count; i++)
        if (host[i] != first + step * i) return 0;
    return 1;
}

int main(int argc, char **argv) {
    int rank, size, yes, position = 0;
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(world, &rank);
    MPI_Comm_size(world, &size);
    MPI_Bcast(host, 1, MPI_DOUBLE, 0, world);
    CHECK(!dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD));

    CUcontext context;
    CHECK(driver = dlopen("libcuda.so.1", RTLD_NOW));
    CU(cuInit, 0);
    CU(cuDevicePrimaryCtxRetain, &context, 1);
    CU(cuCtxSetCurrent, context);
    int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    double *mine = on_device(rank, 1), *theirs = on_device(0, 0), ranks = size * (size - 1) / 2;

    MPI_Sendrecv(mine + 1, N - 1, MPI_DOUBLE, next, 0, theirs, N, MPI_DOUBLE, previous, 0, world, MPI_STATUS_IGNORE);
    CHECK(holds(theirs, N - 1, previous + 1, 1));
    MPI_Sendrecv(mine, N, MPI_DOUBLE, next, 0, host, N, MPI_DOUBLE, previous, 0, world, MPI_STATUS_IGNORE);
    CHECK(holds(host, N, previous, 1));

    MPI_Request request;
    MPI_Iallreduce(mine, theirs, N, MPI_DOUBLE, MPI_SUM, world, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(holds(theirs, N, ranks, size));
    MPI_Allreduce(MPI_IN_PLACE, theirs, 5, MPI_DOUBLE, MPI_SUM, world);
    CHECK(holds(theirs, 5, ranks * size, size * size));
    MPI_Allgather(mine, 1, MPI_DOUBLE, theirs, 1, MPI_DOUBLE, world);
    CHECK(holds(theirs, size, 0, 1));

    MPI_Datatype backwards;
    MPI_Type_vector(4, 1, -2, MPI_DOUBLE, &backwards);
    MPI_Type_commit(&backwards);
    MPI_Pack(mine + 9, 1, backwards, theirs, 100, &position, world);
    CHECK(holds(theirs, 4, rank + 9, -2));

    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CHECK(MPI_Send(mine + N - 1, 2, MPI_DOUBLE, 0, 0, MPI_COMM_SELF) != MPI_SUCCESS);
    CHECK(MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &yes) == MPI_SUCCESS && yes && MPIX_Query_cuda_support());
    CHECK(MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &yes) == MPI_SUCCESS && !yes);
    MPI_Finalize();
    if (rank == 0) puts("device memory is right");
}
