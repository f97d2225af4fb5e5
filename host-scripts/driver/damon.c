// SPDX-License-Identifier: MIT
/* The driver damon: a kdamond that samples one page of each region of the guests' RAM in turn. */
#include <inttypes.h>

#include "common/file.h"
#include "driver/driver.h"
#include "host/undo.h"

#define CONTEXT "0/contexts/0/"
#define REGIONS 1000

static PRINTF(3, 4) int set(struct error *err, uint64_t number, const char *format, ...)
{
	auto_free char *value = xasprintf("%" PRIu64, number), *name = FORMAT_ARGS(format);
	auto_free char *path = xasprintf(KDAMONDS "/%s", name);

	return file_write(AT_FDCWD, path, value, err);
}

static int check(const char *cgroup, struct error *err)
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

static int set_pace(const struct aging_order *order, struct error *err)
{
	uint64_t us = MAX(order->interval_ms * 1000, 1),
		 regions = MAX(REGIONS, order->target_count);

	return set(err, us, CONTEXT "monitoring_attrs/intervals/sample_us") ||
	       set(err, us, CONTEXT "monitoring_attrs/intervals/aggr_us") ||
	       set(err, regions, CONTEXT "monitoring_attrs/nr_regions/min") ||
	       set(err, regions, CONTEXT "monitoring_attrs/nr_regions/max");
}

/* DAMON would start from one region, and take many intervals to split it. */
static int add_target(const struct aging_order *order, size_t i, struct error *err)
{
	const struct target *target = &order->targets[i];
	uint64_t regions = MAX(REGIONS / order->target_count, 1), page = getpagesize();
	uint64_t pages = target->ram_size / page;

	if (set(err, target->pid, CONTEXT "targets/%zu/pid_target", i) ||
	    set(err, regions, CONTEXT "targets/%zu/regions/nr_regions", i))
		return -1;
	for (uint64_t n = 0; n < regions; n++)
		if (set(err, target->ram + n * pages / regions * page,
			CONTEXT "targets/%zu/regions/%" PRIu64 "/start", i, n) ||
		    set(err, target->ram + (n + 1) * pages / regions * page,
			CONTEXT "targets/%zu/regions/%" PRIu64 "/end", i, n))
			return -1;
	return 0;
}

static int configure(const struct aging_order *order, struct error *err)
{
	if (set(err, 1, "nr_kdamonds") || set(err, 1, "0/contexts/nr_contexts") ||
	    file_write(AT_FDCWD, KDAMONDS "/" CONTEXT "operations", "fvaddr", err) ||
	    set_pace(order, err) || set(err, order->target_count, CONTEXT "targets/nr_targets"))
		return -1;
	for (size_t i = 0; i < order->target_count; i++)
		if (add_target(order, i, err))
			return -1;
	return file_write(AT_FDCWD, KDAMONDS "/0/state", "on", err);
}

static pid_t start(const struct aging_order *order, struct journal *journal, struct error *err)
{
	uint64_t pid;

	if (check(NULL, err) || journal_add(journal, CHANGE_KDAMOND, KDAMONDS, NULL, err))
		return -1;
	if (configure(order, err)) {
		err->status = STATUS_SKIP;
		return error_fix(
			err,
			"DAMON needs CONFIG_DAMON_VADDR, with DAMON_RECLAIM, DAMON_LRU_SORT and DAMON_STAT off");
	}
	if (!file_read_number(AT_FDCWD, KDAMONDS "/0/pid", &pid))
		return error_set(err, STATUS_FAIL, "the kdamond ended at once");
	return (pid_t)pid;
}

static int stop(struct error *err)
{
	return kdamond_remove(KDAMONDS, NULL, err);
}

const struct aging_driver damon_driver = {
	.name = "damon", .check = check, .start = start, .stop = stop
};
