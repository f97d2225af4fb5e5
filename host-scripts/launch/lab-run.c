// SPDX-License-Identifier: MIT
/* Boots the lab, hands the run to a launcher inside it, and watches both until they end. */
#include "launch/lab-run.h"

#include "kernel/symbols.h"
#include "kernelfs/requirements.h"
#include "launch/debugger.h"
#include "launch/explain.h"
#include "launch/relay.h"
#include "launch/shell-terminal.h"
#include "machine/lab-machine.h"
#include "plan/lab-plan.h"
#include "plan/plan-text.h"
#include "scenario/user-programs.h"
#include "scenario/variants.h"
#include "support/tool.h"

#define JOB "kvmpress"
#define SPEC_FILE "/tmp/run.json"
/* After Ctrl-C, for the launcher inside to collect its metrics and stop its guests. */
#define WIND_DOWN_SECONDS 45
#define LIST_BYTES_A_SECOND 250000

struct lab_run {
	const struct setup *setup;
	struct record *record;
	struct images images;
	struct machine lab;
	struct terminal terminal;
	char *debugger;	       /* its socket, or NULL */
	char *spec;	       /* the inner launcher's, as JSON */
	json_t *qemu;	       /* describes the one that runs the lab */
	struct text complaint; /* its stderr */
	bool finished, exited;
	uint64_t last_report, interrupted_at;
};

/* The variant is chosen and fitted already, and the lab has the user's files under other names. */
static void add_overrides(struct strv *overrides, const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	const struct variant *variant = variant_chosen(scenario);
	auto_programs user_program_list programs = {};

	for (size_t i = 0; variant && i < variant->settings.count; i++)
		strv_addf(overrides, "%s=%s", variant->settings.items[i]->key,
			  variant->settings.items[i]->value);
	strv_concat(overrides, &scenario->overrides);
	if (scenario->variants.count)
		strv_add(overrides, "scenario.variant=none");
	if (scenario_is_fitted(scenario))
		strv_add(overrides, "scenario.fit=no");
	if (*scenario->host.qemu)
		strv_addf(overrides, "host.qemu=%s", plan->places ? plan->facts->arch->qemu : "");
	if (*scenario->guest.disk)
		strv_add(overrides, "guest.disk=" LAB_DISK_DEVICE);
	user_programs_list(&programs, scenario);
	list_for_each(program, &programs) {
		auto_free char *line = NULL;

		replace_string(user_program_name(program), program->packed);
		line = strv_join(&program->argv);
		strv_addf(overrides, "%s=%s", program->key, line);
	}
}

static char *write_inner_spec(const struct setup *setup, const char *label)
{
	auto_free char *file = xasprintf("%s.ini", setup->scenario.name);
	struct run_spec inner = {
		.scenario = file,
		.text = setup->scenario.text,
		/* For a scenario of the user's, it is among the overrides. */
		.duration = setup->spec->task->scenario ? setup->spec->duration : NULL,
		.label = label,
		.tier = setup->spec->tier,
		.seed = setup->spec->seed,
		.steps = setup->spec->steps,
		.shrink = setup->spec->shrink,
		.only = setup->spec->only,
		.command = setup->spec->command,
		.counters = setup->spec->counters,
		.term = setup->spec->term,
		.native = true,
		.fail_if_skipped = setup->spec->fail_if_skipped,
		.fail_if_mendable = setup->spec->fail_if_mendable,
		.own_boot = true,
	};
	auto_json json_t *json = NULL;

	add_overrides(&inner.overrides, &setup->plan);
	json = schema_write(&spec_schema, &inner);
	strv_free(&inner.overrides);
	return json_dumps(json, 0);
}

/* Adds what cannot be known from inside. */
static int save(struct lab_run *run, struct error *err)
{
	struct result *result = &run->record->result;
	auto_strv struct strv argv = {};
	auto_free char *command = NULL;

	qemu_lab_command(&argv, &run->setup->plan, image_files(&run->images.lab));
	command = strv_join(&argv);
	json_set_text(result->host, "runs_on",
		      run->setup->plan.facts->runs_on == RUNS_ON_VM ? "vm" : "emulator");
	json_object_set(result->host, "kernel_image", run->images.lab.about);
	json_decref(result->lab);
	result->lab = json_pack("{s:o, s:O}", "command", json_text(command), "qemu", run->qemu);
	return record_save(run->record, err);
}

