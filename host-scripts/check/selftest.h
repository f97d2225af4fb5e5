/* SPDX-License-Identifier: MIT */
/* kvmpress selftest: a kernel's own KVM selftests, as checks in the lab. */
#ifndef CHECK_SELFTEST_H
#define CHECK_SELFTEST_H

#include "launch/spec.h"

/* Where the lab has the programs that the specification's list "only" names. */
#define SELFTEST_FOLDER "selftests/"

extern const struct task selftest_task;

/* Adds the names of those about memory. No tree has all of them. */
void selftest_list_usual(struct strv *names);

#endif
