// clang-format off
// FLAGS: -shared -fPIC -fheddle-width=1 -ffp-contract=fast
#include <math.h>

/* The second kernel knows that its arrays are apart. Its inner loop has one
   address for each array, and stores nothing. */
// PTX-LABEL: .entry {{.*}}_flat_0_1(
// PTX: .param .u64 omp_{{.*}}_param_6,
// PTX: ld.global.nc.b32 {{.*}}+-4]
// PTX-NOT: {{st.global|bra}}
// PTX: ld.global.nc.b32 {{.*}}+4]
// PTX-NOT: {{st.global|bra}}
// PTX: add.rn.f32
// PTX-NOT: st.global
// PTX: bra
void rows(int n, const float *a, const float *x, float *y) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[i * n + j] * x[j];
}
