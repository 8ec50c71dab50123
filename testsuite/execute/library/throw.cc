// STATUS: 1
// OUTPUT: cannot throw C\+\+ exceptions, and .*throw\.cc:17 throws solver::Diverged: too large$
#include <stdexcept>

#include "check.h"

namespace solver {
struct Diverged : std::runtime_error {
  Diverged() : std::runtime_error("too large") {}
};
} // namespace solver

int main() {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 100; i++)
    if (i > 50 && !omp_is_initial_device())
      throw solver::Diverged();
}
