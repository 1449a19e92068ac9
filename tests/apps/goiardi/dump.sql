CREATE SCHEMA goiardi;
CREATE EXTENSION IF NOT EXISTS ltree WITH SCHEMA goiardi;
CREATE EXTENSION IF NOT EXISTS pg_trgm WITH SCHEMA goiardi;
CREATE TYPE goiardi.log_action AS ENUM (
    'create',
    'delete',
    'modify'
);
CREATE TYPE goiardi.log_actor AS ENUM (
    'user',
    'client'
);
CREATE TYPE goiardi.report_status AS ENUM (
    'started',
    'success',
    'failure'
);
CREATE TYPE goiardi.shovey_output AS ENUM (
    'stdout',
    'stderr'
);
CREATE TYPE goiardi.status_node AS ENUM (
    'new',
    'up',
    'down'
);
CREATE FUNCTION goiardi.delete_search_collection(col text, m_organization_id integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
	sc_id bigint;
BEGIN
	SELECT id INTO sc_id FROM goiardi.search_collections WHERE name = col AND organization_id = m_organization_id;
	IF NOT FOUND THEN
		RAISE EXCEPTION 'The collection % does not exist!', col;
	END IF;
	DELETE FROM goiardi.search_items WHERE organization_id = m_organization_id AND search_collection_id = sc_id;
	DELETE FROM goiardi.search_collections WHERE organization_id = m_organization_id AND id = sc_id;
END;
$$;
CREATE FUNCTION goiardi.delete_search_item(col text, item text, m_organization_id integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
	sc_id bigint;
BEGIN
	SELECT id INTO sc_id FROM goiardi.search_collections WHERE name = col AND organization_id = m_organization_id;
	IF NOT FOUND THEN
		RAISE EXCEPTION 'The collection % does not exist!', col;
	END IF;
	DELETE FROM goiardi.search_items WHERE organization_id = m_organization_id AND search_collection_id = sc_id AND item_name = item;
END;
$$;
CREATE FUNCTION goiardi.insert_dbi(m_data_bag_name text, m_name text, m_orig_name text, m_dbag_id bigint, m_raw_data jsonb) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
	u BIGINT;
	dbi_id BIGINT;
BEGIN
	SELECT id INTO u FROM goiardi.data_bags WHERE id = m_dbag_id;
	IF NOT FOUND THEN
		RAISE EXCEPTION 'aiiiie! The data bag % was deleted from the db while we were doing something else', m_data_bag_name;
	END IF;
	INSERT INTO goiardi.data_bag_items (name, orig_name, data_bag_id, raw_data, created_at, updated_at) VALUES (m_name, m_orig_name, m_dbag_id, m_raw_data, NOW(), NOW()) RETURNING id INTO dbi_id;
	RETURN dbi_id;
END;
$$;
CREATE FUNCTION goiardi.insert_node_status(m_name text, m_status goiardi.status_node) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
	n BIGINT;
BEGIN
	SELECT id INTO n FROM goiardi.nodes WHERE name = m_name;
	IF NOT FOUND THEN
		RAISE EXCEPTION 'aiiie, the node % was deleted while we were doing something else trying to insert a status', m_name;
	END IF;
	INSERT INTO goiardi.node_statuses (node_id, status, updated_at) VALUES (n, m_status, NOW());
	RETURN;
END;
$$;
CREATE FUNCTION goiardi.merge_clients(m_name text, m_nodename text, m_validator boolean, m_admin boolean, m_public_key text, m_certificate text) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    u_id bigint;
    u_name text;
BEGIN
    SELECT id, name INTO u_id, u_name FROM goiardi.users WHERE name = m_name;
    IF FOUND THEN
        RAISE EXCEPTION 'a user with id % named % was found that would conflict with this client', u_id, u_name;
    END IF;
    LOOP
        -- first try to update the key
        UPDATE goiardi.clients SET name = m_name, nodename = m_nodename, validator = m_validator, admin = m_admin, public_key = m_public_key, certificate = m_certificate, updated_at = NOW() WHERE name = m_name;
        IF found THEN
            RETURN;
        END IF;
        -- not there, so try to insert the key
        -- if someone else inserts the same key concurrently,
        -- we could get a unique-key failure
        BEGIN
            INSERT INTO goiardi.clients (name, nodename, validator, admin, public_key, certificate, created_at, updated_at) VALUES (m_name, m_nodename, m_validator, m_admin, m_public_key, m_certificate, NOW(), NOW());
            RETURN;
        EXCEPTION WHEN unique_violation THEN
            -- Do nothing, and loop to try the UPDATE again.
        END;
    END LOOP;
END;
$$;
CREATE FUNCTION goiardi.merge_cookbook_versions(c_id bigint, is_frozen boolean, defb jsonb, libb jsonb, attb jsonb, recb jsonb, prob jsonb, resb jsonb, temb jsonb, roob jsonb, filb jsonb, metb jsonb, maj bigint, min bigint, patch bigint) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    cbv_id BIGINT;
BEGIN
    LOOP
        -- first try to update the key
        UPDATE goiardi.cookbook_versions SET frozen = is_frozen, metadata = metb, definitions = defb, libraries = libb, attributes = attb, recipes = recb, providers = prob, resources = resb, templates = temb, root_files = roob, files = filb, updated_at = NOW() WHERE cookbook_id = c_id AND major_ver = maj AND minor_ver = min AND patch_ver = patch RETURNING id INTO cbv_id;
        IF found THEN
            RETURN cbv_id;
        END IF;
        -- not there, so try to insert the key
        -- if someone else inserts the same key concurrently,
        -- we could get a unique-key failure
        BEGIN
            INSERT INTO goiardi.cookbook_versions (cookbook_id, major_ver, minor_ver, patch_ver, frozen, metadata, definitions, libraries, attributes, recipes, providers, resources, templates, root_files, files, created_at, updated_at) VALUES (c_id, maj, min, patch, is_frozen, metb, defb, libb, attb, recb, prob, resb, temb, roob, filb, NOW(), NOW()) RETURNING id INTO cbv_id;
            RETURN c_id;
        EXCEPTION WHEN unique_violation THEN
            -- Do nothing, and loop to try the UPDATE again.
        END;
    END LOOP;
END;
$$;
CREATE FUNCTION goiardi.merge_cookbooks(m_name text) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    c_id BIGINT;
BEGIN
    LOOP
        -- first try to update the key
        UPDATE goiardi.cookbooks SET name = m_name, updated_at = NOW() WHERE name = m_name RETURNING id INTO c_id;
        IF found THEN
            RETURN c_id;
        END IF;
        -- not there, so try to insert the key
        -- if someone else inserts the same key concurrently,
        -- we could get a unique-key failure
        BEGIN
            INSERT INTO goiardi.cookbooks (name, created_at, updated_at) VALUES (m_name, NOW(), NOW()) RETURNING id INTO c_id;
            RETURN c_id;
        EXCEPTION WHEN unique_violation THEN
            -- Do nothing, and loop to try the UPDATE again.
        END;
    END LOOP;
END;
$$;
CREATE FUNCTION goiardi.merge_data_bags(m_name text) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    db_id BIGINT;
BEGIN
    LOOP
        -- first try to update the key
        UPDATE goiardi.data_bags SET updated_at = NOW() WHERE name = m_name RETURNING id INTO db_id;
        IF found THEN
            RETURN db_id;
        END IF;
        -- not there, so try to insert the key
        -- if someone else inserts the same key concurrently,
        -- we could get a unique-key failure
        BEGIN
            INSERT INTO goiardi.data_bags (name, created_at, updated_at) VALUES (m_name, NOW(), NOW()) RETURNING id INTO db_id;
            RETURN db_id;
        EXCEPTION WHEN unique_violation THEN
            -- Do nothing, and loop to try the UPDATE again.
        END;
    END LOOP;
END;
$$;
CREATE FUNCTION goiardi.merge_environments(m_name text, m_description text, m_default_attr jsonb, m_override_attr jsonb, m_cookbook_vers jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    LOOP
        -- first try to update the key
	UPDATE goiardi.environments SET description = m_description, default_attr = m_default_attr, override_attr = m_override_attr, cookbook_vers = m_cookbook_vers, updated_at = NOW() WHERE name = m_name;
	IF found THEN
		RETURN;
	END IF;
        -- not there, so try to insert the key
        -- if someone else inserts the same key concurrently,
        -- we could get a unique-key failure
        BEGIN
	    INSERT INTO goiardi.environments (name, description, default_attr, override_attr, cookbook_vers, created_at, updated_at) VALUES (m_name, m_description, m_default_attr, m_override_attr, m_cookbook_vers, NOW(), NOW());
            RETURN;
        EXCEPTION WHEN unique_violation THEN
            -- Do nothing, and loop to try the UPDATE again.
        END;
    END LOOP;
END;
$$;
CREATE FUNCTION goiardi.merge_nodes(m_name text, m_chef_environment text, m_run_list jsonb, m_automatic_attr jsonb, m_normal_attr jsonb, m_default_attr jsonb, m_override_attr jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    LOOP
        -- first try to update the key
	UPDATE goiardi.nodes SET chef_environment = m_chef_environment, run_list = m_run_list, automatic_attr = m_automatic_attr, normal_attr = m_normal_attr, default_attr = m_default_attr, override_attr = m_override_attr, updated_at = NOW() WHERE name = m_name;
	IF found THEN
	    RETURN;
	END IF;
        -- not there, so try to insert the key
        -- if someone else inserts the same key concurrently,
        -- we could get a unique-key failure
        BEGIN
	    INSERT INTO goiardi.nodes (name, chef_environment, run_list, automatic_attr, normal_attr, default_attr, override_attr, created_at, updated_at) VALUES (m_name, m_chef_environment, m_run_list, m_automatic_attr, m_normal_attr, m_default_attr, m_override_attr, NOW(), NOW());
            RETURN;
        EXCEPTION WHEN unique_violation THEN
            -- Do nothing, and loop to try the UPDATE again.
        END;
    END LOOP;
END;
$$;
CREATE FUNCTION goiardi.merge_reports(m_run_id uuid, m_node_name text, m_start_time timestamp with time zone, m_end_time timestamp with time zone, m_total_res_count integer, m_status goiardi.report_status, m_run_list text, m_resources jsonb, m_data jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    LOOP
        -- first try to update the key
	UPDATE goiardi.reports SET start_time = m_start_time, end_time = m_end_time, total_res_count = m_total_res_count, status = m_status, run_list = m_run_list, resources = m_resources, data = m_data, updated_at = NOW() WHERE run_id = m_run_id;
	IF found THEN
	    RETURN;
	END IF;
        -- not there, so try to insert the key
        -- if someone else inserts the same key concurrently,
        -- we could get a unique-key failure
        BEGIN
	    INSERT INTO goiardi.reports (run_id, node_name, start_time, end_time, total_res_count, status, run_list, resources, data, created_at, updated_at) VALUES (m_run_id, m_node_name, m_start_time, m_end_time, m_total_res_count, m_status, m_run_list, m_resources, m_data, NOW(), NOW());
            RETURN;
        EXCEPTION WHEN unique_violation THEN
            -- Do nothing, and loop to try the UPDATE again.
        END;
    END LOOP;
END;
$$;
CREATE FUNCTION goiardi.merge_roles(m_name text, m_description text, m_run_list jsonb, m_env_run_lists jsonb, m_default_attr jsonb, m_override_attr jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    LOOP
        -- first try to update the key
	UPDATE goiardi.roles SET description = m_description, run_list = m_run_list, env_run_lists = m_env_run_lists, default_attr = m_default_attr, override_attr = m_override_attr, updated_at = NOW() WHERE name = m_name;
	IF found THEN
	    RETURN;
	END IF;
        -- not there, so try to insert the key
        -- if someone else inserts the same key concurrently,
        -- we could get a unique-key failure
        BEGIN
	    INSERT INTO goiardi.roles (name, description, run_list, env_run_lists, default_attr, override_attr, created_at, updated_at) VALUES (m_name, m_description, m_run_list, m_env_run_lists, m_default_attr, m_override_attr, NOW(), NOW());
            RETURN;
        EXCEPTION WHEN unique_violation THEN
            -- Do nothing, and loop to try the UPDATE again.
        END;
    END LOOP;
END;
$$;
CREATE FUNCTION goiardi.merge_sandboxes(m_sbox_id character varying, m_creation_time timestamp with time zone, m_checksums jsonb, m_completed boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    LOOP
        -- first try to update the key
	UPDATE goiardi.sandboxes SET checksums = m_checksums, completed = m_completed WHERE sbox_id = m_sbox_id;
	IF found THEN
	    RETURN;
	END IF;
        -- not there, so try to insert the key
        -- if someone else inserts the same key concurrently,
        -- we could get a unique-key failure
        BEGIN
	    INSERT INTO goiardi.sandboxes (sbox_id, creation_time, checksums, completed) VALUES (m_sbox_id, m_creation_time, m_checksums, m_completed);
            RETURN;
        EXCEPTION WHEN unique_violation THEN
            -- Do nothing, and loop to try the UPDATE again.
        END;
    END LOOP;
END;
$$;
CREATE FUNCTION goiardi.merge_shovey_runs(m_shovey_run_id uuid, m_node_name text, m_status text, m_ack_time timestamp with time zone, m_end_time timestamp with time zone, m_error text, m_exit_status integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    m_shovey_id bigint;
BEGIN
    LOOP
	UPDATE goiardi.shovey_runs SET status = m_status, ack_time = NULLIF(m_ack_time, '0001-01-01 00:00:00 +0000'), end_time = NULLIF(m_end_time, '0001-01-01 00:00:00 +0000'), error = m_error, exit_status = cast(m_exit_status as smallint) WHERE shovey_uuid = m_shovey_run_id AND node_name = m_node_name;
	IF found THEN
	    RETURN;
	END IF;
	BEGIN
	    SELECT id INTO m_shovey_id FROM goiardi.shoveys WHERE run_id = m_shovey_run_id;
	    INSERT INTO goiardi.shovey_runs (shovey_uuid, shovey_id, node_name, status, ack_time, end_time, error, exit_status) VALUES (m_shovey_run_id, m_shovey_id, m_node_name, m_status, NULLIF(m_ack_time, '0001-01-01 00:00:00 +0000'),NULLIF(m_end_time, '0001-01-01 00:00:00 +0000'), m_error, cast(m_exit_status as smallint));
	EXCEPTION WHEN unique_violation THEN
	    -- meh.
	END;
    END LOOP;
END;
$$;
CREATE FUNCTION goiardi.merge_shoveys(m_run_id uuid, m_command text, m_status text, m_timeout bigint, m_quorum character varying) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    LOOP
	UPDATE goiardi.shoveys SET status = m_status, updated_at = NOW() WHERE run_id = m_run_id;
        IF found THEN
	    RETURN;
    	END IF;
    	BEGIN
	    INSERT INTO goiardi.shoveys (run_id, command, status, timeout, quorum, created_at, updated_at) VALUES (m_run_id, m_command, m_status, m_timeout, m_quorum, NOW(), NOW());
            RETURN;
        EXCEPTION WHEN unique_violation THEN
            -- moo.
    	END;
    END LOOP;
END;
$$;
CREATE FUNCTION goiardi.merge_users(m_name text, m_displayname text, m_email text, m_admin boolean, m_public_key text, m_passwd character varying, m_salt bytea, m_organization_id bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    c_id bigint;
    c_name text;
BEGIN
    SELECT id, name INTO c_id, c_name FROM goiardi.clients WHERE name = m_name AND organization_id = m_organization_id;
    IF FOUND THEN
        RAISE EXCEPTION 'a client with id % named % was found that would conflict with this client', c_id, c_name;
    END IF;
    IF m_email = '' THEN
        m_email := NULL;
    END IF;
    LOOP
        -- first try to update the key
        UPDATE goiardi.users SET name = m_name, displayname = m_displayname, email = m_email, admin = m_admin, public_key = m_public_key, passwd = m_passwd, salt = m_salt, updated_at = NOW() WHERE name = m_name;
        IF found THEN
            RETURN;
        END IF;
        -- not there, so try to insert the key
        -- if someone else inserts the same key concurrently,
        -- we could get a unique-key failure
        BEGIN
            INSERT INTO goiardi.users (name, displayname, email, admin, public_key, passwd, salt, created_at, updated_at) VALUES (m_name, m_displayname, m_email, m_admin, m_public_key, m_passwd, m_salt, NOW(), NOW());
            RETURN;
        END;
    END LOOP;
END;
$$;
CREATE FUNCTION goiardi.rename_client(old_name text, new_name text) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
	u_id bigint;
	u_name text;
BEGIN
	SELECT id, name INTO u_id, u_name FROM goiardi.users WHERE name = new_name;
	IF FOUND THEN
		RAISE EXCEPTION 'a user with id % named % was found that would conflict with this client', u_id, u_name;
	END IF;
	BEGIN
		UPDATE goiardi.clients SET name = new_name WHERE name = old_name;
	EXCEPTION WHEN unique_violation THEN
		RAISE EXCEPTION 'Client % already exists, cannot rename %', old_name, new_name;
	END;
END;
$$;
CREATE FUNCTION goiardi.rename_user(old_name text, new_name text, m_organization_id integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
	c_id bigint;
	c_name text;
BEGIN
	SELECT id, name INTO c_id, c_name FROM goiardi.clients WHERE name = new_name AND organization_id = m_organization_id;
	IF FOUND THEN
		RAISE EXCEPTION 'a client with id % named % was found that would conflict with this user', c_id, c_name;
	END IF;
	BEGIN
		UPDATE goiardi.users SET name = new_name WHERE name = old_name;
	EXCEPTION WHEN unique_violation THEN
		RAISE EXCEPTION 'User % already exists, cannot rename %', old_name, new_name;
	END;
END;
$$;
CREATE TABLE goiardi.clients (
    id bigint NOT NULL,
    name text NOT NULL,
    nodename text,
    validator boolean,
    admin boolean,
    organization_id bigint DEFAULT 1 NOT NULL,
    public_key text,
    certificate text,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE goiardi.clients_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.clients_id_seq OWNED BY goiardi.clients.id;
CREATE TABLE goiardi.cookbook_versions (
    id bigint NOT NULL,
    cookbook_id bigint NOT NULL,
    major_ver bigint NOT NULL,
    minor_ver bigint NOT NULL,
    patch_ver bigint DEFAULT 0 NOT NULL,
    frozen boolean,
    metadata jsonb,
    definitions jsonb,
    libraries jsonb,
    attributes jsonb,
    recipes jsonb,
    providers jsonb,
    resources jsonb,
    templates jsonb,
    root_files jsonb,
    files jsonb,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE goiardi.cookbook_versions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.cookbook_versions_id_seq OWNED BY goiardi.cookbook_versions.id;
CREATE TABLE goiardi.cookbooks (
    id bigint NOT NULL,
    name text NOT NULL,
    organization_id bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE goiardi.cookbooks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.cookbooks_id_seq OWNED BY goiardi.cookbooks.id;
CREATE TABLE goiardi.data_bag_items (
    id bigint NOT NULL,
    name text NOT NULL,
    orig_name text NOT NULL,
    data_bag_id bigint NOT NULL,
    raw_data jsonb,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE goiardi.data_bag_items_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.data_bag_items_id_seq OWNED BY goiardi.data_bag_items.id;
CREATE TABLE goiardi.data_bags (
    id bigint NOT NULL,
    name text NOT NULL,
    organization_id bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE goiardi.data_bags_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.data_bags_id_seq OWNED BY goiardi.data_bags.id;
CREATE TABLE goiardi.environments (
    id bigint NOT NULL,
    name text,
    organization_id bigint DEFAULT 1 NOT NULL,
    description text,
    default_attr jsonb,
    override_attr jsonb,
    cookbook_vers jsonb,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE goiardi.environments_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.environments_id_seq OWNED BY goiardi.environments.id;
CREATE TABLE goiardi.file_checksums (
    id bigint NOT NULL,
    organization_id bigint DEFAULT 1 NOT NULL,
    checksum character varying(32)
);
CREATE SEQUENCE goiardi.file_checksums_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.file_checksums_id_seq OWNED BY goiardi.file_checksums.id;
CREATE VIEW goiardi.joined_cookbook_version AS
 SELECT v.major_ver,
    v.minor_ver,
    v.patch_ver,
    ((((v.major_ver || '.'::text) || v.minor_ver) || '.'::text) || v.patch_ver) AS version,
    v.id,
    v.metadata,
    v.recipes,
    c.organization_id,
    c.name
   FROM (goiardi.cookbooks c
     JOIN goiardi.cookbook_versions v ON ((c.id = v.cookbook_id)));
CREATE TABLE goiardi.log_infos (
    id bigint NOT NULL,
    actor_id bigint DEFAULT 0 NOT NULL,
    actor_info text,
    actor_type goiardi.log_actor NOT NULL,
    organization_id bigint DEFAULT '1'::bigint NOT NULL,
    "time" timestamp with time zone DEFAULT CURRENT_TIMESTAMP,
    action goiardi.log_action NOT NULL,
    object_type text NOT NULL,
    object_name text NOT NULL,
    extended_info text
);
ALTER TABLE ONLY goiardi.log_infos ALTER COLUMN extended_info SET STORAGE EXTERNAL;
CREATE SEQUENCE goiardi.log_infos_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.log_infos_id_seq OWNED BY goiardi.log_infos.id;
CREATE TABLE goiardi.node_statuses (
    id bigint NOT NULL,
    node_id bigint NOT NULL,
    status goiardi.status_node DEFAULT 'new'::goiardi.status_node NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE TABLE goiardi.nodes (
    id bigint NOT NULL,
    name text NOT NULL,
    organization_id bigint DEFAULT 1 NOT NULL,
    chef_environment text DEFAULT '_default'::text NOT NULL,
    run_list jsonb,
    automatic_attr jsonb,
    normal_attr jsonb,
    default_attr jsonb,
    override_attr jsonb,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    is_down boolean DEFAULT false
);
CREATE VIEW goiardi.node_latest_statuses AS
 SELECT DISTINCT ON (n.id) n.id,
    n.name,
    n.chef_environment,
    n.run_list,
    n.automatic_attr,
    n.normal_attr,
    n.default_attr,
    n.override_attr,
    n.is_down,
    ns.status,
    ns.updated_at
   FROM (goiardi.nodes n
     JOIN goiardi.node_statuses ns ON ((n.id = ns.node_id)))
  ORDER BY n.id, ns.updated_at DESC;
CREATE SEQUENCE goiardi.node_statuses_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.node_statuses_id_seq OWNED BY goiardi.node_statuses.id;
CREATE SEQUENCE goiardi.nodes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.nodes_id_seq OWNED BY goiardi.nodes.id;
CREATE TABLE goiardi.organizations (
    id bigint NOT NULL,
    name text NOT NULL,
    description text,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE goiardi.organizations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.organizations_id_seq OWNED BY goiardi.organizations.id;
CREATE TABLE goiardi.reports (
    id bigint NOT NULL,
    run_id uuid NOT NULL,
    node_name character varying(255),
    organization_id bigint DEFAULT 1 NOT NULL,
    start_time timestamp with time zone,
    end_time timestamp with time zone,
    total_res_count integer DEFAULT 0,
    status goiardi.report_status,
    run_list text,
    resources jsonb,
    data jsonb,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
ALTER TABLE ONLY goiardi.reports ALTER COLUMN run_list SET STORAGE EXTERNAL;
CREATE SEQUENCE goiardi.reports_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.reports_id_seq OWNED BY goiardi.reports.id;
CREATE TABLE goiardi.roles (
    id bigint NOT NULL,
    name text NOT NULL,
    organization_id bigint DEFAULT 1 NOT NULL,
    description text,
    run_list jsonb,
    env_run_lists jsonb,
    default_attr jsonb,
    override_attr jsonb,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE goiardi.roles_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.roles_id_seq OWNED BY goiardi.roles.id;
CREATE TABLE goiardi.sandboxes (
    id bigint NOT NULL,
    sbox_id character varying(32) NOT NULL,
    organization_id bigint DEFAULT 1 NOT NULL,
    creation_time timestamp with time zone NOT NULL,
    checksums jsonb,
    completed boolean
);
CREATE SEQUENCE goiardi.sandboxes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.sandboxes_id_seq OWNED BY goiardi.sandboxes.id;
CREATE TABLE goiardi.search_collections (
    id bigint NOT NULL,
    organization_id bigint DEFAULT 1 NOT NULL,
    name text
);
CREATE SEQUENCE goiardi.search_collections_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.search_collections_id_seq OWNED BY goiardi.search_collections.id;
CREATE TABLE goiardi.search_items (
    id bigint NOT NULL,
    organization_id bigint DEFAULT 1 NOT NULL,
    search_collection_id bigint NOT NULL,
    item_name text,
    value text,
    path goiardi.ltree
);
CREATE SEQUENCE goiardi.search_items_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.search_items_id_seq OWNED BY goiardi.search_items.id;
CREATE TABLE goiardi.shovey_run_streams (
    id bigint NOT NULL,
    shovey_run_id bigint NOT NULL,
    seq integer NOT NULL,
    output_type goiardi.shovey_output,
    output text,
    is_last boolean,
    created_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE goiardi.shovey_run_streams_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.shovey_run_streams_id_seq OWNED BY goiardi.shovey_run_streams.id;
CREATE TABLE goiardi.shovey_runs (
    id bigint NOT NULL,
    shovey_uuid uuid NOT NULL,
    shovey_id bigint NOT NULL,
    node_name text,
    status text,
    ack_time timestamp with time zone,
    end_time timestamp with time zone,
    error text,
    exit_status smallint
);
CREATE SEQUENCE goiardi.shovey_runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.shovey_runs_id_seq OWNED BY goiardi.shovey_runs.id;
CREATE TABLE goiardi.shoveys (
    id bigint NOT NULL,
    run_id uuid NOT NULL,
    command text,
    status text,
    timeout bigint DEFAULT 300,
    quorum character varying(25) DEFAULT '100%'::character varying,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    organization_id bigint DEFAULT 1 NOT NULL
);
CREATE SEQUENCE goiardi.shoveys_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.shoveys_id_seq OWNED BY goiardi.shoveys.id;
CREATE TABLE goiardi.users (
    id bigint NOT NULL,
    name text NOT NULL,
    displayname text,
    email text,
    admin boolean,
    public_key text,
    passwd character varying(128),
    salt bytea,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE goiardi.users_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE goiardi.users_id_seq OWNED BY goiardi.users.id;
ALTER TABLE ONLY goiardi.clients ALTER COLUMN id SET DEFAULT nextval('goiardi.clients_id_seq'::regclass);
ALTER TABLE ONLY goiardi.cookbook_versions ALTER COLUMN id SET DEFAULT nextval('goiardi.cookbook_versions_id_seq'::regclass);
ALTER TABLE ONLY goiardi.cookbooks ALTER COLUMN id SET DEFAULT nextval('goiardi.cookbooks_id_seq'::regclass);
ALTER TABLE ONLY goiardi.data_bag_items ALTER COLUMN id SET DEFAULT nextval('goiardi.data_bag_items_id_seq'::regclass);
ALTER TABLE ONLY goiardi.data_bags ALTER COLUMN id SET DEFAULT nextval('goiardi.data_bags_id_seq'::regclass);
ALTER TABLE ONLY goiardi.environments ALTER COLUMN id SET DEFAULT nextval('goiardi.environments_id_seq'::regclass);
ALTER TABLE ONLY goiardi.file_checksums ALTER COLUMN id SET DEFAULT nextval('goiardi.file_checksums_id_seq'::regclass);
ALTER TABLE ONLY goiardi.log_infos ALTER COLUMN id SET DEFAULT nextval('goiardi.log_infos_id_seq'::regclass);
ALTER TABLE ONLY goiardi.node_statuses ALTER COLUMN id SET DEFAULT nextval('goiardi.node_statuses_id_seq'::regclass);
ALTER TABLE ONLY goiardi.nodes ALTER COLUMN id SET DEFAULT nextval('goiardi.nodes_id_seq'::regclass);
ALTER TABLE ONLY goiardi.organizations ALTER COLUMN id SET DEFAULT nextval('goiardi.organizations_id_seq'::regclass);
ALTER TABLE ONLY goiardi.reports ALTER COLUMN id SET DEFAULT nextval('goiardi.reports_id_seq'::regclass);
ALTER TABLE ONLY goiardi.roles ALTER COLUMN id SET DEFAULT nextval('goiardi.roles_id_seq'::regclass);
ALTER TABLE ONLY goiardi.sandboxes ALTER COLUMN id SET DEFAULT nextval('goiardi.sandboxes_id_seq'::regclass);
ALTER TABLE ONLY goiardi.search_collections ALTER COLUMN id SET DEFAULT nextval('goiardi.search_collections_id_seq'::regclass);
ALTER TABLE ONLY goiardi.search_items ALTER COLUMN id SET DEFAULT nextval('goiardi.search_items_id_seq'::regclass);
ALTER TABLE ONLY goiardi.shovey_run_streams ALTER COLUMN id SET DEFAULT nextval('goiardi.shovey_run_streams_id_seq'::regclass);
ALTER TABLE ONLY goiardi.shovey_runs ALTER COLUMN id SET DEFAULT nextval('goiardi.shovey_runs_id_seq'::regclass);
ALTER TABLE ONLY goiardi.shoveys ALTER COLUMN id SET DEFAULT nextval('goiardi.shoveys_id_seq'::regclass);
ALTER TABLE ONLY goiardi.users ALTER COLUMN id SET DEFAULT nextval('goiardi.users_id_seq'::regclass);
INSERT INTO goiardi.clients VALUES (7340, 'chef-webui', 'chef-webui', false, true, 1, '-----BEGIN PUBLIC KEY-----
MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAl6VGeAKOwkPwsrGosQ9L
O8alh08vjdJ2jLhebniMJhzQcDGN9GcjU9b7BsqSZ6An+8vPrtzxiz1ifS5XN4fx
4zHiOd5hDhtIgD5mB2kqD79dCj4NxzqpG3lBQiVjcacH94qOhnBDWgD1MDXUuCIW
jZcI8R6+s9Ko3T1kB2iUtQomAVHY6xCoesK8J6efWfHadE/rT/hA7Yw35A72hJ95
VRfhnT/xykeePzVmmXrTaazNjSt7lbUdsUwMZqqmGBpSXSALwBgwO6Sk/z727HQI
6siMUP63mua0XT1xRbkQeYCC4omLchlsASC34jeFdqXqhLR15gZJdI1vUg980rka
bQIDAQAB
', '', '2027-01-02 04:38:29.881223+00', '2027-01-02 04:38:29.881223+00');
INSERT INTO goiardi.clients VALUES (7341, 'chef-validator', 'chef-validator', true, false, 1, '-----BEGIN PUBLIC KEY-----
MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA36okhiDUG8TX/ByhOarl
HCMs7g32L+k2wY4JfGsp+3dPY62EHnYm1kGsJaWhaRNshrBYWNLgRNo8IqbhBf60
Km8YIi3uXEOoGYrT+oakx5Oos2QA+MnrdsaA6XRakxuJB6kH0B57IegBH/ECcoUY
A6CiLvUNfxWFY7miSKZH+RCDUqKzrNLh5e2jROvR3uuCGZo2DEl/VD609hfu2Ivj
63jDGWuULcPHydbshrlZpx4sAyA4h0otkWkyFm3sYNMPe6+xJxoskyAthT/Gy2Do
JKjCJtBkiQv13d+K0J+bWbCcStbcjGF1QOf/2/kUAFjBOqflZDZf0eW4sWHij0yf
yQIDAQAB
', '', '2027-01-02 04:38:30.117542+00', '2027-01-02 04:38:30.117542+00');
INSERT INTO goiardi.clients VALUES (7342, 'web1', 'web1', false, false, 1, '-----BEGIN PUBLIC KEY-----
MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAs3Hw+uDgV+JgxQgpQLDp
uHsb1q/t2FO/Mt4AVt69+GCKasjx45PtKxAKkBAKIdVe3pJes8mGIRGozMtbiWMM
hH6KeLJ67dTKdG1iL6lgqNVo8pcU3mpluLuKJTRdEOfayFZVPnt2Q7jkLA8Mp2aS
TvWERI/Cp0mrOyAfgYyM2JOtg6PGk8LAfuLEiE0j6wNLLkvD2m2NhXFQ7d/C22xN
4i5EKRMov7hj8JPVpIesPQLDKiJs5VDaaYo/8RIfKK2uYPRm/wikPvjQpiN52MbS
iXgBSSkJOubEtLbDpEkXyY21VZNK9qEO8oJpdtB3BFP04tNiwYAmd4M8Ka+/Ba/d
7QIDAQAB
', '', '2027-01-02 04:38:34.445394+00', '2027-01-02 04:38:34.445394+00');
INSERT INTO goiardi.clients VALUES (7343, 'zquillfeather-laptop', 'zquillfeather-laptop', false, false, 1, '-----BEGIN PUBLIC KEY-----
MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA1bUTvkxwp9MYKJ45iAe6
srYMce2oWUa/PiKHLzMxQLhbj+jt3ZFe9Sb9ThOjRzvp05zKE5Qat1Xb58V3+3uz
FHXO+6o2peHsb3dw8ic3ou7vmdHtuNaJRyoTCw/sU7fwJTI45Py5mW00LC40vdHY
oxtb3kgKyhT1HJDZmFWXTdVQhR7E2Njsx6phqmgAKAwX9k6tVhxmGz9Xkk9tV4lG
aUe8ny9ojQaT8yp+JSw+ZBr8cM8hT8q9Xtta0R36U6IrkJcq2TfkrtrrpMnrzfN5
siuDiB6juzd9JILimtxwtkmHqPmcjAdfAKa5QzpVB3CvZKY+UvCMlXpn4Nho18FI
awIDAQAB
', '', '2027-01-02 04:38:34.890222+00', '2027-01-02 04:38:34.890222+00');
INSERT INTO goiardi.clients VALUES (7344, 'bobstone-laptop', 'bobstone-laptop', false, false, 1, '-----BEGIN PUBLIC KEY-----
MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAmN5KBxCwIino0oV/X4Ow
52qJAr2dZTZ3h10C5m0cqfPnDo8iD9AI9NwJ6q2NsOY5L8c6hB+EiXfhcga5ugqH
m6G2sTutRcANy8mc/t85foYvHdGtEyxr1yCjYKEiz3pSK21TeylRp2phytya29zL
RyxiY5S7APBVXF2ABvZlUGZAT8pjBVe+fxTqAbbLWL/jhOra9+NcKWm7ao4E06Rz
o77IeQI4DkWec5w/UM0POMq+2Qov7xG4u9/b55RN9sfvOBD2KfROWVJeyeibC6o0
vr/TIbILI/Gj87008Vbic5Uf8jzIjuWMUxYqr3JXnwXUEwVZ22bbrEP6pg7pARkm
TQIDAQAB
', '', '2027-01-02 04:38:35.333902+00', '2027-01-02 04:38:35.333902+00');
INSERT INTO goiardi.cookbook_versions VALUES (1, 1, 1, 0, 0, false, '{"name": "nginx", "version": "1.0.0", "maintainer": "Zelda Quillfeather", "dependencies": {}, "long_description": "", "maintainer_email": "zelda.quillfeather@example.test"}', 'null', 'null', 'null', '[{"url": "http://127.0.0.1:49071/file_store/abc31c19be1acad32c529bfe454dfa26", "name": "default.rb", "path": "recipes/default.rb", "checksum": "abc31c19be1acad32c529bfe454dfa26", "specificity": "default"}]', 'null', 'null', 'null', 'null', 'null', '2027-01-02 04:38:32.323383+00', '2027-01-02 04:38:32.323383+00');
INSERT INTO goiardi.cookbook_versions VALUES (2, 1, 1, 1, 0, false, '{"name": "nginx", "version": "1.1.0", "maintainer": "Zelda Quillfeather", "dependencies": {}, "long_description": "", "maintainer_email": "zelda.quillfeather@example.test"}', 'null', 'null', 'null', '[{"url": "http://127.0.0.1:49071/file_store/b513e162bd8038346916c2cf24f290f5", "name": "default.rb", "path": "recipes/default.rb", "checksum": "b513e162bd8038346916c2cf24f290f5", "specificity": "default"}]', 'null', 'null', 'null', 'null', 'null', '2027-01-02 04:38:32.770224+00', '2027-01-02 04:38:32.770224+00');
INSERT INTO goiardi.cookbook_versions VALUES (3, 2, 1, 0, 0, false, '{"name": "shop", "version": "1.0.0", "maintainer": "Bob Stone", "dependencies": {"nginx": ">= 1.0.0"}, "long_description": "", "maintainer_email": "bob.stone@example.test"}', 'null', 'null', 'null', '[{"url": "http://127.0.0.1:49071/file_store/e9dc15034edc42aba541f82c4891a561", "name": "default.rb", "path": "recipes/default.rb", "checksum": "e9dc15034edc42aba541f82c4891a561", "specificity": "default"}]', 'null', 'null', 'null', 'null', 'null', '2027-01-02 04:38:33.248208+00', '2027-01-02 04:38:33.248208+00');
INSERT INTO goiardi.cookbook_versions VALUES (4, 2, 1, 0, 1, false, '{"name": "shop", "version": "1.0.1", "maintainer": "Bob Stone", "dependencies": {"nginx": ">= 1.0.0"}, "long_description": "", "maintainer_email": "bob.stone@example.test"}', 'null', 'null', 'null', '[{"url": "http://127.0.0.1:49071/file_store/7da371e1fce13b01f50c265af64f4dbf", "name": "default.rb", "path": "recipes/default.rb", "checksum": "7da371e1fce13b01f50c265af64f4dbf", "specificity": "default"}]', 'null', 'null', 'null', 'null', 'null', '2027-01-02 04:38:33.651135+00', '2027-01-02 04:38:33.651135+00');
INSERT INTO goiardi.cookbooks VALUES (1, 'nginx', 1, '2027-01-02 04:38:32.272708+00', '2027-01-02 04:38:32.794129+00');
INSERT INTO goiardi.cookbooks VALUES (2, 'shop', 1, '2027-01-02 04:38:33.187859+00', '2027-01-02 04:38:33.674778+00');
INSERT INTO goiardi.data_bag_items VALUES (1, 'data_bag_item_users_carolmoss', 'carolmoss', 1, '{"id": "carolmoss", "uid": 2001, "email": "carol.moss@example.test", "pager": "+1-202-555-0119", "groups": ["sysadmin"], "comment": "Carol Moss", "ssh_keys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5oPCndvIuuEaxz9mhxo3cffD7aQQ= carol.moss@example.test"]}', '2027-01-02 04:38:31.147925+00', '2027-01-02 04:38:31.147925+00');
INSERT INTO goiardi.data_bag_items VALUES (3, 'data_bag_item_users_bobstone', 'bobstone', 1, '{"id": "bobstone", "uid": 2003, "email": "bob.stone@example.test", "pager": "+1-202-555-0177", "groups": ["sysadmin"], "comment": "Bob Stone", "ssh_keys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5z/G3q1WQrDBwFgE1d10XMl0MO8A= bob.stone@example.test"]}', '2027-01-02 04:38:31.443542+00', '2027-01-02 04:38:31.443542+00');
INSERT INTO goiardi.data_bag_items VALUES (2, 'data_bag_item_users_zquillfeather', 'zquillfeather', 1, '{"id": "zquillfeather", "uid": 2002, "email": "zelda.quillfeather@example.test", "pager": "+1-202-555-0142", "groups": ["sysadmin"], "comment": "Zelda Quillfeather", "ssh_keys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5h/ZqW5i16FYxl1mDraRYiQn4jDA= zelda.quillfeather@example.test"]}', '2027-01-02 04:38:31.299745+00', '2027-01-02 04:38:31.575692+00');
INSERT INTO goiardi.data_bag_items VALUES (4, 'data_bag_item_secrets_shop', 'shop', 2, '{"id": "shop", "password": {"encrypted_data": "UELRRmZ1GKGlAXZElGuGUKr8pEw="}}', '2027-01-02 04:38:31.786504+00', '2027-01-02 04:38:31.786504+00');
INSERT INTO goiardi.data_bag_items VALUES (5, 'data_bag_item_secrets_shop_keys', 'shop_keys', 2, '{"id": "shop_keys", "web1": "Q+Pz57+cTXXjKelwQxJ7TWgTXUw=", "admins": ["zquillfeather", "bobstone"], "clients": ["web1"], "bobstone": "AxRThYMVmnzSB81s3c0iSau1LAM=", "zquillfeather": "74Q4ujXaR8Mgvw9mm8CRmp5h0yE="}', '2027-01-02 04:38:31.896258+00', '2027-01-02 04:38:31.896258+00');
INSERT INTO goiardi.data_bags VALUES (1, 'users', 1, '2027-01-02 04:38:31.037444+00', '2027-01-02 04:38:31.582282+00');
INSERT INTO goiardi.data_bags VALUES (2, 'secrets', 1, '2027-01-02 04:38:31.690915+00', '2027-01-02 04:38:31.903711+00');
INSERT INTO goiardi.environments VALUES (1, '_default', 1, 'The default Chef environment', NULL, NULL, NULL, '2027-01-02 04:38:27.931077+00', '2027-01-02 04:38:27.931077+00');
INSERT INTO goiardi.environments VALUES (2, 'production', 1, 'Ask Zelda Quillfeather before a deploy', '{"alerts": {"recipients": ["zelda.quillfeather@example.test", "bob.stone@example.test"]}}', '{}', '{"nginx": "= 1.0.0"}', '2027-01-02 04:38:33.962053+00', '2027-01-02 04:38:34.062925+00');
INSERT INTO goiardi.file_checksums VALUES (1, 1, 'abc31c19be1acad32c529bfe454dfa26');
INSERT INTO goiardi.file_checksums VALUES (2, 1, 'b513e162bd8038346916c2cf24f290f5');
INSERT INTO goiardi.file_checksums VALUES (3, 1, 'e9dc15034edc42aba541f82c4891a561');
INSERT INTO goiardi.file_checksums VALUES (4, 1, '7da371e1fce13b01f50c265af64f4dbf');
INSERT INTO goiardi.log_infos VALUES (1, 7340, '{"username":"admin","name":"admin","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:30.445597+00', 'create', '*user.User', 'carolmoss', '{"username":"carolmoss","name":"carolmoss","email":"","admin":true}
');
INSERT INTO goiardi.log_infos VALUES (2, 7341, '{"username":"carolmoss","name":"carolmoss","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:30.590146+00', 'create', '*user.User', 'zquillfeather', '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
');
INSERT INTO goiardi.log_infos VALUES (3, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:30.738477+00', 'create', '*user.User', 'bobstone', '{"username":"bobstone","name":"bobstone","email":"","admin":true}
');
INSERT INTO goiardi.log_infos VALUES (4, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:30.825782+00', 'modify', '*user.User', 'zquillfeather', '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
');
INSERT INTO goiardi.log_infos VALUES (5, 7343, '{"username":"bobstone","name":"bobstone","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:30.919628+00', 'modify', '*user.User', 'bobstone', '{"username":"bobstone","name":"bobstone","email":"","admin":true}
');
INSERT INTO goiardi.log_infos VALUES (6, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:31.041243+00', 'create', '*databag.DataBag', 'users', '{"Name":"users","DataBagItems":{}}
');
INSERT INTO goiardi.log_infos VALUES (7, 7341, '{"username":"carolmoss","name":"carolmoss","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:31.15937+00', 'create', '*databag.DataBagItem', 'carolmoss', '{"name":"data_bag_item_users_carolmoss","chef_type":"data_bag_item","json_class":"Chef::DataBagItem","data_bag":"users","raw_data":{"comment":"Carol Moss","email":"carol.moss@example.test","groups":["sysadmin"],"id":"carolmoss","pager":"+1-202-555-0119","ssh_keys":["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5oPCndvIuuEaxz9mhxo3cffD7aQQ= carol.moss@example.test"],"uid":2001}}
');
INSERT INTO goiardi.log_infos VALUES (8, 7341, '{"username":"carolmoss","name":"carolmoss","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:31.314767+00', 'create', '*databag.DataBagItem', 'zquillfeather', '{"name":"data_bag_item_users_zquillfeather","chef_type":"data_bag_item","json_class":"Chef::DataBagItem","data_bag":"users","raw_data":{"comment":"Zelda Quillfeather","email":"zq.alt@example.test","groups":["sysadmin"],"id":"zquillfeather","pager":"+1-202-555-0142","ssh_keys":["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5h/ZqW5i16FYxl1mDraRYiQn4jDA= zelda.quillfeather@example.test"],"uid":2002}}
');
INSERT INTO goiardi.log_infos VALUES (9, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:31.456035+00', 'create', '*databag.DataBagItem', 'bobstone', '{"name":"data_bag_item_users_bobstone","chef_type":"data_bag_item","json_class":"Chef::DataBagItem","data_bag":"users","raw_data":{"comment":"Bob Stone","email":"bob.stone@example.test","groups":["sysadmin"],"id":"bobstone","pager":"+1-202-555-0177","ssh_keys":["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5z/G3q1WQrDBwFgE1d10XMl0MO8A= bob.stone@example.test"],"uid":2003}}
');
INSERT INTO goiardi.log_infos VALUES (10, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:31.585079+00', 'modify', '*databag.DataBagItem', 'zquillfeather', '{"name":"data_bag_item_users_zquillfeather","chef_type":"data_bag_item","json_class":"Chef::DataBagItem","data_bag":"users","raw_data":{"comment":"Zelda Quillfeather","email":"zelda.quillfeather@example.test","groups":["sysadmin"],"id":"zquillfeather","pager":"+1-202-555-0142","ssh_keys":["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5h/ZqW5i16FYxl1mDraRYiQn4jDA= zelda.quillfeather@example.test"],"uid":2002}}
');
INSERT INTO goiardi.log_infos VALUES (11, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:31.693526+00', 'create', '*databag.DataBag', 'secrets', '{"Name":"secrets","DataBagItems":{}}
');
INSERT INTO goiardi.log_infos VALUES (12, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:31.797023+00', 'create', '*databag.DataBagItem', 'shop', '{"name":"data_bag_item_secrets_shop","chef_type":"data_bag_item","json_class":"Chef::DataBagItem","data_bag":"secrets","raw_data":{"id":"shop","password":{"encrypted_data":"UELRRmZ1GKGlAXZElGuGUKr8pEw="}}}
');
INSERT INTO goiardi.log_infos VALUES (13, 7343, '{"username":"bobstone","name":"bobstone","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:31.905895+00', 'create', '*databag.DataBagItem', 'shop_keys', '{"name":"data_bag_item_secrets_shop_keys","chef_type":"data_bag_item","json_class":"Chef::DataBagItem","data_bag":"secrets","raw_data":{"admins":["zquillfeather","bobstone"],"bobstone":"AxRThYMVmnzSB81s3c0iSau1LAM=","clients":["web1"],"id":"shop_keys","web1":"Q+Pz57+cTXXjKelwQxJ7TWgTXUw=","zquillfeather":"74Q4ujXaR8Mgvw9mm8CRmp5h0yE="}}
');
INSERT INTO goiardi.log_infos VALUES (14, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:32.275629+00', 'create', '*cookbook.Cookbook', 'nginx', '{"Name":"nginx","Versions":{}}
');
INSERT INTO goiardi.log_infos VALUES (15, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:32.345894+00', 'create', '*cookbook.CookbookVersion', 'nginx-1.0.0', '{"cookbook_name":"nginx","name":"nginx-1.0.0","version":"1.0.0","chef_type":"cookbook_version","json_class":"Chef::CookbookVersion","definitions":null,"libraries":null,"attributes":null,"recipes":[{"checksum":"abc31c19be1acad32c529bfe454dfa26","name":"default.rb","path":"recipes/default.rb","specificity":"default","url":"http://127.0.0.1:49071/file_store/abc31c19be1acad32c529bfe454dfa26"}],"providers":null,"resources":null,"templates":null,"root_files":null,"files":null,"frozen?":false,"metadata":{"dependencies":{},"long_description":"","maintainer":"Zelda Quillfeather","maintainer_email":"zelda.quillfeather@example.test","name":"nginx","version":"1.0.0"}}
');
INSERT INTO goiardi.log_infos VALUES (16, 7343, '{"username":"bobstone","name":"bobstone","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:32.79727+00', 'create', '*cookbook.CookbookVersion', 'nginx-1.1.0', '{"cookbook_name":"nginx","name":"nginx-1.1.0","version":"1.1.0","chef_type":"cookbook_version","json_class":"Chef::CookbookVersion","definitions":null,"libraries":null,"attributes":null,"recipes":[{"checksum":"b513e162bd8038346916c2cf24f290f5","name":"default.rb","path":"recipes/default.rb","specificity":"default","url":"http://127.0.0.1:49071/file_store/b513e162bd8038346916c2cf24f290f5"}],"providers":null,"resources":null,"templates":null,"root_files":null,"files":null,"frozen?":false,"metadata":{"dependencies":{},"long_description":"","maintainer":"Zelda Quillfeather","maintainer_email":"zelda.quillfeather@example.test","name":"nginx","version":"1.1.0"}}
');
INSERT INTO goiardi.log_infos VALUES (17, 7343, '{"username":"bobstone","name":"bobstone","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:33.190578+00', 'create', '*cookbook.Cookbook', 'shop', '{"Name":"shop","Versions":{}}
');
INSERT INTO goiardi.log_infos VALUES (18, 7343, '{"username":"bobstone","name":"bobstone","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:33.273799+00', 'create', '*cookbook.CookbookVersion', 'shop-1.0.0', '{"cookbook_name":"shop","name":"shop-1.0.0","version":"1.0.0","chef_type":"cookbook_version","json_class":"Chef::CookbookVersion","definitions":null,"libraries":null,"attributes":null,"recipes":[{"checksum":"e9dc15034edc42aba541f82c4891a561","name":"default.rb","path":"recipes/default.rb","specificity":"default","url":"http://127.0.0.1:49071/file_store/e9dc15034edc42aba541f82c4891a561"}],"providers":null,"resources":null,"templates":null,"root_files":null,"files":null,"frozen?":false,"metadata":{"dependencies":{"nginx":"\u003e= 1.0.0"},"long_description":"","maintainer":"Bob Stone","maintainer_email":"bob.stone@example.test","name":"shop","version":"1.0.0"}}
');
INSERT INTO goiardi.log_infos VALUES (19, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:33.677538+00', 'create', '*cookbook.CookbookVersion', 'shop-1.0.1', '{"cookbook_name":"shop","name":"shop-1.0.1","version":"1.0.1","chef_type":"cookbook_version","json_class":"Chef::CookbookVersion","definitions":null,"libraries":null,"attributes":null,"recipes":[{"checksum":"7da371e1fce13b01f50c265af64f4dbf","name":"default.rb","path":"recipes/default.rb","specificity":"default","url":"http://127.0.0.1:49071/file_store/7da371e1fce13b01f50c265af64f4dbf"}],"providers":null,"resources":null,"templates":null,"root_files":null,"files":null,"frozen?":false,"metadata":{"dependencies":{"nginx":"\u003e= 1.0.0"},"long_description":"","maintainer":"Bob Stone","maintainer_email":"bob.stone@example.test","name":"shop","version":"1.0.1"}}
');
INSERT INTO goiardi.log_infos VALUES (20, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:33.774509+00', 'create', '*role.Role', 'web', '{"name":"web","chef_type":"role","json_class":"Chef::Role","run_list":["recipe[nginx]"],"env_run_lists":{},"description":"Web servers","default_attributes":{},"override_attributes":{}}
');
INSERT INTO goiardi.log_infos VALUES (21, 7343, '{"username":"bobstone","name":"bobstone","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:33.868665+00', 'modify', '*role.Role', 'web', '{"name":"web","chef_type":"role","json_class":"Chef::Role","run_list":["recipe[nginx]","recipe[shop]"],"env_run_lists":{},"description":"Web servers","default_attributes":{"authorization":{"sudo":{"users":["zquillfeather","bobstone"]}}},"override_attributes":{}}
');
INSERT INTO goiardi.log_infos VALUES (22, 7343, '{"username":"bobstone","name":"bobstone","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:33.965829+00', 'create', '*environment.ChefEnvironment', 'production', '{"name":"production","chef_type":"environment","json_class":"Chef::Environment","description":"","default_attributes":{},"override_attributes":{},"cookbook_versions":{"nginx":"= 1.0.0"}}
');
INSERT INTO goiardi.log_infos VALUES (23, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:34.065898+00', 'modify', '*environment.ChefEnvironment', 'production', '{"name":"production","chef_type":"environment","json_class":"Chef::Environment","description":"Ask Zelda Quillfeather before a deploy","default_attributes":{"alerts":{"recipients":["zelda.quillfeather@example.test","bob.stone@example.test"]}},"override_attributes":{},"cookbook_versions":{"nginx":"= 1.0.0"}}
');
INSERT INTO goiardi.log_infos VALUES (24, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:34.449338+00', 'create', '*client.Client', 'web1', '{"name":"web1","node_name":"web1","json_class":"Chef::ApiClient","chef_type":"client","validator":false,"orgname":"","admin":false,"certificate":""}
');
INSERT INTO goiardi.log_infos VALUES (25, 7342, '{"name":"web1","node_name":"web1","json_class":"Chef::ApiClient","chef_type":"client","validator":false,"orgname":"default","admin":false,"certificate":""}
', 'client', 1, '2027-01-02 04:38:34.559415+00', 'create', '*node.Node', 'web1', '{"name":"web1","chef_environment":"production","run_list":["role[web]"],"json_class":"Chef::Node","chef_type":"node","automatic":{},"normal":{},"default":{},"override":{}}
');
INSERT INTO goiardi.log_infos VALUES (26, 7342, '{"name":"web1","node_name":"web1","json_class":"Chef::ApiClient","chef_type":"client","validator":false,"orgname":"default","admin":false,"certificate":""}
', 'client', 1, '2027-01-02 04:38:34.62456+00', 'modify', '*node.Node', 'web1', '{"name":"web1","chef_environment":"production","run_list":["role[web]"],"json_class":"Chef::Node","chef_type":"node","automatic":{"etc":{"passwd":{"bobstone":{"dir":"/home/bobstone","gecos":"Bob Stone","uid":2003},"carolmoss":{"dir":"/home/carolmoss","gecos":"Carol Moss","uid":2001},"zquillfeather":{"dir":"/home/zquillfeather","gecos":"Zelda Quillfeather","uid":2002}}},"hostname":"web1","ipaddress":"192.0.2.10","platform":"debian"},"normal":{},"default":{},"override":{}}
');
INSERT INTO goiardi.log_infos VALUES (27, 7342, '{"username":"zquillfeather","name":"zquillfeather","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:34.893184+00', 'create', '*client.Client', 'zquillfeather-laptop', '{"name":"zquillfeather-laptop","node_name":"zquillfeather-laptop","json_class":"Chef::ApiClient","chef_type":"client","validator":false,"orgname":"","admin":false,"certificate":""}
');
INSERT INTO goiardi.log_infos VALUES (28, 7343, '{"name":"zquillfeather-laptop","node_name":"zquillfeather-laptop","json_class":"Chef::ApiClient","chef_type":"client","validator":false,"orgname":"default","admin":false,"certificate":""}
', 'client', 1, '2027-01-02 04:38:34.965121+00', 'create', '*node.Node', 'zquillfeather-laptop', '{"name":"zquillfeather-laptop","chef_environment":"_default","run_list":null,"json_class":"Chef::Node","chef_type":"node","automatic":{},"normal":{"owner":"zelda.quillfeather@example.test"},"default":{},"override":{}}
');
INSERT INTO goiardi.log_infos VALUES (29, 7343, '{"name":"zquillfeather-laptop","node_name":"zquillfeather-laptop","json_class":"Chef::ApiClient","chef_type":"client","validator":false,"orgname":"default","admin":false,"certificate":""}
', 'client', 1, '2027-01-02 04:38:35.017384+00', 'modify', '*node.Node', 'zquillfeather-laptop', '{"name":"zquillfeather-laptop","chef_environment":"_default","run_list":null,"json_class":"Chef::Node","chef_type":"node","automatic":{"etc":{"passwd":{"zquillfeather":{"dir":"/home/zquillfeather","gecos":"Zelda Quillfeather","uid":2002}}},"hostname":"zquillfeather-laptop","ipaddress":"192.0.2.142","platform":"debian"},"normal":{"owner":"zelda.quillfeather@example.test"},"default":{},"override":{}}
');
INSERT INTO goiardi.log_infos VALUES (30, 7343, '{"username":"bobstone","name":"bobstone","email":"","admin":true}
', 'user', 1, '2027-01-02 04:38:35.336964+00', 'create', '*client.Client', 'bobstone-laptop', '{"name":"bobstone-laptop","node_name":"bobstone-laptop","json_class":"Chef::ApiClient","chef_type":"client","validator":false,"orgname":"","admin":false,"certificate":""}
');
INSERT INTO goiardi.log_infos VALUES (31, 7344, '{"name":"bobstone-laptop","node_name":"bobstone-laptop","json_class":"Chef::ApiClient","chef_type":"client","validator":false,"orgname":"default","admin":false,"certificate":""}
', 'client', 1, '2027-01-02 04:38:35.409046+00', 'create', '*node.Node', 'bobstone-laptop', '{"name":"bobstone-laptop","chef_environment":"_default","run_list":null,"json_class":"Chef::Node","chef_type":"node","automatic":{},"normal":{"owner":"bob.stone@example.test"},"default":{},"override":{}}
');
INSERT INTO goiardi.log_infos VALUES (32, 7344, '{"name":"bobstone-laptop","node_name":"bobstone-laptop","json_class":"Chef::ApiClient","chef_type":"client","validator":false,"orgname":"default","admin":false,"certificate":""}
', 'client', 1, '2027-01-02 04:38:35.456433+00', 'modify', '*node.Node', 'bobstone-laptop', '{"name":"bobstone-laptop","chef_environment":"_default","run_list":null,"json_class":"Chef::Node","chef_type":"node","automatic":{"etc":{"passwd":{"bobstone":{"dir":"/home/bobstone","gecos":"Bob Stone","uid":2003}}},"hostname":"bobstone-laptop","ipaddress":"192.0.2.77","platform":"debian"},"normal":{"owner":"bob.stone@example.test"},"default":{},"override":{}}
');
INSERT INTO goiardi.node_statuses VALUES (1, 1, 'new', '2027-01-02 04:38:34.554226+00');
INSERT INTO goiardi.node_statuses VALUES (2, 2, 'new', '2027-01-02 04:38:34.962588+00');
INSERT INTO goiardi.node_statuses VALUES (3, 3, 'new', '2027-01-02 04:38:35.405809+00');
INSERT INTO goiardi.nodes VALUES (1, 'web1', 1, 'production', '["role[web]"]', '{"etc": {"passwd": {"bobstone": {"dir": "/home/bobstone", "uid": 2003, "gecos": "Bob Stone"}, "carolmoss": {"dir": "/home/carolmoss", "uid": 2001, "gecos": "Carol Moss"}, "zquillfeather": {"dir": "/home/zquillfeather", "uid": 2002, "gecos": "Zelda Quillfeather"}}}, "hostname": "web1", "platform": "debian", "ipaddress": "192.0.2.10"}', '{}', '{}', '{}', '2027-01-02 04:38:34.54099+00', '2027-01-02 04:38:34.621756+00', false);
INSERT INTO goiardi.nodes VALUES (2, 'zquillfeather-laptop', 1, '_default', 'null', '{"etc": {"passwd": {"zquillfeather": {"dir": "/home/zquillfeather", "uid": 2002, "gecos": "Zelda Quillfeather"}}}, "hostname": "zquillfeather-laptop", "platform": "debian", "ipaddress": "192.0.2.142"}', '{"owner": "zelda.quillfeather@example.test"}', '{}', '{}', '2027-01-02 04:38:34.956641+00', '2027-01-02 04:38:35.015016+00', false);
INSERT INTO goiardi.nodes VALUES (3, 'bobstone-laptop', 1, '_default', 'null', '{"etc": {"passwd": {"bobstone": {"dir": "/home/bobstone", "uid": 2003, "gecos": "Bob Stone"}}}, "hostname": "bobstone-laptop", "platform": "debian", "ipaddress": "192.0.2.77"}', '{"owner": "bob.stone@example.test"}', '{}', '{}', '2027-01-02 04:38:35.395553+00', '2027-01-02 04:38:35.454146+00', false);
INSERT INTO goiardi.organizations VALUES (1, 'default', NULL, '2027-01-02 04:38:28.429827+00', '2027-01-02 04:38:28.429827+00');
INSERT INTO goiardi.reports VALUES (1, '7c3c4f8a-63ca-5da2-bb74-dc6f8fc4553a', 'web1', 1, '2027-01-02 04:38:34+00', '2027-01-02 04:38:34+00', 3, 'success', '["role[web]"]', '[{"id": "carolmoss", "type": "user", "after": {"comment": "Carol Moss"}}, {"id": "zquillfeather", "type": "user", "after": {"comment": "Zelda Quillfeather"}}, {"id": "bobstone", "type": "user", "after": {"comment": "Bob Stone"}}]', '{}', '2027-01-02 04:38:34.690532+00', '2027-01-02 04:38:34.74374+00');
INSERT INTO goiardi.reports VALUES (2, '439aa4e3-d686-50bc-9606-97b055f9ab09', 'zquillfeather-laptop', 1, '2027-01-02 04:38:35+00', '2027-01-02 04:38:35+00', 1, 'success', '[]', '[{"id": "zquillfeather", "type": "user", "after": {"comment": "Zelda Quillfeather"}}]', '{}', '2027-01-02 04:38:35.06177+00', '2027-01-02 04:38:35.105074+00');
INSERT INTO goiardi.reports VALUES (3, '0321e558-4396-551e-8d02-b3b8abe60873', 'bobstone-laptop', 1, '2027-01-02 04:38:35+00', '2027-01-02 04:38:35+00', 1, 'success', '[]', '[{"id": "bobstone", "type": "user", "after": {"comment": "Bob Stone"}}]', '{}', '2027-01-02 04:38:35.502203+00', '2027-01-02 04:38:35.545379+00');
INSERT INTO goiardi.roles VALUES (1, 'web', 1, 'Web servers', '["recipe[nginx]", "recipe[shop]"]', '{}', '{"authorization": {"sudo": {"users": ["zquillfeather", "bobstone"]}}}', '{}', '2027-01-02 04:38:33.771477+00', '2027-01-02 04:38:33.866266+00');
INSERT INTO goiardi.sandboxes VALUES (1, '12bd58b6578a734e27ad27dde7149877', 1, '2027-01-02 04:38:32.032753+00', '["abc31c19be1acad32c529bfe454dfa26"]', true);
INSERT INTO goiardi.sandboxes VALUES (2, 'fc355f7572152c219dfc7f0ee4a8e410', 1, '2027-01-02 04:38:32.467834+00', '["b513e162bd8038346916c2cf24f290f5"]', true);
INSERT INTO goiardi.sandboxes VALUES (3, '5792d7f650f8a42475661aae673c893e', 1, '2027-01-02 04:38:32.933582+00', '["e9dc15034edc42aba541f82c4891a561"]', true);
INSERT INTO goiardi.sandboxes VALUES (4, '9334a93d72239de526459ee55cace805', 1, '2027-01-02 04:38:33.393409+00', '["7da371e1fce13b01f50c265af64f4dbf"]', true);
INSERT INTO goiardi.search_collections VALUES (1, 1, 'client');
INSERT INTO goiardi.search_collections VALUES (2, 1, 'environment');
INSERT INTO goiardi.search_collections VALUES (3, 1, 'node');
INSERT INTO goiardi.search_collections VALUES (4, 1, 'role');
INSERT INTO goiardi.search_collections VALUES (5, 1, 'users');
INSERT INTO goiardi.search_collections VALUES (6, 1, 'secrets');
INSERT INTO goiardi.search_items VALUES (1, 1, 1, 'chef-webui', 'Chef\:\:ApiClient', 'json_class');
INSERT INTO goiardi.search_items VALUES (2, 1, 1, 'chef-webui', '-----BEGIN PUBLIC KEY-----\nMIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAl6VGeAKOwkPwsrGosQ9L\nO8alh08vjdJ2jLhebniMJhzQcDGN9GcjU9b7BsqSZ6An+8vPrtzxiz1ifS5XN4fx\n4zHiOd5hDhtIgD5mB2kqD79dCj4NxzqpG3lBQiVjcacH94qOhnBDWgD1MDXUuCIW\njZcI8R6+s9Ko3T1kB2iUtQomAVHY6xCoesK8J6efWfHadE/rT/hA7Yw35A72hJ95\nVRfhnT/xykeePzVmmXrTaazNjSt7lbUdsUwMZqqmGBpSXSALwBgwO6Sk/z727HQI\n6siMUP63mua0XT1xRbkQeYCC4omLchlsASC34jeFdqXqhLR15gZJdI1vUg980rka\nbQIDAQAB\n-----END PUBLIC KEY-----\n', 'public_key');
INSERT INTO goiardi.search_items VALUES (3, 1, 1, 'chef-webui', '', 'certificate');
INSERT INTO goiardi.search_items VALUES (4, 1, 1, 'chef-webui', 'chef-webui', 'name');
INSERT INTO goiardi.search_items VALUES (5, 1, 1, 'chef-webui', 'chef-webui', 'node_name');
INSERT INTO goiardi.search_items VALUES (6, 1, 1, 'chef-webui', 'client', 'chef_type');
INSERT INTO goiardi.search_items VALUES (7, 1, 1, 'chef-webui', 'false', 'validator');
INSERT INTO goiardi.search_items VALUES (8, 1, 1, 'chef-webui', '', 'orgname');
INSERT INTO goiardi.search_items VALUES (9, 1, 1, 'chef-webui', 'true', 'admin');
INSERT INTO goiardi.search_items VALUES (10, 1, 1, 'chef-validator', 'chef-validator', 'name');
INSERT INTO goiardi.search_items VALUES (11, 1, 1, 'chef-validator', '-----BEGIN PUBLIC KEY-----\nMIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA36okhiDUG8TX/ByhOarl\nHCMs7g32L+k2wY4JfGsp+3dPY62EHnYm1kGsJaWhaRNshrBYWNLgRNo8IqbhBf60\nKm8YIi3uXEOoGYrT+oakx5Oos2QA+MnrdsaA6XRakxuJB6kH0B57IegBH/ECcoUY\nA6CiLvUNfxWFY7miSKZH+RCDUqKzrNLh5e2jROvR3uuCGZo2DEl/VD609hfu2Ivj\n63jDGWuULcPHydbshrlZpx4sAyA4h0otkWkyFm3sYNMPe6+xJxoskyAthT/Gy2Do\nJKjCJtBkiQv13d+K0J+bWbCcStbcjGF1QOf/2/kUAFjBOqflZDZf0eW4sWHij0yf\nyQIDAQAB\n-----END PUBLIC KEY-----\n', 'public_key');
INSERT INTO goiardi.search_items VALUES (12, 1, 1, 'chef-validator', '', 'certificate');
INSERT INTO goiardi.search_items VALUES (13, 1, 1, 'chef-validator', '', 'orgname');
INSERT INTO goiardi.search_items VALUES (14, 1, 1, 'chef-validator', 'false', 'admin');
INSERT INTO goiardi.search_items VALUES (15, 1, 1, 'chef-validator', 'chef-validator', 'node_name');
INSERT INTO goiardi.search_items VALUES (16, 1, 1, 'chef-validator', 'Chef\:\:ApiClient', 'json_class');
INSERT INTO goiardi.search_items VALUES (17, 1, 1, 'chef-validator', 'client', 'chef_type');
INSERT INTO goiardi.search_items VALUES (18, 1, 1, 'chef-validator', 'true', 'validator');
INSERT INTO goiardi.search_items VALUES (19, 1, 2, '_default', 'Chef\:\:Environment', 'json_class');
INSERT INTO goiardi.search_items VALUES (20, 1, 2, '_default', 'The default Chef environment', 'description');
INSERT INTO goiardi.search_items VALUES (21, 1, 2, '_default', '_default', 'name');
INSERT INTO goiardi.search_items VALUES (22, 1, 2, '_default', 'environment', 'chef_type');
INSERT INTO goiardi.search_items VALUES (23, 1, 5, 'carolmoss', 'carol.moss@example.test', 'email');
INSERT INTO goiardi.search_items VALUES (24, 1, 5, 'carolmoss', '+1-202-555-0119', 'pager');
INSERT INTO goiardi.search_items VALUES (25, 1, 5, 'carolmoss', '2001', 'uid');
INSERT INTO goiardi.search_items VALUES (26, 1, 5, 'carolmoss', 'sysadmin', 'groups');
INSERT INTO goiardi.search_items VALUES (27, 1, 5, 'carolmoss', 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5oPCndvIuuEaxz9mhxo3cffD7aQQ= carol.moss@example.test', 'ssh_keys');
INSERT INTO goiardi.search_items VALUES (28, 1, 5, 'carolmoss', 'carolmoss', 'id');
INSERT INTO goiardi.search_items VALUES (29, 1, 5, 'carolmoss', 'Carol Moss', 'comment');
INSERT INTO goiardi.search_items VALUES (37, 1, 5, 'bobstone', '2003', 'uid');
INSERT INTO goiardi.search_items VALUES (38, 1, 5, 'bobstone', 'sysadmin', 'groups');
INSERT INTO goiardi.search_items VALUES (39, 1, 5, 'bobstone', 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5z/G3q1WQrDBwFgE1d10XMl0MO8A= bob.stone@example.test', 'ssh_keys');
INSERT INTO goiardi.search_items VALUES (40, 1, 5, 'bobstone', 'bobstone', 'id');
INSERT INTO goiardi.search_items VALUES (41, 1, 5, 'bobstone', 'Bob Stone', 'comment');
INSERT INTO goiardi.search_items VALUES (42, 1, 5, 'bobstone', 'bob.stone@example.test', 'email');
INSERT INTO goiardi.search_items VALUES (43, 1, 5, 'bobstone', '+1-202-555-0177', 'pager');
INSERT INTO goiardi.search_items VALUES (44, 1, 5, 'zquillfeather', '2002', 'uid');
INSERT INTO goiardi.search_items VALUES (45, 1, 5, 'zquillfeather', 'sysadmin', 'groups');
INSERT INTO goiardi.search_items VALUES (46, 1, 5, 'zquillfeather', 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5h/ZqW5i16FYxl1mDraRYiQn4jDA= zelda.quillfeather@example.test', 'ssh_keys');
INSERT INTO goiardi.search_items VALUES (47, 1, 5, 'zquillfeather', 'zquillfeather', 'id');
INSERT INTO goiardi.search_items VALUES (48, 1, 5, 'zquillfeather', 'Zelda Quillfeather', 'comment');
INSERT INTO goiardi.search_items VALUES (49, 1, 5, 'zquillfeather', 'zelda.quillfeather@example.test', 'email');
INSERT INTO goiardi.search_items VALUES (50, 1, 5, 'zquillfeather', '+1-202-555-0142', 'pager');
INSERT INTO goiardi.search_items VALUES (51, 1, 6, 'shop', 'shop', 'id');
INSERT INTO goiardi.search_items VALUES (52, 1, 6, 'shop', 'UELRRmZ1GKGlAXZElGuGUKr8pEw=', 'password.encrypted_data');
INSERT INTO goiardi.search_items VALUES (53, 1, 6, 'shop_keys', 'AxRThYMVmnzSB81s3c0iSau1LAM=', 'bobstone');
INSERT INTO goiardi.search_items VALUES (54, 1, 6, 'shop_keys', 'Q+Pz57+cTXXjKelwQxJ7TWgTXUw=', 'web1');
INSERT INTO goiardi.search_items VALUES (55, 1, 6, 'shop_keys', 'shop_keys', 'id');
INSERT INTO goiardi.search_items VALUES (56, 1, 6, 'shop_keys', 'bobstone', 'admins');
INSERT INTO goiardi.search_items VALUES (57, 1, 6, 'shop_keys', 'zquillfeather', 'admins');
INSERT INTO goiardi.search_items VALUES (58, 1, 6, 'shop_keys', 'web1', 'clients');
INSERT INTO goiardi.search_items VALUES (59, 1, 6, 'shop_keys', '74Q4ujXaR8Mgvw9mm8CRmp5h0yE=', 'zquillfeather');
INSERT INTO goiardi.search_items VALUES (67, 1, 4, 'web', 'recipe\[nginx\]', 'run_list');
INSERT INTO goiardi.search_items VALUES (68, 1, 4, 'web', 'recipe\[shop\]', 'run_list');
INSERT INTO goiardi.search_items VALUES (69, 1, 4, 'web', 'nginx', 'recipe');
INSERT INTO goiardi.search_items VALUES (70, 1, 4, 'web', 'shop', 'recipe');
INSERT INTO goiardi.search_items VALUES (71, 1, 4, 'web', 'map\[\]', 'env_run_lists');
INSERT INTO goiardi.search_items VALUES (72, 1, 4, 'web', 'Web servers', 'description');
INSERT INTO goiardi.search_items VALUES (73, 1, 4, 'web', 'bobstone', 'default_attributes.authorization.sudo.users');
INSERT INTO goiardi.search_items VALUES (74, 1, 4, 'web', 'zquillfeather', 'default_attributes.authorization.sudo.users');
INSERT INTO goiardi.search_items VALUES (75, 1, 4, 'web', 'web', 'name');
INSERT INTO goiardi.search_items VALUES (76, 1, 4, 'web', 'role', 'chef_type');
INSERT INTO goiardi.search_items VALUES (77, 1, 4, 'web', 'Chef\:\:Role', 'json_class');
INSERT INTO goiardi.search_items VALUES (83, 1, 2, 'production', 'Chef\:\:Environment', 'json_class');
INSERT INTO goiardi.search_items VALUES (84, 1, 2, 'production', 'Ask Zelda Quillfeather before a deploy', 'description');
INSERT INTO goiardi.search_items VALUES (85, 1, 2, 'production', 'bob.stone@example.test', 'default_attributes.alerts.recipients');
INSERT INTO goiardi.search_items VALUES (86, 1, 2, 'production', 'zelda.quillfeather@example.test', 'default_attributes.alerts.recipients');
INSERT INTO goiardi.search_items VALUES (87, 1, 2, 'production', '= 1.0.0', 'cookbook_versions.nginx');
INSERT INTO goiardi.search_items VALUES (88, 1, 2, 'production', 'production', 'name');
INSERT INTO goiardi.search_items VALUES (89, 1, 2, 'production', 'environment', 'chef_type');
INSERT INTO goiardi.search_items VALUES (90, 1, 1, 'web1', 'web1', 'node_name');
INSERT INTO goiardi.search_items VALUES (91, 1, 1, 'web1', 'Chef\:\:ApiClient', 'json_class');
INSERT INTO goiardi.search_items VALUES (92, 1, 1, 'web1', 'client', 'chef_type');
INSERT INTO goiardi.search_items VALUES (93, 1, 1, 'web1', 'false', 'validator');
INSERT INTO goiardi.search_items VALUES (94, 1, 1, 'web1', '-----BEGIN PUBLIC KEY-----\nMIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAs3Hw+uDgV+JgxQgpQLDp\nuHsb1q/t2FO/Mt4AVt69+GCKasjx45PtKxAKkBAKIdVe3pJes8mGIRGozMtbiWMM\nhH6KeLJ67dTKdG1iL6lgqNVo8pcU3mpluLuKJTRdEOfayFZVPnt2Q7jkLA8Mp2aS\nTvWERI/Cp0mrOyAfgYyM2JOtg6PGk8LAfuLEiE0j6wNLLkvD2m2NhXFQ7d/C22xN\n4i5EKRMov7hj8JPVpIesPQLDKiJs5VDaaYo/8RIfKK2uYPRm/wikPvjQpiN52MbS\niXgBSSkJOubEtLbDpEkXyY21VZNK9qEO8oJpdtB3BFP04tNiwYAmd4M8Ka+/Ba/d\n7QIDAQAB\n-----END PUBLIC KEY-----\n', 'public_key');
INSERT INTO goiardi.search_items VALUES (95, 1, 1, 'web1', 'web1', 'name');
INSERT INTO goiardi.search_items VALUES (96, 1, 1, 'web1', '', 'orgname');
INSERT INTO goiardi.search_items VALUES (97, 1, 1, 'web1', 'false', 'admin');
INSERT INTO goiardi.search_items VALUES (98, 1, 1, 'web1', '', 'certificate');
INSERT INTO goiardi.search_items VALUES (105, 1, 3, 'web1', 'web1', 'name');
INSERT INTO goiardi.search_items VALUES (106, 1, 3, 'web1', 'role\[web\]', 'run_list');
INSERT INTO goiardi.search_items VALUES (107, 1, 3, 'web1', '192.0.2.10', 'ipaddress');
INSERT INTO goiardi.search_items VALUES (108, 1, 3, 'web1', '2001', 'etc.passwd.carolmoss.uid');
INSERT INTO goiardi.search_items VALUES (109, 1, 3, 'web1', 'Zelda Quillfeather', 'etc.passwd.zquillfeather.gecos');
INSERT INTO goiardi.search_items VALUES (110, 1, 3, 'web1', 'Carol Moss', 'etc.passwd.carolmoss.gecos');
INSERT INTO goiardi.search_items VALUES (111, 1, 3, 'web1', 'node', 'chef_type');
INSERT INTO goiardi.search_items VALUES (112, 1, 3, 'web1', 'debian', 'platform');
INSERT INTO goiardi.search_items VALUES (113, 1, 3, 'web1', '2003', 'etc.passwd.bobstone.uid');
INSERT INTO goiardi.search_items VALUES (114, 1, 3, 'web1', '2002', 'etc.passwd.zquillfeather.uid');
INSERT INTO goiardi.search_items VALUES (115, 1, 3, 'web1', '/home/bobstone', 'etc.passwd.bobstone.dir');
INSERT INTO goiardi.search_items VALUES (116, 1, 3, 'web1', 'web1', 'hostname');
INSERT INTO goiardi.search_items VALUES (117, 1, 3, 'web1', 'Bob Stone', 'etc.passwd.bobstone.gecos');
INSERT INTO goiardi.search_items VALUES (118, 1, 3, 'web1', 'production', 'chef_environment');
INSERT INTO goiardi.search_items VALUES (119, 1, 3, 'web1', 'web', 'role');
INSERT INTO goiardi.search_items VALUES (120, 1, 3, 'web1', 'Chef\:\:Node', 'json_class');
INSERT INTO goiardi.search_items VALUES (121, 1, 3, 'web1', '/home/zquillfeather', 'etc.passwd.zquillfeather.dir');
INSERT INTO goiardi.search_items VALUES (122, 1, 3, 'web1', '/home/carolmoss', 'etc.passwd.carolmoss.dir');
INSERT INTO goiardi.search_items VALUES (123, 1, 1, 'zquillfeather-laptop', 'zquillfeather-laptop', 'node_name');
INSERT INTO goiardi.search_items VALUES (124, 1, 1, 'zquillfeather-laptop', 'Chef\:\:ApiClient', 'json_class');
INSERT INTO goiardi.search_items VALUES (125, 1, 1, 'zquillfeather-laptop', '', 'orgname');
INSERT INTO goiardi.search_items VALUES (126, 1, 1, 'zquillfeather-laptop', '-----BEGIN PUBLIC KEY-----\nMIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA1bUTvkxwp9MYKJ45iAe6\nsrYMce2oWUa/PiKHLzMxQLhbj+jt3ZFe9Sb9ThOjRzvp05zKE5Qat1Xb58V3+3uz\nFHXO+6o2peHsb3dw8ic3ou7vmdHtuNaJRyoTCw/sU7fwJTI45Py5mW00LC40vdHY\noxtb3kgKyhT1HJDZmFWXTdVQhR7E2Njsx6phqmgAKAwX9k6tVhxmGz9Xkk9tV4lG\naUe8ny9ojQaT8yp+JSw+ZBr8cM8hT8q9Xtta0R36U6IrkJcq2TfkrtrrpMnrzfN5\nsiuDiB6juzd9JILimtxwtkmHqPmcjAdfAKa5QzpVB3CvZKY+UvCMlXpn4Nho18FI\nawIDAQAB\n-----END PUBLIC KEY-----\n', 'public_key');
INSERT INTO goiardi.search_items VALUES (127, 1, 1, 'zquillfeather-laptop', 'false', 'admin');
INSERT INTO goiardi.search_items VALUES (128, 1, 1, 'zquillfeather-laptop', '', 'certificate');
INSERT INTO goiardi.search_items VALUES (129, 1, 1, 'zquillfeather-laptop', 'zquillfeather-laptop', 'name');
INSERT INTO goiardi.search_items VALUES (130, 1, 1, 'zquillfeather-laptop', 'client', 'chef_type');
INSERT INTO goiardi.search_items VALUES (131, 1, 1, 'zquillfeather-laptop', 'false', 'validator');
INSERT INTO goiardi.search_items VALUES (137, 1, 3, 'zquillfeather-laptop', 'debian', 'platform');
INSERT INTO goiardi.search_items VALUES (138, 1, 3, 'zquillfeather-laptop', 'Zelda Quillfeather', 'etc.passwd.zquillfeather.gecos');
INSERT INTO goiardi.search_items VALUES (139, 1, 3, 'zquillfeather-laptop', '2002', 'etc.passwd.zquillfeather.uid');
INSERT INTO goiardi.search_items VALUES (140, 1, 3, 'zquillfeather-laptop', 'zelda.quillfeather@example.test', 'owner');
INSERT INTO goiardi.search_items VALUES (141, 1, 3, 'zquillfeather-laptop', 'node', 'chef_type');
INSERT INTO goiardi.search_items VALUES (142, 1, 3, 'zquillfeather-laptop', 'zquillfeather-laptop', 'hostname');
INSERT INTO goiardi.search_items VALUES (143, 1, 3, 'zquillfeather-laptop', '192.0.2.142', 'ipaddress');
INSERT INTO goiardi.search_items VALUES (144, 1, 3, 'zquillfeather-laptop', '/home/zquillfeather', 'etc.passwd.zquillfeather.dir');
INSERT INTO goiardi.search_items VALUES (145, 1, 3, 'zquillfeather-laptop', 'zquillfeather-laptop', 'name');
INSERT INTO goiardi.search_items VALUES (146, 1, 3, 'zquillfeather-laptop', '_default', 'chef_environment');
INSERT INTO goiardi.search_items VALUES (147, 1, 3, 'zquillfeather-laptop', 'Chef\:\:Node', 'json_class');
INSERT INTO goiardi.search_items VALUES (148, 1, 1, 'bobstone-laptop', 'false', 'validator');
INSERT INTO goiardi.search_items VALUES (149, 1, 1, 'bobstone-laptop', 'bobstone-laptop', 'name');
INSERT INTO goiardi.search_items VALUES (150, 1, 1, 'bobstone-laptop', 'Chef\:\:ApiClient', 'json_class');
INSERT INTO goiardi.search_items VALUES (151, 1, 1, 'bobstone-laptop', '', 'orgname');
INSERT INTO goiardi.search_items VALUES (152, 1, 1, 'bobstone-laptop', '-----BEGIN PUBLIC KEY-----\nMIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAmN5KBxCwIino0oV/X4Ow\n52qJAr2dZTZ3h10C5m0cqfPnDo8iD9AI9NwJ6q2NsOY5L8c6hB+EiXfhcga5ugqH\nm6G2sTutRcANy8mc/t85foYvHdGtEyxr1yCjYKEiz3pSK21TeylRp2phytya29zL\nRyxiY5S7APBVXF2ABvZlUGZAT8pjBVe+fxTqAbbLWL/jhOra9+NcKWm7ao4E06Rz\no77IeQI4DkWec5w/UM0POMq+2Qov7xG4u9/b55RN9sfvOBD2KfROWVJeyeibC6o0\nvr/TIbILI/Gj87008Vbic5Uf8jzIjuWMUxYqr3JXnwXUEwVZ22bbrEP6pg7pARkm\nTQIDAQAB\n-----END PUBLIC KEY-----\n', 'public_key');
INSERT INTO goiardi.search_items VALUES (153, 1, 1, 'bobstone-laptop', 'false', 'admin');
INSERT INTO goiardi.search_items VALUES (154, 1, 1, 'bobstone-laptop', '', 'certificate');
INSERT INTO goiardi.search_items VALUES (155, 1, 1, 'bobstone-laptop', 'bobstone-laptop', 'node_name');
INSERT INTO goiardi.search_items VALUES (156, 1, 1, 'bobstone-laptop', 'client', 'chef_type');
INSERT INTO goiardi.search_items VALUES (162, 1, 3, 'bobstone-laptop', 'node', 'chef_type');
INSERT INTO goiardi.search_items VALUES (163, 1, 3, 'bobstone-laptop', 'debian', 'platform');
INSERT INTO goiardi.search_items VALUES (164, 1, 3, 'bobstone-laptop', 'Bob Stone', 'etc.passwd.bobstone.gecos');
INSERT INTO goiardi.search_items VALUES (165, 1, 3, 'bobstone-laptop', 'bobstone-laptop', 'hostname');
INSERT INTO goiardi.search_items VALUES (166, 1, 3, 'bobstone-laptop', 'bob.stone@example.test', 'owner');
INSERT INTO goiardi.search_items VALUES (167, 1, 3, 'bobstone-laptop', 'bobstone-laptop', 'name');
INSERT INTO goiardi.search_items VALUES (168, 1, 3, 'bobstone-laptop', '_default', 'chef_environment');
INSERT INTO goiardi.search_items VALUES (169, 1, 3, 'bobstone-laptop', 'Chef\:\:Node', 'json_class');
INSERT INTO goiardi.search_items VALUES (170, 1, 3, 'bobstone-laptop', '192.0.2.77', 'ipaddress');
INSERT INTO goiardi.search_items VALUES (171, 1, 3, 'bobstone-laptop', '2003', 'etc.passwd.bobstone.uid');
INSERT INTO goiardi.search_items VALUES (172, 1, 3, 'bobstone-laptop', '/home/bobstone', 'etc.passwd.bobstone.dir');
INSERT INTO goiardi.users VALUES (7340, 'admin', 'admin', NULL, true, '-----BEGIN PUBLIC KEY-----
MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA2bVOFXGUgqUc3CduGGPO
3YjbY/OYpmFDobD42f8LG9zSCY/Vrn4MSZCj/Y40tfN/qrNkzZqhwaSTVCBylx1C
izyb+c0hzJenNVFg1cbSppYxIqSn39N0CZYkQcrNEYFfJEqVWdVfZleNW4U6DUqR
2yS5YlyS1y0FqoXLk4AzA8Xcdjc7Q/4JKi+3VLlNIOUyy6ocaJr7pBqrCJUn7Qqx
095+LVVjBeBJI9zyC9JNZSeIrwa5c/1nD1Zj99gOf/Y2Sx/AkyUVeV0LjF2e8L8K
upPWsshWeECF7LrfhQG86uN0qGg9DzxShDHQyQl0cRO2Z+1BY4KZqPZgWHTbdhaE
1QIDAQAB
', '', '\x1431ea8f697b303da6ee5d4ce0f6d01e7daddd606d8ee35ba9eafe9fd792efa5e4aed9680e912050595fc77014838ec190db56c0fc39d82c1e99d6bf55decc5c', '2027-01-02 04:38:30.240715+00', '2027-01-02 04:38:30.240715+00');
INSERT INTO goiardi.users VALUES (7341, 'carolmoss', 'carolmoss', NULL, true, '-----BEGIN PUBLIC KEY-----
MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA4JAN84OC+B/GZBx4pqub
0yerPY70c0Ces4Pe7UoH3B7HOn27cUWhemPMJbINesq+U4aCLrGC+qMuqDUhBczl
rApZPBabAoe/xvLp7vgUb/iqZbigaQ2vhjEhD4y5us1DehqkP5Vkkw3l8jIYQlwi
0XHqSj59VqSRBNkMim4QJc9bs1zsm8E2yl1abCyqXDWizp0zpQB0k/qOskhEYDOZ
tkDc8xwo1Ag5Rma8semYGDS+NbIxmfzhupqckToWFdqFxZdSill0EIF+/pPg4YV9
5XWlAdjU3o9U9ndcPwgkuY8C6P2D1Bs9tuYNtxhW8iC1wXSMjRY6NE74EewyZkcA
UQIDAQAB
', '3bbaba6a2bd7b7b6fc11257ee361715edd9a64cee8f6cca254df8eb0288faabf3b3fea37a24b8c77d131b0538d8a96314e4e0f7b279b79b5343991e6b66ebe24', '\xeb2bf82184d19b80f95ce9554a7989e51e0cc0fe522fac53de759c58b54fe0f3fec6ec7e50200754f7d83ffb6635c04bf0939e9bbded02ee7ba15805dd52497c', '2027-01-02 04:38:30.442499+00', '2027-01-02 04:38:30.442499+00');
INSERT INTO goiardi.users VALUES (7342, 'zquillfeather', 'zquillfeather', NULL, true, '-----BEGIN PUBLIC KEY-----
MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAzPKxUH5vtLmLj1nMnhFu
k4oSos+siFmE4c2WD2BSFdPNmXSJaAqUlPA1ewzuUblBwcTUJc7Snl4wiJjCWmD6
SJERaOdMogaY7EU03+FLq1/rHS7+TUWuAk89gjuEjXkM93srtuc1GXHQNBYEzR4D
d1M5yuLIq0H4fYlfeso3kF2iPcROh419fXEVBtGK0X2GFSYK242ZGGTvibCfpBMb
JzSOTZuFZzJcip0hNpvD+dY/oEMuG/5QWxh177mV3ydVg9kA7hHNuY8MIUHPSWKT
eRhjzor8wYXrFCp83HujK7+wYFsR3TbX3pe0gI2300JjJNdi5d+D8GdH1MLxtja/
9wIDAQAB
', 'fd82672cedd571d767c1e01c393f8470a1e63481f747ba237d45e82ad2000da916e5fbc52198eb7f9aabe8150b5623dccc5b1d4b9577a7b29fe59b9a28d1d476', '\x189ced0f35b0dca35ff94d588448ec515c9796f6608fb654a2b1b69a4b6f95804e30acd6272ca86f71faaed92f67382b2c4fe6646e12a24569541be53891d07d', '2027-01-02 04:38:30.586721+00', '2027-01-02 04:38:30.823038+00');
INSERT INTO goiardi.users VALUES (7343, 'bobstone', 'bobstone', NULL, true, '-----BEGIN PUBLIC KEY-----
MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAnvWJn8u8oJNoi4zqpU7f
0s7Qyn0UOg2MAI1Z9KdCzB6LiCYMUowMQoS51tIQWYq2de1c0QezTJo5yJWDU1Cv
GeUMZpqkltjDy2ytBaqVOCHhcM6UvftHpJ2bBeEZUj6vbUzj58Vi+ajNZSEp0KRN
G1H1Rsgj176k1IjtnvxvRyfenMaewtl3uvLx9AmkUE7ormEu6Rr5aQrG38WWAsLG
01bVxsraBQ/3b9LUB1ktj60Ax5+LYCvU10pxtpK+DDz/YdJSQGeBPsfttXqPezzI
7Rhp6UAS0Tz6Dru/TkIvAnOejtRjRELV/lQuNxidunmOboTQRlK41bz5viVZxRyx
BQIDAQAB
', 'fbdef0d64a7a0858faa749f7b0dc57bdaac44f5a10e889ccc801580fa49a0cb2946744b019495e99f4bb4a8008f212ce893772e88e00d421e5c23abd49c0921c', '\x0b9b44109aa67247def38f556be591ab4015cb6f49d08efba76b59f6b66c4034aa594c5824bc00a50e87f943a387f5d13fd5e61d3461b45d338a6cfbb4c9cd80', '2027-01-02 04:38:30.734786+00', '2027-01-02 04:38:30.916564+00');
SELECT pg_catalog.setval('goiardi.clients_id_seq', 7344, true);
SELECT pg_catalog.setval('goiardi.cookbook_versions_id_seq', 4, true);
SELECT pg_catalog.setval('goiardi.cookbooks_id_seq', 2, true);
SELECT pg_catalog.setval('goiardi.data_bag_items_id_seq', 5, true);
SELECT pg_catalog.setval('goiardi.data_bags_id_seq', 2, true);
SELECT pg_catalog.setval('goiardi.environments_id_seq', 2, true);
SELECT pg_catalog.setval('goiardi.file_checksums_id_seq', 4, true);
SELECT pg_catalog.setval('goiardi.log_infos_id_seq', 32, true);
SELECT pg_catalog.setval('goiardi.node_statuses_id_seq', 3, true);
SELECT pg_catalog.setval('goiardi.nodes_id_seq', 3, true);
SELECT pg_catalog.setval('goiardi.organizations_id_seq', 1, true);
SELECT pg_catalog.setval('goiardi.reports_id_seq', 3, true);
SELECT pg_catalog.setval('goiardi.roles_id_seq', 1, true);
SELECT pg_catalog.setval('goiardi.sandboxes_id_seq', 4, true);
SELECT pg_catalog.setval('goiardi.search_collections_id_seq', 6, true);
SELECT pg_catalog.setval('goiardi.search_items_id_seq', 172, true);
SELECT pg_catalog.setval('goiardi.shovey_run_streams_id_seq', 1, false);
SELECT pg_catalog.setval('goiardi.shovey_runs_id_seq', 1, false);
SELECT pg_catalog.setval('goiardi.shoveys_id_seq', 1, false);
SELECT pg_catalog.setval('goiardi.users_id_seq', 7343, true);
ALTER TABLE ONLY goiardi.clients
    ADD CONSTRAINT clients_organization_id_name_key UNIQUE (organization_id, name);
ALTER TABLE ONLY goiardi.clients
    ADD CONSTRAINT clients_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.cookbook_versions
    ADD CONSTRAINT cookbook_versions_cookbook_id_major_ver_minor_ver_patch_ver_key UNIQUE (cookbook_id, major_ver, minor_ver, patch_ver);
ALTER TABLE ONLY goiardi.cookbook_versions
    ADD CONSTRAINT cookbook_versions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.cookbooks
    ADD CONSTRAINT cookbooks_organization_id_name_key UNIQUE (organization_id, name);
ALTER TABLE ONLY goiardi.cookbooks
    ADD CONSTRAINT cookbooks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.data_bag_items
    ADD CONSTRAINT data_bag_items_data_bag_id_name_key UNIQUE (data_bag_id, name);
ALTER TABLE ONLY goiardi.data_bag_items
    ADD CONSTRAINT data_bag_items_data_bag_id_orig_name_key UNIQUE (data_bag_id, orig_name);
ALTER TABLE ONLY goiardi.data_bag_items
    ADD CONSTRAINT data_bag_items_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.data_bags
    ADD CONSTRAINT data_bags_organization_id_name_key UNIQUE (organization_id, name);
ALTER TABLE ONLY goiardi.data_bags
    ADD CONSTRAINT data_bags_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.environments
    ADD CONSTRAINT environments_organization_id_name_key UNIQUE (organization_id, name);
ALTER TABLE ONLY goiardi.environments
    ADD CONSTRAINT environments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.file_checksums
    ADD CONSTRAINT file_checksums_organization_id_checksum_key UNIQUE (organization_id, checksum);
ALTER TABLE ONLY goiardi.file_checksums
    ADD CONSTRAINT file_checksums_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.log_infos
    ADD CONSTRAINT log_infos_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.node_statuses
    ADD CONSTRAINT node_statuses_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.nodes
    ADD CONSTRAINT nodes_organization_id_name_key UNIQUE (organization_id, name);
ALTER TABLE ONLY goiardi.nodes
    ADD CONSTRAINT nodes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.organizations
    ADD CONSTRAINT organizations_name_key UNIQUE (name);
ALTER TABLE ONLY goiardi.organizations
    ADD CONSTRAINT organizations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.reports
    ADD CONSTRAINT reports_run_id_key UNIQUE (run_id);
ALTER TABLE ONLY goiardi.roles
    ADD CONSTRAINT roles_organization_id_name_key UNIQUE (organization_id, name);
ALTER TABLE ONLY goiardi.roles
    ADD CONSTRAINT roles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.sandboxes
    ADD CONSTRAINT sandboxes_organization_id_sbox_id_key UNIQUE (organization_id, sbox_id);
ALTER TABLE ONLY goiardi.sandboxes
    ADD CONSTRAINT sandboxes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.search_collections
    ADD CONSTRAINT search_collections_organization_id_name_key UNIQUE (organization_id, name);
ALTER TABLE ONLY goiardi.search_collections
    ADD CONSTRAINT search_collections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.search_items
    ADD CONSTRAINT search_items_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.shovey_run_streams
    ADD CONSTRAINT shovey_run_streams_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.shovey_run_streams
    ADD CONSTRAINT shovey_run_streams_shovey_run_id_output_type_seq_key UNIQUE (shovey_run_id, output_type, seq);
ALTER TABLE ONLY goiardi.shovey_runs
    ADD CONSTRAINT shovey_runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.shovey_runs
    ADD CONSTRAINT shovey_runs_shovey_id_node_name_key UNIQUE (shovey_id, node_name);
ALTER TABLE ONLY goiardi.shoveys
    ADD CONSTRAINT shoveys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY goiardi.shoveys
    ADD CONSTRAINT shoveys_run_id_key UNIQUE (run_id);
ALTER TABLE ONLY goiardi.users
    ADD CONSTRAINT users_email_key UNIQUE (email);
ALTER TABLE ONLY goiardi.users
    ADD CONSTRAINT users_name_key UNIQUE (name);
ALTER TABLE ONLY goiardi.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
CREATE INDEX log_info_orgs ON goiardi.log_infos USING btree (organization_id);
CREATE INDEX log_infos_action ON goiardi.log_infos USING btree (action);
CREATE INDEX log_infos_actor ON goiardi.log_infos USING btree (actor_id);
CREATE INDEX log_infos_obj ON goiardi.log_infos USING btree (object_type, object_name);
CREATE INDEX log_infos_time ON goiardi.log_infos USING btree ("time");
CREATE INDEX node_is_down ON goiardi.nodes USING btree (is_down);
CREATE INDEX node_status_status ON goiardi.node_statuses USING btree (status);
CREATE INDEX node_status_time ON goiardi.node_statuses USING btree (updated_at);
CREATE INDEX nodes_chef_env ON goiardi.nodes USING btree (chef_environment);
CREATE INDEX report_node_organization ON goiardi.reports USING btree (node_name, organization_id);
CREATE INDEX report_organization_id ON goiardi.reports USING btree (organization_id);
CREATE INDEX search_btree_idx ON goiardi.search_items USING btree (path);
CREATE INDEX search_col_name ON goiardi.search_collections USING btree (name);
CREATE INDEX search_gist_idx ON goiardi.search_items USING gist (path);
CREATE INDEX search_item_val_trgm ON goiardi.search_items USING gist (value goiardi.gist_trgm_ops);
CREATE INDEX search_multi_gist_idx ON goiardi.search_items USING gist (path, value goiardi.gist_trgm_ops);
CREATE INDEX search_org_col ON goiardi.search_items USING btree (organization_id, search_collection_id);
CREATE INDEX search_org_col_name ON goiardi.search_items USING btree (organization_id, search_collection_id, item_name);
CREATE INDEX search_org_id ON goiardi.search_items USING btree (organization_id);
CREATE INDEX search_val ON goiardi.search_items USING btree (value);
CREATE INDEX shovey_organization_id ON goiardi.shoveys USING btree (organization_id);
CREATE INDEX shovey_organization_run_id ON goiardi.shoveys USING btree (run_id, organization_id);
CREATE INDEX shovey_run_node_name ON goiardi.shovey_runs USING btree (node_name);
CREATE INDEX shovey_run_run_id ON goiardi.shovey_runs USING btree (shovey_uuid);
CREATE INDEX shovey_run_status ON goiardi.shovey_runs USING btree (status);
CREATE INDEX shovey_stream ON goiardi.shovey_run_streams USING btree (shovey_run_id, output_type);
CREATE INDEX shovey_uuid_node ON goiardi.shovey_runs USING btree (shovey_uuid, node_name);
CREATE INDEX shoveys_status ON goiardi.shoveys USING btree (status);
CREATE RULE insert_ignore AS
    ON INSERT TO goiardi.file_checksums
   WHERE (EXISTS ( SELECT 1
           FROM goiardi.file_checksums
          WHERE ((file_checksums.organization_id = new.organization_id) AND ((file_checksums.checksum)::text = (new.checksum)::text)))) DO INSTEAD NOTHING;
ALTER TABLE ONLY goiardi.cookbook_versions
    ADD CONSTRAINT cookbook_versions_cookbook_id_fkey FOREIGN KEY (cookbook_id) REFERENCES goiardi.cookbooks(id) ON DELETE RESTRICT;
ALTER TABLE ONLY goiardi.data_bag_items
    ADD CONSTRAINT data_bag_items_data_bag_id_fkey FOREIGN KEY (data_bag_id) REFERENCES goiardi.data_bags(id) ON DELETE RESTRICT;
ALTER TABLE ONLY goiardi.node_statuses
    ADD CONSTRAINT node_statuses_node_id_fkey FOREIGN KEY (node_id) REFERENCES goiardi.nodes(id) ON DELETE CASCADE;
ALTER TABLE ONLY goiardi.search_items
    ADD CONSTRAINT search_items_search_collection_id_fkey FOREIGN KEY (search_collection_id) REFERENCES goiardi.search_collections(id) ON DELETE RESTRICT;
ALTER TABLE ONLY goiardi.shovey_run_streams
    ADD CONSTRAINT shovey_run_streams_shovey_run_id_fkey FOREIGN KEY (shovey_run_id) REFERENCES goiardi.shovey_runs(id) ON DELETE RESTRICT;
ALTER TABLE ONLY goiardi.shovey_runs
    ADD CONSTRAINT shovey_runs_shovey_id_fkey FOREIGN KEY (shovey_id) REFERENCES goiardi.shoveys(id) ON DELETE RESTRICT;
