/* SPDX-License-Identifier: MIT */
/* What a kernel must have been configured with. */
#ifndef PLAN_KCONFIG_H
#define PLAN_KCONFIG_H

#include "plan/arch.h"
#include "plan/scenario.h"

/* @config is the text of a .config. Each fails with STATUS_SKIP, and names all that is missing. */
int kconfig_check_guest(const char *config, const struct scenario *scenario, struct error *err);
int kconfig_check_lab(const char *config, const struct arch *arch, const struct scenario *scenario,
		      struct error *err);

#endif
