// Reference counts, attachment, queues and routines, on the table that OpenMP
// uses.
// ENV: HEDDLE_ALLOW_STALE_READS=1
#include "check.h"

#include <openacc.h>

enum { N = 3000 };

static int a[N], b[N];

static void counts(void) {
  a[0] = 1;
#pragma acc data copy(a)
  {
#pragma acc exit data delete(a) finalize
    CHECK(acc_is_present(a, sizeof a));
#pragma acc enter data copyin(a)
    acc_copyin(a + 1, sizeof *a);
#pragma omp target
    a[0] = 2;
  }
  CHECK(a[0] == 1 && omp_target_is_present(a, omp_get_default_device()));
#pragma acc exit data copyout(a) finalize
  CHECK(a[0] == 2 && !acc_is_present(a, 1));
#pragma acc update self(a) if_present
#pragma acc serial no_create(a) copyout(b[0 : 1])
  b[0] = 3;
  CHECK_EQ(b[0], 3);
}

static int *on_device(int **pointer) {
  int *value;
  acc_memcpy_from_device(&value, acc_deviceptr(pointer), sizeof value);
  return value;
}

static void attachment(void) {
  struct {
    int n, *p;
  } s = {N, a};
#pragma acc enter data copyin(a)
#pragma acc enter data copyin(s) attach(s.p)
  acc_attach((void **)&s.p);
  CHECK(on_device(&s.p) == acc_deviceptr(a) &&
        acc_hostptr(on_device(&s.p)) == a);
#pragma acc parallel loop default(present)
  for (int i = 0; i < s.n; i++)
    s.p[i] = i;
#pragma acc exit data detach(s.p)
  CHECK(on_device(&s.p) == acc_deviceptr(a));
  acc_detach((void **)&s.p);
  CHECK(on_device(&s.p) == a);
#pragma acc exit data copyout(s, a)
  CHECK(s.p == a && a[N - 1] == N - 1);
}

static void addresses(void) {
  int *memory = acc_malloc(sizeof a), *seen = NULL;
#pragma acc parallel loop deviceptr(memory)
  for (int i = 0; i < N; i++)
    memory[i] = 7;
  acc_map_data(b, memory, sizeof b);
#pragma acc host_data use_device(b)
  seen = b;
  acc_update_self(b, sizeof b);
  CHECK(seen == memory && b[N - 1] == 7);
  acc_unmap_data(b);
  acc_free(memory);
}

static void queues(void) {
  long sum = 0;
#pragma acc enter data create(a, b)
  for (int round = 0; round < 20; round++) {
#pragma acc parallel loop async(1) wait(2)
    for (int i = 0; i < N; i++)
      a[i] = round ? b[i] + 1 : 0;
#pragma acc wait(1) async(2)
#pragma acc parallel loop async(2)
    for (int i = 0; i < N; i++)
      b[i] = a[N - 1 - i] + 1;
  }
#pragma acc parallel loop reduction(+ : sum) async wait
  for (int i = 0; i < N; i++)
    sum += b[i];
#pragma acc exit data copyout(b) delete(a) async
  acc_wait(acc_async_noval);
  CHECK(sum == 39 * N && b[0] == 39 && acc_async_test_all());
}

static int declared(int is_early) {
  int local[N];
#pragma acc declare create(local)
#pragma acc serial present(local)
  local[5] = 5;
  if (is_early)
    return acc_is_present(local, sizeof local);
#pragma acc update self(local[5 : 1])
  return local[5];
}

int main(void) {
  CHECK(acc_get_device_type() == acc_device_nvidia);
  counts();
  attachment();
  addresses();
  queues();
  CHECK(declared(1) == 1 && declared(0) == 5);

  int is_on_host = 0;
  acc_set_device_type(acc_device_host);
#pragma acc serial copyout(is_on_host)
  is_on_host = acc_on_device(acc_device_host);
  CHECK(is_on_host);
}
