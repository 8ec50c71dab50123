#include "classes.h"

#pragma omp declare target
Counter::Counter(int start) : count(start) {}
int Counter::next() { return count++; }
int Skipper::next() { return count += 2; }
template long doubled(long);
int ticket_elsewhere() { return ticket(); }
#pragma omp end declare target
