-- What version 4 has besides format-3.sql.

-- Short digests of the identifiers, for as long as the case has those.
ALTER TABLE oblivio_cases ADD COLUMN names TEXT;
CREATE INDEX oblivio_cases_named ON oblivio_cases (names, id) WHERE names IS NOT NULL;

CREATE INDEX oblivio_cases_stuck ON oblivio_cases (opened_at, id) WHERE attention IS NOT NULL;

-- What was done to an account while it had no case to keep the record.
CREATE TABLE oblivio_actions (
    number {serial},
    key_digest {bytes} NOT NULL,
    done_at BIGINT NOT NULL,
    sealed {bytes} NOT NULL
);
CREATE INDEX oblivio_actions_by_key ON oblivio_actions (key_digest, number);
