/* Uses much of what the stored formats can say. */
#include <math.h>
#include <omp.h>
#include <stdio.h>

enum { N = 96 };

double weighted_norm(const double *values, int count); /* norm.cc */
void smooth(double *values, int count);                /* smooth.f90 */

#pragma omp declare target
extern int scale;
int scaled(int value); /* norm.cc */
#pragma omp end declare target

int offsets[4] = {1, 2, 3, 4};
#pragma omp declare target link(offsets)

static double matrix[N][N], rows[N];

static void nests(void) {
#pragma omp target data map(alloc : matrix)
  {
#pragma omp target teams distribute parallel for simd collapse(2)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        matrix[i][j] = sqrt(i * i) + j;
#pragma omp target teams distribute map(from : rows)
    for (int i = 0; i < N; i++) {
      double sum = 0;
#pragma omp parallel for reduction(+ : sum)
      for (int j = 0; j < N; j++)
        sum += matrix[i][j];
      rows[i] = sum;
    }
  }
  printf("rows %g %g\n", rows[0], rows[N - 1]);
}

static void variables(void) {
  int counts[4] = {0};
  scale = 5;
#pragma omp target update to(scale)
#pragma omp target teams distribute parallel for reduction(+ : counts[ : 4])   \
    map(to : offsets)
  for (int i = 0; i < N; i++)
    counts[i % 4] += scaled(offsets[i % 4]);
  printf("counts %d %d\n", counts[0], counts[3]);
}

static void synchronisation(void) {
  int arrivals = 0, total = 0, last = 0;
#pragma omp target map(arrivals, total, last)
#pragma omp parallel num_threads(4)
  {
#pragma omp atomic
    arrivals++;
#pragma omp barrier
#pragma omp single
    printf("%d threads, on the host: %d\n", arrivals, omp_is_initial_device());
#pragma omp for schedule(dynamic, 3) lastprivate(last)
    for (int i = 0; i < N; i++) {
#pragma omp critical
      total += i;
      last = i;
    }
  }
  printf("total %d, last %d\n", total, last);
}

int main(void) {
  nests();
  variables();
  synchronisation();
  smooth(rows, N);
  printf("smooth %g, norm %g\n", rows[1], weighted_norm(rows, 2));
}
