// SPDX-License-Identifier: MIT
/* The operations of the workload "load". The longer ones have files of their own. */
#include "workload/load/load.h"

#include <inttypes.h>

#include "scenario/keys.h"

static void describe(const struct workplan *work, const struct phase *phase, struct text *out)
{
	if (phase->requests)
		text_addf(out, "%" PRIu64 " request%s", phase->requests, plural(phase->requests));
	else
		text_addf(out, "%s", format_seconds((double)phase->seconds).s);
	if (phase->warm_up)
		text_addf(out, ", after a warm-up of %s",
			  format_seconds((double)phase->warm_up->seconds).s);
	if (phase->measured)
		text_addf(out,
			  "; measured, and expects %.1f%% of gets to miss and %.3g swap-ins a hit",
			  100 * expect_miss_share(phase),
			  phase->under_pressure ? expect_swap_ins_per_hit(phase, work->limit,
									  work->facts->page_size) :
						  0);
}

static double plan_swap_ins(const struct workplan *work, const struct phase *phase, double timed)
{
	const struct load_options *load = &load_of(phase)->flags;
	double gets = (double)load->ratio.gets / (double)(load->ratio.gets + load->ratio.sets);

	return (phase->seconds ? timed : (double)phase->requests) * gets *
	       (1 - expect_miss_share(phase)) *
	       expect_swap_ins_per_hit(phase, work->limit, work->facts->page_size);
}

static void pack(struct contents *contents, const char *line)
{
	strv_add(&contents->own, "kvmpress-load");
	strv_add_all(&contents->installed, "memcached", "memcached");
}

static struct expected_swap_ins expect_swap_ins(const struct job *job, uint64_t limit,
						uint64_t page_size)
{
	const struct load_report *report = job->own;
	double hits = report->totals.hits.value;

	return (struct expected_swap_ins){
		hits * expect_swap_ins_per_hit(job->phase, limit, page_size),
		hits * blind_swap_ins_per_hit(job->phase, limit, page_size)
	};
}

const struct workload load_workload = {
	.keys = { { "phase.load", .for_each_guest = true }, { MEMCACHED_KEY, key_check_words } },
	.value = "FLAGS",
	.guest_only = "a load runs only in the guest, beside memcached",
	.stalled = "memcached has answered nothing",
	.pressure_is_default = true,
	.plan = load_plan,
	.plan_server = load_plan_server,
	.describe = describe,
	.plan_swap_ins = plan_swap_ins,
	.fit = load_fit,
	.pack = pack,
	.report_size = sizeof(struct load_report),
	.take_report = load_take_report,
	.free_report = load_free_report,
	.record = load_record,
	.judge_data = load_judge_data,
	.judge_work = load_judge_work,
	.expect_swap_ins = expect_swap_ins,
};
