#include "check.h"

#include <openacc.h>

#ifdef __cplusplus
extern "C"
#endif
    int acc_get_default_async(void);

#define FIRST 0

static int runs_on_device(void) {
  int answer = -1;
#pragma acc serial copyout(answer)
  answer = acc_on_device(acc_device_not_host);
  return answer;
}

static void check_settings(void) {
  struct {
    int rank;
  } ranks[2] = {{4}, {7}};
  int calls = 0, line = __LINE__;
#pragma acc init device_type(nvidia), device_num(FIRST)
#pragma acc set device_num(ranks[++calls].rank % 2)
  CHECK_EQ(__LINE__, line + 3);
  CHECK(calls == 1 && runs_on_device());
  CHECK_EQ(acc_get_device_num(acc_device_nvidia),
           1 % acc_get_num_devices(acc_device_nvidia));

#pragma acc set device_type(host) if (calls != 1)
  CHECK(acc_get_device_type() == acc_device_nvidia);
#pragma acc set device_type(host) if (calls == 1)
  CHECK(acc_get_device_type() == acc_device_host && !runs_on_device());
#pragma acc set device_type(default) default_async(3)
#pragma acc serial async copy(calls)
  calls = 10;
#pragma acc wait(3)
  CHECK(acc_get_default_async() == 3 && calls == 10);
#pragma acc shutdown
#pragma acc init
  CHECK(runs_on_device());
}
