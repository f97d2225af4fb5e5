/* SPDX-License-Identifier: MIT */
/*
 * QEMU gives MADV_HUGEPAGE for all guest memory. On a file, that makes each major fault read one or
 * two huge pages' worth, even with THP off, so a guest under a small limit does nothing but read.
 */
#ifndef HOST_HUGE_ADVICE_H
#define HOST_HUGE_ADVICE_H

#include "common/error.h"

/* From now on the advice fails, as without THP, in this process and in what it executes. */
int huge_advice_refuse(struct error *err);

#endif
