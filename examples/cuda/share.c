/* OpenMP regions, cuBLAS and a CUDA kernel work on the same device memory, with
   no copy between them. All three use the GPU's primary context.
     make && ./share */
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 256 };

void add_to_each(double *values, int count, double amount); /* kernel.cu */

static double a[N * N], b[N * N];

static void require(int status, const char *what) {
  if (status != 0) {
    fprintf(stderr, "share: %s failed with status %d\n", what, status);
    exit(1);
  }
}

/* C = A B. cuBLAS works in the default stream, which later regions wait for. */
static void multiply(const double *left, const double *right, double *c) {
  const double one = 1, zero = 0;
  cublasHandle_t blas;
  require(cublasCreate(&blas), "cublasCreate");
  /* Mapped arrays become device pointers inside this construct. */
#pragma omp target data use_device_ptr(left, right)
  require(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, left, N,
                      right, N, &zero, c, N),
          "cublasDgemm");
  require(cublasDestroy(blas), "cublasDestroy");
}

int main(void) {
  double *c;
  require(cudaSetDevice(omp_get_default_device()), "cudaSetDevice");
  require(cudaMalloc((void **)&c, sizeof a), "cudaMalloc");

  int wrong = 0;
#pragma omp target data map(alloc : a, b)
  {
#pragma omp target teams distribute parallel for collapse(2)
    for (int column = 0; column < N; column++)
      for (int row = 0; row < N; row++) {
        a[column * N + row] = row;
        b[column * N + row] = column;
      }

    multiply(a, b, c);
    add_to_each(c, N * N, 0.5);
    require(cudaGetLastError(), "add_to_each");

    /* CUDA's own memory goes into a region as it is. */
#pragma omp target teams distribute parallel for collapse(2) is_device_ptr(c)  \
    reduction(+ : wrong)
    for (int column = 0; column < N; column++)
      for (int row = 0; row < N; row++)
        wrong += c[column * N + row] != (double)N * row * column + 0.5;
  }

  require(cudaFree(c), "cudaFree");
  printf("OpenMP, cuBLAS and CUDA shared a %d by %d product: %s\n", N, N,
         wrong ? "WRONG" : "ok");
  return wrong != 0;
}
