/* The search, on a made-up region whose launches take the time that a formula
   gives. */
#include "libgomp-nvptx/tuning/tuning.h"
#include "testsuite/unit/parts/suite.h"

#include <stdlib.h>

enum { OWN_WIDTH = 4, OWN_REGISTERS = 100, MICROSECOND = 1000 };

static unsigned exact_tunables = ~0U;
static double (*microseconds)(const uint16_t *values);
static unsigned launches;

static void configure(const struct heddle_request *request,
                      struct heddle_geometry *geometry) {
  const uint16_t *wanted = request->candidate.values;
  uint16_t width = wanted[HEDDLE_TUNE_WIDTH];
  unsigned tunables = 1 << HEDDLE_TUNE_PLAN | 1 << HEDDLE_TUNE_WIDTH |
                      1 << HEDDLE_TUNE_REGISTERS;
  *geometry = (struct heddle_geometry){
      .grid = {1, 1, 1},
      .block = {1, 1, 1},
      .variant = wanted[HEDDLE_TUNE_PLAN] == 2,
      .tunables = tunables,
      .exact_tunables = tunables & exact_tunables,
      .candidate = {{wanted[HEDDLE_TUNE_PLAN] == 2 ? 2 : 1,
                     width && width <= 32 ? width : OWN_WIDTH}}};
}

/* A kernel is its count of registers. */
static void *find_kernel(const struct heddle_request *request, uint32_t variant,
                         uint32_t registers, bool waits, bool *is_pending) {
  (void)request, (void)variant, (void)waits;
  *is_pending = false;
  return (void *)(uintptr_t)(registers ? registers : OWN_REGISTERS);
}

static uint32_t count_registers(struct device *device, void *kernel) {
  (void)device;
  return (uintptr_t)kernel;
}

static bool read_timer(struct device *device, struct timer *timer, bool waits) {
  (void)device, (void)timer, (void)waits;
  return true;
}

static const struct backend backend = {.read_timer = read_timer,
                                       .count_registers = count_registers};
static struct device device = {.backend = &backend, .model = "made up"};
static const struct heddle_region region = {.variant_count = 2,
                                            .configure = configure};
static struct tuning *_Atomic tunings;
static struct heddle_candidate last;

static void start(double (*formula)(const uint16_t *)) {
  unsetenv("HEDDLE_TUNE");
  setenv("HEDDLE_CACHE_DIR", "/dev/null/none", true);
  microseconds = formula;
}

static double launch(void) {
  struct heddle_request request = {0};
  struct heddle_geometry geometry;
  struct kernel_call call = {0};
  configure(&request, &geometry);
  tune(&(struct tuned_launch){&device, &region, &tunings, NULL, &request, true,
                              true, find_kernel},
       &call, &geometry);
  last = geometry.candidate;
  double time = microseconds(last.values);
  launches++;
  if (call.timer) {
    call.timer->nanoseconds = (uint64_t)(time * MICROSECOND);
    call.timer->is_set = true;
  }
  return time;
}

static void launch_often(void) {
  for (int i = 0; i < 5000; i++)
    launch();
}

static double likes_16_lanes(const uint16_t *values) {
  int registers = values[HEDDLE_TUNE_REGISTERS];
  return 100.0 + 10 * abs(__builtin_ctz(values[HEDDLE_TUNE_WIDTH]) - 4) +
         (registers == 80 ? -20
          : registers     ? 30
                          : 0) +
         (values[HEDDLE_TUNE_PLAN] == 2 ? 50 : 0);
}

START_TEST(climbs_to_the_best) {
  start(likes_16_lanes);
  launch_often();
  ck_assert_int_eq(last.values[HEDDLE_TUNE_WIDTH], 16);
  ck_assert_int_eq(last.values[HEDDLE_TUNE_REGISTERS], 80);
  ck_assert_int_eq(last.values[HEDDLE_TUNE_PLAN], 1);
}
END_TEST

START_TEST(leaves_alone_what_could_change_a_result) {
  start(likes_16_lanes);
  exact_tunables = 1 << HEDDLE_TUNE_REGISTERS;
  for (int i = 0; i < 5000; i++) {
    launch();
    ck_assert_int_eq(last.values[HEDDLE_TUNE_WIDTH], OWN_WIDTH);
    ck_assert_int_eq(last.values[HEDDLE_TUNE_PLAN], 1);
  }
  ck_assert_int_eq(last.values[HEDDLE_TUNE_REGISTERS], 80);
}
END_TEST

static bool is_own(const uint16_t *values) {
  return values[HEDDLE_TUNE_PLAN] == 1 && !values[HEDDLE_TUNE_REGISTERS] &&
         values[HEDDLE_TUNE_WIDTH] == OWN_WIDTH;
}

static double hates_change(const uint16_t *values) {
  return is_own(values) ? 100 : values[HEDDLE_TUNE_PLAN] == 2 ? 350 : 200;
}

START_TEST(loses_little_whenever_the_program_ends) {
  start(hates_change);
  double total = 0;
  unsigned tries = 0;
  while (launches < 5000) {
    total += launch();
    tries += !is_own(last.values);
    ck_assert_double_le(total, 1.05 * 100 * launches);
  }
  ck_assert_int_eq(tries, 5); /* two widths, two limits and a plan, once each */
}
END_TEST

static double alternates(const uint16_t *values) {
  return (launches % 2 ? 50 : 100) * (is_own(values) ? 1 : 1.1);
}

START_TEST(is_not_fooled_by_work_that_alternates) {
  start(alternates);
  launch_often();
  ck_assert(is_own(last.values));
}
END_TEST

static double is_short(const uint16_t *values) {
  ck_assert(is_own(values));
  return 5;
}

START_TEST(tries_nothing_on_a_short_kernel) {
  start(is_short);
  launch_often();
}
END_TEST

START_TEST(can_be_turned_off) {
  start(likes_16_lanes);
  setenv("HEDDLE_TUNE", "0", true);
  launch_often();
  ck_assert_int_eq(last.values[HEDDLE_TUNE_WIDTH], OWN_WIDTH);
}
END_TEST

int main(void) {
  return RUN_TESTS("tuning", climbs_to_the_best,
                   leaves_alone_what_could_change_a_result,
                   loses_little_whenever_the_program_ends,
                   is_not_fooled_by_work_that_alternates,
                   tries_nothing_on_a_short_kernel, can_be_turned_off);
}
