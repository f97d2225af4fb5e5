// SPDX-License-Identifier: MIT
/* Gives each machine of a run its cgroup, probes and log, starts it, and stops it. */
#include "run/machines.h"

#include "driver/kdamond.h"
#include "run/watch.h"

static void log_console(void *context, const char *line)
{
	const struct machine *machine = context;
	auto_free char *file = machine->place ? xasprintf("console-%td.log",
							  machine->place - machine->plan->places) :
						xstrdup("console-host.log");

	record_append(machine->record, file, line);
}

/* Where DAMON is missing or taken, the phase finds that out and says so. */
static int reserve_damon(struct run *run, struct machine *machine, struct error *err)
{
	struct error why_not;

	list_for_each(phase, &run->plan->work.phases)
		machine->may_use_damon |= phase->uses_damon && !kdamond_check(&why_not);
	return machine->may_use_damon ?
		       journal_add(&run->host.journal, CHANGE_KDAMOND, KDAMONDS, NULL, err) :
		       0;
}

static int add_machine(struct run *run, size_t index, struct error *err)
{
	bool guest = index < run->plan->scenario->guest.count;
	auto_free char *name = guest ? xasprintf("guest %zu", index) : xstrdup("the host");
	struct machine *machine = list_add(&run->machines);
	struct result *result = &run->record->result;

	machine_init(machine,
		     !guest				   ? &host_machine_kind :
		     scenario_is_bare(run->plan->scenario) ? &bare_guest_kind :
							     &linux_guest_kind,
		     name, run->plan, &run->images, &run->record->progress);
	machine->cgroup = &run->host.cgroups[index];
	machine->scratch = run->host.scratch;
	machine->record = run->record;
	machine->about = json_pack("{s:o}", "cgroup", json_text(machine->cgroup->path));
	machine->agent.console = (struct console){ .log = log_console, .context = machine };
	if (guest) {
		machine->place = &run->plan->places[index];
		machine->target = &run->guests[run->guest_count++];
		*machine->target =
			(struct target){ machine->cgroup->path, machine->place->node->id };
		json_array_append_new(result->guests, machine->about);
	} else {
		json_decref(result->host_phases);
		result->host_phases = machine->about;
	}
	if (guest && reserve_damon(run, machine, err))
		return -1;
	return probes_open(
		&machine->probes,
		run_probe_site(run, guest ? PROBE_GUEST : PROBE_HOST_PHASES, machine->cgroup->dir),
		err);
}

int machines_start(struct run *run, struct error *err)
{
	run->guests = xcalloc(run->host.cgroup_count, sizeof(*run->guests));
	for (size_t i = 0; i < run->host.cgroup_count; i++)
		if (add_machine(run, i, err))
			return -1;
	list_for_each(machine, &run->machines)
		if (machine->kind->start(machine, err))
			return -1;
	return 0;
}

int machines_boot(struct run *run, struct error *err)
{
	size_t count = run->plan->scenario->guest.count;

	if (count > 1)
		progress_step(&run->record->progress, "booting %zu guests", count);
	else if (count)
		progress_step(&run->record->progress, "booting guest 0");
	if (machines_start(run, err))
		return -1;
	list_for_each(machine, &run->machines)
		while (!machine->ready)
			if (watch_idly(run, err))
				return -1;
	return probes_attach(&run->probes, run->guests, run->guest_count, err);
}

/* Swap readahead puts pages where the reader wants its own, so a stray is not a kernel bug. */
void machines_check_places(struct run *run)
{
	struct error err;

	list_for_each(machine, &run->machines)
		if (machine->kind->check_place && machine->kind->check_place(machine, &err))
			record_warning(run->record, "%s, after the last phase: %s", machine->name,
				       err.text);
}

void machines_stop(struct run *run)
{
	struct error err;

	/* The next guests' counters start anew. */
	run->timeline.step = NULL;
	probes_attach(&run->probes, NULL, 0, &err);
	list_for_each(machine, &run->machines)
		agent_kill(&machine->agent);
	list_for_each(machine, &run->machines) {
		if (agent_stop(&machine->agent, &err))
			verdict_add_error(run->findings, &err);
		if (machine->at_fault)
			console_keep(&machine->agent.console, &run->record->result, machine->name);
		agent_free(&machine->agent);
		probes_close(&machine->probes);
	}
	list_free(&run->machines);
	free(run->guests);
	run->guests = NULL;
	run->guest_count = 0;
}
