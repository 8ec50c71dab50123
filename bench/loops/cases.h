/* The cases, their inputs and their timing, for kernels.c and its CUDA twin.
   Each prints "NAME MICROSECONDS CHECKSUM". */
#include "../yardstick/yardstick.h"

enum { ELEMENTS = 1 << 26, MOST_ROWS = 1 << 23 };
#define SOFTENING 0.01F

struct problem {
  int n, m, k;
  const float *a, *b;
  float *c;
  const int *starts, *columns; /* N ragged rows, about M long */
};

typedef void kernel(struct problem);
static kernel matvec, matvec_in_place, matvec_transposed, csr, norms, count,
    softmax, matmul, matmul_in_place, matmul_by_rows, distances, convolve,
    nbody, nbody_double, update;

/* Those of the file that includes this. */
static void *upload(const void *host, size_t bytes);
static void download(void *host, const void *device, size_t bytes);
static void release(void *host, void *device, size_t bytes);

static const struct {
  const char *name;
  kernel *run;
  int n, m, k;
} cases[] = {{"matvec", matvec, 8192, 8192, 0},
             {"matvec", matvec, 256, 262144, 0},
             {"matvec", matvec, 262144, 256, 0},
             {"matvec", matvec, 1048576, 48, 0},
             {"matvec", matvec, 4194304, 16, 0},
             {"matvec_in_place", matvec_in_place, 8192, 8192, 0},
             {"matvec_transposed", matvec_transposed, 8192, 8192, 0},
             {"matvec_transposed", matvec_transposed, 30000, 2000, 0},
             {"csr", csr, 8000000, 6, 0},
             {"csr", csr, 2000000, 27, 0},
             {"csr", csr, 100000, 500, 0},
             {"norms", norms, 65536, 1000, 0},
             {"count", count, 4096, 16384, 0},
             {"softmax", softmax, 32768, 1024, 0},
             {"matmul", matmul, 2048, 2048, 2048},
             {"matmul", matmul, 400, 400, 400},
             {"matmul", matmul, 100, 100, 8192},
             {"matmul_in_place", matmul_in_place, 1000, 1000, 1000},
             {"matmul_by_rows", matmul_by_rows, 1024, 1024, 1024},
             {"distances", distances, 4096, 4096, 64},
             {"distances", distances, 4096, 4096, 3},
             {"convolve", convolve, 4096, 4096, 7},
             {"nbody", nbody, 65536, 0, 0},
             {"nbody", nbody, 8192, 0, 0},
             {"nbody_double", nbody_double, 65536, 0, 0},
             {"update", update, 16777216, 0, 0}};

static void make_rows(int *starts, int *columns, int n, int length) {
  for (int i = 0; i < n; i++) {
    starts[i + 1] = starts[i] + length / 2 + random_below(length + 1);
    for (int at = starts[i]; at < starts[i + 1]; at++)
      columns[at] = (i + (at - starts[i]) * 3) % n;
  }
}

static double microseconds(kernel *run, struct problem problem) {
  double least = INFINITY;
  for (int i = 0; i < REPETITIONS; i++) {
    struct timespec start, end;
    timespec_get(&start, TIME_UTC);
    run(problem);
    synchronise();
    timespec_get(&end, TIME_UTC);
    least = fmin(least, 1e6 * (double)(end.tv_sec - start.tv_sec) +
                            1e-3 * (double)(end.tv_nsec - start.tv_nsec));
  }
  return least;
}

static void measure(size_t number, struct problem problem, float *result) {
  enum { SAMPLES = 256 };
  problem.n = cases[number].n;
  problem.m = cases[number].m;
  problem.k = cases[number].k;
  int *starts = NEW(int, MOST_ROWS), *columns = NEW(int, ELEMENTS);
  size_t start_bytes = sizeof(int), column_bytes = sizeof(int);
  if (cases[number].run == csr) {
    make_rows(starts, columns, problem.n, problem.m);
    start_bytes *= problem.n + 1;
    column_bytes *= starts[problem.n];
  }
  problem.starts = (int *)upload(starts, start_bytes);
  problem.columns = (int *)upload(columns, column_bytes);
  double time = microseconds(cases[number].run, problem), checksum = 0;
  download(result, problem.c, SAMPLES * sizeof(float));
  for (int i = 0; i < SAMPLES; i++)
    checksum += fabsf(result[i]) * (double)(i + 1);
  printf("%s/%d/%d/%d %.1f %g\n", cases[number].name, problem.n, problem.m,
         problem.k, time, checksum);
  release(starts, (void *)problem.starts, start_bytes);
  release(columns, (void *)problem.columns, column_bytes);
  free(starts);
  free(columns);
}

int main(void) {
  size_t bytes = ELEMENTS * sizeof(float);
  float *result = NEW(float, ELEMENTS);
  struct problem problem = {0};
  problem.a = (float *)upload(random_floats(ELEMENTS), bytes);
  problem.b = (float *)upload(random_floats(ELEMENTS), bytes);
  problem.c = (float *)upload(result, bytes);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    measure(i, problem, result);
  return !on_device();
}
