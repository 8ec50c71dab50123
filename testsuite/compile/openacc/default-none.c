// STAGE: compile
// FLAGS: -fopenacc

void scale(double *a, int n, double by) {
  int i;
  double t;
#pragma acc data copy(a[0 : n]) copyin(n)
#pragma acc parallel default(none) // ERROR: 'by' needs a data clause
#pragma acc loop private(t)
  for (i = 0; i < n; i++) {
    double own = a[i];
    t = own * by;
    a[i] = t;
  }
}
