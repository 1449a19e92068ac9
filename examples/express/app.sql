CREATE TABLE users (
    id integer PRIMARY KEY,
    email text NOT NULL UNIQUE,
    status text NOT NULL,
    created_at text NOT NULL
);
CREATE TABLE refresh_tokens (digest text PRIMARY KEY, user_id integer NOT NULL REFERENCES users);
CREATE INDEX refresh_tokens_by_user ON refresh_tokens (user_id);

INSERT INTO users VALUES
    (1, 'ann@example.test', 'active', '2024-01-01'),
    (2, 'bob@example.test', 'active', '2024-02-01');
INSERT INTO refresh_tokens VALUES ('a', 1), ('b', 2);
