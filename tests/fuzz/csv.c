// SPDX-License-Identifier: MIT
/* From a table of samples to each form of its report. */
#include "analysis/input/sources.h"
#include "analysis/report/report.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);
	struct comparison comparison = {};
	struct samples samples;
	struct error err;

	samples_init(&samples);
	if (!read_table(&samples, text, "f.csv", NULL, &err) &&
	    !comparison_make(&comparison, &samples, NULL, 5, &err)) {
		free(report_text(&comparison));
		free(report_mail(&comparison));
		free(report_html(&comparison));
		free(report_csv(&comparison));
	}
	comparison_free(&comparison);
	samples_free(&samples);
	return 0;
}
