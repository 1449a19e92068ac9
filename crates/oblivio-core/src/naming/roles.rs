//! The words for a person, and what each says of their part in a row.

use super::Words;

/// The row is theirs.
pub const HOLDERS: Words = Words(
    "user uid userid usr holder resource_owner member customer person profile account buyer purchaser payer",
);
/// They made the row.
pub const AUTHORS: Words = Words(
    "author poster creator created_by sender writer commenter from_user reporter uploader \
     host seller organizer user_created",
);
/// They have a duty there now, which ends with their account.
pub const ASSIGNEES: Words = Words(
    "assignee assigned assigned_to assign_to asgn_to locked_by reviewer approver manager lead supervisor responsible \
     moderator agent claimed_by",
);
/// The row was sent to them.
pub const RECEIVERS: Words = Words("recipient receiver to_user notified_user");
pub(super) const OTHER_ROLES: Words =
    Words("owner whodunnit causer originator doer friend principal admin");

/// Words that mark an id as another service's.
pub const FOREIGN: Words = Words(
    "external original remote provider legacy upstream foreign github gitlab google facebook apple twitter \
     slack discord microsoft telegram stripe paypal oauth oidc saml ldap auth0 firebase clerk cognito \
     matrix sso idp",
);

/// Words that mean nothing but a person.
const ROLES: Words = Words(
    "user owner author creator poster sender recipient receiver assignee reviewer approver actor \
     inviter invitee editor uploader follower followee watcher moderator requester reporter",
);
/// Words before `by` that name no person.
const NOT_AN_AGENT: Words = Words("sort order group due filter powered");
/// Words that end as those for a person do.
const THINGS: Words = Words(
    "order folder server provider container header filter layer tier number cluster color error \
     counter trigger transfer chapter offer cursor sensor tree fee inner outer upper lower master other \
     marker monitor adapter parameter identifier register banner letter paper vector factor",
);

/// Whether a name in snake case is a role that a person has, such as `author` or `approved_by`.
pub fn is_role(name: &str) -> bool {
    name.strip_suffix("_by").map_or_else(|| ROLES.end(name), |verb| !NOT_AN_AGENT.end(verb))
}

/// Whether a name is of someone who does a thing or has it done, such as `merger` or `payee`.
pub fn is_agent(stem: &str) -> bool {
    let word = stem.rsplit('_').next().unwrap_or_default();
    ["er", "or", "ee"].iter().any(|ending| word.ends_with(ending))
        && word.len() > 3
        && !names_a_thing(word)
}

/// Whether a name is of a thing, although it ends as one for a person does.
pub fn names_a_thing(stem: &str) -> bool {
    THINGS.end(stem)
}
