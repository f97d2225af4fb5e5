/* SPDX-License-Identifier: MIT */
/* Replies that start with a line of text. */
#ifndef LOAD_LINE_H
#define LOAD_LINE_H

#include "loadgen/memcached/protocols/protocol.h"

#define MAX_LINE 1024

/* Writes a string literal and returns the end. */
#define PUT(at, literal) ((char *)mempcpy(at, literal, sizeof(literal) - 1))

/* Ends a command's line, and leaves room for its *@value. */
static inline char *line_put_value(char *at, size_t size, char **value)
{
	*value = PUT(at, "\r\n");
	return PUT(*value + size, "\r\n");
}

struct line {
	const char *start, *end; /* without the CRLF */
	const char *at;		 /* how far it has been read */
	const char *limit;	 /* the end of all bytes received */
};

/* An ssize_t result means the same as that of protocol.parse. */
ssize_t line_open(struct line *line, const char *bytes, size_t count, struct error *err);

/* Reads a string literal, if that comes next. */
#define line_take(line, literal) line_take_bytes(line, literal, sizeof(literal) - 1)

static inline bool line_take_bytes(struct line *line, const char *bytes, size_t count)
{
	if ((size_t)(line->end - line->at) < count || memcmp(line->at, bytes, count) != 0)
		return false;
	line->at += count;
	return true;
}

/* Whether the whole line is this string literal. */
#define line_is(line, literal) \
	((line)->end - (line)->start == sizeof(literal) - 1 && line_take(line, literal))

/* Reads up to and including the next blank, and returns the word's length. */
size_t line_take_word(struct line *line);
/* Reads a size, and takes the value of that size which follows the line. */
ssize_t line_take_value(struct line *line, struct reply *reply, struct error *err);
/* For a line that is none of the protocol's own replies: a refusal, or an error. */
ssize_t line_take_complaint(struct line *line, struct reply *reply, struct error *err);
/* Always fails, quoting the line. */
int line_reject(const struct line *line, struct error *err);

#endif
