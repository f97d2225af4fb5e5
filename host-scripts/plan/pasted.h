/* SPDX-License-Identifier: MIT */
/* A command as it stands in a mail. */
#ifndef PLAN_PASTED_H
#define PLAN_PASTED_H

#include "common/strv.h"

/*
 * strv_split(), less a prompt, a first word that is one of the @programs, the backslashes of
 * continued lines, and the > in front of quoted ones.
 */
int pasted_split(struct strv *words, const char *line, const char *programs, struct error *err);

#endif
