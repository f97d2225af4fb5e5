// SPDX-License-Identifier: MIT
#include "vm/vm.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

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

void vm_init_guest(struct vm *vm, const char *name, const struct plan *plan,
		   struct progress *progress)
{
	*vm = (struct vm){
		.name = name,
		.program = "QEMU",
		.timeout_key = "guest.timeout",
		.boot_timeout = plan->boot_timeout,
		.stall_timeout = plan->stall_timeout,
		.progress = progress,
		.memory = plan->scenario->guest.count * plan->guest_memory + plan->host_demand,
		.inbox.limit = GUEST_MESSAGE,
		.untrusted = true,
		.allowance = GUEST_BURST,
	};
}

int vm_start(struct vm *vm, const struct vm_launch *how, struct error *err)
{
	/* In the order of QEMU_FD_*. */
	int *ours[] = { &vm->agent, &vm->outputs[FROM_CONSOLE], &vm->monitor };
	int qemus[] = { -1, -1, -1, how->disks[0], how->disks[1] };
	auto_close int output = -1;
	int result;

	vm->agent = vm->monitor = vm->outputs[FROM_CONSOLE] = vm->outputs[FROM_QEMU] = vm->pid = -1;
	result = process_pipe(&vm->outputs[FROM_QEMU], &output, err);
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

		vm->pid = process_spawn(&spawn, err);
	}
	for (size_t i = 0; i < ARRAY_SIZE(ours); i++)
		close_fd(&qemus[i]);
	vm->last_look = clock_ns();
	return vm->pid < 0 ? -1 : 0;
}

static void read_output(struct vm *vm, enum console_source source)
{
	auto_text struct text chunk = {};
	ssize_t got = text_read(&chunk, vm->outputs[source]);

	if (got > 0)
		console_add(&vm->console, source, chunk.data, chunk.length);
	else if (!got || errno != EAGAIN)
		close_fd(&vm->outputs[source]);
}

static void list_fds(const struct vm *vm, struct pollfd fds[WATCHED_FDS])
{
	fds[FROM_CONSOLE] = (struct pollfd){ vm->outputs[FROM_CONSOLE], POLLIN };
	fds[FROM_QEMU] = (struct pollfd){ vm->outputs[FROM_QEMU], POLLIN };
	fds[WATCHED_FDS - 1] = (struct pollfd){ vm->agent, POLLIN };
}

/* Returns whether there was anything. */
static bool read_all(struct vm *vm)
{
	struct pollfd fds[WATCHED_FDS];

	list_fds(vm, fds);
	if (poll(fds, WATCHED_FDS, 0) <= 0)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(vm->outputs); i++)
		if (fds[i].revents)
			read_output(vm, i);
	if (fds[WATCHED_FDS - 1].revents && inbox_fill(&vm->inbox, vm->agent) <= 0)
		close_fd(&vm->agent);
	return true;
}

static int explain_death(struct vm *vm, struct error *err)
{
	const char *when = vm_booted(vm) ? "" : " while booting";
	auto_free char *cause = process_describe(vm->status);
	const char *complaint;

	console_flush(&vm->console);
	complaint = vm->console.last[FROM_QEMU];
	if (vm->console.fatal)
		return error_set(err, STATUS_FAIL, "%s crashed%s: %s", vm->name, when,
				 vm->console.fatal);
	if (!vm->status)
		return error_set(err, STATUS_FAIL,
				 "%s reset or powered off%s, or its QEMU was told to quit",
				 vm->name, when);
	if (WIFEXITED(vm->status) && !vm_booted(vm))
		return error_set(err, STATUS_ERROR, "%s could not start %s: %s", vm->program,
				 vm->name, complaint ?: cause);
	return error_set(err, STATUS_FAIL, "the %s of %s %s%s", vm->program, vm->name, cause, when);
}

static int explain_silence(struct vm *vm, struct error *err)
{
	console_flush(&vm->console);
	if (vm_booted(vm))
		error_set(err, STATUS_FAIL, "%s hangs: it has sent no heartbeat for %s", vm->name,
			  format_seconds((double)vm->stall_timeout).s);
	else
		error_set(err, STATUS_FAIL, "%s did not boot within %s%s", vm->name,
			  format_seconds((double)vm->boot_timeout).s,
			  vm->console.lines ? "" : ", and printed nothing");
	return error_fix(err, "if it is only slow, raise %s", vm->timeout_key);
}

/*
 * QEMU's emulated VMRUN updates the CPU's interrupt requests without their lock, and can erase the
 * timer's. The timer is one-shot, so the machine then stands still until any other interrupt. An
 * order for a job that does not exist brings one, and does nothing else.
 */
static void nudge(struct vm *vm)
{
	unsigned int due = (unsigned int)(vm_seconds_since(vm, vm->last_heard) / NUDGE_SECONDS);

	if (due > vm->nudges && due <= MAX_NUDGES)
		vm_send(vm, vm_order("release", "no job"));
	vm->nudges = due;
}

