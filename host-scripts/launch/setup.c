// SPDX-License-Identifier: MIT
/* Checks a run specification, and plans it for this machine, the lab or the published host. */
#include "launch/setup.h"

#include "kernel/kernel.h"
#include "launch/named-files.h"
#include "plan/fit.h"
#include "plan/lab-plan.h"
#include "plan/plan-text.h"
#include "plan/published.h"
#include "scenario/parse.h"

static int choose_arch(struct setup *setup, struct error *err)
{
	const struct arch *bundled = setup->bundle.arch, *arch;
	const struct run_spec *spec = setup->spec;

	arch = bundled && !spec->arch && !spec->native ? bundled : arch_choose(spec->arch, err);
	setup->order.arch = arch;
	if (!arch)
		return -1;
	if (bundled && bundled != arch)
		return error_usage(err, "--image: it is for %s, and this run is on %s",
				   bundled->name, arch->name);
	if (spec->native || !lab_uses_kvm(&setup->scenario) ||
	    (arch == host_arch(err) && !arch->lab.real_board))
		return 0;
	error_usage(err, "KVM cannot run a lab of %s on this machine; use tcg", arch->name);
	return scenario_blame(&setup->scenario, "lab.accel", err);
}

static int use_bundle(struct setup *setup, struct error *err)
{
	const char *kernel = json_text_at(setup->bundle.manifest, "guest/name");
	const struct run_spec *spec = setup->spec;
	struct scenario *scenario = &setup->scenario;

	if ((spec->kernel && !spec->native) || spec->export_to)
		return bundle_refuse(spec->kernel ? "--kernel" : "--export", err);
	if (!spec->native && *scenario->host.qemu)
		return bundle_refuse("host.qemu, in the lab,", err);
	if (!spec->native && lab_has_systemd(scenario))
		return bundle_refuse("lab.init", err);
	if (!spec->native)
		setup->order.lab_kernel = json_text_at(setup->bundle.manifest, "lab/name");
	if (!scenario_has_linux_guests(scenario) || streq(scenario->guest.kernel, kernel))
		return 0;
	if (scenario_sets(scenario, "guest.kernel"))
		return bundle_refuse("guest.kernel", err);
	return scenario_change(scenario, "guest.kernel", kernel, "--image", err);
}

static int check_kernels(const struct setup *setup, struct error *err)
{
	const struct image_order *order = &setup->order;

	if (order->lab_kernel && kernel_check(order->lab_kernel, order->arch, err))
		return error_wrap(err, "--kernel");
	if (kernel_check(setup->scenario.guest.kernel, order->arch, err))
		return scenario_blame(&setup->scenario, "guest.kernel", err);
	return 0;
}

static int load(struct setup *setup, struct error *err)
{
	const struct run_spec *spec = setup->spec;
	const char *bundle = spec->image ?: getenv(BUNDLE_VARIABLE) ?: "";
	struct image_order *order = &setup->order;

	order->scenario = &setup->scenario;
	order->export_to = spec->export_to;
	order->lab_kernel = spec->native ? NULL : spec->kernel ?: default_kernel();
	order->extra = &spec->lab_files;
	order->shell = spec->task->interactive;
	order->bundle = *bundle ? &setup->bundle : NULL;
	if (spec_read_scenario(spec, &setup->scenario, err))
		return -1;
	if (*bundle && bundle_open(&setup->bundle, bundle, err))
		return error_wrap(err, "--image: %s", bundle);
	if (named_files_check(&setup->scenario, order->bundle, spec->native, err) ||
	    choose_arch(setup, err) ||
	    (*bundle ? use_bundle(setup, err) : check_kernels(setup, err)))
		return -1;
	if (spec->task->prepare && spec->task->prepare(spec, &setup->scenario, &setup->checks, err))
		return -1;
	return spec->native ? 0 :
			      emulator_choose(&order->emulator, &setup->scenario, order->arch, err);
}

struct setup *setup_load(const struct run_spec *spec, struct error *err)
{
	struct setup *setup = xcalloc(1, sizeof(*setup));

	setup->spec = spec;
	if (load(setup, err))
		setup_free(&setup);
	return setup;
}

void setup_free(struct setup **setup)
{
	if (!*setup)
		return;
	plan_free(&(*setup)->plan);
	bundle_free(&(*setup)->bundle);
	strv_free(&(*setup)->checks);
	scenario_free(&(*setup)->scenario);
	free(*setup);
	*setup = NULL;
}

static int read_facts(struct setup *setup, struct error *err)
{
	if (!setup->known)
		return facts_read(&setup->facts, err);
	setup->facts = *setup->known;
	return 0;
}

int setup_plan(struct setup *setup, struct error *err)
{
	struct scenario *scenario = &setup->scenario;
	const struct arch *arch = setup->order.arch;
	const struct task *task = setup->spec->task;
	bool native = setup->spec->native;
	unsigned int qemu = setup->order.emulator.version;

	if ((native ? read_facts(setup, err) :
		      lab_facts(&setup->facts, scenario, arch, qemu, err)) ||
	    (scenario_is_fitted(scenario) && scenario_fit(scenario, &setup->facts, err)) ||
	    (task->fit && task->fit(scenario, &setup->facts, err)))
		return -1;
	if (!native)
		return plan_make_for_lab(&setup->plan, scenario, arch, qemu, &setup->facts, err);
	if (plan_make(&setup->plan, scenario, &setup->facts, err))
		return -1;
	list_for_each(it, &scenario->settings)
		if (!setup->spec->own_boot && skip_prefix(it->key, "lab.") &&
		    scenario_overrides(scenario, it->key))
			strv_addf(
				&setup->plan.work.warnings,
				"%s changes only the lab, and --native uses this machine as it was booted",
				it->key);
	return 0;
}

/* At its full size, a published experiment makes sense only on a machine like its own. */
static char *plan_as_published(struct setup *setup, struct error *err)
{
	auto_free char *mismatch =
		read_facts(setup, err) ? xstrdup(err->text) : published_mismatch(&setup->facts);

	if (mismatch)
		published_facts(&setup->facts);
	if (plan_make(&setup->plan, &setup->scenario, &setup->facts, err))
		return NULL;
	return mismatch ? plan_describe_facts("the published host's, as stored, for --native",
					      mismatch) :
			  plan_describe_facts("this machine's, for --native",
					      "it matches the published host");
}

static char *plan_as_asked(struct setup *setup, struct error *err)
{
	if (setup_plan(setup, err))
		return NULL;
	if (setup->spec->native)
		return plan_describe_facts("this machine's", NULL);
	return plan_describe_lab(&setup->plan, setup->order.lab_kernel,
				 (struct boot_files){ "LAB_KERNEL", "LAB_IMAGE",
						      .qemu = setup->order.emulator.name });
}

/* The images get stand-in names, since their own depend on contents that may need a download. */
char *setup_describe(struct setup *setup, struct error *err)
{
	bool full_size =
		scenario_is_published(&setup->scenario) && !scenario_is_fitted(&setup->scenario);
	auto_free char *where = (full_size ? plan_as_published : plan_as_asked)(setup, err),
		       *plan = NULL;
	struct text out = {};

	if (!where)
		return NULL;
	plan = plan_describe(&setup->plan, UNBUILT_GUEST);
	text_addf(&out, "%s%s", where, plan);
	if (setup->spec->native && setup->spec->kernel)
		text_addf(&out, "%-12s%s\n", "kexec", setup->spec->kernel);
	strv_for_each(name, &setup->checks)
		text_addf(&out, "%-12s%s\n", "check", name);
	return text_steal(&out);
}
