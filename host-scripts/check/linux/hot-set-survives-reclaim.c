// SPDX-License-Identifier: MIT
/*
 * Does reclaim spare the pages that the guest is using? A new guest reads its hot set again and
 * again, while memory.high falls step by step. The limit must be reached, and at most 75% of the
 * hot set, with a few stray pages, may be swapped back in.
 */
#include "check/check.h"
#include "host/limit.h"
#include "kernelfs/memcg-flush.h"

#define STEP (8 * MIB)
#define STEP_SECONDS 0.3
/* The last limit leaves the guest that much beside the hot set, which counts in whole steps. */
#define LEAST_LIMIT (32 * MIB)
/* What the guest's kernel and programs keep using, and now and then use. Large pages cost more. */
#define GUEST_BUSY_PAGES 640
#define GUEST_STRAY_PAGES 256

struct descent {
	struct side_work side_work;
	uint64_t keys, limit, last_limit, steps, last_step;
	struct limit_write writer;
	struct sample before, after;
};

/* A slow guest gets more time, so that every guest reads as much between two steps. */
static bool step_is_due(const struct descent *descent, const struct job *job)
{
	return !descent->writer.pid && seconds_since(descent->last_step) >= STEP_SECONDS &&
	       job->gained >= 2 * descent->keys + descent->steps * descent->keys / 2;
}

static void describe(struct descent *descent)
{
	char *state = descent->side_work.state;
	size_t size = sizeof(descent->side_work.state);

	if (!descent->steps)
		snprintf(state, size, "reading the hot set twice");
	else
		snprintf(state, size, "%s at %.8s, down to %.8s",
			 descent->writer.pid ? "reclaiming" : "reading",
			 format_size(descent->limit).s, format_size(descent->last_limit).s);
}

static int descend(struct side_work *side_work, struct jobs *jobs, struct error *err)
{
	struct descent *descent = (struct descent *)side_work;
	const struct machine *guest = jobs->list.items[0]->machine;

	if (limit_write_check(&descent->writer, err))
		return -1;
	describe(descent);
	if (!step_is_due(descent, &jobs->list.items[0]->job))
		return 0;
	if (!descent->steps++) {
		if (cgroup_resident(guest->cgroup, &descent->limit, err))
			return -1;
		descent->limit = ROUND_UP(descent->limit, STEP);
		memcg_flush();
		probes_read(&guest->probes, &descent->before);
	}
	if (descent->limit <= descent->last_limit) {
		/* Before the load ends, which swaps the guest's kernel in. */
		memcg_flush();
		probes_read(&guest->probes, &descent->after);
		jobs_stop(jobs);
		return 0;
	}
	descent->limit -= STEP;
	descent->last_step = clock_ns();
	return limit_write_start(&descent->writer, guest->cgroup, "memory.high", descent->limit,
				 err);
}

static int judge(struct checker *checker, struct descent *descent, struct error *err)
{
	uint64_t swap_ins, resident;

	if (!descent->after.count)
		return error_set(err, STATUS_FAIL,
				 "the limit was still at %s when the load ran out of time",
				 format_size(descent->limit).s);
	sample_subtract(&descent->after, &descent->before);
	if (sample_get(&descent->after, "cgroup.current", &resident, err))
		return -1;
	if (!sample_swap_ins(&descent->after, &swap_ins))
		return error_set(err, STATUS_SKIP, "memory.stat has no counter of swap-ins");
	check_expect(checker, STATUS_FAIL, "memory left to the guest", resident,
		     "<=", descent->last_limit + STEP, "bytes");
	check_expect(checker, check_blame_for_misses(checker), "pages swapped back in", swap_ins,
		     "<=", check_pages(checker, LOAD_HOT) * 3 / 4 + GUEST_STRAY_PAGES, "pages");
	return 0;
}

static int run(struct checker *checker, struct error *err)
{
	auto_free struct descent *descent = xcalloc(1, sizeof(*descent));
	uint64_t page_size = checker->run->plan->facts->page_size;
	uint64_t hot = check_pages(checker, LOAD_HOT) * page_size;
	int result;

	descent->side_work.step = descend;
	descent->last_limit =
		LEAST_LIMIT + (hot / 4 * 5 / STEP + GUEST_BUSY_PAGES * page_size / STEP) * STEP;
	descent->keys = check_keys(checker, LOAD_HOT);
	/* Values that were read once would look as young as the hot ones. */
	if (check_new_guest(checker, err))
		return -1;
	checker->guest_is_used = true;
	result = check_load(checker, LOAD_HOT, NULL, &descent->side_work, err);
	limit_write_cancel(&descent->writer);
	return result ?: judge(checker, descent, err);
}

const struct check hot_set_survives_reclaim = {
	"hot-set-survives-reclaim", run, "reclaim that evicts what memcached keeps reading"
};
