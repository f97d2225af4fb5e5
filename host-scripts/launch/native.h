/* SPDX-License-Identifier: MIT */
/* A run on this machine's own kernel. The lab's launcher does the same, one level down. */
#ifndef LAUNCH_NATIVE_H
#define LAUNCH_NATIVE_H

#include "launch/setup.h"
#include "result/record.h"

/* Fails only if nothing was started. From then on, what goes wrong is in the record's verdict. */
int run_native(const struct setup *setup, struct record *record, struct error *err);

#endif