static int check_alive(struct vm *vm, bool idle, struct error *err)
{
	vm->ended = vm->ended || process_wait(vm->pid, 0, &vm->status);
	if (vm->console.fatal && !vm->doomed_at)
		vm->doomed_at = vm->watched;
	/* What it said before it died is read first. */
	if (vm->ended)
		return idle && !read_all(vm) ? explain_death(vm, err) : 0;
	if (vm->doomed_at && vm_seconds_since(vm, vm->doomed_at) > LAST_WORDS_SECONDS)
		return explain_death(vm, err);
	if (vm_seconds_since(vm, vm->last_heard) >
	    (double)(vm_booted(vm) ? vm->stall_timeout : vm->boot_timeout))
		return explain_silence(vm, err);
	if (vm->loses_interrupts && vm_booted(vm))
		nudge(vm);
	return 0;
}

static void advance_clock(struct vm *vm)
{
	uint64_t now = clock_ns(), step = MIN(now - vm->last_look, 2 * NS_PER_SEC);

	vm->watched += step;
	vm->allowance = MIN(vm->allowance + (int64_t)(step * GUEST_RATE / NS_PER_SEC), GUEST_BURST);
	vm->last_look = now;
}

static int take_message(struct vm *vm, json_t **message, struct error *err)
{
	size_t before = vm->inbox.pending.length;

	if (inbox_next(&vm->inbox, message, err))
		return error_wrap(err, "%s talks nonsense", vm->name);
	if (!*message)
		return 0;
	vm->allowance -= (int64_t)(before - vm->inbox.pending.length + MESSAGE_COST);
	if (vm->untrusted && vm->allowance < 0)
		return error_set(err, STATUS_FAIL, "%s floods its channel to the launcher",
				 vm->name);
	if (message_is(*message, "hello") && !vm->facts)
		vm->facts = json_flat_copy(json_object_get(*message, "facts"));
	/* Or else it could talk for ever, and never boot. */
	if (vm_booted(vm))
		vm->last_heard = vm->watched;
	if (!message_is(*message, "error"))
		return 0;
	message_to_error(*message, err);
	return error_wrap(err, "%s", vm->name);
}

int vm_check(struct vm *vm, json_t **message, struct error *err)
{
	bool idle;

	*message = NULL;
	advance_clock(vm);
	progress_tick(vm->progress);
	if (interrupt_check(err) || take_message(vm, message, err))
		return -1;
	if (*message)
		return 0;
	idle = !read_all(vm);
	if (take_message(vm, message, err))
		return -1;
	return check_alive(vm, idle && !*message, err);
}

void vm_wait(struct vm *const *vms, size_t count)
{
	auto_free struct pollfd *fds = xcalloc(count + 1, WATCHED_FDS * sizeof(*fds));

	for (size_t i = 0; i < count; i++)
		list_fds(vms[i], &fds[i * WATCHED_FDS]);
	poll(fds, count * WATCHED_FDS, MOMENT_MS);
}

int vm_receive(struct vm *vm, json_t **message, struct error *err)
{
	if (vm_check(vm, message, err))
		return -1;
	if (!*message)
		vm_wait(&vm, 1);
	return 0;
}

int vm_await_boot(struct vm *vm, struct error *err)
{
	while (!vm_booted(vm)) {
		auto_json json_t *message = NULL;

		if (vm_receive(vm, &message, err))
			return -1;
	}
	return 0;
}

void vm_send(struct vm *vm, json_t *order)
{
	vm->allowance = GUEST_BURST;
	message_send(vm->agent, order);
}

json_t *vm_order_start(const char *job, const struct strv *argv, bool reports)
{
	return json_pack("{s:s, s:s, s:o, s:b}", "type", "start", "job", job, "argv",
			 json_from_strv(argv), "reports", reports);
}

json_t *vm_order_scratch(const char *path)
{
	return json_pack("{s:s, s:s}", "type", "use-scratch", "path", path);
}

json_t *vm_order(const char *type, const char *job)
{
	return json_pack("{s:s, s:s}", "type", type, "job", job);
}

void vm_kill(struct vm *vm)
{
	if (vm->pid > 0 && !vm->ended)
		kill(vm->pid, SIGKILL);
}

int vm_stop(struct vm *vm, struct error *err)
{
	uint64_t start = clock_ns(), patience = MAX(DEATH_SECONDS, vm->stall_timeout) +
						DEATH_SECONDS_PER_GIB * vm->memory / GIB;

	if (vm->pid <= 0)
		return 0;
	vm_kill(vm);
	while (!vm->ended) {
		vm->ended = process_wait(vm->pid, MOMENT_MS, &vm->status);
		progress_tick(vm->progress);
		if (!vm->ended && seconds_since(start) > (double)patience)
			return error_set(
				err, STATUS_FAIL,
				"the %s of %s (process %d) is stuck in the kernel: SIGKILL does not end it",
				vm->program, vm->name, vm->pid);
	}
	close_fd(&vm->agent);
	while (read_all(vm))
		;
	console_flush(&vm->console);
	return 0;
}

void vm_free(struct vm *vm)
{
	/* All zeroes: it was never started. */
	if (!vm->pid)
		return;
	close_fd(&vm->agent);
	close_fd(&vm->monitor);
	for (size_t i = 0; i < ARRAY_SIZE(vm->outputs); i++)
		close_fd(&vm->outputs[i]);
	inbox_free(&vm->inbox);
	inbox_free(&vm->answers);
	console_free(&vm->console);
	json_decref(vm->facts);
	*vm = (struct vm){};
}
