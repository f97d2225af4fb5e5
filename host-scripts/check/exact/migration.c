// SPDX-License-Identifier: MIT
/*
 * Does KVM follow a page that the host moves or copies? The host collapses small pages into a THP,
 * copies pages on write after a fork, and compacts memory. Each time, the guest must read its old
 * values, and the host must see what the guest writes next.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>

#include "check/exact/thps.h"
#include "common/file.h"
#include "common/process.h"

/* Compaction takes in the whole host, so a large one is spared. */
#define MOST_TO_COMPACT (8 * GIB)

/* Where KVM may map a THP huge, its first fault replaces stale entries. So all kinds are split. */
static int collapse(struct exact *exact, struct error *err)
{
	const struct ram *ram = &exact->ram;

	for (size_t first = 0; first < ram->pages; first += thp_span())
		ram_advise(ram, first, 1, MADV_COLD);
	if (guest_touch_all(exact, TOUCH_WRITE, err))
		return -1;
	guest_drain(exact);
	ram_advise(ram, 0, ram->pages, MADV_HUGEPAGE);
	if (!ram_advise(ram, 0, ram->pages, MADV_COLLAPSE))
		return 0;
	return error_sys_as(err, errno == EINVAL ? STATUS_SKIP : STATUS_INVALID, "MADV_COLLAPSE");
}

/* The child keeps the old pages, so each write copies: the guest's to some, ours to the rest. */
static int copy_on_write(struct exact *exact, struct error *err)
{
	auto_free enum touch *touches = guest_array(exact, enum touch);
	pid_t child = process_fork(false);
	int result;

	if (child < 0)
		return error_sys(err, "cannot fork");
	if (!child)
		for (;;)
			pause();
	result = guest_touch_all(exact, TOUCH_READ, err);
	for_each_used(page, exact) {
		if (dice_roll(&exact->dice, 2))
			touches[page] = TOUCH_WRITE;
		else
			ram_advise(&exact->ram, page, 1, MADV_POPULATE_WRITE);
	}
	result = result ?: guest_touch(exact, touches, err);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	return result;
}

static int compact(struct exact *exact, struct error *err)
{
	if ((uint64_t)get_phys_pages() * getpagesize() > MOST_TO_COMPACT)
		return error_set(err, STATUS_SKIP, "a host of more than %s would take too long",
				 format_size(MOST_TO_COMPACT).s);
	if (access("/proc/sys/vm/compact_memory", F_OK))
		return error_set(err, STATUS_SKIP, "this kernel lacks CONFIG_COMPACTION");
	return file_write(AT_FDCWD, "/proc/sys/vm/compact_memory", "1", err);
}

static const struct way {
	const char *name;
	enum layout layout;
	int (*move)(struct exact *exact, struct error *err);
} ways[] = {
	{ "compaction", LAYOUT_WIDE, compact },
	{ "copy-on-write", LAYOUT_WIDE, copy_on_write },
	{ "a collapse into THPs", LAYOUT_HUGE, collapse },
};

static int try_way(struct exact *exact, const struct way *way, struct error *err)
{
	auto_free uint64_t *before = NULL;
	uint64_t moved = 0;

	if (guest_start_written(exact, way->layout, (struct vm){}, err) || guest_settle(exact, err))
		return -1;
	before = memcpy(guest_array(exact, uint64_t), exact->frames,
			exact->ram.pages * sizeof(*before));
	if (way->move(exact, err) || guest_look(exact, err))
		return -1;
	for_each_used(page, exact)
		moved += exact->frames[page] != before[page];
	if (guest_touch_all(exact, TOUCH_READ, err) || guest_check_writes(exact, err))
		return -1;
	if (!moved)
		return error_set(err, STATUS_SKIP, "it moved none of the guest's pages");
	exact_count(exact, way->name, moved, "pages that moved were followed by KVM",
		    "pages that KVM followed through %s", way->name);
	return 0;
}

static int run(struct exact *exact, struct error *err)
{
	for (const struct way *way = ways; way < ways + ARRAY_SIZE(ways); way++)
		if (try_way(exact, way, err))
			exact_report(exact, way->name, err);
	return 0;
}

const struct check migration = {
	"migration",
	.catches = "a page that the host moves or copies, while KVM still maps the old one",
	.exact = run,
};
