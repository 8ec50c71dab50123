/* Recursive functions, each called by many threads with arguments of their own.
   Prints "CASE MICROSECONDS" for each, after checking it against the host. */
#include "measure.h"

#pragma omp declare target
static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

static int binomial(int n, int k) {
  return k == 0 || k == n ? 1 : binomial(n - 1, k - 1) + binomial(n - 1, k);
}

static int tak(int x, int y, int z) {
  return y < x ? tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) : z;
}

enum { QUEENS = 12, BOARD = (1 << QUEENS) - 1 };

/* The masks are the squares of this row that earlier queens attack. */
static int queens(unsigned down, unsigned left, unsigned right) {
  if (down == BOARD)
    return 1;
  int count = 0;
  for (unsigned free = BOARD & ~(down | left | right); free; free &= free - 1) {
    unsigned square = free & -free;
    count += queens(down | square, (left | square) << 1, (right | square) >> 1);
  }
  return count;
}

/* Completes a board whose first four queens come from SEED. */
static int queens_from(unsigned seed) {
  unsigned down = 0, left = 0, right = 0;
  for (int row = 0; row < 4; row++) {
    unsigned square = 1u << mix(seed * 4 + row) % QUEENS;
    while (square & (down | left | right))
      square = square << 1 & BOARD ? square << 1 : row == 3 ? 0 : 1;
    down |= square, left = (left | square) << 1, right = (right | square) >> 1;
    if (!square)
      return 0;
  }
  return queens(down, left, right);
}

enum { VERTICES = 9, COLOURS = 3 };

/* Counts the colourings of a graph, given each vertex's earlier neighbours. */
static int colourings(const unsigned *neighbours, char *colour, int vertex) {
  if (vertex == VERTICES)
    return 1;
  int count = 0;
  for (int next = 0; next < COLOURS; next++) {
    int clashes = 0;
    for (int other = 0; other < vertex && !clashes; other++)
      clashes = neighbours[vertex] >> other & 1 && colour[other] == next;
    if (clashes)
      continue;
    colour[vertex] = (char)next;
    count += colourings(neighbours, colour, vertex + 1);
  }
  return count;
}

/* The same, where each level has its own table of the colours that are left. */
static int choices(const unsigned *neighbours, const int *left, int vertex) {
  if (vertex < 0)
    return 1;
  int count = 0;
  for (int next = 0; next < COLOURS; next++) {
    if (!(left[vertex] >> next & 1))
      continue;
    int rest[VERTICES];
    for (int other = 0; other < vertex; other++)
      rest[other] = left[other] & ~((neighbours[vertex] >> other & 1) << next);
    count += choices(neighbours, rest, vertex - 1);
  }
  return count;
}

static int colour_graph(unsigned seed, int copies) {
  unsigned neighbours[VERTICES];
  char colour[VERTICES];
  int left[VERTICES];
  for (int v = 0; v < VERTICES; v++) {
    neighbours[v] = mix(seed * 32 + v) & mix(seed * 32 + 16 + v);
    left[v] = (1 << COLOURS) - 1;
  }
  return copies ? choices(neighbours, left, VERTICES - 1)
                : colourings(neighbours, colour, 0);
}

/* In fixed point, so that the host gets the same answers. */
enum { POINT = 13, LONGEST_ORBIT = 64, TILE = 32 };

static int dwell(int cx, int cy) {
  int x = 0, y = 0, steps = 0;
  for (; steps < LONGEST_ORBIT && abs(x) + abs(y) < 2 << POINT; steps++) {
    int next = ((x * x - y * y) >> POINT) + cx;
    y = (x * y >> (POINT - 1)) + cy;
    x = next;
  }
  return steps;
}

/* Sums the dwell over a square, and divides it where its corners differ. */
static int mandelbrot(int x, int y, int side) {
  int corner = dwell(x, y), half = side / 2;
  if (side == 1 ||
      (corner == dwell(x + side, y) && corner == dwell(x, y + side) &&
       corner == dwell(x + side, y + side)))
    return corner * side * side;
  return mandelbrot(x, y, half) + mandelbrot(x + half, y, half) +
         mandelbrot(x, y + half, half) + mandelbrot(x + half, y + half, half);
}

/* One call a level, with work on the way back. */
static unsigned chain(unsigned seed, int length) {
  return length ? mix(chain(mix(seed), length - 1) + seed) : seed;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  read_size(argc, argv);
  MEASURE("fib", fib(12 + mix(i) % 9));
  MEASURE("fib-uniform", fib(12 + mix(i / SIDE) % 9));
  MEASURE("binomial", binomial(15, mix(i) % 16));
  MEASURE("binomial-uniform", binomial(15, mix(i / SIDE) % 16));
  MEASURE("tak", tak(8 + mix(i) % 4, 4 + mix(~i) % 3, i % 3));
  MEASURE("tak-uniform", tak(8 + i / SIDE % 4, 5, i / SIDE % 3));
  MEASURE("n-queens", queens_from(i));
  MEASURE("colouring", colour_graph(i, 0));
  MEASURE("colouring-copies", colour_graph(i, 1));
  MEASURE("mandelbrot", mandelbrot((i % SIDE - SIDE * 3 / 4) * TILE,
                                   (i / SIDE - SIDE / 2) * TILE, TILE));
  MEASURE("chain", chain(i, 50 + mix(i) % 100));
  MEASURE("chain-uniform", chain(i, 100));
}
