/* SPDX-License-Identifier: MIT */
/* The lab: an emulated host with real KVM, MGLRU and swap, which is thrown away afterwards. */
#ifndef VM_LAB_H
#define VM_LAB_H

#include "vm/image.h"
#include "vm/vm.h"

/* The caller zeroes it, and may set vm.console.log. Call lab_free() after a failure too. */
struct lab {
	struct images images; /* the caller prepares them */
	const struct arch *arch;
	bool emulated;
	struct vm vm;
};

/*
 * Fails with STATUS_SKIP if this machine is too small for it, or lacks the KVM that it is to use.
 */
int lab_check_fits(const struct plan *plan, struct error *err);
/* @plan is from plan_make_for_lab(). Returns once the lab takes orders. */
int lab_boot(struct lab *lab, const struct plan *plan, struct progress *progress,
	     struct error *err);
/* An order to start a program that may run kvmpress --native. */
json_t *lab_order_start(const struct lab *lab, const char *job, const struct strv *argv,
			bool reports);
/* Has a lab that hangs print where, on its console. That ends it. arm64 has no way to. */
void lab_extract_trace(struct lab *lab);
void lab_free(struct lab *lab);

#endif
