// SPDX-License-Identifier: MIT
/* Writes QEMU's command lines for a guest and for the lab. */
#include "plan/qemu-command.h"

#include <inttypes.h>

#include "common/message.h"
#include "common/text.h"
#include "common/units.h"
#include "plan/emulator.h"
#include "plan/lab-plan.h"

#define SCRATCH_PORT 3
#define ROOT_PORT 4
/*
 * Where a process's memory lies decides how many page tables an aging pass goes through. And an
 * idle CPU must halt rather than poll, as each instruction has to be emulated.
 */
#define COUNTED_APPEND "nokaslr norandmaps cpuidle.off=1"
/* The kernel's memory then takes nothing from a limit, and the lab's files are never swapped. */
#define RAM_SWAP_APPEND "cgroup.memory=nokmem rootfstype=ramfs"

struct board {
	uint64_t cpus, sockets, threads, memory;
	const char *append;
	bool real_board, emulated;
	bool stopped; /* for good, so no debugger may attach to it */
};

/* Adds an option, and a value that is formatted as by printf(). */
static PRINTF(3, 4) void add_option(struct strv *argv, const char *option, const char *format, ...)
{
	auto_free char *value = FORMAT_ARGS(format);

	strv_add_all(argv, option, value);
}

/* @words may be NULL or empty. */
static void add_words(struct text *line, const char *words)
{
	if (words && *words)
		text_addf(line, "%s%s", line->length ? " " : "", words);
}

/* On a real board, each device needs a port of its own. */
static void add_pci_device(struct strv *argv, struct board board, int port, const char *device)
{
	if (board.real_board)
		add_option(argv, "-device", "%s,bus=pcie.%d", device, port);
	else
		strv_add_all(argv, "-device", device);
}

static void add_kernel_line(struct strv *argv, const struct arch *arch, struct board board,
			    struct boot_files files)
{
	auto_text struct text line = {};

	text_addf(&line, "console=%s quiet", arch->console);
	/* An early console that came before quiet would get the first lines of the log. */
	add_words(&line, arch->early_console);
	/*
	 * An oops in a guest may be a page that the host lost, and one in the lab leaves locks held
	 * for ever. So it is a panic, a panic reboots at once, and a reboot ends QEMU.
	 */
	add_words(&line, "panic=-1 oops=panic");
	add_words(&line, files.debugger ? "nokaslr" : NULL);
	add_words(&line, board.append);
	strv_add_all(argv, "-append", line.data);
}

static void add_machine(struct strv *argv, const struct arch *arch, struct board board,
			struct boot_files files)
{
	if (board.sockets)
		add_option(argv, "-smp",
			   "%" PRIu64 ",sockets=%" PRIu64 ",cores=%" PRIu64 ",threads=%" PRIu64,
			   board.cpus, board.sockets, board.cpus / board.sockets / board.threads,
			   board.threads);
	else
		add_option(argv, "-smp", "%" PRIu64, board.cpus);
	add_option(argv, "-m", "%" PRIu64 "M", board.memory / MIB);
	/* A real board would lose its PCI ports. */
	if (!board.real_board)
		strv_add(argv, "-nodefaults");
	strv_add_all(argv, "-no-user-config", "-display", "none", "-nic", "none", "-no-reboot");
	strv_add_all(argv, "-kernel", files.kernel, "-initrd", files.initrd);
	add_kernel_line(argv, arch, board, files);
	add_option(argv, "-chardev", "socket,id=agent,fd=%d", QEMU_FD_AGENT);
	/* The driver sets up two queues for each port, used or not, which is slow when emulated. */
	add_pci_device(argv, board, 0,
		       board.emulated ? "virtio-serial-pci,max_ports=4" : "virtio-serial-pci");
	add_option(argv, "-device", "virtserialport,chardev=agent,name=%s", AGENT_PORT);
	add_option(argv, "-chardev", "socket,id=console,fd=%d", QEMU_FD_CONSOLE);
	strv_add_all(argv, "-serial", "chardev:console");
	add_option(argv, "-chardev", "socket,id=monitor,fd=%d", QEMU_FD_MONITOR);
	strv_add_all(argv, "-mon", "chardev=monitor,mode=control");
	if (board.stopped || files.debugger)
		strv_add(argv, "-S");
	if (board.stopped || !files.debugger)
		return;
	add_option(argv, "-chardev", "socket,id=gdb,path=%s,server=on,wait=off", files.debugger);
	strv_add_all(argv, "-gdb", "chardev:gdb");
}

