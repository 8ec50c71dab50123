/* The whole run-time library, over a stand-in for CUDA, with a hand-made image
 * of one region. */
#include "image.h"
#include "libgomp-nvptx/libgomp.h"
#include "maps.h"
#include "testsuite/unit/parts/stand-in-cuda.h"
#include "testsuite/unit/parts/suite.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

__typeof__(heddle_target) GOMP_target_ext;
void GOMP_target_enter_exit_data(int device, size_t count, void **addresses,
                                 size_t *sizes, unsigned short *kinds,
                                 unsigned flags, void **depend);
int omp_get_num_devices(void);
void *omp_target_alloc(size_t size, int device);
int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset,
                      size_t from_offset, int to_device, int from_device);

enum { TO = 1, FROM = 2, TOFROM = 3, SLOTS = 3 };
enum { TEAMS = 5, THREAD_LIMIT = 96 };

struct parameters {
  struct heddle_parameters fixed;
  long *result;
  const long *table;
  long scale; /* from the firstprivate object */
  long *scale_address;
};
_Static_assert(sizeof(struct parameters) == 8UL * STAND_IN_PARAMETERS, "");

static void (*during_kernel)(void);

void scale_kernel(const struct parameters *parameters) {
  if (during_kernel)
    during_kernel();
  const char *counters = (const char *)parameters->fixed.scratch;
  *parameters->result += parameters->table[1] * parameters->scale +
                         counters[HEDDLE_COUNTER_BYTES - 1];
}

static struct heddle_geometry geometry = {.grid = {1, 1, 1},
                                          .block = {1, 1, 1}};

static void configure(const struct heddle_request *request,
                      struct heddle_geometry *result) {
  *result = geometry;
  result->grid[0] = request->resident_blocks(request, 0, 256, 0);
  if (result->grid[0] != request->multiprocessors * 8 ||
      request->num_teams != TEAMS || request->thread_limit != THREAD_LIMIT)
    abort();
}

static void on_host(void *slots) {
  (void)slots;
  abort();
}

static uint8_t uses[SLOTS] = {HEDDLE_SLOT_RESULT, HEDDLE_SLOT_READ};
static const struct heddle_input inputs[] = {
    {0, 0, 0}, {1, 0, 0}, {2, 0, sizeof(long)}, {2, 0, 0}};
static struct heddle_variant variant = {.symbol = "scale_kernel",
                                        .scheme = "flat"};
static struct heddle_region region = {.name = "scale",
                                      .file = "scale.c",
                                      .line = 7,
                                      .slot_count = SLOTS,
                                      .input_count = 4,
                                      .variant_count = 1,
                                      .slot_uses = uses,
                                      .inputs = inputs,
                                      .variants = &variant,
                                      .configure = configure};
static struct heddle_code codes[] = {{HEDDLE_CODE_CUBIN, 80, "cubin 80", 9},
                                     {HEDDLE_CODE_PTX, 75, "ptx 75", 7},
                                     {HEDDLE_CODE_PTX, 89, "ptx 89", 7},
                                     {HEDDLE_CODE_PTX, 100, "ptx 100", 8},
                                     {HEDDLE_CODE_CUBIN, 90, "cubin 90", 9},
                                     {HEDDLE_CODE_END, 0, NULL, 0}};
static const struct heddle_image image = {.magic = HEDDLE_IMAGE_MAGIC,
                                          .version = HEDDLE_IMAGE_VERSION,
                                          .region_count = 1,
                                          .regions = &region,
                                          .codes = codes};
static const struct heddle_host_entry entries[] = {
    {on_host, "scale", 0, 0},
    {codes, "dropped", sizeof codes, 1},
    {on_host, "scale", 0, 0}};

static __typeof__(heddle_target) *target = heddle_target;
static long table[1 << 13] = {0, 7};
static struct stand_in_log *calls;
static long next_scale = 3;

