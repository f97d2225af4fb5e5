/* SPDX-License-Identifier: MIT */
/* kvmpress stress: checks of how the host ages a guest's pages. docs/stress.md is their manual. */
#ifndef CHECK_STRESS_H
#define CHECK_STRESS_H

#include "launch/spec.h"

extern const struct task stress_task;

#endif
