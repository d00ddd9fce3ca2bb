//go:build cgo

// Reductions of the types that Go has no arithmetic for.

// The formats of package datatype, and the operations of package reduce.
enum { LONG_DOUBLE = 1, LONG_DOUBLE_COMPLEX, LONG_DOUBLE_INT, QUAD, QUAD_COMPLEX };
enum { SUM = 1, PROD, MIN, MAX, MINLOC = 11, MAXLOC };

// Operands may lie in a message, which has no alignment.
#define EACH(type, result)                                           \
  for (long i = 0; i < count; i++) {                                 \
    type a, b;                                                       \
    __builtin_memcpy(&a, (const char *)in + i * sizeof a, sizeof a); \
    __builtin_memcpy(&b, (char *)inout + i * sizeof b, sizeof b);    \
    b = result;                                                      \
    __builtin_memcpy((char *)inout + i * sizeof b, &b, sizeof b);    \
  }                                                                  \
  break
#define COMPLEX(type) EACH(type, op == SUM ? a + b : a * b)
#define REAL(type) EACH(type, op == SUM ? a + b : op == PROD ? a * b : (op == MIN ? a < b : a > b) ? a : b)

struct located {
  long double value;
  int index;
};

#ifdef __x86_64__
typedef float quad __attribute__((mode(TF)));
typedef _Complex float quad_complex __attribute__((mode(TC)));
#else
typedef long double quad;
typedef _Complex long double quad_complex;
#endif

void gompi_reduce_wide(int kind, int op, const void *in, void *inout, long count) {
  switch (kind) {
  case LONG_DOUBLE: REAL(long double);
  case LONG_DOUBLE_COMPLEX: COMPLEX(_Complex long double);
  case QUAD: REAL(quad);
  case QUAD_COMPLEX: COMPLEX(quad_complex);
  case LONG_DOUBLE_INT:
    EACH(struct located, (a.value == b.value ? a.index < b.index : (a.value < b.value) == (op == MINLOC)) ? a : b);
  }
}
