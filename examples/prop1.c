/* A whole n-body simulation as one nest: a team for each body, whose threads
   sum the forces on it. Heddle picks the teams' width from the number of
   bodies. nbody.c leaves that sum sequential instead.
     heddle-gcc -O2 -fopenmp -foffload=nvptx prop1.c -o prop1 -lm
     HEDDLE_TRACE=1 ./prop1 */
#include <math.h>
#include <omp.h>
#include <stdio.h>

enum { BODIES = 300, STEPS = 10 };
#define TIME_STEP 0.01
#define SOFTENING 0.05

struct body {
  double x, y, z, mass;
  double vx, vy, vz;
};

static void drift(int n, struct body *body, double time) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    body[i].x += time * body[i].vx;
    body[i].y += time * body[i].vy;
    body[i].z += time * body[i].vz;
  }
}

static void kick(int n, struct body *body, double time) {
#pragma omp target teams distribute
  for (int i = 0; i < n; i++) {
    double x = body[i].x, y = body[i].y, z = body[i].z;
    double ax = 0, ay = 0, az = 0;
#pragma omp parallel for reduction(+ : ax, ay, az)
    for (int j = 0; j < n; j++) {
      double dx = body[j].x - x, dy = body[j].y - y, dz = body[j].z - z;
      double squared = dx * dx + dy * dy + dz * dz + SOFTENING;
      double pull = body[j].mass / (squared * sqrt(squared));
      ax += pull * dx;
      ay += pull * dy;
      az += pull * dz;
    }
    body[i].vx += time * ax;
    body[i].vy += time * ay;
    body[i].vz += time * az;
  }
}

static double kinetic_energy(int n, const struct body *body) {
  double energy = 0;
  for (const struct body *b = body; b < body + n; b++)
    energy += b->mass * (b->vx * b->vx + b->vy * b->vy + b->vz * b->vz) / 2;
  return energy;
}

static double potential_energy(int n, const struct body *body) {
  double energy = 0;
  for (const struct body *a = body; a < body + n; a++)
    for (const struct body *b = body; b < a; b++) {
      double dx = b->x - a->x, dy = b->y - a->y, dz = b->z - a->z;
      energy -=
          a->mass * b->mass / sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
    }
  return energy;
}

int main(void) {
  static struct body body[BODIES];
  for (int i = 0; i < BODIES; i++)
    body[i] = (struct body){.x = sin(i),
                            .y = cos(1.3 * i),
                            .z = sin(0.7 * i),
                            .mass = (1.0 + i % 3) / BODIES};
  double before = potential_energy(BODIES, body);

  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
#pragma omp target data map(tofrom : body)
  for (int step = 0; step < STEPS; step++) {
    drift(BODIES, body, TIME_STEP / 2);
    kick(BODIES, body, TIME_STEP);
    drift(BODIES, body, TIME_STEP / 2);
  }

  /* The bodies start at rest, and gain what their fall releases. */
  double gained = kinetic_energy(BODIES, body);
  double released = before - potential_energy(BODIES, body);
  int correct = gained > 0 && fabs(gained - released) < 1e-3 * gained;
  printf("%d bodies, %d steps on the %s, kinetic energy %.6f: %s\n", BODIES,
         STEPS, on_host ? "host" : "device", gained, correct ? "ok" : "WRONG");
  return !correct;
}
