// SPDX-License-Identifier: MIT
/* Gets a delegated cgroup from systemd, and stops and starts its services. */
#include "host/systemd.h"

#include <signal.h>
#include <sys/socket.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/process.h"
#include "kernelfs/kernelfs.h"
#include "support/bind.h"
#include "support/tool.h"

#define PATIENCE_SECONDS 60
#define GREETING "kvmpress\n"
#define OOMD "systemd-oomd"

bool systemd_is_init(void)
{
	return !access("/run/systemd/system", F_OK);
}

int systemctl_run(const char *const *args, struct error *err)
{
	auto_strv struct strv argv = {};
	auto_free char *output = NULL;

	strv_add(&argv, "systemctl");
	strv_extend(&argv, args);
	output = tool_run(&argv, NULL, err);
	return output ? 0 : error_wrap(err, "systemctl %s", args[0]);
}

static int protect(const void *unused, struct error *err)
{
	bind_oom_order(OOM_NEVER);
	return 0;
}

/*
 * A scope lasts as long as it has a process, so it gets a cat, which answers once it runs there.
 * The scope is in the top slice: in any other, its pressure would count against that one's units.
 */
static int start_keeper(struct scope *scope, const char *name, struct error *err)
{
	const struct timeval patience = { .tv_sec = PATIENCE_SECONDS };
	auto_strv struct strv argv = {};
	auto_text struct text answer = {};
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_sys(err, "cannot make a socket");
	scope->line = ends[0];
	setsockopt(scope->line, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	write_all(scope->line, GREETING, strlen(GREETING));
	strv_add_all(&argv, "systemd-run", "--quiet", "--collect", "--scope", "--slice=-.slice",
		     "--unit", name, "--description=kvmpress's guests",
		     "--property=Delegate=memory", "--property=TasksMax=infinity", "cat");
	scope->keeper = process_spawn(&(struct spawn){ &argv, .in = &ends[1], .out = ends[1],
						       .err = ends[1], .prepare = protect },
				      err);
	close(ends[1]);
	if (scope->keeper < 0)
		return -1;
	while (!has_suffix(text_str(&answer), GREETING) && text_read(&answer, scope->line) > 0)
		;
	if (has_suffix(text_str(&answer), GREETING))
		return 0;
	return error_set(err, STATUS_ERROR, "systemd-run: %s",
			 answer.length ? trim(answer.data) : "it does not answer");
}

/* A cgroup that hands out a controller may have no process of its own. */
static int move_keeper(const struct scope *scope, struct error *err)
{
	auto_close int dir = open(scope->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	auto_free char *pid = xasprintf("%d", scope->keeper);

	if (dir < 0 || mkdirat(dir, "keeper", 0755))
		return error_sys(err, "cannot create a cgroup in %s", scope->path);
	return file_write(dir, "keeper/cgroup.procs", pid, err);
}

int scope_start(struct scope *scope, const char *name, struct error *err)
{
	auto_free char *root = kernelfs_path("cgroup2");

	*scope = (struct scope){ xasprintf("%s/%s.scope", root ?: "", name), .line = -1 };
	if (start_keeper(scope, name, err) || move_keeper(scope, err))
		return error_wrap(err, "cannot get a cgroup from systemd");
	return 0;
}

void scope_stop(struct scope *scope)
{
	uint64_t start = clock_ns();
	int status;

	if (!scope->path)
		return;
	close_fd(&scope->line);
	if (scope->keeper > 0) {
		kill(scope->keeper, SIGKILL);
		process_wait(scope->keeper, PATIENCE_SECONDS * 1000, &status);
	}
	while (!access(scope->path, F_OK) && seconds_since(start) < PATIENCE_SECONDS)
		sleep_ms(20);
	replace_string(&scope->path, NULL);
}

/*
 * Ballast puts all that runs on its node under pressure. The kernel would kill the ballast first,
 * but systemd-oomd kills a unit that is under pressure, which is the user's session or terminal.
 */
int oomd_pause(struct journal *journal, bool keep, struct strv *warnings, struct error *err)
{
	if (!systemd_is_init() || systemctl(err, "is-active", "--quiet", OOMD))
		return 0;
	if (keep) {
		strv_add(
			warnings, OOMD
			" may kill your session while the node is full; host.tuning = keep leaves it running");
		return 0;
	}
	strv_add(
		warnings, OOMD
		" is stopped for this run, because it could kill your session while the node is full; to leave it: --set host.tuning=keep");
	/* The pattern takes in its socket, where it has one. */
	return journal_add(journal, CHANGE_SERVICE, OOMD, NULL, err) ?:
		       systemctl(err, "stop", (OOMD ".*"));
}

int service_start(const char *name, const char *unused, struct error *err)
{
	return systemctl(err, "start", name);
}
