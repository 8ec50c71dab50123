// A table and a tally in one nest, with updates in its sequential code too.
// SCHEMES: auto serial if-master busy-wait split dynamic
// TRACE[auto]: windows=320$
// TRACE[serial]: scheme=serial .* windows=320$
// TRACE[if-master]: scheme=if-master .* windows=320$
// TRACE[split]: scheme=split .* windows=320$
// TRACE[dynamic]: scheme=dynamic .* windows=320$
// TRACE[busy-wait]: scheme=busy-wait .* windows=320$
#include "check.h"

enum { ROWS = 70, WEIGHTS = 16, BINS = 64 };

int main(void) {
  int *length = calloc(ROWS, sizeof *length);
  int *weight = calloc(WEIGHTS, sizeof *weight);
  int *count = calloc(BINS, sizeof *count);
  int want[BINS] = {0};
  for (int i = 0; i < WEIGHTS; i++)
    weight[i] = i * i + 1;
  for (int i = 0; i < ROWS; i++) {
    length[i] = i % 23 ? i * 3 : 9000;
    want[i % BINS] -= 1000;
    for (int j = 0; j < length[i]; j++)
      want[(i + j * j) % BINS] += weight[(i + j) % WEIGHTS];
  }

#pragma omp target teams distribute map(to : length[0 : ROWS])                 \
    map(to : weight[0 : WEIGHTS]) map(count[0 : BINS])
  for (int i = 0; i < ROWS; i++) {
#pragma omp parallel for
    for (int j = 0; j < length[i]; j++) {
#pragma omp atomic
      count[(i + j * j) % BINS] += weight[(i + j) % WEIGHTS];
    }
#pragma omp atomic
    count[i % BINS] -= 1000;
  }
  for (int b = 0; b < BINS; b++)
    CHECK_EQ(count[b], want[b]);
}
