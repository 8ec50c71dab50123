// A time loop around parallel loops, with no teams construct.
// TRACE[auto]: scheme=busy-wait .*grid=([2-9]|[0-9]{2,})x
// TRACE[busy-wait]: grid=([2-9]|[0-9]{2,})x
#include "nests.h"

NEST(time_loop) {
  int count = rows * length / 2;
#pragma omp target
  {
    long *from = out, *to = out + count, change = 1;
    for (int step = 0; step < 4 && change; step++) {
      long weights[2] = {step, change % 5};
      change = 0;
#pragma omp parallel for reduction(+ : change)
      for (int j = 0; j < count; j++) {
        to[j] = from[(j + 1) % count] + from[count - 1 - j] + weights[j % 2];
        change += to[j] != from[j];
      }
#pragma omp atomic
      ROW(step) += change + to[count / 2];
      long *swapped = from;
      from = to;
      to = swapped;
    }
  }
  return 0;
}

int main(void) { COMPARE(time_loop); }
