// SPDX-License-Identifier: MIT
/*
 * Runs a script in the lab.
 *
 * usage: in-lab [--kernel KERNEL] [--set KEY=VALUE]... [--program FILE]... [--file FILE]... SCRIPT
 *
 * The script is for bash, and runs as root with busybox and kvmpress in its PATH, so that many
 * cases of --native can share one boot. Programs go to /bin and files to /. Its output and its exit
 * code become ours.
 *
 * With lab.init = systemd, it has the distribution's tools instead. If lab.qemu_args lets that lab
 * reboot, the script is started again after each boot.
 */
#include <getopt.h>

#include "launch/setup.h"
#include "machine/lab-machine.h"
#include "support/interrupt.h"
#include "support/paths.h"
#include "support/tool.h"

#define JOB "script"
/* For a swap file on a real file system. */
#define EXTRA_MODULES "crc32c_generic ext4"

struct session {
	struct run_spec spec;
	struct strv contents;
	struct setup *setup;
	struct images images;
	struct progress progress;
	struct machine lab;
};

static void add(struct session *session, const char *kind, const char *file, const char *folder)
{
	strv_add_all(&session->contents, kind, file);
	strv_addf(&session->contents, "%s%s", folder, basename(file));
}

static int add_installed(struct session *session, const char *program, struct error *err)
{
	auto_free char *path = tool_require(program, program, err);

	if (path)
		add(session, "--program", path, "bin/");
	return path ? 0 : -1;
}

static int add_smoke(struct session *session, struct error *err)
{
	auto_free char *path = path_of_own("scenarios/smoke.ini", err);

	if (path)
		add(session, "--file", path, "bin/scenarios/");
	return path ? 0 : -1;
}

static int parse(struct session *session, int argc, char **argv, struct error *err)
{
	static const struct option options[] = {
		{ "kernel", true, NULL, 'k' },
		{ "set", true, NULL, 's' },
		{ "program", true, NULL, 'p' },
		{ "file", true, NULL, 'f' },
		{},
	};
	int code;

	while ((code = getopt_long(argc, argv, "", options, NULL)) != -1 && code != '?') {
		if (code == 'k')
			session->spec.kernel = optarg;
		else if (code == 's')
			strv_add(&session->spec.overrides, optarg);
		else
			add(session, code == 'p' ? "--program" : "--file", optarg,
			    code == 'p' ? "bin/" : "");
	}
	if (code == '?' || optind != argc - 1)
		return error_usage(err, "give flags, then one script");
	strv_add_all(&session->contents, "--file", argv[optind], "script");
	return add_smoke(session, err)			   ?:
		       add_installed(session, "bash", err) ?:
							     add_installed(session, "busybox", err);
}

static void print_console(void *context, const char *line)
{
	struct machine *lab = context;

	fprintf(stderr, "console: %s", line);
	/* A panic ends it only if QEMU exits. */
	if (lab_has_systemd(lab->plan->scenario))
		replace_string(&lab->agent.console.fatal, NULL);
}

static int boot(struct session *session, struct error *err)
{
	struct setup *setup = session->setup = setup_load(&session->spec, err);
	const char *mishap;

	if (!setup || setup_plan(setup, err))
		return -1;
	setup->order.extra = &session->contents;
	setup->order.extra_modules = EXTRA_MODULES;
	machine_init(&session->lab, &lab_kind, LAB_NAME, &setup->plan, &session->images,
		     &session->progress);
	session->lab.agent.console = (struct console){ print_console, &session->lab };
	if (images_prepare(&session->images, &setup->order, &session->progress, err))
		return -1;
	return lab_boot(&session->lab, &mishap, err);
}

static int start_script(struct session *session, struct error *err)
{
	struct program_order order = { JOB };

	progress_end(&session->progress);
	if (lab_has_systemd(session->lab.plan->scenario))
		strv_add_all(&order.argv, "bash", "/script");
	else
		strv_add_all(&order.argv, "bash", "-c",
			     "busybox --install -s /bin && exec bash /script");
	return machine_start_job(&session->lab, &order, err);
}

static int follow_reboot(struct session *session, const struct event *event, struct error *err)
{
	return lab_kind.boot(&session->lab, event, err) ?:
		       session->lab.ready		? start_script(session, err) :
							  0;
}

static int run_script(struct session *session, struct error *err)
{
	auto_event struct event event = {};

	if (start_script(session, err))
		return -1;
	while (!agent_receive(&session->lab.agent, &event, err)) {
		if ((event.kind == EVENT_HELLO || event.kind == EVENT_READY) &&
		    follow_reboot(session, &event, err))
			return -1;
		if (event.kind == EVENT_STDOUT || event.kind == EVENT_STDERR)
			fputs(event.text, event.kind == EVENT_STDOUT ? stdout : stderr);
		fflush(stdout);
		/* A shutdown kills it. */
		if (event.kind == EVENT_EXIT &&
		    (event.code.known || !lab_has_systemd(session->lab.plan->scenario)))
			return event.code.known ?
				       (int)event.code.value :
				       error_set(err, STATUS_FAIL, "the script %s", event.cause);
	}
	if (err->status == STATUS_FAIL)
		lab_extract_trace(&session->lab);
	return -1;
}

int main(int argc, char **argv)
{
	static struct session session = { .spec.task = &phases_task };
	struct error err;
	int code;

	progress_init(&session.progress);
	interrupt_catch();
	code = parse(&session, argc, argv, &err) ?:
		       boot(&session, &err)	 ?:
						   run_script(&session, &err);
	if (code < 0) {
		error_print(&err);
		code = err.status;
	}
	agent_stop(&session.lab.agent, &err);
	return code;
}
