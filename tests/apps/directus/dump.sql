CREATE TABLE public.articles (
    id integer NOT NULL,
    user_created uuid,
    date_created timestamp with time zone,
    user_updated uuid,
    date_updated timestamp with time zone,
    title character varying(255),
    status character varying(255),
    body text,
    cover uuid,
    reviewer uuid
);
CREATE SEQUENCE public.articles_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.articles_id_seq OWNED BY public.articles.id;
CREATE TABLE public.directus_activity (
    id integer NOT NULL,
    action character varying(45) NOT NULL,
    "user" uuid,
    "timestamp" timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    ip character varying(50),
    user_agent character varying(255),
    collection character varying(64) NOT NULL,
    item character varying(255) NOT NULL,
    comment text,
    origin character varying(255)
);
CREATE SEQUENCE public.directus_activity_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.directus_activity_id_seq OWNED BY public.directus_activity.id;
CREATE TABLE public.directus_collections (
    collection character varying(64) NOT NULL,
    icon character varying(30),
    note text,
    display_template character varying(255),
    hidden boolean DEFAULT false NOT NULL,
    singleton boolean DEFAULT false NOT NULL,
    translations json,
    archive_field character varying(64),
    archive_app_filter boolean DEFAULT true NOT NULL,
    archive_value character varying(255),
    unarchive_value character varying(255),
    sort_field character varying(64),
    accountability character varying(255) DEFAULT 'all'::character varying,
    color character varying(255),
    item_duplication_fields json,
    sort integer,
    "group" character varying(64),
    collapse character varying(255) DEFAULT 'open'::character varying NOT NULL
);
CREATE TABLE public.directus_dashboards (
    id uuid NOT NULL,
    name character varying(255) NOT NULL,
    icon character varying(30) DEFAULT 'dashboard'::character varying NOT NULL,
    note text,
    date_created timestamp with time zone DEFAULT CURRENT_TIMESTAMP,
    user_created uuid,
    color character varying(255)
);
CREATE TABLE public.directus_fields (
    id integer NOT NULL,
    collection character varying(64) NOT NULL,
    field character varying(64) NOT NULL,
    special character varying(64),
    interface character varying(64),
    options json,
    display character varying(64),
    display_options json,
    readonly boolean DEFAULT false NOT NULL,
    hidden boolean DEFAULT false NOT NULL,
    sort integer,
    width character varying(30) DEFAULT 'full'::character varying,
    translations json,
    note text,
    conditions json,
    required boolean DEFAULT false,
    "group" character varying(64),
    validation json,
    validation_message text
);
CREATE SEQUENCE public.directus_fields_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.directus_fields_id_seq OWNED BY public.directus_fields.id;
CREATE TABLE public.directus_files (
    id uuid NOT NULL,
    storage character varying(255) NOT NULL,
    filename_disk character varying(255),
    filename_download character varying(255) NOT NULL,
    title character varying(255),
    type character varying(255),
    folder uuid,
    uploaded_by uuid,
    uploaded_on timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    modified_by uuid,
    modified_on timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    charset character varying(50),
    filesize bigint,
    width integer,
    height integer,
    duration integer,
    embed character varying(200),
    description text,
    location text,
    tags text,
    metadata json
);
CREATE TABLE public.directus_flows (
    id uuid NOT NULL,
    name character varying(255) NOT NULL,
    icon character varying(30),
    color character varying(255),
    description text,
    status character varying(255) DEFAULT 'active'::character varying NOT NULL,
    trigger character varying(255),
    accountability character varying(255) DEFAULT 'all'::character varying,
    options json,
    operation uuid,
    date_created timestamp with time zone DEFAULT CURRENT_TIMESTAMP,
    user_created uuid
);
CREATE TABLE public.directus_folders (
    id uuid NOT NULL,
    name character varying(255) NOT NULL,
    parent uuid
);
CREATE TABLE public.directus_migrations (
    version character varying(255) NOT NULL,
    name character varying(255) NOT NULL,
    "timestamp" timestamp with time zone DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE public.directus_notifications (
    id integer NOT NULL,
    "timestamp" timestamp with time zone DEFAULT CURRENT_TIMESTAMP,
    status character varying(255) DEFAULT 'inbox'::character varying,
    recipient uuid NOT NULL,
    sender uuid,
    subject character varying(255) NOT NULL,
    message text,
    collection character varying(64),
    item character varying(255)
);
CREATE SEQUENCE public.directus_notifications_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.directus_notifications_id_seq OWNED BY public.directus_notifications.id;
CREATE TABLE public.directus_operations (
    id uuid NOT NULL,
    name character varying(255),
    key character varying(255) NOT NULL,
    type character varying(255) NOT NULL,
    position_x integer NOT NULL,
    position_y integer NOT NULL,
    options json,
    resolve uuid,
    reject uuid,
    flow uuid NOT NULL,
    date_created timestamp with time zone DEFAULT CURRENT_TIMESTAMP,
    user_created uuid
);
CREATE TABLE public.directus_panels (
    id uuid NOT NULL,
    dashboard uuid NOT NULL,
    name character varying(255),
    icon character varying(30) DEFAULT NULL::character varying,
    color character varying(10),
    show_header boolean DEFAULT false NOT NULL,
    note text,
    type character varying(255) NOT NULL,
    position_x integer NOT NULL,
    position_y integer NOT NULL,
    width integer NOT NULL,
    height integer NOT NULL,
    options json,
    date_created timestamp with time zone DEFAULT CURRENT_TIMESTAMP,
    user_created uuid
);
CREATE TABLE public.directus_permissions (
    id integer NOT NULL,
    role uuid,
    collection character varying(64) NOT NULL,
    action character varying(10) NOT NULL,
    permissions json,
    validation json,
    presets json,
    fields text
);
CREATE SEQUENCE public.directus_permissions_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.directus_permissions_id_seq OWNED BY public.directus_permissions.id;
CREATE TABLE public.directus_presets (
    id integer NOT NULL,
    bookmark character varying(255),
    "user" uuid,
    role uuid,
    collection character varying(64),
    search character varying(100),
    layout character varying(100) DEFAULT 'tabular'::character varying,
    layout_query json,
    layout_options json,
    refresh_interval integer,
    filter json,
    icon character varying(30) DEFAULT 'bookmark'::character varying,
    color character varying(255)
);
CREATE SEQUENCE public.directus_presets_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.directus_presets_id_seq OWNED BY public.directus_presets.id;
CREATE TABLE public.directus_relations (
    id integer NOT NULL,
    many_collection character varying(64) NOT NULL,
    many_field character varying(64) NOT NULL,
    one_collection character varying(64),
    one_field character varying(64),
    one_collection_field character varying(64),
    one_allowed_collections text,
    junction_field character varying(64),
    sort_field character varying(64),
    one_deselect_action character varying(255) DEFAULT 'nullify'::character varying NOT NULL
);
CREATE SEQUENCE public.directus_relations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.directus_relations_id_seq OWNED BY public.directus_relations.id;
CREATE TABLE public.directus_revisions (
    id integer NOT NULL,
    activity integer NOT NULL,
    collection character varying(64) NOT NULL,
    item character varying(255) NOT NULL,
    data json,
    delta json,
    parent integer
);
CREATE SEQUENCE public.directus_revisions_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.directus_revisions_id_seq OWNED BY public.directus_revisions.id;
CREATE TABLE public.directus_roles (
    id uuid NOT NULL,
    name character varying(100) NOT NULL,
    icon character varying(30) DEFAULT 'supervised_user_circle'::character varying NOT NULL,
    description text,
    ip_access text,
    enforce_tfa boolean DEFAULT false NOT NULL,
    admin_access boolean DEFAULT false NOT NULL,
    app_access boolean DEFAULT true NOT NULL
);
CREATE TABLE public.directus_sessions (
    token character varying(64) NOT NULL,
    "user" uuid,
    expires timestamp with time zone NOT NULL,
    ip character varying(255),
    user_agent character varying(255),
    share uuid,
    origin character varying(255)
);
CREATE TABLE public.directus_settings (
    id integer NOT NULL,
    project_name character varying(100) DEFAULT 'Directus'::character varying NOT NULL,
    project_url character varying(255),
    project_color character varying(50) DEFAULT NULL::character varying,
    project_logo uuid,
    public_foreground uuid,
    public_background uuid,
    public_note text,
    auth_login_attempts integer DEFAULT 25,
    auth_password_policy character varying(100),
    storage_asset_transform character varying(7) DEFAULT 'all'::character varying,
    storage_asset_presets json,
    custom_css text,
    storage_default_folder uuid,
    basemaps json,
    mapbox_key character varying(255),
    module_bar json,
    project_descriptor character varying(100),
    translation_strings json,
    default_language character varying(255) DEFAULT 'en-US'::character varying NOT NULL,
    custom_aspect_ratios json
);
CREATE SEQUENCE public.directus_settings_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.directus_settings_id_seq OWNED BY public.directus_settings.id;
CREATE TABLE public.directus_shares (
    id uuid NOT NULL,
    name character varying(255),
    collection character varying(64),
    item character varying(255),
    role uuid,
    password character varying(255),
    user_created uuid,
    date_created timestamp with time zone DEFAULT CURRENT_TIMESTAMP,
    date_start timestamp with time zone,
    date_end timestamp with time zone,
    times_used integer DEFAULT 0,
    max_uses integer
);
CREATE TABLE public.directus_users (
    id uuid NOT NULL,
    first_name character varying(50),
    last_name character varying(50),
    email character varying(128),
    password character varying(255),
    location character varying(255),
    title character varying(50),
    description text,
    tags json,
    avatar uuid,
    language character varying(255) DEFAULT NULL::character varying,
    theme character varying(20) DEFAULT 'auto'::character varying,
    tfa_secret character varying(255),
    status character varying(16) DEFAULT 'active'::character varying NOT NULL,
    role uuid,
    token character varying(255),
    last_access timestamp with time zone,
    last_page character varying(255),
    provider character varying(128) DEFAULT 'default'::character varying NOT NULL,
    external_identifier character varying(255),
    auth_data json,
    email_notifications boolean DEFAULT true,
    phone character varying(255)
);
CREATE TABLE public.directus_webhooks (
    id integer NOT NULL,
    name character varying(255) NOT NULL,
    method character varying(10) DEFAULT 'POST'::character varying NOT NULL,
    url character varying(255) NOT NULL,
    status character varying(10) DEFAULT 'active'::character varying NOT NULL,
    data boolean DEFAULT true NOT NULL,
    actions character varying(100) NOT NULL,
    collections character varying(255) NOT NULL,
    headers json
);
CREATE SEQUENCE public.directus_webhooks_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.directus_webhooks_id_seq OWNED BY public.directus_webhooks.id;
CREATE TABLE public.subscribers (
    id integer NOT NULL,
    user_created uuid,
    date_created timestamp with time zone,
    user_updated uuid,
    date_updated timestamp with time zone,
    email character varying(255),
    name character varying(255)
);
CREATE SEQUENCE public.subscribers_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.subscribers_id_seq OWNED BY public.subscribers.id;
ALTER TABLE ONLY public.articles ALTER COLUMN id SET DEFAULT nextval('public.articles_id_seq'::regclass);
ALTER TABLE ONLY public.directus_activity ALTER COLUMN id SET DEFAULT nextval('public.directus_activity_id_seq'::regclass);
ALTER TABLE ONLY public.directus_fields ALTER COLUMN id SET DEFAULT nextval('public.directus_fields_id_seq'::regclass);
ALTER TABLE ONLY public.directus_notifications ALTER COLUMN id SET DEFAULT nextval('public.directus_notifications_id_seq'::regclass);
ALTER TABLE ONLY public.directus_permissions ALTER COLUMN id SET DEFAULT nextval('public.directus_permissions_id_seq'::regclass);
ALTER TABLE ONLY public.directus_presets ALTER COLUMN id SET DEFAULT nextval('public.directus_presets_id_seq'::regclass);
ALTER TABLE ONLY public.directus_relations ALTER COLUMN id SET DEFAULT nextval('public.directus_relations_id_seq'::regclass);
ALTER TABLE ONLY public.directus_revisions ALTER COLUMN id SET DEFAULT nextval('public.directus_revisions_id_seq'::regclass);
ALTER TABLE ONLY public.directus_settings ALTER COLUMN id SET DEFAULT nextval('public.directus_settings_id_seq'::regclass);
ALTER TABLE ONLY public.directus_webhooks ALTER COLUMN id SET DEFAULT nextval('public.directus_webhooks_id_seq'::regclass);
ALTER TABLE ONLY public.subscribers ALTER COLUMN id SET DEFAULT nextval('public.subscribers_id_seq'::regclass);
INSERT INTO public.articles VALUES (1, '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.611+00', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.614+00', 'Pruning roses', 'published', 'Cut above a bud that faces outward.', NULL, '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb');
INSERT INTO public.articles VALUES (2, '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.62+00', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.623+00', 'Painting boats', 'published', 'Sand the hull first.', '0efa2e24-b891-476c-a431-ebfb3aaa1653', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa');
INSERT INTO public.directus_activity VALUES (1, 'create', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:48.084+00', '192.0.2.19', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '1', NULL, NULL);
INSERT INTO public.directus_activity VALUES (2, 'create', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:48.19+00', '192.0.2.19', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_users', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', NULL, NULL);
INSERT INTO public.directus_activity VALUES (3, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.276+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_users', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', NULL, NULL);
INSERT INTO public.directus_activity VALUES (4, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.285+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '2', NULL, NULL);
INSERT INTO public.directus_activity VALUES (5, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.29+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '3', NULL, NULL);
INSERT INTO public.directus_activity VALUES (6, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.293+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '4', NULL, NULL);
INSERT INTO public.directus_activity VALUES (7, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.296+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '5', NULL, NULL);
INSERT INTO public.directus_activity VALUES (8, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.299+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '6', NULL, NULL);
INSERT INTO public.directus_activity VALUES (9, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.303+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '7', NULL, NULL);
INSERT INTO public.directus_activity VALUES (10, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.306+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '8', NULL, NULL);
INSERT INTO public.directus_activity VALUES (11, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.309+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '9', NULL, NULL);
INSERT INTO public.directus_activity VALUES (12, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.313+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '10', NULL, NULL);
INSERT INTO public.directus_activity VALUES (13, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.318+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_collections', 'articles', NULL, NULL);
INSERT INTO public.directus_activity VALUES (14, 'create', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:48.419+00', '192.0.2.19', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '11', NULL, NULL);
INSERT INTO public.directus_activity VALUES (15, 'create', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:48.431+00', '192.0.2.19', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '12', NULL, NULL);
INSERT INTO public.directus_activity VALUES (16, 'create', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:48.436+00', '192.0.2.19', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '13', NULL, NULL);
INSERT INTO public.directus_activity VALUES (17, 'create', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:48.439+00', '192.0.2.19', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '14', NULL, NULL);
INSERT INTO public.directus_activity VALUES (18, 'create', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:48.443+00', '192.0.2.19', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '15', NULL, NULL);
INSERT INTO public.directus_activity VALUES (19, 'create', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:48.448+00', '192.0.2.19', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_fields', '16', NULL, NULL);
INSERT INTO public.directus_activity VALUES (20, 'create', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:48.455+00', '192.0.2.19', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_collections', 'subscribers', NULL, NULL);
INSERT INTO public.directus_activity VALUES (21, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.536+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_files', 'a95c8dbe-8ab1-4c4a-a4c0-a7db2a4ded24', NULL, NULL);
INSERT INTO public.directus_activity VALUES (22, 'update', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.546+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_users', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', NULL, NULL);
INSERT INTO public.directus_activity VALUES (23, 'login', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.7+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_users', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', NULL, NULL);
INSERT INTO public.directus_activity VALUES (24, 'create', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:49.068+00', '192.0.2.19', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'subscribers', '1', NULL, NULL);
INSERT INTO public.directus_activity VALUES (25, 'create', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.072+00', '192.0.2.77', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_files', '1cf1281e-484b-478e-8b04-e4ecdb6c9f3b', NULL, NULL);
INSERT INTO public.directus_activity VALUES (26, 'update', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.087+00', '192.0.2.77', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_users', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', NULL, NULL);
INSERT INTO public.directus_activity VALUES (27, 'login', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.226+00', '192.0.2.77', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_users', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', NULL, NULL);
INSERT INTO public.directus_activity VALUES (28, 'create', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:49.604+00', '192.0.2.19', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'subscribers', '2', NULL, NULL);
INSERT INTO public.directus_activity VALUES (29, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.607+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_files', '0efa2e24-b891-476c-a431-ebfb3aaa1653', NULL, NULL);
INSERT INTO public.directus_activity VALUES (30, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.613+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'articles', '1', NULL, NULL);
INSERT INTO public.directus_activity VALUES (31, 'update', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.616+00', '192.0.2.77', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'articles', '1', NULL, NULL);
INSERT INTO public.directus_activity VALUES (32, 'create', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.621+00', '192.0.2.77', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'articles', '2', NULL, NULL);
INSERT INTO public.directus_activity VALUES (33, 'update', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.624+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'articles', '2', NULL, NULL);
INSERT INTO public.directus_activity VALUES (34, 'comment', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.654+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'articles', '2', '@7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb ring me on +1-202-555-0142', NULL);
INSERT INTO public.directus_activity VALUES (35, 'comment', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.668+00', '192.0.2.77', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'articles', '1', '@7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa is March too late?', NULL);
INSERT INTO public.directus_activity VALUES (36, 'comment', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:49.676+00', '192.0.2.19', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'articles', '2', '@7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb a fine piece', NULL);
INSERT INTO public.directus_activity VALUES (37, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.682+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_shares', 'ad9238da-6094-4e1d-a637-217c4a1c84f2', NULL, NULL);
INSERT INTO public.directus_activity VALUES (38, 'create', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.688+00', '192.0.2.77', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_shares', '9189b763-2ddb-4185-85db-e0321eb60db3', NULL, NULL);
INSERT INTO public.directus_activity VALUES (39, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.699+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_files', 'a7c3103d-0c98-45a6-8863-aeb3d7c9c6b0', NULL, NULL);
INSERT INTO public.directus_activity VALUES (40, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.71+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_settings', '1', NULL, NULL);
INSERT INTO public.directus_activity VALUES (41, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.723+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_roles', 'b9a87aa8-067b-4c11-9c40-cff96c62f1e4', NULL, NULL);
INSERT INTO public.directus_activity VALUES (42, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.727+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_permissions', '1', NULL, NULL);
INSERT INTO public.directus_activity VALUES (43, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.74+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_dashboards', '78724bd7-3907-4e30-98e2-6541f20e3af9', NULL, NULL);
INSERT INTO public.directus_activity VALUES (44, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.744+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_panels', '3b0e4f6b-a386-47ff-84cc-7caa6d3bf227', NULL, NULL);
INSERT INTO public.directus_activity VALUES (45, 'create', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.749+00', '192.0.2.77', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_panels', '9238cfb1-e3ea-4164-8a3c-57ae05da6288', NULL, NULL);
INSERT INTO public.directus_activity VALUES (46, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.753+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_flows', '85e3d037-5e7e-4f52-912d-bfc7ec581da3', NULL, NULL);
INSERT INTO public.directus_activity VALUES (47, 'create', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.757+00', '192.0.2.77', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_operations', '168888c8-91ef-46d3-9796-99c6cf9f263b', NULL, NULL);
INSERT INTO public.directus_activity VALUES (48, 'create', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.761+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_operations', '71f0724b-0bc5-49a0-bcd1-96a6c5880c3d', NULL, NULL);
INSERT INTO public.directus_activity VALUES (49, 'update', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.764+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'directus_flows', '85e3d037-5e7e-4f52-912d-bfc7ec581da3', NULL, NULL);
INSERT INTO public.directus_collections VALUES ('articles', NULL, NULL, NULL, false, false, NULL, NULL, true, NULL, NULL, NULL, 'all', NULL, NULL, NULL, NULL, 'open');
INSERT INTO public.directus_collections VALUES ('subscribers', NULL, NULL, NULL, false, false, NULL, NULL, true, NULL, NULL, NULL, 'all', NULL, NULL, NULL, NULL, 'open');
INSERT INTO public.directus_dashboards VALUES ('78724bd7-3907-4e30-98e2-6541f20e3af9', 'Newsroom', 'dashboard', NULL, '2027-01-02 04:38:49.735+00', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', NULL);
INSERT INTO public.directus_fields VALUES (1, 'directus_users', 'phone', NULL, NULL, NULL, NULL, NULL, false, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (2, 'articles', 'user_created', 'user-created', NULL, NULL, NULL, NULL, true, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (3, 'articles', 'date_created', 'date-created', NULL, NULL, NULL, NULL, true, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (4, 'articles', 'user_updated', 'user-updated', NULL, NULL, NULL, NULL, true, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (5, 'articles', 'date_updated', 'date-updated', NULL, NULL, NULL, NULL, true, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (6, 'articles', 'title', NULL, NULL, NULL, NULL, NULL, false, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (7, 'articles', 'status', NULL, NULL, NULL, NULL, NULL, false, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (8, 'articles', 'body', NULL, NULL, NULL, NULL, NULL, false, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (9, 'articles', 'cover', NULL, NULL, NULL, NULL, NULL, false, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (10, 'articles', 'reviewer', NULL, NULL, NULL, NULL, NULL, false, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (11, 'subscribers', 'user_created', 'user-created', NULL, NULL, NULL, NULL, true, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (12, 'subscribers', 'date_created', 'date-created', NULL, NULL, NULL, NULL, true, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (13, 'subscribers', 'user_updated', 'user-updated', NULL, NULL, NULL, NULL, true, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (14, 'subscribers', 'date_updated', 'date-updated', NULL, NULL, NULL, NULL, true, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (15, 'subscribers', 'email', NULL, NULL, NULL, NULL, NULL, false, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_fields VALUES (16, 'subscribers', 'name', NULL, NULL, NULL, NULL, NULL, false, false, NULL, 'full', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.directus_files VALUES ('a95c8dbe-8ab1-4c4a-a4c0-a7db2a4ded24', 'local', 'a95c8dbe-8ab1-4c4a-a4c0-a7db2a4ded24.svg', 'quillfeather-portrait.svg', 'Zelda Quillfeather', 'image/svg+xml', NULL, '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:48.533567+00', NULL, '2027-01-02 04:38:48.542+00', NULL, 6, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.directus_files VALUES ('1cf1281e-484b-478e-8b04-e4ecdb6c9f3b', 'local', '1cf1281e-484b-478e-8b04-e4ecdb6c9f3b.svg', 'stone-portrait.svg', 'Bob Stone', 'image/svg+xml', NULL, '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.070873+00', NULL, '2027-01-02 04:38:49.075+00', NULL, 6, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.directus_files VALUES ('0efa2e24-b891-476c-a431-ebfb3aaa1653', 'local', '0efa2e24-b891-476c-a431-ebfb3aaa1653.svg', 'harbour.svg', 'The harbour', 'image/svg+xml', NULL, '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.606457+00', NULL, '2027-01-02 04:38:49.61+00', NULL, 6, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.directus_files VALUES ('a7c3103d-0c98-45a6-8863-aeb3d7c9c6b0', 'local', 'a7c3103d-0c98-45a6-8863-aeb3d7c9c6b0.svg', 'logo.svg', 'Logo', 'image/svg+xml', NULL, '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.696037+00', NULL, '2027-01-02 04:38:49.703+00', NULL, 6, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.directus_flows VALUES ('85e3d037-5e7e-4f52-912d-bfc7ec581da3', 'Announce articles', NULL, NULL, NULL, 'inactive', 'event', 'all', '{"type":"action","scope":["items.create"],"collections":["articles"]}', '71f0724b-0bc5-49a0-bcd1-96a6c5880c3d', '2027-01-02 04:38:49.752+00', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa');
INSERT INTO public.directus_migrations VALUES ('20201028A', 'Remove Collection Foreign Keys', '2027-01-02 04:38:47.743645+00');
INSERT INTO public.directus_migrations VALUES ('20201029A', 'Remove System Relations', '2027-01-02 04:38:47.749099+00');
INSERT INTO public.directus_migrations VALUES ('20201029B', 'Remove System Collections', '2027-01-02 04:38:47.752057+00');
INSERT INTO public.directus_migrations VALUES ('20201029C', 'Remove System Fields', '2027-01-02 04:38:47.758904+00');
INSERT INTO public.directus_migrations VALUES ('20201105A', 'Add Cascade System Relations', '2027-01-02 04:38:47.773617+00');
INSERT INTO public.directus_migrations VALUES ('20201105B', 'Change Webhook URL Type', '2027-01-02 04:38:47.781364+00');
INSERT INTO public.directus_migrations VALUES ('20210225A', 'Add Relations Sort Field', '2027-01-02 04:38:47.784823+00');
INSERT INTO public.directus_migrations VALUES ('20210304A', 'Remove Locked Fields', '2027-01-02 04:38:47.786396+00');
INSERT INTO public.directus_migrations VALUES ('20210312A', 'Webhooks Collections Text', '2027-01-02 04:38:47.788886+00');
INSERT INTO public.directus_migrations VALUES ('20210331A', 'Add Refresh Interval', '2027-01-02 04:38:47.790088+00');
INSERT INTO public.directus_migrations VALUES ('20210415A', 'Make Filesize Nullable', '2027-01-02 04:38:47.792883+00');
INSERT INTO public.directus_migrations VALUES ('20210416A', 'Add Collections Accountability', '2027-01-02 04:38:47.795058+00');
INSERT INTO public.directus_migrations VALUES ('20210422A', 'Remove Files Interface', '2027-01-02 04:38:47.796397+00');
INSERT INTO public.directus_migrations VALUES ('20210506A', 'Rename Interfaces', '2027-01-02 04:38:47.813747+00');
INSERT INTO public.directus_migrations VALUES ('20210510A', 'Restructure Relations', '2027-01-02 04:38:47.820814+00');
INSERT INTO public.directus_migrations VALUES ('20210518A', 'Add Foreign Key Constraints', '2027-01-02 04:38:47.826903+00');
INSERT INTO public.directus_migrations VALUES ('20210519A', 'Add System Fk Triggers', '2027-01-02 04:38:47.839759+00');
INSERT INTO public.directus_migrations VALUES ('20210521A', 'Add Collections Icon Color', '2027-01-02 04:38:47.84148+00');
INSERT INTO public.directus_migrations VALUES ('20210525A', 'Add Insights', '2027-01-02 04:38:47.848003+00');
INSERT INTO public.directus_migrations VALUES ('20210608A', 'Add Deep Clone Config', '2027-01-02 04:38:47.849839+00');
INSERT INTO public.directus_migrations VALUES ('20210626A', 'Change Filesize Bigint', '2027-01-02 04:38:47.854075+00');
INSERT INTO public.directus_migrations VALUES ('20210716A', 'Add Conditions to Fields', '2027-01-02 04:38:47.855326+00');
INSERT INTO public.directus_migrations VALUES ('20210721A', 'Add Default Folder', '2027-01-02 04:38:47.858113+00');
INSERT INTO public.directus_migrations VALUES ('20210802A', 'Replace Groups', '2027-01-02 04:38:47.86094+00');
INSERT INTO public.directus_migrations VALUES ('20210803A', 'Add Required to Fields', '2027-01-02 04:38:47.862292+00');
INSERT INTO public.directus_migrations VALUES ('20210805A', 'Update Groups', '2027-01-02 04:38:47.864451+00');
INSERT INTO public.directus_migrations VALUES ('20210805B', 'Change Image Metadata Structure', '2027-01-02 04:38:47.866817+00');
INSERT INTO public.directus_migrations VALUES ('20210811A', 'Add Geometry Config', '2027-01-02 04:38:47.868244+00');
INSERT INTO public.directus_migrations VALUES ('20210831A', 'Remove Limit Column', '2027-01-02 04:38:47.869554+00');
INSERT INTO public.directus_migrations VALUES ('20210903A', 'Add Auth Provider', '2027-01-02 04:38:47.874648+00');
INSERT INTO public.directus_migrations VALUES ('20210907A', 'Webhooks Collections Not Null', '2027-01-02 04:38:47.880902+00');
INSERT INTO public.directus_migrations VALUES ('20210910A', 'Move Module Setup', '2027-01-02 04:38:47.882735+00');
INSERT INTO public.directus_migrations VALUES ('20210920A', 'Webhooks URL Not Null', '2027-01-02 04:38:47.885989+00');
INSERT INTO public.directus_migrations VALUES ('20210924A', 'Add Collection Organization', '2027-01-02 04:38:47.888385+00');
INSERT INTO public.directus_migrations VALUES ('20210927A', 'Replace Fields Group', '2027-01-02 04:38:47.892325+00');
INSERT INTO public.directus_migrations VALUES ('20210927B', 'Replace M2M Interface', '2027-01-02 04:38:47.893628+00');
INSERT INTO public.directus_migrations VALUES ('20210929A', 'Rename Login Action', '2027-01-02 04:38:47.894874+00');
INSERT INTO public.directus_migrations VALUES ('20211007A', 'Update Presets', '2027-01-02 04:38:47.89783+00');
INSERT INTO public.directus_migrations VALUES ('20211009A', 'Add Auth Data', '2027-01-02 04:38:47.899128+00');
INSERT INTO public.directus_migrations VALUES ('20211016A', 'Add Webhook Headers', '2027-01-02 04:38:47.900515+00');
INSERT INTO public.directus_migrations VALUES ('20211103A', 'Set Unique to User Token', '2027-01-02 04:38:47.904028+00');
INSERT INTO public.directus_migrations VALUES ('20211103B', 'Update Special Geometry', '2027-01-02 04:38:47.905621+00');
INSERT INTO public.directus_migrations VALUES ('20211104A', 'Remove Collections Listing', '2027-01-02 04:38:47.907035+00');
INSERT INTO public.directus_migrations VALUES ('20211118A', 'Add Notifications', '2027-01-02 04:38:47.912265+00');
INSERT INTO public.directus_migrations VALUES ('20211211A', 'Add Shares', '2027-01-02 04:38:47.917891+00');
INSERT INTO public.directus_migrations VALUES ('20211230A', 'Add Project Descriptor', '2027-01-02 04:38:47.919106+00');
INSERT INTO public.directus_migrations VALUES ('20220303A', 'Remove Default Project Color', '2027-01-02 04:38:47.923303+00');
INSERT INTO public.directus_migrations VALUES ('20220308A', 'Add Bookmark Icon and Color', '2027-01-02 04:38:47.924757+00');
INSERT INTO public.directus_migrations VALUES ('20220314A', 'Add Translation Strings', '2027-01-02 04:38:47.925941+00');
INSERT INTO public.directus_migrations VALUES ('20220322A', 'Rename Field Typecast Flags', '2027-01-02 04:38:47.928496+00');
INSERT INTO public.directus_migrations VALUES ('20220323A', 'Add Field Validation', '2027-01-02 04:38:47.929793+00');
INSERT INTO public.directus_migrations VALUES ('20220325A', 'Fix Typecast Flags', '2027-01-02 04:38:47.931939+00');
INSERT INTO public.directus_migrations VALUES ('20220325B', 'Add Default Language', '2027-01-02 04:38:47.934802+00');
INSERT INTO public.directus_migrations VALUES ('20220402A', 'Remove Default Value Panel Icon', '2027-01-02 04:38:47.937132+00');
INSERT INTO public.directus_migrations VALUES ('20220429A', 'Add Flows', '2027-01-02 04:38:47.946128+00');
INSERT INTO public.directus_migrations VALUES ('20220429B', 'Add Color to Insights Icon', '2027-01-02 04:38:47.947427+00');
INSERT INTO public.directus_migrations VALUES ('20220429C', 'Drop Non Null From IP of Activity', '2027-01-02 04:38:47.948385+00');
INSERT INTO public.directus_migrations VALUES ('20220429D', 'Drop Non Null From Sender of Notifications', '2027-01-02 04:38:47.949301+00');
INSERT INTO public.directus_migrations VALUES ('20220614A', 'Rename Hook Trigger to Event', '2027-01-02 04:38:47.950298+00');
INSERT INTO public.directus_migrations VALUES ('20220801A', 'Update Notifications Timestamp Column', '2027-01-02 04:38:47.952544+00');
INSERT INTO public.directus_migrations VALUES ('20220802A', 'Add Custom Aspect Ratios', '2027-01-02 04:38:47.953625+00');
INSERT INTO public.directus_migrations VALUES ('20220826A', 'Add Origin to Accountability', '2027-01-02 04:38:47.954927+00');
INSERT INTO public.directus_migrations VALUES ('20230401A', 'Update Material Icons', '2027-01-02 04:38:47.957712+00');
INSERT INTO public.directus_notifications VALUES (1, '2027-01-02 04:38:49.633+00', 'inbox', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', 'You were mentioned in articles', '
Hello Bob Stone,
Zelda Quillfeather has mentioned you in a comment:
> <em>Bob Stone</em> ring me on +1-202-555-0142
<a href="https://cms.example.test/admin/content/articles/2">Click here to view.</a>
', 'articles', '2');
INSERT INTO public.directus_notifications VALUES (2, '2027-01-02 04:38:49.66+00', 'inbox', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', 'You were mentioned in articles', '
Hello Zelda Quillfeather,
Bob Stone has mentioned you in a comment:
> <em>Zelda Quillfeather</em> is March too late?
<a href="https://cms.example.test/admin/content/articles/1">Click here to view.</a>
', 'articles', '1');
INSERT INTO public.directus_notifications VALUES (3, '2027-01-02 04:38:49.671+00', 'inbox', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', 'You were mentioned in articles', '
Hello Bob Stone,
Carol Moss has mentioned you in a comment:
> <em>Bob Stone</em> a fine piece
<a href="https://cms.example.test/admin/content/articles/2">Click here to view.</a>
', 'articles', '2');
INSERT INTO public.directus_operations VALUES ('168888c8-91ef-46d3-9796-99c6cf9f263b', NULL, 'mail_editors', 'mail', 19, 1, '{"to":["zelda.quillfeather@example.test","bob.stone@example.test"],"subject":"A new article"}', NULL, NULL, '85e3d037-5e7e-4f52-912d-bfc7ec581da3', '2027-01-02 04:38:49.756+00', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb');
INSERT INTO public.directus_operations VALUES ('71f0724b-0bc5-49a0-bcd1-96a6c5880c3d', NULL, 'notify_editors', 'notification', 19, 1, '{"recipient":["7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa","7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb"],"subject":"A new article"}', '168888c8-91ef-46d3-9796-99c6cf9f263b', NULL, '85e3d037-5e7e-4f52-912d-bfc7ec581da3', '2027-01-02 04:38:49.76+00', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa');
INSERT INTO public.directus_panels VALUES ('3b0e4f6b-a386-47ff-84cc-7caa6d3bf227', '78724bd7-3907-4e30-98e2-6541f20e3af9', 'Articles', NULL, NULL, false, NULL, 'metric', 1, 1, 8, 6, NULL, '2027-01-02 04:38:49.742+00', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa');
INSERT INTO public.directus_panels VALUES ('9238cfb1-e3ea-4164-8a3c-57ae05da6288', '78724bd7-3907-4e30-98e2-6541f20e3af9', 'Subscribers', NULL, NULL, false, NULL, 'metric', 9, 1, 8, 6, NULL, '2027-01-02 04:38:49.748+00', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb');
INSERT INTO public.directus_permissions VALUES (1, 'b9a87aa8-067b-4c11-9c40-cff96c62f1e4', 'articles', 'read', NULL, NULL, NULL, '*');
INSERT INTO public.directus_presets VALUES (1, 'My drafts', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', NULL, 'articles', NULL, 'tabular', NULL, NULL, NULL, '{"user_created":{"_eq":"7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa"}}', 'bookmark', NULL);
INSERT INTO public.directus_presets VALUES (2, 'My drafts', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', NULL, 'articles', NULL, 'tabular', NULL, NULL, NULL, '{"user_created":{"_eq":"7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb"}}', 'bookmark', NULL);
INSERT INTO public.directus_presets VALUES (3, NULL, NULL, 'b9a87aa8-067b-4c11-9c40-cff96c62f1e4', 'articles', NULL, 'cards', NULL, NULL, NULL, NULL, 'bookmark', NULL);
INSERT INTO public.directus_relations VALUES (1, 'articles', 'user_created', 'directus_users', NULL, NULL, NULL, NULL, NULL, 'nullify');
INSERT INTO public.directus_relations VALUES (2, 'articles', 'user_updated', 'directus_users', NULL, NULL, NULL, NULL, NULL, 'nullify');
INSERT INTO public.directus_relations VALUES (3, 'articles', 'cover', 'directus_files', NULL, NULL, NULL, NULL, NULL, 'nullify');
INSERT INTO public.directus_relations VALUES (4, 'articles', 'reviewer', 'directus_users', NULL, NULL, NULL, NULL, NULL, 'nullify');
INSERT INTO public.directus_relations VALUES (5, 'subscribers', 'user_created', 'directus_users', NULL, NULL, NULL, NULL, NULL, 'nullify');
INSERT INTO public.directus_relations VALUES (6, 'subscribers', 'user_updated', 'directus_users', NULL, NULL, NULL, NULL, NULL, 'nullify');
INSERT INTO public.directus_revisions VALUES (1, 1, 'directus_fields', '1', '{"collection":"directus_users","field":"phone"}', '{"collection":"directus_users","field":"phone"}', NULL);
INSERT INTO public.directus_revisions VALUES (2, 2, 'directus_users', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '{"id":"7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa","first_name":"Zelda","last_name":"Quillfeather","email":"zq.alt@example.test","password":"**********","role":"b7b9378f-bdea-4016-8851-e3c3627008ed"}', '{"id":"7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa","first_name":"Zelda","last_name":"Quillfeather","email":"zq.alt@example.test","password":"**********","role":"b7b9378f-bdea-4016-8851-e3c3627008ed"}', NULL);
INSERT INTO public.directus_revisions VALUES (3, 3, 'directus_users', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '{"id":"7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb","first_name":"Bob","last_name":"Stone","email":"bob.stone@example.test","password":"**********","role":"b7b9378f-bdea-4016-8851-e3c3627008ed"}', '{"id":"7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb","first_name":"Bob","last_name":"Stone","email":"bob.stone@example.test","password":"**********","role":"b7b9378f-bdea-4016-8851-e3c3627008ed"}', NULL);
INSERT INTO public.directus_revisions VALUES (4, 4, 'directus_fields', '2', '{"special":["user-created"],"readonly":true,"field":"user_created","collection":"articles"}', '{"special":["user-created"],"readonly":true,"field":"user_created","collection":"articles"}', NULL);
INSERT INTO public.directus_revisions VALUES (5, 5, 'directus_fields', '3', '{"special":["date-created"],"readonly":true,"field":"date_created","collection":"articles"}', '{"special":["date-created"],"readonly":true,"field":"date_created","collection":"articles"}', NULL);
INSERT INTO public.directus_revisions VALUES (6, 6, 'directus_fields', '4', '{"special":["user-updated"],"readonly":true,"field":"user_updated","collection":"articles"}', '{"special":["user-updated"],"readonly":true,"field":"user_updated","collection":"articles"}', NULL);
INSERT INTO public.directus_revisions VALUES (7, 7, 'directus_fields', '5', '{"special":["date-updated"],"readonly":true,"field":"date_updated","collection":"articles"}', '{"special":["date-updated"],"readonly":true,"field":"date_updated","collection":"articles"}', NULL);
INSERT INTO public.directus_revisions VALUES (8, 8, 'directus_fields', '6', '{"field":"title","collection":"articles"}', '{"field":"title","collection":"articles"}', NULL);
INSERT INTO public.directus_revisions VALUES (9, 9, 'directus_fields', '7', '{"field":"status","collection":"articles"}', '{"field":"status","collection":"articles"}', NULL);
INSERT INTO public.directus_revisions VALUES (10, 10, 'directus_fields', '8', '{"field":"body","collection":"articles"}', '{"field":"body","collection":"articles"}', NULL);
INSERT INTO public.directus_revisions VALUES (11, 11, 'directus_fields', '9', '{"field":"cover","collection":"articles"}', '{"field":"cover","collection":"articles"}', NULL);
INSERT INTO public.directus_revisions VALUES (12, 12, 'directus_fields', '10', '{"field":"reviewer","collection":"articles"}', '{"field":"reviewer","collection":"articles"}', NULL);
INSERT INTO public.directus_revisions VALUES (13, 13, 'directus_collections', 'articles', '{"collection":"articles"}', '{"collection":"articles"}', NULL);
INSERT INTO public.directus_revisions VALUES (14, 14, 'directus_fields', '11', '{"special":["user-created"],"readonly":true,"field":"user_created","collection":"subscribers"}', '{"special":["user-created"],"readonly":true,"field":"user_created","collection":"subscribers"}', NULL);
INSERT INTO public.directus_revisions VALUES (15, 15, 'directus_fields', '12', '{"special":["date-created"],"readonly":true,"field":"date_created","collection":"subscribers"}', '{"special":["date-created"],"readonly":true,"field":"date_created","collection":"subscribers"}', NULL);
INSERT INTO public.directus_revisions VALUES (16, 16, 'directus_fields', '13', '{"special":["user-updated"],"readonly":true,"field":"user_updated","collection":"subscribers"}', '{"special":["user-updated"],"readonly":true,"field":"user_updated","collection":"subscribers"}', NULL);
INSERT INTO public.directus_revisions VALUES (17, 17, 'directus_fields', '14', '{"special":["date-updated"],"readonly":true,"field":"date_updated","collection":"subscribers"}', '{"special":["date-updated"],"readonly":true,"field":"date_updated","collection":"subscribers"}', NULL);
INSERT INTO public.directus_revisions VALUES (18, 18, 'directus_fields', '15', '{"field":"email","collection":"subscribers"}', '{"field":"email","collection":"subscribers"}', NULL);
INSERT INTO public.directus_revisions VALUES (19, 19, 'directus_fields', '16', '{"field":"name","collection":"subscribers"}', '{"field":"name","collection":"subscribers"}', NULL);
INSERT INTO public.directus_revisions VALUES (20, 20, 'directus_collections', 'subscribers', '{"collection":"subscribers"}', '{"collection":"subscribers"}', NULL);
INSERT INTO public.directus_revisions VALUES (21, 21, 'directus_files', 'a95c8dbe-8ab1-4c4a-a4c0-a7db2a4ded24', '{"storage":"local","type":"image/svg+xml","title":"Zelda Quillfeather","filename_download":"quillfeather-portrait.svg"}', '{"storage":"local","type":"image/svg+xml","title":"Zelda Quillfeather","filename_download":"quillfeather-portrait.svg"}', NULL);
INSERT INTO public.directus_revisions VALUES (22, 22, 'directus_users', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '{"id":"7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa","first_name":"Zelda","last_name":"Quillfeather","email":"zelda.quillfeather@example.test","password":"**********","location":"14 Larkspur Row, Fenwick","title":null,"description":"Zelda Quillfeather writes about gardens and boats.","tags":null,"avatar":"a95c8dbe-8ab1-4c4a-a4c0-a7db2a4ded24","language":null,"theme":"auto","tfa_secret":null,"status":"active","role":"b7b9378f-bdea-4016-8851-e3c3627008ed","token":"**********","last_access":null,"last_page":null,"provider":"default","external_identifier":null,"auth_data":null,"email_notifications":true,"phone":"+1-202-555-0142"}', '{"email":"zelda.quillfeather@example.test","location":"14 Larkspur Row, Fenwick","description":"Zelda Quillfeather writes about gardens and boats.","avatar":"a95c8dbe-8ab1-4c4a-a4c0-a7db2a4ded24","token":"**********","phone":"+1-202-555-0142"}', NULL);
INSERT INTO public.directus_revisions VALUES (23, 24, 'subscribers', '1', '{"email":"zelda.quillfeather@example.test","name":"Zelda Quillfeather"}', '{"email":"zelda.quillfeather@example.test","name":"Zelda Quillfeather"}', NULL);
INSERT INTO public.directus_revisions VALUES (24, 25, 'directus_files', '1cf1281e-484b-478e-8b04-e4ecdb6c9f3b', '{"storage":"local","type":"image/svg+xml","title":"Bob Stone","filename_download":"stone-portrait.svg"}', '{"storage":"local","type":"image/svg+xml","title":"Bob Stone","filename_download":"stone-portrait.svg"}', NULL);
INSERT INTO public.directus_revisions VALUES (25, 26, 'directus_users', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '{"id":"7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb","first_name":"Bob","last_name":"Stone","email":"bob.stone@example.test","password":"**********","location":"3 Quarry Lane, Ashby","title":null,"description":"Bob Stone writes about gardens and boats.","tags":null,"avatar":"1cf1281e-484b-478e-8b04-e4ecdb6c9f3b","language":null,"theme":"auto","tfa_secret":null,"status":"active","role":"b7b9378f-bdea-4016-8851-e3c3627008ed","token":"**********","last_access":null,"last_page":null,"provider":"default","external_identifier":null,"auth_data":null,"email_notifications":true,"phone":"+1-202-555-0177"}', '{"email":"bob.stone@example.test","location":"3 Quarry Lane, Ashby","description":"Bob Stone writes about gardens and boats.","avatar":"1cf1281e-484b-478e-8b04-e4ecdb6c9f3b","token":"**********","phone":"+1-202-555-0177"}', NULL);
INSERT INTO public.directus_revisions VALUES (26, 28, 'subscribers', '2', '{"email":"bob.stone@example.test","name":"Bob Stone"}', '{"email":"bob.stone@example.test","name":"Bob Stone"}', NULL);
INSERT INTO public.directus_revisions VALUES (27, 29, 'directus_files', '0efa2e24-b891-476c-a431-ebfb3aaa1653', '{"storage":"local","type":"image/svg+xml","title":"The harbour","filename_download":"harbour.svg"}', '{"storage":"local","type":"image/svg+xml","title":"The harbour","filename_download":"harbour.svg"}', NULL);
INSERT INTO public.directus_revisions VALUES (28, 30, 'articles', '1', '{"title":"Pruning roses","status":"published","body":"Cut above a bud.","reviewer":"7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb"}', '{"title":"Pruning roses","status":"published","body":"Cut above a bud.","reviewer":"7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb"}', NULL);
INSERT INTO public.directus_revisions VALUES (29, 31, 'articles', '1', '{"id":1,"user_created":"7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa","date_created":"2027-01-02T04:38:49.611Z","user_updated":"7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb","date_updated":"2027-01-02T04:38:49.614Z","title":"Pruning roses","status":"published","body":"Cut above a bud that faces outward.","cover":null,"reviewer":"7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb"}', '{"body":"Cut above a bud that faces outward.","user_updated":"7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb","date_updated":"2027-01-02T04:38:49.614Z"}', NULL);
INSERT INTO public.directus_revisions VALUES (30, 32, 'articles', '2', '{"title":"Painting boats","status":"draft","body":"Sand the hull first.","cover":"0efa2e24-b891-476c-a431-ebfb3aaa1653","reviewer":"7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa"}', '{"title":"Painting boats","status":"draft","body":"Sand the hull first.","cover":"0efa2e24-b891-476c-a431-ebfb3aaa1653","reviewer":"7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa"}', NULL);
INSERT INTO public.directus_revisions VALUES (31, 33, 'articles', '2', '{"id":2,"user_created":"7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb","date_created":"2027-01-02T04:38:49.620Z","user_updated":"7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa","date_updated":"2027-01-02T04:38:49.623Z","title":"Painting boats","status":"published","body":"Sand the hull first.","cover":"0efa2e24-b891-476c-a431-ebfb3aaa1653","reviewer":"7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa"}', '{"status":"published","user_updated":"7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa","date_updated":"2027-01-02T04:38:49.623Z"}', NULL);
INSERT INTO public.directus_revisions VALUES (32, 37, 'directus_shares', 'ad9238da-6094-4e1d-a637-217c4a1c84f2', '{"name":"Preview","collection":"articles","item":"1","role":"b7b9378f-bdea-4016-8851-e3c3627008ed"}', '{"name":"Preview","collection":"articles","item":"1","role":"b7b9378f-bdea-4016-8851-e3c3627008ed"}', NULL);
INSERT INTO public.directus_revisions VALUES (33, 38, 'directus_shares', '9189b763-2ddb-4185-85db-e0321eb60db3', '{"name":"Preview","collection":"articles","item":"2","role":"b7b9378f-bdea-4016-8851-e3c3627008ed"}', '{"name":"Preview","collection":"articles","item":"2","role":"b7b9378f-bdea-4016-8851-e3c3627008ed"}', NULL);
INSERT INTO public.directus_revisions VALUES (34, 39, 'directus_files', 'a7c3103d-0c98-45a6-8863-aeb3d7c9c6b0', '{"storage":"local","type":"image/svg+xml","title":"Logo","filename_download":"logo.svg"}', '{"storage":"local","type":"image/svg+xml","title":"Logo","filename_download":"logo.svg"}', NULL);
INSERT INTO public.directus_revisions VALUES (35, 40, 'directus_settings', '1', '{"project_name":"Harbour News","project_logo":"a7c3103d-0c98-45a6-8863-aeb3d7c9c6b0"}', '{"project_name":"Harbour News","project_logo":"a7c3103d-0c98-45a6-8863-aeb3d7c9c6b0"}', NULL);
INSERT INTO public.directus_revisions VALUES (36, 41, 'directus_roles', 'b9a87aa8-067b-4c11-9c40-cff96c62f1e4', '{"name":"Editor"}', '{"name":"Editor"}', NULL);
INSERT INTO public.directus_revisions VALUES (37, 42, 'directus_permissions', '1', '{"role":"b9a87aa8-067b-4c11-9c40-cff96c62f1e4","collection":"articles","action":"read","fields":["*"]}', '{"role":"b9a87aa8-067b-4c11-9c40-cff96c62f1e4","collection":"articles","action":"read","fields":["*"]}', NULL);
INSERT INTO public.directus_revisions VALUES (38, 43, 'directus_dashboards', '78724bd7-3907-4e30-98e2-6541f20e3af9', '{"name":"Newsroom"}', '{"name":"Newsroom"}', NULL);
INSERT INTO public.directus_revisions VALUES (39, 44, 'directus_panels', '3b0e4f6b-a386-47ff-84cc-7caa6d3bf227', '{"dashboard":"78724bd7-3907-4e30-98e2-6541f20e3af9","name":"Articles","type":"metric","position_x":1,"position_y":1,"width":8,"height":6}', '{"dashboard":"78724bd7-3907-4e30-98e2-6541f20e3af9","name":"Articles","type":"metric","position_x":1,"position_y":1,"width":8,"height":6}', NULL);
INSERT INTO public.directus_revisions VALUES (40, 45, 'directus_panels', '9238cfb1-e3ea-4164-8a3c-57ae05da6288', '{"dashboard":"78724bd7-3907-4e30-98e2-6541f20e3af9","name":"Subscribers","type":"metric","position_x":9,"position_y":1,"width":8,"height":6}', '{"dashboard":"78724bd7-3907-4e30-98e2-6541f20e3af9","name":"Subscribers","type":"metric","position_x":9,"position_y":1,"width":8,"height":6}', NULL);
INSERT INTO public.directus_revisions VALUES (41, 46, 'directus_flows', '85e3d037-5e7e-4f52-912d-bfc7ec581da3', '{"name":"Announce articles","status":"inactive","trigger":"event","options":{"type":"action","scope":["items.create"],"collections":["articles"]}}', '{"name":"Announce articles","status":"inactive","trigger":"event","options":{"type":"action","scope":["items.create"],"collections":["articles"]}}', NULL);
INSERT INTO public.directus_revisions VALUES (42, 47, 'directus_operations', '168888c8-91ef-46d3-9796-99c6cf9f263b', '{"flow":"85e3d037-5e7e-4f52-912d-bfc7ec581da3","position_x":19,"position_y":1,"key":"mail_editors","type":"mail","options":{"to":["zelda.quillfeather@example.test","bob.stone@example.test"],"subject":"A new article"}}', '{"flow":"85e3d037-5e7e-4f52-912d-bfc7ec581da3","position_x":19,"position_y":1,"key":"mail_editors","type":"mail","options":{"to":["zelda.quillfeather@example.test","bob.stone@example.test"],"subject":"A new article"}}', NULL);
INSERT INTO public.directus_revisions VALUES (43, 48, 'directus_operations', '71f0724b-0bc5-49a0-bcd1-96a6c5880c3d', '{"flow":"85e3d037-5e7e-4f52-912d-bfc7ec581da3","position_x":19,"position_y":1,"key":"notify_editors","type":"notification","options":{"recipient":["7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa","7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb"],"subject":"A new article"},"resolve":"168888c8-91ef-46d3-9796-99c6cf9f263b"}', '{"flow":"85e3d037-5e7e-4f52-912d-bfc7ec581da3","position_x":19,"position_y":1,"key":"notify_editors","type":"notification","options":{"recipient":["7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa","7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb"],"subject":"A new article"},"resolve":"168888c8-91ef-46d3-9796-99c6cf9f263b"}', NULL);
INSERT INTO public.directus_revisions VALUES (44, 49, 'directus_flows', '85e3d037-5e7e-4f52-912d-bfc7ec581da3', '{"id":"85e3d037-5e7e-4f52-912d-bfc7ec581da3","name":"Announce articles","icon":null,"color":null,"description":null,"status":"inactive","trigger":"event","accountability":"all","options":{"type":"action","scope":["items.create"],"collections":["articles"]},"operation":"71f0724b-0bc5-49a0-bcd1-96a6c5880c3d","date_created":"2027-01-02T04:38:49.752Z","user_created":"7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa","operations":["168888c8-91ef-46d3-9796-99c6cf9f263b","71f0724b-0bc5-49a0-bcd1-96a6c5880c3d"]}', '{"operation":"71f0724b-0bc5-49a0-bcd1-96a6c5880c3d"}', NULL);
INSERT INTO public.directus_roles VALUES ('b7b9378f-bdea-4016-8851-e3c3627008ed', 'Administrator', 'supervised_user_circle', NULL, NULL, false, true, true);
INSERT INTO public.directus_roles VALUES ('b9a87aa8-067b-4c11-9c40-cff96c62f1e4', 'Editor', 'supervised_user_circle', NULL, NULL, false, false, true);
INSERT INTO public.directus_sessions VALUES ('tC5HlgGmYirsdl2OwTI0MDKKGR-p94XC7S1S_rHCJHBxCE0_7Drv53ochxOzkFU1', '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-09 04:38:48.695+00', '192.0.2.142', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', NULL, NULL);
INSERT INTO public.directus_sessions VALUES ('J6TMRGTzOuH8gCTbBVqGHRTuHGMQf88rsqMWNx0QPe4NgkHbEiokpWOMoiE4VnGU', '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-09 04:38:49.223+00', '192.0.2.77', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', NULL, NULL);
INSERT INTO public.directus_sessions VALUES ('8C1k_fGsnk4h94ZuIPqm9JH7ko3OxQ_UzQH1rxgV8XrvRcfrSMm6gBE2jvnpzu0Y', NULL, '2027-01-09 04:38:49.686+00', '192.0.2.200', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', 'ad9238da-6094-4e1d-a637-217c4a1c84f2', NULL);
INSERT INTO public.directus_sessions VALUES ('Y6qZRPwI9IIlAv5N0eSEWocDMWTTk3g0tDIpHlZm6Em9vAJHqh5tPeg2EdehVSKw', NULL, '2027-01-09 04:38:49.694+00', '192.0.2.200', 'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0', '9189b763-2ddb-4185-85db-e0321eb60db3', NULL);
INSERT INTO public.directus_settings VALUES (1, 'Harbour News', NULL, NULL, 'a7c3103d-0c98-45a6-8863-aeb3d7c9c6b0', NULL, NULL, NULL, 25, NULL, 'all', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'en-US', NULL);
INSERT INTO public.directus_shares VALUES ('ad9238da-6094-4e1d-a637-217c4a1c84f2', 'Preview', 'articles', '1', 'b7b9378f-bdea-4016-8851-e3c3627008ed', NULL, '7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', '2027-01-02 04:38:49.679+00', NULL, NULL, 1, NULL);
INSERT INTO public.directus_shares VALUES ('9189b763-2ddb-4185-85db-e0321eb60db3', 'Preview', 'articles', '2', 'b7b9378f-bdea-4016-8851-e3c3627008ed', NULL, '7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', '2027-01-02 04:38:49.687+00', NULL, NULL, 1, NULL);
INSERT INTO public.directus_users VALUES ('7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', 'Carol', 'Moss', 'carol.moss@example.test', '$argon2id$v=19$m=65536,t=3,p=4$99aqA8mjBR5+xfhbS6Pe2g$Esh1TU2DRJdBu6c3GbPe9/nhxbk2WRwuSMDLpw+Wx/4', NULL, NULL, NULL, NULL, NULL, NULL, 'auto', NULL, 'active', 'b7b9378f-bdea-4016-8851-e3c3627008ed', NULL, NULL, NULL, 'default', NULL, NULL, true, NULL);
INSERT INTO public.directus_users VALUES ('7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa', 'Zelda', 'Quillfeather', 'zelda.quillfeather@example.test', '$argon2id$v=19$m=65536,t=3,p=4$gApbYZKkgNAmM4EDvOvD7Q$zsVkfN/tHLlGyH+z+gv+pfON9lz9ZXGy2lKRRG0ZHmM', '14 Larkspur Row, Fenwick', NULL, 'Zelda Quillfeather writes about gardens and boats.', NULL, 'a95c8dbe-8ab1-4c4a-a4c0-a7db2a4ded24', NULL, 'auto', NULL, 'active', 'b7b9378f-bdea-4016-8851-e3c3627008ed', 'static-token-of-quillfeather', '2027-01-02 04:38:48.701+00', NULL, 'default', NULL, NULL, true, '+1-202-555-0142');
INSERT INTO public.directus_users VALUES ('7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb', 'Bob', 'Stone', 'bob.stone@example.test', '$argon2id$v=19$m=65536,t=3,p=4$PXgJ+JMukxJUpqMWn4HhSw$y8s2+ld7DxwyAB6vs24+BWH5p+5BH8EincFMZQs0amY', '3 Quarry Lane, Ashby', NULL, 'Bob Stone writes about gardens and boats.', NULL, '1cf1281e-484b-478e-8b04-e4ecdb6c9f3b', NULL, 'auto', NULL, 'active', 'b7b9378f-bdea-4016-8851-e3c3627008ed', 'static-token-of-stone', '2027-01-02 04:38:49.228+00', NULL, 'default', NULL, NULL, true, '+1-202-555-0177');
INSERT INTO public.subscribers VALUES (1, '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:49.064+00', NULL, NULL, 'zelda.quillfeather@example.test', 'Zelda Quillfeather');
INSERT INTO public.subscribers VALUES (2, '7341c3e6-7d02-4f3b-a185-4eb029f3d7cc', '2027-01-02 04:38:49.602+00', NULL, NULL, 'bob.stone@example.test', 'Bob Stone');
SELECT pg_catalog.setval('public.articles_id_seq', 2, true);
SELECT pg_catalog.setval('public.directus_activity_id_seq', 49, true);
SELECT pg_catalog.setval('public.directus_fields_id_seq', 16, true);
SELECT pg_catalog.setval('public.directus_notifications_id_seq', 3, true);
SELECT pg_catalog.setval('public.directus_permissions_id_seq', 1, true);
SELECT pg_catalog.setval('public.directus_presets_id_seq', 3, true);
SELECT pg_catalog.setval('public.directus_relations_id_seq', 6, true);
SELECT pg_catalog.setval('public.directus_revisions_id_seq', 44, true);
SELECT pg_catalog.setval('public.directus_settings_id_seq', 1, true);
SELECT pg_catalog.setval('public.directus_webhooks_id_seq', 1, false);
SELECT pg_catalog.setval('public.subscribers_id_seq', 2, true);
ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_activity
    ADD CONSTRAINT directus_activity_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_collections
    ADD CONSTRAINT directus_collections_pkey PRIMARY KEY (collection);
ALTER TABLE ONLY public.directus_dashboards
    ADD CONSTRAINT directus_dashboards_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_fields
    ADD CONSTRAINT directus_fields_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_files
    ADD CONSTRAINT directus_files_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_flows
    ADD CONSTRAINT directus_flows_operation_unique UNIQUE (operation);
ALTER TABLE ONLY public.directus_flows
    ADD CONSTRAINT directus_flows_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_folders
    ADD CONSTRAINT directus_folders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_migrations
    ADD CONSTRAINT directus_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.directus_notifications
    ADD CONSTRAINT directus_notifications_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_operations
    ADD CONSTRAINT directus_operations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_operations
    ADD CONSTRAINT directus_operations_reject_unique UNIQUE (reject);
ALTER TABLE ONLY public.directus_operations
    ADD CONSTRAINT directus_operations_resolve_unique UNIQUE (resolve);
ALTER TABLE ONLY public.directus_panels
    ADD CONSTRAINT directus_panels_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_permissions
    ADD CONSTRAINT directus_permissions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_presets
    ADD CONSTRAINT directus_presets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_relations
    ADD CONSTRAINT directus_relations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_revisions
    ADD CONSTRAINT directus_revisions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_roles
    ADD CONSTRAINT directus_roles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_sessions
    ADD CONSTRAINT directus_sessions_pkey PRIMARY KEY (token);
ALTER TABLE ONLY public.directus_settings
    ADD CONSTRAINT directus_settings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_shares
    ADD CONSTRAINT directus_shares_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_users
    ADD CONSTRAINT directus_users_email_unique UNIQUE (email);
ALTER TABLE ONLY public.directus_users
    ADD CONSTRAINT directus_users_external_identifier_unique UNIQUE (external_identifier);
ALTER TABLE ONLY public.directus_users
    ADD CONSTRAINT directus_users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directus_users
    ADD CONSTRAINT directus_users_token_unique UNIQUE (token);
ALTER TABLE ONLY public.directus_webhooks
    ADD CONSTRAINT directus_webhooks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.subscribers
    ADD CONSTRAINT subscribers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_cover_foreign FOREIGN KEY (cover) REFERENCES public.directus_files(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_reviewer_foreign FOREIGN KEY (reviewer) REFERENCES public.directus_users(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_user_created_foreign FOREIGN KEY (user_created) REFERENCES public.directus_users(id);
ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_user_updated_foreign FOREIGN KEY (user_updated) REFERENCES public.directus_users(id);
ALTER TABLE ONLY public.directus_collections
    ADD CONSTRAINT directus_collections_group_foreign FOREIGN KEY ("group") REFERENCES public.directus_collections(collection);
ALTER TABLE ONLY public.directus_dashboards
    ADD CONSTRAINT directus_dashboards_user_created_foreign FOREIGN KEY (user_created) REFERENCES public.directus_users(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.directus_files
    ADD CONSTRAINT directus_files_folder_foreign FOREIGN KEY (folder) REFERENCES public.directus_folders(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.directus_files
    ADD CONSTRAINT directus_files_modified_by_foreign FOREIGN KEY (modified_by) REFERENCES public.directus_users(id);
ALTER TABLE ONLY public.directus_files
    ADD CONSTRAINT directus_files_uploaded_by_foreign FOREIGN KEY (uploaded_by) REFERENCES public.directus_users(id);
ALTER TABLE ONLY public.directus_flows
    ADD CONSTRAINT directus_flows_user_created_foreign FOREIGN KEY (user_created) REFERENCES public.directus_users(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.directus_folders
    ADD CONSTRAINT directus_folders_parent_foreign FOREIGN KEY (parent) REFERENCES public.directus_folders(id);
ALTER TABLE ONLY public.directus_notifications
    ADD CONSTRAINT directus_notifications_recipient_foreign FOREIGN KEY (recipient) REFERENCES public.directus_users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.directus_notifications
    ADD CONSTRAINT directus_notifications_sender_foreign FOREIGN KEY (sender) REFERENCES public.directus_users(id);
ALTER TABLE ONLY public.directus_operations
    ADD CONSTRAINT directus_operations_flow_foreign FOREIGN KEY (flow) REFERENCES public.directus_flows(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.directus_operations
    ADD CONSTRAINT directus_operations_reject_foreign FOREIGN KEY (reject) REFERENCES public.directus_operations(id);
ALTER TABLE ONLY public.directus_operations
    ADD CONSTRAINT directus_operations_resolve_foreign FOREIGN KEY (resolve) REFERENCES public.directus_operations(id);
ALTER TABLE ONLY public.directus_operations
    ADD CONSTRAINT directus_operations_user_created_foreign FOREIGN KEY (user_created) REFERENCES public.directus_users(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.directus_panels
    ADD CONSTRAINT directus_panels_dashboard_foreign FOREIGN KEY (dashboard) REFERENCES public.directus_dashboards(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.directus_panels
    ADD CONSTRAINT directus_panels_user_created_foreign FOREIGN KEY (user_created) REFERENCES public.directus_users(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.directus_permissions
    ADD CONSTRAINT directus_permissions_role_foreign FOREIGN KEY (role) REFERENCES public.directus_roles(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.directus_presets
    ADD CONSTRAINT directus_presets_role_foreign FOREIGN KEY (role) REFERENCES public.directus_roles(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.directus_presets
    ADD CONSTRAINT directus_presets_user_foreign FOREIGN KEY ("user") REFERENCES public.directus_users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.directus_revisions
    ADD CONSTRAINT directus_revisions_activity_foreign FOREIGN KEY (activity) REFERENCES public.directus_activity(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.directus_revisions
    ADD CONSTRAINT directus_revisions_parent_foreign FOREIGN KEY (parent) REFERENCES public.directus_revisions(id);
ALTER TABLE ONLY public.directus_sessions
    ADD CONSTRAINT directus_sessions_share_foreign FOREIGN KEY (share) REFERENCES public.directus_shares(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.directus_sessions
    ADD CONSTRAINT directus_sessions_user_foreign FOREIGN KEY ("user") REFERENCES public.directus_users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.directus_settings
    ADD CONSTRAINT directus_settings_project_logo_foreign FOREIGN KEY (project_logo) REFERENCES public.directus_files(id);
ALTER TABLE ONLY public.directus_settings
    ADD CONSTRAINT directus_settings_public_background_foreign FOREIGN KEY (public_background) REFERENCES public.directus_files(id);
ALTER TABLE ONLY public.directus_settings
    ADD CONSTRAINT directus_settings_public_foreground_foreign FOREIGN KEY (public_foreground) REFERENCES public.directus_files(id);
ALTER TABLE ONLY public.directus_settings
    ADD CONSTRAINT directus_settings_storage_default_folder_foreign FOREIGN KEY (storage_default_folder) REFERENCES public.directus_folders(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.directus_shares
    ADD CONSTRAINT directus_shares_collection_foreign FOREIGN KEY (collection) REFERENCES public.directus_collections(collection) ON DELETE CASCADE;
ALTER TABLE ONLY public.directus_shares
    ADD CONSTRAINT directus_shares_role_foreign FOREIGN KEY (role) REFERENCES public.directus_roles(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.directus_shares
    ADD CONSTRAINT directus_shares_user_created_foreign FOREIGN KEY (user_created) REFERENCES public.directus_users(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.directus_users
    ADD CONSTRAINT directus_users_role_foreign FOREIGN KEY (role) REFERENCES public.directus_roles(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.subscribers
    ADD CONSTRAINT subscribers_user_created_foreign FOREIGN KEY (user_created) REFERENCES public.directus_users(id);
ALTER TABLE ONLY public.subscribers
    ADD CONSTRAINT subscribers_user_updated_foreign FOREIGN KEY (user_updated) REFERENCES public.directus_users(id);
