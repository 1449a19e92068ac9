//! `erase` and `replay`: every stage up to `settling`, now.

use std::sync::Arc;

use oblivio_core::value::Value;
use oblivio_sql::accounts::canonical_key;
use oblivio_sql::erase::Proof;
use oblivio_sql::{Record, Session};
use serde::Serialize;

use crate::admit::{Meant, admit};
use crate::case::Origin;
use crate::config::Need;
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::keys::parse_keys;
use crate::report::Report;
use crate::service::Oblivio;
use crate::state::State;
use crate::steps::{DOUBT, Depth, Driver, Job, Parts, Site};

pub(crate) type Recorder = Arc<dyn Fn(&[Record]) -> std::io::Result<()> + Send + Sync>;

/// How [`Oblivio::erase`] works.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct EraseOptions {
    /// Leaves out the search for residue.
    pub no_scan: bool,
    /// Uses one transaction, whatever the size.
    pub atomic: bool,
    /// Erases an account even though an earlier one with its key was erased.
    pub new_account: bool,
    /// Who asks and why, for the history.
    pub origin: Origin,
    pub(crate) recorder: Option<Recorder>,
}

impl EraseOptions {
    /// Gives `recorder` every deleted row at least once, just before its transaction commits.
    /// If it fails, that transaction is rolled back.
    pub fn record_with(
        &mut self,
        recorder: impl Fn(&[Record]) -> std::io::Result<()> + Send + Sync + 'static,
    ) {
        self.recorder = Some(Arc::new(recorder));
    }
}

/// What [`Oblivio::replay`] found.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Replayed {
    /// How many cases the ledger has.
    pub checked: u64,
    /// How many of their keys now belong to other accounts, which were left alone.
    pub reused: u64,
    /// How many accounts were switched on, and have been suspended again.
    pub suspended: u64,
    /// One for each case of which something was back, or may be.
    #[serde(skip)]
    pub reports: Vec<Report>,
}

impl Oblivio {
    /// Erases the accounts with these keys now, and reports on each; a repeated key only once.
    /// Each is suspended and its sessions are revoked first. The worker does the later passes.
    ///
    /// Each is decided alone, so one that is refused or fails stops no other. Running it again is
    /// safe: it finishes an interrupted erasure, and takes rows that were written since.
    /// An `Err` means that nothing changed.
    pub async fn erase(
        &self,
        ids: &[impl AsRef<str> + Sync],
        options: &EraseOptions,
    ) -> Result<Vec<Report>> {
        options.origin.ensure_fits()?;
        let mut connected = self.connect(Need::Write).await?;
        let (positions, keys): (Vec<_>, Vec<_>) =
            parse_keys(&connected.1.plan, ids)?.into_iter().unzip();
        self.ensure_settings(options)?;
        let state = State::open_or_create(self).await?;
        let oblivio = self.timed(&mut connected.0.session(), &state).await?;
        let mut site = Site::new(&oblivio, connected, state);
        let (job, mut session) = site.job();
        let (mut parts, mut reports, mut bad_input) = (Parts::new(keys.len()), Vec::new(), None);
        while let Some(part) = parts.next() {
            match job.erase_now(&mut session, &keys[part.clone()], options).await {
                Ok(more) => reports.extend(more),
                Err(error) if error.kind() == ErrorKind::Input && reports.is_empty() => {
                    bad_input = Some(error);
                    break;
                }
                Err(error) => {
                    session.rollback().await;
                    // Halves would not be one transaction.
                    if (options.atomic && error.cause != Cause::Race) || !parts.retry(&part, &error)
                    {
                        reports.extend(part.map(|_| Report {
                            error: Some(error.to_string()),
                            ..Report::default()
                        }));
                    }
                }
            }
        }
        site.close().await;
        reports.iter_mut().zip(positions).for_each(|(report, at)| report.position = at + 1);
        bad_input.map_or(Ok(reports), Err)
    }

