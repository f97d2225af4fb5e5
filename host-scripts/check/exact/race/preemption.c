// SPDX-License-Identifier: MIT
/*
 * KVM looks up a page, and maps it microseconds later. Another CPU needs longer than that for a
 * whole invalidation, so the fault must be stopped. While the guest faults its pages in, a
 * real-time thread on the same CPU wakes at a random moment, and discards them all.
 */
#include "check/exact/race/preemption.h"

#include <pthread.h>

#include "check/exact/list/list-text.h"
#include "check/exact/model/access.h"
#include "support/bind.h"

#define PAGES 16
#define LEAST_HITS 5
#define OVERTIME_SECONDS 60

struct preemption {
	struct model model;
	bool all[PAGES];
	uint64_t sweep_ns; /* that the guest last took */
	uint64_t delay_ns;
	uint64_t accesses; /* the guest's count when it was preempted */
	struct error error;
};

static void *preempt(void *context)
{
	struct preemption *it = context;
	struct step step = step_named("discard");

	usleep(it->delay_ns / 1000);
	it->accesses = vm_count_accesses(&it->model.vm);
	step_apply(&it->model, &step, it->all, &it->error);
	return NULL;
}

static int start_thread(pthread_t *thread, struct preemption *it, struct error *err)
{
	const struct sched_param lowest = { .sched_priority = 1 };
	pthread_attr_t attributes;
	int errnum;

	pthread_attr_init(&attributes);
	pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
	pthread_attr_setschedpolicy(&attributes, SCHED_FIFO);
	pthread_attr_setschedparam(&attributes, &lowest);
	errnum = pthread_create(thread, &attributes, preempt, it);
	pthread_attr_destroy(&attributes);
	if (errnum == EPERM)
		return error_set(err, STATUS_SKIP, "this host allows no real-time thread here");
	errno = errnum;
	return errnum ? error_sys(err, "cannot start a thread") : 0;
}

/* The guest's first reads may find either value. Afterwards, every page must be zero. */
static int try_once(struct preemption *it, uint64_t *hits, struct error *err)
{
	struct model *model = &it->model;
	struct step discard = step_named("discard");
	uint64_t before = vm_count_accesses(&model->vm), start;
	pthread_t thread;
	int result;

	if (step_apply(model, &discard, it->all, err))
		return -1;
	model->vm.vcpus->may_be_refused = false;
	for (size_t page = 0; page < PAGES; page++) {
		vmm_write(model, page);
		vcpu_add(model->vm.vcpus, guest_address(model, page), 0);
	}
	it->delay_ns = dice_roll(&model->exact->dice, it->sweep_ns + 1);
	if (start_thread(&thread, it, err))
		return -1;
	start = clock_ns();
	result = vcpu_run(model->vm.vcpus, 0, err);
	it->sweep_ns = clock_ns() - start;
	pthread_join(thread, NULL);
	if (it->error.status)
		*err = it->error;
	if (result || it->error.status)
		return -1;
	*hits += before < it->accesses && it->accesses < before + PAGES;
	return guest_access(model, it->all, PLAIN_READ, err);
}

static int try_all(struct preemption *it, double seconds, struct error *err)
{
	uint64_t hits = 0, start = clock_ns();

	while (seconds_since(start) < seconds + (hits < LEAST_HITS ? OVERTIME_SECONDS : 0))
		if (try_once(it, &hits, err))
			return err->status == STATUS_SKIP ?
				       -1 :
				       error_wrap(err, "a discard that preempts a vCPU");
	exact_expect(it->model.exact, hits, LEAST_HITS, "events",
		     "discards that preempted a vCPU amid its faults");
	return 0;
}

int preemptions_run(struct exact *exact, double seconds, struct error *err)
{
	const struct guest_plan plan = { { { GIB, 0, PAGES, exact->backing } } };
	struct preemption it = {};
	struct idset before;
	int result;

	memset(it.all, true, PAGES);
	if (guest_start(&it.model, exact, &plan, 0, err))
		return -1;
	bound_cpus(0, &before);
	bind_cpu(0, idset_next(&before, 0));
	result = try_all(&it, seconds, err);
	bind_cpus(0, &before);
	guest_stop(&it.model);
	return result;
}
