// SPDX-License-Identifier: MIT
/* What the host does to the guest of the check "races". Add a row for a new operation. */
#include "bare/dirty.h"
#include "check/exact/model/folios.h"
#include "check/exact/model/lru.h"
#include "check/exact/race/race.h"
#include "driver/page-idle.h"

#define LONGEST_RANGE 16
#define COLLECTIONS 3

/* It starts at a used page below @end. */
static size_t choose_range(struct racer *racer, size_t end, size_t *count)
{
	size_t first = dice_roll(&racer->dice, racer->race->model.ram.slots[RACE_HUGE].first);

	/* Seldom in a THP, since that splits it. */
	if (!dice_roll(&racer->dice, 4))
		for (first = dice_roll(&racer->dice, end); !racer->race->used[first];)
			first--;
	*count = 1 + dice_roll(&racer->dice, MIN(LONGEST_RANGE, end - first));
	return first;
}

static int age(struct racer *racer, struct error *err)
{
	const struct exact *exact = racer->race->exact;
	auto_close int bitmap = page_idle_driver.open();
	bool walks = lru_can_walk(exact);
	struct stopwatch watch;
	int result;

	racer->race->passes++;
	if (bitmap >= 0 && (!walks || dice_roll(&racer->dice, 2)))
		result = page_idle_driver.pass(bitmap, NULL, &exact->target, &watch) ?
				 error_sys(err, "the kernel refuses a pass of page_idle") :
				 0;
	else
		result = walks ? lru_new_generation(exact, err) : lru_reclaim(exact, 1, err);
	if (!walks && bitmap < 0)
		sleep_ms(dice_roll(&racer->dice, 100));
	return result ?: 1;
}

static int act(struct racer *racer, struct span span, struct error *err)
{
	return racer->step.kind->act(&racer->race->model, &racer->step, span, err) ?: 1;
}

static int act_on_range(struct racer *racer, struct error *err)
{
	struct span span;

	span.first = choose_range(racer, racer->race->model.ram.pages, &span.count);
	return act(racer, span, err);
}

static int discard(struct racer *racer, struct error *err)
{
	struct race *race = racer->race;
	const struct ram *ram = &race->model.ram;
	size_t count, first = choose_range(racer, ram->slots[RACE_MOVING].first, &count);
	int result;

	for (size_t page = first; page < first + count; page++)
		race->pages[page].discards++;
	result = act(racer, (struct span){ first, count }, err);
	for (size_t page = first; page < first + count; page++)
		race->pages[page].discards++;
	return result;
}

static size_t choose_thp(struct racer *racer)
{
	const struct slot *slot = &racer->race->model.ram.slots[RACE_HUGE];

	return slot->first + dice_roll(&racer->dice, slot->pages / thp_span()) * thp_span();
}

/* Either may lose to another thread, and that is no fault. */
static int change_thp(struct racer *racer, bool make, struct error *err)
{
	const struct model *model = &racer->race->model;
	size_t first = choose_thp(racer);
	bool is_thp;

	if (folio_is_thp(model, first, &is_thp, err))
		return -1;
	if (is_thp == make)
		return 0;
	if (act(racer, (struct span){ first, make ? thp_span() : 1 }, err) < 0)
		return -1;
	return folio_is_thp(model, first, &is_thp, err) ?: is_thp == make;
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
	struct model *model = &racer->race->model;
	const struct slot *slot = &model->ram.slots[RACE_MOVING];
	const uint64_t places[] = { slot->address, RACE_ELSEWHERE, 0 };
	unsigned int moves = ++racer->race->moves;
	int result = vm_set_slot(&model->vm, slot, places[(moves + 1) / 2 % 3], false, err);

	racer->race->moves += !result;
	return result ?: 1;
}

static int set_logging(struct model *model, bool on, struct error *err)
{
	const struct slot *slots = model->ram.slots;

	return vm_set_slot(&model->vm, &slots[RACE_SMALL], slots[RACE_SMALL].address, on, err) ?:
		       vm_set_slot(&model->vm, &slots[RACE_HUGE], slots[RACE_HUGE].address, on,
				   err);
}

/* A write that began in some epoch and has ended is in the log that ends it, or in a later one. */
static int collect(struct race *race, unsigned int since, unsigned int *logged_in,
		   struct error *err)
{
	struct model *model = &race->model;
	auto_free unsigned int *written_in = model_array(model, unsigned int);
	auto_free bool *dirty = model_array(model, bool);
	struct wrong_pages wrong = {};

	for_each_chosen(page, model, race->used)
		written_in[page] = race->pages[page].written_in;
	if (vm_collect_dirty(&model->vm, dirty, err))
		return -1;
	for_each_chosen(page, model, race->used) {
		if (dirty[page])
			logged_in[page] = race->epoch;
		if (written_in[page] >= since && written_in[page] > logged_in[page])
			wrong_add(&wrong, &model->ram, page, "was written, but is not in the log");
	}
	race->epoch++;
	return wrong_check(&wrong, err, "the dirty log loses writes");
}

static int log_dirty(struct racer *racer, struct error *err)
{
	struct race *race = racer->race;
	auto_free unsigned int *logged_in = model_array(&race->model, unsigned int);
	unsigned int since;

	if (set_logging(&race->model, true, err))
		return -1;
	since = ++race->epoch;
	for (int i = 0; i < COLLECTIONS; i++) {
		sleep_ms(dice_roll(&racer->dice, 100));
		if (collect(race, since, logged_in, err))
			return -1;
	}
	return set_logging(&race->model, false, err) ?: 1;
}

/* It shares the guest's memory, so every notifier call reaches it too while it comes and goes. */
static int churn_vm(struct racer *racer, struct error *err)
{
	struct ram *ram = &racer->race->model.ram;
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
	{ "reclaims", false, 20, "age reclaim", act_on_range },
	{ "evictions", false, 20, "evict", act_on_range },
	{ "discards", false, 20, "discard", discard },
	{ "migrations", false, 20, "migrate", act_on_range },
	{ "clearings of soft-dirty bits", false, 20, "soft-dirty", act_on_range },
	{ "collapses of a THP", false, 6, "collapse", collapse, true },
	{ "splits of a THP", false, 6, "cold", split, true },
	{ "moves and deletions of a memslot", false, 4, .run = move_slot },
	{ "spells of dirty logging", false, 1, .run = log_dirty },
	{ "lives of another VM", true, 4, .run = churn_vm },
	{},
};
