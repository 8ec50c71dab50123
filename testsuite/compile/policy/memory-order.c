// FLAGS: -shared -fPIC -fopt-info-omp
// clang-format off

/* All of a batch's guarded loads come before its first store. */
// PTX-LABEL: .entry {{.*}}_flat_0_0(
// PTX-NOT: st.global
// PTX-COUNT-8: ld.global
// PTX: pmevent
void interior(int n, float *a, const float *b) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    if (i % 100 > 0)
      a[i] = b[i] - b[i - 1];
}

struct record {
  double fields[11];
};

/* A copy of middling length moves words. */
// PTX-LABEL: .entry {{.*}}_serial_1_0(
// PTX-NOT: ld.global.b8
// PTX: ret;
void copy(struct record *to, const struct record *from) {
#pragma omp target
  *to = *from;
}

void columns(int n, int m, float *a, const float *b) {
#pragma omp target teams distribute parallel for collapse(2) // REMARK: lanes run along collapsed loop 1 of 2
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[j * n + i] = b[i];
}

void widen(int n, short *to, const char *from) {
#pragma omp target teams distribute parallel for // REMARK: takes 8 iterations at a time
  for (int i = 0; i < n; i++)
    to[i] = from[i];
}