/* The "./" keeps a colon in the name from passing for a protocol, and a comma is written twice. */
static void add_disk(struct strv *argv, struct board board, int port, const char *path,
		     const char *options)
{
	static const char *const serials[] = {
		[SCRATCH_PORT] = ",serial=" SCRATCH_SERIAL,
		[ROOT_PORT] = ",serial=" ROOT_SERIAL,
	};
	auto_free char *device =
		xasprintf("virtio-blk-pci,drive=disk%d%s", port, serials[port] ?: "");
	auto_text struct text file = {};

	for (const char *at = path; *at; at++)
		text_addf(&file, "%c%s", *at, *at == ',' ? "," : "");
	add_option(argv, "-drive", "if=none,id=disk%d,%s,file=%s%s", port, options,
		   *path == '/' ? "" : "./", text_str(&file));
	add_pci_device(argv, board, port, device);
}

static void add_own_disk(struct strv *argv, struct board board, int port, int fd)
{
	auto_free char *path = xasprintf("/proc/self/fd/%d", fd);

	add_disk(argv, board, port, path, "format=raw,cache=unsafe");
}

/*
 * The process's policy is not enough. KVM swaps pages in from a worker thread of the kernel's,
 * which heeds only a policy on the memory itself, and would fall back to another node when ours is
 * full.
 */
static void add_ram(struct strv *argv, const struct plan *plan, const struct place *place)
{
	/* Given a folder, QEMU makes a file in it and deletes that at once. */
	static const char *const backends[] = {
		[BACKING_ANON] = "ram",
		[BACKING_MEMFD] = "memfd",
		[BACKING_FILE] = "file,share=on,mem-path=" STATE_FOLDER,
		[BACKING_HUGETLB] = "memfd,hugetlb=on",
	};
	enum backing backing = scenario_backing(plan->scenario);
	bool binds = plan->facts->node_count > 1;
	auto_free char *policy = xasprintf(",policy=bind,host-nodes=%u", place->node->id);

	if ((!binds && !backing) || scenario_gives_own_memory(plan->scenario))
		return;
	strv_add_all(argv, "-M", "memory-backend=ram", "-object");
	strv_addf(argv, "memory-backend-%s,id=ram,size=%" PRIu64 "M%s", backends[backing],
		  plan->guest_memory / MIB, binds ? policy : "");
}

void qemu_guest_command(struct strv *argv, const struct plan *plan, const struct place *place,
			struct boot_files files)
{
	const struct scenario *scenario = plan->scenario;
	const struct arch *arch = plan->facts->arch;
	bool emulated = plan->facts->runs_on == RUNS_ON_EMULATOR;
	struct board board = { .cpus = scenario->guest.vcpus,
			       .memory = plan->guest_memory,
			       .emulated = emulated };
	auto_text struct text append = {};
	struct error checked_already;

	add_words(&append, emulated ? arch->guest.emulated_append : NULL);
	if (emulator_has(plan->facts, arch->lab.bad_instruction))
		add_words(&append, arch->lab.bad_instruction.text);
	if (emulator_has(plan->facts, arch->lab.guest_registers))
		add_words(&append, arch->lab.guest_registers.text);
	board.append = text_str(&append);
	strv_add(argv, *scenario->host.qemu ? scenario->host.qemu : arch->qemu);
	strv_extend(argv, arch->guest.machine);
	strv_extend(argv, emulated ? arch->guest.emulated_machine : NULL);
	strv_extend(argv, plan->facts->page_size == 4 * KIB ? arch->guest.on_4k_pages : NULL);
	/* Or else KSM, which Ubuntu's QEMU package turns on, would merge the values' pages. */
	strv_add_all(argv, "-M", "mem-merge=off");
	add_machine(argv, arch, board, files);
	add_ram(argv, plan, place);
	/* Not read-only, since a journal may need replaying. Writes go to a file with no name. */
	if (*scenario->guest.disk)
		add_disk(argv, board, 1, scenario->guest.disk, "snapshot=on");
	if (workloads_need_files(scenario, false))
		add_own_disk(argv, board, SCRATCH_PORT, QEMU_FD_DISKS);
	strv_split(argv, scenario->guest.qemu_args, &checked_already);
}

static void add_lab_nodes(struct strv *argv, const struct facts *facts)
{
	for (size_t i = 0; i < facts->node_count; i++) {
		const struct node *node = &facts->nodes[i];
		auto_free char *cpus = idset_format(&node->cpus);

		add_option(argv, "-object", "memory-backend-ram,id=node%u,size=%" PRIu64 "M",
			   node->id, node->memory / MIB);
		add_option(argv, "-numa", "node,memdev=node%u%s%s", node->id, *cpus ? ",cpus=" : "",
			   cpus);
	}
}

