// SPDX-License-Identifier: MIT
/* Collects wrong pages, and turns them into an error. */
#include "bare/wrong-pages.h"

#include <inttypes.h>

/* As many as fit into an error. */
#define NAMED_PAGES 4

void wrong_add(struct wrong_pages *wrong, const struct ram *ram, size_t page, const char *format,
	       ...)
{
	auto_free char *where = NULL, *what = NULL;

	if (wrong->count++ >= NAMED_PAGES)
		return;
	where = ram_describe_page(ram, page);
	what = FORMAT_ARGS(format);
	text_addf(&wrong->lines, "\n  %s %s", where, what);
}

void wrong_compare(struct wrong_pages *wrong, const struct ram *ram, size_t page, uint64_t found,
		   uint64_t expected)
{
	auto_free char *what =
		found == expected ? NULL : ram_describe_value(ram, page, found, expected);

	if (what)
		wrong_add(wrong, ram, page, "%s", what);
}

int wrong_check(struct wrong_pages *wrong, struct error *err, const char *format, ...)
{
	auto_free char *context = NULL;

	if (!wrong->count)
		return 0;
	context = FORMAT_ARGS(format);
	error_set(err, STATUS_FAIL, "%s: %" PRIu64 " page%s wrong%s", context, wrong->count,
		  wrong->count == 1 ? " is" : "s are", text_str(&wrong->lines));
	text_free(&wrong->lines);
	wrong->count = 0;
	return -1;
}
