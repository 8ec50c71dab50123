// Inlining and unrolling follow the source, and a square is a product.
// STAGE: compile
// IR: define double @squares({{.*}} noinline
// IR-NOT: @pow
// IR: br {{.*}} !llvm.loop
// IR: "llvm.loop.unroll.count", i32 4
#pragma omp declare target
__attribute__((noinline)) double squares(const double *x, int n) {
  double sum = 0;
#pragma GCC unroll 4
  for (int i = 0; i < n; i++)
    sum += __builtin_pow(x[i], 2);
  return sum;
}
#pragma omp end declare target
