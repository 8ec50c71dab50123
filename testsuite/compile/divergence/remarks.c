// FLAGS: -fopt-info-omp
#pragma omp declare target
int fib(int n) { // REMARK: 'fib' becomes a loop over an explicit stack
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

int gcd(int a, int b) { // REMARK: 'gcd' becomes a loop that needs no stack
  return b ? gcd(b, a % b) : a;
}

// REMARK+1: 'forks' keeps native calls: it uses OpenMP constructs
void forks(int n, int *cells) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    cells[i]++;
  if (n)
    forks(n / 2, cells);
}

// REMARK+1: 'large' keeps native calls: its variables are large
int large(int n, const int *above) {
  int row[200];
  for (int i = 0; i < 200; i++)
    row[i] = above[i] + i;
  return n ? large(n - 1, row) * row[n] : 1;
}
#pragma omp end declare target

int cells[200];

int main(void) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 200; i++)
    cells[i] = fib(i % 9); // REMARK: starts its next iteration without waiting
#pragma omp target
  forks(gcd(cells[9], large(cells[3], cells)), cells);
}
