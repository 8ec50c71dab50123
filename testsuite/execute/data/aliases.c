/* Ways to reach a small, freshly mapped object other than by its own name. */
#include "check.h"

struct holder {
  int *items;
};

static void through_a_second_pointer(void) {
  int x = 1, seen = 0, *p = &x;
#pragma omp target map(tofrom : x, p[ : 1], seen)
  {
    x += 5;
    seen = *p;
  }
  CHECK(x == 6 && seen == 6);
}

static void through_a_mapped_struct(int first) {
  int items[2000] = {0};
  struct holder holder = {items};
  items[first] = 10;
#pragma omp target map(to : holder) map(tofrom : holder.items[first : 2])
  holder.items[first + 1] = holder.items[first] + 1;
  CHECK_EQ(items[first + 1], 11);
  CHECK(holder.items == items);
}

static void through_a_present_struct(int first) {
  int items[2000] = {0};
  struct holder holder = {items};
  items[first] = 20;
#pragma omp target data map(to : holder)
#pragma omp target map(tofrom : holder.items[first : 2])
  holder.items[first + 1] = holder.items[first] + 1;
  CHECK_EQ(items[first + 1], 21);
}

static void through_a_struct_that_is_partly_mapped(void) {
  struct {
    char unmapped[10000];
    int in, out;
  } parts = {.in = 30};
#pragma omp target map(to : parts.in) map(from : parts.out)
  parts.out = parts.in + 1;
  CHECK_EQ(parts.out, 31);
}

int main(void) {
  through_a_second_pointer();
  for (int first = 0; first <= 1500; first += 1500) {
    through_a_mapped_struct(first);
    through_a_present_struct(first);
  }
  through_a_struct_that_is_partly_mapped();
}
