// The file that takes this function's address does not know its directive.
#pragma omp declare target
double halve(double x) { return x / 2; }
#pragma omp end declare target
