/* Times OpenBLAS on row-major matrices, and prints the best call:
 *
 *   $ bin/openblas-timer float64 2 4096
 *   231.50 GFLOP/s OpenBLAS 0.3.34 Cooperlake
 *
 * Run it with OPENBLAS_CORETYPE and OPENBLAS_L2_SIZE unset, so that the library
 * picks its best kernel; the last word names the one that it used. */
#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EITHER(for32, for64, ...) (single ? cblas_##for32(CblasRowMajor, __VA_ARGS__) : cblas_##for64(CblasRowMajor, __VA_ARGS__))

static float one32[] = {1, 0};
static double one64[] = {1, 0};

static void usage(void) {
    fputs("usage: openblas-timer float64|float32 THREADS N|MxNxK [NN|NT|TN|TT [SECONDS [gemm|syrk|trsm|zgemm]]]\n", stderr);
    exit(2);
}

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

static void *matrix(size_t count, int single) {
    void *data;
    if (posix_memalign(&data, 4096, count * (single ? sizeof(float) : sizeof(double)))) {
        fputs("openblas-timer: out of memory\n", stderr);
        exit(1);
    }
    for (size_t i = 0; i < count; i++) {
        double x = (double)(i * 7919 % 1009) / 1009 - 0.5;
        if (single)
            ((float *)data)[i] = x;
        else
            ((double *)data)[i] = x;
    }
    return data;
}

int main(int argc, char **argv) {
    if (argc < 4 || argc > 7) usage();
    int single = !strcmp(argv[1], "float32"), threads = atoi(argv[2]), m = 0, n = 0, k = 0;
    if (sscanf(argv[3], "%dx%dx%d", &m, &n, &k) == 1) n = k = m;
    const char *ops = argc > 4 ? argv[4] : "NN";
    double seconds = argc > 5 ? atof(argv[5]) : 1;
    const char *routine = argc > 6 ? argv[6] : "gemm";
    int syrk = !strcmp(routine, "syrk"), trsm = !strcmp(routine, "trsm"), parts = strcmp(routine, "zgemm") ? 1 : 2;
    if (syrk || trsm ? m != n || n != k : parts == 1 && strcmp(routine, "gemm")) usage();
    if (!single && strcmp(argv[1], "float64")) usage();
    if (threads < 1 || m < 1 || n < 1 || k < 1 || strlen(ops) != 2 || strspn(ops, "NT") != 2) usage();

    openblas_set_num_threads(threads);
    CBLAS_TRANSPOSE ta = ops[0] == 'T' ? CblasTrans : CblasNoTrans, tb = ops[1] == 'T' ? CblasTrans : CblasNoTrans;
    int lda = ta == CblasTrans ? m : k, ldb = tb == CblasTrans ? k : n;
    void *a = matrix((size_t)m * k * parts, single), *b = matrix((size_t)k * n * parts, single), *c = matrix((size_t)m * n * parts, single);
    for (size_t i = 0; trsm && i < (size_t)m * m; i++) /* near the identity, so that repeated solutions stay in range */
        if (single)
            ((float *)a)[i] *= 1e-6f;
        else
            ((double *)a)[i] *= 1e-6;

    /* Small calls are timed in batches, since reading the clock takes as long as one of them. */
    double flops = (syrk || trsm ? 1.0 : 2.0 * parts * parts) * m * n * k, best = 1e300, deadline = now() + seconds;
    int batch = 1 + 2e5 / flops;
    for (int sample = 0; sample < 2 || now() < deadline; sample++) {
        double start = now();
        for (int call = 0; call < batch; call++) {
            if (syrk)
                EITHER(ssyrk, dsyrk, CblasLower, ta, n, k, 1, a, lda, 1, c, n);
            else if (trsm)
                EITHER(strsm, dtrsm, tb == CblasTrans ? CblasRight : CblasLeft, CblasLower, ta, CblasUnit, m, n, 1, a, lda, c, n);
            else if (parts == 2) {
                const void *one = single ? (void *)one32 : (void *)one64;
                EITHER(cgemm, zgemm, ta, tb, m, n, k, one, a, lda, b, ldb, one, c, n);
            } else
                EITHER(sgemm, dgemm, ta, tb, m, n, k, 1, a, lda, b, ldb, 1, c, n);
        }
        double took = (now() - start) / batch;
        if (took < best) best = took;
    }
    printf("%.2f GFLOP/s%s%s\n", 1e-9 * flops / best, OPENBLAS_VERSION, openblas_get_corename());
    return 0;
}
