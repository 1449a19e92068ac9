-- What a new state has besides format-1.sql. One that began in version 1 works without it.

-- The ledger, which the worker reads without passing the pending cases.
CREATE INDEX oblivio_cases_erased ON oblivio_cases (id) WHERE state IN ('erasing', 'settling', 'closed');
