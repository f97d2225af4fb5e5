// SPDX-License-Identifier: MIT
/*
 * Does a copy that is kept up to date from the dirty log alone equal the guest's memory? In four
 * rounds, every page goes through each script below, starting at a random one. The host ages all
 * pages before and after the guest writes. The log may name pages that were not written.
 */
#include "bare/dirty.h"
#include "check/exact/guest.h"

enum script {
	ONLY_WRITTEN,
	WRITTEN_THEN_EVICTED,
	LEFT_ALONE,
	EVICTED_READ_THEN_WRITTEN,
	SCRIPTS,
};

static const char *const script_texts[SCRIPTS] = {
	[ONLY_WRITTEN] = "was written and aged",
	[WRITTEN_THEN_EVICTED] = "was written, aged and evicted",
	[LEFT_ALONE] = "was left alone",
	[EVICTED_READ_THEN_WRITTEN] = "was evicted, read, written and aged",
};

/* Without a walk, reclaim ages the pages until it has found one to take. */
static int age(struct exact *exact, struct error *err)
{
	guest_drain(exact);
	return guest_can_be_walked(exact) ? guest_new_generation(exact, err) :
					    guest_reclaim(exact, 1, err);
}

static int evict(struct exact *exact, const unsigned int *scripts, enum script which,
		 struct error *err)
{
	auto_free bool *chosen = guest_array(exact, bool);

	for_each_used(page, exact)
		chosen[page] = scripts[page] == which;
	return guest_evict(exact, chosen, err);
}

static int play(struct exact *exact, const unsigned int *scripts, struct error *err)
{
	auto_free enum touch *reads = guest_array(exact, enum touch),
			     *writes = guest_array(exact, enum touch);

	for_each_used(page, exact) {
		reads[page] = scripts[page] == EVICTED_READ_THEN_WRITTEN ? TOUCH_READ : TOUCH_NONE;
		writes[page] = scripts[page] == LEFT_ALONE ? TOUCH_NONE : TOUCH_WRITE;
	}
	return evict(exact, scripts, EVICTED_READ_THEN_WRITTEN, err) ||
	       guest_touch(exact, reads, err) || age(exact, err) || guest_touch(exact, writes, err) ||
	       age(exact, err) || evict(exact, scripts, WRITTEN_THEN_EVICTED, err);
}

static int update_copy(struct exact *exact, const unsigned int *scripts, uint64_t *copy,
		       struct error *err)
{
	auto_free bool *dirty = guest_array(exact, bool);
	const struct ram *ram = &exact->ram;
	struct wrong_pages wrong = {};

	if (vm_collect_dirty(&exact->vm, dirty, err))
		return -1;
	for_each_used(page, exact) {
		uint64_t value = ram_value(ram, page, ram->versions[page]);

		if (dirty[page])
			copy[page] = ram_read(ram, page, value);
		if (dirty[page])
			wrong_compare(&wrong, ram, page, copy[page], value);
		else if (copy[page] != value)
			wrong_add(&wrong, ram, page, "%s, but is not in the log",
				  script_texts[scripts[page]]);
	}
	return wrong_check(&wrong, err, "the copy differs from the guest's memory");
}

/* Logging starts when KVM has mapped everything, as in a migration. */
static int start(struct exact *exact, enum log_kind log, bool huge, struct error *err)
{
	if ((huge && exact_needs_thp(exact, err)) ||
	    guest_start(exact, huge ? LAYOUT_HUGE : LAYOUT_NARROW, (struct vm){ .log = log }, err))
		return -1;
	if (huge)
		thps_choose_pages(exact);
	if (huge ? thps_build(exact, err) : guest_touch_all(exact, TOUCH_WRITE, err))
		return -1;
	for_each_slot(slot, &exact->ram)
		if (vm_set_slot(&exact->vm, slot, slot->address, true, err))
			return -1;
	return 0;
}

static int try_log(struct exact *exact, enum log_kind log, bool huge, const char *name,
		   struct error *err)
{
	auto_free unsigned int *scripts = NULL;
	auto_free uint64_t *copy = NULL;
	uint64_t writes = 0;

	exact_step(exact, "logging with %s", name);
	if (start(exact, log, huge, err))
		return -1;
	scripts = pattern_of_phases(exact, SCRIPTS);
	copy = guest_array(exact, uint64_t);
	for_each_used(page, exact)
		copy[page] = ram_value(&exact->ram, page, exact->ram.versions[page]);
	for (int round = 0; round < SCRIPTS; round++) {
		if (play(exact, scripts, err) || update_copy(exact, scripts, copy, err))
			return -1;
		for_each_used(page, exact) {
			writes += scripts[page] != LEFT_ALONE;
			scripts[page] = (scripts[page] + 1) % SCRIPTS;
		}
	}
	exact_count(exact, writes, writes ?: 1, "pages", "writes that were logged by %s", name);
	return 0;
}

static int run(struct exact *exact, struct error *err)
{
	static const struct {
		enum log_kind log;
		bool huge;
		const char *name;
	} parts[] = {
		{ LOG_BITMAP, false, "the bitmap" },
		{ LOG_MANUAL, false, "the bitmap with manual clearing" },
		{ LOG_RING, false, "the ring" },
		{ LOG_BITMAP, true, "the bitmap over THPs" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		if (try_log(exact, parts[i].log, parts[i].huge, parts[i].name, err))
			exact_report(exact, parts[i].name, err);
	return 0;
}

const struct check dirty_log = {
	"dirty-log",
	.catches = "a write that aging or eviction loses from the bitmap or the ring",
	.exact = run,
};
