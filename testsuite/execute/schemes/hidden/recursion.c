#include "nests.h"

static long halve(const long *in, long *out, int count, int depth) {
  long sum = 0, offsets[2] = {depth, count};
#pragma omp parallel for reduction(+ : sum)
  for (int j = 0; j < count; j++)
    sum += out[j] += in[j] + offsets[j % 2];
  if (depth == 2 || count < 2)
    return sum;
  return halve(in, out, count / 2, depth + 1) % 1000 * 3 +
         halve(in + 1, out + count / 2, count - count / 2, depth + 1) % 1000 +
         sum + offsets[0];
}

NEST(in_teams) {
  long total = 0;
#pragma omp target teams distribute reduction(+ : total)
  for (int i = 0; i < rows; i++)
    total += ROW(i) = halve(in + i, out + i * length, length, 0);
  return total;
}

NEST(in_one_team) {
#pragma omp target
  ROW(0) = halve(in, out, rows * length, 0);
  return 0;
}

int main(void) {
  COMPARE_AT(in_teams, 0, 4);
  COMPARE_AT(in_teams, 11, 5);
  COMPARE_AT(in_teams, 2, 3001);
  COMPARE(in_one_team);
}
