/* SPDX-License-Identifier: MIT */
/* What kvmpress doctor --report says of a host, for somebody who cannot log in to it. */
#ifndef KERNELFS_HOST_REPORT_H
#define KERNELFS_HOST_REPORT_H

#include "common/json.h"
#include "kernelfs/facts.h"

/* Adds "host", "programs", "config" and "files" to @report. It changes nothing on the host. */
void host_report(json_t *report, const struct facts *facts);

#endif
