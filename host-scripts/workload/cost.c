// SPDX-License-Identifier: MIT
/* The workload "cost": what it takes to age, evict and fault in one page of a bare guest. */
#include "workload/cost.h"

#include <inttypes.h>

#include "common/flags.h"
#include "scenario/keys.h"
#include "workload/micro/micro.h"

/* DAMON wants three regions. */
#define LEAST_PAGES 4
#define USUAL_PAGES 1024
#define USUAL_HUGE_PAGES 16
#define USUAL_ROUNDS 3
/* The plan cannot see the host's THPs. Where they are larger, the phase says they do not fit. */
#define USUAL_THP (2 * MIB)
#define MEMORIES "small, huge, mthp, shmem or shmem-mthp"
#define INTO(member) FLAG_INTO(struct cost_options, member)

static const struct flag flags[] = {
	{ "pages", 0, "N", "", INTO(pages), LEAST_PAGES, UINT32_MAX },
	{ "rounds", 0, "N", "", INTO(rounds), 1, 1000 },
	{ "no-aging", 0, NULL, "", INTO(no_aging) },
	{ "no-eviction", 0, NULL, "", INTO(no_eviction) },
	{},
};
static const struct flag_parser parser = {
	flags, .hint = " (try --pages, --rounds, --no-aging or --no-eviction)"
};

static const struct cost_memory memories[] = {
	{ "small", "small pages", FOLIO_SMALL },
	{ "huge", "huge pages", FOLIO_PMD },
	{ "mthp", "pages in mTHPs", FOLIO_MTHP },
	{ "shmem", "small pages of shmem", FOLIO_SMALL, .shmem = true },
	{ "shmem-mthp", "pages in mTHPs of shmem", FOLIO_MTHP, .shmem = true },
};

static bool is_plain(const struct cost_memory *memory)
{
	return memory->folio == FOLIO_SMALL && !memory->shmem;
}

static int choose_memory(struct cost_options *options, const char *word, struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(memories); i++) {
		options->memory = &memories[i];
		if (!strcasecmp(word, memories[i].name))
			return 0;
	}
	return error_usage(err, "give " MEMORIES ", as in: small --pages 4096");
}

int cost_options_parse(struct cost_options *options, char *const *args, struct error *err)
{
	auto_command_line struct command_line line = {};
	const char *word;

	*options = (struct cost_options){ .rounds = USUAL_ROUNDS };
	if (flags_parse(&parser, args, options, &line, err))
		return -1;
	word = line.words.count == 1 && !line.rest ? line.words.items[0] : "";
	if (choose_memory(options, word, err))
		return -1;
	if (!options->pages)
		options->pages =
			options->memory->folio == FOLIO_PMD ? USUAL_HUGE_PAGES : USUAL_PAGES;
	if (options->memory->folio == FOLIO_MTHP && options->pages % MTHP_PAGES)
		return error_usage(err,
				   "an mTHP has %d pages, so --pages must be a multiple of that",
				   MTHP_PAGES);
	/* A large folio would come back in pieces, and shmem would drop its copy in swap. */
	options->no_eviction |= !is_plain(options->memory);
	if (options->no_aging && options->no_eviction)
		return error_usage(err, "this leaves nothing to measure; drop --no-aging");
	return 0;
}

static int check_quiet(const struct scenario *scenario, struct error *err)
{
	if (scenario_backing(scenario) != BACKING_ANON)
		return error_usage(
			err,
			"it maps anonymous memory or shmem by itself; set guest.backing = anon");
	if (scenario->guest.count > 1)
		return error_usage(err, "guests would disturb each other; set guest.count = 1");
	if (pressure_is_asked(scenario) || scenario->pressure.limit || has_aging_driver(scenario)) {
		error_usage(err, "it ages and evicts the pages itself, and nothing else may");
		return error_fix(err, "drop the keys of [pressure] and [aging]");
	}
	return 0;
}

static int plan(struct workplan *work, struct phase *phase, const char *line, struct error *err)
{
	struct cost_options *options = phase->own = xcalloc(1, sizeof(*options));
	uint64_t memory = bare_guest_memory(work->scenario);

	strv_add(&phase->argv, "cost");
	if (phase_split(work, &phase->argv, line, "cost", err) ||
	    cost_options_parse(options, phase->argv.items + 1, err) ||
	    check_quiet(work->scenario, err))
		return -1;
	if (work->scenario->duration && !work->undisturbed)
		strv_add(&work->warnings, "--duration does nothing for cost; use its --rounds");
	/* A host may lack such memory. The run then rests on the phases before. */
	options->may_find_nothing = !is_plain(options->memory) && work->undisturbed;
	phase->measured = phase->uses_damon = work->undisturbed = true;
	phase->footprint =
		options->pages *
		(options->memory->folio == FOLIO_PMD ? USUAL_THP : work->facts->page_size);
	if (options->memory->folio == FOLIO_MTHP) {
		phase->mthp.bytes = MTHP_PAGES * work->facts->page_size;
		phase->mthp.shmem = options->memory->shmem;
	}
	if (!options->no_eviction)
		work->own_swap = MAX(work->own_swap, phase->footprint);
	if (phase->footprint <= memory)
		return 0;
	error_usage(err, "%" PRIu64 " such pages take %s, and the guest has %s", options->pages,
		    format_size(phase->footprint).s, format_size(memory).s);
	return error_fix(err, "raise guest.memory, or lower --pages");
}

static void describe(const struct workplan *work, const struct phase *phase, struct text *out)
{
	const struct cost_options *options = phase->own;

	text_addf(out, "the cost of %s %" PRIu64 " %s",
		  options->no_aging    ? "evicting" :
		  options->no_eviction ? "aging" :
					 "aging and evicting",
		  options->pages, options->memory->pages);
}

/* The bare guest's program is part of the launcher. */
static void pack(struct contents *contents, const char *line)
{
}

/* Each reason gets one warning, however many phases and figures it holds for. */
static void record_missing(struct record *record, const char *phase,
			   const struct named_text *missing)
{
	auto_free char *warning = xasprintf("some costs are not measured: %s", missing->text);

	result_measure(&record->result, phase, &(struct metric){ missing->name }, (struct number){},
		       missing->text);
	if (!strv_contains(&record->result.warnings, warning))
		record_warning(record, "%s", warning);
}

/* A probe's own work is in the figures of the phases that it watches. */
static void record(const job_list *jobs, struct record *record, struct phase_result *about)
{
	list_for_each(job, jobs) {
		const struct micro_report *report = job->own;

		list_for_each(metric, &report->metrics)
			if (job->phase->disturbed)
				replace_string(&metric->better, NULL);
		list_for_each(missing, &report->unmeasured)
			record_missing(record, about->name, missing);
	}
	micro_record_as("cost", jobs, record, about);
}

static void judge_work(const struct job *job, struct verdict *verdict, evidence_list *list)
{
	const struct micro_report *report = job->own;
	const struct cost_options *options = job->phase->own;

	if (report->metrics.count)
		micro_judge_work(job, verdict, list);
	else if (!options->may_find_nothing)
		job_object(job, verdict, STATUS_INVALID, "this host could measure nothing");
}

const struct workload cost_workload = {
	.keys = { { "phase.cost", key_check_words } },
	.value = MEMORIES,
	.guest_only = "it needs a bare guest; drop this",
	.for_bare_guests = true,
	.stalled = "it has measured nothing",
	.plan = plan,
	.describe = describe,
	.pack = pack,
	.report_size = sizeof(struct micro_report),
	.take_report = micro_take_report,
	.free_report = micro_free_report,
	.record = record,
	.judge_work = judge_work,
};
