BEGIN TRANSACTION;
CREATE TABLE oblivio_sync_devices (
    user_id TEXT NOT NULL,
    device TEXT NOT NULL,
    acked BIGINT NOT NULL,
    rejected TEXT NOT NULL,
    PRIMARY KEY (user_id, device)
);
INSERT INTO "oblivio_sync_devices" VALUES('user-ada','05e3477416e248c2af8546c58cc34c9e',5,'[]');
CREATE TABLE oblivio_sync_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    space TEXT NOT NULL,
    tbl TEXT NOT NULL,
    item TEXT NOT NULL,
    at BIGINT NOT NULL,
    version BIGINT NOT NULL DEFAULT 0,
    author TEXT,
    fields TEXT
);
INSERT INTO "oblivio_sync_log" VALUES(1,'user-ada','','','',1798560668721882,0,NULL,NULL);
INSERT INTO "oblivio_sync_log" VALUES(2,'user-ada','','notes','n1',1798560668722035,1,'user-ada','{"title":"first"}');
INSERT INTO "oblivio_sync_log" VALUES(3,'user-ada','','notes','gone',1798560668722035,1,'user-ada','{"title":"deleted"}');
INSERT INTO "oblivio_sync_log" VALUES(4,'','project:p1','projects','p1',1798560668722035,1,'user-ada','{"title":"shared"}');
INSERT INTO "oblivio_sync_log" VALUES(5,'','project:p1','tasks','t1',1798560668722035,1,'user-ada','{"project":"p1","title":"task"}');
INSERT INTO "oblivio_sync_log" VALUES(6,'user-ada','','notes','gone',1798560668729115,2,'user-ada',NULL);
INSERT INTO "oblivio_sync_log" VALUES(7,'user-bob','','projects','p1',1798560668732641,0,NULL,NULL);
INSERT INTO "oblivio_sync_log" VALUES(8,'user-bob','','tasks','t1',1798560668732641,0,NULL,NULL);
INSERT INTO "oblivio_sync_log" VALUES(9,'user-bob','','','',1798560668732641,0,NULL,NULL);
CREATE TABLE oblivio_sync_members (
    space TEXT NOT NULL,
    user_id TEXT NOT NULL,
    since BIGINT NOT NULL,
    PRIMARY KEY (space, user_id)
);
INSERT INTO "oblivio_sync_members" VALUES('project:p1','user-ada',0);
INSERT INTO "oblivio_sync_members" VALUES('project:p1','user-bob',6);
CREATE TABLE oblivio_sync_mentions (
    tbl TEXT NOT NULL,
    item TEXT NOT NULL,
    version BIGINT NOT NULL,
    field TEXT NOT NULL,
    owner TEXT NOT NULL,
    user_id TEXT NOT NULL,
    PRIMARY KEY (item, tbl, version, field)
);
CREATE TABLE oblivio_sync_meta (
    format BIGINT NOT NULL PRIMARY KEY,
    secret TEXT NOT NULL,
    head BIGINT NOT NULL,
    floor BIGINT NOT NULL
);
INSERT INTO "oblivio_sync_meta" VALUES(1,'dcf87cc8c92b470181cc496c8d19e149',0,0);
CREATE TABLE oblivio_sync_removed (
    space TEXT NOT NULL,
    user_id TEXT NOT NULL,
    PRIMARY KEY (space, user_id)
);
CREATE TABLE oblivio_sync_rows (
    tbl TEXT NOT NULL,
    item TEXT NOT NULL,
    owner TEXT NOT NULL,
    space TEXT NOT NULL,
    version BIGINT NOT NULL,
    deleted BIGINT NOT NULL,
    fields TEXT NOT NULL,
    PRIMARY KEY (item, tbl)
);
INSERT INTO "oblivio_sync_rows" VALUES('notes','gone','user-ada','',2,1,'{"title":"deleted"}');
INSERT INTO "oblivio_sync_rows" VALUES('notes','n1','user-ada','',1,0,'{"title":"first"}');
INSERT INTO "oblivio_sync_rows" VALUES('projects','p1','','project:p1',1,0,'{"title":"shared"}');
INSERT INTO "oblivio_sync_rows" VALUES('tasks','t1','','project:p1',1,0,'{"project":"p1","title":"task"}');
CREATE TABLE oblivio_sync_spaces (id TEXT NOT NULL PRIMARY KEY);
INSERT INTO "oblivio_sync_spaces" VALUES('project:p1');
CREATE TABLE oblivio_sync_tables (
    name TEXT NOT NULL PRIMARY KEY,
    shape TEXT NOT NULL
);
INSERT INTO "oblivio_sync_tables" VALUES('notes','{"space":null,"marked":[],"mirror":null}');
INSERT INTO "oblivio_sync_tables" VALUES('projects','{"space":["project","id"],"marked":[],"mirror":null}');
INSERT INTO "oblivio_sync_tables" VALUES('tasks','{"space":["project","project"],"marked":[],"mirror":null}');
CREATE TABLE oblivio_sync_users (
    id TEXT NOT NULL PRIMARY KEY,
    incarnation BIGINT NOT NULL
);
INSERT INTO "oblivio_sync_users" VALUES('user-ada',2288121672);
INSERT INTO "oblivio_sync_users" VALUES('user-bob',3924079485);
CREATE INDEX oblivio_sync_members_by_user ON oblivio_sync_members (user_id);
CREATE INDEX oblivio_sync_removed_by_user ON oblivio_sync_removed (user_id);
CREATE INDEX oblivio_sync_rows_by_scope ON oblivio_sync_rows (owner, space, deleted, tbl, item);
CREATE INDEX oblivio_sync_log_by_scope ON oblivio_sync_log (owner, space, id);
CREATE INDEX oblivio_sync_log_by_author ON oblivio_sync_log (author);
CREATE INDEX oblivio_sync_log_by_row ON oblivio_sync_log (owner, item, tbl, version);
CREATE INDEX oblivio_sync_mentions_by_owner ON oblivio_sync_mentions (owner);
CREATE INDEX oblivio_sync_mentions_by_user ON oblivio_sync_mentions (user_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('oblivio_sync_log',9);
COMMIT;
