// SPDX-License-Identifier: MIT
/*
 * Are exactly the touched pages young? In six rounds through each method, every page is read,
 * written and left idle, first as a fresh page and then back from swap. Each page starts at a
 * random point of that cycle, so every round has a random pattern, and the rounds add up to its
 * complement.
 */
#include "check/exact/script/parts.h"

enum phase_of_page {
	FRESH,
	BACK_FROM_SWAP = 3,
	PERIOD = 6,
};

/* Adds the step for the pages that are in @phase of a cycle of @period. */
static void add_for(struct script *script, const unsigned int *phases, unsigned int phase,
		    unsigned int period, const char *step)
{
	auto_free bool *pages = script_array(script, bool);

	for_each_used(page, script)
		pages[page] = phases[page] % period == phase;
	script_add_on(script, pages, "%s", step);
}

static void add_round(struct script *script, unsigned int *phases)
{
	for_each_used(page, script)
		phases[page] = (phases[page] + 1) % PERIOD;
	script_draw_range(script, 0, script->pages, 1 + dice_roll(&script->exact->dice, 4));
	add_for(script, phases, FRESH, PERIOD, "discard");
	add_for(script, phases, BACK_FROM_SWAP, PERIOD, "evict");
	add_for(script, phases, FRESH, PERIOD, "write");
	script_add(script, "write some; read rest; clear METHOD all");
	add_for(script, phases, 0, BACK_FROM_SWAP, "read");
	add_for(script, phases, 1, BACK_FROM_SWAP, "write");
	script_add(script, "ask METHOD all");
}

/* It takes long to tell DAMON of other regions, and KVM's side is the same for all of its forms. */
static int write_script(struct script *script, struct error *err)
{
	const struct aging_method *method = script->method;
	bool narrow = method->user == USER_DAMON && method != &damon_method;
	auto_free unsigned int *phases = NULL;
	auto_free char *scouts = NULL;
	size_t turn;

	if (layout_begin(script, narrow ? LAYOUT_NARROW : LAYOUT_WIDE, 0, err))
		return -1;
	phases = script_array(script, unsigned int);
	for_each_used(page, script) {
		phases[page] = dice_roll(&script->exact->dice, PERIOD);
		script->range[page] = phases[page] >= BACK_FROM_SWAP;
	}
	script_add(script, "write all; evict some");
	for (int round = 0; round < PERIOD; round++)
		add_round(script, phases);
	turn = 1 + dice_roll(&script->exact->dice, 16);
	scouts = xasprintf("scout +%zu all; scout +%zu all", turn, turn + 1);
	if (method == &look_around_method)
		script_add(script, scouts);
	return 0;
}

static bool answers_for_each_page(const struct aging_method *method)
{
	return method->reach != REACH_TABLE;
}

static int run(struct exact *exact, struct error *err)
{
	return exact_needs_swap(exact, err) ?:
		       methods_run(exact, answers_for_each_page, write_script, err);
}

const struct check young_and_old = {
	"young-and-old",
	.catches = "a page whose access is missed or never cleared, by any aging method",
	.exact = run,
};
