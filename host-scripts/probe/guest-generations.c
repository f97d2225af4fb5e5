// SPDX-License-Identifier: MIT
/* How the guests' anonymous pages are spread over MGLRU's generations at the end of a phase. */
#include "host/settings.h"
#include "kernelfs/generations.h"
#include "kernelfs/kernelfs.h"
#include "probe/probe.h"

static void record(struct probe *probe, const char *phase, const struct sample *rise)
{
	const struct probe_site *site = probe->site;
	const char *missing = lru_gen_bits() & LRU_GEN_CORE ? NULL : "MGLRU is off";
	auto_close int debugfs = kernelfs_open("debugfs");
	uint64_t pages[MAX_GENERATIONS] = {};
	struct generations own;

	for (size_t guest = 0; guest < site->guest_count; guest++) {
		if (!generations_of(debugfs, &site->guests[guest], &own))
			missing = missing ?: "debugfs does not show the generations";
		for (size_t i = 0; i < MAX_GENERATIONS; i++)
			pages[i] += own.anon_pages[i];
	}
	for (size_t i = 0; site->guest_count && i < MAX_GENERATIONS; i++) {
		auto_free char *name = xasprintf("lru_gen.gen%zu_pages", i);

		result_measure(&site->record->result, phase, &(struct metric){ name, "pages" },
			       number_count(pages[i]), missing);
	}
}

const struct probe_ops generations_probe = { .scope = PROBE_HOST, .record = record };
