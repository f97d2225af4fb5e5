// SPDX-License-Identifier: MIT
/*
 * Runs a script as root in a lab with systemd, for the two things that kvmpress shell cannot do
 * there. It leaves the host unprepared, so that every scope of kvmpress's is the script's. And if
 * lab.qemu_args lets the lab reboot, it starts the script again after each boot.
 *
 * usage: in-systemd-lab [--set KEY=VALUE]... [--copy-in FILE]... -- COMMAND...
 */
#include <getopt.h>

#include "image/copy-in.h"
#include "launch/setup.h"
#include "launch/shell.h"
#include "machine/lab-machine.h"
#include "support/interrupt.h"

#define JOB "script"

struct session {
	struct run_spec spec;
	struct strv copied;
	struct setup *setup;
	struct images images;
	struct progress progress;
	struct machine lab;
};

static int parse(struct session *session, int argc, char **argv, struct error *err)
{
	static const struct option options[] = {
		{ "set", true, NULL, 's' },
		{ "copy-in", true, NULL, 'c' },
		{},
	};
	int code;

	while ((code = getopt_long(argc, argv, "", options, NULL)) != -1 && code != '?')
		strv_add(code == 's' ? &session->spec.overrides : &session->copied, optarg);
	if (code == '?' || optind == argc)
		return error_usage(err, "give flags, then a command");
	strv_extend(&session->spec.command, (const char *const *)argv + optind);
	return copy_in(&session->spec.lab_files, &session->copied, SHELL_IN, 0, err);
}

static void print_console(void *context, const char *line)
{
	struct machine *lab = context;

	fprintf(stderr, "console: %s", line);
	/* A panic ends it only if QEMU exits. */
	replace_string(&lab->agent.console.fatal, NULL);
}

static int boot(struct session *session, struct error *err)
{
	struct setup *setup = session->setup = setup_load(&session->spec, err);
	const char *mishap;

	if (!setup || setup_plan(setup, err))
		return -1;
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
	strv_concat(&order.argv, &session->spec.command);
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
		if (event.kind == EVENT_EXIT && event.code.known)
			return (int)event.code.value;
	}
	if (err->status == STATUS_FAIL)
		lab_extract_trace(&session->lab);
	return -1;
}

int main(int argc, char **argv)
{
	static struct session session = { .spec.task = &shell_task };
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
