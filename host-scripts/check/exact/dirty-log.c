// SPDX-License-Identifier: MIT
/*
 * Does a copy that is kept up to date from the dirty log alone equal the guest's memory? Twice,
 * every page is only written, since a fault after an eviction would log it anyway. In four more
 * rounds it goes through each script below, starting at a random one. The host ages all pages
 * before and after the guest writes. The log may name pages that were not written.
 */
#include "bare/dirty.h"
#include "check/exact/thps.h"

#define PLAIN_ROUNDS 2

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
	       guest_touch(exact, reads, err) || guest_age(exact, err) ||
	       guest_touch(exact, writes, err) || guest_age(exact, err) ||
	       evict(exact, scripts, WRITTEN_THEN_EVICTED, err);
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
static int start(struct exact *exact, enum log_kind log, enum layout layout, struct error *err)
{
	if (guest_start_written(exact, layout, (struct vm){ .log = log }, err))
		return -1;
	for_each_slot(slot, &exact->ram)
		if (vm_set_slot(&exact->vm, slot, slot->address, true, err))
			return -1;
	return 0;
}

static int try_log(struct exact *exact, enum log_kind log, enum layout layout, const char *name,
		   struct error *err)
{
	auto_free unsigned int *scripts = NULL;
	auto_free uint64_t *copy = NULL;
	uint64_t writes = 0;

	exact_step(exact, "logging with %s", name);
	if (start(exact, log, layout, err))
		return -1;
	scripts = guest_array(exact, unsigned int);
	copy = guest_array(exact, uint64_t);
	for_each_used(page, exact)
		copy[page] = ram_value(&exact->ram, page, exact->ram.versions[page]);
	for (int round = 0; round < PLAIN_ROUNDS + SCRIPTS; round++) {
		if (play(exact, scripts, err) || update_copy(exact, scripts, copy, err))
			return -1;
		for_each_used(page, exact) {
			writes += scripts[page] != LEFT_ALONE;
			if (round + 1 == PLAIN_ROUNDS)
				scripts[page] = dice_roll(&exact->dice, SCRIPTS);
			else if (round + 1 > PLAIN_ROUNDS)
				scripts[page] = (scripts[page] + 1) % SCRIPTS;
		}
	}
	exact_count(exact, name, writes, "writes were logged", "writes that were logged by %s",
		    name);
	return 0;
}

static int run(struct exact *exact, struct error *err)
{
	static const struct {
		enum log_kind log;
		enum layout layout;
		const char *name;
	} parts[] = {
		{ LOG_BITMAP, LAYOUT_WIDE, "the bitmap" },
		{ LOG_MANUAL, LAYOUT_NARROW, "the bitmap with manual clearing" },
		{ LOG_RING, LAYOUT_NARROW, "the ring" },
		{ LOG_BITMAP, LAYOUT_HUGE, "the bitmap over THPs" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		if (try_log(exact, parts[i].log, parts[i].layout, parts[i].name, err))
			exact_report(exact, parts[i].name, err);
	return 0;
}

const struct check dirty_log = {
	"dirty-log",
	.catches = "a write that aging or eviction loses from the bitmap or the ring",
	.files = "dirty-log-check",
	.exact = run,
};
