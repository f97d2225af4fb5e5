/* SPDX-License-Identifier: MIT */
/* The figures of a replay as a label's runs give them, whether they are judged or not. */
#ifndef ANALYSIS_REFAULT_MEANS_H
#define ANALYSIS_REFAULT_MEANS_H

#include <math.h>

#include "analysis/input/samples.h"
#include "result/refaults.h"

/* The mean of PREFIX.NAME over the label's runs at @sweep, or NAN if none has it. */
static inline double label_mean(const struct label *label, const char *sweep, const char *prefix,
				const char *name)
{
	double sum = 0, count = 0;

	list_for_each(run, &label->runs) {
		const struct metric *metric =
			streq(run->sweep, sweep) ? result_metric(&run->result, prefix, name) : NULL;

		sum += metric ? metric->value.value : 0;
		count += metric != NULL;
	}
	return count ? sum / count : NAN;
}

#endif
