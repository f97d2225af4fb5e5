/* SPDX-License-Identifier: MIT */
/* Counts the pages that are not as they should be, and names the first few. */
#ifndef BARE_WRONG_PAGES_H
#define BARE_WRONG_PAGES_H

#include "bare/ram.h"
#include "common/text.h"

/* All zeroes is none. */
struct wrong_pages {
	uint64_t count;
	struct text lines; /* each starts with a newline and is indented */
};

/* The text completes "guest 0x1000, host 0x2000 (...) ". */
void wrong_add(struct wrong_pages *wrong, const struct ram *ram, size_t page, const char *format,
	       ...) PRINTF(4, 5);
/* Adds the page if @found is not @expected. */
void wrong_compare(struct wrong_pages *wrong, const struct ram *ram, size_t page, uint64_t found,
		   uint64_t expected);

/* If there are any, fails with STATUS_FAIL and "CONTEXT: 3 pages are wrong", and forgets them. */
int wrong_check(struct wrong_pages *wrong, struct error *err, const char *format, ...) PRINTF(3, 4);

#endif