/* *RESULT += table[1] * next_scale, with TABLE_BYTES of the table mapped. */
static void launch(int device, long *result, size_t table_bytes) {
  long scale = next_scale;
  void *addresses[] = {result, table, &scale};
  size_t sizes[] = {sizeof *result, table_bytes, sizeof scale};
  unsigned short kinds[] = {0x300 | TOFROM, 0x300 | TOFROM,
                            0x300 | MAP_FIRSTPRIVATE};
  intptr_t arguments[] = {TEAMS << ARGUMENT_VALUE_SHIFT | ARGUMENT_NUM_TEAMS,
                          ARGUMENT_VALUE_FOLLOWS | ARGUMENT_THREAD_LIMIT,
                          THREAD_LIMIT, 0};
  target(device, on_host, SLOTS, addresses, sizes, kinds, 0, NULL,
         (void **)arguments);
}

static void move(unsigned short kind, void *address, size_t size) {
  unsigned flags = kind == FROM ? GOMP_EXIT_DATA : 0;
  kind |= 0x300;
  GOMP_target_enter_exit_data(0, 1, &address, &size, &kind, flags, NULL);
}

static void start(void) {
  unsetenv("HEDDLE_DEVICE");
  heddle_register(&image, entries, entries + 3);
  calls = stand_in_log();
}

static void expect_traffic(size_t table_bytes, int uploads, int downloads,
                           int waits) {
  long result = 100;
  launch(0, &result, table_bytes);
  *calls = (struct stand_in_log){0};
  launch(0, &result, table_bytes);
  ck_assert_int_eq(result, 142);
  ck_assert_int_eq(calls->uploads, uploads);
  ck_assert_int_eq(calls->downloads, downloads);
  ck_assert_int_eq(calls->waits, waits);
  ck_assert_int_eq(calls->allocations + calls->occupancy_queries, 0);
}

START_TEST(a_reduction_over_present_data_copies_nothing) {
  start();
  move(TO, table, sizeof table);
  expect_traffic(sizeof table, 0, 0, 1);
}
END_TEST

START_TEST(a_small_object_that_is_read_is_uploaded) {
  start();
  expect_traffic(64, 1, 0, 1);
}
END_TEST

START_TEST(one_that_is_written_needs_no_second_wait) {
  uses[0] = HEDDLE_SLOT_ANY;
  region.traits = HEDDLE_NEVER_POLLS;
  start();
  expect_traffic(64, 1, 1, 1);
}
END_TEST

START_TEST(no_copy_queues_behind_a_kernel_that_polls) {
  uses[0] = HEDDLE_SLOT_ANY;
  start();
  expect_traffic(64, 1, 1, 2);
}
END_TEST

START_TEST(a_large_object_that_is_only_read_does_not_come_back) {
  start();
  expect_traffic(sizeof table, 1, 0, 1);
}
END_TEST

START_TEST(works_without_heddle_target) {
  start();
  target = GOMP_target_ext;
  long result = 1;
  launch(0, &result, 64);
  launch(1, &result, sizeof table);
  ck_assert_int_eq(result, 43);
}
END_TEST

static long shared_result = 100;
static pthread_t other_thread;

static void yield(void) { sched_yield(); }

static void *launch_often(void *result) {
  for (int i = 0; i < 3000; i++)
    launch(0, result, 64);
  return NULL;
}

/* Each maps the same table for itself. */
START_TEST(threads_launch_at_once) {
  enum { THREADS = 4 };
  start();
  pthread_t threads[THREADS];
  long results[THREADS] = {0};
  during_kernel = yield;
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, launch_often, &results[i]);
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    ck_assert_int_eq(results[i], 3000L * 21);
  }
}
END_TEST

/* The kernel of each launch reads a table that has changed by the next. */
static void launch_ahead(long *result, int count) {
  for (int i = 1; i <= count; i++) {
    table[1] = i;
    heddle_run_ahead(HEDDLE_NEXT_CONSTRUCT);
    launch(0, result, 64);
  }
}

static void start_quietly(void) {
  region.traits = HEDDLE_QUIET | HEDDLE_NEVER_POLLS;
  start();
  move(TO, &shared_result, sizeof shared_result);
  *calls = (struct stand_in_log){0};
}

