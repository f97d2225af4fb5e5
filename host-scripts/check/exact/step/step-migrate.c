// SPDX-License-Identifier: MIT
/* The host gives pages new frames. The guest must keep its values, and the VMM see its writes. */
#include <numaif.h>
#include <sys/sysinfo.h>

#include "check/exact/changes.h"
#include "check/exact/model/access.h"
#include "check/exact/model/folios.h"
#include "check/exact/model/lru.h"
#include "check/exact/step/step.h"
#include "common/file.h"
#include "support/bind.h"

#define COMPACT "/proc/sys/vm/compact_memory"
#define BALANCING "/proc/sys/kernel/numa_balancing"
/* Compaction takes in the whole host, so a large one is spared. */
#define MOST_TO_COMPACT (8 * GIB)
#define BALANCING_SECONDS 20

enum {
	MOVE_PAGES,
	MBIND,
	COMPACTION,
	BALANCE,
};

static int check(struct model *model, const struct step *step, struct error *err)
{
	int code = step->form->code;

	if (code == COMPACTION && (uint64_t)get_phys_pages() * getpagesize() > MOST_TO_COMPACT)
		return error_set(err, STATUS_SKIP, "a host of more than %s would take too long",
				 format_size(MOST_TO_COMPACT).s);
	if (code == COMPACTION && access(COMPACT, F_OK))
		return error_set(err, STATUS_SKIP, "this kernel lacks CONFIG_COMPACTION");
	if (code == BALANCE && access(BALANCING, F_OK))
		return error_set(err, STATUS_SKIP, "this kernel lacks CONFIG_NUMA_BALANCING");
	return code == COMPACTION ? 0 : exact_needs_other_node(model->exact, err);
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return model_store(model, page) != STORE_GUEST_MEMFD;
}

static int bind_and_release(const struct model *model, struct span span, int node)
{
	uint8_t *start = model_address(model, span.first);
	struct idset nodes = {};

	idset_add(&nodes, node);
	mbind(start, model_size(model, span), MPOL_BIND, nodes.bits, node + 2, MPOL_MF_MOVE_ALL);
	return (int)mbind(start, model_size(model, span), MPOL_DEFAULT, NULL, 0, 0);
}

/* The span goes to the node that its first page is not on. */
static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	const struct exact *exact = model->exact;
	int node = page_node(model, span.first) == exact->other_node ? (int)exact->target.node :
								       exact->other_node;

	if (step->form->code == MBIND ? bind_and_release(model, span, node) :
					pages_move(model, span, node))
		return error_sys_as(err, STATUS_INVALID, "the pages cannot go to node %d", node);
	return 0;
}

static bool any_away(const struct model *model, const bool *chosen)
{
	for_each_chosen(page, model, chosen)
		if (!model_store(model, page) && page_node(model, page) == model->exact->other_node)
			return true;
	return false;
}

/* It begins after a second or two of CPU time, and only for a thread that is bound to no node. */
static int balance(struct model *model, const bool *chosen, struct error *err)
{
	int result = exact_set(model->exact, BALANCING, "1", err);
	uint64_t start = clock_ns();
	struct error later;

	set_mempolicy(MPOL_DEFAULT, NULL, 0);
	while (!result && any_away(model, chosen) && seconds_since(start) < BALANCING_SECONDS)
		result = guest_access(model, chosen, PLAIN_WRITE, err);
	exact_unset(model->exact, BALANCING);
	return bind_memory(model->exact->target.node, result ? &later : err) ?: result;
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	lru_drain(model->exact);
	if (step->form->code == COMPACTION)
		return file_write(AT_FDCWD, COMPACT, "1", err);
	model->strayed = true;
	return step->form->code == BALANCE ? balance(model, chosen, err) :
					     step_apply(model, step, chosen, err);
}

const struct step_kind migrate_step = {
	"migrate",
	FORMS({ "", "move_pages() takes the pages to the other node", MOVE_PAGES,
		.may_be_busy = true },
	      { "mbind", "mbind() takes the pages to the other node", MBIND, .may_be_busy = true },
	      { "compaction", "the host compacts its memory", COMPACTION, .by_hand = true },
	      { "balancing", "the guest writes until NUMA balancing has fetched the pages", BALANCE,
		.by_hand = true }),
	.weight = 3,
	.moves = true,
	.check = check,
	.fits = fits,
	.act = act,
	.run = run,
};
