// SPDX-License-Identifier: MIT
/* Starts an exact check's guest, has it touch pages, and looks at, evicts and discards them. */
#include "check/exact/guest.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "common/file.h"
#include "host/settings.h"
#include "support/bind.h"

static void guest_stop(struct exact *exact)
{
	vm_destroy(&exact->vm);
	ram_unmap(&exact->ram);
	free(exact->used);
	free(exact->frames);
	exact->used = NULL;
	exact->frames = NULL;
}

static int start(struct exact *exact, const struct ram *plan, struct vm vm, struct error *err)
{
	guest_stop(exact);
	exact->ram = *plan;
	if (ram_map(&exact->ram, err))
		return -1;
	exact->used = memset(guest_array(exact, bool), true, exact->ram.pages);
	exact->frames = guest_array(exact, uint64_t);
	exact->target.ram = (uintptr_t)exact->ram.start;
	exact->target.ram_size = exact->ram.size;
	exact->vm = (struct vm){ &exact->ram, exact->vcpus, vm.log, vm.nests };
	return vm_create(&exact->vm, err);
}

int guest_start(struct exact *exact, enum layout layout, struct vm vm, struct error *err)
{
	struct ram plan;

	layout_plan(&plan, layout, exact->backing);
	return start(exact, &plan, vm, err);
}

int guest_start_for_races(struct exact *exact, const struct ram *plan, struct error *err)
{
	struct error later;

	if (!start(exact, plan, (struct vm){ .log = LOG_BITMAP, .nests = true }, err))
		return 0;
	if (err->status != STATUS_SKIP)
		return -1;
	if (!start(exact, plan, (struct vm){ .log = LOG_BITMAP }, &later))
		return 0;
	*err = later;
	return -1;
}

/* @pages are those of the vCPU's accesses. */
static int run_order(struct exact *exact, struct vcpu *vcpu, unsigned int level,
		     const size_t *pages, struct wrong_pages *wrong, struct error *err)
{
	const struct ram *ram = &exact->ram;
	size_t count = vcpu->order->count;

	if (count && vcpu_run(vcpu, level, err))
		return -1;
	for (size_t i = 0; i < count; i++)
		wrong_compare(wrong, ram, pages[i], vcpu->order->accesses[i].value,
			      ram_value(ram, pages[i], ram->versions[pages[i]]));
	exact_pulse(exact);
	return 0;
}

/* Every other vCPU goes through its pages from the top down. */
static int touch_at_level(struct exact *exact, const enum touch *touches, unsigned int level,
			  struct wrong_pages *wrong, struct error *err)
{
	auto_free size_t *pages = guest_array(exact, size_t);
	size_t turn = dice_roll(&exact->dice, exact->vcpus);
	struct ram *ram = &exact->ram;

	for (size_t i = 0; i < exact->vcpus; i++) {
		struct vcpu *vcpu = &exact->vm.vcpus[(i + turn) % exact->vcpus];

		for (size_t step = 0; step < ram->pages; step++) {
			size_t page = (i + turn) % 2 ? ram->pages - 1 - step : step;
			bool write = touches[page] & TOUCH_WRITE;

			if (page % exact->vcpus != i || !touches[page] ||
			    !(touches[page] & TOUCH_NESTED) != !level)
				continue;
			pages[vcpu->order->count] = page;
			vcpu_add(vcpu, ram_guest_address(ram, page) | (write ? BARE_WRITE : 0),
				 write ? ram_next_value(ram, page) :
					 ram_value(ram, page, ram->versions[page]));
		}
		if (run_order(exact, vcpu, level, pages, wrong, err))
			return -1;
	}
	return 0;
}

int guest_touch(struct exact *exact, const enum touch *touches, struct error *err)
{
	struct wrong_pages wrong = {};

	for (unsigned int level = 0; level <= exact->vm.nests; level++)
		if (touch_at_level(exact, touches, level, &wrong, err))
			return -1;
	return wrong_check(&wrong, err, "the guest reads wrong values");
}

int guest_touch_all(struct exact *exact, enum touch touch, struct error *err)
{
	auto_free enum touch *touches = guest_array(exact, enum touch);

	for_each_used(page, exact)
		touches[page] = touch;
	return guest_touch(exact, touches, err);
}

enum touch guest_any_touch(struct exact *exact)
{
	return dice_roll(&exact->dice, 2) ? TOUCH_READ : TOUCH_WRITE;
}

int guest_check_writes(struct exact *exact, struct error *err)
{
	const struct ram *ram = &exact->ram;
	struct wrong_pages wrong = {};

	if (guest_touch_all(exact, TOUCH_WRITE, err))
		return -1;
	for_each_used(page, exact) {
		uint64_t value = ram_value(ram, page, ram->versions[page]);

		wrong_compare(&wrong, ram, page, ram_read(ram, page, value), value);
	}
	return wrong_check(&wrong, err, "the host does not see the guest's writes");
}

