// The link step proves what needs a check at the launch.
// FLAGS: -fopenacc -fopt-info-omp -shared -fPIC

void transpose(int n, const float *a, float *b) {
  // REMARK+1: staged tiles.*if its arrays do not overlap
#pragma acc kernels
  for (int i = 0; i < n; i++) // REMARK: unless the link step collapses it
    for (int j = 0; j < n; j++)
      b[i * n + j] = a[j * n + i];
}