    /// Erases again everyone whom a restored backup brought back, and whatever still points at
    /// anyone in the ledger. It deletes retained rows that are back after their period, and suspends
    /// again the accounts that the restore switched on. An account that merely has an erased one's key is left alone.
    pub async fn replay(&self, options: &EraseOptions) -> Result<Replayed> {
        let state = State::existing(self).await?;
        self.ensure_settings(options)?;
        let mut connected = self.connect(Need::Write).await?;
        let oblivio = self.timed(&mut connected.0.session(), &state).await?;
        let mut site = Site::new(&oblivio, connected, state);
        let (job, mut session) = site.job();
        let replayed = job.replay(&mut session, options).await;
        site.close().await;
        replayed
    }

    /// Fails for a setting that would stop the work half-way.
    fn ensure_settings(&self, options: &EraseOptions) -> Result<()> {
        self.ensure_connectors(|_| true)?;
        if self.has_clean_up() {
            self.webhook()?;
        }
        if options.no_scan { Ok(()) } else { self.config.replica_address().map(drop) }
    }
}

impl Job<'_> {
    async fn erase_now(
        self,
        session: &mut Session<'_>,
        keys: &[Value],
        options: &EraseOptions,
    ) -> Result<Vec<Report>> {
        let canonical: Vec<_> = keys.iter().map(|key| canonical_key(self.plan, key)).collect();
        self.take(&canonical).await?;
        self.confirm_keys(session, &canonical).await?;
        let (mut members, mut refusals) = (Vec::new(), Vec::new());
        for member in
            admit(session, &self.journal(), keys, Meant::new_account(options.new_account)).await?
        {
            let refusal = member.refusal(self.plan);
            refusals.push(
                refusal.clone().map(|why| Report { refused: Some(why), ..Report::default() }),
            );
            members.extend(refusal.is_none().then_some(member));
        }
        let mut reports = self.pass(session, members, Driver::Command, options).await?;
        let warning = self.tell(&canonical).await;
        reports
            .iter_mut()
            .filter(|report| report.case.is_some())
            .for_each(|report| report.warnings.extend(warning.clone()));
        // If this fails the lease runs out by itself.
        let _ = self.state.release(self.lease).await;
        let mut reports = reports.into_iter();
        Ok(refusals.into_iter().filter_map(|refusal| refusal.or_else(|| reports.next())).collect())
    }

    async fn replay(self, session: &mut Session<'_>, options: &EraseOptions) -> Result<Replayed> {
        let (mut replayed, mut after, mut back) = (Replayed::default(), String::new(), Vec::new());
        let mut retained = Vec::new();
        // All are reopened before any is erased, so the worker finishes them if this is cut short.
        while let Some(mut sighting) = self.sight(session, &after, Depth::Everything).await? {
            self.heed(&mut sighting).await?;
            retained.extend(self.revive_clocks(session, &sighting.ids, Proof::Any).await?);
            replayed.reports.extend(
                sighting
                    .unseen
                    .take()
                    .map(|error| Report { error: Some(error.to_string()), ..Report::default() }),
            );
            let doubtful = sighting.doubtful.iter().filter_map(|member| member.case.as_ref());
            replayed
                .reports
                .extend(doubtful.map(|case| Report::stopped(case, &Error::refused(DOUBT))));
            back.push(Vec::from_iter(sighting.back.into_iter().filter_map(|member| member.case)));
            (replayed.checked, replayed.reused, after) = (
                replayed.checked + sighting.ids.len() as u64,
                replayed.reused + sighting.reused,
                sighting.last,
            );
        }
        for cases in back.iter().filter(|cases| !cases.is_empty()) {
            let keys: Vec<_> = cases.iter().map(|case| case.key.canonical.clone()).collect();
            self.take(&keys).await?;
            let mut reports = self.advance(session, cases, Driver::Command, options).await?;
            let warning = self.tell(&keys).await;
            reports.iter_mut().for_each(|report| report.warnings.extend(warning.clone()));
            replayed.reports.extend(reports);
            self.state.release(self.lease).await?;
        }
        replayed.reports.extend(self.expire_again(session, &retained).await?);
        let (suspended, failures) = self.end_access_again(session).await?;
        replayed.suspended = suspended;
        replayed.reports.extend(failures);
        replayed
            .reports
            .iter_mut()
            .zip(1..)
            .for_each(|(report, position)| report.position = position);
        Ok(replayed)
    }
}
