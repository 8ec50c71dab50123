/* Leads to GCC's own omp.h, which heddle-gcc names, past another that the
   compiler would find first. */
#include HEDDLE_OMP_H
