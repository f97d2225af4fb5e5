// SPDX-License-Identifier: MIT
/* Decides in each boot what became of the last one, and which kernel comes next. */
#include "campaign/ab-kexec.h"

#include <linux/magic.h>
#include <sys/statfs.h>
#include <sys/utsname.h>

#include "campaign/resume.h"
#include "common/file.h"
#include "kernel/installed.h"
#include "kernelfs/requirements.h"
#include "launch/setup.h"
#include "result/folder.h"
#include "support/interrupt.h"

struct journey {
	struct schedule *schedule;
	struct kexec_state state;
	boot_list kernels;	     /* in the order of --kernel */
	bool testing;		     /* this boot is of a kernel under test */
	const struct run_spec *next; /* the run that needs another boot */
};

static const struct boot_entry *kernel_of(const struct journey *journey,
					  const struct run_spec *spec)
{
	size_t i = 0;

	while (!streq(journey->schedule->order->kernels.items[i], spec->kernel))
		i++;
	return journey->kernels.items[i];
}

static int check_lasts(const char *what, const char *path, struct error *err)
{
	auto_free char *real = realpath(path, NULL);
	struct statfs system;

	if (!real || (!statfs(real, &system) && system.f_type != TMPFS_MAGIC &&
		      !streq(real, "/tmp") && !skip_prefix(real, "/tmp/")))
		return 0;
	error_usage(err, "--kexec: %s, %s, would not outlast a boot", what, real);
	return error_fix(err, "use a folder on a disk, outside /tmp");
}

static int check_places(const struct schedule *schedule, struct error *err)
{
	strv_for_each(kernel, &schedule->order->kernels)
		if (check_lasts("a kernel", kernel, err))
			return -1;
	return check_lasts("the current folder", ".", err) ||
			       check_lasts("kvmpress itself", "/proc/self/exe", err) ||
			       check_lasts("the scenario", schedule->base->scenario ?: "", err) ?
		       -1 :
		       0;
}

int schedule_check_kexec(const struct schedule *schedule, struct error *err)
{
	auto_free char *cmdline = file_read(AT_FDCWD, "/proc/cmdline");
	const struct arch *arch = host_arch(err);
	boot_list kernels = {};
	int result = !arch ||
		     installed_list(&kernels, &schedule->order->kernels, arch, cmdline ?: "", err);

	installed_free(&kernels);
	return result || check_places(schedule, err) ? -1 : kexec_check(err);
}

/* While the user is still there to see an error, and the network is up. */
static int prepare_images(const struct schedule *schedule, struct error *err)
{
	struct progress progress;
	int result = 0;

	progress_init(&progress);
	for (size_t i = 0; !result && i < schedule->round; i++) {
		auto_setup struct setup *setup =
			setup_load(&schedule->batch.runs.items[i]->spec, err);
		struct images images = {};

		result = setup ? images_prepare(&images, &setup->order, &progress, err) : -1;
		images_free(&images);
	}
	progress_end(&progress);
	return result;
}

static int begin(struct journey *journey, const char *folder, struct error *err)
{
	const struct schedule *schedule = journey->schedule;
	struct kexec_state *state = &journey->state;
	auto_free char *log = xasprintf("%s/" KEXEC_LOG, folder);
	auto_strv struct strv more = {};

	if (journey->testing) {
		error_usage(err, "--kexec: the running kernel is left from an earlier comparison");
		return error_fix(err, "reboot first");
	}
	if (check_lasts("-o", folder, err) || prepare_images(schedule, err))
		return -1;
	state->folder = xstrdup(folder);
	state->cmdline = file_read(AT_FDCWD, "/proc/cmdline") ?: xstrdup("");
	installed_running(&state->home, host_arch(err), state->cmdline);
	if (!schedule->base->output)
		strv_add_all(&more, "-o", schedule->batch.root);
	fprintf(stderr, "after each boot, the output goes on in %s\n", log);
	return kexec_state_save(state, err) ?: kexec_install(&more, log, err);
}

/* What the run had written is moved aside, and stays. */
static int record_loss(const struct journey *journey, const struct run_spec *spec,
		       struct error *err)
{
	const struct kexec_state *state = &journey->state;
	struct folder folder;
	struct result *result = &folder.record.result;
	bool done;
	int broke;

	if (resume_find(spec->output, NULL, &done, err) || done)
		return done ? 0 : -1;
	broke = folder_init(&folder, spec->output, err);
	replace_string(&result->label, spec->label);
	replace_string(&result->sweep, spec->sweep);
	result_set_host(result, json_pack("{s:o}", "kernel", json_text(state->release)));
	verdict_add(
		&result->verdict, STATUS_FAIL,
		"%s panicked or hung %s, and the machine was reset\n  see its console, /var/lib/systemd/pstore or journalctl --boot=-1",
		state->release, state->started ? "during the run" : "while booting");
	fprintf(stderr, "%s: %s\n", spec->output, result->verdict.reasons.items[0]);
	result->finished = true;
	broke = broke ?: record_save(&folder.record, err);
	folder_free(&folder);
	return broke;
}

