-- The application's rows before anything was done to them.
CREATE TABLE users (id integer PRIMARY KEY, email text NOT NULL, status text NOT NULL, created_at text NOT NULL);
CREATE TABLE notes (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users, body text);
CREATE TABLE tags (id integer PRIMARY KEY, note_id integer NOT NULL);
CREATE TABLE invoices (id integer PRIMARY KEY, user_id integer REFERENCES users);
INSERT INTO users VALUES
    (1, 'closed@example.test', 'active', '2024-01-01'), (2, 'pending@example.test', 'trial', '2024-01-02'),
    (3, 'held@example.test', 'active', '2024-01-03'), (4, 'settling@example.test', 'active', '2024-01-04');
INSERT INTO notes VALUES (10, 1, 'a'), (20, 2, 'b'), (30, 3, 'c'), (40, 4, 'd');
INSERT INTO tags VALUES (1, 10), (2, 20), (4, 40);
INSERT INTO invoices VALUES (1, 1), (2, 2);
