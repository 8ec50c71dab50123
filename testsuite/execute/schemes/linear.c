// Every thread reads a variable's first value before one stores its last.
// SCHEMES: auto
#include "nests.h"

NEST(in_teams) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    int at = start[i], count = start[i + 1] - at;
#pragma omp parallel for linear(at)
    for (int j = 0; j < count; j++)
      out[at++] += in[j];
    ROW(i) = count ? at : 0;
  }
  return 0;
}

NEST(without_teams) {
  long both = 5;
#pragma omp target map(both)
#pragma omp parallel for firstprivate(both) lastprivate(both)
  for (int j = 0; j < length; j++) {
    out[j] += both;
    if (j == length - 1)
      both = j;
  }
  return length ? both : 0;
}

int main(void) {
  COMPARE(in_teams);
  COMPARE(without_teams);
}
