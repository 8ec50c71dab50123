/* One computation, spelt in the twelve ways that people write a 2-D nest.
   Build with -fopenacc and -DNAME, where NAME is one of the computations below.
   Each line of output is "NAME SPELLING MILLISECONDS ok|WRONG|HOST". */
#include "yardstick.h"

enum { RADIUS = 3, RANK = 12, LEVELS = 48, SOURCES = 300 };

#if defined star /* a stencil whose coefficients are in an array */
#define SHAPE "star", 8000, 8000, 1
#define BODY                                                                   \
  int w = m + 2 * RADIUS, at = (i + RADIUS) * w + j + RADIUS;                  \
  float s = b[0] * a[at];                                                      \
  for (int r = 1; r <= RADIUS; r++)                                            \
    s += b[r] * (a[at - r] + a[at + r] + a[at - r * w] + a[at + r * w]);       \
  out[i * m + j] = s;
#elif defined transpose
#define SHAPE "transpose", 8192, 8192, 1
#define BODY out[i * m + j] = a[j * n + i];
#elif defined low_rank /* a short, constant inner product */
#define SHAPE "low_rank", 8000, 8000, 1
#define BODY                                                                   \
  float s = a[i * m + j];                                                      \
  for (int k = 0; k < RANK; k++)                                               \
    s += b[k * n + i] * b[(RANK + k) * m + j];                                 \
  out[i * m + j] = s;
#elif defined distances /* a long inner loop whose loads rows and columns      \
                           share */
#define SHAPE "distances", 3000, 3000, 1
#define BODY                                                                   \
  float s = 0;                                                                 \
  for (int k = 0; k < n / 8; k++)                                              \
    s += fabsf(a[i * (n / 8) + k] - b[k * m + j]);                             \
  out[i * m + j] = s;
#elif defined columns /* a sweep down and up each column, with a local array   \
                       */
#define SHAPE "columns", 1000, 1000, LEVELS
#define BODY                                                                   \
  float down[LEVELS], s = 0;                                                   \
  for (int k = 0; k < LEVELS; k++)                                             \
    down[k] = s = (a[(k * n + i) * m + j] + s) * b[k];                         \
  for (int k = LEVELS - 1; k >= 0; k--)                                        \
    out[(k * n + i) * m + j] = s = down[k] + 0.25f * s;
#elif defined patches /* few inner iterations, each with much work */
#define SHAPE "patches", 100000, 20, 1
#define BODY                                                                   \
  float x = a[i * m + j], s = 0;                                               \
  for (int k = 0; k < SOURCES; k++) {                                          \
    float d = x - b[i + k];                                                    \
    s += d > 0 ? d * d * d : 0;                                                \
  }                                                                            \
  out[i * m + j] = s;
#else
#error "name a computation, as in -Dstar"
#endif

#define ARGUMENTS int n, int m, const float *a, const float *b, float *out
#define ROWS for (int i = 0; i < n; i++)
#define COLUMNS for (int j = 0; j < m; j++)

static void collapsed(ARGUMENTS) {
#pragma omp target teams distribute parallel for collapse(2)
  ROWS COLUMNS { BODY }
}

static void swapped(ARGUMENTS) {
#pragma omp target teams distribute parallel for collapse(2)
  COLUMNS ROWS { BODY }
}

static void linear(ARGUMENTS) {
#pragma omp target teams distribute parallel for
  for (int p = 0; p < n * m; p++) {
    int i = p / m, j = p % m;
    BODY
  }
}

static void nested(ARGUMENTS) {
#pragma omp target teams distribute
  ROWS {
#pragma omp parallel for
    COLUMNS { BODY }
  }
}

static void inner_simd(ARGUMENTS) {
#pragma omp target teams distribute parallel for
  ROWS {
#pragma omp simd
    COLUMNS { BODY }
  }
}

static void loop_loop(ARGUMENTS) {
#pragma omp target teams loop
  ROWS {
#pragma omp loop
    COLUMNS { BODY }
  }
}

static void loop_collapsed(ARGUMENTS) {
#pragma omp target teams loop collapse(2)
  ROWS COLUMNS { BODY }
}

static void outer_only(ARGUMENTS) {
#pragma omp target teams distribute parallel for
  ROWS COLUMNS { BODY }
}

static void acc_collapsed(ARGUMENTS) {
#pragma acc parallel loop collapse(2)
  ROWS COLUMNS { BODY }
}

static void acc_gang_vector(ARGUMENTS) {
#pragma acc parallel loop gang vector_length(128)
  ROWS {
#pragma acc loop vector
    COLUMNS { BODY }
  }
}

static void acc_loop_loop(ARGUMENTS) {
#pragma acc parallel loop
  ROWS {
#pragma acc loop
    COLUMNS { BODY }
  }
}

static void acc_kernels(ARGUMENTS) {
#pragma acc kernels
  ROWS COLUMNS { BODY }
}

static void on_host(ARGUMENTS) {
  for (int i = n - 1; i >= 0; i -= small ? 1 : 97)
    COLUMNS { BODY }
}

#define SPELLING(f) {#f, f}
static const struct {
  const char *name;
  void (*run)(ARGUMENTS);
} spellings[] = {
    SPELLING(collapsed),       SPELLING(swapped),       SPELLING(linear),
    SPELLING(nested),          SPELLING(inner_simd),    SPELLING(loop_loop),
    SPELLING(loop_collapsed),  SPELLING(outer_only),    SPELLING(acc_collapsed),
    SPELLING(acc_gang_vector), SPELLING(acc_loop_loop), SPELLING(acc_kernels)};

/* WANT is negative where the host has not computed it. */
static int agree(int count, const float *got, const float *want) {
  for (int p = 0; p < count; p++)
    if (want[p] >= 0 && !close_to(got[p], want[p], 1e-4))
      return 0;
  return 1;
}

static int measure(const char *name, int n, int m, int depth) {
  if (small)
    n = m = 19;
  int count = n * m * depth, status = 0;
  int inputs = (n + 2 * RADIUS) * (m + 2 * RADIUS) * depth + 4096;
  float *a = random_floats(inputs), *b = random_floats(inputs);
  float *out = NEW(float, count), *want = NEW(float, count);
  for (int p = 0; p < count; p++)
    want[p] = -1;
  on_host(n, m, a, b, want);
#pragma omp target data map(to : a[0 : inputs], b[0 : inputs])                 \
    map(alloc : out[0 : count])
  for (size_t s = 0; s < sizeof spellings / sizeof *spellings; s++) {
    char label[64];
#pragma omp target teams distribute parallel for
    for (int p = 0; p < count; p++)
      out[p] = -1;
    for (runs = 0; repeat();)
      spellings[s].run(n, m, a, b, out);
#pragma omp target update from(out[0 : count])
    snprintf(label, sizeof label, "%s %s", name, spellings[s].name);
    status |= report(label, median_ms(), agree(count, out, want));
  }
  return status;
}

int main(int argc, char **argv) {
  parse_arguments(argc, argv);
  return measure(SHAPE);
}
