/* SPDX-License-Identifier: MIT */
/*
 * The two ways to carry out a plan. Each fails only if nothing was started; from then on, whatever
 * goes wrong is a reason in the record's verdict.
 */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "run/record.h"
#include "vm/image.h"

struct run;

/* What is done on the prepared host. */
struct task {
	/* The caller stops any guests that it leaves. */
	int (*work)(struct run *run, const struct task *task, struct error *err);
	/* The command that does the same in the lab; empty for kvmpress run with the scenario. */
	struct strv command;
	bool judges_boot; /* the lab's kernel log counts from its first line */
};

/* The scenario's phases, under its pressure. */
extern const struct task phases_task;

int run_native(struct record *record, const struct plan *plan, const struct image_order *order,
	       const struct task *task, struct error *err);
/* Boots the lab, and has it do run_native(). */
int run_in_lab(struct record *record, const struct plan *plan, const struct image_order *order,
	       const struct task *task, struct error *err);
/* The set of enum need_scope that it takes to get @order's images and to start QEMU. */
unsigned int run_needs(const struct image_order *order);

#endif
