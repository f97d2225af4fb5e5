// SPDX-License-Identifier: MIT
/* A guest with no operating system, held by a copy of the launcher that is bound to its place. */
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>

#include "bare/bare-agent.h"
#include "bare/vcpu-threads.h"
#include "common/file.h"
#include "machine/machine.h"
#include "support/paths.h"

static int start(struct machine *guest, struct error *err)
{
	const struct scenario *scenario = guest->plan->scenario;
	auto_free char *program = path_of_own("kvmpress", err);
	auto_strv struct strv argv = {};

	if (!program)
		return -1;
	strv_add_all(&argv, program, BARE_COMMAND);
	strv_addf(&argv, "%" PRIu64, guest->plan->guest_memory);
	strv_addf(&argv, "%" PRIu64, scenario->guest.vcpus);
	strv_add_all(&argv, scenario->guest.backing, guest->cgroup->path);
	strv_addf(&argv, "%u", guest->place->node->id);
	strv_add(&argv, guest->may_use_damon ? "damon" : "no-damon");
	strv_add(&argv, workplan_has_replay(&guest->plan->work) ? "replays" : "no-replays");
	guest->agent.program = "process";
	json_set_text(guest->about, "kind", "bare");
	return agent_start(&guest->agent, &(struct launch){ &argv, machine_enter_place, guest },
			   err);
}

/* They are listed as they were created. KVM may have added threads of its own. */
static int find_vcpus(struct qemu_facts *facts, size_t count, struct error *err)
{
	auto_free char *path = xasprintf("/proc/%d/task", facts->pid);
	DIR *threads = opendir(path);

	if (!threads)
		return error_sys(err, "cannot list the guest's threads");
	for (struct dirent *entry; facts->vcpus < count && (entry = readdir(threads));) {
		auto_free char *file = xasprintf("%s/%s/comm", path, entry->d_name);
		auto_free char *name = file_read(AT_FDCWD, file);

		if (name && streq(name, VCPU_THREAD_NAME))
			facts->vcpu_threads[facts->vcpus++] =
				(pid_t)strtol(entry->d_name, NULL, 10);
	}
	closedir(threads);
	return 0;
}

static int boot(struct machine *guest, const struct event *event, struct error *err)
{
	const struct plan *plan = guest->plan;

	if (event->kind != EVENT_HELLO)
		return 0;
	guest->qemu = (struct qemu_facts){
		.pid = guest->agent.pid,
		.ram = (uint64_t)json_number_at(guest->agent.facts, "ram").value,
		.ram_size = plan->guest_memory,
	};
	guest->greeted = guest->ready = true;
	return find_vcpus(&guest->qemu, plan->scenario->guest.vcpus, err) ||
			       machine_aim_probes(guest, err) || machine_take_place(guest, err) ?
		       -1 :
		       0;
}

const struct machine_kind bare_guest_kind = { .start = start,
					      .boot = boot,
					      .check_place = machine_check_place };
