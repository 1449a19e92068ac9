//! Why an account is not erased, or its request not accepted.

use std::fmt;

/// A reason to leave an account as it is. Its `Display` is for an operator, and never names the
/// person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The account is under a legal hold.
    Held,
    /// The account is under a legal hold, and the caller may be told why.
    HeldWithReason {
        /// The reason that was given for the hold.
        reason: String,
    },
    /// A row is also another account's, and that account is under a legal hold.
    SharesHeldRow {
        /// The row's table.
        table: String,
    },
    /// An account has taken a guest's identifier since the request.
    GuestHasAccount,
    /// A guest's erasure would change a row that points at an account.
    GuestReachesAccount {
        /// The row's table.
        table: String,
    },
    /// A `block` rule matches a row.
    Blocked {
        /// The rule's column.
        place: String,
        /// The rule's `reason`, which is written for the person.
        reason: String,
    },
    /// No other account matches `keep_one`.
    LastAccount,
    /// It is the last owner of a space that has other members.
    LastOwner {
        /// The space, as `table:key`.
        space: String,
        /// Whether the policy has a `promote`, for which no member is eligible.
        can_promote: bool,
    },
    /// A rule leads to another account's row.
    ErasesOtherAccount {
        /// What erases the row, in words.
        cause: String,
    },
    /// A rule leads to a later account that has the same id.
    ErasesLaterAccount {
        /// What erases the row, in words.
        cause: String,
    },
    /// A row that stays points at an erased row, and no rule detaches it.
    StillReferenced {
        /// What erases the row, in words.
        cause: String,
        /// The column that points.
        place: String,
    },
    /// The row that a `replace_with` points at would be erased.
    ErasesPlaceholder {
        /// The column that has the rule.
        place: String,
    },
    /// The row that a `replace_with` points at does not exist.
    MissingPlaceholder {
        /// The table that lacks it.
        table: String,
        /// The column that has the rule.
        place: String,
    },
    /// An erased row and a row that stays have the same value, which other rows point at.
    SharedValue {
        /// The columns that have the value.
        place: String,
    },
    /// A rule would erase a space that has other members.
    SpaceHasMembers {
        /// What erases the row, in words.
        cause: String,
        /// The space, as `table:key`.
        space: String,
    },
    /// A row would be erased before its retention period ends.
    RetainedRow {
        /// What erases the row, in words.
        cause: String,
        /// The column whose rule keeps the row.
        place: String,
        /// The day on which the period ends.
        until: String,
        /// Why the row is kept.
        reason: String,
    },
    /// The start of a retention period is not a time.
    UnreadableTime {
        /// The column that has the value.
        column: String,
        /// The column that has the rule.
        place: String,
    },
    /// A rule would start a retention period on an account's row.
    RetainsAccount {
        /// The column that has the rule.
        place: String,
    },
    /// A retention period has ended, but its row can no longer be found safely.
    RetentionRuleLost {
        /// The row's table.
        table: String,
    },
    /// A new value would break a `CHECK` or `NOT NULL`.
    BreaksConstraint {
        /// The part of the policy that writes it, in words.
        writer: String,
        /// The constraint, in words.
        constraint: String,
        /// Its table.
        table: String,
    },
    /// A new value would break a foreign key.
    BreaksForeignKey {
        /// The part of the policy that writes it, in words.
        writer: String,
        /// The column that is written.
        place: String,
    },
    /// A new value would be a duplicate in a unique index.
    BreaksUniqueIndex {
        /// The part of the policy that writes it, in words.
        writer: String,
        /// The index's columns.
        place: String,
    },
    /// Rows have Postgres large objects that the role may not remove.
    ForeignLargeObject {
        /// The rows' table.
        table: String,
        /// The role that owns the objects.
        owner: String,
        /// Oblivio's role.
        role: String,
    },
}

impl Refusal {
    /// Whether the account itself is under a legal hold. A row that it shares with a held account
    /// does not count.
    pub fn is_legal_hold(&self) -> bool {
        matches!(self, Self::Held | Self::HeldWithReason { .. })
    }

    /// The words for the person who asked, with nothing of the schema or of a hold in them.
    pub fn for_person(&self) -> &str {
        match self {
            Self::Blocked { reason, .. } => reason,
            Self::LastOwner { .. } => {
                "you are the last owner of something that others share; hand it over first"
            }
            Self::LastAccount => {
                "this is the last account with its role; give that role to someone else first"
            }
            _ => "this account cannot be deleted at present",
        }
    }

