/* cuBLAS works in the stream of an interop object, between two regions. The
   depend clauses put the three in order.
     make axpy && ./axpy */
// MAKE: axpy
#include <cublas_v2.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 20 };

static double x[N], y[N];

static void require(int status, const char *what) {
  if (status != 0) {
    fprintf(stderr, "axpy: %s failed with status %d\n", what, status);
    exit(1);
  }
}

int main(void) {
  int wrong = 0;
#pragma omp target enter data map(alloc : x, y)
#pragma omp target teams distribute parallel for nowait depend(out : y)
  for (int i = 0; i < N; i++)
    x[i] = y[i] = i;

  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object) depend(inout : y)
  cublasHandle_t blas;
  require(cublasCreate(&blas), "cublasCreate");
  require(cublasSetStream(
              blas, omp_get_interop_ptr(object, omp_ipr_targetsync, NULL)),
          "cublasSetStream");
  const double two = 2;
#pragma omp target data use_device_addr(x, y)
  require(cublasDaxpy(blas, N, &two, x, 1, y, 1), "cublasDaxpy");
#pragma omp interop use(object) nowait depend(inout : y)

#pragma omp target teams distribute parallel for reduction(+ : wrong)          \
    depend(in : y)
  for (int i = 0; i < N; i++)
    wrong += y[i] != 3.0 * i;

  require(cublasDestroy(blas), "cublasDestroy");
#pragma omp interop destroy(object)
  printf("cuBLAS in OpenMP's stream: %s\n", wrong ? "WRONG" : "ok");
  return wrong != 0;
}
