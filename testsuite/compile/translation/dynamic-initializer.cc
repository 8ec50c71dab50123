// An initialiser that the device cannot run is left to the host, with a
// warning.
#include <cstdlib>

#pragma omp declare target
// WARNING+1: initializer of .late. runs on the host alone.* lacks .getenv.
bool late = std::getenv("LATE") != nullptr;
// WARNING+1: initializer of .later. runs on the host alone.* the value of .late.
int later = late ? 2 : 3;
#pragma omp end declare target

int main() {
#pragma omp target update to(late, later)
#pragma omp target
  later += late;
}
