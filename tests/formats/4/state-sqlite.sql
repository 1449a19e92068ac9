BEGIN TRANSACTION;
CREATE TABLE oblivio_format (
    version BIGINT NOT NULL,
    wrapped_key BLOB NOT NULL,
    scanned_at BIGINT
);
INSERT INTO oblivio_format VALUES(4,X'aa26f9338a69e33b612cdeb3f215f3d53ce43f3f9a7810fb36e08ed5b45195f0adc14aa9e13cc50b3050ceb19add1e0533883162ab8d4a7dff9fc7e681399430a43fbf70f13692c53b41c5c5c52a452d8a07d5e5efc572ca56f294fb663c7765e432eba8d13185850c900efd0bb3e9cd60266ae35172a3b9b3c077c83bc51527b749e9324827e468816addcee277873493bab807170ed0',NULL);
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
    sealed BLOB NOT NULL, received_at BIGINT, deadline_at BIGINT, completed_at BIGINT, names TEXT,
    UNIQUE (key_digest, generation)
);
INSERT INTO oblivio_cases VALUES('cfd2eb31-004c-4253-9e3b-4cd21683a033',X'be4100103b112d74e42023b08629d2f43d04bf4c1316b45971afe4ae7d4dbbfe',0,'settling',0,1798895219842022,NULL,1798895220849694,NULL,NULL,NULL,NULL,X'd23332d5ef82ae4bc56b944a24150ac301d9698b54df459369ff40692f97696e3fa99cf01054938e168518378e25136e12',X'd819883668263b0059bcb37545f12db7a400ee936c633ee59b9c09648abaf4a9b1a562dc54431cc71339792abf793541c9edd72864360447ebcd2de390dfc0bbfa781bce3eebc5123b01b60f6c2b5eb8b741bd83315495b7ee844a8b85088230607f9d3e7cf77641ce488ceda5f9fb7b7ba40899d6353b72e12ac8cd12f6724fe58e842977ecbb9f9af356b3dba77dd445bb7a2e3e2bac6cdb25f798f1ae130fe46b05e46314a4bf73a2a3bd2f709874f7541ac072d03fe62e19a06603c3344d172513da8d46f44a033db8f54926c6fa4bc814ff90563a3ded3b3f798001b648276172aa15aba68d71fc1d59e3066bea2b9d989540b04f17bf5e9410ebd3e5cf5ce083aa4fe71c5dbd84b83d8ecd0b1485330f2861b44be9cf0d0adf822912ac1afa5b7f42145923d66eae050676c187086cfe88352899b659992c9f0ae91fe2650fe70c24211218ca2b899951d9029b2f4d351eca80cf6c38402160e312194cc392405257077f3174a602829b9206be9184a15f92a90c67f0f6a54e55a28ed24c3bf080ce39272de8385555d90432833f534afa9943cb0b75defb85fc3f44e6f4277ee389ca46c7cce949a6a34dc0b88c547ace1fdaea48e8461cadf9dbc0468397f5b20cdd7ca7cae6abd02137c121492e5d77818577cf7a4589fc2e11e3b6f777025ed8bdf92e8046c98250f74c261bfeef959b030e93dfe76416bfe0c2a2bf8b1cb0e5888a0ca58571e375269019e43e266dd4c19acb64321c8697f1229afcf0f8086245f1139299ccd4e84d940d866a0fef7158f4fdd0495ea3a7672e3c8591ce01147bf459a6ca9de352c4de74069938660a70ca51a449d6ce1a1f1cfb42f2cee6dde1b071b8f3119bead6adb91ed782a156c83ff522eb6a3d4d3431fa9b3178fd8dfea42ab3d572ef842f938715a9897d65d1ad64a3206d39d2c038989f7145d922133e101569cb0540138e7bc5f2a7d4ffcec4b5ab9186041cca1098459a380647d3b8eb4a51f07c872d9fdaf21f19f21fa78b645c18833cd007687c88c35b901d2c054cb66d805823e64551c1e16801183907db234e45e3909714085f43d1c9a8483cc33aa51a8bedabc565125d703ccda3cbe53b305c0655d9ba4f24052d316a0767161b6e47a417b6d4710e43dacb4c0dd283e888d7d2a7a9c10d1768af59dbb9e958b8eae2218e8132beb410681baa295c97a980cf3c15a59a33493369e062c54b06a4c53c1f9c19df5c1371400982ca4f0b65b007f194e9f2682b499bd7333853bf524e3553420a713a34824a86c75406d949baf8b7adafe1670585550a15b1acc2d2369114964fd2ee7a4bf883f1db70f536c871b25b34d862a9a7c01aff621c36c98c0319103b07f01b2049a879964f7c8e99fb2a8199f99ffd871333e57ebf2fe5bbaac55c0d2b5d55a5a2fd9bf08d8cc5a5af13e5570fd3b2d6064729def27f3d6619593a082a5db444ab27283d6dc1d0bfb5ca9db0fe2f3c8be3c1c718ca1a27658ddc13b75c38c4d373eeaed3c30a5cc605a64de1ed56b72706c3ebda2faaca45885d0e1145ff82cb1c6c9358c37decf84778b47c01302ef9e5472934bfcbf25cb96905e83813aa890ee373ca1e747501bcf1495e531a468571cfe990914ce71d9a7f02f1a259ba3a1e30a5290a5a90e77c9665b4cce882494ba02f3cb35e1e8a133bb81f3a3eb2dc2471bd936a629186b4fb55fcfd29ecaf6564e3ce9160e4aeb5dcf9411b802494c50098e090a8adbf6b87f905c8a0c9a5c71a49f699dfc3f234e581da74694d3687949a2ee96a4dcf387a8590d1963e417b04df713b0a8c43c12bb01a037186d7d2286fe74bda9dfeb1e9755bb750062739c0ce37a1e94c85d0e0bf8c8544feeb1e57dd8de967cd253372378b33c9ad85ccde3ba421e171bbf951f784ecc367e34da16d9321b9e7243d9a23211a2b09acb4b9dde3bb3f10b8f063ae7478d94822f6b4d2a27f1bafe6d33470f537f0a59a01d9abb4e3e761fa2d90dbbc5e70e033c04abc3f95314508a0c2f466b893e0dfc72b08708f501dc66e6c2e5a8f9a81f7a40420bdff41ea56aae5b70fddb14007f404779bdd78acb8b5d5fd6b629e3168a4716543b7d621bdf7b2750342555a47b1278dd9e72d3b689c51496536f9fbb354ba7fba92f41f4fdf62cdb2580a5df044a845cae97b24d5649ee9170a83d7d49e747907482e4d1a9439c2329646725092b68ad473c84350ffe47bb1c3e75761e2a65020b89b459e11c09d35928c677fc6a7341bc5d5240da192bee36a223b5325fbf32608dc3956f72485c6decb10993365653a27e6c2dd2d67b89843c56878340e6f845198e225c5c6f6d4d17725d3bf7094743692a98c7daa30d86b6a91751017a1a67d39996295c594d6683661aff6966a866d2f677be377d9b9a17edd12b871e0642b68ebb3b2f834974426ef61de1b563ac60f76ce893a028bcbe1b15082ced5e6987aa03000c6b709f51c20422019f708b157c1e3006bede739d14ab817eba8e5f2d57384cf526a929c45c412b30d633b80f77b2ec47c52df671c285c57ddab073a8bb09b15f687d242013e3d8024d76faeceb6386e58c162cf0f0704279e002e05845f8224a0abf985e38b544d4c18c32e7b90afc22a2d5dd21b9589932f9a06bdf5ecf1e4caebe1d21af7ccd96ef7e8654144352e8d95aeb2b9476958862fa778e9745d61a8666b635f2c5350cfbff6f28102047f5883772b40980a88942fcfb8181f83191655ed92c50331ece179c2fce5e08eebb7380ba3a7905ddfb3d89c71a6bf86b6c6d83388435614ed61702393084bfb7adcc3c3402cf7604d8b53ddfc9bdadfea0d431d2bb06f6f7148b52cb923c6d7859b1478a2b2d2251f5242b9e948e803ab3404078c09794fe1fd046ebb9af78043e3f9cf4e9b9ca47748f1152c2ea6aed827b4469c09cef2f6656102c96e12cbed5f07869edc2dde3e6d9e5d90bd1ae7e8592f35eb12ec3674eb11172d633467ed95bc020236e16892bdf5e90ad7b9d4ea33d1840c85e8890c1816f5df4f1e1af2e4598af1c9f7ec8a8c901121115f542b61714a374c73a320be2514c59f04735c070028329409a778bbd4f308eacfee7a319507e467b5953b94f6f48828d17d70a3ba7ab8e0b7b1acdd9f892a6e2fb7e53afdcaa8ee3c4a02a91556dd2bbc5f5d556a84d8854f196ece798ce402f48dc7285d35963e6fe4507fc6df7d44ce1a073c566b3e454beb23635df985a51e88abb4d4ceffe02f04dc24f85ab4d54f57fcbcd8b047c18aa753b2e25c02da81483dcaf553dee13ed2d80916ed4d125159a7f3965cee2fd7c4bd3c338ee3ad4160c22009b04b88d30f3bd974a0e4cbc8a9916620bbcd99e7782115de18902eef37acdcf5f8beb4cdb5c87d36280d4a548b0bf71f30548f2c50fcc11385109f54c952772b54974461717bbf071452952c9173cd4cab674160662280770bddca548beead26afc01c74ace53ac9d9d5ad',1798895219842022,1801573619842022,1798895219849694,'a8cff9462711');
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
INSERT INTO oblivio_notes VALUES(1,'cfd2eb31-004c-4253-9e3b-4cd21683a033',1,X'fdc5a0afaccfed05bdc936faba4a6c415fe040abad9d0eaf02f55a85b452d63ec708b2763c6488d6cc3b31e235b7aedb992a035a65e2b1129ec0011aa18dd3f285ebe6dba39d9f8eec7452a5fd54ff0b49a0b0d23d8a3ebe5e3baa2e5905db44ca794a5f81603c9cc0c3f9e8');
INSERT INTO oblivio_notes VALUES(2,'cfd2eb31-004c-4253-9e3b-4cd21683a033',1,X'25b0c2c6156d37787006a5cdcc29f0f97a6b452828a6076303943dfa2f7da98bca689355ed22d45e7acf752b5f594810f9b5ab0b5e5c15717659435a0431ade65ed49191dd51d124a0e512a6d9cb4998b38a1418e35fecfe98e76c309734b93f1f2fa00b60c6aec500c66b39');
CREATE TABLE oblivio_records (number INTEGER PRIMARY KEY AUTOINCREMENT, case_id TEXT NOT NULL, sealed BLOB NOT NULL);
CREATE TABLE oblivio_clocks (
    row_digest BLOB NOT NULL,
    case_id TEXT NOT NULL,
    until BIGINT NOT NULL,
    wake_at BIGINT NOT NULL,
    sealed BLOB NOT NULL,
    PRIMARY KEY (row_digest, case_id)
);
CREATE TABLE oblivio_suspensions (key_digest BLOB PRIMARY KEY, sealed BLOB NOT NULL);
CREATE TABLE oblivio_blocks (
    key_digest BLOB NOT NULL,
    user_digest BLOB NOT NULL,
    sealed BLOB NOT NULL,
    PRIMARY KEY (key_digest, user_digest)
);
CREATE TABLE oblivio_bookmarks (store TEXT PRIMARY KEY, sealed BLOB NOT NULL);
CREATE TABLE oblivio_revocations (key_digest BLOB PRIMARY KEY, revoked_at BIGINT NOT NULL) WITHOUT ROWID;
INSERT INTO oblivio_revocations VALUES(X'be4100103b112d74e42023b08629d2f43d04bf4c1316b45971afe4ae7d4dbbfe',1798895219845105);
INSERT INTO oblivio_revocations VALUES(X'dab356f8abcb3a1bbed40743f2602d7ba6a3a6ca53967471b599f1f5ba9bc314',1798895219823864);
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
CREATE TABLE oblivio_exports (
    id TEXT PRIMARY KEY,
    key_digest BLOB NOT NULL,
    state TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    deadline_at BIGINT NOT NULL,
    completed_at BIGINT,
    -- Only while it is pending.
    wake_at BIGINT,
    -- Only while it can be downloaded.
    expires_at BIGINT,
    holder TEXT,
    sealed BLOB NOT NULL
);
CREATE TABLE oblivio_downloads (
    export_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    sealed BLOB NOT NULL,
    PRIMARY KEY (export_id, number)
);
CREATE TABLE oblivio_mails (
    request_id TEXT PRIMARY KEY,
    wake_at BIGINT,
    give_up_at BIGINT,
    failures BIGINT NOT NULL,
    sealed BLOB NOT NULL
);
CREATE TABLE oblivio_actions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    key_digest BLOB NOT NULL,
    done_at BIGINT NOT NULL,
    sealed BLOB NOT NULL
);
INSERT INTO oblivio_actions VALUES(1,X'dab356f8abcb3a1bbed40743f2602d7ba6a3a6ca53967471b599f1f5ba9bc314',1798895219823864,X'7691c471f06d339a0cd2ece28ae4b0070195bb9322135fdebab96ad73ad15455792d17e897e0068240536185e35644d0fb7ae581058868d4025c51ae0cadddacb7455e06351adeb5e37d75ba3ad29799065b181c6218cf1f6ebe2d22a8b449582096f5b865f5cbbb433980cd3213a901c47c47162211be52f5b717ec33ad5bf989cdf1bab8498841c82365cb93bb288cf86b0e81cb65db76fc46457b2bb391b619f868f41acc8ee75389d859e71f98e8ce03a97f4b10c55a6f22e33c07149b226cd13715511530ba0568ce1890af231f538ec959e527bf4d7648d7a2490ab455f5b77b');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('oblivio_actions',1);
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
CREATE INDEX oblivio_cases_received ON oblivio_cases (received_at);
CREATE INDEX oblivio_cases_unfinished ON oblivio_cases (deadline_at) WHERE completed_at IS NULL;
CREATE INDEX oblivio_exports_by_key ON oblivio_exports (key_digest);
CREATE INDEX oblivio_exports_received ON oblivio_exports (received_at);
CREATE INDEX oblivio_exports_awake ON oblivio_exports (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX oblivio_exports_expiring ON oblivio_exports (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX oblivio_exports_held ON oblivio_exports (holder) WHERE holder IS NOT NULL;
CREATE INDEX oblivio_mails_awake ON oblivio_mails (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX oblivio_cases_named ON oblivio_cases (names, id) WHERE names IS NOT NULL;
CREATE INDEX oblivio_cases_stuck ON oblivio_cases (opened_at, id) WHERE attention IS NOT NULL;
CREATE INDEX oblivio_actions_by_key ON oblivio_actions (key_digest, number);
COMMIT;
