// SPDX-License-Identifier: MIT
/* From no guest to one that is ready for the first phase. */
#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/units.h"
#include "run/state.h"
#include "vm/placement.h"
#include "vm/qmp.h"

int guest_job_died(const json_t *exit, struct error *err)
{
	const char *job = json_get_text(exit, "job"), *cause = json_get_text(exit, "cause");
	const char *program = streq(job, JOB_LOAD) ? "kvmpress-load" : job;

	if (!json_get_bool(exit, "out_of_memory"))
		return error_set(err, STATUS_FAIL, "%s in guest 0 %s", program, cause);
	error_set(err, STATUS_FAIL, "%s in guest 0 %s: the guest ran out of memory", program,
		  cause);
	return error_fix(err, "raise guest.memory, or leave it out and it is derived");
}

/* Before exec, so that all of QEMU's memory is charged to the cgroup and lies on the node. */
static int enter_place(const void *context, struct error *err)
{
	const struct run *run = context;

	if (cgroup_join(&run->host.cgroup, err))
		return -1;
	return run->plan->facts->numa ? placement_bind(run->plan->node, err) : 0;
}

static void log_console(void *folder, const char *line)
{
	folder_append(folder, FILE_CONSOLE, line);
}

static void describe_command(struct run *run, const char *program, const struct strv *argv)
{
	auto_free char *line = strv_join(argv);

	json_set_text(json_child(run->about_guest, program), "command", line);
}

static int start_qemu(struct run *run, struct error *err)
{
	auto_strv struct strv argv = {};

	qemu_guest_command(&argv, run->plan, image_files(&run->image));
	describe_command(run, "qemu", &argv);
	run->guest = (struct vm){
		.name = "guest 0",
		.timeout_key = "guest.timeout",
		.boot_timeout = run->plan->boot_timeout,
		.stall_timeout = run->plan->stall_timeout,
		.progress = &run->record->progress,
		.console = { .log = log_console, .context = &run->record->folder },
	};
	if (vm_start(&run->guest,
		     &(struct vm_launch){ .argv = &argv, .prepare = enter_place, .context = run },
		     err))
		return -1;
	while (!vm_booted(&run->guest)) {
		auto_json json_t *message = NULL;

		if (watch_guest(run, &message, err))
			return -1;
	}
	json_object_update_missing(run->about_guest, run->guest.facts);
	return 0;
}

static int inspect_qemu(struct run *run, struct error *err)
{
	const struct plan *plan = run->plan;
	struct qemu_facts qemu;

	if (qmp_inspect(&run->guest, plan->facts->arch, &qemu, err))
		return -1;
	json_set_text(json_child(run->about_guest, "qemu"), "version", qemu.version);
	if (!qemu.kvm || qemu.ram_size != plan->guest_memory) {
		error_set(err, STATUS_ERROR, "guest 0 does not have KVM and %s of RAM, as planned",
			  format_size(plan->guest_memory).s);
		return error_fix(err, "keep -accel and -m out of guest.qemu_args");
	}
	if (plan->facts->numa &&
	    placement_read_back(run->guest.pid, qemu.ram, plan->node,
				json_child(run->about_guest, "placement"), err))
		return -1;
	return probes_attach(&run->probes, run->guest.pid, qemu.ram, qemu.ram_size, err);
}

static int blame_flags(const struct run *run, struct error *err)
{
	error_set(err, STATUS_ERROR, "memcached does not start with these flags: %s",
		  run->guest.console.last[FROM_PROGRAMS] ?: "it gives no cause");
	return error_fix(err, "check memcached.args");
}

static int start_memcached(struct run *run, struct error *err)
{
	json_t *order = vm_order_start(JOB_MEMCACHED, &run->plan->memcached, false);
	uint64_t start = run->guest.watched;

	describe_command(run, "memcached", &run->plan->memcached);
	json_set_text(order, "socket", MEMCACHED_SOCKET);
	vm_send(&run->guest, order);
	while (vm_seconds_since(&run->guest, start) < (double)run->plan->boot_timeout) {
		auto_json json_t *message = NULL;

		/* An exit code, unlike a signal, means that it gave up by itself. */
		if (watch_guest(run, &message, err))
			return json_object_get(message, "code") ? blame_flags(run, err) : -1;
		if (message_is(message, "ready"))
			return 0;
	}
	error_set(err, STATUS_FAIL, "memcached in guest 0 does not listen after %s",
		  format_seconds((double)run->plan->boot_timeout).s);
	return error_fix(err, "if it is only slow, raise guest.timeout");
}

int guest_boot(struct run *run, struct error *err)
{
	run->about_guest = json_object();
	json_array_append_new(json_object_get(run->record->result.json, "guests"),
			      run->about_guest);
	json_object_set(run->about_guest, "kernel_image", run->image.about);
	json_set_text(run->about_guest, "cgroup", run->host.cgroup.path);
	progress_step(&run->record->progress, "booting guest 0");
	return start_qemu(run, err) ?: inspect_qemu(run, err) ?: start_memcached(run, err);
}

struct squeeze {
	uint64_t start, last_gain;
	uint64_t first, least; /* memory.current */
};

/* Reclaim may be slow for as long as it gets anywhere. */
static int follow_reclaim(struct run *run, struct squeeze *squeeze, struct error *err)
{
	uint64_t limit = run->plan->limit, now = squeeze->least;
	auto_free char *resident = NULL;

	file_read_number(run->host.cgroup.dir, "memory.current", &now);
	if (now < squeeze->least) {
		squeeze->least = now;
		squeeze->last_gain = run->guest.watched;
	}
	resident = xasprintf("%s resident", format_size(now).s);
	if (squeeze->first > limit)
		progress_advance(&run->record->progress,
				 (double)(squeeze->first - squeeze->least) /
					 (double)(squeeze->first - limit),
				 seconds_since(squeeze->start), resident);
	if (vm_seconds_since(&run->guest, squeeze->last_gain) <= (double)run->plan->stall_timeout)
		return 0;
	return error_set(err, STATUS_FAIL, "the host's reclaim is stuck with %s of guest 0",
			 resident);
}

static int await_limit(struct run *run, pid_t writer, struct error *err)
{
	struct squeeze squeeze = { .start = clock_ns(), .last_gain = run->guest.watched };
	int status;

	file_read_number(run->host.cgroup.dir, "memory.current", &squeeze.first);
	squeeze.least = squeeze.first;
	while (!process_wait(writer, 0, &status)) {
		auto_json json_t *message = NULL;

		if (watch_guest(run, &message, err) || follow_reclaim(run, &squeeze, err)) {
			kill(writer, SIGKILL);
			process_wait(writer, 5000, &status);
			return -1;
		}
	}
	errno = WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
	return errno ? error_sys(err, "cannot set %s", run->plan->scenario->pressure.knob) : 0;
}

/* Only after the boot, which takes twice as long under a limit. */
int guest_limit(struct run *run, struct error *err)
{
	const char *knob = run->plan->scenario->pressure.knob;
	uint64_t limit = run->plan->limit;
	pid_t writer;

	progress_step(&run->record->progress, "lowering %s to %s", knob, format_size(limit).s);
	watch_step(run, "(limit)", NULL);
	writer = cgroup_start_limiting(&run->host.cgroup, knob, limit, err);
	if (writer < 0 || await_limit(run, writer, err))
		return -1;
	if (!file_read_number(run->host.cgroup.dir, knob, &run->limit) || run->limit != limit)
		return error_set(err, STATUS_ERROR,
				 "%s does not read %" PRIu64 " after we wrote that", knob, limit);
	return 0;
}
