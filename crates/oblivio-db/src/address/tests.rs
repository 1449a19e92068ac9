use super::*;

const PRIVATE: &str = "10.0.0.1";
const PUBLIC: &str = "203.0.113.9";

fn parse(url: &str) -> Address {
    Address::parse(url, Path::new("")).unwrap_or_else(|error| panic!("{url}: {error}"))
}

fn refusal(url: &str) -> String {
    Address::parse(url, Path::new("")).expect_err(url).to_string()
}

fn mode(url: &str, address: &str) -> Mode {
    parse(url).on_server().unwrap().security.mode_at(address.parse().unwrap())
}

#[test]
fn frameworks_urls_name_the_same_database() {
    for url in [
        "postgres://ann:secret@db.test:5432/app",
        " \"postgresql://bob@DB.test:5432/app?schema=public&pgbouncer=true\"\n",
        "postgresql+psycopg://ann:p%40ss@db.test:5432/app?sslmode=require",
        "jdbc:postgresql://db.test:5432/app?user=ann&password=secret&ssl=true",
        "postgres://db.test:5432/app?schema_search_path=%22$user%22,public,extensions&pool=5",
        "postgres://ann@elsewhere:1/other?host=db.test&port=5432&dbname=app",
    ] {
        assert_eq!(parse(url).identity(), "postgres://db.test:5432/app");
    }
    for url in [
        "mysql://ann:secret@db.test/app",
        "mysql2://ann@DB.test:3306/app?encoding=utf8mb4&pool=5",
        "mariadb+pymysql://ann:p%40ss@db.test/app?charset=latin1",
        "jdbc:mysql://db.test/app?user=ann&password=secret&useSSL=true",
        "mysql://ann:secret@tcp(db.test:3306)/app?parseTime=true",
        "mysql://ann@elsewhere:1/other?host=db.test&port=3306&database=app",
    ] {
        assert_eq!(parse(url).identity(), "mysql://db.test:3306/app");
    }
    for url in [
        "sqlite://no/a.db",
        "sqlite:no/a.db?mode=rwc",
        "file:no/a.db?_pragma=busy_timeout(5000)&_fk=1",
        "sqlite:///file:no/a.db?uri=true",
        "no/a.db",
    ] {
        assert_eq!(parse(url).identity(), "sqlite:no/a.db");
    }
}

#[test]
fn several_hosts_may_be_listed_in_any_drivers_way() {
    for url in [
        "postgres://ann@one:1,[::1]:2/app",
        "postgres://ann@[::1]:2,one:1/app",
        "postgres://ann@/app?host=one,::1&port=1,2",
        "postgresql+psycopg://ann@/app?host=one:1&host=[::1]:2",
    ] {
        assert_eq!(parse(url).identity(), "postgres://[::1]:2,one:1/app");
    }
    let socket = parse("postgres://ann@/app?host=/cloudsql/a:b:c&port=5432");
    assert_eq!(socket.identity(), "postgres:///cloudsql/a:b:c:5432/app");
}

#[test]
fn a_project_behind_a_shared_host_is_a_tenant_and_a_role_is_none() {
    let tenant = |rest: &str| parse(&format!("postgres://{rest}")).tenant();
    assert_eq!(tenant("app.abcdefghijklmnopqrst@pooler.test/postgres"), "abcdefghijklmnopqrst");
    assert_eq!(tenant("ann@proxy.test/app?options=endpoint%3Dep-1"), "endpoint=ep-1");
    assert_eq!(tenant("ann:endpoint=ep-1;secret@proxy.test/app"), "endpoint=ep-1");
    assert_eq!(tenant("ann.lee:a;b@db.test/app?options=-c%20jit%3Doff"), "");
}

