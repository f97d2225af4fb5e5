// SPDX-License-Identifier: MIT
/* The operations of a phase that replays a list, and the board on which its guests get theirs. */
#include "workload/replay/replay.h"

#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>

#include "scenario/keys.h"

/* The pages that a guest touches before the next guest has its turn. */
#define EMULATED_TURN 256
#define REAL_TURN 4096
/* In pages. Reclaim that works may be a batch or two behind, until the next pause. */
#define MOST_EXCESS 256

static const struct phase *measured_part(const struct job *job)
{
	return job->phase->leads_to ?: job->phase;
}

/* Only synchronous swap leaves reclaim no excuse for being behind. */
static uint64_t most_kept(const job_list *jobs, const struct job *job, const struct workplan *work)
{
	const char *by = measured_part(job)->pressure;
	uint64_t limit = 0;

	list_for_each(other, jobs)
		if (other == job || streq(by, "shared"))
			limit += measured_part(other)->limit / work->facts->page_size;
	return facts_swap_to_ram(work->facts) && !streq(by, "node") ?
		       limit + MAX(limit / 8, MOST_EXCESS) :
		       0;
}

static void fill_seat(struct board *board, struct seat *seat, const struct job *job)
{
	const struct replay_phase *own = replay_of(measured_part(job));
	const struct list_shape shape = list_shape_of(&own->options);
	uint64_t turn = board->pauses ? EMULATED_TURN : REAL_TURN;

	seat->from = board->renews ? 0 : shape.fill + shape.warm_up;
	seat->to = board->renews ? shape.fill + shape.warm_up : list_length(shape);
	seat->pages = own->options.pages;
	seat->folio = own->options.folio;
	board->turns = MAX(board->turns, DIV_ROUND_UP((seat->to - seat->from) * seat->folio, turn));
	list_generate(&own->options, own->trace, board_list(board, seat));
}

static uint64_t list_size(const struct job *job)
{
	return list_length(list_shape_of(&replay_of(measured_part(job))->options)) *
	       sizeof(uint32_t);
}

static int map_board(struct replay_report *owner, uint64_t size, struct error *err)
{
	auto_close int file = memfd_create("kvmpress-board", MFD_CLOEXEC);
	void *board =
		file < 0 || fallocate(file, 0, 0, board_offset() + (off_t)size) ?
			MAP_FAILED :
			mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, board_offset());

	if (board == MAP_FAILED)
		return error_sys(err, "cannot make room for %s of accesses", format_size(size).s);
	owner->board = board;
	owner->board->size = size;
	owner->file = file;
	file = -1;
	return 0;
}

static int prepare(const job_list *jobs, const struct workplan *work, struct error *err)
{
	uint64_t at = sizeof(struct board) + jobs->count * sizeof(struct seat), size = at;
	struct replay_report *first = jobs->items[0]->own;
	struct board *board;

	list_for_each(job, jobs)
		size += list_size(job);
	if (map_board(first, size, err))
		return -1;
	board = first->board;
	board->turns = 1;
	board->renews = jobs->items[0]->phase->leads_to;
	board->pauses = work->facts->runs_on == RUNS_ON_EMULATOR;
	board->exclusive = measured_part(jobs->items[0])->repeats;
	list_for_each(job, jobs) {
		struct replay_report *report = job->own;

		strv_add(&job->argv, REPLAY_JOB);
		strv_addf(&job->argv, "/proc/%d/fd/%d", getpid(), first->file);
		strv_addf(&job->argv, "%u", (unsigned int)board->seat_count);
		report->seat = &board->seats[board->seat_count++];
		report->seat->list = at;
		report->seat->most_kept = most_kept(jobs, job, work);
		fill_seat(board, report->seat, job);
		at += list_size(job);
	}
	return 0;
}

static void free_report(struct job *job)
{
	struct replay_report *report = job->own;

	if (!report->board)
		return;
	munmap(report->board, report->board->size);
	close(report->file);
}

static double plan_swap_ins(const struct workplan *work, const struct phase *phase, double timed)
{
	const struct list_options *options = &replay_of(phase)->options;
	double cold = options->pattern == PATTERN_UNIFORM ? 1 : 1 - options->hot_reads / 100;

	return cold * (double)(options->count * options->folio) *
	       fmax(1 - (double)phase->limit / (double)phase->footprint, 0);
}

/* The bare guest's program is part of the launcher. */
static void pack(struct contents *contents, const char *line)
{
}

const struct workload replay_workload = {
	.keys = { { "phase.touch" } },
	.guest_only = "only a bare guest can touch its pages; drop this, or use micro",
	.for_bare_guests = true,
	.stalled = "it has touched no page",
	.pressure_is_default = true,
	.has_own_pressure = true,
	.plan = replay_plan,
	.describe = replay_describe,
	.plan_swap_ins = plan_swap_ins,
	.pack = pack,
	.report_size = sizeof(struct replay_report),
	.prepare = prepare,
	.take_report = replay_take_report,
	.free_report = free_report,
	.record = replay_record,
	.judge_work = replay_judge_work,
	.expect_swap_ins = replay_expect_swap_ins,
};
