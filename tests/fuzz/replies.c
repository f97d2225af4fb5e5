// SPDX-License-Identifier: MIT
/* Fuzzes the reply parser that FUZZED_PROTOCOL names. */
#include "fuzz.h"
#include "tests/fuzz/transcript.h"

/* Besides memory errors, it finds any input whose meaning depends on how its bytes arrive. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *bytes = (const char *)data;
	unsigned int seed = checksum(bytes, size);
	auto_free char *whole = transcribe(&FUZZED_PROTOCOL, bytes, size, 0, 0);
	auto_free char *split = transcribe(&FUZZED_PROTOCOL, bytes, size, 1 + seed % 64, seed);

	if (!streq(whole, split))
		abort();
	return 0;
}
