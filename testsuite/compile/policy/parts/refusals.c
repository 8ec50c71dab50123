// clang-format off
#include <omp.h>

#define ROWS _Pragma("omp distribute") for (int i = 0; i < n; i++)
#define COLUMNS for (int j = 0; j < n; j++)

void observes(int n, int *a) {
  // scheme=serial scheme=split scheme=dynamic: the program observes its threads
  // width=64 scheme=serial,width=64 scheme=split,width=64: the program asks for a number of threads, and observes them
#pragma omp target teams
  ROWS
#pragma omp parallel num_threads(8)
  a[i * 8 + omp_get_thread_num()]++;
}

static int forks(int n, int *a) {
#pragma omp parallel for
  COLUMNS a[j]++;
  return n < 2 ? 0 : forks(n / 2, a) ^ forks(n / 3, a);
}

void hides_region(int n, int *a) {
  // scheme=if-master scheme=split: a parallel region lies behind recursion or a function pointer
  // scheme=serial,width=64: a serial team is one thread
#pragma omp target
  a[0] = forks(n, a);
}

void changes_settings(int n, int *a) {
  // scheme=if-master: a team's sequential code changes OpenMP settings
  // scheme=serial scheme=split scheme=dynamic: the program observes its threads
#pragma omp target
  {
    omp_set_num_threads(n);
#pragma omp parallel for
    COLUMNS a[j]++;
  }
}

static int vectors(int n, int *a) {
#pragma omp simd
  COLUMNS a[j]++;
  return n < 2 ? 0 : vectors(n / 2, a) ^ vectors(n / 3, a);
}

void hides_construct(int n, int *a) {
  // scheme=split: a construct lies behind recursion or a function pointer
  // scheme=serial,width=64: a serial team is one thread
#pragma omp target teams
  ROWS
#pragma omp parallel for
  COLUMNS vectors(n, a + (i * n + j) * n);
}

void locks(int n, int *a) {
  // scheme=split scheme=dynamic: a team's sequential code takes a lock
  // scheme=serial,width=64: a serial team is one thread
#pragma omp target teams
  ROWS {
#pragma omp critical
    a[-1]++;
#pragma omp parallel for
    COLUMNS a[i * n + j]++;
  }
}

void two_loops(int n, int *a) {
  // scheme=split scheme=dynamic: a parallel region is not one worksharing loop of its team
  // scheme=serial,width=64: a serial team is one thread
#pragma omp target teams
  ROWS
#pragma omp parallel
  {
#pragma omp for
    COLUMNS a[i * n + j]++;
#pragma omp for
    COLUMNS a[i * n + n - 1 - j] *= 2;
  }
}

void chunks(int n, int *a) {
  // scheme=split scheme=dynamic: a loop's schedule has a chunk size
  // scheme=serial,width=64: a serial team is one thread
#pragma omp target teams
  ROWS
#pragma omp parallel for schedule(static, 4)
  COLUMNS a[i * n + j]++;
}

void barrier(int n, int *a) {
  // scheme=split scheme=dynamic: a parallel region has a barrier
  // scheme=serial,width=64: a serial team is one thread
#pragma omp target teams
  ROWS
#pragma omp parallel
  {
    int first = a[i * n];
#pragma omp barrier
#pragma omp for
    COLUMNS a[i * n + j] -= first;
  }
}

void large_reduction(int n, int *a) {
  // scheme=split scheme=dynamic: a reduction does not fit in registers
  // scheme=serial,width=64: a serial team is one thread
#pragma omp target teams
  ROWS {
    int bins[100] = {0};
#pragma omp parallel for reduction(+ : bins)
    COLUMNS bins[a[j]]++;
    a[n + i] = bins[i];
  }
}

void effects(int n, int *a) {
  // scheme=split scheme=dynamic: a parallel region has side effects outside its loop
  // scheme=serial,width=64: a serial team is one thread
#pragma omp target teams
  ROWS
#pragma omp parallel
  {
    int sum = 0;
#pragma omp for nowait
    COLUMNS sum += a[j];
#pragma omp atomic
    a[n + i] += sum;
  }
}

#define EIGHT(f, p) f(p##0) f(p##1) f(p##2) f(p##3) f(p##4) f(p##5) f(p##6) f(p##7)
#define MANY(f) EIGHT(f, 1) EIGHT(f, 2) EIGHT(f, 3) EIGHT(f, 4) EIGHT(f, 5) EIGHT(f, 6) EIGHT(f, 7) EIGHT(f, 8) EIGHT(f, 9)
#define DECLARE(k) long v##k = a[i + k];
#define USE(k) + (v##k >> j)

void captures(int n, int *a) {
  // scheme=split scheme=dynamic: a parallel region captures too many variables
  // scheme=serial,width=64: a serial team is one thread
#pragma omp target teams
  ROWS {
    MANY(DECLARE)
#pragma omp parallel for
    COLUMNS a[(i + 2) * n + j] = MANY(USE);
  }
}

void accepts_all(int n, int *a) {
  // scheme=serial,width=64: a serial team is one thread
#pragma omp target teams
  ROWS
#pragma omp parallel for
  COLUMNS a[i * n + j]++;
}

void only_lanes(int n, int *a) {
  // width=64: a simd loop has at most 32 lanes
  // scheme=serial,width=64: a serial team is one thread
#pragma omp target teams
  ROWS
#pragma omp simd
  COLUMNS a[i * n + j]++;
}
