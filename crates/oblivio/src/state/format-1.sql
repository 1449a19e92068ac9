-- Times are microseconds since 1970. A `sealed` column is encrypted, and a digest is keyed.
BEGIN;

CREATE TABLE format (version BIGINT NOT NULL);

CREATE TABLE data_key (wrapped BLOB NOT NULL);

CREATE TABLE databases (address TEXT PRIMARY KEY);

CREATE TABLE cases (
    id TEXT PRIMARY KEY,
    key_digest BLOB NOT NULL,
    -- Counts the accounts that have had the key. Two processes cannot open the same case twice.
    generation BIGINT NOT NULL,
    state TEXT NOT NULL,
    opened_at BIGINT NOT NULL,
    erased_at BIGINT,
    sealed_identifiers BLOB,
    UNIQUE (key_digest, generation)
);

CREATE TABLE ledger (
    case_id TEXT PRIMARY KEY,
    key_digest BLOB NOT NULL,
    sealed_key BLOB NOT NULL,
    -- JSON: the digests of `created` and of the identifiers.
    fingerprint TEXT NOT NULL
);
CREATE INDEX ledger_by_key ON ledger (key_digest);

CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    case_id TEXT NOT NULL,
    lasting BIGINT NOT NULL,
    sealed BLOB NOT NULL
);
CREATE INDEX notes_by_case ON notes (case_id);

CREATE TABLE clocks (
    row_digest BLOB NOT NULL,
    case_id TEXT NOT NULL,
    table_name TEXT NOT NULL,
    sealed_key BLOB NOT NULL,
    until BIGINT NOT NULL,
    rule TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (row_digest, case_id)
);
CREATE INDEX clocks_by_case ON clocks (case_id);

COMMIT;
