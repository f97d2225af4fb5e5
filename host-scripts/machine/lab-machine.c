// SPDX-License-Identifier: MIT
/* Boots the lab, sets it up as a host, and gets a trace out of it if it hangs. */
#include "machine/lab-machine.h"

#include <sys/sysinfo.h>

#include "kernelfs/requirements.h"
#include "machine/device-tree.h"
#include "plan/emulator-choice.h"
#include "plan/emulator.h"
#include "plan/lab-plan.h"
#include "scenario/user-programs.h"

#define TRACE_SECONDS 5
/* A distribution may take this many times lab.timeout to boot. */
#define SYSTEMD_PATIENCE 5

int lab_check_fits(const struct plan *plan, struct error *err)
{
	uint64_t have = (uint64_t)get_phys_pages() * getpagesize();

	if (lab_uses_kvm(plan->scenario) ? nesting_check(plan->facts->arch, err) :
					   emulator_check(plan, err))
		return -1;
	if (emulator_tree_patch(plan) && device_tree_check_tools(err))
		return -1;
	if (lab_memory(plan) <= have)
		return 0;
	error_set(err, STATUS_SKIP, "the lab would take %s, and this machine has %s",
		  format_size(lab_memory(plan)).s, format_size(have).s);
	return error_fix(
		err, "scale it down with --fit, or use --native on a machine that is large enough");
}

static bool is_emulated(const struct machine *lab)
{
	return lab->plan->facts->runs_on == RUNS_ON_EMULATOR;
}

static int start_qemu(struct machine *lab, struct launch how, struct error *err)
{
	const struct tree_patch *patch = emulator_tree_patch(lab->plan);
	auto_close int tree = patch ? disk_create(0, err) : -1;

	if (patch) {
		how.disks[how.disk_count++] = tree;
		if (tree < 0 || device_tree_make(lab, how, patch, err))
			return -1;
	}
	return agent_start(&lab->agent, &how, err);
}

static int start(struct machine *lab, struct error *err)
{
	const struct plan *plan = lab->plan;
	bool files = lab_has_scratch_disk(plan->scenario);
	auto_close int swap = disk_create(lab_swap_size(plan), err);
	auto_close int scratch =
		files && swap >= 0 ?
			disk_create(MAX(plan->work.scratch_size, plan->scenario->lab.scratch),
				    err) :
			-1;
	struct agent *agent = &lab->agent;
	auto_strv struct strv argv = {};

	if (swap < 0 || (files && scratch < 0))
		return -1;
	qemu_lab_command(&argv, plan, image_files(&lab->images->lab));
	agent->timeout_key = "lab.timeout";
	agent->boot_timeout = agent->stall_timeout =
		lab->images->lab.debugger ? UINT32_MAX : plan->scenario->lab.timeout;
	agent->memory = lab_memory(plan);
	agent->loses_interrupts = emulator_has(plan->facts, plan->facts->arch->lab.lost_interrupts);
	agent->untrusted = false;
	agent->around_the_kernel = true;
	return start_qemu(
		lab, (struct launch){ &argv, .disks = { swap, scratch }, .disk_count = 1 + files },
		err);
}

static bool patching_is_unsafe(const struct machine *lab)
{
	const struct facts *facts = lab->plan->facts;

	return lab->plan->scenario->lab.cpus > 1 && emulator_has(facts, facts->arch->lab.patching);
}

static void add_environment(const struct machine *lab, struct strv *env)
{
	const struct facts *facts = lab->plan->facts;

	strv_add(env, BUNDLE_VARIABLE "=" LAB_BUNDLE);
	if (!is_emulated(lab))
		return;
	strv_addf(env, LAB_VARIABLE "=%s", facts->counted ? LAB_COUNTED : "1");
	strv_addf(env, EMULATOR_VARIABLE "=%u", facts->emulator);
}

/* The agent gives way to systemd, which starts another. */
static void switch_root(struct machine *lab)
{
	auto_strv struct strv env = {};

	add_environment(lab, &env);
	progress_step(lab->agent.progress, "booting the lab's systemd");
	lab->agent.boot_timeout =
		MAX(lab->agent.boot_timeout, SYSTEMD_PATIENCE * lab->plan->scenario->lab.timeout);
	agent_order_root(&lab->agent, &env);
}

static void become_host(struct machine *lab)
{
	const struct scenario *scenario = lab->plan->scenario;

	agent_order_host(&lab->agent,
			 lab_has_systemd(scenario) ? "" : lab->plan->facts->swaps[0].path,
			 streq(scenario->lab.swap, "ssd"),
			 lab_swaps_to_ram(scenario) ? lab_swap_size(lab->plan) : 0);
	if (lab_has_scratch_disk(scenario))
		agent_order_scratch(&lab->agent, STATE_FOLDER,
				    workloads_need_files(scenario, true));
	/* Waiting for the answer makes an oops part of the boot, which can be repeated. */
	if (patching_is_unsafe(lab))
		agent_order_keys(&lab->agent);
	else
		lab->ready = true;
}

