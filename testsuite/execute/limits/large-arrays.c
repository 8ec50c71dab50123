/* Arrays of more than 4 GiB, which only the device fills and reads. The
   emulator has small ones. */
// LEVELS: -O2
// ARGS[gpu]: 65600
// ARGS[emulator]: 80
#include "check.h"

#include <stdint.h>
#include <sys/mman.h>

/* Differs between places that are 2^32 apart. */
#define MARK(place, turn) ((uint8_t)((place) + ((long)(place) >> 32) + (turn)))

/* Each step checks the marks of the one before, and leaves its own. */
static void mark_bytes(uint8_t *bytes, int side) {
  long size = (long)side * side, right = 0;
#pragma omp target teams distribute parallel for
  for (long i = 0; i < size; i++)
    bytes[i] = MARK(i, 0);
#pragma omp target teams distribute parallel for collapse(2)
  for (int row = 0; row < side; row++)
    for (int column = 0; column < side; column++) {
      long i = (long)row * side + column;
      bytes[i] = MARK(i, bytes[i] == MARK(i, 0) ? 7 : 99);
    }
#pragma omp target teams distribute reduction(+ : right)
  for (int row = 0; row < side; row++) {
#pragma omp parallel for reduction(+ : right)
    for (long i = (long)row * side; i < (long)(row + 1) * side; i++)
      right += bytes[i] == MARK(i, 7);
  }
  CHECK_EQ(right, size);
#pragma omp target update from(bytes[size - 1 : 1])
  CHECK_EQ(bytes[size - 1], MARK(size - 1, 7));
}

/* An index fits an int, and its offset in bytes does not. */
static void number_words(int64_t *words, int rows, int columns) {
  long right = 0;
#pragma omp target teams distribute parallel for collapse(2)
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      words[row * columns + column] = row + column;
#pragma omp target teams distribute parallel for reduction(+ : right)
  for (int row = 0; row < rows; row++) {
    int64_t sum = 0;
    for (int column = 0; column < columns; column++)
      sum += words[row * columns + column];
    right += sum == (long)columns * row + (long)columns * (columns - 1) / 2;
  }
  CHECK_EQ(right, rows);
}

int main(int count, char **arguments) {
  int side = (int)strtol(arguments[count - 1], NULL, 10);
  size_t size = (size_t)side * side;
  uint8_t *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK(bytes != MAP_FAILED);
#pragma omp target data map(alloc : bytes[ : size])
  {
    mark_bytes(bytes, side);
    number_words((int64_t *)bytes, side / (int)sizeof(int64_t), side);
  }
}
