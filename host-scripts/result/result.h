/* SPDX-License-Identifier: MIT */
/* result.json, as it is built up. docs/results.md describes the format. */
#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H

#include "result/folder.h"

#define RESULT_FORMAT 1

enum better {
	BETTER_NEITHER,
	BETTER_HIGHER,
	BETTER_LOWER
};

struct result {
	json_t *json;
	enum status verdict; /* the gravest so far */
	enum status latest;  /* that of the last reason */
};

void result_init(struct result *result);
void result_free(struct result *result);

/* Adds a reason, and raises the verdict to @verdict if that is graver. */
void result_judge(struct result *result, enum status verdict, const char *format, ...) PRINTF(3, 4);
void result_judge_error(struct result *result, const struct error *err);
/* Appends @text to the list @key, such as "warnings". */
void result_add_line(struct result *result, const char *key, const char *text);

struct metric {
	const char *name, *unit;
	enum better better;
	bool timed; /* so that it means nothing in an emulator */
};

/* Takes over the number @value. */
void result_set_metric(struct result *result, const char *phase, const struct metric *metric,
		       json_t *value);
void result_set_unmeasured(struct result *result, const char *phase, const char *name,
			   const char *reason);

bool result_is_emulated(const struct result *result);
const char *verdict_name(enum status verdict);

/* Until the run has @finished, the file says so and never says pass. */
int result_save(const struct result *result, struct folder *folder, bool finished,
		struct error *err);
/* Becomes the result that a launcher inside the lab saved, if @message is one. */
bool result_adopt(struct result *result, const json_t *message);

#endif
