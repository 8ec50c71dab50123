// FLAGS: -fheddle-recursion=explicit
#pragma omp declare target
// WARNING+1: explicit does not apply to 'rows': it has a variable-length array
int rows(int n, const int *above) {
  int row[n + 1];
  for (int i = 0; i <= n; i++)
    row[i] = above[i] + i;
  return n ? rows(n - 1, row) * row[n] : 1;
}
#pragma omp end declare target

int cells[9];

int main(int argc, char **argv) {
#pragma omp target
  cells[0] = rows(argc, cells);
  return !argv;
}
