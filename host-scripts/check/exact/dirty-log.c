// SPDX-License-Identifier: MIT
/*
 * Is every page that the guest writes in the dirty log? Twice, every page is only written, since a
 * fault after an eviction would log it anyway. In four more rounds it goes through each fate below,
 * starting at a random one. The host ages all pages before and after the guest writes.
 */
#include "check/exact/script/parts.h"
#include "check/exact/script/script-report.h"

#define PLAIN_ROUNDS 2

enum fate {
	ONLY_WRITTEN,
	WRITTEN_THEN_EVICTED,
	LEFT_ALONE,
	EVICTED_READ_THEN_WRITTEN,
	FATES,
};

static void add_for(struct script *script, const enum fate *fates, enum fate fate, bool others,
		    const char *step)
{
	auto_free bool *pages = script_array(script, bool);

	for_each_used(page, script)
		pages[page] = (fates[page] == fate) != others;
	script_add_on(script, pages, "%s", step);
}

static void add_round(struct script *script, const enum fate *fates)
{
	add_for(script, fates, EVICTED_READ_THEN_WRITTEN, false, "evict");
	add_for(script, fates, EVICTED_READ_THEN_WRITTEN, false, "read");
	script_add(script, "age");
	add_for(script, fates, LEFT_ALONE, true, "write");
	script_add(script, "age");
	add_for(script, fates, WRITTEN_THEN_EVICTED, false, "evict");
	script_add(script, "collect; read vmm all");
}

/* Logging starts when KVM has mapped everything, as in a migration. */
static void try_log(struct exact *exact, enum log_kind log, enum layout layout, const char *name)
{
	auto_script struct script script = { exact, .list.guest.log = log };
	auto_free enum fate *fates = NULL;
	struct error err;

	if (layout_begin(&script, layout, 0, &err)) {
		exact_report(exact, name, &err);
		return;
	}
	if (layout == LAYOUT_HUGE)
		layout_build_thps(&script);
	script_add(&script, "write all; log on all; write some; collect");
	fates = script_array(&script, enum fate);
	for (int round = 1; round <= PLAIN_ROUNDS + FATES; round++) {
		add_round(&script, fates);
		for_each_used(page, &script)
			if (round >= PLAIN_ROUNDS)
				fates[page] = round == PLAIN_ROUNDS ?
						      dice_roll(&exact->dice, FATES) :
						      (fates[page] + 1) % FATES;
	}
	script_report(&script, name, TALLY_LOGGED);
}

static int run(struct exact *exact, struct error *err)
{
	try_log(exact, LOG_BITMAP, LAYOUT_WIDE, "the bitmap");
	try_log(exact, LOG_MANUAL, LAYOUT_NARROW, "the bitmap with manual clearing");
	try_log(exact, LOG_RING, LAYOUT_NARROW, "the ring");
	try_log(exact, LOG_BITMAP, LAYOUT_HUGE, "the bitmap over THPs");
	try_log(exact, LOG_MANUAL, LAYOUT_HUGE, "manual clearing over THPs");
	part_run(
		exact,
		&(struct part){
			"the bitmap over other memory",
			"write all; log on all; write some; collect; read all; write all; collect; log off all",
			TALLY_LOGGED, WITH_ALL & ~WITH(GUEST_MEMFD), .log = LOG_BITMAP });
	return 0;
}

const struct check dirty_log = {
	"dirty-log",
	.catches = "a write that aging or eviction loses from the bitmap or the ring",
	.files = "dirty-log-check",
	.exact = run,
};
