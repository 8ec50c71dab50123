/* CUDA's vprintf: a format and a buffer of packed arguments. */
#include "port.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

union argument {
  int32_t narrow;
  int64_t wide;
  double real;
  const char *text;
};

struct arguments {
  const char *bytes;
  size_t offset;
  int32_t count;
};

static union argument take(struct arguments *arguments, size_t size) {
  union argument value = {0};
  arguments->offset = (arguments->offset + size - 1) / size * size;
  memcpy(&value, arguments->bytes + arguments->offset, size);
  arguments->offset += size;
  arguments->count++;
  return value;
}

enum { LONGEST_CONVERSION = 32, LONGEST_NUMBER = 12 };

/* Copies the flags, width and precision, with the value of each star. */
static char *copy_options(char *out, const char *options, size_t length,
                          struct arguments *arguments) {
  for (size_t i = 0; i < length; i++) {
    if (options[i] != '*') {
      *out++ = options[i];
      continue;
    }
    int32_t value = take(arguments, sizeof value).narrow;
    if (value < 0 && i > 0 && options[i - 1] == '.')
      out--; /* A negative precision counts as none. */
    else
      out += sprintf(out, "%d", value);
  }
  return out;
}

/* Prints the conversion that START points to, and returns its end. */
static const char *convert(const char *start, struct arguments *arguments) {
  const char *size = start + 1 + strspn(start + 1, "-+ #0123456789.*");
  const char *letter = size + strspn(size, "hlLjzt");
  if (!*letter || !strchr("diouxXcaAeEfFgGsp", *letter) ||
      letter - start > LONGEST_CONVERSION) {
    putchar('%');
    return start + (start[1] == '%' ? 2 : 1);
  }
  char format[LONGEST_CONVERSION * LONGEST_NUMBER + 4];
  char *end = copy_options(format, start, size - start, arguments);
  bool is_integer = strchr("diouxX", *letter);
  bool is_wide = is_integer && size < letter && *size != 'h';
  const char *half = letter - size == 1 ? "h" : "hh";
  const char *modifier = is_integer && *size == 'h' ? half : "";
  sprintf(end, "%s%c", is_wide ? "l" : modifier, *letter);
  if (is_wide)
    printf(format, take(arguments, sizeof(int64_t)).wide);
  else if (is_integer || *letter == 'c')
    printf(format, take(arguments, sizeof(int32_t)).narrow);
  else if (*letter == 's' || *letter == 'p')
    printf(format, take(arguments, sizeof(char *)).text);
  else
    printf(format, take(arguments, sizeof(double)).real);
  return letter + 1;
}

/* Like CUDA's, it returns the number of arguments. */
int32_t heddle_port_print(const char *format, const void *arguments) {
  if (!format)
    return -1;
  struct arguments cursor = {.bytes = arguments};
  flockfile(stdout);
  while (*format) {
    size_t length = strcspn(format, "%");
    fwrite(format, 1, length, stdout);
    format += length;
    if (*format)
      format = convert(format, &cursor);
  }
  funlockfile(stdout);
  return cursor.count;
}
