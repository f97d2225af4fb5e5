// SPDX-License-Identifier: MIT
/* Starts a machine's process, talks to its agent, and notices when it dies or hangs. */
#include "machine/agent.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>

#include "common/units.h"
#include "support/interrupt.h"

#define WATCHED_FDS 3 /* the console, QEMU's own output, and the agent */
#define MOMENT_MS 100
/* After a panic's first line, the time for the rest of it. */
#define LAST_WORDS_SECONDS 5
#define SEND_SECONDS 10
#define NUDGE_SECONDS 2
/* Few enough to fit in the channel of a machine that reads no more. */
#define MAX_NUDGES 10
#define DEATH_SECONDS 60
/* Freeing hundreds of gigabytes, some of them in swap, takes a while. */
#define DEATH_SECONDS_PER_GIB 2

/*
 * The most that a guest may say: at once, after each order, and then in each second. Its longest
 * message is a histogram, of under 100K, and a program's output is cut off at 4M.
 */
#define GUEST_MESSAGE (256 * KIB)
#define GUEST_BURST ((int64_t)(32 * MIB))
#define GUEST_RATE (64 * KIB)
#define MESSAGE_COST 32

static int make_channel(int *ours, int *qemus, struct error *err)
{
	const struct timeval patience = { .tv_sec = SEND_SECONDS };
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_sys(err, "cannot make a socket for QEMU");
	setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	*ours = ends[0];
	*qemus = ends[1];
	return 0;
}

int agent_start(struct agent *agent, const struct launch *how, struct error *err)
{
	/* In the order of QEMU_FD_*. */
	int *ours[] = { &agent->channel, &agent->outputs[FROM_CONSOLE], &agent->monitor };
	int qemus[] = { -1, -1, -1, how->disks[0], how->disks[1], how->disks[2] };
	auto_close int output = -1;
	int result;

	agent->channel = agent->monitor = agent->outputs[FROM_CONSOLE] = agent->outputs[FROM_QEMU] =
		agent->pid = -1;
	result = process_pipe(&agent->outputs[FROM_QEMU], &output, err);
	for (size_t i = 0; i < ARRAY_SIZE(ours); i++)
		result = result ?: make_channel(ours[i], &qemus[i], err);
	if (!result) {
		const struct spawn spawn = {
			.argv = how->argv,
			.out = output,
			.err = output,
			.extra = qemus,
			.extra_count = ARRAY_SIZE(ours) + how->disk_count,
			.prepare = how->prepare,
			.context = how->context,
		};

		agent->pid = process_spawn(&spawn, err);
	}
	for (size_t i = 0; i < ARRAY_SIZE(ours); i++)
		close_fd(&qemus[i]);
	agent->last_look = clock_ns();
	agent->allowance = GUEST_BURST;
	agent->inbox.limit = agent->untrusted ? GUEST_MESSAGE : 0;
	return agent->pid < 0 ? -1 : 0;
}

static void read_output(struct agent *agent, enum console_source source)
{
	auto_text struct text chunk = {};
	ssize_t got = text_read(&chunk, agent->outputs[source]);

	if (got > 0)
		console_add(&agent->console, source, chunk.data, chunk.length);
	else if (!got || errno != EAGAIN)
		close_fd(&agent->outputs[source]);
}

static void list_fds(const struct agent *agent, struct pollfd fds[WATCHED_FDS])
{
	fds[FROM_CONSOLE] = (struct pollfd){ agent->outputs[FROM_CONSOLE], POLLIN };
	fds[FROM_QEMU] = (struct pollfd){ agent->outputs[FROM_QEMU], POLLIN };
	fds[WATCHED_FDS - 1] = (struct pollfd){ agent->channel, POLLIN };
}

/* Returns whether there was anything. */
static bool read_all(struct agent *agent)
{
	struct pollfd fds[WATCHED_FDS];

	list_fds(agent, fds);
	if (poll(fds, WATCHED_FDS, 0) <= 0)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(agent->outputs); i++)
		if (fds[i].revents)
			read_output(agent, i);
	if (fds[WATCHED_FDS - 1].revents && inbox_fill(&agent->inbox, agent->channel) <= 0)
		close_fd(&agent->channel);
	return true;
}

