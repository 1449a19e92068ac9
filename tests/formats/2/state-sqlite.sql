BEGIN TRANSACTION;
CREATE TABLE oblivio_format (
    version BIGINT NOT NULL,
    wrapped_key BLOB NOT NULL,
    scanned_at BIGINT
);
INSERT INTO oblivio_format VALUES(2,X'1f124aec457c317a97b8abd7e2390157d6b052d81c5df66acae7b3a5b00f4c1c8ca9f0e742eb0ecc8720a0f2490e1203f02b8a7cf5d5f83c287d71c0c3c15570c7ba245630f4f221fad118c12ff34a8e893ef386952a8367b46ec7208e9da391fc1f90b6f7133896870cb58ba4f3e8a10de6c009fdb4c5a07fedd059931f022c1ce87ae9987d7549d89b2224458d9efd091100f2a49ee009e8',NULL);
CREATE TABLE oblivio_databases (address TEXT PRIMARY KEY);
INSERT INTO oblivio_databases VALUES('sqlite:/srv/app.db');
CREATE TABLE oblivio_cases (
    id TEXT PRIMARY KEY,
    key_digest BLOB NOT NULL,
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
    sealed_key BLOB NOT NULL,
    sealed BLOB NOT NULL,
    UNIQUE (key_digest, generation)
);
INSERT INTO oblivio_cases VALUES('2879f808-13f1-4c25-a9f3-177a58700e4d',X'7fd3b483fb721dfc6cfef862f12e4ad4cb8e6acc6b12dd66b378eaaaea453f29',0,'closed',0,1798878294909970,NULL,NULL,NULL,NULL,NULL,NULL,X'7b79eab4d6ce5a101624b2318cae61ecbe542db8603ad21e6da46b4166cb790e3d382a7680f6288a63a4f0b5cd9fac07b3',X'637c21fb310fb9ded72e04069089a6b7bcb69d60d7adc8f11cb15f36171c9638ce504ad68f7ad7b07328da2546626f435f65daf0021200b94da519cb69e86afd1bb7ea38840443bd7f8280f91a803586db2e78303e5920cc35d781db2f780039d42f11996904bbe00438b3138dec36b781d599629de6c1322e5d53149a9f131f9b63b734aafba17d54b179a47fabdc40ceb5474979a705b2a4c2cd8694dac867489b58732fee2f3670271f3034a43b3c1f26af7daff365e7487f25ba8378774dc2fe0879f7a290066a07fc31b382458ee4c14850a61fee2529187d1fff93cffd1840ba46e5c8d93b9b6ff2444b06e82abc5b08a86652cc9f6cad2fbdb2c05d377c6dbc9051075db6be2bf152104dff7d04972c840fbdedb1dd6ac28e8869920274c35deb1aa66ccb6ef5fd63f0ee4a74fc84b3bb2ebeb9c873c5f43a5275c406dc808df0f1b6a398fc5989a04e547c704fcbd93dae7376f258b45fce28219ebc8a97602c414cdaec4efd8bbdae50e2d0b8f4f462c561d401376518b0ed79939a7e84a0118895ab330d2724c9f1cab70bb7b9772d4084a26cd1dab5498331fc4d1b7272bb212c90cbdeae30a814b53c6ba3f6f13cc3956d4236bed44865069321bbb5cba82ff9fca76cc3da217c42e3fa5674bf6a040d2c1fa5b6f642d520c5977a289d5acd5e56a61d8008cd58f4e93cba653f11b1f32a049fb336122309fe8737feaf5b16a901df4f8a121a21590e09f712761d731116954e2c44b94a2bebfc96ae');
CREATE TABLE oblivio_logins (
    login_digest BLOB NOT NULL,
    case_id TEXT NOT NULL,
    PRIMARY KEY (login_digest, case_id)
);
CREATE TABLE oblivio_receipts (case_id TEXT PRIMARY KEY, receipt TEXT NOT NULL);
CREATE TABLE oblivio_notes (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    case_id TEXT NOT NULL,
    is_lasting BIGINT NOT NULL,
    sealed BLOB NOT NULL
);
CREATE TABLE oblivio_records (number INTEGER PRIMARY KEY AUTOINCREMENT, case_id TEXT NOT NULL, sealed BLOB NOT NULL);
CREATE TABLE oblivio_clocks (
    row_digest BLOB NOT NULL,
    case_id TEXT NOT NULL,
    until BIGINT NOT NULL,
    wake_at BIGINT NOT NULL,
    sealed BLOB NOT NULL,
    PRIMARY KEY (row_digest, case_id)
);
INSERT INTO oblivio_clocks VALUES(X'5c4bbb594a6379c08995c947d19b9d636c68e4dadb4641f2dcbacabdfe012c10','2879f808-13f1-4c25-a9f3-177a58700e4d',4954551894909497,4954551894909497,X'94330e319df2af5593c073e57851bb4016b798ad2c3ade762b11817b38d5f1af036536dfd086144547de4667e8ab3613a5d753283496354f3b9375b745731022c251a66850c145c7116e4dcefbacd248e9d386f2e4e15582de1e4640fc4d6dac9b172ec77b6551f44e1ad2e0a0c8162734254dab6f06de86e13e7794ce50bcf5dfd78ba5455916702e1600cab7308cecf5bf84c01f8daae1b620e2e54eff1b4de1cd35ed5aa0eae1c85dae2feac12bbd0a5c32aabe78691172d04667');
CREATE TABLE oblivio_suspensions (key_digest BLOB PRIMARY KEY, sealed BLOB NOT NULL);
CREATE TABLE oblivio_blocks (
    key_digest BLOB NOT NULL,
    user_digest BLOB NOT NULL,
    sealed BLOB NOT NULL,
    PRIMARY KEY (key_digest, user_digest)
);
CREATE TABLE oblivio_bookmarks (store TEXT PRIMARY KEY, sealed BLOB NOT NULL);
CREATE TABLE oblivio_revocations (key_digest BLOB PRIMARY KEY, revoked_at BIGINT NOT NULL) WITHOUT ROWID;
INSERT INTO oblivio_revocations VALUES(X'7fd3b483fb721dfc6cfef862f12e4ad4cb8e6acc6b12dd66b378eaaaea453f29',1798878294912073);
CREATE TABLE oblivio_holds (key_digest BLOB PRIMARY KEY, sealed BLOB NOT NULL);
CREATE TABLE oblivio_events (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL,
    key_digest BLOB NOT NULL,
    failures BIGINT NOT NULL,
    wake_at BIGINT NOT NULL,
    holder TEXT,
    sealed BLOB NOT NULL
);
CREATE TABLE oblivio_holders (id TEXT PRIMARY KEY, seen_at BIGINT NOT NULL);
CREATE TABLE oblivio_api_keys (
    name TEXT PRIMARY KEY,
    -- NULL once it is revoked.
    digest BLOB UNIQUE,
    scopes TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);
