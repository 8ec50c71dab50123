/* A device call to a function that has only a host definition. */
// SOURCES: parts/host-only.c
int host_only(int);

int main(void) {
  int result = 0;
#pragma omp target map(from : result)
  result = host_only(1); // ERROR: host_only
  return result;
}
