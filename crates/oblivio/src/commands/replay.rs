//! What `replay` does after a restore besides erasing accounts again.

use oblivio_sql::{MOST_SUBJECTS, Session, switch};

use super::Job;
use crate::admit::{Admitted, Meant, admit, admit_cases};
use crate::case::{AttentionKind, Case, CaseState, Duty, Origin, What};
use crate::error::{OrDatabase, Result};
use crate::keys::spell;
use crate::report::Report;

const SWITCHED_ON: &str = "found the account switched on, as after a restore";

impl Job<'_> {
    /// Deletes the retained rows of these cases that are past their period.
    pub async fn expire_again(
        self,
        session: &mut Session<'_>,
        ids: &[String],
    ) -> Result<Vec<Report>> {
        let mut reports = Vec::new();
        for id in ids {
            let Some(case) = self.state.case(id).await? else { continue };
            self.take(std::slice::from_ref(&case.key.canonical)).await?;
            let expired = self.expire(session, &[case], self.oblivio.now()).await?;
            self.state.release(self.lease).await?;
            // The worker may have been quicker.
            reports.extend(
                expired
                    .into_iter()
                    .filter(|it| it.changes.found || it.error.is_some() || it.refused.is_some()),
            );
        }
        Ok(reports)
    }

    /// Revokes the sessions of every pending account, and suspends each suspended account that is
    /// switched on. Returns how many were, and a report on each failure.
    pub async fn end_access_again(self, session: &mut Session<'_>) -> Result<(u64, Vec<Report>)> {
        let (mut suspended, mut reports, mut after) = (0, Vec::new(), None);
        while let Some(cases) = self.next_pending(&mut after).await? {
            self.take(&Vec::from_iter(cases.iter().map(|case| case.key.canonical.clone()))).await?;
            let mut members = admit_cases(session, &self.journal(), &cases).await?;
            members.retain(|member| {
                member.obstacle.is_none()
                    && member.case.as_ref().is_some_and(|case| {
                        case.state == CaseState::Pending && case.within.is_none()
                    })
            });
            let is_on = self.switched_on(session, &members).await?;
            let mut on = Vec::from_iter(
                members.iter_mut().zip(is_on).filter(|(_, is)| *is).map(|(member, _)| member),
            );
            let owe = |_, case: &mut Case| {
                if case.state == CaseState::Pending {
                    case.note(self.oblivio.now(), What::Restored, SWITCHED_ON);
                    case.owes.extend([Duty::Suspend, Duty::Revoke]);
                    case.release_from(AttentionKind::SwitchedOn);
                    case.schedule();
                }
            };
            let owing = self
                .state
                .change(&Vec::from_iter(on.iter().filter_map(|it| it.case_id())), owe)
                .await?;
            suspended += on.len() as u64;
            on.iter_mut().zip(owing).for_each(|(member, case)| member.case = case);
            let failures = self.end_access(session, &mut members).await?;
            let failed = |(member, error): (&Admitted, Option<_>)| {
                Some(Report::stopped(member.case.as_ref()?, &error?))
            };
            reports.extend(members.iter().zip(failures).filter_map(failed));
            self.tell(&Vec::from_iter(members.iter().map(|it| it.key.canonical.clone()))).await;
            self.state.release(self.lease).await?;
        }
        for id in self.lifted_suspensions(session).await? {
            let origin = Origin::default().because(SWITCHED_ON);
            suspended += 1;
            let both = async {
                self.oblivio.suspend(&id, &origin).await?;
                self.oblivio.revoke(&id, &origin).await
            };
            reports.extend(
                both.await
                    .err()
                    .map(|error| Report { error: Some(error.to_string()), ..Report::default() }),
            );
        }
        Ok((suspended, reports))
    }

    /// The accounts that an operator has suspended, and whose rows no longer show it.
    async fn lifted_suspensions(self, session: &mut Session<'_>) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for keys in self.state.suspended_by_operators().await?.chunks(MOST_SUBJECTS) {
            let members = admit(session, &self.journal(), keys, Meant::Present).await?;
            let rows = members.iter().filter(|member| member.case.is_none()).filter_map(|member| {
                let row = member.subject.row.as_ref()?;
                Some((row, &member.standing.suspension_of(row)?.cells[..]))
            });
            let rows = Vec::from_iter(rows);
            for ((row, _), is_on) in
                rows.iter().zip(switch::is_undone(session, self.plan, &rows).await.or_database()?)
            {
                if is_on {
                    ids.push(spell(self.plan, &row.key)?);
                }
            }
        }
        Ok(ids)
    }
}
