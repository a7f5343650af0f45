"""The test database's tables, to compare those made in one step with those that the migrations make."""

from functools import cache

from django.db import connection

_POSTGRESQL = """
    SELECT table_name, concat_ws(' ', column_name, data_type, character_maximum_length, numeric_precision,
        numeric_scale, is_nullable, is_identity, column_default)
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION SELECT tablename, regexp_replace(indexdef, 'INDEX \\S+', '') FROM pg_indexes
    WHERE schemaname = 'public'
    UNION SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint
    UNION SELECT tgrelid::regclass::text, tgname FROM pg_trigger WHERE NOT tgisinternal
"""
_SQLITE = "SELECT tbl_name, sql FROM sqlite_master WHERE sql NOT NULL"


def now():
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_POSTGRESQL)
            return set(cursor.fetchall())
        cursor.execute(_SQLITE)
        # In clauses, since the order of columns doesn't matter.
        return {(table, clause) for table, sql in cursor.fetchall() for clause in _clauses(sql)}


def _clauses(sql):
    return sql.removesuffix(")").replace("(", ", ", 1).split(", ")


# A restore replaces the tables for the rest of the run, so a test asks for this before it restores.
as_migrated = cache(now)
