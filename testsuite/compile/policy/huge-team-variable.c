// ERROR+2: a team's local variables take more than 2 GiB
int main(int count, char **arguments) {
#pragma omp target teams map(count)
  {
    char own[5L << 30];
#pragma omp parallel for
    for (int i = 0; i < count; i++)
      own[i] = 1;
    count = own[count / 2];
  }
}
