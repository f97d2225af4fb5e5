// SPDX-License-Identifier: MIT
/*
 * Does every other way into a guest's page follow the host, and reach the dirty log? Those are
 * atomic and emulated instructions, instruction fetches, page-table walks, and KVM's own writes.
 */
#include "check/exact/script/parts.h"

/* The first time it finds a read-only entry, and then none. */
#define PATH(step)                                                                                 \
	"write all; log on all; collect;" step " all; collect; evict range;" step " all; collect;" \
	"read all; read vmm all; log off all;"
#define AND_AGING(step) "write all;" step " all; clear METHOD all;" step " some; ask METHOD all"

static void try_path(struct exact *exact, const char *name, const char *steps)
{
	part_run(exact, &(struct part){ name, steps, .backings = WITH_SWAP, LAYOUT_SMALL });
}

/* KVM keeps its own mapping of that page from one write to the next. */
static void try_record(struct exact *exact, const struct kvm_record *record)
{
	auto_free char *name = xasprintf("KVM's own write of the %s", record->name);
	auto_text struct text steps = {};

	text_addf(&steps, "write one; log on one");
	for_each_entry(between, STRINGS("collect", "discard one", "collect", "evict one", "fork"))
		text_addf(&steps, "; record %s one; %s", record->name, between);
	text_addf(&steps, "; record %s one; collect; read one", record->name);
	try_path(exact, name, steps.data);
}

static int run(struct exact *exact, struct error *err)
{
	const struct bare_arch *arch = &native_bare_arch;

	part_run(exact,
		 &(struct part){ "atomic writes", PATH("write atomic") AND_AGING("write atomic"),
				 .backings = WITH(ANON), LAYOUT_SMALL });
	try_path(exact, "instruction fetches", PATH("read fetch") AND_AGING("read fetch"));
	if (arch->walk.entry)
		try_path(exact, "page-table walks", PATH("read walk"));
	if (arch->emulation_switch) {
		try_path(exact, "emulated instructions",
			 PATH("read emulated") PATH("write emulated")
				 PATH("write emulated-atomic"));
		try_path(
			exact, "KVM_PRE_FAULT_MEMORY",
			"write vmm all; log on all; prefault all; write some; collect; discard range;"
			"prefault all; write vmm some; read all; log off all");
	}
	for (const struct kvm_record *record = arch->records; record->name; record++)
		try_record(exact, record);
	return 0;
}

const struct check access_paths = {
	"access-paths",
	.catches = "an atomic, emulated or other rare access that is stale or is not logged",
	.exact = run,
};
