// SPDX-License-Identifier: MIT
/* Finds the keys of a scenario that name a program or a trace. */
#include "scenario/user-programs.h"

#include "scenario/keys.h"

/* "phase.read.exec" gives /phase/read/PROGRAM, and "probe.command" /probe/PROGRAM. */
char *user_program_path(const char *key, const char *program)
{
	auto_free char *folder = xasprintf("%.*s", (int)(strrchr(key, '.') - key), key);

	for (char *dot; (dot = strchr(folder, '.'));)
		*dot = '/';
	return xasprintf("/%s/%s", folder, basename(program));
}

void user_programs_list(user_program_list *programs, const struct scenario *scenario)
{
	list_for_each(setting, &scenario->settings) {
		const struct extra_key *key = keys_find_extra(scenario, setting->key);
		struct user_program program = { setting->key, .on_host = true };
		struct error checked_already;

		if (key && (key->names_program || key->names_file_after))
			strv_split(&program.argv, setting->value, &checked_already);
		program.is_data = key && key->names_file_after;
		if (program.argv.count <= program.is_data ||
		    (program.is_data &&
		     strcasecmp(program.argv.items[0], key->names_file_after) != 0)) {
			strv_free(&program.argv);
			continue;
		}
		for_each_written_phase(phase, scenario)
			if (phase->command == setting && !program.is_data)
				program.on_host = phase_is_on_host(phase);
		program.packed = program.is_data ?
					 xasprintf("/traces/%s/%s", setting->key,
						   basename(program.argv.items[1])) :
					 user_program_path(setting->key, program.argv.items[0]);
		*list_add(programs) = program;
	}
}

void user_programs_free(user_program_list *programs)
{
	list_for_each(program, programs) {
		strv_free(&program->argv);
		free(program->packed);
	}
	list_free(programs);
}
