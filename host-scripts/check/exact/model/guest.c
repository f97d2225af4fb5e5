// SPDX-License-Identifier: MIT
/* Finds the memory for a guest, starts it, and takes it down. */
#include "check/exact/model/guest.h"

#include <inttypes.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/vfs.h>
#include <sys/wait.h>

#include "bare/linux-abi.h"
#include "check/exact/changes.h"
#include "check/exact/model/access.h"
#include "common/file.h"
#include "host/zram.h"

/* Each slot may have copies for a child, and more on their way to another node. */
#define SURPLUS_HUGE_PAGES 256
/* Enough that x86's older MMU never recycles a page table, with its accessed bits. */
#define MMU_PAGES 4096

const char *const log_names[] = {
	[LOG_ANY] = "", [LOG_BITMAP] = "bitmap", [LOG_MANUAL] = "manual", [LOG_RING] = "ring", NULL,
};

size_t guest_plan_pages(const struct guest_plan *plan)
{
	size_t pages = 0;

	for_each_slot(slot, plan)
		pages += slot->pages;
	return pages;
}

struct slot *guest_plan_add(struct guest_plan *plan, struct slot slot)
{
	slot.first = guest_plan_pages(plan);
	for (size_t i = 0; i < MAX_SLOTS; i++)
		if (!plan->slots[i].pages)
			return memcpy(&plan->slots[i], &slot, sizeof(slot));
	return NULL;
}

/* Surplus pages go back to the host as soon as they are free. */
static int check_hugetlb(struct exact *exact, struct error *err)
{
	const char *path = "/proc/sys/vm/nr_overcommit_hugepages";
	auto_free char *meminfo = file_read(AT_FDCWD, "/proc/meminfo"), *more = NULL;
	uint64_t kib = 0, allowed = 0;

	if (!keyed_number(meminfo ?: "", "Hugepagesize", &kib) || kib * KIB != 2 * MIB ||
	    huge_page_size() != 2 * MIB)
		return error_set(err, STATUS_SKIP,
				 "it needs CONFIG_HUGETLBFS, with pages of 2M by default");
	file_read_number(AT_FDCWD, path, &allowed);
	more = xasprintf("%" PRIu64, MAX(allowed, SURPLUS_HUGE_PAGES));
	return exact_set(exact, path, more, err);
}

static int check_disk(struct error *err)
{
	struct statfs about;

	if (!statfs(STATE_FOLDER, &about) && about.f_type != TMPFS_MAGIC &&
	    about.f_type != RAMFS_MAGIC)
		return 0;
	return error_set(err, STATUS_SKIP,
			 STATE_FOLDER " is on no disk; a lab needs CONFIG_EXT4_FS for that");
}

static int check_guest_memfd(struct error *err)
{
	auto_close int kvm = open("/dev/kvm", O_RDWR | O_CLOEXEC);
	int flags = ioctl(kvm, KVM_CHECK_EXTENSION, ABI_CAP_GUEST_MEMFD_FLAGS);

	if (flags > 0 && (flags & ABI_GUEST_MEMFD_MAPPABLE) == ABI_GUEST_MEMFD_MAPPABLE)
		return 0;
	return error_set(
		err, STATUS_SKIP,
		"one that can be mapped needs CONFIG_KVM_GUEST_MEMFD, and Linux 6.18 or later");
}

int guest_check_backing(struct exact *exact, enum backing backing, struct error *err)
{
	enum store store = backings[backing].store;

	if (store == STORE_HUGETLB)
		return check_hugetlb(exact, err);
	if (store == STORE_DISK)
		return check_disk(err);
	return store == STORE_GUEST_MEMFD ? check_guest_memfd(err) : 0;
}

static int check_slot(struct exact *exact, const struct slot *slot, struct error *err)
{
	if (backings[slot->backing].store == STORE_HUGETLB &&
	    (slot->offset | slot->pages * getpagesize()) % huge_page_size())
		return error_set(err, STATUS_SKIP,
				 "a memslot of hugetlb must be whole pages of %s in the host",
				 format_size(huge_page_size()).s);
	if (guest_check_backing(exact, slot->backing, err))
		return error_wrap(err, "%s", backings[slot->backing].name);
	return 0;
}

