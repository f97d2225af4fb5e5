/* SPDX-License-Identifier: MIT */
/* Shrinks a list of steps that has crashed the lab, by booting it again. */
#ifndef CHECK_EXACT_LIST_REBOOTS_H
#define CHECK_EXACT_LIST_REBOOTS_H

#include "launch/spec.h"
#include "result/folder.h"

/* It does nothing unless the run in @folder broke off in the midst of a random list. */
void shrink_through_reboots(const struct run_spec *spec, struct folder *folder);

#endif
