/* Times one nest, the sums of an array's rows, over many shapes. Each line of
   the input is KIND ROWS LENGTH; each line of the output adds the microseconds.

   uniform      every row has LENGTH elements, and the host knows it
   triangular   row i has 2 LENGTH (i + 1) / ROWS, computed from i
   listed       as uniform, but the bounds are read from an array
   power        likewise, with lengths of a power law whose mean is near LENGTH

   The argument is the longest row to try: narrow teams would take too long
   over a longer one to be worth waiting for. */
#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ELEMENTS = 1 << 27, MOST_ROWS = 1000000, PERIOD = 7 };

static float *x;
static double *sums;
static int *start;

static void uniform(int rows, int length, const float *x, double *sums) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int j = 0; j < length; j++)
      sum += x[i * length + j];
    sums[i] = sum;
  }
}

static int triangle_start(int i, double slope) {
  return (int)(slope * i * (i + 1));
}

static void triangular(int rows, int length, const float *x, double *sums) {
  double slope = (double)length / rows;
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    int first = triangle_start(i, slope), end = triangle_start(i + 1, slope);
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int j = first; j < end; j++)
      sum += x[j];
    sums[i] = sum;
  }
}

static void listed(int rows, const int *start, const float *x, double *sums) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int j = start[i]; j < start[i + 1]; j++)
      sum += x[j];
    sums[i] = sum;
  }
}

/* The quantiles of a Pareto distribution, in a scattered order. */
static int power_length(int i, int rows, int mean) {
  const double exponent = 1.25;
  double quantile = ((double)(i * 7919L % rows) + 0.5) / rows;
  return (int)(mean * (exponent - 1) / exponent * pow(quantile, -1 / exponent));
}

/* Returns the longest row. */
static int lay_out(const char *kind, int rows, int length) {
  int longest = 0;
  for (int i = 0; i < rows; i++) {
    long end = (long)start[i] + length;
    if (strcmp(kind, "triangular") == 0)
      end = triangle_start(i + 1, (double)length / rows);
    else if (strcmp(kind, "power") == 0)
      end = (long)start[i] + power_length(i, rows, length);
    if (end > MOST_ELEMENTS) {
      fprintf(stderr, "%s %d %d is too large\n", kind, rows, length);
      exit(2);
    }
    start[i + 1] = (int)end;
    if (end - start[i] > longest)
      longest = (int)end - start[i];
  }
#pragma omp target update to(start[0 : rows + 1])
  return longest;
}

static void run(const char *kind, int rows, int length) {
  if (strcmp(kind, "uniform") == 0)
    uniform(rows, length, x, sums);
  else if (strcmp(kind, "triangular") == 0)
    triangular(rows, length, x, sums);
  else
    listed(rows, start, x, sums);
}

static long sum_below(long end) {
  long rest = end % PERIOD;
  return end / PERIOD * (PERIOD * (PERIOD - 1) / 2) + rest * (rest - 1) / 2;
}

static int is_right(int rows) {
#pragma omp target update from(sums[0 : rows])
  for (int i = 0; i < rows; i++)
    if (sums[i] != (double)(sum_below(start[i + 1]) - sum_below(start[i])))
      return 0;
  return 1;
}

int main(int argc, char **argv) {
  long longest_tried = argc > 1 ? strtol(argv[1], NULL, 10) : MOST_ELEMENTS;
  float *values = x = calloc(MOST_ELEMENTS, sizeof *x);
  sums = calloc(MOST_ROWS, sizeof *sums);
  start = calloc(MOST_ROWS + 1, sizeof *start);
  if (!x || !sums || !start)
    return 2;
#pragma omp target enter data map(alloc : x[0 : MOST_ELEMENTS],                \
                                      sums[0 : MOST_ROWS],                     \
                                      start[0 : MOST_ROWS + 1])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < MOST_ELEMENTS; i++)
    values[i] = (float)(i % PERIOD);

  char kind[16];
  int rows, length;
  // NOLINTNEXTLINE(cert-err34-c,bugprone-unchecked-string-to-number-conversion)
  while (scanf("%15s %d %d", kind, &rows, &length) == 3) {
    if (rows < 1 || rows > MOST_ROWS)
      return 2;
    if (lay_out(kind, rows, length) > longest_tried)
      continue;
    struct timing timing = {0};
    while (repeat(&timing))
      run(kind, rows, length);
    if (!is_right(rows)) {
      fprintf(stderr, "%s %d %d: wrong sums\n", kind, rows, length);
      return 1;
    }
    printf("%s %d %d %.1f\n", kind, rows, length, median(&timing));
  }
  return 0;
}
