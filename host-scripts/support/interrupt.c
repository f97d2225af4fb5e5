// SPDX-License-Identifier: MIT
/* Catches the signals that ask us to stop. */
#include "support/interrupt.h"

#include <signal.h>

#include "common/clock.h"

static volatile sig_atomic_t first_signal, unseen;

static void on_signal(int number)
{
	static uint64_t last;
	uint64_t now = clock_ns();

	/* timeout(1) and sudo deliver one signal twice: to us, and to our process group. */
	if (first_signal && now - last < NS_PER_SEC / 2)
		return;
	last = now;
	first_signal = first_signal ?: number;
	unseen = 1;
}

void interrupt_catch(void)
{
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART }, hangup;

	sigfillset(&action.sa_mask);
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	/* Under nohup it stays ignored. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaction(SIGHUP, &action, NULL);
	signal(SIGPIPE, SIG_IGN);
}

int interrupt_check(struct error *err)
{
	if (!unseen)
		return 0;
	unseen = 0;
	return error_set(err, STATUS_INTERRUPTED, "interrupted");
}

int interrupt_signal(void)
{
	return first_signal;
}