/* Else a page that was never copied could not be told from one that was dropped. */
static int fill_private_files(struct model *model, struct error *err)
{
	struct ram *ram = &model->ram;
	auto_free uint8_t *bytes = xcalloc(1, ram->page_size);

	for_each_page(page, model) {
		if (ram_slot(ram, page)->backing != BACKING_PRIVATE_FILE)
			continue;
		model->pages[page].in_file = ram_next_value(ram, page);
		model_expect_discarded(model, page);
		page_fill(model, bytes, model->pages[page].in_file);
		if (pwrite(ram->files[BACKING_PRIVATE_FILE], bytes, ram->page_size,
			   ram_file_offset(ram, page)) != (ssize_t)ram->page_size)
			return error_sys(err, "cannot fill the guest's file");
	}
	return 0;
}

static int map_ram(struct model *model, const struct guest_plan *plan, struct error *err)
{
	bool hugetlb = false;

	for_each_slot(slot, plan) {
		if (check_slot(model->exact, slot, err))
			return -1;
		hugetlb |= backings[slot->backing].store == STORE_HUGETLB;
	}
	memcpy(model->ram.slots, plan->slots, sizeof(plan->slots));
	if (!ram_map(&model->ram, err))
		return 0;
	if (hugetlb && errno == ENOMEM)
		return error_set(err, STATUS_SKIP, "the host finds no free huge pages");
	return -1;
}

int guest_start(struct model *model, struct exact *exact, const struct guest_plan *plan,
		uint64_t room, struct error *err)
{
	*model = (struct model){ exact, .pedantic = plan->pedantic, .ram.page_size = getpagesize(),
				 .busy = -1 };
	if (map_ram(model, plan, err))
		return -1;
	model->pages = model_array(model, struct page);
	model->entries = model_array(model, uint64_t);
	exact->target.ram = (uintptr_t)model->ram.start;
	exact->target.ram_size = model->ram.size;
	model->vm = (struct vm){ &model->ram,
				 exact->vcpus,
				 plan->log,
				 plan->nests,
				 plan->aliases,
				 room,
				 model_array(model, bool),
				 plan->pedantic };
	if (fill_private_files(model, err) || vm_create(&model->vm, err))
		return -1;
	ioctl(model->vm.board.vm, KVM_SET_NR_MMU_PAGES, MMU_PAGES);
	return 0;
}

int guest_start_for_races(struct model *model, struct exact *exact, const struct guest_plan *plan,
			  struct error *err)
{
	struct guest_plan own = *plan;
	struct error later;

	own.log = LOG_BITMAP;
	own.nests = true;
	if (!guest_start(model, exact, &own, 0, err))
		return 0;
	if (err->status != STATUS_SKIP)
		return -1;
	guest_stop(model);
	own.nests = false;
	if (!guest_start(model, exact, &own, 0, &later))
		return 0;
	*err = later;
	return -1;
}

void guest_end_child(struct model *model)
{
	if (model->child <= 0)
		return;
	kill(model->child, SIGKILL);
	waitpid(model->child, NULL, 0);
	model->child = 0;
}

void guest_stop(struct model *model)
{
	struct exact *exact = model->exact;
	struct error reported_by_launcher;

	guest_end_child(model);
	vm_destroy(&model->vm);
	if (model->spare)
		munmap(model->spare, model->ram.size);
	ram_unmap(&model->ram);
	for (size_t user = 0; user < BIT_USERS; user++)
		free(model->questions[user].entries);
	free(model->vm.dirty);
	free(model->pages);
	free(model->entries);
	if (exact->zram)
		zram_swap_off(exact->zram, &reported_by_launcher);
	exact_unset_all(exact);
	*model = (struct model){ exact };
}