static int prepare_debugger(struct lab_run *run, struct error *err)
{
	struct image *image = &run->images.lab;
	struct progress *progress = &run->record->progress;
	auto_free char *vmlinux = symbols_find(image->tree, json_get_text(image->about, "release"));
	auto_free char *command = NULL;

	image->debugger = run->debugger = debugger_make_socket(err);
	if (!run->debugger)
		return -1;
	command = debugger_command(run->setup->order.arch, run->debugger, vmlinux);
	if (!vmlinux)
		progress_note(
			progress,
			"this kernel comes without a vmlinux, so gdb will have no symbols; use a build tree");
	progress_note(progress, "the lab waits for a debugger: %s", command);
	return 0;
}

static void describe_qemu(struct lab_run *run)
{
	auto_free char *version = tool_ask(run->images.lab.qemu, "--version");

	run->qemu = json_object();
	json_set_text(run->qemu, "name", run->setup->order.emulator.name);
	json_set_text(run->qemu, "version", version);
}

static int get_ready(struct lab_run *run, struct error *err)
{
	const struct image_order *order = &run->setup->order;
	const struct plan *plan = &run->setup->plan;
	struct record *record = run->record;
	auto_free char *text = NULL;

	run->spec = write_inner_spec(run->setup, record->result.label);
	if (lab_check_fits(plan, err) ||
	    requirements_check(images_requirements(order), order->arch, err) ||
	    images_prepare(&run->images, order, &record->progress, err) ||
	    (run->setup->spec->gdb && prepare_debugger(run, err)))
		return -1;
	describe_qemu(run);
	result_set_host(&record->result,
			json_pack("{s:s, s:s}", "arch", order->arch->name, "kernel",
				  json_get_text(run->images.lab.about, "release")));
	text = plan_describe_lab(plan, order->lab_kernel, image_files(&run->images.lab));
	record_append(record, FILE_PLAN, text);
	return save(run, err);
}

static int start_launcher(struct lab_run *run, struct error *err)
{
	struct program_order order = { JOB, .reports = true };

	strv_add_all(&order.argv, "kvmpress", LAB_COMMAND, run->setup->spec->task->name, SPEC_FILE);
	strv_add_all(&order.files, SPEC_FILE, run->spec);
	run->last_report = run->lab.agent.watched;
	return machine_start_job(&run->lab, &order, err);
}

static int take_report(struct lab_run *run, const json_t *report, struct error *err)
{
	bool new_result, taken = false;

	run->last_report = run->lab.agent.watched;
	if (run->setup->spec->task->interactive &&
	    terminal_take(&run->terminal, report, &taken, err))
		return -1;
	if (taken)
		return 0;
	if (relay_replay(run->record, report, &new_result, err))
		return -1;
	if (!new_result)
		return 0;
	/* Ours is not finished before the lab is gone. */
	run->finished = run->record->result.finished;
	run->record->result.finished = false;
	return save(run, err);
}

static int take_exit(struct lab_run *run, const struct event *exit, struct error *err)
{
	auto_free char *complaint = trim(text_steal(&run->complaint));

	run->exited = true;
	/* The signal may have come before it could catch any. */
	if (run->finished || run->interrupted_at)
		return 0;
	return error_set(err, exit->code.known ? STATUS_ERROR : STATUS_FAIL,
			 "the launcher in the lab %s%s%s%s", exit->cause,
			 exit->out_of_memory ? " when the lab ran out of memory" : "",
			 *complaint ? ": " : "", complaint);
}

