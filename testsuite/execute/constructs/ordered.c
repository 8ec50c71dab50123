/* Ordered loops under each schedule, one after another with nowait. Only some
   iterations enter the ordered region. */
#include "check.h"

#include <limits.h>

enum { LOOPS = 7, MOST = 100 };

#define PRAGMA(text) _Pragma(#text)
#define ORDERED_LOOP(loop, header, number, ...)                                \
  PRAGMA(omp for ordered nowait schedule(__VA_ARGS__))                         \
  for                                                                          \
    header if ((number) % 3 != 1) {                                            \
      PRAGMA(omp ordered)                                                      \
      order[loop][length[loop]++] = (int)(number);                             \
    }

static void run(int threads, int n) {
  int order[LOOPS][MOST], length[LOOPS] = {0};
  unsigned long long high = ULLONG_MAX - 2 * MOST;
#pragma omp target parallel num_threads(threads)
  {
    CHECK_ON_DEVICE();
    omp_set_schedule(omp_sched_static, 4);
    ORDERED_LOOP(0, (int i = 0; i < n; i++), i, static)
    ORDERED_LOOP(1, (int i = n; i > 0; i--), n - i, static, 3)
    ORDERED_LOOP(2, (long i = -5; i < 7 * n - 5; i += 7), (i + 5) / 7, dynamic)
    ORDERED_LOOP(3, (int i = 0; i < n; i++), i, guided, 2)
    ORDERED_LOOP(4, (int i = 0; i < n; i++), i, runtime)
    ORDERED_LOOP(5, (unsigned long long i = high; i < high + 2 * n; i += 2),
                 (i - high) / 2, dynamic, LONG_MAX)
    ORDERED_LOOP(6, (unsigned long long i = high; i > high - 3 * n; i -= 3),
                 (high - i) / 3, static, 1)
  }
  for (int loop = 0; loop < LOOPS; loop++) {
    int at = 0;
    for (int i = 0; i < n; i++)
      if (i % 3 != 1)
        CHECK_EQ(order[loop][at++], i);
    CHECK_EQ(length[loop], at);
  }
}

/* The modifier leaves a static schedule's even shares as they are. */
static void monotonic_shares(void) {
  int owners[MOST];
#pragma omp target parallel num_threads(4)
  {
    omp_set_schedule(omp_sched_static | omp_sched_monotonic, 0);
#pragma omp for ordered schedule(runtime)
    for (int i = 0; i < MOST; i++)
      owners[i] = omp_get_thread_num();
  }
  for (int i = 0; i < MOST; i++)
    CHECK_EQ(owners[i], i / (MOST / 4));
}

int main(void) {
  monotonic_shares();
  run(1, 10);
  run(4, 0);
  run(7, MOST);
  run(64, 5);
  run(64, MOST);
}
