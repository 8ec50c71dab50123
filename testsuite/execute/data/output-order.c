// OUTPUT: ^host 0$
// OUTPUT: ^device 0$
// OUTPUT: ^host 1$
// OUTPUT: ^device 1$
// OUTPUT: ^end$
#include <stdio.h>

int main(void) {
  for (int i = 0; i < 2; i++) {
    printf("host %d\n", i);
#pragma omp target
    printf("device %d\n", i);
  }
  puts("end");
}
