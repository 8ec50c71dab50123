/* The str* functions, in the C locale. */
#include "runtime/c/libc.h"

size_t strnlen(const char *string, size_t limit) {
  size_t length = 0;
  while (length < limit && string[length])
    length++;
  return length;
}

size_t strlen(const char *string) {
  size_t length = 0;
  while (string[length])
    length++;
  return length;
}

int strncmp(const char *left, const char *right, size_t limit) {
  for (size_t i = 0; i < limit; i++)
    if (left[i] != right[i] || !left[i])
      return (uint8_t)left[i] - (uint8_t)right[i];
  return 0;
}

int strcmp(const char *left, const char *right) {
  return strncmp(left, right, SIZE_MAX);
}
int strcoll(const char *left, const char *right) { return strcmp(left, right); }

int strncasecmp(const char *left, const char *right, size_t limit) {
  for (size_t i = 0; i < limit; i++)
    if (tolower((uint8_t)left[i]) != tolower((uint8_t)right[i]) || !left[i])
      return tolower((uint8_t)left[i]) - tolower((uint8_t)right[i]);
  return 0;
}

int strcasecmp(const char *left, const char *right) {
  return strncasecmp(left, right, SIZE_MAX);
}

char *stpcpy(char *restrict to, const char *restrict from) {
  while ((*to = *from++))
    to++;
  return to;
}

char *stpncpy(char *restrict to, const char *restrict from, size_t size) {
  size_t length = strnlen(from, size);
  memcpy(to, from, length);
  return memset(to + length, 0, size - length);
}

char *strcpy(char *restrict to, const char *restrict from) {
  stpcpy(to, from);
  return to;
}

char *strncpy(char *restrict to, const char *restrict from, size_t size) {
  stpncpy(to, from, size);
  return to;
}

char *strcat(char *restrict to, const char *restrict from) {
  stpcpy(to + strlen(to), from);
  return to;
}

char *strncat(char *restrict to, const char *restrict from, size_t limit) {
  size_t length = strnlen(from, limit);
  char *tail = memcpy(to + strlen(to), from, length);
  tail[length] = '\0';
  return to;
}

char *strndup(const char *string, size_t limit) {
  size_t length = strnlen(string, limit);
  char *copy = malloc(length + 1);
  if (!copy)
    return NULL;
  copy[length] = '\0';
  return memcpy(copy, string, length);
}

char *strdup(const char *string) { return strndup(string, SIZE_MAX); }

char *strchrnul(const char *string, int character) {
  while (*string && *string != (char)character)
    string++;
  return (char *)string;
}

char *strchr(const char *string, int character) {
  for (; *string != (char)character; string++)
    if (!*string)
      return NULL;
  return (char *)string;
}

char *strrchr(const char *string, int character) {
  const char *found = NULL;
  do
    if (*string == (char)character)
      found = string;
  while (*string++);
  return (char *)found;
}

char *index(const char *string, int character) {
  return strchr(string, character);
}
char *rindex(const char *string, int character) {
  return strrchr(string, character);
}

char *strstr(const char *string, const char *part) {
  size_t length = strlen(part);
  do
    if (strncmp(string, part, length) == 0)
      return (char *)string;
  while (*string++);
  return NULL;
}

static size_t span(const char *string, const char *set, bool is_inside) {
  size_t length = 0;
  while (string[length] &&
         (*strchrnul(set, string[length]) != '\0') == is_inside)
    length++;
  return length;
}

size_t strspn(const char *string, const char *set) {
  return span(string, set, true);
}
size_t strcspn(const char *string, const char *set) {
  return span(string, set, false);
}

char *strpbrk(const char *string, const char *set) {
  string += strcspn(string, set);
  return *string ? (char *)string : NULL;
}

char *strtok_r(char *string, const char *separators, char **rest) {
  char *token = string ? string : *rest;
  if (!token)
    return NULL;
  token += strspn(token, separators);
  *rest = token + strcspn(token, separators);
  if (!*token)
    return NULL;
  if (**rest)
    *(*rest)++ = '\0';
  return token;
}

char *strtok(char *string, const char *separators) {
  static char *rest;
  return strtok_r(string, separators, &rest);
}

/* The forms that _FORTIFY_SOURCE calls, with the ROOM at the destination. */

#define DEFINE_CHECKED(result, name, source)                                   \
  result __##name##_chk(result to, source from, size_t size, size_t room) {    \
    check_room(size, room);                                                    \
    return name(to, from, size);                                               \
  }

DEFINE_CHECKED(void *, memcpy, const void *)
DEFINE_CHECKED(void *, mempcpy, const void *)
DEFINE_CHECKED(void *, memmove, const void *)
DEFINE_CHECKED(void *, memset, int)
DEFINE_CHECKED(char *, strncpy, const char *)
DEFINE_CHECKED(char *, stpncpy, const char *)

char *__stpcpy_chk(char *to, const char *from, size_t room) {
  check_room(strlen(from) + 1, room);
  return stpcpy(to, from);
}

char *__strcpy_chk(char *to, const char *from, size_t room) {
  __stpcpy_chk(to, from, room);
  return to;
}

char *__strncat_chk(char *to, const char *from, size_t limit, size_t room) {
  check_room(strlen(to) + strnlen(from, limit) + 1, room);
  return strncat(to, from, limit);
}

char *__strcat_chk(char *to, const char *from, size_t room) {
  return __strncat_chk(to, from, SIZE_MAX, room);
}
