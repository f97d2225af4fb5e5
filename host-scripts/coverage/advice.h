/* SPDX-License-Identifier: MIT */
/* What would run a line that never ran. */
#ifndef COVERAGE_ADVICE_H
#define COVERAGE_ADVICE_H

#include "coverage/sources.h"

/* What the runs had, so that it is not advised. */
struct checks_done {
	const struct arch *arch;
	const char *config;	   /* the text of the kernel's .config */
	const char *cpu_flags;	   /* of the lab */
	const struct strv *arches; /* the names of all that are tested; may be NULL */
	bool every_mode, linux_guest, only_some;
};

/* Gives a judged @line its advice. An assertion that this kernel leaves out becomes absent. */
void advise(struct covered_line *line, const struct source_file *file,
	    const struct checks_done *done);

/* Whether the #if over the line asks for another architecture. */
bool is_under_other_arch(const struct source_file *file, size_t number, const struct arch *own);

/* "arm64" for a file below arch/arm64, and NULL for one outside arch/. */
char *arch_folder_of(const char *file);
/* NULL if there is no lab for that folder of arch/. */
const struct arch *arch_of_folder(const char *folder);

#endif
