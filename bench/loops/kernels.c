/* Loops as users write them: one directive, and plain loops inside. */
#include "cases.h"

static void *upload(const void *host, size_t bytes) {
  const char *array = host;
#pragma omp target enter data map(to : array[0 : bytes])
  return (void *)array;
}

static void download(void *host, const void *device, size_t bytes) {
  char *array = host;
  (void)array, (void)device;
#pragma omp target update from(array[0 : bytes])
}

static void release(void *host, void *device, size_t bytes) {
  char *array = host;
  (void)array, (void)device;
#pragma omp target exit data map(release : array[0 : bytes])
}

#define UNPACK(problem)                                                        \
  __attribute__((unused)) int n = (problem).n, m = (problem).m,                \
                              k = (problem).k;                                 \
  __attribute__((unused)) const float *a = (problem).a, *b = (problem).b;      \
  float *c = (problem).c

static void matvec(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j] * b[j];
    c[i] = sum;
  }
}

static void matvec_in_place(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    c[i] = 0;
    for (int j = 0; j < m; j++)
      c[i] += a[i * m + j] * b[j];
  }
}

static void matvec_transposed(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[j * n + i] * b[j];
    c[i] = sum;
  }
}

static void csr(struct problem problem) {
  UNPACK(problem);
  const int *starts = problem.starts, *columns = problem.columns;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int at = starts[i]; at < starts[i + 1]; at++)
      sum += a[at] * b[columns[at]];
    c[i] = sum;
  }
}

static void norms(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j] * a[i * m + j];
    c[i] = sqrtf(sum);
  }
}

static void count(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    int above = 0;
    for (int j = 0; j < m; j++)
      if (a[i * m + j] > b[i])
        above++;
    c[i] = (float)above;
  }
}

static void softmax(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    float most = -INFINITY, sum = 0;
    for (int j = 0; j < m; j++)
      most = fmaxf(most, a[i * m + j]);
    for (int j = 0; j < m; j++)
      sum += expf(a[i * m + j] - most);
    for (int j = 0; j < m; j++)
      c[i * m + j] = expf(a[i * m + j] - most) / sum;
  }
}

static void matmul(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int l = 0; l < k; l++)
        sum += a[i * k + l] * b[l * m + j];
      c[i * m + j] = sum;
    }
}

static void matmul_in_place(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      c[i * m + j] = 0;
      for (int l = 0; l < k; l++)
        c[i * m + j] += a[i * k + l] * b[l * m + j];
    }
}

static void matmul_by_rows(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int l = 0; l < k; l++)
        sum += a[i * k + l] * b[l * m + j];
      c[i * m + j] = sum;
    }
}

static void distances(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int l = 0; l < k; l++) {
        float difference = a[i * k + l] - b[j * k + l];
        sum += difference * difference;
      }
      c[i * m + j] = sqrtf(sum);
    }
}

static void convolve(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int y = 0; y < k; y++)
        for (int x = 0; x < k; x++)
          sum += a[(i + y) * (m + k) + j + x] * b[y * k + x];
      c[i * m + j] = sum;
    }
}

static void nbody(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    float force = 0;
    for (int j = 0; j < n; j++) {
      float dx = a[j] - a[i], dy = b[j] - b[i];
      float square = SOFTENING + dx * dx + dy * dy;
      force += dx / (square * sqrtf(square));
    }
    c[i] = force;
  }
}

static void nbody_double(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    double force = 0;
    for (int j = 0; j < n; j++) {
      double dx = a[j] - (double)a[i], dy = b[j] - (double)b[i];
      double square = SOFTENING + dx * dx + dy * dy;
      force += dx / (square * sqrt(square));
    }
    c[i] = (float)force;
  }
}

static void update(struct problem problem) {
  UNPACK(problem);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    c[i] = a[i] + b[i];
    c[n + i] = a[n + i] * b[n + i];
    c[2 * n + i] = a[2 * n + i] - b[2 * n + i];
  }
}
