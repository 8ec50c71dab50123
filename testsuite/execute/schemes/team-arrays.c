// Arrays that a team's threads share.
// SCHEMES: serial if-master busy-wait split
// ENV[serial]: OMP_STACKSIZE_DEV=32K
#include "nests.h"

#define REVERSE_THROUGH(array, count)                                          \
  _Pragma("omp parallel for") for (int j = 0; j < (count); j++) array[j] =     \
      in[j] + i;                                                               \
  array[0] += array[(count) - 1];                                              \
  _Pragma("omp parallel for") for (int j = 0; j < length; j++)                 \
      out[i * length + j] = array[(count) - 1 - j % (count)]

NEST(small) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    int scratch[37];
    REVERSE_THROUGH(scratch, 37);
  }
  return 0;
}

NEST(beyond_shared_memory) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long scratch[7000];
    REVERSE_THROUGH(scratch, 7000);
  }
  return 0;
}

NEST(variable_length) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    int count = 1 + (length + i) % 50;
    int scratch[count];
    REVERSE_THROUGH(scratch, count);
  }
  return 0;
}

/* Each fits in the team's own memory for some rows, and not for others. */
NEST(growing) {
#pragma omp target teams distribute num_teams(2)
  for (int i = 0; i < rows; i++) {
    int few = i % 4 == 3 ? 2500 : 9, many = i % 3 == 1 ? 3000 : 20;
    int first[few];
    REVERSE_THROUGH(first, few);
    int second[many];
    REVERSE_THROUGH(second, many);
    ROW(i) = first[few - 1] - second[0];
  }
  return 0;
}

int main(void) {
  COMPARE(small);
  COMPARE_AT(beyond_shared_memory, 9, 100);
  COMPARE_AT(beyond_shared_memory, 2, 8000);
  COMPARE(variable_length);
  COMPARE_AT(growing, 26, 40);
}
