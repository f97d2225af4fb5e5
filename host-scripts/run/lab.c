// SPDX-License-Identifier: MIT
/* A run in the lab: the launcher in there does the work, and we show and keep what it relays. */
#include "vm/lab.h"

#include "common/clock.h"
#include "common/units.h"
#include "host/needs.h"
#include "plan/describe.h"
#include "plan/lab.h"
#include "plan/micro.h"
#include "plan/variants.h"
#include "result/output.h"
#include "run/run.h"

#define JOB "kvmpress"
/* After Ctrl-C, for the launcher inside to collect its figures and stop its guest. */
#define WIND_DOWN_SECONDS 45

struct lab_run {
	struct record *record;
	const struct plan *plan;
	const struct task *task;
	struct lab lab;
	struct text complaint; /* the inner launcher's stderr */
	bool finished, exited;
	uint64_t last_report, interrupted_at;
};

static void log_console(void *folder, const char *line)
{
	folder_append(folder, FILE_LAB_CONSOLE, line);
}

/* Adds what cannot be known from inside. */
static void describe_lab(struct lab_run *run)
{
	json_t *result = run->record->result.json, *host = json_child(result, "host");
	auto_strv struct strv argv = {};
	auto_free char *command = NULL;

	qemu_lab_command(&argv, run->plan, image_files(&run->lab.images.lab));
	command = strv_join(&argv);
	json_set_text(host, "runs_on", lab_uses_kvm(run->plan->scenario) ? "vm" : "emulator");
	json_object_set(host, "kernel_image", run->lab.images.lab.about);
	json_set_text(json_child(result, "lab"), "command", command);
}

static int get_ready(struct lab_run *run, const struct image_order *order, struct error *err)
{
	const struct arch *arch = run->plan->facts->arch;
	struct record *record = run->record;
	auto_free char *text = NULL;

	if (lab_check_fits(run->plan, err) || needs_check(run_needs(order), arch, err) ||
	    images_prepare(&run->lab.images, order, &record->progress, err))
		return -1;
	record_host(record, json_pack("{s:s, s:s}", "arch", arch->name, "kernel",
				      json_get_text(run->lab.images.lab.about, "release")));
	describe_lab(run);
	text = plan_describe_lab(run->plan, order->lab_kernel, image_files(&run->lab.images.lab));
	folder_append(&record->folder, FILE_PLAN, text);
	return record_save(record, false, err);
}

/* Sets @key to the command @line, with its program in @folder. */
static void add_moved(struct strv *argv, const char *key, const char *line, const char *folder)
{
	auto_strv struct strv words = {};
	auto_free char *program = NULL, *moved = NULL;
	struct error checked_already;

	strv_split(&words, line, &checked_already);
	if (!words.count)
		return;
	program = words.items[0];
	words.items[0] = xasprintf("%s%s", folder, basename(program));
	moved = strv_join(&words);
	strv_addf(argv, "--set=%s=%s", key, moved);
}

/* The variant is chosen and fitted already, and the lab has these files under other names. */
static void add_overrides(struct strv *argv, const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	const char *key;
	json_t *item;

	json_object_foreach(variant_chosen(scenario), key, item)
		strv_addf(argv, "--set=%s=%s", key, json_get_text(item, "value"));
	for (size_t i = 0; i < scenario->overrides.count; i++)
		strv_addf(argv, "--set=%s", scenario->overrides.items[i]);
	if (json_object_size(scenario->variants))
		strv_add(argv, "--set=scenario.variant=none");
	if (scenario_is_fitted(scenario))
		strv_add(argv, "--set=scenario.fit=no");
	if (*scenario->host.qemu)
		strv_addf(argv, "--set=host.qemu=%s", plan->places ? plan->facts->arch->qemu : "");
	if (*scenario->guest.disk)
		strv_add(argv, "--set=guest.disk=" LAB_DISK_DEVICE);
	add_moved(argv, "probe.command", scenario->probe.command, LAB_PROBE_FOLDER);
	for_each_written_phase(phase, scenario) {
		auto_free char *exec = xasprintf("phase.%s.exec", phase->name),
			       *folder = phase_program_path(phase, "");

		add_moved(argv, exec, phase->exec, folder);
	}
}

static void start_launcher(struct lab_run *run)
{
	const struct scenario *scenario = run->plan->scenario;
	auto_free char *name = xasprintf("/tmp/%s.ini", scenario->name);
	auto_json json_t *path = json_text(name);
	auto_strv struct strv argv = {};
	json_t *order;

	strv_concat(&argv, &run->task->command);
	if (!argv.count)
		strv_add_all(&argv, "kvmpress", "run", json_string_value(path));
	strv_add(&argv, "--native");
	add_overrides(&argv, run->plan);
	if (run->record->label)
		strv_addf(&argv, "--label=%s", run->record->label);
	order = lab_order_start(&run->lab, JOB, &argv, true);
	json_set_text(json_child(order, "files"), json_string_value(path), scenario->text);
	vm_send(&run->lab.vm, order);
	run->last_report = run->lab.vm.watched;
}

