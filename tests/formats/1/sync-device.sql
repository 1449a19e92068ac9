PRAGMA application_id = 1868721235;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE local (tbl TEXT NOT NULL, id TEXT NOT NULL, fields TEXT NOT NULL, PRIMARY KEY (tbl, id));
INSERT INTO "local" VALUES('drafts','d1','{"title":"local"}');
CREATE TABLE meta (
    device TEXT NOT NULL,
    user TEXT,
    cursor TEXT,
    -- The highest seq that was made, that may have left the device, and that was answered.
    made INTEGER NOT NULL DEFAULT 0,
    sent INTEGER NOT NULL DEFAULT 0,
    acked INTEGER NOT NULL DEFAULT 0,
    -- Goes up when pulling starts over. While `sweeping`, rows of earlier ones are still to go.
    generation INTEGER NOT NULL DEFAULT 0,
    sweeping INTEGER NOT NULL DEFAULT 0,
    wiping INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "meta" VALUES('05e3477416e248c2af8546c58cc34c9e',NULL,'vYZw1BB3eAhXgak8WzEsMjI4ODEyMTY3Miw2LG51bGxd',6,5,5,1,0,0);
CREATE TABLE outbox (
    seq INTEGER PRIMARY KEY,
    tbl TEXT NOT NULL,
    id TEXT NOT NULL,
    -- Whether it makes the row. An edit shows only while there is a row to lay it over.
    creates INTEGER NOT NULL,
    change TEXT NOT NULL
);
INSERT INTO "outbox" VALUES(6,'notes','n1',0,'{"seq":6,"table":"notes","id":"n1","set":{"body":"unsent"}}');
CREATE TABLE reports (seq INTEGER PRIMARY KEY, change TEXT NOT NULL, rejection TEXT NOT NULL);
CREATE TABLE synced (
    tbl TEXT NOT NULL,
    id TEXT NOT NULL,
    generation INTEGER NOT NULL DEFAULT 0,
    -- `pulled` with the outbox laid over it, which may be JSON's null. NULL if the outbox has nothing.
    laid TEXT,
    pulled TEXT,
    PRIMARY KEY (tbl, id)
);
INSERT INTO "synced" VALUES('notes','n1',1,'{"title":"first","body":"unsent"}','{"title":"first"}');
INSERT INTO "synced" VALUES('projects','p1',1,NULL,'{"title":"shared"}');
INSERT INTO "synced" VALUES('tasks','t1',1,NULL,'{"project":"p1","title":"task"}');
CREATE INDEX outbox_by_row ON outbox (tbl, id);
COMMIT;
