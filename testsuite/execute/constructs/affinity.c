/* The affinity format routines. */
// OUTPUT: ^thread 002 of 3$
#include "check.h"

#include <string.h>

int main(void) {
#pragma omp target
  {
    char text[40];
    CHECK_ON_DEVICE();
    omp_set_affinity_format("thread %0.3n of %{num_threads}");
    CHECK_EQ(omp_get_affinity_format(text, 7), 30);
    CHECK(strcmp(text, "thread") == 0);
    CHECK_EQ(omp_capture_affinity(NULL, 0, "%5L"), 5);
    omp_capture_affinity(text, sizeof text, "%3L|%.4a|%%|%.10{host}|%T");
    CHECK(strcmp(text, "0  |  -1|%| undefined|1") == 0);
#pragma omp parallel num_threads(3)
#pragma omp masked filter(2)
    omp_display_affinity(NULL);
  }
}
