#include <stdio.h>

#pragma omp declare target
int prime(int number);
int offset = 100;
#pragma omp end declare target

int main(void) {
  int divisor = 3, total = 0;
  for (int step = 0; step < 5; step++)
#pragma omp target map(total)
    total += (offset++ + prime(total % 5 + 1)) / divisor;
  printf("total %d\n", total);
}
