// Every iteration of a collapsed loop runs once, on a line or on tiles.
// TRACE[emulator]: block=[0-9]+x([2-9]|[0-9]{2,})x
// TRACE-NOT: scheme=[^f]
#include "check.h"

enum { MOST = 1 << 19 };
static int visits[MOST];

static void one(const int *n) {
  int a = n[0];
#pragma omp target teams distribute parallel for
  for (int i = a - 1; i >= 0; i--)
    visits[i] += i + 1;
}

static void two(const int *n) {
  int a = n[0], b = n[1];
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < a; i++)
    for (int j = 5; j < 5 + 3 * b; j += 3) {
      int at = i * b + (j - 5) / 3;
      visits[at] += at + 1;
    }
}

static void three(const int *n) {
  long a = n[0], b = n[1], c = n[2];
#pragma omp target teams distribute parallel for collapse(3)
  for (long i = 0; i < a; i++)
    for (unsigned j = b; j > 0; j--)
      for (short k = 0; k < c; k++) {
        long at = (i * b + j - 1) * c + k;
        visits[at] += at + 1;
      }
}

static void four(const int *n) {
  int a = n[0], b = n[1], c = n[2], d = n[3];
#pragma omp target teams distribute parallel for simd collapse(4)
  for (int i = 0; i < a; i++)
    for (int j = 0; j < b; j++)
      for (int k = 0; k < c; k++)
        for (int l = 0; l < d; l++) {
          int at = ((i * b + j) * c + k) * d + l;
          visits[at] += at + 1;
        }
}

static void five(const int *n) {
  int a = n[0], b = n[1], c = n[2], d = n[3], e = n[4];
#pragma omp target teams distribute parallel for collapse(5)
  for (int i = 0; i < a; i++)
    for (int j = 0; j < b; j++)
      for (int k = 0; k < c; k++)
        for (int l = 0; l < d; l++)
          for (int m = 0; m < e; m++) {
            int at = (((i * b + j) * c + k) * d + l) * e + m;
            visits[at] += at + 1;
          }
}

/* The largest of each depth is tiled on a GPU too. Ends at a negative count. */
static const int shapes[][6] = {{0, -1},
                                {1, -1},
                                {255, -1},
                                {1025, -1},
                                {20001, -1},
                                {0, 9, -1},
                                {9, 0, -1},
                                {1, 1, -1},
                                {7, 33, -1},
                                {5000, 2, -1},
                                {127, 61, -1},
                                {3, 4000, -1},
                                {470, 301, -1},
                                {4, 0, 4, -1},
                                {2, 3, 5, -1},
                                {31, 15, 63, -1},
                                {63, 1, 120, -1},
                                {61, 39, 60, -1},
                                {2, 3, 0, 2, -1},
                                {3, 2, 5, 7, -1},
                                {5, 6, 8, 62, -1},
                                {0, 1, 2, 3, 4, -1},
                                {2, 3, 2, 5, 3, -1},
                                {3, 4, 5, 4, 30, -1}};

int main(void) {
  void (*const nests[])(const int *) = {one, two, three, four, five};
  for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
    int depth = 0, total = 1;
    while (shapes[s][depth] >= 0)
      total *= shapes[s][depth++];
    nests[depth - 1](shapes[s]);
    for (int i = 0; i < MOST; i++) {
      CHECK_EQ(visits[i], i < total ? i + 1 : 0);
      visits[i] = 0;
    }
  }
}
