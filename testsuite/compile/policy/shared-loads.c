// FLAGS: -shared -fPIC -fopt-info-omp

/* An index that is held within its array still coalesces. */
static int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }

// REMARK+2: a thread runs the loop at line .* at once
void filter(int n, int radius, const float *taps, const float *in, float *out) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = -radius; k <= radius; k++)
      sum += taps[k + radius] * in[clamp(i + k, n)];
    out[i] = sum;
  }
}

/* A complex product has no branch that depends on the iteration. */
// REMARK+3: a thread runs the loop at line .* at once
void polynomial(int n, int m, const double _Complex *terms,
                const double _Complex *in, double _Complex *out) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    double _Complex z = in[i], sum = 0;
    for (int k = 0; k < m; k++)
      sum = sum * z + terms[k];
    out[i] = sum;
  }
}

/* Each thread of a team keeps its own element of a sum over pairs. */
// REMARK+2: the loop at line .* stays on one thread
void pairs(int sets, int n, int m, const float *a, const float *b, float *out) {
#pragma omp target teams distribute
  for (int s = 0; s < sets; s++) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        sum += a[s * n + i] / b[j];
    out[s] = sum;
  }
}
