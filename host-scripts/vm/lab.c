// SPDX-License-Identifier: MIT
#include "vm/lab.h"

#include <sys/sysinfo.h>

#include "common/file.h"
#include "common/units.h"
#include "plan/lab.h"
#include "vm/disk.h"
#include "vm/qmp.h"

#define USE_TCG "--set lab.accel=tcg"
#define TRACE_SECONDS 5

int lab_check_fits(const struct plan *plan, struct error *err)
{
	uint64_t have = (uint64_t)get_phys_pages() * getpagesize();

	if (lab_uses_kvm(plan->scenario) && access("/dev/kvm", R_OK | W_OK)) {
		error_sys_as(err, STATUS_SKIP, "lab.accel = kvm: cannot use /dev/kvm");
		return error_fix(err, "join the group kvm, or " USE_TCG);
	}
	if (lab_memory(plan) <= have)
		return 0;
	error_set(err, STATUS_SKIP, "the lab would take %s, and this machine has %s",
		  format_size(lab_memory(plan)).s, format_size(have).s);
	return error_fix(
		err, "scale it down with --fit, or use --native on a machine that is large enough");
}

/* Where KVM runs no guest at all, that is no fault of the kernel under test. */
static int explain_boot(const struct lab *lab, struct error *err)
{
	if (lab->emulated || lab->vm.console.last[FROM_CONSOLE] ||
	    err->status == STATUS_INTERRUPTED)
		return -1;
	err->status = STATUS_SKIP;
	return error_fix(err, "this machine's KVM may not run it: " USE_TCG);
}

int lab_boot(struct lab *lab, const struct plan *plan, struct progress *progress, struct error *err)
{
	bool files = scenario_needs(plan->scenario, true) & HAS_FILES;
	auto_close int swap = disk_create(lab_swap_size(plan), err);
	auto_close int scratch = files && swap >= 0 ? disk_create(plan->scratch_size, err) : -1;
	auto_strv struct strv argv = {};
	struct vm *vm = &lab->vm;

	if (swap < 0 || (files && scratch < 0))
		return -1;
	progress_step(progress, "booting the lab");
	qemu_lab_command(&argv, plan, image_files(&lab->images.lab));
	lab->arch = plan->facts->arch;
	lab->emulated = !lab_uses_kvm(plan->scenario);
	vm->name = "the lab";
	vm->program = "QEMU";
	vm->timeout_key = "lab.timeout";
	vm->boot_timeout = vm->stall_timeout = plan->scenario->lab.timeout;
	vm->memory = lab_memory(plan);
	vm->loses_interrupts = lab->emulated;
	vm->progress = progress;
	if (vm_start(vm,
		     &(struct vm_launch){
			     .argv = &argv, .disks = { swap, scratch }, .disk_count = 1 + files },
		     err) ||
	    vm_await_boot(vm, err))
		return explain_boot(lab, err);
	vm_send(vm, json_pack("{s:s, s:s}", "type", "become-host", "swap", LAB_SWAP_DEVICE));
	if (files)
		vm_send(vm, vm_order_scratch(STATE_FOLDER));
	return 0;
}

json_t *lab_order_start(const struct lab *lab, const char *job, const struct strv *argv,
			bool reports)
{
	auto_free char *manifest =
		bundle_manifest(lab->arch, &lab->images.guest, &(struct image){});
	json_t *order = vm_order_start(job, argv, reports);

	json_set_text(json_child(order, "files"), LAB_BUNDLE "/" BUNDLE_MANIFEST, manifest);
	json_object_set_new(order, "env",
			    json_pack("[s, s, s*]", "PATH=/bin:" LAB_PROBE_FOLDER,
				      BUNDLE_VARIABLE "=" LAB_BUNDLE,
				      lab->emulated ? LAB_VARIABLE "=1" : NULL));
	return order;
}

void lab_extract_trace(struct lab *lab)
{
	struct vm *vm = &lab->vm;
	struct error ignored;
	uint64_t start;

	if (vm->pid <= 0 || vm->ended || vm->console.fatal)
		return;
	vm->stall_timeout = TRACE_SECONDS;
	if (qmp_inject_nmi(vm, &ignored))
		return;
	vm->last_heard = vm->watched;
	for (start = clock_ns(); seconds_since(start) < 2 * TRACE_SECONDS;) {
		auto_json json_t *message = NULL;

		if (vm_receive(vm, &message, &ignored))
			break;
	}
}

void lab_free(struct lab *lab)
{
	vm_free(&lab->vm);
	images_free(&lab->images);
}
