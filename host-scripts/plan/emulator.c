// SPDX-License-Identifier: MIT
/* What the lab can ask of each version of QEMU. */
#include "plan/emulator.h"

static int need(const struct facts *facts, unsigned int least, const char *what, struct error *err)
{
	if (!facts->emulator || facts->emulator >= least)
		return 0;
	error_set(err, STATUS_SKIP, "%s of %s needs QEMU %u.%u, and this machine has %u.%u", what,
		  facts->arch->name, least / 100, least % 100, facts->emulator / 100,
		  facts->emulator % 100);
	return error_fix(err, "put a newer %s first in PATH", facts->arch->qemu);
}

static bool may_lose_dirty_bits(const struct facts *facts)
{
	unsigned int from = facts->arch->lab.loses_dirty_from;

	return from && facts->emulator >= from;
}

/* QEMU's own heap is swapped out with a Linux guest, and does not survive that. */
static int check_swapping(const struct plan *plan, struct error *err)
{
	const struct facts *facts = plan->facts;
	unsigned int from = facts->arch->lab.loses_dirty_from;

	if (!may_lose_dirty_bits(facts) || facts->emulator > facts->arch->lab.loses_dirty_to ||
	    !scenario_has_linux_guests(plan->scenario) || !pressure_is_asked(plan->scenario))
		return 0;
	error_set(
		err, STATUS_SKIP,
		"QEMU %u.%u loses dirty bits on %s, so even a healthy kernel would corrupt a Linux guest that it swaps",
		facts->emulator / 100, facts->emulator % 100, facts->arch->name);
	return error_fix(err, "put a %s before %u.%u first in PATH, such as Debian 12's",
			 facts->arch->qemu, from / 100, from % 100);
}

int emulator_check(const struct plan *plan, struct error *err)
{
	const struct facts *facts = plan->facts;
	const struct arch *arch = facts->arch;

	if (check_swapping(plan, err))
		return -1;
	if (facts->counted && arch->lab.counted.machine)
		return need(facts, arch->lab.counted.least_qemu, "a counted lab", err);
	if (plan->scenario->lab.threads > 1 &&
	    need(facts, arch->lab.least_qemu_for_smt, "with lab.threads, a lab", err))
		return -1;
	return need(facts, arch->lab.least_qemu, "a lab", err);
}

/* This changes what is tested, so it is only for a version that is known to need it. */
bool emulator_needs_shadow_mmu(const struct plan *plan)
{
	return plan->facts->emulator && !lab_uses_kvm(plan->scenario) &&
	       scenario_has_linux_guests(plan->scenario) &&
	       emulator_has(plan->facts, plan->facts->arch->lab.nested_paging);
}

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
	if (may_lose_dirty_bits(plan->facts))
		plan_warn(
			plan,
			"this QEMU may lose dirty bits, so damaged data need not be the kernel's fault");
	if (emulator_needs_shadow_mmu(plan))
		plan_warn(
			plan,
			"this QEMU cannot boot Linux with nested paging, so KVM uses its shadow MMU; for the TDP MMU, use --kvm or QEMU 7.2");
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
