/* The functions of libgomp whose calls the link step sends to the libgomp
   plugin, by the linker's --wrap. Programs import them, so none may go. */
#ifndef HEDDLE_WRAPPED_H
#define HEDDLE_WRAPPED_H

/* clang-format off */
#define DATA_MOTIONS(EACH) \
  EACH(GOMP_target_enter_exit_data) \
  EACH(GOMP_target_update_ext)

/* Those that make tasks or wait for them. */
#define TASK_FUNCTIONS(EACH) \
  EACH(GOMP_barrier) \
  EACH(GOMP_loop_end) \
  EACH(GOMP_sections_end) \
  EACH(GOMP_task) \
  EACH(GOMP_taskgroup_end) \
  EACH(GOMP_taskloop) \
  EACH(GOMP_taskloop_ull) \
  EACH(GOMP_taskwait) \
  EACH(GOMP_taskwait_depend) \
  EACH(GOMP_taskwait_depend_nowait) \
  EACH(GOMP_teams_reg)

#define WRAP_OPTION(name) "--wrap=" #name,
#define WRAP_OPTIONS \
  DATA_MOTIONS(WRAP_OPTION) TASK_FUNCTIONS(WRAP_OPTION) \
  "--wrap=GOMP_target_data_ext", "--wrap=GOMP_target_end_data", \
  "--wrap=omp_target_associate_ptr"
/* clang-format on */

#endif
