#pragma omp declare target
static int counter = 7;
int shared_total = 1000;

int other_count(void) {
  shared_total += counter;
  return counter++;
}
#pragma omp end declare target
