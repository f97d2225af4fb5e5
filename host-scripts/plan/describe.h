/* SPDX-License-Identifier: MIT */
#ifndef PLAN_DESCRIBE_H
#define PLAN_DESCRIBE_H

#include "plan/qemu.h"

/* The plan for people: what --dry-run prints, and plan.txt holds. */
char *plan_describe(const struct plan *plan, struct boot_files guest);
/* The lines that go in front of it for a lab. @kernel is as the user named it. */
char *plan_describe_lab(const struct plan *plan, const char *kernel, struct boot_files lab);
/* The line that does so otherwise. @why may be NULL. */
char *plan_describe_facts(const char *whose, const char *why);
/* One line: which devices or file the guest will swap to. */
char *plan_describe_swap(const struct plan *plan);

#endif
