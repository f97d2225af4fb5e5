// SPDX-License-Identifier: MIT
/* The driver damon: a kdamond that samples one page of each region of the guests' RAM in turn. */
#include "driver/driver.h"
#include "driver/kdamond.h"

#define REGIONS 1000

static int check(const char *cgroup, struct error *err)
{
	return kdamond_check(err);
}

/* DAMON would start from one region, and take many intervals to split it. */
static int add_target(const struct aging_order *order, size_t i, struct error *err)
{
	const struct target *target = &order->targets[i];
	uint64_t page = getpagesize(), pages = target->ram_size / page;
	uint64_t regions = MIN(MAX(REGIONS / order->target_count, 1), pages);

	if (kdamond_set_target(i, target->pid, regions, err))
		return -1;
	for (uint64_t n = 0; n < regions; n++)
		if (kdamond_set_region(i, n, target->ram + n * pages / regions * page,
				       target->ram + (n + 1) * pages / regions * page, err))
			return -1;
	return 0;
}

static pid_t start(const struct aging_order *order, struct journal *journal, struct error *err)
{
	if (kdamond_check(err) || journal_add(journal, CHANGE_KDAMOND, KDAMONDS, NULL, err))
		return -1;
	if (kdamond_create(MAX(order->interval_ms * 1000, 1), MAX(REGIONS, order->target_count),
			   order->target_count, err))
		return kdamond_explain(err);
	for (size_t i = 0; i < order->target_count; i++)
		if (add_target(order, i, err))
			return kdamond_explain(err);
	return kdamond_start(err);
}

static int stop(struct error *err)
{
	return kdamond_remove(KDAMONDS, NULL, err);
}

const struct aging_driver damon_driver = {
	.name = "damon", .check = check, .start = start, .stop = stop
};
