// SPDX-License-Identifier: MIT
/* The workload "micro": one of the small benchmarks that are built into kvmpress-micro. */
#include "workload/micro/micro.h"

#include <inttypes.h>
#include <math.h>

#include "scenario/keys.h"

static int parse(struct phase *phase, struct error *err)
{
	phase->own = phase->own ?: xcalloc(1, sizeof(struct micro_options));
	return micro_options_parse(phase->own, phase->argv.items + 1, err);
}

static int set_count(struct phase *phase, const char *flag, uint64_t count, struct error *err)
{
	auto_free char *value = xasprintf("%" PRIu64, count);

	if (!count || !micro_takes(micro_of(phase), flag))
		return 0;
	micro_args_set(&phase->argv, flag, value);
	return parse(phase, err);
}

int micro_finish_plan(struct workplan *work, struct phase *phase, struct error *err)
{
	const struct scenario *scenario = work->scenario;
	enum micro_kind kind;

	if (parse(phase, err))
		return -1;
	kind = micro_of(phase)->kind;
	if (scenario->duration && kind != MICRO_CHASE)
		strv_addf(&work->warnings,
			  "phase %s ends when its work is done, and not by the duration",
			  phase->name);
	if (kind == MICRO_OS)
		work->scratch_size = MAX(work->scratch_size, GIB + phase->footprint);
	phase->seconds = micro_of(phase)->runtime;
	phase->measured = true;
	/* The others read back no anonymous memory. Beside guests, the host has no limit. */
	phase->under_pressure = pressure_is_asked(scenario) && phase->footprint &&
				kind != MICRO_OS && kind != MICRO_TRUNCATE &&
				phase->on_host == !scenario->guest.count;
	return 0;
}

static int plan(struct workplan *work, struct phase *phase, const char *line, struct error *err)
{
	uint64_t cpus = phase->on_host ? 0 : work->scenario->guest.vcpus;
	const struct micro_options *micro;

	strv_add(&phase->argv, "kvmpress-micro");
	if (phase_split(work, &phase->argv, line, "kvmpress-micro", err) || parse(phase, err))
		return -1;
	micro = micro_of(phase);
	if (micro->json || micro->help || micro->version || micro->kind == MICRO_EXEC)
		return error_usage(
			err,
			"--json, --help and --version do not work here, and exec is a key of its own");
	for (size_t i = 0; phase->on_host && i < work->facts->node_count; i++)
		cpus += idset_count(&work->facts->nodes[i].cpus);
	if ((!micro->threads && set_count(phase, "threads", cpus, err)) ||
	    set_count(phase, "runtime", work->scenario->duration, err))
		return -1;
	phase->footprint = micro_memory(micro);
	return micro_finish_plan(work, phase, err);
}

void micro_describe(const struct workplan *work, const struct phase *phase, struct text *out)
{
	text_addf(out, "%s", phase->on_host ? "on the host" : "in the guest");
	if (phase->footprint)
		text_addf(out, ", in %s", format_size(phase->footprint).s);
	text_addf(out, "; must show its work%s", phase->under_pressure ? " and the pressure" : "");
}

static void pack(struct contents *contents, const char *line)
{
	auto_free char *lower = to_lower_case(xstrdup(line ?: "os"));
	auto_strv struct strv words = {};
	struct error checked_already;

	strv_split(&words, lower, &checked_already);
	strv_add(&contents->own, "kvmpress-micro");
	if (!strv_contains(&words, "os") && !strv_contains(&words, "truncate"))
		return;
	contents->files = true;
	strv_add_all(&contents->installed, "sh", "dash", "true", "coreutils");
}

/* Its accesses are uniform. The first store to a page in each round finds nothing in swap. */
static struct expected_swap_ins expect_swap_ins(const struct job *job, uint64_t limit,
						uint64_t page_size)
{
	const struct micro_report *report = job->own;
	const struct metric *ops = list_find(&report->metrics, "ops"),
			    *rounds = list_find(&report->metrics, "rounds");
	double footprint = (double)job->phase->footprint;
	double first_stores = rounds ? rounds->value.value * footprint / (double)page_size : 0;
	double pages = ops ? fmax(1 - (double)limit / footprint, 0) *
				       fmax(ops->value.value - first_stores, 0) :
			     0;

	return (struct expected_swap_ins){ pages, pages };
}

const struct workload micro_workload = {
	.keys = { { "phase.micro", key_check_words } },
	.value = "WORKLOAD",
	.stalled = "its workload has got nowhere",
	.plan = plan,
	.describe = micro_describe,
	.fit = micro_fit,
	.pack = pack,
	MICRO_REPORT_OPERATIONS,
	.expect_swap_ins = expect_swap_ins,
};