    /// The name of those words, for translating them. `None` if they are the policy's own.
    pub fn name_for_person(&self) -> Option<&'static str> {
        match self {
            Self::Blocked { .. } => None,
            Self::LastOwner { .. } => Some("last-owner"),
            Self::LastAccount => Some("last-account"),
            _ => Some("other"),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Held => write!(f, "it is under a legal hold"),
            Self::HeldWithReason { reason } => {
                write!(f, "it is under a legal hold ({reason}); `oblivio hold lift` ends that")
            }
            Self::GuestHasAccount => f.write_str("an account has taken this guest's identifier since the request, so the rows under it may be that account's; ask the person, then cancel this case, and request the account's erasure if they still want one"),
Self::GuestReachesAccount { table } => write!(
                f,
                "it would change a row of `{table}` that points at an account, which a guest's erasure never does; remove or detach that row in the application"
            ),
            Self::SharesHeldRow { table } => write!(
                f,
                "it would delete or overwrite a row of `{table}` that belongs to another \
                 account too, which is under a hold"
            ),
            Self::Blocked { place, reason } => write!(f, "`{place}` blocks it: {reason}"),
            Self::LastAccount => write!(
                f,
                "it is the last account that matches `keep_one`; give another account that role \
                 first"
            ),
            Self::LastOwner { space, can_promote: true } => write!(
                f,
                "it is the last owner of `{space}`, where no other member can inherit; appoint \
                 an owner first"
            ),
            Self::LastOwner { space, can_promote: false } => write!(
                f,
                "it is the last owner of `{space}`, which has other members; appoint an owner \
                 first, or give the space a `promote`"
            ),
            Self::ErasesOtherAccount { cause } => {
                write!(f, "{cause} would erase another account; use `detach` there")
            }
            Self::ErasesLaterAccount { cause } => {
                write!(f, "{cause} reaches a later account with the same key")
            }
            Self::StillReferenced { cause, place } => write!(
                f,
                "{cause} would take a row that `{place}` still points at; give that column a \
                 rule that detaches it"
            ),
            Self::ErasesPlaceholder { place } => {
                write!(f, "it would erase the placeholder that `{place}` needs")
            }
            Self::MissingPlaceholder { table, place } => write!(
                f,
                "`{table}` has no row for the `replace_with` of `{place}`; add that placeholder"
            ),
            Self::SharedValue { place } => write!(
                f,
                "a row that stays has the same `{place}` as an erased one, so it is not clear \
                 whose rows point at it"
            ),
            Self::SpaceHasMembers { cause, space } => {
                write!(f, "{cause} would erase `{space}`, which has other members")
            }
            Self::RetainedRow { cause, place, until, reason } => {
                write!(f, "{cause} would take a row that `{place}` keeps until {until}: {reason}")
            }
            Self::UnreadableTime { column, place } => write!(
                f,
                "a value of `{column}` is not a timestamp, ISO text or a Unix time, so it is \
                 not known how long `{place}` must keep its row; fix the value"
            ),
            Self::RetainsAccount { place } => write!(
                f,
                "the rule for `{place}` would put an account on a clock; give it a `when` that \
                 leaves accounts out"
            ),
            Self::RetentionRuleLost { table } => write!(
                f,
                "`{table}` has lost its `retain_for` rule, its key or a column since the \
                 retention period started; put that back"
            ),
            Self::BreaksConstraint { writer, constraint, table } => write!(
                f,
                "{writer} would break {constraint} of `{table}`; make it write values that are \
                 allowed, with `set` or `replace_with`"
            ),
            Self::BreaksForeignKey { writer, place } => write!(
                f,
                "{writer} would write a value to `{place}` that its foreign key does not allow; \
                 add a row with that value, or write another"
            ),
            Self::BreaksUniqueIndex { writer, place } => write!(
                f,
                "{writer} would make a duplicate in the unique `{place}`; write a value with \
                 {{unique}}, or add `on_conflict = \"delete\"` to a `replace_with`"
            ),
            Self::ForeignLargeObject { table, owner, role } => write!(
                f,
                "its rows of `{table}` have large objects that only their owner may remove; run \
                 `GRANT {owner} TO {role}`"
            ),
        }
    }
}
