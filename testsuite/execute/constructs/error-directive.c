/* The error directive at execution time. */
// STATUS: 1
// OUTPUT: error directive encountered: take care$
// OUTPUT: fatal error: error directive encountered: give up$
// OUTPUT-NOT: went on
#include "check.h"

int main(void) {
#pragma omp target
  {
#pragma omp error at(execution) severity(warning) message("take care")
  }
#pragma omp target parallel num_threads(40)
  {
#pragma omp error at(execution) message("give up")
  }
  puts("went on");
}
