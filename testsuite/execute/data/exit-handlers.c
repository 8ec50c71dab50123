/* exit in a region runs the host's handlers, which may still use the device. */
// STATUS: 7
// OUTPUT: ^leaving$
// OUTPUT: ^handler ran$
#include "check.h"

static int values[4];

static void release(void) {
  puts("handler ran");
#pragma omp target exit data map(from : values)
}

int main(void) {
#pragma omp target enter data map(to : values)
  atexit(release);
#pragma omp target
  {
    puts("leaving");
    exit(7 + values[0]);
  }
}
