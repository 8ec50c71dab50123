// A thread issues the loads of all its iterations before the first store, and
// nothing of the runtime is left as a call or on the stack.
// FLAGS: -fheddle-coarsen=4 -shared -fPIC
// PTX-NOT: {{\.func|\.local}}
// PTX: .entry
// PTX-NOT: {{nctaid|st\.global|call|\.local|bar\.|barrier}}
// PTX-COUNT-8: ld.global
// PTX-NOT: {{ld\.global|call}}
// PTX: st.global
// PTX-NOT: {{ld\.global|call|bar\.|barrier}}
// PTX: st.global
// PTX-NOT: {{ld\.global|call|bar\.|barrier}}
// PTX: st.global
// PTX-NOT: {{ld\.global|call|bar\.|barrier}}
// PTX: st.global
// PTX-NOT: {{call|bar\.|barrier|\.local}}
void triad(int n, double s, double *a, const double *b, const double *c) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i] = b[i] + s * c[i];
}
