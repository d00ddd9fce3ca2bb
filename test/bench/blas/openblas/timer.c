/* Times OpenBLAS on C += op(A)·op(B), row-major, and prints the best call:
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

static void usage(void) {
    fputs("usage: openblas-timer float64|float32 THREADS N|MxNxK [NN|NT|TN|TT [SECONDS]]\n", stderr);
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
    if (argc < 4 || argc > 6) usage();
    int single = !strcmp(argv[1], "float32"), threads = atoi(argv[2]), m = 0, n = 0, k = 0;
    if (sscanf(argv[3], "%dx%dx%d", &m, &n, &k) == 1) n = k = m;
    const char *ops = argc > 4 ? argv[4] : "NN";
    double seconds = argc > 5 ? atof(argv[5]) : 1;
    if (!single && strcmp(argv[1], "float64")) usage();
    if (threads < 1 || m < 1 || n < 1 || k < 1 || strlen(ops) != 2 || strspn(ops, "NT") != 2) usage();

    openblas_set_num_threads(threads);
    CBLAS_TRANSPOSE ta = ops[0] == 'T' ? CblasTrans : CblasNoTrans, tb = ops[1] == 'T' ? CblasTrans : CblasNoTrans;
    int lda = ta == CblasTrans ? m : k, ldb = tb == CblasTrans ? k : n;
    void *a = matrix((size_t)m * k, single), *b = matrix((size_t)k * n, single), *c = matrix((size_t)m * n, single);

    double best = 1e300, deadline = now() + seconds;
    for (int call = 0; call < 2 || now() < deadline; call++) {
        double start = now();
        if (single)
            cblas_sgemm(CblasRowMajor, ta, tb, m, n, k, 1, a, lda, b, ldb, 1, c, n);
        else
            cblas_dgemm(CblasRowMajor, ta, tb, m, n, k, 1, a, lda, b, ldb, 1, c, n);
        double took = now() - start;
        if (took < best) best = took;
    }
    printf("%.2f GFLOP/s%s%s\n", 2e-9 * m * n * k / best, OPENBLAS_VERSION, openblas_get_corename());
    return 0;
}
