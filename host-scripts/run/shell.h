/* SPDX-License-Identifier: MIT */
/* kvmpress shell, as a task for the launcher in the lab. */
#ifndef RUN_SHELL_H
#define RUN_SHELL_H

#include "run/spec.h"

/* Folders at the lab's root. The second is also a subfolder of the result. */
#define SHELL_IN "in"
#define SHELL_OUT "out"

extern const struct task shell_task;

#endif
