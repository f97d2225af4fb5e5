// SPDX-License-Identifier: MIT
/* Sizes a replay's list for the host, and gives the phase its limit. */
#include <inttypes.h>
#include <math.h>

#include "scenario/keys.h"
#include "workload/replay/replay.h"
#include "workload/replay/trace-file.h"

#define EMULATED_PAGES 2048
/*
 * A page whose translation stays in the TLB never sets its accessed bit again. A hot set of a
 * quarter of these has at least four times as many pages as a TLB has entries.
 */
#define LEAST_REAL_PAGES 65536
#define LEAST_REAL_SIZE GIB
#define LEAST_KEPT_PAGES 256 /* a cgroup's batch has 64, and a CPU's list of free pages 256 */
#define USUAL_ROUNDS 10
#define MOVES 4
/* What the launcher holds: the list, a trace and the next uses; and a table while it reads that. */
#define BYTES_PER_ACCESS 16
#define BYTES_PER_KEY 200
#define LOOP_EXCESS 1.1

static uint64_t usual_pages(const struct workplan *work)
{
	uint64_t page = work->facts->page_size;

	if (work->scenario->guest.memory)
		return bare_guest_memory(work->scenario) / page;
	if (work->facts->runs_on == RUNS_ON_EMULATOR)
		return EMULATED_PAGES;
	return MAX(LEAST_REAL_SIZE / page, LEAST_REAL_PAGES);
}

static int add_trace(const struct workplan *work, struct phase *phase, struct error *err)
{
	struct list_options *options = &replay_of(phase)->options;
	uint64_t most = work->scenario->guest.memory ? usual_pages(work) : MAX_LIST_PAGES;
	struct trace trace;
	int result = trace_load(&trace, options->trace, most / options->folio, err);
	auto_free uint32_t *accesses = trace.accesses;

	if (result)
		return -1;
	options->warm_up = options->warm_up == USUAL_WARM_UP ? 0 : options->warm_up;
	if (options->warm_up >= trace.count)
		return error_usage(err, "%s has only %" PRIu64 " accesses; lower --warm-up",
				   options->trace, trace.count);
	/* The lab has the file twice while it boots, and then reads it. */
	phase->host_demand = 3 * trace.bytes + BYTES_PER_KEY * trace.pages;
	options->pages = trace.pages * options->folio;
	options->count = trace.count - options->warm_up;
	phase->own =
		xrealloc(phase->own, sizeof(struct replay_phase) + trace.count * sizeof(*accesses));
	memcpy(replay_of(phase)->trace, accesses, trace.count * sizeof(*accesses));
	return 0;
}

static int size_list(const struct workplan *work, struct list_options *options, struct error *err)
{
	uint64_t usual = usual_pages(work), folios;

	options->pages = options->pages ?: usual - usual % options->folio;
	folios = options->pages / options->folio;
	if (folios < 2 || options->pages % options->folio)
		return error_usage(
			err, "--pages must be a multiple of --folio, and at least twice that");
	if (options->pages > MAX_LIST_PAGES)
		return error_usage(err, "a list has at most %u pages; give --pages",
				   MAX_LIST_PAGES);
	if (work->scenario->guest.memory && options->pages > usual)
		return error_usage(err,
				   "the guest has only %" PRIu64
				   " pages; raise guest.memory, or leave it out",
				   usual);
	if (options->pattern != PATTERN_IDLE)
		options->count = options->count ?: (options->rounds ?: USUAL_ROUNDS) * folios;
	if (options->warm_up == USUAL_WARM_UP)
		options->warm_up = options->count ? folios : 0;
	options->move = options->move ?: DIV_ROUND_UP(options->count, MOVES);
	if (options->warm_up + options->count <= MAX_ACCESSES)
		return 0;
	return error_usage(err,
			   "a list has at most %d accesses with its warm-up; give a lower --count",
			   MAX_ACCESSES);
}

