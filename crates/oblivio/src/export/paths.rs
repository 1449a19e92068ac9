//! Turns the names of tables and the keys of objects into paths that stay inside the archive's folder
//! on any system.

use std::collections::HashSet;

/// File systems take 255 bytes.
const LONGEST_NAME: usize = 150;
const MOST_FOLDERS: usize = 20;
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];

/// The paths that are taken, in lower case, since some systems do not mind it.
#[derive(Default)]
pub(super) struct Paths {
    files: HashSet<String>,
    folders: HashSet<String>,
}

/// One part of a path.
pub(super) fn safe_name(name: &str) -> String {
    // The marks of writing direction can make `exe` look like the middle of a name.
    let is_unsafe = |it: char| {
        it.is_control()
            || r#"/\<>:"|?*"#.contains(it)
            || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let name = name.replace(is_unsafe, "_");
    let name = name.trim_start().trim_end_matches(['.', ' ']);
    let (stem, extension) = split_extension(name);
    let stem = &stem[..stem.floor_char_boundary(LONGEST_NAME - extension.len())];

    let first = stem.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = first.len() == 4
        && (first.starts_with("com") || first.starts_with("lpt"))
        && first.ends_with(|it: char| it.is_ascii_digit());
    let mark =
        if name.is_empty() || is_port || DEVICES.contains(&first.as_str()) { "_" } else { "" };
    [mark, stem, extension].concat()
}

fn split_extension(name: &str) -> (&str, &str) {
    name.split_at(
        name.rfind('.').filter(|at| *at > 0 && name.len() - at <= 10).unwrap_or(name.len()),
    )
}

impl Paths {
    /// A path under `folder` for a key whose parts have `/` between them. No two calls give the same one.
    pub fn claim(&mut self, folder: &str, key: &str) -> String {
        let mut parts = Vec::from_iter(key.splitn(MOST_FOLDERS, '/').map(safe_name));
        let (name, mut path) = (parts.pop().unwrap_or_default(), folder.to_owned());
        for part in parts {
            path = unused(&format!("{path}/{part}"), "", |it| self.files.contains(it));
            self.folders.insert(path.to_lowercase());
        }
        let (stem, extension) = split_extension(&name);
        let is_taken = |it: &str| self.files.contains(it) || self.folders.contains(it);
        let path = unused(&format!("{path}/{stem}"), extension, is_taken);
        self.files.insert(path.to_lowercase());
        path
    }
}

fn unused(stem: &str, extension: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut path, mut number) = (format!("{stem}{extension}"), 1);
    while is_taken(&path.to_lowercase()) {
        number += 1;
        path = format!("{stem} ({number}){extension}");
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_leaves_its_folder_or_names_a_device() {
        for (key, path) in [
            ("../../etc/passwd", "f/_/_/etc/passwd"),
            ("/etc//x", "f/_/etc/_/x"),
            (r"C:\Windows\..\x.", "f/C__Windows_.._x"),
            ("a/CON.txt", "f/a/_CON.txt"),
            ("lpt1", "f/_lpt1"),
            ("cv\u{202e}fdp.exe\n", "f/cv_fdp.exe_"),
            ("Grüße/日本.png", "f/Grüße/日本.png"),
        ] {
            assert_eq!(Paths::default().claim("f", key), path);
        }
        let long = Paths::default().claim("f", &("é".repeat(400) + ".jpg"));
        assert!(long.len() <= LONGEST_NAME + 2 && long.ends_with("é.jpg"), "{long}");
    }

    #[test]
    fn no_file_takes_the_place_of_another_or_of_a_folder() {
        let mut paths = Paths::default();
        let claimed =
            ["a.txt", "A.TXT", "a.txt/b", "a.txt/c", "d/e", "d"].map(|key| paths.claim("f", key));
        assert_eq!(
            claimed,
            ["f/a.txt", "f/A (2).TXT", "f/a.txt (2)/b", "f/a.txt (2)/c", "f/d/e", "f/d (2)"]
        );
    }
}
