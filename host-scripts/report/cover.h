/* SPDX-License-Identifier: MIT */
/* The page that kvmpress series prints. */
#ifndef REPORT_COVER_H
#define REPORT_COVER_H

#include "analysis/comparison.h"
#include "result/outcome.h"
#include "result/series-result.h"

#define FILE_COVER "mail.txt"
#define FILE_WARNINGS "warnings.txt"

/* One that was not made is all zeroes. */
struct arch_comparisons {
	struct comparison of[SERIES_COMPARISONS];
};

/* Plain text for a cover letter. @compared has an entry for each architecture. */
char *report_cover(const struct series_result *result, const struct arch_comparisons *compared,
		   const struct outcome *outcome);

/* That page, and the diff with its marks. */
struct series_pages {
	const char *cover, *marked;
};

#endif
