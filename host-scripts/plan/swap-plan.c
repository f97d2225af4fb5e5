// SPDX-License-Identifier: MIT
/* Plans how much swap a run needs, where that is to be, and how much will be written to it. */
#include "plan/swap-plan.h"

#include <math.h>

#include "common/units.h"
#include "kernelfs/mm-settings.h"
#include "scenario/host-set.h"

#define QEMU_OWN_MEMORY (128 * MIB)
#define WEARING_WRITES (1024 * GIB)
/* Requests a second for each vCPU, in a phase that runs for a time. The published run had 7,800. */
#define VCPU_RATE 10000
#define EMULATED_RATE 300

uint64_t guest_host_memory(uint64_t memory)
{
	return memory + QEMU_OWN_MEMORY;
}

static bool swap_is_zram(const struct swap_area *area)
{
	return skip_prefix(area->path, "/dev/zram");
}

static uint64_t free_swap(const struct facts *facts, bool with_zram)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < facts->swap_count; i++)
		if (with_zram || !swap_is_zram(&facts->swaps[i]))
			sum += facts->swaps[i].size - facts->swaps[i].used;
	return sum;
}

static void warn_of_compression(struct plan *plan)
{
	const struct facts *facts = plan->facts;

	/* A file of ours has the highest priority, so then no page goes to zram. */
	for (size_t i = 0; !plan->swap.folder && i < facts->swap_count; i++)
		if (swap_is_zram(&facts->swaps[i]))
			plan_warn(
				plan,
				"%s is zram, which hides the cost of swapping; to swap to disk: --set host.swap=" STATE_FOLDER,
				facts->swaps[i].path);
	if (facts->zswap && !host_set_names(plan->scenario->host.set, ZSWAP_ENABLED))
		plan_warn(
			plan,
			"zswap is on, which hides the cost of swapping; to turn it off: --set host.set=" ZSWAP_ENABLED
			"=N");
}

static int check_size(const struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;

	if (!scenario->host.swap_size || scenario->host.swap_size >= plan->swap.needed)
		return 0;
	error_usage(err,
		    "%s is too small: each guest has %s and may keep %s, so %s can be swapped out",
		    format_size(scenario->host.swap_size).s, format_size(plan->guest_memory).s,
		    format_size(plan->work.limit).s, format_size(plan->swap.needed).s);
	error_fix(err, "raise it, or leave it out and it is derived");
	return scenario_blame(scenario, "host.swap_size", err);
}

/*
 * What does not fit goes out once, and then a page for each that comes back: KVM maps that one
 * writable, so its old copy is seldom of use. Read-ahead adds to this.
 */
static void plan_writes(struct plan *plan)
{
	const struct workplan *work = &plan->work;
	double rate = plan->facts->runs_on == RUNS_ON_EMULATOR ? EMULATED_RATE : VCPU_RATE;
	double bytes = (double)(work->footprint - MIN(work->footprint, work->limit));

	list_for_each(phase, &work->phases) {
		uint64_t seconds = phase->seconds + (phase->warm_up ? phase->warm_up->seconds : 0);
		double timed = rate * (double)seconds * (double)plan->scenario->guest.vcpus;

		if (phase->under_pressure && phase->workload->plan_swap_ins)
			bytes += phase->workload->plan_swap_ins(work, phase, timed) *
				 (double)plan->facts->page_size;
	}
	bytes *= (double)MAX(plan->scenario->guest.count, 1);
	plan->swap_writes = (uint64_t)fmin(bytes, 0x1p62);
	if (plan->swap_writes >= WEARING_WRITES)
		plan_warn(
			plan,
			"the run will write %s or more to swap, which wears an SSD; a shorter --duration writes less",
			format_size(plan->swap_writes).s);
}

int plan_swap(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	uint64_t count = MAX(scenario->guest.count, 1), wanted;
	uint64_t each = scenario->guest.count ? plan->guest_memory : plan->work.host_demand;
	uint64_t whole = count * guest_host_memory(each);
	struct swap_plan *swap = &plan->swap;

	if (pressure_is_asked(scenario)) {
		swap->needed = ROUND_UP(whole - count * MIN(plan->work.limit, each), MIB);
		plan_writes(plan);
	} else if (plan->work.own_swap) {
		/* Once half of the swap is in use, a page that is read back loses its copy. */
		swap->needed = ROUND_UP(2 * plan->work.own_swap + MIB, MIB);
	} else if (!scenario->host.swap_size) {
		return 0;
	}
	if (check_size(plan, err))
		return -1;
	wanted = scenario->host.swap_size ?: swap->needed;
	if (scenario->host.swap[0] == '/')
		swap->folder = scenario->host.swap;
	else if (streq(scenario->host.swap, "auto") && free_swap(plan->facts, false) < wanted)
		swap->folder = STATE_FOLDER;
	/* A page that was swapped in may keep its slot, so add some where that is cheap. */
	if (swap->folder)
		swap->file_size = scenario->host.swap_size ?: MIN(whole, 2 * swap->needed);
	else if (free_swap(plan->facts, true) < wanted)
		plan_warn(
			plan,
			"only %s of swap is free, and %s may be needed; to add a file: --set host.swap=auto",
			format_size(free_swap(plan->facts, true)).s, format_size(wanted).s);
	warn_of_compression(plan);
	return 0;
}
