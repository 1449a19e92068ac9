//! Spaces and counters.

use anyhow::Result;

use super::drafts;

const TEAMS: &str = "
CREATE TABLE teams (id integer PRIMARY KEY, title text);
CREATE TABLE team_members (team_id integer NOT NULL REFERENCES teams, user_id integer NOT NULL REFERENCES users,
    role text, joined_at timestamp, PRIMARY KEY (team_id, user_id));
INSERT INTO teams VALUES (1, 'core'); INSERT INTO team_members VALUES (1, 1, 'ADMIN', NULL), (1, 2, 'MEMBER', NULL);";

#[test]
fn a_space_gets_an_heir_and_goes_when_empty_unless_it_can_hold_others_work() -> Result<()> {
    let words = [
        "owner = \"role = 'ADMIN'\"",
        "promote = { role = \"ADMIN\" }",
        "order = \"joined_at\"",
        "When the last owner in teams leaves",
    ];
    drafts(
        TEAMS,
        &[&words[..], &["empty = \"delete\"", "team_members.team_id = \"delete\""]].concat(),
    )?;
    let work = "CREATE TABLE docs (id integer PRIMARY KEY, team_id integer NOT NULL REFERENCES teams, user_id integer REFERENCES users);";
    drafts(
        &format!("{TEAMS}{work}"),
        &[&words[..], &["empty = \"report\"  #", "docs.user_id = \"detach\""]].concat(),
    )
}

#[test]
fn an_owners_column_passes_to_the_heir() -> Result<()> {
    drafts(
        "CREATE TABLE workspaces (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users);
         CREATE TABLE memberships (workspace_id integer NOT NULL REFERENCES workspaces, user_id integer NOT NULL REFERENCES users);",
        &["owner_column = \"user_id\"\npromote = {}", "!workspaces.user_id = ", "![subject.set]"],
    )
}

#[test]
fn follows_and_stars_are_no_memberships() -> Result<()> {
    drafts(
        "CREATE TABLE projects (id integer PRIMARY KEY);
         CREATE TABLE stars (project_id integer NOT NULL, user_id integer NOT NULL, PRIMARY KEY (project_id, user_id));
         CREATE TABLE follows (id integer PRIMARY KEY, user_id integer, follow_id integer, UNIQUE (user_id, follow_id));",
        &["![spaces", "stars.user_id = \"delete users\"", "follows.follow_id = \"delete users\""],
    )
}

#[test]
fn a_count_is_redone_only_if_the_data_does_not_contradict_it() -> Result<()> {
    drafts(
        "CREATE TABLE films (id integer PRIMARY KEY, review_count integer, num_votes integer, likes_count integer, stock_count integer);
         CREATE TABLE reviews (id integer PRIMARY KEY, film_id integer NOT NULL, user_id integer NOT NULL, approved boolean);
         CREATE TABLE votes (film_id integer NOT NULL, user_id integer NOT NULL);
         CREATE TABLE likes (film_id integer NOT NULL, user_id integer NOT NULL);
         INSERT INTO films VALUES (1, 1, 7, 0, 2); INSERT INTO votes VALUES (1, 1);
         INSERT INTO reviews VALUES (1, 1, 1, true), (2, 1, 2, false), (3, 1, 10, false);",
        &[
            "\"films.review_count\" = { of = \"reviews.film_id\", when = \"approved\" }",
            "\"films.likes_count\" = \"likes.film_id\"  # by its name alone",
            "\"films.num_votes\" = \"films.num_votes looks like a count",
            "!stock_count",
        ],
    )
}

#[test]
fn followers_are_told_from_the_followed_where_the_data_cannot() -> Result<()> {
    drafts(
        "ALTER TABLE users ADD followers_count integer; ALTER TABLE users ADD following_count integer;
         CREATE TABLE follows (follower_id integer NOT NULL REFERENCES users, followed_id integer NOT NULL REFERENCES users,
             PRIMARY KEY (follower_id, followed_id));",
        &["\"users.followers_count\" = \"follows.followed_id\"", "\"users.following_count\" = \"follows.follower_id\""],
    )
}
