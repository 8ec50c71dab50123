#include "templates.h"

long sum_in_other_file(int n) {
  return sum_of_squares<long>(n) + sum_of_squares<int>(n);
}