static int explain_refusal(const struct agent *agent, const char *cause, struct error *err)
{
	const char *complaint = text_str(&agent->console.complaint);

	error_set(err, STATUS_ERROR, "%s could not start %s: %s", agent->program, agent->name,
		  *complaint ? complaint : cause);
	if (agent->refusal && agent->refusal->sign && strstr(complaint, agent->refusal->sign))
		error_fix(err, "%s", agent->refusal->fix);
	return -1;
}

/*	qemu-system-x86_64: terminating on signal 15 from pid 4242 (pkill) */
static bool was_told_to_quit(const struct agent *agent)
{
	return strstr(text_str(&agent->console.complaint), "terminating on signal");
}

/* No kernel can end its emulator but by a reset or by powering off. */
static int explain_outside_death(const struct agent *agent, const char *cause, struct error *err)
{
	const char *complaint = text_str(&agent->console.complaint);

	error_set(err, STATUS_ERROR, "the %s of %s %s%s%s", agent->program, agent->name,
		  agent->status ? cause : "was told to quit", *complaint ? ": " : "", complaint);
	return error_fix(
		err,
		"the kernel under test is not to blame; if this machine ran out of memory, dmesg says so");
}

static int explain_death(struct agent *agent, struct error *err)
{
	const char *when = agent_booted(agent) ? "" : " while booting";
	auto_free char *cause = process_describe(agent->status);
	const char *splat;

	console_flush(&agent->console);
	splat = console_first_splat(&agent->console);
	if (agent->console.undecompressed) {
		error_set(err, STATUS_ERROR, "the kernel of %s could not decompress itself: %s",
			  agent->name, agent->console.fatal);
		return error_fix(err, "if its image is damaged, build or copy it again");
	}
	if (agent->console.fatal && splat && !streq(splat, agent->console.fatal))
		return error_set(err, STATUS_FAIL, "%s crashed%s: %s, after \"%s\"", agent->name,
				 when, agent->console.fatal, splat);
	if (agent->console.fatal)
		return error_set(err, STATUS_FAIL, "%s crashed%s: %s", agent->name, when,
				 agent->console.fatal);
	if (agent->status && WIFEXITED(agent->status) && !agent_booted(agent))
		return explain_refusal(agent, cause, err);
	if (agent->around_the_kernel && (agent->status || was_told_to_quit(agent)))
		return explain_outside_death(agent, cause, err);
	if (!agent->status)
		return error_set(err, STATUS_FAIL, "%s reset or powered off%s%s", agent->name, when,
				 agent->around_the_kernel ? "" : ", or its QEMU was told to quit");
	return error_set(err, STATUS_FAIL, "the %s of %s %s%s", agent->program, agent->name, cause,
			 when);
}

static int explain_silence(struct agent *agent, struct error *err)
{
	console_flush(&agent->console);
	if (agent_booted(agent))
		error_set(err, STATUS_FAIL, "%s hangs: it has sent no heartbeat for %s",
			  agent->name, format_seconds((double)agent->stall_timeout).s);
	else
		error_set(err, STATUS_FAIL, "%s did not boot within %s%s", agent->name,
			  format_seconds((double)agent->boot_timeout).s,
			  agent->console.lines ? "" : ", and printed nothing");
	return error_fix(err, "if it is only slow, raise %s", agent->timeout_key);
}

/*
 * QEMU's emulated VMRUN updates the CPU's interrupt requests without their lock, and can erase the
 * timer's. The timer is one-shot, so the machine then stands still until any other interrupt. An
 * order for a job that does not exist brings one, and does nothing else.
 */
static void nudge(struct agent *agent)
{
	unsigned int due =
		(unsigned int)(agent_seconds_since(agent, agent->last_heard) / NUDGE_SECONDS);

	if (due > agent->nudges && due <= MAX_NUDGES)
		agent_order_job(agent, "release", "no job");
	agent->nudges = due;
}

