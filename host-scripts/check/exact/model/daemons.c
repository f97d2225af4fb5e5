// SPDX-License-Identifier: MIT
/* Wakes khugepaged or ksmd, waits for whole scans, and lets it sleep again. */
#include "check/exact/model/daemons.h"

#include "check/exact/changes.h"
#include "check/exact/model/folios.h"
#include "check/exact/model/lru.h"
#include "common/file.h"
#include "kernelfs/mm-settings.h"

#define KHUGEPAGED THP_FOLDER "khugepaged/"
#define KSM "/sys/kernel/mm/ksm/"
#define LONGEST_SECONDS 10

/* A scan that is under way when this begins is one of the @scans. */
static int await_scans(struct exact *exact, const char *path, uint64_t scans, struct error *err)
{
	uint64_t start = clock_ns(), first = 0, now = 0;

	file_read_number(AT_FDCWD, path, &first);
	while (file_read_number(AT_FDCWD, path, &now) && seconds_since(start) < LONGEST_SECONDS) {
		if (now - first >= scans)
			return 0;
		exact_pulse(exact);
		sleep_ms(1);
	}
	return error_set(err, STATUS_SKIP, "%s rises too slowly; other processes may keep it busy",
			 path);
}

int khugepaged_scan(struct model *model, const bool *chosen, struct error *err)
{
	struct exact *exact = model->exact;
	int result;

	model->made_large = true;
	lru_drain(exact);
	/* khugepaged takes up a process, and counts scans, only once some VMA of it qualifies. */
	if (!model_count(model, chosen))
		return 0;
	if (exact_set(exact, THP_FOLDER "shmem_enabled", "advise", err))
		return -1;
	for_each_span(span, model, chosen)
		folios_ask_for_thps(model, span, true);
	result = exact_set(exact, KHUGEPAGED "alloc_sleep_millisecs", "1", err) ||
		 exact_set(exact, KHUGEPAGED "scan_sleep_millisecs", "1", err) ||
		 await_scans(exact, KHUGEPAGED "full_scans", 3, err);
	for_each_span(span, model, chosen)
		folios_ask_for_thps(model, span, false);
	exact_unset(exact, KHUGEPAGED "scan_sleep_millisecs");
	exact_unset(exact, THP_FOLDER "shmem_enabled");
	return -result;
}

int ksm_check(const struct exact *exact, struct error *err)
{
	uint64_t runs;

	if (!file_read_number(AT_FDCWD, KSM "run", &runs))
		return error_set(err, STATUS_SKIP, "this kernel lacks CONFIG_KSM");
	if (runs == 1 || exact->spec->own_boot)
		return 0;
	error_set(err, STATUS_SKIP, "KSM is off, and would merge the pages of other VMs too");
	return error_fix(err, "to allow that: --set host.set=" KSM "run=1");
}

/* The first whole scan only takes checksums. */
int ksm_scan(struct exact *exact, bool use_zero_pages, struct error *err)
{
	int result;

	lru_drain(exact);
	result = exact_set(exact, KSM "use_zero_pages", use_zero_pages ? "1" : "0", err) ||
		 exact_set(exact, KSM "sleep_millisecs", "0", err) ||
		 exact_set(exact, KSM "run", "1", err) ||
		 await_scans(exact, KSM "full_scans", 4, err);
	exact_unset(exact, KSM "run");
	exact_unset(exact, KSM "sleep_millisecs");
	return -result;
}
