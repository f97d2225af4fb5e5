// SPDX-License-Identifier: MIT
/*
 * Are a nested guest's accesses seen, and its parent's still? Both have touched every page, so KVM
 * maps each for both. In three rounds through each method, every page is touched by the parent, is
 * touched by the nested guest, and is left idle.
 */
#include "check/exact/script/parts.h"

enum toucher {
	NOBODY,
	PARENT,
	NESTED,
	TOUCHERS,
};

static void add_touches(struct script *script, const enum toucher *phases, enum toucher who,
			unsigned int round)
{
	auto_free bool *reads = script_array(script, bool), *writes = script_array(script, bool);
	const char *form = who == NESTED ? " nested" : "";

	for_each_used(page, script)
		if ((phases[page] + round) % TOUCHERS == who)
			(dice_roll(&script->exact->dice, 2) ? reads : writes)[page] = true;
	script_add_on(script, reads, "read%s", form);
	script_add_on(script, writes, "write%s", form);
}

/* What one writes the other must read, so that a stale mapping of either shows. */
static int write_script(struct script *script, struct error *err)
{
	auto_free enum toucher *phases = NULL;

	script->list.guest.nests = true;
	if (layout_begin(script, LAYOUT_NARROW, 0, err))
		return -1;
	phases = script_array(script, enum toucher);
	for_each_used(page, script)
		phases[page] = dice_roll(&script->exact->dice, TOUCHERS);
	for (unsigned int round = 0; round < TOUCHERS; round++) {
		script_add(script,
			   round % 2 ? "write nested all; read all" : "write all; read nested all");
		script_add(script, "clear METHOD all");
		add_touches(script, phases, PARENT, round);
		add_touches(script, phases, NESTED, round);
		script_add(script, "ask METHOD all");
	}
	return 0;
}

/* The others make the same calls to KVM as one of these. */
static bool is_distinct(const struct aging_method *method)
{
	return method->reach != REACH_TABLE && method != &unforced_method &&
	       (method->user != USER_DAMON || method == &damon_method);
}

static int run(struct exact *exact, struct error *err)
{
	struct guest_plan plan = { { { GIB, .pages = 1 } }, .nests = true };
	struct model model;
	int result;

	if (exact_needs_swap(exact, err))
		return -1;
	result = guest_start(&model, exact, &plan, 0, err);
	guest_stop(&model);
	return result ?: methods_run(exact, is_distinct, write_script, err);
}

const struct check nested = {
	"nested",
	.catches = "aging that misses a nested guest's accesses, or then its parent's",
	.exact = run,
};
