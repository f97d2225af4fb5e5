/* SPDX-License-Identifier: MIT */
/* The lab: an emulated host with real KVM, MGLRU and swap, which is thrown away afterwards. */
#ifndef MACHINE_LAB_MACHINE_H
#define MACHINE_LAB_MACHINE_H

#include "machine/machine.h"

/* Its plan is from plan_make_for_lab(). Its jobs may run kvmpress --native. */
extern const struct machine_kind lab_kind;

/* Fails with STATUS_SKIP if this machine is too small for it, or lacks the KVM that it needs. */
int lab_check_fits(const struct plan *plan, struct error *err);
/*
 * After machine_init(). Returns once the lab takes orders. A boot that may have failed by the
 * emulator's fault is repeated, and *@mishap then says how it ended. Else that is NULL.
 */
int lab_boot(struct machine *lab, const char **mishap, struct error *err);
/* Has a lab that hangs print where, on its console. That ends it. arm64 has no way to. */
void lab_extract_trace(struct machine *lab);
/* Changes a failure into an error if the lab's crash is a known fault of the emulator. */
void lab_blame_emulator(const struct machine *lab, struct error *err);

#endif
