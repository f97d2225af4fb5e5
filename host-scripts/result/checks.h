/* SPDX-License-Identifier: MIT */
/* The "checks" in the result of kvmpress stress. One that has not ended has no verdict. */
#ifndef RESULT_CHECKS_H
#define RESULT_CHECKS_H

#include "result/result.h"

#define LOG_CHECK "kernel-log-clean"

static inline json_t *checks_of(const struct result *result)
{
	return json_object_get(result->json, "checks");
}

static inline bool check_has_ended(const json_t *check)
{
	return json_object_get(check, "verdict");
}

/* Its notes, figures and reasons, a line for each. */
char *check_details(const json_t *check);
void checks_list(struct result *result, const struct strv *names);
/* Gives @check the verdict and reasons of @findings. Unless it is a skip, @result gets them too. */
void check_end(struct result *result, json_t *check, const struct result *findings);
/*
 * Once the run is over. If it broke off, its last reason goes to the check that was under way, and
 * the others are skipped. If all were skipped, so is the run.
 */
void checks_close(struct result *result);

#endif
