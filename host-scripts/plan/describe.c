// SPDX-License-Identifier: MIT
#include "plan/describe.h"

#include <inttypes.h>

#include "common/text.h"
#include "common/units.h"
#include "plan/expect.h"
#include "plan/lab.h"
#include "plan/places.h"
#include "plan/variants.h"

#define LINE "%-12s"

static void add_command(struct text *out, const struct strv *argv)
{
	auto_free char *line = strv_join(argv);

	text_addf(out, LINE "$ %s\n", "", line);
}

char *plan_describe_swap(const struct plan *plan)
{
	const struct facts *facts = plan->facts;
	struct text out = {};

	if (plan->swap.folder)
		return xasprintf("a new file of %s in %s", format_size(plan->swap.file_size).s,
				 plan->swap.folder);
	for (const struct swap_area *area = facts->swaps; area < facts->swaps + facts->swap_count;
	     area++)
		text_addf(&out, "%s%s (%s free)", out.length ? ", " : "", area->path,
			  format_size(area->size - area->used).s);
	return out.length ? text_steal(&out) : xstrdup("none");
}

static void add_host(struct text *out, const struct plan *plan)
{
	static const char *const machines[] = {
		[RUNS_ON_METAL] = "bare metal",
		[RUNS_ON_VM] = "a virtual machine",
		[RUNS_ON_EMULATOR] = "an emulator",
	};
	const struct scenario *scenario = plan->scenario;
	auto_free char *swap = plan_describe_swap(plan);

	text_addf(out, LINE "%s on %s; lru_gen %s, THP %s\n", "host", plan->facts->arch->name,
		  machines[plan->facts->runs_on], scenario->host.lru_gen, scenario->host.thp);
	text_addf(out, LINE "%s; up to %s is needed\n", "swap", swap,
		  format_size(plan->swap.needed).s);
}

static void add_pressure(struct text *out, const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	const char *each = scenario->guest.count > 1 ? " a guest" : "";
	const struct place *first = plan->places;

	if (!pressure_is_asked(scenario)) {
		text_addf(out, LINE "none", "pressure");
		if (plan->limit)
			text_addf(out, "; %s = %s%s", scenario->pressure.knob,
				  format_size(plan->limit).s, each);
		text_addf(out, "\n");
		return;
	}
	text_addf(out, LINE "%s%s\n", "footprint", format_size(plan->footprint).s, each);
	if (pressure_is_by_node(scenario))
		text_addf(out, LINE "the node runs out at ", "pressure");
	else
		text_addf(out, LINE "%s = ", "pressure", scenario->pressure.knob);
	text_addf(out, "%s%s, an overcommit of %.3g", format_size(plan->limit).s, each,
		  (double)plan->footprint / (double)plan->limit);
	if (pressure_is_by_node(scenario) && place_room(first) >= plan->limit + MIB)
		text_addf(out, "; about %s of node %u is locked as ballast",
			  format_size((place_room(first) - plan->limit) * first->neighbours).s,
			  first->node->id);
	text_addf(out, "\n");
}

static void add_aging(struct text *out, const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;

	if (streq(scenario->aging.driver, "none"))
		return;
	text_addf(out, LINE "%s", "aging", scenario->aging.driver);
	if (streq(scenario->aging.driver, "memory.reclaim"))
		text_addf(out, " of %s", format_size(plan->aging_amount).s);
	if (scenario->aging.interval_ms)
		text_addf(out, ", every %" PRIu64 " ms\n", scenario->aging.interval_ms);
	else
		text_addf(out, ", flat out\n");
}

static void add_probes(struct text *out, const struct scenario *scenario)
{
	if (*scenario->probe.require)
		text_addf(out, LINE "%s must be hit; each hit slows the host\n", "probe",
			  scenario->probe.require);
	if (scenario->probe.mmu_lock)
		text_addf(out, LINE "waits for mmu_lock; each contended lock slows the host\n",
			  "probe");
	if (*scenario->probe.command)
		text_addf(out, LINE "during each phase: %s\n", "probe", scenario->probe.command);
}

