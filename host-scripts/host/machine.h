/* SPDX-License-Identifier: MIT */
/* Whether this is bare metal, a virtual machine or an emulator. */
#ifndef HOST_MACHINE_H
#define HOST_MACHINE_H

#include "plan/facts.h"

enum runs_on machine_detect(void);
/* The processor's name, from the text of /proc/cpuinfo. NULL if it gives none. */
char *cpuinfo_model(const char *text);

#endif
