/* Adaptive quadrature: a recursive algorithm with a parallel loop at each
   level. An interval is sampled in parallel, and if that is too coarse, its
   parts are integrated in parallel. Under the dynamic scheme each of those
   loops is a child kernel, and HEDDLE_TRACE=1 shows their depths.
     heddle-gcc -O2 -fopenmp -foffload=nvptx -fheddle-scheme=dynamic \
       quadrature.c -o quadrature -lm
     HEDDLE_TRACE=1 ./quadrature */
// SCHEMES: auto serial if-master busy-wait split dynamic
// TRACE[dynamic]: child kernel: depth=2
#include <math.h>
#include <omp.h>
#include <stdio.h>

enum { PANELS = 256, PARTS = 4, MOST_LEVELS = 6, PEAKS = 3 };
#define TOLERANCE 1e-7
#define PEAK_WIDTH 1e-3

#pragma omp declare target
static double peak_at(int peak) { return (peak + 0.6) / PEAKS; }

static double curve(double x) {
  double sum = 0;
  for (int peak = 0; peak < PEAKS; peak++) {
    double distance = x - peak_at(peak);
    sum += PEAK_WIDTH / (distance * distance + PEAK_WIDTH * PEAK_WIDTH);
  }
  return sum;
}

static double integrate(double from, double length, int level) {
  double step = length / PANELS, trapezia = 0, midpoints = 0;
#pragma omp parallel for reduction(+ : trapezia, midpoints)
  for (int i = 0; i < PANELS; i++) {
    double x = from + i * step;
    trapezia += step * (curve(x) + curve(x + step)) / 2;
    midpoints += step * curve(x + step / 2);
  }
  if (fabs(trapezia - midpoints) < TOLERANCE || level == MOST_LEVELS)
    return (trapezia + 2 * midpoints) / 3; /* Simpson's rule */

  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int part = 0; part < PARTS; part++)
    sum += integrate(from + part * length / PARTS, length / PARTS, level + 1);
  return sum;
}
#pragma omp end declare target

int main(void) {
  double integral = 0;
  int on_host = 1;
#pragma omp target map(from : integral, on_host)
  {
    integral = integrate(0, 1, 0);
    on_host = omp_is_initial_device();
  }

  double exact = 0;
  for (int peak = 0; peak < PEAKS; peak++)
    exact += atan((1 - peak_at(peak)) / PEAK_WIDTH) +
             atan(peak_at(peak) / PEAK_WIDTH);
  int correct = fabs(integral - exact) < TOLERANCE;
  printf("integral %.12f on %s, exactly %.12f: %s\n", integral,
         on_host ? "the host" : "the device", exact, correct ? "ok" : "WRONG");
  return !correct;
}