static void *take_result(void *unused) {
  move(FROM, &shared_result, sizeof shared_result);
  return unused;
}

START_TEST(launches_that_run_ahead_keep_their_own_inputs) {
  start_quietly();
  launch_ahead(&shared_result, 4);
  ck_assert_int_eq(calls->waits, 0);
  heddle_catch_up(false);
  ck_assert_int_eq(calls->waits, 1);
  take_result(NULL);
  ck_assert_int_eq(shared_result, 100 + 3 * (1 + 2 + 3 + 4));
}
END_TEST

START_TEST(a_result_that_is_copied_back_is_waited_for) {
  start_quietly();
  long result = 0;
  launch_ahead(&result, 2);
  ck_assert_int_eq(result, 3 * (1 + 2));
}
END_TEST

START_TEST(another_thread_finishes_what_was_left) {
  start_quietly();
  launch_ahead(&shared_result, 2);
  pthread_create(&other_thread, NULL, take_result, NULL);
  pthread_join(other_thread, NULL);
  ck_assert_int_eq(shared_result, 100 + 3 * (1 + 2));
}
END_TEST

/* Each launch has its own parameters, whether or not it is in a graph. */
static long launch_scales(int count, int period) {
  long expected = 0;
  for (int i = 0; i < count; i++) {
    next_scale = i % period;
    expected += table[1] * next_scale;
    heddle_run_ahead(HEDDLE_NEXT_CONSTRUCT);
    launch(0, &shared_result, sizeof table);
  }
  return expected;
}

static _Atomic time_t stopped_at;

/* In place of the C library's, so that the host is as slow as a test says. */
int clock_gettime(clockid_t clock, struct timespec *now) {
  *now = (struct timespec){stopped_at, 0};
  return stopped_at ? 0 : (int)syscall(SYS_clock_gettime, clock, now);
}

static void start_replaying(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  stopped_at = now.tv_sec + 1; /* Check times the test by this clock too. */
  start_quietly();
  move(TO, table, sizeof table);
}

START_TEST(a_time_loop_becomes_graphs) {
  start_replaying();
  long expected = 100 + launch_scales(18 * 50, 6);
  take_result(NULL);
  ck_assert_int_eq(shared_result, expected);
  ck_assert_int_eq(calls->launches, 18 * 50);
  ck_assert_int_eq(calls->graph_launches, 50 - 4);
  ck_assert_int_eq(calls->graph_updates, 0);
}
END_TEST

START_TEST(a_graph_gets_the_parameters_that_have_changed) {
  start_replaying();
  long expected = 100;
  for (int step = 0; step < 100; step++) {
    expected += launch_scales(5 + (step % 7 == 0), 2 + step % 4);
    heddle_catch_up(false);
    ck_assert_int_eq(calls->unfinished, 0);
  }
  take_result(NULL);
  ck_assert_int_eq(shared_result, expected);
  ck_assert_int_gt(calls->graph_updates, 0);
}
END_TEST

START_TEST(what_is_held_back_starts_without_the_host) {
  start_replaying();
  launch_scales(16 * 10, 1);
  heddle_catch_up(false);
  launch_scales(3, 1);
  ck_assert_int_eq(calls->launches, 160);
  stopped_at++;
  for (int naps = 0; naps < 3000 && calls->launches < 163; naps++)
    usleep(1000);
  ck_assert_int_eq(calls->launches, 163);
}
END_TEST

START_TEST(launches_go_singly_if_there_can_be_no_graph) {
  setenv("STAND_IN_CUDA_FAIL", "cuGraphInstantiate_v2:2", true);
  start_replaying();
  long expected = 100 + launch_scales(500, 3);
  take_result(NULL);
  ck_assert_int_eq(shared_result, expected);
  ck_assert_int_eq(calls->graph_launches, 0);
  ck_assert_int_gt(calls->failures, 0);
}
END_TEST

static void *launch_ahead_often(void *result) {
  move(TO, result, sizeof(long));
  for (int i = 0; i < 3000; i++) {
    heddle_run_ahead(HEDDLE_NEXT_CONSTRUCT);
    launch(0, result, 64);
    heddle_catch_up(i % 100);
  }
  heddle_catch_up(false);
  move(FROM, result, sizeof(long));
  return NULL;
}

