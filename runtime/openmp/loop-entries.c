/* libgomp's many names for starting and continuing a loop. Those with "ull"
   are for unsigned 64-bit variables. A doacross loop counts from 0. */
#include "runtime/openmp/loop.h"

/* A null START means that GCC deals out the iterations itself. */
INLINE bool begin(uint64_t lower, uint64_t step, uint64_t count,
                  uint64_t schedule, uint64_t chunk, uint64_t *start,
                  uint64_t *end, struct needs needs) {
  heddle_deal(lower, step, count, schedule, chunk, &needs);
  return !start || heddle_deal_next(start, end);
}

#define BOUNDS uint64_t *start, uint64_t *end
#define EXTRAS struct reductions *reductions, void **memory
#define SIGNED_SPACE() int64_t lower, int64_t upper, int64_t step
#define UNSIGNED_SPACE()                                                       \
  gcc_bool is_up, uint64_t lower, uint64_t upper, uint64_t step
#define NEST_SPACE() uint32_t dimensions, const uint64_t *counts
#define SIGNED_TRIPS() lower, step, signed_trips(lower, upper, step)
#define UNSIGNED_TRIPS() lower, step, unsigned_trips(is_up, lower, upper, step)
#define NEST_TRIPS() 0, 1, counts[0]

/* The starts of one family: SPACE is their first parameters, TRIPS what those
   come to, and the rest their needs. */
#define CHUNKED_START(name, schedule, SPACE, TRIPS, ...)                       \
  gcc_bool name##_start(SPACE(), uint64_t chunk, BOUNDS) {                     \
    return begin(TRIPS(), schedule, chunk, start, end,                         \
                 (struct needs){__VA_ARGS__});                                 \
  }

#define RUNTIME_START(name, SPACE, TRIPS, ...)                                 \
  gcc_bool name##_start(SPACE(), BOUNDS) {                                     \
    return begin(TRIPS(), SCHEDULE_RUNTIME, 0, start, end,                     \
                 (struct needs){__VA_ARGS__});                                 \
  }

#define STARTS(family, SPACE, TRIPS, ...)                                      \
  CHUNKED_START(family##_static, SCHEDULE_STATIC, SPACE, TRIPS, __VA_ARGS__)   \
  CHUNKED_START(family##_dynamic, SCHEDULE_DYNAMIC, SPACE, TRIPS, __VA_ARGS__) \
  CHUNKED_START(family##_guided, SCHEDULE_GUIDED, SPACE, TRIPS, __VA_ARGS__)   \
  RUNTIME_START(family##_runtime, SPACE, TRIPS, __VA_ARGS__)                   \
  gcc_bool family##_start(SPACE(), uint64_t schedule, uint64_t chunk, BOUNDS,  \
                          EXTRAS) {                                            \
    return begin(TRIPS(), schedule, chunk, start, end,                         \
                 (struct needs){.reductions = reductions,                      \
                                .memory = memory,                              \
                                __VA_ARGS__});                                 \
  }

#define NEXT(name, is_ordered)                                                 \
  gcc_bool name##_next(BOUNDS) {                                               \
    if (is_ordered)                                                            \
      heddle_pass_turn();                                                      \
    return heddle_deal_next(start, end);                                       \
  }

#define NEXTS(family, is_ordered)                                              \
  NEXT(family##_static, is_ordered)                                            \
  NEXT(family##_dynamic, is_ordered)                                           \
  NEXT(family##_guided, is_ordered)                                            \
  NEXT(family##_runtime, is_ordered)

#define ENTRIES(loop, SPACE, TRIPS)                                            \
  STARTS(loop, SPACE, TRIPS, .is_ordered = false)                              \
  NEXTS(loop, false)                                                           \
  STARTS(loop##_ordered, SPACE, TRIPS, .is_ordered = true)                     \
  NEXTS(loop##_ordered, true)                                                  \
  STARTS(loop##_doacross, NEST_SPACE, NEST_TRIPS, .dimensions = dimensions,    \
         .counts = counts)                                                     \
  CHUNKED_START(loop##_nonmonotonic_dynamic, SCHEDULE_DYNAMIC, SPACE, TRIPS,   \
                0)                                                             \
  CHUNKED_START(loop##_nonmonotonic_guided, SCHEDULE_GUIDED, SPACE, TRIPS, 0)  \
  RUNTIME_START(loop##_nonmonotonic_runtime, SPACE, TRIPS, 0)                  \
  RUNTIME_START(loop##_maybe_nonmonotonic_runtime, SPACE, TRIPS, 0)            \
  NEXT(loop##_nonmonotonic_dynamic, false)                                     \
  NEXT(loop##_nonmonotonic_guided, false)                                      \
  NEXT(loop##_nonmonotonic_runtime, false)                                     \
  NEXT(loop##_maybe_nonmonotonic_runtime, false)

ENTRIES(GOMP_loop, SIGNED_SPACE, SIGNED_TRIPS)
ENTRIES(GOMP_loop_ull, UNSIGNED_SPACE, UNSIGNED_TRIPS)