static int boot(struct machine *lab, const struct event *event, struct error *err)
{
	if (event->kind == EVENT_READY)
		lab->ready = true;
	if (event->kind != EVENT_HELLO)
		return 0;
	lab->ready = false;
	if (lab_has_systemd(lab->plan->scenario) && !event->in_root)
		switch_root(lab);
	else
		become_host(lab);
	return 0;
}

/* A launcher in the lab finds its guests' image as a bundle. */
static int adapt(const struct machine *lab, struct program_order *order, struct error *err)
{
	auto_free char *manifest =
		bundle_manifest(lab->plan->facts->arch, &lab->images->guest, &(struct image){});

	strv_add_all(&order->files, LAB_BUNDLE "/" BUNDLE_MANIFEST, manifest);
	/* There, each of our programs gets its environment from a wrapper. */
	if (lab_has_systemd(lab->plan->scenario))
		return 0;
	strv_add(&order->env, "PATH=/bin:" PROBE_FOLDER);
	add_environment(lab, &order->env);
	return 0;
}

const struct machine_kind lab_kind = { .start = start, .boot = boot, .adapt = adapt };

static int boot_once(struct machine *lab, struct error *err)
{
	auto_event struct event event = {};
	int result;

	progress_step(lab->agent.progress, "booting the lab");
	result = start(lab, err);
	while (!result && !lab->ready)
		result = agent_receive(&lab->agent, &event, err) ?: boot(lab, &event, err);
	if (!result || is_emulated(lab) || lab->agent.console.last[FROM_CONSOLE] ||
	    err->status == STATUS_INTERRUPTED)
		return result;
	/* Where KVM runs no guest at all, that is no fault of the kernel under test. */
	err->status = STATUS_SKIP;
	return error_fix(err, "this machine's KVM may not run it; " DO_WITHOUT_KVM);
}

void lab_extract_trace(struct machine *lab)
{
	struct agent *agent = &lab->agent;
	auto_event struct event event = {};
	uint64_t begun;
	struct error ignored;

	if (agent->pid <= 0 || agent->ended || agent->console.fatal)
		return;
	agent->stall_timeout = TRACE_SECONDS;
	if (qmp_inject_nmi(agent, &ignored))
		return;
	agent->last_heard = agent->watched;
	begun = clock_ns();
	while (seconds_since(begun) < 2 * TRACE_SECONDS && !agent_receive(agent, &event, &ignored))
		;
}

static bool emulates_several_cpus(const struct machine *lab)
{
	return is_emulated(lab) && lab->plan->scenario->lab.cpus > 1;
}

/* QEMU can run a breakpoint that the kernel had only put in to patch its own text. */
static bool died_of_patching(const struct machine *lab)
{
	const char *splat = strv_first(&lab->agent.console.trace);
	const char *oops = lab->plan->facts->arch->lab.patching.text;

	return splat && oops && patching_is_unsafe(lab) && strstr(splat, oops);
}

static bool deserves_second_boot(const struct machine *lab, const struct error *err)
{
	bool stood_still = !lab->agent.ended && !lab->agent.console.fatal;

	return err->status == STATUS_FAIL &&
	       (died_of_patching(lab) || (stood_still && emulates_several_cpus(lab)));
}

/* Nothing has been measured yet, and a kernel that cannot boot fails the second time too. */
int lab_boot(struct machine *lab, const char **mishap, struct error *err)
{
	const struct agent unstarted = lab->agent;

	*mishap = NULL;
	if (!boot_once(lab, err))
		return 0;
	if (!deserves_second_boot(lab, err))
		return -1;
	*mishap = lab->agent.console.fatal ? "crashed" : "timed out";
	progress_note(lab->agent.progress, "the boot %s; trying once more", *mishap);
	lab_extract_trace(lab);
	if (agent_stop(&lab->agent, err))
		return -1;
	agent_free(&lab->agent);
	lab->agent = unstarted;
	return boot_once(lab, err);
}

void lab_blame_emulator(const struct machine *lab, struct error *err)
{
	if (!died_of_patching(lab))
		return;
	err->status = STATUS_ERROR;
	error_fix(
		err,
		"\"%s\" is a fault of the emulator with several CPUs: try again, or --set lab.cpus=1",
		lab->plan->facts->arch->lab.patching.text);
}
