# The omp_* routines, and the constructs that GCC expands into libgomp's calls.
RUNTIME_FILES += \
  runtime/openmp/affinity.c \
  runtime/openmp/allocator.c \
  runtime/openmp/ancestor.c \
  runtime/openmp/cancel.c \
  runtime/openmp/detach.c \
  runtime/openmp/errno.c \
  runtime/openmp/error.c \
  runtime/openmp/interop.c \
  runtime/openmp/lock.c \
  runtime/openmp/loop.c \
  runtime/openmp/loop-entries.c \
  runtime/openmp/openacc.c \
  runtime/openmp/ordered.c \
  runtime/openmp/routines.c \
  runtime/openmp/single.c \
  runtime/openmp/target.c \
  runtime/openmp/task.c \
  runtime/openmp/task-reduction.c
EXTRA_DIST += runtime/openmp/fortran.h runtime/openmp/loop.h \
  runtime/openmp/openmp.h runtime/openmp/state.h runtime/openmp/task.h
