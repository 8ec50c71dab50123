/* What a CUDA textbook would write: a warp for each row, whose lanes' sums are
   merged by shuffles; 16 by 16 tiles in shared memory; else a thread for each
   result. */
#include "cases.h"

enum { THREADS = 256, TILE = 16 };

static void *upload(const void *host, size_t bytes) {
  return to_device((const char *)host, bytes);
}

static void download(void *host, const void *device, size_t bytes) {
  to_host((char *)host, (const char *)device, bytes);
}

static void release(void *, void *device, size_t) { must(cudaFree(device)); }

#define PARAMETERS                                                             \
  int n, int m, int k, const float *__restrict__ a,                            \
      const float *__restrict__ b, float *__restrict__ c,                      \
      const int *__restrict__ starts, const int *__restrict__ columns

/* Defines NAME, and starts the definition of its kernel. */
#define KERNEL(name, grid, block)                                              \
  __global__ void name##_kernel(PARAMETERS);                                   \
  static void name(problem p) {                                                \
    name##_kernel<<<grid, block>>>(p.n, p.m, p.k, p.a, p.b, p.c, p.starts,     \
                                   p.columns);                                 \
  }                                                                            \
  __global__ void name##_kernel(PARAMETERS)

#define BY_THREADS(name) KERNEL(name, ceil_div(p.n, THREADS), THREADS)
#define BY_WARPS(name)                                                         \
  KERNEL(name, ceil_div(p.n, THREADS / 32), dim3(32, THREADS / 32))
#define BY_TILES(name)                                                         \
  KERNEL(name, dim3(ceil_div(p.m, TILE), ceil_div(p.n, TILE)), dim3(TILE, TILE))

__device__ int own_thread() { return blockIdx.x * THREADS + threadIdx.x; }
__device__ int own_row() { return blockIdx.x * blockDim.y + threadIdx.y; }

template <class Term> __device__ auto row_sum(int start, int end, Term term) {
  decltype(term(0) + 0.0F) sum = 0;
  for (int j = start + threadIdx.x; j < end; j += 32)
    sum += term(j);
  return lane_sum(sum);
}

BY_WARPS(matvec) {
  if (int i = own_row(); i < n)
    c[i] = row_sum(0, m, [=](int j) { return a[i * m + j] * b[j]; });
}

static void matvec_in_place(problem p) { matvec(p); }

BY_THREADS(matvec_transposed) {
  if (int i = own_thread(); i < n) {
    float sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[j * n + i] * b[j];
    c[i] = sum;
  }
}

BY_WARPS(csr) {
  if (int i = own_row(); i < n)
    c[i] = row_sum(starts[i], starts[i + 1],
                   [=](int at) { return a[at] * b[columns[at]]; });
}

BY_WARPS(norms) {
  if (int i = own_row(); i < n)
    c[i] =
        sqrtf(row_sum(i * m, i * m + m, [=](int at) { return a[at] * a[at]; }));
}

BY_WARPS(count) {
  if (int i = own_row(); i < n)
    c[i] = row_sum(i * m, i * m + m, [=](int at) { return a[at] > b[i]; });
}

BY_WARPS(softmax) {
  if (int i = own_row(); i < n) {
    float most = -INFINITY;
    for (int j = threadIdx.x; j < m; j += 32)
      most = fmaxf(most, a[i * m + j]);
    for (int step = 16; step > 0; step /= 2)
      most = fmaxf(most, __shfl_xor_sync(~0u, most, step));
    float sum = row_sum(0, m, [=](int j) { return expf(a[i * m + j] - most); });
    for (int j = threadIdx.x; j < m; j += 32)
      c[i * m + j] = expf(a[i * m + j] - most) / sum;
  }
}

BY_TILES(matmul) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int i = blockIdx.y * TILE + y, j = blockIdx.x * TILE + x;
  float sum = 0;
  for (int base = 0; base < k; base += TILE) {
    left[y][x] = i < n && base + x < k ? a[i * k + base + x] : 0;
    right[y][x] = j < m && base + y < k ? b[(base + y) * m + j] : 0;
    __syncthreads();
    for (int l = 0; l < TILE; l++)
      sum += left[y][l] * right[l][x];
    __syncthreads();
  }
  if (i < n && j < m)
    c[i * m + j] = sum;
}

static void matmul_in_place(problem p) { matmul(p); }
static void matmul_by_rows(problem p) { matmul(p); }

BY_TILES(distances) {
  __shared__ float left[TILE][TILE], right[TILE][TILE + 1];
  int x = threadIdx.x, y = threadIdx.y;
  int i = blockIdx.y * TILE + y, j = blockIdx.x * TILE + x;
  int other = blockIdx.x * TILE + y;
  float sum = 0;
  for (int base = 0; base < k; base += TILE) {
    left[y][x] = i < n && base + x < k ? a[i * k + base + x] : 0;
    right[y][x] = other < m && base + x < k ? b[other * k + base + x] : 0;
    __syncthreads();
    for (int l = 0; l < TILE; l++)
      sum += (left[y][l] - right[x][l]) * (left[y][l] - right[x][l]);
    __syncthreads();
  }
  if (i < n && j < m)
    c[i * m + j] = sqrtf(sum);
}

BY_TILES(convolve) {
  int i = blockIdx.y * TILE + threadIdx.y, j = blockIdx.x * TILE + threadIdx.x;
  if (i < n && j < m) {
    float sum = 0;
    for (int y = 0; y < k; y++)
      for (int x = 0; x < k; x++)
        sum += a[(i + y) * (m + k) + j + x] * b[y * k + x];
    c[i * m + j] = sum;
  }
}

BY_WARPS(nbody) {
  if (int i = own_row(); i < n)
    c[i] = row_sum(0, n, [=](int j) {
      float dx = a[j] - a[i], dy = b[j] - b[i];
      float square = SOFTENING + dx * dx + dy * dy;
      return dx / (square * sqrtf(square));
    });
}

BY_WARPS(nbody_double) {
  if (int i = own_row(); i < n)
    c[i] = row_sum(0, n, [=](int j) {
      double dx = a[j] - (double)a[i], dy = b[j] - (double)b[i];
      double square = SOFTENING + dx * dx + dy * dy;
      return dx / (square * sqrt(square));
    });
}

BY_THREADS(update) {
  if (int i = own_thread(); i < n) {
    c[i] = a[i] + b[i];
    c[n + i] = a[n + i] * b[n + i];
    c[2 * n + i] = a[2 * n + i] - b[2 * n + i];
  }
}
