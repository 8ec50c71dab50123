#include "mistakes.h"

#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

enum { COUNT = 100 };

struct vector {
  int *data;
  int count;
  int (*function)(int);
};

static int in_static[COUNT];

static void fill(struct vector v) {
#pragma omp target teams distribute parallel for map(to : v)
  for (int i = 0; i < v.count; i++)
    v.data[i] = i; // at heap stack statics null wild
}

static void heap(void) {
  int *data = malloc(sizeof in_static);
  fill((struct vector){.data = data, .count = COUNT});
  free(data);
}

static void stack(void) {
  int data[COUNT];
  fill((struct vector){.data = data, .count = COUNT});
}

static void statics(void) {
  fill((struct vector){.data = in_static, .count = COUNT});
}

static void null(void) { fill((struct vector){.count = COUNT}); }

static void wild(void) {
  fill((struct vector){.data = (int *)0x123456789abcdef0, .count = COUNT});
}

/* The optimiser takes the read out of the loop. */
static void hoisted(void) {
  const int *scale = in_static;
  int sum = 0;
  volatile int count = COUNT;
#pragma omp target is_device_ptr(scale) map(sum)
  for (int i = 0, end = count; i < end; i++)
    sum = sum * sum + *scale; // at hoisted
}

static void atomic(void) {
  int *total = in_static;
#pragma omp target is_device_ptr(total)
  __atomic_fetch_add(total, 1, __ATOMIC_RELAXED); // at atomic
}

static void copy(void) {
  struct vector v = {.data = in_static, .count = COUNT};
  int to[COUNT];
#pragma omp target map(to : v) map(from : to)
  memcpy(to, v.data, v.count * sizeof *to); // at copy
}

static void library(void) {
  const char *words = "on the host";
  int found = 0;
#pragma omp target is_device_ptr(words) map(from : found)
  found = strspn(words, "no") != 0; // at library
}

static void call(void) {
  struct vector v = {.function = isatty};
#pragma omp target map(v)
  v.count = v.function(1); // at call
}

static void far(void) {
  int data[COUNT], index = 1 << 20;
#pragma omp target map(from : data)
  data[index] = 1; // at far
}

static void divide(void) {
  int number = 0;
#pragma omp target map(number)
  number = COUNT / number; // at divide
}

/* The pointer is attached, and nothing is read through the other. */
static void right(void) {
  struct vector v = {.data = in_static, .count = COUNT};
  const char *unused = "on the host";
  size_t none = 0;
#pragma omp target data map(to : v) map(v.data[ : COUNT])
#pragma omp target is_device_ptr(unused)
  {
    v.data[1] = 7;
    memcpy(v.data, unused, none);
  }
  if (in_static[1] != 7)
    abort();
}

static void skipped(void) {
#pragma omp target parallel num_threads(8) map(in_static)
  {
    if (omp_get_thread_num() < 3) {
#pragma omp barrier // at skipped
    }
    in_static[omp_get_thread_num()] = 1;
  }
}

static void crossed(void) {
#pragma omp target teams num_teams(2) map(in_static)
#pragma omp parallel
  if (omp_get_thread_num() == 0) {
#pragma omp barrier // at crossed
    in_static[omp_get_team_num()] = 1;
  } else {
#pragma omp barrier // at crossed-too
    in_static[omp_get_team_num()]--;
  }
}

static void lock(void) {
  omp_lock_t held;
#pragma omp target map(alloc : held)
  {
    omp_init_lock(&held);
    omp_set_lock(&held);
#pragma omp parallel num_threads(2)
    omp_set_lock(&held); // at lock
  }
}

static void flag(void) {
  int is_set = 0;
#pragma omp target parallel num_threads(2) map(is_set)
  while (!__atomic_load_n(&is_set, __ATOMIC_ACQUIRE)) { // at flag
  }
}

int main(int count, char **arguments) {
  static const struct mistake mistakes[] = {
      MISTAKE(heap),   MISTAKE(stack),   MISTAKE(statics),
      MISTAKE(null),   MISTAKE(wild),    MISTAKE(hoisted),
      MISTAKE(atomic), MISTAKE(copy),    MISTAKE(library),
      MISTAKE(call),   MISTAKE(far),     MISTAKE(divide),
      MISTAKE(right),  MISTAKE(skipped), MISTAKE(crossed),
      MISTAKE(lock),   MISTAKE(flag),    {0}};
  return make_mistake(mistakes, arguments[count - 1]);
}
