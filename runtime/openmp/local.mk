# The omp_* routines, and the constructs that GCC expands into libgomp's calls.
RUNTIME_FILES += \
  runtime/openmp/lock.c \
  runtime/openmp/routines.c
EXTRA_DIST += runtime/openmp/fortran.h runtime/openmp/openmp.h \
  runtime/openmp/state.h
