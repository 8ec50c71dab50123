/* Uses the stand-in driver in the way that its argument names. Kernels do
   nothing there, so data must come back as it went. */
#include "check.h"
#include "testsuite/unit/parts/stand-in-cuda.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SMALL = 100, PUT_OFF = 200000, STAGED = 32 << 20 };

static char bytes[STAGED];

/* A specialised kernel has to be told where this is. */
#pragma omp declare target
char weight = 1;
#pragma omp end declare target

static void round_trip(int size, int device) {
  memset(bytes, size % 99, size);
#pragma omp target enter data map(to : bytes[ : size]) device(device)
  memset(bytes, 0, size);
#pragma omp target teams distribute parallel for nowait device(device)         \
    map(bytes[ : size]) depend(out : bytes)
  for (int i = 0; i < size; i++)
    free(malloc(bytes[i]++));
#pragma omp target exit data map(from : bytes[ : size]) device(device)         \
    depend(in : bytes)
  for (int i = 0; i < size; i += SMALL - 1)
    CHECK_EQ(bytes[i], size % 99);
}

static void everything(void) {
  round_trip(SMALL, 1);
  round_trip(PUT_OFF, 0);
  round_trip(STAGED, 0);
  int host = omp_get_initial_device(), sent = 7, received = 0;
  int *memory = omp_target_alloc(2 * sizeof sent, 0);
  omp_target_memcpy(memory, &sent, sizeof sent, 0, 0, 0, host);
  omp_target_memcpy(memory + 1, memory, sizeof sent, 0, 0, 0, 0);
  omp_target_memcpy(&received, memory + 1, sizeof sent, 0, 0, host, 0);
  omp_target_free(memory, 0);
  CHECK_EQ(received, 7);
  CHECK_EQ(stand_in_log()->launches, 3);
  printf("right, after %d failures\n", stand_in_log()->failures);
}

static void map_zeros(size_t size) {
  char *zeros = mmap(NULL, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#pragma omp target nowait map(zeros[ : size])
  zeros[0] = 1;
}

/* Regions that fit one at a time still run after an allocation has failed. */
static void full_device(void) {
  CHECK(!omp_target_alloc(STAND_IN_MEMORY_BYTES + 1, 0));
  for (int i = 0; i < 3; i++)
    map_zeros(STAND_IN_MEMORY_BYTES * 2 / 3);
#pragma omp taskwait
  CHECK_EQ(stand_in_log()->launches, 3);
}

/* A child may exit, but not offload. The parent goes on. */
static void fork_twice(void) {
  for (int offloads = 0; offloads < 2; offloads++) {
    map_zeros(SMALL);
    if (fork() == 0) {
      if (offloads)
        round_trip(SMALL, 0);
      exit(0);
    }
    int status;
    wait(&status);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == offloads);
  }
  round_trip(SMALL, 0);
}

static pthread_barrier_t start_together;

static void *use_shared_and_own(void *own) {
  char *part = own;
  pthread_barrier_wait(&start_together);
  for (int step = 0; step < 60; step++) {
    int size = step % 3 ? SMALL : PUT_OFF, sum = step;
#pragma omp target enter data nowait map(to : part[ : size]) depend(out : *part)
#pragma omp target teams distribute parallel for nowait map(                   \
        to : bytes[ : PUT_OFF]) map(part[ : size]) depend(inout : *part)
    for (int i = 0; i < size; i++)
      part[i] += bytes[i] * weight;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    map(to : bytes[ : PUT_OFF])
    for (int i = 0; i < size; i++)
      sum += bytes[i] * weight;
#pragma omp target exit data nowait map(from : part[ : size])                  \
    depend(inout : *part)
    CHECK_EQ(sum, step);
  }
#pragma omp target data map(part[ : SMALL])
  for (int step = 0; step < 60; step++) { /* which may run ahead */
#pragma omp target update to(part[ : SMALL])
#pragma omp target map(part[ : SMALL])
    part[0]++;
  }
  return NULL; /* which waits for them */
}

static void threads(void) {
  enum { THREADS = 4 };
  static char parts[THREADS][PUT_OFF];
  pthread_t users[THREADS];
#pragma omp target /* opens the device, under a lock of libgomp's */
  ;
  pthread_barrier_init(&start_together, NULL, THREADS);
  for (int i = 0; i < THREADS; i++)
    pthread_create(&users[i], NULL, use_shared_and_own,
                   memset(parts[i], i, PUT_OFF));
  for (int i = 0; i < THREADS; i++) {
    pthread_join(users[i], NULL);
    CHECK(parts[i][0] == i && parts[i][PUT_OFF - 1] == i);
  }
}

int main(int count, char **arguments) {
  const char *way = arguments[count - 1];
  if (strcmp(way, "everything") == 0)
    everything();
  else if (strcmp(way, "full-device") == 0)
    full_device();
  else if (strcmp(way, "too-much") == 0)
    map_zeros(STAND_IN_MEMORY_BYTES + 1);
  else if (strcmp(way, "fork") == 0)
    fork_twice();
  else if (strcmp(way, "threads") == 0)
    threads();
  else
    for (int i = 0; i < 20; i++)
      map_zeros(PUT_OFF);
}
