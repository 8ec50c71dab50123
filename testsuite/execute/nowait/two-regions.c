/* Two regions each end only when the other has begun. */
// LEVELS: -O2
// DEVICE: gpu
#include "check.h"

int main(void) {
  int arrived = 0;
#pragma omp target data map(arrived)
  /* The first round waits for nobody: loading a kernel may wait for the GPU. */
  for (int wanted = 0; wanted <= 4; wanted += 4) {
    for (int i = 0; i < 2; i++)
#pragma omp target nowait map(arrived)
    {
      int seen;
#pragma omp atomic capture
      seen = ++arrived;
      for (double start = omp_get_wtime(); seen < wanted;) {
#pragma omp atomic read
        seen = arrived;
        CHECK(omp_get_wtime() - start < 10);
      }
    }
#pragma omp taskwait
  }
  CHECK_EQ(arrived, 4);
}
