// Loops, reductions and native atomics leave nothing of GCC's expansion.
// STAGE: compile

void update(int n, float *sum, unsigned *top, int *low, int *high) {
#pragma omp target teams distribute parallel for schedule(dynamic)             \
    reduction(min : low[0 : 2]) reduction(max : high[0 : 2])
  for (int i = 0; i < n; i++) {
    unsigned value = i;
#pragma omp atomic
    *sum -= 2;
#pragma omp atomic compare
    *top = *top < value ? value : *top;
  }
}

// IR-NOT: {{GOMP_(atomic|barrier|loop|teams|parallel_)|omp_get_|cmpxchg|ran_last}}
// IR: atomicrmw fadd
// IR: atomicrmw umax
// IR-NOT: {{GOMP_(atomic|barrier|loop|teams|parallel_)|omp_get_|cmpxchg|ran_last}}