static int take_event(struct lab_run *run, struct error *err)
{
	auto_event struct event event = {};

	terminal_forward(&run->terminal);
	if (agent_receive(&run->lab.agent, &event, err))
		return -1;
	if (event.kind == EVENT_REPORT)
		return take_report(run, event.report, err);
	if (event.kind == EVENT_STDERR && run->complaint.length < sizeof(err->text))
		text_addf(&run->complaint, "%s", event.text);
	return event.kind == EVENT_EXIT ? take_exit(run, &event, err) : 0;
}

/* The lab's heartbeat goes on when the launcher in it is stuck in the kernel under test. */
static int check_patience(const struct lab_run *run, struct error *err)
{
	/* It is also silent while it reads, draws or simulates a long list of accesses. */
	double patience = 2 * (double)run->setup->scenario.lab.timeout +
			  (double)run->setup->plan.work.lists / LIST_BYTES_A_SECOND;

	if (run->interrupted_at && seconds_since(run->interrupted_at) > WIND_DOWN_SECONDS)
		return error_set(err, STATUS_INTERRUPTED,
				 "the run in the lab did not stop, so the lab was killed");
	if (run->debugger || agent_seconds_since(&run->lab.agent, run->last_report) <= patience)
		return 0;
	error_set(err, STATUS_FAIL,
		  "the lab is alive, but the launcher in it has been stuck for %s",
		  format_seconds(patience).s);
	return error_fix(err, "if it is only slow, raise lab.timeout");
}

static int follow(struct lab_run *run, struct error *err)
{
	while (!run->exited) {
		if (!take_event(run, err) && !check_patience(run, err))
			continue;
		if (err->status != STATUS_INTERRUPTED || run->interrupted_at)
			return -1;
		run->interrupted_at = clock_ns();
		progress_note(&run->record->progress,
			      "stopping; press Ctrl-C again to do without the last metrics");
		agent_order_job(&run->lab.agent, "interrupt", JOB);
	}
	return 0;
}

static void log_console(void *context, const char *line)
{
	struct lab_run *run = context;

	record_append(run->record, "console-lab.log", line);
	if (run->lab.agent.console.in_dump)
		record_append(run->record, FILE_CRASH_TRACE, line);
}

static void run_lab(struct lab_run *run)
{
	struct result *result = &run->record->result;
	struct machine *lab = &run->lab;
	const char *mishap;
	bool broke = false;
	struct error err;

	machine_init(lab, &lab_kind, LAB_NAME, &run->setup->plan, &run->images,
		     &run->record->progress);
	lab->agent.console = (struct console){ .log = log_console, .context = run };
	run->terminal = (struct terminal){ &lab->agent, JOB, run->record };
	if (lab_boot(lab, &mishap, &err) || start_launcher(run, &err) || follow(run, &err)) {
		if (err.status == STATUS_FAIL && !run->exited)
			lab_extract_trace(lab);
		lab_blame_emulator(lab, &err);
		verdict_add_error(&result->verdict, &err);
		broke = err.status != STATUS_INTERRUPTED;
	}
	/* Only now, since each result from the lab replaces ours. */
	if (mishap)
		record_warning(run->record, "the lab's first boot %s; see console-lab.log", mishap);
	if (terminal_close(&run->terminal, &err))
		verdict_add_error(&result->verdict, &err);
	if (agent_stop(&lab->agent, &err))
		verdict_add_error(&result->verdict, &err);
	/* What a kernel lacks shows on the console too, as a module that did not load. */
	if (broke || result->verdict.status == STATUS_SKIP)
		console_keep(&lab->agent.console, result, lab->name);
	if (lab->agent.console.dumped)
		progress_note(&run->record->progress,
			      "the end of the trace is in " FILE_CRASH_TRACE);
	agent_free(&lab->agent);
	explain_traces(run->record, run->images.lab.tree);
}

int run_in_lab(const struct setup *setup, struct record *record, struct error *err)
{
	struct lab_run run = { setup, record };
	int result = get_ready(&run, err);

	if (!result)
		run_lab(&run);
	debugger_remove_socket(run.debugger);
	images_free(&run.images);
	text_free(&run.complaint);
	json_decref(run.qemu);
	free(run.spec);
	return result;
}
