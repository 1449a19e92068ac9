//! The contract that every store of the state meets.

use std::sync::Arc;

use anyhow::Result;
use futures_util::future::try_join_all;
use oblivio_core::value::{Key, Value};
use oblivio_testkit::Backend;

use super::fixture::App;
use crate::case::{AccountId, Case, Channel, OwedStep};
use crate::error::Cause;

use crate::state::{Queue, State};
use crate::{EventKind, Oblivio, Origin, What};

fn on_every_store(test: impl AsyncFn(&Oblivio, Arc<State>) -> Result<()>) -> Result<()> {
    for store in Backend::available() {
        let app = App::extended((Backend::Sqlite, store), "", "")?;
        let outcome =
            app.run(async {
                // Several processes may be the first.
                let state =
                    try_join_all([(); 3].map(|()| app.oblivio.context.state_or_create())).await?;
                assert!(state.iter().all(
                    |other| other.data_key.digest("", b"") == state[0].data_key.digest("", b"")
                ));
                test(&app.oblivio, Arc::clone(&state[0])).await
            });
        outcome.map_err(|error| error.context(store))?;
    }
    Ok(())
}

fn key(id: i64) -> AccountId {
    AccountId { value: Value::Int(id), canonical: Key::of([&Value::Int(id)]) }
}

async fn insert(
    oblivio: &Oblivio,
    state: &State,
    ids: std::ops::Range<i64>,
) -> crate::error::Result<Vec<String>> {
    let mut cases: Vec<_> = ids.map(|id| Case::new(key(id), 0, oblivio.now())).collect();
    let mut transaction = state.begin().await?;
    transaction.insert(Vec::from_iter(&mut cases)).await?;
    transaction.commit().await.map(|()| cases.into_iter().map(|case| case.id).collect())
}

#[test]
fn a_key_gets_one_case_however_many_try_and_a_loser_leaves_nothing() -> Result<()> {
    on_every_store(async |oblivio, state| {
        insert(oblivio, &state, 0..1).await?;
        assert_eq!(insert(oblivio, &state, 0..600).await.unwrap_err().cause, Cause::Race);
        assert_eq!(state.list(&Default::default(), 1_000).await?.len(), 1);
        Ok(())
    })
}

#[test]
fn changes_at_the_same_moment_are_all_kept() -> Result<()> {
    on_every_store(async |oblivio, state| {
        let ids = insert(oblivio, &state, 0..5).await?;
        let reversed = Vec::from_iter(ids.iter().rev().cloned());
        let note = |ids| state.change(ids, |_, case| case.note(oblivio.now(), What::Approved, ""));
        try_join_all([&ids, &reversed, &ids, &reversed].map(|ids| note(&ids[..]))).await?;
        assert!(
            state.list(&Default::default(), 9).await?.iter().all(|case| case.history.len() == 4)
        );
        Ok(())
    })
}

#[test]
fn a_case_is_claimed_by_one_lease_until_that_lets_go_or_dies() -> Result<()> {
    on_every_store(async |oblivio, state| {
        insert(oblivio, &state, 0..120).await?;
        let mut leases = Vec::from([(); 4].map(|()| state.lease()));
        let groups = try_join_all(
            leases.iter().map(|lease| state.claim_cases(lease, Queue::Single, oblivio.now())),
        )
        .await?;
        let claimed: std::collections::HashSet<_> =
            groups.iter().flatten().map(|case| &case.id).collect();
        assert_eq!((claimed.len(), groups.iter().flatten().count()), (120, 120));

        let holder = groups.iter().position(|group| !group.is_empty()).unwrap();
        let (case, heir) = (&groups[holder][0], state.lease());
        let keys = [case.key.canonical.clone()];
        assert!(!state.take(&heir, &keys).await?);
        state.ensure_leased(&leases[holder], &case.id).await?;
        drop(leases.remove(holder));
        assert!(state.take(&heir, &keys).await?);
        assert!(state.ensure_leased(&leases[0], &case.id).await.is_err());
        try_join_all(leases.iter().chain([&heir]).map(|lease| state.release(lease))).await?;
        assert!(
            state.list(&Default::default(), 200).await?.iter().all(|case| case.holder.is_none())
        );
        Ok(())
    })
}

#[test]
fn an_event_waits_for_the_one_before_it_and_keeps_its_id() -> Result<()> {
    on_every_store(async |oblivio, state| {
        let (ids, lease) = (insert(oblivio, &state, 0..1).await?, state.lease());
        state
            .change(&ids, |_, case| {
                case.complete(oblivio.now(), OwedStep::Suspend, "");
                case.cancel(oblivio.now(), &Origin::default());
            })
            .await?;
        let claim =
            async || state.claim_events(&lease, Channel::Subscriber, oblivio.now(), None).await;
        let first = claim().await?.remove(0);
        assert!(first.event.kind == EventKind::ProfileSuspended && claim().await?.is_empty());
        let id = first.event.id.clone();
        state.settle_deliveries(&[first], oblivio.now()).await?;
        assert!(claim().await?.is_empty());

        state.skip_pauses(oblivio.now()).await?;
        let mut again = claim().await?.remove(0);
        assert_eq!(again.event.id, id);
        again.has_arrived = true;
        state.settle_deliveries(&[again], oblivio.now()).await?;
        assert_eq!(claim().await?[0].event.kind, EventKind::DeletionCancelled);
        Ok(state.release(&lease).await?)
    })
}
