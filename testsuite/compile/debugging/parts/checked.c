#include "mistakes.h"

#include <omp.h>
#include <stdlib.h>

enum { COUNT = 64 };

static double a[COUNT], b[COUNT];
static int total;

#pragma omp declare target
static int table[COUNT];
#pragma omp end declare target

/* libgomp would put b right after a. */
static void past(void) {
#pragma omp target teams distribute parallel for map(a, b)
  for (int i = 0; i < COUNT; i++)
    b[i] = a[i + 1]; // at past
}

static void before(void) {
  double *p = a;
#pragma omp target data map(b, p[8 : 8])
#pragma omp target map(p[8 : 8])
  p[6] = 1; // at before
}

static void entered(void) {
  char *p = (char *)a;
#pragma omp target enter data map(to : p[ : 200])
#pragma omp target
  p[200] = 1; // at entered
}

static void global(void) {
  int index = COUNT + 1;
#pragma omp target
  table[index] = 1; // at global
}

static void allocated(void) {
  int count = 3;
#pragma omp target map(total)
  {
    int *items = malloc(count * sizeof *items);
    items[count] = 1; // at allocated
    free(items);
  }
}

static void unwritten(void) {
#pragma omp target teams distribute parallel for map(alloc : a) map(from : b)
  for (int i = 0; i < COUNT; i++)
    b[i] = a[i]; // at unwritten
}

static void reduced(void) {
  int sum = 0;
#pragma omp target teams loop map(from : sum) reduction(+ : sum) // at reduced
  for (int i = 0; i < COUNT; i++)
    sum += i;
}

struct padded {
  char letter;
  double number;
  unsigned low : 3, high : 3;
};

static void copied(void) {
  struct padded first, second;
#pragma omp target map(alloc : first, second) map(from : total)
  {
    first.letter = 1;
    second = first;
    total = (int)second.number; // at copied
  }
}

/* Two iterations, in a loop far shorter than a team. */
static void neighbours(void) {
#pragma omp target teams distribute parallel for map(a)
  for (int i = 0; i < 2; i++) {
    b[i] = a[1 - i]; // at neighbours
    a[i] = i;        // at neighbours-too
  }
}

/* Two teams, and a race that only one thread of each takes part in. */
static void teams(void) {
#pragma omp target teams distribute map(total)
  for (int i = 0; i < 2; i++)
    total += i; // at teams teams-too
}

/* One thread runs both of the iterations that race. */
static void iterations(void) {
#pragma omp target parallel for num_threads(2) map(a)
  for (int i = 0; i < 4; i++) {
    if (i == 0)
      a[0] = 1; // at iterations-too
    if (i == 2)
      a[1] = a[0]; // at iterations
  }
}

static void scratch(void) {
#pragma omp target teams distribute map(a, b)
  for (int row = 0; row < 2; row++) {
    double last;
#pragma omp parallel for
    for (int i = 0; i < 4; i++) {
      last = a[i]; // at scratch scratch-too
      b[row * 4 + i] = last;
    }
  }
}

static void nowait(void) {
#pragma omp target parallel num_threads(4) map(a, b)
  {
#pragma omp for nowait
    for (int i = 0; i < 4; i++)
      a[i] = i; // at nowait-too
    if (omp_get_thread_num() == 3)
      b[0] = a[0]; // at nowait
  }
}

static void two_locks(void) {
#pragma omp target parallel num_threads(2) map(total)
  if (omp_get_thread_num() == 0) {
#pragma omp critical(first)
    total = 1; // at two_locks-too
  } else {
#pragma omp critical(second)
    total = 2; // at two_locks
  }
}

static void pass_message(int order) {
  int is_ready = 0;
#pragma omp target parallel num_threads(2) map(a, is_ready)
  if (omp_get_thread_num() == 0) {
    a[0] = 1; // at relaxed-too
    if (order != __ATOMIC_RELAXED) {
#pragma omp flush
    }
    __atomic_store_n(&is_ready, 1, __ATOMIC_RELAXED);
  } else {
    while (!__atomic_load_n(&is_ready, __ATOMIC_ACQUIRE)) {
    }
    a[1] = a[0]; // at relaxed
  }
}

static void relaxed(void) { pass_message(__ATOMIC_RELAXED); }

static void right_values(void) {
  struct padded first, second;
  unsigned char rubbish = 0xa5;
#pragma omp target map(from : first, second, total) map(to : rubbish)
  {
    first.letter = 1;
    first.low = 2;
    struct padded own = first;
    second = own;
    total = second.letter + rubbish + (rubbish ? 0 : (int)own.number);
  }
  if (total != 0xa6 || second.low != 2)
    abort();
}

static void right_sharing(void) {
  int counts[4] = {0};
  total = 0;
#pragma omp target parallel num_threads(4) map(counts, total, a)
  {
    int *own = calloc(1, sizeof *own);
#pragma omp for
    for (int i = 0; i < COUNT; i++) {
      a[i] = ++*own;
#pragma omp critical
      total++;
    }
    free(own);
#pragma omp for
    for (int i = 0; i < COUNT; i++)
      counts[omp_get_thread_num()] += a[COUNT - 1 - i] > 0;
  }
  if (total != COUNT || counts[3] != COUNT / 4)
    abort();
}

static void right(void) {
  right_values();
  right_sharing();
  pass_message(__ATOMIC_RELEASE);
}

int main(int count, char **arguments) {
  static const struct mistake mistakes[] = {MISTAKE(past),
                                            MISTAKE(before),
                                            MISTAKE(entered),
                                            MISTAKE(global),
                                            MISTAKE(allocated),
                                            MISTAKE(unwritten),
                                            MISTAKE(reduced),
                                            MISTAKE(copied),
                                            MISTAKE(neighbours),
                                            MISTAKE(teams),
                                            MISTAKE(iterations),
                                            MISTAKE(scratch),
                                            MISTAKE(nowait),
                                            MISTAKE(two_locks),
                                            MISTAKE(relaxed),
                                            MISTAKE(right),
                                            {0}};
  return make_mistake(mistakes, arguments[count - 1]);
}
