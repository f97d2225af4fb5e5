// SPDX-License-Identifier: MIT
/* Does a write to a shared page, by the guest or by the VMM, reach only the writer's copy? */
#include "check/exact/script/parts.h"

#define WRITE_APART \
	"read all; write some; read all; write vmm rest; read all; write all; read vmm all"

static const struct part parts[] = {
	{ "a child",
	  "write all; fork; read all; write some; write vmm rest; read all; read child all;"
	  "write all; read child all; read vmm all; fork exit" },
	{ "the zero page", "discard every;" WRITE_APART, .backings = WITH(ANON), LAYOUT_SMALL },
	{ "the huge zero page", "unmap mmap every;" WRITE_APART, .backings = WITH(ANON),
	  LAYOUT_ASKING },
	{ "a private file mapping", "discard every;" WRITE_APART, .backings = WITH(PRIVATE_FILE) },
	{ "a file that is written with pwrite()", "write all; write file some; read all",
	  .backings = WITH(MEMFD) | WITH(FILE), LAYOUT_SMALL },
	{ "KSM", "fill all; merge all;" WRITE_APART, TALLY_MOVED, WITH(ANON), LAYOUT_SMALL },
	{ "KSM with the zero page", "fill zeroes all; merge zeroes all;" WRITE_APART, TALLY_MOVED,
	  WITH(ANON), LAYOUT_SMALL },
	{ "hugetlb's shared page tables",
	  "write all; fork; read child all; split all; read all; write all; read child all; fork exit",
	  .backings = WITH(WIDE_HUGETLB) },
	{},
};

static int run(struct exact *exact, struct error *err)
{
	parts_run(exact, parts);
	return 0;
}

const struct check sharing = {
	"sharing",
	.catches = "a write that reaches a child, a twin of KSM's or a zero page",
	.exact = run,
};
