/* SPDX-License-Identifier: MIT */
/* A growing string, and helpers that parse lines of text. */
#ifndef COMMON_TEXT_H
#define COMMON_TEXT_H

#include "common/util.h"

/* A growing string. All zeroes is an empty one. */
struct text {
	char *data;
	size_t length;
	size_t capacity;
};

void text_add(struct text *text, const char *bytes, size_t count);
void text_addf(struct text *text, const char *format, ...) PRINTF(2, 3);
/* Appends what one read() of @fd gives, and returns what that did. */
ssize_t text_read(struct text *text, int fd);
/* Removes @count bytes from the front. */
void text_consume(struct text *text, size_t count);
/* Hands the string to the caller and leaves @text empty. */
char *text_steal(struct text *text);
void text_free(struct text *text);

static inline const char *text_str(const struct text *text)
{
	return text->data ?: "";
}

#define auto_text __attribute__((cleanup(text_free)))

/* Strips white space from both ends, in place. */
char *trim(char *string);

char *to_lower_case(char *string);
/* The Levenshtein distance, over at most the first 64 bytes of each. */
size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length);
/* Replaces what could steer a terminal with '?', in place. Newlines, tabs and UTF-8 stay. */
char *make_printable(char *string);

/* Replaces newlines and tabs with blanks, in place. */
char *make_one_line(char *string);

static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static inline const char *next_line(const char *line)
{
	line = strchrnul(line, '\n');
	return *line ? line + 1 : line;
}

/* @line points into @string: it ends at a newline, not at a NUL. */
#define for_each_line(line, string) \
	for (const char *(line) = (string); *(line); (line) = next_line(line))

/*
 * Most kernel files are lines of "KEY VALUE", "KEY: VALUE" or "KEY=VALUE". These find @key's line.
 * The first returns a new string, less any quotes, or NULL; the second leaves @number alone if
 * there is no such line.
 */
char *keyed_string(const char *string, const char *key);
bool keyed_number(const char *string, const char *key, uint64_t *number);

#endif
