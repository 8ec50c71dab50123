// Few teams with long loops ask for 1,024 threads each, which a kernel with
// this many live values cannot have on a GPU.
// SCHEMES: if-master
#include "nests.h"

enum { VALUES = 48 };

NEST(mixes) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
#pragma omp parallel for
    for (int j = 0; j < length; j++) {
      unsigned long values[VALUES];
#pragma GCC unroll 48
      for (int k = 0; k < VALUES; k++)
        values[k] = in[j] + k;
      for (int round = 0; round < 2 + start[i] % 2; round++) {
#pragma GCC unroll 48
        for (int k = 0; k < VALUES; k++)
          values[k] = values[k] * 3 + values[(k + 7) % VALUES];
      }
      out[i * length + j] = (long)(values[0] ^ values[VALUES - 1]);
    }
  }
  return 0;
}

int main(void) { COMPARE_AT(mixes, 2, 16000); }
