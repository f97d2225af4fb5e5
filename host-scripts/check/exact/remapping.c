// SPDX-License-Identifier: MIT
/* Does the guest lose a page that the VMM unmaps, moves, cuts off or finds poisoned? */
#include "check/exact/model/folios.h"
#include "check/exact/script/parts.h"
#include "check/exact/script/script-report.h"

#define AROUND(step) "write all;" step "; read all; write all; read vmm all"

static const struct part parts[] = {
	{ "munmap()", AROUND("unmap range"), TALLY_REFUSED, WITH_A_VMA },
	{ "mmap() over the guest's memory", AROUND("unmap mmap range"), .backings = WITH_SWAP },
	{ "guard pages", AROUND("unmap guard range"), TALLY_REFUSED, WITH(ANON) },
	{ "mremap()", AROUND("remap range"), TALLY_REFUSED, WITH_A_VMA },
	{ "truncation", AROUND("truncate range"),
	  .backings = WITH(MEMFD) | WITH(FILE) | WITH(HUGETLB) },
	{ "UFFDIO_COPY", AROUND("post-copy some"), .backings = WITH_SWAP },
	{ "UFFDIO_CONTINUE", AROUND("post-copy minor some"), .backings = WITH(MEMFD) },
	{ "UFFDIO_POISON", AROUND("unmap userfaultfd range"), TALLY_REFUSED, WITH(ANON),
	  LAYOUT_SMALL },
	{ "MADV_HWPOISON", AROUND("poison some"), TALLY_REFUSED, WITH(ANON), LAYOUT_SMALL },
	{ "MADV_HWPOISON on hugetlb", AROUND("poison all"), TALLY_REFUSED, WITH(PRIVATE_HUGETLB) },
	{},
};

/* The first memslot has the huge zero page or a THP, and the second small pages. They move up. */
static void try_moves(struct exact *exact, const char *part, const char *step)
{
	auto_script struct script script = { exact };
	size_t span = MIN(thp_span(), 512);
	auto_free char *move =
		xasprintf("%s +%zu range; read all; write all; read vmm all", step, 2 * span);
	struct error no_thp;
	bool thps = !exact_needs_any_thp(exact, &no_thp);

	for (size_t i = 0; i < 4; i++)
		guest_plan_add(&script.list.guest,
			       (struct slot){ (i + 1) * GIB, i * span * getpagesize(), span,
					      .huge = thps && !(i % 2) });
	script_begin(&script);
	memset(script.range, true, span);
	script_draw_range(&script, span, span, span / 4);
	for (size_t page = 0; page < 2 * span; page++)
		script.all[page] = script.all[page + 2 * span] =
			!(page % (span / 8)) || script.range[page] != script.range[page + 1];
	for_each_entry(before, STRINGS("read all", "write all", "write all; evict some")) {
		script_add(&script, "unmap mmap every");
		script_add(&script, before);
		script_add(&script, move);
	}
	script_report(&script, part, TALLY_MOVED);
}

static int run(struct exact *exact, struct error *err)
{
	parts_run(exact, parts);
	try_moves(exact, "MREMAP_DONTUNMAP", "move");
	try_moves(exact, "UFFDIO_MOVE", "move userfaultfd");
	return 0;
}

const struct check remapping = {
	"remapping",
	.catches = "a page that the guest keeps after munmap(), mremap(), truncation or poisoning",
	.exact = run,
};
