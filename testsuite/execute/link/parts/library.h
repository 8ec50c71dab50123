#pragma omp declare target
extern int factor;
extern int table[4];
int scale(int x);
int count_in_library(void);
#pragma omp end declare target

int sum_in_library(int n);
