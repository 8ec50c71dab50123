// Copies and fills of every alignment, length and overlap; and atomics through
// a pointer that may lead to the stack.
#include "check.h"
#include <string.h>

enum { ROOM = 400, CASES = 9 * 9 * 5 };

static int work(int number) {
  _Alignas(16) unsigned char a[ROOM], b[ROOM];
  int to = number % 9 * 2, from = number / 9 % 9, size = number / 81 * 67;
  for (int i = 0; i < ROOM; i++)
    a[i] = b[ROOM - 1 - i] = (unsigned char)(i * 7 + number);
  memcpy(b + to, a + from, size);
  memmove(b + from * 4, b + to * 4, size);
  memset(a + to, number, size);
  memcpy(a, b, 131 + from);
  memset(b, 3, 129 + to);
  unsigned hash = 0;
  for (int i = 0; i < ROOM; i++)
    hash = hash * 31 + a[i] + 257 * b[i];
  return (int)(hash >> 1);
}

int main(void) {
  int hashes[CASES], total = 0, expected = 0;
#pragma omp target teams distribute parallel for map(total)
  for (int i = 0; i < CASES; i++) {
    CHECK_ON_DEVICE();
    hashes[i] = work(i);
    int own[4] = {0};
    int *count = i % 3 ? &own[i % 4] : &total;
#pragma omp atomic
    *count += 1;
#pragma omp atomic
    total += 2 * own[1];
  }
  for (int i = 0; i < CASES; i++) {
    CHECK_EQ(hashes[i], work(i));
    expected += i % 3 ? 2 * (i % 4 == 1) : 1;
  }
  CHECK_EQ(total, expected);
}
