"""The back office's indexes of the words in reviews and in customers' details."""

from webenv.world import Database

# For each table, its index and what the index's columns hold.
_INDEXES = {
    "reviews": ("review_search", {"title": "title", "body": "body"}),
    "customers": ("customer_search", {"name": "first_name || ' ' || last_name", "email": "email"}),
}


def start_word_indexes(db: Database) -> None:
    """Index the seeded rows at one go, which is far quicker than one by one. Triggers keep up from then on."""
    for table, (index, columns) in _INDEXES.items():
        add = f"INSERT INTO {index} (rowid, {', '.join(columns)}) SELECT id, {', '.join(columns.values())} FROM {table}"
        add_one, remove_one = f"{add} WHERE id = new.id;", f"DELETE FROM {index} WHERE rowid = old.id;"
        db.run(add)
        db.run(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
        for event, body in (("INSERT", add_one), ("UPDATE", remove_one + add_one), ("DELETE", remove_one)):
            db.run(f"CREATE TRIGGER {index}_on_{event.lower()} AFTER {event} ON {table} BEGIN {body} END")
