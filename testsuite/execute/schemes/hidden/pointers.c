// A function that forks may be called by a team, or by each of its threads.
#include "nests.h"

#pragma omp declare target
static long scale(long *row, int count) {
  long last = 0;
#pragma omp parallel for lastprivate(last)
  for (int j = 0; j < count; j++)
    last = row[j] *= 3;
  return count ? last : 0;
}

static long add_up(long *row, int count) {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int j = 0; j < count; j++)
    sum += row[j];
  return sum;
}

static long first(long *row, int count) { return count ? row[0] : 0; }

long (*steps[])(long *, int) = {scale, add_up, first};
#pragma omp end declare target

NEST(through_pointers) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long *row = out + i * length;
    ROW(i) = steps[i % 3](row, length);
#pragma omp parallel for
    for (int j = 0; j < length / 4; j++)
      row[4 * j] += steps[j % 3](row + 4 * j + 1, 3);
    ROW(i) += steps[1](row, length);
  }
  return 0;
}

int main(void) {
  COMPARE_AT(through_pointers, 1, 0);
  COMPARE_AT(through_pointers, 20, 9);
  COMPARE_AT(through_pointers, 3, 2500);
}
