-- A row or an entry is addressed by `owner` and `space`, of which at most one is not ''.
-- Each column that holds a user's id leads an index, so that deleting a user reads only their data.
-- No index begins with `tbl`: with no statistics, Postgres would read a whole table's rows by it.

CREATE TABLE oblivio_sync_meta (
    format BIGINT NOT NULL PRIMARY KEY,
    secret {text} NOT NULL,
    head BIGINT NOT NULL,
    floor BIGINT NOT NULL
);

CREATE TABLE oblivio_sync_tables (
    name {text} NOT NULL PRIMARY KEY,
    shape {text} NOT NULL
);

CREATE TABLE oblivio_sync_users (
    id {text} NOT NULL PRIMARY KEY,
    incarnation BIGINT NOT NULL
);

CREATE TABLE oblivio_sync_devices (
    user_id {text} NOT NULL,
    device {text} NOT NULL,
    acked BIGINT NOT NULL,
    rejected TEXT NOT NULL,
    PRIMARY KEY (user_id, device)
);

CREATE TABLE oblivio_sync_spaces (id {text} NOT NULL PRIMARY KEY);

-- `since` is the last entry from before they joined.
CREATE TABLE oblivio_sync_members (
    space {text} NOT NULL,
    user_id {text} NOT NULL,
    since BIGINT NOT NULL,
    PRIMARY KEY (space, user_id)
);
CREATE INDEX oblivio_sync_members_by_user ON oblivio_sync_members (user_id);

-- Whoever was removed may have a device with changes to the space's rows. `user_id` is '' for
-- the members of the spaces from which rows were moved into this one.
CREATE TABLE oblivio_sync_removed (
    space {text} NOT NULL,
    user_id {text} NOT NULL,
    PRIMARY KEY (space, user_id)
);
CREATE INDEX oblivio_sync_removed_by_user ON oblivio_sync_removed (user_id);

CREATE TABLE oblivio_sync_rows (
    tbl {text} NOT NULL,
    item {text} NOT NULL,
    owner {text} NOT NULL,
    space {text} NOT NULL,
    version BIGINT NOT NULL,
    deleted BIGINT NOT NULL,
    fields TEXT NOT NULL,
    PRIMARY KEY (item, tbl)
);
CREATE INDEX oblivio_sync_rows_by_scope ON oblivio_sync_rows (owner, space, deleted, tbl, item);

-- With a `version` it is a write: `fields` has what it set, or is NULL for a delete. With version 0 it
-- only says that the row is to be looked at again.
CREATE TABLE oblivio_sync_log (
    {entry},
    owner {text} NOT NULL,
    space {text} NOT NULL,
    tbl {text} NOT NULL,
    item {text} NOT NULL,
    at BIGINT NOT NULL,
    version BIGINT NOT NULL DEFAULT 0,
    author {text},
    fields TEXT
);
CREATE INDEX oblivio_sync_log_by_scope ON oblivio_sync_log (owner, space, {position});
CREATE INDEX oblivio_sync_log_by_author ON oblivio_sync_log (author);
CREATE INDEX oblivio_sync_log_by_row ON oblivio_sync_log (owner, item, tbl, version);

-- The values of the fields that name a user, which are null in `fields`: with version 0 the row's
-- own, and otherwise that write's. `user_id` is '' once that user is deleted, until devices are told.
CREATE TABLE oblivio_sync_mentions (
    tbl {text} NOT NULL,
    item {text} NOT NULL,
    version BIGINT NOT NULL,
    field {text} NOT NULL,
    owner {text} NOT NULL,
    user_id {text} NOT NULL,
    PRIMARY KEY (item, tbl, version, field)
);
CREATE INDEX oblivio_sync_mentions_by_owner ON oblivio_sync_mentions (owner);
CREATE INDEX oblivio_sync_mentions_by_user ON oblivio_sync_mentions (user_id);
