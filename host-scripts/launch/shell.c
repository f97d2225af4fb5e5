// SPDX-License-Identifier: MIT
/*
 * Runs a shell or one command in the lab, and carries its streams to shell-terminal.c outside, byte
 * for byte. We send "begin", "output" and "end". We get "size" and "input", of which an empty one
 * is the end of the input, and ask for each next one with "more". We get "close" for a stream that
 * nobody reads any more.
 */
#include "launch/shell.h"

#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <sys/mount.h>

#include "common/file.h"
#include "common/message.h"
#include "launch/relay.h"
#include "run/run.h"
#include "scenario/overrides.h"
#include "support/interrupt.h"

#define MOMENT_MS 100
#define CHUNK 32768
#define RUN_SCENARIO "/bin/run-scenario"
#define SCENARIO "/tmp/scenario.ini"

/* Through the shell, a command that is missing gives the message and exit code that users know. */
#define FURNISH                                                                           \
	"busybox --install -s /bin; ln -s ../bin /usr/bin; ln -s /proc/self/fd /dev/fd; " \
	"ln -s fd/0 /dev/stdin; ln -s fd/1 /dev/stdout; ln -s fd/2 /dev/stderr; "         \
	"mkdir -p /dev/shm /" SHELL_IN " /" SHELL_OUT "; cd /" SHELL_IN "; exec \"$@\""
/* Under systemd, it is the user's who gave sudo to the agent. */
#define AS_USER "cd /" SHELL_IN "; exec runuser -u \"$SUDO_USER\" -- \"$@\""
#define PACK_FILES "cd /" SHELL_OUT " && [ -n \"$(ls -A)\" ] || exit 0; exec tar -c ."
#define GREETING                                                                                    \
	"This is the lab's host. run-scenario runs the scenario, and what you leave in /" SHELL_OUT \
	" is kept.\r\nLeave with exit, or with Ctrl-] if the lab hangs.\r\n"

enum {
	OUTSIDE,
	IN,
	OUT,
	ERR,
	STREAMS
};

struct session {
	struct run *run;
	const char *out_name;
	int fds[STREAMS]; /* our ends */
	int terminal;	  /* the program's end of its terminal, or -1 */
	int input;	  /* its end of IN */
	struct inbox inbox;
	struct text typed; /* and not yet read by the program */
	bool typing_ended;
};

static void send_output(const struct session *session, const char *stream, const void *bytes,
			size_t count)
{
	json_t *message = relay_pack("output", bytes, count);

	json_set_text(message, "stream", stream);
	message_send(session->fds[OUTSIDE], message);
}

/* Returns whether there was any. */
static bool pass_output(struct session *session, size_t stream)
{
	char bytes[CHUNK];
	ssize_t got = read(session->fds[stream], bytes, sizeof(bytes));

	if (got > 0)
		send_output(session, stream == OUT ? session->out_name : "stderr", bytes, got);
	else if (!got || errno != EAGAIN)
		close_fd(&session->fds[stream]);
	return got > 0;
}

/* What a program that has closed its input does not take is dropped. */
static void pass_input(struct session *session)
{
	struct text *typed = &session->typed;
	ssize_t put = typed->length ? write(session->fds[IN], typed->data, typed->length) : 0;

	if (put < 0 && errno != EAGAIN)
		session->typing_ended = true;
	text_consume(typed, put >= 0 ? (size_t)put : errno == EAGAIN ? 0 : typed->length);
	if (!typed->length && session->typing_ended)
		close_fd(&session->fds[IN]);
	else if (!typed->length)
		message_send(session->fds[OUTSIDE], message_new("more"));
}

/* The program then learns of it as from any pipe. */
static void close_output(struct session *session, const char *stream)
{
	if (streq(stream, session->out_name))
		close_fd(&session->fds[OUT]);
	else if (streq(stream, "stderr") && streq(session->out_name, "stdout"))
		close_fd(&session->fds[ERR]);
}

