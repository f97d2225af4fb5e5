/* SPDX-License-Identifier: MIT */
/* QEMU's monitor. It is asked once, after the boot, and never while pages are being counted. */
#ifndef VM_QMP_H
#define VM_QMP_H

#include "vm/vm.h"

struct qemu_facts {
	pid_t pid, vcpu_threads[MAX_VCPUS];
	size_t vcpus;
	char version[128];
	bool kvm;
	uint64_t ram, ram_size; /* the guest's RAM, as addresses in QEMU */
};

int qmp_inspect(struct vm *vm, const struct arch *arch, struct qemu_facts *facts,
		struct error *err);

#endif
