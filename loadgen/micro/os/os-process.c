// SPDX-License-Identifier: MIT
/* Measures the cheapest system calls, and starting processes. */
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "loadgen/micro/os/os.h"

static int call_nothing(void *unused, uint64_t count)
{
	while (count--)
		syscall(SYS_getppid);
	return 0;
}

int os_null_call(struct timing *timing)
{
	return os_time_loop(timing, call_nothing, NULL);
}

static int read_and_write(void *context, uint64_t count)
{
	const int *fds = context;
	char byte;

	while (count--)
		if (read(fds[0], &byte, 1) != 1 || write(fds[1], &byte, 1) != 1)
			return -1;
	return 0;
}

int os_null_io(struct timing *timing)
{
	auto_close int zero = open("/dev/zero", O_RDONLY | O_CLOEXEC);
	auto_close int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

	return os_time(timing,
		       &(struct timed){ (int[]){ zero, null }, { { read_and_write, 0.5 } } });
}

static int stat_path(void *path, uint64_t count)
{
	struct stat status;

	while (count--)
		if (stat(path, &status))
			return -1;
	return 0;
}

static int open_path(void *path, uint64_t count)
{
	while (count--) {
		int fd = open(path, O_RDONLY);

		if (fd < 0 || close(fd))
			return -1;
	}
	return 0;
}

/* The name is relative, so that the depth of --folder does not count. */
static int time_on_a_file(struct timing *timing, os_loop *loop)
{
	static char path[] = "file";
	int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	return fd < 0 || close(fd) ? -1 : os_time_loop(timing, loop, path);
}

int os_stat(struct timing *timing)
{
	return time_on_a_file(timing, stat_path);
}

int os_open(struct timing *timing)
{
	return time_on_a_file(timing, open_path);
}

static int fork_and_wait(void *context, uint64_t count)
{
	char **argv = context, *nothing[] = { NULL };
	int status;

	while (count--) {
		pid_t pid = fork();

		if (!pid)
			_exit(argv && execve(argv[0], argv, nothing) ? errno : 0);
		if (pid < 0 || waitpid(pid, &status, 0) < 0)
			return -1;
		errno = WEXITSTATUS(status) ?: ECHILD;
		if (status)
			return -1;
	}
	return 0;
}

/* true is given as a path, so that the shell cannot use its built-in. */
int os_fork(struct timing *timing)
{
	char *tiny = access("/bin/true", X_OK) ? "/usr/bin/true" : "/bin/true";
	char *direct[] = { tiny, NULL }, *shell[] = { "/bin/sh", "-c", tiny, NULL };

	return os_time_loop(timing, fork_and_wait,
			    timing->how == THEN_EXIT ? NULL :
			    timing->how == THEN_EXEC ? direct :
						       shell);
}
