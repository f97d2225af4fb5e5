/* SPDX-License-Identifier: MIT */
/* One table of flags drives parsing, bounds and help. */
#ifndef LOAD_FLAGS_H
#define LOAD_FLAGS_H

#include "loadgen/memcached/options.h"

struct flag {
	const char *name;
	char letter;
	const char *argument; /* its name in the help; NULL if the flag takes none */
	int (*set)(const struct flag *flag, const char *text, void *field, struct error *err);
	size_t offset;
	uint64_t min, max;
	const char *help;
	bool ours; /* memtier_benchmark lacks it */
};

/*
 * A long name may be cut short. It then means memtier_benchmark's flag if one fits, so that ours
 * break no script. Both fail for a flag of memtier_benchmark's that we lack, and say why.
 */
const struct flag *flag_by_name(const char *name, struct error *err);
const struct flag *flag_by_letter(char letter, struct error *err);

void flags_print_help(FILE *out);

#endif
