//! Reads and writes cases. A case only ever changes with its row locked.

use std::collections::{BTreeMap, HashMap, HashSet};

use oblivio_core::matching::fold;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Sql, sql};
use oblivio_engine::accounts::canonical_guest;

use super::counters::is_overdue;
use super::notes::PERMANENT;
use super::transaction::{Rows, Transaction, among, inserts};
use super::{State, actions, broken, compression, damaged, mails, state_in, text, time};
use crate::case::{Case, CaseFilter, CaseState, Milestone};
use crate::environment::Notice;
use crate::error::{Error, Result};

pub(super) const SELECT: &str = "SELECT id, generation, holder, sealed FROM oblivio_cases WHERE ";
/// Of a case's identifiers, how many it can be found by. An index takes entries of a limited size.
const MOST_NAMES: usize = 64;
const CHANGING: [&str; 12] = [
    "names",
    "received_at",
    "deadline_at",
    "completed_at",
    "state",
    "is_bulk",
    "counted_at",
    "wake_at",
    "due_at",
    "attention",
    "failing",
    "sealed",
];

pub(super) fn texts<'a>(ids: impl IntoIterator<Item = &'a String>) -> Vec<Value> {
    ids.into_iter().map(|id| text(id)).collect()
}

impl State {
    pub(super) fn decode(&self, rows: Rows) -> Result<Vec<Case>> {
        let decode = |row: Vec<Value>| {
            let stored = self.data_key.unseal_bytes(&row[0].to_text(), &row[3])?;
            let (json, receipt) = compression::expand(stored).map_err(|_| damaged())?;
            let mut case: Case = serde_json::from_slice(&json).map_err(|_| damaged())?;
            case.receipt = receipt;
            case.generation = row[1].as_int().unwrap_or_default();
            case.holder = row[2].as_str().map(str::to_owned);
            Ok(case)
        };
        rows.into_iter().map(decode).collect()
    }

    fn name_digest(&self, identifier: &str) -> String {
        hex::encode(&self.data_key.digest("name", identifier.as_bytes())[..6])
    }

    fn names(&self, case: &Case) -> Value {
        let names = case.identifiers.iter().take(MOST_NAMES).map(|it| self.name_digest(&it.value));
        if case.identifiers.is_empty() {
            Value::Null
        } else {
            text(&Vec::from_iter(names).join(" "))
        }
    }

    fn encode(&self, case: &Case) -> Result<Value> {
        let json = serde_json::to_vec(case).map_err(broken)?;
        let stored = match &case.receipt {
            Some(receipt) => compression::compress(&json, receipt).map_err(broken)?,
            None => json,
        };
        self.data_key.seal_bytes(&case.id, &stored)
    }

    pub async fn case(&self, id: &str) -> Result<Option<Case>> {
        Ok(self.decode(self.read(sql![SELECT, "id = ", text(id)]).await?)?.pop())
    }

    /// The cases of one account id, the latest last.
    pub async fn cases_of_one(&self, key: &Key) -> Result<Vec<Case>> {
        Ok(self.cases_of(std::slice::from_ref(key)).await?.concat())
    }

    /// For each id, its cases, the latest last.
    pub async fn cases_of(&self, keys: &[Key]) -> Result<Vec<Vec<Case>>> {
        let rows = self
            .read_among(sql![SELECT, "key_digest"], &self.digests(keys), "ORDER BY generation")
            .await?;
        let mut by_key: HashMap<Key, Vec<Case>> = HashMap::new();
        for case in self.decode(rows)? {
            by_key.entry(case.key.canonical.clone()).or_default().push(case);
        }
        Ok(keys.iter().map(|key| by_key.get(key).cloned().unwrap_or_default()).collect())
    }

    /// For each id, whether it has a case in one of these states.
    pub async fn have_case(&self, keys: &[Key], states: &[CaseState]) -> Result<Vec<bool>> {
        let digests = self.digests(keys);
        let head = sql![
            "SELECT key_digest FROM oblivio_cases WHERE ",
            state_in(states),
            " AND key_digest"
        ];
        let found: HashSet<_> =
            self.read_among(head, &digests, "").await?.iter().map(Key::of).collect();
        Ok(digests.iter().map(|digest| found.contains(&Key::of([digest]))).collect())
    }

