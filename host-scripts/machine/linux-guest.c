// SPDX-License-Identifier: MIT
/* A Linux guest under QEMU and KVM, bound to its place, with the plan's server running in it. */
#include <inttypes.h>

#include "host/huge-advice.h"
#include "machine/machine.h"
#include "workload/guest-lines.h"

static void note_command(struct machine *guest, const char *program, const struct strv *argv)
{
	auto_free char *line = strv_join(argv);

	json_set_text(json_child(guest->about, program), "command", line);
}

static int prepare_qemu(const void *context, struct error *err)
{
	const struct machine *guest = context;

	if (scenario_backing(guest->plan->scenario) == BACKING_FILE && huge_advice_refuse(err))
		return -1;
	return machine_enter_place(guest, err);
}

static int start(struct machine *guest, struct error *err)
{
	const struct plan *plan = guest->plan;
	bool files = workloads_need_files(plan->scenario, false);
	auto_close int scratch = files ? disk_create(plan->work.scratch_size, err) : -1;
	auto_strv struct strv argv = {};

	if (files && scratch < 0)
		return -1;
	qemu_guest_command(&argv, plan, guest->place, image_files(&guest->images->guest));
	json_object_set(guest->about, "kernel_image", guest->images->guest.about);
	note_command(guest, "qemu", &argv);
	return agent_start(&guest->agent,
			   &(struct launch){ &argv, prepare_qemu, guest, { scratch }, files }, err);
}

static int locate(struct machine *guest, struct error *err)
{
	const struct plan *plan = guest->plan;
	struct qemu_facts *qemu = &guest->qemu;

	if (guest->target->pid)
		return 0;
	if (qmp_inspect(&guest->agent, plan->facts->arch, qemu, err))
		return -1;
	json_set_text(json_child(guest->about, "qemu"), "version", qemu->version);
	if (!qemu->kvm || qemu->ram_size != plan->guest_memory) {
		error_set(err, STATUS_ERROR, "%s does not have KVM and %s of RAM, as planned",
			  guest->name, format_size(plan->guest_memory).s);
		return error_fix(err, "keep -accel and -m out of guest.qemu_args");
	}
	return machine_aim_probes(guest, err);
}

static const struct workplan *own_work(const struct machine *guest)
{
	return workplan_of(&guest->plan->work, machine_guest_number(guest));
}

static void start_server(struct machine *guest)
{
	const struct plan *plan = guest->plan;
	struct program_order order = { SERVER_JOB, own_work(guest)->server.argv,
				       .socket = own_work(guest)->server.socket,
				       .on_disk = *plan->scenario->guest.disk };

	note_command(guest, order.argv.items[0], &order.argv);
	agent_order_program(&guest->agent, &order);
}

/* A kernel leaves the CPUs beyond its NR_CPUS offline, with one line in its log. */
static int check_vcpus(const struct machine *guest, struct error *err)
{
	struct number online = json_number_at(guest->agent.facts, "cpus");
	uint64_t vcpus = guest->plan->scenario->guest.vcpus;

	if (!online.known || online.value >= (double)vcpus)
		return 0;
	error_set(err, STATUS_ERROR, "%s has only %.0f of its %" PRIu64 " vCPUs online",
		  guest->name, online.value, vcpus);
	return error_fix(err,
			 "take a guest.kernel with a larger CONFIG_NR_CPUS, or lower guest.vcpus");
}

static int greet(struct machine *guest, struct error *err)
{
	const struct plan *plan = guest->plan;

	guest->greeted = true;
	guest->greeted_at = guest->agent.watched;
	json_object_update_missing(guest->about, guest->agent.facts);
	if (check_vcpus(guest, err) || locate(guest, err) || machine_take_place(guest, err))
		return -1;
	if (workloads_need_files(plan->scenario, false))
		agent_order_scratch(&guest->agent, "/var/tmp", true);
	if (!own_work(guest)->server.argv.count)
		guest->ready = true;
	else if (*plan->scenario->guest.disk)
		agent_order_disk(&guest->agent);
	else
		start_server(guest);
	return 0;
}

/* It says hello, mounts its disks if it has any, and then starts the server. */
static int boot(struct machine *guest, const struct event *event, struct error *err)
{
	double patience = (double)guest->plan->boot_timeout;

	if (!guest->greeted)
		return event->kind == EVENT_HELLO ? greet(guest, err) : 0;
	if (event->kind == EVENT_DISK && *guest->plan->scenario->guest.disk) {
		json_set_text(guest->about, "os", event->os);
		json_set_text(guest->about, "root_device", event->device);
		start_server(guest);
	}
	guest->ready = event->kind == EVENT_READY;
	if (guest->ready || agent_seconds_since(&guest->agent, guest->greeted_at) < patience)
		return 0;
	error_set(err, STATUS_FAIL, "%s in %s does not listen after %s",
		  guest->plan->work.server.argv.items[0], guest->name, format_seconds(patience).s);
	return error_fix(err, "if it is only slow, raise guest.timeout");
}

const struct machine_kind linux_guest_kind = {
	.start = start, .boot = boot, .locate = locate, .check_place = machine_check_place
};
