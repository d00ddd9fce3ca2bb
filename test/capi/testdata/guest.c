// What the library must leave to the program: signals, faults, children and address space. The argument names the case.
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: not true: %s\n", __LINE__, #condition), exit(1)))

static int rank;
static volatile sig_atomic_t caught;

static void count(int number) { caught++; }

// The waits are long enough for Go's monitor to preempt, and the buffers make it collect garbage.
static void no_signal(void) {
  static char out[1 << 20], in[1 << 20];
  for (int number = 1; number < 32; number++) signal(number, count);
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
  for (int i = 0; i < 200; i++) {
    usleep(rank * 300);
    MPI_Bsend(out, sizeof out, MPI_BYTE, 1 - rank, 0, WORLD);
    MPI_Recv(in, sizeof in, MPI_BYTE, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
  }
  CHECK(caught == 0);
}

// If one of the library's threads took the signal, its default action would end the process.
static void own_threads(void) {
  sigset_t set;
  int number;
  sigemptyset(&set), sigaddset(&set, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &set, NULL);
  kill(getpid(), SIGUSR1);
  CHECK(sigwait(&set, &number) == 0 && number == SIGUSR1);
}

// It would overrun a goroutine's stack.
static void greedy(int number) {
  volatile char room[12000];
  for (int i = 0; i < sizeof room; i++) room[i] = number;
  caught++;
}

static void greedy_handler(void) {
  signal(SIGALRM, greedy);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
  for (int fewest = 0; fewest < 200;) MPI_Allreduce(&(int){caught}, &fewest, 1, MPI_INT, MPI_MIN, WORLD);
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

static void forks(void) {
  int status;
  pid_t child = fork();
  if (child == 0) _exit(MPI_Comm_rank(WORLD, &status) || status != rank || puts("a child knows its rank") < 0 ? 2 : MPI_Barrier(WORLD));
  waitpid(child, &status, 0);
  CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 1);
}

static void wild_buffer(void) {
  int room[100];
  if (rank) MPI_Recv(room, 100, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
  else MPI_Send((int *)4096, 100, MPI_INT, 1, 0, WORLD);
}

// valgrind must find what arrives defined, in small messages and in large ones.
static void clean(void) {
  for (int count = 1; count <= 1 << 20; count *= 32) {
    int *out = calloc(count, sizeof *out), *in = malloc(count * sizeof *in);
    MPI_Sendrecv(out, count, MPI_INT, 1 - rank, 0, in, count, MPI_INT, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK(in[0] == 0 && in[count - 1] == 0);
    MPI_Allreduce(out, in, count, MPI_INT, MPI_SUM, WORLD);
    free(out), free(in);
  }
}

int main(int argc, char **argv) {
#define IS(name) (strcmp(argv[1], name) == 0)
  if (IS("own fault handler")) signal(SIGSEGV, count);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  if (IS("no signal")) no_signal();
  if (IS("signals go to the program's threads")) own_threads();
  if (IS("greedy handler")) greedy_handler();
  if (IS("fork")) forks();
  if (IS("own fault handler")) {
    struct sigaction action;
    CHECK(sigaction(SIGSEGV, NULL, &action) == 0 && action.sa_handler == count);
  }
  if (IS("wild buffer")) wild_buffer();
  if (IS("800 MiB")) CHECK(*(void *volatile *)&(void *){malloc(800 << 20)});
  if (IS("clean")) clean();
  if (IS("overrun")) ((volatile char *)malloc(4))[4] = 0;
  MPI_Finalize();
  puts("passed");
}
