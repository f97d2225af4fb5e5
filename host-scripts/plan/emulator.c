// SPDX-License-Identifier: MIT
/* Works around the faults of each version of QEMU. */
#include "plan/emulator.h"

#include "plan/emulator-choice.h"

static bool tree_lacks_huge_pages(const struct facts *facts)
{
	return facts->arch->lab.huge_pages && !(facts->counted && facts->arch->lab.counted.machine);
}

/* The command line must name every CPU, and no other. */
const struct tree_patch *emulator_tree_patch(const struct plan *plan)
{
	auto_strv struct strv args = {};
	struct error checked_already;

	strv_split(&args, plan->scenario->lab.qemu_args, &checked_already);
	if (strv_contains(&args, "-smp") || strv_contains(&args, "--smp"))
		return NULL;
	return tree_lacks_huge_pages(plan->facts) ? plan->facts->arch->lab.huge_pages : NULL;
}

void emulator_warn(struct plan *plan)
{
	if (plan->facts->emulator && tree_lacks_huge_pages(plan->facts) &&
	    !emulator_tree_patch(plan))
		plan_warn(
			plan,
			"with -smp in lab.qemu_args, this lab has no huge pages; for those, use lab.cpus");
	if (emulator_loses_dirty_bits(plan->facts->emulator, plan->facts->arch))
		plan_warn(
			plan,
			"this QEMU may lose dirty bits, so damaged data need not be the kernel's fault");
}

/*
 * A function graph patches every function of the kernel, those that the other CPUs are running too.
 * Only the lab can tell a function from a group of events, so any name without a colon counts.
 */
bool emulator_needs_one_thread(const struct plan *plan)
{
	auto_strv struct strv names = {};

	if (plan->scenario->lab.cpus == 1 || lab_uses_kvm(plan->scenario) ||
	    !emulator_has(plan->facts, plan->facts->arch->lab.patching))
		return false;
	strv_split_list(&names, scenario_value(plan->scenario, "probe.trace"));
	strv_for_each(name, &names)
		if (!strchr(name, ':'))
			return true;
	return false;
}
