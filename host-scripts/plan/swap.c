// SPDX-License-Identifier: MIT
#include "plan/swap.h"

#include "common/units.h"

#define QEMU_OWN_MEMORY (128 * MIB)

static bool swap_is_zram(const struct swap_area *area)
{
	return skip_prefix(area->path, "/dev/zram");
}

uint64_t guest_host_memory(uint64_t memory)
{
	return memory + QEMU_OWN_MEMORY;
}

static uint64_t free_swap(const struct facts *facts, bool with_zram)
{
	uint64_t sum = 0;

	for (const struct swap_area *area = facts->swaps; area < facts->swaps + facts->swap_count;
	     area++)
		if (with_zram || !swap_is_zram(area))
			sum += area->size - area->used;
	return sum;
}

static void warn_of_compression(struct plan *plan)
{
	const struct facts *facts = plan->facts;

	/* A file of ours has the highest priority, so then no page goes to zram. */
	for (size_t i = 0; !plan->swap.folder && i < facts->swap_count; i++)
		if (swap_is_zram(&facts->swaps[i]))
			strv_addf(
				&plan->warnings,
				"%s is zram, which hides the cost of swapping; to swap to disk: --set host.swap=" STATE_FOLDER,
				facts->swaps[i].path);
	if (facts->zswap)
		strv_add(
			&plan->warnings,
			"zswap is on, which hides the cost of swapping; to turn it off: echo N > /sys/module/zswap/parameters/enabled");
}

static int check_size(const struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;

	if (!scenario->host.swap_size || scenario->host.swap_size >= plan->swap.needed)
		return 0;
	error_usage(err,
		    "%s is too small: each guest has %s and may keep %s, so %s can be swapped out",
		    format_size(scenario->host.swap_size).s, format_size(plan->guest_memory).s,
		    format_size(plan->limit).s, format_size(plan->swap.needed).s);
	error_fix(err, "raise it, or leave it out and it is derived");
	return scenario_blame(scenario, "host.swap_size", err);
}

int plan_swap(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	uint64_t count = MAX(scenario->guest.count, 1), wanted;
	uint64_t each = scenario->guest.count ? plan->guest_memory : plan->host_demand;
	uint64_t whole = count * guest_host_memory(each);
	struct swap_plan *swap = &plan->swap;

	if (!pressure_is_asked(scenario) && !scenario->host.swap_size)
		return 0;
	swap->needed = pressure_is_asked(scenario) ?
			       ROUND_UP(whole - count * MIN(plan->limit, each), MIB) :
			       0;
	if (check_size(plan, err))
		return -1;
	wanted = scenario->host.swap_size ?: swap->needed;
	if (scenario->host.swap[0] == '/')
		swap->folder = scenario->host.swap;
	else if (streq(scenario->host.swap, "auto") && free_swap(plan->facts, false) < wanted)
		swap->folder = STATE_FOLDER;
	/* A page that was swapped in may keep its slot, so leave room where that is cheap. */
	if (swap->folder)
		swap->file_size = scenario->host.swap_size ?: MIN(whole, 2 * swap->needed);
	else if (free_swap(plan->facts, true) < wanted)
		strv_addf(
			&plan->warnings,
			"only %s of swap is free, and %s may be needed; to add a file: --set host.swap=auto",
			format_size(free_swap(plan->facts, true)).s, format_size(wanted).s);
	warn_of_compression(plan);
	return 0;
}
