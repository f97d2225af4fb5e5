// SPDX-License-Identifier: MIT
/* What the host does to the guest of the check "races". Add a row for a new operation. */
#include <sys/mman.h>

#include "bare/dirty.h"
#include "check/exact/race.h"
#include "driver/page-idle.h"

#define LONGEST_RANGE 16
#define COLLECTIONS 3

/* It starts at a used page below @end. */
static size_t choose_range(struct racer *racer, size_t end, size_t *count)
{
	size_t first = dice_roll(&racer->dice, racer->race->exact->ram.slots[RACE_HUGE].first);

	/* Seldom in a THP, since that splits it. */
	if (!dice_roll(&racer->dice, 4))
		for (first = dice_roll(&racer->dice, end); !racer->race->exact->used[first];)
			first--;
	*count = 1 + dice_roll(&racer->dice, MIN(LONGEST_RANGE, end - first));
	return first;
}

static int age(struct racer *racer, struct error *err)
{
	const struct exact *exact = racer->race->exact;
	auto_close int bitmap = page_idle_driver.open();
	bool walks = guest_can_be_walked(exact);
	struct stopwatch watch;
	int result;

	racer->race->passes++;
	if (bitmap >= 0 && (!walks || dice_roll(&racer->dice, 2)))
		result = page_idle_driver.pass(bitmap, NULL, &exact->target, &watch) ?
				 error_sys(err, "the kernel refuses a pass of page_idle") :
				 0;
	else
		result = walks ? guest_new_generation(exact, err) : guest_reclaim(exact, 1, err);
	if (!walks && bitmap < 0)
		sleep_ms(dice_roll(&racer->dice, 100));
	return result ?: 1;
}

static int reclaim(struct racer *racer, struct error *err)
{
	return guest_reclaim(racer->race->exact, 1, err) ?: 1;
}

static int evict(struct racer *racer, struct error *err)
{
	const struct ram *ram = &racer->race->exact->ram;
	size_t count, first = choose_range(racer, ram->pages, &count);

	return ram_advise(ram, first, count, MADV_PAGEOUT) ? error_sys(err, "MADV_PAGEOUT fails") :
							     1;
}

static int discard(struct racer *racer, struct error *err)
{
	struct race *race = racer->race;
	const struct ram *ram = &race->exact->ram;
	size_t count, first = choose_range(racer, ram->slots[RACE_MOVING].first, &count);
	int result;

	for (size_t page = first; page < first + count; page++)
		race->pages[page].discards++;
	result = ram_discard(ram, first, count, err);
	for (size_t page = first; page < first + count; page++)
		race->pages[page].discards++;
	return result ?: 1;
}

static size_t choose_thp(struct racer *racer)
{
	const struct slot *slot = &racer->race->exact->ram.slots[RACE_HUGE];

	return slot->first + dice_roll(&racer->dice, slot->pages / thp_span()) * thp_span();
}

/* It came with Linux 6.1. It refuses an empty range only if it is unknown. */
static int check_collapse(const struct exact *exact, struct error *err)
{
	if (exact_needs_thp(exact, err))
		return -1;
	return madvise(NULL, 0, MADV_COLLAPSE) ? error_sys_as(err, STATUS_SKIP, "MADV_COLLAPSE") :
						 0;
}

/*
 * The kernel gives up a collapse at the first page that it must read from swap. Reclaim evicts
 * pages faster than such attempts bring them back, so after one has failed we fetch them all.
 */
static void make_thp(const struct ram *ram, size_t first)
{
	if (ram_advise(ram, first, thp_span(), MADV_COLLAPSE) &&
	    !ram_advise(ram, first, thp_span(), MADV_POPULATE_READ))
		ram_advise(ram, first, thp_span(), MADV_COLLAPSE);
}

