// SPDX-License-Identifier: MIT
/* Fuzzes the way from a table of samples to each form of its report. */
#include "analysis/input/sources.h"
#include "fuzz.h"
#include "report/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);
	struct comparison comparison = { samples_new(), { .gate = 5 } };
	struct error err;

	if (!read_table(comparison.samples, &(struct source){ "f.csv", text }, &err) &&
	    !comparison_make(&comparison, &err)) {
		free(report_text(&comparison));
		free(report_mail(&comparison));
		free(report_html(&comparison));
		free(report_csv(&comparison));
	}
	comparison_free(&comparison);
	return 0;
}
