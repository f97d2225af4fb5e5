// SPDX-License-Identifier: MIT
/*
 * Aging changes an entry only if its page is young, and threads that run freely seldom meet on such
 * a page unless each has a CPU. So in a duel the guest first writes every page. Then an aging pass
 * and one other operation sweep those pages on two CPUs, with a random head start for either. The
 * two sweeps must cross somewhere.
 */
#include "check/exact/duel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "bare/dirty.h"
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

struct opponent {
	const char *name;
	bool logged, nested; /* the pages must be so */
	int (*sweep)(struct exact *exact, struct error *err);
	/* May be NULL. Is called when both have ended, and before the guest reads every page. */
	int (*check)(struct exact *exact, struct error *err);
};

/* Every page has been written since the last collection, and so must be in this one. */
static int collect(struct exact *exact, struct error *err)
{
	auto_free bool *dirty = guest_array(exact, bool);
	struct wrong_pages wrong = {};

	if (vm_collect_dirty(&exact->vm, dirty, err))
		return -1;
	for_each_used(page, exact)
		if (!dirty[page])
			wrong_add(&wrong, &exact->ram, page, "was written, but is not in the log");
	return wrong_check(&wrong, err, "the dirty log loses writes");
}

static int discard(struct exact *exact, struct error *err)
{
	return guest_discard(exact, 0, PAGES, err);
}

static int evict(struct exact *exact, struct error *err)
{
	return ram_advise(&exact->ram, 0, PAGES, MADV_PAGEOUT) ?
		       error_sys(err, "MADV_PAGEOUT fails") :
		       0;
}

/* Whatever the guest has just read must be mapped in the host too. */
static int check_unmapped(struct exact *exact, struct error *err)
{
	struct wrong_pages wrong = {};

	if (guest_touch_all(exact, TOUCH_READ, err) || guest_look(exact, err))
		return -1;
	for_each_used(page, exact)
		if (!exact->frames[page])
			wrong_add(&wrong, &exact->ram, page, "was read without a fault");
	return wrong_check(&wrong, err, "KVM still maps pages that were evicted");
}

/* On x86, to delete any memslot frees all of KVM's page tables. */
static int delete_slot(struct exact *exact, struct error *err)
{
	const struct slot *spare = &exact->ram.slots[1];

	return vm_set_slot(&exact->vm, spare, 0, false, err) ?:
		       vm_set_slot(&exact->vm, spare, spare->address, false, err);
}

static const struct opponent opponents[] = {
	{ "collecting the dirty log", .logged = true, .sweep = collect },
	{ "a discard", .sweep = discard },
	{ "an eviction", .sweep = evict, .check = check_unmapped },
	{ "deleting a memslot", .nested = true, .sweep = delete_slot },
};

static void wait_for_turn(struct sweep *sweep)
{
	for (uint64_t start = clock_ns(); (sweep->start = clock_ns()) - start < sweep->delay;)
		;
}

static int age(struct duel *duel, struct error *err)
{
	const struct exact *exact = duel->exact;

	if (!duel->by_page_idle)
		return guest_can_be_walked(exact) ? guest_new_generation(exact, err) :
						    guest_reclaim(exact, 1, err);
	return page_idle_mark(duel->bitmap, exact->frames, PAGES) ?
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
	struct exact *exact = duel->exact;

	if (guest_touch_all(exact, TOUCH_WRITE, err) ||
	    (opponent->nested && exact->vm.nests &&
	     guest_touch_all(exact, TOUCH_READ | TOUCH_NESTED, err)))
		return -1;
	return duel->by_page_idle ? guest_look(exact, err) : 0;
}

/* @own has the times of this opponent's last duel. Adds to @overlaps if the two sweeps did. */
static int fight(struct duel *duel, const struct opponent *opponent, struct sweep *own,
		 uint64_t *overlaps, struct error *err)
{
	struct exact *exact = duel->exact;
	struct sweep *aging = &duel->aging;
	uint64_t own_ns = own->end - own->start;
	uint64_t lead = dice_roll(&exact->dice, own_ns + aging->end - aging->start);
	int result;

	if (make_young(duel, opponent, err))
		return -1;
	aging->delay = lead < own_ns ? lead : 0;
	own->delay = lead < own_ns ? 0 : lead - own_ns;
	duel->state = AGER_SWEEPS;
	wait_for_turn(own);
	result = opponent->sweep(exact, err);
	own->end = clock_ns();
	while (duel->state == AGER_SWEEPS)
		;
	if (duel->error.status)
		*err = duel->error;
	if (result || duel->error.status)
		return -1;
	*overlaps += own->start < aging->end && aging->start < own->end;
	return opponent->check ? opponent->check(exact, err) :
				 guest_touch_all(exact, TOUCH_READ, err);
}

static int fight_bout(struct duel *duel, const struct opponent *opponent, struct sweep *own,
		      uint64_t *overlaps, struct error *err)
{
	struct exact *exact = duel->exact;
	const struct slot *slot = exact->ram.slots;

	duel->by_page_idle =
		duel->bitmap >= 0 && (!guest_can_be_walked(exact) || dice_roll(&exact->dice, 2));
	if (vm_set_slot(&exact->vm, slot, slot->address, opponent->logged, err))
		return -1;
	for (int i = 0; i < BOUT; i++)
		if (fight(duel, opponent, own, overlaps, err))
			return error_wrap(err, "aging against %s", opponent->name);
	return 0;
}

static int fight_all(struct duel *duel, double seconds, struct error *err)
{
	uint64_t overlaps[ARRAY_SIZE(opponents)] = {}, start = clock_ns();
	struct sweep sweeps[ARRAY_SIZE(opponents)] = {};
	bool enough = false;

	while (seconds_since(start) < seconds + (enough ? 0 : OVERTIME_SECONDS)) {
		enough = true;
		for (size_t i = 0; i < ARRAY_SIZE(opponents); i++) {
			if (fight_bout(duel, &opponents[i], &sweeps[i], &overlaps[i], err))
				return -1;
			enough &= overlaps[i] >= LEAST_OVERLAPS;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(opponents); i++)
		exact_expect(duel->exact, overlaps[i], LEAST_OVERLAPS, "events",
			     "duels in which aging overlapped %s", opponents[i].name);
	return 0;
}

static int start_guest(struct exact *exact, struct error *err)
{
	uint64_t page = getpagesize();
	const struct ram plan = {
		{ { GIB, 0, PAGES, exact->backing },
		  { 2 * GIB, (PAGES + 1) * page, 1, exact->backing } },
		page,
	};

	if (guest_start_for_races(exact, &plan, err))
		return -1;
	exact->used[PAGES] = false;
	return 0;
}

int duels_run(struct exact *exact, double seconds, struct error *err)
{
	auto_close int bitmap = page_idle_driver.open();
	struct duel duel = { exact, exact->cpus, .bitmap = bitmap };
	struct idset before, own = {};
	pthread_t ager;
	int result;

	bound_cpus(0, &before);
	idset_add(&own, idset_next(&before, 0));
	idset_remove(&duel.ager_cpus, idset_next(&own, 0));
	if (!idset_count(&duel.ager_cpus))
		return error_set(err, STATUS_SKIP, "they need two CPUs");
	if (start_guest(exact, err))
		return -1;
	errno = pthread_create(&ager, NULL, be_ager, &duel);
	if (errno)
		return error_sys(err, "cannot start a thread");
	bind_cpus(0, &own);
	result = fight_all(&duel, seconds, err);
	duel.state = AGER_ENDS;
	pthread_join(ager, NULL);
	bind_cpus(0, &before);
	return result;
}
