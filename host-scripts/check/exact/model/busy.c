// SPDX-License-Identifier: MIT
/* Runs a busy vCPU on a thread of its own, and finds out where its writes have gone. */
#include "check/exact/model/busy.h"

#include <fcntl.h>
#include <stddef.h>

#include "check/exact/model/access.h"
#include "check/exact/model/oracle.h"
#include "support/bind.h"

/* Of so many, all but the first have surely begun after they were asked for. */
#define LAPS 3

int busy_check(const struct exact *exact, struct error *err)
{
	if (idset_count(&exact->cpus) > 1)
		return 0;
	return error_set(err, STATUS_SKIP, "a busy vCPU needs a second CPU");
}

static void *be_busy(void *context)
{
	struct busy *busy = context;

	vcpu_run(busy->vcpu, 0, &busy->error);
	busy->ended = true;
	return NULL;
}

static uint64_t count_laps(const struct busy *busy)
{
	return __atomic_load_n(&busy->vcpu->order->laps, __ATOMIC_SEQ_CST);
}

/* To sleep would give the vCPU's CPU time for an interrupt, and so for a flush. */
static int await_laps(struct model *model, const struct busy *busy, uint64_t laps,
		      struct error *err)
{
	for (uint64_t start = clock_ns(); !busy->ended && count_laps(busy) < laps;)
		if (seconds_since(start) > model->exact->patience)
			return error_set(err, STATUS_FAIL, "a busy vCPU gets nowhere");
	return 0;
}

static void halt(struct busy *busy)
{
	__atomic_store_n(&busy->vcpu->order->halt, true, __ATOMIC_SEQ_CST);
	pthread_join(busy->thread, NULL);
	bind_cpus(0, &busy->cpus);
}

int busy_begin(struct model *model, struct busy *busy, size_t page, struct error *err)
{
	struct idset others = model->exact->cpus;
	struct bare_order *order;

	*busy = (struct busy){ vm_spare_vcpu(&model->vm, VCPU_BUSY, err), page,
			       .child = model->child };
	if (!busy->vcpu)
		return -1;
	order = busy->vcpu->order;
	order->laps = order->slips = order->halt = 0;
	busy->vcpu->may_be_refused = true;
	vcpu_add(busy->vcpu, guest_address(model, page) | BARE_SPIN, 0);
	bound_cpus(0, &busy->cpus);
	errno = pthread_create(&busy->thread, NULL, be_busy, busy);
	if (errno)
		return error_sys(err, "cannot start a thread");
	idset_remove(&others, idset_next(&busy->cpus, 0));
	bind_cpus(0, &others);
	model->busy = (ssize_t)page;
	if (!await_laps(model, busy, LAPS, err))
		return 0;
	halt(busy);
	return -1;
}

static bool read_laps(const struct model *model, pid_t pid, size_t page, uint64_t *laps)
{
	auto_free char *path = xasprintf("/proc/%d/mem", pid);
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	uint8_t *address = model_address(model, page) + offsetof(struct bare_furniture, laps);

	return pread(fd, laps, sizeof(*laps), (off_t)(uintptr_t)address) == sizeof(*laps);
}

/* The step had ended by the lap after @before. */
static const char *find_flaw(const struct model *model, const struct busy *busy, uint64_t before,
			     bool discards)
{
	const struct bare_order *order = busy->vcpu->order;
	bool shared = ram_backing(&model->ram, busy->page)->shared;
	uint64_t laps;

	if (model_forbids(model, busy->page, true))
		return order->laps > before + 1 ? "is still written, although that is forbidden" :
						  NULL;
	if (order->accesses->address & BARE_REFUSED)
		return "cannot be written";
	if (order->slips && !discards && !model->exact->stale_entries)
		return "has lost writes";
	if (!read_laps(model, getpid(), busy->page, &laps) || laps != order->laps)
		return "does not show the last writes to the host";
	if (model->child != busy->child && model->child && !shared &&
	    read_laps(model, model->child, busy->page, &laps) && laps > before + 1)
		return "shows the child writes from after the fork";
	return NULL;
}

int busy_end(struct model *model, struct busy *busy, bool discards, struct error *err)
{
	uint64_t before = count_laps(busy);
	int result = await_laps(model, busy, before + LAPS, err);
	auto_free bool *chosen = model_array(model, bool);
	struct wrong_pages wrong = {};
	const char *flaw;

	halt(busy);
	model->busy = -1;
	if (busy->error.status)
		*err = busy->error;
	chosen[busy->page] = true;
	if (result || busy->error.status || model_look(model, err) ||
	    oracle_judge_entries(model, chosen, true, err))
		return error_wrap(err, "with a vCPU inside the guest");
	if ((flaw = find_flaw(model, busy, before, discards)))
		wrong_add(&wrong, &model->ram, busy->page, "%s", flaw);
	if (!model_forbids(model, busy->page, true))
		oracle_expect_logged(model, busy->page);
	model->tally[TALLY_ACCESSES]++;
	return wrong_check(&wrong, err, "a vCPU inside the guest keeps a stale mapping");
}
