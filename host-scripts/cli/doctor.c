// SPDX-License-Identifier: MIT
#include "cli/command.h"
#include "host/facts.h"
#include "host/journal.h"
#include "host/needs.h"
#include "plan/describe.h"
#include "run/run.h"
#include "support/interrupt.h"
#include "vm/vm.h"

#define BOOT_TEST "KVM boots a guest"

struct doctor {
	struct input input;
	struct facts facts;
	struct plan plan;
	struct progress progress;
	struct images images;
	unsigned int lacking; /* a set of enum need_scope */
};

static void report(struct doctor *doctor, const char *name, unsigned int scope, int result,
		   const struct error *err)
{
	progress_end(&doctor->progress);
	if (result)
		printf("LACK  %s: %s\n%s%s%s", name, err->text, *err->fix ? "      mend: " : "",
		       err->fix, *err->fix ? "\n" : "");
	else
		printf("ok    %s\n", name);
	fflush(stdout);
	doctor->lacking |= result ? scope : 0;
}

/* /dev/kvm may open, and even make a VM, on a machine where no guest ever runs. */
static int boot_guest(struct doctor *doctor, struct error *err)
{
	auto_strv struct strv argv = {};
	struct error ignored;
	struct vm vm;
	int result;

	progress_step(&doctor->progress, "booting a guest");
	vm_init_guest(&vm, "a guest", &doctor->plan, &doctor->progress);
	qemu_guest_command(&argv, &doctor->plan, doctor->plan.places,
			   image_files(&doctor->images.guest));
	result =
		vm_start(&vm, &(struct vm_launch){ .argv = &argv }, err) ?: vm_await_boot(&vm, err);
	vm_stop(&vm, &ignored);
	vm_free(&vm);
	if (result)
		error_fix(
			err,
			"turn on virtualisation in the firmware or, in a VM, nested virtualisation on its host");
	return result;
}

static void examine(struct doctor *doctor)
{
	struct image_order order = doctor->input.order;
	unsigned int scope;
	struct error err;

	order.lab_kernel = NULL;
	scope = run_needs(&order) | NEEDED_BY_NATIVE | NEEDED_BY_LRU_GEN;
	for (const struct need *need = needs; need->name; need++)
		if (need->scope & scope)
			report(doctor, need->name, need->scope, need->check(order.arch, &err),
			       &err);
	if (!(doctor->lacking & NEEDED_BY_IMAGES))
		report(doctor, "the guest's kernel and image", NEEDED_BY_IMAGES,
		       images_prepare(&doctor->images, &order, &doctor->progress, &err), &err);
	if (interrupt_signal())
		return;
	if (doctor->lacking & (NEEDED_BY_IMAGES | NEEDS_QEMU) || access("/dev/kvm", R_OK | W_OK))
		printf("-     " BOOT_TEST ": not tried, for a lack above\n");
	else
		report(doctor, BOOT_TEST, NEEDED_BY_NATIVE, boot_guest(doctor, &err), &err);
}

static int conclude(const struct doctor *doctor)
{
	bool images = !(doctor->lacking & (NEEDS_QEMU | NEEDED_BY_IMAGES));
	bool lab = images && *doctor->input.order.lab_kernel;
	bool native = images && !(doctor->lacking & NEEDED_BY_NATIVE);
	auto_free char *swap = plan_describe_swap(&doctor->plan);

	printf("note  swap for --native: %s\n", swap);
	for (size_t i = 0; i < doctor->plan.warnings.count; i++)
		printf("note  %s\n", doctor->plan.warnings.items[i]);
	if (journal_exists())
		printf("note  a run is under way, or was killed; if so: sudo kvmpress restore\n");
	printf("\nkvmpress run           %s\n", lab ? "works here" : "does not work here");
	printf("kvmpress run --native  %s\n", !native ? "does not work here" :
					      doctor->lacking & NEEDED_BY_LRU_GEN ?
							"works here with --set host.lru_gen=n" :
							"works here");
	return lab || native ? STATUS_PASS : STATUS_SKIP;
}

static int run_doctor(const struct arguments *arguments, struct error *err)
{
	auto_free struct doctor *doctor = xcalloc(1, sizeof(*doctor));
	int code;

	progress_init(&doctor->progress, -1);
	interrupt_catch();
	code = input_load(&doctor->input, arguments, NULL, err) ?:
		       facts_read(&doctor->facts, err)		?:
		       plan_make(&doctor->plan, &doctor->input.scenario, &doctor->facts, err);
	if (!code) {
		examine(doctor);
		code = interrupt_signal() ? STATUS_INTERRUPTED : conclude(doctor);
	}
	images_free(&doctor->images);
	plan_free(&doctor->plan);
	input_free(&doctor->input);
	return code;
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "Say what this machine can run, and how to mend each lack",
	.example = "sudo kvmpress doctor",
	.options = OPTION_SET | OPTION_IMAGE,
	.run = run_doctor,
};
