#include "driver/response.h"

#include "driver/files.h"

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

struct list parse_response(const char *contents) {
  struct list words = {0};
  while (*contents) {
    if (isspace((unsigned char)*contents))
      contents++;
    else
      APPEND(&words, parse_word(&contents));
  }
  return words;
}

char *print_response(struct list arguments) {
  struct bytes contents;
  FILE *stream = open_text(&contents);
  FOR_EACH (const char *, argument, arguments) {
    fputc('"', stream);
    for (const char *c = argument; *c; c++) {
      if (*c == '"' || *c == '\\')
        fputc('\\', stream);
      fputc(*c, stream);
    }
    fputs("\"\n", stream);
  }
  fclose(stream);
  return contents.data;
}

static bool expand(struct list arguments, int depth, struct list *out) {
  bool expanded = false;
  FOR_EACH (const char *, argument, arguments) {
    const char *path = after(argument, "@");
    const char *contents = path ? read_file(path).data : NULL;
    if (!contents) {
      APPEND(out, argument);
      continue;
    }
    if (depth == DEEPEST_NESTING)
      fail("response file %s includes itself", path);
    expand(parse_response(contents), depth + 1, out);
    expanded = true;
  }
  return expanded;
}

struct list expand_responses(struct list arguments, bool *expanded) {
  struct list out = {0};
  *expanded = expand(arguments, 0, &out);
  return out;
}

struct list through_response(struct list command) {
  int file = memfd_create("heddle-arguments", 0);
  struct list arguments = {command.items + 1, command.count - 1};
  if (file < 0 || dprintf(file, "%s", print_response(arguments)) < 0)
    fail("cannot make a response file: %s", strerror(errno));
  return WORDS(command.items[0], text("@/proc/self/fd/%d", file));
}
