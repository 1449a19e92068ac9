//! Tries a draft on a few accounts, and drafts again with what that shows, until nothing is new.

use std::collections::BTreeSet;
use std::time::Duration;

use oblivio_core::schema::Schema;
use oblivio_db::Sessions;
use oblivio_draft::{Draft, Rehearsal, Rehearsed, Sample, has_same_rules, plan_of};
use oblivio_engine::rehearse::{has_more_rows, is_too_large, rehearse};

const MOST_ROUNDS: usize = 5;
const MOST_ACCOUNTS: usize = 5;
/// How many rows one search reads, shared out among the tables that have more than the sample.
const ROWS_OF_A_SEARCH: i64 = 200_000;
const FEWEST_ROWS_OF_A_TABLE: i64 = 200;
/// All rounds together, whose time would otherwise grow with the accounts and the tables.
const LONGEST: Duration = Duration::from_secs(30);

type Write<'a> = &'a (dyn Fn(&Schema, &Sample) -> Result<Draft, String> + Sync);

/// The best draft that was reached in time. The session may be of no more use afterwards.
pub(super) async fn improve(
    session: &mut Sessions<'_>,
    schema: &Schema,
    sample: &mut Sample,
    mut draft: Draft,
    write: Write<'_>,
) -> Draft {
    let mut shown = Rehearsed::default();
    let rounds = rounds(session, schema, sample, &mut draft, &mut shown, write);
    shown.stopped = match tokio::time::timeout(LONGEST, rounds).await {
        Ok(ended) => ended.err(),
        Err(_) => Some(format!("it took more than {} s", LONGEST.as_secs())),
    };
    draft.rehearsal = Some(shown).filter(|it| it.accounts > 0 || it.stopped.is_some());
    draft
}

async fn rounds(
    session: &mut Sessions<'_>,
    schema: &Schema,
    sample: &mut Sample,
    draft: &mut Draft,
    shown: &mut Rehearsed,
    write: Write<'_>,
) -> Result<(), String> {
    let open = Vec::from_iter(
        (0..schema.tables.len()).filter(|id| sample.has(*id) && !sample.is_whole(*id)),
    );
    let (rows, mut large) =
        (FEWEST_ROWS_OF_A_TABLE.max(ROWS_OF_A_SEARCH / open.len().max(1) as i64), Vec::new());
    for id in open {
        if has_more_rows(session, &schema.tables[id], rows).await.map_err(|it| it.to_string())? {
            large.push(id);
            shown.unsearched.push(schema.tables[id].label.clone());
        }
    }
    session.latest_rows_only = (!large.is_empty()).then_some(rows);
    for _ in 0..MOST_ROUNDS {
        let plan = plan_of(schema, draft).ok_or("the draft has an error, which `check` shows")?;

        let (mut found, mut accounts) = (Rehearsal::default(), 0);
        for key in sample.most_connected(&plan) {
            if accounts == MOST_ACCOUNTS {
                break;
            }
            if is_too_large(session, &plan, &key, &large).await.map_err(|it| it.to_string())? {
                continue;
            }
            let tried = rehearse(session, &plan, &key, &mut found).await;
            accounts += usize::from(tried.map_err(|it| it.to_string())?);
        }
        let left = found.leftovers.iter().map(|it| schema.tables[it.table].place(&[it.column]));
        shown.left = BTreeSet::from_iter(left).into_iter().collect();
        (shown.accounts, shown.refused) = (accounts, found.refused);
        sample.add_rehearsal(found);
        let next = write(schema, sample)?;
        if has_same_rules(&std::mem::replace(draft, next), draft) {
            break;
        }
    }
    Ok(())
}