START_TEST(threads_take_turns_at_running_ahead) {
  start_quietly();
  long results[2] = {0};
  during_kernel = yield;
  pthread_create(&other_thread, NULL, launch_ahead_often, &results[0]);
  launch_ahead_often(&results[1]);
  pthread_join(other_thread, NULL);
  ck_assert(results[0] == 3000L * 21 && results[1] == 3000L * 21);
}
END_TEST

START_TEST(prefers_a_cubin_that_fits) {
  start();
  launch(0, &shared_result, 64);
  ck_assert_str_eq(calls->loaded, "cubin 90");
  codes[4].bytes = "too new";
  launch(1, &shared_result, 64);
  ck_assert_str_eq(calls->loaded, "ptx 89");
}
END_TEST

START_TEST(reserves_what_a_variant_needs) {
  variant.stack_bytes = 5000;
  variant.uses_heap = 1;
  geometry.cooperative = 1;
  geometry.shared_bytes = 100000;
  start();
  launch(0, &shared_result, 64);
  ck_assert_int_eq(shared_result, 121);
  ck_assert_int_eq(calls->cooperative_launches, 1);
  ck_assert_uint_eq(calls->limits[0], 5000);
  ck_assert_uint_eq(calls->limits[2], 256 << 20);
}
END_TEST

START_TEST(the_user_can_size_the_stack) {
  setenv("OMP_STACKSIZE_DEV", " 12 k", 1);
  start();
  launch(0, &shared_result, 64);
  ck_assert_uint_eq(calls->limits[0], 12 << 10);
}
END_TEST

START_TEST(large_copies_arrive_whole) {
  enum { BYTES = (21 << 20) + 13 };
  start();
  unsigned char *sent = malloc(BYTES), *received = calloc(BYTES + 1, 1);
  for (unsigned i = 0; i < BYTES; i++)
    sent[i] = i % 251;
  int host = omp_get_num_devices();
  void *memory = omp_target_alloc(BYTES, 1);
  omp_target_memcpy(memory, sent, BYTES, 0, 0, 1, host);
  ck_assert(memcmp(memory, sent, BYTES) == 0);
  omp_target_memcpy(received, memory, BYTES, 0, 0, host, 1);
  ck_assert(memcmp(received, sent, BYTES) == 0 && received[BYTES] == 0);
  free(sent);
  free(received);
}
END_TEST

/* CUDA's runtime would take it for the program's choice of device. */
START_TEST(a_thread_is_left_with_no_other_devices_context) {
  start();
  launch(1, &shared_result, 64);
  ck_assert_ptr_null(stand_in_context());
}
END_TEST

START_TEST(the_program_may_reset_the_device_before_it_ends) {
  start();
  launch(0, &shared_result, 64);
  stand_in_reset();
  ck_assert_int_eq(shared_result, 121);
}
END_TEST

int main(void) {
  return RUN_TESTS(
      "launch", a_reduction_over_present_data_copies_nothing,
      a_small_object_that_is_read_is_uploaded,
      one_that_is_written_needs_no_second_wait,
      no_copy_queues_behind_a_kernel_that_polls,
      a_large_object_that_is_only_read_does_not_come_back,
      works_without_heddle_target, threads_launch_at_once,
      launches_that_run_ahead_keep_their_own_inputs,
      a_result_that_is_copied_back_is_waited_for,
      another_thread_finishes_what_was_left, a_time_loop_becomes_graphs,
      a_graph_gets_the_parameters_that_have_changed,
      what_is_held_back_starts_without_the_host,
      launches_go_singly_if_there_can_be_no_graph,
      threads_take_turns_at_running_ahead, prefers_a_cubin_that_fits,
      reserves_what_a_variant_needs, the_user_can_size_the_stack,
      large_copies_arrive_whole, a_thread_is_left_with_no_other_devices_context,
      the_program_may_reset_the_device_before_it_ends);
}
