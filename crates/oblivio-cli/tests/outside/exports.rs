//! The person's files in an export.

use anyhow::Result;
use oblivio_testkit::{Archive, Bucket, Minio};

use crate::fixture::{App, EXPORT, Layout};
use crate::places::{ANNS_FILES, OTHERS_FILES, with_bucket, with_uploads};

fn sections() -> String {
    format!(
        "\n{EXPORT}attachments = {{ by = 'user_id', include = ['id', 'file'], omit = 'user_id' }}"
    )
}

fn exported_files(app: &App) -> Result<Vec<String>> {
    app.run("export 1 --out copy.zip", 0)?;
    let paths = Archive::open(app.project.folder().join("copy.zip"))?.0.into_keys();
    Ok(paths.filter_map(|path| Some(path.strip_prefix("files/uploads/")?.to_owned())).collect())
}

#[test]
fn a_folder_gives_the_files_that_are_the_persons_alone() -> Result<()> {
    let app = with_uploads(Layout::SQLITE, "", &sections())?;
    app.project.write("uploads/files/diary", "dear diary")?;
    assert_eq!(exported_files(&app)?, ANNS_FILES);
    let archive = Archive::open(app.project.folder().join("copy.zip"))?;
    assert_eq!(archive.text("files/uploads/files/diary")?, "dear diary");
    assert!(archive.text("manifest.json")?.contains(r#""shared_files":1"#));
    app.ensure_uploads(&[&ANNS_FILES, &OTHERS_FILES])
}

#[cfg(unix)]
#[test]
fn no_name_or_link_leads_out_of_the_folder_or_the_archive() -> Result<()> {
    let setup = "INSERT INTO attachments VALUES (8, 1, '../../oblivio.toml'), (9, 1, '../avatars/2/a.png');";
    let app = with_uploads(Layout::SQLITE, setup, &sections())?;
    app.upload(&[r"avatars/1/..\..\up", "avatars/1/A.PNG", "avatars/1/<b>:con"])?;
    std::os::unix::fs::symlink(
        "../../../oblivio.toml",
        app.project.folder().join("uploads/avatars/1/link"),
    )?;
    let files = exported_files(&app)?;
    assert_eq!(
        std::collections::BTreeSet::from_iter(files.iter().map(|it| it.to_lowercase())).len(),
        6,
        "{files:?}"
    );
    assert!(
        Archive::open(app.project.folder().join("copy.zip"))?.files_holding("[subject]").is_empty()
    );
    assert!(
        Archive::open(app.project.folder().join("copy.zip"))?
            .text("manifest.json")?
            .contains(r#""missing_files":2"#)
    );
    Ok(())
}

#[test]
fn a_bucket_gives_them_too() -> Result<()> {
    let Some(server) = Minio::shared()? else { return Ok(()) };
    let bucket = Bucket::versioned(server)?;
    bucket.put(&[&ANNS_FILES[..], &OTHERS_FILES].concat())?;
    assert_eq!(
        exported_files(&with_bucket("", &(bucket.policy_lines()? + &sections()))?)?,
        ANNS_FILES
    );
    Ok(())
}

#[test]
fn a_store_that_does_not_answer_leaves_no_archive() -> Result<()> {
    let closed = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let settings = format!(
        "bucket = 'b'\nendpoint = 'http://{closed}'\nregion = 'auto'\naccess_key_id = 'id'\nsecret_access_key = 'secret'"
    );
    let (bucket, folder) = (
        with_bucket("", &(settings + &sections()))?,
        with_uploads(Layout::SQLITE, "", &sections())?,
    );
    std::fs::remove_dir_all(folder.project.folder().join("uploads"))?;
    for app in [bucket, folder] {
        let output = app.project.run_line("export 1 --out copy.zip")?;
        assert!(output.code != 0 && output.says("stores.uploads"), "{output}");
        assert!(!app.project.folder().join("copy.zip").exists());
    }
    Ok(())
}
