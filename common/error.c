// SPDX-License-Identifier: MIT
/* Builds and prints error messages. */
#include "common/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/text.h"

static void append(struct error *err, const char *more)
{
	size_t used = strlen(err->text);

	snprintf(err->text + used, sizeof(err->text) - used, ": %.*s", (int)(sizeof(err->text) - 3),
		 more);
}

void error_record(struct error *err, enum status status, int errnum, const char *format, ...)
{
	va_list args;

	err->status = status;
	err->fix[0] = '\0';
	va_start(args, format);
	vsnprintf(err->text, sizeof(err->text), format, args);
	va_end(args);
	if (errnum)
		append(err, strerror(errnum));
}

void error_record_context(struct error *err, const char *format, ...)
{
	auto_free char *cause = xstrdup(err->text);
	va_list args;

	va_start(args, format);
	vsnprintf(err->text, sizeof(err->text), format, args);
	va_end(args);
	append(err, cause);
}

void error_record_fix(struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(err->fix, sizeof(err->fix), format, args);
	va_end(args);
}

void error_print(const struct error *err)
{
	struct error safe = *err;

	fprintf(stderr, "%s: %s\n", program_invocation_short_name, make_printable(safe.text));
	if (safe.fix[0])
		fprintf(stderr, "  %s\n", make_printable(safe.fix));
}
