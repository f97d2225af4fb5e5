/* SPDX-License-Identifier: MIT */
/*
 * Structures inside, JSON at the edges. A schema lists a structure's fields, and from that list the
 * structure is written as JSON, read back and freed.
 *
 * No missing field is ever read as 0. A uint64_t must be there, or reading fails. A number that may
 * be missing is a struct number, and says so. A missing string is NULL. A missing structure is
 * read as if each of its fields were missing.
 */
#ifndef COMMON_SCHEMA_H
#define COMMON_SCHEMA_H

#include <stddef.h>

#include "common/json.h"
#include "common/list.h"

enum field_type {
	FIELD_TEXT,
	FIELD_BOOL,
	FIELD_COUNT,
	FIELD_NUMBER,
	FIELD_STRV,
	FIELD_JSON,   /* a description that is stored and shown, but never computed with */
	FIELD_REST,   /* a JSON object of the members that no other field names */
	FIELD_CHOICE, /* an enum; -1 if it is missing */
	FIELD_STRUCT,
	FIELD_LIST, /* a LIST_OF() structures, as an array */
	FIELD_MAP,  /* the same as an object, by the name that is each item's first member */
};

/* A field that is empty, false or unknown is left out of the JSON, unless it has one of these. */
enum {
	WRITTEN = 1,  /* it is always written, as null if it is unknown */
	REQUIRED = 2, /* and reading fails without it */
};

struct choice {
	const char *name;
	int value;
};

struct field {
	const char *name; /* "" if the whole structure is written as this one value */
	enum field_type type;
	size_t offset;
	unsigned int flags;
	const struct schema *schema;  /* of a structure, or of the items of a list or a map */
	const struct choice *choices; /* they end with one that has no name */
};

struct schema {
	size_t size;
	const struct field *fields; /* they end with one that has no name */
};

#define SCHEMA(type, ...)                            \
	{                                            \
		sizeof(type), (const struct field[]) \
		{                                    \
			__VA_ARGS__,                 \
			{                            \
			}                            \
		}                                    \
	}

/* clang-format off */
#define FIELD_TYPE_OF(member) _Generic(member,					\
	char *: FIELD_TEXT, const char *: FIELD_TEXT, bool: FIELD_BOOL,		\
	uint64_t: FIELD_COUNT, struct number: FIELD_NUMBER,			\
	struct strv: FIELD_STRV, json_t *: FIELD_JSON)

/* A field of a plain type, which the compiler works out. Its flags may follow. */
#define FIELD_NAMED(name, type, member, ...) \
	{ name, FIELD_TYPE_OF(((type *)0)->member), offsetof(type, member), __VA_ARGS__ }
#define FIELD(type, member, ...) FIELD_NAMED(#member, type, member, __VA_ARGS__)

/* A structure, a list or a map. */
#define FIELD_OF(kind, of, type, member, ...) \
	{ #member, kind, offsetof(type, member), __VA_ARGS__ + 0, &(of) }
/* clang-format on */

json_t *schema_write(const struct schema *schema, const void *object);

/*
 * Fills in @object, which starts as all zeroes and then owns copies of what it needs. A field that
 * is missing or of the wrong type fails with STATUS_USAGE. Free @object after a failure too.
 */
int schema_read(const struct schema *schema, void *object, const json_t *json, struct error *err);

/* For a shallow copy of a flat structure: gives it strings and lists of strings of its own. */
void schema_own(const struct schema *schema, void *object);
/* Frees what the fields own, and clears those fields. */
void schema_free(const struct schema *schema, void *object);

/* An item of a map of strings. */
struct named_text {
	char *name, *text;
};

typedef LIST_OF(struct named_text) text_map;
extern const struct schema named_text_schema;

#endif
