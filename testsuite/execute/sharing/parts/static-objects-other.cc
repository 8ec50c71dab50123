#include "static-objects.h"

#pragma omp declare target
Tracer::Tracer() : number(++constructed), self(this) {}
#pragma omp end declare target
