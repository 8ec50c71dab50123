// -g gives line numbers, but not the target option that stops ptxas optimising.
// FLAGS: -g
// PTX: .target sm_{{[0-9]+$}}
// PTX: .loc {{[0-9]+}} [[@LINE+6]]
// PTX: .file {{.*}}lines.c"
int main(void) {
  static int squares[100];
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 100; i++)
    squares[i] = i * i;
}
