// SPDX-License-Identifier: MIT
/* Allocates memory, and aborts if there is none. */
#include "common/util.h"

#include <errno.h>
#include <stdio.h>

static void *or_abort(void *memory)
{
	if (!memory) {
		fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
		abort();
	}
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return or_abort(calloc(count ?: 1, size));
}

void *xrealloc(void *old, size_t size)
{
	return or_abort(realloc(old, size ?: 1));
}

char *xstrdup(const char *string)
{
	return or_abort(strdup(string));
}

char *xvasprintf(const char *format, va_list args)
{
	char *string;

	return or_abort(vasprintf(&string, format, args) < 0 ? NULL : string);
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *string;

	va_start(args, format);
	string = xvasprintf(format, args);
	va_end(args);
	return string;
}
