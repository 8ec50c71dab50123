// Each construct that takes a reduction.
#include "check.h"

#pragma omp declare target
static int global;
#pragma omp end declare target

static void orphaned(void) {
#pragma omp for reduction(+ : global)
  for (int i = 0; i < 100; i++)
    global += i;
}

static void within_parallel(void) {
  int threads = 0, loop = 1, sections = 1, scope = 1, in_order = 0;
#pragma omp target parallel num_threads(5) reduction(+ : threads)              \
    map(tofrom : loop, sections, scope, in_order)
  {
    threads++;
#pragma omp for reduction(+ : loop)
    for (int i = 0; i < 100; i++)
      loop += i;
    CHECK_EQ(loop, 4951);
#pragma omp sections reduction(* : sections)
    {
      sections *= 3;
#pragma omp section
      sections *= 5;
    }
#pragma omp scope reduction(+ : scope)
    scope += omp_get_thread_num();
#pragma omp for ordered reduction(max : in_order)
    for (int i = 0; i < 20; i++) {
#pragma omp ordered
      in_order = i;
    }
    orphaned();
    CHECK_EQ(global, 4950);
  }
  CHECK(threads == 5 && sections == 15 && scope == 11 && in_order == 19);
}

static void at_each_level(void) {
  long total = 1;
  int teams = 0;
#pragma omp target teams num_teams(4) reduction(+ : total, teams)
  {
    teams++;
#pragma omp distribute
    for (int i = 0; i < 10; i++) {
      long plane = 0;
#pragma omp parallel for reduction(+ : plane)
      for (int j = 0; j < 20; j++) {
        int row = 1;
#pragma omp simd reduction(+ : row)
        for (int k = 0; k < 30; k++)
          row += k;
        plane += row;
      }
      total += plane;
    }
  }
  CHECK_EQ(teams, 4);
  CHECK_EQ(total, 1 + 200 * 436);
}

static void loop_construct(void) {
  int sum = 0;
#pragma omp target teams loop reduction(+ : sum)
  for (int i = 0; i < 40; i++) {
    int row = 0;
#pragma omp loop reduction(+ : row)
    for (int j = 0; j < i; j++)
      row++;
    sum += row;
  }
  CHECK_EQ(sum, 780);
}

int main(void) {
  within_parallel();
  at_each_level();
  loop_construct();
}
