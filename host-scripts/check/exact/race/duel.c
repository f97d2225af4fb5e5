// SPDX-License-Identifier: MIT
/*
 * Aging changes an entry only if its page is young, and threads that run freely seldom meet on such
 * a page unless each has a CPU. So in a duel the guest first writes every page. Then an aging pass
 * and one other operation sweep those pages on two CPUs, with a random head start for either. The
 * two sweeps must cross somewhere.
 */
#include "check/exact/race/duel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "check/exact/list/list-text.h"
#include "check/exact/model/access.h"
#include "check/exact/model/lru.h"
#include "driver/page-idle.h"
#include "support/bind.h"

#define PAGES 64
#define LEAST_OVERLAPS 5
#define OVERTIME_SECONDS 60
/* So many of one kind come in a row. */
#define BOUT 8

struct sweep {
	uint64_t delay, start, end;
};

struct duel {
	struct exact *exact;
	struct model model;
	bool swept[PAGES + 1], spare[PAGES + 1];
	uint64_t frames[PAGES];
	struct idset ager_cpus;
	enum {
		AGER_WAITS,
		AGER_SWEEPS,
		AGER_ENDS,
	} _Atomic state;
	bool by_page_idle;
	int bitmap;
	struct sweep aging;
	struct error error; /* the ager's; STATUS_PASS unless it has failed */
};

/* Afterwards the guest reads every page, and the next duel writes it. The oracle judges both. */
static const struct opponent {
	const char *name, *step;
	bool logged, nested; /* the pages must be so */
	bool elsewhere;	     /* the step is for the spare memslot */
} opponents[] = {
	{ "collecting the dirty log", "collect", .logged = true },
	{ "a discard", "discard" },
	{ "an eviction", "evict" },
	/* On x86, to delete any memslot frees all of KVM's page tables. */
	{ "deleting a memslot", "slot add", .nested = true, .elsewhere = true },
	{ "clearing soft-dirty bits", "soft-dirty" },
};

/* The bare operation, without what a step does to prepare it or to insist on it. */
static int sweep(struct duel *duel, const struct step *step, bool *pages, struct error *err)
{
	if (step->kind->act && !step->kind->no_pages)
		return step_apply(&duel->model, step, pages, err);
	return step->kind->run(&duel->model, step, pages, err);
}

static void wait_for_turn(struct sweep *sweep)
{
	for (uint64_t start = clock_ns(); (sweep->start = clock_ns()) - start < sweep->delay;)
		;
}

static int age(struct duel *duel, struct error *err)
{
	const struct exact *exact = duel->exact;

	if (!duel->by_page_idle)
		return lru_age(exact, err);
	return page_idle_mark(duel->bitmap, duel->frames, PAGES) ?
		       error_sys(err, "cannot write to " PAGE_IDLE_BITMAP) :
		       0;
}

/* It spins, since to be woken would take longer than a sweep. */
static void *be_ager(void *context)
{
	struct duel *duel = context;

	bind_cpus(0, &duel->ager_cpus);
	while (duel->state != AGER_ENDS) {
		if (duel->state != AGER_SWEEPS)
			continue;
		wait_for_turn(&duel->aging);
		age(duel, &duel->error);
		duel->aging.end = clock_ns();
		duel->state = AGER_WAITS;
	}
	return NULL;
}

static int make_young(struct duel *duel, const struct opponent *opponent, struct error *err)
{
	struct model *model = &duel->model;

	if (guest_access(model, duel->swept, PLAIN_WRITE, err) ||
	    (opponent->nested && model->vm.nests &&
	     guest_access(model, duel->swept, (struct way){ .route = ROUTE_NESTED }, err)))
		return -1;
	for (size_t page = 0; page < PAGES; page++)
		duel->frames[page] = model_frame(model, page);
	return 0;
}

