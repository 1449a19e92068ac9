//! Reads one page for a pull: first which rows, and then what the user may see of each.

use std::collections::{BTreeMap, HashMap, HashSet};

use oblivio_service_db::{DbTransaction, values};

use super::rows::{self, Purpose};
use super::{log, tables};
use crate::protocol::Update;
use crate::server::error::{Error, Result};
use crate::server::storage::{Page, Place, Scope};

/// A page ends with the row that takes it past this many bytes.
const FULL_PAGE: usize = 4 << 20;
const ROWS_AT_ONCE: usize = 100;

/// A row's table and id, and the place after it. An entry that only wakes the user has no table.
struct Candidate {
    key: (String, String),
    after: Place,
}

pub(super) async fn read(
    db: &mut DbTransaction<'_>,
    user: &str,
    place: Option<&Place>,
    most: usize,
) -> Result<Page> {
    let select = format!(
        "SELECT secret, {}, floor, coalesce((SELECT incarnation FROM oblivio_sync_users WHERE id = ?), 0)
         FROM oblivio_sync_meta",
        log::head_expression(db)
    );
    let (secret, head, floor, incarnation) = db.one(&select, &values![user]).await?;
    let select = "SELECT space FROM oblivio_sync_members WHERE user_id = ? ORDER BY space";
    let spaces = db.all::<(String,)>(select, &values![user]).await?.into_iter();
    let spaces = spaces.map(|(space,)| Scope::Space(space));
    let scopes = Vec::from_iter([Scope::User(user.to_owned())].into_iter().chain(spaces));

    let start = Place { position: head, resume: Some(Default::default()) };
    let Place { position, resume } = place.unwrap_or(&start);
    // One more than fits shows whether there is more.
    let (candidates, last) = match resume {
        Some(resume) => (live(db, &scopes, *position, resume, most + 1).await?, *position),
        None if *position == head => (Vec::new(), head),
        None => (changed(db, user, *position, most + 1).await?, head),
    };
    let (updates, taken) =
        read_updates(db, &scopes, &candidates[..most.min(candidates.len())]).await?;
    let next = match taken.checked_sub(1).filter(|_| taken < candidates.len()) {
        Some(at) => candidates[at].after.clone(),
        None => Place { position: last, resume: None },
    };
    let more = next.resume.is_some() || next.position < head;
    Ok(Page { updates, next, more, scopes, floor, head, secret, incarnation })
}

/// The live rows, scope by scope. What changes meanwhile is in the log after `position`.
async fn live(
    db: &mut DbTransaction<'_>,
    scopes: &[Scope],
    position: i64,
    [first_space, table, id]: &[String; 3],
    most: usize,
) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for (owner, space) in scopes.iter().map(rows::columns) {
        if space < first_space.as_str() || candidates.len() == most {
            continue;
        }
        let (table, id) = if space == first_space { (&**table, &**id) } else { ("", "") };
        let select = "SELECT tbl, item FROM oblivio_sync_rows
                      WHERE owner = ? AND space = ? AND deleted = 0 AND (tbl, item) > (?, ?)
                      ORDER BY tbl, item LIMIT ?";
        let room = (most - candidates.len()) as i64;
        for key in
            db.all::<(String, String)>(select, &values![owner, space, table, id, room]).await?
        {
            let resume = Some([space.to_owned(), key.0.clone(), key.1.clone()]);
            candidates.push(Candidate { key, after: Place { position, resume } });
        }
    }
    Ok(candidates)
}

/// The user's next entries. No scope gives more than a page, so a long backlog costs no more per page.
async fn changed(
    db: &mut DbTransaction<'_>,
    user: &str,
    after: i64,
    most: usize,
) -> Result<Vec<Candidate>> {
    let position = log::position_column(db);
    let of_scope = |columns| {
        format!(
            "SELECT {columns} FROM oblivio_sync_log
             WHERE owner = scopes.owner AND space = scopes.space AND {position} > ? AND id + 0 > scopes.since
             ORDER BY {position} LIMIT ?"
        )
    };
    let entries = match db.is_postgres() {
        true => format!("CROSS JOIN LATERAL ({}) AS entries", of_scope("position, tbl, item")),
        false => {
            format!("CROSS JOIN oblivio_sync_log AS entries ON entries.id IN ({})", of_scope("id"))
        }
    };
    let select = format!(
        "SELECT entries.{position}, entries.tbl, entries.item FROM (
             SELECT ? AS owner, '' AS space, 0 AS since
             UNION ALL SELECT '', space, since FROM oblivio_sync_members WHERE user_id = ?
         ) AS scopes {entries} ORDER BY 1 LIMIT ?"
    );
    let most = most as i64;
    let entries: Vec<(i64, String, String)> =
        db.all(&select, &values![user, user, after, most, most]).await?;
    let candidate = |(position, table, id)| Candidate {
        key: (table, id),
        after: Place { position, resume: None },
    };
    Ok(entries.into_iter().map(candidate).collect())
}

/// Each row once, as the user may see it now. Also says how many of `due` fitted.
async fn read_updates(
    db: &mut DbTransaction<'_>,
    scopes: &[Scope],
    candidates: &[Candidate],
) -> Result<(Vec<Update>, usize)> {
    if candidates.is_empty() {
        return Ok((Vec::new(), 0));
    }
    let marked = &tables::marked(db).await?;
    let scopes: HashSet<_> = scopes.iter().collect();
    let (mut updates, mut seen, mut bytes, mut taken) = (Vec::new(), HashSet::new(), 0, 0);
    let mut parts = Vec::from_iter(candidates.chunks(ROWS_AT_ONCE).rev());
    'parts: while let Some(candidates) = parts.pop() {
        let mut by_table = BTreeMap::<&str, Vec<&str>>::new();
        for Candidate { key: key @ (table, id), .. } in candidates {
            if !table.is_empty() && !seen.contains(key) {
                by_table.entry(table).or_default().push(id);
            }
        }
        let mut readable = HashMap::new();
        for (table, ids) in by_table {
            let loaded = rows::load_if_small(db, marked, table, &ids, Purpose::Read).await;
            if let Err(Error::TooLarge(_)) = loaded {
                parts.extend(candidates.chunks(1).rev());
                continue 'parts;
            }
            for row in loaded? {
                if !row.is_deleted && scopes.contains(&row.scope) {
                    readable.insert((row.table, row.id), row.fields);
                }
            }
        }
        for Candidate { key: key @ (table, id), .. } in candidates {
            taken += 1;
            if !table.is_empty() && seen.insert(key) {
                let row = readable.remove(key);
                bytes += serde_json::to_vec(&row)?.len();
                updates.push(Update::new(table, id, row));
            }
            if bytes > FULL_PAGE {
                return Ok((updates, taken));
            }
        }
    }
    Ok((updates, taken))
}
