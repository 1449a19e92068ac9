CREATE TABLE users (
    id TEXT PRIMARY KEY NOT NULL,
    handle TEXT,
    -- SQLite's NOCASE knows only ASCII, so the notebook folds the handle itself.
    handle_key TEXT UNIQUE,
    suspended INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    deleted_at TEXT
);

CREATE TABLE identities (
    issuer TEXT NOT NULL,
    sub TEXT NOT NULL,
    user_id TEXT NOT NULL REFERENCES users (id),
    PRIMARY KEY (issuer, sub)
);
CREATE INDEX identities_by_user ON identities (user_id);

-- The times are microseconds since 1970: the gate must tell a session from a revoke in the same second.
CREATE TABLE sessions (
    digest TEXT PRIMARY KEY NOT NULL,
    user_id TEXT NOT NULL REFERENCES users (id),
    issued_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
);
CREATE INDEX sessions_by_user ON sessions (user_id);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);
