/* SPDX-License-Identifier: MIT */
/* A measured value beside the bound that it must meet, as workloads and checks report it. */
#ifndef COMMON_EVIDENCE_H
#define COMMON_EVIDENCE_H

#include "common/schema.h"

struct evidence {
	const char *name;
	uint64_t value;
	const char *relation; /* "<", "<=", ">=" or ">" */
	uint64_t bound;
	const char *unit;

	struct number guest;	/* unknown for a phase on the host, and in a check */
	struct number expected; /* by the plan */
	const char *counter;	/* that the value was read from; may be NULL */
	const char *text;	/* for a mere count, what is printed if it holds; or NULL */
	bool holds;		/* for readers of the JSON; we ask evidence_holds() */
};

typedef LIST_OF(struct evidence) evidence_list;
extern const struct schema evidence_schema;

bool evidence_holds(const struct evidence *evidence);

/* Appends a copy with strings of its own, and returns that. */
struct evidence *evidence_add(evidence_list *list, struct evidence evidence);

/* Its value or its bound, with a unit if it is a size. */
char *evidence_format(const struct evidence *evidence, uint64_t number);

/* All of it, in one line. */
char *evidence_describe(const struct evidence *evidence);

#endif
