// SPDX-License-Identifier: MIT
/* Sets a replay's refaults beside those of LRU and the optimum, and judges whether they count. */
#include <inttypes.h>
#include <math.h>

#include "common/message.h"
#include "kernelfs/mm-settings.h"
#include "result/refaults.h"
#include "workload/replay/replay.h"
#include "workload/replay/simulate.h"

#define EXCESS_SHARE 32 /* the mean of the resident pages may be so much of the limit above it */
#define CURVE_STEPS 10
#define LONGEST_CURVED_LIST 5000000

struct tally {
	uint64_t accesses, hot, cold, lru, optimum, pages, kept;
};

int replay_take_report(struct job *job, const json_t *message, struct error *err)
{
	struct replay_report *report = job->own;
	const struct seat *seat = report->seat;

	if (message_is(message, "totals"))
		report->ended = json_get_bool(message, "complete");
	if (!message_is(message, "pulse"))
		return 0;
	job->gained = (uint64_t)fmin(fmax(json_number_at(message, "pulse").value, 0), 0x1p62);
	job->seconds = json_number_at(message, "seconds").value;
	job->done =
		seat->to > seat->from ? (double)seat->done / (double)(seat->to - seat->from) : 1;
	return 0;
}

static const char *why_missing(const job_list *jobs)
{
	list_for_each(job, jobs) {
		const struct replay_report *report = job->own;

		if (report->seat->lacks_folios)
			return "the host gave the guest no folios of that size, which takes Linux 6.8 with THP";
		if (!report->ended || !report->seat->samples)
			return "the list was not replayed to its end";
	}
	return NULL;
}

static struct tally simulate(const struct job *job, struct board *board)
{
	const struct list_shape shape = list_shape_of(&replay_of(job->phase)->options);
	struct replay_report *report = job->own;
	const struct seat *seat = report->seat;
	const uint32_t *list = board_list(board, seat);
	uint64_t room;

	report->kept = (seat->kept + seat->samples / 2) / seat->samples;
	room = MAX((report->kept + seat->folio / 2) / seat->folio, 1);
	report->optimum = simulate_optimum(list, shape, room);
	return (struct tally){ shape.count,	    seat->hot_refaults,
			       seat->cold_refaults, simulate_lru(list, shape, room),
			       report->optimum,	    seat->pages,
			       report->kept };
}

static void add_up(struct tally *sum, const struct tally *part)
{
	sum->accesses += part->accesses;
	sum->hot += part->hot;
	sum->cold += part->cold;
	sum->lru += part->lru;
	sum->optimum += part->optimum;
	sum->pages += part->pages;
	sum->kept += part->kept;
}

static void record_tally(struct result *result, const char *prefix, const struct tally *tally,
			 bool repeats, const char *missing)
{
	const struct {
		struct metric metric;
		uint64_t value;
	} figures[] = {
		{ { REFAULTS, "faults", "lower", .repeats = repeats }, tally->hot + tally->cold },
		{ { REFAULTS "_hot", "faults" }, tally->hot },
		{ { REFAULTS "_cold", "faults" }, tally->cold },
		{ { REFAULTS "_lru", "faults" }, tally->lru },
		{ { REFAULTS "_optimum", "faults" }, tally->optimum },
		{ { "ops", "ops" }, tally->accesses },
		{ { "pages", "pages" }, tally->pages },
		{ { "kept_pages", "pages" }, tally->kept },
	};

	for (size_t i = 0; i < ARRAY_SIZE(figures); i++)
		result_measure(result, prefix, &figures[i].metric, number_count(figures[i].value),
			       missing);
}

static void record_guests(struct result *result, const job_list *jobs, const struct tally *each,
			  uint64_t all_kept, const char *missing)
{
	for (size_t i = 0; i < jobs->count; i++) {
		const struct phase *phase = jobs->items[i]->phase;
		auto_free char *prefix = xasprintf("%s.guest%zu", phase->name, i);

		record_tally(result, prefix, &each[i], phase->repeats, missing);
		result_measure(result, prefix, &(struct metric){ MEMORY_SHARE, "%" },
			       number_real(100 * (double)each[i].kept / (double)MAX(all_kept, 1)),
			       missing);
	}
}

