// SPDX-License-Identifier: MIT
/* kvmpress doctor: checks this machine, and prints how to fix anything that is missing. */
#include "cli/output-files.h"
#include "kernelfs/host-report.h"
#include "kernelfs/requirements.h"
#include "launch/setup.h"
#include "machine/machine.h"
#include "plan/plan-text.h"
#include "plan/planner.h"
#include "support/interrupt.h"

#define BOOT_TEST "KVM boots a guest"

struct doctor {
	struct setup *setup;
	struct progress progress;
	struct images images;
	unsigned int missing; /* a set of enum requirement_scope */
	bool booted;	      /* KVM has run a guest */
	json_t *report;
};

static void report(struct doctor *doctor, const char *name, unsigned int scope, int result,
		   const struct error *err)
{
	progress_end(&doctor->progress);
	if (result)
		printf("MISSING  %s: %s\n%s%s%s", name, err->text,
		       *err->fix ? "         fix: " : "", err->fix, *err->fix ? "\n" : "");
	else
		printf("ok       %s\n", name);
	fflush(stdout);
	json_set_text(json_child(doctor->report, "findings"), name, result ? err->text : "ok");
	doctor->missing |= result ? scope : 0;
}

/* /dev/kvm may open, and even make a VM, on a machine where no guest ever runs. */
static int boot_guest(struct doctor *doctor, struct error *err)
{
	const struct plan *plan = &doctor->setup->plan;
	auto_free struct machine *guest = xcalloc(1, sizeof(*guest));
	auto_event struct event event = {};
	auto_strv struct strv argv = {};
	struct error ignored;
	int result;

	progress_step(&doctor->progress, "booting a guest");
	machine_init(guest, &linux_guest_kind, "a guest", plan, &doctor->images, &doctor->progress);
	/* Its kind would put it into a cgroup, which takes root. */
	qemu_guest_command(&argv, plan, plan->places, image_files(&doctor->images.guest));
	result = agent_start(&guest->agent, &(struct launch){ .argv = &argv }, err);
	while (!result && !agent_booted(&guest->agent))
		result = agent_receive(&guest->agent, &event, err);
	doctor->booted = !result;
	agent_stop(&guest->agent, &ignored);
	agent_free(&guest->agent);
	/* A refusal that QEMU has explained has its own fix. */
	if (result && (err->status != STATUS_ERROR || !*err->fix))
		error_fix(
			err,
			"turn on virtualisation in the firmware or, in a VM, nested virtualisation on its host");
	return result;
}

static void examine(struct doctor *doctor)
{
	struct image_order order = doctor->setup->order;
	unsigned int scope;
	struct error err;

	order.lab_kernel = NULL;
	scope = images_requirements(&order) | NEEDED_BY_NATIVE | NEEDED_BY_LRU_GEN;
	for (const struct requirement *need = requirements; need->name; need++)
		if (need->scope & scope)
			report(doctor, need->name, need->scope, need->check(order.arch, &err),
			       &err);
	if (!(doctor->missing & NEEDED_BY_IMAGES))
		report(doctor, "the guest's kernel and image", NEEDED_BY_IMAGES,
		       images_prepare(&doctor->images, &order, &doctor->progress, &err), &err);
	if (interrupt_signal())
		return;
	if (doctor->missing & (NEEDED_BY_IMAGES | NEEDS_QEMU) || access("/dev/kvm", R_OK | W_OK))
		printf("-        " BOOT_TEST ": not tried, since something above is missing\n");
	else
		report(doctor, BOOT_TEST, NEEDED_BY_NATIVE, boot_guest(doctor, &err), &err);
}

static int conclude(const struct doctor *doctor)
{
	bool images = !(doctor->missing & (NEEDS_QEMU | NEEDED_BY_IMAGES));
	bool lab = images && *doctor->setup->order.lab_kernel;
	bool native = images && !(doctor->missing & NEEDED_BY_NATIVE);
	const struct arch *arch = doctor->setup->order.arch;
	struct error ignored;
	bool nested = lab && doctor->booted && arch->lab.nesting && !nesting_check(arch, &ignored);
	auto_free char *swap = plan_describe_swap(&doctor->setup->plan);

	printf("note     swap for --native: %s\n", swap);
	for (size_t i = 0; i < doctor->setup->plan.work.warnings.count; i++)
		printf("note     %s\n", doctor->setup->plan.work.warnings.items[i]);
	if (journal_exists())
		printf("note     a run is under way, or was killed; if so: sudo kvmpress restore\n");
	printf("\nkvmpress run           %s\n", lab ? "works here" : "does not work here");
	printf("kvmpress run --kvm     %s\n", nested ? "may work here" : "does not work here");
	printf("kvmpress run --native  %s\n", !native ? "does not work here" :
					      doctor->missing & NEEDED_BY_LRU_GEN ?
							"works here with --set host.lru_gen=n" :
							"works here");
	return lab || native ? STATUS_PASS : STATUS_SKIP;
}

static int diagnose(struct doctor *doctor, struct error *err)
{
	struct setup *setup = doctor->setup;
	auto_free char *plan = NULL;

	if (plan_make(&setup->plan, &setup->scenario, &setup->facts, err)) {
		json_set_text(doctor->report, "plan_error", err->text);
		return -1;
	}
	plan = plan_describe(&setup->plan, UNBUILT_GUEST);
	json_set_text(doctor->report, "plan", plan);
	progress_init(&doctor->progress);
	interrupt_catch();
	examine(doctor);
	images_free(&doctor->images);
	return interrupt_signal() ? STATUS_INTERRUPTED : conclude(doctor);
}

static int write_report(const struct doctor *doctor, struct error *err)
{
	auto_free char *text = NULL;

	json_set_text(doctor->report, "kvmpress", KVMPRESS_VERSION);
	host_report(doctor->report, &doctor->setup->facts);
	text = json_dumps(doctor->report, JSON_INDENT(1));
	if (output_write(DOCTOR_REPORT, xasprintf("%s\n", text), err))
		return -1;
	printf("\nwrote " DOCTOR_REPORT
	       "; it has the kernel's command line, so read it before you send it\n");
	return 0;
}

/* A host for which there is no plan is the very one that a report is for. */
static int run_doctor(struct arguments *arguments, struct error *err)
{
	auto_setup struct setup *setup = setup_load(&arguments->spec, err);
	auto_json json_t *report = json_object();
	struct doctor doctor = { setup, .report = report };
	int code;

	if (!setup || facts_read(&setup->facts, err))
		return -1;
	code = diagnose(&doctor, err);
	if (arguments->report && code != STATUS_INTERRUPTED && write_report(&doctor, err))
		return -1;
	return code;
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "Check this machine, and print how to fix anything that is missing",
	.example = "sudo kvmpress doctor",
	.flags = "set image report",
	.run = run_doctor,
};