int guest_look(struct exact *exact, struct error *err)
{
	for_each_slot(slot, &exact->ram)
		if (pagemap_frames(&exact->pagemap, (uintptr_t)exact->ram.start + slot->offset,
				   slot->pages, exact->frames + slot->first, err))
			return -1;
	return 0;
}

int guest_is_thp(const struct exact *exact, size_t page, bool *is_thp, struct error *err)
{
	uint64_t frame, flags = 0;

	if (pagemap_frames(&exact->pagemap, (uintptr_t)ram_host_address(&exact->ram, page), 1,
			   &frame, err) ||
	    (frame && pagemap_flags(&exact->pagemap, frame, &flags, err)))
		return -1;
	*is_thp = flags & PAGE_FLAG(THP);
	return 0;
}

/* MADV_COLD empties the batches of the CPU that it runs on, even if it finds no page. */
void guest_drain(const struct exact *exact)
{
	static void *nothing;
	struct idset own;

	if (!nothing) {
		nothing = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		munlock(nothing, 1);
	}
	bound_cpus(0, &own);
	for_each_id(cpu, &exact->cpus) {
		struct idset one = {};

		idset_add(&one, cpu);
		bind_cpus(0, &one);
		madvise(nothing, 1, MADV_COLD);
	}
	bind_cpus(0, &own);
}

/*
 * A page can come back from the swap cache while it is still being written. Reclaim then passes it
 * over, and the end of the write moves it to the oldest place, whatever the guest has done since.
 */
int guest_settle(struct exact *exact, struct error *err)
{
	uint64_t start = clock_ns(), flags;

	if (guest_look(exact, err))
		return -1;
	for_each_used(page, exact) {
		while (exact->frames[page]) {
			if (pagemap_flags(&exact->pagemap, exact->frames[page], &flags, err))
				return -1;
			if (!(flags & (PAGE_FLAG(WRITEBACK) | PAGE_FLAG(LOCKED))))
				break;
			if (seconds_since(start) > exact->patience)
				return error_set(err, STATUS_INVALID,
						 "a write to the host's swap does not end");
			sleep_ms(1);
		}
	}
	guest_drain(exact);
	return 0;
}

static int page_out(struct exact *exact, const bool *chosen, struct error *err)
{
	/* Reclaim leaves a file's dirty pages to the flusher. */
	if (exact->backing == BACKING_FILE && fdatasync(exact->ram.file))
		return error_sys(err, "cannot write the guest's file");
	for (size_t first = 0, count; (count = pattern_next_run(exact, chosen, &first));
	     first += count)
		if (ram_advise(&exact->ram, first, count, MADV_PAGEOUT))
			return error_sys(err, "MADV_PAGEOUT fails");
	return guest_look(exact, err);
}

/* MADV_PAGEOUT passes over a page that is busy, so it may take more than one try. */
int guest_evict(struct exact *exact, const bool *chosen, struct error *err)
{
	for (uint64_t start = clock_ns(); seconds_since(start) < exact->patience; sleep_ms(10)) {
		bool left = false;

		if (guest_settle(exact, err))
			return -1;
		for_each_used(page, exact)
			left |= chosen[page] && exact->frames[page];
		if (left && page_out(exact, chosen, err))
			return -1;
		left = false;
		for_each_used(page, exact)
			left |= chosen[page] && exact->frames[page];
		if (!left)
			return 0;
	}
	error_set(err, STATUS_INVALID, "MADV_PAGEOUT does not evict the guest's pages");
	return error_fix(err, "see that the host has free swap");
}

int guest_discard(struct exact *exact, size_t first, size_t count, struct error *err)
{
	memset(exact->ram.versions + first, 0, count * sizeof(*exact->ram.versions));
	return ram_discard(&exact->ram, first, count, err);
}

/* Linux 6.11 and later can be told to swap, whatever vm.swappiness says. */
int guest_reclaim(const struct exact *exact, size_t pages, struct error *err)
{
	auto_free char *order = xasprintf("%zu swappiness=200", pages * getpagesize());
	auto_close int fd = openat(exact->cgroup.dir, "memory.reclaim", O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		return reclaim_driver.check(exact->cgroup.path, err);
	if (write_all(fd, order, strlen(order)) &&
	    (errno != EINVAL || write_all(fd, order, strcspn(order, " "))) && errno != EAGAIN)
		return error_sys(err, "memory.reclaim fails");
	return 0;
}

int guest_new_generation(const struct exact *exact, struct error *err)
{
	struct stopwatch watch = {};

	while (!watch.elapsed)
		if (lru_gen_driver.pass(exact->debugfs, NULL, &exact->target, &watch))
			return error_sys(err, "the kernel refuses a pass of lru_gen");
	return 0;
}

bool guest_can_be_walked(const struct exact *exact)
{
	struct error why_not;

	return !lru_gen_driver.check(exact->cgroup.path, &why_not);
}

int guest_age(const struct exact *exact, struct error *err)
{
	guest_drain(exact);
	return guest_can_be_walked(exact) ? guest_new_generation(exact, err) :
					    guest_reclaim(exact, 1, err);
}
