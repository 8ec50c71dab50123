// LEVELS: -O2
// FLAGS: -D_FORTIFY_SOURCE=2
// STATUS: 134
// OUTPUT: buffer overflow detected
#include <string.h>

#include "check.h"

int main(int argc, char **argv) {
  size_t size = 16 + argc + !argv;
#pragma omp target
  {
    char small[8];
    CHECK_ON_DEVICE();
    __builtin___memset_chk(small, 0, size, sizeof small);
    puts(small);
  }
}
