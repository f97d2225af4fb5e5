// SPDX-License-Identifier: MIT
/* Writes the text of a plan. It shows all that makes two runs differ. */
#include "plan/plan-text.h"

#include <inttypes.h>

#include "driver/drivers.h"
#include "plan/emulator.h"
#include "plan/lab-plan.h"
#include "plan/places.h"
#include "probe/probes.h"
#include "scenario/host-set.h"
#include "scenario/variants.h"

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
	for (size_t i = 0; i < facts->swap_count; i++)
		text_addf(&out, "%s%s (%s free)", i ? ", " : "", facts->swaps[i].path,
			  format_size(facts->swaps[i].size - facts->swaps[i].used).s);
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
	auto_host_entries host_entry_list entries = {};

	text_addf(out, LINE "%s on %s; lru_gen %s, THP %s\n", "host", plan->facts->arch->name,
		  machines[plan->facts->runs_on], scenario->host.lru_gen, scenario->host.thp);
	host_set_list(&entries, scenario->host.set);
	list_for_each(entry, &entries)
		text_addf(out, LINE "%s = %s\n", "set", entry->path, entry->value);
	text_addf(out, LINE "%s; up to %s is needed", "swap", swap,
		  format_size(plan->swap.needed).s);
	if (plan->swap_writes)
		text_addf(out, ", and %s or more will be written",
			  format_size(plan->swap_writes).s);
	text_addf(out, "\n");
}

static void add_pressure(struct text *out, const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	const char *each = scenario->guest.count > 1 ? " a guest" : "",
		   *knob = scenario->pressure.knob;
	const struct place *first = plan->places;
	uint64_t limit = plan->work.limit;

	if (!pressure_is_asked(scenario)) {
		text_addf(out, LINE "none", "pressure");
		if (limit)
			text_addf(out, "; %s = %s%s", knob, format_size(limit).s, each);
		text_addf(out, "\n");
		return;
	}
	text_addf(out, LINE "%s%s\n", "footprint", format_size(plan->work.footprint).s, each);
	if (pressure_is_by_node(scenario))
		text_addf(out, LINE "the node runs out at ", "pressure");
	else
		text_addf(out, LINE "%s%s = ", "pressure",
			  streq(scenario->pressure.by, "shared") ? "one limit for all; " : "",
			  knob);
	text_addf(out, "%s%s, an overcommit of %.3g", format_size(limit).s, each,
		  (double)plan->work.footprint / (double)limit);
	if (pressure_is_by_node(scenario) && place_available(first) >= limit + MIB)
		text_addf(out, "; about %s of node %u is locked as ballast",
			  format_size((place_available(first) - limit) * first->neighbours).s,
			  first->node->id);
	text_addf(out, "\n");
	list_for_each(other, &plan->work.others)
		if (other->footprint != plan->work.footprint)
			text_addf(out, LINE "guest %ld has a footprint of %s, and its part is %s\n",
				  "", other->guest, format_size(other->footprint).s,
				  format_size(other->limit).s);
}

static void add_aging(struct text *out, const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	const struct aging_driver *driver = driver_of(scenario);

	if (!driver)
		return;
	text_addf(out, LINE "%s", "aging", driver->name);
	if (driver->takes_amount)
		text_addf(out, " of %s", format_size(plan->aging_amount).s);
	if (scenario->aging.interval_ms)
		text_addf(out, ", every %" PRIu64 " ms\n", scenario->aging.interval_ms);
	else
		text_addf(out, ", flat out\n");
}

static void add_probes(struct text *out, const struct scenario *scenario)
{
	for_each_entry(probe, probe_table) {
		const char *const *text = probe->plan_text;
		const char *value = scenario_value(scenario, probe->key.name ?: "");

		if (!text[0] || !probe_is_wanted(probe, scenario))
			continue;
		text_addf(out, LINE, "probe");
		if (probe->by_phase && truth_of(value) < 0)
			text_addf(out, "in phase %s: ", value);
		text_addf(out, "%s%s%s\n", text[0], text[1] ? value : "", text[1] ?: "");
	}
}

