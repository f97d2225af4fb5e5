// SPDX-License-Identifier: MIT
/* exec: runs and times the user's own program. */
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "common/file.h"
#include "common/process.h"
#include "loadgen/micro/work.h"

#define MOST_KEPT (64 * KIB)
#define MOST_SHOWN (4 * MIB)
#define KSFT_SKIP 4 /* the exit code with which a kselftest skips */

enum {
	OUT,
	ERR,
	STREAMS
};

struct program {
	pid_t pid;
	struct pollfd fds[STREAMS];
	struct text out;
	uint64_t shown;
};

/* Its output goes to our stderr. Returns whether there was any. */
static bool relay(struct program *program, int ms)
{
	bool any = false;

	poll(program->fds, STREAMS, ms);
	for (size_t i = 0; i < STREAMS; i++) {
		auto_text struct text chunk = {};

		if (program->fds[i].fd >= 0 && !text_read(&chunk, program->fds[i].fd))
			close_fd(&program->fds[i].fd);
		if (i == OUT && program->out.length <= MOST_KEPT)
			text_add(&program->out, text_str(&chunk), chunk.length);
		if (program->shown <= MOST_SHOWN)
			write_all(STDERR_FILENO, text_str(&chunk), chunk.length);
		program->shown += chunk.length;
		any |= chunk.length > 0;
	}
	return any;
}

static int start(struct program *program, char *const *words, struct error *err)
{
	auto_strv struct strv argv = {};
	auto_close int out = -1;
	auto_close int errors = -1;

	strv_extend(&argv, (const char *const *)words);
	if (process_pipe(&program->fds[OUT].fd, &out, err) ||
	    process_pipe(&program->fds[ERR].fd, &errors, err))
		return -1;
	program->pid =
		process_spawn(&(struct spawn){ .argv = &argv, .out = out, .err = errors }, err);
	return program->pid < 0 ? -1 : 0;
}

static void take_own_metrics(struct work *work, const struct text *out)
{
	auto_json json_t *json = json_loads(text_str(out), 0, NULL);
	json_t *metrics = json_object_get(json, "metrics");

	if (json_is_object(metrics))
		json_object_update_missing(json_child(work->results, "metrics"), metrics);
	else if (strstr(text_str(out), "\"metrics\""))
		work_warn(
			work,
			"the program's metrics are not used: it must print one JSON object of up to %s, and nothing else",
			format_size(MOST_KEPT).s);
}

static void report(struct work *work, const struct program *program, double seconds,
		   const struct rusage *usage)
{
	uint64_t cpu_us = (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000 +
			  usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
	uint64_t faults = usage->ru_minflt + usage->ru_majflt;

	work_metric(work, "seconds", seconds, "s", "lower");
	work_count(work, "cpu_us", cpu_us, "us");
	work_count(work, "faults", faults, "faults");
	work_count(work, "major_faults", usage->ru_majflt, "faults");
	work_count(work, "peak_bytes", usage->ru_maxrss * KIB, "bytes");
	work_evidence(work, (struct evidence){ "faults", faults, ">", 0, "faults" });
	take_own_metrics(work, &program->out);
	if (program->shown > MOST_SHOWN)
		work_warn(work, "the program's output is cut off at %s", format_size(MOST_SHOWN).s);
}

static int follow(struct work *work, struct program *program, struct error *err)
{
	const char *name = *work->options->program;
	auto_free char *cause = NULL;
	struct rusage usage;
	double seconds;
	int status;

	/* Its pipes close when it ends, and so end the wait at once. */
	while (wait4(program->pid, &status, WNOHANG, &usage) != program->pid) {
		relay(program, program->fds[OUT].fd < 0 ? 1 : 100);
		if (work_continues(work))
			continue;
		if (work->progress->stop)
			return 0;
		error_set(err, STATUS_FAIL, "%s has not ended after %s", name,
			  format_seconds((double)work->options->runtime).s);
		return error_fix(err,
				 "if it is only slow, raise the phase's timeout, or --runtime");
	}
	seconds = seconds_since(work->start);
	while (relay(program, 0) && seconds_since(work->start) < seconds + 1)
		;
	cause = process_describe(status);
	if (WIFEXITED(status) && WEXITSTATUS(status) == KSFT_SKIP)
		return error_set(err, STATUS_SKIP, "%s skipped its test: it %s", name, cause);
	if (status)
		return error_set(err, STATUS_FAIL, "%s %s", name, cause);
	report(work, program, seconds, &usage);
	return 0;
}

int exec_run(struct work *work, struct error *err)
{
	struct program program = { .fds = { { -1, POLLIN }, { -1, POLLIN } } };
	int result;

	work_begin(work);
	if (start(&program, work->options->program, err))
		return -1;
	result = follow(work, &program, err);
	kill(-program.pid, SIGKILL);
	text_free(&program.out);
	return result;
}
