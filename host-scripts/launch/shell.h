/* SPDX-License-Identifier: MIT */
/* kvmpress shell, as a task for the launcher in the lab. */
#ifndef LAUNCH_SHELL_H
#define LAUNCH_SHELL_H

#include "launch/spec.h"

/* Folders at the lab's root. The second is also a subfolder of the result. */
#define SHELL_IN "in"
#define SHELL_OUT "out"

extern const struct task shell_task;

#endif