/* What both policies would take with a tenth of the pages, with two tenths, and so on. */
static json_t *simulate_curve(const struct job *job, struct board *board)
{
	const struct list_shape shape = list_shape_of(&replay_of(job->phase)->options);
	const struct seat *seat = ((struct replay_report *)job->own)->seat;
	json_t *curve = json_array();

	for (uint64_t step = 1; step <= CURVE_STEPS; step++) {
		uint64_t room = DIV_ROUND_UP(shape.fill * step, CURVE_STEPS);

		json_array_append_new(
			curve,
			json_pack("{s:I, s:I, s:I}", "kept_pages",
				  (json_int_t)room * (json_int_t)seat->folio, REFAULTS "_lru",
				  (json_int_t)simulate_lru(board_list(board, seat), shape, room),
				  REFAULTS "_optimum",
				  (json_int_t)simulate_optimum(board_list(board, seat), shape,
							       room)));
	}
	return curve;
}

/* FNV-1a. Phases and runs with the same hash had the same lists, so their figures form a curve. */
static char *hash_lists(const job_list *jobs, struct board *board)
{
	uint64_t hash = 0xcbf29ce484222325;

	list_for_each(job, jobs) {
		const struct seat *seat = ((struct replay_report *)job->own)->seat;

		for (uint64_t i = seat->from; i < seat->to; i++)
			hash = (hash ^ board_list(board, seat)[i]) * 0x100000001b3;
	}
	return xasprintf("%016" PRIx64, hash);
}

/* MGLRU walks a process only if that has been scheduled in since the last walk. */
static void warn_of_preemptions(struct record *record, const struct phase *phase,
				const struct board *board)
{
	uint64_t count = 0;

	for (uint64_t i = 0; i < board->seat_count; i++)
		count += board->seats[i].preemptions;
	if (count && phase->repeats)
		record_warning(record,
			       "phase %s: a task of higher priority preempted the replay %" PRIu64
			       " time%s, so another boot may count other refaults",
			       phase->name, count, plural(count));
}

void replay_record(const job_list *jobs, struct record *record, struct phase_result *about)
{
	struct board *board = ((struct replay_report *)jobs->items[0]->own)->board;
	auto_free struct tally *each = xcalloc(jobs->count, sizeof(*each));
	const struct phase *phase = jobs->items[0]->phase;
	auto_free char *hash = hash_lists(jobs, board);
	const char *missing = why_missing(jobs);
	struct tally sum = {};

	replace_string(&about->workload, "touch");
	strv_add(&about->reported, REFAULTS);
	json_set_text(about->details, "list_hash", hash);
	json_set_text(about->details, "lru_gen", lru_gen_bits() & LRU_GEN_CORE ? "y" : "n");
	json_set_text(about->details, "pressure", phase->pressure);
	for (size_t i = 0; !missing && i < jobs->count; i++) {
		each[i] = simulate(jobs->items[i], board);
		add_up(&sum, &each[i]);
	}
	record_tally(&record->result, about->name, &sum, phase->repeats, missing);
	if (jobs->count == 1 && !missing && sum.accesses <= LONGEST_CURVED_LIST)
		json_object_set_new(about->details, "curve", simulate_curve(jobs->items[0], board));
	if (jobs->count > 1)
		record_guests(&record->result, jobs, each, sum.kept, missing);
	list_for_each(job, jobs) {
		((struct replay_report *)job->own)->all_kept = sum.kept;
		job->found_nothing = missing;
	}
	warn_of_preemptions(record, phase, board);
	if (missing && board->seats->lacks_folios)
		record_warning(record, "phase %s is not measured: %s", about->name, missing);
}

/* With more memory than the other side had, any policy would look better. */
void replay_judge_work(const struct job *job, struct verdict *verdict, evidence_list *list)
{
	const struct replay_report *report = job->own;
	const struct seat *seat = report->seat;
	uint64_t kept = job->pooled ? report->all_kept : report->kept;
	uint64_t limit = job->pool / getpagesize(), most = limit + limit / EXCESS_SHARE;

	if (!job_evidence(job, list,
			  (struct evidence){ "accesses", seat->done, ">=", seat->to - seat->from,
					     "accesses" }))
		job_object(job, verdict, STATUS_INVALID, "it did not replay its whole list");
	/* A node's limit is kswapd's to set, anywhere between two watermarks. */
	if (!streq(job->phase->pressure, "node") &&
	    !job_evidence(job, list, (struct evidence){ "kept", kept, "<=", most, "pages" }))
		job_object(job, verdict, STATUS_INVALID,
			   "%" PRIu64 " pages were resident under a limit of %" PRIu64
			   ", so the refaults are not those of that limit",
			   kept, limit);
}

/* Its list says what it must have swapped in, at the size that it really had. */
struct expected_swap_ins replay_expect_swap_ins(const struct job *job, uint64_t limit,
						uint64_t page_size)
{
	const struct replay_report *report = job->own;

	return (struct expected_swap_ins){ (double)report->optimum, INFINITY };
}