static void add_guest(struct text *out, const struct plan *plan, size_t index)
{
	const struct scenario *scenario = plan->scenario;
	const struct place *place = &plan->places[index];
	auto_free char *name = xasprintf("guest %zu", index);
	auto_free char *cpus = idset_format(&place->cpus), *vcpus = idset_format(&place->vcpus);

	text_addf(out, LINE "%" PRIu64 " vCPU%s, %s", name, scenario->guest.vcpus,
		  plural(scenario->guest.vcpus), format_size(plan->guest_memory).s);
	if (scenario_backing(scenario))
		text_addf(out, " of %s", scenario->guest.backing);
	if (scenario_is_bare(scenario))
		text_addf(out, ", no operating system; ");
	else
		text_addf(out, ", kernel %s; ", scenario->guest.kernel);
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
	if (scenario_is_bare(plan->scenario))
		return;
	qemu_guest_command(&qemu, plan, plan->places, files);
	add_command(out, &qemu);
	if (plan->work.server.argv.count)
		add_command(out, &plan->work.server.argv);
}

static void add_phase(struct text *out, const struct plan *plan, const struct phase *phase)
{
	text_addf(out, LINE "%s: ", "phase", phase->name);
	phase->workload->describe(&plan->work, phase, out);
	text_addf(out, "\n");
	if (phase->warm_up && phase->warm_up->argv.count)
		add_command(out, &phase->warm_up->argv);
	add_command(out, &phase->argv);
	list_for_each(other, &plan->work.others) {
		const struct phase *own = list_find(&other->phases, phase->name);

		if (own->command == phase->command)
			continue;
		text_addf(out, LINE "guest %ld: %s", "", other->guest,
			  own->workload ? "" : "idle\n");
		if (!own->workload)
			continue;
		own->workload->describe(other, own, out);
		text_addf(out, "\n");
		add_command(out, &own->argv);
	}
}

char *plan_describe(const struct plan *plan, struct boot_files guest)
{
	const struct variant *variant = variant_chosen(plan->scenario);
	const struct setting *append = variant ? list_find(&variant->settings, "lab.append") : NULL;
	struct text out = {};

	text_addf(&out, LINE "%s\n", "scenario", plan->scenario->name);
	if (variant)
		text_addf(&out, LINE "%s\n", "variant", plan->scenario->variant);
	strv_for_each(change, &plan->scenario->fit_changes)
		text_addf(&out, LINE "%s\n", "fitted", change);
	add_host(&out, plan);
	if (append && *append->value)
		text_addf(&out, LINE "the host's kernel is booted with %s\n", "boot",
			  append->value);
	add_pressure(&out, plan);
	add_aging(&out, plan);
	add_probes(&out, plan->scenario);
	if (plan->places)
		add_guests(&out, plan, guest);
	text_addf(&out, LINE "%s for a boot, and %s without progress\n", "time-outs",
		  format_seconds((double)plan->boot_timeout).s,
		  format_seconds((double)plan->stall_timeout).s);
	list_for_each(phase, &plan->work.phases)
		add_phase(&out, plan, phase);
	strv_for_each(warning, &plan->work.warnings)
		text_addf(&out, LINE "%s\n", "warning", warning);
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
	if (plan->facts->counted)
		text_addf(&out, LINE "its clock counts instructions\n", "");
	if (emulator_needs_one_thread(plan))
		text_addf(&out, LINE "its CPUs take turns, or this QEMU could crash it\n", "");
	if (lab_has_systemd(plan->scenario))
		text_addf(&out, LINE "it runs its disk's systemd, and has only that one's swap\n",
			  "");
	else if (streq(plan->scenario->lab.swap, "ssd"))
		text_addf(&out, LINE "its kernel takes its swap disk for an SSD\n", "");
	else if (lab_swaps_to_ram(plan->scenario))
		text_addf(&out, LINE "it swaps to its own memory, and never waits for a disk\n",
			  "");
	text_addf(&out, LINE "it may be silent for %s\n", "",
		  format_seconds((double)plan->scenario->lab.timeout).s);
	return text_steal(&out);
}

char *plan_describe_facts(const char *whose, const char *why)
{
	return xasprintf(LINE "%s%s%s\n", "facts", whose, why ? ": " : "", why ?: "");
}

char *plan_text_essence(const char *text)
{
	struct text out = {};

	for_each_line(line, text)
		if (!skip_prefix(line, "variant ") && !skip_prefix(line, "fitted ") &&
		    !skip_prefix(line, "warning "))
			text_add(&out, line, next_line(line) - line);
	return text_steal(&out);
}
