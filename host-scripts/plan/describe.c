// SPDX-License-Identifier: MIT
#include "plan/describe.h"

#include <inttypes.h>

#include "common/text.h"
#include "common/units.h"
#include "plan/lab.h"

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
	text_addf(out, LINE "%s\n", "footprint", format_size(plan->footprint).s);
	text_addf(out, LINE "%s = %s, an overcommit of %.3g\n", "pressure", scenario->pressure.knob,
		  format_size(plan->limit).s, (double)plan->footprint / (double)plan->limit);
}

static void add_guest(struct text *out, const struct plan *plan, struct boot_files files)
{
	const struct scenario *scenario = plan->scenario;
	auto_strv struct strv qemu = {};

	text_addf(out, LINE "%" PRIu64 " vCPU%s, %s, kernel %s; ", "guest 0", scenario->guest.vcpus,
		  plural(scenario->guest.vcpus), format_size(plan->guest_memory).s,
		  scenario->guest.kernel);
	if (plan->facts->numa)
		text_addf(out, "bound to node %u, CPUs %s\n", plan->node->id, plan->node->cpus);
	else
		text_addf(out, "not bound, as this kernel has no NUMA\n");
	qemu_guest_command(&qemu, plan, files);
	add_command(out, &qemu);
	add_command(out, &plan->memcached);
}

static void add_phase(struct text *out, const struct phase *phase)
{
	text_addf(out, LINE "%s: ", "phase", phase->name);
	if (phase->requests)
		text_addf(out, "%" PRIu64 " request%s", phase->requests, plural(phase->requests));
	else
		text_addf(out, "%s", format_seconds((double)phase->load.test_time).s);
	if (phase->measured)
		text_addf(out, "; measured, and expects %.3g swap-ins a hit",
			  phase->swap_ins_per_hit);
	text_addf(out, "\n");
	add_command(out, &phase->argv);
}

char *plan_describe(const struct plan *plan, struct boot_files guest)
{
	struct text out = {};

	text_addf(&out, LINE "%s\n", "scenario", plan->scenario->name);
	add_host(&out, plan);
	add_guest(&out, plan, guest);
	for (size_t i = 0; i < plan->phase_count; i++)
		add_phase(&out, &plan->phases[i]);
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
