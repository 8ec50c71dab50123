// FLAGS: -shared -fPIC

/* Neighbouring lanes write neighbouring words of the records. */
// LOWERED-LABEL: define {{.*}}_line9_flat_{{.*}}(
// LOWERED: heddle_spare
// LOWERED: activemask
// LOWERED: ret void
void stress(int n, const double *strain, double (*out)[9]) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    double e = strain[i];
    for (int k = 0; k < 9; k++)
      out[i][k] = e * k;
  }
}

/* A pair is one vector. */
// LOWERED-LABEL: define {{.*}}_line22_flat_{{.*}}(
// LOWERED-NOT: activemask
// LOWERED: ret void
void pairs(int n, const double *in, double (*out)[2]) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    double x = in[i];
    out[i][0] = x;
    out[i][1] = -x;
  }
}

/* An array that data indexes leaves the stack. */
// LOWERED-LABEL: define {{.*}}_line36_flat_{{.*}}(
// LOWERED-NOT: alloca [10 x
// LOWERED: heddle_spare
// LOWERED: ret void
void rates(int n, int m, const int *species, float *out) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    float w[10] = {0};
    for (int r = 0; r < m; r++)
      w[species[r]] += (float)i;
    out[i] = w[i % 10];
  }
}

/* The fusing is decided in the IR, so that ptxas has no choice. */
// PTX: fma.rn.f64
// PTX-NOT: {{(mul|add|sub)\.f(32|64)}}
void fused(int n, const double *x, double *y) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    y[i] = x[i] * y[i] + x[i] * x[i] - 1;
}
