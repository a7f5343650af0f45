"""A quick way back to a new database, after a test that really commits.

Django's own way flushes it and sends `post_migrate`, which takes longer than most such tests do.
"""

from django.db import connection, transaction


class NewDatabase:
    """The rows that migrating left: permissions, content types and the example policies."""

    def __init__(self):
        self.inserts = {}
        with connection.cursor() as cursor:
            for table in connection.introspection.django_table_names(only_existing=True):
                cursor.execute(f'SELECT * FROM "{table}"')
                names = [f'"{column[0]}"' for column in cursor.description]
                sql = f'INSERT INTO "{table}" ({", ".join(names)}) VALUES ({", ".join("%s" for _ in names)})'
                self.inserts[table] = sql, cursor.fetchall()

    def restore(self):
        # Foreign keys are checked at the commit, so the order doesn't matter.
        with transaction.atomic(), connection.cursor() as cursor:
            for table, (sql, rows) in self.inserts.items():
                cursor.execute(f'DELETE FROM "{table}"')
                if rows:
                    cursor.executemany(sql, rows)
