// STAGE: compile
// FLAGS: -fopenacc

void lost(int *a) {
  int sum = 0;
#pragma acc parallel copy(a[0 : 8])
#pragma acc loop // WARNING: accumulates into 'sum', which is firstprivate
  for (int i = 0; i < 8; i++)
    sum += a[i];
}

void inverted(int *a) {
#pragma acc parallel loop vector copy(a[0 : 8])
  for (int i = 0; i < 8; i++)
#pragma acc loop worker // ERROR: a level of parallelism that a loop around it
    for (int j = 0; j < 8; j++)
      a[j] = i;
}