    /// At most `limit` of the cases that `filter` asks for.
    pub async fn list(&self, filter: &CaseFilter, limit: usize) -> Result<Vec<Case>> {
        let CaseFilter { states, needs_attention, after, newest_first, .. } = filter;
        let (beyond, order) = if *newest_first { ("<", "DESC") } else { (">", "ASC") };
        let position = |id| {
            sql![
                format!(
                    "(opened_at, id) {beyond} (SELECT opened_at, id FROM oblivio_cases WHERE id = "
                ),
                text(id),
                ")"
            ]
        };
        let conditions = [
            Some(sql!["true"]),
            (!states.is_empty()).then(|| state_in(states)),
            needs_attention
                .map(|needs| sql!["attention IS ", if needs { "NOT NULL" } else { "NULL" }]),
            filter.only_overdue.then(|| is_overdue(self.now())),
            // In any collation, no id has a letter that comes after `z`.
            filter.id_start.as_ref().map(|start| {
                sql![
                    "id >= ",
                    text(start),
                    " AND id < ",
                    text(&format!("{start}z")),
                    format!(" AND substr(id, 1, {}) = ", start.chars().count()),
                    text(start)
                ]
            }),
            filter.identifier.as_ref().map(|identifier| {
                let pattern = format!("%{}%", self.name_digest(&fold(identifier.trim())));
                let named = "SELECT id FROM oblivio_cases WHERE names IS NOT NULL AND names LIKE ";
                sql!["id IN (", named, text(&pattern), ")"]
            }),
            after.as_deref().map(position),
        ];
        let conditions = Sql::join(conditions.into_iter().flatten(), " AND ");
        self.decode(
            self.read(sql![
                SELECT,
                conditions,
                format!(" ORDER BY opened_at {order}, id {order} LIMIT {limit}")
            ])
            .await?,
        )
    }

    /// How many cases are in each state.
    pub async fn counts(&self) -> Result<BTreeMap<CaseState, u64>> {
        let rows =
            self.read(sql!["SELECT state, count(*) FROM oblivio_cases GROUP BY state"]).await?;
        let count = |row: Vec<Value>| {
            Some((serde_json::from_value(row[0].to_json()).ok()?, row[1].as_int()? as u64))
        };
        Ok(rows.into_iter().filter_map(count).collect())
    }

    /// The receipts of those of `cases` that have one, by the case's id.
    pub async fn receipts(&self, cases: &[Case]) -> Result<HashMap<String, String>> {
        // Version 1 of the format has them in a table of their own.
        let head = "SELECT case_id, receipt FROM oblivio_receipts WHERE case_id";
        let apart = cases.iter().filter(|case| case.receipt.is_none()).map(|case| &case.id);
        let rows = self.read_among(head, &texts(apart), "").await?;
        let within = cases.iter().filter_map(|case| Some((case.id.clone(), case.receipt.clone()?)));
        Ok(rows.into_iter().map(|row| (row[0].to_text(), row[1].to_text())).chain(within).collect())
    }

    /// Applies `change` to each of the cases, which it is given with its position among `ids`, in
    /// one transaction. Returns them as they then are.
    pub async fn change(
        &self,
        ids: &[String],
        mut change: impl FnMut(usize, &mut Case),
    ) -> Result<Vec<Option<Case>>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut transaction = self.begin().await?;
        let mut cases = transaction.lock(ids).await?;
        for (at, case) in cases.iter_mut().enumerate() {
            case.iter_mut().for_each(|case| change(at, case));
        }
        transaction.update(Vec::from_iter(cases.iter_mut().flatten())).await?;
        transaction.commit().await.map(|()| cases)
    }
}

