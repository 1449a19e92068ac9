-- More made-up people, so that the console has cases to show.
CREATE TABLE disputes (
    id INTEGER PRIMARY KEY,
    user_id INTEGER REFERENCES users,
    closed_at TEXT
);
CREATE INDEX disputes_by_user ON disputes (user_id);
CREATE TABLE plans (name TEXT PRIMARY KEY, cents INTEGER NOT NULL);

WITH names (id, name) AS (VALUES
    (4, 'Dev'), (5, 'Eli'), (6, 'Fay'), (7, 'Gus'), (8, 'Hal'), (9, 'Ida'), (10, 'Jun'), (11, 'Kit'), (12, 'Lou'))
INSERT INTO users (id, email, name, created_at)
SELECT id, lower(name) || '@example.test', name, date('2024-04-01', id || ' months') FROM names;
INSERT INTO sessions SELECT 'phone of ' || id, id FROM users WHERE id > 3;
INSERT INTO members SELECT 1, id, 'member' FROM users WHERE id > 3;
INSERT INTO newsletter SELECT email FROM users WHERE id > 3;
INSERT INTO comments (task_id, author_id, body) SELECT 2, id, 'Count me in' FROM users WHERE id > 3;
UPDATE tasks SET comment_count = (SELECT count(*) FROM comments WHERE task_id = tasks.id);
INSERT INTO invoices (user_id, billed_to, issued_at)
SELECT id, email, date('now', '-3 months') FROM users WHERE id > 3;

INSERT INTO mail_log (line) VALUES ('bounced: eli@example.test');
INSERT INTO disputes VALUES (1, 6, NULL);
