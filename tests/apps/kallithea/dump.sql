PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE settings (
	app_settings_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	app_settings_name VARCHAR(255) NOT NULL, 
	app_settings_value VARCHAR(4096) NOT NULL, 
	app_settings_type VARCHAR(255), 
	CONSTRAINT uq_settings_app_settings_name UNIQUE (app_settings_name)
);
INSERT INTO settings VALUES(1,'realm','Kallithea','unicode');
INSERT INTO settings VALUES(2,'title','','unicode');
INSERT INTO settings VALUES(3,'ga_code','','unicode');
INSERT INTO settings VALUES(4,'show_public_icon','True','bool');
INSERT INTO settings VALUES(5,'show_private_icon','True','bool');
INSERT INTO settings VALUES(6,'stylify_metalabels','False','bool');
INSERT INTO settings VALUES(7,'dashboard_items','100','int');
INSERT INTO settings VALUES(8,'admin_grid_items','25','int');
INSERT INTO settings VALUES(9,'show_version','True','bool');
INSERT INTO settings VALUES(10,'use_gravatar','True','bool');
INSERT INTO settings VALUES(11,'gravatar_url','https://secure.gravatar.com/avatar/{md5email}?d=identicon&s={size}','unicode');
INSERT INTO settings VALUES(12,'clone_uri_tmpl','{scheme}://{user}@{netloc}/{repo}','unicode');
INSERT INTO settings VALUES(13,'clone_ssh_tmpl','ssh://{system_user}@{hostname}/{repo}','unicode');
INSERT INTO settings VALUES(14,'auth_plugins','kallithea.lib.auth_modules.auth_internal','list');
INSERT INTO settings VALUES(15,'auth_internal_enabled','True','bool');
INSERT INTO settings VALUES(16,'default_repo_enable_downloads','False','bool');
INSERT INTO settings VALUES(17,'default_repo_enable_statistics','False','bool');
INSERT INTO settings VALUES(18,'default_repo_private','False','bool');
INSERT INTO settings VALUES(19,'default_repo_type','hg','unicode');
CREATE TABLE ui (
	ui_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	ui_section VARCHAR(255) NOT NULL, 
	ui_key VARCHAR(255) NOT NULL, 
	ui_value VARCHAR(255), 
	ui_active BOOLEAN NOT NULL, 
	CONSTRAINT uq_ui_ui_section UNIQUE (ui_section, ui_key), 
	CONSTRAINT ck_ui_ui_active CHECK (ui_active IN (0, 1))
);
INSERT INTO ui VALUES(1,'paths','/','/srv/repos',1);
INSERT INTO ui VALUES(2,'hooks','changegroup.kallithea_update','python:',0);
INSERT INTO ui VALUES(3,'hooks','changegroup.kallithea_repo_size','python:',1);
INSERT INTO ui VALUES(4,'extensions','largefiles','',1);
INSERT INTO ui VALUES(5,'largefiles','usercache','/srv/repos/.cache/largefiles',1);
INSERT INTO ui VALUES(6,'extensions','hggit','',0);
CREATE TABLE users (
	user_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	username VARCHAR(255) NOT NULL, 
	password VARCHAR(255) NOT NULL, 
	active BOOLEAN NOT NULL, 
	admin BOOLEAN NOT NULL, 
	firstname VARCHAR(255) NOT NULL, 
	lastname VARCHAR(255) NOT NULL, 
	email VARCHAR(255), 
	last_login DATETIME, 
	extern_type VARCHAR(255), 
	extern_name VARCHAR(255), 
	api_key VARCHAR(255) NOT NULL, 
	created_on DATETIME NOT NULL, 
	user_data BLOB, 
	CONSTRAINT uq_users_username UNIQUE (username), 
	CONSTRAINT ck_users_active CHECK (active IN (0, 1)), 
	CONSTRAINT ck_users_admin CHECK (admin IN (0, 1)), 
	CONSTRAINT uq_users_email UNIQUE (email)
);
INSERT INTO users VALUES(1,'default','$2b$10$8CMCZIaTzP/4xnx2G6TnZO.OTst9XbDHiYwkC8xwpBnIeLgJY1zk2',1,0,'Anonymous','User','anonymous@kallithea-scm.org',NULL,NULL,NULL,'534da738f77faeb6ee76c9b7e7af72fef7806568','2027-01-02 04:54:29.416666',NULL);
INSERT INTO users VALUES(2,'cmoss','$2b$10$28fJvm5UDGFesBwBNyEH/.ovQ2DJ2/dNmYPG4on/6.0/ErJqgp7I.',1,1,'Carol','Moss','carol.moss@example.test','2027-01-02 04:54:35.750649','internal',NULL,'c4f82fb04c65a040e65e59778cf3390a1b1606c0','2027-01-02 04:54:29.604069',NULL);
INSERT INTO users VALUES(7342,'zquillfeather','$2b$10$zVki/hZbdWjrgvvpPDLax./GrGdcb4KCSKhaIa0KDF1KpSGfyd0pm',1,0,'Zelda','Quillfeather','zelda.quillfeather@example.test','2027-01-02 04:54:36.590281','internal','','be957a0432531b2d68616fe9d20fb63ff866ccb1','2027-01-02 04:54:36.058628',NULL);
INSERT INTO users VALUES(7343,'bstone','$2b$10$OLzpXCQv.VuOGlvRSkrdgO9QlE3GimAK48prrxSBoqGpo1xzjW2Ri',1,0,'Bob','Stone','bob.stone@example.test','2027-01-02 04:54:37.644218','internal','','78901d79f30b5c8e1a6a22c4cde74d4db64d601c','2027-01-02 04:54:37.123873',NULL);
CREATE TABLE permissions (
	permission_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	permission_name VARCHAR(255) NOT NULL
);
INSERT INTO permissions VALUES(1,'hg.admin');
INSERT INTO permissions VALUES(2,'repository.none');
INSERT INTO permissions VALUES(3,'repository.read');
INSERT INTO permissions VALUES(4,'repository.write');
INSERT INTO permissions VALUES(5,'repository.admin');
INSERT INTO permissions VALUES(6,'group.none');
INSERT INTO permissions VALUES(7,'group.read');
INSERT INTO permissions VALUES(8,'group.write');
INSERT INTO permissions VALUES(9,'group.admin');
INSERT INTO permissions VALUES(10,'usergroup.none');
INSERT INTO permissions VALUES(11,'usergroup.read');
INSERT INTO permissions VALUES(12,'usergroup.write');
INSERT INTO permissions VALUES(13,'usergroup.admin');
INSERT INTO permissions VALUES(14,'hg.usergroup.create.false');
INSERT INTO permissions VALUES(15,'hg.usergroup.create.true');
INSERT INTO permissions VALUES(16,'hg.create.none');
INSERT INTO permissions VALUES(17,'hg.create.repository');
INSERT INTO permissions VALUES(18,'hg.fork.none');
INSERT INTO permissions VALUES(19,'hg.fork.repository');
INSERT INTO permissions VALUES(20,'hg.register.none');
INSERT INTO permissions VALUES(21,'hg.register.manual_activate');
INSERT INTO permissions VALUES(22,'hg.register.auto_activate');
INSERT INTO permissions VALUES(23,'hg.extern_activate.manual');
INSERT INTO permissions VALUES(24,'hg.extern_activate.auto');
CREATE TABLE user_api_keys (
	user_api_key_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	api_key VARCHAR(255) NOT NULL, 
	description TEXT NOT NULL, 
	expires FLOAT NOT NULL, 
	created_on DATETIME NOT NULL, 
	CONSTRAINT fk_user_api_keys_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT uq_user_api_keys_api_key UNIQUE (api_key)
);
INSERT INTO user_api_keys VALUES(1,7342,'a728e1a15c4d184b07f6d06b6e8fa299a6fb33df','Build server',-1.0,'2027-01-02 04:54:36.794217');
INSERT INTO user_api_keys VALUES(2,7343,'bb5ec937e9bae65d0ed85d2bb224e054c44be4e3','Build server',-1.0,'2027-01-02 04:54:37.794093');
CREATE TABLE user_email_map (
	email_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	email VARCHAR(255) NOT NULL, 
	CONSTRAINT fk_user_email_map_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT uq_user_email_map_email UNIQUE (email)
);
INSERT INTO user_email_map VALUES(1,7342,'zq.alt@example.test');
INSERT INTO user_email_map VALUES(2,7343,'bs.alt@example.test');
CREATE TABLE user_ip_map (
	ip_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	ip_addr VARCHAR(255) NOT NULL, 
	active BOOLEAN NOT NULL, 
	CONSTRAINT uq_user_ip_map_user_id UNIQUE (user_id, ip_addr), 
	CONSTRAINT fk_user_ip_map_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT ck_user_ip_map_active CHECK (active IN (0, 1))
);
INSERT INTO user_ip_map VALUES(1,7342,'192.0.2.142/32',1);
INSERT INTO user_ip_map VALUES(2,7343,'192.0.2.77/32',1);
CREATE TABLE users_groups (
	users_group_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	users_group_name VARCHAR(255) NOT NULL, 
	user_group_description VARCHAR(10000), 
	users_group_active BOOLEAN NOT NULL, 
	user_id INTEGER NOT NULL, 
	created_on DATETIME NOT NULL, 
	group_data BLOB, 
	CONSTRAINT uq_users_groups_users_group_name UNIQUE (users_group_name), 
	CONSTRAINT ck_users_groups_users_group_active CHECK (users_group_active IN (0, 1)), 
	CONSTRAINT fk_users_groups_user_id FOREIGN KEY(user_id) REFERENCES users (user_id)
);
INSERT INTO users_groups VALUES(1,'navigators','The navigators',1,7342,'2027-01-02 04:54:38.999005',NULL);
INSERT INTO users_groups VALUES(2,'riggers','The riggers',1,7343,'2027-01-02 04:54:40.775246',NULL);
CREATE TABLE groups (
	group_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	group_name VARCHAR(255) NOT NULL, 
	group_parent_id INTEGER, 
	group_description VARCHAR(10000) NOT NULL, 
	user_id INTEGER NOT NULL, 
	created_on DATETIME NOT NULL, 
	CONSTRAINT uq_groups_group_name UNIQUE (group_name), 
	CONSTRAINT fk_groups_group_parent_id FOREIGN KEY(group_parent_id) REFERENCES groups (group_id), 
	CONSTRAINT fk_groups_user_id FOREIGN KEY(user_id) REFERENCES users (user_id)
);
INSERT INTO "groups" VALUES(1,'navigators-shed',NULL,'navigators-shed',7342,'2027-01-02 04:54:39.257346');
INSERT INTO "groups" VALUES(2,'riggers-shed',NULL,'riggers-shed',7343,'2027-01-02 04:54:41.128642');
CREATE TABLE user_to_perm (
	user_to_perm_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	permission_id INTEGER NOT NULL, 
	CONSTRAINT uq_user_to_perm_user_id UNIQUE (user_id, permission_id), 
	CONSTRAINT fk_user_to_perm_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT fk_user_to_perm_permission_id FOREIGN KEY(permission_id) REFERENCES permissions (permission_id)
);
INSERT INTO user_to_perm VALUES(1,1,3);
INSERT INTO user_to_perm VALUES(2,1,7);
INSERT INTO user_to_perm VALUES(3,1,11);
INSERT INTO user_to_perm VALUES(4,1,17);
INSERT INTO user_to_perm VALUES(5,1,19);
INSERT INTO user_to_perm VALUES(6,1,21);
INSERT INTO user_to_perm VALUES(7,1,24);
INSERT INTO user_to_perm VALUES(8,7342,17);
INSERT INTO user_to_perm VALUES(9,7342,15);
INSERT INTO user_to_perm VALUES(10,7342,19);
INSERT INTO user_to_perm VALUES(11,7343,17);
INSERT INTO user_to_perm VALUES(12,7343,15);
INSERT INTO user_to_perm VALUES(13,7343,19);
CREATE TABLE gists (
	gist_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	gist_access_id VARCHAR(250) NOT NULL, 
	gist_description TEXT NOT NULL, 
	user_id INTEGER NOT NULL, 
	gist_expires FLOAT NOT NULL, 
	gist_type VARCHAR(128) NOT NULL, 
	created_on DATETIME NOT NULL, 
	modified_at DATETIME NOT NULL, 
	CONSTRAINT fk_gists_user_id FOREIGN KEY(user_id) REFERENCES users (user_id)
);
INSERT INTO gists VALUES(1,'7sZFLxAbRayttuKTfd5C','Reminders for Zelda Quillfeather',7342,-1.0,'private','2027-01-02 04:54:38.818528','2027-01-02 04:54:38.818535');
INSERT INTO gists VALUES(2,'TbfaXggKwabCU2Jc3kg4','Reminders for Bob Stone',7343,-1.0,'private','2027-01-02 04:54:40.573251','2027-01-02 04:54:40.573262');
CREATE TABLE user_ssh_keys (
	user_ssh_key_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	public_key TEXT NOT NULL, 
	description TEXT NOT NULL, 
	fingerprint VARCHAR(255) NOT NULL, 
	created_on DATETIME NOT NULL, 
	last_seen DATETIME, 
	CONSTRAINT fk_user_ssh_keys_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT uq_user_ssh_keys_fingerprint UNIQUE (fingerprint)
);
INSERT INTO user_ssh_keys VALUES(1,7342,'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAILhSOGVdWFqgyNLEmQnuPEP6wvziPvZGSHjK5WjpsB5A zelda.quillfeather@example.test','zelda.quillfeather@example.test','zUNyXZC07Bj2QzfeffVDE/M77Ya2MLnQXrRE9vOadwE','2027-01-02 04:54:36.886824',NULL);
INSERT INTO user_ssh_keys VALUES(2,7343,'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMPBjHtyJaT6ApN6KsOxyLIlCNwoMG7fhgfO9ia7qavd bob.stone@example.test','bob.stone@example.test','VwpFr0X/Z+FeUfmCbhfDetedeLt3Qvl3WvAJKJGKJQs','2027-01-02 04:54:37.942890',NULL);
CREATE TABLE users_groups_members (
	users_group_member_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	users_group_id INTEGER NOT NULL, 
	user_id INTEGER NOT NULL, 
	CONSTRAINT fk_users_groups_members_users_group_id FOREIGN KEY(users_group_id) REFERENCES users_groups (users_group_id), 
	CONSTRAINT fk_users_groups_members_user_id FOREIGN KEY(user_id) REFERENCES users (user_id)
);
INSERT INTO users_groups_members VALUES(1,1,7342);
INSERT INTO users_groups_members VALUES(2,1,7343);
INSERT INTO users_groups_members VALUES(3,2,7343);
INSERT INTO users_groups_members VALUES(4,2,7342);
CREATE TABLE repositories (
	repo_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	repo_name VARCHAR(255) NOT NULL, 
	repo_state VARCHAR(255) NOT NULL, 
	clone_uri VARCHAR(255), 
	repo_type VARCHAR(255) NOT NULL, 
	user_id INTEGER NOT NULL, 
	private BOOLEAN NOT NULL, 
	statistics BOOLEAN NOT NULL, 
	downloads BOOLEAN NOT NULL, 
	description VARCHAR(10000) NOT NULL, 
	created_on DATETIME NOT NULL, 
	updated_on DATETIME NOT NULL, 
	landing_revision VARCHAR(255) NOT NULL, 
	changeset_cache BLOB, 
	fork_id INTEGER, 
	group_id INTEGER, 
	CONSTRAINT uq_repositories_repo_name UNIQUE (repo_name), 
	CONSTRAINT fk_repositories_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT ck_repositories_private CHECK (private IN (0, 1)), 
	CONSTRAINT ck_repositories_statistics CHECK (statistics IN (0, 1)), 
	CONSTRAINT ck_repositories_downloads CHECK (downloads IN (0, 1)), 
	CONSTRAINT fk_repositories_fork_id FOREIGN KEY(fork_id) REFERENCES repositories (repo_id), 
	CONSTRAINT fk_repositories_group_id FOREIGN KEY(group_id) REFERENCES groups (group_id)
);
INSERT INTO repositories VALUES(1,'zquillfeather-diary','repo_state_created',NULL,'hg',7342,1,0,0,'Private','2027-01-02 04:54:38.134535','2027-01-02 04:54:38.000000','rev:tip',X'7b2273686f72745f6964223a2022653537333339663062303534222c20227261775f6964223a202265353733333966306230353464663730346330616163343738363438643837646536393163633763222c20227265766973696f6e223a20302c20226d657373616765223a2022416464206d6f6e6461792e747874222c202264617465223a2022323032372d30312d30325430343a35343a3338222c2022617574686f72223a20225a656c6461205175696c6c66656174686572203c7a656c64612e7175696c6c66656174686572406578616d706c652e746573743e227d',NULL,NULL);
INSERT INTO repositories VALUES(2,'bstone-diary','repo_state_created',NULL,'hg',7343,1,0,0,'Private','2027-01-02 04:54:39.742503','2027-01-02 04:54:40.000000','rev:tip',X'7b2273686f72745f6964223a2022396331353235363461393831222c20227261775f6964223a202239633135323536346139383162383965316266316535626139323762633265326530363739646139222c20227265766973696f6e223a20302c20226d657373616765223a2022416464206d6f6e6461792e747874222c202264617465223a2022323032372d30312d30325430343a35343a3430222c2022617574686f72223a2022426f622053746f6e65203c626f622e73746f6e65406578616d706c652e746573743e227d',NULL,NULL);
INSERT INTO repositories VALUES(3,'navigators-shed/knots','repo_state_created',NULL,'hg',7343,0,0,0,'knots','2027-01-02 04:54:41.574790','2027-01-02 04:54:41.574799','rev:tip',NULL,NULL,1);
INSERT INTO repositories VALUES(4,'charts','repo_state_created',NULL,'hg',7343,0,0,0,'Charts of the estuary','2027-01-02 04:54:41.939094','2027-01-02 04:54:42.000000','rev:tip',X'7b2273686f72745f6964223a2022633336303464366333623365222c20227261775f6964223a202263333630346436633362336532333331386531386563633664373363373132646362626462306338222c20227265766973696f6e223a20312c20226d657373616765223a20224164642062756f79732e747874222c202264617465223a2022323032372d30312d30325430343a35343a3432222c2022617574686f72223a20225a656c6461205175696c6c66656174686572203c7a656c64612e7175696c6c66656174686572406578616d706c652e746573743e227d',NULL,NULL);
INSERT INTO repositories VALUES(5,'tides','repo_state_created',NULL,'hg',7342,0,0,0,'Tide tables','2027-01-02 04:54:43.565277','2027-01-02 04:54:43.000000','rev:tip',X'7b2273686f72745f6964223a2022353636373235666331316366222c20227261775f6964223a202235363637323566633131636661353632316436383738326435333935316136383130663339303631222c20227265766973696f6e223a20302c20226d657373616765223a202241646420737072696e672e747874222c202264617465223a2022323032372d30312d30325430343a35343a3433222c2022617574686f72223a20225a656c6461205175696c6c66656174686572203c7a656c64612e7175696c6c66656174686572406578616d706c652e746573743e227d',NULL,NULL);
INSERT INTO repositories VALUES(6,'tides-bstone','repo_state_created',NULL,'hg',7343,0,0,0,'tides-bstone','2027-01-02 04:54:44.847676','2027-01-02 04:54:43.000000','rev:tip',X'7b2273686f72745f6964223a2022353636373235666331316366222c20227261775f6964223a202235363637323566633131636661353632316436383738326435333935316136383130663339303631222c20227265766973696f6e223a20302c20226d657373616765223a202241646420737072696e672e747874222c202264617465223a2022323032372d30312d30325430343a35343a3433222c2022617574686f72223a20225a656c6461205175696c6c66656174686572203c7a656c64612e7175696c6c66656174686572406578616d706c652e746573743e227d',5,NULL);
INSERT INTO repositories VALUES(7,'charts-zquillfeather','repo_state_created',NULL,'hg',7342,0,0,0,'charts-zquillfeather','2027-01-02 04:54:45.062016','2027-01-02 04:54:45.000000','rev:tip',X'7b2273686f72745f6964223a2022373061346534363665393835222c20227261775f6964223a202237306134653436366539383562333634653736303732656337343566353131333030383834333465222c20227265766973696f6e223a20322c20226d657373616765223a202241646420777265636b732e747874222c202264617465223a2022323032372d30312d30325430343a35343a3435222c2022617574686f72223a20225a656c6461205175696c6c66656174686572203c7a656c64612e7175696c6c66656174686572406578616d706c652e746573743e227d',4,NULL);
INSERT INTO repositories VALUES(8,'charts-bstone','repo_state_created',NULL,'hg',7343,0,0,0,'charts-bstone','2027-01-02 04:54:45.517557','2027-01-02 04:54:45.000000','rev:tip',X'7b2273686f72745f6964223a2022386135333462316334363866222c20227261775f6964223a202238613533346231633436386663616365373330666132323137383731373234653134313866333737222c20227265766973696f6e223a20322c20226d657373616765223a2022416464206c69676874732e747874222c202264617465223a2022323032372d30312d30325430343a35343a3435222c2022617574686f72223a2022426f622053746f6e65203c626f622e73746f6e65406578616d706c652e746573743e227d',4,NULL);
CREATE TABLE user_user_group_to_perm (
	user_user_group_to_perm_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	permission_id INTEGER NOT NULL, 
	user_group_id INTEGER NOT NULL, 
	CONSTRAINT uq_user_user_group_to_perm_user_id UNIQUE (user_id, user_group_id, permission_id), 
	CONSTRAINT fk_user_user_group_to_perm_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT fk_user_user_group_to_perm_permission_id FOREIGN KEY(permission_id) REFERENCES permissions (permission_id), 
	CONSTRAINT fk_user_user_group_to_perm_user_group_id FOREIGN KEY(user_group_id) REFERENCES users_groups (users_group_id)
);
INSERT INTO user_user_group_to_perm VALUES(1,1,11,1);
INSERT INTO user_user_group_to_perm VALUES(2,7342,13,1);
INSERT INTO user_user_group_to_perm VALUES(3,1,11,2);
INSERT INTO user_user_group_to_perm VALUES(4,7343,13,2);
CREATE TABLE user_group_user_group_to_perm (
	user_group_user_group_to_perm_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	target_user_group_id INTEGER NOT NULL, 
	permission_id INTEGER NOT NULL, 
	user_group_id INTEGER NOT NULL, 
	CONSTRAINT uq_user_group_user_group_to_perm_target_user_group_id UNIQUE (target_user_group_id, user_group_id, permission_id), 
	CONSTRAINT fk_user_group_user_group_to_perm_target_user_group_id FOREIGN KEY(target_user_group_id) REFERENCES users_groups (users_group_id), 
	CONSTRAINT fk_user_group_user_group_to_perm_permission_id FOREIGN KEY(permission_id) REFERENCES permissions (permission_id), 
	CONSTRAINT fk_user_group_user_group_to_perm_user_group_id FOREIGN KEY(user_group_id) REFERENCES users_groups (users_group_id)
);
CREATE TABLE users_group_to_perm (
	users_group_to_perm_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	users_group_id INTEGER NOT NULL, 
	permission_id INTEGER NOT NULL, 
	CONSTRAINT uq_users_group_to_perm_users_group_id UNIQUE (users_group_id, permission_id), 
	CONSTRAINT fk_users_group_to_perm_users_group_id FOREIGN KEY(users_group_id) REFERENCES users_groups (users_group_id), 
	CONSTRAINT fk_users_group_to_perm_permission_id FOREIGN KEY(permission_id) REFERENCES permissions (permission_id)
);
CREATE TABLE user_repo_group_to_perm (
	group_to_perm_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	group_id INTEGER NOT NULL, 
	permission_id INTEGER NOT NULL, 
	CONSTRAINT uq_user_repo_group_to_perm_user_id UNIQUE (user_id, group_id, permission_id), 
	CONSTRAINT fk_user_repo_group_to_perm_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT fk_user_repo_group_to_perm_group_id FOREIGN KEY(group_id) REFERENCES groups (group_id), 
	CONSTRAINT fk_user_repo_group_to_perm_permission_id FOREIGN KEY(permission_id) REFERENCES permissions (permission_id)
);
INSERT INTO user_repo_group_to_perm VALUES(1,7342,1,8);
INSERT INTO user_repo_group_to_perm VALUES(2,1,1,7);
INSERT INTO user_repo_group_to_perm VALUES(3,7343,1,8);
INSERT INTO user_repo_group_to_perm VALUES(4,7343,2,8);
INSERT INTO user_repo_group_to_perm VALUES(5,1,2,7);
INSERT INTO user_repo_group_to_perm VALUES(6,7342,2,8);
CREATE TABLE users_group_repo_group_to_perm (
	users_group_repo_group_to_perm_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	users_group_id INTEGER NOT NULL, 
	group_id INTEGER NOT NULL, 
	permission_id INTEGER NOT NULL, 
	CONSTRAINT uq_users_group_repo_group_to_perm_users_group_id UNIQUE (users_group_id, group_id), 
	CONSTRAINT fk_users_group_repo_group_to_perm_users_group_id FOREIGN KEY(users_group_id) REFERENCES users_groups (users_group_id), 
	CONSTRAINT fk_users_group_repo_group_to_perm_group_id FOREIGN KEY(group_id) REFERENCES groups (group_id), 
	CONSTRAINT fk_users_group_repo_group_to_perm_permission_id FOREIGN KEY(permission_id) REFERENCES permissions (permission_id)
);
CREATE TABLE user_logs (
	user_log_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER, 
	username VARCHAR(255) NOT NULL, 
	repository_id INTEGER, 
	repository_name VARCHAR(255) NOT NULL, 
	user_ip VARCHAR(255), 
	action TEXT NOT NULL, 
	action_date DATETIME NOT NULL, 
	CONSTRAINT fk_user_logs_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT fk_user_logs_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (repo_id)
);
INSERT INTO user_logs VALUES(1,7342,'zquillfeather',1,'zquillfeather-diary','','started_following_repo','2027-01-02 04:54:38.181365');
INSERT INTO user_logs VALUES(2,7342,'zquillfeather',1,'zquillfeather-diary','','user_created_repo','2027-01-02 04:54:38.217054');
INSERT INTO user_logs VALUES(3,7342,'zquillfeather',1,'zquillfeather-diary','192.0.2.142','push_local:e57339f0b054df704c0aac478648d87de691cc7c','2027-01-02 04:54:38.685621');
INSERT INTO user_logs VALUES(4,7343,'bstone',2,'bstone-diary','','started_following_repo','2027-01-02 04:54:39.773170');
INSERT INTO user_logs VALUES(5,7343,'bstone',2,'bstone-diary','','user_created_repo','2027-01-02 04:54:39.801606');
INSERT INTO user_logs VALUES(6,7343,'bstone',2,'bstone-diary','192.0.2.77','push_local:9c152564a981b89e1bf1e5ba927bc2e2e0679da9','2027-01-02 04:54:40.462818');
INSERT INTO user_logs VALUES(7,7343,'bstone',3,'navigators-shed/knots','','started_following_repo','2027-01-02 04:54:41.589961');
INSERT INTO user_logs VALUES(8,7343,'bstone',3,'navigators-shed/knots','','user_created_repo','2027-01-02 04:54:41.628693');
INSERT INTO user_logs VALUES(9,7343,'bstone',4,'charts','','started_following_repo','2027-01-02 04:54:41.998177');
INSERT INTO user_logs VALUES(10,7343,'bstone',4,'charts','','user_created_repo','2027-01-02 04:54:42.046274');
INSERT INTO user_logs VALUES(11,7343,'bstone',4,'charts','192.0.2.77','push_local:619fb485670b07170e590952835c0796a85203a2','2027-01-02 04:54:42.353335');
INSERT INTO user_logs VALUES(12,7342,'zquillfeather',4,'charts','192.0.2.142','push_local:c3604d6c3b3e23318e18ecc6d73c712dcbbdb0c8','2027-01-02 04:54:42.668373');
INSERT INTO user_logs VALUES(13,7342,'zquillfeather',4,'charts','192.0.2.142','user_commented_revision:619fb485670b07170e590952835c0796a85203a2','2027-01-02 04:54:43.122988');
INSERT INTO user_logs VALUES(14,7343,'bstone',4,'charts','192.0.2.77','user_commented_revision:619fb485670b07170e590952835c0796a85203a2','2027-01-02 04:54:43.369119');
INSERT INTO user_logs VALUES(15,7342,'zquillfeather',5,'tides','','started_following_repo','2027-01-02 04:54:43.608393');
INSERT INTO user_logs VALUES(16,7342,'zquillfeather',5,'tides','','user_created_repo','2027-01-02 04:54:43.624647');
INSERT INTO user_logs VALUES(17,7342,'zquillfeather',5,'tides','192.0.2.142','push_local:566725fc11cfa5621d68782d53951a6810f39061','2027-01-02 04:54:43.970560');
INSERT INTO user_logs VALUES(18,7343,'bstone',5,'tides','192.0.2.77','user_commented_revision:566725fc11cfa5621d68782d53951a6810f39061','2027-01-02 04:54:44.606219');
INSERT INTO user_logs VALUES(19,7343,'bstone',6,'tides-bstone','','started_following_repo','2027-01-02 04:54:44.851350');
INSERT INTO user_logs VALUES(20,7343,'bstone',5,'tides','','user_forked_repo:tides-bstone','2027-01-02 04:54:44.890743');
INSERT INTO user_logs VALUES(21,7342,'zquillfeather',5,'tides','192.0.2.142','pull','2027-01-02 04:54:44.934964');
INSERT INTO user_logs VALUES(22,7342,'zquillfeather',7,'charts-zquillfeather','','started_following_repo','2027-01-02 04:54:45.070124');
INSERT INTO user_logs VALUES(23,7342,'zquillfeather',4,'charts','','user_forked_repo:charts-zquillfeather','2027-01-02 04:54:45.078112');
INSERT INTO user_logs VALUES(24,7342,'zquillfeather',5,'tides','192.0.2.142','pull','2027-01-02 04:54:45.108877');
INSERT INTO user_logs VALUES(25,7342,'zquillfeather',7,'charts-zquillfeather','192.0.2.142','push_local:70a4e466e985b364e76072ec745f51130088434e','2027-01-02 04:54:45.330966');
INSERT INTO user_logs VALUES(26,7343,'bstone',8,'charts-bstone','','started_following_repo','2027-01-02 04:54:45.538089');
INSERT INTO user_logs VALUES(27,7343,'bstone',4,'charts','','user_forked_repo:charts-bstone','2027-01-02 04:54:45.549859');
INSERT INTO user_logs VALUES(28,7342,'zquillfeather',7,'charts-zquillfeather','192.0.2.142','pull','2027-01-02 04:54:45.586217');
INSERT INTO user_logs VALUES(29,7343,'bstone',8,'charts-bstone','192.0.2.77','push_local:8a534b1c468fcace730fa2217871724e1418f377','2027-01-02 04:54:45.832668');
INSERT INTO user_logs VALUES(30,7343,'bstone',4,'charts','192.0.2.77','user_commented_pull_request:1','2027-01-02 04:54:46.683337');
INSERT INTO user_logs VALUES(31,7342,'zquillfeather',4,'charts','192.0.2.142','user_commented_pull_request:1','2027-01-02 04:54:46.882745');
INSERT INTO user_logs VALUES(32,7342,'zquillfeather',4,'charts','192.0.2.142','user_commented_pull_request:2','2027-01-02 04:54:47.094541');
INSERT INTO user_logs VALUES(33,7343,'bstone',4,'charts','192.0.2.77','user_commented_pull_request:2','2027-01-02 04:54:47.385765');
INSERT INTO user_logs VALUES(34,2,'cmoss',4,'charts','192.0.2.19','user_commented_pull_request:2','2027-01-02 04:54:47.692707');
INSERT INTO user_logs VALUES(35,7342,'zquillfeather',4,'charts','192.0.2.142','user_commented_pull_request:2','2027-01-02 04:54:48.169264');
INSERT INTO user_logs VALUES(36,7342,'zquillfeather',4,'charts','192.0.2.142','user_closed_pull_request:2','2027-01-02 04:54:48.169369');
INSERT INTO user_logs VALUES(37,7342,'zquillfeather',4,'charts','','started_following_repo','2027-01-02 04:54:48.465953');
INSERT INTO user_logs VALUES(38,7343,'bstone',5,'tides','','started_following_repo','2027-01-02 04:54:48.680678');
CREATE TABLE repositories_fields (
	repo_field_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	repository_id INTEGER NOT NULL, 
	field_key VARCHAR(250) NOT NULL, 
	field_label VARCHAR(1024) NOT NULL, 
	field_value VARCHAR(10000) NOT NULL, 
	field_desc VARCHAR(1024) NOT NULL, 
	field_type VARCHAR(255) NOT NULL, 
	created_on DATETIME NOT NULL, 
	CONSTRAINT uq_repositories_fields_repository_id UNIQUE (repository_id, field_key), 
	CONSTRAINT fk_repositories_fields_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (repo_id)
);
CREATE TABLE repo_to_perm (
	repo_to_perm_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	permission_id INTEGER NOT NULL, 
	repository_id INTEGER NOT NULL, 
	CONSTRAINT uq_repo_to_perm_user_id UNIQUE (user_id, repository_id, permission_id), 
	CONSTRAINT fk_repo_to_perm_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT fk_repo_to_perm_permission_id FOREIGN KEY(permission_id) REFERENCES permissions (permission_id), 
	CONSTRAINT fk_repo_to_perm_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (repo_id)
);
INSERT INTO repo_to_perm VALUES(1,1,2,1);
INSERT INTO repo_to_perm VALUES(2,1,2,2);
INSERT INTO repo_to_perm VALUES(3,1,3,3);
INSERT INTO repo_to_perm VALUES(4,1,3,4);
INSERT INTO repo_to_perm VALUES(5,7342,5,4);
INSERT INTO repo_to_perm VALUES(6,1,3,5);
INSERT INTO repo_to_perm VALUES(7,7343,4,5);
INSERT INTO repo_to_perm VALUES(8,1,3,6);
INSERT INTO repo_to_perm VALUES(9,1,3,7);
INSERT INTO repo_to_perm VALUES(10,1,3,8);
CREATE TABLE users_group_repo_to_perm (
	users_group_to_perm_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	users_group_id INTEGER NOT NULL, 
	permission_id INTEGER NOT NULL, 
	repository_id INTEGER NOT NULL, 
	CONSTRAINT uq_users_group_repo_to_perm_repository_id UNIQUE (repository_id, users_group_id, permission_id), 
	CONSTRAINT fk_users_group_repo_to_perm_users_group_id FOREIGN KEY(users_group_id) REFERENCES users_groups (users_group_id), 
	CONSTRAINT fk_users_group_repo_to_perm_permission_id FOREIGN KEY(permission_id) REFERENCES permissions (permission_id), 
	CONSTRAINT fk_users_group_repo_to_perm_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (repo_id)
);
INSERT INTO users_group_repo_to_perm VALUES(1,1,4,4);
CREATE TABLE statistics (
	stat_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	repository_id INTEGER NOT NULL, 
	stat_on_revision INTEGER NOT NULL, 
	commit_activity BLOB NOT NULL, 
	commit_activity_combined BLOB NOT NULL, 
	languages BLOB NOT NULL, 
	CONSTRAINT uq_statistics_repository_id UNIQUE (repository_id), 
	CONSTRAINT fk_statistics_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (repo_id)
);
CREATE TABLE user_followings (
	user_following_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	follows_repository_id INTEGER, 
	follows_user_id INTEGER, 
	follows_from DATETIME NOT NULL, 
	CONSTRAINT uq_user_followings_user_repo UNIQUE (user_id, follows_repository_id), 
	CONSTRAINT uq_user_followings_user_user UNIQUE (user_id, follows_user_id), 
	CONSTRAINT fk_user_followings_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT fk_user_followings_follows_repository_id FOREIGN KEY(follows_repository_id) REFERENCES repositories (repo_id), 
	CONSTRAINT fk_user_followings_follows_user_id FOREIGN KEY(follows_user_id) REFERENCES users (user_id)
);
INSERT INTO user_followings VALUES(1,7342,1,NULL,'2027-01-02 04:54:38.182248');
INSERT INTO user_followings VALUES(2,7343,2,NULL,'2027-01-02 04:54:39.773505');
INSERT INTO user_followings VALUES(3,7343,3,NULL,'2027-01-02 04:54:41.590250');
INSERT INTO user_followings VALUES(4,7343,4,NULL,'2027-01-02 04:54:41.998484');
INSERT INTO user_followings VALUES(5,7342,5,NULL,'2027-01-02 04:54:43.608876');
INSERT INTO user_followings VALUES(6,7343,6,NULL,'2027-01-02 04:54:44.874664');
INSERT INTO user_followings VALUES(7,7342,7,NULL,'2027-01-02 04:54:45.070335');
INSERT INTO user_followings VALUES(8,7343,8,NULL,'2027-01-02 04:54:45.543996');
INSERT INTO user_followings VALUES(9,7342,4,NULL,'2027-01-02 04:54:48.463266');
INSERT INTO user_followings VALUES(10,7342,NULL,7343,'2027-01-02 04:54:48.577818');
INSERT INTO user_followings VALUES(11,7343,5,NULL,'2027-01-02 04:54:48.676226');
INSERT INTO user_followings VALUES(12,7343,NULL,7342,'2027-01-02 04:54:48.760808');
INSERT INTO user_followings VALUES(13,7343,NULL,2,'2027-01-02 04:54:48.814727');
CREATE TABLE pull_requests (
	pull_request_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	title VARCHAR(255) NOT NULL, 
	description TEXT NOT NULL, 
	status VARCHAR(255) NOT NULL, 
	created_on DATETIME NOT NULL, 
	updated_on DATETIME NOT NULL, 
	user_id INTEGER NOT NULL, 
	revisions TEXT NOT NULL, 
	org_repo_id INTEGER NOT NULL, 
	org_ref VARCHAR(255) NOT NULL, 
	other_repo_id INTEGER NOT NULL, 
	other_ref VARCHAR(255) NOT NULL, 
	CONSTRAINT fk_pull_requests_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT fk_pull_requests_org_repo_id FOREIGN KEY(org_repo_id) REFERENCES repositories (repo_id), 
	CONSTRAINT fk_pull_requests_other_repo_id FOREIGN KEY(other_repo_id) REFERENCES repositories (repo_id)
);
INSERT INTO pull_requests VALUES(1,'Mark the wrecks','From the spring survey.','new','2027-01-02 04:54:45.978564','2027-01-02 04:54:45.978570',7342,'70a4e466e985b364e76072ec745f51130088434e',7,'branch:default:70a4e466e985b364e76072ec745f51130088434e',4,'branch:default:c3604d6c3b3e23318e18ecc6d73c712dcbbdb0c8');
INSERT INTO pull_requests VALUES(2,'Add the lights','Two new sector lights.','closed','2027-01-02 04:54:46.090086','2027-01-02 04:54:48.169324',7343,'8a534b1c468fcace730fa2217871724e1418f377',8,'branch:default:8a534b1c468fcace730fa2217871724e1418f377',4,'branch:default:c3604d6c3b3e23318e18ecc6d73c712dcbbdb0c8');
CREATE TABLE changeset_comments (
	comment_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	repo_id INTEGER NOT NULL, 
	revision VARCHAR(40), 
	pull_request_id INTEGER, 
	line_no VARCHAR(10), 
	f_path VARCHAR(1000), 
	user_id INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	created_on DATETIME NOT NULL, 
	modified_at DATETIME NOT NULL, 
	CONSTRAINT fk_changeset_comments_repo_id FOREIGN KEY(repo_id) REFERENCES repositories (repo_id), 
	CONSTRAINT fk_changeset_comments_pull_request_id FOREIGN KEY(pull_request_id) REFERENCES pull_requests (pull_request_id), 
	CONSTRAINT fk_changeset_comments_user_id FOREIGN KEY(user_id) REFERENCES users (user_id)
);
INSERT INTO changeset_comments VALUES(1,4,'619fb485670b07170e590952835c0796a85203a2',NULL,NULL,NULL,7342,'Soundings agree.','2027-01-02 04:54:42.978319','2027-01-02 04:54:42.978329');
INSERT INTO changeset_comments VALUES(2,4,'619fb485670b07170e590952835c0796a85203a2',NULL,NULL,NULL,7343,'Thanks for checking.','2027-01-02 04:54:43.342979','2027-01-02 04:54:43.342987');
INSERT INTO changeset_comments VALUES(3,5,'566725fc11cfa5621d68782d53951a6810f39061',NULL,NULL,NULL,7343,'Is this in local time?','2027-01-02 04:54:44.563172','2027-01-02 04:54:44.563181');
INSERT INTO changeset_comments VALUES(4,7,NULL,1,NULL,NULL,7342,'','2027-01-02 04:54:45.979474','2027-01-02 04:54:45.987533');
INSERT INTO changeset_comments VALUES(5,8,NULL,2,NULL,NULL,7343,'','2027-01-02 04:54:46.092636','2027-01-02 04:54:46.092643');
INSERT INTO changeset_comments VALUES(6,4,NULL,1,NULL,NULL,7343,'One of these was raised last year.','2027-01-02 04:54:46.623005','2027-01-02 04:54:46.623012');
INSERT INTO changeset_comments VALUES(7,4,NULL,1,NULL,NULL,7342,'Send the notice to zelda.quillfeather@example.test, please.','2027-01-02 04:54:46.868106','2027-01-02 04:54:46.868115');
INSERT INTO changeset_comments VALUES(8,4,NULL,2,'n1','lights.txt',7342,'Which colour?','2027-01-02 04:54:47.075257','2027-01-02 04:54:47.075265');
INSERT INTO changeset_comments VALUES(9,4,NULL,2,'n1','lights.txt',7343,'Green, @zquillfeather.','2027-01-02 04:54:47.352137','2027-01-02 04:54:47.352146');
INSERT INTO changeset_comments VALUES(10,4,NULL,2,NULL,NULL,2,'Fine by me.','2027-01-02 04:54:47.661730','2027-01-02 04:54:47.661739');
INSERT INTO changeset_comments VALUES(11,4,NULL,2,NULL,NULL,7342,'Merged.','2027-01-02 04:54:48.133700','2027-01-02 04:54:48.133708');
CREATE TABLE pull_request_reviewers (
	pull_requests_reviewers_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	pull_request_id INTEGER NOT NULL, 
	user_id INTEGER NOT NULL, 
	CONSTRAINT uq_pull_request_reviewers_pull_request_id UNIQUE (pull_request_id, user_id), 
	CONSTRAINT fk_pull_request_reviewers_pull_request_id FOREIGN KEY(pull_request_id) REFERENCES pull_requests (pull_request_id), 
	CONSTRAINT fk_pull_request_reviewers_user_id FOREIGN KEY(user_id) REFERENCES users (user_id)
);
INSERT INTO pull_request_reviewers VALUES(1,1,7343);
INSERT INTO pull_request_reviewers VALUES(2,2,7342);
INSERT INTO pull_request_reviewers VALUES(3,2,2);
CREATE TABLE changeset_statuses (
	changeset_status_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	repo_id INTEGER NOT NULL, 
	user_id INTEGER NOT NULL, 
	revision VARCHAR(40), 
	status VARCHAR(128) NOT NULL, 
	changeset_comment_id INTEGER NOT NULL, 
	modified_at DATETIME NOT NULL, 
	version INTEGER NOT NULL, 
	pull_request_id INTEGER, 
	CONSTRAINT uq_changeset_statuses_repo_id UNIQUE (repo_id, revision, version), 
	CONSTRAINT fk_changeset_statuses_repo_id FOREIGN KEY(repo_id) REFERENCES repositories (repo_id), 
	CONSTRAINT fk_changeset_statuses_user_id FOREIGN KEY(user_id) REFERENCES users (user_id), 
	CONSTRAINT fk_changeset_statuses_changeset_comment_id FOREIGN KEY(changeset_comment_id) REFERENCES changeset_comments (comment_id), 
	CONSTRAINT fk_changeset_statuses_pull_request_id FOREIGN KEY(pull_request_id) REFERENCES pull_requests (pull_request_id)
);
INSERT INTO changeset_statuses VALUES(1,4,7342,'619fb485670b07170e590952835c0796a85203a2','approved',1,'2027-01-02 04:54:43.126589',0,NULL);
INSERT INTO changeset_statuses VALUES(2,7,7342,'70a4e466e985b364e76072ec745f51130088434e','under_review',4,'2027-01-02 04:54:45.990217',1,1);
INSERT INTO changeset_statuses VALUES(3,8,7343,'8a534b1c468fcace730fa2217871724e1418f377','under_review',5,'2027-01-02 04:54:46.097325',2,2);
INSERT INTO changeset_statuses VALUES(4,7,7343,'70a4e466e985b364e76072ec745f51130088434e','rejected',6,'2027-01-02 04:54:46.692825',0,1);
INSERT INTO changeset_statuses VALUES(5,8,2,'8a534b1c468fcace730fa2217871724e1418f377','approved',10,'2027-01-02 04:54:47.694098',1,2);
INSERT INTO changeset_statuses VALUES(6,8,7342,'8a534b1c468fcace730fa2217871724e1418f377','approved',11,'2027-01-02 04:54:48.170992',0,2);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO alembic_version VALUES('7ba0d2cad930');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('settings',19);
INSERT INTO sqlite_sequence VALUES('ui',6);
INSERT INTO sqlite_sequence VALUES('users',7343);
INSERT INTO sqlite_sequence VALUES('permissions',24);
INSERT INTO sqlite_sequence VALUES('user_to_perm',13);
INSERT INTO sqlite_sequence VALUES('user_ip_map',2);
INSERT INTO sqlite_sequence VALUES('user_email_map',2);
INSERT INTO sqlite_sequence VALUES('user_api_keys',2);
INSERT INTO sqlite_sequence VALUES('user_ssh_keys',2);
INSERT INTO sqlite_sequence VALUES('repositories',8);
INSERT INTO sqlite_sequence VALUES('repo_to_perm',10);
INSERT INTO sqlite_sequence VALUES('user_followings',13);
INSERT INTO sqlite_sequence VALUES('user_logs',38);
INSERT INTO sqlite_sequence VALUES('gists',2);
INSERT INTO sqlite_sequence VALUES('users_groups',2);
INSERT INTO sqlite_sequence VALUES('user_user_group_to_perm',4);
INSERT INTO sqlite_sequence VALUES('users_groups_members',4);
INSERT INTO sqlite_sequence VALUES('groups',2);
INSERT INTO sqlite_sequence VALUES('user_repo_group_to_perm',6);
INSERT INTO sqlite_sequence VALUES('users_group_repo_to_perm',1);
INSERT INTO sqlite_sequence VALUES('changeset_comments',11);
INSERT INTO sqlite_sequence VALUES('changeset_statuses',6);
INSERT INTO sqlite_sequence VALUES('pull_requests',2);
INSERT INTO sqlite_sequence VALUES('pull_request_reviewers',3);
CREATE INDEX ui_ui_section_ui_key_idx ON ui (ui_section, ui_key);
CREATE INDEX u_email_idx ON users (email);
CREATE INDEX u_username_idx ON users (username);
CREATE INDEX p_perm_name_idx ON permissions (permission_name);
CREATE INDEX uak_api_key_expires_idx ON user_api_keys (api_key, expires);
CREATE INDEX uak_api_key_idx ON user_api_keys (api_key);
CREATE INDEX uem_email_idx ON user_email_map (email);
CREATE INDEX g_created_on_idx ON gists (created_on);
CREATE INDEX g_gist_access_id_idx ON gists (gist_access_id);
CREATE INDEX usk_fingerprint_idx ON user_ssh_keys (fingerprint);
CREATE INDEX r_repo_name_idx ON repositories (repo_name);
CREATE INDEX pr_org_repo_id_idx ON pull_requests (org_repo_id);
CREATE INDEX pr_other_repo_id_idx ON pull_requests (other_repo_id);
CREATE INDEX cc_revision_idx ON changeset_comments (revision);
CREATE INDEX cc_pull_request_id_idx ON changeset_comments (pull_request_id);
CREATE INDEX pull_request_reviewers_user_id_idx ON pull_request_reviewers (user_id);
CREATE INDEX cs_pull_request_id_user_id_version_idx ON changeset_statuses (pull_request_id, user_id, version);
CREATE INDEX cs_revision_idx ON changeset_statuses (revision);
CREATE INDEX cs_repo_id_pull_request_id_idx ON changeset_statuses (repo_id, pull_request_id);
CREATE INDEX cs_pull_request_id_idx ON changeset_statuses (pull_request_id);
CREATE INDEX cs_version_idx ON changeset_statuses (version);
CREATE INDEX cs_changeset_comment_id_idx ON changeset_statuses (changeset_comment_id);
COMMIT;
