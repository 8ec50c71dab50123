// Code in which an optimiser could make a barrier or a shuffle depend on a
// value that differs between threads.
// LEVELS: -O3
#include "nests.h"

#pragma omp declare target
/* Inlined into both arms of a branch. */
static long row_sum(const long *in, int first, int end) {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int j = first; j < end; j++)
    sum += in[j];
  return sum;
}
#pragma omp end declare target

/* Teams of one warp take different arms, or leave early. */
NEST(branches) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    if (i % 5 == 4)
      continue;
    if (in[i] & 1)
      ROW(i) = row_sum(in, start[i], start[i + 1]);
    else
      ROW(i) = -row_sum(in, 1, length);
  }
  return 0;
}

/* One test before and after a region invites jump threading, and a loop of
   three rounds invites unrolling. Teams leave it in different rounds. */
NEST(threaded) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long carried = 0;
    for (int round = 0; round < 3; round++) {
      int is_odd = (i + round) % 2;
      if (is_odd)
        ROW(i) += carried;
      long most = -1000;
#pragma omp parallel for reduction(max : most)
      for (int j = start[i]; j < start[i + 1]; j++) {
        if (in[j] % 3 == round)
          continue;
        most = in[j] > most ? in[j] : most;
      }
      if (is_odd)
        carried -= most;
      carried += 2 * most;
      if (most % 4 == 0)
        break;
    }
    ROW(i) += carried;
  }
  return 0;
}

/* Each thread leaves an inner loop at its own time, before the reduction. */
NEST(searches) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long steps = 0;
#pragma omp parallel for reduction(+ : steps)
    for (int j = 0; j < length; j++)
      for (int k = j; k < j + 9 && in[k] < 300 + i; k++)
        steps++;
    ROW(i) = steps;
  }
  return 0;
}

int main(void) {
  COMPARE(branches);
  COMPARE(threaded);
  COMPARE(searches);
}
