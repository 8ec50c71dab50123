/* Gravity among N bodies, by direct summation.
     heddle-gcc -O2 -fopenmp -foffload=nvptx nbody.c -o nbody -lm
     ./nbody [BODIES] */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 4, MOST_BODIES = 1 << 24, SAMPLES = 64 };
#define TIME_STEP 0.001f
#define SOFTENING 0.01f

struct vector {
  float x, y, z;
};

#pragma omp declare target
/* Each body has the mass 1/N. */
static struct vector acceleration(int n, const struct vector *position, int i) {
  struct vector sum = {0, 0, 0};
  for (int j = 0; j < n; j++) {
    float dx = position[j].x - position[i].x;
    float dy = position[j].y - position[i].y;
    float dz = position[j].z - position[i].z;
    float squared = dx * dx + dy * dy + dz * dz + SOFTENING;
    float pull = 1 / ((float)n * squared * sqrtf(squared));
    sum.x += pull * dx;
    sum.y += pull * dy;
    sum.z += pull * dz;
  }
  return sum;
}

static void advance(struct vector *value, struct vector rate) {
  value->x += TIME_STEP * rate.x;
  value->y += TIME_STEP * rate.y;
  value->z += TIME_STEP * rate.z;
}
#pragma omp end declare target

/* The arrays are already on the device. */
static void step(int n, struct vector *position, struct vector *velocity,
                 struct vector *force) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    advance(&position[i], velocity[i]);

#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    force[i] = acceleration(n, position, i);
    advance(&velocity[i], force[i]);
  }
}

static int has_device(void) {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  return !on_host;
}

/* Recomputes some of the last step's forces on the host. */
static int agrees_with_host(int n, const struct vector *position,
                            const struct vector *force) {
  for (int i = 0; i < n; i += n / SAMPLES + 1) {
    struct vector want = acceleration(n, position, i);
    float error = fabsf(force[i].x - want.x) + fabsf(force[i].y - want.y) +
                  fabsf(force[i].z - want.z);
    if (!(error < 1e-3f))
      return 0;
  }
  return 1;
}

int main(int argc, char **argv) {
  char *end = "";
  long count = argc > 1 ? strtol(argv[1], &end, 10) : 2048;
  if (argc > 2 || *end || count < 1 || count > MOST_BODIES) {
    fprintf(stderr, "usage: %s [BODIES, from 1 to %d]\n", argv[0], MOST_BODIES);
    return 2;
  }
  int n = (int)count;
  struct vector *position = calloc(3 * count, sizeof *position);
  if (!position) {
    perror("nbody");
    return 2;
  }
  struct vector *velocity = position + n, *force = velocity + n;
  for (int i = 0; i < n; i++) {
    float t = (float)i;
    position[i] = (struct vector){sinf(t), cosf(1.3f * t), sinf(0.7f * t)};
  }

  const char *where = has_device() ? "the device" : "the host";
  double start = omp_get_wtime();
#pragma omp target data map(tofrom : position[0 : n], velocity[0 : n])         \
    map(from : force[0 : n])
  for (int s = 0; s < STEPS; s++)
    step(n, position, velocity, force);
  double seconds = omp_get_wtime() - start;

  int correct = agrees_with_host(n, position, force);
  printf("%d bodies, %d steps on %s in %.3f s: %s\n", n, STEPS, where, seconds,
         correct ? "ok" : "WRONG");
  free(position);
  return !correct;
}
