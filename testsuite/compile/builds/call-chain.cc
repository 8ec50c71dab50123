// Device functions need no "declare target", and an error shows the way to one
// that is missing.
// FLAGS: -Wl,--unresolved-symbols=ignore-all
int elsewhere(int);

template <class T> T inner(T value) {
  return elsewhere(value); // ERROR: 'elsewhere.*no device definition
}

int main() {
  int x = 1;
  // NOTE+1: reached from this target region
#pragma omp target map(x)
  x = inner(x); // NOTE: called from here
  return x;
}
