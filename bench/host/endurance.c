/* endurance [SECONDS [THREADS]]: a million launches from 16 threads, half of
   them with nowait. Prints the memory in use after each part, and stops early
   once the time is up. */
#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { LAUNCHES = 1000000, PARTS = 10, USUAL_THREADS = 16, HOUR = 3600 };

static long peak_host_kib(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

/* By every process; 0 without a GPU. A launch has made its context current. */
static size_t device_kib(void) {
  void *cuda = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  int (*get_memory)(size_t *unused, size_t *all) =
      cuda ? dlsym(cuda, "cuMemGetInfo_v2") : NULL;
  size_t unused = 0, all = 0;
  return get_memory && get_memory(&unused, &all) == 0 ? (all - unused) >> 10
                                                      : 0;
}

/* Returns how many it made, and adds to *TOTAL those that the device counted.
 */
static long launch_in_pairs(long wanted, double deadline, long *total) {
  long count = 0, made = 0;
  for (; made < wanted && omp_get_wtime() < deadline; made += 2) {
#pragma omp target map(count) depend(inout : count) nowait
    count++;
#pragma omp target map(count) depend(inout : count)
    count++;
  }
  *total += count;
  return made;
}

int main(int count, char **arguments) {
  double start = omp_get_wtime();
  double deadline = start + (count > 1 ? strtod(arguments[1], NULL) : HOUR);
  long threads = count > 2 ? strtol(arguments[2], NULL, 10) : USUAL_THREADS;
  long made = 0, counted = 0;
  for (int part = 0; part < PARTS && omp_get_wtime() < deadline; part++) {
#pragma omp parallel num_threads(threads) reduction(+ : made, counted)
    made += launch_in_pairs(LAUNCHES / PARTS / threads, deadline, &counted);
    printf("%5.1f s: %7ld launches, %7ld counted, host %ld KiB, device %zu "
           "KiB\n",
           omp_get_wtime() - start, made, counted, peak_host_kib(),
           device_kib());
    fflush(stdout);
  }
  return counted != made;
}
