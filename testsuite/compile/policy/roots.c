// clang-format off
// FLAGS: -shared -fPIC -fheddle-width=1
#include <math.h>

/* Four iterations' roots share one branch, to the exact instructions. */
// PTX: rsqrt.approx.ftz.f32
// PTX-NOT: bra
// PTX: rsqrt.approx.ftz.f32
// PTX-NOT: bra
// PTX: rsqrt.approx.ftz.f32
// PTX-NOT: bra
// PTX: rsqrt.approx.ftz.f32
// PTX: bra
// PTX: sqrt.rn.f32
void potentials(int n, const float *x, float *y) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < n; j++)
      sum += 1 / sqrtf(x[i] + x[j]);
    y[i] = sum;
  }
}
