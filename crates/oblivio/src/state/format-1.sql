-- Times are microseconds since 1970. A `sealed` column is encrypted, and a digest is keyed.
-- {bytes} and {serial} stand for the store's own types, and {compact} keeps rows in their key's index.

CREATE TABLE oblivio_format (
    version BIGINT NOT NULL,
    wrapped_key {bytes} NOT NULL,
    scanned_at BIGINT
);

CREATE TABLE oblivio_databases (address TEXT PRIMARY KEY);

-- The cases from `erasing` to `closed` are the ledger.
CREATE TABLE oblivio_cases (
    id TEXT PRIMARY KEY,
    key_digest {bytes} NOT NULL,
    -- Counts the cases that the key has had, so that two processes cannot open the same one twice.
    generation BIGINT NOT NULL,
    state TEXT NOT NULL,
    is_bulk BIGINT NOT NULL,
    opened_at BIGINT NOT NULL,
    counted_at BIGINT,
    wake_at BIGINT,
    -- Only while the erasure is still to be finished.
    due_at BIGINT,
    attention TEXT,
    -- The store or provider that it waits for.
    failing TEXT,
    holder TEXT,
    sealed_key {bytes} NOT NULL,
    sealed {bytes} NOT NULL,
    UNIQUE (key_digest, generation)
);
CREATE INDEX oblivio_cases_by_time ON oblivio_cases (opened_at, id, state);
-- All that the gate reads of a case.
CREATE INDEX oblivio_cases_by_key ON oblivio_cases (key_digest, state, opened_at);
CREATE INDEX oblivio_cases_due ON oblivio_cases (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX oblivio_cases_awake ON oblivio_cases (is_bulk, wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX oblivio_cases_counted ON oblivio_cases (counted_at) WHERE counted_at IS NOT NULL;
CREATE INDEX oblivio_cases_held ON oblivio_cases (holder) WHERE holder IS NOT NULL;
CREATE INDEX oblivio_cases_waiting ON oblivio_cases (attention) WHERE attention IS NOT NULL;

-- What the application's tokens call a case's account, where that is not its key.
CREATE TABLE oblivio_logins (
    login_digest {bytes} NOT NULL,
    case_id TEXT NOT NULL,
    PRIMARY KEY (login_digest, case_id)
);
CREATE INDEX oblivio_logins_by_case ON oblivio_logins (case_id);

CREATE TABLE oblivio_receipts (case_id TEXT PRIMARY KEY, receipt TEXT NOT NULL);

CREATE TABLE oblivio_notes (
    number {serial},
    case_id TEXT NOT NULL,
    is_lasting BIGINT NOT NULL,
    sealed {bytes} NOT NULL
);
CREATE INDEX oblivio_notes_by_case ON oblivio_notes (case_id);

CREATE TABLE oblivio_records (number {serial}, case_id TEXT NOT NULL, sealed {bytes} NOT NULL);
CREATE INDEX oblivio_records_by_case ON oblivio_records (case_id, number);

CREATE TABLE oblivio_clocks (
    row_digest {bytes} NOT NULL,
    case_id TEXT NOT NULL,
    until BIGINT NOT NULL,
    wake_at BIGINT NOT NULL,
    sealed {bytes} NOT NULL,
    PRIMARY KEY (row_digest, case_id)
);
CREATE INDEX oblivio_clocks_by_case ON oblivio_clocks (case_id);
CREATE INDEX oblivio_clocks_by_time ON oblivio_clocks (wake_at);

CREATE TABLE oblivio_suspensions (key_digest {bytes} PRIMARY KEY, sealed {bytes} NOT NULL);

-- What was switched off at providers.
CREATE TABLE oblivio_blocks (
    key_digest {bytes} NOT NULL,
    user_digest {bytes} NOT NULL,
    sealed {bytes} NOT NULL,
    PRIMARY KEY (key_digest, user_digest)
);

-- Where the search for a store's orphans goes on.
CREATE TABLE oblivio_bookmarks (store TEXT PRIMARY KEY, sealed {bytes} NOT NULL);

CREATE TABLE oblivio_revocations (key_digest {bytes} PRIMARY KEY, revoked_at BIGINT NOT NULL) {compact};

CREATE TABLE oblivio_holds (key_digest {bytes} PRIMARY KEY, sealed {bytes} NOT NULL);

CREATE TABLE oblivio_events (
    number {serial},
    channel TEXT NOT NULL,
    key_digest {bytes} NOT NULL,
    failures BIGINT NOT NULL,
    wake_at BIGINT NOT NULL,
    holder TEXT,
    sealed {bytes} NOT NULL
);
CREATE INDEX oblivio_events_by_key ON oblivio_events (key_digest, channel, number);
CREATE INDEX oblivio_events_in_turn ON oblivio_events (channel, failures, number);

CREATE TABLE oblivio_holders (id TEXT PRIMARY KEY, seen_at BIGINT NOT NULL);

CREATE TABLE oblivio_api_keys (
    name TEXT PRIMARY KEY,
    -- NULL once it is revoked.
    digest {bytes} UNIQUE,
    scopes TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);

-- Mailed links and the console's sessions.
CREATE TABLE oblivio_tickets (
    digest {bytes} PRIMARY KEY,
    expires_at BIGINT NOT NULL,
    sealed {bytes} NOT NULL
);
