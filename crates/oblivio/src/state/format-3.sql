-- What version 3 has besides format-1.sql. Version 2 may have the first index already.

-- The ledger, which the worker reads without passing the pending cases.
CREATE INDEX IF NOT EXISTS oblivio_cases_erased ON oblivio_cases (id) WHERE state IN ('erasing', 'settling', 'closed');

ALTER TABLE oblivio_cases ADD COLUMN received_at BIGINT;
ALTER TABLE oblivio_cases ADD COLUMN deadline_at BIGINT;
ALTER TABLE oblivio_cases ADD COLUMN completed_at BIGINT;
CREATE INDEX oblivio_cases_received ON oblivio_cases (received_at);
CREATE INDEX oblivio_cases_unfinished ON oblivio_cases (deadline_at) WHERE completed_at IS NULL;

CREATE TABLE oblivio_exports (
    id TEXT PRIMARY KEY,
    key_digest {bytes} NOT NULL,
    state TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    deadline_at BIGINT NOT NULL,
    completed_at BIGINT,
    -- Only while it is pending.
    wake_at BIGINT,
    -- Only while it can be downloaded.
    expires_at BIGINT,
    holder TEXT,
    sealed {bytes} NOT NULL
);
CREATE INDEX oblivio_exports_by_key ON oblivio_exports (key_digest);
CREATE INDEX oblivio_exports_received ON oblivio_exports (received_at);
CREATE INDEX oblivio_exports_awake ON oblivio_exports (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX oblivio_exports_expiring ON oblivio_exports (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX oblivio_exports_held ON oblivio_exports (holder) WHERE holder IS NOT NULL;

-- An export's archive, in pieces.
CREATE TABLE oblivio_downloads (
    export_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    sealed {bytes} NOT NULL,
    PRIMARY KEY (export_id, number)
);

-- Where to write when a case has closed, or an export is ready. Both times are NULL until then.
CREATE TABLE oblivio_mails (
    request_id TEXT PRIMARY KEY,
    wake_at BIGINT,
    give_up_at BIGINT,
    failures BIGINT NOT NULL,
    sealed {bytes} NOT NULL
);
CREATE INDEX oblivio_mails_awake ON oblivio_mails (wake_at) WHERE wake_at IS NOT NULL;
