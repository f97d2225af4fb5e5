// SPDX-License-Identifier: MIT
/*
 * Does the kernel keep to the model under steps that nobody has thought of? Lists of steps are
 * drawn at random, each for a new guest. One that fails is shrunk, and stored for --replay.
 */
#include <inttypes.h>

#include "check/exact/list/draw.h"
#include "check/exact/list/list-text.h"
#include "check/exact/list/shrink.h"
#include "check/exact/real-cpu.h"
#include "result/checks.h"

#define LEAST_LISTS 10
#define SHRINK_SECONDS 300

struct search {
	struct exact *exact;
	struct error failure; /* of the last list that failed */
	uint64_t deadline, lists, steps, accesses, answers;
	struct step_record record;
};

/* A splat counts as a failure of the list during which it came. */
static int try_list(struct search *search, struct step_list *list, enum list_rigour rigour,
		    struct error *err)
{
	struct exact *exact = search->exact;
	auto_free char *text = step_list_format(list);
	uint64_t splats = exact_store_steps(exact, text, rigour == LIST_REPLAY);
	struct list_outcome outcome = { &search->record };
	int result = step_list_run_fairly(exact, list, rigour, &outcome, err);

	search->lists++;
	search->steps += outcome.done;
	search->accesses += outcome.tally[TALLY_ACCESSES];
	search->answers += outcome.tally[TALLY_ANSWERS];
	if (result && err->status == STATUS_FAIL) {
		step_list_cut(list, MAX(outcome.reached, 1));
		return -1;
	}
	if (exact_count_splats(exact) > splats)
		return error_set(err, STATUS_FAIL, "the kernel logs a splat during these steps");
	return result;
}

static bool fails(struct step_list *candidate, void *context)
{
	struct search *search = context;
	struct error err;

	if (clock_ns() > search->deadline || !try_list(search, candidate, LIST_TOLERANT, &err) ||
	    err.status != STATUS_FAIL)
		return false;
	search->failure = err;
	return true;
}

/* If @unconfirmed, the list has failed only in another boot. It is then run last. */
static int shrink(struct search *search, struct step_list *list, bool unconfirmed,
		  struct error *err)
{
	size_t steps = list->steps.count;
	auto_free char *text = NULL;

	exact_step(search->exact, "shrinking a list of %zu steps", steps);
	search->deadline = clock_ns() + SHRINK_SECONDS * NS_PER_SEC;
	if (!step_list_shrink(list, fails, search) && unconfirmed &&
	    try_list(search, list, LIST_TOLERANT, &search->failure) == 0)
		return error_set(err, STATUS_INVALID, "the steps do not fail again");
	text = step_list_format(list);
	exact_store_steps(search->exact, text, true);
	exact_note(search->exact, "a list of %zu steps failed, and shrank to %zu", steps,
		   list->steps.count);
	*err = search->failure;
	return -1;
}

static bool can_start(struct exact *exact, struct guest_plan plan)
{
	struct model model;
	struct error why_not;
	bool can;

	guest_plan_add(&plan, (struct slot){ GIB, .pages = 1 });
	can = !guest_start(&model, exact, &plan, 0, &why_not);
	guest_stop(&model);
	return can;
}

static void find_means(struct exact *exact, struct means *means)
{
	struct error why_not;

	for (enum backing backing = 0; backing < BACKINGS; backing++)
		means->backings[backing] = !guest_check_backing(exact, backing, &why_not);
	for (enum log_kind log = LOG_ANY; log <= LOG_RING; log++)
		means->logs[log] =
			log <= LOG_BITMAP || can_start(exact, (struct guest_plan){ .log = log });
	means->nests = can_start(exact, (struct guest_plan){ .nests = true });
	means->thps = !exact_needs_any_thp(exact, &why_not);
}

/* A guest that finds no huge pages is passed over. One that can never start ends the check. */
static int draw_lists(struct search *search, struct error *err)
{
	struct exact *exact = search->exact;
	uint64_t start = clock_ns();
	struct means means;

	find_means(exact, &means);
	while (search->lists < LEAST_LISTS || seconds_since(start) < (double)exact->seconds) {
		struct dice dice = dice_new(exact->seed, 1 + search->lists);
		auto_steps struct step_list list = {};

		step_list_draw(&list, &means, &dice);
		if (!try_list(search, &list, LIST_TOLERANT, err))
			continue;
		search->failure = *err;
		if (err->status == STATUS_FAIL)
			return shrink(search, &list, false, err);
		if (err->status != STATUS_SKIP || (search->lists == LEAST_LISTS && !search->steps))
			return -1;
	}
	return 0;
}

/* With --duration, it is repeated, for a race. */
static int replay(struct search *search, struct error *err)
{
	struct exact *exact = search->exact;
	auto_steps struct step_list list = {};
	uint64_t start = clock_ns();

	if (step_list_parse(&list, exact->spec->steps, err))
		return -1;
	if (exact->spec->shrink)
		return shrink(search, &list, true, err);
	do
		if (try_list(search, &list, search->lists ? LIST_TOLERANT : LIST_REPLAY, err))
			return -1;
	while (seconds_since(start) < (double)exact->seconds);
	return 0;
}

static void note_lacking(struct search *search)
{
	auto_text struct text names = {};

	strv_for_each(name, &search->record.lacking)
		if (!strv_contains(&search->record.done, name))
			text_addf(&names, "%s%s", names.length ? ", " : "", name);
	if (names.length)
		exact_note(search->exact, "this host could not do these steps: %s", names.data);
}

static int run(struct exact *exact, struct error *err)
{
	static struct search search;

	search.exact = exact;
	if ((exact->spec->steps ? replay : draw_lists)(&search, err)) {
		/* To skip would let a replay that has tested nothing end well. */
		if (exact->spec->steps && err->status == STATUS_SKIP) {
			err->status = STATUS_INVALID;
			error_wrap(err, "this host cannot replay the steps");
		}
		return -1;
	}
	exact_store_steps(exact, "", false);
	note_lacking(&search);
	exact_expect(exact, search.lists, 1, "events", "lists of steps that were run");
	exact_expect(exact, search.steps, 1, "events", "steps that were done");
	exact_expect(exact, search.accesses, !exact->spec->steps, "pages",
		     "accesses that were right");
	exact_expect(exact, search.answers, 0, "pages", "answers of aging methods that were right");
	return 0;
}

const struct check sequences = {
	SEQUENCES_CHECK,
	.catches = "what only some order of steps brings out, found by drawing them at random",
	.exact = run,
	.random = true,
};
