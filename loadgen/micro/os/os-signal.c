// SPDX-License-Identifier: MIT
/* Measures signals and protection faults. */
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

#include "loadgen/micro/os/os.h"

static volatile uint64_t faults_left;
static sigjmp_buf escape;

static void do_nothing(int number)
{
}

static int install(void *unused, uint64_t count)
{
	const struct sigaction action = { .sa_handler = do_nothing };
	struct sigaction old;

	while (count--)
		if (sigaction(SIGUSR1, &action, &old))
			return -1;
	return 0;
}

static int send_to_self(int number, uint64_t count)
{
	pid_t self = getpid();

	while (count--)
		if (kill(self, number))
			return -1;
	return 0;
}

static int send_handled(void *unused, uint64_t count)
{
	return send_to_self(SIGUSR1, count);
}

static int send_none(void *unused, uint64_t count)
{
	return send_to_self(0, count);
}

int os_sig_install(struct timing *timing)
{
	return os_time_loop(timing, install, NULL);
}

int os_sig_handle(struct timing *timing)
{
	return install(NULL, 1) ?:
				  os_time(timing,
					  &(struct timed){ NULL, { { send_handled, 1 }, { send_none, -1 } } });
}

/* On its return the store is tried again, and faults again. */
static void count_fault(int number)
{
	if (!--faults_left)
		siglongjmp(escape, 1);
}

static int store_in_vain(void *page, uint64_t count)
{
	faults_left = count;
	if (!sigsetjmp(escape, true))
		*(volatile char *)page = 1;
	errno = EFAULT;
	return faults_left ? -1 : 0;
}

int os_prot_fault(struct timing *timing)
{
	void *page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct sigaction old;
	int result;

	if (page == MAP_FAILED || install(NULL, 1) ||
	    sigaction(SIGSEGV, &(struct sigaction){ .sa_handler = count_fault }, &old))
		return -1;
	result = os_time(
		timing,
		&(struct timed){
			page, { { store_in_vain, 1 }, { send_handled, -1 }, { send_none, 1 } } });
	sigaction(SIGSEGV, &old, NULL);
	munmap(page, 1);
	return result;
}
