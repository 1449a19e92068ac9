-- Until `disk.is_full` is unset, every insert and update of the state fails as on a full disk.
SET synchronous_commit = on;
DO $$
DECLARE name text;
BEGIN
  IF to_regclass('disk') IS NULL THEN
    CREATE TABLE disk AS SELECT true AS is_full;
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS
      'BEGIN IF (SELECT is_full FROM disk) THEN RAISE disk_full; END IF; RETURN NULL; END';
    -- The worker may lock the same tables in another order.
    LOOP
      BEGIN
        FOR name IN SELECT tablename FROM pg_tables WHERE tablename LIKE 'oblivio%' LOOP
          EXECUTE format('CREATE TRIGGER refuse BEFORE INSERT OR UPDATE ON %I EXECUTE FUNCTION refuse()', name);
        END LOOP;
        EXIT;
      EXCEPTION WHEN deadlock_detected THEN NULL;
      END;
    END LOOP;
  END IF;
END $$;
UPDATE disk SET is_full = true;
