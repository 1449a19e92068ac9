CREATE TABLE oblivio_shares_meta (installation TEXT NOT NULL PRIMARY KEY, format BIGINT NOT NULL, swept_to TEXT NOT NULL);
CREATE TABLE oblivio_shares_slugs (slug TEXT NOT NULL PRIMARY KEY, ended_at BIGINT);
CREATE TABLE oblivio_shares (
    slug TEXT NOT NULL PRIMARY KEY, owner TEXT NOT NULL, title TEXT NOT NULL, claimed BIGINT NOT NULL,
    version BIGINT NOT NULL, fence BIGINT NOT NULL, published_at BIGINT NOT NULL, live_until BIGINT NOT NULL
);
CREATE INDEX oblivio_shares_by_owner ON oblivio_shares (owner, live_until, slug);
CREATE INDEX oblivio_shares_by_end ON oblivio_shares (live_until, slug);

INSERT INTO oblivio_shares_meta VALUES ('5a0c6f0e-58f4-4b0b-9d39-0d3f6c1c7a11', 1, '');
INSERT INTO oblivio_shares_slugs VALUES
    ('00000000000040008000000000000001', NULL),
    ('00000000000040008000000000000002', 1767225600000000);
INSERT INTO oblivio_shares VALUES
    ('00000000000040008000000000000001', '1', 'Engines', 3, 3, 3, 1767225600000000, 9223372036854775807);