#[test]
fn a_url_gets_the_tls_that_its_driver_would_give_it() {
    use Mode::*;
    for (url, private, public) in [
        ("postgres://h/a", Prefer, VerifyFull),
        ("postgres://h/a?sslmode=disable", Disable, Disable),
        ("postgres://h/a?sslmode=prefer", Prefer, Prefer),
        ("postgres://h/a?sslmode=require", Require, Require),
        ("postgres://h/a?ssl=true", Require, VerifyFull),
        ("postgres://h/a?sslmode=prefer&channel_binding=require", Require, Require),
        ("postgres://h/a?sslmode=require&sslrootcert=a.pem", VerifyCa, VerifyCa),
        ("postgres://h/a?sslcert=a.pem", VerifyCa, VerifyCa),
        ("postgres://h/a?sslcert=a.pem&sslaccept=accept_invalid_certs", Prefer, Prefer),
        ("postgres://h/a?sslaccept=strict&sslmode=require", VerifyFull, VerifyFull),
        ("jdbc:postgresql://h/a?ssl=true", VerifyFull, VerifyFull),
        ("jdbc:postgresql://h/a?ssl=true&sslmode=require", Require, Require),
        ("mysql://h/a", Prefer, VerifyFull),
        ("mysql://h/a?useSSL=false", Disable, Disable),
        ("mysql://h/a?useSSL=true", Require, VerifyFull),
        ("mysql://h/a?useSSL=true&verifyServerCertificate=false", Require, Require),
        ("mysql://h/a?useSSL=true&verifyServerCertificate=true", VerifyCa, VerifyCa),
        ("mysql://h/a?sslMode=VERIFY_CA&useSSL=true", VerifyCa, VerifyCa),
        ("jdbc:mariadb://h/a?useSsl=true", VerifyFull, VerifyFull),
        ("mysql://h/a?ssl-ca=a.pem", VerifyCa, VerifyCa),
        ("mysql+pymysql://h/a?ssl_ca=a.pem", VerifyFull, VerifyFull),
        ("mysql+pymysql://h/a?ssl_ca=a.pem&ssl_check_hostname=false", VerifyCa, VerifyCa),
        ("mysql://h/a?ssl_verify_cert=true", VerifyCa, VerifyCa),
        ("mysql://h/a?ssl_verify_identity=True", VerifyFull, VerifyFull),
        ("mysql://h/a?tls=true", VerifyFull, VerifyFull),
        ("mysql://h/a?tls=skip-verify", Require, Require),
        ("mysql://h/a?sslaccept=strict&sslcert=a.pem", VerifyFull, VerifyFull),
        ("postgres://h/a?sslnegotiation=direct", Require, VerifyFull),
        (
            "postgres://h/a?ssl=true&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory",
            VerifyFull,
            VerifyFull,
        ),
        (
            "postgres://h/a?sslmode=require&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory",
            VerifyCa,
            VerifyCa,
        ),
        (r#"mysql://h/a?ssl={"rejectUnauthorized":true}"#, VerifyFull, VerifyFull),
        (r#"mysql://h/a?ssl={"rejectUnauthorized": false}"#, Require, Require),
    ] {
        assert_eq!((mode(url, PRIVATE), mode(url, PUBLIC)), (private, public), "{url}");
    }
}

#[test]
fn libpqs_variables_fill_in_what_the_url_omits() {
    let context = parts::UrlContext { scheme: "postgres", is_jdbc: false, folder: Path::new("") };
    let variable = |name: &str| match name {
        "PGSSLMODE" => Some("require".to_owned()),
        "PGCHANNELBINDING" => Some("require".to_owned()),
        _ => None,
    };
    let read = |rest| postgres::read(rest, &context, variable).unwrap().security;
    let (filled, own) = (read("//h/a"), read("//h/a?sslmode=disable&channel_binding=disable"));
    assert_eq!((filled.mode, filled.binds_channel), (Some(Mode::Require), true));
    assert_eq!((own.mode, own.binds_channel), (Some(Mode::Disable), false));

    let with =
        |set: &str| postgres::read("//h/a", &context, |name| (name == set).then(|| "1".to_owned()));
    assert!(with("PGREQUIRESSL").unwrap().security.must_encrypt);
    assert!(with("PGSERVICE").is_err_and(|error| error.to_string().contains("PGSERVICE")));
}

#[test]
fn a_bad_url_is_not_repeated() {
    for url in [
        "postgres://ann:se#cret@db.test/app",
        "postgres://ann:12/secret@db.test/app",
        "postgres://ann:12?secret@db.test/app",
        "postgres://ann:12?secret=1@db.test/app",
        "postgres://db.test/app?password=se&cret",
        "postgres://db.test/app?colour=secret",
        "mysql://ann:se#cret@db.test/app",
        "mysql://ann:secret@db.test",
        "mysql://ann:secret@db.test/app?ssl-mode=secret",
        "ann:secret@tcp(db.test:3306)/app",
        "mongodb://ann:secret@db.test/app",
        "prisma+postgres://accelerate.test/?api_key=secret",
        "host=db.test password=secret",
    ] {
        let error = refusal(url);
        assert!(!error.contains("cret") && error.contains("write"), "{error}");
    }
}
