/* SPDX-License-Identifier: MIT */
/* QEMU's monitor. A question swaps QEMU's own pages in, so ask none while pages are counted. */
#ifndef MACHINE_QMP_H
#define MACHINE_QMP_H

#include "machine/agent.h"

struct qemu_facts {
	pid_t pid, vcpu_threads[MAX_VCPUS];
	size_t vcpus;
	char version[128];
	bool kvm;
	uint64_t ram, ram_size; /* the guest's RAM, as addresses in QEMU */
};

int qmp_inspect(struct agent *agent, const struct arch *arch, struct qemu_facts *facts,
		struct error *err);
/* After qmp_inspect(). Turns dirty logging on for @seconds, unless it is still on. */
int qmp_log_dirty_pages(struct agent *agent, unsigned int seconds, bool *started,
			struct error *err);
/* Each is in place of qmp_inspect(). */
int qmp_inject_nmi(struct agent *agent, struct error *err);
int qmp_save_memory(struct agent *agent, uint64_t address, uint64_t size, const char *path,
		    struct error *err);

#endif
