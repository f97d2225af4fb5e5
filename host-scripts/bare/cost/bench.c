// SPDX-License-Identifier: MIT
/* The thread of the workload "cost", the pages that it works on, and the figures that it keeps. */
#include "bare/cost/bench.h"

#include <sched.h>
#include <sys/mman.h>

#include "bare/vcpu-batch.h"
#include "common/file.h"
#include "support/bind.h"

const char *const page_state_names[PAGE_STATES] = { "unmapped", "young", "old" };

static char *name_figure(const char *what, const char *state)
{
	return xasprintf("%s%s%s", what, state ? "_" : "", state ?: "");
}

void bench_note(struct bench *bench, const char *what, const char *state, uint64_t ns, size_t pages)
{
	auto_free char *name = name_figure(what, state);
	struct bench_figure *figure = list_get(&bench->figures, name);
	size_t at = figure->count++;
	double each = (double)ns / (double)pages;

	figure->rounds = xrealloc(figure->rounds, figure->count * sizeof(each));
	for (; at && figure->rounds[at - 1] > each; at--)
		figure->rounds[at] = figure->rounds[at - 1];
	figure->rounds[at] = each;
}

void bench_lacks(struct bench *bench, const char *what, const char *state, const char *why)
{
	auto_free char *name = name_figure(what, state);

	if (!list_find(&bench->figures, name))
		replace_string(&list_get(&bench->unmeasured, name)->text, why);
}

/* The thread has a real-time priority, so the launcher gets the CPU only here. */
int bench_step(struct bench *bench, struct error *err)
{
	bench->steps++;
	usleep(200);
	return bench->stop ? error_set(err, STATUS_INTERRUPTED, "interrupted") : 0;
}

static int read_batch(struct bench *bench, size_t first, size_t count, uint64_t *ns,
		      struct error *err)
{
	struct vcpu *vcpu = bench->vm->vcpus;
	struct stopwatch watch;
	struct vcpu_batch batch;

	vcpu_batch_begin(&batch, vcpu);
	for (size_t i = first; i < first + count; i++)
		vcpu_batch_add(&batch, i * bench->stride, false);
	stopwatch_start(&watch);
	if (vcpu_run(vcpu, 0, err))
		return -1;
	stopwatch_stop(&watch);
	if (ns)
		*ns += ticks_subtract(&bench->ticks, &watch);
	return vcpu_batch_verify(&batch, err);
}

int bench_read_pages(struct bench *bench, uint64_t *ns, struct error *err)
{
	size_t pages = bench->options.pages;

	for (size_t first = 0; first < pages; first += BARE_MAX_ACCESSES)
		if (read_batch(bench, first, MIN(pages - first, BARE_MAX_ACCESSES), ns, err))
			return -1;
	return 0;
}

ssize_t bench_find_frames(struct bench *bench, uint64_t *frames, struct error *err)
{
	size_t pages = bench->options.pages, at_once = bench->stride > 1 ? 1 : pages;
	ssize_t mapped = 0;

	for (size_t page = 0; page < pages; page += at_once)
		if (pagemap_frames(&bench->pagemap, (uintptr_t)bench_page(bench, page), at_once,
				   frames + page, err))
			return -1;
	for (size_t page = 0; page < pages; page++)
		mapped += frames[page] != 0;
	return mapped;
}

static bool is_as_asked(const struct cost_memory *memory, size_t page, uint64_t flags)
{
	uint64_t part = flags & (PAGE_FLAG(COMPOUND_HEAD) | PAGE_FLAG(COMPOUND_TAIL));

	if (memory->shmem && ((flags & PAGE_FLAG(ANON)) || !(flags & PAGE_FLAG(SWAPBACKED))))
		return false;
	if (memory->folio == FOLIO_PMD)
		return flags & PAGE_FLAG(THP);
	if (memory->folio == FOLIO_MTHP)
		return part ==
		       (page % MTHP_PAGES ? PAGE_FLAG(COMPOUND_TAIL) : PAGE_FLAG(COMPOUND_HEAD));
	return !part;
}

static int say_lacking(const struct cost_memory *memory, struct error *err)
{
	if (memory->folio == FOLIO_PMD)
		return error_set(err, STATUS_SKIP,
				 "the host gave the guest no THPs; try host.thp = madvise");
	if (memory->folio == FOLIO_SMALL)
		return error_set(
			err, STATUS_SKIP,
			"the host gave the guest no small pages of shmem, which takes CONFIG_SHMEM");
	return error_set(
		err, STATUS_SKIP,
		"the host gave the guest no %s folios of %s, which takes Linux %s with THP, and a host.thp and host.set that allow them",
		memory->shmem ? "shmem" : "anonymous",
		format_size((uint64_t)MTHP_PAGES * getpagesize()).s,
		memory->shmem ? "6.11" : "6.8");
}

