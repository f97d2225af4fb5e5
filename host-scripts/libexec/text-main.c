// SPDX-License-Identifier: MIT
/*
 * usage: kvmpress-text [--tidy] <FILE >TEXT
 *
 * Lets the scripts read a user's file as the launcher does. They limit its size, and look for NULs
 * themselves, since a mailbox may have one in a mail that is no patch.
 */
#include "common/file.h"
#include "common/user-text.h"

int main(int argc, char **argv)
{
	auto_text struct text text = {};
	ssize_t got;

	while ((got = text_read(&text, STDIN_FILENO)) > 0)
		;
	user_text_decode(&text);
	if (argc > 1 && streq(argv[1], "--tidy"))
		user_text_tidy(&text);
	return got || write_all(STDOUT_FILENO, text_str(&text), text.length);
}
