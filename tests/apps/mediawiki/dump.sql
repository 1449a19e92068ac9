SET FOREIGN_KEY_CHECKS = 0;
CREATE TABLE `abuse_filter_action` (
  `afa_filter` bigint unsigned NOT NULL,
  `afa_consequence` varbinary(255) NOT NULL,
  `afa_parameters` tinyblob NOT NULL,
  PRIMARY KEY (`afa_filter`,`afa_consequence`),
  KEY `afa_consequence` (`afa_consequence`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `abuse_filter_history` (
  `afh_id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `afh_filter` bigint unsigned NOT NULL,
  `afh_user` bigint unsigned NOT NULL,
  `afh_user_text` varbinary(255) NOT NULL,
  `afh_timestamp` binary(14) NOT NULL,
  `afh_pattern` blob NOT NULL,
  `afh_comments` blob NOT NULL,
  `afh_flags` tinyblob NOT NULL,
  `afh_public_comments` tinyblob,
  `afh_actions` blob,
  `afh_deleted` tinyint(1) NOT NULL DEFAULT '0',
  `afh_changed_fields` varbinary(255) NOT NULL DEFAULT '',
  `afh_group` varbinary(64) DEFAULT NULL,
  PRIMARY KEY (`afh_id`),
  KEY `afh_filter` (`afh_filter`),
  KEY `afh_user` (`afh_user`),
  KEY `afh_user_text` (`afh_user_text`),
  KEY `afh_timestamp` (`afh_timestamp`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=binary;
INSERT INTO `abuse_filter_history` VALUES
(1,1,7342,'Zquillfeather','20261229135738','summary contains \"!!\"','','enabled','Shouting','a:0:{}',0,'af_public_comments,af_pattern,af_group','default');
CREATE TABLE `abuse_filter_log` (
  `afl_id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `afl_global` tinyint(1) NOT NULL,
  `afl_filter_id` bigint unsigned NOT NULL,
  `afl_user` bigint unsigned NOT NULL,
  `afl_user_text` varbinary(255) NOT NULL,
  `afl_ip` varbinary(255) NOT NULL,
  `afl_action` varbinary(255) NOT NULL,
  `afl_actions` varbinary(255) NOT NULL,
  `afl_var_dump` blob NOT NULL,
  `afl_timestamp` binary(14) NOT NULL,
  `afl_namespace` int NOT NULL,
  `afl_title` varbinary(255) NOT NULL,
  `afl_wiki` varbinary(64) DEFAULT NULL,
  `afl_deleted` tinyint(1) NOT NULL DEFAULT '0',
  `afl_patrolled_by` int unsigned NOT NULL DEFAULT '0',
  `afl_rev_id` int unsigned DEFAULT NULL,
  PRIMARY KEY (`afl_id`),
  KEY `afl_filter_timestamp_full` (`afl_global`,`afl_filter_id`,`afl_timestamp`),
  KEY `afl_user_timestamp` (`afl_user`,`afl_user_text`,`afl_timestamp`),
  KEY `afl_timestamp` (`afl_timestamp`),
  KEY `afl_page_timestamp` (`afl_namespace`,`afl_title`,`afl_timestamp`),
  KEY `afl_ip_timestamp` (`afl_ip`,`afl_timestamp`),
  KEY `afl_rev_id` (`afl_rev_id`),
  KEY `afl_wiki_timestamp` (`afl_wiki`,`afl_timestamp`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=binary;
INSERT INTO `abuse_filter_log` VALUES
(1,0,1,7343,'Bobstone','','edit','','tt:6','20261229135739',0,'Sailing',NULL,0,0,6),
(2,0,1,7342,'Zquillfeather','','edit','','tt:8','20261229135739',0,'Sailing',NULL,0,0,7);
CREATE TABLE `abuse_filter` (
  `af_id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `af_pattern` blob NOT NULL,
  `af_user` bigint unsigned NOT NULL,
  `af_user_text` varbinary(255) NOT NULL,
  `af_timestamp` binary(14) NOT NULL,
  `af_enabled` tinyint(1) NOT NULL DEFAULT '1',
  `af_comments` blob,
  `af_public_comments` tinyblob,
  `af_hidden` tinyint(1) NOT NULL DEFAULT '0',
  `af_hit_count` bigint NOT NULL DEFAULT '0',
  `af_throttled` tinyint(1) NOT NULL DEFAULT '0',
  `af_deleted` tinyint(1) NOT NULL DEFAULT '0',
  `af_actions` varbinary(255) NOT NULL DEFAULT '',
  `af_global` tinyint(1) NOT NULL DEFAULT '0',
  `af_group` varbinary(64) NOT NULL DEFAULT 'default',
  PRIMARY KEY (`af_id`),
  KEY `af_user` (`af_user`),
  KEY `af_group_enabled` (`af_group`,`af_enabled`,`af_id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=binary;
INSERT INTO `abuse_filter` VALUES
(1,'summary contains \"!!\"',7342,'Zquillfeather','20261229135738',1,'','Shouting',0,2,0,0,'',0,'default');
CREATE TABLE `actor` (
  `actor_id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `actor_user` int unsigned DEFAULT NULL,
  `actor_name` varbinary(255) NOT NULL,
  PRIMARY KEY (`actor_id`),
  UNIQUE KEY `actor_name` (`actor_name`),
  UNIQUE KEY `actor_user` (`actor_user`)
) ENGINE=InnoDB AUTO_INCREMENT=8454 DEFAULT CHARSET=binary;
INSERT INTO `actor` VALUES
(1,1,'Admin'),
(2,2,'MediaWiki default'),
(4,3,'Abuse filter'),
(8451,7341,'Carolmoss'),
(8452,7342,'Zquillfeather'),
(8453,7343,'Bobstone');
CREATE TABLE `archive` (
  `ar_id` int unsigned NOT NULL AUTO_INCREMENT,
  `ar_namespace` int NOT NULL DEFAULT '0',
  `ar_title` varbinary(255) NOT NULL DEFAULT '',
  `ar_comment_id` bigint unsigned NOT NULL,
  `ar_actor` bigint unsigned NOT NULL,
  `ar_timestamp` binary(14) NOT NULL,
  `ar_minor_edit` tinyint NOT NULL DEFAULT '0',
  `ar_rev_id` int unsigned NOT NULL,
  `ar_deleted` tinyint unsigned NOT NULL DEFAULT '0',
  `ar_len` int unsigned DEFAULT NULL,
  `ar_page_id` int unsigned DEFAULT NULL,
  `ar_parent_id` int unsigned DEFAULT NULL,
  `ar_sha1` varbinary(32) NOT NULL DEFAULT '',
  PRIMARY KEY (`ar_id`),
  UNIQUE KEY `ar_revid_uniq` (`ar_rev_id`),
  KEY `ar_name_title_timestamp` (`ar_namespace`,`ar_title`,`ar_timestamp`),
  KEY `ar_actor_timestamp` (`ar_actor`,`ar_timestamp`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=binary;
INSERT INTO `archive` VALUES
(1,6,'Keel.txt',11,8452,'20261229135740',0,16,0,10,11,0,'a674wi2dljiiyqrssh9u04ez7nse3f4'),
(2,0,'Scribbles',7,8452,'20261229135741',0,17,0,12,12,0,'powt63gs6zro1nzf6zgvel4h274cvyc'),
(3,0,'Doodles',7,8453,'20261229135741',0,18,0,12,13,0,'powt63gs6zro1nzf6zgvel4h274cvyc');
CREATE TABLE `bot_passwords` (
  `bp_user` int unsigned NOT NULL,
  `bp_app_id` varbinary(32) NOT NULL,
  `bp_password` tinyblob NOT NULL,
  `bp_token` binary(32) NOT NULL DEFAULT '\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0',
  `bp_restrictions` blob NOT NULL,
  `bp_grants` blob NOT NULL,
  PRIMARY KEY (`bp_user`,`bp_app_id`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `bot_passwords` VALUES
(7342,'cli',':pbkdf2:sha512:30000:64:g9L55GYGOLzoJloZug95ew==:/Tv2VlcqzCIg/FOPSNviS9fy1qAb1kpcK5457gnsrQbeLRFkgTFmgvVjP9dK3rx2M4Zm1D2/JrcccrXkugw2ew==','0f5d6aca89ebd3b214633c366a4fe02c','{\"IPAddresses\":[\"0.0.0.0/0\",\"::/0\"]}','[\"basic\"]'),
(7343,'cli',':pbkdf2:sha512:30000:64:fZkIJ0RGVW+b1OjYFqEjbA==:TafHM0UydF+raV543yY/aLxW+Dls3FAIgoZnbM6FgiB7CkZ0decYYLCA11q/0T5KSpMj7L96MyQ+nUWxT+FYKw==','786f969c77b4dd424f1d5700ba9fa196','{\"IPAddresses\":[\"0.0.0.0/0\",\"::/0\"]}','[\"basic\"]');
CREATE TABLE `category` (
  `cat_id` int unsigned NOT NULL AUTO_INCREMENT,
  `cat_title` varbinary(255) NOT NULL,
  `cat_pages` int NOT NULL DEFAULT '0',
  `cat_subcats` int NOT NULL DEFAULT '0',
  `cat_files` int NOT NULL DEFAULT '0',
  PRIMARY KEY (`cat_id`),
  UNIQUE KEY `cat_title` (`cat_title`),
  KEY `cat_pages` (`cat_pages`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `categorylinks` (
  `cl_from` int unsigned NOT NULL DEFAULT '0',
  `cl_to` varbinary(255) NOT NULL DEFAULT '',
  `cl_sortkey` varbinary(230) NOT NULL DEFAULT '',
  `cl_sortkey_prefix` varbinary(255) NOT NULL DEFAULT '',
  `cl_timestamp` timestamp NOT NULL,
  `cl_collation` varbinary(32) NOT NULL DEFAULT '',
  `cl_type` enum('page','subcat','file') NOT NULL DEFAULT 'page',
  PRIMARY KEY (`cl_from`,`cl_to`),
  KEY `cl_sortkey` (`cl_to`,`cl_type`,`cl_sortkey`,`cl_from`),
  KEY `cl_timestamp` (`cl_to`,`cl_timestamp`),
  KEY `cl_collation_ext` (`cl_collation`,`cl_to`,`cl_type`,`cl_from`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `change_tag_def` (
  `ctd_id` int unsigned NOT NULL AUTO_INCREMENT,
  `ctd_name` varbinary(255) NOT NULL,
  `ctd_user_defined` tinyint(1) NOT NULL,
  `ctd_count` bigint unsigned NOT NULL DEFAULT '0',
  PRIMARY KEY (`ctd_id`),
  UNIQUE KEY `ctd_name` (`ctd_name`),
  KEY `ctd_count` (`ctd_count`),
  KEY `ctd_user_defined` (`ctd_user_defined`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=binary;
INSERT INTO `change_tag_def` VALUES
(1,'mw-rollback',0,1),
(2,'mw-reverted',0,1);
CREATE TABLE `change_tag` (
  `ct_id` int unsigned NOT NULL AUTO_INCREMENT,
  `ct_rc_id` int unsigned DEFAULT NULL,
  `ct_log_id` int unsigned DEFAULT NULL,
  `ct_rev_id` int unsigned DEFAULT NULL,
  `ct_params` blob,
  `ct_tag_id` int unsigned NOT NULL,
  PRIMARY KEY (`ct_id`),
  UNIQUE KEY `ct_rc_tag_id` (`ct_rc_id`,`ct_tag_id`),
  UNIQUE KEY `ct_log_tag_id` (`ct_log_id`,`ct_tag_id`),
  UNIQUE KEY `ct_rev_tag_id` (`ct_rev_id`,`ct_tag_id`),
  KEY `ct_tag_id_id` (`ct_tag_id`,`ct_rc_id`,`ct_rev_id`,`ct_log_id`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=binary;
INSERT INTO `change_tag` VALUES
(1,19,NULL,12,'{\"isNew\":false,\"originalRevisionId\":10,\"revertMethod\":2,\"newestRevertedRevId\":11,\"oldestRevertedRevId\":11,\"isExactRevert\":true,\"isNullEdit\":false,\"revertTags\":[\"mw-rollback\"],\"version\":\"1\"}',1),
(2,18,NULL,11,'{\"revertId\":12,\"isNew\":false,\"originalRevisionId\":10,\"revertMethod\":2,\"newestRevertedRevId\":11,\"oldestRevertedRevId\":11,\"isExactRevert\":true,\"isNullEdit\":false,\"revertTags\":[\"mw-rollback\"],\"version\":\"1\"}',2);
CREATE TABLE `comment` (
  `comment_id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `comment_hash` int NOT NULL,
  `comment_text` blob NOT NULL,
  `comment_data` blob,
  PRIMARY KEY (`comment_id`),
  KEY `comment_hash` (`comment_hash`)
) ENGINE=InnoDB AUTO_INCREMENT=18 DEFAULT CHARSET=binary;
INSERT INTO `comment` VALUES
(1,0,'',NULL),
(2,-1933544338,'Created page with \"I am Zelda Quillfeather: zelda.quillfeather@example.test\"',NULL),
(3,-483655372,'Created page with \"I am Bob Stone: bob.stone@example.test\"',NULL),
(4,907060870,'hello',NULL),
(5,641051076,'start!!',NULL),
(6,2026590404,'masts!!',NULL),
(7,-1619438193,'start',NULL),
(8,128535325,'weeds',NULL),
(9,878040083,'granny',NULL),
(10,817942533,'Reverted edits by [[Special:Contributions/Zquillfeather|Zquillfeather]] ([[User talk:Zquillfeather|talk]]) to last revision by [[User:Bobstone|Bobstone]]',NULL),
(11,398321183,'upload',NULL),
(12,2016048214,'Bobstone uploaded a new version of [[File:Mast.txt]]',NULL),
(13,190303398,'blurred',NULL),
(14,1757887940,'empty',NULL),
(15,1111047256,'Protected \"[[Sailing]]\" ([Move=Allow only administrators] (indefinite))',NULL),
(16,1138425661,'spam',NULL),
(17,-1843881280,'edit war',NULL);
CREATE TABLE `content_models` (
  `model_id` int NOT NULL AUTO_INCREMENT,
  `model_name` varbinary(64) NOT NULL,
  PRIMARY KEY (`model_id`),
  UNIQUE KEY `model_name` (`model_name`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=binary;
INSERT INTO `content_models` VALUES
(1,'wikitext');
CREATE TABLE `content` (
  `content_id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `content_size` int unsigned NOT NULL,
  `content_sha1` varbinary(32) NOT NULL,
  `content_model` smallint unsigned NOT NULL,
  `content_address` varbinary(255) NOT NULL,
  PRIMARY KEY (`content_id`)
) ENGINE=InnoDB AUTO_INCREMENT=17 DEFAULT CHARSET=binary;
INSERT INTO `content` VALUES
(1,755,'22vz5zlxa2zctewimaum2bf1due8hkl',1,'tt:1'),
(2,56,'42q9iho5v6osmrrce8bp1q75aaa1nds',1,'tt:2'),
(3,38,'8te40hvj3ovc9l044o8bdjydidktsyf',1,'tt:3'),
(4,117,'5phonn3ys3vadwqq30ieuo58gr4t03b',1,'tt:4'),
(5,98,'ppegatqne0pkmsl5ncyux5v3oo0g4x8',1,'tt:5'),
(6,12,'cvezhyollwulf7bxr9t11rwbr8rll6i',1,'tt:7'),
(7,25,'9sw36kyz1nrfjr009mj0srs8g4q65ty',1,'tt:9'),
(8,12,'8cym4mjhwvq7ge42ebbcy2anuo2fi8g',1,'tt:10'),
(9,23,'io6xnorjdogq7u5p9lnumwacsuptnux',1,'tt:11'),
(10,8,'goou3zb0gkf1gzezeunvq5kgq4facsv',1,'tt:12'),
(11,21,'2djk3lvknr6wtxct95ro3agamdey3y3',1,'tt:13'),
(12,10,'a674wi2dljiiyqrssh9u04ez7nse3f4',1,'tt:14'),
(13,10,'a674wi2dljiiyqrssh9u04ez7nse3f4',1,'tt:15'),
(14,10,'a674wi2dljiiyqrssh9u04ez7nse3f4',1,'tt:16'),
(15,12,'powt63gs6zro1nzf6zgvel4h274cvyc',1,'tt:17'),
(16,12,'powt63gs6zro1nzf6zgvel4h274cvyc',1,'tt:18');
CREATE TABLE `externallinks` (
  `el_id` int unsigned NOT NULL AUTO_INCREMENT,
  `el_from` int unsigned NOT NULL DEFAULT '0',
  `el_to` blob NOT NULL,
  `el_index` blob NOT NULL,
  `el_index_60` varbinary(60) NOT NULL,
  PRIMARY KEY (`el_id`),
  KEY `el_from` (`el_from`,`el_to`(40)),
  KEY `el_to` (`el_to`(60),`el_from`),
  KEY `el_index` (`el_index`(60)),
  KEY `el_index_60` (`el_index_60`,`el_id`),
  KEY `el_from_index_60` (`el_from`,`el_index_60`,`el_id`)
) ENGINE=InnoDB AUTO_INCREMENT=7 DEFAULT CHARSET=binary;
INSERT INTO `externallinks` VALUES
(1,1,'https://www.mediawiki.org/wiki/Special:MyLanguage/Help:Contents','https://org.mediawiki.www./wiki/Special:MyLanguage/Help:Contents','https://org.mediawiki.www./wiki/Special:MyLanguage/Help:Cont'),
(2,1,'https://www.mediawiki.org/wiki/Special:MyLanguage/Manual:Configuration_settings','https://org.mediawiki.www./wiki/Special:MyLanguage/Manual:Configuration_settings','https://org.mediawiki.www./wiki/Special:MyLanguage/Manual:Co'),
(3,1,'https://www.mediawiki.org/wiki/Special:MyLanguage/Manual:FAQ','https://org.mediawiki.www./wiki/Special:MyLanguage/Manual:FAQ','https://org.mediawiki.www./wiki/Special:MyLanguage/Manual:FA'),
(4,1,'https://lists.wikimedia.org/postorius/lists/mediawiki-announce.lists.wikimedia.org/','https://org.wikimedia.lists./postorius/lists/mediawiki-announce.lists.wikimedia.org/','https://org.wikimedia.lists./postorius/lists/mediawiki-annou'),
(5,1,'https://www.mediawiki.org/wiki/Special:MyLanguage/Localisation#Translation_resources','https://org.mediawiki.www./wiki/Special:MyLanguage/Localisation#Translation_resources','https://org.mediawiki.www./wiki/Special:MyLanguage/Localisat'),
(6,1,'https://www.mediawiki.org/wiki/Special:MyLanguage/Manual:Combating_spam','https://org.mediawiki.www./wiki/Special:MyLanguage/Manual:Combating_spam','https://org.mediawiki.www./wiki/Special:MyLanguage/Manual:Co');
CREATE TABLE `filearchive` (
  `fa_id` int unsigned NOT NULL AUTO_INCREMENT,
  `fa_name` varbinary(255) NOT NULL DEFAULT '',
  `fa_archive_name` varbinary(255) DEFAULT '',
  `fa_storage_group` varbinary(16) DEFAULT NULL,
  `fa_storage_key` varbinary(64) DEFAULT '',
  `fa_deleted_user` int DEFAULT NULL,
  `fa_deleted_timestamp` binary(14),
  `fa_deleted_reason_id` bigint unsigned NOT NULL,
  `fa_size` int unsigned DEFAULT '0',
  `fa_width` int DEFAULT '0',
  `fa_height` int DEFAULT '0',
  `fa_metadata` mediumblob,
  `fa_bits` int DEFAULT '0',
  `fa_media_type` enum('UNKNOWN','BITMAP','DRAWING','AUDIO','VIDEO','MULTIMEDIA','OFFICE','TEXT','EXECUTABLE','ARCHIVE','3D') DEFAULT NULL,
  `fa_major_mime` enum('unknown','application','audio','image','text','video','message','model','multipart','chemical') DEFAULT 'unknown',
  `fa_minor_mime` varbinary(100) DEFAULT 'unknown',
  `fa_description_id` bigint unsigned NOT NULL,
  `fa_actor` bigint unsigned NOT NULL,
  `fa_timestamp` binary(14),
  `fa_deleted` tinyint unsigned NOT NULL DEFAULT '0',
  `fa_sha1` varbinary(32) NOT NULL DEFAULT '',
  PRIMARY KEY (`fa_id`),
  KEY `fa_name` (`fa_name`,`fa_timestamp`),
  KEY `fa_storage_group` (`fa_storage_group`,`fa_storage_key`),
  KEY `fa_deleted_timestamp` (`fa_deleted_timestamp`),
  KEY `fa_actor_timestamp` (`fa_actor`,`fa_timestamp`),
  KEY `fa_sha1` (`fa_sha1`(10))
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=binary;
INSERT INTO `filearchive` VALUES
(1,'Keel.txt',NULL,'deleted','ez1iqakiz6lpiwepvwuz8w3876r11i0.txt',7341,'20261229135740',13,4,0,0,'',0,'TEXT','text','plain',11,8452,'20261229135740',0,'ez1iqakiz6lpiwepvwuz8w3876r11i0');
CREATE TABLE `image` (
  `img_name` varbinary(255) NOT NULL DEFAULT '',
  `img_size` int unsigned NOT NULL DEFAULT '0',
  `img_width` int NOT NULL DEFAULT '0',
  `img_height` int NOT NULL DEFAULT '0',
  `img_metadata` mediumblob NOT NULL,
  `img_bits` int NOT NULL DEFAULT '0',
  `img_media_type` enum('UNKNOWN','BITMAP','DRAWING','AUDIO','VIDEO','MULTIMEDIA','OFFICE','TEXT','EXECUTABLE','ARCHIVE','3D') DEFAULT NULL,
  `img_major_mime` enum('unknown','application','audio','image','text','video','message','model','multipart','chemical') NOT NULL DEFAULT 'unknown',
  `img_minor_mime` varbinary(100) NOT NULL DEFAULT 'unknown',
  `img_description_id` bigint unsigned NOT NULL,
  `img_actor` bigint unsigned NOT NULL,
  `img_timestamp` binary(14) NOT NULL,
  `img_sha1` varbinary(32) NOT NULL DEFAULT '',
  PRIMARY KEY (`img_name`),
  KEY `img_actor_timestamp` (`img_actor`,`img_timestamp`),
  KEY `img_size` (`img_size`),
  KEY `img_timestamp` (`img_timestamp`),
  KEY `img_sha1` (`img_sha1`(10)),
  KEY `img_media_mime` (`img_media_type`,`img_major_mime`,`img_minor_mime`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `image` VALUES
('Hull.txt',4,0,0,'',0,'TEXT','text','plain',11,8452,'20261229135740','01re58pjj8a3qkc0llaj8diibmwrnfr'),
('Mast.txt',11,0,0,'',0,'TEXT','text','plain',11,8453,'20261229135740','hg7t22ksj41rte4pz2ruukfp91eqppl');
CREATE TABLE `imagelinks` (
  `il_from` int unsigned NOT NULL DEFAULT '0',
  `il_to` varbinary(255) NOT NULL DEFAULT '',
  `il_from_namespace` int NOT NULL DEFAULT '0',
  PRIMARY KEY (`il_from`,`il_to`),
  KEY `il_to` (`il_to`,`il_from`),
  KEY `il_backlinks_namespace` (`il_from_namespace`,`il_to`,`il_from`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `interwiki` (
  `iw_prefix` varbinary(32) NOT NULL,
  `iw_url` blob NOT NULL,
  `iw_api` blob NOT NULL,
  `iw_wikiid` varbinary(64) NOT NULL,
  `iw_local` tinyint(1) NOT NULL,
  `iw_trans` tinyint NOT NULL DEFAULT '0',
  PRIMARY KEY (`iw_prefix`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `interwiki` VALUES
('acronym','https://www.acronymfinder.com/~/search/af.aspx?string=exact&Acronym=$1','','',0,0),
('advogato','http://www.advogato.org/$1','','',0,0),
('arxiv','https://www.arxiv.org/abs/$1','','',0,0),
('c2find','http://c2.com/cgi/wiki?FindPage&value=$1','','',0,0),
('cache','https://www.google.com/search?q=cache:$1','','',0,0),
('commons','https://commons.wikimedia.org/wiki/$1','https://commons.wikimedia.org/w/api.php','',0,0),
('dictionary','http://www.dict.org/bin/Dict?Database=*&Form=Dict1&Strategy=*&Query=$1','','',0,0),
('doi','https://dx.doi.org/$1','','',0,0),
('drumcorpswiki','http://www.drumcorpswiki.com/$1','http://drumcorpswiki.com/api.php','',0,0),
('dwjwiki','http://www.suberic.net/cgi-bin/dwj/wiki.cgi?$1','','',0,0),
('elibre','http://enciclopedia.us.es/index.php/$1','http://enciclopedia.us.es/api.php','',0,0),
('emacswiki','https://www.emacswiki.org/emacs/$1','','',0,0),
('foldoc','https://foldoc.org/?$1','','',0,0),
('foxwiki','https://fox.wikis.com/wc.dll?Wiki~$1','','',0,0),
('freebsdman','https://www.FreeBSD.org/cgi/man.cgi?apropos=1&query=$1','','',0,0),
('gentoo-wiki','http://gentoo-wiki.com/$1','','',0,0),
('google','https://www.google.com/search?q=$1','','',0,0),
('googlegroups','https://groups.google.com/groups?q=$1','','',0,0),
('hammondwiki','http://www.dairiki.org/HammondWiki/$1','','',0,0),
('hrwiki','http://www.hrwiki.org/wiki/$1','http://www.hrwiki.org/w/api.php','',0,0),
('imdb','http://www.imdb.com/find?q=$1&tt=on','','',0,0),
('kmwiki','https://kmwiki.wikispaces.com/$1','','',0,0),
('linuxwiki','http://linuxwiki.de/$1','','',0,0),
('lojban','https://mw.lojban.org/papri/$1','','',0,0),
('lqwiki','http://wiki.linuxquestions.org/wiki/$1','','',0,0),
('meatball','http://meatballwiki.org/wiki/$1','','',0,0),
('mediawikiwiki','https://www.mediawiki.org/wiki/$1','https://www.mediawiki.org/w/api.php','',0,0),
('memoryalpha','http://en.memory-alpha.org/wiki/$1','http://en.memory-alpha.org/api.php','',0,0),
('metawiki','http://sunir.org/apps/meta.pl?$1','','',0,0),
('metawikimedia','https://meta.wikimedia.org/wiki/$1','https://meta.wikimedia.org/w/api.php','',0,0),
('mozillawiki','https://wiki.mozilla.org/$1','https://wiki.mozilla.org/api.php','',0,0),
('mw','https://www.mediawiki.org/wiki/$1','https://www.mediawiki.org/w/api.php','',0,0),
('oeis','https://oeis.org/$1','','',0,0),
('openwiki','http://openwiki.com/ow.asp?$1','','',0,0),
('pmid','https://www.ncbi.nlm.nih.gov/pubmed/$1?dopt=Abstract','','',0,0),
('pythoninfo','https://wiki.python.org/moin/$1','','',0,0),
('rfc','https://tools.ietf.org/html/rfc$1','','',0,0),
('s23wiki','http://s23.org/wiki/$1','http://s23.org/w/api.php','',0,0),
('seattlewireless','http://seattlewireless.net/$1','','',0,0),
('senseislibrary','https://senseis.xmp.net/?$1','','',0,0),
('shoutwiki','http://www.shoutwiki.com/wiki/$1','http://www.shoutwiki.com/w/api.php','',0,0),
('squeak','http://wiki.squeak.org/squeak/$1','','',0,0),
('theopedia','https://www.theopedia.com/$1','','',0,0),
('tmbw','http://www.tmbw.net/wiki/$1','http://tmbw.net/wiki/api.php','',0,0),
('tmnet','http://www.technomanifestos.net/?$1','','',0,0),
('twiki','http://twiki.org/cgi-bin/view/$1','','',0,0),
('uncyclopedia','https://en.uncyclopedia.co/wiki/$1','https://en.uncyclopedia.co/w/api.php','',0,0),
('unreal','https://wiki.beyondunreal.com/$1','https://wiki.beyondunreal.com/w/api.php','',0,0),
('usemod','http://www.usemod.com/cgi-bin/wiki.pl?$1','','',0,0),
('wiki','http://c2.com/cgi/wiki?$1','','',0,0),
('wikia','http://www.wikia.com/wiki/$1','','',0,0),
('wikibooks','https://en.wikibooks.org/wiki/$1','https://en.wikibooks.org/w/api.php','',0,0),
('wikidata','https://www.wikidata.org/wiki/$1','https://www.wikidata.org/w/api.php','',0,0),
('wikif1','http://www.wikif1.org/$1','','',0,0),
('wikihow','https://www.wikihow.com/$1','https://www.wikihow.com/api.php','',0,0),
('wikimedia','https://foundation.wikimedia.org/wiki/$1','https://foundation.wikimedia.org/w/api.php','',0,0),
('wikinews','https://en.wikinews.org/wiki/$1','https://en.wikinews.org/w/api.php','',0,0),
('wikinfo','http://wikinfo.co/English/index.php/$1','','',0,0),
('wikipedia','https://en.wikipedia.org/wiki/$1','https://en.wikipedia.org/w/api.php','',0,0),
('wikiquote','https://en.wikiquote.org/wiki/$1','https://en.wikiquote.org/w/api.php','',0,0),
('wikisource','https://wikisource.org/wiki/$1','https://wikisource.org/w/api.php','',0,0),
('wikispecies','https://species.wikimedia.org/wiki/$1','https://species.wikimedia.org/w/api.php','',0,0),
('wikiversity','https://en.wikiversity.org/wiki/$1','https://en.wikiversity.org/w/api.php','',0,0),
('wikivoyage','https://en.wikivoyage.org/wiki/$1','https://en.wikivoyage.org/w/api.php','',0,0),
('wikt','https://en.wiktionary.org/wiki/$1','https://en.wiktionary.org/w/api.php','',0,0),
('wiktionary','https://en.wiktionary.org/wiki/$1','https://en.wiktionary.org/w/api.php','',0,0);
CREATE TABLE `ip_changes` (
  `ipc_rev_id` int unsigned NOT NULL DEFAULT '0',
  `ipc_rev_timestamp` binary(14) NOT NULL,
  `ipc_hex` varbinary(35) NOT NULL DEFAULT '',
  PRIMARY KEY (`ipc_rev_id`),
  KEY `ipc_rev_timestamp` (`ipc_rev_timestamp`),
  KEY `ipc_hex_time` (`ipc_hex`,`ipc_rev_timestamp`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `ipblocks_restrictions` (
  `ir_ipb_id` int unsigned NOT NULL,
  `ir_type` tinyint NOT NULL,
  `ir_value` int unsigned NOT NULL,
  PRIMARY KEY (`ir_ipb_id`,`ir_type`,`ir_value`),
  KEY `ir_type_value` (`ir_type`,`ir_value`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `ipblocks_restrictions` VALUES
(2,1,8);
CREATE TABLE `ipblocks` (
  `ipb_id` int unsigned NOT NULL AUTO_INCREMENT,
  `ipb_address` tinyblob NOT NULL,
  `ipb_user` int unsigned NOT NULL DEFAULT '0',
  `ipb_by_actor` bigint unsigned NOT NULL,
  `ipb_reason_id` bigint unsigned NOT NULL,
  `ipb_timestamp` binary(14) NOT NULL,
  `ipb_auto` tinyint(1) NOT NULL DEFAULT '0',
  `ipb_anon_only` tinyint(1) NOT NULL DEFAULT '0',
  `ipb_create_account` tinyint(1) NOT NULL DEFAULT '1',
  `ipb_enable_autoblock` tinyint(1) NOT NULL DEFAULT '1',
  `ipb_expiry` varbinary(14) NOT NULL,
  `ipb_range_start` tinyblob NOT NULL,
  `ipb_range_end` tinyblob NOT NULL,
  `ipb_deleted` tinyint(1) NOT NULL DEFAULT '0',
  `ipb_block_email` tinyint(1) NOT NULL DEFAULT '0',
  `ipb_allow_usertalk` tinyint(1) NOT NULL DEFAULT '0',
  `ipb_parent_block_id` int unsigned DEFAULT NULL,
  `ipb_sitewide` tinyint(1) NOT NULL DEFAULT '1',
  PRIMARY KEY (`ipb_id`),
  UNIQUE KEY `ipb_address_unique` (`ipb_address`(255),`ipb_user`,`ipb_auto`),
  KEY `ipb_user` (`ipb_user`),
  KEY `ipb_range` (`ipb_range_start`(8),`ipb_range_end`(8)),
  KEY `ipb_timestamp` (`ipb_timestamp`),
  KEY `ipb_expiry` (`ipb_expiry`),
  KEY `ipb_parent_block_id` (`ipb_parent_block_id`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=binary;
INSERT INTO `ipblocks` VALUES
(1,'198.51.100.7',0,8452,16,'20261229135741',0,0,0,0,'infinity','C6336407','C6336407',0,0,0,NULL,1),
(2,'Zquillfeather',7342,8451,17,'20261229135741',0,0,0,0,'infinity','','',0,0,1,NULL,0);
CREATE TABLE `iwlinks` (
  `iwl_from` int unsigned NOT NULL DEFAULT '0',
  `iwl_prefix` varbinary(32) NOT NULL DEFAULT '',
  `iwl_title` varbinary(255) NOT NULL DEFAULT '',
  PRIMARY KEY (`iwl_from`,`iwl_prefix`,`iwl_title`),
  KEY `iwl_prefix_title_from` (`iwl_prefix`,`iwl_title`,`iwl_from`),
  KEY `iwl_prefix_from_title` (`iwl_prefix`,`iwl_from`,`iwl_title`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `job` (
  `job_id` int unsigned NOT NULL AUTO_INCREMENT,
  `job_cmd` varbinary(60) NOT NULL DEFAULT '',
  `job_namespace` int NOT NULL,
  `job_title` varbinary(255) NOT NULL,
  `job_timestamp` binary(14) DEFAULT NULL,
  `job_params` mediumblob NOT NULL,
  `job_random` int unsigned NOT NULL DEFAULT '0',
  `job_attempts` int unsigned NOT NULL DEFAULT '0',
  `job_token` varbinary(32) NOT NULL DEFAULT '',
  `job_token_timestamp` binary(14) DEFAULT NULL,
  `job_sha1` varbinary(32) NOT NULL DEFAULT '',
  PRIMARY KEY (`job_id`),
  KEY `job_sha1` (`job_sha1`),
  KEY `job_cmd_token` (`job_cmd`,`job_token`,`job_random`),
  KEY `job_cmd_token_id` (`job_cmd`,`job_token`,`job_id`),
  KEY `job_cmd` (`job_cmd`,`job_namespace`,`job_title`,`job_params`(128)),
  KEY `job_timestamp` (`job_timestamp`)
) ENGINE=InnoDB AUTO_INCREMENT=54 DEFAULT CHARSET=binary;
CREATE TABLE `l10n_cache` (
  `lc_lang` varbinary(35) NOT NULL,
  `lc_key` varbinary(255) NOT NULL,
  `lc_value` mediumblob NOT NULL,
  PRIMARY KEY (`lc_lang`,`lc_key`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `langlinks` (
  `ll_from` int unsigned NOT NULL DEFAULT '0',
  `ll_lang` varbinary(35) NOT NULL DEFAULT '',
  `ll_title` varbinary(255) NOT NULL DEFAULT '',
  PRIMARY KEY (`ll_from`,`ll_lang`),
  KEY `ll_lang` (`ll_lang`,`ll_title`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `linktarget` (
  `lt_id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `lt_namespace` int NOT NULL,
  `lt_title` varbinary(255) NOT NULL,
  PRIMARY KEY (`lt_id`),
  UNIQUE KEY `lt_namespace_title` (`lt_namespace`,`lt_title`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `log_search` (
  `ls_field` varbinary(32) NOT NULL,
  `ls_value` varbinary(255) NOT NULL,
  `ls_log_id` int unsigned NOT NULL DEFAULT '0',
  PRIMARY KEY (`ls_field`,`ls_value`,`ls_log_id`),
  KEY `ls_log_id` (`ls_log_id`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `log_search` VALUES
('associated_rev_id','1',1),
('associated_rev_id','2',10),
('associated_rev_id','3',11),
('associated_rev_id','4',12),
('associated_rev_id','5',13),
('associated_rev_id','6',14),
('associated_rev_id','8',15),
('associated_rev_id','10',16),
('associated_rev_id','13',17),
('associated_rev_id','13',18),
('associated_rev_id','14',19),
('associated_rev_id','15',20),
('associated_rev_id','15',21),
('associated_rev_id','16',22),
('associated_rev_id','16',23),
('associated_rev_id','17',25),
('associated_rev_id','18',27),
('associated_rev_id','19',30),
('pr_id','1',30),
('ipb_id','1',31),
('ipb_id','2',32);
CREATE TABLE `logging` (
  `log_id` int unsigned NOT NULL AUTO_INCREMENT,
  `log_type` varbinary(32) NOT NULL DEFAULT '',
  `log_action` varbinary(32) NOT NULL DEFAULT '',
  `log_timestamp` binary(14) NOT NULL DEFAULT '19700101000000',
  `log_actor` bigint unsigned NOT NULL,
  `log_namespace` int NOT NULL DEFAULT '0',
  `log_title` varbinary(255) NOT NULL DEFAULT '',
  `log_page` int unsigned DEFAULT NULL,
  `log_comment_id` bigint unsigned NOT NULL,
  `log_params` blob NOT NULL,
  `log_deleted` tinyint unsigned NOT NULL DEFAULT '0',
  PRIMARY KEY (`log_id`),
  KEY `log_type_time` (`log_type`,`log_timestamp`),
  KEY `log_actor_time` (`log_actor`,`log_timestamp`),
  KEY `log_page_time` (`log_namespace`,`log_title`,`log_timestamp`),
  KEY `log_times` (`log_timestamp`),
  KEY `log_actor_type_time` (`log_actor`,`log_type`,`log_timestamp`),
  KEY `log_page_id_time` (`log_page`,`log_timestamp`),
  KEY `log_type_action` (`log_type`,`log_action`,`log_timestamp`)
) ENGINE=InnoDB AUTO_INCREMENT=33 DEFAULT CHARSET=binary;
INSERT INTO `logging` VALUES
(1,'create','create','20261229135733',2,0,'Main_Page',1,1,'a:1:{s:17:\"associated_rev_id\";i:1;}',0),
(2,'newusers','create','20261229135738',8451,2,'Carolmoss',0,1,'a:1:{s:9:\"4::userid\";i:7341;}',0),
(3,'newusers','create','20261229135738',8452,2,'Zquillfeather',0,1,'a:1:{s:9:\"4::userid\";i:7342;}',0),
(4,'newusers','create','20261229135738',8453,2,'Bobstone',0,1,'a:1:{s:9:\"4::userid\";i:7343;}',0),
(5,'rights','rights','20261229135738',8451,2,'Zquillfeather',0,1,'a:4:{s:12:\"4::oldgroups\";a:0:{}s:12:\"5::newgroups\";a:2:{i:0;s:5:\"sysop\";i:1;s:3:\"bot\";}s:11:\"oldmetadata\";a:0:{}s:11:\"newmetadata\";a:2:{i:0;a:1:{s:6:\"expiry\";N;}i:1;a:1:{s:6:\"expiry\";N;}}}',0),
(6,'rights','rights','20261229135738',8451,2,'Zquillfeather',0,1,'a:4:{s:12:\"4::oldgroups\";a:2:{i:0;s:5:\"sysop\";i:1;s:3:\"bot\";}s:12:\"5::newgroups\";a:1:{i:0;s:5:\"sysop\";}s:11:\"oldmetadata\";a:2:{i:0;a:1:{s:6:\"expiry\";N;}i:1;a:1:{s:6:\"expiry\";N;}}s:11:\"newmetadata\";a:1:{i:0;a:1:{s:6:\"expiry\";N;}}}',0),
(7,'rights','rights','20261229135738',8451,2,'Bobstone',0,1,'a:4:{s:12:\"4::oldgroups\";a:0:{}s:12:\"5::newgroups\";a:2:{i:0;s:5:\"sysop\";i:1;s:3:\"bot\";}s:11:\"oldmetadata\";a:0:{}s:11:\"newmetadata\";a:2:{i:0;a:1:{s:6:\"expiry\";N;}i:1;a:1:{s:6:\"expiry\";N;}}}',0),
(8,'rights','rights','20261229135738',8451,2,'Bobstone',0,1,'a:4:{s:12:\"4::oldgroups\";a:2:{i:0;s:5:\"sysop\";i:1;s:3:\"bot\";}s:12:\"5::newgroups\";a:1:{i:0;s:5:\"sysop\";}s:11:\"oldmetadata\";a:2:{i:0;a:1:{s:6:\"expiry\";N;}i:1;a:1:{s:6:\"expiry\";N;}}s:11:\"newmetadata\";a:1:{i:0;a:1:{s:6:\"expiry\";N;}}}',0),
(9,'abusefilter','create','20261229135738',8452,-1,'AbuseFilter/1',0,1,'a:2:{s:9:\"historyId\";i:1;s:5:\"newId\";i:1;}',0),
(10,'create','create','20261229135738',8452,2,'Zquillfeather',2,2,'a:1:{s:17:\"associated_rev_id\";i:2;}',0),
(11,'create','create','20261229135739',8453,2,'Bobstone',3,3,'a:1:{s:17:\"associated_rev_id\";i:3;}',0),
(12,'create','create','20261229135739',8452,3,'Bobstone',4,4,'a:1:{s:17:\"associated_rev_id\";i:4;}',0),
(13,'create','create','20261229135739',8453,3,'Zquillfeather',5,4,'a:1:{s:17:\"associated_rev_id\";i:5;}',0),
(14,'create','create','20261229135739',8453,0,'Sailing',6,5,'a:1:{s:17:\"associated_rev_id\";i:6;}',0),
(15,'create','create','20261229135739',8452,0,'Gardening',7,7,'a:1:{s:17:\"associated_rev_id\";i:8;}',0),
(16,'create','create','20261229135739',8453,0,'Knots',8,7,'a:1:{s:17:\"associated_rev_id\";i:10;}',0),
(17,'upload','upload','20261229135739',8452,6,'Mast.txt',9,11,'a:3:{s:8:\"img_sha1\";s:31:\"7j1rjw9223xzi8uymoy6ddugpx8nczv\";s:13:\"img_timestamp\";s:14:\"20261229135739\";s:17:\"associated_rev_id\";i:13;}',0),
(18,'create','create','20261229135739',8452,6,'Mast.txt',9,11,'a:1:{s:17:\"associated_rev_id\";i:13;}',0),
(19,'upload','overwrite','20261229135740',8453,6,'Mast.txt',9,11,'a:3:{s:8:\"img_sha1\";s:31:\"hg7t22ksj41rte4pz2ruukfp91eqppl\";s:13:\"img_timestamp\";s:14:\"20261229135740\";s:17:\"associated_rev_id\";i:14;}',0),
(20,'upload','upload','20261229135740',8452,6,'Hull.txt',10,11,'a:3:{s:8:\"img_sha1\";s:31:\"01re58pjj8a3qkc0llaj8diibmwrnfr\";s:13:\"img_timestamp\";s:14:\"20261229135740\";s:17:\"associated_rev_id\";i:15;}',0),
(21,'create','create','20261229135740',8452,6,'Hull.txt',10,11,'a:1:{s:17:\"associated_rev_id\";i:15;}',0),
(22,'upload','upload','20261229135740',8452,6,'Keel.txt',11,11,'a:3:{s:8:\"img_sha1\";s:31:\"ez1iqakiz6lpiwepvwuz8w3876r11i0\";s:13:\"img_timestamp\";s:14:\"20261229135740\";s:17:\"associated_rev_id\";i:16;}',0),
(23,'create','create','20261229135740',8452,6,'Keel.txt',11,11,'a:1:{s:17:\"associated_rev_id\";i:16;}',0),
(24,'delete','delete','20261229135740',8451,6,'Keel.txt',11,13,'a:0:{}',0),
(25,'create','create','20261229135741',8452,0,'Scribbles',12,7,'a:1:{s:17:\"associated_rev_id\";i:17;}',0),
(26,'delete','delete','20261229135741',8451,0,'Scribbles',12,14,'a:0:{}',0),
(27,'create','create','20261229135741',8453,0,'Doodles',13,7,'a:1:{s:17:\"associated_rev_id\";i:18;}',0),
(28,'delete','delete','20261229135741',8452,0,'Doodles',13,14,'a:0:{}',0),
(29,'protect','protect','20261229135741',8452,0,'Doodles',0,1,X'613a333a7b733a31343a22343a3a6465736372697074696f6e223b733a33303a22e2808e5b6372656174653d7379736f705d2028696e646566696e69746529223b733a31343a22353a626f6f6c3a63617363616465223b623a303b733a373a2264657461696c73223b613a313a7b693a303b613a333a7b733a343a2274797065223b733a363a22637265617465223b733a353a226c6576656c223b733a353a227379736f70223b733a363a22657870697279223b733a383a22696e66696e697479223b7d7d7d',0),
(30,'protect','protect','20261229135741',8452,0,'Sailing',6,1,X'613a343a7b733a31343a22343a3a6465736372697074696f6e223b733a32383a22e2808e5b6d6f76653d7379736f705d2028696e646566696e69746529223b733a31343a22353a626f6f6c3a63617363616465223b623a303b733a373a2264657461696c73223b613a313a7b693a303b613a343a7b733a343a2274797065223b733a343a226d6f7665223b733a353a226c6576656c223b733a353a227379736f70223b733a363a22657870697279223b733a383a22696e66696e697479223b733a373a2263617363616465223b623a303b7d7d733a31373a226173736f6369617465645f7265765f6964223b693a31393b7d',0),
(31,'block','block','20261229135741',8452,2,'198.51.100.7',0,16,'a:3:{s:11:\"5::duration\";s:8:\"infinity\";s:8:\"6::flags\";s:10:\"nousertalk\";s:8:\"sitewide\";b:1;}',0),
(32,'block','block','20261229135741',8451,2,'Zquillfeather',2,17,'a:4:{s:11:\"5::duration\";s:8:\"infinity\";s:8:\"6::flags\";s:11:\"noautoblock\";s:8:\"sitewide\";b:0;s:15:\"7::restrictions\";a:1:{s:5:\"pages\";a:1:{i:0;s:5:\"Knots\";}}}',0);
CREATE TABLE `module_deps` (
  `md_module` varbinary(255) NOT NULL,
  `md_skin` varbinary(32) NOT NULL,
  `md_deps` mediumblob NOT NULL,
  PRIMARY KEY (`md_module`,`md_skin`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `oathauth_users` (
  `id` int NOT NULL,
  `module` varbinary(255) NOT NULL,
  `data` blob,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `oathauth_users` VALUES
(7342,'totp','{\"keys\":[{\"secret\":\"YZJIZJFEDARMWLBQFTTPZJ4M27QALYYDCBDB6LOH3I\",\"scratch_tokens\":[\"JQN3FFIF7ENLFRWL\",\"3RNFMPGHOD5PZWUP\",\"QHBDLFQMVMRYY44L\",\"YFNEZYTB2HATSHW7\",\"EY2SIOAIRK2Z5TZX\",\"QAYGWIGRFAOSSO3K\",\"JWTKBDXWX5OFID64\",\"5OLTKTRAQYYY5DID\",\"43WBIRGA5GWOHA3B\",\"E667SJKASIYPIBYI\"]}]}'),
(7343,'totp','{\"keys\":[{\"secret\":\"D4ALRDXJI3SIEDAXHUKN3U2JR7S3B4FOZQ64QKBKHM\",\"scratch_tokens\":[\"UZBDHSNP26RHZKEB\",\"ZT3QEMRNL5S74WUY\",\"VN3QWXPPYC3JQLWD\",\"YGRWHH5EB375Y4EP\",\"HGJSZ4MAWRVQYSTO\",\"JBTNC4EC6AD3Q6XS\",\"IYN3BK7H7CIEKEXH\",\"YFYAFNTM5GLJ2PCH\",\"MP6C25S3S5YV5AKW\",\"M2VDESQED73WJE73\"]}]}');
CREATE TABLE `objectcache` (
  `keyname` varbinary(255) NOT NULL DEFAULT '',
  `value` mediumblob,
  `exptime` binary(14) NOT NULL,
  `modtoken` varbinary(17) NOT NULL DEFAULT '00000000000000000',
  `flags` int unsigned DEFAULT NULL,
  PRIMARY KEY (`keyname`),
  KEY `exptime` (`exptime`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `objectcache` VALUES
('wiki:MWSession:4i68p48b27ngvnkn7b73slt5c4hf0n53',X'9550416e833010fc8b5f600306bc1cdb437b481a295495aa5c0c5e520b88a90d6da58abfd70ea1cda9528e3b333b33bb1222f8769000517294a49010873907f2e99e1ddac77b5268c8e2242a1c64012d4d8b27e2a738028279d5702a6a4659c2538a498cb2c9395691a845d6f0a0637435dbca1ecf480ce4f57dd25dd7a01cdfd092623e67f638cab5875f5b8a0cd67c6815443e5300d9a0d2f245b7fab047e7b4391dee8c69355ea6dd959ca57feb9b5fefad673c3185f3d4d579f982fdd3d2815834373fc17b5becb1af824d05f4f297c6d81a1fca72b75f51ff63fc1ab445179ab14ce49ca751ca96ecce1c8fa89ea6319074c106b44ebb1155b060c53cff00','20261229145741','00000000000000000',NULL),
('wiki:MWSession:qbnnglr9q7aetlodqb0n773v1fg7jt69',X'9550416e833010fc8b5f00066c586e6d0fed2169a450f5928b8d97c8a260e4256da58abfd70e499b432f3dcecceeeccc2ae0f0459003336a56ac5690455c02fba01742fff4c06a0b32cbb39a4046b6713d8e2ca08c0313392f4ac513d9e99677a6d5add44926b5569dc845a1e35c9a5ccdb66ac0c804f73ba769766380cb190f38ab6b82b0b04698bc7bb706fdf95a056c83c6aa57dbdbc31e89ac1b0ff7cef5162f6877339e8adff5cd8ff736284138c562e6a658b9727fe623a856f5dfc5838dc701071d2369482ebfe89c6ff1b16976fb2b1bfe8a9f93f54831532aabb2280417e97afbcd1d8f689e4f731493959bd093a5194db448eb65f906','20261229145741','00000000000000000',NULL),
('wiki:MWSession:r0mfl03247s24bfjfgreki3qovjeaivm',X'4d90c16e83301044ffc55f10538cf172eca53d248d04522fb918b344162146b6492a55f9f7aea1a13deedbd9197b3464f01d2007d6e9a859a581a79913b887c60d78add1788c615b499262afe74b645580970c9869d11829f3bcd5587225fa4c1a2e0b254459f63d76ac7a3c0294c0468c7a8bd9253382937737dba15fdc14b03d76567fdac19e6a0cc1baebe9d5b9c1e2ef74fc27e7c5dff97ef33ed086167340ff4ed91676d51294c0418fb82ad40a962fae84241e471cdb64de2e57f448d63b6ff0ad698ef5935203f835598f21b973a94a218a4ca8d5f5e2ce67ec3ee6f88c2636a10f36c454450b9ceaf801','20261229145739','00000000000000000',NULL),
('wiki:abusefilter-profile:count::249798:filter:1','15','20261230155738','00000000000000000',NULL),
('wiki:abusefilter-profile:matches::249798:filter:1','2','20261230155739','00000000000000000',NULL),
('wiki:abusefilter-profile:matches::249798:group:default','2','20261230155739','00000000000000000',NULL),
('wiki:abusefilter-profile:total-cond::249798:filter:1','15','20261230155738','00000000000000000',NULL),
('wiki:abusefilter-profile:total-cond::249798:group:default','15','20261230155738','00000000000000000',NULL),
('wiki:abusefilter-profile:total-time::249798:filter:1','1002','20261230155738','00000000000000000',NULL),
('wiki:abusefilter-profile:total-time::249798:group:default','1002','20261230155738','00000000000000000',NULL),
('wiki:abusefilter-profile:total::249798:group:default','15','20261230155738','00000000000000000',NULL);
CREATE TABLE `oldimage` (
  `oi_name` varbinary(255) NOT NULL DEFAULT '',
  `oi_archive_name` varbinary(255) NOT NULL DEFAULT '',
  `oi_size` int unsigned NOT NULL DEFAULT '0',
  `oi_width` int NOT NULL DEFAULT '0',
  `oi_height` int NOT NULL DEFAULT '0',
  `oi_bits` int NOT NULL DEFAULT '0',
  `oi_description_id` bigint unsigned NOT NULL,
  `oi_actor` bigint unsigned NOT NULL,
  `oi_timestamp` binary(14) NOT NULL,
  `oi_metadata` mediumblob NOT NULL,
  `oi_media_type` enum('UNKNOWN','BITMAP','DRAWING','AUDIO','VIDEO','MULTIMEDIA','OFFICE','TEXT','EXECUTABLE','ARCHIVE','3D') DEFAULT NULL,
  `oi_major_mime` enum('unknown','application','audio','image','text','video','message','model','multipart','chemical') NOT NULL DEFAULT 'unknown',
  `oi_minor_mime` varbinary(100) NOT NULL DEFAULT 'unknown',
  `oi_deleted` tinyint unsigned NOT NULL DEFAULT '0',
  `oi_sha1` varbinary(32) NOT NULL DEFAULT '',
  KEY `oi_actor_timestamp` (`oi_actor`,`oi_timestamp`),
  KEY `oi_name_timestamp` (`oi_name`,`oi_timestamp`),
  KEY `oi_name_archive_name` (`oi_name`,`oi_archive_name`(14)),
  KEY `oi_sha1` (`oi_sha1`(10)),
  KEY `oi_timestamp` (`oi_timestamp`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `oldimage` VALUES
('Mast.txt','20261229135740!Mast.txt',10,0,0,0,11,8452,'20261229135739','','TEXT','text','plain',0,'7j1rjw9223xzi8uymoy6ddugpx8nczv');
CREATE TABLE `page_props` (
  `pp_page` int unsigned NOT NULL,
  `pp_propname` varbinary(60) NOT NULL,
  `pp_value` blob NOT NULL,
  `pp_sortkey` float DEFAULT NULL,
  PRIMARY KEY (`pp_page`,`pp_propname`),
  UNIQUE KEY `pp_propname_page` (`pp_propname`,`pp_page`),
  UNIQUE KEY `pp_propname_sortkey_page` (`pp_propname`,`pp_sortkey`,`pp_page`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `page_restrictions` (
  `pr_id` int unsigned NOT NULL AUTO_INCREMENT,
  `pr_page` int unsigned NOT NULL,
  `pr_type` varbinary(60) NOT NULL,
  `pr_level` varbinary(60) NOT NULL,
  `pr_cascade` tinyint NOT NULL,
  `pr_expiry` varbinary(14) DEFAULT NULL,
  PRIMARY KEY (`pr_id`),
  UNIQUE KEY `pr_pagetype` (`pr_page`,`pr_type`),
  KEY `pr_typelevel` (`pr_type`,`pr_level`),
  KEY `pr_level` (`pr_level`),
  KEY `pr_cascade` (`pr_cascade`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=binary;
INSERT INTO `page_restrictions` VALUES
(1,6,'move','sysop',0,'infinity');
CREATE TABLE `page` (
  `page_id` int unsigned NOT NULL AUTO_INCREMENT,
  `page_namespace` int NOT NULL,
  `page_title` varbinary(255) NOT NULL,
  `page_is_redirect` tinyint unsigned NOT NULL DEFAULT '0',
  `page_is_new` tinyint unsigned NOT NULL DEFAULT '0',
  `page_random` double unsigned NOT NULL,
  `page_touched` binary(14) NOT NULL,
  `page_links_updated` varbinary(14) DEFAULT NULL,
  `page_latest` int unsigned NOT NULL,
  `page_len` int unsigned NOT NULL,
  `page_content_model` varbinary(32) DEFAULT NULL,
  `page_lang` varbinary(35) DEFAULT NULL,
  PRIMARY KEY (`page_id`),
  UNIQUE KEY `page_name_title` (`page_namespace`,`page_title`),
  KEY `page_random` (`page_random`),
  KEY `page_len` (`page_len`),
  KEY `page_redirect_namespace_len` (`page_is_redirect`,`page_namespace`,`page_len`)
) ENGINE=InnoDB AUTO_INCREMENT=14 DEFAULT CHARSET=binary;
INSERT INTO `page` VALUES
(1,0,'Main_Page',0,1,0.223158001904e0,'20261229135733','20261229135733',1,755,'wikitext',NULL),
(2,2,'Zquillfeather',0,1,0.891546603011e0,'20261229135738','20261229135738',2,56,'wikitext',NULL),
(3,2,'Bobstone',0,1,0.120322651674e0,'20261229135739','20261229135739',3,38,'wikitext',NULL),
(4,3,'Bobstone',0,1,0.860786749121e0,'20261229135739','20261229135739',4,117,'wikitext',NULL),
(5,3,'Zquillfeather',0,1,0.268220061865e0,'20261229135739','20261229135739',5,98,'wikitext',NULL),
(6,0,'Sailing',0,0,0.663620366838e0,'20261229135741','20261229135739',19,25,'wikitext',NULL),
(7,0,'Gardening',0,0,0.162269661548e0,'20261229135739','20261229135739',9,23,'wikitext',NULL),
(8,0,'Knots',0,0,0.384067669642e0,'20261229135739','20261229135739',12,8,'wikitext',NULL),
(9,6,'Mast.txt',0,0,0.658001983897e0,'20261229135740','20261229135739',14,10,'wikitext',NULL),
(10,6,'Hull.txt',0,1,0.982599708421e0,'20261229135740','20261229135740',15,10,'wikitext',NULL);
CREATE TABLE `pagelinks` (
  `pl_from` int unsigned NOT NULL DEFAULT '0',
  `pl_namespace` int NOT NULL DEFAULT '0',
  `pl_title` varbinary(255) NOT NULL DEFAULT '',
  `pl_from_namespace` int NOT NULL DEFAULT '0',
  PRIMARY KEY (`pl_from`,`pl_namespace`,`pl_title`),
  KEY `pl_namespace` (`pl_namespace`,`pl_title`,`pl_from`),
  KEY `pl_backlinks_namespace` (`pl_from_namespace`,`pl_namespace`,`pl_title`,`pl_from`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `pagelinks` VALUES
(5,2,'Bobstone',3),
(4,2,'Zquillfeather',3),
(5,3,'Bobstone',3),
(4,3,'Zquillfeather',3);
CREATE TABLE `protected_titles` (
  `pt_namespace` int NOT NULL,
  `pt_title` varbinary(255) NOT NULL,
  `pt_user` int unsigned NOT NULL,
  `pt_reason_id` bigint unsigned NOT NULL,
  `pt_timestamp` binary(14) NOT NULL,
  `pt_expiry` varbinary(14) NOT NULL,
  `pt_create_perm` varbinary(60) NOT NULL,
  PRIMARY KEY (`pt_namespace`,`pt_title`),
  KEY `pt_timestamp` (`pt_timestamp`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `protected_titles` VALUES
(0,'Doodles',7342,1,'20261229135741','infinity','sysop');
CREATE TABLE `querycache_info` (
  `qci_type` varbinary(32) NOT NULL DEFAULT '',
  `qci_timestamp` binary(14) NOT NULL DEFAULT '19700101000000',
  PRIMARY KEY (`qci_type`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `querycache_info` VALUES
('activeusers','20261229135741');
CREATE TABLE `querycache` (
  `qc_type` varbinary(32) NOT NULL,
  `qc_value` int unsigned NOT NULL DEFAULT '0',
  `qc_namespace` int NOT NULL DEFAULT '0',
  `qc_title` varbinary(255) NOT NULL DEFAULT '',
  KEY `qc_type` (`qc_type`,`qc_value`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `querycachetwo` (
  `qcc_type` varbinary(32) NOT NULL,
  `qcc_value` int unsigned NOT NULL DEFAULT '0',
  `qcc_namespace` int NOT NULL DEFAULT '0',
  `qcc_title` varbinary(255) NOT NULL DEFAULT '',
  `qcc_namespacetwo` int NOT NULL DEFAULT '0',
  `qcc_titletwo` varbinary(255) NOT NULL DEFAULT '',
  KEY `qcc_type` (`qcc_type`,`qcc_value`),
  KEY `qcc_title` (`qcc_type`,`qcc_namespace`,`qcc_title`),
  KEY `qcc_titletwo` (`qcc_type`,`qcc_namespacetwo`,`qcc_titletwo`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `querycachetwo` VALUES
('activeusers',1798552653,2,'MediaWiki default',0,''),
('activeusers',1798552661,2,'Carolmoss',0,''),
('activeusers',1798552661,2,'Zquillfeather',0,''),
('activeusers',1798552660,2,'Bobstone',0,'');
CREATE TABLE `recentchanges` (
  `rc_id` int unsigned NOT NULL AUTO_INCREMENT,
  `rc_timestamp` binary(14) NOT NULL,
  `rc_actor` bigint unsigned NOT NULL,
  `rc_namespace` int NOT NULL DEFAULT '0',
  `rc_title` varbinary(255) NOT NULL DEFAULT '',
  `rc_comment_id` bigint unsigned NOT NULL,
  `rc_minor` tinyint unsigned NOT NULL DEFAULT '0',
  `rc_bot` tinyint unsigned NOT NULL DEFAULT '0',
  `rc_new` tinyint unsigned NOT NULL DEFAULT '0',
  `rc_cur_id` int unsigned NOT NULL DEFAULT '0',
  `rc_this_oldid` int unsigned NOT NULL DEFAULT '0',
  `rc_last_oldid` int unsigned NOT NULL DEFAULT '0',
  `rc_type` tinyint unsigned NOT NULL DEFAULT '0',
  `rc_source` varbinary(16) NOT NULL DEFAULT '',
  `rc_patrolled` tinyint unsigned NOT NULL DEFAULT '0',
  `rc_ip` varbinary(40) NOT NULL DEFAULT '',
  `rc_old_len` int DEFAULT NULL,
  `rc_new_len` int DEFAULT NULL,
  `rc_deleted` tinyint unsigned NOT NULL DEFAULT '0',
  `rc_logid` int unsigned NOT NULL DEFAULT '0',
  `rc_log_type` varbinary(255) DEFAULT NULL,
  `rc_log_action` varbinary(255) DEFAULT NULL,
  `rc_params` blob,
  PRIMARY KEY (`rc_id`),
  KEY `rc_timestamp` (`rc_timestamp`),
  KEY `rc_namespace_title_timestamp` (`rc_namespace`,`rc_title`,`rc_timestamp`),
  KEY `rc_cur_id` (`rc_cur_id`),
  KEY `rc_new_name_timestamp` (`rc_new`,`rc_namespace`,`rc_timestamp`),
  KEY `rc_ip` (`rc_ip`),
  KEY `rc_ns_actor` (`rc_namespace`,`rc_actor`),
  KEY `rc_actor` (`rc_actor`,`rc_timestamp`),
  KEY `rc_name_type_patrolled_timestamp` (`rc_namespace`,`rc_type`,`rc_patrolled`,`rc_timestamp`),
  KEY `rc_this_oldid` (`rc_this_oldid`)
) ENGINE=InnoDB AUTO_INCREMENT=33 DEFAULT CHARSET=binary;
INSERT INTO `recentchanges` VALUES
(1,'20261229135733',2,0,'Main_Page',1,0,0,1,1,1,0,1,'mw.new',0,'127.0.0.1',0,755,0,0,NULL,'',''),
(2,'20261229135738',8451,2,'Carolmoss',1,0,0,0,0,0,0,3,'mw.log',2,'192.0.2.11',NULL,NULL,0,2,'newusers','create','a:1:{s:9:\"4::userid\";i:7341;}'),
(3,'20261229135738',8452,2,'Zquillfeather',1,0,0,0,0,0,0,3,'mw.log',2,'192.0.2.42',NULL,NULL,0,3,'newusers','create','a:1:{s:9:\"4::userid\";i:7342;}'),
(4,'20261229135738',8453,2,'Bobstone',1,0,0,0,0,0,0,3,'mw.log',2,'192.0.2.73',NULL,NULL,0,4,'newusers','create','a:1:{s:9:\"4::userid\";i:7343;}'),
(5,'20261229135738',8451,2,'Zquillfeather',1,0,0,0,0,0,0,3,'mw.log',2,'192.0.2.11',NULL,NULL,0,5,'rights','rights','a:4:{s:12:\"4::oldgroups\";a:0:{}s:12:\"5::newgroups\";a:2:{i:0;s:5:\"sysop\";i:1;s:3:\"bot\";}s:11:\"oldmetadata\";a:0:{}s:11:\"newmetadata\";a:2:{i:0;a:1:{s:6:\"expiry\";N;}i:1;a:1:{s:6:\"expiry\";N;}}}'),
(6,'20261229135738',8451,2,'Zquillfeather',1,0,0,0,0,0,0,3,'mw.log',2,'192.0.2.11',NULL,NULL,0,6,'rights','rights','a:4:{s:12:\"4::oldgroups\";a:2:{i:0;s:5:\"sysop\";i:1;s:3:\"bot\";}s:12:\"5::newgroups\";a:1:{i:0;s:5:\"sysop\";}s:11:\"oldmetadata\";a:2:{i:0;a:1:{s:6:\"expiry\";N;}i:1;a:1:{s:6:\"expiry\";N;}}s:11:\"newmetadata\";a:1:{i:0;a:1:{s:6:\"expiry\";N;}}}'),
(7,'20261229135738',8451,2,'Bobstone',1,0,0,0,0,0,0,3,'mw.log',2,'192.0.2.11',NULL,NULL,0,7,'rights','rights','a:4:{s:12:\"4::oldgroups\";a:0:{}s:12:\"5::newgroups\";a:2:{i:0;s:5:\"sysop\";i:1;s:3:\"bot\";}s:11:\"oldmetadata\";a:0:{}s:11:\"newmetadata\";a:2:{i:0;a:1:{s:6:\"expiry\";N;}i:1;a:1:{s:6:\"expiry\";N;}}}'),
(8,'20261229135738',8451,2,'Bobstone',1,0,0,0,0,0,0,3,'mw.log',2,'192.0.2.11',NULL,NULL,0,8,'rights','rights','a:4:{s:12:\"4::oldgroups\";a:2:{i:0;s:5:\"sysop\";i:1;s:3:\"bot\";}s:12:\"5::newgroups\";a:1:{i:0;s:5:\"sysop\";}s:11:\"oldmetadata\";a:2:{i:0;a:1:{s:6:\"expiry\";N;}i:1;a:1:{s:6:\"expiry\";N;}}s:11:\"newmetadata\";a:1:{i:0;a:1:{s:6:\"expiry\";N;}}}'),
(9,'20261229135738',8452,2,'Zquillfeather',2,0,0,1,2,2,0,1,'mw.new',2,'192.0.2.42',0,56,0,0,NULL,'',''),
(10,'20261229135739',8453,2,'Bobstone',3,0,0,1,3,3,0,1,'mw.new',2,'192.0.2.73',0,38,0,0,NULL,'',''),
(11,'20261229135739',8452,3,'Bobstone',4,0,0,1,4,4,0,1,'mw.new',2,'192.0.2.42',0,117,0,0,NULL,'',''),
(12,'20261229135739',8453,3,'Zquillfeather',4,0,0,1,5,5,0,1,'mw.new',2,'192.0.2.73',0,98,0,0,NULL,'',''),
(13,'20261229135739',8453,0,'Sailing',5,0,0,1,6,6,0,1,'mw.new',2,'192.0.2.73',0,12,0,0,NULL,'',''),
(14,'20261229135739',8452,0,'Sailing',6,0,0,0,6,7,6,0,'mw.edit',2,'192.0.2.42',12,25,0,0,NULL,'',''),
(15,'20261229135739',8452,0,'Gardening',7,0,0,1,7,8,0,1,'mw.new',2,'192.0.2.42',0,12,0,0,NULL,'',''),
(16,'20261229135739',8453,0,'Gardening',8,0,0,0,7,9,8,0,'mw.edit',2,'192.0.2.73',12,23,0,0,NULL,'',''),
(17,'20261229135739',8453,0,'Knots',7,0,0,1,8,10,0,1,'mw.new',2,'192.0.2.73',0,8,0,0,NULL,'',''),
(18,'20261229135739',8452,0,'Knots',9,0,0,0,8,11,10,0,'mw.edit',2,'192.0.2.42',8,21,0,0,NULL,'',''),
(19,'20261229135739',8451,0,'Knots',10,1,0,0,8,12,11,0,'mw.edit',2,'192.0.2.11',21,8,0,0,NULL,'',''),
(20,'20261229135739',8452,6,'Mast.txt',11,0,0,0,9,13,0,3,'mw.log',2,'192.0.2.42',NULL,NULL,0,17,'upload','upload','a:2:{s:8:\"img_sha1\";s:31:\"7j1rjw9223xzi8uymoy6ddugpx8nczv\";s:13:\"img_timestamp\";s:14:\"20261229135739\";}'),
(21,'20261229135740',8453,6,'Mast.txt',11,0,0,0,9,14,0,3,'mw.log',2,'192.0.2.73',NULL,NULL,0,19,'upload','overwrite','a:2:{s:8:\"img_sha1\";s:31:\"hg7t22ksj41rte4pz2ruukfp91eqppl\";s:13:\"img_timestamp\";s:14:\"20261229135740\";}'),
(22,'20261229135740',8452,6,'Hull.txt',11,0,0,0,10,15,0,3,'mw.log',2,'192.0.2.42',NULL,NULL,0,20,'upload','upload','a:2:{s:8:\"img_sha1\";s:31:\"01re58pjj8a3qkc0llaj8diibmwrnfr\";s:13:\"img_timestamp\";s:14:\"20261229135740\";}'),
(23,'20261229135740',8452,6,'Keel.txt',11,0,0,0,11,16,0,3,'mw.log',2,'192.0.2.42',NULL,NULL,0,22,'upload','upload','a:2:{s:8:\"img_sha1\";s:31:\"ez1iqakiz6lpiwepvwuz8w3876r11i0\";s:13:\"img_timestamp\";s:14:\"20261229135740\";}'),
(24,'20261229135740',8451,6,'Keel.txt',13,0,0,0,11,0,0,3,'mw.log',2,'192.0.2.11',NULL,NULL,0,24,'delete','delete','a:0:{}'),
(26,'20261229135741',8451,0,'Scribbles',14,0,0,0,12,0,0,3,'mw.log',2,'192.0.2.11',NULL,NULL,0,26,'delete','delete','a:0:{}'),
(28,'20261229135741',8452,0,'Doodles',14,0,0,0,13,0,0,3,'mw.log',2,'192.0.2.42',NULL,NULL,0,28,'delete','delete','a:0:{}'),
(29,'20261229135741',8452,0,'Doodles',1,0,0,0,0,0,0,3,'mw.log',2,'192.0.2.42',NULL,NULL,0,29,'protect','protect',X'613a333a7b733a31343a22343a3a6465736372697074696f6e223b733a33303a22e2808e5b6372656174653d7379736f705d2028696e646566696e69746529223b733a31343a22353a626f6f6c3a63617363616465223b623a303b733a373a2264657461696c73223b613a313a7b693a303b613a333a7b733a343a2274797065223b733a363a22637265617465223b733a353a226c6576656c223b733a353a227379736f70223b733a363a22657870697279223b733a383a22696e66696e697479223b7d7d7d'),
(30,'20261229135741',8452,0,'Sailing',1,0,0,0,6,19,0,3,'mw.log',2,'192.0.2.42',NULL,NULL,0,30,'protect','protect',X'613a333a7b733a31343a22343a3a6465736372697074696f6e223b733a32383a22e2808e5b6d6f76653d7379736f705d2028696e646566696e69746529223b733a31343a22353a626f6f6c3a63617363616465223b623a303b733a373a2264657461696c73223b613a313a7b693a303b613a343a7b733a343a2274797065223b733a343a226d6f7665223b733a353a226c6576656c223b733a353a227379736f70223b733a363a22657870697279223b733a383a22696e66696e697479223b733a373a2263617363616465223b623a303b7d7d7d'),
(31,'20261229135741',8452,2,'198.51.100.7',16,0,0,0,0,0,0,3,'mw.log',2,'192.0.2.42',NULL,NULL,0,31,'block','block','a:3:{s:11:\"5::duration\";s:8:\"infinity\";s:8:\"6::flags\";s:10:\"nousertalk\";s:8:\"sitewide\";b:1;}'),
(32,'20261229135741',8451,2,'Zquillfeather',17,0,0,0,2,0,0,3,'mw.log',2,'192.0.2.11',NULL,NULL,0,32,'block','block','a:4:{s:11:\"5::duration\";s:8:\"infinity\";s:8:\"6::flags\";s:11:\"noautoblock\";s:8:\"sitewide\";b:0;s:15:\"7::restrictions\";a:1:{s:5:\"pages\";a:1:{i:0;s:5:\"Knots\";}}}');
CREATE TABLE `redirect` (
  `rd_from` int unsigned NOT NULL DEFAULT '0',
  `rd_namespace` int NOT NULL DEFAULT '0',
  `rd_title` varbinary(255) NOT NULL DEFAULT '',
  `rd_interwiki` varbinary(32) DEFAULT NULL,
  `rd_fragment` varbinary(255) DEFAULT NULL,
  PRIMARY KEY (`rd_from`),
  KEY `rd_ns_title` (`rd_namespace`,`rd_title`,`rd_from`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `revision_comment_temp` (
  `revcomment_rev` int unsigned NOT NULL,
  `revcomment_comment_id` bigint unsigned NOT NULL,
  PRIMARY KEY (`revcomment_rev`,`revcomment_comment_id`),
  UNIQUE KEY `revcomment_rev` (`revcomment_rev`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `revision_comment_temp` VALUES
(1,1),
(2,2),
(3,3),
(4,4),
(5,4),
(6,5),
(7,6),
(8,7),
(9,8),
(10,7),
(11,9),
(12,10),
(13,11),
(14,12),
(15,11),
(19,15);
CREATE TABLE `revision` (
  `rev_id` int unsigned NOT NULL AUTO_INCREMENT,
  `rev_page` int unsigned NOT NULL,
  `rev_comment_id` bigint unsigned NOT NULL DEFAULT '0',
  `rev_actor` bigint unsigned NOT NULL DEFAULT '0',
  `rev_timestamp` binary(14) NOT NULL,
  `rev_minor_edit` tinyint unsigned NOT NULL DEFAULT '0',
  `rev_deleted` tinyint unsigned NOT NULL DEFAULT '0',
  `rev_len` int unsigned DEFAULT NULL,
  `rev_parent_id` int unsigned DEFAULT NULL,
  `rev_sha1` varbinary(32) NOT NULL DEFAULT '',
  PRIMARY KEY (`rev_id`),
  KEY `rev_timestamp` (`rev_timestamp`),
  KEY `rev_page_timestamp` (`rev_page`,`rev_timestamp`),
  KEY `rev_actor_timestamp` (`rev_actor`,`rev_timestamp`,`rev_id`),
  KEY `rev_page_actor_timestamp` (`rev_page`,`rev_actor`,`rev_timestamp`)
) ENGINE=InnoDB AUTO_INCREMENT=20 DEFAULT CHARSET=binary;
INSERT INTO `revision` VALUES
(1,1,0,2,'20261229135733',0,0,755,0,'22vz5zlxa2zctewimaum2bf1due8hkl'),
(2,2,0,8452,'20261229135738',0,0,56,0,'42q9iho5v6osmrrce8bp1q75aaa1nds'),
(3,3,0,8453,'20261229135739',0,0,38,0,'8te40hvj3ovc9l044o8bdjydidktsyf'),
(4,4,0,8452,'20261229135739',0,0,117,0,'5phonn3ys3vadwqq30ieuo58gr4t03b'),
(5,5,0,8453,'20261229135739',0,0,98,0,'ppegatqne0pkmsl5ncyux5v3oo0g4x8'),
(6,6,0,8453,'20261229135739',0,0,12,0,'cvezhyollwulf7bxr9t11rwbr8rll6i'),
(7,6,0,8452,'20261229135739',0,0,25,6,'9sw36kyz1nrfjr009mj0srs8g4q65ty'),
(8,7,0,8452,'20261229135739',0,0,12,0,'8cym4mjhwvq7ge42ebbcy2anuo2fi8g'),
(9,7,0,8453,'20261229135739',0,0,23,8,'io6xnorjdogq7u5p9lnumwacsuptnux'),
(10,8,0,8453,'20261229135739',0,0,8,0,'goou3zb0gkf1gzezeunvq5kgq4facsv'),
(11,8,0,8452,'20261229135739',0,0,21,10,'2djk3lvknr6wtxct95ro3agamdey3y3'),
(12,8,0,8451,'20261229135739',1,0,8,11,'goou3zb0gkf1gzezeunvq5kgq4facsv'),
(13,9,0,8452,'20261229135739',0,0,10,0,'a674wi2dljiiyqrssh9u04ez7nse3f4'),
(14,9,0,8453,'20261229135740',0,0,10,13,'a674wi2dljiiyqrssh9u04ez7nse3f4'),
(15,10,0,8452,'20261229135740',0,0,10,0,'a674wi2dljiiyqrssh9u04ez7nse3f4'),
(19,6,0,8452,'20261229135741',1,0,25,7,'9sw36kyz1nrfjr009mj0srs8g4q65ty');
CREATE TABLE `searchindex` (
  `si_page` int unsigned NOT NULL,
  `si_title` varchar(255) NOT NULL DEFAULT '',
  `si_text` mediumtext NOT NULL,
  UNIQUE KEY `si_page` (`si_page`),
  FULLTEXT KEY `si_title` (`si_title`),
  FULLTEXT KEY `si_text` (`si_text`)
) ENGINE=MyISAM DEFAULT CHARSET=utf8mb3;
INSERT INTO `searchindex` VALUES
(1,'main page',' mediawiki hasu800 been installed. consult theu800 user user\'su800 guide foru800 information onu800 using theu800 wiki software. getting started getting started getting started * configuration settings list * mediawiki faqu800 * mediawiki release mailing list * localise mediawiki foru800 your language * learn howu800 tou800 combat spam onu800 your wiki '),
(2,'zquillfeather',' iu800 amu800 zelda quillfeather zeldau82equillfeather exampleu82etest '),
(3,'bobstone',' iu800 amu800 bobu800 stone bobu800u82estone exampleu82etest '),
(4,'bobstone',' nice boat. user zquillfeather zelda quillfeather user talk zquillfeather talk 13u800 57u800 29u800 december 2026 utcu800 '),
(5,'zquillfeather',' thank youu800. user bobstone bobu800 stone user talk bobstone talk 13u800 57u800 29u800 december 2026 utcu800 '),
(6,'sailing',' boats float. masts stand. '),
(7,'gardening',' plants grow. weeds toou800. '),
(8,'knots',' bowline. granny knot. '),
(9,'mastu82etxtu800',' au800 drawing. '),
(10,'hullu82etxtu800',' au800 drawing. '),
(11,'keelu82etxtu800',' au800 drawing. '),
(12,'scribbles',' nothing yetu800. '),
(13,'doodles',' nothing yetu800. ');
CREATE TABLE `site_identifiers` (
  `si_type` varbinary(32) NOT NULL,
  `si_key` varbinary(32) NOT NULL,
  `si_site` int unsigned NOT NULL,
  PRIMARY KEY (`si_type`,`si_key`),
  KEY `si_site` (`si_site`),
  KEY `si_key` (`si_key`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `site_stats` (
  `ss_row_id` int unsigned NOT NULL,
  `ss_total_edits` bigint unsigned DEFAULT NULL,
  `ss_good_articles` bigint unsigned DEFAULT NULL,
  `ss_total_pages` bigint unsigned DEFAULT NULL,
  `ss_users` bigint unsigned DEFAULT NULL,
  `ss_active_users` bigint unsigned DEFAULT NULL,
  `ss_images` bigint unsigned DEFAULT NULL,
  PRIMARY KEY (`ss_row_id`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `site_stats` VALUES
(1,20,0,10,4,4,2);
CREATE TABLE `sites` (
  `site_id` int unsigned NOT NULL AUTO_INCREMENT,
  `site_global_key` varbinary(64) NOT NULL,
  `site_type` varbinary(32) NOT NULL,
  `site_group` varbinary(32) NOT NULL,
  `site_source` varbinary(32) NOT NULL,
  `site_language` varbinary(35) NOT NULL,
  `site_protocol` varbinary(32) NOT NULL,
  `site_domain` varbinary(255) NOT NULL,
  `site_data` blob NOT NULL,
  `site_forward` tinyint(1) NOT NULL,
  `site_config` blob NOT NULL,
  PRIMARY KEY (`site_id`),
  UNIQUE KEY `site_global_key` (`site_global_key`),
  KEY `site_type` (`site_type`),
  KEY `site_group` (`site_group`),
  KEY `site_source` (`site_source`),
  KEY `site_language` (`site_language`),
  KEY `site_protocol` (`site_protocol`),
  KEY `site_domain` (`site_domain`),
  KEY `site_forward` (`site_forward`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `slot_roles` (
  `role_id` int NOT NULL AUTO_INCREMENT,
  `role_name` varbinary(64) NOT NULL,
  PRIMARY KEY (`role_id`),
  UNIQUE KEY `role_name` (`role_name`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=binary;
INSERT INTO `slot_roles` VALUES
(1,'main');
CREATE TABLE `slots` (
  `slot_revision_id` bigint unsigned NOT NULL,
  `slot_role_id` smallint unsigned NOT NULL,
  `slot_content_id` bigint unsigned NOT NULL,
  `slot_origin` bigint unsigned NOT NULL,
  PRIMARY KEY (`slot_revision_id`,`slot_role_id`),
  KEY `slot_revision_origin_role` (`slot_revision_id`,`slot_origin`,`slot_role_id`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `slots` VALUES
(1,1,1,1),
(2,1,2,2),
(3,1,3,3),
(4,1,4,4),
(5,1,5,5),
(6,1,6,6),
(7,1,7,7),
(8,1,8,8),
(9,1,9,9),
(10,1,10,10),
(11,1,11,11),
(12,1,10,10),
(13,1,12,13),
(14,1,12,13),
(15,1,13,15),
(16,1,14,16),
(17,1,15,17),
(18,1,16,18),
(19,1,7,7);
CREATE TABLE `templatelinks` (
  `tl_from` int unsigned NOT NULL DEFAULT '0',
  `tl_target_id` bigint unsigned NOT NULL,
  `tl_from_namespace` int NOT NULL DEFAULT '0',
  PRIMARY KEY (`tl_from`,`tl_target_id`),
  KEY `tl_target_id` (`tl_target_id`,`tl_from`),
  KEY `tl_backlinks_namespace_target_id` (`tl_from_namespace`,`tl_target_id`,`tl_from`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `text` (
  `old_id` int unsigned NOT NULL AUTO_INCREMENT,
  `old_text` mediumblob NOT NULL,
  `old_flags` tinyblob NOT NULL,
  PRIMARY KEY (`old_id`)
) ENGINE=InnoDB AUTO_INCREMENT=19 DEFAULT CHARSET=binary;
INSERT INTO `text` VALUES
(1,'<strong>MediaWiki has been installed.</strong>\n\nConsult the [https://www.mediawiki.org/wiki/Special:MyLanguage/Help:Contents User\'s Guide] for information on using the wiki software.\n\n== Getting started ==\n* [https://www.mediawiki.org/wiki/Special:MyLanguage/Manual:Configuration_settings Configuration settings list]\n* [https://www.mediawiki.org/wiki/Special:MyLanguage/Manual:FAQ MediaWiki FAQ]\n* [https://lists.wikimedia.org/postorius/lists/mediawiki-announce.lists.wikimedia.org/ MediaWiki release mailing list]\n* [https://www.mediawiki.org/wiki/Special:MyLanguage/Localisation#Translation_resources Localise MediaWiki for your language]\n* [https://www.mediawiki.org/wiki/Special:MyLanguage/Manual:Combating_spam Learn how to combat spam on your wiki]','utf-8'),
(2,'I am Zelda Quillfeather: zelda.quillfeather@example.test','utf-8'),
(3,'I am Bob Stone: bob.stone@example.test','utf-8'),
(4,'Nice boat. [[User:Zquillfeather|Zelda Quillfeather]] ([[User talk:Zquillfeather|talk]]) 13:57, 29 December 2026 (UTC)','utf-8'),
(5,'Thank you. [[User:Bobstone|Bob Stone]] ([[User talk:Bobstone|talk]]) 13:57, 29 December 2026 (UTC)','utf-8'),
(6,'{\"user_name\":\"Bobstone\",\"page_id\":0,\"page_namespace\":0,\"page_title\":\"Sailing\",\"page_prefixedtitle\":\"Sailing\",\"action\":\"edit\",\"summary\":\"start!!\",\"old_content_model\":\"\",\"new_content_model\":\"wikitext\",\"old_wikitext\":\"\",\"new_wikitext\":\"Boats float.\",\"timestamp\":\"1798552659\"}','utf-8'),
(7,'Boats float.','utf-8'),
(8,'{\"user_name\":\"Zquillfeather\",\"page_id\":6,\"page_namespace\":0,\"page_title\":\"Sailing\",\"page_prefixedtitle\":\"Sailing\",\"action\":\"edit\",\"summary\":\"masts!!\",\"old_content_model\":\"wikitext\",\"new_content_model\":\"wikitext\",\"old_wikitext\":\"Boats float.\",\"new_wikitext\":\"Boats float. Masts stand.\",\"timestamp\":\"1798552659\"}','utf-8'),
(9,'Boats float. Masts stand.','utf-8'),
(10,'Plants grow.','utf-8'),
(11,'Plants grow. Weeds too.','utf-8'),
(12,'Bowline.','utf-8'),
(13,'Bowline. Granny knot.','utf-8'),
(14,'A drawing.','utf-8'),
(15,'A drawing.','utf-8'),
(16,'A drawing.','utf-8'),
(17,'Nothing yet.','utf-8'),
(18,'Nothing yet.','utf-8');
CREATE TABLE `updatelog` (
  `ul_key` varbinary(255) NOT NULL,
  `ul_value` blob,
  PRIMARY KEY (`ul_key`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `updatelog` VALUES
('AddRFCandPMIDInterwiki',NULL),
('ConvertDjvuMetadata',NULL),
('DeduplicateArchiveRevId',NULL),
('DeleteDefaultMessages',NULL),
('FixDefaultJsonContentPages',NULL),
('FixOldLogEntries',NULL),
('MigrateActors',NULL),
('MigrateComments',NULL),
('MigrateLinksTabletemplatelinks',NULL),
('MigrateRevisionActorTemp',NULL),
('NormalizeThrottleParameters',NULL),
('PopulateChangeTagDef',NULL),
('PopulateContentTables',NULL),
('RefreshExternallinksIndex v1+IDN',NULL),
('UpdateVarDumps',NULL),
('actor-actor_name-patch-actor-actor_name-varbinary.sql',NULL),
('archive-ar_timestamp-dropDefault',NULL),
('archive-ar_title-patch-archive-ar_title-varbinary.sql',NULL),
('category-cat_title-patch-category-cat_title-varbinary.sql',NULL),
('categorylinks-cl_to-patch-categorylinks-cl_to-varbinary.sql',NULL),
('cleanup empty categories',NULL),
('content_models-model_id-patch-content_models-model_id.sql',NULL),
('create abusefilter-blocker-user',NULL),
('externallinks-el_index_60-dropDefault',NULL),
('filearchive-fa_deleted_timestamp-dropDefault',NULL),
('filearchive-fa_id-patch-filearchive-fa_id.sql',NULL),
('filearchive-fa_major_mime-patch-fa_major_mime-chemical.sql',NULL),
('filearchive-fa_name-patch-filearchive-fa_name.sql',NULL),
('filearchive-fa_timestamp-dropDefault',NULL),
('fix protocol-relative URLs in externallinks',NULL),
('image-img_major_mime-patch-image-img_major_mime-default.sql',NULL),
('image-img_major_mime-patch-img_major_mime-chemical.sql',NULL),
('image-img_name-patch-image-img_name-varbinary.sql',NULL),
('image-img_timestamp-dropDefault',NULL),
('image-img_timestamp-patch-image-img_timestamp.sql',NULL),
('imagelinks-il_to-patch-imagelinks-il_to-varbinary.sql',NULL),
('ip_changes-ipc_rev_timestamp-dropDefault',NULL),
('ipblocks-ipb_expiry-dropDefault',NULL),
('ipblocks-ipb_id-patch-ipblocks-ipb_id.sql',NULL),
('ipblocks-ipb_timestamp-dropDefault',NULL),
('ipblocks_restrictions-ir_ipb_id-patch-ipblocks_restrictions-ir_ipb_id.sql',NULL),
('ipblocks_restrictions-ir_type-patch-ipblocks_restrictions-ir_type.sql',NULL),
('ipblocks_restrictions-ir_value-patch-ipblocks_restrictions-ir_value.sql',NULL),
('iwlinks-iwl_prefix-patch-extend-iwlinks-iwl_prefix.sql',NULL),
('iwlinks-iwl_title-patch-iwlinks-iwl_title-varbinary.sql',NULL),
('job-job_timestamp-patch-job_job_timestamp.sql',NULL),
('job-job_title-patch-job-job_title-varbinary.sql',NULL),
('job-job_token_timestamp-patch-job_job_token_timestamp.sql',NULL),
('job-patch-job-params-mediumblob.sql',NULL),
('langlinks-ll_title-patch-langlinks-ll_title-varbinary.sql',NULL),
('logging-log_title-patch-logging-log_title-varbinary.sql',NULL),
('objectcache-exptime-patch-objectcache-exptime-notnull.sql',NULL),
('oldimage-oi_major_mime-patch-oi_major_mime-chemical.sql',NULL),
('oldimage-oi_name-patch-oldimage-oi_name-varbinary.sql',NULL),
('oldimage-oi_timestamp-dropDefault',NULL),
('page-page_title-patch-page-page_title-varbinary.sql',NULL),
('page-page_touched-dropDefault',NULL),
('page_props-pp_page-patch-page_props-pp_page.sql',NULL),
('page_restrictions-pr_page-patch-page_restrictions-pr_page.sql',NULL),
('pagelinks-pl_title-patch-pagelinks-pl_title-varbinary.sql',NULL),
('populate *_from_namespace',NULL),
('populate externallinks.el_index_60',NULL),
('populate fa_sha1',NULL),
('populate img_sha1',NULL),
('populate ip_changes',NULL),
('populate pp_sortkey',NULL),
('populate rev_len and ar_len',NULL),
('populate rev_sha1',NULL),
('protected_titles-pt_expiry-dropDefault',NULL),
('protected_titles-pt_title-patch-protected_titles-pt_title-varbinary.sql',NULL),
('querycache-qc_title-patch-querycache-qc_title-varbinary.sql',NULL),
('querycachetwo-qcc_title-patch-querycachetwo-qcc_title-varbinary.sql',NULL),
('recentchanges-rc_id-patch-recentchanges-rc_id.sql',NULL),
('recentchanges-rc_timestamp-dropDefault',NULL),
('recentchanges-rc_timestamp-patch-recentchanges-rc_timestamp.sql',NULL),
('recentchanges-rc_title-patch-recentchanges-rc_title-varbinary.sql',NULL),
('redirect-rd_title-patch-redirect-rd_title-varbinary.sql',NULL),
('revision-rev_timestamp-dropDefault',NULL),
('site_stats-patch-site_stats-modify.sql',NULL),
('sites-site_global_key-patch-sites-site_global_key.sql',NULL),
('slot_roles-role_id-patch-slot_roles-role_id.sql',NULL),
('uploadstash-us_timestamp-patch-uploadstash-us_timestamp.sql',NULL),
('user-user_editcount-patch-user-user_editcount.sql',NULL),
('user-user_name-patch-user_table-updates.sql',NULL),
('user_former_groups-ufg_group-patch-ufg_group-length-increase-255.sql',NULL),
('user_groups-ug_group-patch-ug_group-length-increase-255.sql',NULL),
('user_newtalk-user_last_timestamp-patch-user_newtalk-user_last_timestamp-binary.sql',NULL),
('user_properties-up_property-patch-up_property.sql',NULL),
('watchlist-wl_notificationtimestamp-patch-watchlist-wl_notificationtimestamp.sql',NULL),
('watchlist-wl_title-patch-watchlist-wl_title-varbinary.sql',NULL);
CREATE TABLE `uploadstash` (
  `us_id` int unsigned NOT NULL AUTO_INCREMENT,
  `us_user` int unsigned NOT NULL,
  `us_key` varbinary(255) NOT NULL,
  `us_orig_path` varbinary(255) NOT NULL,
  `us_path` varbinary(255) NOT NULL,
  `us_source_type` varbinary(50) DEFAULT NULL,
  `us_timestamp` binary(14) NOT NULL,
  `us_status` varbinary(50) NOT NULL,
  `us_chunk_inx` int unsigned DEFAULT NULL,
  `us_props` blob,
  `us_size` int unsigned NOT NULL,
  `us_sha1` varbinary(31) NOT NULL,
  `us_mime` varbinary(255) DEFAULT NULL,
  `us_media_type` enum('UNKNOWN','BITMAP','DRAWING','AUDIO','VIDEO','MULTIMEDIA','OFFICE','TEXT','EXECUTABLE','ARCHIVE','3D') DEFAULT NULL,
  `us_image_width` int unsigned DEFAULT NULL,
  `us_image_height` int unsigned DEFAULT NULL,
  `us_image_bits` smallint unsigned DEFAULT NULL,
  PRIMARY KEY (`us_id`),
  UNIQUE KEY `us_key` (`us_key`),
  KEY `us_user` (`us_user`),
  KEY `us_timestamp` (`us_timestamp`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=binary;
INSERT INTO `uploadstash` VALUES
(1,7342,'1d6xdclrrays.lhnwry.7342.txt','draft.txt','mwrepo://local/temp/5/5e/20261229135741!draft.txt',NULL,'20261229135741','finished',NULL,'a:12:{s:10:\"fileExists\";b:1;s:4:\"size\";i:5;s:9:\"file-mime\";s:10:\"text/plain\";s:10:\"major_mime\";s:4:\"text\";s:10:\"minor_mime\";s:5:\"plain\";s:4:\"mime\";s:10:\"text/plain\";s:4:\"sha1\";s:31:\"1ou137vpiebp2z1hs3jkq38j44rapr8\";s:8:\"metadata\";a:0:{}s:5:\"width\";i:0;s:6:\"height\";i:0;s:4:\"bits\";i:0;s:10:\"media_type\";s:4:\"TEXT\";}',5,'1ou137vpiebp2z1hs3jkq38j44rapr8','text/plain','TEXT',0,0,0);
CREATE TABLE `user_autocreate_serial` (
  `uas_shard` int unsigned NOT NULL,
  `uas_value` int unsigned NOT NULL,
  PRIMARY KEY (`uas_shard`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
CREATE TABLE `user_former_groups` (
  `ufg_user` int unsigned NOT NULL DEFAULT '0',
  `ufg_group` varbinary(255) NOT NULL DEFAULT '',
  PRIMARY KEY (`ufg_user`,`ufg_group`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `user_former_groups` VALUES
(7342,'bot'),
(7343,'bot');
CREATE TABLE `user_groups` (
  `ug_user` int unsigned NOT NULL DEFAULT '0',
  `ug_group` varbinary(255) NOT NULL DEFAULT '',
  `ug_expiry` varbinary(14) DEFAULT NULL,
  PRIMARY KEY (`ug_user`,`ug_group`),
  KEY `ug_group` (`ug_group`),
  KEY `ug_expiry` (`ug_expiry`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `user_groups` VALUES
(1,'bureaucrat',NULL),
(1,'interface-admin',NULL),
(1,'sysop',NULL),
(3,'sysop',NULL),
(7341,'bureaucrat',NULL),
(7341,'sysop',NULL),
(7342,'sysop',NULL),
(7343,'sysop',NULL);
CREATE TABLE `user_newtalk` (
  `user_id` int unsigned NOT NULL DEFAULT '0',
  `user_ip` varbinary(40) NOT NULL DEFAULT '',
  `user_last_timestamp` binary(14) DEFAULT NULL,
  KEY `un_user_id` (`user_id`),
  KEY `un_user_ip` (`user_ip`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `user_newtalk` VALUES
(7343,'',NULL),
(7342,'',NULL);
CREATE TABLE `user_properties` (
  `up_user` int unsigned NOT NULL,
  `up_property` varbinary(255) NOT NULL,
  `up_value` blob,
  PRIMARY KEY (`up_user`,`up_property`),
  KEY `up_property` (`up_property`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `user_properties` VALUES
(7341,'nickname','Carol Moss'),
(7341,'timecorrection','Offset'),
(7342,'nickname','Zelda Quillfeather'),
(7342,'timecorrection','Offset'),
(7343,'nickname','Bob Stone'),
(7343,'timecorrection','Offset');
CREATE TABLE `user` (
  `user_id` int unsigned NOT NULL AUTO_INCREMENT,
  `user_name` varbinary(255) NOT NULL DEFAULT '',
  `user_real_name` varbinary(255) NOT NULL DEFAULT '',
  `user_password` tinyblob NOT NULL,
  `user_newpassword` tinyblob NOT NULL,
  `user_newpass_time` binary(14) DEFAULT NULL,
  `user_email` tinyblob NOT NULL,
  `user_touched` binary(14) NOT NULL,
  `user_token` binary(32) NOT NULL DEFAULT '\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0',
  `user_email_authenticated` binary(14) DEFAULT NULL,
  `user_email_token` binary(32) DEFAULT NULL,
  `user_email_token_expires` binary(14) DEFAULT NULL,
  `user_registration` binary(14) DEFAULT NULL,
  `user_editcount` int unsigned DEFAULT NULL,
  `user_password_expires` varbinary(14) DEFAULT NULL,
  PRIMARY KEY (`user_id`),
  UNIQUE KEY `user_name` (`user_name`),
  KEY `user_email_token` (`user_email_token`),
  KEY `user_email` (`user_email`(50))
) ENGINE=InnoDB AUTO_INCREMENT=7344 DEFAULT CHARSET=binary;
INSERT INTO `user` VALUES
(1,'Admin','',':pbkdf2:sha512:30000:64:XG+IVTBezE9Y7XteSSg9LQ==:M02CSGgIfB9Vk6Vvpvi90omhYa7apbz2bcBZhZU2sjcMc6E1deXnaWAxd+miFIeX8uemRGDQeFQGFCO7byj/KA==','',NULL,'','20261229135733','1dc788da917e6936666e084a6f417257',NULL,X'0000000000000000000000000000000000000000000000000000000000000000',NULL,'20261229135732',0,NULL),
(2,'MediaWiki default','','','',NULL,'','20261229135733',X'2a2a2a20494e56414c4944202a2a2a0000000000000000000000000000000000',NULL,NULL,NULL,'20261229135733',1,NULL),
(3,'Abuse filter','','','',NULL,'','20261229135737',X'2a2a2a20494e56414c4944202a2a2a0000000000000000000000000000000000',NULL,NULL,NULL,'20261229135737',0,NULL),
(7341,'Carolmoss','Carol Moss',':pbkdf2:sha512:30000:64:PncE0x07WeVQ2opXC9E1GQ==:WwXIfJmCzsoFg9pFBApybEsLqit8gtSrOt9NbCeG44GgcBBrZhZLAWozC2GfA426IVyHip64tmPna7YgJNN96w==','',NULL,'carol.moss@example.test','20261229135738','f513cf7b4cde367308e58b95089d7a66','20261229135737',NULL,NULL,'20261229135737',1,NULL),
(7342,'Zquillfeather','Zelda Quillfeather',':pbkdf2:sha512:30000:64:59Zqeubf49wCMOzAqjRPWA==:VW3UfDJfE1ebxClDn3HVkH7gZZl9KdI1z3GPrmGmhzm7ezo1O+7EHFz+13LZy0c6NKLu1LilB0WfpXFpthbm/w==','',NULL,'zelda.quillfeather@example.test','20261229135739','adca2c086beb1ebe17224973f981fea5','20261229135738',NULL,NULL,'20261229135738',9,NULL),
(7343,'Bobstone','Bob Stone',':pbkdf2:sha512:30000:64:u64SkPCj5XucT89mzEiDaQ==:mGGRrqf3JbjjYKDij5gfxPufWvnpM5at3cQf9SiXNWLDIVhvcSAG3fwacDjiq2AEMEBeXfnbkw0iG/5VglNmmA==','',NULL,'bob.stone@example.test','20261229135739','67605c79d3eef107ff63237a52d070d5','20261229135738',NULL,NULL,'20261229135738',6,NULL);
CREATE TABLE `watchlist_expiry` (
  `we_item` int unsigned NOT NULL,
  `we_expiry` binary(14) NOT NULL,
  PRIMARY KEY (`we_item`),
  KEY `we_expiry` (`we_expiry`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
INSERT INTO `watchlist_expiry` VALUES
(27,'20270629135741'),
(28,'20270629135741'),
(29,'20270629135741'),
(30,'20270629135741');
CREATE TABLE `watchlist` (
  `wl_id` int unsigned NOT NULL AUTO_INCREMENT,
  `wl_user` int unsigned NOT NULL,
  `wl_namespace` int NOT NULL DEFAULT '0',
  `wl_title` varbinary(255) NOT NULL DEFAULT '',
  `wl_notificationtimestamp` binary(14) DEFAULT NULL,
  PRIMARY KEY (`wl_id`),
  UNIQUE KEY `wl_user` (`wl_user`,`wl_namespace`,`wl_title`),
  KEY `wl_namespace_title` (`wl_namespace`,`wl_title`),
  KEY `wl_user_notificationtimestamp` (`wl_user`,`wl_notificationtimestamp`)
) ENGINE=InnoDB AUTO_INCREMENT=31 DEFAULT CHARSET=binary;
INSERT INTO `watchlist` VALUES
(1,7342,2,'Zquillfeather','20261229135741'),
(2,7342,3,'Zquillfeather','20261229135739'),
(3,7343,2,'Bobstone',NULL),
(4,7343,3,'Bobstone','20261229135739'),
(5,7342,2,'Bobstone',NULL),
(6,7342,3,'Bobstone',NULL),
(7,7343,2,'Zquillfeather','20261229135741'),
(8,7343,3,'Zquillfeather',NULL),
(9,7343,0,'Sailing','20261229135739'),
(10,7343,1,'Sailing',NULL),
(11,7342,0,'Sailing',NULL),
(12,7342,1,'Sailing',NULL),
(13,7342,0,'Gardening','20261229135739'),
(14,7342,1,'Gardening',NULL),
(15,7343,0,'Gardening',NULL),
(16,7343,1,'Gardening',NULL),
(17,7343,0,'Knots','20261229135739'),
(18,7343,1,'Knots',NULL),
(19,7342,0,'Knots','20261229135739'),
(20,7342,1,'Knots',NULL),
(21,7342,0,'Scribbles','20261229135741'),
(22,7342,1,'Scribbles',NULL),
(23,7343,0,'Doodles','20261229135741'),
(24,7343,1,'Doodles',NULL),
(25,7342,0,'Doodles',NULL),
(26,7342,1,'Doodles',NULL),
(27,7342,0,'Main_Page',NULL),
(28,7342,1,'Main_Page',NULL),
(29,7343,0,'Main_Page',NULL),
(30,7343,1,'Main_Page',NULL);
SET FOREIGN_KEY_CHECKS = 1;
