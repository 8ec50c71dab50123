/* Gravity among N bodies, on several MPI ranks with a GPU each. A rank moves
   its share of the bodies, and then all exchange their positions.
     make
     HEDDLE_GPU_PER_RANK=1 mpirun -n 4 ./nbody [BODIES] */
#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 4, MOST_BODIES = 1 << 24, SAMPLES = 64 };
#define TIME_STEP 0.01f
#define SOFTENING 0.01f

struct vector {
  float x, y, z;
};

/* Every rank has a share of the same size, so the last may be partly empty. */
struct share {
  int first, count, size;
};

#pragma omp declare target
/* Each body has the mass 1/N. */
static struct vector acceleration(int n, const struct vector *position, int i) {
  struct vector sum = {0, 0, 0};
  for (int j = 0; j < n; j++) {
    struct vector d = {position[j].x - position[i].x,
                       position[j].y - position[i].y,
                       position[j].z - position[i].z};
    float squared = d.x * d.x + d.y * d.y + d.z * d.z + SOFTENING;
    float pull = 1 / ((float)n * squared * sqrtf(squared));
    sum = (struct vector){sum.x + pull * d.x, sum.y + pull * d.y,
                          sum.z + pull * d.z};
  }
  return sum;
}

static struct vector advanced(struct vector value, struct vector rate) {
  return (struct vector){value.x + TIME_STEP * rate.x,
                         value.y + TIME_STEP * rate.y,
                         value.z + TIME_STEP * rate.z};
}
#pragma omp end declare target

static struct share share_of(int n, int rank, int ranks) {
  int size = (n + ranks - 1) / ranks, first = rank * size;
  int left = n > first ? n - first : 0;
  return (struct share){first, left < size ? left : size, size};
}

/* The arrays are already on the device. VELOCITY and FORCE hold one share. */
static void step(int n, struct share own, struct vector *position,
                 struct vector *velocity, struct vector *force) {
  int first = own.first, count = own.count;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++)
    position[first + i] = advanced(position[first + i], velocity[i]);

#pragma omp target update from(position[first : count])
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, position, 3 * own.size,
                MPI_FLOAT, MPI_COMM_WORLD);
#pragma omp target update to(position[0 : n])

#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++) {
    force[i] = acceleration(n, position, first + i);
    velocity[i] = advanced(velocity[i], force[i]);
  }
}

/* Recomputes some of the last step's forces on the host. */
static int agrees_with_host(int n, struct share own,
                            const struct vector *position,
                            const struct vector *force) {
  for (int i = 0; i < own.count; i += own.count / SAMPLES + 1) {
    struct vector want = acceleration(n, position, own.first + i);
    float error = fabsf(force[i].x - want.x) + fabsf(force[i].y - want.y) +
                  fabsf(force[i].z - want.z);
    if (!(error < 1e-3f))
      return 0;
  }
  return 1;
}

/* The same for any number of ranks. */
static double mean_radius(int n, const struct vector *position) {
  double sum = 0;
  for (const struct vector *p = position; p < position + n; p++)
    sum += sqrtf(p->x * p->x + p->y * p->y + p->z * p->z);
  return sum / n;
}

static int simulate(int n, int rank, int ranks) {
  struct share own = share_of(n, rank, ranks);
  struct vector *position =
      calloc((size_t)own.size * (ranks + 2), sizeof *position);
  if (!position) {
    perror("nbody");
    return MPI_Abort(MPI_COMM_WORLD, 2);
  }
  struct vector *velocity = position + own.size * ranks;
  struct vector *force = velocity + own.size;
  for (int i = 0; i < n; i++) {
    float t = (float)i;
    position[i] = (struct vector){sinf(t), cosf(1.3f * t), sinf(0.7f * t)};
  }

#pragma omp target data map(to : position[0 : n], velocity[0 : own.size])      \
    map(from : force[0 : own.size])
  for (int s = 0; s < STEPS; s++)
    step(n, own, position, velocity, force);

  int correct = agrees_with_host(n, own, position, force);
  MPI_Allreduce(MPI_IN_PLACE, &correct, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%d bodies, %d steps on %d ranks, mean radius %.6f: %s\n", n, STEPS,
           ranks, mean_radius(n, position), correct ? "ok" : "WRONG");
  free(position);
  return !correct;
}

int main(int argc, char **argv) {
  int rank, ranks, status = 2;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  char *end = "";
  long n = argc > 1 ? strtol(argv[1], &end, 10) : 2048;
  if (argc <= 2 && !*end && n >= 1 && n <= MOST_BODIES)
    status = simulate((int)n, rank, ranks);
  else if (rank == 0)
    fprintf(stderr, "usage: %s [BODIES, from 1 to %d]\n", argv[0], MOST_BODIES);
  MPI_Finalize();
  return status;
}