static int take_messages(struct session *session, struct error *err)
{
	inbox_fill(&session->inbox, session->fds[OUTSIDE]);
	for (;;) {
		auto_json json_t *message = NULL;
		size_t before = session->typed.length;

		if (inbox_next(&session->inbox, &message, err))
			return -1;
		if (!message)
			return 0;
		if (message_is(message, "size")) {
			ioctl(session->fds[IN], TIOCSWINSZ,
			      &(struct winsize){ (int)json_number_at(message, "rows").value,
						 (int)json_number_at(message, "columns").value });
			continue;
		}
		if (message_is(message, "close")) {
			close_output(session, json_get_text(message, "stream"));
			continue;
		}
		relay_unpack(message, &session->typed);
		session->typing_ended |= session->typed.length == before;
		pass_input(session);
	}
}

static int pass_on(struct session *session, struct error *err)
{
	struct pollfd fds[STREAMS];

	for (size_t i = 0; i < STREAMS; i++)
		fds[i] = (struct pollfd){ i != IN || session->typed.length ? session->fds[i] : -1,
					  i == IN ? POLLOUT : POLLIN };
	poll(fds, STREAMS, MOMENT_MS);
	for (size_t i = OUT; i < STREAMS; i++)
		if (fds[i].revents)
			pass_output(session, i);
	if (fds[IN].revents)
		pass_input(session);
	kernel_log_read(&session->run->log, session->run->record);
	progress_tick(&session->run->record->progress);
	return fds[OUTSIDE].revents ? take_messages(session, err) : 0;
}

static int open_terminal(struct session *session, struct error *err)
{
	mkdir("/dev/pts", 0755);
	if ((access("/dev/pts/ptmx", F_OK) && mount("devpts", "/dev/pts", "devpts", 0, NULL)) ||
	    openpty(&session->fds[OUT], &session->terminal, NULL, NULL, NULL)) {
		error_sys_as(err, STATUS_SKIP, "the lab has no terminal to give");
		return error_fix(err, "its kernel needs CONFIG_UNIX98_PTYS");
	}
	fcntl(session->terminal, F_SETFD, FD_CLOEXEC);
	fcntl(session->fds[OUT], F_SETFD, FD_CLOEXEC);
	fcntl(session->fds[OUT], F_SETFL, O_NONBLOCK);
	session->fds[IN] = fcntl(session->fds[OUT], F_DUPFD_CLOEXEC, 0);
	return 0;
}

static int open_pipes(struct session *session, int *out, int *errors, struct error *err)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return error_sys(err, "cannot make a pipe");
	fcntl(ends[1], F_SETFL, O_NONBLOCK);
	session->input = ends[0];
	session->fds[IN] = ends[1];
	return process_pipe(&session->fds[OUT], out, err) ?:
		       process_pipe(&session->fds[ERR], errors, err);
}

/* Job control needs a controlling terminal. */
static int take_terminal(const void *context, struct error *err)
{
	return ioctl(*(const int *)context, TIOCSCTTY, 0) ? error_sys(err, "TIOCSCTTY") : 0;
}

static pid_t start(struct session *session, const struct strv *argv, const char *term,
		   struct error *err)
{
	auto_close int out = -1, errors = -1;
	auto_strv struct strv env = {};
	struct spawn spawn = { argv, &env };

	if (term ? open_terminal(session, err) : open_pipes(session, &out, &errors, err))
		return -1;
	strv_add_all(&env, "HOME=/", "PS1=lab:\\w# ");
	strv_addf(&env, "TERM=%s", term ?: "dumb");
	spawn.in = term ? &session->terminal : &session->input;
	spawn.out = term ? session->terminal : out;
	spawn.err = term ? session->terminal : errors;
	spawn.prepare = term ? take_terminal : NULL;
	spawn.context = &session->terminal;
	return process_spawn(&spawn, err);
}

