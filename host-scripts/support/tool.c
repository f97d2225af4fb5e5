// SPDX-License-Identifier: MIT
/* Runs another program, and collects its output or its complaint. */
#include "support/tool.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>

#include "common/clock.h"
#include "common/process.h"
#include "common/text.h"
#include "common/units.h"
#include "support/interrupt.h"
#include "support/paths.h"

/* apt gives up on a silent mirror by itself. This is for whatever else may be stuck. */
#define PATIENCE_SECONDS 3600
#define QUESTION_SECONDS 30
#define KEPT_COMPLAINT 800
/* As in cache-lib. */
#define EXIT_FAIL 99

enum {
	OUT,
	ERR,
	SAY, /* the progress of a script of ours */
	STREAMS
};

struct tool {
	bool ours;
	const int *input; /* may be NULL */
	pid_t pid;
	struct pollfd fds[STREAMS];
	struct text said[STREAMS];
};

static int start(struct tool *tool, const struct strv *argv, struct error *err)
{
	auto_close int out = -1, errors = -1, say = -1;

	if (process_pipe(&tool->fds[OUT].fd, &out, err) ||
	    process_pipe(&tool->fds[ERR].fd, &errors, err) ||
	    (tool->ours && process_pipe(&tool->fds[SAY].fd, &say, err)))
		return -1;
	tool->pid = process_spawn(
		&(struct spawn){ argv, NULL, out, errors, &say, tool->ours, .in = tool->input },
		err);
	return tool->pid < 0 ? -1 : 0;
}

/* Shows the whole lines from say() in cache-lib. Returns whether there was any. */
static bool show_progress(struct text *said, struct progress *progress)
{
	bool any = false;

	for (char *end; (end = strchr(text_str(said), '\n')); any = true) {
		const char *text;

		*end = '\0';
		if ((text = skip_prefix(said->data, "step ")))
			progress_step(progress, "%s", text);
		else if ((text = skip_prefix(said->data, "count ")))
			progress_advance(progress, -1, 0, text);
		else
			progress_note(progress, "%s",
				      skip_prefix(said->data, "note ") ?: said->data);
		text_consume(said, end + 1 - said->data);
	}
	return any;
}

/* Without @progress it is a quick question, and an interrupt is left for the caller to see. */
static int collect(struct tool *tool, const char *name, struct progress *progress,
		   struct error *err)
{
	uint64_t begun = clock_ns();

	while (tool->fds[OUT].fd >= 0 || tool->fds[ERR].fd >= 0) {
		poll(tool->fds, STREAMS, 100);
		for (size_t i = 0; i < STREAMS; i++)
			if (tool->fds[i].fd >= 0 && !text_read(&tool->said[i], tool->fds[i].fd))
				close_fd(&tool->fds[i].fd);
		if (progress && show_progress(&tool->said[SAY], progress))
			begun = clock_ns();
		if (progress)
			progress_tick(progress);
		if (progress && interrupt_check(err))
			return -1;
		if (seconds_since(begun) > (progress ? PATIENCE_SECONDS : QUESTION_SECONDS))
			return error_set(err, STATUS_ERROR, "%s has not ended after %s", name,
					 format_seconds(seconds_since(begun)).s);
	}
	/* A script may end with more notes than one read takes. */
	while (progress && text_read(&tool->said[SAY], tool->fds[SAY].fd) > 0)
		show_progress(&tool->said[SAY], progress);
	return 0;
}

static enum status status_of(const struct tool *tool, int status)
{
	int code = WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_ERROR;

	if (code == STATUS_USAGE || (tool->ours && code == STATUS_SKIP))
		return code;
	return tool->ours && code == EXIT_FAIL ? STATUS_FAIL : STATUS_ERROR;
}

static int complain(struct tool *tool, const char *name, int status, struct error *err)
{
	auto_free char *cause = process_describe(status);
	auto_text struct text lines = {};
	const char *end = text_str(&tool->said[ERR]);

	while (strlen(end) > KEPT_COMPLAINT && *next_line(end))
		end = next_line(end);
	for_each_line(line, end)
		text_addf(&lines, "%s%.*s", lines.length ? "\n  " : "", (int)strcspn(line, "\n"),
			  line);
	if (!lines.length)
		return error_set(err, STATUS_ERROR, "%s %s", name, cause);
	return error_set(err, status_of(tool, status), "%s", lines.data);
}

static int finish(struct tool *tool, const char *name, struct progress *progress, struct error *err)
{
	int status = 0, result = collect(tool, name, progress, err);

	/* First give it the chance to clean up. */
	if (result)
		kill(-tool->pid, SIGTERM);
	if (!process_wait(tool->pid, 5000, &status)) {
		kill(-tool->pid, SIGKILL);
		waitpid(tool->pid, &status, 0);
	}
	return result ?: status ? complain(tool, name, status, err) : 0;
}

static char *run(const struct strv *argv, bool ours, const int *input, struct progress *progress,
		 struct error *err)
{
	struct tool tool = { ours, input,
			     .fds = { { -1, POLLIN }, { -1, POLLIN }, { -1, POLLIN } } };
	char *output = NULL;

	if (!start(&tool, argv, err) && !finish(&tool, basename(argv->items[0]), progress, err))
		output = trim(text_steal(&tool.said[OUT]));
	for (size_t i = 0; i < STREAMS; i++) {
		close_fd(&tool.fds[i].fd);
		text_free(&tool.said[i]);
	}
	return output;
}

char *tool_run(const struct strv *argv, struct progress *progress, struct error *err)
{
	return run(argv, false, NULL, progress, err);
}

char *tool_feed(const struct strv *argv, int input, struct progress *progress, struct error *err)
{
	return run(argv, false, &input, progress, err);
}

char *tool_fill_cache(const char *script, const char *folder, const char *const *args,
		      struct progress *progress, struct error *err)
{
	auto_free char *program = path_of_own(script, err);
	auto_free char *cache = program ? path_in_cache(folder, err) : NULL;
	auto_strv struct strv argv = {};

	if (!cache)
		return NULL;
	strv_add_all(&argv, program, cache);
	strv_extend(&argv, args);
	return run(&argv, true, NULL, progress, err);
}

char *tool_first_line(const char *const *argv)
{
	auto_strv struct strv list = {};
	struct error ignored;
	char *output;

	strv_extend(&list, argv);
	output = tool_run(&list, NULL, &ignored);
	if (output)
		output[strcspn(output, "\n")] = '\0';
	return output;
}

char *tool_require(const char *program, const char *package, struct error *err)
{
	char *path = process_find(program);

	if (path)
		return path;
	error_set(err, STATUS_SKIP, "%s is not installed", program);
	if (access("/etc/apt", F_OK))
		error_fix(err, "install it; Debian calls its package %s", package);
	else
		error_fix(err, "sudo apt-get install %s", package);
	return NULL;
}
