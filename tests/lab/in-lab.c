// SPDX-License-Identifier: MIT
/*
 * usage: in-lab [--kernel KERNEL] [--set KEY=VALUE]... [--program FILE]... [--file FILE]... SCRIPT
 *
 * Runs a bash script as root in the lab, with busybox and kvmpress in its PATH, so that many cases
 * of --native can share one boot. Programs go to /bin and files to /. Its output and its exit code
 * become ours.
 */
#include <getopt.h>

#include "cli/command.h"
#include "plan/lab.h"
#include "support/interrupt.h"
#include "support/paths.h"
#include "support/tool.h"
#include "vm/lab.h"

#define JOB "script"
/* For a swap file on a real file system. */
#define EXTRA_MODULES "crc32c_generic ext4"

struct session {
	struct arguments arguments;
	struct strv contents;
	struct input input;
	struct facts facts;
	struct plan plan;
	struct progress progress;
	struct lab lab;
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
			strv_add(&session->arguments.kernels, optarg);
		else if (code == 's')
			strv_add(&session->arguments.overrides, optarg);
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

static void print_console(void *unused, const char *line)
{
	fprintf(stderr, "console: %s", line);
}

static int boot(struct session *session, struct error *err)
{
	struct input *input = &session->input;

	if (input_load(input, &session->arguments, NULL, err) ||
	    plan_make_for_lab(&session->plan, &input->scenario, input->order.arch, &session->facts,
			      err))
		return -1;
	input->order.extra = &session->contents;
	input->order.extra_modules = EXTRA_MODULES;
	session->lab.vm.console.log = print_console;
	return images_prepare(&session->lab.images, &input->order, &session->progress, err) ?:
		       lab_boot(&session->lab, &session->plan, &session->progress, err);
}

static int run_script(struct session *session, struct error *err)
{
	auto_strv struct strv argv = {};

	progress_end(&session->progress);
	strv_add_all(&argv, "bash", "-c", "busybox --install -s /bin && exec bash /script");
	vm_send(&session->lab.vm, lab_order_start(&session->lab, JOB, &argv, false));
	for (;;) {
		auto_json json_t *message = NULL;

		if (vm_receive(&session->lab.vm, &message, err)) {
			if (err->status == STATUS_FAIL)
				lab_extract_trace(&session->lab);
			return -1;
		}
		if (message_is(message, "stdout") || message_is(message, "stderr"))
			fputs(json_get_text(message, "text"),
			      message_is(message, "stdout") ? stdout : stderr);
		fflush(stdout);
		if (message_is(message, "exit") && json_object_get(message, "code"))
			return (int)json_get_count(message, "code");
		if (message_is(message, "exit"))
			return error_set(err, STATUS_FAIL, "the script %s",
					 json_get_text(message, "cause"));
	}
}

int main(int argc, char **argv)
{
	static struct session session;
	struct error err;
	int code;

	progress_init(&session.progress, -1);
	interrupt_catch();
	code = parse(&session, argc, argv, &err) ?:
		       boot(&session, &err)	 ?:
						   run_script(&session, &err);
	if (code < 0) {
		error_print(&err);
		code = err.status;
	}
	vm_stop(&session.lab.vm, &err);
	return code;
}