static int plan_limit(const struct workplan *work, struct phase *phase, struct error *err)
{
	struct list_options *options = &replay_of(phase)->options;
	const struct scenario *scenario = work->scenario;
	double overcommit = phase->written->overcommit;
	uint64_t page = work->facts->page_size, kept, least;

	if (!pressure_is_asked(scenario))
		return error_usage(
			err, "without pressure there is nothing to count; drop pressure.by = none");
	kept = !overcommit && scenario->pressure.limit ?
		       scenario->pressure.limit / page :
		       (uint64_t)((double)options->pages /
				  (overcommit ?: scenario->pressure.overcommit));
	least = MAX((streq(phase->pressure, "node") ? 2 : 1) * LEAST_KEPT_PAGES, options->folio);
	phase->limit = kept * page;
	options->loop =
		MIN((uint64_t)ceil(LOOP_EXCESS * (double)kept), options->pages) / options->folio;
	if (kept >= least)
		return 0;
	error_usage(err,
		    "it may keep %" PRIu64 " of its %" PRIu64
		    " pages, and the host's reclaim cannot hold a limit below %" PRIu64,
		    kept, options->pages, least);
	return error_fix(err, "use more pages, or lower the overcommit");
}

static void warn_of_keys(struct workplan *work)
{
	const struct scenario *scenario = work->scenario;

	if (scenario->duration)
		workplan_warn(work,
			      "--duration does nothing for a list of accesses; use its --count");
	if (scenario->guest.vcpus > 1)
		workplan_warn(work, "a list of accesses has an order, so only one vCPU replays it");
	if (scenario_backing(scenario) == BACKING_FILE)
		workplan_warn(
			work,
			"a file's pages also come back by read-ahead, so its refaults can be fewer than the optimum's");
}

int replay_plan(struct workplan *work, struct phase *phase, const char *line, struct error *err)
{
	struct list_options *options;

	phase->own = xcalloc(1, sizeof(struct replay_phase));
	options = &replay_of(phase)->options;
	strv_add(&phase->argv, "touch");
	if (phase_split(work, &phase->argv, line, "touch", err) ||
	    list_options_parse(options, phase->argv.items + 1, err) ||
	    (options->pattern == PATTERN_TRACE ? add_trace(work, phase, err) :
						 size_list(work, options, err)) ||
	    plan_limit(work, phase, err))
		return -1;
	options = &replay_of(phase)->options;
	if (!options->count && work->guest < 0)
		return error_usage(err,
				   "idle is for one guest beside others, as in touch.1 = idle");
	warn_of_keys(work);
	phase->measured = phase->under_pressure = phase->judged_by_count = true;
	phase->footprint = options->pages * work->facts->page_size;
	phase->host_demand += list_length(list_shape_of(options)) * BYTES_PER_ACCESS;
	phase->repeats = host_is_steady(work->facts) && !streq(phase->pressure, "node") &&
			 !has_aging_driver(work->scenario);
	if (options->folio > 1) {
		phase->mthp.bytes = options->folio * work->facts->page_size;
		phase->mthp.shmem = scenario_backing(work->scenario) == BACKING_MEMFD;
	}
	phase->warm_up = xcalloc(1, sizeof(*phase));
	*phase->warm_up =
		(struct phase){ phase->name, phase->workload, phase->written, .leads_to = phase };
	return 0;
}

void replay_describe(const struct workplan *work, const struct phase *phase, struct text *out)
{
	const struct list_options *options = &replay_of(phase)->options;
	auto_free char *folios = xasprintf(" in folios of %" PRIu64, options->folio);

	text_addf(out,
		  "%" PRIu64 " accesses after %" PRIu64 " of warm-up, to %" PRIu64
		  " pages%s, of which it may keep %" PRIu64,
		  options->count, options->warm_up, options->pages,
		  options->folio > 1 ? folios : "", phase->limit / work->facts->page_size);
	if (phase->written->pressure)
		text_addf(out, "; pressure by %s", phase->written->pressure);
	if (phase->written->lru_gen)
		text_addf(out, "; lru_gen %s", phase->written->lru_gen);
}
