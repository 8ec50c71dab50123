/* Loops of more than 2^32 iterations. The emulator runs short ones. */
// LEVELS: -O2
// ARGS[gpu]: 65601
// ARGS[emulator]: 69
#include "check.h"

#include <stdint.h>

/* Each loop sums SCRAMBLE of the numbers below side * side. It has no closed
   form that a compiler knows, and only permutes each four of them. */
#define SCRAMBLE(number) ((uint64_t)(number) ^ ((uint64_t)(number) >> 31 & 3))

static uint64_t flat(long count) {
  uint64_t sum = 0;
  long last = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(last)
  for (long i = 0; i < count; i++) {
    sum += SCRAMBLE(i);
    if (i == count - 1)
      last = i;
  }
  CHECK_EQ(last, count - 1);
  return sum;
}

/* Each count fits an int, and their product does not. */
static uint64_t collapsed(int planes, int rows, int columns) {
  uint64_t sum = 0;
#pragma omp target teams distribute parallel for collapse(3) reduction(+ : sum)
  for (int plane = 0; plane < planes; plane++)
    for (int row = 0; row < rows; row++)
      for (int column = 0; column < columns; column++)
        sum += SCRAMBLE(((long)plane * rows + row) * columns + column);
  return sum;
}

static uint64_t nested(long rows, long columns) {
  uint64_t sum = 0;
#pragma omp target teams distribute reduction(+ : sum)
  for (long row = 0; row < rows; row++) {
#pragma omp parallel for reduction(+ : sum)
    for (long column = 0; column < columns; column++)
      sum += SCRAMBLE(row * columns + column);
  }
  return sum;
}

int main(int count, char **arguments) {
  int side = (int)strtol(arguments[count - 1], NULL, 10);
  long total = (long)side * side;
  CHECK(side % 3 == 0 && total % 4 == 1);
  uint64_t wanted =
      (uint64_t)(total - 1) / 2 * (total - 2) + SCRAMBLE(total - 1);
  CHECK_EQ(flat(total), wanted);
  CHECK_EQ(collapsed(3, side / 3, side), wanted);
  CHECK_EQ(nested(side, side), wanted);
  CHECK_EQ(nested(1, total), wanted);
}
