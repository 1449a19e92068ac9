//! The question that `erase` asks at a terminal.

use std::hash::{DefaultHasher, Hasher};
use std::io::Write;

use oblivio::{Oblivio, PlanOptions};

use crate::context::Context;
use crate::render::{self, count};
use crate::selection::Selection;

/// The plans of at most this many subjects are shown in full.
const MOST_PLANS_SHOWN: u64 = 5;

/// What the person at the keyboard agrees to.
#[derive(Default)]
struct Proposal {
    /// A digest of the accounts that have the ids.
    whose: u64,
    accounts: u64,
    /// How many of those are guests.
    guests: u64,
    rows: u64,
    /// The rows that also point at other accounts.
    others: u64,
    /// The plans of the first few accounts.
    plans: Vec<String>,
}

impl Proposal {
    async fn make(
        oblivio: &Oblivio,

        selection: &Selection,
        options: &PlanOptions,
    ) -> anyhow::Result<Self> {
        let (mut proposal, mut whose) = (Self::default(), DefaultHasher::new());
        for part in selection.batches() {
            whose.write(&serde_json::to_vec(
                &oblivio.accounts(&selection.whom[part.clone()]).await?,
            )?);
            let reports = oblivio.plan(&selection.whom[part.clone()], options).await?;
            for report in reports.iter().filter(|report| report.changes.found) {
                proposal.accounts += 1;
                proposal.guests += u64::from(report.is_guest);
                for counts in report.changes.tables.values() {
                    proposal.rows += counts.deleted;
                    proposal.others += counts.others;
                }
                if proposal.accounts <= MOST_PLANS_SHOWN {
                    let origin = (selection.whom.len() > 1)
                        .then(|| selection.label(part.start + report.position) + "\n");
                    proposal.plans.push(origin.unwrap_or_default() + &render::tree(&report.steps));
                }
            }
        }
        Ok(Self { whose: whose.finish(), ..proposal })
    }

    /// The accounts' own new rows go with them, as anyone who agreed would expect.
    fn covers(&self, now: &Self) -> bool {
        self.whose == now.whose && self.accounts >= now.accounts && self.others >= now.others
    }

    fn is_agreed_to(&self) -> std::io::Result<bool> {
        let mut terminal = anstream::stderr();
        for plan in self.plans.iter().filter(|_| self.accounts <= MOST_PLANS_SHOWN) {
            writeln!(terminal, "{plan}")?;
        }
        let people = [(self.accounts - self.guests, "account"), (self.guests, "guest")].into_iter();
        let people = Vec::from_iter(
            people.filter(|(number, _)| *number > 0).map(|(number, what)| count(number, what)),
        );
        let (accounts, rows) = (people.join(" and "), count(self.rows, "row"));
        write!(
            terminal,
            "This erases {accounts} and deletes {rows} permanently. Type `yes` to go on: "
        )?;
        let mut answer = String::new();
        std::io::stdin().read_line(&mut answer)?;
        Ok(answer.trim().eq_ignore_ascii_case("yes"))
    }
}

/// Shows the plan and asks. If there is nothing to lose, it does not ask. The prompt can stay open
/// for hours, so it is asked again if the answer no longer covers what would happen.
pub async fn confirm(
    context: &Context,
    oblivio: &Oblivio,

    selection: &Selection,
    options: &PlanOptions,
) -> anyhow::Result<bool> {
    let mut agreed = None::<Proposal>;
    loop {
        let proposal = Proposal::make(oblivio, selection, options).await?;
        context.meter.clear();
        if proposal.accounts == 0 || agreed.as_ref().is_some_and(|it| it.covers(&proposal)) {
            return Ok(true);
        }
        if agreed.is_some() {
            let notice = "Since you were asked, an account has changed or more rows of other people \
                 would go.";
            writeln!(anstream::stderr(), "\n{notice}")?;
        }
        if !proposal.is_agreed_to()? {
            return Ok(false);
        }
        agreed = Some(proposal);
    }
}