static int check_alive(struct agent *agent, bool idle, struct error *err)
{
	agent->ended = agent->ended || process_wait(agent->pid, 0, &agent->status);
	if (agent->console.fatal && (!agent->doomed_at || (agent->console.in_dump && !idle)))
		agent->doomed_at = agent->watched;
	/* What it said before it died is read first. */
	if (agent->ended)
		return idle && !read_all(agent) ? explain_death(agent, err) : 0;
	if (agent->doomed_at && agent_seconds_since(agent, agent->doomed_at) > LAST_WORDS_SECONDS)
		return explain_death(agent, err);
	if (agent_seconds_since(agent, agent->last_heard) >
	    (double)(agent_booted(agent) ? agent->stall_timeout : agent->boot_timeout))
		return explain_silence(agent, err);
	if (agent->loses_interrupts && agent_booted(agent))
		nudge(agent);
	return 0;
}

static void advance_clock(struct agent *agent)
{
	uint64_t now = clock_ns(), step = MIN(now - agent->last_look, 2 * NS_PER_SEC);

	agent->watched += step;
	agent->allowance =
		MIN(agent->allowance + (int64_t)(step * GUEST_RATE / NS_PER_SEC), GUEST_BURST);
	agent->last_look = now;
}

static int take_message(struct agent *agent, json_t **message, struct error *err)
{
	size_t before = agent->inbox.pending.length;

	if (inbox_next(&agent->inbox, message, err))
		return error_wrap(err, "%s talks nonsense", agent->name);
	if (!*message)
		return 0;
	agent->allowance -= (int64_t)(before - agent->inbox.pending.length + MESSAGE_COST);
	if (agent->untrusted && agent->allowance < 0)
		return error_set(err, STATUS_FAIL, "%s floods its channel to the launcher",
				 agent->name);
	if (message_is(*message, "hello") && !agent->facts)
		agent->facts = json_flat_copy(json_object_get(*message, "facts"));
	/* Or else it could talk for ever, and never boot. */
	if (agent_booted(agent))
		agent->last_heard = agent->watched;
	if (!message_is(*message, "error"))
		return 0;
	message_to_error(*message, err);
	return error_wrap(err, "%s", agent->name);
}

static void describe_event(struct event *event)
{
	static const char *const types[EVENT_OTHER] = {
		[EVENT_HELLO] = "hello",   [EVENT_DISK] = "disk",     [EVENT_READY] = "ready",
		[EVENT_STDOUT] = "stdout", [EVENT_STDERR] = "stderr", [EVENT_REPORT] = "report",
		[EVENT_EXIT] = "exit",
	};
	const json_t *message = event->message;

	event->kind = message ? EVENT_HELLO : EVENT_NONE;
	while (message && event->kind < EVENT_OTHER && !message_is(message, types[event->kind]))
		event->kind++;
	event->job = json_get_text(message, "job");
	event->text = json_get_text(message, "text");
	event->os = json_get_text(message, "os");
	event->device = json_get_text(message, "device");
	event->in_root = json_get_bool(message, "in_root");
	event->report = json_object_get(message, "report");
	event->cause = json_get_text(message, "cause");
	event->code = json_number_at(message, "code");
	event->out_of_memory = json_get_bool(message, "out_of_memory");
}

static int next_message(struct agent *agent, json_t **message, struct error *err)
{
	bool idle;

	if (interrupt_check(err) || take_message(agent, message, err))
		return -1;
	if (*message)
		return 0;
	idle = !read_all(agent);
	return take_message(agent, message, err) ?: check_alive(agent, idle && !*message, err);
}

int agent_check(struct agent *agent, struct event *event, struct error *err)
{
	int result;

	event_free(event);
	advance_clock(agent);
	progress_tick(agent->progress);
	result = next_message(agent, &event->message, err);
	describe_event(event);
	return result;
}

void agent_wait(struct agent *const *agents, size_t count)
{
	auto_free struct pollfd *fds = xcalloc(count + 1, WATCHED_FDS * sizeof(*fds));

	for (size_t i = 0; i < count; i++)
		list_fds(agents[i], &fds[i * WATCHED_FDS]);
	fds[count * WATCHED_FDS] = (struct pollfd){ STDIN_FILENO, POLLIN };
	poll(fds, count * WATCHED_FDS + (count && agents[0]->wakes_on_input), MOMENT_MS);
}

