// SPDX-License-Identifier: MIT
/* Runs the workload in a child process, watches it, and collects its results. */
#include "loadgen/micro/supervisor.h"

#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "common/file.h"
#include "common/message.h"
#include "common/process.h"
#include "loadgen/micro/work.h"

#define STOP_SECONDS 10
#define STALL_SECONDS 600

static workload *const workloads[MICRO_KINDS] = {
	[MICRO_ANON] = anon_run, [MICRO_TRUNCATE] = truncate_run, [MICRO_CHASE] = chase_run,
	[MICRO_OS] = os_run,	 [MICRO_EXEC] = exec_run,
};

struct supervisor {
	struct supervised *run;
	struct progress *progress;
	pid_t worker;
	int channel, signals;
	struct inbox inbox;
	bool failed;
	uint64_t pulse;
	uint64_t released_at, stopped_at, beat_at, reported_at;
};

static void run_worker(const struct supervisor *supervisor, int channel)
{
	const struct micro_options *options = supervisor->run->options;
	struct work work = { options, supervisor->run->folder, supervisor->progress, channel,
			     .results = json_object() };
	struct error err;

	if (workloads[options->kind](&work, &err))
		message_send(channel, message_from_error(&err));
	work_publish(&work);
	_exit(0);
}

/* The worker keeps these signals blocked, and watches progress.stop instead. */
static int catch_signals(void)
{
	struct sigaction hangup;
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGNAL_RELEASE);
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

static int start_worker(struct supervisor *supervisor, struct error *err)
{
	int ends[2];

	supervisor->signals = catch_signals();
	supervisor->progress = mmap(NULL, sizeof(*supervisor->progress), PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (supervisor->signals < 0 || supervisor->progress == MAP_FAILED ||
	    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_sys(err, "cannot prepare the workload");
	supervisor->worker = process_fork(true);
	if (!supervisor->worker)
		run_worker(supervisor, ends[1]);
	close(ends[1]);
	supervisor->channel = ends[0];
	fcntl(supervisor->channel, F_SETFL, O_NONBLOCK);
	return supervisor->worker < 0 ? error_sys(err, "cannot fork") : 0;
}

static void release(struct supervisor *supervisor)
{
	if (!supervisor->released_at)
		write_all(supervisor->channel, "", 1);
	supervisor->released_at = supervisor->released_at ?: clock_ns();
}

static void take_signal(struct supervisor *supervisor)
{
	struct signalfd_siginfo info;

	if (read(supervisor->signals, &info, sizeof(info)) <= 0 || info.ssi_signo == SIGCHLD)
		return;
	if (info.ssi_signo != SIGNAL_RELEASE && !supervisor->run->signal) {
		supervisor->run->signal = (int)info.ssi_signo;
		supervisor->progress->stop = true;
		supervisor->stopped_at = clock_ns();
	}
	release(supervisor);
}

static void take_messages(struct supervisor *supervisor, struct error *err)
{
	struct supervised *run = supervisor->run;
	json_t *message;

	while (inbox_fill(&supervisor->inbox, supervisor->channel) > 0)
		;
	for (; !inbox_next(&supervisor->inbox, &message, err) && message; json_decref(message)) {
		if (message_is(message, "results"))
			json_object_update(run->results, json_object_get(message, "results"));
		else if (message_is(message, "error"))
			supervisor->failed = message_to_error(message, err);
		else if (run->report_fd >= 0)
			message_send(run->report_fd, message_new("start"));
		else
			release(supervisor);
	}
}

static void report_progress(struct supervisor *supervisor)
{
	const struct supervised *run = supervisor->run;
	double seconds = supervisor->released_at ? seconds_since(supervisor->released_at) : 0;
	double by_time = run->options->runtime ? seconds / (double)run->options->runtime : 0;
	double done = MAX(supervisor->progress->done, by_time);

	if (seconds_since(supervisor->reported_at) < 1)
		return;
	supervisor->reported_at = clock_ns();
	if (run->report_fd >= 0)
		message_send(run->report_fd, json_pack("{s:s, s:I, s:f, s:f}", "type", "pulse",
						       "pulse", (json_int_t)supervisor->pulse,
						       "done", done, "seconds", seconds));
	else if (isatty(STDERR_FILENO) && run->options->kind != MICRO_EXEC)
		fprintf(stderr, "%s: %.0f%%\033[K\r", run->options->name, 100 * done);
}

/* A launcher has a time-out of its own, and may hold us back for as long as it likes. */
static bool is_overdue(struct supervisor *supervisor)
{
	if (supervisor->pulse != supervisor->progress->pulse || supervisor->run->report_fd >= 0)
		supervisor->beat_at = clock_ns();
	supervisor->pulse = supervisor->progress->pulse;
	return supervisor->stopped_at ? seconds_since(supervisor->stopped_at) > STOP_SECONDS :
					seconds_since(supervisor->beat_at) > STALL_SECONDS;
}

static int follow(struct supervisor *supervisor, struct error *err)
{
	struct pollfd fds[] = { { supervisor->signals, POLLIN }, { supervisor->channel, POLLIN } };
	const char *name = supervisor->run->options->name;
	auto_free char *cause = NULL;
	int status;

	while (!process_wait(supervisor->worker, 0, &status)) {
		poll(fds, ARRAY_SIZE(fds), 1000);
		take_signal(supervisor);
		take_messages(supervisor, err);
		if (is_overdue(supervisor)) {
			kill(-supervisor->worker, SIGKILL);
			return supervisor->stopped_at ?
				       0 :
				       error_set(err, STATUS_FAIL, "%s has got nowhere for %s",
						 name, format_seconds(STALL_SECONDS).s);
		}
		report_progress(supervisor);
	}
	take_messages(supervisor, err);
	cause = process_describe(status);
	if (!status)
		return -supervisor->failed;
	error_set(err, STATUS_FAIL, "%s %s", name, cause);
	return status == SIGKILL ? error_fix(err, "if it ran out of memory, lower --size") : -1;
}

int supervise(struct supervised *run, struct error *err)
{
	struct supervisor supervisor = { run, .channel = -1, .signals = -1, .beat_at = clock_ns() };
	int result = start_worker(&supervisor, err) ?: follow(&supervisor, err);

	if (isatty(STDERR_FILENO) && run->options->kind != MICRO_EXEC)
		fputs("\033[K", stderr);
	close_fd(&supervisor.channel);
	close_fd(&supervisor.signals);
	inbox_free(&supervisor.inbox);
	return result;
}
