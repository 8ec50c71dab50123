// STATUS: 7
// OUTPUT: ^last words$
// OUTPUT-NOT: survived
#include "check.h"

int main(void) {
#pragma omp target
  {
    CHECK_ON_DEVICE();
    puts("last words");
    exit(7);
  }
  puts("survived");
}
