/* SPDX-License-Identifier: MIT */
/* What a report says of the machines and the method, from a label's first result. */
#ifndef ANALYSIS_REPORT_SETUP_H
#define ANALYSIS_REPORT_SETUP_H

#include "analysis/comparison.h"

/* Each adds lines such as "CPU: POWER9". Those that differ between labels come once for each. */
void setup_hardware(const struct comparison *comparison, struct strv *lines);
void setup_software(const struct comparison *comparison, struct strv *lines);
/* These two are the blocks of the published report on vm-scalability. */
void setup_kernel(const json_t *result, struct strv *lines);
void setup_tags(const struct comparison *comparison, struct strv *lines);
/* Its lines are "HOST $ command" and "GUEST $ command". */
void setup_procedure(const struct comparison *comparison, struct strv *lines);
/* The limits of the result, and the caveats. */
void setup_notes(const struct comparison *comparison, struct strv *lines);

#endif
