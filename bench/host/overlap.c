/* Times the same work without and with nowait. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHUNKS = 16, COUNT = 8 << 20, REPEATS = 3, LAUNCHES = 2000 };

static float *data;

static float churn(float x, int rounds) {
  for (int i = 0; i < rounds; i++)
    x = x * 0.999F + 1;
  return x;
}

static void wait_unless(int defers) {
  if (!defers) {
#pragma omp taskwait
  }
}

/* Each chunk goes up, is worked on, and comes back. */
static void pipeline(int defers) {
  for (int chunk = 0; chunk < CHUNKS; chunk++) {
    float *part = data + (size_t)chunk * COUNT;
#pragma omp target teams distribute parallel for nowait map(part[ : COUNT])
    for (int i = 0; i < COUNT; i++)
      part[i] = churn(part[i], 4000);
    wait_unless(defers);
  }
}

/* Kernels of one block each. */
static void small_grids(int defers) {
  for (int chunk = 0; chunk < CHUNKS; chunk++) {
    float *part = data + (size_t)chunk * COUNT;
#pragma omp target teams distribute parallel for nowait map(part[ : 128])
    for (int i = 0; i < 128; i++)
      part[i] = churn(part[i], 2000000);
    wait_unless(defers);
  }
}

static void chain_and_host(int defers) {
  for (int step = 0; step < CHUNKS; step++) {
#pragma omp target nowait map(data[ : 1]) depend(inout : data[0])
    data[0] = churn(data[0], 1000000);
    wait_unless(defers);
  }
  for (double start = omp_get_wtime(); omp_get_wtime() - start < 0.04;) {
  }
}

static void empty_launches(int defers) {
  for (int step = 0; step < LAUNCHES; step++) {
#pragma omp target nowait depend(inout : data[0])
    ;
    wait_unless(defers);
  }
}

static double best_time(void (*work)(int), int defers) {
  double best = 1e9;
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    double start = omp_get_wtime();
    work(defers);
#pragma omp taskwait
    double time = omp_get_wtime() - start;
    best = time < best ? time : best;
  }
  return best * 1e3;
}

static void compare(const char *name, void (*work)(int)) {
  double in_turn = best_time(work, 0), overlapped = best_time(work, 1);
  printf("%-16s %8.2f ms in turn %8.2f ms overlapped\n", name, in_turn,
         overlapped);
}

int main(void) {
  data = calloc((size_t)CHUNKS * COUNT, sizeof *data);
  compare("pipeline", pipeline);
  compare("small grids", small_grids);
  compare("chain and host", chain_and_host);
  compare("empty launches", empty_launches);
  free(data);
}