static int take_report(struct lab_run *run, const json_t *report, struct error *err)
{
	struct record *record = run->record;

	run->last_report = run->lab.vm.watched;
	if (progress_replay(&record->progress, report) || folder_replay(&record->folder, report) ||
	    output_replay(&record->folder, report))
		return folder_check(&record->folder, err);
	if (!result_adopt(&record->result, report))
		return error_set(err, STATUS_FAIL,
				 "the launcher in the lab sent a report that makes no sense");
	run->finished = json_get_bool(report, "finished");
	describe_lab(run);
	return record_save(record, false, err);
}

static int take_exit(struct lab_run *run, const json_t *exit, struct error *err)
{
	auto_free char *complaint = trim(text_steal(&run->complaint));

	run->exited = true;
	/* The signal may have come before it could catch any. */
	if (run->finished || run->interrupted_at)
		return 0;
	return error_set(err, json_object_get(exit, "code") ? STATUS_ERROR : STATUS_FAIL,
			 "the launcher in the lab %s%s%s%s", json_get_text(exit, "cause"),
			 json_get_bool(exit, "out_of_memory") ? " when the lab ran out of memory" :
								"",
			 *complaint ? ": " : "", complaint);
}

static int take_message(struct lab_run *run, struct error *err)
{
	auto_json json_t *message = NULL;

	if (vm_receive(&run->lab.vm, &message, err))
		return -1;
	if (message_is(message, "report"))
		return take_report(run, json_object_get(message, "report"), err);
	if (message_is(message, "stderr") && run->complaint.length < sizeof(err->text))
		text_addf(&run->complaint, "%s", json_get_text(message, "text"));
	return message_is(message, "exit") ? take_exit(run, message, err) : 0;
}

/* The lab's heartbeat goes on when the launcher in it is stuck in the kernel under test. */
static int check_patience(const struct lab_run *run, struct error *err)
{
	double patience = 2 * (double)run->plan->scenario->lab.timeout;

	if (run->interrupted_at && seconds_since(run->interrupted_at) > WIND_DOWN_SECONDS)
		return error_set(err, STATUS_INTERRUPTED,
				 "the run in the lab did not stop, so the lab was killed");
	if (vm_seconds_since(&run->lab.vm, run->last_report) <= patience)
		return 0;
	error_set(err, STATUS_FAIL,
		  "the lab is alive, but the launcher in it has been stuck for %s",
		  format_seconds(patience).s);
	return error_fix(err, "if it is only slow, raise lab.timeout");
}

static int follow(struct lab_run *run, struct error *err)
{
	start_launcher(run);
	while (!run->exited) {
		if (!take_message(run, err) && !check_patience(run, err))
			continue;
		if (err->status != STATUS_INTERRUPTED || run->interrupted_at)
			return -1;
		run->interrupted_at = clock_ns();
		progress_note(&run->record->progress,
			      "stopping; press Ctrl-C again to do without the last figures");
		vm_send(&run->lab.vm, vm_order("interrupt", JOB));
	}
	return 0;
}

/* QEMU can run a breakpoint that the kernel had only put in to patch its own text. */
static void spare_the_kernel(const struct lab_run *run, struct error *err)
{
	const struct strv *trace = &run->lab.vm.console.trace;

	if (!run->lab.emulated || run->plan->scenario->lab.cpus == 1 || !trace->count ||
	    !strstr(trace->items[0], "Oops: int3"))
		return;
	err->status = STATUS_ERROR;
	error_fix(
		err,
		"\"Oops: int3\" is a fault of the emulator with several CPUs: try again, or --set lab.cpus=1");
}

static void run_lab(struct lab_run *run)
{
	struct record *record = run->record;
	struct vm *vm = &run->lab.vm;
	struct error err;
	bool broke = false;

	vm->console = (struct console){ .log = log_console, .context = &record->folder };
	if (lab_boot(&run->lab, run->plan, &record->progress, &err) || follow(run, &err)) {
		if (err.status == STATUS_FAIL && !run->exited)
			lab_extract_trace(&run->lab);
		spare_the_kernel(run, &err);
		result_judge_error(&record->result, &err);
		broke = err.status != STATUS_INTERRUPTED;
	}
	if (vm_stop(vm, &err))
		result_judge_error(&record->result, &err);
	/* A kernel's lack shows on the console too, as a module that did not load. */
	if (broke || record->result.verdict == STATUS_SKIP)
		record_console(record, vm);
}

int run_in_lab(struct record *record, const struct plan *plan, const struct image_order *order,
	       const struct task *task, struct error *err)
{
	struct lab_run run = { .record = record, .plan = plan, .task = task };
	int result = get_ready(&run, order, err);

	if (!result)
		run_lab(&run);
	lab_free(&run.lab);
	text_free(&run.complaint);
	return result;
}
