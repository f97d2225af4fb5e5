// SPDX-License-Identifier: MIT
/*
 * kvmpress-init is PID 1 in a guest and in the lab. It runs what the launcher tells it to, and
 * sends back their output, their end, and a heartbeat every second. If it cannot go on it exits,
 * and the kernel's panic ends the machine.
 *
 * With --on-host it is the launcher's child, and does the same for the host's own phases. With
 * --in-root it is a service of the lab's systemd.
 */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <termios.h>

#include "common/clock.h"
#include "common/process.h"
#include "common/system.h"
#include "guest-image/init-job.h"
#include "guest-image/init-machine.h"
#include "guest-image/root-disk.h"
#include "guest-image/scratch-disk.h"
#include "guest-image/static-keys.h"
#include "guest-image/switch-root.h"

#define MAX_JOBS 8
#define SOCKET_POLL_MS 50

struct agent {
	int port, children;
	bool in_root;
	struct inbox requests;
	struct job_process jobs[MAX_JOBS];
	uint64_t next_heartbeat;
};

static int start_job(struct agent *agent, const json_t *request, struct error *err)
{
	for (struct job_process *job = agent->jobs; job < agent->jobs + MAX_JOBS; job++)
		if (!job->pid)
			return job_start(job, request, err);
	return error_set(err, STATUS_ERROR, "more than %d programs are to run at once", MAX_JOBS);
}

/* The job may have ended while the request was on its way, which is no error. */
static const struct job_process *find_job(const struct agent *agent, const json_t *request)
{
	for (const struct job_process *job = agent->jobs; job < agent->jobs + MAX_JOBS; job++)
		if (job->pid && streq(job->name, json_get_text(request, "job")))
			return job;
	return NULL;
}

static int signal_job(const struct job_process *job, int signal)
{
	if (job)
		kill(job->pid, signal);
	return 0;
}

static int tell_job(const struct job_process *job, const json_t *request)
{
	if (job)
		message_send(job->fds[STREAM_REPORTS],
			     json_incref(json_object_get(request, "message")));
	return 0;
}

static int use_disk(struct agent *agent, struct error *err)
{
	json_t *disk = disk_mount(err);

	if (!disk)
		return -1;
	message_send(agent->port, disk);
	return 0;
}

static int hold_keys(struct agent *agent)
{
	static_keys_hold();
	message_send(agent->port, message_new("ready"));
	return 0;
}

static int use_scratch(const json_t *request, struct error *err)
{
	int result = scratch_mount(json_get_text(request, "path"), err);

	return json_get_bool(request, "optional") ? 0 : result;
}

static int handle_request(struct agent *agent, const json_t *request, struct error *err)
{
	if (message_is(request, "start"))
		return start_job(agent, request, err);
	if (message_is(request, "release"))
		return signal_job(find_job(agent, request), SIGNAL_RELEASE);
	if (message_is(request, "interrupt"))
		return signal_job(find_job(agent, request), SIGINT);
	if (message_is(request, "tell"))
		return tell_job(find_job(agent, request), request);
	if (message_is(request, "use-disk"))
		return use_disk(agent, err);
	if (message_is(request, "use-scratch"))
		return use_scratch(request, err);
	if (message_is(request, "switch-root"))
		return switch_root(json_object_get(request, "env"), err);
	if (message_is(request, "become-host"))
		return machine_become_host(json_get_text(request, "swap"),
					   json_get_bool(request, "ssd"),
					   (uint64_t)json_number_at(request, "in_ram").value, err);
	if (message_is(request, "hold-keys"))
		return hold_keys(agent);
	return error_set(err, STATUS_ERROR, "unknown request \"%s\"",
			 json_get_text(request, "type"));
}

static int take_requests(struct agent *agent, struct error *err)
{
	/* The port reads as ended until QEMU has told the driver that the launcher is there. */
	if (inbox_fill(&agent->requests, agent->port) <= 0)
		sleep_ms(SOCKET_POLL_MS);
	for (;;) {
		auto_json json_t *request = NULL;

		if (inbox_next(&agent->requests, &request, err))
			return -1;
		if (!request)
			return 0;
		if (handle_request(agent, request, err))
			message_send(agent->port, message_from_error(err));
	}
}

