// SPDX-License-Identifier: MIT
#include "plan/qemu.h"

#include <inttypes.h>

#include "common/message.h"
#include "common/units.h"
#include "plan/lab.h"

struct machine {
	const char *const *model;
	uint64_t cpus, memory;
	const char *append;
};

static void add_socket(struct strv *argv, const char *id, int fd)
{
	strv_add(argv, "-chardev");
	strv_addf(argv, "socket,id=%s,fd=%d", id, fd);
}

/* A panic reboots at once, and a reboot ends QEMU. */
static void add_machine(struct strv *argv, const struct arch *arch, struct machine machine,
			struct boot_files files)
{
	strv_add(argv, arch->qemu);
	strv_extend(argv, machine.model);
	strv_add(argv, "-smp");
	strv_addf(argv, "%" PRIu64, machine.cpus);
	strv_add(argv, "-m");
	strv_addf(argv, "%" PRIu64 "M", machine.memory / MIB);
	strv_add_all(argv, "-nodefaults", "-no-user-config", "-display", "none", "-nic", "none",
		     "-no-reboot");
	strv_add_all(argv, "-kernel", files.kernel, "-initrd", files.initrd, "-append");
	strv_addf(argv, "console=%s quiet panic=-1%s%s", arch->console, *machine.append ? " " : "",
		  machine.append);
	add_socket(argv, "agent", QEMU_FD_AGENT);
	strv_add_all(argv, "-device", "virtio-serial-pci", "-device");
	strv_addf(argv, "virtserialport,chardev=agent,name=%s", AGENT_PORT);
	add_socket(argv, "console", QEMU_FD_CONSOLE);
	strv_add_all(argv, "-serial", "chardev:console");
	add_socket(argv, "monitor", QEMU_FD_MONITOR);
	strv_add_all(argv, "-mon", "chardev=monitor,mode=control");
}

void qemu_guest_command(struct strv *argv, const struct plan *plan, struct boot_files files)
{
	const struct arch *arch = plan->facts->arch;
	bool emulated = plan->facts->runs_on == RUNS_ON_EMULATOR;
	/* An oops in a guest may be a page that the host lost, so it must not go unseen. */
	auto_free char *append =
		xasprintf("oops=panic %s", emulated ? arch->emulated_guest_append : "");
	const struct machine machine = {
		.model = arch->guest_machine,
		.cpus = plan->scenario->guest.vcpus,
		.memory = plan->guest_memory,
		.append = trim(append),
	};
	struct error checked_already;

	add_machine(argv, arch, machine, files);
	strv_split(argv, plan->scenario->guest.qemu_args, &checked_already);
}

void qemu_lab_command(struct strv *argv, const struct plan *plan, struct boot_files files)
{
	const struct arch *arch = plan->facts->arch;
	const struct machine machine = {
		.model = arch->lab_machine,
		.cpus = plan->scenario->lab.cpus,
		.memory = lab_memory(plan),
		.append = plan->scenario->lab.append,
	};

	add_machine(argv, arch, machine, files);
	strv_add(argv, "-drive");
	strv_addf(argv, "if=virtio,format=raw,cache=unsafe,file=/proc/self/fd/%d", QEMU_FD_SWAP);
}
