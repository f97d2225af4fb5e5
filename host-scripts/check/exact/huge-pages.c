// SPDX-License-Identifier: MIT
/*
 * Is a THP young exactly if one of its subpages was touched? In three rounds through each method,
 * every THP is read, written and left idle. Of the two of each kind, one is touched at its first
 * and at its last subpage, and the other at random ones. Once a THP is split, only that subpage is
 * young.
 */
#include "check/exact/model/folios.h"
#include "check/exact/script/parts.h"
#include "check/exact/script/script-report.h"

enum touch {
	IDLE,
	BY_READ,
	BY_WRITE,
	TOUCHES,
};

static size_t choose_subpage(struct script *script, size_t first, enum touch touch)
{
	size_t span = thp_span();

	if (script->method->reach == REACH_HEAD)
		return first;
	if (first / span % 2)
		return first + dice_roll(&script->exact->dice, span);
	return touch == BY_READ ? first + span - 1 : first;
}

static void add_round(struct script *script, const enum touch *phases, unsigned int round)
{
	auto_free bool *asked = script_array(script, bool), *reads = script_array(script, bool),
		       *writes = script_array(script, bool);
	const char *method = script->method->form.word;

	layout_thin_out(script, 0, script->pages);
	for (size_t first = 0; first < script->pages; first += thp_span()) {
		enum touch touch = (phases[first / thp_span()] + round) % TOUCHES;
		size_t page = choose_subpage(script, first, touch);

		script->all[page] = asked[page] = true;
		reads[page] = touch == BY_READ;
		writes[page] = touch == BY_WRITE;
		/* A split THP leaves its page table too empty for a walk that is not forced. */
		if (thp_kind_of(first) == THP_SPLIT && script->method == &unforced_method)
			asked[page] = false;
		else if (thp_kind_of(first) == THP_SPLIT)
			memcpy(asked + first, script->all + first, thp_span());
	}
	layout_build_thps(script);
	script_add_on(script, asked, "clear %s", method);
	script_add_on(script, reads, "read");
	script_add_on(script, writes, "write");
	script_add_on(script, asked, "ask %s", method);
}

static int write_script(struct script *script, struct error *err)
{
	enum touch phases[THPS];

	if (layout_begin(script, LAYOUT_HUGE, 0, err))
		return -1;
	for (size_t i = 0; i < THPS; i++)
		phases[i] = dice_roll(&script->exact->dice, TOUCHES);
	for (unsigned int round = 0; round < TOUCHES; round++)
		add_round(script, phases, round);
	return 0;
}

/* Look-around is no other than rmap for a THP. */
static bool takes_thps(const struct aging_method *method)
{
	return !method->small_only && method != &look_around_method;
}

/* The guest touches only the page that DAMON samples. */
static void try_hugetlb(struct exact *exact)
{
	auto_script struct script script = { exact, .method = &damon_method };
	const char *part = "DAMON on hugetlb";
	struct error err;

	if (layout_begin(&script, LAYOUT_TABLES, WITH(HUGETLB) | WITH(PRIVATE_HUGETLB), &err)) {
		exact_report(exact, part, &err);
		return;
	}
	memset(script.all, false, script.pages);
	for (size_t first = 0; first < script.pages; first += thp_span())
		script.all[first + dice_roll(&exact->dice, thp_span())] = true;
	for (int turn = 0; turn < 2; turn++, script_flip(&script))
		script_add(&script, "write all; clear METHOD all; read some; ask METHOD all");
	script_report(&script, part, TALLY_ANSWERS);
}

static int run(struct exact *exact, struct error *err)
{
	if (exact_needs_thp(exact, err) || methods_run(exact, takes_thps, write_script, err))
		return -1;
	try_hugetlb(exact);
	return 0;
}

const struct check huge_pages = {
	"huge-pages",
	.catches = "aging that looks at only a part of a THP, however KVM or the host maps it",
	.exact = run,
};
