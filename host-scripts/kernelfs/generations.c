// SPDX-License-Identifier: MIT
/*
 * Parses MGLRU's file in debugfs:
 *
 *	memcg    71 /kvmpress-1766670000000-93-0
 *	 node     0
 *	          4      11276      38121           0
 *	          5       2001        310           7
 *
 * A row has the generation's number, its age in milliseconds, and its anon and file pages.
 */
#include "kernelfs/generations.h"

#include "common/file.h"

static bool ends_with_name(const char *line, const char *cgroup)
{
	auto_free char *copy = xasprintf("%.*s", (int)strcspn(line, "\n"), line);

	return has_suffix(copy, strrchr(cgroup, '/') ?: cgroup);
}

/* Each row is younger than those before it. */
static void take_row(const char *row, struct generations *generations)
{
	uint64_t *pages = generations->anon_pages;
	char *at;

	memmove(pages + 1, pages, (MAX_GENERATIONS - 1) * sizeof(*pages));
	generations->max_seq = strtoull(row, &at, 10);
	strtoull(at, &at, 10);
	pages[0] = strtoull(at, NULL, 10);
}

bool generations_parse(const char *text, const char *cgroup, unsigned int node,
		       struct generations *generations)
{
	bool in_cgroup = false, in_node = false, found = false;

	*generations = (struct generations){};
	for_each_line(line, text) {
		const char *start = line + strspn(line, " "), *rest;

		if ((rest = skip_prefix(start, "memcg "))) {
			in_cgroup = ends_with_name(rest, cgroup);
			in_node = false;
			if (in_cgroup)
				generations->memcg = strtoull(rest, NULL, 10);
		} else if ((rest = skip_prefix(start, "node "))) {
			in_node = in_cgroup && strtoul(rest, NULL, 10) == node;
		} else if (in_node) {
			take_row(start, generations);
			found = true;
		}
	}
	return found;
}

bool generations_of(int debugfs, const struct target *guest, struct generations *generations)
{
	auto_free char *text = file_read(debugfs, GENERATIONS_FILE);

	return generations_parse(text ?: "", guest->cgroup, guest->node, generations);
}
