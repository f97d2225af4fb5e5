// SPDX-License-Identifier: MIT
/*
 * usage: kvmpress-symbols VMLINUX [MODULE]... -- PLACE...
 *
 * Reads debug information for the launcher. It is a program of its own, so that no image needs
 * libdw, and so that a damaged file cannot take a run's result with it.
 */
#include <stdio.h>

#include "kernel/dwarf/dwarf-objects.h"

int main(int argc, char **argv)
{
	struct objects objects = {};
	struct error err = {};
	int end = 1;

	while (end < argc && !streq(argv[end], "--"))
		end++;
	if (end == 1 || end >= argc)
		error_usage(&err, "this is for kvmpress's own use, and no command");
	else if (!objects_open(&objects, argv + 1, end - 1, &err))
		answer_lines(&objects, argv + end + 1);
	objects_close(&objects);
	if (err.status)
		fprintf(stderr, "%s\n", err.text);
	return err.status;
}