/* The flags of a folio's last page do not say that it is the last, so the next frame is asked. */
static int check_end(struct bench *bench, uint64_t frame, struct error *err)
{
	uint64_t flags;

	if (pagemap_flags(&bench->pagemap, frame + 1, &flags, err) ||
	    !(flags & PAGE_FLAG(COMPOUND_TAIL)))
		return 0;
	return say_lacking(bench->options.memory, err);
}

static int check_folios(struct bench *bench, const uint64_t *frames, struct error *err)
{
	const struct cost_memory *memory = bench->options.memory;

	if (memory->folio == FOLIO_SMALL && !memory->shmem)
		return 0;
	for (size_t page = 0; page < bench->options.pages; page++) {
		uint64_t flags;

		if (pagemap_flags(&bench->pagemap, frames[page], &flags, err))
			return -1;
		if (!is_as_asked(memory, page, flags))
			return say_lacking(memory, err);
	}
	return memory->folio == FOLIO_MTHP ?
		       check_end(bench, frames[bench->options.pages - 1], err) :
		       0;
}

static bool has_memfd(void)
{
	auto_close int fd = memfd_create("probe", MFD_CLOEXEC);

	return fd >= 0 || errno != ENOSYS;
}

int bench_new_pages(struct bench *bench, struct error *err)
{
	auto_free uint64_t *frames = xcalloc(bench->options.pages, sizeof(*frames));
	const struct cost_memory *memory = bench->options.memory;
	struct ram *ram = bench->vm->ram;
	ssize_t mapped;

	if (memory->shmem && !has_memfd())
		return say_lacking(memory, err);
	ram->slots->huge = memory->folio != FOLIO_SMALL;
	ram->slots->backing = memory->shmem ? BACKING_MEMFD : BACKING_ANON;
	if (bench_bytes(bench) > ram->pages * ram->page_size)
		return error_set(err, STATUS_SKIP, "the pages take %s, so raise guest.memory",
				 format_size(bench_bytes(bench)).s);
	/* KVM keeps its page tables, which an aging pass would search, until their memslot goes. */
	if (vm_set_slot(bench->vm, ram->slots, 0, false, err) || ram_renew(ram, err) ||
	    vm_set_slot(bench->vm, ram->slots, ram->slots->address, false, err))
		return -1;
	for (size_t page = 0; page < bench->options.pages; page++)
		ram_write(ram, page * bench->stride);
	/* This also puts the last of them on their LRU list, without which no driver sees them. */
	for (int i = 0; i < 2; i++)
		madvise(bench_page(bench, 0), bench_bytes(bench), MADV_COLD);
	mapped = bench_find_frames(bench, frames, err);
	if (mapped < 0 || check_folios(bench, frames, err))
		return -1;
	bench->resident = mapped;
	/* KVM builds the root of its page tables when a vCPU first runs. */
	return vcpu_run(bench->vm->vcpus, 0, err) ?: bench_step(bench, err);
}

/*
 * On one CPU, it meets the same lists and caches each time. It must not be preempted, since the
 * scheduler charges the time between a wake-up and the switch to the task that woke up.
 */
static void keep_to_one_cpu(void)
{
	bind_cpu(0, sched_getcpu());
	bind_priority(0, BENCH_PRIORITY);
}

static int work(struct bench *bench, struct error *err)
{
	keep_to_one_cpu();
	if (!bench->ticks.period)
		ticks_measure(&bench->ticks);
	bench->stride =
		bench->options.memory->folio == FOLIO_PMD ? huge_page_size() / getpagesize() : 1;
	return pagemap_open(&bench->pagemap, getpid(), err) ||
	       (!bench->options.no_aging && bench_aging(bench, err)) ||
	       (!bench->options.no_eviction && bench_eviction(bench, err));
}

/* The next phase finds the memory as it was at the start. */
static void *measure(void *context)
{
	struct bench *bench = context;
	struct ram *ram = bench->vm->ram;
	const struct slot before = *ram->slots;
	struct error err;

	if (work(bench, &err) && err.status != STATUS_INTERRUPTED)
		bench->error = err;
	ram->slots->huge = before.huge;
	ram->slots->backing = before.backing;
	if (ram_renew(ram, &err) && !bench->error.status)
		bench->error = err;
	pagemap_close(&bench->pagemap);
	bench->busy = false;
	return NULL;
}

int bench_start(struct bench *bench, struct error *err)
{
	bench->pagemap = PAGEMAP_CLOSED;
	bench->error = (struct error){};
	bench->steps = bench->resident = 0;
	bench->stop = false;
	bench->busy = true;
	errno = pthread_create(&bench->thread, NULL, measure, bench);
	return errno ? error_sys(err, "cannot start the thread that measures") : 0;
}

void bench_finish(struct bench *bench)
{
	pthread_join(bench->thread, NULL);
	list_for_each(figure, &bench->figures) {
		free(figure->name);
		free(figure->rounds);
	}
	list_free(&bench->figures);
	list_for_each(missing, &bench->unmeasured) {
		free(missing->name);
		free(missing->text);
	}
	list_free(&bench->unmeasured);
}
