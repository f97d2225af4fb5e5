// SPDX-License-Identifier: MIT
/*
 *	Node 0, zone   Normal
 *	  pages free     7432
 *	        boost    0
 *	        high     1811
 *	        protection: (0, 0, 0, 0)
 *	      nr_zone_inactive_anon 912
 *	    cpu: 0
 *	              count: 311
 */
#include "host/room.h"

#include "common/file.h"

struct zone {
	uint64_t usable, reserved;
};

static void take_line(struct zone *zone, const char *line)
{
	/* "count" is a CPU's own list of free pages. A boost is part of "high", and wears off. */
	static const char *const usable[] = { "pages free ",
					      "count: ",
					      "boost ",
					      "nr_zone_inactive_anon ",
					      "nr_zone_active_anon ",
					      "nr_zone_inactive_file ",
					      "nr_zone_active_file " };
	const char *rest;

	line += strspn(line, " ");
	for (size_t i = 0; i < ARRAY_SIZE(usable); i++)
		if ((rest = skip_prefix(line, usable[i])))
			zone->usable += strtoull(rest, NULL, 10);
	/* The last figure is what the zone withholds from programs, which may use any zone. */
	if (skip_prefix(line, "protection: "))
		rest = memrchr(line, ' ', strcspn(line, "\n"));
	else
		rest = skip_prefix(line, "high ");
	if (rest)
		zone->reserved += strtoull(rest, NULL, 10);
}

uint64_t zoneinfo_room(const char *text, unsigned int node)
{
	auto_free char *title = xasprintf("Node %u,", node);
	struct zone zone = {};
	bool ours = false;
	uint64_t pages = 0;

	for_each_line(line, text) {
		if (skip_prefix(line, "Node "))
			ours = skip_prefix(line, title);
		if (ours)
			take_line(&zone, line);
		if (*next_line(line) && !skip_prefix(next_line(line), "Node "))
			continue;
		pages += zone.usable - MIN(zone.usable, zone.reserved);
		zone = (struct zone){};
	}
	return pages;
}

uint64_t node_room(unsigned int node)
{
	auto_free char *text = file_read(AT_FDCWD, "/proc/zoneinfo");

	return zoneinfo_room(text ?: "", node) * getpagesize();
}
