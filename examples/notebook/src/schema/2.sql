-- Mirrors, which the sync server writes and the notebook only reads. An erasure finds a person's
-- rows by the two indexes.

CREATE TABLE notes (
    id TEXT PRIMARY KEY NOT NULL,
    owner_id TEXT NOT NULL,
    text TEXT
);
CREATE INDEX notes_by_owner ON notes (owner_id);

CREATE TABLE tasks (
    id TEXT PRIMARY KEY NOT NULL,
    project_id TEXT NOT NULL,
    assignee_id TEXT,
    done INTEGER
);
CREATE INDEX tasks_by_assignee ON tasks (assignee_id, project_id);
