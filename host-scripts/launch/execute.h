/* SPDX-License-Identifier: MIT */
/* One whole run: from its specification to its finished result. */
#ifndef LAUNCH_EXECUTE_H
#define LAUNCH_EXECUTE_H

#include "launch/spec.h"
#include "result/folder.h"

/*
 * @folder is from folder_init(). Fails if @spec cannot be planned, and then nothing is stored.
 * Whatever else goes wrong is in the result's verdict.
 */
int run_into_folder(const struct run_spec *spec, struct folder *folder, struct error *err);

/* The same for the lab's launcher, with the specification in @path. Returns the verdict. */
int run_for_outside(const struct task *task, const char *path, struct error *err);

#endif
