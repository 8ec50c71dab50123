#include "driver/words.h"

#include "driver/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool ends_with(const char *string, const char *suffix) {
  size_t length = strlen(string), tail = strlen(suffix);
  return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

char *lower_case(const char *string) {
  char *copy = text("%s", string);
  for (char *c = copy; *c; c++)
    *c = (char)tolower((unsigned char)*c);
  return copy;
}

long number_up_to(const char *string, long most) {
  char *end;
  long number = strtol(string, &end, 10);
  return isdigit((unsigned char)*string) && !*end && number <= most ? number
                                                                    : -1;
}

struct list words_from(const char *const *items) {
  struct list words = {0};
  while (*items)
    list_add(&words, *items++);
  return words;
}

void append_all(struct list *list, struct list more) {
  FOR_EACH (void *, item, more)
    list_add(list, item);
}

bool is_one_of(const char *word, struct list choices) {
  FOR_EACH (const char *, choice, choices)
    if (strcmp(word, choice) == 0)
      return true;
  return false;
}

bool is_listed(const char *word, const char *list) {
  return *word && is_one_of(word, split(list, ", "));
}

struct list split(const char *string, const char *separators) {
  struct list fields = {0};
  for (char *rest = text("%s", string); rest;)
    list_add(&fields, strsep(&rest, separators));
  return fields;
}

char *join(struct list words, const char *separator) {
  struct bytes joined;
  FILE *stream = open_text(&joined);
  FOR_EACH (const char *, word, words)
    fprintf(stream, "%s%s", word_index ? separator : "", word);
  fclose(stream);
  return joined.data;
}
