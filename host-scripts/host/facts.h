/* SPDX-License-Identifier: MIT */
/* Reading what this machine is. Nothing here changes it. */
#ifndef HOST_FACTS_H
#define HOST_FACTS_H

#include "common/json.h"
#include "plan/facts.h"

int facts_read(struct facts *facts, struct error *err);
void facts_read_swaps(struct facts *facts);
/* @text is that of /proc/swaps. */
void facts_parse_swaps(struct facts *facts, const char *text);

#endif
