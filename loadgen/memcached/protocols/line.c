// SPDX-License-Identifier: MIT
/* Parses the reply lines that the text and meta protocols share. */
#include "loadgen/memcached/protocols/line.h"

#include <ctype.h>

static bool line_has(const struct line *line, const char *words)
{
	return memmem(line->start, line->end - line->start, words, strlen(words));
}

int line_reject(const struct line *line, struct error *err)
{
	char quote[81] = {};

	for (size_t i = 0; i < sizeof(quote) - 1 && line->start + i < line->end; i++)
		quote[i] = (char)(isprint((unsigned char)line->start[i]) ? line->start[i] : '?');
	error_set(err, STATUS_FAIL, "the server answered \"%s\"", quote);
	if (line_has(line, "Too many open connections"))
		return error_fix(err, "raise memcached's -c, or lower --threads or --clients");
	return error_fix(err, "check that it is a memcached that speaks this --protocol");
}

ssize_t line_open(struct line *line, const char *bytes, size_t count, struct error *err)
{
	const char *newline = memchr(bytes, '\n', MIN(count, MAX_LINE));

	if (!newline && count < MAX_LINE)
		return 0;
	*line = (struct line){ bytes, newline ?: bytes + MAX_LINE, bytes, bytes + count };
	if (!newline || newline == bytes || newline[-1] != '\r')
		return line_reject(line, err);
	line->end--;
	return newline + 1 - bytes;
}

size_t line_take_word(struct line *line)
{
	const char *word = line->at;
	size_t length;

	while (line->at < line->end && *line->at != ' ')
		line->at++;
	length = line->at - word;
	line->at += line->at < line->end;
	return length;
}

ssize_t line_take_value(struct line *line, struct reply *reply, struct error *err)
{
	const char *digits = line->at, *value = line->end + 2;
	size_t length = line_take_word(line), size = 0;

	if (!length)
		return line_reject(line, err);
	for (size_t i = 0; i < length; i++) {
		if (digits[i] < '0' || digits[i] > '9')
			return line_reject(line, err);
		size = 10 * size + (digits[i] - '0');
		if (size > MAX_VALUE_SIZE)
			return error_set(
				err, STATUS_FAIL,
				"the server announced a value larger than memcached can hold");
	}
	if ((size_t)(line->limit - value) < size + 2)
		return 0;
	if (value[size] != '\r' || value[size + 1] != '\n')
		return error_set(
			err, STATUS_FAIL,
			"a value does not end after the %zu bytes that the server announced", size);
	reply->kind = REPLY_VALUE;
	reply->value = value;
	reply->size = size;
	return value + size + 2 - line->start;
}

ssize_t line_take_complaint(struct line *line, struct reply *reply, struct error *err)
{
	/* After ERROR or CLIENT_ERROR the server may read a value as a command, so the connection
	 * fails. */
	if (!line_is(line, "NOT_STORED") && !line_is(line, "NS") &&
	    !line_take(line, "SERVER_ERROR "))
		return line_reject(line, err);
	reply->kind = REPLY_REFUSED;
	reply->refusal = line_has(line, "too large")	 ? REFUSED_SIZE :
			 line_has(line, "out of memory") ? REFUSED_MEMORY :
							   REFUSED_OTHER;
	return line->end + 2 - line->start;
}
