// PTX has no atomics on a thread's stack, so a pointer that may lead there is
// tested first.
// PTX: isspacep.local
// PTX: atom
// PTX-NOT: atom{{.*}}.local
int main(void) {
  int total = 0;
#pragma omp target teams distribute parallel for map(total)
  for (int i = 0; i < 64; i++) {
    int own[4] = {0};
    int *count = i % 3 ? &own[i % 4] : &total;
#pragma omp atomic
    *count += 1;
#pragma omp atomic
    total += own[1];
  }
}