static void add_guest(struct text *out, const struct plan *plan, size_t index)
{
	const struct scenario *scenario = plan->scenario;
	const struct place *place = &plan->places[index];
	auto_free char *name = xasprintf("guest %zu", index);
	auto_free char *cpus = idset_format(&place->cpus), *vcpus = idset_format(&place->vcpus);

	text_addf(out, LINE "%" PRIu64 " vCPU%s, %s, kernel %s; ", name, scenario->guest.vcpus,
		  plural(scenario->guest.vcpus), format_size(plan->guest_memory).s,
		  scenario->guest.kernel);
	if (plan->facts->numa)
		text_addf(out, "bound to node %u, ", place->node->id);
	if (place_is_pinned(place))
		text_addf(out, "a vCPU on each of CPUs %s, other threads on ", vcpus);
	text_addf(out, "CPUs %s\n", cpus);
}

/* The guests' commands differ only in the node, so the first stands for all. */
static void add_guests(struct text *out, const struct plan *plan, struct boot_files files)
{
	auto_strv struct strv qemu = {};

	for (size_t i = 0; i < plan->scenario->guest.count; i++)
		add_guest(out, plan, i);
	qemu_guest_command(&qemu, plan, plan->places, files);
	add_command(out, &qemu);
	if (plan->memcached.count)
		add_command(out, &plan->memcached);
}

static void add_micro(struct text *out, const struct phase *phase)
{
	text_addf(out, LINE "%s: %s", "phase", phase->name,
		  phase->on_host ? "on the host" : "in the guest");
	if (phase->footprint)
		text_addf(out, ", in %s", format_size(phase->footprint).s);
	text_addf(out, "; must show %s\n",
		  phase->pressed ? "its work and the pressure" : "its work");
	add_command(out, &phase->argv);
}

static void add_load(struct text *out, const struct phase *phase)
{
	text_addf(out, LINE "%s: ", "phase", phase->name);
	if (phase->requests)
		text_addf(out, "%" PRIu64 " request%s", phase->requests, plural(phase->requests));
	else
		text_addf(out, "%s", format_seconds((double)phase->load.test_time).s);
	if (phase->warm_up_seconds)
		text_addf(out, ", after a warm-up of %s",
			  format_seconds((double)phase->warm_up_seconds).s);
	if (phase->measured)
		text_addf(out,
			  "; measured, and expects %.1f%% of gets to miss and %.3g swap-ins a hit",
			  100 * expect_miss_share(phase), phase->swap_ins_per_hit);
	text_addf(out, "\n");
	if (phase->warm_up_seconds)
		add_command(out, &phase->warm_up);
	add_command(out, &phase->argv);
}

char *plan_describe(const struct plan *plan, struct boot_files guest)
{
	struct text out = {};

	text_addf(&out, LINE "%s\n", "scenario", plan->scenario->name);
	if (variant_chosen(plan->scenario))
		text_addf(&out, LINE "%s\n", "variant", plan->scenario->variant);
	for (size_t i = 0; i < plan->scenario->fit_changes.count; i++)
		text_addf(&out, LINE "%s\n", "fitted", plan->scenario->fit_changes.items[i]);
	add_host(&out, plan);
	add_pressure(&out, plan);
	add_aging(&out, plan);
	add_probes(&out, plan->scenario);
	if (plan->places)
		add_guests(&out, plan, guest);
	for_each_phase(phase, plan)
		(phase->is_load ? add_load : add_micro)(&out, phase);
	for (size_t i = 0; i < plan->warnings.count; i++)
		text_addf(&out, LINE "%s\n", "warning", plan->warnings.items[i]);
	return text_steal(&out);
}

char *plan_describe_lab(const struct plan *plan, const char *kernel, struct boot_files lab)
{
	uint64_t cpus = plan->scenario->lab.cpus;
	auto_strv struct strv qemu = {};
	struct text out = {};

	text_addf(&out, LINE "%" PRIu64 " CPU%s, %s, kernel %s\n", "lab", cpus, plural(cpus),
		  format_size(lab_memory(plan)).s, kernel);
	qemu_lab_command(&qemu, plan, lab);
	add_command(&out, &qemu);
	return text_steal(&out);
}

char *plan_describe_facts(const char *whose, const char *why)
{
	return xasprintf(LINE "%s%s%s\n", "facts", whose, why ? ": " : "", why ?: "");
}