CREATE TABLE oblivio_tickets (
    digest BLOB PRIMARY KEY,
    expires_at BIGINT NOT NULL,
    sealed BLOB NOT NULL
);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('oblivio_notes',2);
CREATE INDEX oblivio_cases_by_time ON oblivio_cases (opened_at, id, state);
CREATE INDEX oblivio_cases_by_key ON oblivio_cases (key_digest, state, opened_at);
CREATE INDEX oblivio_cases_due ON oblivio_cases (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX oblivio_cases_awake ON oblivio_cases (is_bulk, wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX oblivio_cases_counted ON oblivio_cases (counted_at) WHERE counted_at IS NOT NULL;
CREATE INDEX oblivio_cases_held ON oblivio_cases (holder) WHERE holder IS NOT NULL;
CREATE INDEX oblivio_cases_waiting ON oblivio_cases (attention) WHERE attention IS NOT NULL;
CREATE INDEX oblivio_logins_by_case ON oblivio_logins (case_id);
CREATE INDEX oblivio_notes_by_case ON oblivio_notes (case_id);
CREATE INDEX oblivio_records_by_case ON oblivio_records (case_id, number);
CREATE INDEX oblivio_clocks_by_case ON oblivio_clocks (case_id);
CREATE INDEX oblivio_clocks_by_time ON oblivio_clocks (wake_at);
CREATE INDEX oblivio_events_by_key ON oblivio_events (key_digest, channel, number);
CREATE INDEX oblivio_events_in_turn ON oblivio_events (channel, failures, number);
CREATE INDEX oblivio_cases_erased ON oblivio_cases (id) WHERE state IN ('erasing', 'settling', 'closed');
COMMIT;
