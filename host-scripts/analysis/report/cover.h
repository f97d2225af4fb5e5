/* SPDX-License-Identifier: MIT */
/* The page that kvmpress series prints. */
#ifndef ANALYSIS_REPORT_COVER_H
#define ANALYSIS_REPORT_COVER_H

#include "analysis/comparison.h"
#include "result/outcome.h"
#include "result/patch-result.h"

/* Plain text for a cover letter. @costs has a comparison for each architecture, or all zeroes. */
char *report_cover(const struct patch_result *result, const struct comparison *costs,
		   const struct outcome *outcome);

#endif
