#include <cstdio>
#include <omp.h>

#pragma omp declare target
extern int constructed;

struct Tracer {
  Tracer();
  ~Tracer() {
    if (!omp_is_initial_device())
      std::printf("device destroys %d\n", number);
  }
  int number;
  Tracer *self;
};

inline Tracer everywhere;
#pragma omp end declare target
