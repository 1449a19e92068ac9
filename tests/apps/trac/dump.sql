PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE system (
    name text PRIMARY KEY,
    value text
);
INSERT INTO system VALUES('initial_database_version','45');
INSERT INTO system VALUES('database_version','45');
CREATE TABLE permission (
    username text,
    action text,
    UNIQUE (username,action)
);
INSERT INTO permission VALUES('anonymous','LOG_VIEW');
INSERT INTO permission VALUES('anonymous','FILE_VIEW');
INSERT INTO permission VALUES('anonymous','WIKI_VIEW');
INSERT INTO permission VALUES('authenticated','WIKI_CREATE');
INSERT INTO permission VALUES('authenticated','WIKI_MODIFY');
INSERT INTO permission VALUES('anonymous','SEARCH_VIEW');
INSERT INTO permission VALUES('anonymous','REPORT_VIEW');
INSERT INTO permission VALUES('anonymous','REPORT_SQL_VIEW');
INSERT INTO permission VALUES('anonymous','TICKET_VIEW');
INSERT INTO permission VALUES('authenticated','TICKET_CREATE');
INSERT INTO permission VALUES('authenticated','TICKET_MODIFY');
INSERT INTO permission VALUES('anonymous','BROWSER_VIEW');
INSERT INTO permission VALUES('anonymous','TIMELINE_VIEW');
INSERT INTO permission VALUES('anonymous','CHANGESET_VIEW');
INSERT INTO permission VALUES('anonymous','ROADMAP_VIEW');
INSERT INTO permission VALUES('anonymous','MILESTONE_VIEW');
INSERT INTO permission VALUES('carolmoss','TRAC_ADMIN');
INSERT INTO permission VALUES('crew','TICKET_ADMIN');
INSERT INTO permission VALUES('crew','MILESTONE_ADMIN');
INSERT INTO permission VALUES('crew','REPORT_ADMIN');
INSERT INTO permission VALUES('zquillfeather','crew');
INSERT INTO permission VALUES('zquillfeather','WIKI_ADMIN');
INSERT INTO permission VALUES('bobstone','crew');
INSERT INTO permission VALUES('bobstone','WIKI_ADMIN');
CREATE TABLE auth_cookie (
    cookie text,
    name text,
    ipnr text,
    time integer,
    UNIQUE (cookie,ipnr,name)
);
INSERT INTO auth_cookie VALUES('d31c7ea32c02dd99bd2247ff739a2c96','carolmoss','192.0.2.11',1798864748);
INSERT INTO auth_cookie VALUES('80130c301e222f8268861ae62560983e','zquillfeather','192.0.2.42',1798864749);
INSERT INTO auth_cookie VALUES('5d796b3744976cb0ab8afdd7ea6a62ca','bobstone','192.0.2.73',1798864749);
CREATE TABLE session (
    sid text,
    authenticated integer,
    last_visit integer,
    UNIQUE (sid,authenticated)
);
INSERT INTO session VALUES('carolmoss',1,1798864748);
INSERT INTO session VALUES('zquillfeather',1,1798864749);
INSERT INTO session VALUES('5f1c9a7e03b84d62a1e7c940',0,1798864749);
INSERT INTO session VALUES('bobstone',1,1798864749);
INSERT INTO session VALUES('b27d40e6c9f3158a7d0b6e21',0,1798864749);
CREATE TABLE session_attribute (
    sid text,
    authenticated integer,
    name text,
    value text,
    UNIQUE (sid,authenticated,name)
);
INSERT INTO session_attribute VALUES('carolmoss',1,'name','Carol Moss');
INSERT INTO session_attribute VALUES('carolmoss',1,'email','carol.moss@example.test');
INSERT INTO session_attribute VALUES('zquillfeather',1,'name','Zelda Quillfeather');
INSERT INTO session_attribute VALUES('zquillfeather',1,'email','zelda.quillfeather@example.test');
INSERT INTO session_attribute VALUES('zquillfeather',1,'tz','GMT +1:00');
INSERT INTO session_attribute VALUES('5f1c9a7e03b84d62a1e7c940',0,'name','Zelda Quillfeather');
INSERT INTO session_attribute VALUES('5f1c9a7e03b84d62a1e7c940',0,'email','zelda.quillfeather@example.test');
INSERT INTO session_attribute VALUES('bobstone',1,'name','Bob Stone');
INSERT INTO session_attribute VALUES('bobstone',1,'email','bob.stone@example.test');
INSERT INTO session_attribute VALUES('bobstone',1,'tz','GMT -5:00');
INSERT INTO session_attribute VALUES('b27d40e6c9f3158a7d0b6e21',0,'name','Bob Stone');
INSERT INTO session_attribute VALUES('b27d40e6c9f3158a7d0b6e21',0,'email','bob.stone@example.test');
CREATE TABLE cache (
    id integer PRIMARY KEY,
    generation integer,
    key text
);
INSERT INTO cache VALUES(472382151,0,'trac.ticket.model.MilestoneCache.milestones');
INSERT INTO cache VALUES(648805364,1,'trac.versioncontrol.cache.CachedRepository.metadata:1');
INSERT INTO cache VALUES(660951007,2,'trac.ticket.api.TicketSystem.fields');
INSERT INTO cache VALUES(901198563,181,'trac.wiki.api.WikiSystem.pages');
INSERT INTO cache VALUES(1173095902,5,'trac.env.Environment._known_users');
INSERT INTO cache VALUES(1714931544,5,'trac.env.Environment._known_users_dict');
INSERT INTO cache VALUES(1722364385,7,'trac.perm.DefaultPermissionStore._all_permissions');
INSERT INTO cache VALUES(2085311731,1,'trac.wiki.interwiki.InterWikiMap.interwiki_map');
CREATE TABLE attachment (
    type text,
    id text,
    filename text,
    size integer,
    time integer,
    description text,
    author text,
    UNIQUE (type,id,filename)
);
INSERT INTO attachment VALUES('wiki','ZeldaQuillfeather','portrait.txt',5,1798864750487839,'A drawing.','zquillfeather');
INSERT INTO attachment VALUES('wiki','BobStone','portrait.txt',5,1798864750523700,'A drawing.','bobstone');
INSERT INTO attachment VALUES('wiki','Sailing','mast.txt',5,1798864750611722,'A drawing.','zquillfeather');
INSERT INTO attachment VALUES('milestone','Launch','slipway.txt',5,1798864750655715,'A drawing.','zquillfeather');
INSERT INTO attachment VALUES('ticket','1','crack.txt',5,1798864750751827,'A drawing.','zquillfeather');
INSERT INTO attachment VALUES('ticket','1','repair.txt',5,1798864750770616,'A drawing.','bobstone');
CREATE TABLE wiki (
    name text,
    version integer,
    time integer,
    author text,
    text text,
    comment text,
    readonly integer,
    UNIQUE (name,version)
);
INSERT INTO wiki VALUES('WikiStart',1,1798864750447731,'carolmoss','Welcome to the boatyard.','',0);
INSERT INTO wiki VALUES('ZeldaQuillfeather',1,1798864750459838,'zquillfeather','I am Zelda Quillfeather <zelda.quillfeather@example.test>, of 14 Larkspur Wynd.','',0);
INSERT INTO wiki VALUES('ZeldaQuillfeather',2,1798864750468143,'zquillfeather','I am Zelda Quillfeather <zelda.quillfeather@example.test>, of 14 Larkspur Wynd. I keep bees.','',0);
INSERT INTO wiki VALUES('BobStone',1,1798864750507931,'bobstone','I am Bob Stone <bob.stone@example.test>, of 3 Quay Road.','',0);
INSERT INTO wiki VALUES('Sailing',1,1798864750540153,'bobstone','Boats float.','start',0);
INSERT INTO wiki VALUES('Sailing',2,1798864750557494,'zquillfeather','Boats float. Masts stand.','masts',1);
INSERT INTO wiki VALUES('Gardening',1,1798864750579989,'zquillfeather','Plants grow.','start',0);
INSERT INTO wiki VALUES('Gardening',2,1798864750593420,'bobstone','Plants grow. Weeds too.','weeds',0);
CREATE TABLE repository (
    id integer,
    name text,
    value text,
    UNIQUE (id,name)
);
INSERT INTO repository VALUES(1,'name','boatyard');
INSERT INTO repository VALUES(1,'dir','/srv/git/boatyard/.git');
INSERT INTO repository VALUES(1,'type','git');
INSERT INTO repository VALUES(1,'repository_dir','git:/srv/git/boatyard/.git');
INSERT INTO repository VALUES(1,'youngest_rev','24e8c75e5fb1f21a72a5db05f6285f4f50797522');
CREATE TABLE revision (
    repos integer,
    rev text,
    time integer,
    author text,
    message text,
    UNIQUE (repos,rev)
);
INSERT INTO revision VALUES(1,'04ec8ef217f8192399ce3607eb76f32626f825a2',1798864750000000,'Bob Stone <bob.stone@example.test>','Draw the hull, refs #2');
INSERT INTO revision VALUES(1,'707821bb892d795d475f9bac31588b3f07b1722c',1798864750000000,'Zelda Quillfeather <zelda.quillfeather@example.test>','Draw the keel, refs #2');
INSERT INTO revision VALUES(1,'24e8c75e5fb1f21a72a5db05f6285f4f50797522',1798864750000000,'Bob Stone <bob.stone@example.test>','Deepen the keel');
CREATE TABLE node_change (
    id integer PRIMARY KEY,
    repos integer,
    rev text,
    path text,
    node_type text,
    change_type text,
    base_path text,
    base_rev text
);
INSERT INTO node_change VALUES(1,1,'04ec8ef217f8192399ce3607eb76f32626f825a2','hull.txt','F','A',NULL,NULL);
INSERT INTO node_change VALUES(2,1,'707821bb892d795d475f9bac31588b3f07b1722c','keel.txt','F','A',NULL,NULL);
INSERT INTO node_change VALUES(3,1,'24e8c75e5fb1f21a72a5db05f6285f4f50797522','keel.txt','F','E','keel.txt','707821bb892d795d475f9bac31588b3f07b1722c');
CREATE TABLE ticket (
    id integer PRIMARY KEY,
    type text,
    time integer,
    changetime integer,
    component text,
    severity text,
    priority text,
    owner text,
    reporter text,
    cc text,
    version text,
    milestone text,
    status text,
    resolution text,
    summary text,
    description text,
    keywords text
);
INSERT INTO ticket VALUES(1,'defect',1798864750677465,1798864750728721,'Rigging',NULL,'major','bobstone','zquillfeather',NULL,NULL,NULL,'accepted',NULL,'Mast creaks','In any wind.',NULL);
INSERT INTO ticket VALUES(2,'defect',1798864750793000,1798864751173147,'Hull',NULL,'major','zquillfeather','bobstone','bobstone, zquillfeather, carolmoss',NULL,NULL,'assigned',NULL,'Hull leaks','Near the keel.',NULL);
INSERT INTO ticket VALUES(3,'defect',1798864750847879,1798864750867908,NULL,NULL,'major','bobstone','carolmoss','zelda.quillfeather@example.test, bob.stone@example.test',NULL,NULL,'closed','fixed','Sail is torn','At the clew.',NULL);
INSERT INTO ticket VALUES(4,'defect',1798864750879992,1798864750885233,NULL,NULL,'major','bobstone','Zelda Quillfeather <zelda.quillfeather@example.test>',NULL,NULL,NULL,'new',NULL,'Rope is frayed','The main sheet.',NULL);
INSERT INTO ticket VALUES(5,'defect',1798864750888744,1798864750888744,NULL,NULL,'major','< default >','Zelda Marsh <zelda.marsh@example.test>',NULL,NULL,NULL,'new',NULL,'Oar is lost','Overboard.',NULL);
CREATE TABLE ticket_change (
    ticket integer,
    time integer,
    author text,
    field text,
    oldvalue text,
    newvalue text,
    UNIQUE (ticket,time,field)
);
INSERT INTO ticket_change VALUES(1,1798864750692153,'bobstone','status','new','accepted');
INSERT INTO ticket_change VALUES(1,1798864750692153,'bobstone','comment','1','I will grease it.');
INSERT INTO ticket_change VALUES(1,1798864750712122,'zquillfeather','comment','1.2','It is worse at night.');
INSERT INTO ticket_change VALUES(1,1798864750728721,'bobstone','comment','2.3',replace('Replying to [comment:2 zquillfeather]:\n> It is worse at night.\n\nThat is the damp.','\n',char(10)));
INSERT INTO ticket_change VALUES(2,1798864750812277,'carolmoss','owner','bobstone','zquillfeather');
INSERT INTO ticket_change VALUES(2,1798864750812277,'carolmoss','status','new','assigned');
INSERT INTO ticket_change VALUES(2,1798864750812277,'carolmoss','cc',NULL,'bobstone, zquillfeather, carolmoss');
INSERT INTO ticket_change VALUES(2,1798864750812277,'carolmoss','comment','1','');
INSERT INTO ticket_change VALUES(2,1798864750828053,'bobstone','comment','2','Two buckets a day.');
INSERT INTO ticket_change VALUES(2,1798864750828053,'zquillfeather','_comment0','Two bukets a day.','1798864750842016');
INSERT INTO ticket_change VALUES(3,1798864750857864,'carolmoss','owner','zquillfeather','bobstone');
INSERT INTO ticket_change VALUES(3,1798864750857864,'carolmoss','status','new','assigned');
INSERT INTO ticket_change VALUES(3,1798864750857864,'carolmoss','reviewer',NULL,'zquillfeather');
INSERT INTO ticket_change VALUES(3,1798864750857864,'carolmoss','comment','1','');
INSERT INTO ticket_change VALUES(3,1798864750867908,'zquillfeather','status','assigned','closed');
INSERT INTO ticket_change VALUES(3,1798864750867908,'zquillfeather','resolution',NULL,'fixed');
INSERT INTO ticket_change VALUES(3,1798864750867908,'zquillfeather','comment','2','Well sewn.');
INSERT INTO ticket_change VALUES(4,1798864750883550,'Bob Stone <bob.stone@example.test>','comment','1','Sent from the ferry.');
INSERT INTO ticket_change VALUES(4,1798864750885233,'Zelda Quillfeather <zelda.quillfeather@example.test>','comment','2','Sent from the train.');
INSERT INTO ticket_change VALUES(2,1798864751144801,'Bob Stone <bob.stone@example.test>','comment','3',replace('In [changeset:"04ec8ef217f8192399ce3607eb76f32626f825a2/boatyard" 04ec8ef/boatyard]:\n{{{#!CommitTicketReference repository="boatyard" revision="04ec8ef217f8192399ce3607eb76f32626f825a2"\nDraw the hull, refs #2\n}}}','\n',char(10)));
INSERT INTO ticket_change VALUES(2,1798864751173147,'Zelda Quillfeather <zelda.quillfeather@example.test>','comment','4',replace('In [changeset:"707821bb892d795d475f9bac31588b3f07b1722c/boatyard" 707821b/boatyard]:\n{{{#!CommitTicketReference repository="boatyard" revision="707821bb892d795d475f9bac31588b3f07b1722c"\nDraw the keel, refs #2\n}}}','\n',char(10)));
CREATE TABLE ticket_custom (
    ticket integer,
    name text,
    value text,
    UNIQUE (ticket,name)
);
INSERT INTO ticket_custom VALUES(1,'phone','555-0142');
INSERT INTO ticket_custom VALUES(2,'phone','555-0173');
INSERT INTO ticket_custom VALUES(3,'reviewer','zquillfeather');
INSERT INTO ticket_custom VALUES(5,'reviewer','bobstone');
CREATE TABLE enum (
    type text,
    name text,
    value text,
    description text,
    UNIQUE (type,name)
);
INSERT INTO enum VALUES('resolution','fixed','1',NULL);
INSERT INTO enum VALUES('resolution','invalid','2',NULL);
INSERT INTO enum VALUES('resolution','wontfix','3',NULL);
INSERT INTO enum VALUES('resolution','duplicate','4',NULL);
INSERT INTO enum VALUES('resolution','worksforme','5',NULL);
INSERT INTO enum VALUES('priority','blocker','1',NULL);
INSERT INTO enum VALUES('priority','critical','2',NULL);
INSERT INTO enum VALUES('priority','major','3',NULL);
INSERT INTO enum VALUES('priority','minor','4',NULL);
INSERT INTO enum VALUES('priority','trivial','5',NULL);
INSERT INTO enum VALUES('ticket_type','defect','1',NULL);
INSERT INTO enum VALUES('ticket_type','enhancement','2',NULL);
INSERT INTO enum VALUES('ticket_type','task','3',NULL);
CREATE TABLE component (
    name text PRIMARY KEY,
    owner text,
    description text
);
INSERT INTO component VALUES('component1','somebody',NULL);
INSERT INTO component VALUES('component2','somebody',NULL);
INSERT INTO component VALUES('Rigging','zquillfeather',NULL);
INSERT INTO component VALUES('Hull','bobstone',NULL);
CREATE TABLE milestone (
    name text PRIMARY KEY,
    due integer,
    completed integer,
    description text
);
INSERT INTO milestone VALUES('milestone1',0,0,NULL);
INSERT INTO milestone VALUES('milestone2',0,0,NULL);
INSERT INTO milestone VALUES('milestone3',0,0,NULL);
INSERT INTO milestone VALUES('milestone4',0,0,NULL);
INSERT INTO milestone VALUES('Launch',0,0,'');
CREATE TABLE version (
    name text PRIMARY KEY,
    time integer,
    description text
);
INSERT INTO version VALUES('1.0',0,NULL);
INSERT INTO version VALUES('2.0',0,NULL);
CREATE TABLE report (
    id integer PRIMARY KEY,
    author text,
    title text,
    query text,
    description text
);
INSERT INTO report VALUES(1,NULL,'Active Tickets',replace('SELECT p.value AS __color__,\n   t.id AS ticket, t.summary, t.component, t.version, t.milestone,\n   t.type AS type, t.owner, t.status, t.time AS created,\n   t.changetime AS _changetime, t.description AS _description,\n   t.reporter AS _reporter\n  FROM ticket t\n  LEFT JOIN enum p ON p.name = t.priority AND p.type = ''priority''\n  WHERE t.status <> ''closed''\n  ORDER BY CAST(p.value AS integer), t.milestone, t.type, t.time\n','\n',char(10)),replace(' * List all active tickets by priority.\n * Color each row based on priority.\n','\n',char(10)));
INSERT INTO report VALUES(2,NULL,'Active Tickets by Version',replace('SELECT p.value AS __color__,\n   t.version AS __group__,\n   t.id AS ticket, t.summary, t.component, t.version, t.type AS type,\n   t.owner, t.status, t.time AS created,\n   t.changetime AS _changetime, t.description AS _description,\n   t.reporter AS _reporter\n  FROM ticket t\n  LEFT JOIN enum p ON p.name = t.priority AND p.type = ''priority''\n  WHERE t.status <> ''closed''\n  ORDER BY (t.version IS NULL), t.version, CAST(p.value AS integer), t.type, t.time\n','\n',char(10)),replace('This report shows how to color results by priority,\nwhile grouping results by version.\n\nLast modification time, description and reporter are included as hidden fields\nfor useful RSS export.\n','\n',char(10)));
INSERT INTO report VALUES(3,NULL,'Active Tickets by Milestone',replace('SELECT p.value AS __color__,\n   ''Milestone ''||t.milestone AS __group__,\n   t.id AS ticket, t.summary, t.component, t.version, t.type AS type,\n   t.owner, t.status, t.time AS created, t.changetime AS _changetime,\n   t.description AS _description, t.reporter AS _reporter\n  FROM ticket t\n  LEFT JOIN enum p ON p.name = t.priority AND p.type = ''priority''\n  WHERE t.status <> ''closed''\n  ORDER BY (t.milestone IS NULL), t.milestone, CAST(p.value AS integer), t.type, t.time\n','\n',char(10)),replace('This report shows how to color results by priority,\nwhile grouping results by milestone.\n\nLast modification time, description and reporter are included as hidden fields\nfor useful RSS export.\n','\n',char(10)));
INSERT INTO report VALUES(4,NULL,'Accepted, Active Tickets by Owner',replace('SELECT p.value AS __color__,\n   t.owner AS __group__,\n   t.id AS ticket, t.summary, t.component, t.milestone, t.type AS type,\n   t.time AS created, t.changetime AS _changetime,\n   t.description AS _description, t.reporter AS _reporter\n  FROM ticket t\n  LEFT JOIN enum p ON p.name = t.priority AND p.type = ''priority''\n  WHERE t.status = ''accepted''\n  ORDER BY t.owner, CAST(p.value AS integer), t.type, t.time\n','\n',char(10)),replace('List accepted tickets, group by ticket owner, sorted by priority.\n','\n',char(10)));
INSERT INTO report VALUES(5,NULL,'Accepted, Active Tickets by Owner (Full Description)',replace('SELECT p.value AS __color__,\n   t.owner AS __group__,\n   t.id AS ticket, t.summary, t.component, t.milestone, t.type AS type,\n   t.time AS created, t.description AS _description_,\n   t.changetime AS _changetime, t.reporter AS _reporter\n  FROM ticket t\n  LEFT JOIN enum p ON p.name = t.priority AND p.type = ''priority''\n  WHERE t.status = ''accepted''\n  ORDER BY t.owner, CAST(p.value AS integer), t.type, t.time\n','\n',char(10)),replace('List tickets accepted, group by ticket owner.\nThis report demonstrates the use of full-row display.\n','\n',char(10)));
INSERT INTO report VALUES(6,NULL,'All Tickets By Milestone  (Including closed)',replace('SELECT p.value AS __color__,\n   t.milestone AS __group__,\n   (CASE t.status\n      WHEN ''closed'' THEN ''color: #777; background: #ddd; border-color: #ccc;''\n      ELSE\n        (CASE t.owner WHEN $USER THEN ''font-weight: bold'' END)\n    END) AS __style__,\n   t.id AS ticket, t.summary, t.component, t.status, t.resolution, t.version,\n   t.type AS type, t.priority, t.owner, t.changetime AS modified,\n   t.time AS _time, t.reporter AS _reporter\n  FROM ticket t\n  LEFT JOIN enum p ON p.name = t.priority AND p.type = ''priority''\n  ORDER BY (t.milestone IS NULL), t.milestone DESC, (t.status = ''closed''),\n        (CASE t.status WHEN ''closed'' THEN t.changetime ELSE (-1) * CAST(p.value AS integer) END) DESC\n','\n',char(10)),replace('A more complex example to show how to make advanced reports.\n','\n',char(10)));
INSERT INTO report VALUES(7,NULL,'My Tickets',replace('SELECT p.value AS __color__,\n       (CASE\n         WHEN t.owner = $USER AND t.status = ''accepted'' THEN ''Accepted''\n         WHEN t.owner = $USER THEN ''Owned''\n         WHEN t.reporter = $USER THEN ''Reported''\n         ELSE ''Commented'' END) AS __group__,\n       t.id AS ticket, t.summary, t.component, t.version, t.milestone,\n       t.type AS type, t.priority, t.time AS created,\n       t.changetime AS _changetime, t.description AS _description,\n       t.reporter AS _reporter\n  FROM ticket t\n  LEFT JOIN enum p ON p.name = t.priority AND p.type = ''priority''\n  WHERE t.status <> ''closed'' AND\n        (t.owner = $USER OR t.reporter = $USER OR\n         EXISTS (SELECT * FROM ticket_change tc\n                 WHERE tc.ticket = t.id AND tc.author = $USER AND\n                       tc.field = ''comment''))\n  ORDER BY (COALESCE(t.owner, '''') = $USER AND t.status = ''accepted'') DESC,\n           COALESCE(t.owner, '''') = $USER DESC,\n           COALESCE(t.reporter, '''') = $USER DESC,\n           CAST(p.value AS integer), t.milestone, t.type, t.time\n','\n',char(10)),replace('This report demonstrates the use of the automatically set\nUSER dynamic variable, replaced with the username of the\nlogged in user when executed.\n','\n',char(10)));
INSERT INTO report VALUES(8,NULL,'Active Tickets, Mine first',replace('SELECT p.value AS __color__,\n   (CASE t.owner\n     WHEN $USER THEN ''My Tickets''\n     ELSE ''Active Tickets''\n    END) AS __group__,\n   t.id AS ticket, t.summary, t.component, t.version, t.milestone,\n   t.type AS type, t.owner, t.status, t.time AS created,\n   t.changetime AS _changetime, t.description AS _description,\n   t.reporter AS _reporter\n  FROM ticket t\n  LEFT JOIN enum p ON p.name = t.priority AND p.type = ''priority''\n  WHERE t.status <> ''closed''\n  ORDER BY (COALESCE(t.owner, '''') = $USER) DESC, CAST(p.value AS integer), t.milestone, t.type, t.time\n','\n',char(10)),replace(' * List all active tickets by priority.\n * Show all tickets owned by the logged in user in a group first.\n','\n',char(10)));
CREATE TABLE notify_subscription (
    id integer PRIMARY KEY,
    time integer,
    changetime integer,
    class text,
    sid text,
    authenticated integer,
    distributor text,
    format text,
    priority integer,
    adverb text
);
INSERT INTO notify_subscription VALUES(1,1798864749235978,1798864749235978,'TicketOwnerSubscriber','zquillfeather',1,'email',NULL,1,'always');
INSERT INTO notify_subscription VALUES(2,1798864749248285,1798864749248285,'CarbonCopySubscriber','zquillfeather',1,'email',NULL,2,'always');
INSERT INTO notify_subscription VALUES(3,1798864749292051,1798864749292051,'NewTicketSubscriber','5f1c9a7e03b84d62a1e7c940',0,'email',NULL,1,'always');
INSERT INTO notify_subscription VALUES(4,1798864749419959,1798864749419959,'TicketOwnerSubscriber','bobstone',1,'email',NULL,1,'always');
INSERT INTO notify_subscription VALUES(5,1798864749440024,1798864749440024,'CarbonCopySubscriber','bobstone',1,'email',NULL,2,'always');
INSERT INTO notify_subscription VALUES(6,1798864749477969,1798864749477969,'NewTicketSubscriber','b27d40e6c9f3158a7d0b6e21',0,'email',NULL,1,'always');
CREATE TABLE notify_watch (
    id integer PRIMARY KEY,
    sid text,
    authenticated integer,
    class text,
    realm text,
    target text
);
INSERT INTO notify_watch VALUES(1,'zquillfeather',1,'WatchSubscriber','wiki','Sailing');
INSERT INTO notify_watch VALUES(2,'zquillfeather',1,'WatchSubscriber','wiki','Gardening');
INSERT INTO notify_watch VALUES(3,'bobstone',1,'WatchSubscriber','wiki','Sailing');
INSERT INTO notify_watch VALUES(4,'bobstone',1,'WatchSubscriber','wiki','Gardening');
CREATE INDEX session_last_visit_idx ON session (last_visit);
CREATE INDEX session_authenticated_idx ON session (authenticated);
CREATE INDEX wiki_time_idx ON wiki (time);
CREATE INDEX revision_repos_time_idx ON revision (repos,time);
CREATE INDEX node_change_repos_rev_path_idx ON node_change (repos,rev,path);
CREATE INDEX node_change_repos_path_rev_idx ON node_change (repos,path,rev);
CREATE INDEX ticket_time_idx ON ticket (time);
CREATE INDEX ticket_status_idx ON ticket (status);
CREATE INDEX ticket_change_ticket_idx ON ticket_change (ticket);
CREATE INDEX ticket_change_time_idx ON ticket_change (time);
CREATE INDEX notify_subscription_sid_authenticated_idx ON notify_subscription (sid,authenticated);
CREATE INDEX notify_subscription_class_idx ON notify_subscription (class);
CREATE INDEX notify_watch_sid_authenticated_class_idx ON notify_watch (sid,authenticated,class);
CREATE INDEX notify_watch_class_realm_target_idx ON notify_watch (class,realm,target);
COMMIT;
