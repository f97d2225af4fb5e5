// SPDX-License-Identifier: MIT

#include "cli/command.h"
#include "vm/kernel.h"

static int choose_arch(struct input *input, const char *name, struct error *err)
{
	const struct arch *bundled = input->bundle.arch;

	input->order.arch = name		      ? arch_find(name) :
			    bundled && !input->native ? bundled :
							host_arch(err);
	if (!input->order.arch)
		return name ? error_usage(err,
					  "--arch: \"%s\" is not supported (try " ARCH_NAMES ")",
					  name) :
			      -1;
	if (bundled && bundled != input->order.arch)
		return error_usage(err, "--image: it is for %s, and this run is on %s",
				   bundled->name, input->order.arch->name);
	return 0;
}

static const char *bundled_kernel(const struct bundle *bundle, const char *whose)
{
	return json_get_text(json_object_get(bundle->manifest, whose), "name");
}

static int use_bundle(struct input *input, const struct arguments *arguments, struct error *err)
{
	struct scenario *scenario = &input->scenario;
	const char *kernel = bundled_kernel(&input->bundle, "guest");

	input->order.bundle = &input->bundle;
	if (arguments->kernels.count || arguments->export_to)
		return bundle_refuse(arguments->kernels.count ? "--kernel" : "--export", err);
	if (!input->native && *scenario->host.qemu)
		return bundle_refuse("host.qemu, in the lab,", err);
	if (!input->native && *scenario->probe.command) {
		error_usage(err, "the lab of --image is ready-made, and cannot take in a program");
		return scenario_blame(scenario, "probe.command", err);
	}
	if (!input->native)
		input->order.lab_kernel = bundled_kernel(&input->bundle, "lab");
	if (!scenario->guest.count || streq(scenario->guest.kernel, kernel))
		return 0;
	if (json_object_get(scenario->values, "guest.kernel"))
		return bundle_refuse("guest.kernel", err);
	return scenario_change(scenario, "guest.kernel", kernel, "--image", err);
}

static int check_kernels(const struct input *input, struct error *err)
{
	const struct image_order *order = &input->order;

	if (order->lab_kernel && kernel_check(order->lab_kernel, order->arch, err))
		return error_wrap(err, "--kernel");
	if (kernel_check(input->scenario.guest.kernel, order->arch, err))
		return scenario_blame(&input->scenario, "guest.kernel", err);
	return 0;
}

static int check_accel(const struct input *input, struct error *err)
{
	const struct arch *arch = input->order.arch;

	if (input->native || !lab_uses_kvm(&input->scenario) ||
	    (arch == host_arch(err) && !arch->lab.real_board))
		return 0;
	error_usage(err, "KVM cannot run a lab of %s on this machine; use tcg", arch->name);
	return scenario_blame(&input->scenario, "lab.accel", err);
}

int input_load(struct input *input, const struct arguments *arguments,
	       const struct built_in *built_in, struct error *err)
{
	const char *bundle = arguments->image ?: getenv(BUNDLE_VARIABLE);

	*input = (struct input){ .native = arguments->given & OPTION_NATIVE };
	input->order.scenario = &input->scenario;
	input->order.export_to = arguments->export_to;
	input->order.lab_kernel = input->native			  ? NULL :
				  strv_first(&arguments->kernels) ?:
								    DEFAULT_KERNEL;
	if (input_read_scenario(&input->scenario, arguments, built_in, err) ||
	    input_check_files(&input->scenario, err))
		return -1;
	if (bundle && *bundle && bundle_open(&input->bundle, bundle, err))
		return error_wrap(err, "--image: %s", bundle);
	if (choose_arch(input, arguments->arch, err) || check_accel(input, err) ||
	    input_check_programs(input, err))
		return -1;
	return input->bundle.folder ? use_bundle(input, arguments, err) : check_kernels(input, err);
}

void input_free(struct input *input)
{
	bundle_free(&input->bundle);
	scenario_free(&input->scenario);
}
