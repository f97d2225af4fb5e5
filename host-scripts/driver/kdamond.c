// SPDX-License-Identifier: MIT
/* Writes DAMON's files in sysfs. */
#include "driver/kdamond.h"

#include <fcntl.h>
#include <inttypes.h>

#include "arch/arch.h"
#include "common/clock.h"
#include "common/file.h"
#include "common/units.h"
#include "host/settings.h"

int kdamond_set(struct error *err, uint64_t number, const char *format, ...)
{
	auto_free char *value = xasprintf("%" PRIu64, number), *name = FORMAT_ARGS(format);
	auto_free char *path = xasprintf(KDAMONDS "/%s", name);

	return file_write(AT_FDCWD, path, value, err);
}

bool kdamond_is_taken(void)
{
	uint64_t count;

	return file_read_number(AT_FDCWD, KDAMONDS "/nr_kdamonds", &count) && count;
}

int kdamond_check(struct error *err)
{
	uint64_t count;

	if (!file_read_number(AT_FDCWD, KDAMONDS "/nr_kdamonds", &count)) {
		error_set(err, STATUS_SKIP, "this kernel has no DAMON");
		return error_fix(err, "it needs CONFIG_DAMON_SYSFS and CONFIG_DAMON_VADDR");
	}
	if (!count)
		return 0;
	error_set(err, STATUS_SKIP,
		  "something else has set up DAMON, and adding to that would erase it");
	return error_fix(err, "stop it, and write 0 to " KDAMONDS "/nr_kdamonds");
}

/* DAMON_STAT only watches, and is on by default. The others were somebody's choice. */
int damon_pause(struct journal *journal, struct strv *warnings, struct error *err)
{
	for_each_entry(module, STRINGS("damon_stat", "damon_reclaim", "damon_lru_sort")) {
		auto_free char *path = xasprintf("/sys/module/%s/parameters/enabled", module);
		auto_free char *enabled = file_read(AT_FDCWD, path);

		if (!enabled || *enabled != 'Y')
			continue;
		if (setting_change(journal, path, "N", err))
			return -1;
		if (!streq(module, "damon_stat"))
			strv_addf(warnings,
				  "%s is off during the run, so that all aging is the scenario's",
				  module);
	}
	if (kdamond_is_taken())
		strv_add(warnings,
			 "something else has set up DAMON, and its aging counts in kvm_age_hva");
	return 0;
}

int kdamond_create(uint64_t us, uint64_t regions, size_t targets, struct error *err)
{
	return kdamond_set(err, 1, "nr_kdamonds") ||
	       kdamond_set(err, 1, "0/contexts/nr_contexts") ||
	       file_write(AT_FDCWD, KDAMONDS "/" KDAMOND_CONTEXT "operations", "fvaddr", err) ||
	       kdamond_set(err, us, KDAMOND_CONTEXT "monitoring_attrs/intervals/sample_us") ||
	       kdamond_set(err, us, KDAMOND_CONTEXT "monitoring_attrs/intervals/aggr_us") ||
	       kdamond_set(err, regions, KDAMOND_CONTEXT "monitoring_attrs/nr_regions/min") ||
	       kdamond_set(err, regions, KDAMOND_CONTEXT "monitoring_attrs/nr_regions/max") ||
	       kdamond_set(err, targets, KDAMOND_CONTEXT "targets/nr_targets");
}

int kdamond_set_target(size_t target, pid_t pid, uint64_t regions, struct error *err)
{
	return kdamond_set(err, pid, KDAMOND_CONTEXT "targets/%zu/pid_target", target) ?:
		       kdamond_set(err, regions, KDAMOND_CONTEXT "targets/%zu/regions/nr_regions",
				   target);
}

int kdamond_set_region(size_t target, uint64_t region, uint64_t start, uint64_t end,
		       struct error *err)
{
	auto_free char *folder =
		xasprintf(KDAMOND_CONTEXT "targets/%zu/regions/%" PRIu64, target, region);

	return kdamond_set(err, start, "%s/start", folder) ?:
							     kdamond_set(err, end, "%s/end", folder);
}

int kdamond_explain(struct error *err)
{
	err->status = STATUS_SKIP;
	return error_fix(
		err,
		"DAMON needs CONFIG_DAMON_VADDR, with DAMON_RECLAIM, DAMON_LRU_SORT and DAMON_STAT off");
}

pid_t kdamond_start(struct error *err)
{
	uint64_t start = clock_ns(), pid;
	auto_free char *text = NULL;

	if (file_write(AT_FDCWD, KDAMONDS "/0/state", "on", err))
		return kdamond_explain(err);
	while (!(text = file_read(AT_FDCWD, KDAMONDS "/0/pid")))
		if (!kdamond_was_busy(start))
			return error_sys(err, "cannot read the kdamond's id");
	if (parse_count(text, 1, INT32_MAX, &pid, err))
		return error_set(err, STATUS_FAIL, "the kdamond ended at once");
	return (pid_t)pid;
}
