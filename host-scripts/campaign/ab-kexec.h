/* SPDX-License-Identifier: MIT */
/*
 * kvmpress ab --native --kexec gives each run a boot of its own. systemd starts the same command
 * again after each boot, and that goes on from the runs that its folder holds.
 */
#ifndef CAMPAIGN_AB_KEXEC_H
#define CAMPAIGN_AB_KEXEC_H

#include "campaign/ab.h"

#define KEXEC_LOG "kexec.log"

/* Checks the machine and the kernels, and changes nothing. */
int schedule_check_kexec(const struct schedule *schedule, struct error *err);
/*
 * As schedule_run(), but it returns 0 only in the last boot. In the others the shutdown interrupts
 * it, and then it sets @rebooting.
 */
int schedule_run_by_kexec(struct schedule *schedule, void (*ended)(const struct result *result),
			  bool *rebooting, struct error *err);

#endif
