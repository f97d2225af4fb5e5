/* SPDX-License-Identifier: MIT */
/* Carries out the workload "touch", with a thread for each vCPU of a bare guest. */
#ifndef BARE_VCPU_THREADS_H
#define BARE_VCPU_THREADS_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "bare/vm.h"
#include "common/histogram.h"
#include "support/dice.h"
#include "support/stopwatch.h"
#include "workload/touch.h"

#define VCPU_THREAD_NAME "kvmpress-vcpu"

/* One vCPU's thread. It owns an equal range of the pages. */
struct vcpu_thread {
	struct vcpu_threads *all;
	struct vcpu *vcpu;
	size_t first, pages;
	struct dice dice;
	sem_t go;
	uint64_t due; /* accesses, or 0 if it goes by the time */
	uint64_t unwritten, ended_at;
	struct stopwatch watch;
	struct histogram latency; /* of single accesses */
	struct error error;	  /* STATUS_PASS unless it has failed */
};

/* It must not move. */
struct vcpu_threads {
	struct vm *vm;
	struct vcpu_thread *each;
	struct touch_options options;
	uint64_t due, started_at, accesses_before;
	double ns_per_cycle;
	atomic_size_t busy;
	atomic_bool stop;
};

/* Starts the threads, in the order of the vCPUs. They last as long as the process. */
int vcpu_threads_create(struct vcpu_threads *threads, struct vm *vm, struct error *err);
/* Sets them to work as threads->options says. They are done when none is busy. */
void vcpu_threads_release(struct vcpu_threads *threads);
/* How many accesses they have made since. */
uint64_t vcpu_threads_count(const struct vcpu_threads *threads);

#endif
