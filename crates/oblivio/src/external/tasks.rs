//! Starts and follows the deletions that do not end at once. A pass asks once, and never waits.

use jiff::SignedDuration;
use oblivio_connect::providers::{Call, Completion, JobState};
use oblivio_core::policy::Outlet;

use super::ExternalContext;
use super::progress::ExternalProgress;
use super::providers::{Connected, User, in_turns};
use crate::case::{Case, PlaceProof, STAFF_INTERVAL, Task};
use crate::error::Result;

const GIVEN_UP: &str = "The provider reports that its deletion has failed, in whole or in part, \
    or does not know of it. Find out why there, and finish it by hand.";

/// The account's position among `accounts`, and the task's among its own.
type Position = (usize, usize);

fn positions(
    accounts: &[ExternalProgress],
    outlet: &Outlet,
    is_wanted: fn(&Task) -> bool,
) -> Vec<Position> {
    let mut found = Vec::new();
    for (account, progress) in accounts.iter().enumerate() {
        let is_own = |task: &Task| task.outlet == *outlet.name && is_wanted(task);
        let own = progress.tasks.iter().enumerate().filter(|(_, task)| is_own(task));
        found.extend(own.map(|(at, _)| (account, at)));
    }
    found
}

impl ExternalContext<'_, '_> {
    /// The users whose deletion no task follows yet. Where it does not end at once, a user is
    /// repeated for each account that has them, since each case must wait.
    pub(super) fn without_tasks<'u>(
        self,
        outlet: &Outlet,
        mut users: Vec<User<'u>>,
        accounts: &[ExternalProgress],
    ) -> Result<Vec<User<'u>>> {
        if users.iter().any(|user| user.holders.len() > 1)
            && self.journal.context.provider(outlet)?.completion() != Completion::AtOnce
        {
            let for_each_holder = |user: &User<'u>| {
                Vec::from_iter(user.holders.iter().map(|&account| User { account, ..user.clone() }))
            };
            users = users.iter().flat_map(for_each_holder).collect();
        }
        users.retain(|user| !accounts[user.account].has_task_for(&user.digest));
        Ok(users)
    }

    /// None if the provider deletes at once.
    pub(super) fn new_task(
        self,
        connected: &Connected<'_>,
        user: &User<'_>,
        parts: &[String],
    ) -> Option<Task> {
        let (every, instructions) = match connected.provider.completion() {
            Completion::Later { every } => (every.try_into().unwrap_or(SignedDuration::MAX), None),
            Completion::ByStaff { instructions } => (STAFF_INTERVAL, Some(instructions)),
            _ => return None,
        };
        Some(Task {
            id: uuid::Uuid::new_v4().to_string(),
            outlet: connected.outlet.name.value.clone(),
            user: user.id.clone(),
            digest: user.digest.clone(),
            parts: parts.to_vec(),
            jobs: None,
            instructions,
            every,
            since: self.journal.context.now(),
        })
    }

    /// Asks the provider for the deletions that it has not been asked for.
    pub(super) async fn start_tasks(
        self,
        outlet: &Outlet,
        accounts: &mut [ExternalProgress],
    ) -> Result<()> {
        let unsent = positions(accounts, outlet, Task::is_unsent);
        if unsent.is_empty() {
            return Ok(());
        }
        self.save_tasks(accounts, &unsent).await?;
        let (connected, mut calls) = (Connected::new(self.journal, outlet)?, Vec::new());
        for task in unsent.iter().map(|&(account, at)| &accounts[account].tasks[at]) {
            let call = Call::new(&task.user, &task.id, &task.parts);
            calls.push(connected.call(connected.provider.start_deletion(call)));
        }
        let results = in_turns(calls).await;
        // From the last, since ending a task moves those after it.
        for ((account, at), result) in unsent.into_iter().zip(results).rev() {
            let account = &mut accounts[account];
            match result {
                Ok(jobs) if jobs.is_empty() => {
                    account.finish_task(at);
                    account.at(outlet).accepted += 1;
                }
                Ok(jobs) => account.tasks[at].jobs = Some(jobs),
                Err(error) => account.fail(outlet, error),
            }
        }
        Ok(())
    }

    /// Before the provider is asked. After that it may hide the user, and a crash would leave
    /// nothing to show that its work has not finished.
    async fn save_tasks(self, accounts: &[ExternalProgress], tasks: &[Position]) -> Result<()> {
        let Some(state) = self.journal.state else { return Ok(()) };
        let mut owners = Vec::from_iter(tasks.iter().map(|(account, _)| *account));
        owners.dedup();
        let with_case = |at: usize| Some((accounts[at].case.clone()?, &accounts[at]));
        let (ids, owners): (Vec<_>, Vec<_>) = owners.into_iter().filter_map(with_case).unzip();
        let now = self.journal.context.now();
        let save = |at: usize, case: &mut Case| {
            case.merge_tasks(now, &owners[at].tasks, &Default::default());
        };
        state.change(&ids, save).await.map(drop)
    }

    /// Asks the provider how far it is. It may yet finish a job that it had given up.
    pub(super) async fn poll_tasks(
        self,
        outlet: &Outlet,
        accounts: &mut [ExternalProgress],
    ) -> Result<()> {
        let sent = positions(accounts, outlet, |task| task.jobs.is_some());
        if sent.is_empty() {
            return Ok(());
        }
        let (connected, mut calls) = (Connected::new(self.journal, outlet)?, Vec::new());
        for &(account, at) in &sent {
            calls.push(worst_state(&connected, &accounts[account].tasks[at]));
        }
        let results = in_turns(calls).await;
        for ((account, at), result) in sent.into_iter().zip(results).rev() {
            let account = &mut accounts[account];
            match result {
                Ok(JobState::Done) => {
                    account.finish_task(at);
                    account.at(outlet).erased += 1;
                    account.visit(outlet).proof.get_or_insert(PlaceProof::OwnKey);
                }
                Ok(JobState::Running) => account.tasks[at].instructions = None,
                Ok(_) => account.tasks[at].instructions = Some(GIVEN_UP.to_owned()),
                Err(_) if account.tasks[at].is_for_staff() => {}
                Err(error) => account.fail(outlet, error),
            }
        }
        Ok(())
    }
}

async fn worst_state(connected: &Connected<'_>, task: &Task) -> Result<JobState> {
    let mut worst = JobState::Done;
    for job in task.jobs.iter().flatten() {
        worst = worst.max(connected.call(connected.provider.job_state(job)).await?);
    }
    Ok(worst)
}
