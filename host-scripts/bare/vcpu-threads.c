// SPDX-License-Identifier: MIT
/* The threads that give a bare guest's vCPUs their accesses, batch after batch. */
#include "bare/vcpu-threads.h"

#include <errno.h>

#include "bare/vcpu-batch.h"
#include "common/cycles.h"

/* A batch is to take about this long: enough to hide its start, and little past the runtime. */
#define BATCH_NS (20 * NS_PER_MS)
#define LEAST_BATCH 16
#define CALIBRATION_MS 5

static int run_batch(struct vcpu_thread *thread, uint64_t done, size_t count, struct error *err)
{
	const struct touch_options *options = &thread->all->options;
	struct vcpu *vcpu = thread->vcpu;
	struct vcpu_batch batch;

	vcpu_batch_begin(&batch, vcpu);
	for (size_t i = 0; i < count; i++) {
		size_t page =
			thread->first + (options->random ? dice_roll(&thread->dice, thread->pages) :
							   (done + i) % thread->pages);

		thread->unwritten += !vcpu->vm->ram->versions[page];
		vcpu_batch_add(&batch, page, options->writes);
	}
	if (vcpu_run(vcpu, 0, err))
		return -1;
	for (size_t i = 0; i < count; i++)
		histogram_add(&thread->latency, (uint64_t)((double)vcpu->order->cycles[i] *
							   thread->all->ns_per_cycle));
	return vcpu_batch_verify(&batch, err);
}

static bool has_more(const struct vcpu_thread *thread, uint64_t done)
{
	const struct vcpu_threads *all = thread->all;

	if (all->stop)
		return false;
	return all->options.runtime ?
		       seconds_since(all->started_at) < (double)all->options.runtime :
		       done < thread->due;
}

/* At the start of each round, so that every access of that round is a fault. */
static int discard_pages(struct vcpu_thread *thread, struct error *err)
{
	struct ram *ram = thread->vcpu->vm->ram;

	memset(ram->versions + thread->first, 0, thread->pages * sizeof(*ram->versions));
	return ram_discard(ram, thread->first, thread->pages, err);
}

static void work(struct vcpu_thread *thread)
{
	bool discards = thread->all->options.discard;
	size_t batch = LEAST_BATCH;

	thread->vcpu->order->timed = true;
	stopwatch_start(&thread->watch);
	for (uint64_t done = 0; has_more(thread, done);) {
		size_t count = thread->due ? MIN(batch, thread->due - done) : batch;
		uint64_t start = clock_ns();

		if (discards)
			count = MIN(count, thread->pages - done % thread->pages);
		if ((discards && !(done % thread->pages) &&
		     discard_pages(thread, &thread->error)) ||
		    run_batch(thread, done, count, &thread->error))
			thread->all->stop = true;
		done += count;
		batch = clock_ns() - start < BATCH_NS ? MIN(2 * batch, BARE_MAX_ACCESSES) :
							MAX(batch / 2, LEAST_BATCH);
	}
	stopwatch_stop(&thread->watch);
	thread->vcpu->order->timed = false;
	thread->ended_at = clock_ns();
}

static void *run_thread(void *context)
{
	struct vcpu_thread *thread = context;

	while (!TEMP_FAILURE_RETRY(sem_wait(&thread->go))) {
		work(thread);
		thread->all->busy--;
	}
	return NULL;
}

int vcpu_threads_create(struct vcpu_threads *threads, struct vm *vm, struct error *err)
{
	size_t pages = vm->ram->pages, count = vm->vcpu_count;

	threads->vm = vm;
	threads->ns_per_cycle = 1 / cycles_per_ns(CALIBRATION_MS);
	threads->each = xcalloc(count, sizeof(*threads->each));
	for (size_t i = 0; i < count; i++) {
		struct vcpu_thread *thread = &threads->each[i];
		size_t first = i * pages / count;
		pthread_t id;

		*thread = (struct vcpu_thread){ threads, &vm->vcpus[i], first,
						(i + 1) * pages / count - first, dice_new(0, i) };
		sem_init(&thread->go, 0, 0);
		errno = pthread_create(&id, NULL, run_thread, thread);
		if (errno)
			return error_sys(err, "cannot start the thread of vCPU %zu", i);
		pthread_setname_np(id, VCPU_THREAD_NAME);
	}
	return 0;
}

void vcpu_threads_release(struct vcpu_threads *threads)
{
	const struct touch_options *options = &threads->options;
	size_t count = threads->vm->vcpu_count;

	threads->due = options->runtime ? 0 : options->count ?: threads->vm->ram->pages;
	threads->accesses_before = vm_count_accesses(threads->vm);
	threads->stop = false;
	threads->busy = count;
	threads->started_at = clock_ns();
	for (size_t i = 0; i < count; i++) {
		struct vcpu_thread *thread = &threads->each[i];

		thread->due = (i + 1) * threads->due / count - i * threads->due / count;
		thread->unwritten = 0;
		histogram_clear(&thread->latency);
		sem_post(&thread->go);
	}
}

uint64_t vcpu_threads_count(const struct vcpu_threads *threads)
{
	return vm_count_accesses(threads->vm) - threads->accesses_before;
}