int agent_receive(struct agent *agent, struct event *event, struct error *err)
{
	if (agent_check(agent, event, err))
		return -1;
	if (!event->kind)
		agent_wait(&agent, 1);
	return 0;
}

static void send_order(struct agent *agent, json_t *order)
{
	agent->allowance = GUEST_BURST;
	message_send(agent->channel, order);
}

void agent_order_program(struct agent *agent, const struct program_order *order)
{
	json_t *files = json_object();

	for (size_t i = 0; i < order->files.count; i += 2)
		json_set_text(files, order->files.items[i], order->files.items[i + 1]);
	send_order(agent,
		   json_pack("{s:s, s:s, s:o, s:o, s:o, s:s*, s:b, s:b}", "type", "start", "job",
			     order->job, "argv", json_from_strv(&order->argv), "env",
			     json_from_strv(&order->env), "files", files, "socket", order->socket,
			     "reports", order->reports, "on_disk", order->on_disk));
}

void agent_order_job(struct agent *agent, const char *what, const char *job)
{
	send_order(agent, json_pack("{s:s, s:s}", "type", what, "job", job));
}

void agent_tell_job(struct agent *agent, const char *job, json_t *message)
{
	send_order(agent,
		   json_pack("{s:s, s:s, s:o}", "type", "tell", "job", job, "message", message));
}

void agent_order_scratch(struct agent *agent, const char *path, bool needed)
{
	send_order(agent, json_pack("{s:s, s:s, s:b}", "type", "use-scratch", "path", path,
				    "optional", !needed));
}

void agent_order_disk(struct agent *agent)
{
	send_order(agent, message_new("use-disk"));
}

void agent_order_root(struct agent *agent, const struct strv *env)
{
	send_order(agent,
		   json_pack("{s:s, s:o}", "type", "switch-root", "env", json_from_strv(env)));
	json_decref(agent->facts);
	agent->facts = NULL;
}

void agent_order_host(struct agent *agent, const char *swap, bool ssd, uint64_t in_ram)
{
	send_order(agent, json_pack("{s:s, s:s, s:b, s:I}", "type", "become-host", "swap", swap,
				    "ssd", ssd, "in_ram", (json_int_t)in_ram));
}

void agent_order_keys(struct agent *agent)
{
	send_order(agent, message_new("hold-keys"));
}

void agent_kill(struct agent *agent)
{
	if (agent->pid > 0 && !agent->ended)
		kill(agent->pid, SIGKILL);
}

int agent_stop(struct agent *agent, struct error *err)
{
	uint64_t start = clock_ns(), patience = MAX(DEATH_SECONDS, agent->stall_timeout) +
						DEATH_SECONDS_PER_GIB * agent->memory / GIB;

	if (agent->pid <= 0)
		return 0;
	agent_kill(agent);
	while (!agent->ended) {
		agent->ended = process_wait(agent->pid, MOMENT_MS, &agent->status);
		progress_tick(agent->progress);
		if (!agent->ended && seconds_since(start) > (double)patience)
			return error_set(
				err, STATUS_FAIL,
				"the %s of %s (process %d) is stuck in the kernel: SIGKILL does not end it",
				agent->program, agent->name, agent->pid);
	}
	close_fd(&agent->channel);
	while (read_all(agent))
		;
	console_flush(&agent->console);
	return 0;
}

void agent_free(struct agent *agent)
{
	/* All zeroes: it was never started. */
	if (!agent->pid)
		return;
	close_fd(&agent->channel);
	close_fd(&agent->monitor);
	for (size_t i = 0; i < ARRAY_SIZE(agent->outputs); i++)
		close_fd(&agent->outputs[i]);
	inbox_free(&agent->inbox);
	inbox_free(&agent->answers);
	console_free(&agent->console);
	json_decref(agent->facts);
	*agent = (struct agent){};
}
