CREATE SEQUENCE public.acl_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.acl (
    id integer DEFAULT nextval('public.acl_id_seq'::regclass) NOT NULL,
    principaltype character varying(25) NOT NULL,
    principalid integer NOT NULL,
    rightname character varying(25) NOT NULL,
    objecttype character varying(25) NOT NULL,
    objectid integer DEFAULT 0 NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE TABLE public.articles (
    id integer NOT NULL,
    name character varying(255) DEFAULT ''::character varying NOT NULL,
    summary character varying(255) DEFAULT ''::character varying NOT NULL,
    sortorder integer DEFAULT 0 NOT NULL,
    class integer DEFAULT 0 NOT NULL,
    parent integer DEFAULT 0 NOT NULL,
    uri character varying(255),
    disabled smallint DEFAULT 0 NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.articles_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.articles_id_seq OWNED BY public.articles.id;
CREATE SEQUENCE public.assets_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.assets (
    id integer DEFAULT nextval('public.assets_id_seq'::regclass) NOT NULL,
    name character varying(255) DEFAULT ''::character varying NOT NULL,
    catalog integer DEFAULT 0 NOT NULL,
    status character varying(64) DEFAULT ''::character varying NOT NULL,
    description character varying(255) DEFAULT ''::character varying NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.attachments_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.attachments (
    id bigint DEFAULT nextval('public.attachments_id_seq'::regclass) NOT NULL,
    transactionid bigint NOT NULL,
    parent bigint DEFAULT 0 NOT NULL,
    messageid character varying(160),
    subject character varying(255),
    filename character varying(255),
    contenttype character varying(80),
    contentencoding character varying(80),
    content text,
    headers text,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone
);
CREATE SEQUENCE public.attributes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.attributes (
    id integer DEFAULT nextval('public.attributes_id_seq'::regclass) NOT NULL,
    name character varying(255) NOT NULL,
    description character varying(255),
    content text,
    contenttype character varying(16),
    objecttype character varying(64),
    objectid integer,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.authtokens_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.authtokens (
    id integer DEFAULT nextval('public.authtokens_id_seq'::regclass) NOT NULL,
    owner integer DEFAULT 0 NOT NULL,
    token character varying(256),
    description character varying(255) DEFAULT ''::character varying NOT NULL,
    lastused timestamp without time zone,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.cachedgroupmembers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.cachedgroupmembers (
    id integer DEFAULT nextval('public.cachedgroupmembers_id_seq'::regclass) NOT NULL,
    groupid integer,
    memberid integer,
    via integer,
    immediateparentid integer,
    disabled integer DEFAULT 0 NOT NULL
);
CREATE SEQUENCE public.catalogs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.catalogs (
    id integer DEFAULT nextval('public.catalogs_id_seq'::regclass) NOT NULL,
    name character varying(255) DEFAULT ''::character varying NOT NULL,
    lifecycle character varying(32) DEFAULT 'assets'::character varying NOT NULL,
    description character varying(255) DEFAULT ''::character varying NOT NULL,
    disabled integer DEFAULT 0 NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE TABLE public.classes (
    id integer NOT NULL,
    name character varying(255) DEFAULT ''::character varying NOT NULL,
    description character varying(255) DEFAULT ''::character varying NOT NULL,
    sortorder integer DEFAULT 0 NOT NULL,
    disabled smallint DEFAULT 0 NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.classes_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.classes_id_seq OWNED BY public.classes.id;
CREATE SEQUENCE public.configurations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.configurations (
    id integer DEFAULT nextval('public.configurations_id_seq'::regclass) NOT NULL,
    name character varying(255) NOT NULL,
    content text,
    contenttype character varying(80),
    disabled integer DEFAULT 0 NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.customfields_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.customfields (
    id integer DEFAULT nextval('public.customfields_id_seq'::regclass) NOT NULL,
    name character varying(200),
    type character varying(200),
    rendertype character varying(64),
    maxvalues integer DEFAULT 0 NOT NULL,
    valuesclass character varying(64),
    basedon integer,
    pattern character varying(65536),
    lookuptype character varying(255) NOT NULL,
    entryhint character varying(255),
    description character varying(255),
    sortorder integer DEFAULT 0 NOT NULL,
    uniquevalues integer DEFAULT 0 NOT NULL,
    canonicalizeclass character varying(64),
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone,
    disabled integer DEFAULT 0 NOT NULL
);
CREATE SEQUENCE public.customfieldvalues_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.customfieldvalues (
    id integer DEFAULT nextval('public.customfieldvalues_id_seq'::regclass) NOT NULL,
    customfield integer NOT NULL,
    name character varying(200),
    description character varying(255),
    sortorder integer DEFAULT 0 NOT NULL,
    category character varying(255),
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.customroles_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.customroles (
    id integer DEFAULT nextval('public.customroles_id_seq'::regclass) NOT NULL,
    name character varying(200),
    description character varying(255),
    maxvalues integer DEFAULT 0 NOT NULL,
    entryhint character varying(255),
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone,
    disabled integer DEFAULT 0 NOT NULL
);
CREATE SEQUENCE public.groupmembers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.groupmembers (
    id integer DEFAULT nextval('public.groupmembers_id_seq'::regclass) NOT NULL,
    groupid integer DEFAULT 0 NOT NULL,
    memberid integer DEFAULT 0 NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.groups_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.groups (
    id integer DEFAULT nextval('public.groups_id_seq'::regclass) NOT NULL,
    name character varying(200),
    description character varying(255),
    domain character varying(64),
    instance integer,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.links_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.links (
    id integer DEFAULT nextval('public.links_id_seq'::regclass) NOT NULL,
    base character varying(240),
    target character varying(240),
    type character varying(20) NOT NULL,
    localtarget integer DEFAULT 0 NOT NULL,
    localbase integer DEFAULT 0 NOT NULL,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone
);
CREATE TABLE public.objectclasses (
    id integer NOT NULL,
    class integer NOT NULL,
    objecttype character varying(255) DEFAULT ''::character varying NOT NULL,
    objectid integer NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.objectclasses_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.objectclasses_id_seq OWNED BY public.objectclasses.id;
CREATE SEQUENCE public.objectcustomfields_id_s
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.objectcustomfields (
    id integer DEFAULT nextval('public.objectcustomfields_id_s'::regclass) NOT NULL,
    customfield integer NOT NULL,
    objectid integer NOT NULL,
    sortorder integer DEFAULT 0 NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.objectcustomfieldvalues_id_s
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.objectcustomfieldvalues (
    id integer DEFAULT nextval('public.objectcustomfieldvalues_id_s'::regclass) NOT NULL,
    customfield integer NOT NULL,
    objecttype character varying(255),
    objectid bigint NOT NULL,
    sortorder integer DEFAULT 0 NOT NULL,
    content character varying(255),
    largecontent text,
    contenttype character varying(80),
    contentencoding character varying(80),
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone,
    disabled integer DEFAULT 0 NOT NULL
);
CREATE SEQUENCE public.objectscrips_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.objectcustomroles (
    id integer DEFAULT nextval('public.objectscrips_id_seq'::regclass) NOT NULL,
    customrole integer NOT NULL,
    objectid integer NOT NULL,
    sortorder integer DEFAULT 0 NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.objectcustomroles_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.objectscrips (
    id integer DEFAULT nextval('public.objectscrips_id_seq'::regclass) NOT NULL,
    scrip integer NOT NULL,
    stage character varying(32) DEFAULT 'TransactionCreate'::character varying NOT NULL,
    objectid integer NOT NULL,
    sortorder integer DEFAULT 0 NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE TABLE public.objecttopics (
    id integer NOT NULL,
    topic integer NOT NULL,
    objecttype character varying(64) DEFAULT ''::character varying NOT NULL,
    objectid integer NOT NULL
);
CREATE SEQUENCE public.objecttopics_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.objecttopics_id_seq OWNED BY public.objecttopics.id;
CREATE SEQUENCE public.principals_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.principals (
    id integer DEFAULT nextval('public.principals_id_seq'::regclass) NOT NULL,
    principaltype character varying(16) NOT NULL,
    disabled integer DEFAULT 0 NOT NULL
);
CREATE SEQUENCE public.queues_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.queues (
    id integer DEFAULT nextval('public.queues_id_seq'::regclass) NOT NULL,
    name character varying(200) NOT NULL,
    description character varying(255),
    correspondaddress character varying(120),
    commentaddress character varying(120),
    lifecycle character varying(32),
    subjecttag character varying(120),
    sortorder integer DEFAULT 0 NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone,
    sladisabled integer DEFAULT 1 NOT NULL,
    disabled integer DEFAULT 0 NOT NULL
);
CREATE SEQUENCE public.scripactions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.scripactions (
    id integer DEFAULT nextval('public.scripactions_id_seq'::regclass) NOT NULL,
    name character varying(200),
    description character varying(255),
    execmodule character varying(60),
    argument character varying(255),
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.scripconditions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.scripconditions (
    id integer DEFAULT nextval('public.scripconditions_id_seq'::regclass) NOT NULL,
    name character varying(200),
    description character varying(255),
    execmodule character varying(60),
    argument character varying(255),
    applicabletranstypes character varying(60),
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE SEQUENCE public.scrips_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.scrips (
    id integer DEFAULT nextval('public.scrips_id_seq'::regclass) NOT NULL,
    description character varying(255),
    scripcondition integer DEFAULT 0 NOT NULL,
    scripaction integer DEFAULT 0 NOT NULL,
    customisapplicablecode text,
    custompreparecode text,
    customcommitcode text,
    disabled integer DEFAULT 0 NOT NULL,
    template character varying(200) NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
CREATE TABLE public.sessions (
    id character(32) NOT NULL,
    a_session bytea,
    lastupdated timestamp without time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE SEQUENCE public.templates_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.templates (
    id integer DEFAULT nextval('public.templates_id_seq'::regclass) NOT NULL,
    queue integer DEFAULT 0 NOT NULL,
    name character varying(200) NOT NULL,
    description character varying(255),
    type character varying(16),
    content text,
    lastupdated timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone
);
CREATE SEQUENCE public.tickets_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.tickets (
    id integer DEFAULT nextval('public.tickets_id_seq'::regclass) NOT NULL,
    effectiveid integer DEFAULT 0 NOT NULL,
    ismerged smallint,
    queue integer DEFAULT 0 NOT NULL,
    type character varying(16),
    owner integer DEFAULT 0 NOT NULL,
    subject character varying(200) DEFAULT '[no subject]'::character varying,
    initialpriority integer DEFAULT 0 NOT NULL,
    finalpriority integer DEFAULT 0 NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    timeestimated integer DEFAULT 0 NOT NULL,
    timeworked integer DEFAULT 0 NOT NULL,
    status character varying(64),
    sla character varying(64),
    timeleft integer DEFAULT 0 NOT NULL,
    told timestamp without time zone,
    starts timestamp without time zone,
    started timestamp without time zone,
    due timestamp without time zone,
    resolved timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone
);
CREATE TABLE public.topics (
    id integer NOT NULL,
    parent integer DEFAULT 0 NOT NULL,
    name character varying(255) DEFAULT ''::character varying NOT NULL,
    description character varying(255) DEFAULT ''::character varying NOT NULL,
    objecttype character varying(64) DEFAULT ''::character varying NOT NULL,
    objectid integer NOT NULL
);
CREATE SEQUENCE public.topics_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.topics_id_seq OWNED BY public.topics.id;
CREATE SEQUENCE public.transactions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.transactions (
    id bigint DEFAULT nextval('public.transactions_id_seq'::regclass) NOT NULL,
    objecttype character varying(255) NOT NULL,
    objectid integer DEFAULT 0 NOT NULL,
    timetaken integer DEFAULT 0 NOT NULL,
    type character varying(20),
    field character varying(255),
    oldvalue character varying(255),
    newvalue character varying(255),
    referencetype character varying(255),
    oldreference integer,
    newreference integer,
    data character varying(255),
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone
);
CREATE SEQUENCE public.users_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.users (
    id integer DEFAULT nextval('public.users_id_seq'::regclass) NOT NULL,
    name character varying(200) NOT NULL,
    password character varying(256),
    authtoken character varying(16),
    comments text,
    signature text,
    emailaddress character varying(120),
    freeformcontactinfo text,
    organization character varying(200),
    realname character varying(120),
    nickname character varying(16),
    lang character varying(16),
    gecos character varying(16),
    homephone character varying(30),
    workphone character varying(30),
    mobilephone character varying(30),
    pagerphone character varying(30),
    address1 character varying(200),
    address2 character varying(200),
    city character varying(100),
    state character varying(100),
    zip character varying(16),
    country character varying(50),
    timezone character varying(50),
    smimecertificate text,
    creator integer DEFAULT 0 NOT NULL,
    created timestamp without time zone,
    lastupdatedby integer DEFAULT 0 NOT NULL,
    lastupdated timestamp without time zone
);
ALTER TABLE ONLY public.articles ALTER COLUMN id SET DEFAULT nextval('public.articles_id_seq'::regclass);
ALTER TABLE ONLY public.classes ALTER COLUMN id SET DEFAULT nextval('public.classes_id_seq'::regclass);
ALTER TABLE ONLY public.objectclasses ALTER COLUMN id SET DEFAULT nextval('public.objectclasses_id_seq'::regclass);
ALTER TABLE ONLY public.objecttopics ALTER COLUMN id SET DEFAULT nextval('public.objecttopics_id_seq'::regclass);
ALTER TABLE ONLY public.topics ALTER COLUMN id SET DEFAULT nextval('public.topics_id_seq'::regclass);
INSERT INTO public.acl VALUES (1, 'Group', 2, 'SuperUser', 'RT::System', 1, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.acl VALUES (2, 'Group', 7, 'OwnTicket', 'RT::System', 1, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.acl VALUES (3, 'Group', 15, 'SuperUser', 'RT::System', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.acl VALUES (4, 'Group', 4, 'ShowApprovalsTab', 'RT::System', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.acl VALUES (5, 'Group', 4, 'ShowSearchAdvanced', 'RT::System', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.acl VALUES (6, 'Group', 4, 'ShowSearchBulkUpdate', 'RT::System', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.acl VALUES (7, 'Group', 7341, 'SuperUser', 'RT::System', 1, 1, '2027-01-02 04:54:06', 1, '2027-01-02 04:54:06');
INSERT INTO public.acl VALUES (8, 'Group', 7346, 'AdminClass', 'RT::System', 1, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.acl VALUES (9, 'Group', 7346, 'AdminGroupMembership', 'RT::System', 1, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.acl VALUES (10, 'Group', 7346, 'CommentOnTicket', 'RT::System', 1, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.acl VALUES (11, 'Group', 7346, 'CreateArticle', 'RT::System', 1, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.acl VALUES (12, 'Group', 7346, 'CreateAsset', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (13, 'Group', 7346, 'CreateOwnDashboard', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (14, 'Group', 7346, 'CreateSavedSearch', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (15, 'Group', 7346, 'CreateTicket', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (16, 'Group', 7346, 'EditSavedSearches', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (17, 'Group', 7346, 'LoadSavedSearch', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (18, 'Group', 7346, 'ManageAuthTokens', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (19, 'Group', 7346, 'ModifyArticle', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (20, 'Group', 7346, 'ModifyAsset', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (21, 'Group', 7346, 'ModifyCustomField', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (22, 'Group', 7346, 'ModifyOwnDashboard', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (23, 'Group', 7346, 'ModifySelf', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (24, 'Group', 7346, 'ModifyTicket', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (25, 'Group', 7346, 'OwnTicket', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (26, 'Group', 7346, 'ReassignTicket', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (27, 'Group', 7346, 'ReplyToTicket', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (28, 'Group', 7346, 'SeeClass', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (29, 'Group', 7346, 'SeeCustomField', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (30, 'Group', 7346, 'SeeGroup', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (31, 'Group', 7346, 'SeeOwnDashboard', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (32, 'Group', 7346, 'SeeQueue', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (33, 'Group', 7346, 'ShowArticle', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (34, 'Group', 7346, 'ShowAsset', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (35, 'Group', 7346, 'ShowCatalog', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (36, 'Group', 7346, 'ShowSavedSearches', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (37, 'Group', 7346, 'ShowTicket', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (38, 'Group', 7346, 'ShowTicketComments', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (39, 'Group', 7346, 'SubscribeDashboard', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (40, 'Group', 7346, 'Watch', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (41, 'Group', 7346, 'WatchAsAdminCc', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (42, 'Group', 7343, 'AdminQueue', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (43, 'Group', 7343, 'AdminUsers', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (44, 'Group', 7343, 'ModifyACL', 'RT::System', 1, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.acl VALUES (45, 'Group', 7345, 'DeleteTicket', 'RT::Queue', 3, 7342, '2027-01-02 04:54:08', 7342, '2027-01-02 04:54:08');
INSERT INTO public.articles VALUES (1, 'Knots', 'Bowline and clove hitch', 0, 2, 0, 'fsck.com-article://example.test/article/1', 0, 7342, '2027-01-02 04:54:13', 7344, '2027-01-02 04:54:13');
INSERT INTO public.assets VALUES (1, 'Laptop 1', 1, 'new', '', 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.assets VALUES (2, 'Laptop 2', 1, 'new', '', 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.attachments VALUES (1, 57, 0, 'c16fbea5@mail.example.test', 'Leaking hull', NULL, 'text/plain', 'none', 'The hull leaks at the keel.
Zelda Quillfeather
+1 202 555 0142
', 'From: "Zelda Quillfeather" <zelda.quillfeather@example.test>
X-Mailer: MIME-tools 5.510 (Entity 5.510)
Message-ID: <c16fbea5@mail.example.test>
X-RT-Incoming-Encryption: Not encrypted
content-type: text/plain; charset="utf-8"
MIME-Version: 1.0
Received: from [192.0.2.42] by mail.example.test
Subject: Leaking hull
Content-Transfer-Encoding: binary
To: help@example.test
Content-Disposition: inline
X-RT-Original-Encoding: ascii
X-RT-Interface: Email
Content-Length: 64
', 7342, '2027-01-02 04:54:10');
INSERT INTO public.attachments VALUES (2, 58, 0, 'rt-5.0.3+dfsg-3~deb12u7-31641-1798865650-3.7341-7-0@example.test', '[example.test #7341] AutoReply: Leaking hull', NULL, 'multipart/alternative', NULL, NULL, 'Auto-Submitted: auto-replied
From: "Boatyard via RT" <help@example.test>
In-Reply-To: <c16fbea5@mail.example.test>
Date: Sat, 02 Jan 2027 04:54:10 +0000
X-RT-Originator: zelda.quillfeather@example.test
Content-Type: multipart/alternative; boundary="----------=_1798865650-31641-0"
Precedence: bulk
X-Managed-BY: RT 5.0.3+dfsg-3~deb12u7 (http://www.bestpractical.com/rt/)
Reply-To: help@example.test
X-RT-Loop-Prevention: example.test
Message-ID: <rt-5.0.3+dfsg-3~deb12u7-31641-1798865650-3.7341-7-0@example.test>
MIME-Version: 1.0
References: <RT-Ticket-7341@example.test> <c16fbea5@mail.example.test>
Subject: [example.test #7341] AutoReply: Leaking hull
Content-Transfer-Encoding: 8bit
To: zelda.quillfeather@example.test
X-RT-Ticket: example.test #7341
Content-Length: 0
', 1, '2027-01-02 04:54:10');
INSERT INTO public.attachments VALUES (3, 58, 2, '', '', NULL, 'text/plain', 'none', 'Greetings,
This message has been automatically generated in response to the creation of a
trouble ticket regarding Leaking hull, a summary of which appears below.
There is no need to reply to this message right now. Your ticket has been
assigned an ID of [example.test #7341].
Please include the string [example.test #7341] in the subject line of all
future correspondence about this issue. To do so, you may reply to this
message.
Thank you,
The hull leaks at the keel.
Zelda Quillfeather
+1 202 555 0142
', 'Content-Type: text/plain; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 593
', 1, '2027-01-02 04:54:10');
INSERT INTO public.attachments VALUES (4, 58, 2, '', '', NULL, 'text/html', 'none', '<p>Greetings,</p>
<p>This message has been automatically generated in response to the
creation of a trouble ticket regarding <b>Leaking hull</b>,
a summary of which appears below.</p>
<p>There is no need to reply to this message right now.  Your ticket has been
assigned an ID of <b>[example.test #7341]</b>.</p>
<p>Please include the string <b>[example.test #7341]</b>
in the subject line of all future correspondence about this issue. To do so,
you may reply to this message.</p>
<p>Thank you,<br/>
</p>
<hr/>
<pre style="white-space: pre-wrap; font-family: monospace;">The hull leaks at the keel.
Zelda Quillfeather
+1 202 555 0142
</pre>
', 'Content-Type: text/html; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 648
', 1, '2027-01-02 04:54:10');
INSERT INTO public.attachments VALUES (5, 61, 0, '', '', NULL, 'text/plain', 'none', 'Caulk the garboard seam', 'MIME-Version: 1.0
Content-Type: text/plain; charset="utf-8"
Content-Disposition: inline
Content-Transfer-Encoding: binary
X-RT-Interface: Email
X-Mailer: MIME-tools 5.510 (Entity 5.510)
X-RT-Original-Encoding: utf-8
RT-Message-ID: <rt-5.0.3+dfsg-3~deb12u7-31641-1798865650-1305.7341-0-0@example.test>
Content-Length: 23
', 7344, '2027-01-02 04:54:10');
INSERT INTO public.attachments VALUES (6, 62, 0, 'rt-5.0.3+dfsg-3~deb12u7-31641-1798865651-81.7341-5-0@example.test', '[example.test #7341] Leaking hull', NULL, 'multipart/alternative', NULL, NULL, 'X-RT-Loop-Prevention: example.test
Reply-To: help@example.test
X-Managed-BY: RT 5.0.3+dfsg-3~deb12u7 (http://www.bestpractical.com/rt/)
Message-ID: <rt-5.0.3+dfsg-3~deb12u7-31641-1798865651-81.7341-5-0@example.test>
Precedence: bulk
Content-Transfer-Encoding: 8bit
To: zelda.quillfeather@example.test
Subject: [example.test #7341] Leaking hull
X-RT-Ticket: example.test #7341
References: <RT-Ticket-7341@example.test>
MIME-Version: 1.0
In-Reply-To:
Date: Sat, 02 Jan 2027 04:54:11 +0000
From: "Bob Stone via RT" <help@example.test>
Content-Type: multipart/alternative; boundary="----------=_1798865651-31641-7"
X-RT-Originator: bob.stone@example.test
Content-Length: 0
', 1, '2027-01-02 04:54:11');
INSERT INTO public.attachments VALUES (7, 62, 6, '', '', NULL, 'text/plain', 'none', 'Caulk the garboard seam
', 'RT-Attach-Message: yes
Content-Type: text/plain; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 25
', 1, '2027-01-02 04:54:11');
INSERT INTO public.attachments VALUES (8, 62, 6, '', '', NULL, 'text/html', 'none', '<pre style="white-space: pre-wrap; font-family: monospace;">Caulk the garboard seam</pre>
', 'Content-Type: text/html; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 90
', 1, '2027-01-02 04:54:11');
INSERT INTO public.attachments VALUES (9, 68, 0, '414a3980@mail.example.test', 'Bent mast', NULL, 'text/plain', 'none', 'The mast bends to port.
', 'X-Mailer: MIME-tools 5.510 (Entity 5.510)
From: "Bob Stone" <bob.stone@example.test>
Message-ID: <414a3980@mail.example.test>
X-RT-Incoming-Encryption: Not encrypted
content-type: text/plain; charset="utf-8"
MIME-Version: 1.0
Content-Disposition: inline
Received: from [192.0.2.43] by mail.example.test
To: help@example.test
Subject: Bent mast
Content-Transfer-Encoding: binary
X-RT-Original-Encoding: ascii
X-RT-Interface: Email
Content-Length: 24
', 7344, '2027-01-02 04:54:11');
INSERT INTO public.attachments VALUES (10, 69, 0, 'rt-5.0.3+dfsg-3~deb12u7-31641-1798865651-1413.7342-7-0@example.test', '[example.test #7342] AutoReply: Bent mast', NULL, 'multipart/alternative', NULL, NULL, 'Auto-Submitted: auto-replied
From: "Boatyard via RT" <help@example.test>
In-Reply-To: <414a3980@mail.example.test>
Date: Sat, 02 Jan 2027 04:54:11 +0000
Content-Type: multipart/alternative; boundary="----------=_1798865651-31641-8"
X-RT-Originator: bob.stone@example.test
Precedence: bulk
X-RT-Loop-Prevention: example.test
Reply-To: help@example.test
X-Managed-BY: RT 5.0.3+dfsg-3~deb12u7 (http://www.bestpractical.com/rt/)
Message-ID: <rt-5.0.3+dfsg-3~deb12u7-31641-1798865651-1413.7342-7-0@example.test>
References: <RT-Ticket-7342@example.test> <414a3980@mail.example.test>
MIME-Version: 1.0
Subject: [example.test #7342] AutoReply: Bent mast
Content-Transfer-Encoding: 8bit
To: bob.stone@example.test
X-RT-Ticket: example.test #7342
Content-Length: 0
', 1, '2027-01-02 04:54:11');
INSERT INTO public.attachments VALUES (11, 69, 10, '', '', NULL, 'text/plain', 'none', 'Greetings,
This message has been automatically generated in response to the creation of a
trouble ticket regarding Bent mast, a summary of which appears below.
There is no need to reply to this message right now. Your ticket has been
assigned an ID of [example.test #7342].
Please include the string [example.test #7342] in the subject line of all
future correspondence about this issue. To do so, you may reply to this
message.
Thank you,
The mast bends to port.
', 'Content-Type: text/plain; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 550
', 1, '2027-01-02 04:54:11');
INSERT INTO public.attachments VALUES (12, 69, 10, '', '', NULL, 'text/html', 'none', '<p>Greetings,</p>
<p>This message has been automatically generated in response to the
creation of a trouble ticket regarding <b>Bent mast</b>,
a summary of which appears below.</p>
<p>There is no need to reply to this message right now.  Your ticket has been
assigned an ID of <b>[example.test #7342]</b>.</p>
<p>Please include the string <b>[example.test #7342]</b>
in the subject line of all future correspondence about this issue. To do so,
you may reply to this message.</p>
<p>Thank you,<br/>
</p>
<hr/>
<pre style="white-space: pre-wrap; font-family: monospace;">The mast bends to port.
</pre>
', 'Content-Type: text/html; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 605
', 1, '2027-01-02 04:54:11');
INSERT INTO public.attachments VALUES (13, 72, 0, 'rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-234.7342-11-0@example.test', '[example.test #7342] Bent mast', NULL, 'multipart/alternative', NULL, NULL, 'Precedence: bulk
Message-ID: <rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-234.7342-11-0@example.test>
X-Managed-BY: RT 5.0.3+dfsg-3~deb12u7 (http://www.bestpractical.com/rt/)
Reply-To: help@example.test
X-RT-Loop-Prevention: example.test
MIME-Version: 1.0
References: <RT-Ticket-7342@example.test>
X-RT-Ticket: example.test #7342
To: zelda.quillfeather@example.test
Content-Transfer-Encoding: 8bit
Subject: [example.test #7342] Bent mast
From: "Bob Stone via RT" <help@example.test>
Date: Sat, 02 Jan 2027 04:54:12 +0000
X-RT-Originator: bob.stone@example.test
Content-Type: multipart/alternative;
 boundary="----------=_1798865651-31641-12"
Content-Length: 0
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (14, 72, 13, '', '', NULL, 'text/plain', 'none', 'Sat Jan 02 04:54:11 2027: Request 7342 (http://help.example.test/Ticket/Display.html?id=7342)
was acted upon by bobstone.
 Transaction:  Given to zquillfeather (Zelda Quillfeather) by bobstone 
>>>  Queue:  Boatyard                                                
>>  Subject:  Bent mast                                               
>>>  Owner:  zquillfeather                                           
> Requestors:  bob.stone@example.test                                  
>>> Status:  new                                                     
> Ticket URL:  http://help.example.test/Ticket/Display.html?id=7342    
This transaction appears to have no content
', 'RT-Attach-Message: yes
Content-Type: text/plain; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 667
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (15, 72, 13, '', '', NULL, 'text/html', 'none', '<b>Sat Jan 02 04:54:11 2027: Request <a href="http://help.example.test/Ticket/Display.html?id=7342">7342</a> was acted upon by bobstone.</b>
<br>
<table border="0">
<tr><td align="right"><b>Transaction:</b></td><td>Given to zquillfeather (Zelda Quillfeather) by bobstone</td></tr>
<tr><td align="right"><b>Queue:</b></td><td>Boatyard</td></tr>
<tr><td align="right"><b>Subject:</b></td><td>Bent mast </td></tr>
<tr><td align="right"><b>Owner:</b></td><td>zquillfeather</td></tr>
<tr><td align="right"><b>Requestors:</b></td><td>bob.stone@example.test</td></tr>
<tr><td align="right"><b>Status:</b></td><td>new</td></tr>
<tr><td align="right"><b>Ticket URL:</b></td><td><a href="http://help.example.test/Ticket/Display.html?id=7342">http://help.example.test/Ticket/Display.html?id=7342</a></td></tr>
</table>
<br/>
<br/>
This transaction appears to have no content
', 'Content-Type: text/html; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 864
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (16, 74, 0, '', '', NULL, 'text/plain', 'none', 'Slacken the shrouds', 'X-Mailer: MIME-tools 5.510 (Entity 5.510)
X-RT-Interface: Email
Content-Transfer-Encoding: binary
Content-Disposition: inline
MIME-Version: 1.0
Content-Type: text/plain; charset="utf-8"
X-RT-Original-Encoding: utf-8
RT-Message-ID: <rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-444.7342-0-0@example.test>
Content-Length: 19
', 7342, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (17, 75, 0, 'rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-1094.7342-5-0@example.test', '[example.test #7342] Bent mast', NULL, 'multipart/alternative', NULL, NULL, 'Precedence: bulk
X-RT-Loop-Prevention: example.test
Reply-To: help@example.test
X-Managed-BY: RT 5.0.3+dfsg-3~deb12u7 (http://www.bestpractical.com/rt/)
Message-ID: <rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-1094.7342-5-0@example.test>
References: <RT-Ticket-7342@example.test>
MIME-Version: 1.0
Subject: [example.test #7342] Bent mast
Content-Transfer-Encoding: 8bit
To: bob.stone@example.test
X-RT-Ticket: example.test #7342
From: "Zelda Quillfeather via RT" <help@example.test>
In-Reply-To:
Date: Sat, 02 Jan 2027 04:54:12 +0000
Content-Type: multipart/alternative;
 boundary="----------=_1798865652-31641-15"
X-RT-Originator: zelda.quillfeather@example.test
Content-Length: 0
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (18, 75, 17, '', '', NULL, 'text/plain', 'none', 'Slacken the shrouds
', 'RT-Attach-Message: yes
Content-Type: text/plain; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 21
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (19, 75, 17, '', '', NULL, 'text/html', 'none', '<pre style="white-space: pre-wrap; font-family: monospace;">Slacken the shrouds</pre>
', 'Content-Type: text/html; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 86
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (20, 77, 0, '', '', NULL, 'text/plain', 'none', 'A new mast is in the budget', 'X-Mailer: MIME-tools 5.510 (Entity 5.510)
Content-Transfer-Encoding: binary
X-RT-Interface: Email
Content-Disposition: inline
Content-Type: text/plain; charset="utf-8"
MIME-Version: 1.0
X-RT-Original-Encoding: utf-8
RT-Message-ID: <rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-845.7342-0-0@example.test>
Content-Length: 27
', 7340, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (21, 84, 0, '', '', NULL, 'text/plain', 'none', 'Who has a scraper?', 'Content-Type: text/plain
Content-Disposition: inline
Content-Transfer-Encoding: binary
MIME-Version: 1.0
X-Mailer: MIME-tools 5.510 (Entity 5.510)
Content-Length: 18
', 7340, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (22, 85, 0, 'rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-1195.7343-7-0@example.test', '[example.test #7343] AutoReply: Weeds on the slipway', NULL, 'multipart/alternative', NULL, NULL, 'Message-ID: <rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-1195.7343-7-0@example.test>
X-Managed-BY: RT 5.0.3+dfsg-3~deb12u7 (http://www.bestpractical.com/rt/)
Reply-To: help@example.test
X-RT-Loop-Prevention: example.test
Precedence: bulk
X-RT-Ticket: example.test #7343
To: carol.moss@example.test
Content-Transfer-Encoding: 8bit
Subject: [example.test #7343] AutoReply: Weeds on the slipway
MIME-Version: 1.0
References: <RT-Ticket-7343@example.test>
Date: Sat, 02 Jan 2027 04:54:12 +0000
In-Reply-To:
From: "Boatyard via RT" <help@example.test>
Auto-Submitted: auto-replied
X-RT-Originator: carol.moss@example.test
Content-Type: multipart/alternative;
 boundary="----------=_1798865652-31641-18"
Content-Length: 0
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (23, 85, 22, '', '', NULL, 'text/plain', 'none', 'Greetings,
This message has been automatically generated in response to the creation of a
trouble ticket regarding Weeds on the slipway, a summary of which appears
below.
There is no need to reply to this message right now. Your ticket has been
assigned an ID of [example.test #7343].
Please include the string [example.test #7343] in the subject line of all
future correspondence about this issue. To do so, you may reply to this
message.
Thank you,
Who has a scraper?
', 'Content-Type: text/plain; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 556
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (24, 85, 22, '', '', NULL, 'text/html', 'none', '<p>Greetings,</p>
<p>This message has been automatically generated in response to the
creation of a trouble ticket regarding <b>Weeds on the slipway</b>,
a summary of which appears below.</p>
<p>There is no need to reply to this message right now.  Your ticket has been
assigned an ID of <b>[example.test #7343]</b>.</p>
<p>Please include the string <b>[example.test #7343]</b>
in the subject line of all future correspondence about this issue. To do so,
you may reply to this message.</p>
<p>Thank you,<br/>
</p>
<hr/>
<pre style="white-space: pre-wrap; font-family: monospace;">Who has a scraper?</pre>
', 'Content-Type: text/html; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 610
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (25, 86, 0, 'rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-346.7343-9-0@example.test', '[example.test #7343] Weeds on the slipway', NULL, 'multipart/alternative', NULL, NULL, 'In-Reply-To:
CC: bob.stone@example.test, zelda.quillfeather@example.test
Date: Sat, 02 Jan 2027 04:54:12 +0000
From: "Carol Moss via RT" <help@example.test>
X-RT-Originator: carol.moss@example.test
Content-Type: multipart/alternative;
 boundary="----------=_1798865652-31641-20"
Reply-To: help@example.test
X-Managed-BY: RT 5.0.3+dfsg-3~deb12u7 (http://www.bestpractical.com/rt/)
X-RT-Loop-Prevention: example.test
Message-ID: <rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-346.7343-9-0@example.test>
Precedence: bulk
Content-Transfer-Encoding: 8bit
Subject: [example.test #7343] Weeds on the slipway
X-RT-Ticket: example.test #7343
MIME-Version: 1.0
References: <RT-Ticket-7343@example.test>
Content-Length: 0
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (26, 86, 25, '', '', NULL, 'text/plain', 'none', 'Who has a scraper?
', 'RT-Attach-Message: yes
Content-Type: text/plain; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 20
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (27, 86, 25, '', '', NULL, 'text/html', 'none', '<pre style="white-space: pre-wrap; font-family: monospace;">Who has a scraper?</pre>
', 'Content-Type: text/html; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 85
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (28, 89, 0, 'rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-1446.7343-12-0@example.test', '[example.test #7343] Resolved: Weeds on the slipway', NULL, 'multipart/alternative', NULL, NULL, 'Precedence: bulk
X-RT-Loop-Prevention: example.test
X-Managed-BY: RT 5.0.3+dfsg-3~deb12u7 (http://www.bestpractical.com/rt/)
Reply-To: help@example.test
Message-ID: <rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-1446.7343-12-0@example.test>
References: <RT-Ticket-7343@example.test>
MIME-Version: 1.0
Content-Transfer-Encoding: 8bit
To: carol.moss@example.test
Subject: [example.test #7343] Resolved: Weeds on the slipway
X-RT-Ticket: example.test #7343
From: "Zelda Quillfeather via RT" <help@example.test>
Date: Sat, 02 Jan 2027 04:54:12 +0000
Content-Type: multipart/alternative;
 boundary="----------=_1798865652-31641-22"
X-RT-Originator: zelda.quillfeather@example.test
Content-Length: 0
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (29, 89, 28, '', '', NULL, 'text/plain', 'none', 'According to our records, your request has been resolved. If you have any
further questions or concerns, please respond to this message.
', 'Content-Type: text/plain; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 138
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attachments VALUES (30, 89, 28, '', '', NULL, 'text/html', 'none', '<p>According to our records, your request has been resolved.  If you have any further questions or concerns, please respond to this message.</p>
', 'Content-Type: text/html; charset="utf-8"
Content-Transfer-Encoding: 7bit
X-RT-Original-Encoding: utf-8
Content-Length: 145
', 1, '2027-01-02 04:54:12');
INSERT INTO public.attributes VALUES (15, 'Dashboard', 'My morning', 'BQsDAAAAAQUAAAAFUGFuZXM=
', 'storable', 'RT::User', 7342, 7342, '2027-01-02 04:54:09', 7342, '2027-01-02 04:54:09');
INSERT INTO public.attributes VALUES (16, 'ContentHistory', NULL, 'BQsDAAAAAQUAAAAFUGFuZXM=
', 'storable', 'RT::Attribute', 15, 7342, '2027-01-02 04:54:09', 7342, '2027-01-02 04:54:09');
INSERT INTO public.attributes VALUES (3, 'CatalogCacheNeedsUpdate', '0', '1798865648', '', 'RT::System', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:08');
INSERT INTO public.attributes VALUES (4, 'Search - My Tickets', '[_1] highest priority tickets I own', 'BQsDAAAABArAJzxhIGhyZWY9Il9fV2ViUGF0aF9fL1RpY2tldC9EaXNwbGF5Lmh0bWw/aWQ9X19p
ZF9fIj5fX2lkX188L2E+L1RJVExFOiMnLCc8YSBocmVmPSJfX1dlYlBhdGhfXy9UaWNrZXQvRGlz
cGxheS5odG1sP2lkPV9faWRfXyI+X19TdWJqZWN0X188L2E+L1RJVExFOlN1YmplY3QnLFByaW9y
aXR5LCBRdWV1ZU5hbWUsIEV4dGVuZGVkU3RhdHVzAAAABkZvcm1hdAoEREVTQwAAAAVPcmRlcgoI
UHJpb3JpdHkAAAAHT3JkZXJCeQo0IE93bmVyID0gJ19fQ3VycmVudFVzZXJfXycgQU5EIFN0YXR1
cyA9ICdfX0FjdGl2ZV9fJwAAAAVRdWVyeQ==
', 'storable', 'RT::System', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.attributes VALUES (5, 'Search - Unowned Tickets', '[_1] newest unowned tickets', 'BQsDAAAABAEAAAEnJzxhIGhyZWY9Il9fV2ViUGF0aF9fL1RpY2tldC9EaXNwbGF5Lmh0bWw/aWQ9
X19pZF9fIj5fX2lkX188L2E+L1RJVExFOiMnLCc8YSBocmVmPSJfX1dlYlBhdGhfXy9UaWNrZXQv
RGlzcGxheS5odG1sP2lkPV9faWRfXyI+X19TdWJqZWN0X188L2E+L1RJVExFOlN1YmplY3QnLFF1
ZXVlTmFtZSwgRXh0ZW5kZWRTdGF0dXMsIENyZWF0ZWRSZWxhdGl2ZSwgJzxBIEhSRUY9Il9fV2Vi
UGF0aF9fL1RpY2tldC9EaXNwbGF5Lmh0bWw/QWN0aW9uPVRha2UmaWQ9X19pZF9fIj5fX2xvYyhU
YWtlKV9fPC9hPi9USVRMRTpOQlNQJwAAAAZGb3JtYXQKBERFU0MAAAAFT3JkZXIKB0NyZWF0ZWQA
AAAHT3JkZXJCeQorIE93bmVyID0gJ05vYm9keScgQU5EIFN0YXR1cyA9ICdfX0FjdGl2ZV9fJwAA
AAVRdWVyeQ==
', 'storable', 'RT::System', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.attributes VALUES (6, 'Search - Bookmarked Tickets', 'Bookmarked Tickets', 'BQsDAAAABArKJzxhIGhyZWY9Il9fV2ViUGF0aF9fL1RpY2tldC9EaXNwbGF5Lmh0bWw/aWQ9X19p
ZF9fIj5fX2lkX188L2E+L1RJVExFOiMnLCc8YSBocmVmPSJfX1dlYlBhdGhfXy9UaWNrZXQvRGlz
cGxheS5odG1sP2lkPV9faWRfXyI+X19TdWJqZWN0X188L2E+L1RJVExFOlN1YmplY3QnLFByaW9y
aXR5LCBRdWV1ZU5hbWUsIEV4dGVuZGVkU3RhdHVzLCBCb29rbWFyawAAAAZGb3JtYXQKBERFU0MA
AAAFT3JkZXIKC0xhc3RVcGRhdGVkAAAAB09yZGVyQnkKFWlkID0gJ19fQm9va21hcmtlZF9fJwAA
AAVRdWVyeQ==
', 'storable', 'RT::System', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.attributes VALUES (7, 'ReportsInMenu', 'Content of the Reports menu', 'BQsCAAAABAQDAAAAAwoPcmVzb2x2ZWRieW93bmVyAAAAAmlkCh0vUmVwb3J0cy9SZXNvbHZlZEJ5
T3duZXIuaHRtbAAAAARwYXRoChFSZXNvbHZlZCBieSBvd25lcgAAAAV0aXRsZQQDAAAAAwoTcmVz
b2x2ZWRpbmRhdGVyYW5nZQAAAAJpZAodL1JlcG9ydHMvUmVzb2x2ZWRCeURhdGVzLmh0bWwAAAAE
cGF0aAoWUmVzb2x2ZWQgaW4gZGF0ZSByYW5nZQAAAAV0aXRsZQQDAAAAAwoSY3JlYXRlZGluZGF0
ZXJhbmdlAAAAAmlkChwvUmVwb3J0cy9DcmVhdGVkQnlEYXRlcy5odG1sAAAABHBhdGgKF0NyZWF0
ZWQgaW4gYSBkYXRlIHJhbmdlAAAABXRpdGxlBAMAAAADCgl1c2VyX3RpbWUAAAACaWQKHi9SZXBv
cnRzL1RpbWVXb3JrZWRSZXBvcnQuaHRtbAAAAARwYXRoChBVc2VyIHRpbWUgd29ya2VkAAAABXRp
dGxl
', 'storable', 'RT::System', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.attributes VALUES (9, 'ContentHistory', NULL, 'BQsDAAAAAQUAAAAFUGFuZXM=
', 'storable', 'RT::Attribute', 8, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.attributes VALUES (8, 'Dashboard', 'Homepage', 'BQsDAAAAAQQDAAAAAgQCAAAABAQDAAAABQoYU2F2ZWQgU2VhcmNoOiBNeSBUaWNrZXRzAAAAC2Rl
c2NyaXB0aW9uCIQAAAACaWQKBGJvZHkAAAAEcGFuZQoGc2VhcmNoAAAADHBvcnRsZXRfdHlwZQoM
UlQ6OlN5c3RlbS0xAAAAB3ByaXZhY3kEAwAAAAUKHVNhdmVkIFNlYXJjaDogVW5vd25lZCBUaWNr
ZXRzAAAAC2Rlc2NyaXB0aW9uCIUAAAACaWQKBGJvZHkAAAAEcGFuZQoGc2VhcmNoAAAADHBvcnRs
ZXRfdHlwZQoMUlQ6OlN5c3RlbS0xAAAAB3ByaXZhY3kEAwAAAAUKIFNhdmVkIFNlYXJjaDogQm9v
a21hcmtlZCBUaWNrZXRzAAAAC2Rlc2NyaXB0aW9uCIYAAAACaWQKBGJvZHkAAAAEcGFuZQoGc2Vh
cmNoAAAADHBvcnRsZXRfdHlwZQoMUlQ6OlN5c3RlbS0xAAAAB3ByaXZhY3kEAwAAAAUKC1F1aWNr
Q3JlYXRlAAAACWNvbXBvbmVudAoLUXVpY2tDcmVhdGUAAAALZGVzY3JpcHRpb24KBGJvZHkAAAAE
cGFuZQoVL0VsZW1lbnRzL1F1aWNrQ3JlYXRlAAAABHBhdGgKCWNvbXBvbmVudAAAAAxwb3J0bGV0
X3R5cGUAAAAEYm9keQQCAAAABAQDAAAABQoLTXlSZW1pbmRlcnMAAAAJY29tcG9uZW50CgtNeVJl
bWluZGVycwAAAAtkZXNjcmlwdGlvbgoHc2lkZWJhcgAAAARwYW5lChUvRWxlbWVudHMvTXlSZW1p
bmRlcnMAAAAEcGF0aAoJY29tcG9uZW50AAAADHBvcnRsZXRfdHlwZQQDAAAABQoJUXVldWVMaXN0
AAAACWNvbXBvbmVudAoJUXVldWVMaXN0AAAAC2Rlc2NyaXB0aW9uCgdzaWRlYmFyAAAABHBhbmUK
Ey9FbGVtZW50cy9RdWV1ZUxpc3QAAAAEcGF0aAoJY29tcG9uZW50AAAADHBvcnRsZXRfdHlwZQQD
AAAABQoKRGFzaGJvYXJkcwAAAAljb21wb25lbnQKCkRhc2hib2FyZHMAAAALZGVzY3JpcHRpb24K
B3NpZGViYXIAAAAEcGFuZQoUL0VsZW1lbnRzL0Rhc2hib2FyZHMAAAAEcGF0aAoJY29tcG9uZW50
AAAADHBvcnRsZXRfdHlwZQQDAAAABQoPUmVmcmVzaEhvbWVwYWdlAAAACWNvbXBvbmVudAoPUmVm
cmVzaEhvbWVwYWdlAAAAC2Rlc2NyaXB0aW9uCgdzaWRlYmFyAAAABHBhbmUKGS9FbGVtZW50cy9S
ZWZyZXNoSG9tZXBhZ2UAAAAEcGF0aAoJY29tcG9uZW50AAAADHBvcnRsZXRfdHlwZQAAAAdzaWRl
YmFyAAAABVBhbmVz
', 'storable', 'RT::System', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.attributes VALUES (10, 'ContentHistory', NULL, 'BQsDAAAAAQQDAAAAAgQCAAAABAQDAAAABQoYU2F2ZWQgU2VhcmNoOiBNeSBUaWNrZXRzAAAAC2Rl
c2NyaXB0aW9uCIQAAAACaWQKBGJvZHkAAAAEcGFuZQoGc2VhcmNoAAAADHBvcnRsZXRfdHlwZQoM
UlQ6OlN5c3RlbS0xAAAAB3ByaXZhY3kEAwAAAAUKHVNhdmVkIFNlYXJjaDogVW5vd25lZCBUaWNr
ZXRzAAAAC2Rlc2NyaXB0aW9uCIUAAAACaWQKBGJvZHkAAAAEcGFuZQoGc2VhcmNoAAAADHBvcnRs
ZXRfdHlwZQoMUlQ6OlN5c3RlbS0xAAAAB3ByaXZhY3kEAwAAAAUKIFNhdmVkIFNlYXJjaDogQm9v
a21hcmtlZCBUaWNrZXRzAAAAC2Rlc2NyaXB0aW9uCIYAAAACaWQKBGJvZHkAAAAEcGFuZQoGc2Vh
cmNoAAAADHBvcnRsZXRfdHlwZQoMUlQ6OlN5c3RlbS0xAAAAB3ByaXZhY3kEAwAAAAUKC1F1aWNr
Q3JlYXRlAAAACWNvbXBvbmVudAoLUXVpY2tDcmVhdGUAAAALZGVzY3JpcHRpb24KBGJvZHkAAAAE
cGFuZQoVL0VsZW1lbnRzL1F1aWNrQ3JlYXRlAAAABHBhdGgKCWNvbXBvbmVudAAAAAxwb3J0bGV0
X3R5cGUAAAAEYm9keQQCAAAABAQDAAAABQoLTXlSZW1pbmRlcnMAAAAJY29tcG9uZW50CgtNeVJl
bWluZGVycwAAAAtkZXNjcmlwdGlvbgoHc2lkZWJhcgAAAARwYW5lChUvRWxlbWVudHMvTXlSZW1p
bmRlcnMAAAAEcGF0aAoJY29tcG9uZW50AAAADHBvcnRsZXRfdHlwZQQDAAAABQoJUXVldWVMaXN0
AAAACWNvbXBvbmVudAoJUXVldWVMaXN0AAAAC2Rlc2NyaXB0aW9uCgdzaWRlYmFyAAAABHBhbmUK
Ey9FbGVtZW50cy9RdWV1ZUxpc3QAAAAEcGF0aAoJY29tcG9uZW50AAAADHBvcnRsZXRfdHlwZQQD
AAAABQoKRGFzaGJvYXJkcwAAAAljb21wb25lbnQKCkRhc2hib2FyZHMAAAALZGVzY3JpcHRpb24K
B3NpZGViYXIAAAAEcGFuZQoUL0VsZW1lbnRzL0Rhc2hib2FyZHMAAAAEcGF0aAoJY29tcG9uZW50
AAAADHBvcnRsZXRfdHlwZQQDAAAABQoPUmVmcmVzaEhvbWVwYWdlAAAACWNvbXBvbmVudAoPUmVm
cmVzaEhvbWVwYWdlAAAAC2Rlc2NyaXB0aW9uCgdzaWRlYmFyAAAABHBhbmUKGS9FbGVtZW50cy9S
ZWZyZXNoSG9tZXBhZ2UAAAAEcGF0aAoJY29tcG9uZW50AAAADHBvcnRsZXRfdHlwZQAAAAdzaWRl
YmFyAAAABVBhbmVz
', 'storable', 'RT::Attribute', 8, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.attributes VALUES (11, 'DefaultDashboard', 'Default Dashboard', '8', '', 'RT::System', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.attributes VALUES (17, 'Pref-RT::System-1', NULL, 'BQsDAAAAAQoTSW5kaXZpZHVhbCBtZXNzYWdlcwAAAA5FbWFpbEZyZXF1ZW5jeQ==
', 'storable', 'RT::User', 7344, 7344, '2027-01-02 04:54:09', 7344, '2027-01-02 04:54:09');
INSERT INTO public.attributes VALUES (2, 'QueueCacheNeedsUpdate', '0', '1798865648', '', 'RT::System', 1, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:08');
INSERT INTO public.attributes VALUES (1, 'UpgradeHistory', '0', 'BQsDAAAAAQQCAAAAAgQDAAAACAoGaW5zZXJ0AAAABmFjdGlvbgEAAJzzIyBJbml0aWFsIGRhdGEg
Zm9yIGEgZnJlc2ggUlQgaW5zdGFsbGF0aW9uLgoKQFVzZXJzID0gKAogICAgeyAgTmFtZSAgICAg
ICAgICAgICA9PiAncm9vdCcsCiAgICAgICBHZWNvcyAgICAgICAgICAgID0+ICdyb290JywKICAg
ICAgIFJlYWxOYW1lICAgICAgICAgPT4gJ0Vub2NoIFJvb3QnLAogICAgICAgUGFzc3dvcmQgICAg
ICAgICA9PiAncGFzc3dvcmQnLAogICAgICAgRW1haWxBZGRyZXNzICAgICA9PiAicm9vdFxAbG9j
YWxob3N0IiwKICAgICAgIENvbW1lbnRzICAgICAgICAgPT4gJ1N1cGVyVXNlcicsCiAgICAgICBQ
cml2aWxlZ2VkICAgICAgID0+ICcxJywKICAgICAgIFNraXBDYW5vbmljYWxpemUgPT4gJzEnLAog
ICAgfSwKKTsKCkBHcm91cHMgPSAoCik7CgpAUXVldWVzID0gKHsgTmFtZSAgICAgICAgICAgICAg
PT4gJ0dlbmVyYWwnLAogICAgICAgICAgICAgRGVzY3JpcHRpb24gICAgICAgPT4gJ1RoZSBkZWZh
dWx0IHF1ZXVlJywKICAgICAgICAgICAgIENvcnJlc3BvbmRBZGRyZXNzID0+ICIiLAogICAgICAg
ICAgICAgQ29tbWVudEFkZHJlc3MgICAgPT4gIiIsIH0sCiAgICAgICAgICAgeyBOYW1lICAgICAg
ICA9PiAnX19fQXBwcm92YWxzJywKICAgICAgICAgICAgIExpZmVjeWNsZSAgID0+ICdhcHByb3Zh
bHMnLAogICAgICAgICAgICAgRGVzY3JpcHRpb24gPT4gJ0Egc3lzdGVtLWludGVybmFsIHF1ZXVl
IGZvciB0aGUgYXBwcm92YWxzIHN5c3RlbScsCiAgICAgICAgICAgICBEaXNhYmxlZCAgICA9PiAy
LCB9ICk7CgpAQ2F0YWxvZ3MgPSAoewogICAgTmFtZSAgICAgICAgPT4gIkdlbmVyYWwgYXNzZXRz
IiwgICAgICAjIGxvYwogICAgRGVzY3JpcHRpb24gPT4gIlRoZSBkZWZhdWx0IGNhdGFsb2ciLCAj
IGxvYwp9KTsKCkBTY3JpcEFjdGlvbnMgPSAoCgogICAgeyAgTmFtZSAgICAgICAgPT4gJ0F1dG9y
ZXBseSBUbyBSZXF1ZXN0b3JzJywgICAgIyBsb2MKICAgICAgIERlc2NyaXB0aW9uID0+CidBbHdh
eXMgc2VuZHMgYSBtZXNzYWdlIHRvIHRoZSByZXF1ZXN0b3JzIGluZGVwZW5kZW50IG9mIG1lc3Nh
Z2Ugc2VuZGVyJyAsICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAj
IGxvYwogICAgICAgRXhlY01vZHVsZSA9PiAnQXV0b3JlcGx5JywKICAgICAgIEFyZ3VtZW50ICAg
PT4gJ1JlcXVlc3RvcicgfSwKICAgIHsgTmFtZSAgICAgICAgPT4gJ05vdGlmeSBSZXF1ZXN0b3Jz
JywgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgIERlc2NyaXB0aW9uID0+ICdTZW5kcyBh
IG1lc3NhZ2UgdG8gdGhlIHJlcXVlc3RvcnMnLCAgICAjIGxvYwogICAgICBFeGVjTW9kdWxlICA9
PiAnTm90aWZ5JywKICAgICAgQXJndW1lbnQgICAgPT4gJ1JlcXVlc3RvcicgfSwKICAgIHsgTmFt
ZSAgICAgICAgPT4gJ05vdGlmeSBPd25lciBhcyBDb21tZW50JywgICAgICAgICAgICAgICMgbG9j
CiAgICAgIERlc2NyaXB0aW9uID0+ICdTZW5kcyBtYWlsIHRvIHRoZSBvd25lcicsICAgICAgICAg
ICAgICAjIGxvYwogICAgICBFeGVjTW9kdWxlICA9PiAnTm90aWZ5QXNDb21tZW50JywKICAgICAg
QXJndW1lbnQgICAgPT4gJ093bmVyJyB9LAogICAgeyBOYW1lICAgICAgICA9PiAnTm90aWZ5IE93
bmVyJywgICAgICAgICAgICAgICAgICAgICAgICAgIyBsb2MKICAgICAgRGVzY3JpcHRpb24gPT4g
J1NlbmRzIG1haWwgdG8gdGhlIG93bmVyJywgICAgICAgICAgICAgICMgbG9jCiAgICAgIEV4ZWNN
b2R1bGUgID0+ICdOb3RpZnknLAogICAgICBBcmd1bWVudCAgICA9PiAnT3duZXInIH0sCiAgICB7
IE5hbWUgICAgICAgID0+ICdOb3RpZnkgQ2NzIGFzIENvbW1lbnQnLCAgICAgICAgICAgICAgIyBs
b2MKICAgICAgRGVzY3JpcHRpb24gPT4gJ1NlbmRzIG1haWwgdG8gdGhlIENjcyBhcyBhIGNvbW1l
bnQnLCAjIGxvYwogICAgICBFeGVjTW9kdWxlICA9PiAnTm90aWZ5QXNDb21tZW50JywKICAgICAg
QXJndW1lbnQgICAgPT4gJ0NjJyB9LAogICAgeyBOYW1lICAgICAgICA9PiAnTm90aWZ5IENjcycs
ICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAjIGxvYwogICAgICBEZXNjcmlwdGlv
biA9PiAnU2VuZHMgbWFpbCB0byB0aGUgQ2NzJywgICAgICAgICAgICAgICAgICAgICAgICAjIGxv
YwogICAgICBFeGVjTW9kdWxlICA9PiAnTm90aWZ5JywKICAgICAgQXJndW1lbnQgICAgPT4gJ0Nj
JyB9LAogICAgeyBOYW1lICAgICAgICA9PiAnTm90aWZ5IEFkbWluQ2NzIGFzIENvbW1lbnQnLCAg
ICAgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgIERlc2NyaXB0aW9uID0+ICdTZW5kcyBt
YWlsIHRvIHRoZSBhZG1pbmlzdHJhdGl2ZSBDY3MgYXMgYSBjb21tZW50JywgIyBsb2MKICAgICAg
RXhlY01vZHVsZSAgPT4gJ05vdGlmeUFzQ29tbWVudCcsCiAgICAgIEFyZ3VtZW50ICAgID0+ICdB
ZG1pbkNjJyB9LAogICAgeyBOYW1lICAgICAgICA9PiAnTm90aWZ5IEFkbWluQ2NzJywgICAgICAg
ICAgICAgICAgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgIERlc2NyaXB0aW9uID0+ICdT
ZW5kcyBtYWlsIHRvIHRoZSBhZG1pbmlzdHJhdGl2ZSBDY3MnLCAgICAgICAgICAgICAgIyBsb2MK
ICAgICAgRXhlY01vZHVsZSAgPT4gJ05vdGlmeScsCiAgICAgIEFyZ3VtZW50ICAgID0+ICdBZG1p
bkNjJyB9LAogICAgeyBOYW1lICAgICAgICA9PiAnTm90aWZ5IE93bmVyIGFuZCBBZG1pbkNjcycs
ICAgICAgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgIERlc2NyaXB0aW9uID0+ICdTZW5k
cyBtYWlsIHRvIHRoZSBPd25lciBhbmQgYWRtaW5pc3RyYXRpdmUgQ2NzJywgICAgIyBsb2MKICAg
ICAgRXhlY01vZHVsZSAgPT4gJ05vdGlmeScsCiAgICAgIEFyZ3VtZW50ICAgID0+ICdPd25lcixB
ZG1pbkNjJyB9LAogICAgeyBOYW1lICAgICAgICA9PiAnTm90aWZ5IE93bmVyIG9yIEFkbWluQ2Nz
JywgICAgICAgICAgICAgICAgICAgICAgICAgIyBsb2MKICAgICAgRGVzY3JpcHRpb24gPT4gJ1Nl
bmRzIG1haWwgdG8gdGhlIE93bmVyIGlmIHNldCwgb3RoZXJ3aXNlIGFkbWluaXN0cmF0aXZlIENj
cycsICAgICMgbG9jCiAgICAgIEV4ZWNNb2R1bGUgID0+ICdOb3RpZnlPd25lck9yQWRtaW5DYycs
CiAgICB9LAogICAgeyBOYW1lICAgICAgICA9PiAnTm90aWZ5IFJlcXVlc3RvcnMgYW5kIENjcyBh
cyBDb21tZW50JywgICAgICAgICAgICAgICMgbG9jCiAgICAgIERlc2NyaXB0aW9uID0+ICdTZW5k
IG1haWwgdG8gcmVxdWVzdG9ycyBhbmQgQ2NzIGFzIGEgY29tbWVudCcsICAgICAgIyBsb2MKICAg
ICAgRXhlY01vZHVsZSAgPT4gJ05vdGlmeUFzQ29tbWVudCcsCiAgICAgIEFyZ3VtZW50ICAgID0+
ICdSZXF1ZXN0b3IsQ2MnIH0sCgogICAgeyBOYW1lICAgICAgICA9PiAnTm90aWZ5IFJlcXVlc3Rv
cnMgYW5kIENjcycsICAgICAgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgIERlc2NyaXB0
aW9uID0+ICdTZW5kIG1haWwgdG8gcmVxdWVzdG9ycyBhbmQgQ2NzJywgICAgICAgICAgICAgICAg
ICAgIyBsb2MKICAgICAgRXhlY01vZHVsZSAgPT4gJ05vdGlmeScsCiAgICAgIEFyZ3VtZW50ICAg
ID0+ICdSZXF1ZXN0b3IsQ2MnIH0sCgogICAgeyBOYW1lICAgICAgICA9PiAnTm90aWZ5IE93bmVy
LCBSZXF1ZXN0b3JzLCBDY3MgYW5kIEFkbWluQ2NzIGFzIENvbW1lbnQnLCAgICAjIGxvYwogICAg
ICBEZXNjcmlwdGlvbiA9PiAnU2VuZCBtYWlsIHRvIG93bmVyIGFuZCBhbGwgd2F0Y2hlcnMgYXMg
YSAiY29tbWVudCInLCAgICAgICAgICAjIGxvYwogICAgICBFeGVjTW9kdWxlICA9PiAnTm90aWZ5
QXNDb21tZW50JywKICAgICAgQXJndW1lbnQgICAgPT4gJ0FsbCcgfSwKICAgIHsgTmFtZSAgICAg
ICAgPT4gJ05vdGlmeSBPd25lciwgUmVxdWVzdG9ycywgQ2NzIGFuZCBBZG1pbkNjcycsICAgICAg
ICAgICAgICAgIyBsb2MKICAgICAgRGVzY3JpcHRpb24gPT4gJ1NlbmQgbWFpbCB0byBvd25lciBh
bmQgYWxsIHdhdGNoZXJzJywgICAgICAgICAgICAgICAgICAgICAgICAgIyBsb2MKICAgICAgRXhl
Y01vZHVsZSAgPT4gJ05vdGlmeScsCiAgICAgIEFyZ3VtZW50ICAgID0+ICdBbGwnIH0sCiAgICB7
IE5hbWUgICAgICAgID0+ICdOb3RpZnkgT3RoZXIgUmVjaXBpZW50cyBhcyBDb21tZW50JywgICAg
ICAgICAgICAgICAgIyBsb2MKICAgICAgRGVzY3JpcHRpb24gPT4gJ1NlbmRzIG1haWwgdG8gZXhw
bGljaXRseSBsaXN0ZWQgQ2NzIGFuZCBCY2NzJywgICAgICAjIGxvYwogICAgICBFeGVjTW9kdWxl
ICA9PiAnTm90aWZ5QXNDb21tZW50JywKICAgICAgQXJndW1lbnQgICAgPT4gJ090aGVyUmVjaXBp
ZW50cycgfSwKICAgIHsgTmFtZSAgICAgICAgPT4gJ05vdGlmeSBPdGhlciBSZWNpcGllbnRzJywg
ICAgICAgICAgICAgICAgICAgICAgICAgICAjIGxvYwogICAgICBEZXNjcmlwdGlvbiA9PiAnU2Vu
ZHMgbWFpbCB0byBleHBsaWNpdGx5IGxpc3RlZCBDY3MgYW5kIEJjY3MnLCAgICAgICMgbG9jCiAg
ICAgIEV4ZWNNb2R1bGUgID0+ICdOb3RpZnknLAogICAgICBBcmd1bWVudCAgICA9PiAnT3RoZXJS
ZWNpcGllbnRzJyB9LAogICAgeyBOYW1lICAgICAgICA9PiAnVXNlciBEZWZpbmVkJywgICAgICAg
ICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgIERlc2NyaXB0aW9uID0+
ICdQZXJmb3JtIGEgdXNlci1kZWZpbmVkIGFjdGlvbicsICAgICAgICAgICAgICAgICAgICAgIyBs
b2MKICAgICAgRXhlY01vZHVsZSAgPT4gJ1VzZXJEZWZpbmVkJywgfSwKICAgIHsgIE5hbWUgICAg
ICAgID0+ICdDcmVhdGUgVGlja2V0cycsICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAg
ICAgIyBsb2MKICAgICAgIERlc2NyaXB0aW9uID0+CiAgICAgICAgICdDcmVhdGUgbmV3IHRpY2tl
dHMgYmFzZWQgb24gdGhpcyBzY3JpcFwncyB0ZW1wbGF0ZScsICAgICAgICAgICAgICMgbG9jCiAg
ICAgICBFeGVjTW9kdWxlID0+ICdDcmVhdGVUaWNrZXRzJywgfSwKICAgIHsgTmFtZSAgICAgICAg
PT4gJ09wZW4gVGlja2V0cycsICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAj
IGxvYwogICAgICBEZXNjcmlwdGlvbiA9PiAnT3BlbiB0aWNrZXRzIG9uIGNvcnJlc3BvbmRlbmNl
JywgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgIEV4ZWNNb2R1bGUgID0+ICdBdXRvT3Bl
bicgfSwKICAgIHsgTmFtZSAgICAgICAgPT4gJ09wZW4gSW5hY3RpdmUgVGlja2V0cycsICAgICAg
ICAgICAgICAgICAgICAgICAgICAgICAjIGxvYwogICAgICBEZXNjcmlwdGlvbiA9PiAnT3BlbiBp
bmFjdGl2ZSB0aWNrZXRzJywgICAgICAgICAgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAg
IEV4ZWNNb2R1bGUgID0+ICdBdXRvT3BlbkluYWN0aXZlJyB9LAogICAgeyBOYW1lICAgICAgICA9
PiAnRXh0cmFjdCBTdWJqZWN0IFRhZycsICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICMg
bG9jCiAgICAgIERlc2NyaXB0aW9uID0+ICdFeHRyYWN0IHRhZ3MgZnJvbSBhIFRyYW5zYWN0aW9u
XCdzIHN1YmplY3QgYW5kIGFkZCB0aGVtIHRvIHRoZSBUaWNrZXRcJ3Mgc3ViamVjdC4nLCAjIGxv
YwogICAgICBFeGVjTW9kdWxlICA9PiAnRXh0cmFjdFN1YmplY3RUYWcnIH0sCiAgICB7IE5hbWUg
ICAgICAgID0+ICdTZW5kIEZvcndhcmQnLCAgICAgICAgICAgICAgICAgIyBsb2MKICAgICAgRGVz
Y3JpcHRpb24gPT4gJ1NlbmQgZm9yd2FyZGVkIG1lc3NhZ2UnLCAgICAgICAjIGxvYwogICAgICBF
eGVjTW9kdWxlICA9PiAnU2VuZEZvcndhcmQnLCB9LAogICAgeyAgTmFtZSAgICAgICAgPT4gJ1Nl
dCBzdGFydHMgZGF0ZSBhY2NvcmRpbmcgdG8gU0xBJywgIyBsb2MKICAgICAgIERlc2NyaXB0aW9u
ID0+ICdTZXQgdGhlIHN0YXJ0cyBkYXRlIGFjY29yZGluZyB0byBhbiBhZ3JlZW1lbnQnICwgIyBs
b2MKICAgICAgIEV4ZWNNb2R1bGUgID0+ICdTTEFfU2V0U3RhcnRzJywKICAgIH0sCiAgICB7ICBO
YW1lICAgICAgICA9PiAnU2V0IGR1ZSBkYXRlIGFjY29yZGluZyB0byBTTEEnLCAjIGxvYwogICAg
ICAgRGVzY3JpcHRpb24gPT4gJ1NldCB0aGUgZHVlIGRhdGUgYWNjb3JkaW5nIHRvIGFuIGFncmVl
bWVudCcgLCAjIGxvYwogICAgICAgRXhlY01vZHVsZSAgPT4gJ1NMQV9TZXREdWUnLAogICAgfSwK
KTsKCkBTY3JpcENvbmRpdGlvbnMgPSAoCiAgICB7IE5hbWUgICAgICAgICAgICAgICAgID0+ICdP
biBDcmVhdGUnLCAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIyBsb2MKICAgICAgRGVz
Y3JpcHRpb24gICAgICAgICAgPT4gJ1doZW4gYSB0aWNrZXQgaXMgY3JlYXRlZCcsICAgICAgICAg
ICAgICAgICAjIGxvYwogICAgICBBcHBsaWNhYmxlVHJhbnNUeXBlcyA9PiAnQ3JlYXRlJywKICAg
ICAgRXhlY01vZHVsZSAgICAgICAgICAgPT4gJ0FueVRyYW5zYWN0aW9uJywgfSwKCiAgICB7CiAg
ICAgICAgTmFtZSAgICAgICAgICAgICAgICAgPT4gJ09uIENyZWF0ZSBWaWEgRW1haWwnLAogICAg
ICAgIERlc2NyaXB0aW9uICAgICAgICAgID0+ICdXaGVuIGEgdGlja2V0IGlzIGNyZWF0ZWQgdmlh
IEVtYWlsJywKICAgICAgICBBcHBsaWNhYmxlVHJhbnNUeXBlcyA9PiAnQ3JlYXRlJywKICAgICAg
ICBBcmd1bWVudCAgICAgICAgICAgICA9PiAnRW1haWwnLAogICAgICAgIEV4ZWNNb2R1bGUgICAg
ICAgICAgID0+ICdWaWFJbnRlcmZhY2UnLCB9LAogICAgewogICAgICAgIE5hbWUgICAgICAgICAg
ICAgICAgID0+ICdPbiBDcmVhdGUgVmlhIFdlYicsCiAgICAgICAgRGVzY3JpcHRpb24gICAgICAg
ICAgPT4gJ1doZW4gYSB0aWNrZXQgaXMgY3JlYXRlZCB2aWEgV2ViJywKICAgICAgICBBcHBsaWNh
YmxlVHJhbnNUeXBlcyA9PiAnQ3JlYXRlJywKICAgICAgICBBcmd1bWVudCAgICAgICAgICAgICA9
PiAnV2ViLE1vYmlsZScsCiAgICAgICAgRXhlY01vZHVsZSAgICAgICAgICAgPT4gJ1ZpYUludGVy
ZmFjZScsIH0sCgogICAgeyBOYW1lICAgICAgICAgICAgICAgICA9PiAnT24gVHJhbnNhY3Rpb24n
LCAgICAgICAgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgIERlc2NyaXB0aW9uICAgICAg
ICAgID0+ICdXaGVuIGFueXRoaW5nIGhhcHBlbnMnLCAgICAgICAgICAgICAgICAgICAgIyBsb2MK
ICAgICAgQXBwbGljYWJsZVRyYW5zVHlwZXMgPT4gJ0FueScsCiAgICAgIEV4ZWNNb2R1bGUgICAg
ICAgICAgID0+ICdBbnlUcmFuc2FjdGlvbicsIH0sCiAgICB7CgogICAgICBOYW1lICAgICAgICAg
ICAgICAgICA9PiAnT24gQ29ycmVzcG9uZCcsICAgICAgICAgICAgICAgICAgICAgICAgICAgICAj
IGxvYwogICAgICBEZXNjcmlwdGlvbiAgICAgICAgICA9PiAnV2hlbmV2ZXIgY29ycmVzcG9uZGVu
Y2UgY29tZXMgaW4nLCAgICAgICAgICAjIGxvYwogICAgICBBcHBsaWNhYmxlVHJhbnNUeXBlcyA9
PiAnQ29ycmVzcG9uZCcsCiAgICAgIEV4ZWNNb2R1bGUgICAgICAgICAgID0+ICdBbnlUcmFuc2Fj
dGlvbicsIH0sCgogICAgewoKICAgICAgTmFtZSAgICAgICAgICAgICAgICAgPT4gJ09uIEZvcndh
cmQnLCAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIyBsb2MKICAgICAgRGVzY3JpcHRp
b24gICAgICAgICAgPT4gJ1doZW5ldmVyIGEgdGlja2V0IG9yIHRyYW5zYWN0aW9uIGlzIGZvcndh
cmRlZCcsICMgbG9jCiAgICAgIEFwcGxpY2FibGVUcmFuc1R5cGVzID0+ICdGb3J3YXJkIFRyYW5z
YWN0aW9uLEZvcndhcmQgVGlja2V0JywKICAgICAgRXhlY01vZHVsZSAgICAgICAgICAgPT4gJ0Fu
eVRyYW5zYWN0aW9uJywgfSwKCiAgICB7CgogICAgICBOYW1lICAgICAgICAgICAgICAgICA9PiAn
T24gRm9yd2FyZCBUaWNrZXQnLCAgICAgICAgICAgICAgICAgICAgICAgICAjIGxvYwogICAgICBE
ZXNjcmlwdGlvbiAgICAgICAgICA9PiAnV2hlbmV2ZXIgYSB0aWNrZXQgaXMgZm9yd2FyZGVkJywg
ICAgICAgICAgICAjIGxvYwogICAgICBBcHBsaWNhYmxlVHJhbnNUeXBlcyA9PiAnRm9yd2FyZCBU
aWNrZXQnLAogICAgICBFeGVjTW9kdWxlICAgICAgICAgICA9PiAnQW55VHJhbnNhY3Rpb24nLCB9
LAoKICAgIHsKCiAgICAgIE5hbWUgICAgICAgICAgICAgICAgID0+ICdPbiBGb3J3YXJkIFRyYW5z
YWN0aW9uJywgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgIERlc2NyaXB0aW9uICAgICAg
ICAgID0+ICdXaGVuZXZlciBhIHRyYW5zYWN0aW9uIGlzIGZvcndhcmRlZCcsICAgICAgICMgbG9j
CiAgICAgIEFwcGxpY2FibGVUcmFuc1R5cGVzID0+ICdGb3J3YXJkIFRyYW5zYWN0aW9uJywKICAg
ICAgRXhlY01vZHVsZSAgICAgICAgICAgPT4gJ0FueVRyYW5zYWN0aW9uJywgfSwKCiAgICB7Cgog
ICAgICBOYW1lICAgICAgICAgICAgICAgICA9PiAnT24gQ29tbWVudCcsICAgICAgICAgICAgICAg
ICAgICAgICAgICAgICAgICAjIGxvYwogICAgICBEZXNjcmlwdGlvbiAgICAgICAgICA9PiAnV2hl
bmV2ZXIgY29tbWVudHMgY29tZSBpbicsICAgICAgICAgICAgICAgICAjIGxvYwogICAgICBBcHBs
aWNhYmxlVHJhbnNUeXBlcyA9PiAnQ29tbWVudCcsCiAgICAgIEV4ZWNNb2R1bGUgICAgICAgICAg
ID0+ICdBbnlUcmFuc2FjdGlvbicgfSwKICAgIHsKCiAgICAgIE5hbWUgICAgICAgICAgICAgICAg
ID0+ICdPbiBTdGF0dXMgQ2hhbmdlJywgICAgICAgICAgICAgICAgICAgICAgICAgICMgbG9jCiAg
ICAgIERlc2NyaXB0aW9uICAgICAgICAgID0+ICdXaGVuZXZlciBhIHRpY2tldFwncyBzdGF0dXMg
Y2hhbmdlcycsICAgICAgICMgbG9jCiAgICAgIEFwcGxpY2FibGVUcmFuc1R5cGVzID0+ICdTdGF0
dXMnLAogICAgICBFeGVjTW9kdWxlICAgICAgICAgICA9PiAnQW55VHJhbnNhY3Rpb24nLAoKICAg
IH0sCiAgICB7CgogICAgICBOYW1lICAgICAgICAgICAgICAgICA9PiAnT24gUHJpb3JpdHkgQ2hh
bmdlJywgICAgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgIERlc2NyaXB0aW9uICAgICAg
ICAgID0+ICdXaGVuZXZlciBhIHRpY2tldFwncyBwcmlvcml0eSBjaGFuZ2VzJywgICAgIyBsb2MK
ICAgICAgQXBwbGljYWJsZVRyYW5zVHlwZXMgPT4gJ1NldCcsCiAgICAgIEV4ZWNNb2R1bGUgICAg
ICAgICAgID0+ICdQcmlvcml0eUNoYW5nZScsCiAgICB9LAogICAgewoKICAgICAgTmFtZSAgICAg
ICAgICAgICAgICAgPT4gJ09uIE93bmVyIENoYW5nZScsICAgICAgICAgICAgICAgICAgICAgICAg
ICAgIyBsb2MKICAgICAgRGVzY3JpcHRpb24gICAgICAgICAgPT4gJ1doZW5ldmVyIGEgdGlja2V0
XCdzIG93bmVyIGNoYW5nZXMnLCAgICAgICAgIyBsb2MKICAgICAgQXBwbGljYWJsZVRyYW5zVHlw
ZXMgPT4gJ0FueScsCiAgICAgIEV4ZWNNb2R1bGUgICAgICAgICAgID0+ICdPd25lckNoYW5nZScs
CgogICAgfSwKICAgIHsKCiAgICAgIE5hbWUgICAgICAgICAgICAgICAgID0+ICdPbiBRdWV1ZSBD
aGFuZ2UnLCAgICAgICAgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgIERlc2NyaXB0aW9u
ICAgICAgICAgID0+ICdXaGVuZXZlciBhIHRpY2tldFwncyBxdWV1ZSBjaGFuZ2VzJywgICAgICAg
ICMgbG9jCiAgICAgIEFwcGxpY2FibGVUcmFuc1R5cGVzID0+ICdTZXQnLAogICAgICBFeGVjTW9k
dWxlICAgICAgICAgICA9PiAnUXVldWVDaGFuZ2UnLAoKICAgIH0sCiAgICB7ICBOYW1lICAgICAg
ICAgICAgICAgICA9PiAnT24gUmVzb2x2ZScsICAgICAgICAgICAgICAgICAgICAgICAgICAgICAg
ICMgbG9jCiAgICAgICBEZXNjcmlwdGlvbiAgICAgICAgICA9PiAnV2hlbmV2ZXIgYSB0aWNrZXQg
aXMgcmVzb2x2ZWQnLCAgICAgICAgICAgICMgbG9jCiAgICAgICBBcHBsaWNhYmxlVHJhbnNUeXBl
cyA9PiAnU3RhdHVzJywKICAgICAgIEV4ZWNNb2R1bGUgICAgICAgICAgID0+ICdTdGF0dXNDaGFu
Z2UnLAogICAgICAgQXJndW1lbnQgICAgICAgICAgICAgPT4gJ3Jlc29sdmVkJwoKICAgIH0sCiAg
ICB7ICBOYW1lICAgICAgICAgICAgICAgICA9PiAnT24gUmVqZWN0JywgICAgICAgICAgICAgICAg
ICAgICAgICAgICAgICAgICMgbG9jCiAgICAgICBEZXNjcmlwdGlvbiAgICAgICAgICA9PiAnV2hl
bmV2ZXIgYSB0aWNrZXQgaXMgcmVqZWN0ZWQnLCAgICAgICAgICAgICMgbG9jCiAgICAgICBBcHBs
aWNhYmxlVHJhbnNUeXBlcyA9PiAnU3RhdHVzJywKICAgICAgIEV4ZWNNb2R1bGUgICAgICAgICAg
ID0+ICdTdGF0dXNDaGFuZ2UnLAogICAgICAgQXJndW1lbnQgICAgICAgICAgICAgPT4gJ3JlamVj
dGVkJwoKICAgIH0sCiAgICB7ICBOYW1lICAgICAgICAgICAgICAgICA9PiAnVXNlciBEZWZpbmVk
JywgICAgICAgICAgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgICBEZXNjcmlwdGlvbiAg
ICAgICAgICA9PiAnV2hlbmV2ZXIgYSB1c2VyLWRlZmluZWQgY29uZGl0aW9uIG9jY3VycycsICMg
bG9jCiAgICAgICBBcHBsaWNhYmxlVHJhbnNUeXBlcyA9PiAnQW55JywKICAgICAgIEV4ZWNNb2R1
bGUgICAgICAgICAgID0+ICdVc2VyRGVmaW5lZCcKCiAgICB9LAoKICAgIHsgIE5hbWUgICAgICAg
ICAgICAgICAgID0+ICdPbiBDbG9zZScsICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAg
IyBsb2MKICAgICAgIERlc2NyaXB0aW9uICAgICAgICAgID0+ICdXaGVuZXZlciBhIHRpY2tldCBp
cyBjbG9zZWQnLCAjIGxvYwogICAgICAgQXBwbGljYWJsZVRyYW5zVHlwZXMgPT4gJ1N0YXR1cyxT
ZXQnLAogICAgICAgRXhlY01vZHVsZSAgICAgICAgICAgPT4gJ0Nsb3NlVGlja2V0JywKICAgIH0s
CiAgICB7ICBOYW1lICAgICAgICAgICAgICAgICA9PiAnT24gUmVvcGVuJywgICAgICAgICAgICAg
ICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgICBEZXNjcmlwdGlvbiAgICAgICAgICA9PiAn
V2hlbmV2ZXIgYSB0aWNrZXQgaXMgcmVvcGVuZWQnLCAjIGxvYwogICAgICAgQXBwbGljYWJsZVRy
YW5zVHlwZXMgPT4gJ1N0YXR1cyxTZXQnLAogICAgICAgRXhlY01vZHVsZSAgICAgICAgICAgPT4g
J1Jlb3BlblRpY2tldCcsCiAgICB9LAogICAgeyAgTmFtZSAgICAgICAgPT4gJ1JlcXVpcmUgU3Rh
cnRzIHNldCBhY2NvcmRpbmcgdG8gU0xBJywgIyBsb2MKICAgICAgIERlc2NyaXB0aW9uID0+ICdE
ZXRlY3QgYSBzaXR1YXRpb24gd2hlbiB3ZSBzaG91bGQgc2V0IFN0YXJ0cyBkYXRlJyAsICMgbG9j
CiAgICAgICBBcHBsaWNhYmxlVHJhbnNUeXBlcyA9PiAnQ3JlYXRlLFNldCcsCiAgICAgICBFeGVj
TW9kdWxlID0+ICdTTEFfUmVxdWlyZVN0YXJ0c1NldCcsCiAgICB9LAogICAgeyAgTmFtZSAgICAg
ICAgPT4gJ1JlcXVpcmUgRHVlIHNldCBhY2NvcmRpbmcgdG8gU0xBJywgIyBsb2MKICAgICAgIERl
c2NyaXB0aW9uID0+ICdEZXRlY3QgYSBzaXR1YXRpb24gd2hlbiB3ZSBzaG91bGQgc2V0IER1ZSBk
YXRlJyAsICMgbG9jCiAgICAgICBBcHBsaWNhYmxlVHJhbnNUeXBlcyA9PiAnQ3JlYXRlLENvcnJl
c3BvbmQsU2V0LFN0YXR1cycsCiAgICAgICBFeGVjTW9kdWxlID0+ICdTTEFfUmVxdWlyZUR1ZVNl
dCcsCiAgICB9LAogICAgewogICAgICAgTmFtZSAgICAgICAgICAgICAgICAgPT4gJ09uIFRpbWVX
b3JrZWQgQ2hhbmdlJywgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgICBEZXNjcmlwdGlv
biAgICAgICAgICA9PiAnV2hlbiBUaW1lV29ya2VkIENoYW5nZScsICAgICAgICAgICAgICAgICAg
IyBsb2MKICAgICAgIEFwcGxpY2FibGVUcmFuc1R5cGVzID0+ICdBbnknLAogICAgICAgRXhlY01v
ZHVsZSAgICAgICAgICAgPT4gJ1RpbWVXb3JrZWRDaGFuZ2UnLAogICAgfSwKCik7CgpAVGVtcGxh
dGVzID0gKAogICAgeyBRdWV1ZSAgICAgICA9PiAnMCcsCiAgICAgIE5hbWUgICAgICAgID0+ICdC
bGFuaycsICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIyBsb2MK
ICAgICAgRGVzY3JpcHRpb24gPT4gJ0EgYmxhbmsgdGVtcGxhdGUnLCAgICAgICAgICAgICAgICAg
ICAgICAgICAgICAgICAgICAjIGxvYwogICAgICBDb250ZW50ICAgICA9PiAnJywgfSwKICAgIHsg
IFF1ZXVlICAgICAgID0+ICcwJywKICAgICAgIE5hbWUgICAgICAgID0+ICdBdXRvcmVwbHknLCAg
ICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIyBsb2MKICAgICAgIERlc2Ny
aXB0aW9uID0+ICdQbGFpbiB0ZXh0IEF1dG9yZXNwb25zZSB0ZW1wbGF0ZScsICAgICAgICAgICAg
ICAgICAgICAgIyBsb2MKICAgICAgIENvbnRlbnQgICAgID0+ICdTdWJqZWN0OiBBdXRvUmVwbHk6
IHskVGlja2V0LT5TdWJqZWN0fQoKCkdyZWV0aW5ncywKClRoaXMgbWVzc2FnZSBoYXMgYmVlbiBh
dXRvbWF0aWNhbGx5IGdlbmVyYXRlZCBpbiByZXNwb25zZSB0byB0aGUKY3JlYXRpb24gb2YgYSB0
cm91YmxlIHRpY2tldCByZWdhcmRpbmc6CiAgICAgICAgInskVGlja2V0LT5TdWJqZWN0KCl9Iiwg
CmEgc3VtbWFyeSBvZiB3aGljaCBhcHBlYXJzIGJlbG93LgoKVGhlcmUgaXMgbm8gbmVlZCB0byBy
ZXBseSB0byB0aGlzIG1lc3NhZ2UgcmlnaHQgbm93LiAgWW91ciB0aWNrZXQgaGFzIGJlZW4KYXNz
aWduZWQgYW4gSUQgb2YgeyAkVGlja2V0LT5TdWJqZWN0VGFnIH0uCgpQbGVhc2UgaW5jbHVkZSB0
aGUgc3RyaW5nOgoKICAgICAgICAgeyAkVGlja2V0LT5TdWJqZWN0VGFnIH0KCmluIHRoZSBzdWJq
ZWN0IGxpbmUgb2YgYWxsIGZ1dHVyZSBjb3JyZXNwb25kZW5jZSBhYm91dCB0aGlzIGlzc3VlLiBU
byBkbyBzbywgCnlvdSBtYXkgcmVwbHkgdG8gdGhpcyBtZXNzYWdlLgoKICAgICAgICAgICAgICAg
ICAgICAgICAgVGhhbmsgeW91LAogICAgICAgICAgICAgICAgICAgICAgICB7JFRpY2tldC0+UXVl
dWVPYmotPkNvcnJlc3BvbmRBZGRyZXNzKCl9CgotLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0t
LS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tCnskVHJhbnNhY3Rp
b24tPkNvbnRlbnQoKX0KJwogICAgfSwKICAgIHsgIFF1ZXVlICAgICAgID0+ICcwJywKICAgICAg
IE5hbWUgICAgICAgID0+ICdBdXRvcmVwbHkgaW4gSFRNTCcsICAgICAgICAgICAgICAgICAgICAg
ICAgICAgICAgIyBsb2MKICAgICAgIERlc2NyaXB0aW9uID0+ICdIVE1MIEF1dG9yZXNwb25zZSB0
ZW1wbGF0ZScsICAgICAgICAgICAgICAgICAgICAgIyBsb2MKICAgICAgIENvbnRlbnQgICAgID0+
IHFbU3ViamVjdDogQXV0b1JlcGx5OiB7JFRpY2tldC0+U3ViamVjdH0KQ29udGVudC1UeXBlOiB0
ZXh0L2h0bWwKCjxwPkdyZWV0aW5ncyw8L3A+Cgo8cD5UaGlzIG1lc3NhZ2UgaGFzIGJlZW4gYXV0
b21hdGljYWxseSBnZW5lcmF0ZWQgaW4gcmVzcG9uc2UgdG8gdGhlCmNyZWF0aW9uIG9mIGEgdHJv
dWJsZSB0aWNrZXQgcmVnYXJkaW5nIDxiPnskVGlja2V0LT5TdWJqZWN0KCl9PC9iPiwKYSBzdW1t
YXJ5IG9mIHdoaWNoIGFwcGVhcnMgYmVsb3cuPC9wPgoKPHA+VGhlcmUgaXMgbm8gbmVlZCB0byBy
ZXBseSB0byB0aGlzIG1lc3NhZ2UgcmlnaHQgbm93LiAgWW91ciB0aWNrZXQgaGFzIGJlZW4KYXNz
aWduZWQgYW4gSUQgb2YgPGI+eyRUaWNrZXQtPlN1YmplY3RUYWd9PC9iPi48L3A+Cgo8cD5QbGVh
c2UgaW5jbHVkZSB0aGUgc3RyaW5nIDxiPnskVGlja2V0LT5TdWJqZWN0VGFnfTwvYj4KaW4gdGhl
IHN1YmplY3QgbGluZSBvZiBhbGwgZnV0dXJlIGNvcnJlc3BvbmRlbmNlIGFib3V0IHRoaXMgaXNz
dWUuIFRvIGRvIHNvLAp5b3UgbWF5IHJlcGx5IHRvIHRoaXMgbWVzc2FnZS48L3A+Cgo8cD5UaGFu
ayB5b3UsPGJyLz4KeyRUaWNrZXQtPlF1ZXVlT2JqLT5Db3JyZXNwb25kQWRkcmVzcygpfTwvcD4K
Cjxoci8+CnskVHJhbnNhY3Rpb24tPkNvbnRlbnQoVHlwZSA9PiAndGV4dC9odG1sJyl9Cl0sCiAg
ICB9LAogICAgeyAgUXVldWUgICAgICAgPT4gJzAnLAogICAgICAgTmFtZSAgICAgICAgPT4gJ1Ry
YW5zYWN0aW9uJywgICAgICAgICAgICAgICAgICAgICAjIGxvYwogICAgICAgRGVzY3JpcHRpb24g
PT4gJ1BsYWluIHRleHQgdHJhbnNhY3Rpb24gdGVtcGxhdGUnLCAjIGxvYwogICAgICAgQ29udGVu
dCAgICAgPT4gJ1JULUF0dGFjaC1NZXNzYWdlOiB5ZXMKCgp7JFRyYW5zYWN0aW9uLT5DcmVhdGVk
QXNTdHJpbmd9OiBSZXF1ZXN0IHskVGlja2V0LT5pZH0gd2FzIGFjdGVkIHVwb24uCiBUcmFuc2Fj
dGlvbjogeyRUcmFuc2FjdGlvbi0+RGVzY3JpcHRpb259CiAgICAgICBRdWV1ZTogeyRUaWNrZXQt
PlF1ZXVlT2JqLT5OYW1lfQogICAgIFN1YmplY3Q6IHskVHJhbnNhY3Rpb24tPlN1YmplY3QgfHwg
JFRpY2tldC0+U3ViamVjdCB8fCAiKE5vIHN1YmplY3QgZ2l2ZW4pIn0KICAgICAgIE93bmVyOiB7
JFRpY2tldC0+T3duZXJPYmotPk5hbWV9CiAgUmVxdWVzdG9yczogeyRUaWNrZXQtPlJlcXVlc3Rv
ckFkZHJlc3Nlc30KICAgICAgU3RhdHVzOiB7JFRpY2tldC0+U3RhdHVzfQogVGlja2V0IDxVUkw6
IHtSVC0+Q29uZmlnLT5HZXQoXCdXZWJVUkxcJyl9VGlja2V0L0Rpc3BsYXkuaHRtbD9pZD17JFRp
Y2tldC0+aWR9ID4KCgp7JFRyYW5zYWN0aW9uLT5Db250ZW50KCl9CicKICAgIH0sCiAgICB7ICBR
dWV1ZSAgICAgICA9PiAnMCcsCiAgICAgICBOYW1lICAgICAgICA9PiAnVHJhbnNhY3Rpb24gaW4g
SFRNTCcsICAgICAgICAgICMgbG9jCiAgICAgICBEZXNjcmlwdGlvbiA9PiAnSFRNTCB0cmFuc2Fj
dGlvbiB0ZW1wbGF0ZScsICAgICMgbG9jCiAgICAgICBDb250ZW50ICAgICA9PiAnUlQtQXR0YWNo
LU1lc3NhZ2U6IHllcwpDb250ZW50LVR5cGU6IHRleHQvaHRtbAoKPGI+eyRUcmFuc2FjdGlvbi0+
Q3JlYXRlZEFzU3RyaW5nfTogUmVxdWVzdCA8YSBocmVmPSJ7UlQtPkNvbmZpZy0+R2V0KCJXZWJV
UkwiKX1UaWNrZXQvRGlzcGxheS5odG1sP2lkPXskVGlja2V0LT5pZH0iPnskVGlja2V0LT5pZH08
L2E+IHdhcyBhY3RlZCB1cG9uIGJ5IHskVHJhbnNhY3Rpb24tPkNyZWF0b3JPYmotPk5hbWV9Ljwv
Yj4KPGJyPgo8dGFibGUgYm9yZGVyPSIwIj4KPHRyPjx0ZCBhbGlnbj0icmlnaHQiPjxiPlRyYW5z
YWN0aW9uOjwvYj48L3RkPjx0ZD57JFRyYW5zYWN0aW9uLT5EZXNjcmlwdGlvbn08L3RkPjwvdHI+
Cjx0cj48dGQgYWxpZ249InJpZ2h0Ij48Yj5RdWV1ZTo8L2I+PC90ZD48dGQ+eyRUaWNrZXQtPlF1
ZXVlT2JqLT5OYW1lfTwvdGQ+PC90cj4KPHRyPjx0ZCBhbGlnbj0icmlnaHQiPjxiPlN1YmplY3Q6
PC9iPjwvdGQ+PHRkPnskVHJhbnNhY3Rpb24tPlN1YmplY3QgfHwgJFRpY2tldC0+U3ViamVjdCB8
fCAiKE5vIHN1YmplY3QgZ2l2ZW4pIn0gPC90ZD48L3RyPgo8dHI+PHRkIGFsaWduPSJyaWdodCI+
PGI+T3duZXI6PC9iPjwvdGQ+PHRkPnskVGlja2V0LT5Pd25lck9iai0+TmFtZX08L3RkPjwvdHI+
Cjx0cj48dGQgYWxpZ249InJpZ2h0Ij48Yj5SZXF1ZXN0b3JzOjwvYj48L3RkPjx0ZD57JFRpY2tl
dC0+UmVxdWVzdG9yQWRkcmVzc2VzfTwvdGQ+PC90cj4KPHRyPjx0ZCBhbGlnbj0icmlnaHQiPjxi
PlN0YXR1czo8L2I+PC90ZD48dGQ+eyRUaWNrZXQtPlN0YXR1c308L3RkPjwvdHI+Cjx0cj48dGQg
YWxpZ249InJpZ2h0Ij48Yj5UaWNrZXQgVVJMOjwvYj48L3RkPjx0ZD48YSBocmVmPSJ7UlQtPkNv
bmZpZy0+R2V0KCJXZWJVUkwiKX1UaWNrZXQvRGlzcGxheS5odG1sP2lkPXskVGlja2V0LT5pZH0i
PntSVC0+Q29uZmlnLT5HZXQoIldlYlVSTCIpfVRpY2tldC9EaXNwbGF5Lmh0bWw/aWQ9eyRUaWNr
ZXQtPmlkfTwvYT48L3RkPjwvdHI+CjwvdGFibGU+Cjxici8+Cjxici8+CnskVHJhbnNhY3Rpb24t
PkNvbnRlbnQoIFR5cGUgPT4gInRleHQvaHRtbCIpfQonCiAgICB9LAogICAgIyBTaGFkb3cgdGhl
IGdsb2JhbCB0ZW1wbGF0ZXMgb2YgdGhlIHNhbWUgbmFtZSB0byBzdXBwcmVzcyBkdXBsaWNhdGUK
ICAgICMgbm90aWZpY2F0aW9ucyB1bnRpbCBydWxlcyBpcyByaXBwZWQgb3V0LgogICAgeyBRdWV1
ZSAgICAgPT4gIl9fX0FwcHJvdmFscyIsCiAgICAgIE5hbWUgICAgICA9PiAiVHJhbnNhY3Rpb24g
aW4gSFRNTCIsCiAgICAgIENvbnRlbnQgICA9PiAiIiwKICAgIH0sCiAgICB7IFF1ZXVlICAgICA9
PiAiX19fQXBwcm92YWxzIiwKICAgICAgTmFtZSAgICAgID0+ICJUcmFuc2FjdGlvbiIsCiAgICAg
IENvbnRlbnQgICA9PiAiIiwKICAgIH0sCiAgICB7CgogICAgICBRdWV1ZSAgICAgICA9PiAnMCcs
CiAgICAgIE5hbWUgICAgICAgID0+ICdBZG1pbiBDb3JyZXNwb25kZW5jZScsICAgICAgICAgICAg
ICAgICAgICAgIyBsb2MKICAgICAgRGVzY3JpcHRpb24gPT4gJ1BsYWluIHRleHQgYWRtaW4gY29y
cmVzcG9uZGVuY2UgdGVtcGxhdGUnLCAgICAjIGxvYwogICAgICBDb250ZW50ICAgICA9PiAnUlQt
QXR0YWNoLU1lc3NhZ2U6IHllcwoKCjxVUkw6IHtSVC0+Q29uZmlnLT5HZXQoXCdXZWJVUkxcJyl9
VGlja2V0L0Rpc3BsYXkuaHRtbD9pZD17JFRpY2tldC0+aWR9ID4KCnskVHJhbnNhY3Rpb24tPkNv
bnRlbnQoKX0KJwogICAgfSwKICAgIHsgIFF1ZXVlICAgICAgID0+ICcwJywKICAgICAgIE5hbWUg
ICAgICAgID0+ICdBZG1pbiBDb3JyZXNwb25kZW5jZSBpbiBIVE1MJywgICAgICAgICAgICAgICAg
ICAgICAjIGxvYwogICAgICAgRGVzY3JpcHRpb24gPT4gJ0hUTUwgYWRtaW4gY29ycmVzcG9uZGVu
Y2UgdGVtcGxhdGUnLCAgICAjIGxvYwogICAgICAgQ29udGVudCAgICAgPT4gJ1JULUF0dGFjaC1N
ZXNzYWdlOiB5ZXMKQ29udGVudC1UeXBlOiB0ZXh0L2h0bWwKClRpY2tldCBVUkw6IDxhIGhyZWY9
IntSVC0+Q29uZmlnLT5HZXQoIldlYlVSTCIpfVRpY2tldC9EaXNwbGF5Lmh0bWw/aWQ9eyRUaWNr
ZXQtPmlkfSI+e1JULT5Db25maWctPkdldCgiV2ViVVJMIil9VGlja2V0L0Rpc3BsYXkuaHRtbD9p
ZD17JFRpY2tldC0+aWR9PC9hPgo8YnIgLz4KPGJyIC8+CnskVHJhbnNhY3Rpb24tPkNvbnRlbnQo
VHlwZSA9PiAidGV4dC9odG1sIik7fQonCiAgICB9LAogICAgeyAgUXVldWUgICAgICAgPT4gJzAn
LAogICAgICAgTmFtZSAgICAgICAgPT4gJ0NvcnJlc3BvbmRlbmNlJywgICAgICAgICAgICAgICAg
ICAgICAgICAgICMgbG9jCiAgICAgICBEZXNjcmlwdGlvbiA9PiAnUGxhaW4gdGV4dCBjb3JyZXNw
b25kZW5jZSB0ZW1wbGF0ZScsICAgICAgICAgIyBsb2MKICAgICAgIENvbnRlbnQgICAgID0+ICdS
VC1BdHRhY2gtTWVzc2FnZTogeWVzCgp7JFRyYW5zYWN0aW9uLT5Db250ZW50KCl9CicKICAgIH0s
CiAgICB7ICBRdWV1ZSAgICAgICA9PiAnMCcsCiAgICAgICBOYW1lICAgICAgICA9PiAnQ29ycmVz
cG9uZGVuY2UgaW4gSFRNTCcsICAgICAgICAgICAgICAgICAjIGxvYwogICAgICAgRGVzY3JpcHRp
b24gPT4gJ0hUTUwgY29ycmVzcG9uZGVuY2UgdGVtcGxhdGUnLCAgICAgICAgICAgIyBsb2MKICAg
ICAgIENvbnRlbnQgICAgID0+ICdSVC1BdHRhY2gtTWVzc2FnZTogeWVzCkNvbnRlbnQtVHlwZTog
dGV4dC9odG1sCgp7JFRyYW5zYWN0aW9uLT5Db250ZW50KCBUeXBlID0+ICJ0ZXh0L2h0bWwiKX0K
JwogICAgfSwKICAgIHsgIFF1ZXVlICAgICAgID0+ICcwJywKICAgICAgIE5hbWUgICAgICAgID0+
ICdBZG1pbiBDb21tZW50JywgICAgICAgICAgICAgICAgICAgICAgICAgICAjIGxvYwogICAgICAg
RGVzY3JpcHRpb24gPT4gJ1BsYWluIHRleHQgYWRtaW4gY29tbWVudCB0ZW1wbGF0ZScsICAgICAg
ICAgICMgbG9jCiAgICAgICBDb250ZW50ICAgICA9PgonU3ViamVjdDogW0NvbW1lbnRdIHtteSAk
cz0oJFRyYW5zYWN0aW9uLT5TdWJqZWN0fHwkVGlja2V0LT5TdWJqZWN0fHwiIik7ICRzID1+IHMv
XFxbQ29tbWVudFxcXVxccyovL2c7ICRzID1+IHMvXlJlOlxccyovL2k7ICRzO30KUlQtQXR0YWNo
LU1lc3NhZ2U6IHllcwoKCntSVC0+Q29uZmlnLT5HZXQoXCdXZWJVUkxcJyl9VGlja2V0L0Rpc3Bs
YXkuaHRtbD9pZD17JFRpY2tldC0+aWR9ClRoaXMgaXMgYSBjb21tZW50LiAgSXQgaXMgbm90IHNl
bnQgdG8gdGhlIFJlcXVlc3RvcihzKToKCnskVHJhbnNhY3Rpb24tPkNvbnRlbnQoKX0KJwogICAg
fSwKICAgIHsgIFF1ZXVlICAgICAgID0+ICcwJywKICAgICAgIE5hbWUgICAgICAgID0+ICdBZG1p
biBDb21tZW50IGluIEhUTUwnLCAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAgICBEZXNjcmlw
dGlvbiA9PiAnSFRNTCBhZG1pbiBjb21tZW50IHRlbXBsYXRlJywgICAgICAgICAgICAjIGxvYwog
ICAgICAgQ29udGVudCAgICAgPT4gCidTdWJqZWN0OiBbQ29tbWVudF0ge215ICRzPSgkVHJhbnNh
Y3Rpb24tPlN1YmplY3R8fCRUaWNrZXQtPlN1YmplY3R8fCIiKTsgJHMgPX4gcy9cXFtDb21tZW50
XFxdXFxzKi8vZzsgJHMgPX4gcy9eUmU6XFxzKi8vaTsgJHM7fQpSVC1BdHRhY2gtTWVzc2FnZTog
eWVzCkNvbnRlbnQtVHlwZTogdGV4dC9odG1sCgo8cD5UaGlzIGlzIGEgY29tbWVudCBhYm91dCA8
YSBocmVmPSJ7UlQtPkNvbmZpZy0+R2V0KCJXZWJVUkwiKX1UaWNrZXQvRGlzcGxheS5odG1sP2lk
PXskVGlja2V0LT5pZH0iPnRpY2tldCB7JFRpY2tldC0+aWR9PC9hPi4gSXQgaXMgbm90IHNlbnQg
dG8gdGhlIFJlcXVlc3RvcihzKTo8L3A+Cgp7JFRyYW5zYWN0aW9uLT5Db250ZW50KFR5cGUgPT4g
InRleHQvaHRtbCIpfQonCiAgICB9LAogICAgeyAgUXVldWUgICAgICAgPT4gJzAnLAogICAgICAg
TmFtZSAgICAgICAgPT4gJ1JlbWluZGVyJywgICAgICAgICAgICAgICAgICAgICAgICAgICAjIGxv
YwogICAgICAgRGVzY3JpcHRpb24gPT4gJ0RlZmF1bHQgcmVtaW5kZXIgdGVtcGxhdGUnLCAgICAg
ICAgICAjIGxvYwogICAgICAgQ29udGVudCAgICAgPT4KJ1N1YmplY3Q6eyRUaWNrZXQtPlN1Ympl
Y3R9IGlzIGR1ZSB7JFRpY2tldC0+RHVlT2JqLT5Bc1N0cmluZ30KClRoaXMgcmVtaW5kZXIgaXMg
Zm9yIHRpY2tldCAjeyRUYXJnZXQgPSAkVGlja2V0LT5SZWZlcnNUby0+Rmlyc3QtPlRhcmdldE9i
ajskVGFyZ2V0LT5JZH0uCgp7UlQtPkNvbmZpZy0+R2V0KFwnV2ViVVJMXCcpfVRpY2tldC9EaXNw
bGF5Lmh0bWw/aWQ9eyRUYXJnZXQtPklkfQonCiAgICB9LAoKICAgIHsgIFF1ZXVlICAgICAgID0+
ICcwJywKICAgICAgIE5hbWUgICAgICAgID0+ICdTdGF0dXMgQ2hhbmdlJywgICAgICAgICAgICAg
ICAgICAgICAgICAgICAgICAgICAgICAgIyBsb2MKICAgICAgIERlc2NyaXB0aW9uID0+ICdUaWNr
ZXQgc3RhdHVzIGNoYW5nZWQnLCAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIyBsb2MKICAg
ICAgIENvbnRlbnQgICAgID0+ICdTdWJqZWN0OiBTdGF0dXMgQ2hhbmdlZCB0bzogeyRUcmFuc2Fj
dGlvbi0+TmV3VmFsdWV9CgoKe1JULT5Db25maWctPkdldChcJ1dlYlVSTFwnKX1UaWNrZXQvRGlz
cGxheS5odG1sP2lkPXskVGlja2V0LT5pZH0KCnskVHJhbnNhY3Rpb24tPkNvbnRlbnQoKX0KJwog
ICAgfSwKICAgIHsgIFF1ZXVlICAgICAgID0+ICcwJywKICAgICAgIE5hbWUgICAgICAgID0+ICdT
dGF0dXMgQ2hhbmdlIGluIEhUTUwnLCAgICAgICAgICAgICAgIyBsb2MKICAgICAgIERlc2NyaXB0
aW9uID0+ICdIVE1MIFRpY2tldCBzdGF0dXMgY2hhbmdlZCcsICAgICAgICAgICAgICAjIGxvYwog
ICAgICAgQ29udGVudCAgICAgPT4gJ1N1YmplY3Q6IFN0YXR1cyBDaGFuZ2VkIHRvOiB7JFRyYW5z
YWN0aW9uLT5OZXdWYWx1ZX0KQ29udGVudC1UeXBlOiB0ZXh0L2h0bWwKCjxhIGhyZWY9IntSVC0+
Q29uZmlnLT5HZXQoIldlYlVSTCIpfVRpY2tldC9EaXNwbGF5Lmh0bWw/aWQ9eyRUaWNrZXQtPmlk
fSI+e1JULT5Db25maWctPkdldCgiV2ViVVJMIil9VGlja2V0L0Rpc3BsYXkuaHRtbD9pZD17JFRp
Y2tldC0+aWR9PC9hPgo8YnIvPgo8YnIvPgp7JFRyYW5zYWN0aW9uLT5Db250ZW50KFR5cGUgPT4g
InRleHQvaHRtbCIpfQonCiAgICB9LAogICAgewoKICAgICAgUXVldWUgICAgICAgPT4gJzAnLAog
ICAgICBOYW1lICAgICAgICA9PiAnUmVzb2x2ZWQnLCAgICAgICAgICAgICAgICAgIyBsb2MKICAg
ICAgRGVzY3JpcHRpb24gPT4gJ1RpY2tldCBSZXNvbHZlZCcsICAgICAgICAgICMgbG9jCiAgICAg
IENvbnRlbnQgICAgID0+ICdTdWJqZWN0OiBSZXNvbHZlZDogeyRUaWNrZXQtPlN1YmplY3R9CgpB
Y2NvcmRpbmcgdG8gb3VyIHJlY29yZHMsIHlvdXIgcmVxdWVzdCBoYXMgYmVlbiByZXNvbHZlZC4g
SWYgeW91IGhhdmUgYW55CmZ1cnRoZXIgcXVlc3Rpb25zIG9yIGNvbmNlcm5zLCBwbGVhc2UgcmVz
cG9uZCB0byB0aGlzIG1lc3NhZ2UuCicKICAgIH0sCiAgICB7ICBRdWV1ZSAgICAgICA9PiAnMCcs
CiAgICAgICBOYW1lICAgICAgICA9PiAnUmVzb2x2ZWQgaW4gSFRNTCcsICAgICAgICAgICAgICAg
IyBsb2MKICAgICAgIERlc2NyaXB0aW9uID0+ICdIVE1MIFRpY2tldCBSZXNvbHZlZCcsICAgICAg
ICAgICAjIGxvYwogICAgICAgQ29udGVudCAgICAgPT4gJ1N1YmplY3Q6IFJlc29sdmVkOiB7JFRp
Y2tldC0+U3ViamVjdH0KQ29udGVudC1UeXBlOiB0ZXh0L2h0bWwKCjxwPkFjY29yZGluZyB0byBv
dXIgcmVjb3JkcywgeW91ciByZXF1ZXN0IGhhcyBiZWVuIHJlc29sdmVkLiAgSWYgeW91IGhhdmUg
YW55IGZ1cnRoZXIgcXVlc3Rpb25zIG9yIGNvbmNlcm5zLCBwbGVhc2UgcmVzcG9uZCB0byB0aGlz
IG1lc3NhZ2UuPC9wPgonCiAgICB9LAogICAgeyAgUXVldWUgICAgICAgPT4gJ19fX0FwcHJvdmFs
cycsCiAgICAgICBOYW1lICAgICAgICA9PiAiTmV3IFBlbmRpbmcgQXBwcm92YWwiLCAgICAjIGxv
YwogICAgICAgRGVzY3JpcHRpb24gPT4KICAgICAgICAgIk5vdGlmeSBPd25lcnMgYW5kIEFkbWlu
Q2NzIG9mIG5ldyBpdGVtcyBwZW5kaW5nIHRoZWlyIGFwcHJvdmFsIiwgIyBsb2MKICAgICAgIENv
bnRlbnQgPT4gJ1N1YmplY3Q6IE5ldyBQZW5kaW5nIEFwcHJvdmFsOiB7JFRpY2tldC0+U3ViamVj
dH0KCkdyZWV0aW5ncywKClRoZXJlIGlzIGEgbmV3IGl0ZW0gcGVuZGluZyB5b3VyIGFwcHJvdmFs
OiAieyRUaWNrZXQtPlN1YmplY3QoKX0iLCAKYSBzdW1tYXJ5IG9mIHdoaWNoIGFwcGVhcnMgYmVs
b3cuCgpQbGVhc2UgdmlzaXQge1JULT5Db25maWctPkdldChcJ1dlYlVSTFwnKX1BcHByb3ZhbHMv
RGlzcGxheS5odG1sP2lkPXskVGlja2V0LT5pZH0KdG8gYXBwcm92ZSBvciByZWplY3QgdGhpcyB0
aWNrZXQsIG9yIHtSVC0+Q29uZmlnLT5HZXQoXCdXZWJVUkxcJyl9QXBwcm92YWxzLyB0bwpiYXRj
aC1wcm9jZXNzIGFsbCB5b3VyIHBlbmRpbmcgYXBwcm92YWxzLgoKLS0tLS0tLS0tLS0tLS0tLS0t
LS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLQp7
JFRyYW5zYWN0aW9uLT5Db250ZW50KCl9CicKICAgIH0sCiAgICB7ICBRdWV1ZSAgICAgICA9PiAn
X19fQXBwcm92YWxzJywKICAgICAgIE5hbWUgICAgICAgID0+ICJOZXcgUGVuZGluZyBBcHByb3Zh
bCBpbiBIVE1MIiwgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICMgbG9jCiAgICAg
ICBEZXNjcmlwdGlvbiA9PiAiTm90aWZ5IE93bmVycyBhbmQgQWRtaW5DY3Mgb2YgbmV3IGl0ZW1z
IHBlbmRpbmcgdGhlaXIgYXBwcm92YWwiLCAjIGxvYwogICAgICAgQ29udGVudCAgICAgPT4gJ1N1
YmplY3Q6IE5ldyBQZW5kaW5nIEFwcHJvdmFsOiB7JFRpY2tldC0+U3ViamVjdH0KQ29udGVudC1U
eXBlOiB0ZXh0L2h0bWwKCjxwPkdyZWV0aW5ncyw8L3A+Cgo8cD5UaGVyZSBpcyBhIG5ldyBpdGVt
IHBlbmRpbmcgeW91ciBhcHByb3ZhbDogPGI+eyRUaWNrZXQtPlN1YmplY3QoKX08L2I+LAphIHN1
bW1hcnkgb2Ygd2hpY2ggYXBwZWFycyBiZWxvdy48L3A+Cgo8cD5QbGVhc2UgPGEgaHJlZj0ie1JU
LT5Db25maWctPkdldChcJ1dlYlVSTFwnKX1BcHByb3ZhbHMvRGlzcGxheS5odG1sP2lkPXskVGlj
a2V0LT5pZH0iPmFwcHJvdmUKb3IgcmVqZWN0IHRoaXMgdGlja2V0PC9hPiwgb3IgdmlzaXQgdGhl
IDxhIGhyZWY9IntSVC0+Q29uZmlnLT5HZXQoXCdXZWJVUkxcJyl9QXBwcm92YWxzLyI+YXBwcm92
YWxzCm92ZXJ2aWV3PC9hPiB0byBiYXRjaC1wcm9jZXNzIGFsbCB5b3VyIHBlbmRpbmcgYXBwcm92
YWxzLjwvcD4KCjxociAvPgp7JFRyYW5zYWN0aW9uLT5Db250ZW50KCl9CicKICAgIH0sCiAgICB7
ICBRdWV1ZSAgICAgICA9PiAnX19fQXBwcm92YWxzJywKICAgICAgIE5hbWUgICAgICAgID0+ICJB
cHByb3ZhbCBQYXNzZWQiLCAgICAjIGxvYwogICAgICAgRGVzY3JpcHRpb24gPT4KICAgICAgICAg
Ik5vdGlmeSBSZXF1ZXN0b3Igb2YgdGhlaXIgdGlja2V0IGhhcyBiZWVuIGFwcHJvdmVkIGJ5IHNv
bWUgYXBwcm92ZXIiLCAjIGxvYwogICAgICAgQ29udGVudCA9PiAnU3ViamVjdDogVGlja2V0IEFw
cHJvdmVkOiB7JFRpY2tldC0+U3ViamVjdH0KCkdyZWV0aW5ncywKCllvdXIgdGlja2V0IGhhcyBi
ZWVuIGFwcHJvdmVkIGJ5IHsgZXZhbCB7ICRBcHByb3Zlci0+TmFtZSB9IH0uCk90aGVyIGFwcHJv
dmFscyBtYXkgYmUgcGVuZGluZy4KCkFwcHJvdmVyXCdzIG5vdGVzOiB7ICROb3RlcyB9CicKICAg
IH0sCiAgICB7ICBRdWV1ZSAgICAgICA9PiAnX19fQXBwcm92YWxzJywKICAgICAgIE5hbWUgICAg
ICAgID0+ICJBcHByb3ZhbCBQYXNzZWQgaW4gSFRNTCIsICAgICMgbG9jCiAgICAgICBEZXNjcmlw
dGlvbiA9PgogICAgICAgICAiTm90aWZ5IFJlcXVlc3RvciBvZiB0aGVpciB0aWNrZXQgaGFzIGJl
ZW4gYXBwcm92ZWQgYnkgc29tZSBhcHByb3ZlciIsICMgbG9jCiAgICAgICBDb250ZW50ID0+ICdT
dWJqZWN0OiBUaWNrZXQgQXBwcm92ZWQ6IHskVGlja2V0LT5TdWJqZWN0fQpDb250ZW50LVR5cGU6
IHRleHQvaHRtbAoKPHA+R3JlZXRpbmdzLDwvcD4KCjxwPllvdXIgdGlja2V0IGhhcyBiZWVuIGFw
cHJvdmVkIGJ5IDxiPnsgZXZhbCB7ICRBcHByb3Zlci0+TmFtZSB9IH08L2I+LgpPdGhlciBhcHBy
b3ZhbHMgbWF5IGJlIHBlbmRpbmcuPC9wPgoKPHA+QXBwcm92ZXJcJ3Mgbm90ZXM6PC9wPgo8Ymxv
Y2txdW90ZT57ICROb3RlcyB9PC9ibG9ja3F1b3RlPgonCiAgICB9LAogICAgeyAgUXVldWUgICAg
ICAgPT4gJ19fX0FwcHJvdmFscycsCiAgICAgICBOYW1lICAgICAgICA9PiAiQWxsIEFwcHJvdmFs
cyBQYXNzZWQiLCAgICAjIGxvYwogICAgICAgRGVzY3JpcHRpb24gPT4KICAgICAgICAgIk5vdGlm
eSBSZXF1ZXN0b3Igb2YgdGhlaXIgdGlja2V0IGhhcyBiZWVuIGFwcHJvdmVkIGJ5IGFsbCBhcHBy
b3ZlcnMiLCAjIGxvYwogICAgICAgQ29udGVudCA9PiAnU3ViamVjdDogVGlja2V0IEFwcHJvdmVk
OiB7JFRpY2tldC0+U3ViamVjdH0KCkdyZWV0aW5ncywKCllvdXIgdGlja2V0IGhhcyBiZWVuIGFw
cHJvdmVkIGJ5IHsgZXZhbCB7ICRBcHByb3Zlci0+TmFtZSB9IH0uCkl0cyBPd25lciBtYXkgbm93
IHN0YXJ0IHRvIGFjdCBvbiBpdC4KCkFwcHJvdmVyXCdzIG5vdGVzOiB7ICROb3RlcyB9CicKICAg
IH0sCiAgICB7ICBRdWV1ZSAgICAgICA9PiAnX19fQXBwcm92YWxzJywKICAgICAgIE5hbWUgICAg
ICAgID0+ICJBbGwgQXBwcm92YWxzIFBhc3NlZCBpbiBIVE1MIiwgICAgIyBsb2MKICAgICAgIERl
c2NyaXB0aW9uID0+CiAgICAgICAgICJOb3RpZnkgUmVxdWVzdG9yIG9mIHRoZWlyIHRpY2tldCBo
YXMgYmVlbiBhcHByb3ZlZCBieSBhbGwgYXBwcm92ZXJzIiwgIyBsb2MKICAgICAgIENvbnRlbnQg
PT4gJ1N1YmplY3Q6IFRpY2tldCBBcHByb3ZlZDogeyRUaWNrZXQtPlN1YmplY3R9CkNvbnRlbnQt
VHlwZTogdGV4dC9odG1sCgo8cD5HcmVldGluZ3MsPC9wPgoKPHA+WW91ciB0aWNrZXQgaGFzIGJl
ZW4gYXBwcm92ZWQgYnkgPGI+eyBldmFsIHsgJEFwcHJvdmVyLT5OYW1lIH0gfTwvYj4uCkl0cyBP
d25lciBtYXkgbm93IHN0YXJ0IHRvIGFjdCBvbiBpdC48L3A+Cgo8cD5BcHByb3ZlclwncyBub3Rl
czo8L3A+CjxibG9ja3F1b3RlPnsgJE5vdGVzIH08L2Jsb2NrcXVvdGU+CicKICAgIH0sCiAgICB7
ICBRdWV1ZSAgICAgICA9PiAnX19fQXBwcm92YWxzJywKICAgICAgIE5hbWUgICAgICAgID0+ICJB
cHByb3ZhbCBSZWplY3RlZCIsICAgICMgbG9jCiAgICAgICBEZXNjcmlwdGlvbiA9PgogICAgICAg
ICAiTm90aWZ5IE93bmVyIG9mIHRoZWlyIHJlamVjdGVkIHRpY2tldCIsICMgbG9jCiAgICAgICBD
b250ZW50ID0+ICdTdWJqZWN0OiBUaWNrZXQgUmVqZWN0ZWQ6IHskVGlja2V0LT5TdWJqZWN0fQoK
R3JlZXRpbmdzLAoKWW91ciB0aWNrZXQgaGFzIGJlZW4gcmVqZWN0ZWQgYnkgeyBldmFsIHsgJEFw
cHJvdmVyLT5OYW1lIH0gfS4KCkFwcHJvdmVyXCdzIG5vdGVzOiB7ICROb3RlcyB9CicKICAgIH0s
CiAgICB7ICBRdWV1ZSAgICAgICA9PiAnX19fQXBwcm92YWxzJywKICAgICAgIE5hbWUgICAgICAg
ID0+ICJBcHByb3ZhbCBSZWplY3RlZCBpbiBIVE1MIiwgICAgIyBsb2MKICAgICAgIERlc2NyaXB0
aW9uID0+CiAgICAgICAgICJOb3RpZnkgT3duZXIgb2YgdGhlaXIgcmVqZWN0ZWQgdGlja2V0Iiwg
IyBsb2MKICAgICAgIENvbnRlbnQgPT4gJ1N1YmplY3Q6IFRpY2tldCBSZWplY3RlZDogeyRUaWNr
ZXQtPlN1YmplY3R9CkNvbnRlbnQtVHlwZTogdGV4dC9odG1sCgo8cD5HcmVldGluZ3MsPC9wPgoK
PHA+WW91ciB0aWNrZXQgaGFzIGJlZW4gcmVqZWN0ZWQgYnkgPGI+eyBldmFsIHsgJEFwcHJvdmVy
LT5OYW1lIH0gfTwvYj4uPC9wPgoKPHA+QXBwcm92ZXJcJ3Mgbm90ZXM6PC9wPgo8YmxvY2txdW90
ZT57ICROb3RlcyB9PC9ibG9ja3F1b3RlPgonCiAgICB9LAogICAgeyAgUXVldWUgICAgICAgPT4g
J19fX0FwcHJvdmFscycsCiAgICAgICBOYW1lICAgICAgICA9PiAiQXBwcm92YWwgUmVhZHkgZm9y
IE93bmVyIiwgICAgIyBsb2MKICAgICAgIERlc2NyaXB0aW9uID0+CiAgICAgICAgICJOb3RpZnkg
T3duZXIgb2YgdGhlaXIgdGlja2V0IGhhcyBiZWVuIGFwcHJvdmVkIGFuZCBpcyByZWFkeSB0byBi
ZSBhY3RlZCBvbiIsICMgbG9jCiAgICAgICBDb250ZW50ID0+ICdTdWJqZWN0OiBUaWNrZXQgQXBw
cm92ZWQ6IHskVGlja2V0LT5TdWJqZWN0fQoKR3JlZXRpbmdzLAoKVGhlIHRpY2tldCBoYXMgYmVl
biBhcHByb3ZlZCwgeW91IG1heSBub3cgc3RhcnQgdG8gYWN0IG9uIGl0LgoKJwogICAgfSwKICAg
IHsgIFF1ZXVlICAgICAgID0+ICdfX19BcHByb3ZhbHMnLAogICAgICAgTmFtZSAgICAgICAgPT4g
IkFwcHJvdmFsIFJlYWR5IGZvciBPd25lciBpbiBIVE1MIiwgICAgIyBsb2MKICAgICAgIERlc2Ny
aXB0aW9uID0+CiAgICAgICAgICJOb3RpZnkgT3duZXIgb2YgdGhlaXIgdGlja2V0IGhhcyBiZWVu
IGFwcHJvdmVkIGFuZCBpcyByZWFkeSB0byBiZSBhY3RlZCBvbiIsICMgbG9jCiAgICAgICBDb250
ZW50ID0+ICdTdWJqZWN0OiBUaWNrZXQgQXBwcm92ZWQ6IHskVGlja2V0LT5TdWJqZWN0fQpDb250
ZW50LVR5cGU6IHRleHQvaHRtbAoKPHA+R3JlZXRpbmdzLDwvcD4KCjxwPlRoZSB0aWNrZXQgaGFz
IGJlZW4gYXBwcm92ZWQsIHlvdSBtYXkgbm93IHN0YXJ0IHRvIGFjdCBvbiBpdC48L3A+CgonCiAg
ICB9LAogICAgeyAgUXVldWUgICAgICAgPT4gMCwKICAgICAgIE5hbWUgICAgICAgID0+ICJGb3J3
YXJkIiwgICAgIyBsb2MKICAgICAgIERlc2NyaXB0aW9uID0+ICJGb3J3YXJkZWQgbWVzc2FnZSIs
ICMgbG9jCiAgICAgICBDb250ZW50ID0+IHF7Cgp7ICRGb3J3YXJkVHJhbnNhY3Rpb24tPkNvbnRl
bnQgPX4gL1xTLyA/ICRGb3J3YXJkVHJhbnNhY3Rpb24tPkNvbnRlbnQgOiAiVGhpcyBpcyBhIGZv
cndhcmQgb2YgdHJhbnNhY3Rpb24gIyIuJFRyYW5zYWN0aW9uLT5pZC4iIG9mIHRpY2tldCAjIi4g
JFRpY2tldC0+aWQgfQp9CiAgICB9LAogICAgeyAgUXVldWUgICAgICAgPT4gMCwKICAgICAgIE5h
bWUgICAgICAgID0+ICJGb3J3YXJkIFRpY2tldCIsICAgICMgbG9jCiAgICAgICBEZXNjcmlwdGlv
biA9PiAiRm9yd2FyZGVkIHRpY2tldCBtZXNzYWdlIiwgIyBsb2MKICAgICAgIENvbnRlbnQgPT4g
cXsKCnsgJEZvcndhcmRUcmFuc2FjdGlvbi0+Q29udGVudCA9fiAvXFMvID8gJEZvcndhcmRUcmFu
c2FjdGlvbi0+Q29udGVudCA6ICJUaGlzIGlzIGEgZm9yd2FyZCBvZiB0aWNrZXQgIyIuICRUaWNr
ZXQtPmlkIH0KfQogICAgfSwKICAgIHsgIFF1ZXVlICAgICAgID0+IDAsCiAgICAgICBOYW1lICAg
ICAgICA9PiAiRXJyb3I6IHVuZW5jcnlwdGVkIG1lc3NhZ2UiLCAgICAjIGxvYwogICAgICAgRGVz
Y3JpcHRpb24gPT4KICAgICAgICAgIkluZm9ybSB1c2VyIHRoYXQgdGhlaXIgdW5lbmNyeXB0ZWQg
bWFpbCBoYXMgYmVlbiByZWplY3RlZCIsICMgbG9jCiAgICAgICBDb250ZW50ID0+IHF7U3ViamVj
dDogUlQgcmVxdWlyZXMgdGhhdCBhbGwgaW5jb21pbmcgbWFpbCBiZSBlbmNyeXB0ZWQKCllvdSBy
ZWNlaXZlZCB0aGlzIG1lc3NhZ2UgYmVjYXVzZSBSVCByZWNlaXZlZCBtYWlsIGZyb20geW91IHRo
YXQgd2FzIG5vdCBlbmNyeXB0ZWQuICBBcyBzdWNoLCBpdCBoYXMgYmVlbiByZWplY3RlZC4KfQog
ICAgfSwKICAgIHsgIFF1ZXVlICAgICAgID0+IDAsCiAgICAgICBOYW1lICAgICAgICA9PiAiRXJy
b3I6IHB1YmxpYyBrZXkiLCAgICAjIGxvYwogICAgICAgRGVzY3JpcHRpb24gPT4KICAgICAgICAg
IkluZm9ybSB1c2VyIHRoYXQgaGUgaGFzIHByb2JsZW1zIHdpdGggcHVibGljIGtleSBhbmQgY291
bGRuJ3QgcmVjaWV2ZSBlbmNyeXB0ZWQgY29udGVudCIsICMgbG9jCiAgICAgICBDb250ZW50ID0+
IHF7U3ViamVjdDogV2UgaGF2ZSBubyB5b3VyIHB1YmxpYyBrZXkgb3IgaXQncyB3cm9uZwoKWW91
IHJlY2VpdmVkIHRoaXMgbWVzc2FnZSBhcyB3ZSBoYXZlIG5vIHlvdXIgcHVibGljIFBHUCBrZXkg
b3Igd2UgaGF2ZSBhIHByb2JsZW0gd2l0aCB5b3VyIGtleS4gSW5mb3JtIHRoZSBhZG1pbmlzdHJh
dG9yIGFib3V0IHRoZSBwcm9ibGVtLgp9CiAgICB9LAogICAgeyAgUXVldWUgICAgICAgPT4gMCwK
ICAgICAgIE5hbWUgICAgICAgID0+ICJFcnJvciB0byBSVCBvd25lcjogcHVibGljIGtleSIsICAg
ICMgbG9jCiAgICAgICBEZXNjcmlwdGlvbiA9PgogICAgICAgICAiSW5mb3JtIFJUIG93bmVyIHRo
YXQgdXNlcihzKSBoYXZlIHByb2JsZW1zIHdpdGggcHVibGljIGtleXMiLCAjIGxvYwogICAgICAg
Q29udGVudCA9PiBxe1N1YmplY3Q6IFNvbWUgdXNlcnMgaGF2ZSBwcm9ibGVtcyB3aXRoIHB1Ymxp
YyBrZXlzCgpZb3UgcmVjZWl2ZWQgdGhpcyBtZXNzYWdlIGFzIFJUIGhhcyBwcm9ibGVtcyB3aXRo
IHB1YmxpYyBrZXlzIG9mIHRoZSBmb2xsb3dpbmcgdXNlcjoKewogICAgZm9yZWFjaCBteSAkZSAo
IEBCYWRSZWNpcGllbnRzICkgewogICAgICAgICRPVVQgLj0gIiogIi4gJGUtPnsnTWVzc2FnZSd9
IC4iXG4iOwogICAgfQp9fQogICAgfSwKICAgIHsgIFF1ZXVlICAgICAgID0+IDAsCiAgICAgICBO
YW1lICAgICAgICA9PiAiRXJyb3I6IG5vIHByaXZhdGUga2V5IiwgICAgIyBsb2MKICAgICAgIERl
c2NyaXB0aW9uID0+CiAgICAgICAgICJJbmZvcm0gdXNlciB0aGF0IHdlIHJlY2VpdmVkIGFuIGVu
Y3J5cHRlZCBlbWFpbCBhbmQgd2UgaGF2ZSBubyBwcml2YXRlIGtleXMgdG8gZGVjcnlwdCIsICMg
bG9jCiAgICAgICBDb250ZW50ID0+IHF7U3ViamVjdDogd2UgcmVjZWl2ZWQgbWVzc2FnZSB3ZSBj
YW5ub3QgZGVjcnlwdAoKWW91IHNlbnQgYW4gZW5jcnlwdGVkIG1lc3NhZ2Ugd2l0aCBzdWJqZWN0
ICd7ICRNZXNzYWdlLT5oZWFkLT5nZXQoJ1N1YmplY3QnKSB9JywKYnV0IHdlIGhhdmUgbm8gcHJp
dmF0ZSBrZXkgaXQncyBlbmNyeXB0ZWQgdG8uCgpQbGVhc2UsIGNoZWNrIHRoYXQgeW91IGVuY3J5
cHQgbWVzc2FnZXMgd2l0aCBjb3JyZWN0IGtleXMKb3IgY29udGFjdCB0aGUgc3lzdGVtIGFkbWlu
aXN0cmF0b3IufQogICAgfSwKICAgIHsgIFF1ZXVlICAgICAgID0+IDAsCiAgICAgICBOYW1lICAg
ICAgICA9PiAiRXJyb3I6IGJhZCBlbmNyeXB0ZWQgZGF0YSIsICAgICMgbG9jCiAgICAgICBEZXNj
cmlwdGlvbiA9PgogICAgICAgICAiSW5mb3JtIHVzZXIgdGhhdCBhIG1lc3NhZ2UgaGUgc2VudCBo
YXMgaW52YWxpZCBlbmNyeXB0aW9uIGRhdGEiLCAjIGxvYwogICAgICAgQ29udGVudCA9PiBxe1N1
YmplY3Q6IFdlIHJlY2VpdmVkIGEgbWVzc2FnZSB3ZSBjYW5ub3QgaGFuZGxlCgpZb3Ugc2VudCB1
cyBhIG1lc3NhZ2UgdGhhdCB3ZSBjYW5ub3QgaGFuZGxlIGR1ZSB0byBjb3JydXB0ZWQgc2lnbmF0
dXJlIG9yIGVuY3J5cHRlZCBibG9jay4gd2UgZ2V0IHRoZSBmb2xsb3dpbmcgZXJyb3Iocyk6Cnsg
Zm9yZWFjaCBteSAkbXNnICggQE1lc3NhZ2VzICkgewogICAgJE9VVCAuPSAiKiAkbXNnXG4iOwog
IH0KfX0KICAgIH0sCiAgICB7ICBRdWV1ZSAgICAgICA9PiAwLAogICAgICAgTmFtZSAgICAgICAg
PT4gIlBhc3N3b3JkQ2hhbmdlIiwgICAgIyBsb2MKICAgICAgIERlc2NyaXB0aW9uID0+CiAgICAg
ICAgICJJbmZvcm0gdXNlciB0aGF0IGhpcyBwYXNzd29yZCBoYXMgYmVlbiByZXNldCIsICMgbG9j
CiAgICAgICBDb250ZW50ID0+IHF7U3ViamVjdDogW3tSVC0+Q29uZmlnLT5HZXQoJ3J0bmFtZScp
fV0gUGFzc3dvcmQgcmVzZXQKCkdyZWV0aW5ncywKClNvbWVvbmUgYXQgeyRFTlZ7J1JFTU9URV9B
RERSJ319IHJlcXVlc3RlZCBhIHBhc3N3b3JkIHJlc2V0IGZvciB5b3Ugb24ge1JULT5Db25maWct
PkdldCgnV2ViVVJMJyl9CgpZb3VyIG5ldyBwYXNzd29yZCBpczoKICB7JE5ld1Bhc3N3b3JkfQp9
CiAgICB9LAoKICAgICAgICAgICAgICAgeyAgIFF1ZXVlICAgICAgID0+ICcwJywKICAgICAgICAg
ICAgICAgICAgIE5hbWUgICAgICAgID0+ICdFbWFpbCBEaWdlc3QnLCAgICAjIGxvYwogICAgICAg
ICAgICAgICAgICAgRGVzY3JpcHRpb24gPT4gJ0VtYWlsIHRlbXBsYXRlIGZvciBwZXJpb2RpYyBu
b3RpZmljYXRpb24gZGlnZXN0cycsICAjIGxvYwogICAgICAgICAgICAgICAgICAgQ29udGVudCA9
PiBxW1N1YmplY3Q6IFJUIEVtYWlsIERpZ2VzdAoKeyAkQXJndW1lbnQgfQpdLAogICAgICAgICAg
ICAgICB9LAoKewogICAgUXVldWUgICAgICAgPT4gMCwKICAgIE5hbWUgICAgICAgID0+ICJFcnJv
cjogTWlzc2luZyBkYXNoYm9hcmQiLCAgICAjIGxvYwogICAgRGVzY3JpcHRpb24gPT4KICAgICAg
IkluZm9ybSB1c2VyIHRoYXQgYSBkYXNoYm9hcmQgaGUgc3Vic2NyaWJlZCB0byBpcyBtaXNzaW5n
IiwgIyBsb2MKICAgIENvbnRlbnQgPT4gcXtTdWJqZWN0OiBbe1JULT5Db25maWctPkdldCgncnRu
YW1lJyl9XSBNaXNzaW5nIGRhc2hib2FyZCEKCkdyZWV0aW5ncywKCllvdSBhcmUgc3Vic2NyaWJl
ZCB0byBhIGRhc2hib2FyZCB0aGF0IGlzIGN1cnJlbnRseSBtaXNzaW5nLiBNb3N0IGxpa2VseSwg
dGhlIGRhc2hib2FyZCB3YXMgZGVsZXRlZC4KClJUIHdpbGwgcmVtb3ZlIHRoaXMgc3Vic2NyaXB0
aW9uIGFzIGl0IGlzIG5vIGxvbmdlciB1c2VmdWwuIEhlcmUncyB0aGUgaW5mb3JtYXRpb24gUlQg
aGFkIGFib3V0IHlvdXIgc3Vic2NyaXB0aW9uOgoKRGFzaGJvYXJkSUQ6ICB7ICRTdWJzY3JpcHRp
b25PYmotPlN1YlZhbHVlKCdEYXNoYm9hcmRJZCcpIH0KRnJlcXVlbmN5OiAgICB7ICRTdWJzY3Jp
cHRpb25PYmotPlN1YlZhbHVlKCdGcmVxdWVuY3knKSB9CkhvdXI6ICAgICAgICAgeyAkU3Vic2Ny
aXB0aW9uT2JqLT5TdWJWYWx1ZSgnSG91cicpIH0KewogICAgJFN1YnNjcmlwdGlvbk9iai0+U3Vi
VmFsdWUoJ0ZyZXF1ZW5jeScpIGVxICd3ZWVrbHknCiAgICA/ICJEYXkgb2Ygd2VlazogICIgLiAk
U3Vic2NyaXB0aW9uT2JqLT5TdWJWYWx1ZSgnRG93JykKICAgIDogJFN1YnNjcmlwdGlvbk9iai0+
U3ViVmFsdWUoJ0ZyZXF1ZW5jeScpIGVxICdtb250aGx5JwogICAgICA/ICJEYXkgb2YgbW9udGg6
ICIgLiAkU3Vic2NyaXB0aW9uT2JqLT5TdWJWYWx1ZSgnRG9tJykKICAgICAgOiAnJwp9Cn0KfSwK
KTsKCkBTY3JpcHMgPSAoCiAgICB7ICBEZXNjcmlwdGlvbiAgICA9PiAnT24gQ29tbWVudCBOb3Rp
ZnkgQWRtaW5DY3MgYXMgQ29tbWVudCcsCiAgICAgICBTY3JpcENvbmRpdGlvbiA9PiAnT24gQ29t
bWVudCcsCiAgICAgICBTY3JpcEFjdGlvbiAgICA9PiAnTm90aWZ5IEFkbWluQ2NzIEFzIENvbW1l
bnQnLAogICAgICAgVGVtcGxhdGUgICAgICAgPT4gJ0FkbWluIENvbW1lbnQgaW4gSFRNTCcgfSwK
ICAgIHsgIERlc2NyaXB0aW9uICAgID0+ICdPbiBDb21tZW50IE5vdGlmeSBPdGhlciBSZWNpcGll
bnRzIGFzIENvbW1lbnQnLAogICAgICAgU2NyaXBDb25kaXRpb24gPT4gJ09uIENvbW1lbnQnLAog
ICAgICAgU2NyaXBBY3Rpb24gICAgPT4gJ05vdGlmeSBPdGhlciBSZWNpcGllbnRzIEFzIENvbW1l
bnQnLAogICAgICAgVGVtcGxhdGUgICAgICAgPT4gJ0NvcnJlc3BvbmRlbmNlIGluIEhUTUwnIH0s
CiAgICB7ICBEZXNjcmlwdGlvbiAgICA9PiAnT24gQ29ycmVzcG9uZCBOb3RpZnkgT3duZXIgYW5k
IEFkbWluQ2NzJywKICAgICAgIFNjcmlwQ29uZGl0aW9uID0+ICdPbiBDb3JyZXNwb25kJywKICAg
ICAgIFNjcmlwQWN0aW9uICAgID0+ICdOb3RpZnkgT3duZXIgYW5kIEFkbWluQ2NzJywKICAgICAg
IFRlbXBsYXRlICAgICAgID0+ICdBZG1pbiBDb3JyZXNwb25kZW5jZSBpbiBIVE1MJyB9LAogICAg
eyAgRGVzY3JpcHRpb24gICAgPT4gJ09uIENvcnJlc3BvbmQgTm90aWZ5IE90aGVyIFJlY2lwaWVu
dHMnLAogICAgICAgU2NyaXBDb25kaXRpb24gPT4gJ09uIENvcnJlc3BvbmQnLAogICAgICAgU2Ny
aXBBY3Rpb24gICAgPT4gJ05vdGlmeSBPdGhlciBSZWNpcGllbnRzJywKICAgICAgIFRlbXBsYXRl
ICAgICAgID0+ICdDb3JyZXNwb25kZW5jZSBpbiBIVE1MJyB9LAogICAgeyAgRGVzY3JpcHRpb24g
ICAgPT4gJ09uIENvcnJlc3BvbmQgTm90aWZ5IFJlcXVlc3RvcnMgYW5kIENjcycsCiAgICAgICBT
Y3JpcENvbmRpdGlvbiA9PiAnT24gQ29ycmVzcG9uZCcsCiAgICAgICBTY3JpcEFjdGlvbiAgICA9
PiAnTm90aWZ5IFJlcXVlc3RvcnMgQW5kIENjcycsCiAgICAgICBUZW1wbGF0ZSAgICAgICA9PiAn
Q29ycmVzcG9uZGVuY2UgaW4gSFRNTCcgfSwKICAgIHsgIERlc2NyaXB0aW9uICAgID0+ICdPbiBD
b3JyZXNwb25kIE9wZW4gSW5hY3RpdmUgVGlja2V0cycsCiAgICAgICBTY3JpcENvbmRpdGlvbiA9
PiAnT24gQ29ycmVzcG9uZCcsCiAgICAgICBTY3JpcEFjdGlvbiAgICA9PiAnT3BlbiBJbmFjdGl2
ZSBUaWNrZXRzJywKICAgICAgIFRlbXBsYXRlICAgICAgID0+ICdCbGFuaycgfSwKICAgIHsgIERl
c2NyaXB0aW9uICAgID0+ICdPbiBDcmVhdGUgQXV0b3JlcGx5IFRvIFJlcXVlc3RvcnMnLAogICAg
ICAgU2NyaXBDb25kaXRpb24gPT4gJ09uIENyZWF0ZScsCiAgICAgICBTY3JpcEFjdGlvbiAgICA9
PiAnQXV0b1JlcGx5IFRvIFJlcXVlc3RvcnMnLAogICAgICAgVGVtcGxhdGUgICAgICAgPT4gJ0F1
dG9SZXBseSBpbiBIVE1MJyB9LAogICAgeyAgRGVzY3JpcHRpb24gICAgPT4gJ09uIENyZWF0ZSBO
b3RpZnkgT3duZXIgYW5kIEFkbWluQ2NzJywKICAgICAgIFNjcmlwQ29uZGl0aW9uID0+ICdPbiBD
cmVhdGUnLAogICAgICAgU2NyaXBBY3Rpb24gICAgPT4gJ05vdGlmeSBPd25lciBhbmQgQWRtaW5D
Y3MnLAogICAgICAgVGVtcGxhdGUgICAgICAgPT4gJ1RyYW5zYWN0aW9uIGluIEhUTUwnIH0sCiAg
ICB7ICBEZXNjcmlwdGlvbiAgICA9PiAnT24gQ3JlYXRlIE5vdGlmeSBDY3MnLAogICAgICAgU2Ny
aXBDb25kaXRpb24gPT4gJ09uIENyZWF0ZScsCiAgICAgICBTY3JpcEFjdGlvbiAgICA9PiAnTm90
aWZ5IENjcycsCiAgICAgICBUZW1wbGF0ZSAgICAgICA9PiAnQ29ycmVzcG9uZGVuY2UgaW4gSFRN
TCcgfSwKICAgIHsgIERlc2NyaXB0aW9uICAgID0+ICdPbiBDcmVhdGUgTm90aWZ5IE90aGVyIFJl
Y2lwaWVudHMnLAogICAgICAgU2NyaXBDb25kaXRpb24gPT4gJ09uIENyZWF0ZScsCiAgICAgICBT
Y3JpcEFjdGlvbiAgICA9PiAnTm90aWZ5IE90aGVyIFJlY2lwaWVudHMnLAogICAgICAgVGVtcGxh
dGUgICAgICAgPT4gJ0NvcnJlc3BvbmRlbmNlIGluIEhUTUwnIH0sCiAgICB7ICBEZXNjcmlwdGlv
biAgICA9PiAnT24gT3duZXIgQ2hhbmdlIE5vdGlmeSBPd25lcicsCiAgICAgICBTY3JpcENvbmRp
dGlvbiA9PiAnT24gT3duZXIgQ2hhbmdlJywKICAgICAgIFNjcmlwQWN0aW9uICAgID0+ICdOb3Rp
ZnkgT3duZXInLAogICAgICAgVGVtcGxhdGUgICAgICAgPT4gJ1RyYW5zYWN0aW9uIGluIEhUTUwn
IH0sCiAgICB7ICBEZXNjcmlwdGlvbiAgICA9PiAnT24gUmVzb2x2ZSBOb3RpZnkgUmVxdWVzdG9y
cycsCiAgICAgICBTY3JpcENvbmRpdGlvbiA9PiAnT24gUmVzb2x2ZScsCiAgICAgICBTY3JpcEFj
dGlvbiAgICA9PiAnTm90aWZ5IFJlcXVlc3RvcnMnLAogICAgICAgVGVtcGxhdGUgICAgICAgPT4g
J1Jlc29sdmVkIGluIEhUTUwnIH0sCiAgICB7ICBEZXNjcmlwdGlvbiAgICA9PiAiT24gdHJhbnNh
Y3Rpb24sIGFkZCBhbnkgdGFncyBpbiB0aGUgdHJhbnNhY3Rpb24ncyBzdWJqZWN0IHRvIHRoZSB0
aWNrZXQncyBzdWJqZWN0IiwKICAgICAgIFNjcmlwQ29uZGl0aW9uID0+ICdPbiBUcmFuc2FjdGlv
bicsCiAgICAgICBTY3JpcEFjdGlvbiAgICA9PiAnRXh0cmFjdCBTdWJqZWN0IFRhZycsCiAgICAg
ICBUZW1wbGF0ZSAgICAgICA9PiAnQmxhbmsnIH0sCiAgICB7ICBEZXNjcmlwdGlvbiAgICA9PiAn
T24gRm9yd2FyZCBUcmFuc2FjdGlvbiBTZW5kIGZvcndhcmRlZCBtZXNzYWdlJywKICAgICAgIFNj
cmlwQ29uZGl0aW9uID0+ICdPbiBGb3J3YXJkIFRyYW5zYWN0aW9uJywKICAgICAgIFNjcmlwQWN0
aW9uICAgID0+ICdTZW5kIEZvcndhcmQnLAogICAgICAgVGVtcGxhdGUgICAgICAgPT4gJ0Zvcndh
cmQnIH0sCiAgICB7ICBEZXNjcmlwdGlvbiAgICA9PiAnT24gRm9yd2FyZCBUaWNrZXQgU2VuZCBm
b3J3YXJkZWQgbWVzc2FnZScsCiAgICAgICBTY3JpcENvbmRpdGlvbiA9PiAnT24gRm9yd2FyZCBU
aWNrZXQnLAogICAgICAgU2NyaXBBY3Rpb24gICAgPT4gJ1NlbmQgRm9yd2FyZCcsCiAgICAgICBU
ZW1wbGF0ZSAgICAgICA9PiAnRm9yd2FyZCBUaWNrZXQnIH0sCiAgICB7ICBEZXNjcmlwdGlvbiAg
ICAgICA9PiAiU2V0IHN0YXJ0cyBkYXRlIGlmIG5lZWRlZCBhY2NvcmRpbmcgdG8gU0xBIiwKICAg
ICAgIFNjcmlwQ29uZGl0aW9uICAgID0+ICdSZXF1aXJlIHN0YXJ0cyBzZXQgYWNjb3JkaW5nIHRv
IFNMQScsCiAgICAgICBTY3JpcEFjdGlvbiAgICAgICA9PiAnU2V0IHN0YXJ0cyBkYXRlIGFjY29y
ZGluZyB0byBTTEEnLAogICAgICAgVGVtcGxhdGUgICAgICAgICAgPT4gJ0JsYW5rJyB9LAogICAg
eyAgRGVzY3JpcHRpb24gICAgICAgPT4gIlNldCBkdWUgZGF0ZSBpZiBuZWVkZWQgYWNjb3JkaW5n
IHRvIFNMQSIsCiAgICAgICBTY3JpcENvbmRpdGlvbiAgICA9PiAnUmVxdWlyZSBkdWUgc2V0IGFj
Y29yZGluZyB0byBTTEEnLAogICAgICAgU2NyaXBBY3Rpb24gICAgICAgPT4gJ1NldCBkdWUgZGF0
ZSBhY2NvcmRpbmcgdG8gU0xBJywKICAgICAgIFRlbXBsYXRlICAgICAgICAgID0+ICdCbGFuaycg
fSwKKTsKCkBBQ0wgPSAoCiAgICB7IFVzZXJJZCA9PiAncm9vdCcsICAgICAgICAjIC0gcHJpbmNp
cGFsaWQKICAgICAgUmlnaHQgID0+ICdTdXBlclVzZXInLCB9LAoKICAgIHsgR3JvdXBEb21haW4g
PT4gJ1N5c3RlbUludGVybmFsJywKICAgICAgR3JvdXBUeXBlID0+ICdwcml2aWxlZ2VkJywKICAg
ICAgUmlnaHQgID0+ICdTaG93QXBwcm92YWxzVGFiJywgfSwKCiAgICB7ICAgR3JvdXBEb21haW4g
PT4gJ1N5c3RlbUludGVybmFsJywKICAgICAgICBHcm91cFR5cGUgICA9PiAnUHJpdmlsZWdlZCcs
CiAgICAgICAgUmlnaHQgICAgICAgPT4gJ1Nob3dTZWFyY2hBZHZhbmNlZCcsCiAgICB9LAogICAg
eyAgIEdyb3VwRG9tYWluID0+ICdTeXN0ZW1JbnRlcm5hbCcsCiAgICAgICAgR3JvdXBUeXBlICAg
PT4gJ1ByaXZpbGVnZWQnLAogICAgICAgIFJpZ2h0ICAgICAgID0+ICdTaG93U2VhcmNoQnVsa1Vw
ZGF0ZScsCiAgICB9LAopOwoKIyBQcmVkZWZpbmVkIHNlYXJjaGVzCgpAQXR0cmlidXRlcyA9ICgK
ICAgIHsgTmFtZSA9PiAnU2VhcmNoIC0gTXkgVGlja2V0cycsCiAgICAgIERlc2NyaXB0aW9uID0+
ICdbXzFdIGhpZ2hlc3QgcHJpb3JpdHkgdGlja2V0cyBJIG93bicsICMgbG9jCiAgICAgIENvbnRl
bnQgICAgID0+CiAgICAgIHsgRm9ybWF0ID0+ICBxeyc8YSBocmVmPSJfX1dlYlBhdGhfXy9UaWNr
ZXQvRGlzcGxheS5odG1sP2lkPV9faWRfXyI+X19pZF9fPC9hPi9USVRMRTojJyx9CiAgICAgICAg
ICAgICAgICAgLiBxeyc8YSBocmVmPSJfX1dlYlBhdGhfXy9UaWNrZXQvRGlzcGxheS5odG1sP2lk
PV9faWRfXyI+X19TdWJqZWN0X188L2E+L1RJVExFOlN1YmplY3QnLH0KICAgICAgICAgICAgICAg
ICAuIHF7UHJpb3JpdHksIFF1ZXVlTmFtZSwgRXh0ZW5kZWRTdGF0dXN9LAogICAgICAgIFF1ZXJ5
ICAgPT4gIiBPd25lciA9ICdfX0N1cnJlbnRVc2VyX18nIEFORCBTdGF0dXMgPSAnX19BY3RpdmVf
XyciLAogICAgICAgIE9yZGVyQnkgPT4gJ1ByaW9yaXR5JywKICAgICAgICBPcmRlciAgID0+ICdE
RVNDJwogICAgICB9LAogICAgfSwKICAgIHsgTmFtZSA9PiAnU2VhcmNoIC0gVW5vd25lZCBUaWNr
ZXRzJywKICAgICAgRGVzY3JpcHRpb24gPT4gJ1tfMV0gbmV3ZXN0IHVub3duZWQgdGlja2V0cycs
ICMgbG9jCiAgICAgIENvbnRlbnQgICAgID0+CiMgJ1Rha2UnICNsb2MKICAgICAgeyBGb3JtYXQg
PT4gIHF7JzxhIGhyZWY9Il9fV2ViUGF0aF9fL1RpY2tldC9EaXNwbGF5Lmh0bWw/aWQ9X19pZF9f
Ij5fX2lkX188L2E+L1RJVExFOiMnLH0KICAgICAgICAgICAgICAgICAuIHF7JzxhIGhyZWY9Il9f
V2ViUGF0aF9fL1RpY2tldC9EaXNwbGF5Lmh0bWw/aWQ9X19pZF9fIj5fX1N1YmplY3RfXzwvYT4v
VElUTEU6U3ViamVjdCcsfQogICAgICAgICAgICAgICAgIC4gcXtRdWV1ZU5hbWUsIEV4dGVuZGVk
U3RhdHVzLCBDcmVhdGVkUmVsYXRpdmUsIH0KICAgICAgICAgICAgICAgICAuIHF7JzxBIEhSRUY9
Il9fV2ViUGF0aF9fL1RpY2tldC9EaXNwbGF5Lmh0bWw/QWN0aW9uPVRha2UmaWQ9X19pZF9fIj5f
X2xvYyhUYWtlKV9fPC9hPi9USVRMRTpOQlNQJ30sCiAgICAgICAgUXVlcnkgICA9PiAiIE93bmVy
ID0gJ05vYm9keScgQU5EIFN0YXR1cyA9ICdfX0FjdGl2ZV9fJyIsCiAgICAgICAgT3JkZXJCeSA9
PiAnQ3JlYXRlZCcsCiAgICAgICAgT3JkZXIgICA9PiAnREVTQycKICAgICAgfSwKICAgIH0sCiAg
ICB7IE5hbWUgPT4gJ1NlYXJjaCAtIEJvb2ttYXJrZWQgVGlja2V0cycsCiAgICAgIERlc2NyaXB0
aW9uID0+ICdCb29rbWFya2VkIFRpY2tldHMnLCAjbG9jCiAgICAgIENvbnRlbnQgICAgID0+CiAg
ICAgIHsgRm9ybWF0ID0+IHF7JzxhIGhyZWY9Il9fV2ViUGF0aF9fL1RpY2tldC9EaXNwbGF5Lmh0
bWw/aWQ9X19pZF9fIj5fX2lkX188L2E+L1RJVExFOiMnLH0KICAgICAgICAgICAgICAgIC4gcXsn
PGEgaHJlZj0iX19XZWJQYXRoX18vVGlja2V0L0Rpc3BsYXkuaHRtbD9pZD1fX2lkX18iPl9fU3Vi
amVjdF9fPC9hPi9USVRMRTpTdWJqZWN0Jyx9CiAgICAgICAgICAgICAgICAuIHF7UHJpb3JpdHks
IFF1ZXVlTmFtZSwgRXh0ZW5kZWRTdGF0dXMsIEJvb2ttYXJrfSwKICAgICAgICBRdWVyeSAgID0+
ICJpZCA9ICdfX0Jvb2ttYXJrZWRfXyciLAogICAgICAgIE9yZGVyQnkgPT4gJ0xhc3RVcGRhdGVk
JywKICAgICAgICBPcmRlciAgID0+ICdERVNDJyB9LAogICAgfSwKIyBpbml0aWFsIHJlcG9ydHMK
ICAgIHsgTmFtZSA9PiAnUmVwb3J0c0luTWVudScsCiAgICAgIERlc2NyaXB0aW9uID0+ICdDb250
ZW50IG9mIHRoZSBSZXBvcnRzIG1lbnUnLCAjbG9jCiAgICAgIENvbnRlbnQgICAgID0+IFsKICAg
ICAgICAgIHsKICAgICAgICAgICAgICBpZCAgICAgICAgICA9PiAncmVzb2x2ZWRieW93bmVyJywK
ICAgICAgICAgICAgICB0aXRsZSAgICAgICA9PiAnUmVzb2x2ZWQgYnkgb3duZXInLCAjIGxvYwog
ICAgICAgICAgICAgIHBhdGggICAgICAgID0+ICcvUmVwb3J0cy9SZXNvbHZlZEJ5T3duZXIuaHRt
bCcsCiAgICAgICAgICB9LAogICAgICAgICAgewogICAgICAgICAgICAgIGlkICAgICAgICAgID0+
ICdyZXNvbHZlZGluZGF0ZXJhbmdlJywKICAgICAgICAgICAgICB0aXRsZSAgICAgICA9PiAnUmVz
b2x2ZWQgaW4gZGF0ZSByYW5nZScsICMgbG9jCiAgICAgICAgICAgICAgcGF0aCAgICAgICAgPT4g
Jy9SZXBvcnRzL1Jlc29sdmVkQnlEYXRlcy5odG1sJywKICAgICAgICAgIH0sCiAgICAgICAgICB7
CiAgICAgICAgICAgICAgaWQgICAgICAgICAgPT4gJ2NyZWF0ZWRpbmRhdGVyYW5nZScsCiAgICAg
ICAgICAgICAgdGl0bGUgICAgICAgPT4gJ0NyZWF0ZWQgaW4gYSBkYXRlIHJhbmdlJywgIyBsb2MK
ICAgICAgICAgICAgICBwYXRoICAgICAgICA9PiAnL1JlcG9ydHMvQ3JlYXRlZEJ5RGF0ZXMuaHRt
bCcsCiAgICAgICAgICB9LAogICAgICAgICAgewogICAgICAgICAgICAgIGlkICAgICAgICAgID0+
ICd1c2VyX3RpbWUnLAogICAgICAgICAgICAgIHRpdGxlICAgICAgID0+ICdVc2VyIHRpbWUgd29y
a2VkJywKICAgICAgICAgICAgICBwYXRoICAgICAgICA9PiAnL1JlcG9ydHMvVGltZVdvcmtlZFJl
cG9ydC5odG1sJywgIyBsb2MKICAgICAgICAgIH0sCiAgICAgIF0sCiAgICB9LAopOwoKQENsYXNz
ZXMgPSAoCiAgICB7CiAgICAgICAgTmFtZSAgICAgICAgICAgICAgPT4gJ0dlbmVyYWwnLAogICAg
ICAgIERlc2NyaXB0aW9uICAgICAgID0+ICdUaGUgZGVmYXVsdCBjbGFzcycsCiAgICB9LAopOwoK
QEN1c3RvbUZpZWxkcyA9ICgKICAgIHsKICAgICAgICBOYW1lICAgICAgICAgICAgICA9PiAnQ29u
dGVudCcsCiAgICAgICAgRGVzY3JpcHRpb24gICAgICAgPT4gJ0NvbnRlbnQnLAogICAgICAgIExv
b2t1cFR5cGUgICAgICAgID0+ICdSVDo6Q2xhc3MtUlQ6OkFydGljbGUnLAogICAgICAgIFR5cGUg
ICAgICAgICAgICAgID0+ICdUZXh0JywKICAgICAgICBNYXhWYWx1ZXMgICAgICAgICA9PiAxLAog
ICAgfSwKKTsKCkBGaW5hbCA9ICgKICAgIHN1YiB7CiAgICAgICAgbXkgJGRhc2hib2FyZCA9IFJU
OjpEYXNoYm9hcmQtPm5ldyggUlQtPlN5c3RlbVVzZXIgKTsKICAgICAgICBteSAoICRyZXQsICRt
c2cgKSA9ICRkYXNoYm9hcmQtPlNhdmUoCiAgICAgICAgICAgIE5hbWUgICAgPT4gJ0hvbWVwYWdl
JywKICAgICAgICAgICAgUHJpdmFjeSA9PiBqb2luKCAnLScsIHJlZiggUlQtPlN5c3RlbSApLCBS
VC0+U3lzdGVtLT5JZCApLAogICAgICAgICk7CgogICAgICAgIGlmICgkcmV0KSB7CiAgICAgICAg
ICAgIG15IEBzZWFyY2hlczsKICAgICAgICAgICAgZm9yIG15ICRzZWFyY2hfbmFtZSAoICdNeSBU
aWNrZXRzJywgJ1Vub3duZWQgVGlja2V0cycsICdCb29rbWFya2VkIFRpY2tldHMnICkgewogICAg
ICAgICAgICAgICAgbXkgKCRzZWFyY2gpID0gUlQ6OlN5c3RlbS0+bmV3KCBSVC0+U3lzdGVtVXNl
ciApLT5BdHRyaWJ1dGVzLT5OYW1lZCggJ1NlYXJjaCAtICcgLiAkc2VhcmNoX25hbWUgKTsKICAg
ICAgICAgICAgICAgIGlmICgkc2VhcmNoKSB7CiAgICAgICAgICAgICAgICAgICAgcHVzaCBAc2Vh
cmNoZXMsCiAgICAgICAgICAgICAgICAgICAgICAgIHsKICAgICAgICAgICAgICAgICAgICAgICAg
cGFuZSAgICAgICAgID0+ICdib2R5JywKICAgICAgICAgICAgICAgICAgICAgICAgcG9ydGxldF90
eXBlID0+ICdzZWFyY2gnLAogICAgICAgICAgICAgICAgICAgICAgICBpZCAgICAgICAgICAgPT4g
JHNlYXJjaC0+SWQsCiAgICAgICAgICAgICAgICAgICAgICAgIGRlc2NyaXB0aW9uICA9PiAiU2F2
ZWQgU2VhcmNoOiAkc2VhcmNoX25hbWUiLAogICAgICAgICAgICAgICAgICAgICAgICBwcml2YWN5
ICAgICAgPT4gam9pbiggJy0nLCByZWYoIFJULT5TeXN0ZW0gKSwgUlQtPlN5c3RlbS0+SWQgKSwK
ICAgICAgICAgICAgICAgICAgICAgICAgfTsKICAgICAgICAgICAgICAgIH0KICAgICAgICAgICAg
ICAgIGVsc2UgewogICAgICAgICAgICAgICAgICAgIFJULT5Mb2dnZXItPmVycm9yKCJDb3VsZG4n
dCBmaW5kIHNlYXJjaCAkc2VhcmNoX25hbWUiKTsKICAgICAgICAgICAgICAgIH0KICAgICAgICAg
ICAgfQoKICAgICAgICAgICAgbXkgJHBhbmVzID0gewogICAgICAgICAgICAgICAgYm9keSA9PiBb
CiAgICAgICAgICAgICAgICAgICAgQHNlYXJjaGVzLAogICAgICAgICAgICAgICAgICAgIHsgICBw
YW5lICAgICAgICAgPT4gJ2JvZHknLAogICAgICAgICAgICAgICAgICAgICAgICBwb3J0bGV0X3R5
cGUgPT4gJ2NvbXBvbmVudCcsCiAgICAgICAgICAgICAgICAgICAgICAgIGNvbXBvbmVudCAgICA9
PiAnUXVpY2tDcmVhdGUnLAogICAgICAgICAgICAgICAgICAgICAgICBkZXNjcmlwdGlvbiAgPT4g
J1F1aWNrQ3JlYXRlJywKICAgICAgICAgICAgICAgICAgICAgICAgcGF0aCAgICAgICAgID0+ICcv
RWxlbWVudHMvUXVpY2tDcmVhdGUnLAogICAgICAgICAgICAgICAgICAgIH0sCiAgICAgICAgICAg
ICAgICBdLAogICAgICAgICAgICAgICAgc2lkZWJhciA9PiBbCiAgICAgICAgICAgICAgICAgICAg
eyAgIHBhbmUgICAgICAgICA9PiAnc2lkZWJhcicsCiAgICAgICAgICAgICAgICAgICAgICAgIHBv
cnRsZXRfdHlwZSA9PiAnY29tcG9uZW50JywKICAgICAgICAgICAgICAgICAgICAgICAgY29tcG9u
ZW50ICAgID0+ICdNeVJlbWluZGVycycsCiAgICAgICAgICAgICAgICAgICAgICAgIGRlc2NyaXB0
aW9uICA9PiAnTXlSZW1pbmRlcnMnLAogICAgICAgICAgICAgICAgICAgICAgICBwYXRoICAgICAg
ICAgPT4gJy9FbGVtZW50cy9NeVJlbWluZGVycycsCiAgICAgICAgICAgICAgICAgICAgfSwKICAg
ICAgICAgICAgICAgICAgICB7ICAgcGFuZSAgICAgICAgID0+ICdzaWRlYmFyJywKICAgICAgICAg
ICAgICAgICAgICAgICAgcG9ydGxldF90eXBlID0+ICdjb21wb25lbnQnLAogICAgICAgICAgICAg
ICAgICAgICAgICBjb21wb25lbnQgICAgPT4gJ1F1ZXVlTGlzdCcsCiAgICAgICAgICAgICAgICAg
ICAgICAgIGRlc2NyaXB0aW9uICA9PiAnUXVldWVMaXN0JywKICAgICAgICAgICAgICAgICAgICAg
ICAgcGF0aCAgICAgICAgID0+ICcvRWxlbWVudHMvUXVldWVMaXN0JywKICAgICAgICAgICAgICAg
ICAgICB9LAogICAgICAgICAgICAgICAgICAgIHsgICBwYW5lICAgICAgICAgPT4gJ3NpZGViYXIn
LAogICAgICAgICAgICAgICAgICAgICAgICBwb3J0bGV0X3R5cGUgPT4gJ2NvbXBvbmVudCcsCiAg
ICAgICAgICAgICAgICAgICAgICAgIGNvbXBvbmVudCAgICA9PiAnRGFzaGJvYXJkcycsCiAgICAg
ICAgICAgICAgICAgICAgICAgIGRlc2NyaXB0aW9uICA9PiAnRGFzaGJvYXJkcycsCiAgICAgICAg
ICAgICAgICAgICAgICAgIHBhdGggICAgICAgICA9PiAnL0VsZW1lbnRzL0Rhc2hib2FyZHMnLAog
ICAgICAgICAgICAgICAgICAgIH0sCiAgICAgICAgICAgICAgICAgICAgeyAgIHBhbmUgICAgICAg
ICA9PiAnc2lkZWJhcicsCiAgICAgICAgICAgICAgICAgICAgICAgIHBvcnRsZXRfdHlwZSA9PiAn
Y29tcG9uZW50JywKICAgICAgICAgICAgICAgICAgICAgICAgY29tcG9uZW50ICAgID0+ICdSZWZy
ZXNoSG9tZXBhZ2UnLAogICAgICAgICAgICAgICAgICAgICAgICBkZXNjcmlwdGlvbiAgPT4gJ1Jl
ZnJlc2hIb21lcGFnZScsCiAgICAgICAgICAgICAgICAgICAgICAgIHBhdGggICAgICAgICA9PiAn
L0VsZW1lbnRzL1JlZnJlc2hIb21lcGFnZScsCiAgICAgICAgICAgICAgICAgICAgfSwKICAgICAg
ICAgICAgICAgIF0KICAgICAgICAgICAgfTsKCiAgICAgICAgICAgICMgZmlsbCBjb250ZW50CiAg
ICAgICAgICAgIG15ICggJHJldCwgJG1zZyApID0gJGRhc2hib2FyZC0+VXBkYXRlKCBQYW5lcyA9
PiAkcGFuZXMgKTsKICAgICAgICAgICAgaWYgKCAhJHJldCApIHsKICAgICAgICAgICAgICAgIFJU
LT5Mb2dnZXItPmVycm9yKCJDb3VsZG4ndCB1cGRhdGUgY29udGVudCBmb3IgZGFzaGJvYXJkIEhv
bWVwYWdlOiAkbXNnIik7CiAgICAgICAgICAgIH0KCiAgICAgICAgICAgICggJHJldCwgJG1zZyAp
ID0gUlQtPlN5c3RlbS0+U2V0QXR0cmlidXRlKAogICAgICAgICAgICAgICAgJ05hbWUnICAgICAg
ICA9PiAnRGVmYXVsdERhc2hib2FyZCcsCiAgICAgICAgICAgICAgICAnRGVzY3JpcHRpb24nID0+
ICdEZWZhdWx0IERhc2hib2FyZCcsCiAgICAgICAgICAgICAgICAnQ29udGVudCcgICAgID0+ICRk
YXNoYm9hcmQtPklkLAogICAgICAgICAgICApOwogICAgICAgICAgICBpZiAoICEkcmV0ICkgewog
ICAgICAgICAgICAgICAgUlQtPkxvZ2dlci0+ZXJyb3IoIkNvdWxkbid0IHNldCBEZWZhdWx0RGFz
aGJvYXJkOiAkbXNnIik7CiAgICAgICAgICAgIH0KICAgICAgICB9CiAgICAgICAgZWxzZSB7CiAg
ICAgICAgICAgIFJULT5Mb2dnZXItPmVycm9yKCJDb3VsZG4ndCBjcmVhdGUgZGFzaGJvYXJkIEhv
bWVwYWdlOiAkbXNnIik7CiAgICAgICAgfQogICAgfSwKKTsKAAAAB2NvbnRlbnQKKy91c3Ivc2hh
cmUvcmVxdWVzdC10cmFja2VyNS9ldGMvaW5pdGlhbGRhdGEAAAAIZmlsZW5hbWUKJDMyYjkwNmU5
LWM5ZTItNGU1MS1hZTJlLTA1NzAxN2ZiZGVkYwAAAAdmdWxsX2lkCiRjMjdjOWM5Yy0zN2UwLTRh
Y2QtYTQ1NS02OTUxMmUyNDI0MTcAAAANaW5kaXZpZHVhbF9pZAoUNS4wLjMrZGZzZy0zfmRlYjEy
dTcAAAAKcnRfdmVyc2lvbgoGYmVmb3JlAAAABXN0YWdlCWs4gukAAAAJdGltZXN0YW1wBAMAAAAF
CiRjMjdjOWM5Yy0zN2UwLTRhY2QtYTQ1NS02OTUxMmUyNDI0MTcAAAANaW5kaXZpZHVhbF9pZAQC
AAAAAgiBChNEb25lIGluc2VydGluZyBkYXRhAAAADHJldHVybl92YWx1ZQoUNS4wLjMrZGZzZy0z
fmRlYjEydTcAAAAKcnRfdmVyc2lvbgoFYWZ0ZXIAAAAFc3RhZ2UJaziC6gAAAAl0aW1lc3RhbXAA
AAACUlQ=
', 'storable', 'RT::System', 1, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:02');
INSERT INTO public.attributes VALUES (12, 'Pref-RT::System-1', NULL, 'BQsDAAAAAQoTSW5kaXZpZHVhbCBtZXNzYWdlcwAAAA5FbWFpbEZyZXF1ZW5jeQ==
', 'storable', 'RT::User', 7342, 7342, '2027-01-02 04:54:08', 7342, '2027-01-02 04:54:08');
INSERT INTO public.attributes VALUES (18, 'SavedSearch', 'My chores', 'BQsDAAAAAhcST3duZXIgPSAnYm9ic3RvbmUnAAAABVF1ZXJ5CgZUaWNrZXQAAAAKU2VhcmNoVHlw
ZQ==
', 'storable', 'RT::User', 7344, 7344, '2027-01-02 04:54:10', 7344, '2027-01-02 04:54:10');
INSERT INTO public.attributes VALUES (13, 'SavedSearch', 'My chores', 'BQsDAAAAAhcXT3duZXIgPSAnenF1aWxsZmVhdGhlcicAAAAFUXVlcnkKBlRpY2tldAAAAApTZWFy
Y2hUeXBl
', 'storable', 'RT::User', 7342, 7342, '2027-01-02 04:54:09', 7342, '2027-01-02 04:54:09');
INSERT INTO public.attributes VALUES (14, 'ContentHistory', NULL, 'BQsDAAAAAhcXT3duZXIgPSAnenF1aWxsZmVhdGhlcicAAAAFUXVlcnkKBlRpY2tldAAAAApTZWFy
Y2hUeXBl
', 'storable', 'RT::Attribute', 13, 7342, '2027-01-02 04:54:09', 7342, '2027-01-02 04:54:09');
INSERT INTO public.attributes VALUES (19, 'ContentHistory', NULL, 'BQsDAAAAAhcST3duZXIgPSAnYm9ic3RvbmUnAAAABVF1ZXJ5CgZUaWNrZXQAAAAKU2VhcmNoVHlw
ZQ==
', 'storable', 'RT::Attribute', 18, 7344, '2027-01-02 04:54:10', 7344, '2027-01-02 04:54:10');
INSERT INTO public.attributes VALUES (20, 'Dashboard', 'My morning', 'BQsDAAAAAQUAAAAFUGFuZXM=
', 'storable', 'RT::User', 7344, 7344, '2027-01-02 04:54:10', 7344, '2027-01-02 04:54:10');
INSERT INTO public.attributes VALUES (21, 'ContentHistory', NULL, 'BQsDAAAAAQUAAAAFUGFuZXM=
', 'storable', 'RT::Attribute', 20, 7344, '2027-01-02 04:54:10', 7344, '2027-01-02 04:54:10');
INSERT INTO public.attributes VALUES (22, 'SavedSearch', 'Open repairs', 'BQsDAAAAAgoPU3RhdHVzID0gJ29wZW4nAAAABVF1ZXJ5CgZUaWNrZXQAAAAKU2VhcmNoVHlwZQ==
', 'storable', 'RT::Group', 7346, 7342, '2027-01-02 04:54:10', 7342, '2027-01-02 04:54:10');
INSERT INTO public.attributes VALUES (23, 'ContentHistory', NULL, 'BQsDAAAAAgoPU3RhdHVzID0gJ29wZW4nAAAABVF1ZXJ5CgZUaWNrZXQAAAAKU2VhcmNoVHlwZQ==
', 'storable', 'RT::Attribute', 22, 7342, '2027-01-02 04:54:10', 7342, '2027-01-02 04:54:10');
INSERT INTO public.attributes VALUES (24, 'Bookmarks', NULL, 'BQsDAAAAAQiBAAAABDczNDI=
', 'storable', 'RT::User', 7342, 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.attributes VALUES (25, 'Bookmarks', NULL, 'BQsDAAAAAQiBAAAABDczNDI=
', 'storable', 'RT::User', 7344, 7344, '2027-01-02 04:54:13', 7344, '2027-01-02 04:54:13');
INSERT INTO public.authtokens VALUES (1, 7342, '!bcrypt!12!.udf5/9wMgUnlDaM4yTN3.JaFTQoBhPyYDCL2C0h4NOmQ/31tbXYK', 'Zelda Quillfeather''s phone', NULL, 7342, '2027-01-02 04:54:09', 7342, '2027-01-02 04:54:09');
INSERT INTO public.authtokens VALUES (2, 7344, '!bcrypt!12!VoLcwbHUdFXnXbrTbYHt3us0HniMzRsZ.74zcXqQNlRYNy5Pdcf0O', 'Bob Stone''s phone', NULL, 7344, '2027-01-02 04:54:10', 7344, '2027-01-02 04:54:10');
INSERT INTO public.cachedgroupmembers VALUES (1, 2, 2, 1, 2, 0);
INSERT INTO public.cachedgroupmembers VALUES (2, 2, 1, 2, 2, 0);
INSERT INTO public.cachedgroupmembers VALUES (3, 3, 3, 3, 3, 0);
INSERT INTO public.cachedgroupmembers VALUES (4, 4, 4, 4, 4, 0);
INSERT INTO public.cachedgroupmembers VALUES (5, 5, 5, 5, 5, 0);
INSERT INTO public.cachedgroupmembers VALUES (6, 7, 7, 6, 7, 0);
INSERT INTO public.cachedgroupmembers VALUES (7, 7, 6, 7, 7, 0);
INSERT INTO public.cachedgroupmembers VALUES (8, 3, 6, 8, 3, 0);
INSERT INTO public.cachedgroupmembers VALUES (9, 5, 6, 9, 5, 0);
INSERT INTO public.cachedgroupmembers VALUES (10, 8, 8, 10, 8, 0);
INSERT INTO public.cachedgroupmembers VALUES (11, 8, 6, 11, 8, 0);
INSERT INTO public.cachedgroupmembers VALUES (12, 9, 9, 12, 9, 0);
INSERT INTO public.cachedgroupmembers VALUES (13, 10, 10, 13, 10, 0);
INSERT INTO public.cachedgroupmembers VALUES (14, 11, 11, 14, 11, 0);
INSERT INTO public.cachedgroupmembers VALUES (15, 12, 12, 15, 12, 0);
INSERT INTO public.cachedgroupmembers VALUES (16, 13, 13, 16, 13, 0);
INSERT INTO public.cachedgroupmembers VALUES (17, 15, 15, 17, 15, 0);
INSERT INTO public.cachedgroupmembers VALUES (18, 15, 14, 18, 15, 0);
INSERT INTO public.cachedgroupmembers VALUES (19, 3, 14, 19, 3, 0);
INSERT INTO public.cachedgroupmembers VALUES (20, 4, 14, 20, 4, 0);
INSERT INTO public.cachedgroupmembers VALUES (21, 16, 16, 21, 16, 0);
INSERT INTO public.cachedgroupmembers VALUES (22, 17, 17, 22, 17, 0);
INSERT INTO public.cachedgroupmembers VALUES (23, 18, 18, 23, 18, 0);
INSERT INTO public.cachedgroupmembers VALUES (24, 18, 6, 24, 18, 0);
INSERT INTO public.cachedgroupmembers VALUES (25, 19, 19, 25, 19, 0);
INSERT INTO public.cachedgroupmembers VALUES (26, 20, 20, 26, 20, 0);
INSERT INTO public.cachedgroupmembers VALUES (27, 21, 21, 27, 21, 0);
INSERT INTO public.cachedgroupmembers VALUES (28, 22, 22, 28, 22, 0);
INSERT INTO public.cachedgroupmembers VALUES (29, 22, 6, 29, 22, 0);
INSERT INTO public.cachedgroupmembers VALUES (30, 23, 23, 30, 23, 0);
INSERT INTO public.cachedgroupmembers VALUES (31, 24, 24, 31, 24, 0);
INSERT INTO public.cachedgroupmembers VALUES (32, 24, 6, 32, 24, 0);
INSERT INTO public.cachedgroupmembers VALUES (33, 25, 25, 33, 25, 0);
INSERT INTO public.cachedgroupmembers VALUES (34, 26, 26, 34, 26, 0);
INSERT INTO public.cachedgroupmembers VALUES (35, 7341, 7341, 35, 7341, 0);
INSERT INTO public.cachedgroupmembers VALUES (36, 7341, 7340, 36, 7341, 0);
INSERT INTO public.cachedgroupmembers VALUES (37, 3, 7340, 37, 3, 0);
INSERT INTO public.cachedgroupmembers VALUES (38, 4, 7340, 38, 4, 0);
INSERT INTO public.cachedgroupmembers VALUES (39, 7343, 7343, 39, 7343, 0);
INSERT INTO public.cachedgroupmembers VALUES (40, 7343, 7342, 40, 7343, 0);
INSERT INTO public.cachedgroupmembers VALUES (41, 3, 7342, 41, 3, 0);
INSERT INTO public.cachedgroupmembers VALUES (42, 4, 7342, 42, 4, 0);
INSERT INTO public.cachedgroupmembers VALUES (43, 7345, 7345, 43, 7345, 0);
INSERT INTO public.cachedgroupmembers VALUES (44, 7345, 7344, 44, 7345, 0);
INSERT INTO public.cachedgroupmembers VALUES (45, 3, 7344, 45, 3, 0);
INSERT INTO public.cachedgroupmembers VALUES (46, 4, 7344, 46, 4, 0);
INSERT INTO public.cachedgroupmembers VALUES (47, 7346, 7346, 47, 7346, 0);
INSERT INTO public.cachedgroupmembers VALUES (48, 7346, 7342, 48, 7346, 0);
INSERT INTO public.cachedgroupmembers VALUES (49, 7346, 7344, 49, 7346, 0);
INSERT INTO public.cachedgroupmembers VALUES (50, 7347, 7347, 50, 7347, 0);
INSERT INTO public.cachedgroupmembers VALUES (51, 7348, 7348, 51, 7348, 0);
INSERT INTO public.cachedgroupmembers VALUES (52, 7349, 7349, 52, 7349, 0);
INSERT INTO public.cachedgroupmembers VALUES (53, 7349, 6, 53, 7349, 0);
INSERT INTO public.cachedgroupmembers VALUES (54, 7350, 7350, 54, 7350, 0);
INSERT INTO public.cachedgroupmembers VALUES (55, 7351, 7351, 55, 7351, 0);
INSERT INTO public.cachedgroupmembers VALUES (56, 7352, 7352, 56, 7352, 0);
INSERT INTO public.cachedgroupmembers VALUES (57, 7353, 7353, 57, 7353, 0);
INSERT INTO public.cachedgroupmembers VALUES (72, 7361, 6, 72, 7361, 0);
INSERT INTO public.cachedgroupmembers VALUES (59, 7354, 7354, 59, 7354, 0);
INSERT INTO public.cachedgroupmembers VALUES (60, 7354, 7342, 60, 7354, 0);
INSERT INTO public.cachedgroupmembers VALUES (61, 7353, 7344, 61, 7353, 0);
INSERT INTO public.cachedgroupmembers VALUES (62, 7355, 7355, 62, 7355, 0);
INSERT INTO public.cachedgroupmembers VALUES (63, 7356, 7356, 63, 7356, 0);
INSERT INTO public.cachedgroupmembers VALUES (64, 7357, 7357, 64, 7357, 0);
INSERT INTO public.cachedgroupmembers VALUES (66, 7358, 7358, 66, 7358, 0);
INSERT INTO public.cachedgroupmembers VALUES (67, 7358, 7344, 67, 7358, 0);
INSERT INTO public.cachedgroupmembers VALUES (68, 7357, 7342, 68, 7357, 0);
INSERT INTO public.cachedgroupmembers VALUES (69, 7359, 7359, 69, 7359, 0);
INSERT INTO public.cachedgroupmembers VALUES (70, 7360, 7360, 70, 7360, 0);
INSERT INTO public.cachedgroupmembers VALUES (71, 7361, 7361, 71, 7361, 0);
INSERT INTO public.cachedgroupmembers VALUES (73, 7362, 7362, 73, 7362, 0);
INSERT INTO public.cachedgroupmembers VALUES (74, 7362, 7340, 74, 7362, 0);
INSERT INTO public.cachedgroupmembers VALUES (75, 7360, 7342, 75, 7360, 0);
INSERT INTO public.cachedgroupmembers VALUES (76, 7360, 7344, 76, 7360, 0);
INSERT INTO public.cachedgroupmembers VALUES (77, 7347, 7342, 77, 7347, 0);
INSERT INTO public.cachedgroupmembers VALUES (78, 7347, 7344, 78, 7347, 0);
INSERT INTO public.cachedgroupmembers VALUES (79, 7363, 7363, 79, 7363, 0);
INSERT INTO public.cachedgroupmembers VALUES (80, 7363, 6, 80, 7363, 0);
INSERT INTO public.cachedgroupmembers VALUES (81, 7364, 7364, 81, 7364, 0);
INSERT INTO public.cachedgroupmembers VALUES (82, 7365, 7365, 82, 7365, 0);
INSERT INTO public.cachedgroupmembers VALUES (83, 7364, 7342, 83, 7364, 0);
INSERT INTO public.cachedgroupmembers VALUES (84, 7366, 7366, 84, 7366, 0);
INSERT INTO public.cachedgroupmembers VALUES (85, 7366, 6, 85, 7366, 0);
INSERT INTO public.cachedgroupmembers VALUES (86, 7367, 7367, 86, 7367, 0);
INSERT INTO public.cachedgroupmembers VALUES (87, 7368, 7368, 87, 7368, 0);
INSERT INTO public.cachedgroupmembers VALUES (88, 7367, 7344, 88, 7367, 0);
INSERT INTO public.catalogs VALUES (1, 'General assets', 'assets', 'The default catalog', 0, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.classes VALUES (1, 'General', 'The default class', 0, 0, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.classes VALUES (2, 'Seamanship', '', 0, 0, 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.customfields VALUES (1, 'Content', 'Text', NULL, 1, NULL, NULL, '', 'RT::Class-RT::Article', 'Fill in one text area', 'Content', 0, 0, NULL, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02', 0);
INSERT INTO public.customfields VALUES (2, 'Next of kin', 'Freeform', NULL, 1, NULL, NULL, '', 'RT::User', 'Enter one value', '', 0, 0, NULL, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08', 0);
INSERT INTO public.customfields VALUES (3, 'Part number', 'Freeform', NULL, 1, NULL, NULL, '', 'RT::Queue-RT::Ticket', 'Enter one value', '', 0, 0, NULL, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08', 0);
INSERT INTO public.groupmembers VALUES (1, 2, 1, 0, '2027-01-02 04:53:59', 0, '2027-01-02 04:53:59');
INSERT INTO public.groupmembers VALUES (2, 7, 6, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.groupmembers VALUES (3, 3, 6, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.groupmembers VALUES (4, 5, 6, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.groupmembers VALUES (5, 8, 6, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.groupmembers VALUES (6, 15, 14, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01');
INSERT INTO public.groupmembers VALUES (7, 3, 14, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01');
INSERT INTO public.groupmembers VALUES (8, 4, 14, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01');
INSERT INTO public.groupmembers VALUES (9, 18, 6, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01');
INSERT INTO public.groupmembers VALUES (10, 22, 6, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.groupmembers VALUES (11, 24, 6, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.groupmembers VALUES (12, 7341, 7340, 1, '2027-01-02 04:54:06', 1, '2027-01-02 04:54:06');
INSERT INTO public.groupmembers VALUES (13, 3, 7340, 1, '2027-01-02 04:54:06', 1, '2027-01-02 04:54:06');
INSERT INTO public.groupmembers VALUES (14, 4, 7340, 1, '2027-01-02 04:54:06', 1, '2027-01-02 04:54:06');
INSERT INTO public.groupmembers VALUES (15, 7343, 7342, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.groupmembers VALUES (16, 3, 7342, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.groupmembers VALUES (17, 4, 7342, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.groupmembers VALUES (18, 7345, 7344, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.groupmembers VALUES (19, 3, 7344, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.groupmembers VALUES (20, 4, 7344, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.groupmembers VALUES (21, 7346, 7342, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.groupmembers VALUES (22, 7346, 7344, 7342, '2027-01-02 04:54:08', 7342, '2027-01-02 04:54:08');
INSERT INTO public.groupmembers VALUES (23, 7349, 6, 7342, '2027-01-02 04:54:08', 7342, '2027-01-02 04:54:08');
INSERT INTO public.groupmembers VALUES (25, 7354, 7342, 7342, '2027-01-02 04:54:10', 7342, '2027-01-02 04:54:10');
INSERT INTO public.groupmembers VALUES (26, 7353, 7344, 7344, '2027-01-02 04:54:10', 7344, '2027-01-02 04:54:10');
INSERT INTO public.groupmembers VALUES (28, 7358, 7344, 7344, '2027-01-02 04:54:11', 7344, '2027-01-02 04:54:11');
INSERT INTO public.groupmembers VALUES (29, 7357, 7342, 7344, '2027-01-02 04:54:11', 7344, '2027-01-02 04:54:11');
INSERT INTO public.groupmembers VALUES (30, 7361, 6, 7340, '2027-01-02 04:54:12', 7340, '2027-01-02 04:54:12');
INSERT INTO public.groupmembers VALUES (31, 7362, 7340, 7340, '2027-01-02 04:54:12', 7340, '2027-01-02 04:54:12');
INSERT INTO public.groupmembers VALUES (32, 7360, 7342, 7340, '2027-01-02 04:54:12', 7340, '2027-01-02 04:54:12');
INSERT INTO public.groupmembers VALUES (33, 7360, 7344, 7340, '2027-01-02 04:54:12', 7340, '2027-01-02 04:54:12');
INSERT INTO public.groupmembers VALUES (34, 7347, 7342, 7340, '2027-01-02 04:54:13', 7340, '2027-01-02 04:54:13');
INSERT INTO public.groupmembers VALUES (35, 7347, 7344, 7340, '2027-01-02 04:54:13', 7340, '2027-01-02 04:54:13');
INSERT INTO public.groupmembers VALUES (36, 7363, 6, 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.groupmembers VALUES (37, 7364, 7342, 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.groupmembers VALUES (38, 7366, 6, 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.groupmembers VALUES (39, 7367, 7344, 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.groups VALUES (2, 'UserEquiv', 'ACL equiv. for user 1', 'ACLEquivalence', 1, 0, '2027-01-02 04:53:59', 0, '2027-01-02 04:53:59');
INSERT INTO public.groups VALUES (3, 'Everyone', 'Pseudogroup for internal use', 'SystemInternal', 0, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.groups VALUES (4, 'Privileged', 'Pseudogroup for internal use', 'SystemInternal', 0, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.groups VALUES (5, 'Unprivileged', 'Pseudogroup for internal use', 'SystemInternal', 0, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.groups VALUES (7, 'UserEquiv', 'ACL equiv. for user 6', 'ACLEquivalence', 6, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.groups VALUES (8, 'Owner', NULL, 'RT::System-Role', 1, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.groups VALUES (9, 'Requestor', NULL, 'RT::System-Role', 1, 1, '2027-01-02 04:54:00', 1, '2027-01-02 04:54:00');
INSERT INTO public.groups VALUES (10, 'Cc', NULL, 'RT::System-Role', 1, 1, '2027-01-02 04:54:00', 1, '2027-01-02 04:54:00');
INSERT INTO public.groups VALUES (11, 'AdminCc', NULL, 'RT::System-Role', 1, 1, '2027-01-02 04:54:00', 1, '2027-01-02 04:54:00');
INSERT INTO public.groups VALUES (12, 'HeldBy', NULL, 'RT::System-Role', 1, 1, '2027-01-02 04:54:00', 1, '2027-01-02 04:54:00');
INSERT INTO public.groups VALUES (13, 'Contact', NULL, 'RT::System-Role', 1, 1, '2027-01-02 04:54:00', 1, '2027-01-02 04:54:00');
INSERT INTO public.groups VALUES (15, 'UserEquiv', 'ACL equiv. for user 14', 'ACLEquivalence', 14, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01');
INSERT INTO public.groups VALUES (16, 'AdminCc', NULL, 'RT::Queue-Role', 1, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01');
INSERT INTO public.groups VALUES (17, 'Cc', NULL, 'RT::Queue-Role', 1, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01');
INSERT INTO public.groups VALUES (18, 'Owner', NULL, 'RT::Queue-Role', 1, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01');
INSERT INTO public.groups VALUES (19, 'Requestor', NULL, 'RT::Queue-Role', 1, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01');
INSERT INTO public.groups VALUES (20, 'AdminCc', NULL, 'RT::Queue-Role', 2, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01');
INSERT INTO public.groups VALUES (21, 'Cc', NULL, 'RT::Queue-Role', 2, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01');
INSERT INTO public.groups VALUES (22, 'Owner', NULL, 'RT::Queue-Role', 2, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:02');
INSERT INTO public.groups VALUES (23, 'Requestor', NULL, 'RT::Queue-Role', 2, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.groups VALUES (24, 'Owner', NULL, 'RT::Catalog-Role', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.groups VALUES (25, 'HeldBy', NULL, 'RT::Catalog-Role', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.groups VALUES (26, 'Contact', NULL, 'RT::Catalog-Role', 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.groups VALUES (7341, 'UserEquiv', 'ACL equiv. for user 7340', 'ACLEquivalence', 7340, 1, '2027-01-02 04:54:06', 1, '2027-01-02 04:54:06');
INSERT INTO public.groups VALUES (7343, 'UserEquiv', 'ACL equiv. for user 7342', 'ACLEquivalence', 7342, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.groups VALUES (7345, 'UserEquiv', 'ACL equiv. for user 7344', 'ACLEquivalence', 7344, 7340, '2027-01-02 04:54:07', 7340, '2027-01-02 04:54:07');
INSERT INTO public.groups VALUES (7346, 'Crew', NULL, 'UserDefined', 0, 7340, '2027-01-02 04:54:07', 7342, '2027-01-02 04:54:08');
INSERT INTO public.groups VALUES (7347, 'AdminCc', NULL, 'RT::Queue-Role', 3, 7342, '2027-01-02 04:54:08', 7342, '2027-01-02 04:54:08');
INSERT INTO public.groups VALUES (7348, 'Cc', NULL, 'RT::Queue-Role', 3, 7342, '2027-01-02 04:54:08', 7342, '2027-01-02 04:54:08');
INSERT INTO public.groups VALUES (7349, 'Owner', NULL, 'RT::Queue-Role', 3, 7342, '2027-01-02 04:54:08', 7342, '2027-01-02 04:54:08');
INSERT INTO public.groups VALUES (7350, 'Requestor', NULL, 'RT::Queue-Role', 3, 7342, '2027-01-02 04:54:08', 7342, '2027-01-02 04:54:08');
INSERT INTO public.groups VALUES (7351, 'AdminCc', NULL, 'RT::Ticket-Role', 7341, 7342, '2027-01-02 04:54:10', 7342, '2027-01-02 04:54:10');
INSERT INTO public.groups VALUES (7352, 'Cc', NULL, 'RT::Ticket-Role', 7341, 7342, '2027-01-02 04:54:10', 7342, '2027-01-02 04:54:10');
INSERT INTO public.groups VALUES (7353, 'Owner', NULL, 'RT::Ticket-Role', 7341, 7342, '2027-01-02 04:54:10', 7342, '2027-01-02 04:54:10');
INSERT INTO public.groups VALUES (7354, 'Requestor', NULL, 'RT::Ticket-Role', 7341, 7342, '2027-01-02 04:54:10', 7342, '2027-01-02 04:54:10');
INSERT INTO public.groups VALUES (7355, 'AdminCc', NULL, 'RT::Ticket-Role', 7342, 7344, '2027-01-02 04:54:11', 7344, '2027-01-02 04:54:11');
INSERT INTO public.groups VALUES (7356, 'Cc', NULL, 'RT::Ticket-Role', 7342, 7344, '2027-01-02 04:54:11', 7344, '2027-01-02 04:54:11');
INSERT INTO public.groups VALUES (7357, 'Owner', NULL, 'RT::Ticket-Role', 7342, 7344, '2027-01-02 04:54:11', 7344, '2027-01-02 04:54:11');
INSERT INTO public.groups VALUES (7358, 'Requestor', NULL, 'RT::Ticket-Role', 7342, 7344, '2027-01-02 04:54:11', 7344, '2027-01-02 04:54:11');
INSERT INTO public.groups VALUES (7359, 'AdminCc', NULL, 'RT::Ticket-Role', 7343, 7340, '2027-01-02 04:54:12', 7340, '2027-01-02 04:54:12');
INSERT INTO public.groups VALUES (7360, 'Cc', NULL, 'RT::Ticket-Role', 7343, 7340, '2027-01-02 04:54:12', 7340, '2027-01-02 04:54:12');
INSERT INTO public.groups VALUES (7361, 'Owner', NULL, 'RT::Ticket-Role', 7343, 7340, '2027-01-02 04:54:12', 7340, '2027-01-02 04:54:12');
INSERT INTO public.groups VALUES (7362, 'Requestor', NULL, 'RT::Ticket-Role', 7343, 7340, '2027-01-02 04:54:12', 7340, '2027-01-02 04:54:12');
INSERT INTO public.groups VALUES (7363, 'Owner', NULL, 'RT::Asset-Role', 1, 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.groups VALUES (7364, 'HeldBy', NULL, 'RT::Asset-Role', 1, 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.groups VALUES (7365, 'Contact', NULL, 'RT::Asset-Role', 1, 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.groups VALUES (7366, 'Owner', NULL, 'RT::Asset-Role', 2, 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.groups VALUES (7367, 'HeldBy', NULL, 'RT::Asset-Role', 2, 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.groups VALUES (7368, 'Contact', NULL, 'RT::Asset-Role', 2, 7342, '2027-01-02 04:54:13', 7342, '2027-01-02 04:54:13');
INSERT INTO public.links VALUES (1, 'attribute://example.test/8', 'attribute://example.test/5', 'DependsOn', 0, 0, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.links VALUES (2, 'attribute://example.test/8', 'attribute://example.test/4', 'DependsOn', 0, 0, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.links VALUES (3, 'attribute://example.test/8', 'attribute://example.test/6', 'DependsOn', 0, 0, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.links VALUES (4, 'attribute://example.test/11', 'attribute://example.test/8', 'DependsOn', 0, 0, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.links VALUES (5, 'fsck.com-rt://example.test/ticket/7342', 'fsck.com-rt://example.test/ticket/7341', 'RefersTo', 7341, 7342, 7342, '2027-01-02 04:54:12', 7342, '2027-01-02 04:54:12');
INSERT INTO public.objectclasses VALUES (1, 1, 'RT::System', 0, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectcustomfields VALUES (1, 1, 0, 0, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectcustomfields VALUES (2, 2, 0, 0, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.objectcustomfields VALUES (3, 3, 0, 0, 7340, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:08');
INSERT INTO public.objectcustomfieldvalues VALUES (1, 2, 'RT::User', 7342, 0, 'Ottoline Brack', NULL, '', '', 7342, '2027-01-02 04:54:08', 7342, '2027-01-02 04:54:08', 0);
INSERT INTO public.objectcustomfieldvalues VALUES (2, 2, 'RT::User', 7344, 0, 'Maud Stone', NULL, '', '', 7344, '2027-01-02 04:54:09', 7344, '2027-01-02 04:54:09', 0);
INSERT INTO public.objectcustomfieldvalues VALUES (3, 3, 'RT::Ticket', 7342, 0, '7342', NULL, '', '', 7344, '2027-01-02 04:54:11', 7344, '2027-01-02 04:54:11', 0);
INSERT INTO public.objectcustomfieldvalues VALUES (4, 3, 'RT::Ticket', 7343, 0, 'S-9', NULL, '', '', 7342, '2027-01-02 04:54:12', 7342, '2027-01-02 04:54:12', 0);
INSERT INTO public.objectscrips VALUES (1, 1, 'TransactionCreate', 0, 0, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (2, 2, 'TransactionCreate', 0, 1, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (3, 3, 'TransactionCreate', 0, 2, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (4, 4, 'TransactionCreate', 0, 3, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (5, 5, 'TransactionCreate', 0, 4, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (6, 6, 'TransactionCreate', 0, 5, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (7, 7, 'TransactionCreate', 0, 6, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (8, 8, 'TransactionCreate', 0, 7, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (9, 9, 'TransactionCreate', 0, 8, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (10, 10, 'TransactionCreate', 0, 9, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (11, 11, 'TransactionCreate', 0, 10, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (12, 12, 'TransactionCreate', 0, 11, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (13, 13, 'TransactionCreate', 0, 12, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (14, 14, 'TransactionCreate', 0, 13, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (15, 15, 'TransactionCreate', 0, 14, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (16, 16, 'TransactionCreate', 0, 15, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.objectscrips VALUES (17, 17, 'TransactionCreate', 0, 16, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.principals VALUES (1, 'User', 0);
INSERT INTO public.principals VALUES (2, 'Group', 0);
INSERT INTO public.principals VALUES (3, 'Group', 0);
INSERT INTO public.principals VALUES (4, 'Group', 0);
INSERT INTO public.principals VALUES (5, 'Group', 0);
INSERT INTO public.principals VALUES (6, 'User', 0);
INSERT INTO public.principals VALUES (7, 'Group', 0);
INSERT INTO public.principals VALUES (8, 'Group', 0);
INSERT INTO public.principals VALUES (9, 'Group', 0);
INSERT INTO public.principals VALUES (10, 'Group', 0);
INSERT INTO public.principals VALUES (11, 'Group', 0);
INSERT INTO public.principals VALUES (12, 'Group', 0);
INSERT INTO public.principals VALUES (13, 'Group', 0);
INSERT INTO public.principals VALUES (14, 'User', 0);
INSERT INTO public.principals VALUES (15, 'Group', 0);
INSERT INTO public.principals VALUES (16, 'Group', 0);
INSERT INTO public.principals VALUES (17, 'Group', 0);
INSERT INTO public.principals VALUES (18, 'Group', 0);
INSERT INTO public.principals VALUES (19, 'Group', 0);
INSERT INTO public.principals VALUES (20, 'Group', 0);
INSERT INTO public.principals VALUES (21, 'Group', 0);
INSERT INTO public.principals VALUES (22, 'Group', 0);
INSERT INTO public.principals VALUES (23, 'Group', 0);
INSERT INTO public.principals VALUES (24, 'Group', 0);
INSERT INTO public.principals VALUES (25, 'Group', 0);
INSERT INTO public.principals VALUES (26, 'Group', 0);
INSERT INTO public.principals VALUES (7340, 'User', 0);
INSERT INTO public.principals VALUES (7341, 'Group', 0);
INSERT INTO public.principals VALUES (7342, 'User', 0);
INSERT INTO public.principals VALUES (7343, 'Group', 0);
INSERT INTO public.principals VALUES (7344, 'User', 0);
INSERT INTO public.principals VALUES (7345, 'Group', 0);
INSERT INTO public.principals VALUES (7346, 'Group', 0);
INSERT INTO public.principals VALUES (7347, 'Group', 0);
INSERT INTO public.principals VALUES (7348, 'Group', 0);
INSERT INTO public.principals VALUES (7349, 'Group', 0);
INSERT INTO public.principals VALUES (7350, 'Group', 0);
INSERT INTO public.principals VALUES (7351, 'Group', 0);
INSERT INTO public.principals VALUES (7352, 'Group', 0);
INSERT INTO public.principals VALUES (7353, 'Group', 0);
INSERT INTO public.principals VALUES (7354, 'Group', 0);
INSERT INTO public.principals VALUES (7355, 'Group', 0);
INSERT INTO public.principals VALUES (7356, 'Group', 0);
INSERT INTO public.principals VALUES (7357, 'Group', 0);
INSERT INTO public.principals VALUES (7358, 'Group', 0);
INSERT INTO public.principals VALUES (7359, 'Group', 0);
INSERT INTO public.principals VALUES (7360, 'Group', 0);
INSERT INTO public.principals VALUES (7361, 'Group', 0);
INSERT INTO public.principals VALUES (7362, 'Group', 0);
INSERT INTO public.principals VALUES (7363, 'Group', 0);
INSERT INTO public.principals VALUES (7364, 'Group', 0);
INSERT INTO public.principals VALUES (7365, 'Group', 0);
INSERT INTO public.principals VALUES (7366, 'Group', 0);
INSERT INTO public.principals VALUES (7367, 'Group', 0);
INSERT INTO public.principals VALUES (7368, 'Group', 0);
INSERT INTO public.queues VALUES (1, 'General', 'The default queue', '', '', 'default', NULL, 0, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01', 1, 0);
INSERT INTO public.queues VALUES (2, '___Approvals', 'A system-internal queue for the approvals system', '', '', 'approvals', NULL, 0, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:02', 1, 2);
INSERT INTO public.queues VALUES (3, 'Boatyard', '', '', '', 'default', NULL, 0, 7342, '2027-01-02 04:54:08', 7340, '2027-01-02 04:54:13', 1, 0);
INSERT INTO public.scripactions VALUES (1, 'Autoreply To Requestors', 'Always sends a message to the requestors independent of message sender', 'Autoreply', 'Requestor', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (2, 'Notify Requestors', 'Sends a message to the requestors', 'Notify', 'Requestor', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (3, 'Notify Owner as Comment', 'Sends mail to the owner', 'NotifyAsComment', 'Owner', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (4, 'Notify Owner', 'Sends mail to the owner', 'Notify', 'Owner', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (5, 'Notify Ccs as Comment', 'Sends mail to the Ccs as a comment', 'NotifyAsComment', 'Cc', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (6, 'Notify Ccs', 'Sends mail to the Ccs', 'Notify', 'Cc', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (7, 'Notify AdminCcs as Comment', 'Sends mail to the administrative Ccs as a comment', 'NotifyAsComment', 'AdminCc', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (8, 'Notify AdminCcs', 'Sends mail to the administrative Ccs', 'Notify', 'AdminCc', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (9, 'Notify Owner and AdminCcs', 'Sends mail to the Owner and administrative Ccs', 'Notify', 'Owner,AdminCc', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (10, 'Notify Owner or AdminCcs', 'Sends mail to the Owner if set, otherwise administrative Ccs', 'NotifyOwnerOrAdminCc', NULL, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (11, 'Notify Requestors and Ccs as Comment', 'Send mail to requestors and Ccs as a comment', 'NotifyAsComment', 'Requestor,Cc', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (12, 'Notify Requestors and Ccs', 'Send mail to requestors and Ccs', 'Notify', 'Requestor,Cc', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (13, 'Notify Owner, Requestors, Ccs and AdminCcs as Comment', 'Send mail to owner and all watchers as a "comment"', 'NotifyAsComment', 'All', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (14, 'Notify Owner, Requestors, Ccs and AdminCcs', 'Send mail to owner and all watchers', 'Notify', 'All', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (15, 'Notify Other Recipients as Comment', 'Sends mail to explicitly listed Ccs and Bccs', 'NotifyAsComment', 'OtherRecipients', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (16, 'Notify Other Recipients', 'Sends mail to explicitly listed Ccs and Bccs', 'Notify', 'OtherRecipients', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (17, 'User Defined', 'Perform a user-defined action', 'UserDefined', NULL, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (18, 'Create Tickets', 'Create new tickets based on this scrip''s template', 'CreateTickets', NULL, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (19, 'Open Tickets', 'Open tickets on correspondence', 'AutoOpen', NULL, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (20, 'Open Inactive Tickets', 'Open inactive tickets', 'AutoOpenInactive', NULL, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (21, 'Extract Subject Tag', 'Extract tags from a Transaction''s subject and add them to the Ticket''s subject.', 'ExtractSubjectTag', NULL, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (22, 'Send Forward', 'Send forwarded message', 'SendForward', NULL, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (23, 'Set starts date according to SLA', 'Set the starts date according to an agreement', 'SLA_SetStarts', NULL, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripactions VALUES (24, 'Set due date according to SLA', 'Set the due date according to an agreement', 'SLA_SetDue', NULL, 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (1, 'On Create', 'When a ticket is created', 'AnyTransaction', NULL, 'Create', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (2, 'On Create Via Email', 'When a ticket is created via Email', 'ViaInterface', 'Email', 'Create', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (3, 'On Create Via Web', 'When a ticket is created via Web', 'ViaInterface', 'Web,Mobile', 'Create', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (4, 'On Transaction', 'When anything happens', 'AnyTransaction', NULL, 'Any', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (5, 'On Correspond', 'Whenever correspondence comes in', 'AnyTransaction', NULL, 'Correspond', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (6, 'On Forward', 'Whenever a ticket or transaction is forwarded', 'AnyTransaction', NULL, 'Forward Transaction,Forward Ticket', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (7, 'On Forward Ticket', 'Whenever a ticket is forwarded', 'AnyTransaction', NULL, 'Forward Ticket', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (8, 'On Forward Transaction', 'Whenever a transaction is forwarded', 'AnyTransaction', NULL, 'Forward Transaction', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (9, 'On Comment', 'Whenever comments come in', 'AnyTransaction', NULL, 'Comment', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (10, 'On Status Change', 'Whenever a ticket''s status changes', 'AnyTransaction', NULL, 'Status', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (11, 'On Priority Change', 'Whenever a ticket''s priority changes', 'PriorityChange', NULL, 'Set', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (12, 'On Owner Change', 'Whenever a ticket''s owner changes', 'OwnerChange', NULL, 'Any', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (13, 'On Queue Change', 'Whenever a ticket''s queue changes', 'QueueChange', NULL, 'Set', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (14, 'On Resolve', 'Whenever a ticket is resolved', 'StatusChange', 'resolved', 'Status', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (15, 'On Reject', 'Whenever a ticket is rejected', 'StatusChange', 'rejected', 'Status', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (16, 'User Defined', 'Whenever a user-defined condition occurs', 'UserDefined', NULL, 'Any', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (17, 'On Close', 'Whenever a ticket is closed', 'CloseTicket', NULL, 'Status,Set', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (18, 'On Reopen', 'Whenever a ticket is reopened', 'ReopenTicket', NULL, 'Status,Set', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (19, 'Require Starts set according to SLA', 'Detect a situation when we should set Starts date', 'SLA_RequireStartsSet', NULL, 'Create,Set', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (20, 'Require Due set according to SLA', 'Detect a situation when we should set Due date', 'SLA_RequireDueSet', NULL, 'Create,Correspond,Set,Status', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scripconditions VALUES (21, 'On TimeWorked Change', 'When TimeWorked Change', 'TimeWorkedChange', NULL, 'Any', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (1, 'On Comment Notify AdminCcs as Comment', 9, 7, NULL, NULL, NULL, 0, 'Admin Comment in HTML', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (2, 'On Comment Notify Other Recipients as Comment', 9, 15, NULL, NULL, NULL, 0, 'Correspondence in HTML', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (3, 'On Correspond Notify Owner and AdminCcs', 5, 9, NULL, NULL, NULL, 0, 'Admin Correspondence in HTML', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (4, 'On Correspond Notify Other Recipients', 5, 16, NULL, NULL, NULL, 0, 'Correspondence in HTML', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (5, 'On Correspond Notify Requestors and Ccs', 5, 12, NULL, NULL, NULL, 0, 'Correspondence in HTML', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (6, 'On Correspond Open Inactive Tickets', 5, 20, NULL, NULL, NULL, 0, 'Blank', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (7, 'On Create Autoreply To Requestors', 1, 1, NULL, NULL, NULL, 0, 'Autoreply in HTML', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (8, 'On Create Notify Owner and AdminCcs', 1, 9, NULL, NULL, NULL, 0, 'Transaction in HTML', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (9, 'On Create Notify Ccs', 1, 6, NULL, NULL, NULL, 0, 'Correspondence in HTML', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (10, 'On Create Notify Other Recipients', 1, 16, NULL, NULL, NULL, 0, 'Correspondence in HTML', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (11, 'On Owner Change Notify Owner', 12, 4, NULL, NULL, NULL, 0, 'Transaction in HTML', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (12, 'On Resolve Notify Requestors', 14, 2, NULL, NULL, NULL, 0, 'Resolved in HTML', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (13, 'On transaction, add any tags in the transaction''s subject to the ticket''s subject', 4, 21, NULL, NULL, NULL, 0, 'Blank', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (14, 'On Forward Transaction Send forwarded message', 8, 22, NULL, NULL, NULL, 0, 'Forward', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (15, 'On Forward Ticket Send forwarded message', 7, 22, NULL, NULL, NULL, 0, 'Forward Ticket', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (16, 'Set starts date if needed according to SLA', 19, 23, NULL, NULL, NULL, 0, 'Blank', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.scrips VALUES (17, 'Set due date if needed according to SLA', 20, 24, NULL, NULL, NULL, 0, 'Blank', 1, '2027-01-02 04:54:02', 1, '2027-01-02 04:54:02');
INSERT INTO public.sessions VALUES ('7d529b6f66d7485f58c1b5f0eb5940df', '\x42517344414141414167515244314a554f6a704464584a795a57353056584e6c63674d41414141464367395356446f3651335679636d56756446567a5a5849414141414758324e7359584e7a0a42426b414141414148516942416741414141646a636d56686447397943494543414141414457786863335231634752686447566b596e6b496751494141414149593239746257567564484d490a6751494141414151633231706257566a5a584a3061575a70593246305a516942416741414141786c625746706247466b5a484a6c63334d49675149414141414361575149675149414141414a0a59585630614852766132567543494543414141414257646c5932397a43494543414141414347466b5a484a6c63334d784349454341414141436e42685a32567963476876626d5549675149410a41414149626d6c6a61323568625755496751494141414145624746755a776942416741414141526a6158523543494543414141414247356862575549675149414141414a614739745a58426f0a6232356c434945434141414142324e795a5746305a5751496751494141414144656d6c7743494543414141414348426863334e3362334a6b4349454341414141444739795a324675615870680a64476c7662676942416741414141567a644746305a51694241674141414168795a574673626d46745a51694241674141414168306157316c656d39755a51694241674141414168685a4752790a5a584e7a4d6769424167414141416c7a6157647559585231636d5549675149414141414c6247467a644856775a4746305a575149675149414141414c625739696157786c63476876626d55490a67514941414141545a6e4a6c5a575a76636d316a6232353059574e306157356d62776942416741414141646a6233567564484a35434945434141414143586476636d7477614739755a5141410a4141646d5a58526a6147566b4367565663325679637741414141563059574a735a51515a414141414142304641674141414170775957646c636e426f6232356c467841784e43424d59584a720a63334231636942586557356b41674141414168685a4752795a584e7a4d5155434141414142477868626d63584131706c6241494141414149626d6c6a61323568625755584356526f62334a750a64326c6a617749414141414559326c3065516b41414279754167414141414a705a426354656e45756232786b5147563459573177624755756447567a644149414141414d5a573168615778680a5a4752795a584e7a425149414141414a59585630614852766132567542514941414141465a32566a62334d58473039754947786c59585a6c4947466d6447567949474675494739775a584a680a64476c766267494141414149593239746257567564484d46416741414142427a62576c745a574e6c636e52705a6d6c6a5958526c43514141484b77434141414142324e795a5746306233494a0a41414163724149414141414e6247467a644856775a4746305a575269655155434141414145325a795a57566d62334a74593239756447466a64476c755a6d385844797378494449774d6941310a4e5455674d4445304d6749414141414c625739696157786c63476876626d5558457a49774d6a63744d4445744d4449674d4451364e5451364d446343414141414332786863335231634752680a6447566b425149414141414a643239796133426f6232356c425149414141414859323931626e527965526353576d56735a474567555856706247786d5a5746306147567941674141414168790a5a574673626d46745a5155434141414143485270625756366232356c42514941414141495957526b636d567a637a4958476c706c6247526849464631615778735a6d56686447686c636977670a636d6c6e5a3256794167414141416c7a6157647559585231636d5546416741414141567a644746305a52634e656e4631615778735a6d56686447686c6367494141414145626d46745a5263540a4d6a41794e7930774d5330774d6941774e446f314e446f774e7749414141414859334a6c5958526c5a415543414141414357687662575677614739755a52644149574a6a636e6c77644345780a4d694678523239764d584e4e646a49314c3368716432565a546e6454516b6831647a68566455457a5745646c626e63354d6b35336448464f56556c714d33524d526a597555327079527749410a414141496347467a63336476636d51464167414141414e36615841464167414141417876636d6468626d6c36595852706232344141414147646d46736457567a4251414141434a6655304a660a556d566a62334a6b5831427961573168636e6c66556d566a62334a6b5132466a61475666613256354141414143304e31636e4a6c626e52566332567943694178597a526c4e7a55334f5755320a595468695a6a6332596d4d33596a4e6a4e57497a597a51784d32526b4d674141414174666332567a63326c76626c39705a413d3d0a', '2027-01-02 04:54:10.094769');
INSERT INTO public.sessions VALUES ('1e44c79eeb0a72217de80147a98752c2', '\x42517344414141414167515244314a554f6a704464584a795a57353056584e6c63674d41414141464367565663325679637741414141563059574a735a51515a4141414141423046416741410a41416c3362334a7263476876626d5546416741414141646a6233567564484a35467738724d5341794d4449674e545531494441784e444d434141414143323176596d6c735a58426f6232356c0a46784d794d4449334c5441784c544179494441304f6a55304f6a4134416741414141747359584e306458426b5958526c5a4155434141414145325a795a57566d62334a74593239756447466a0a64476c755a6d384641674141414168685a4752795a584e7a4d686356516d396949464e306232356c4c43427a61476c7764334a705a3268304167414141416c7a6157647559585231636d55580a43554a7659694254644739755a51494141414149636d5668624735686257554641674141414168306157316c656d39755a5155434141414142584e305958526c46304168596d4e79655842300a4954457949574e56576b564664475a73546a5a565647746d656e56484f58453253693549523155305745353652307873556e4658644870545133497a626c5673563146315456426c636b6c740a416741414141687759584e7a643239795a41554341414141413370706341554341414141444739795a3246756158706864476c7662686349596d396963335276626d554341414141424735680a625755464167414141416c6f6232316c63476876626d5558457a49774d6a63744d4445744d4449674d4451364e5451364d4463434141414142324e795a5746305a57514641674141414168750a61574e72626d46745a5155434141414142477868626d635843564e686248527459584a7a614149414141414559326c306552634e4d79425264574679636e6b67556d39685a414941414141490a5957526b636d567a637a454641674141414170775957646c636e426f6232356c46785269623249756232786b5147563459573177624755756447567a644149414141414d5a573168615778680a5a4752795a584e7a43514141484c414341414141416d6c6b42514941414141465a32566a62334d464167414141416c686458526f644739725a573446416741414142427a62576c745a574e6c0a636e52705a6d6c6a5958526c4251494141414149593239746257567564484d4a41414163726749414141414e6247467a644856775a4746305a57526965516b4141427973416741414141646a0a636d56686447397941414141426e5a686248566c637755414141416958314e4358314a6c593239795a463951636d6c7459584a3558314a6c593239795a454e685932686c5832746c65516f500a556c51364f6b4e31636e4a6c626e52566332567941414141426c396a6247467a6377515a414141414142304967514941414141465a32566a62334d49675149414141414a59585630614852760a6132567543494543414141414447567459576c735957526b636d567a637769424167414141414a705a416942416741414141526a61585235434945434141414143473570593274755957316c0a434945434141414142477868626d634967514941414141495957526b636d567a637a4549675149414141414b6347466e5a584a77614739755a516942416741414141317359584e306458426b0a5958526c5a474a35434945434141414142324e795a574630623349496751494141414151633231706257566a5a584a3061575a70593246305a516942416741414141686a623231745a5735300a637769424167414141416c7a6157647559585231636d554967514941414141495957526b636d567a637a4949675149414141414964476c745a587076626d55496751494141414149636d56680a6247356862575549675149414141414859323931626e5279655169424167414141416c3362334a7263476876626d5549675149414141414c6247467a644856775a4746305a575149675149410a4141414c625739696157786c63476876626d554967514941414141545a6e4a6c5a575a76636d316a6232353059574e306157356d627769424167414141417876636d6468626d6c36595852700a6232344967514941414141496347467a63336476636d51496751494141414144656d6c7743494543414141414357687662575677614739755a516942416741414141646a636d56686447566b0a4349454341414141424735686257554967514941414141466333526864475541414141485a6d56305932686c5a4141414141744464584a795a57353056584e6c63676f674f47466a4e6a45790a4e6a56694e47566d4e7a526c595451344e7a49334d5459354e6a6b305a6a4d335a5441414141414c58334e6c63334e70623235666157513d0a', '2027-01-02 04:54:10.101342');
INSERT INTO public.templates VALUES (1, 0, 'Blank', 'A blank template', 'Perl', '', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (2, 0, 'Autoreply', 'Plain text Autoresponse template', 'Perl', 'Subject: AutoReply: {$Ticket->Subject}
Greetings,
This message has been automatically generated in response to the
creation of a trouble ticket regarding:
        "{$Ticket->Subject()}", 
a summary of which appears below.
There is no need to reply to this message right now.  Your ticket has been
assigned an ID of { $Ticket->SubjectTag }.
Please include the string:
         { $Ticket->SubjectTag }
in the subject line of all future correspondence about this issue. To do so, 
you may reply to this message.
                        Thank you,
                        {$Ticket->QueueObj->CorrespondAddress()}
{$Transaction->Content()}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (3, 0, 'Autoreply in HTML', 'HTML Autoresponse template', 'Perl', 'Subject: AutoReply: {$Ticket->Subject}
Content-Type: text/html
<p>Greetings,</p>
<p>This message has been automatically generated in response to the
creation of a trouble ticket regarding <b>{$Ticket->Subject()}</b>,
a summary of which appears below.</p>
<p>There is no need to reply to this message right now.  Your ticket has been
assigned an ID of <b>{$Ticket->SubjectTag}</b>.</p>
<p>Please include the string <b>{$Ticket->SubjectTag}</b>
in the subject line of all future correspondence about this issue. To do so,
you may reply to this message.</p>
<p>Thank you,<br/>
{$Ticket->QueueObj->CorrespondAddress()}</p>
<hr/>
{$Transaction->Content(Type => ''text/html'')}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (4, 0, 'Transaction', 'Plain text transaction template', 'Perl', 'RT-Attach-Message: yes
{$Transaction->CreatedAsString}: Request {$Ticket->id} was acted upon.
 Transaction: {$Transaction->Description}
       Queue: {$Ticket->QueueObj->Name}
     Subject: {$Transaction->Subject || $Ticket->Subject || "(No subject given)"}
       Owner: {$Ticket->OwnerObj->Name}
  Requestors: {$Ticket->RequestorAddresses}
      Status: {$Ticket->Status}
 Ticket <URL: {RT->Config->Get(''WebURL'')}Ticket/Display.html?id={$Ticket->id} >
{$Transaction->Content()}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (5, 0, 'Transaction in HTML', 'HTML transaction template', 'Perl', 'RT-Attach-Message: yes
Content-Type: text/html
<b>{$Transaction->CreatedAsString}: Request <a href="{RT->Config->Get("WebURL")}Ticket/Display.html?id={$Ticket->id}">{$Ticket->id}</a> was acted upon by {$Transaction->CreatorObj->Name}.</b>
<br>
<table border="0">
<tr><td align="right"><b>Transaction:</b></td><td>{$Transaction->Description}</td></tr>
<tr><td align="right"><b>Queue:</b></td><td>{$Ticket->QueueObj->Name}</td></tr>
<tr><td align="right"><b>Subject:</b></td><td>{$Transaction->Subject || $Ticket->Subject || "(No subject given)"} </td></tr>
<tr><td align="right"><b>Owner:</b></td><td>{$Ticket->OwnerObj->Name}</td></tr>
<tr><td align="right"><b>Requestors:</b></td><td>{$Ticket->RequestorAddresses}</td></tr>
<tr><td align="right"><b>Status:</b></td><td>{$Ticket->Status}</td></tr>
<tr><td align="right"><b>Ticket URL:</b></td><td><a href="{RT->Config->Get("WebURL")}Ticket/Display.html?id={$Ticket->id}">{RT->Config->Get("WebURL")}Ticket/Display.html?id={$Ticket->id}</a></td></tr>
</table>
<br/>
<br/>
{$Transaction->Content( Type => "text/html")}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (6, 2, 'Transaction in HTML', '[no description]', 'Perl', '', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (7, 2, 'Transaction', '[no description]', 'Perl', '', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (8, 0, 'Admin Correspondence', 'Plain text admin correspondence template', 'Perl', 'RT-Attach-Message: yes
<URL: {RT->Config->Get(''WebURL'')}Ticket/Display.html?id={$Ticket->id} >
{$Transaction->Content()}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (9, 0, 'Admin Correspondence in HTML', 'HTML admin correspondence template', 'Perl', 'RT-Attach-Message: yes
Content-Type: text/html
Ticket URL: <a href="{RT->Config->Get("WebURL")}Ticket/Display.html?id={$Ticket->id}">{RT->Config->Get("WebURL")}Ticket/Display.html?id={$Ticket->id}</a>
<br />
<br />
{$Transaction->Content(Type => "text/html");}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (10, 0, 'Correspondence', 'Plain text correspondence template', 'Perl', 'RT-Attach-Message: yes
{$Transaction->Content()}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (11, 0, 'Correspondence in HTML', 'HTML correspondence template', 'Perl', 'RT-Attach-Message: yes
Content-Type: text/html
{$Transaction->Content( Type => "text/html")}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (12, 0, 'Admin Comment', 'Plain text admin comment template', 'Perl', 'Subject: [Comment] {my $s=($Transaction->Subject||$Ticket->Subject||""); $s =~ s/\[Comment\]\s*//g; $s =~ s/^Re:\s*//i; $s;}
RT-Attach-Message: yes
{RT->Config->Get(''WebURL'')}Ticket/Display.html?id={$Ticket->id}
This is a comment.  It is not sent to the Requestor(s):
{$Transaction->Content()}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (13, 0, 'Admin Comment in HTML', 'HTML admin comment template', 'Perl', 'Subject: [Comment] {my $s=($Transaction->Subject||$Ticket->Subject||""); $s =~ s/\[Comment\]\s*//g; $s =~ s/^Re:\s*//i; $s;}
RT-Attach-Message: yes
Content-Type: text/html
<p>This is a comment about <a href="{RT->Config->Get("WebURL")}Ticket/Display.html?id={$Ticket->id}">ticket {$Ticket->id}</a>. It is not sent to the Requestor(s):</p>
{$Transaction->Content(Type => "text/html")}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (14, 0, 'Reminder', 'Default reminder template', 'Perl', 'Subject:{$Ticket->Subject} is due {$Ticket->DueObj->AsString}
This reminder is for ticket #{$Target = $Ticket->RefersTo->First->TargetObj;$Target->Id}.
{RT->Config->Get(''WebURL'')}Ticket/Display.html?id={$Target->Id}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (15, 0, 'Status Change', 'Ticket status changed', 'Perl', 'Subject: Status Changed to: {$Transaction->NewValue}
{RT->Config->Get(''WebURL'')}Ticket/Display.html?id={$Ticket->id}
{$Transaction->Content()}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (16, 0, 'Status Change in HTML', 'HTML Ticket status changed', 'Perl', 'Subject: Status Changed to: {$Transaction->NewValue}
Content-Type: text/html
<a href="{RT->Config->Get("WebURL")}Ticket/Display.html?id={$Ticket->id}">{RT->Config->Get("WebURL")}Ticket/Display.html?id={$Ticket->id}</a>
<br/>
<br/>
{$Transaction->Content(Type => "text/html")}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (17, 0, 'Resolved', 'Ticket Resolved', 'Perl', 'Subject: Resolved: {$Ticket->Subject}
According to our records, your request has been resolved. If you have any
further questions or concerns, please respond to this message.
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (18, 0, 'Resolved in HTML', 'HTML Ticket Resolved', 'Perl', 'Subject: Resolved: {$Ticket->Subject}
Content-Type: text/html
<p>According to our records, your request has been resolved.  If you have any further questions or concerns, please respond to this message.</p>
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (19, 2, 'New Pending Approval', 'Notify Owners and AdminCcs of new items pending their approval', 'Perl', 'Subject: New Pending Approval: {$Ticket->Subject}
Greetings,
There is a new item pending your approval: "{$Ticket->Subject()}", 
a summary of which appears below.
Please visit {RT->Config->Get(''WebURL'')}Approvals/Display.html?id={$Ticket->id}
to approve or reject this ticket, or {RT->Config->Get(''WebURL'')}Approvals/ to
batch-process all your pending approvals.
{$Transaction->Content()}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (20, 2, 'New Pending Approval in HTML', 'Notify Owners and AdminCcs of new items pending their approval', 'Perl', 'Subject: New Pending Approval: {$Ticket->Subject}
Content-Type: text/html
<p>Greetings,</p>
<p>There is a new item pending your approval: <b>{$Ticket->Subject()}</b>,
a summary of which appears below.</p>
<p>Please <a href="{RT->Config->Get(''WebURL'')}Approvals/Display.html?id={$Ticket->id}">approve
or reject this ticket</a>, or visit the <a href="{RT->Config->Get(''WebURL'')}Approvals/">approvals
overview</a> to batch-process all your pending approvals.</p>
<hr />
{$Transaction->Content()}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (21, 2, 'Approval Passed', 'Notify Requestor of their ticket has been approved by some approver', 'Perl', 'Subject: Ticket Approved: {$Ticket->Subject}
Greetings,
Your ticket has been approved by { eval { $Approver->Name } }.
Other approvals may be pending.
Approver''s notes: { $Notes }
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (22, 2, 'Approval Passed in HTML', 'Notify Requestor of their ticket has been approved by some approver', 'Perl', 'Subject: Ticket Approved: {$Ticket->Subject}
Content-Type: text/html
<p>Greetings,</p>
<p>Your ticket has been approved by <b>{ eval { $Approver->Name } }</b>.
Other approvals may be pending.</p>
<p>Approver''s notes:</p>
<blockquote>{ $Notes }</blockquote>
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (23, 2, 'All Approvals Passed', 'Notify Requestor of their ticket has been approved by all approvers', 'Perl', 'Subject: Ticket Approved: {$Ticket->Subject}
Greetings,
Your ticket has been approved by { eval { $Approver->Name } }.
Its Owner may now start to act on it.
Approver''s notes: { $Notes }
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (24, 2, 'All Approvals Passed in HTML', 'Notify Requestor of their ticket has been approved by all approvers', 'Perl', 'Subject: Ticket Approved: {$Ticket->Subject}
Content-Type: text/html
<p>Greetings,</p>
<p>Your ticket has been approved by <b>{ eval { $Approver->Name } }</b>.
Its Owner may now start to act on it.</p>
<p>Approver''s notes:</p>
<blockquote>{ $Notes }</blockquote>
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (25, 2, 'Approval Rejected', 'Notify Owner of their rejected ticket', 'Perl', 'Subject: Ticket Rejected: {$Ticket->Subject}
Greetings,
Your ticket has been rejected by { eval { $Approver->Name } }.
Approver''s notes: { $Notes }
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (26, 2, 'Approval Rejected in HTML', 'Notify Owner of their rejected ticket', 'Perl', 'Subject: Ticket Rejected: {$Ticket->Subject}
Content-Type: text/html
<p>Greetings,</p>
<p>Your ticket has been rejected by <b>{ eval { $Approver->Name } }</b>.</p>
<p>Approver''s notes:</p>
<blockquote>{ $Notes }</blockquote>
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (27, 2, 'Approval Ready for Owner', 'Notify Owner of their ticket has been approved and is ready to be acted on', 'Perl', 'Subject: Ticket Approved: {$Ticket->Subject}
Greetings,
The ticket has been approved, you may now start to act on it.
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (28, 2, 'Approval Ready for Owner in HTML', 'Notify Owner of their ticket has been approved and is ready to be acted on', 'Perl', 'Subject: Ticket Approved: {$Ticket->Subject}
Content-Type: text/html
<p>Greetings,</p>
<p>The ticket has been approved, you may now start to act on it.</p>
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (29, 0, 'Forward', 'Forwarded message', 'Perl', '
{ $ForwardTransaction->Content =~ /\S/ ? $ForwardTransaction->Content : "This is a forward of transaction #".$Transaction->id." of ticket #". $Ticket->id }
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (30, 0, 'Forward Ticket', 'Forwarded ticket message', 'Perl', '
{ $ForwardTransaction->Content =~ /\S/ ? $ForwardTransaction->Content : "This is a forward of ticket #". $Ticket->id }
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (31, 0, 'Error: unencrypted message', 'Inform user that their unencrypted mail has been rejected', 'Perl', 'Subject: RT requires that all incoming mail be encrypted
You received this message because RT received mail from you that was not encrypted.  As such, it has been rejected.
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (32, 0, 'Error: public key', 'Inform user that he has problems with public key and couldn''t recieve encrypted content', 'Perl', 'Subject: We have no your public key or it''s wrong
You received this message as we have no your public PGP key or we have a problem with your key. Inform the administrator about the problem.
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (33, 0, 'Error to RT owner: public key', 'Inform RT owner that user(s) have problems with public keys', 'Perl', 'Subject: Some users have problems with public keys
You received this message as RT has problems with public keys of the following user:
{
    foreach my $e ( @BadRecipients ) {
        $OUT .= "* ". $e->{''Message''} ."\n";
    }
}', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (34, 0, 'Error: no private key', 'Inform user that we received an encrypted email and we have no private keys to decrypt', 'Perl', 'Subject: we received message we cannot decrypt
You sent an encrypted message with subject ''{ $Message->head->get(''Subject'') }'',
but we have no private key it''s encrypted to.
Please, check that you encrypt messages with correct keys
or contact the system administrator.', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (35, 0, 'Error: bad encrypted data', 'Inform user that a message he sent has invalid encryption data', 'Perl', 'Subject: We received a message we cannot handle
You sent us a message that we cannot handle due to corrupted signature or encrypted block. we get the following error(s):
{ foreach my $msg ( @Messages ) {
    $OUT .= "* $msg\n";
  }
}', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (36, 0, 'PasswordChange', 'Inform user that his password has been reset', 'Perl', 'Subject: [{RT->Config->Get(''rtname'')}] Password reset
Greetings,
Someone at {$ENV{''REMOTE_ADDR''}} requested a password reset for you on {RT->Config->Get(''WebURL'')}
Your new password is:
  {$NewPassword}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (37, 0, 'Email Digest', 'Email template for periodic notification digests', 'Perl', 'Subject: RT Email Digest
{ $Argument }
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.templates VALUES (38, 0, 'Error: Missing dashboard', 'Inform user that a dashboard he subscribed to is missing', 'Perl', 'Subject: [{RT->Config->Get(''rtname'')}] Missing dashboard!
Greetings,
You are subscribed to a dashboard that is currently missing. Most likely, the dashboard was deleted.
RT will remove this subscription as it is no longer useful. Here''s the information RT had about your subscription:
DashboardID:  { $SubscriptionObj->SubValue(''DashboardId'') }
Frequency:    { $SubscriptionObj->SubValue(''Frequency'') }
Hour:         { $SubscriptionObj->SubValue(''Hour'') }
{
    $SubscriptionObj->SubValue(''Frequency'') eq ''weekly''
    ? "Day of week:  " . $SubscriptionObj->SubValue(''Dow'')
    : $SubscriptionObj->SubValue(''Frequency'') eq ''monthly''
      ? "Day of month: " . $SubscriptionObj->SubValue(''Dom'')
      : ''''
}
', '2027-01-02 04:54:02', 1, 1, '2027-01-02 04:54:02');
INSERT INTO public.tickets VALUES (7342, 7342, NULL, 3, 'ticket', 7342, 'Bent mast', 0, 0, 0, 0, 45, 'open', NULL, 0, '2027-01-02 04:54:12', '1970-01-01 00:00:00', '2027-01-02 04:54:12', '1970-01-01 00:00:00', '1970-01-01 00:00:00', 7342, '2027-01-02 04:54:12', 7344, '2027-01-02 04:54:11');
INSERT INTO public.tickets VALUES (7341, 7341, NULL, 3, 'ticket', 7344, 'Leaking hull', 0, 0, 0, 0, 30, 'open', NULL, 0, '2027-01-02 04:54:11', '1970-01-01 00:00:00', '2027-01-02 04:54:11', '1970-01-01 00:00:00', '1970-01-01 00:00:00', 7342, '2027-01-02 04:54:12', 7342, '2027-01-02 04:54:10');
INSERT INTO public.tickets VALUES (7343, 7343, NULL, 3, 'ticket', 6, 'Weeds on the slipway', 0, 0, 0, 0, 0, 'resolved', NULL, 0, NULL, '1970-01-01 00:00:00', '2027-01-02 04:54:12', '1970-01-01 00:00:00', '2027-01-02 04:54:12', 7342, '2027-01-02 04:54:12', 7340, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (1, 'RT::Group', 3, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:53:59');
INSERT INTO public.transactions VALUES (2, 'RT::Group', 4, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:53:59');
INSERT INTO public.transactions VALUES (3, 'RT::Group', 5, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:53:59');
INSERT INTO public.transactions VALUES (4, 'RT::User', 6, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:53:59');
INSERT INTO public.transactions VALUES (5, 'RT::Group', 8, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:53:59');
INSERT INTO public.transactions VALUES (6, 'RT::Group', 9, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:00');
INSERT INTO public.transactions VALUES (7, 'RT::Group', 10, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:00');
INSERT INTO public.transactions VALUES (8, 'RT::Group', 11, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:00');
INSERT INTO public.transactions VALUES (9, 'RT::Group', 12, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:00');
INSERT INTO public.transactions VALUES (10, 'RT::Group', 13, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:00');
INSERT INTO public.transactions VALUES (11, 'RT::User', 14, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:01');
INSERT INTO public.transactions VALUES (12, 'RT::Group', 16, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:01');
INSERT INTO public.transactions VALUES (13, 'RT::Group', 17, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:01');
INSERT INTO public.transactions VALUES (14, 'RT::Group', 18, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:01');
INSERT INTO public.transactions VALUES (15, 'RT::Group', 19, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:01');
INSERT INTO public.transactions VALUES (16, 'RT::Queue', 1, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:01');
INSERT INTO public.transactions VALUES (17, 'RT::Group', 20, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:01');
INSERT INTO public.transactions VALUES (18, 'RT::Group', 21, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:01');
INSERT INTO public.transactions VALUES (19, 'RT::Group', 22, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:01');
INSERT INTO public.transactions VALUES (20, 'RT::Group', 23, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:02');
INSERT INTO public.transactions VALUES (21, 'RT::Queue', 2, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:02');
INSERT INTO public.transactions VALUES (22, 'RT::Group', 24, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:02');
INSERT INTO public.transactions VALUES (23, 'RT::Group', 25, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:02');
INSERT INTO public.transactions VALUES (24, 'RT::Group', 26, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:02');
INSERT INTO public.transactions VALUES (25, 'RT::Catalog', 1, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:02');
INSERT INTO public.transactions VALUES (26, 'RT::Attribute', 8, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:02');
INSERT INTO public.transactions VALUES (27, 'RT::Attribute', 8, 0, 'Set', 'Content', NULL, NULL, 'RT::Attribute', 9, 10, NULL, 1, '2027-01-02 04:54:02');
INSERT INTO public.transactions VALUES (28, 'RT::User', 7340, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:06');
INSERT INTO public.transactions VALUES (29, 'RT::User', 7342, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:07');
INSERT INTO public.transactions VALUES (30, 'RT::User', 7344, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:07');
INSERT INTO public.transactions VALUES (31, 'RT::Group', 7346, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:07');
INSERT INTO public.transactions VALUES (32, 'RT::User', 7342, 0, 'AddMembership', '7346', NULL, NULL, NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:07');
INSERT INTO public.transactions VALUES (33, 'RT::Group', 7346, 0, 'AddMember', '7342', NULL, NULL, NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:07');
INSERT INTO public.transactions VALUES (34, 'RT::User', 7344, 0, 'AddMembership', '7346', NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:08');
INSERT INTO public.transactions VALUES (35, 'RT::Group', 7346, 0, 'AddMember', '7344', NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:08');
INSERT INTO public.transactions VALUES (36, 'RT::Group', 7347, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:08');
INSERT INTO public.transactions VALUES (37, 'RT::Group', 7348, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:08');
INSERT INTO public.transactions VALUES (38, 'RT::Group', 7349, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:08');
INSERT INTO public.transactions VALUES (39, 'RT::Group', 7350, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:08');
INSERT INTO public.transactions VALUES (40, 'RT::Queue', 3, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:08');
INSERT INTO public.transactions VALUES (41, 'RT::User', 7344, 0, 'Set', 'City', NULL, 'Saltmarsh', NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:08');
INSERT INTO public.transactions VALUES (42, 'RT::User', 7342, 0, 'Set', 'EmailAddress', 'zq.old@example.test', 'zelda.quillfeather@example.test', NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:08');
INSERT INTO public.transactions VALUES (43, 'RT::User', 7342, 0, 'CustomField', '2', NULL, NULL, 'RT::ObjectCustomFieldValue', NULL, 1, NULL, 7342, '2027-01-02 04:54:08');
INSERT INTO public.transactions VALUES (44, 'RT::User', 7342, 0, 'Set', 'AuthToken', NULL, '133c968c41538d46', NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:08');
INSERT INTO public.transactions VALUES (45, 'RT::Attribute', 13, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:09');
INSERT INTO public.transactions VALUES (46, 'RT::Attribute', 15, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:09');
INSERT INTO public.transactions VALUES (47, 'RT::User', 7344, 0, 'Set', 'EmailAddress', 'bob.old@example.test', 'bob.stone@example.test', NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:09');
INSERT INTO public.transactions VALUES (48, 'RT::User', 7344, 0, 'CustomField', '2', NULL, NULL, 'RT::ObjectCustomFieldValue', NULL, 2, NULL, 7344, '2027-01-02 04:54:09');
INSERT INTO public.transactions VALUES (49, 'RT::User', 7344, 0, 'Set', 'AuthToken', NULL, '149f63d4c74fe56f', NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:09');
INSERT INTO public.transactions VALUES (50, 'RT::Attribute', 18, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:10');
INSERT INTO public.transactions VALUES (51, 'RT::Attribute', 20, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:10');
INSERT INTO public.transactions VALUES (52, 'RT::Attribute', 22, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:10');
INSERT INTO public.transactions VALUES (53, 'RT::Group', 7351, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:10');
INSERT INTO public.transactions VALUES (54, 'RT::Group', 7352, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:10');
INSERT INTO public.transactions VALUES (55, 'RT::Group', 7353, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:10');
INSERT INTO public.transactions VALUES (56, 'RT::Group', 7354, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:10');
INSERT INTO public.transactions VALUES (57, 'RT::Ticket', 7341, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:10');
INSERT INTO public.transactions VALUES (58, 'RT::Ticket', 7341, 0, 'EmailRecord', NULL, NULL, NULL, NULL, NULL, NULL, '<rt-5.0.3+dfsg-3~deb12u7-31641-1798865650-3.7341-7-0@example.test>', 1, '2027-01-02 04:54:10');
INSERT INTO public.transactions VALUES (59, 'RT::Ticket', 7341, 0, 'Set', 'Owner', '6', '7344', NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:10');
INSERT INTO public.transactions VALUES (60, 'RT::Ticket', 7341, 0, 'SetWatcher', 'Owner', '6', '7344', NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:10');
INSERT INTO public.transactions VALUES (61, 'RT::Ticket', 7341, 30, 'Correspond', NULL, NULL, NULL, NULL, NULL, NULL, 'No Subject', 7344, '2027-01-02 04:54:10');
INSERT INTO public.transactions VALUES (62, 'RT::Ticket', 7341, 0, 'EmailRecord', NULL, NULL, NULL, NULL, NULL, NULL, '<rt-5.0.3+dfsg-3~deb12u7-31641-1798865651-81.7341-5-0@example.test>', 1, '2027-01-02 04:54:11');
INSERT INTO public.transactions VALUES (63, 'RT::Ticket', 7341, 0, 'Status', 'Status', 'new', 'open', NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:11');
INSERT INTO public.transactions VALUES (64, 'RT::Group', 7355, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:11');
INSERT INTO public.transactions VALUES (65, 'RT::Group', 7356, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:11');
INSERT INTO public.transactions VALUES (66, 'RT::Group', 7357, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:11');
INSERT INTO public.transactions VALUES (67, 'RT::Group', 7358, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:11');
INSERT INTO public.transactions VALUES (68, 'RT::Ticket', 7342, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:11');
INSERT INTO public.transactions VALUES (69, 'RT::Ticket', 7342, 0, 'EmailRecord', NULL, NULL, NULL, NULL, NULL, NULL, '<rt-5.0.3+dfsg-3~deb12u7-31641-1798865651-1413.7342-7-0@example.test>', 1, '2027-01-02 04:54:11');
INSERT INTO public.transactions VALUES (70, 'RT::Ticket', 7342, 0, 'CustomField', '3', NULL, NULL, 'RT::ObjectCustomFieldValue', NULL, 3, NULL, 7344, '2027-01-02 04:54:11');
INSERT INTO public.transactions VALUES (71, 'RT::Ticket', 7342, 0, 'Set', 'Owner', '6', '7342', NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:11');
INSERT INTO public.transactions VALUES (72, 'RT::Ticket', 7342, 0, 'EmailRecord', NULL, NULL, NULL, NULL, NULL, NULL, '<rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-234.7342-11-0@example.test>', 1, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (73, 'RT::Ticket', 7342, 0, 'SetWatcher', 'Owner', '6', '7342', NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (74, 'RT::Ticket', 7342, 45, 'Correspond', NULL, NULL, NULL, NULL, NULL, NULL, 'No Subject', 7342, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (75, 'RT::Ticket', 7342, 0, 'EmailRecord', NULL, NULL, NULL, NULL, NULL, NULL, '<rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-1094.7342-5-0@example.test>', 1, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (76, 'RT::Ticket', 7342, 0, 'Status', 'Status', 'new', 'open', NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (77, 'RT::Ticket', 7342, 0, 'Comment', NULL, NULL, NULL, NULL, NULL, NULL, 'No Subject', 7340, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (78, 'RT::Ticket', 7342, 0, 'AddLink', 'RefersTo', NULL, 'fsck.com-rt://example.test/ticket/7341', NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (79, 'RT::Ticket', 7341, 0, 'AddLink', 'ReferredToBy', NULL, 'fsck.com-rt://example.test/ticket/7342', NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (80, 'RT::Group', 7359, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (81, 'RT::Group', 7360, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (82, 'RT::Group', 7361, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (83, 'RT::Group', 7362, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (84, 'RT::Ticket', 7343, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (85, 'RT::Ticket', 7343, 0, 'EmailRecord', NULL, NULL, NULL, NULL, NULL, NULL, '<rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-1195.7343-7-0@example.test>', 1, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (86, 'RT::Ticket', 7343, 0, 'EmailRecord', NULL, NULL, NULL, NULL, NULL, NULL, '<rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-346.7343-9-0@example.test>', 1, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (87, 'RT::Ticket', 7343, 0, 'CustomField', '3', NULL, NULL, 'RT::ObjectCustomFieldValue', NULL, 4, NULL, 7342, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (88, 'RT::Ticket', 7343, 0, 'Status', 'Status', 'new', 'resolved', NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (89, 'RT::Ticket', 7343, 0, 'EmailRecord', NULL, NULL, NULL, NULL, NULL, NULL, '<rt-5.0.3+dfsg-3~deb12u7-31641-1798865652-1446.7343-12-0@example.test>', 1, '2027-01-02 04:54:12');
INSERT INTO public.transactions VALUES (90, 'RT::Queue', 3, 0, 'AddWatcher', 'AdminCc', NULL, '7342', NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:13');
INSERT INTO public.transactions VALUES (91, 'RT::Queue', 3, 0, 'AddWatcher', 'AdminCc', NULL, '7344', NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:13');
INSERT INTO public.transactions VALUES (92, 'RT::Article', 1, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:13');
INSERT INTO public.transactions VALUES (93, 'RT::Article', 1, 0, 'Set', 'Summary', '', 'Bowline and clove hitch', NULL, NULL, NULL, NULL, 7344, '2027-01-02 04:54:13');
INSERT INTO public.transactions VALUES (94, 'RT::Group', 7363, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:13');
INSERT INTO public.transactions VALUES (95, 'RT::Group', 7364, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:13');
INSERT INTO public.transactions VALUES (96, 'RT::Group', 7365, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:13');
INSERT INTO public.transactions VALUES (97, 'RT::Asset', 1, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:13');
INSERT INTO public.transactions VALUES (98, 'RT::Group', 7366, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:13');
INSERT INTO public.transactions VALUES (99, 'RT::Group', 7367, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:13');
INSERT INTO public.transactions VALUES (100, 'RT::Group', 7368, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:13');
INSERT INTO public.transactions VALUES (101, 'RT::Asset', 2, 0, 'Create', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 7342, '2027-01-02 04:54:13');
INSERT INTO public.users VALUES (1, 'RT_System', '*NO-PASSWORD*', NULL, 'Do not delete or modify this user. It is integral to RT''s internal database structures', NULL, NULL, NULL, NULL, 'The RT System itself', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.users VALUES (6, 'Nobody', '*NO-PASSWORD*', NULL, 'Do not delete or modify this user. It is integral to RT''s internal data structures', NULL, '', NULL, NULL, 'Nobody in particular', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:53:59', 1, '2027-01-02 04:53:59');
INSERT INTO public.users VALUES (14, 'root', '!bcrypt!12!18YyIxsdi2bkmGiSmweocOYfg8Hg/59n6I2ZoBdIrzy3wogzF6856', NULL, 'SuperUser', NULL, 'root@localhost', NULL, NULL, 'Enoch Root', NULL, NULL, 'root', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:01', 1, '2027-01-02 04:54:01');
INSERT INTO public.users VALUES (7340, 'carolmoss', '!bcrypt!12!Bl6fmPRKJe72G.HiEMW4q.oNcDQffXe0hyQe9LpLiqtmHcGQBhEaG', NULL, NULL, NULL, 'carol.moss@example.test', NULL, NULL, 'Carol Moss', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, '2027-01-02 04:54:06', 1, '2027-01-02 04:54:06');
INSERT INTO public.users VALUES (7342, 'zquillfeather', '!bcrypt!12!qGoo1sMv25/xjweYNwSBHuw8UuA3XGenw92NwtqNUIj3tLF6.SjrG', '133c968c41538d46', 'On leave after an operation', 'Zelda Quillfeather, rigger', 'zelda.quillfeather@example.test', NULL, NULL, 'Zelda Quillfeather', 'Zel', NULL, NULL, NULL, NULL, '+1 202 555 0142', NULL, '14 Larkspur Wynd', NULL, 'Thornwick', NULL, NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:07', 7342, '2027-01-02 04:54:08');
INSERT INTO public.users VALUES (7344, 'bobstone', '!bcrypt!12!cUZEEtflN6UTkfzuG9q6J.HGU4XNzGLlRqWtzSCr3nUlWQuMPerIm', '149f63d4c74fe56f', NULL, 'Bob Stone, shipwright', 'bob.stone@example.test', NULL, NULL, 'Bob Stone', NULL, NULL, NULL, NULL, NULL, '+1 202 555 0143', NULL, '3 Quarry Road', NULL, 'Saltmarsh', NULL, NULL, NULL, NULL, NULL, 7340, '2027-01-02 04:54:07', 7344, '2027-01-02 04:54:09');
SELECT pg_catalog.setval('public.acl_id_seq', 45, true);
SELECT pg_catalog.setval('public.articles_id_seq', 1, true);
SELECT pg_catalog.setval('public.assets_id_seq', 2, true);
SELECT pg_catalog.setval('public.attachments_id_seq', 30, true);
SELECT pg_catalog.setval('public.attributes_id_seq', 25, true);
SELECT pg_catalog.setval('public.authtokens_id_seq', 2, true);
SELECT pg_catalog.setval('public.cachedgroupmembers_id_seq', 88, true);
SELECT pg_catalog.setval('public.catalogs_id_seq', 1, true);
SELECT pg_catalog.setval('public.classes_id_seq', 2, true);
SELECT pg_catalog.setval('public.configurations_id_seq', 1, false);
SELECT pg_catalog.setval('public.customfields_id_seq', 3, true);
SELECT pg_catalog.setval('public.customfieldvalues_id_seq', 1, false);
SELECT pg_catalog.setval('public.customroles_id_seq', 1, false);
SELECT pg_catalog.setval('public.groupmembers_id_seq', 39, true);
SELECT pg_catalog.setval('public.groups_id_seq', 1, false);
SELECT pg_catalog.setval('public.links_id_seq', 5, true);
SELECT pg_catalog.setval('public.objectclasses_id_seq', 1, true);
SELECT pg_catalog.setval('public.objectcustomfields_id_s', 3, true);
SELECT pg_catalog.setval('public.objectcustomfieldvalues_id_s', 4, true);
SELECT pg_catalog.setval('public.objectcustomroles_id_seq', 1, false);
SELECT pg_catalog.setval('public.objectscrips_id_seq', 17, true);
SELECT pg_catalog.setval('public.objecttopics_id_seq', 1, false);
SELECT pg_catalog.setval('public.principals_id_seq', 7368, true);
SELECT pg_catalog.setval('public.queues_id_seq', 3, true);
SELECT pg_catalog.setval('public.scripactions_id_seq', 24, true);
SELECT pg_catalog.setval('public.scripconditions_id_seq', 21, true);
SELECT pg_catalog.setval('public.scrips_id_seq', 17, true);
SELECT pg_catalog.setval('public.templates_id_seq', 38, true);
SELECT pg_catalog.setval('public.tickets_id_seq', 7343, true);
SELECT pg_catalog.setval('public.topics_id_seq', 1, false);
SELECT pg_catalog.setval('public.transactions_id_seq', 101, true);
SELECT pg_catalog.setval('public.users_id_seq', 1, false);
ALTER TABLE ONLY public.acl
    ADD CONSTRAINT acl_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.assets
    ADD CONSTRAINT assets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.attachments
    ADD CONSTRAINT attachments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.attributes
    ADD CONSTRAINT attributes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.authtokens
    ADD CONSTRAINT authtokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.cachedgroupmembers
    ADD CONSTRAINT cachedgroupmembers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalogs
    ADD CONSTRAINT catalogs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.classes
    ADD CONSTRAINT classes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.configurations
    ADD CONSTRAINT configurations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.customfields
    ADD CONSTRAINT customfields_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.customfieldvalues
    ADD CONSTRAINT customfieldvalues_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.customroles
    ADD CONSTRAINT customroles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.groupmembers
    ADD CONSTRAINT groupmembers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.groups
    ADD CONSTRAINT groups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.objectclasses
    ADD CONSTRAINT objectclasses_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.objectcustomfields
    ADD CONSTRAINT objectcustomfields_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.objectcustomfieldvalues
    ADD CONSTRAINT objectcustomfieldvalues_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.objectcustomroles
    ADD CONSTRAINT objectcustomroles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.objectscrips
    ADD CONSTRAINT objectscrips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.objecttopics
    ADD CONSTRAINT objecttopics_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.principals
    ADD CONSTRAINT principals_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.scripactions
    ADD CONSTRAINT scripactions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.scripconditions
    ADD CONSTRAINT scripconditions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.scrips
    ADD CONSTRAINT scrips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.templates
    ADD CONSTRAINT templates_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.topics
    ADD CONSTRAINT topics_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.transactions
    ADD CONSTRAINT transactions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
CREATE INDEX acl1 ON public.acl USING btree (rightname, objecttype, objectid, principaltype, principalid);
CREATE INDEX assetscatalog ON public.assets USING btree (catalog);
CREATE INDEX assetsname ON public.assets USING btree (lower((name)::text));
CREATE INDEX assetsstatus ON public.assets USING btree (status);
CREATE INDEX attachments1 ON public.attachments USING btree (parent);
CREATE INDEX attachments2 ON public.attachments USING btree (transactionid);
CREATE INDEX attachments3 ON public.attachments USING btree (parent, transactionid);
CREATE INDEX attachments4 ON public.attachments USING btree (filename);
CREATE INDEX attributes1 ON public.attributes USING btree (name);
CREATE INDEX attributes2 ON public.attributes USING btree (objecttype, objectid);
CREATE INDEX authtokensowner ON public.authtokens USING btree (owner);
CREATE INDEX cachedgroupmembers2 ON public.cachedgroupmembers USING btree (memberid, groupid, disabled);
CREATE INDEX cachedgroupmembers3 ON public.cachedgroupmembers USING btree (memberid, immediateparentid);
CREATE INDEX catalogsdisabled ON public.catalogs USING btree (disabled);
CREATE INDEX catalogsname ON public.catalogs USING btree (lower((name)::text));
CREATE INDEX configurations1 ON public.configurations USING btree (lower((name)::text), disabled);
CREATE INDEX configurations2 ON public.configurations USING btree (disabled);
CREATE INDEX customfieldvalues1 ON public.customfieldvalues USING btree (customfield);
CREATE INDEX disgroumem ON public.cachedgroupmembers USING btree (groupid, memberid, disabled);
CREATE UNIQUE INDEX groupmembers1 ON public.groupmembers USING btree (groupid, memberid);
CREATE INDEX groups1 ON public.groups USING btree (lower((domain)::text), lower((name)::text), instance);
CREATE INDEX groups2 ON public.groups USING btree (instance);
CREATE UNIQUE INDEX links1 ON public.links USING btree (base, target, type);
CREATE INDEX links4 ON public.links USING btree (type, localbase);
CREATE INDEX objectcustomfields1 ON public.objectcustomfields USING btree (objectid);
CREATE INDEX objectcustomfieldvalues1 ON public.objectcustomfieldvalues USING btree (customfield, objecttype, objectid, content);
CREATE INDEX objectcustomfieldvalues2 ON public.objectcustomfieldvalues USING btree (customfield, objecttype, objectid);
CREATE UNIQUE INDEX objectcustomroles1 ON public.objectcustomroles USING btree (objectid, customrole);
CREATE UNIQUE INDEX objectscrips1 ON public.objectscrips USING btree (objectid, scrip);
CREATE UNIQUE INDEX queues1 ON public.queues USING btree (lower((name)::text));
CREATE INDEX tickets1 ON public.tickets USING btree (queue, status);
CREATE INDEX tickets2 ON public.tickets USING btree (owner);
CREATE INDEX tickets3 ON public.tickets USING btree (effectiveid);
CREATE INDEX transactions1 ON public.transactions USING btree (objecttype, objectid);
CREATE UNIQUE INDEX users1 ON public.users USING btree (lower((name)::text));
CREATE INDEX users4 ON public.users USING btree (lower((emailaddress)::text));
