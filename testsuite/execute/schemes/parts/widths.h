/* One nest with most of what a team's width can upset. */
#include "nests.h"

NEST(mixed) {
  long total = 0, outer = 0;
#pragma omp target teams distribute reduction(+ : total) lastprivate(outer)
  for (int i = 0; i < rows; i++) {
    long sum = ROW(i)++, last = 0;
#pragma omp parallel for reduction(+ : sum) lastprivate(last)
    for (int j = start[i]; j < start[i + 1]; j++) {
      last = out[j] += in[j];
      sum += last;
    }
    if (sum % 3 && start[i + 1] > start[i]) {
#pragma omp parallel for
      for (int j = start[i + 1] - 1; j >= start[i]; j--)
        out[j] += sum + last;
      ROW(i) += out[start[i]];
    }
    total += outer = sum;
  }
  return rows ? total + 3 * outer : total;
}

int main(void) {
  COMPARE_AT(mixed, 0, 3);
  COMPARE_AT(mixed, 41, 7);
  COMPARE_AT(mixed, 9, 100);
  COMPARE_AT(mixed, 5, 2500);
}
