#include "classes.h"

#pragma omp declare target
Counter::Counter(int start) : count(start) {}
int Counter::next() { return count++; }
template long doubled(long);
int ticket_elsewhere() { return ticket(); }
#pragma omp end declare target
