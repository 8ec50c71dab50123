// On any GPU, a region can follow pointers through registered memory. Its other
// objects are mapped as usual.
// GCC: 13
// DEVICE: gpu
// ENV: HEDDLE_SHARE_REGISTERED=1
// FLAGS: -ldl
#include "check.h"

#include <dlfcn.h>

#pragma omp requires unified_shared_memory

enum { COUNT = 4096, PAGE_BYTES = 4096, DEVICE_MAP = 2 };

struct node {
  struct node *next;
  long value;
};

int main(void) {
  struct node *nodes = aligned_alloc(PAGE_BYTES, COUNT * sizeof *nodes);
#pragma omp target // It leaves the GPU's context current.
  CHECK_ON_DEVICE();
  int (*pin)(void *, size_t, unsigned) =
      (int (*)(void *, size_t, unsigned))dlsym(
          dlopen("libcuda.so.1", RTLD_LAZY), "cuMemHostRegister_v2");
  CHECK_EQ(pin(nodes, COUNT * sizeof *nodes, DEVICE_MAP), 0);
  CHECK(omp_target_is_accessible(nodes, COUNT * sizeof *nodes, 0));

  for (int i = 0; i < COUNT; i++)
    nodes[i] = (struct node){&nodes[(i + 1) % COUNT], i};
  for (int round = 0; round < 3; round++) {
#pragma omp target teams distribute parallel for map(to : nodes[ : COUNT])
    for (int i = 0; i < COUNT; i++)
      nodes[i].next->value++;
    CHECK_EQ(nodes[7].value, 8 + round);
  }
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < COUNT; i++)
    sum += nodes[i].next->value;
  CHECK_EQ(sum, COUNT * (COUNT - 1) / 2 + 3 * COUNT);
  CHECK(omp_get_mapped_ptr(nodes, 0) == nodes);
}
