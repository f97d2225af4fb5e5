// SPDX-License-Identifier: MIT
#include "vm/lab.h"

#include <sys/sysinfo.h>

#include "common/file.h"
#include "common/units.h"
#include "plan/lab.h"
#include "support/paths.h"
#include "support/swap-header.h"

int lab_prepare(struct lab *lab, const struct image_order *order, const char *guest_kernel,
		struct error *err)
{
	const struct image_order guest = { .arch = order->arch,
					   .kernel = guest_kernel,
					   .progress = order->progress };

	return image_for_guest(&lab->guest, &guest, err) ?:
		       image_for_lab(&lab->image, order, &lab->guest, err);
}

/* Sparse, and in the cache because /tmp may be RAM. It has no name, so nothing can outlive us. */
static int make_swap_disk(const struct plan *plan, struct error *err)
{
	auto_free char *folder = path_in_cache("images", err);
	auto_free char *path = folder ? xasprintf("%s/lab-swap-XXXXXX", folder) : NULL;
	uint64_t size = lab_swap_size(plan);
	int fd = path ? mkostemp(path, O_CLOEXEC) : -1;

	if (!path)
		return -1;
	if (fd >= 0 && !unlink(path) && !ftruncate(fd, (off_t)size) &&
	    !swap_header_write(fd, size, plan->facts->page_size))
		return fd;
	error_sys(err, "cannot make the lab's swap disk in %s", folder);
	close_fd(&fd);
	return -1;
}

static int check_fits(const struct plan *plan, struct error *err)
{
	uint64_t have = (uint64_t)get_phys_pages() * getpagesize();

	if (lab_memory(plan) <= have)
		return 0;
	error_set(err, STATUS_SKIP, "the lab would take %s, and this machine has %s",
		  format_size(lab_memory(plan)).s, format_size(have).s);
	return error_fix(err,
			 "use a smaller scenario, or --native on a machine that is large enough");
}

int lab_boot(struct lab *lab, const struct plan *plan, struct progress *progress, struct error *err)
{
	auto_close int swap = check_fits(plan, err) ?: make_swap_disk(plan, err);
	auto_strv struct strv argv = {};
	struct vm *vm = &lab->vm;

	if (swap < 0)
		return -1;
	progress_step(progress, "booting the lab");
	qemu_lab_command(&argv, plan, image_files(&lab->image));
	vm->name = "the lab";
	vm->timeout_key = "lab.timeout";
	vm->boot_timeout = vm->stall_timeout = plan->scenario->lab.timeout;
	vm->progress = progress;
	if (vm_start(vm, &(struct vm_launch){ .argv = &argv, .swap_fd = &swap }, err) ||
	    vm_await_boot(vm, err))
		return -1;
	vm_send(vm, json_pack("{s:s, s:s}", "type", "become-host", "swap", LAB_SWAP_DEVICE));
	return 0;
}

json_t *lab_order_start(const struct lab *lab, const char *job, const struct strv *argv,
			bool reports)
{
	auto_free char *about = json_dumps(lab->guest.about, JSON_COMPACT);
	json_t *order = vm_order_start(job, argv, reports);

	json_object_set_new(order, "env",
			    json_pack("[o]", json_sprintf(GUEST_IMAGE_VARIABLE "=%s", about)));
	return order;
}

void lab_free(struct lab *lab)
{
	vm_free(&lab->vm);
	image_free(&lab->image);
	image_free(&lab->guest);
}
