/* SPDX-License-Identifier: MIT */
/* A script's verdict. */
#ifndef CHECK_EXACT_SCRIPT_SCRIPT_REPORT_H
#define CHECK_EXACT_SCRIPT_SCRIPT_REPORT_H

#include "check/exact/script/script.h"

/*
 * Runs it as the @part of a check, and reports the outcome. If it passes, that is its count of
 * @tally. Returns the part's verdict.
 */
enum status script_report(struct script *script, const char *part, enum tally tally);

#endif
