# Open MPI's wrapper runs the compiler that OMPI_CC names.
export OMPI_CC = heddle-gcc
CFLAGS = -O2 -fopenmp

nbody: nbody.c
	mpicc $(CFLAGS) $^ -o $@ -lm
