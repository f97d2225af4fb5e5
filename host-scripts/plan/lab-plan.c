// SPDX-License-Identifier: MIT
/* Works out the facts of a lab that is large enough for a scenario. */
#include "plan/lab-plan.h"

#include <inttypes.h>

#include "common/text.h"
#include "common/units.h"
#include "plan/swap-plan.h"

/* The lab's kernel, and its image, which is there twice while it is unpacked. */
#define LAB_LEAST_OWN (256 * MIB)
#define LAB_AMPLE_OWN (640 * MIB)
/* That image has no QEMU or guest kernel, and what is spare may have to be locked as ballast. */
#define LAB_REPLAY_OWN (288 * MIB)

/* The nodes are alike, so each can hold what the fullest must. */
static int size_lab(const struct plan *plan, struct facts *facts, struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	const char *one = plan->places ? "a guest" : "a phase";
	uint64_t guest = guest_host_memory(plan->guest_memory), nodes = facts->node_count;
	uint64_t fullest =
		(plan->places ? plan->places[0].neighbours * guest : 0) + plan->work.host_demand;
	uint64_t own =
		plan->places && workplan_only_replays(&plan->work) ? LAB_REPLAY_OWN : LAB_AMPLE_OWN;
	uint64_t each = ROUND_UP(scenario->lab.memory / nodes ?: fullest + own,
				 facts->arch->lab.memory_step);

	facts->swaps[0].size =
		scenario->host.swap_size ?:
			2 * (scenario->guest.count * guest + plan->work.host_demand) + 256 * MIB;
	for (size_t i = 0; i < nodes; i++) {
		facts->nodes[i].memory = each;
		facts->nodes[i].available = each - MIN(each, LAB_LEAST_OWN);
	}
	if (each >= fullest + LAB_LEAST_OWN)
		return 0;
	error_usage(err, "%s cannot hold %s of %s and the lab itself",
		    format_size(scenario->lab.memory).s,
		    scenario->guest.count > 1 ? "the guests" : one,
		    format_size(plan->guest_memory ?: plan->work.host_demand).s);
	error_fix(err, "give at least %" PRIu64 "M, or leave it out and it is derived",
		  nodes * (fullest + LAB_LEAST_OWN) / MIB);
	return scenario_blame(scenario, "lab.memory", err);
}

static int check_clock(const struct scenario *scenario, struct error *err)
{
	if (!lab_is_counted(scenario))
		return 0;
	if (lab_uses_kvm(scenario))
		error_usage(err, "only the emulator can count instructions; set lab.accel = tcg");
	else if (scenario->lab.cpus > 1)
		error_usage(err, "several CPUs would share one count; set lab.cpus = 1");
	else if (scenario_has_linux_guests(scenario))
		error_usage(
			err,
			"a Linux guest is far too slow under it; use a bare guest, as the scenario aging-cost does");
	else
		return 0;
	error_fix(err, "or --set lab.clock=real");
	return scenario_blame(scenario, "lab.clock", err);
}

static int check_topology(const struct scenario *scenario, const struct arch *arch,
			  struct error *err)
{
	uint64_t cpus = scenario->lab.cpus, nodes = scenario->lab.nodes;
	uint64_t threads = scenario->lab.threads;

	/* With one CPU, the other nodes have only memory. */
	if (cpus % nodes && (cpus > 1 || arch->lab.real_board))
		error_usage(err, "%" PRIu64 " CPU%s cannot be split evenly among %" PRIu64 " nodes",
			    cpus, plural(cpus), nodes);
	else if (MAX(cpus / nodes, 1) % threads)
		error_usage(err,
			    "the CPUs of a node do not make whole cores of %" PRIu64 " threads",
			    threads);
	else
		return 0;
	error_fix(err, "try --set lab.cpus=%" PRIu64, ROUND_UP(cpus, nodes * threads));
	return scenario_blame(scenario, cpus % nodes ? "lab.nodes" : "lab.threads", err);
}

static int check_init(const struct scenario *scenario, struct error *err)
{
	bool disk = *scenario->lab.disk;

	if (lab_has_systemd(scenario) == disk)
		return 0;
	error_usage(err, "lab.init = systemd and lab.disk go together");
	error_fix(err, disk ? "--set lab.init=systemd" :
			      "name an image of a distribution: --set lab.disk=FILE");
	return scenario_blame(scenario, disk ? "lab.disk" : "lab.init", err);
}

/* A lab under the KVM of an emulated machine is emulated too. */
static bool is_on_hardware(const struct scenario *scenario, const struct arch *arch)
{
	struct error unknown;

	return lab_uses_kvm(scenario) &&
	       (arch != host_arch(&unknown) || facts_runs_on(arch) != RUNS_ON_EMULATOR);
}

int lab_facts(struct facts *facts, const struct scenario *scenario, const struct arch *arch,
	      unsigned int emulator, struct error *err)
{
	uint64_t cpus = scenario->lab.cpus, nodes = scenario->lab.nodes;

	if (check_clock(scenario, err) || check_topology(scenario, arch, err) ||
	    check_init(scenario, err))
		return -1;
	memset(facts, 0, sizeof(*facts));
	facts->arch = arch;
	facts->runs_on = is_on_hardware(scenario, arch) ? RUNS_ON_VM : RUNS_ON_EMULATOR;
	facts->emulator = emulator;
	facts->page_size = arch->lab.page_size;
	facts->counted = lab_is_counted(scenario);
	if (facts->counted)
		facts->clock_append = arch->lab.counted_append;
	else if (arch->lab.clock_append && !lab_uses_kvm(scenario))
		facts->clock_append = arch->lab.clock_append();
	facts->numa = true;
	facts->node_count = nodes;
	for (unsigned int i = 0; i < nodes; i++)
		facts->nodes[i] =
			(struct node){ .id = i, .memory = UINT64_MAX, .available = UINT64_MAX };
	for (unsigned int cpu = 0; cpu < cpus; cpu++) {
		idset_add(&facts->nodes[cpu * nodes / cpus].cpus, cpu);
		facts->thread_of[cpu] = cpu % scenario->lab.threads;
	}
	facts->swap_count = 1;
	facts->swaps[0] = (struct swap_area){ LAB_SWAP_DEVICE, .size = UINT64_MAX };
	if (lab_swaps_to_ram(scenario))
		strcpy(facts->swaps[0].path, LAB_RAM_SWAP);
	return 0;
}

/* A distribution brings its own file system. */
bool lab_has_scratch_disk(const struct scenario *scenario)
{
	return (scenario->lab.scratch || workloads_need_files(scenario, true)) &&
	       !lab_has_systemd(scenario);
}

int plan_make_for_lab(struct plan *plan, const struct scenario *scenario, const struct arch *arch,
		      unsigned int emulator, struct facts *facts, struct error *err)
{
	if (scenario->host.swap[0] == '/') {
		error_usage(err, "the lab swaps to a disk of its own, and cannot see %s",
			    scenario->host.swap);
		error_fix(err, "use --native, or --set host.swap=auto");
		return scenario_blame(scenario, "host.swap", err);
	}
	/* The guests' size decides the lab's, so plan on a boundless one first. */
	if (lab_facts(facts, scenario, arch, emulator, err) ||
	    plan_make(plan, scenario, facts, err) || size_lab(plan, facts, err))
		return -1;
	plan_free(plan);
	return plan_make(plan, scenario, facts, err);
}