/* Runs @argv to its end. @term is the type of its terminal, or NULL for pipes. */
static int converse(struct run *run, const struct strv *argv, const char *term,
		    const char *out_name, int *status, struct error *err)
{
	struct session session = { run, out_name, { relay_fd(run->record), -1, -1, -1 }, -1, -1 };
	pid_t pid = start(&session, argv, term, err);
	int result = pid < 0 ? -1 : 0;

	close_fd(&session.input);
	if (!result)
		pass_input(&session);
	while (!result && !process_wait(pid, 0, status))
		result = interrupt_check(err) ?: pass_on(&session, err);
	/* What it has left in the background might never stop writing. */
	if (pid > 0)
		kill(-pid, SIGKILL);
	for (size_t i = OUT; i < STREAMS; i++)
		for (int chunks = 0; chunks < 64 && pass_output(&session, i); chunks++)
			;
	for (size_t i = IN; i < STREAMS; i++)
		close_fd(&session.fds[i]);
	close_fd(&session.terminal);
	inbox_free(&session.inbox);
	text_free(&session.typed);
	return result;
}

/*
 * It has the scenario as the lab was sized for it. Its result goes where it will be kept. Of the
 * lab's keys, only lab.append means anything to --native.
 */
static int write_run_scenario(const struct run *run, struct error *err)
{
	auto_free char *line = NULL, *script = NULL;
	auto_strv struct strv argv = {};

	if (lab_has_systemd(run->plan->scenario))
		strv_add(&argv, "sudo");
	strv_add_all(&argv, "kvmpress", "run", SCENARIO, "--native");
	strv_for_each(override, &run->spec->overrides)
		if (same_key(override, "lab.append") || strncasecmp(override, "lab.", 4) != 0)
			strv_add_all(&argv, "--set", override);
	line = strv_join(&argv);
	script = xasprintf("#!/bin/sh\ncd /" SHELL_OUT " && exec %s \"$@\"\n", line);
	return file_replace(AT_FDCWD, SCENARIO, run->spec->text, 0644, err) ?:
		       file_replace(AT_FDCWD, RUN_SCENARIO, script, 0755, err);
}

static int run_command(struct run *run, struct error *err)
{
	const struct run_spec *spec = run->spec;
	struct session outside = { .fds = { relay_fd(run->record) } };
	auto_strv struct strv argv = {};
	int result, status;

	strv_add_all(&argv, "busybox", "sh", "-c",
		     lab_has_systemd(run->plan->scenario) ? AS_USER : FURNISH, "sh");
	strv_concat(&argv, &spec->command);
	message_send(outside.fds[OUTSIDE], message_new("begin"));
	if (!spec->command.count)
		strv_add(&argv, "sh");
	if (!spec->command.count && spec->term)
		send_output(&outside, "stdout", GREETING, strlen(GREETING));
	result = converse(run, &argv, spec->term, "stdout", &status, err);
	message_send(outside.fds[OUTSIDE], message_new("end"));
	if (!result)
		run->record->result.exit_code = number_count(
			WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
	return result;
}

static int send_files(struct run *run, struct error *err)
{
	auto_strv struct strv argv = {};
	int status;

	strv_add_all(&argv, "busybox", "sh", "-c", (PACK_FILES));
	if (converse(run, &argv, NULL, "files", &status, err))
		return -1;
	return status ? error_set(err, STATUS_ERROR, "cannot pack all of /" SHELL_OUT) : 0;
}

static int work(struct run *run, struct error *err)
{
	struct error later;
	int result;

	signal(SIGPIPE, SIG_IGN);
	/* The lab is thrown away, and a kvmpress in the shell will need the journal. */
	if (write_run_scenario(run, err) || journal_abandon(&run->host.journal, err))
		return -1;
	result = probes_prepare(&run->probes, "shell", err) ?: run_command(run, err);
	probes_finish(&run->probes);
	if (!result)
		probes_call(&run->probes, judge, true);
	return send_files(run, result ? &later : err) ?: result;
}

const struct task shell_task = { "shell", .interactive = true, .work = work };
