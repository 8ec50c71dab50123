/* The functions of libgomp that the run-time library defines too. The link step
   binds a program's calls of them to the library, by the linker's --wrap, so it
   does not matter which of the two a process has loaded first. */
#ifndef HEDDLE_WRAPPED_H
#define HEDDLE_WRAPPED_H

/* clang-format off */
/* A program that calls one of these needs the library, even with no region. */
#define DEVICE_FUNCTIONS(EACH) \
  EACH(GOMP_interop) \
  EACH(GOMP_target_data_ext) \
  EACH(GOMP_target_end_data) \
  EACH(GOMP_target_enter_exit_data) \
  EACH(GOMP_target_update_ext) \
  EACH(acc_get_default_async) \
  EACH(acc_set_default_async) \
  EACH(omp_get_device_from_uid) \
  EACH(omp_get_device_from_uid_) \
  EACH(omp_get_device_num) \
  EACH(omp_get_device_num_) \
  EACH(omp_get_initial_device) \
  EACH(omp_get_initial_device_) \
  EACH(omp_get_interop_int) \
  EACH(omp_get_interop_ptr) \
  EACH(omp_get_interop_str) \
  EACH(omp_get_interop_str_) \
  EACH(omp_get_interop_type_desc) \
  EACH(omp_get_interop_type_desc_) \
  EACH(omp_get_mapped_ptr) \
  EACH(omp_get_num_devices) \
  EACH(omp_get_num_devices_) \
  EACH(omp_get_uid_from_device) \
  EACH(omp_get_uid_from_device_) \
  EACH(omp_get_uid_from_device_8_) \
  EACH(omp_target_alloc) \
  EACH(omp_target_associate_ptr) \
  EACH(omp_target_disassociate_ptr) \
  EACH(omp_target_free) \
  EACH(omp_target_is_accessible) \
  EACH(omp_target_is_present) \
  EACH(omp_target_memcpy) \
  EACH(omp_target_memcpy_async) \
  EACH(omp_target_memcpy_rect) \
  EACH(omp_target_memcpy_rect_async) \
  EACH(omp_target_memset) \
  EACH(omp_target_memset_async)

#define OTHER_FUNCTIONS(EACH) \
  EACH(GOMP_alloc) \
  EACH(GOMP_barrier) \
  EACH(GOMP_free) \
  EACH(GOMP_loop_end) \
  EACH(GOMP_sections_end) \
  EACH(GOMP_target_ext) \
  EACH(GOMP_task) \
  EACH(GOMP_taskgroup_end) \
  EACH(GOMP_taskloop) \
  EACH(GOMP_taskloop_ull) \
  EACH(GOMP_taskwait) \
  EACH(GOMP_taskwait_depend) \
  EACH(GOMP_taskwait_depend_nowait) \
  EACH(GOMP_teams_reg) \
  EACH(omp_aligned_alloc) \
  EACH(omp_aligned_calloc) \
  EACH(omp_alloc) \
  EACH(omp_calloc) \
  EACH(omp_free) \
  EACH(omp_get_default_device) \
  EACH(omp_get_default_device_) \
  EACH(omp_pause_resource) \
  EACH(omp_pause_resource_) \
  EACH(omp_realloc) \
  EACH(omp_set_default_device) \
  EACH(omp_set_default_device_) \
  EACH(omp_set_default_device_8_)

/* OpenACC's routines, with the names that Fortran has for them. */
#define WITH_FORTRAN(EACH, name) EACH(name) EACH(name##_h_)
#define WITH_SIZES(EACH, name) \
  EACH(name) EACH(name##_32_h_) EACH(name##_64_h_) EACH(name##_array_h_)
#define WITH_ASYNC(EACH, name) \
  WITH_SIZES(EACH, name) WITH_SIZES(EACH, name##_async)
#define OPENACC_FUNCTIONS(EACH) \
  EACH(GOACC_wait) \
  EACH(acc_async_wait) \
  EACH(acc_async_wait_all) \
  EACH(acc_attach) \
  EACH(acc_attach_async) \
  EACH(acc_detach) \
  EACH(acc_detach_async) \
  EACH(acc_detach_finalize) \
  EACH(acc_detach_finalize_async) \
  EACH(acc_deviceptr) \
  EACH(acc_free) \
  EACH(acc_get_cuda_stream) \
  EACH(acc_get_current_cuda_context) \
  EACH(acc_get_current_cuda_device) \
  EACH(acc_hostptr) \
  EACH(acc_malloc) \
  EACH(acc_map_data) \
  EACH(acc_memcpy_device) \
  EACH(acc_memcpy_device_async) \
  EACH(acc_memcpy_from_device) \
  EACH(acc_memcpy_from_device_async) \
  EACH(acc_memcpy_to_device) \
  EACH(acc_memcpy_to_device_async) \
  EACH(acc_pcopyin) \
  EACH(acc_pcreate) \
  EACH(acc_set_cuda_stream) \
  EACH(acc_unmap_data) \
  WITH_FORTRAN(EACH, acc_async_test) \
  WITH_FORTRAN(EACH, acc_async_test_all) \
  WITH_FORTRAN(EACH, acc_get_device_num) \
  WITH_FORTRAN(EACH, acc_get_device_type) \
  WITH_FORTRAN(EACH, acc_get_num_devices) \
  WITH_FORTRAN(EACH, acc_get_property) \
  WITH_FORTRAN(EACH, acc_get_property_string) \
  WITH_FORTRAN(EACH, acc_init) \
  WITH_FORTRAN(EACH, acc_set_device_num) \
  WITH_FORTRAN(EACH, acc_set_device_type) \
  WITH_FORTRAN(EACH, acc_shutdown) \
  WITH_FORTRAN(EACH, acc_wait) \
  WITH_FORTRAN(EACH, acc_wait_all) \
  WITH_FORTRAN(EACH, acc_wait_all_async) \
  WITH_FORTRAN(EACH, acc_wait_async) \
  WITH_SIZES(EACH, acc_is_present) \
  WITH_ASYNC(EACH, acc_copyin) \
  WITH_ASYNC(EACH, acc_copyout) \
  WITH_ASYNC(EACH, acc_copyout_finalize) \
  WITH_ASYNC(EACH, acc_create) \
  WITH_ASYNC(EACH, acc_delete) \
  WITH_ASYNC(EACH, acc_delete_finalize) \
  WITH_ASYNC(EACH, acc_present_or_copyin) \
  WITH_ASYNC(EACH, acc_present_or_create) \
  WITH_ASYNC(EACH, acc_update_device) \
  WITH_ASYNC(EACH, acc_update_self)

#define ROUTINES_SECTION ".heddle.routines"

#define WRAP_OPTION(name) "--wrap=" #name,
#define WRAP_OPTIONS DEVICE_FUNCTIONS(WRAP_OPTION) OTHER_FUNCTIONS(WRAP_OPTION)
/* clang-format on */

#endif