/* Either may lose to another thread, and that is no fault. */
static int change_thp(struct racer *racer, bool make, struct error *err)
{
	const struct exact *exact = racer->race->exact;
	size_t first = choose_thp(racer);
	bool is_thp;

	if (guest_is_thp(exact, first, &is_thp, err))
		return -1;
	if (is_thp == make)
		return 0;
	if (make)
		make_thp(&exact->ram, first);
	else
		ram_advise(&exact->ram, first, 1, MADV_COLD);
	return guest_is_thp(exact, first, &is_thp, err) ?: is_thp == make;
}

static int collapse(struct racer *racer, struct error *err)
{
	return change_thp(racer, true, err);
}

static int split(struct racer *racer, struct error *err)
{
	return change_thp(racer, false, err);
}

static int move_slot(struct racer *racer, struct error *err)
{
	struct exact *exact = racer->race->exact;
	const struct slot *slot = &exact->ram.slots[RACE_MOVING];
	const uint64_t places[] = { slot->address, RACE_ELSEWHERE, 0 };
	unsigned int moves = ++racer->race->moves;
	int result = vm_set_slot(&exact->vm, slot, places[(moves + 1) / 2 % 3], false, err);

	racer->race->moves += !result;
	return result ?: 1;
}

static int set_logging(struct exact *exact, bool on, struct error *err)
{
	const struct slot *slots = exact->ram.slots;

	return vm_set_slot(&exact->vm, &slots[RACE_SMALL], slots[RACE_SMALL].address, on, err) ?:
		       vm_set_slot(&exact->vm, &slots[RACE_HUGE], slots[RACE_HUGE].address, on,
				   err);
}

/* A write that began in some epoch and has ended is in the log that ends it, or in a later one. */
static int collect(struct race *race, unsigned int since, unsigned int *logged_in,
		   struct error *err)
{
	struct exact *exact = race->exact;
	auto_free unsigned int *written_in = guest_array(exact, unsigned int);
	auto_free bool *dirty = guest_array(exact, bool);
	struct wrong_pages wrong = {};

	for_each_used(page, exact)
		written_in[page] = race->pages[page].written_in;
	if (vm_collect_dirty(&exact->vm, dirty, err))
		return -1;
	for_each_used(page, exact) {
		if (dirty[page])
			logged_in[page] = race->epoch;
		if (written_in[page] >= since && written_in[page] > logged_in[page])
			wrong_add(&wrong, &exact->ram, page, "was written, but is not in the log");
	}
	race->epoch++;
	return wrong_check(&wrong, err, "the dirty log loses writes");
}

static int log_dirty(struct racer *racer, struct error *err)
{
	struct race *race = racer->race;
	auto_free unsigned int *logged_in = guest_array(race->exact, unsigned int);
	unsigned int since;

	if (set_logging(race->exact, true, err))
		return -1;
	since = ++race->epoch;
	for (int i = 0; i < COLLECTIONS; i++) {
		sleep_ms(dice_roll(&racer->dice, 100));
		if (collect(race, since, logged_in, err))
			return -1;
	}
	return set_logging(race->exact, false, err) ?: 1;
}

/* It shares the guest's memory, so every notifier call reaches it too while it comes and goes. */
static int churn_vm(struct racer *racer, struct error *err)
{
	struct ram *ram = &racer->race->exact->ram;
	auto_vm struct vm vm = { ram, 1, LOG_BITMAP };
	size_t count, first = choose_range(racer, ram->pages, &count);

	if (vm_create(&vm, err))
		return -1;
	for (size_t page = first; page < first + count; page++)
		vcpu_add(vm.vcpus, ram_guest_address(ram, page), 0);
	return vcpu_run(vm.vcpus, 0, err) ?: 1;
}

const struct operation host_operations[] = {
	{ "aging passes", false, 0, .run = age },
	{ "reclaims", false, 20, .run = reclaim },
	{ "evictions", false, 20, .run = evict },
	{ "discards", false, 20, .run = discard },
	{ "collapses of a THP", false, 6, check_collapse, collapse },
	{ "splits of a THP", false, 6, check_collapse, split },
	{ "moves and deletions of a memslot", false, 4, .run = move_slot },
	{ "spells of dirty logging", false, 1, .run = log_dirty },
	{ "lives of another VM", true, 4, .run = churn_vm },
	{},
};
