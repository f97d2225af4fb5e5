/* SPDX-License-Identifier: MIT */
/* QEMU's command lines. It reaches us only through descriptors, so no file can be left behind. */
#ifndef PLAN_QEMU_COMMAND_H
#define PLAN_QEMU_COMMAND_H

#include "common/process.h"
#include "plan/plan.h"

/* As QEMU numbers them. */
enum {
	QEMU_FD_AGENT = FIRST_EXTRA_FD,
	QEMU_FD_CONSOLE,
	QEMU_FD_MONITOR,
	QEMU_FD_DISKS /* the lab's swap, any scratch disk, and then any device tree */
};

struct boot_files {
	const char *kernel, *initrd;
	const char *debugger; /* the socket on which the machine waits for one, or NULL */
	const char *qemu;     /* only for the lab */
};

void qemu_guest_command(struct strv *argv, const struct plan *plan, const struct place *place,
			struct boot_files files);
/* @plan is from plan_make_for_lab(). */
void qemu_lab_command(struct strv *argv, const struct plan *plan, struct boot_files files);
/* The same lab with QEMU's own device tree, stopped before its first instruction. */
void qemu_stopped_lab_command(struct strv *argv, const struct plan *plan, struct boot_files files);
/* The name under which either QEMU finds the file for the device tree. */
char *qemu_tree_path(const struct plan *plan);

#endif
