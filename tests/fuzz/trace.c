// SPDX-License-Identifier: MIT
/* Reads anything as a trace. Every page of one that is accepted must lie within the guest. */
#include "workload/replay/trace-file.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);
	struct trace trace;
	struct error err;

	if (!trace_parse(&trace, "fuzz", text, 64, &err))
		for (size_t i = 0; i < trace.count; i++)
			if (access_page(trace.accesses[i]) >= MIN(trace.pages, 64))
				abort();
	free(trace.accesses);
	return 0;
}
