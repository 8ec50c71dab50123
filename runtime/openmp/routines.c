/* The omp_* routines that ask about threads, teams and devices, or change an
   internal control variable. */
#include "runtime/openmp/fortran.h"
#include "runtime/openmp/openmp.h"
#include "runtime/stop.h"

INLINE struct icvs *icvs(void) { return &heddle_self()->region.icvs; }

/* Threads. */

GETTER(int32_t, omp_get_thread_num) {
  return (int32_t)heddle_self()->region.thread_number;
}

GETTER(int32_t, omp_get_num_threads) {
  return (int32_t)heddle_self()->region.thread_count;
}

/* Programs ask in a region of one thread how many the next can have. */
INLINE uint32_t team_capacity(const struct self *self) {
  return self->plan->has_no_fork ? self->plan->most_threads : self->team.size;
}

GETTER(int32_t, omp_get_thread_limit) {
  const struct self *self = heddle_self();
  return (int32_t)(thread_limit(self) ? thread_limit(self)
                                      : team_capacity(self));
}

/* The answer is the same inside a parallel region, where programs use it to
   size arrays that they index by thread number. */
GETTER(int32_t, omp_get_max_threads) {
  const struct self *self = heddle_self();
  return (int32_t)at_most(at_most(team_capacity(self), thread_limit(self)),
                          icvs()->num_threads ? icvs()->num_threads
                                              : heddle_device.threads);
}

SETTER(omp_set_num_threads, count) {
  icvs()->num_threads = count > 0 ? count : 1;
}

GETTER(int32_t, omp_get_num_procs) {
  return (int32_t)team_capacity(heddle_self());
}

GETTER(int32_t, omp_get_dynamic) { return icvs()->is_dynamic; }
SETTER(omp_set_dynamic, is_dynamic) { icvs()->is_dynamic = is_dynamic; }

/* Nesting. Only the outermost region can have several threads. */

GETTER(int32_t, omp_get_level) { return (int32_t)heddle_self()->region.level; }

GETTER(int32_t, omp_get_active_level) {
  return omp_get_level() > 0 && heddle_self()->outer_thread_count > 1;
}

GETTER(int32_t, omp_in_parallel) { return omp_get_active_level(); }

LOOKUP(omp_get_ancestor_thread_num, level) {
  if (level < 0 || level > omp_get_level())
    return -1;
  return level == 1 ? (int32_t)heddle_self()->outer_thread_number : 0;
}

LOOKUP(omp_get_team_size, level) {
  if (level < 0 || level > omp_get_level())
    return -1;
  return level == 1 ? (int32_t)heddle_self()->outer_thread_count : 1;
}

GETTER(int32_t, omp_get_supported_active_levels) { return 1; }
GETTER(int32_t, omp_get_max_active_levels) { return !icvs()->never_active; }

SETTER(omp_set_max_active_levels, levels) {
  if (levels >= 0)
    icvs()->never_active = levels == 0;
}

GETTER(int32_t, omp_get_nested) { return false; }

SETTER(omp_set_nested, is_nested) {
  if (is_nested)
    icvs()->never_active = false;
}

/* Schedules. */

void omp_set_schedule(uint32_t kind, int32_t chunk) {
  uint32_t plain = kind & ~SCHEDULE_MONOTONIC;
  if (plain < SCHEDULE_STATIC || plain > SCHEDULE_AUTO)
    return;
  icvs()->schedule = kind;
  icvs()->chunk = chunk > 0 ? chunk : 0;
}

void omp_set_schedule_(const uint32_t *kind, const int32_t *chunk) {
  omp_set_schedule(*kind, *chunk);
}

void omp_set_schedule_8_(const uint32_t *kind, const int64_t *chunk) {
  omp_set_schedule(*kind, clamp_to_int(*chunk));
}

void omp_get_schedule(uint32_t *kind, int32_t *chunk) {
  *kind = icvs()->schedule ? icvs()->schedule : SCHEDULE_DYNAMIC;
  bool is_static = (*kind & ~SCHEDULE_MONOTONIC) == SCHEDULE_STATIC;
  *chunk = icvs()->chunk || is_static ? icvs()->chunk : 1;
}

/* omp_lib has no name for the monotonic modifier. */
void omp_get_schedule_(uint32_t *kind, int32_t *chunk) {
  omp_get_schedule(kind, chunk);
  *kind &= ~SCHEDULE_MONOTONIC;
}

void omp_get_schedule_8_(uint32_t *kind, int64_t *chunk) {
  int32_t narrow;
  omp_get_schedule_(kind, &narrow);
  *chunk = narrow;
}

/* Teams. The host chooses their number and size, so 0 stands for unset. */

GETTER(int32_t, omp_get_team_num) {
  return (int32_t)heddle_self()->team_number;
}

GETTER(int32_t, omp_get_num_teams) {
  return (int32_t)heddle_self()->team_count;
}

GETTER(int32_t, omp_get_max_teams) { return (int32_t)heddle_device.teams; }
GETTER(int32_t, omp_get_teams_thread_limit) {
  return (int32_t)heddle_device.teams_thread_limit;
}

SETTER(omp_set_num_teams, count) {
  if (count >= 0)
    heddle_device.stop->teams = heddle_device.teams = count;
}

SETTER(omp_set_teams_thread_limit, limit) {
  if (limit >= 0)
    heddle_device.stop->teams_thread_limit = heddle_device.teams_thread_limit =
        limit;
}

/* Tasks. */

GETTER(int32_t, omp_in_explicit_task) { return own_work()->task.depth > 0; }
GETTER(int32_t, omp_in_final) { return own_work()->task.is_final; }
GETTER(int32_t, omp_get_max_task_priority) {
  return heddle_device.max_task_priority;
}
GETTER(int32_t, omp_get_cancellation) {
  return (int32_t)heddle_device.cancellation;
}

/* Devices. */

GETTER(int32_t, omp_is_initial_device) { return false; }
GETTER(int32_t, omp_get_device_num) { return heddle_device.number; }
GETTER(int32_t, omp_get_num_devices) { return heddle_device.count; }
GETTER(int32_t, omp_get_initial_device) { return heddle_device.count; }

/* A device cannot offload, so it has no other device to choose. */
GETTER(int32_t, omp_get_default_device) { return heddle_device.number; }
SETTER(omp_set_default_device, device) { (void)device; }

/* Threads are not bound, and there are no places. */

GETTER(int32_t, omp_get_proc_bind) { return false; }
GETTER(int32_t, omp_get_num_places) { return 0; }
GETTER(int32_t, omp_get_place_num) { return -1; }
GETTER(int32_t, omp_get_partition_num_places) { return 0; }

LOOKUP(omp_get_place_num_procs, place) {
  (void)place;
  return 0;
}

void omp_get_place_proc_ids(UNUSED int32_t place, UNUSED void *ids) {}
void omp_get_place_proc_ids_(UNUSED const void *place, UNUSED void *ids) {}
void omp_get_place_proc_ids_8_(UNUSED const void *place, UNUSED void *ids) {}
void omp_get_partition_place_nums(UNUSED void *places) {}
void omp_get_partition_place_nums_(UNUSED void *places) {}
void omp_get_partition_place_nums_8_(UNUSED void *places) {}

/* Time. */

GETTER(double, omp_get_wtime) {
  return (double)heddle_port_nanoseconds() * 1e-9;
}

/* The timer's step on GPUs before Hopper. */
GETTER(double, omp_get_wtick) { return 1e-6; }
