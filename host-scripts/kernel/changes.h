/* SPDX-License-Identifier: MIT */
/* Which functions a patch changes. */
#ifndef KERNEL_CHANGES_H
#define KERNEL_CHANGES_H

#include "common/strv.h"

/*
 * Adds "FILE:FUNCTION" for each function that is new or changed. @diff is a unified diff that has
 * each file whole as context.
 */
void changes_list_functions(const char *diff, struct strv *functions);

#endif