static char *lab_append(const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	const struct arch *arch = plan->facts->arch;
	struct text line = {};

	add_words(&line, arch->lab.append);
	/* The guests would lose the instruction too, and a distribution may need it. */
	if (emulator_has(plan->facts, arch->lab.bad_instruction) && !*scenario->guest.disk &&
	    !*scenario->lab.disk)
		add_words(&line, arch->lab.bad_instruction.text);
	add_words(&line, plan->facts->clock_append);
	add_words(&line, lab_is_counted(scenario) ? COUNTED_APPEND : NULL);
	add_words(&line, lab_swaps_to_ram(scenario) ? RAM_SWAP_APPEND : NULL);
	add_words(&line, scenario->lab.append);
	return trim(text_steal(&line));
}

/* NULL for the board's own. */
static const char *lab_cpu(const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	const struct arch *arch = plan->facts->arch;

	if (*scenario->lab.cpu)
		return scenario->lab.cpu;
	if (lab_uses_kvm(scenario))
		return "host";
	if (lab_is_counted(scenario) && arch->lab.counted.machine)
		return arch->lab.counted.cpu;
	return arch->lab.cpu;
}

static void add_lab_processor(struct strv *argv, const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	const char *cpu = lab_cpu(plan);
	const char *more = scenario->lab.threads > 1 && !lab_uses_kvm(scenario) ?
				   plan->facts->arch->lab.smt_features :
				   NULL;

	add_option(argv, "-accel", "%s%s", scenario->lab.accel,
		   emulator_needs_one_thread(plan) ? ",thread=single" : "");
	/* One nanosecond for each instruction. An idle lab waits in real time, as its disk does. */
	if (lab_is_counted(scenario))
		strv_add_all(argv, "-icount", "shift=0");
	if (cpu)
		add_option(argv, "-cpu", "%s%s%s", cpu, more ? "," : "", more ?: "");
}

static void add_lab(struct strv *argv, const struct plan *plan, struct boot_files files,
		    bool stopped)
{
	const struct scenario *scenario = plan->scenario;
	const struct arch *arch = plan->facts->arch;
	const char *other = lab_is_counted(scenario) ? arch->lab.counted.machine : NULL;
	auto_free char *append = lab_append(plan);
	const struct board board = {
		.cpus = scenario->lab.cpus,
		.sockets = MIN(scenario->lab.nodes, scenario->lab.cpus),
		.threads = scenario->lab.threads,
		.memory = lab_memory(plan),
		.append = append,
		.real_board = arch->lab.real_board && !other,
		.emulated = plan->facts->runs_on == RUNS_ON_EMULATOR,
		.stopped = stopped,
	};
	struct error checked_already;

	strv_add_all(argv, files.qemu, "-M", other ?: arch->lab.machine);
	add_lab_processor(argv, plan);
	add_machine(argv, arch, board, files);
	if (scenario->lab.nodes > 1 && !board.real_board)
		add_lab_nodes(argv, plan->facts);
	add_own_disk(argv, board, 1, QEMU_FD_DISKS);
	/* Its bytes pass through as they are. The guest's QEMU tells their format. */
	if (*scenario->guest.disk)
		add_disk(argv, board, 2, scenario->guest.disk, "format=raw,readonly=on");
	if (lab_has_systemd(scenario))
		add_disk(argv, board, ROOT_PORT, scenario->lab.disk, "snapshot=on");
	if (lab_has_scratch_disk(scenario))
		add_own_disk(argv, board, SCRATCH_PORT, QEMU_FD_DISKS + 1);
	strv_split(argv, scenario->lab.qemu_args, &checked_already);
}

char *qemu_tree_path(const struct plan *plan)
{
	return xasprintf("/proc/self/fd/%d",
			 QEMU_FD_DISKS + 1 + lab_has_scratch_disk(plan->scenario));
}

/* Any of the CPUs may be the one that the firmware boots on. */
static void add_tree(struct strv *argv, const struct plan *plan, const struct tree_patch *patch)
{
	auto_free char *path = qemu_tree_path(plan);

	add_option(argv, "-device", "loader,addr=%#" PRIx64 ",file=%s,force-raw=on", patch->ours_at,
		   path);
	add_option(argv, "-device",
		   "loader,addr=%#" PRIx64 ",data=%#" PRIx64 ",data-len=8,data-be=on",
		   patch->stub_at, patch->stub);
	for (unsigned int cpu = 0; cpu < plan->scenario->lab.cpus; cpu++)
		add_option(argv, "-device", "loader,addr=%#" PRIx64 ",cpu-num=%u", patch->stub_at,
			   cpu);
}

void qemu_lab_command(struct strv *argv, const struct plan *plan, struct boot_files files)
{
	const struct tree_patch *patch = emulator_tree_patch(plan);

	add_lab(argv, plan, files, false);
	if (patch)
		add_tree(argv, plan, patch);
}

void qemu_stopped_lab_command(struct strv *argv, const struct plan *plan, struct boot_files files)
{
	add_lab(argv, plan, files, true);
}