/* @own has the times of this opponent's last duel. Adds to @overlaps if the two sweeps did. */
static int fight(struct duel *duel, const struct opponent *opponent, struct sweep *own,
		 uint64_t *overlaps, struct error *err)
{
	struct exact *exact = duel->exact;
	struct sweep *aging = &duel->aging;
	uint64_t own_ns = own->end - own->start;
	uint64_t lead = dice_roll(&exact->dice, own_ns + aging->end - aging->start);
	struct step step = step_named(opponent->step);
	int result;

	if (make_young(duel, opponent, err))
		return -1;
	aging->delay = lead < own_ns ? lead : 0;
	own->delay = lead < own_ns ? 0 : lead - own_ns;
	duel->state = AGER_SWEEPS;
	wait_for_turn(own);
	result = sweep(duel, &step, opponent->elsewhere ? duel->spare : duel->swept, err);
	own->end = clock_ns();
	while (duel->state == AGER_SWEEPS)
		;
	if (duel->error.status)
		*err = duel->error;
	if (result || duel->error.status)
		return -1;
	*overlaps += own->start < aging->end && aging->start < own->end;
	return guest_access(&duel->model, duel->swept, PLAIN_READ, err);
}

static int fight_bout(struct duel *duel, const struct opponent *opponent, struct sweep *own,
		      uint64_t *overlaps, struct error *err)
{
	struct exact *exact = duel->exact;
	struct step log = step_named(opponent->logged ? "log on" : "log off");

	duel->by_page_idle =
		duel->bitmap >= 0 && (!lru_can_walk(exact) || dice_roll(&exact->dice, 2));
	if (sweep(duel, &log, duel->swept, err))
		return -1;
	for (int i = 0; i < BOUT; i++)
		if (fight(duel, opponent, own, overlaps, err))
			return error_wrap(err, "aging against %s", opponent->name);
	return 0;
}

static bool can_fight(struct duel *duel, const struct opponent *opponent)
{
	struct step step = step_named(opponent->step);
	auto_free char *part = xasprintf("duels with %s", opponent->name);
	struct error err;

	if (!step.kind->check || !step.kind->check(&duel->model, &step, &err))
		return true;
	exact_report(duel->exact, part, &err);
	return false;
}

static int fight_all(struct duel *duel, double seconds, struct error *err)
{
	uint64_t overlaps[ARRAY_SIZE(opponents)] = {}, start = clock_ns();
	struct sweep sweeps[ARRAY_SIZE(opponents)] = {};
	bool enough = false, able[ARRAY_SIZE(opponents)];

	for (size_t i = 0; i < ARRAY_SIZE(opponents); i++)
		able[i] = can_fight(duel, &opponents[i]);
	while (seconds_since(start) < seconds + (enough ? 0 : OVERTIME_SECONDS)) {
		bool overtime = seconds_since(start) >= seconds;

		enough = true;
		for (size_t i = 0; i < ARRAY_SIZE(opponents); i++) {
			if (!able[i] || (overtime && overlaps[i] >= LEAST_OVERLAPS))
				continue;
			if (fight_bout(duel, &opponents[i], &sweeps[i], &overlaps[i], err))
				return -1;
			enough &= overlaps[i] >= LEAST_OVERLAPS;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(opponents); i++)
		if (able[i])
			exact_expect(duel->exact, overlaps[i], LEAST_OVERLAPS, "events",
				     "duels in which aging overlapped %s", opponents[i].name);
	return 0;
}

static int start_guest(struct duel *duel, struct error *err)
{
	enum backing backing = duel->exact->backing;
	const struct guest_plan plan = { {
		{ GIB, 0, PAGES, backing },
		{ 2 * GIB, (PAGES + 1) * (uint64_t)getpagesize(), 1, backing },
	} };

	memset(duel->swept, true, PAGES);
	duel->spare[PAGES] = true;
	return guest_start_for_races(&duel->model, duel->exact, &plan, err);
}

int duels_run(struct exact *exact, double seconds, struct error *err)
{
	auto_close int bitmap = page_idle_driver.open();
	struct duel duel = { exact, .ager_cpus = exact->cpus, .bitmap = bitmap };
	struct idset before;
	pthread_t ager;
	int result;

	bound_cpus(0, &before);
	idset_remove(&duel.ager_cpus, idset_next(&before, 0));
	if (!idset_count(&duel.ager_cpus))
		return error_set(err, STATUS_SKIP, "they need two CPUs");
	if (start_guest(&duel, err))
		return -1;
	errno = pthread_create(&ager, NULL, be_ager, &duel);
	if (errno)
		return error_sys(err, "cannot start a thread");
	bind_cpu(0, idset_next(&before, 0));
	result = fight_all(&duel, seconds, err);
	duel.state = AGER_ENDS;
	pthread_join(ager, NULL);
	bind_cpus(0, &before);
	guest_stop(&duel.model);
	return result;
}
