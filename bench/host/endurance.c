/* A million launches from 16 threads, half of them with nowait. Prints the
   process's peak memory after each fifth. */
#include <omp.h>
#include <stdio.h>
#include <sys/resource.h>

enum { THREADS = 16, PARTS = 5, LAUNCHES = 1000000 / THREADS / PARTS };

int main(void) {
  long total = 0;
  for (int part = 0; part < PARTS; part++) {
    double start = omp_get_wtime();
#pragma omp parallel num_threads(THREADS) reduction(+ : total)
    {
      long count = 0;
      for (int i = 0; i < LAUNCHES; i += 2) {
#pragma omp target map(count) depend(inout : count) nowait
        count++;
#pragma omp target map(count) depend(inout : count)
        count++;
      }
      total += count;
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld launches, %.1f s, %ld KiB\n", total, omp_get_wtime() - start,
           usage.ru_maxrss);
    fflush(stdout);
  }
  return total != (long)THREADS * PARTS * LAUNCHES;
}
