// SPDX-License-Identifier: MIT
/* Starts the launcher's jobs, and forwards their output and exit status. */
#include "guest-image/init-job.h"

#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "common/file.h"
#include "common/process.h"
#include "guest-image/root-disk.h"

static uint64_t count_oom_kills(void)
{
	auto_free char *vmstat = file_read(AT_FDCWD, "/proc/vmstat");
	uint64_t kills = 0;

	keyed_number(vmstat ?: "", "oom_kill", &kills);
	return kills;
}

static int write_files(json_t *files, struct error *err)
{
	const char *path;
	json_t *content;

	json_object_foreach(files, path, content)
		if (file_replace(AT_FDCWD, path, json_string_value(content) ?: "", 0644, err))
			return -1;
	return 0;
}

static int enter_disk(const void *unused, struct error *err)
{
	setenv("PATH", "/usr/local/bin:/usr/bin", 1);
	return chroot(DISK_ROOT) || chdir("/") ? error_sys(err, "cannot enter the disk") : 0;
}

static int spawn_job(struct job_process *job, const json_t *request, const int *ends,
		     struct error *err)
{
	auto_strv struct strv argv = {};
	auto_strv struct strv env = {};
	struct spawn spawn = {
		.argv = &argv, .env = &env, .out = ends[STREAM_OUT], .err = ends[STREAM_ERR]
	};

	json_to_strv(json_object_get(request, "argv"), &argv);
	json_to_strv(json_object_get(request, "env"), &env);
	if (!argv.count)
		return error_set(err, STATUS_ERROR, "a request to start names no program");
	if (json_get_bool(request, "on_disk"))
		spawn.prepare = enter_disk;
	if (json_get_bool(request, "reports")) {
		strv_addf(&env, REPORT_FD_VARIABLE "=%d", FIRST_EXTRA_FD);
		spawn.extra = &ends[STREAM_REPORTS];
		spawn.extra_count = 1;
	}
	job->oom_kills = count_oom_kills();
	job->pid = process_spawn(&spawn, err);
	return job->pid < 0 ? -1 : 0;
}

static void release(struct job_process *job)
{
	for (size_t i = 0; i < STREAMS; i++)
		close_fd(&job->fds[i]);
	inbox_free(&job->reports);
	free(job->name);
	free(job->socket);
	*job = (struct job_process){};
}

/* Messages go both ways on it. */
static int open_reports(int *ours, int *childs, struct error *err)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_sys(err, "cannot make a socket");
	fcntl(ends[0], F_SETFL, O_NONBLOCK);
	*ours = ends[0];
	*childs = ends[1];
	return 0;
}

int job_start(struct job_process *job, const json_t *request, struct error *err)
{
	const char *socket = json_get_text(request, "socket");
	int result = write_files(json_object_get(request, "files"), err);
	int ends[STREAMS];

	job->name = xstrdup(json_get_text(request, "job"));
	job->socket = *socket ? xstrdup(socket) : NULL;
	for (size_t i = 0; i < STREAMS; i++) {
		job->fds[i] = ends[i] = -1;
		result = result ?:
				  (i == STREAM_REPORTS ? open_reports : process_pipe)(&job->fds[i],
										      &ends[i], err);
	}
	result = result ?: spawn_job(job, request, ends, err);
	for (size_t i = 0; i < STREAMS; i++)
		close_fd(&ends[i]);
	if (result)
		release(job);
	return result;
}

static json_t *job_message(const struct job_process *job, const char *type)
{
	return json_pack("{s:s, s:s}", "type", type, "job", job->name);
}

static ssize_t forward_reports(struct job_process *job, int port)
{
	ssize_t got = inbox_fill(&job->reports, job->fds[STREAM_REPORTS]);
	struct error err;
	json_t *report;

	while (got > 0) {
		json_t *message;

		if (inbox_next(&job->reports, &report, &err))
			report = message_from_error(&err);
		if (!report)
			break;
		message = job_message(job, "report");
		json_object_set_new(message, "report", report);
		message_send(port, message);
	}
	return got;
}

static ssize_t forward_output(struct job_process *job, enum stream stream, int port)
{
	char chunk[16384];
	ssize_t got = read(job->fds[stream], chunk, sizeof(chunk) - 1);
	json_t *message;

	if (got <= 0)
		return got;
	for (ssize_t i = 0; i < got; i++)
		chunk[i] = (char)(chunk[i] ?: '?');
	chunk[got] = '\0';
	message = job_message(job, stream == STREAM_OUT ? "stdout" : "stderr");
	json_set_text(message, "text", chunk);
	message_send(port, message);
	return got;
}

bool job_forward(struct job_process *job, enum stream stream, int port)
{
	ssize_t got = stream == STREAM_REPORTS ? forward_reports(job, port) :
						 forward_output(job, stream, port);

	if (!got)
		close_fd(&job->fds[stream]);
	return got > 0;
}

void job_check_socket(struct job_process *job, int port)
{
	auto_close int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path, sizeof(address.sun_path), "%s", job->socket);
	if (connect(fd, (struct sockaddr *)&address, sizeof(address)))
		return;
	free(job->socket);
	job->socket = NULL;
	message_send(port, job_message(job, "ready"));
}

void job_end(struct job_process *job, int status, int port)
{
	bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
	auto_free char *cause = process_describe(status);
	json_t *message = job_message(job, "exit");

	for (size_t i = 0; i < STREAMS; i++)
		while (job->fds[i] >= 0 && job_forward(job, i, port))
			;
	if (WIFEXITED(status))
		json_set_count(message, "code", WEXITSTATUS(status));
	if (killed && count_oom_kills() > job->oom_kills)
		json_object_set_new(message, "out_of_memory", json_true());
	json_set_text(message, "cause", cause);
	message_send(port, message);
	release(job);
}
