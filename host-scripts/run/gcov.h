/* SPDX-License-Identifier: MIT */
/* Saves the counters of a kernel that was built with gcov's. */
#ifndef RUN_GCOV_H
#define RUN_GCOV_H

#include "result/record.h"

/* @root is the folder in which it was built. They count from the boot on. */
int gcov_save(struct record *record, int debugfs, const char *root, struct error *err);

#endif
