//! What the small application keeps outside its database: a folder, a sign-in service and billing.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use oblivio_testkit::fakes::{Fake, FakeBucket, Rest, Stripe};

use crate::fixture::{App, Layout, without};

/// Account 10's id begins as account 1's does, and accounts 1 and 2 share a file.
pub const ATTACHMENTS: &str = "
INSERT INTO users VALUES (10, 'jo@example.test', 'jo_march', 'active', '2024-04-01');
CREATE TABLE attachments (
    id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users, file text
);
CREATE INDEX attachments_by_user ON attachments (user_id);
INSERT INTO attachments VALUES (1, 1, 'diary'), (2, 1, 'both'), (3, 2, 'both'), (4, 2, 'diary2');
";
pub const ATTACHMENT_RULE: &str = "attachments.user_id = 'delete'\n";
pub const TEMPLATES: &str = "erase = ['avatars/{users.id}/*', 'files/{attachments.file}']\n";
pub const ANNS_FILES: [&str; 3] = ["avatars/1/a.png", "avatars/1/old/b.png", "files/diary"];
pub const OTHERS_FILES: [&str; 4] =
    ["avatars/10/a.png", "avatars/2/a.png", "files/both", "files/diary2"];

/// Gives account N the id `idp_N_k7` at the sign-in service.
pub const LOGINS: &str = "
ALTER TABLE users ADD COLUMN idp text;
UPDATE users SET idp = 'idp_' || id || '_k7';
";
pub const ANNS_LOGIN: &str = "idp_1_k7";

/// The statements that erase account 1 and its attachments by hand.
pub fn without_ann() -> String {
    format!("DELETE FROM attachments WHERE user_id = 1; {}", without("1"))
}

/// An application with a folder of uploads. `policy` goes on in `[stores.uploads]`.
pub fn with_uploads(layout: Layout, setup: &str, policy: &str) -> Result<App> {
    let store = format!("[stores.uploads]\nkind = 'folder'\npath = 'uploads'\n{TEMPLATES}");
    let policy = format!("{ATTACHMENT_RULE}{store}{policy}");
    let app = App::extended(layout, &format!("{ATTACHMENTS}{setup}"), &policy)?;
    app.upload(&ANNS_FILES)?;
    app.upload(&OTHERS_FILES)?;
    Ok(app)
}

impl App {
    pub fn upload(&self, keys: &[impl AsRef<str>]) -> Result<()> {
        keys.iter().try_for_each(|key| self.project.write(format!("uploads/{}", key.as_ref()), "x"))
    }

    /// Fails unless the files and links in `uploads` are just those in the `lists`.
    pub fn ensure_uploads(&self, lists: &[&[&str]]) -> Result<()> {
        let (mut found, mut wanted) = (Vec::new(), lists.concat());
        list(&self.project.folder().join("uploads"), "", &mut found)?;
        found.sort();
        wanted.sort_unstable();
        ensure!(found == wanted, "the folder has {found:?}, and should have {wanted:?}");
        Ok(())
    }
}

fn list(folder: &Path, prefix: &str, keys: &mut Vec<String>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let key = format!("{prefix}{}", entry.file_name().display());
        match entry.file_type()?.is_dir() {
            true => list(&entry.path(), &format!("{key}/"), keys)?,
            false => keys.push(key),
        }
    }
    Ok(())
}

/// A sign-in service at which accounts 1 to 3 are signed in.
pub fn sign_in_service() -> Result<Fake<Rest>> {
    let mut service = Rest::default();
    (1..=3).for_each(|id| service.add_user(&format!("idp_{id}_k7")));
    Fake::start(service)
}

/// The table `[providers.NAME]` for it, without a look-up.
pub fn blind_provider(name: &str, service: &Fake<Rest>) -> String {
    let (url, key) = (service.url("/v1"), Rest::KEY);
    format!(
        "[providers.{name}]\nkind = 'rest'\nurl = '{url}'\nkey = '{key}'\nid = '{{users.idp}}'\n"
    )
}

/// The same with a look-up.
pub fn provider(name: &str, service: &Fake<Rest>) -> String {
    blind_provider(name, service)
        + "exists = { path = '/auth/user/{id}', blocked = { status = 'suspended' } }\n"
}

/// How account 1 stands at the service. Fails if another account is not as it began.
pub fn anns_login(service: &Fake<Rest>) -> Result<&'static str> {
    let users = service.state().users.clone();
    let standing = |id| match users.get(id).map(|user| (user.is_suspended, user.sessions > 0)) {
        None => "deleted",
        Some((false, true)) => "signed in",
        Some((false, false)) => "signed out",
        Some((true, true)) => "suspended, signed in",
        Some((true, false)) => "suspended, signed out",
    };
    let others = ["idp_2_k7", "idp_3_k7"].map(standing);
    ensure!(others == ["signed in"; 2], "the others are {others:?}");
    Ok(standing(ANNS_LOGIN))
}

/// An application whose `[stores.uploads]` is a bucket with these settings.
pub fn with_bucket(setup: &str, settings: &str) -> Result<App> {
    let policy = format!("{ATTACHMENT_RULE}[stores.uploads]\nkind = 's3'\n{TEMPLATES}{settings}");
    App::extended(Layout::SQLITE, &format!("{ATTACHMENTS}{setup}"), &policy)
}

/// The settings for a fake one.
pub fn bucket_settings(bucket: &Fake<FakeBucket>) -> String {
    let endpoint = bucket.url("");
    format!(
        "bucket = 'b'\nendpoint = '{endpoint}'\nregion = 'auto'
         access_key_id = 'id'\nsecret_access_key = 'secret'\n"
    )
}

/// The table `[providers.billing]`, with this TOML for its `id`.
pub fn billing(stripe: &Fake<Stripe>, id: &str) -> String {
    let (url, key) = (stripe.url("/v1"), Stripe::KEY);
    format!("[providers.billing]\nkind = 'stripe'\nurl = '{url}'\nkey = '{key}'\nid = {id}\n")
}
