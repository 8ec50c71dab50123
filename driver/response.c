#include "response.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum { DEEPEST_NESTING = 64 };

/* As in libiberty, a backslash escapes inside either kind of quotes too. */
static char *parse_word(const char **cursor) {
  struct bytes word;
  FILE *stream = open_text(&word);
  const char *c = *cursor;
  for (char quote = 0; *c && (quote || !isspace((unsigned char)*c)); c++) {
    if (*c == '\\') {
      if (c[1])
        fputc(*++c, stream);
    } else if (*c == quote) {
      quote = 0;
    } else if (!quote && (*c == '"' || *c == '\'')) {
      quote = *c;
    } else {
      fputc(*c, stream);
    }
  }
  fclose(stream);
  *cursor = c;
  return word.data;
}

struct list parse_response(const char *text) {
  struct list words = {0};
  while (*text) {
    if (isspace((unsigned char)*text))
      text++;
    else
      APPEND(&words, parse_word(&text));
  }
  return words;
}

char *print_response(const char *const *arguments) {
  struct bytes text;
  FILE *stream = open_text(&text);
  for (; arguments && *arguments; arguments++) {
    fputc('"', stream);
    for (const char *c = *arguments; *c; c++) {
      if (*c == '"' || *c == '\\')
        fputc('\\', stream);
      fputc(*c, stream);
    }
    fputs("\"\n", stream);
  }
  fclose(stream);
  return text.data;
}

static bool expand(const char *const *arguments, int depth, struct list *out) {
  bool expanded = false;
  for (; arguments && *arguments; arguments++) {
    const char *path = after(*arguments, "@");
    const char *text = path ? read_file(path).data : NULL;
    if (!text) {
      APPEND(out, *arguments);
      continue;
    }
    if (depth == DEEPEST_NESTING)
      fail("response file %s includes itself", path);
    expand(parse_response(text).items, depth + 1, out);
    expanded = true;
  }
  return expanded;
}

struct list expand_responses(const char *const *arguments, bool *expanded) {
  struct list out = {0};
  *expanded = expand(arguments, 0, &out);
  return out;
}

struct list through_response(struct list command) {
  int file = memfd_create("heddle-arguments", 0);
  if (file < 0 || dprintf(file, "%s", print_response(command.items + 1)) < 0)
    fail("cannot make a response file: %s", strerror(errno));
  struct list shortened = {0};
  APPEND(&shortened, command.items[0], format("@/proc/self/fd/%d", file));
  return shortened;
}
