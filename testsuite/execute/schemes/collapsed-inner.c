// Collapsed inner loops find their indices, up to the longest that a team keeps
// and just beyond.
#include "check.h"

enum { MOST = 40000 };

struct box {
  int planes, rows, columns;
};

static const struct box boxes[] = {
    {1, 1, 1},     {1, 0, 9},     {1, 9, 0},     {2, -3, -4},   {1, 32768, 1},
    {1, 1, 32768}, {1, 2, 16384}, {1, 2, 16383}, {1, 1, 32767}, {1, 2, 16385},
    {1, 10922, 3}, {1, 181, 181}, {1, 127, 257}, {1, 4681, 7},  {31, 33, 32},
    {5, 7, 11},    {1, 2, 1024},  {3, 1, 683},   {32767, 1, 1}, {1, 15, 2049}};

enum { BOXES = sizeof boxes / sizeof *boxes };

static long found[BOXES][MOST];

static long code_of(long plane, long row, long column) {
  return plane << 40 | row << 20 | column;
}

static void fill_with_two(void) {
#pragma omp target teams distribute map(to : boxes) map(found)
  for (int b = 0; b < BOXES; b++) {
    int rows = boxes[b].rows, columns = boxes[b].columns;
#pragma omp parallel for collapse(2)
    for (int row = 0; row < rows; row++)
      for (int column = 0; column < columns; column++)
        found[b][row * columns + column] += code_of(0, row, column) + 1;
  }
}

static void fill_with_three(void) {
#pragma omp target teams distribute map(to : boxes) map(found)
  for (int b = 0; b < BOXES; b++) {
    long planes = boxes[b].planes, rows = boxes[b].rows;
    long columns = boxes[b].columns;
#pragma omp parallel for collapse(3)
    for (long plane = planes; plane > 0; plane--)
      for (long row = -rows; row < 0; row++)
        for (long twice = 0; twice < 2 * columns; twice += 2)
          found[b][((plane - 1) * rows + rows + row) * columns + twice / 2] +=
              code_of(plane - 1, rows + row, twice / 2) + 1;
  }
}

static void check_and_clear(int most_planes) {
  for (int b = 0; b < BOXES; b++) {
    long *next = found[b];
    for (int plane = 0; plane < boxes[b].planes && plane < most_planes; plane++)
      for (int row = 0; row < boxes[b].rows; row++)
        for (int column = 0; column < boxes[b].columns; column++)
          *next++ -= code_of(plane, row, column) + 1;
    for (int i = 0; i < MOST; i++)
      CHECK_EQ(found[b][i], 0);
  }
}

int main(void) {
  fill_with_two();
  check_and_clear(1);
  fill_with_three();
  check_and_clear(MOST);
}
