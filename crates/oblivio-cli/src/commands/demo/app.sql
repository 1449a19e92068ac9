-- A small project tracker with three made-up people.
PRAGMA journal_mode = WAL;

CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    email TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    created_at TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'active'
);
CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users
);
CREATE TABLE projects (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL
);
CREATE TABLE members (
    project_id INTEGER NOT NULL REFERENCES projects,
    user_id INTEGER NOT NULL REFERENCES users,
    role TEXT NOT NULL,
    PRIMARY KEY (project_id, user_id)
);
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES projects,
    assignee_id INTEGER REFERENCES users ON DELETE CASCADE,
    title TEXT NOT NULL,
    comment_count INTEGER NOT NULL
);
CREATE TABLE comments (
    id INTEGER PRIMARY KEY,
    task_id INTEGER NOT NULL REFERENCES tasks,
    author_id INTEGER NOT NULL REFERENCES users,
    body TEXT NOT NULL
);
CREATE TABLE invoices (
    id INTEGER PRIMARY KEY,
    user_id INTEGER REFERENCES users,
    billed_to TEXT NOT NULL,
    ip TEXT,
    issued_at TEXT NOT NULL
);
CREATE TABLE newsletter (email TEXT PRIMARY KEY);
CREATE TABLE mail_log (id INTEGER PRIMARY KEY, line TEXT NOT NULL);

CREATE INDEX sessions_by_user ON sessions (user_id);
CREATE INDEX members_by_user ON members (user_id);
CREATE INDEX tasks_by_project ON tasks (project_id);
CREATE INDEX tasks_by_assignee ON tasks (assignee_id);
CREATE INDEX comments_by_task ON comments (task_id);
CREATE INDEX comments_by_author ON comments (author_id);
CREATE INDEX invoices_by_user ON invoices (user_id);

INSERT INTO users (id, email, name, created_at) VALUES
    (1, 'ann@example.test', 'Ann', '2024-01-05'),
    (2, 'bob@example.test', 'Bob', '2024-02-11'),
    (3, 'joann@example.test', 'Joann', '2024-03-20');
INSERT INTO sessions VALUES ('laptop', 1), ('phone', 1), ('desktop', 2);
INSERT INTO projects VALUES (1, 'Launch'), (2, 'Moving house');
INSERT INTO members VALUES (1, 1, 'owner'), (1, 2, 'member'), (1, 3, 'member'), (2, 1, 'owner');
INSERT INTO tasks VALUES
    (1, 1, 1, 'Write the announcement', 2),
    (2, 1, 2, 'Order the cake', 1),
    (3, 2, 1, 'Book a van', 1),
    (4, 2, NULL, 'Pack the kitchen', 0);
INSERT INTO comments VALUES
    (1, 1, 1, 'A draft is up'),
    (2, 1, 2, 'It reads well'),
    (3, 2, 1, 'No nuts, please'),
    (4, 3, 1, 'Saturday is cheaper');
INSERT INTO invoices VALUES
    (1, 1, 'ann@example.test', '192.0.2.1', date('now', '-12 years')),
    (2, 1, 'ann@example.test', '192.0.2.1', date('now', '-1 month')),
    (3, 2, 'bob@example.test', '192.0.2.2', date('now', '-1 month'));
INSERT INTO newsletter VALUES ('Ann@Example.test'), ('joann@example.test');
INSERT INTO mail_log VALUES
    (1, 'sent the welcome mail to <ann@example.test>'),
    (2, 'sent the welcome mail to <joann@example.test>');
