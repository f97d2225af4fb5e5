// SPDX-License-Identifier: MIT
/* Fuzzes the reader of lists of steps. What it accepts, it must read again as it writes it. */
#include "check/exact/list/list-text.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size), *first = NULL, *second = NULL;
	auto_steps struct step_list list = {}, again = {};
	struct error err;

	if (step_list_parse(&list, text, &err))
		return 0;
	first = step_list_format(&list);
	if (step_list_parse(&again, first, &err))
		abort();
	second = step_list_format(&again);
	if (!streq(first, second))
		abort();
	return 0;
}