impl Transaction<'_> {
    /// Locks these cases, in the order in which every other transaction would.
    pub async fn lock(&mut self, ids: &[String]) -> Result<Vec<Option<Case>>> {
        let mut sorted = Vec::from_iter(ids);
        sorted.sort_unstable();
        let tail = format!("ORDER BY id{}", self.state.store.lock());
        let rows = self.run(among(sql![SELECT, "id"], &texts(sorted), &tail)).await?;
        let mut cases: HashMap<_, _> =
            self.state.decode(rows)?.into_iter().map(|case| (case.id.clone(), case)).collect();
        Ok(ids.iter().map(|id| cases.remove(id)).collect())
    }

    /// Adds new cases. Fails if another process has just opened one for the same id.
    pub async fn insert(&mut self, cases: Vec<&mut Case>) -> Result<()> {
        let count = cases.len();
        match self.put(cases, "ON CONFLICT DO NOTHING RETURNING id").await?.len() == count {
            true => Ok(()),
            false => Err(Error::race()),
        }
    }

    /// Writes cases that this transaction has locked.
    pub async fn update(&mut self, cases: Vec<&mut Case>) -> Result<()> {
        let columns = CHANGING.map(|column| format!("{column} = excluded.{column}"));
        self.put(cases, &format!("ON CONFLICT (id) DO UPDATE SET {}", columns.join(", ")))
            .await
            .map(drop)
    }

    async fn put(&mut self, mut cases: Vec<&mut Case>, tail: &str) -> Result<Rows> {
        // Two processes with the same ids would otherwise wait for each other.
        cases.sort_by(|a, b| a.key.canonical.cmp(&b.key.canonical));
        let state = self.state;
        for case in &mut cases {
            let digests =
                case.effects.logins.drain(..).map(|login| state.login_digest(&login).to_text());
            case.logins.extend(digests);
            case.deadline_at =
                case.deadline_at.or(Some(state.settings.deadline.end(case.received())));
        }
        let row = |case: &&mut Case| {
            Ok(vec![
                text(&case.id),
                state.digest(&case.key.canonical),
                Value::Int(case.generation),
                text(case.state.name()),
                Value::Int(case.is_bulk.into()),
                time(case.opened_at),
                time(case.counted_at),
                time(case.wake_at),
                time(
                    case.state
                        .is_leaving()
                        .then(|| case.began_at.unwrap_or(case.due_at).min(case.due_at)),
                ),
                case.attention
                    .as_ref()
                    .map_or(Value::Null, |attention| text(attention.kind.name())),
                case.attention
                    .as_ref()
                    .and_then(|it| it.outlet.as_deref())
                    .map_or(Value::Null, text),
                case.holder.as_deref().map_or(Value::Null, text),
                state.data_key.seal(&case.id, &case.key.value)?,
                state.encode(case)?,
                time(case.received()),
                time(case.deadline_at),
                time(case.completed_at()),
                state.names(case),
            ])
        };
        let rows = cases.iter().map(row).collect::<Result<_>>()?;
        let written = self.run(inserts("oblivio_cases", rows, tail)).await?;

        self.follow_up(&mut cases).await.map(|()| written)
    }

    /// Commits what goes with the cases' changes: events, and the end of what is not
    /// needed.
    async fn follow_up(&mut self, cases: &mut [&mut Case]) -> Result<()> {
        let (mut events, mut logins, mut begun, mut replaced) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let [mut passed, mut erased, mut ended, mut cancelled]: [Vec<Value>; 4] =
            Default::default();
        for case in cases {
            let (id, effects) = (text(&case.id), std::mem::take(&mut case.effects));
            let digests = case.logins.iter().filter_map(|digest| hex::decode(digest).ok());
            logins.extend(digests.map(|digest| vec![Value::Blob(digest), id.clone()]));
            events.extend(
                effects.events.into_iter().map(|event| (case.key.canonical.clone(), event)),
            );

            for milestone in &effects.milestones {
                match milestone {
                    Milestone::PassEnded => passed.push(id.clone()),
                    Milestone::Began if !case.is_key_taken => {
                        begun.push(case.key.canonical.clone());
                        // They may have asked for a copy before they had an account.
                        begun.extend(case.identifiers.iter().map(|it| canonical_guest(&it.value)));
                    }
                    Milestone::Erased if !case.is_key_taken => {
                        erased.push(self.state.digest(&case.key.canonical))
                    }
                    Milestone::Erased => replaced.push(actions::forget_earlier(self.state, case)),
                    Milestone::Closed => ended.push(id.clone()),
                    Milestone::Cancelled => {
                        ended.push(id.clone());
                        cancelled.push(id.clone());
                    }
                    _ => {}
                }
            }
            self.milestones.extend(effects.milestones);
            self.notices
                .extend(effects.log.into_iter().map(|line| Notice::of_case(&case.id, line)));
        }
        self.enqueue(events).await?;
        self.forget_exports_of(&Vec::from_iter(&begun)).await?;
        let statements = [
            inserts("oblivio_logins", logins, "ON CONFLICT DO NOTHING"),
            among("DELETE FROM oblivio_logins WHERE case_id", &cancelled, ""),
            among("DELETE FROM oblivio_notes WHERE is_lasting = 0 AND case_id", &passed, ""),
            among("DELETE FROM oblivio_suspensions WHERE key_digest", &erased, ""),
            among("DELETE FROM oblivio_blocks WHERE key_digest", &erased, ""),
            among("DELETE FROM oblivio_actions WHERE key_digest", &erased, ""),
            replaced,
            among(
                "DELETE FROM oblivio_notes WHERE case_id",
                &ended,
                &format!("AND is_lasting <> {PERMANENT}"),
            ),
            among("DELETE FROM oblivio_notes WHERE case_id", &cancelled, ""),
            among("DELETE FROM oblivio_clocks WHERE case_id", &cancelled, ""),
            among("DELETE FROM oblivio_records WHERE case_id", &ended, ""),
            mails::forget(&cancelled),
            mails::wake(&ended, self.state.now()),
            self.state.store.repack(&ended),
        ];
        self.run(statements.concat()).await.map(drop)
    }

    /// Forgets cases that changed nothing.
    pub async fn withdraw(&mut self, ids: &[String]) -> Result<()> {
        let places = [
            "cases WHERE id",
            "notes WHERE case_id",
            "clocks WHERE case_id",
            "records WHERE case_id",
            "logins WHERE case_id",
        ];
        let statements =
            places.map(|place| among(sql!["DELETE FROM oblivio_", place], &texts(ids), ""));
        self.run(statements.concat()).await.map(drop)
    }
}
