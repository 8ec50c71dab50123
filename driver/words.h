/* Strings, and lists of them such as commands. */
#ifndef HEDDLE_DRIVER_WORDS_H
#define HEDDLE_DRIVER_WORDS_H

#include "support/support.h"

bool ends_with(const char *string, const char *suffix);
char *lower_case(const char *string);
/* -1 unless STRING is a decimal number no greater than MOST. */
long number_up_to(const char *string, long most);

/* ITEMS up to the first null. */
struct list words_from(const char *const *items);
#define WORDS(...) words_from((const char *const[]){__VA_ARGS__, NULL})

void append_all(struct list *list, struct list more);
#define APPEND(list, ...) append_all(list, WORDS(__VA_ARGS__))

bool is_one_of(const char *word, struct list choices);
#define IS_ONE_OF(word, ...) is_one_of(word, WORDS(__VA_ARGS__))
/* Whether WORD is in a LIST such as "one, two". */
bool is_listed(const char *word, const char *list);

/* Empty fields are kept. */
struct list split(const char *string, const char *separators);
char *join(struct list words, const char *separator);

#endif
