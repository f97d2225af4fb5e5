/* SPDX-License-Identifier: MIT */
/* A growing list of strings, such as a command line. */
#ifndef COMMON_STRV_H
#define COMMON_STRV_H

#include "common/error.h"

/* A list of owned strings. All zeroes is an empty one; any other ends with NULL, as argv does. */
struct strv {
	char **items;
	size_t count;
};

void strv_add(struct strv *list, const char *string);
void strv_addf(struct strv *list, const char *format, ...) PRINTF(2, 3);
/* @strings ends with NULL, or is NULL. */
void strv_extend(struct strv *list, const char *const *strings);
#define strv_add_all(list, ...) strv_extend(list, (const char *const[]){ __VA_ARGS__, NULL })

static inline void strv_concat(struct strv *list, const struct strv *more)
{
	strv_extend(list, (const char *const *)more->items);
}

/* The body must not add to the list. */
#define strv_for_each(it, list) \
	for (char *(it), **it##_at = (list)->items; it##_at && ((it) = *it##_at); it##_at++)

static inline const char *strv_first(const struct strv *list)
{
	return list->count ? list->items[0] : NULL;
}

bool strv_contains(const struct strv *list, const char *string);
/* Adds the words of @line. Quotes group words as in a shell; nothing is expanded. */
int strv_split(struct strv *list, const char *line, struct error *err);
/* Adds the names in @line that it does not have yet. Commas or blanks separate them. */
void strv_split_list(struct strv *list, const char *line);
/* Returns a line that a shell would split into the same words. */
char *strv_join(const struct strv *list);
/* Returns "a, b and c", or "" for an empty list. */
char *strv_join_prose(const struct strv *list);
void strv_free(struct strv *list);

#define auto_strv __attribute__((cleanup(strv_free)))

#endif
