// SPDX-License-Identifier: MIT
/* Writes the script of each part, and has it run. */
#include "check/exact/script/parts.h"
#include "check/exact/script/script-report.h"

/* Whether this kernel's DAMON can be held to one sample shows only when it is set up. */
static const struct aging_method *find_quick_method(struct exact *exact)
{
	const struct aging_method *const quickest_first[] = { &page_idle_method, &walk_method,
							      &rmap_method, NULL };
	struct error why_not;

	for_each_entry(method, quickest_first)
		if (!method->check(exact, &why_not))
			return method;
	return &classic_method;
}

void part_run(struct exact *exact, const struct part *part)
{
	auto_script struct script script = { exact,
					     .method = part->method ?: find_quick_method(exact) };
	struct error err;

	if (part->slow && !exact->thorough)
		return;
	script.list.guest.log = part->log;
	script.list.guest.aliases = part->aliases;
	if (layout_begin(&script, part->layout, part->backings ?: WITH_ALL, &err)) {
		exact_report(exact, part->name, &err);
		return;
	}
	for (int turn = 0; turn < 2; turn++) {
		if (part->layout == LAYOUT_HUGE)
			layout_build_thps(&script);
		script_add(&script, part->steps);
		script_flip(&script);
	}
	script_report(&script, part->name, part->tally);
}

void parts_run(struct exact *exact, const struct part *parts)
{
	for (; parts->name; parts++)
		part_run(exact, parts);
}

int methods_run(struct exact *exact, bool (*wanted)(const struct aging_method *method),
		script_writer *write, struct error *err)
{
	bool any = false;

	for_each_entry(method, aging_methods) {
		auto_script struct script script = { exact, .method = method };
		const char *name = method->form.words;

		if (!wanted(method))
			continue;
		if (method->check(exact, err) || write(&script, err))
			exact_report(exact, name, err);
		else
			any |= script_report(&script, name, TALLY_ANSWERS) != STATUS_SKIP;
	}
	return any ? 0 : error_set(err, STATUS_SKIP, "this host has no aging method that asks KVM");
}
