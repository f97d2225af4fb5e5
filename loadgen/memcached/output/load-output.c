// SPDX-License-Identifier: MIT
/* Helpers that the output formats share. */
#include "loadgen/memcached/output/load-output.h"
#include "common/shared-path.h"

#include <math.h>

#define MAX_DECIMALS 8

const struct named_row table_rows[] = {
	{ "Sets", "SET", ROW_SETS },
	{ "Gets", "GET", ROW_GETS },
	{ "Waits", "WAIT", ROW_WAITS },
	{ "Totals", NULL, ROW_TOTALS },
};

int percent_decimals(double percent, int least)
{
	int decimals = least;

	while (decimals < MAX_DECIMALS && fabs(remainder(percent * pow(10, decimals), 1)) > 1e-5)
		decimals++;
	return decimals;
}

FILE *output_open(const char *path, struct error *err)
{
	int fd = shared_path_create(path, err);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w");

	if (fd >= 0 && !file)
		error_sys(err, "cannot write %s", path);
	return file;
}

int output_close(FILE *file, const char *path, struct error *err)
{
	bool failed = ferror(file);

	return fclose(file) || failed ? error_sys(err, "cannot write %s", path) : 0;
}
