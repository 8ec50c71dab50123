# Needs GCC 15 or later, and cuBLAS.
CUDA_HOME ?= $(dir $(realpath $(shell command -v nvcc)))..
CFLAGS = -O2 -fopenmp
CUBLAS = -L$(CUDA_HOME)/lib64 -Wl,-rpath,$(CUDA_HOME)/lib64 -Wl,--allow-shlib-undefined -lcublas

all: axpy axpy-fortran

axpy: axpy.c
	heddle-gcc $(CFLAGS) -isystem $(CUDA_HOME)/include $< -o $@ $(CUBLAS)

axpy-fortran: axpy.f90
	heddle-gfortran $(CFLAGS) $< -o $@ $(CUBLAS)
