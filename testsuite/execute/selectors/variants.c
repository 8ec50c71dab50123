// declare variant picks for the device in device code, and for the host in the
// same code run on the host.
#include "check.h"

static int on_nvptx(void) { return 1; }
static int on_gcn(void) { return 2; }
#pragma omp declare variant(on_nvptx) match(device = {arch(nvptx)})
#pragma omp declare variant(on_gcn) match(device = {arch(gcn)})
static int by_arch(void) { return 3; }

static int off_host(void) { return 10; }
static int on_host(void) { return 20; }
#pragma omp declare variant(off_host) match(device = {kind(nohost)})
#pragma omp declare variant(on_host) match(device = {kind(host)})
static int by_kind(void) { return 30; }

static int in_gpu_parallel(void) { return 100; }
#pragma omp declare variant(in_gpu_parallel)                                   \
    match(construct = {parallel}, device = {kind(gpu)})
static int by_construct(void) { return 200; }

static int in_callee(void) { return 1000 * by_arch(); }

static int chosen(int offload) {
  int sum = 0;
#pragma omp target if (offload) map(tofrom : sum)
  {
    sum = by_arch() + by_kind() + in_callee();
#pragma omp parallel num_threads(1)
    sum += by_construct();
  }
  return sum;
}

int main(void) {
  CHECK_EQ(chosen(1), 1111);
  CHECK_EQ(chosen(0), 3223);
  CHECK_EQ(by_arch() + by_kind() + in_callee(), 3023);
}
