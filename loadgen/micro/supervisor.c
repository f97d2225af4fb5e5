// SPDX-License-Identifier: MIT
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
	struct vitals *vitals;
	pid_t worker;
	int channel, signals;
	struct inbox inbox;
	bool failed;
	uint64_t pulse;
	uint64_t released_at, stopped_at, beat_at, reported_at;
};

static void be_worker(const struct supervisor *boss, int channel)
{
	const struct micro_options *options = boss->run->options;
	struct work work = { options, boss->run->folder, boss->vitals, channel,
			     .results = json_object() };
	struct error err;

	if (workloads[options->kind](&work, &err))
		message_send(channel, message_from_error(&err));
	work_publish(&work);
	_exit(0);
}

/* The worker keeps these blocked: it learns of them from its vitals. */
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

static int start_worker(struct supervisor *boss, struct error *err)
{
	int ends[2];

	boss->signals = catch_signals();
	boss->vitals = mmap(NULL, sizeof(*boss->vitals), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (boss->signals < 0 || boss->vitals == MAP_FAILED ||
	    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_sys(err, "cannot prepare the workload");
	boss->worker = process_fork(true);
	if (!boss->worker)
		be_worker(boss, ends[1]);
	close(ends[1]);
	boss->channel = ends[0];
	fcntl(boss->channel, F_SETFL, O_NONBLOCK);
	return boss->worker < 0 ? error_sys(err, "cannot fork") : 0;
}

static void release(struct supervisor *boss)
{
	if (!boss->released_at)
		write_all(boss->channel, "", 1);
	boss->released_at = boss->released_at ?: clock_ns();
}

static void take_signal(struct supervisor *boss)
{
	struct signalfd_siginfo info;

	if (read(boss->signals, &info, sizeof(info)) <= 0 || info.ssi_signo == SIGCHLD)
		return;
	if (info.ssi_signo != SIGNAL_RELEASE && !boss->run->signal) {
		boss->run->signal = (int)info.ssi_signo;
		boss->vitals->stop = true;
		boss->stopped_at = clock_ns();
	}
	release(boss);
}

static void take_messages(struct supervisor *boss, struct error *err)
{
	struct supervised *run = boss->run;
	json_t *message;

	while (inbox_fill(&boss->inbox, boss->channel) > 0)
		;
	for (; !inbox_next(&boss->inbox, &message, err) && message; json_decref(message)) {
		if (message_is(message, "results"))
			json_object_update(run->results, json_object_get(message, "results"));
		else if (message_is(message, "error"))
			boss->failed = message_to_error(message, err);
		else if (run->report_fd >= 0)
			message_send(run->report_fd, message_new("start"));
		else
			release(boss);
	}
}

static void report_progress(struct supervisor *boss)
{
	const struct supervised *run = boss->run;
	double seconds = boss->released_at ? seconds_since(boss->released_at) : 0;
	double by_time = run->options->runtime ? seconds / (double)run->options->runtime : 0;
	double done = MAX(boss->vitals->done, by_time);

	if (seconds_since(boss->reported_at) < 1)
		return;
	boss->reported_at = clock_ns();
	if (run->report_fd >= 0)
		message_send(run->report_fd,
			     json_pack("{s:s, s:I, s:f, s:f}", "type", "pulse", "pulse",
				       (json_int_t)boss->pulse, "done", done, "seconds", seconds));
	else if (isatty(STDERR_FILENO) && run->options->kind != MICRO_EXEC)
		fprintf(stderr, "%s: %.0f%%\033[K\r", run->options->name, 100 * done);
}

/* A launcher has a time-out of its own, and may hold us back for as long as it likes. */
static bool is_overdue(struct supervisor *boss)
{
	if (boss->pulse != boss->vitals->pulse || boss->run->report_fd >= 0)
		boss->beat_at = clock_ns();
	boss->pulse = boss->vitals->pulse;
	return boss->stopped_at ? seconds_since(boss->stopped_at) > STOP_SECONDS :
				  seconds_since(boss->beat_at) > STALL_SECONDS;
}

static int follow(struct supervisor *boss, struct error *err)
{
	struct pollfd fds[] = { { boss->signals, POLLIN }, { boss->channel, POLLIN } };
	const char *name = boss->run->options->name;
	auto_free char *cause = NULL;
	int status;

	while (!process_wait(boss->worker, 0, &status)) {
		poll(fds, ARRAY_SIZE(fds), 1000);
		take_signal(boss);
		take_messages(boss, err);
		if (is_overdue(boss)) {
			kill(-boss->worker, SIGKILL);
			return boss->stopped_at ?
				       0 :
				       error_set(err, STATUS_FAIL, "%s has got nowhere for %s",
						 name, format_seconds(STALL_SECONDS).s);
		}
		report_progress(boss);
	}
	take_messages(boss, err);
	cause = process_describe(status);
	if (!status)
		return -boss->failed;
	error_set(err, STATUS_FAIL, "%s %s", name, cause);
	return status == SIGKILL ? error_fix(err, "if it ran out of memory, lower --size") : -1;
}

int supervise(struct supervised *run, struct error *err)
{
	struct supervisor boss = { run, .channel = -1, .signals = -1, .beat_at = clock_ns() };
	int result = start_worker(&boss, err) ?: follow(&boss, err);

	if (isatty(STDERR_FILENO) && run->options->kind != MICRO_EXEC)
		fputs("\033[K", stderr);
	close_fd(&boss.channel);
	close_fd(&boss.signals);
	inbox_free(&boss.inbox);
	return result;
}
