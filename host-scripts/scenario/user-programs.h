/* SPDX-License-Identifier: MIT */
/* The user's programs and traces that a scenario names, and where an image holds them. */
#ifndef SCENARIO_USER_PROGRAMS_H
#define SCENARIO_USER_PROGRAMS_H

#include "scenario/scenario.h"

/* An image has the programs of probes here. The lab has it in its PATH. */
#define PROBE_FOLDER "/probe"

struct user_program {
	const char *key;
	struct strv argv; /* as the user wrote it */
	char *packed;	  /* the program's path in an image */
	bool on_host;
	bool is_data; /* it is no program, but a file that the second word names */
};

static inline char **user_program_name(const struct user_program *program)
{
	return &program->argv.items[program->is_data];
}

typedef LIST_OF(struct user_program) user_program_list;

void user_programs_list(user_program_list *programs, const struct scenario *scenario);
void user_programs_free(user_program_list *programs);

#define auto_programs __attribute__((cleanup(user_programs_free)))

/* Where an image has @program, which the scenario's @key names. */
char *user_program_path(const char *key, const char *program);

#endif