static void reap(struct agent *agent)
{
	struct signalfd_siginfo info;
	int status;
	pid_t pid;

	if (read(agent->children, &info, sizeof(info)) < 0)
		return;
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
		for (struct job_process *job = agent->jobs; job < agent->jobs + MAX_JOBS; job++)
			if (job->pid == pid)
				job_end(job, status, agent->port);
}

/* Returns how long to sleep, in milliseconds. */
static int run_timers(struct agent *agent)
{
	uint64_t now = clock_ns();
	bool waiting = false;

	if (now >= agent->next_heartbeat) {
		message_send(agent->port, message_new("heartbeat"));
		agent->next_heartbeat = now + NS_PER_SEC;
	}
	for (struct job_process *job = agent->jobs; job < agent->jobs + MAX_JOBS; job++) {
		if (job->socket)
			job_check_socket(job, agent->port);
		waiting |= job->socket != NULL;
	}
	return waiting ? SOCKET_POLL_MS : (int)DIV_ROUND_UP(agent->next_heartbeat - now, NS_PER_MS);
}

static int poll_once(struct agent *agent, struct error *err)
{
	enum {
		PORT = MAX_JOBS * STREAMS,
		CHILDREN,
		ALL
	};
	struct pollfd fds[ALL] = {
		[PORT] = { agent->port, POLLIN }, [CHILDREN] = { agent->children, POLLIN }
	};

	for (size_t i = 0; i < PORT; i++) {
		const struct job_process *job = &agent->jobs[i / STREAMS];

		fds[i] = (struct pollfd){ job->pid ? job->fds[i % STREAMS] : -1, POLLIN };
	}
	if (poll(fds, ALL, run_timers(agent)) < 0)
		return errno == EINTR || errno == ENOMEM ? 0 : error_sys(err, "poll");
	for (size_t i = 0; i < PORT; i++)
		if (fds[i].revents)
			job_forward(&agent->jobs[i / STREAMS], i % STREAMS, agent->port);
	if (fds[CHILDREN].revents)
		reap(agent);
	return fds[PORT].revents ? take_requests(agent, err) : 0;
}

static int boot(struct error *err)
{
	setenv("PATH", "/bin", 1);
	return machine_boot(err) ?: machine_open_port(err);
}

static int inherit_port(struct error *err)
{
	closefrom(FIRST_EXTRA_FD + 1);
	return fcntl(FIRST_EXTRA_FD, F_SETFD, FD_CLOEXEC) ? error_sys(err, "no launcher is there") :
							    FIRST_EXTRA_FD;
}

static void serve(struct agent *agent, struct error *err)
{
	sigset_t child;

	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, NULL);
	agent->children = signalfd(-1, &child, SFD_CLOEXEC);
	if (agent->children < 0) {
		error_sys(err, "signalfd");
		error_fix(err, "the kernel needs CONFIG_SIGNALFD");
		return;
	}
	message_send(agent->port, json_pack("{s:s, s:o, s:b}", "type", "hello", "facts",
					    system_describe(), "in_root", agent->in_root));
	while (!poll_once(agent, err))
		;
}

int main(int argc, char **argv)
{
	struct agent agent = { .port = -1, .in_root = argc == 2 && streq(argv[1], "--in-root") };
	struct error err;

	process_init();
	if (getpid() == 1)
		agent.port = boot(&err);
	else if (agent.in_root)
		agent.port = machine_open_port(&err);
	else if (argc == 2 && streq(argv[1], "--on-host"))
		agent.port = inherit_port(&err);
	else
		error_usage(
			&err,
			"this is PID 1 of kvmpress's guests, and no command (try kvmpress run)");
	if (agent.port >= 0)
		serve(&agent, &err);
	error_print(&err);
	/* The panic that follows would cut off what the console has not sent yet. */
	tcdrain(STDERR_FILENO);
	return err.status;
}
