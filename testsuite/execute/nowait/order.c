/* Deferred constructs give what they would in program order: among themselves,
   and with TASKS among host tasks too. */
// LEVELS: -O2
// ENV: HEDDLE_EMULATOR_DEVICES=2
#include "check.h"

#include <stdbool.h>

enum { CELLS = 5, LARGE = 40000, THREADS = 3 };

static void mix(unsigned *to, const unsigned *from, unsigned step) {
  to[0] = to[0] * 31 + from[LARGE - 1] + step;
  to[LARGE - 1] ^= to[0];
}

static void random_steps(unsigned seed, unsigned steps, bool on_host_too) {
  unsigned (*cells)[LARGE] = calloc(CELLS, sizeof *cells);
  unsigned (*wanted)[LARGE] = calloc(CELLS, sizeof *cells);
  for (unsigned step = 0; step < steps; step++) {
    int a = rand_r(&seed) % CELLS;
    int b = (a + 1 + rand_r(&seed) % (CELLS - 1)) % CELLS;
    int way = rand_r(&seed) % 8, device = step % omp_get_num_devices();
    unsigned *to = cells[a], *from = cells[b];
    mix(wanted[a], wanted[b], step);
#ifdef TASKS
    if (way == 0) {
#pragma omp task depend(inout : to[0]) depend(in : from[0])
      mix(to, from, step);
      continue;
    }
#endif
    omp_depend_t reads;
#pragma omp depobj(reads) depend(in : from[0])
    if (way == 1) {
#pragma omp target enter data nowait device(device) depend(inout : to[0])      \
    map(alloc : to[ : LARGE])
#pragma omp target update nowait device(device) depend(inout : to[0])          \
    to(to[ : LARGE])
#pragma omp target nowait device(device) depend(inout : to[0])                 \
    depend(depobj : reads) map(to : from[ : LARGE])
      mix(to, from, step);
#pragma omp target exit data nowait device(device) depend(inout : to[0])       \
    map(from : to[ : LARGE])
    } else {
#pragma omp target nowait device(device) if (way != 2 || !on_host_too)         \
    depend(inout : to[0]) depend(in : from[0]) map(to[ : LARGE])               \
    map(to : from[ : LARGE])
      mix(to, from, step);
    }
#pragma omp depobj(reads) destroy
  }
#pragma omp taskwait
  for (int i = 0; i < CELLS; i++)
    CHECK_EQ(cells[i][LARGE - 1], wanted[i][LARGE - 1]);
  free(cells);
  free(wanted);
}

/* They share a mapping and a result, with no dependences. */
static void unordered_regions(void) {
  static int parts[LARGE];
  int sum = 0;
#pragma omp taskgroup
  for (int part = 0; part < 20; part++) {
    struct {
      int first, last;
    } range = {part * 10, part * 10 + 9};
#pragma omp target teams distribute parallel for nowait reduction(+ : sum)     \
    firstprivate(range)
    for (int i = range.first; i <= range.last; i++) {
      CHECK_ON_DEVICE();
      sum += parts[i] = i;
    }
  }
  CHECK_EQ(sum, 199 * 100);
  for (int i = 0; i < 200; i++)
    CHECK_EQ(parts[i], i);
}

int main(void) {
#ifdef TASKS
  int value = 0;
#pragma omp task shared(value)
  {
#pragma omp target nowait map(value)
    value = 7;
#pragma omp taskwait
  }
#pragma omp taskwait
  CHECK_EQ(value, 7);
#endif
  unordered_regions();
  random_steps(1, 600, false);
#pragma omp parallel num_threads(THREADS)
  random_steps(2 + omp_get_thread_num(), 100, false);
#pragma omp parallel num_threads(THREADS)
#pragma omp single
  random_steps(9, 100, true);
}
