/* SPDX-License-Identifier: MIT */
/* The syntax of a scenario file. docs/scenarios.md describes it. */
#ifndef SCENARIO_INI_H
#define SCENARIO_INI_H

#include "common/error.h"

/* A key and its value or, with both NULL, the start of a section. Names are in lower case. */
struct ini_entry {
	const char *section; /* "[phase read]" gives "phase.read" */
	const char *key, *value;
	unsigned int line;
};

typedef int ini_handler(void *context, const struct ini_entry *entry, struct error *err);

/* Calls @handle for each entry. An error, the handler's too, gets "@name:LINE: " in front. */
int ini_parse(const char *name, const char *text, ini_handler handle, void *context,
	      struct error *err);

#endif
