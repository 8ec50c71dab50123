// The markers of a composite loop with a reduction over a section.
// STAGE: compile
// LEVELS: -O0 -O3

void histogram(int n, int m, const int *key, long *bins) {
#pragma omp target teams distribute parallel for simd collapse(2) safelen(8)   \
    num_teams(5) thread_limit(64) schedule(dynamic, 3)                         \
    dist_schedule(static, 100) reduction(+ : bins[0 : 16])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      bins[key[i * m + j]]++;
}

// IR-DAG: @heddle_teams_begin(i32 5, i32 5, i32 64)
// IR-DAG: @GOMP_parallel(ptr
// IR-DAG: @heddle_loop_declare(i32 7, i32 2, i32 2, i64 3, i32 1, i64 100, i32 8)
// IR-DAG: @heddle_loop_count(ptr {{.*}}, i32 1, i64
// IR-DAG: trunc nsw i64
// IR-DAG: @heddle_reduce(i32 1, {{.*}}, i64 8, i64 16, ptr [[ADD:@[^,]*]], i32 1, i32 1)
// IR-DAG: @heddle_reduce(i32 2, {{.*}}, i64 8, i64 16, ptr [[ADD]], i32 1, i32 1)
// IR-DAG: @heddle_reduce(i32 4, {{.*}}, i64 8, i64 16, ptr [[ADD]], i32 1, i32 1)
