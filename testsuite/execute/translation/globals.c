/* Initialised variables, link variables, and statics of the same name in two
 * units. */
// SOURCES: parts/globals-other.c
#include "parts/same.h"

#pragma omp declare target
struct node {
  const char *name;
  int *cell;
  int (*step)(int);
  unsigned low : 5;
  int high : 9;
  double _Complex z;
};

static int next(int x) { return x + 1; }
int cells[1000] = {[3] = 30, [10 ... 12] = 7};
static struct node nodes[] = {{"first", &cells[3], next, 17, -200, 1 + 2i},
                              {"second" + 3, cells + 11, 0, 1, 1, 0}};
static const int *literal = (const int[]){4, 5, 6};
static struct {
  short count;
  short items[];
} flexible = {2, {-8, 9}};
static union {
  char tag;
  long whole;
} either = {.whole = -2};
static int counter = 100;
extern int shared_total;
int other_count(void);
#pragma omp end declare target

static const float weights[] = {0.5F, 0.25F, 0.125F};
int linked[4] = {1, 2, 3, 4};
#pragma omp declare target link(linked)

static void add_to_linked(int amount) { linked[2] += amount; }

static int call_number(void) {
  static int calls = 10;
  return calls++;
}

static void initial_values(struct records *out, int one) {
  for (int i = 0; i < 2 * one; i++) {
    RECORD(nodes[i].name[1]);
    RECORD(*nodes[i].cell);
    RECORD(nodes[i].step ? nodes[i].step(5) : 0);
    RECORD(nodes[i].low);
    RECORD(nodes[i].high);
    RECORD_REAL(__imag__ nodes[i].z);
    RECORD(literal[i]);
    RECORD(flexible.items[i]);
    RECORD_REAL(weights[i]);
    RECORD(call_number());
    RECORD(counter++);
    RECORD(other_count());
    RECORD(shared_total);
  }
  RECORD(cells[999 * one]);
  RECORD(either.whole);
  RECORD(__func__[one]);
}

int main(void) {
  CHECK_SAME(initial_values);

  counter = 5;
#pragma omp target update to(counter)
#pragma omp target map(tofrom : linked)
  add_to_linked(counter++);
#pragma omp target update from(counter)
  CHECK_EQ(linked[2], 8);
  CHECK_EQ(counter, 6);
}