/*
 * A run is pending, and this is not its boot. If its kernel never came up, the one before may have
 * died on its way out. So unless that was the original, the run gets another boot from here.
 */
static int settle_lost_run(struct journey *journey, struct error *err)
{
	struct kexec_state *state = &journey->state;

	list_for_each(run, &journey->schedule->batch.runs)
		if (streq(run->spec.output, state->run) && (state->started || state->from_home) &&
		    record_loss(journey, &run->spec, err))
			return -1;
	replace_string(&state->run, NULL);
	return kexec_state_save(state, err);
}

static int resume(struct journey *journey, const char *folder, struct error *err)
{
	struct kexec_state *state = &journey->state;
	struct utsname name;

	if (kexec_state_load(state, err))
		return -1;
	if (!streq(state->folder, folder)) {
		error_usage(err, "--kexec: the comparison in %s has not ended", state->folder);
		return error_fix(err, "wait for it, or give it up: sudo kvmpress restore");
	}
	uname(&name);
	fprintf(stderr, "\nbooted %s\n", name.release);
	if (!journey->testing && state->ending && !streq(name.release, state->home.release))
		fprintf(stderr,
			"kvmpress: warning: the boot loader has chosen that, and not the original %s\n",
			state->home.release);
	return state->run && (!journey->testing || state->started) ? settle_lost_run(journey, err) :
								     0;
}

static int run_or_stop(void *context, const struct run_spec *spec, struct result *result,
		       struct error *err)
{
	struct journey *journey = context;
	struct kexec_state *state = &journey->state;
	enum status code;

	if (!state->run || !streq(state->run, spec->output)) {
		journey->next = spec;
		return error_set(err, STATUS_ERROR, "%s needs a boot of its own", spec->output);
	}
	state->started = true;
	if (kexec_state_save(state, err))
		return -1;
	code = batch_run_child(spec, result);
	replace_string(&state->run, NULL);
	return kexec_state_save(state, err) ?: (int)code;
}

/* If the kernel under test cannot load the next one, the original gets to try. */
static int boot_next(struct journey *journey, struct error *err)
{
	const struct boot_entry *kernel = kernel_of(journey, journey->next);
	struct kexec_state *state = &journey->state;

	fprintf(stderr, "booting %s\n", kernel->image);
	if (kexec_prepare(kernel, state->cmdline, true, err)) {
		if (!journey->testing)
			return -1;
		error_print(err);
		return kexec_leave(false, err);
	}
	replace_string(&state->run, journey->next->output);
	replace_string(&state->release, kernel->release);
	state->from_home = !journey->testing;
	state->started = false;
	return kexec_state_save(state, err) ?: kexec_leave(true, err);
}

static int go_home(struct journey *journey, int code, struct error *err)
{
	struct kexec_state *state = &journey->state;

	if (code < 0)
		error_print(err);
	state->ending = true;
	state->code = code < 0 ? err->status : code;
	fprintf(stderr, "going back to %s\n", state->home.release);
	if (kexec_state_save(state, err))
		return -1;
	return kexec_leave(
		state->home.image && !kexec_prepare(&state->home, state->cmdline, false, err), err);
}

static int go_on(struct journey *journey, void (*ended)(const struct result *result),
		 struct error *err)
{
	struct schedule *schedule = journey->schedule;

	if (journey->state.ending)
		return (int)journey->state.code;
	if (installed_list(&journey->kernels, &schedule->order->kernels, host_arch(err),
			   journey->state.cmdline, err))
		return -1;
	return schedule_run_with(schedule, &(struct runner){ run_or_stop, journey, ended }, err);
}

/* Ctrl-C, or a shutdown that is not ours, ends the comparison where it is. */
static int travel(struct journey *journey, void (*ended)(const struct result *result),
		  bool *rebooting, struct error *err)
{
	int code = go_on(journey, ended, err);
	struct error later;

	if (!interrupt_signal() && (journey->next || journey->testing)) {
		code = journey->next ? boot_next(journey, err) : go_home(journey, code, err);
		*rebooting = err->status == STATUS_INTERRUPTED;
		/* Under test, our failure resets the machine; the original kernel takes over. */
		if (*rebooting || journey->testing)
			return *rebooting ? STATUS_INTERRUPTED : code;
	}
	return kexec_cancel(code < 0 ? &later : err) ?: code;
}

int schedule_run_by_kexec(struct schedule *schedule, void (*ended)(const struct result *result),
			  bool *rebooting, struct error *err)
{
	struct journey journey = { schedule, .testing = kexec_is_test_boot() };
	auto_close int lock = requirements_check(NEEDED_BY_HOST, host_arch(err), err) ?:
				      schedule_open(schedule, err);
	auto_free char *folder = lock < 0 ? NULL : realpath(schedule->batch.root, NULL);
	int code = -1;

	if (folder && !(kexec_is_pending() ? resume : begin)(&journey, folder, err))
		code = travel(&journey, ended, rebooting, err);
	installed_free(&journey.kernels);
	kexec_state_free(&journey.state);
	return code;
}
