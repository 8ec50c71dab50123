// string.h, ctype.h and stdlib.h give the host's results.
// FLAGS: -D_GNU_SOURCE
// FLAGS[-O0]: -fno-builtin
// FLAGS[-O2]: -D_FORTIFY_SOURCE=2
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "check.h"

enum { WORDS = 12, WORD_BYTES = 32, ROOM = 96 };
typedef char word[WORD_BYTES];

#pragma omp declare target
static void mix(unsigned long *hash, long value) {
  *hash = (*hash ^ value) * 1099511628211u;
}

static void mix_bytes(unsigned long *hash, const char *bytes) {
  for (int i = 0; i < ROOM; i++)
    mix(hash, bytes[i]);
}

static long sign(int order) { return (order > 0) - (order < 0); }
static long place(const char *found, const char *start) {
  return found ? found - start : -1;
}

static void use_memory(unsigned long *hash, int to, int from) {
  _Alignas(16) char a[ROOM], b[ROOM];
  for (int size = 0; size < 40; size++) {
    for (int i = 0; i < ROOM; i++)
      a[i] = i * 7, b[i] = ~i;
    memcpy(b + to, a + from, size);
    mix(hash, sign(memcmp(b + to, a + from, size + 1)));
    memmove(a + to, a + from, size);
    memset(b + 48 + to, 0x80 + from, size % 32);
    mix(hash, place(memchr(a, 21 * to, size), a));
    mix_bytes(hash, a);
    mix_bytes(hash, b);
  }
}

static void use_strings(unsigned long *hash, const char *a, const char *b,
                        size_t limit) {
  char text[ROOM] = "", *end, *rest;
  long values[] = {strlen(a),
                   strnlen(a, limit),
                   sign(strcmp(a, b)),
                   sign(strncmp(a, b, limit)),
                   sign(strcasecmp(a, b)),
                   place(strchr(a, *b), a),
                   place(strrchr(a, *b), a),
                   place(strstr(a, b), a),
                   place(strpbrk(a, b), a),
                   strspn(a, b),
                   strcspn(a, b),
                   atoi(a)};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++)
    mix(hash, values[i]);
  mix(hash, strtol(a, &end, limit % 3 * 8));
  mix(hash, end - a);
  mix(hash, strtoul(a, NULL, 0));
  strncat(strcat(strcpy(text, a), b), a, limit);
  for (char *token = strtok_r(text, b, &rest); token;
       token = strtok_r(NULL, b, &rest))
    mix(hash, token - text);
  strncpy(text + 2, b, limit);
  mix_bytes(hash, text);
  char *copy = strdup(a);
  mix(hash, strcmp(copy, a));
  free(copy);
}

static void use_character(unsigned long *hash, int c) {
  int classes[] = {isalnum(c),   isalpha(c),  isblank(c), iscntrl(c),
                   isdigit(c),   isgraph(c),  islower(c), isprint(c),
                   ispunct(c),   isspace(c),  isupper(c), isxdigit(c),
                   (isalpha)(c), (ispunct)(c)};
  for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
    mix(hash, !classes[i]);
  mix(hash, tolower(c));
  mix(hash, toupper(c));
}

static int compare(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b;
}

static void use_numbers(unsigned long *hash, int count) {
  int items[WORDS * WORDS], key = 9;
  for (int i = 0; i < count; i++)
    items[i] = (i * 37 + count) % 50 - 20;
  qsort(items, count, sizeof *items, compare);
  for (int i = 0; i < count; i++)
    mix(hash, div(items[i], 7).rem + 10 * ldiv(items[i], -3).quot +
                  100 * labs(items[i]));
  mix(hash, bsearch(&key, items, count, sizeof *items, compare) != NULL);
}

static unsigned long use_all(const word *words, int n) {
  unsigned long hash = 0;
  use_memory(&hash, n / WORDS, n % WORDS);
  use_strings(&hash, words[n / WORDS], words[n % WORDS], n % 7);
  use_character(&hash, n - 1);
  use_numbers(&hash, n);
  return hash;
}
#pragma omp end declare target

int main(void) {
  static const word words[WORDS] = {
      "",          "a",     "abc",  "ABC", "ab,c;ab", ",;",
      "\xe9t\xe9", " -42x", "0x1F", "0x",  "0777",    "-99999999999999999999"};
  unsigned long hashes[WORDS * WORDS];
#pragma omp target teams distribute parallel for map(from : hashes)            \
    map(to : words)
  for (int n = 0; n < WORDS * WORDS; n++) {
    CHECK_ON_DEVICE();
    hashes[n] = use_all(words, n);
  }
  for (int n = 0; n < WORDS * WORDS; n++)
    CHECK_EQ(hashes[n], use_all(words, n));
}
