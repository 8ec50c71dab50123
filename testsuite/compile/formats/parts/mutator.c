#include "mutator.h"

#include "arithmetic.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROOM = 1 << 16, MOST_CHANGES = 4, LONGEST_RUN = 32, SECONDS = 60 };

/* It outlives a process that a parser ends. */
static struct trial {
  long number, accepted;
  size_t size;
  char bytes[ROOM];
} sample, *trial;

static size_t below(size_t limit) { return limit ? random() % limit : 0; }

static void insert(size_t at, const char *bytes, size_t size) {
  size = smaller(size, ROOM - trial->size);
  memmove(trial->bytes + at + size, trial->bytes + at, trial->size - at);
  memcpy(trial->bytes + at, bytes, size);
  trial->size += size;
}

static void change(void) {
  static const uint64_t edges[] = {0, 1, INT32_MAX, UINT32_MAX, INT64_MAX, -8};
  static const char marks[] = "\"'\\ \n=,@-09";
  size_t at = below(trial->size), left = trial->size - at;
  size_t run = smaller(1 + below(LONGEST_RUN), left), from = below(sample.size);
  switch (below(8)) {
  case 0:
    trial->size = at;
    break;
  case 1:
    memmove(trial->bytes + at, trial->bytes + at + run, left - run);
    trial->size -= run;
    break;
  case 2:
    insert(at, sample.bytes + from, smaller(run, sample.size - from));
    break;
  case 3:
    insert(at, &marks[below(sizeof marks - 1)], 1);
    break;
  case 4:
  case 5:
    memcpy(trial->bytes + at / 4 * 4,
           &edges[below(sizeof edges / sizeof *edges)], smaller(left, 8));
    break;
  default:
    trial->bytes[at] ^= (char)(1 << below(8));
  }
}

static void try_until(long end, parser *parse) {
  for (; trial->number < end; trial->number++, trial->accepted++) {
    memcpy(trial->bytes, sample.bytes, trial->size = sample.size);
    srandom(trial->number);
    for (size_t n = trial->number ? 1 + below(MOST_CHANGES) : 0; n; n--)
      change();
    char *exact = memcpy(calloc(trial->size + 1, 1), trial->bytes, trial->size);
    alarm(SECONDS);
    parse(exact, trial->size);
    free(exact);
  }
  exit(0);
}

static int keep_mutant(int status) {
  FILE *file = fopen("mutant", "w");
  fwrite(trial->bytes, 1, trial->size, file);
  fclose(file);
  fprintf(stderr, "trial %ld ended with status %#x\n", trial->number, status);
  return 1;
}

int mutate_for(const struct target *targets, char **arguments) {
  while (strcmp(targets->name, arguments[0]) != 0)
    targets++;
  sample.size = fread(sample.bytes, 1, ROOM, fopen(arguments[1], "r"));
  long trials = strtol(arguments[2], NULL, 10);
  trial = mmap(NULL, sizeof *trial, PROT_READ | PROT_WRITE,
               MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (; trial->number < trials; trial->number++) {
    if (fork() == 0)
      try_until(trials, targets->parse);
    int status;
    wait(&status);
    bool is_refusal = WIFEXITED(status) && WEXITSTATUS(status) == 1;
    if (status && (!is_refusal || trial->number == 0))
      return keep_mutant(status);
  }
  fprintf(stderr, "%s: %ld of %ld returned\n", targets->name, trial->accepted,
          trials);
  return 0;
}
