# nvcc compiles the CUDA file, and Heddle compiles the rest and links.
CUDA_HOME ?= $(dir $(realpath $(shell command -v nvcc)))..
CFLAGS = -O2 -fopenmp

share: share.c kernel.o
	heddle-gcc $(CFLAGS) -isystem $(CUDA_HOME)/include $^ -o $@ \
	  -L$(CUDA_HOME)/lib64 -Wl,-rpath,$(CUDA_HOME)/lib64 -lcublas -lcudart -lstdc++

kernel.o: kernel.cu
	nvcc -arch=sm_75 -c $< -o $@
