//! The console's policy page.

use anyhow::Result;
use oblivio::server::Map;

use crate::fixture::Layout;
use crate::site::Site;

const LONG: &str = "a_table_whose_name_is_a_good_deal_longer_than_any_box_on_the_map_was";

const TABLES: &str = "
CREATE TABLE teams (id integer PRIMARY KEY, seats integer);
CREATE TABLE members (id integer PRIMARY KEY, team_id integer REFERENCES teams, user_id integer REFERENCES users, role text);
CREATE TABLE topics (id integer PRIMARY KEY, replies integer);
CREATE TABLE replies (id integer PRIMARY KEY, topic_id integer REFERENCES topics, user_id integer REFERENCES users);
CREATE TABLE invoices (id integer PRIMARY KEY, user_id integer REFERENCES users, paid_on text, memo text);
CREATE TABLE rates (id integer PRIMARY KEY, line text);";

const RULES: &str = "
members.user_id = 'delete'
members.team_id = 'delete'
replies.user_id = 'delete'
invoices.user_id = [
  { action = 'block', when = 'paid_on IS NULL', at = 'request', reason = 'it is unpaid' },
  { action = 'detach', clear = ['memo'], retain_for = '7y', retain_from = 'paid_on', reason = 'tax law' },
]
[spaces.teams]
members = { table = 'members', space = 'team_id', user = 'user_id', order = 'id' }
owner = \"role = 'owner'\"
promote = { role = 'owner' }
[recount]
'topics.replies' = 'replies.topic_id'
[scan]
skip = { rates = 'it holds only prices' }
";

/// The page's words, without its markup.
fn words(html: &str) -> String {
    let text = html.split('<').filter_map(|part| Some(part.split_once('>')?.1));
    let text = Vec::from_iter(text).join(" ").replace("&#39;", "'");
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn among_500_tables_it_says_what_happens_to_one_when_and_why() -> Result<()> {
    let names = Vec::from_iter((0..500).map(|n| format!("part_{n}")).chain([LONG.to_owned()]));
    let each = |line: fn(&String) -> String| String::from_iter(names.iter().map(line));
    let tables = each(|it| {
        format!("CREATE TABLE {it} (id integer PRIMARY KEY, user_id integer REFERENCES users);")
    });
    let rules = each(|it| format!("{it}.user_id = 'delete'\n"));
    let site = Site::start(Layout::SQLITE, &(tables + TABLES), &(rules + RULES))?;
    let ask = |query: &str| -> Result<String> {
        let page = site.page(&format!("/console/policy?{query}"))?.lacking("are waiting")?.text;
        Ok(words(&page[page.find("</select>").unwrap_or_default()..]))
    };
    for (query, answers) in [
        ("", &["Reached by an erasure: 509", LONG, "no rule reaches: 1 rates"][..]),
        (
            "find=INVOICES",
            &[
                "erasure: 1 ",
                "block if… user_id → users Only if paid_on IS NULL When at the request",
                "Why it is unpaid",
                "the rows go 7y after paid_on Sets user_id = NULL, memo = NULL Why tax law",
            ],
        ),
        ("find=tax+law", &["erasure: 1 invoices"]),
        ("find=part_7", &["erasure: 11 part_7 delete delete user_id → users When at the erasure"]),
        ("find=sessions", &["when sessions are revoked"]),
        ("find=users&action=delete", &["At the request status = 'suspended'"]),
        ("action=recount", &["erasure: 1 topics", "Sets replies = count(*)"]),
        ("action=promote", &["erasure: 1 members", "First by id Sets role = 'owner'"]),
        ("find=rates", &["rates is not scanned: it holds only prices"]),
        ("find=zebra", &["No table fits"]),
    ] {
        let page = ask(query)?;
        assert!(answers.iter().all(|answer| page.contains(answer)), "{query}: {page:.3000}");
    }

    let map = site.page("/console/policy/map")?.saying(&format!(">{LONG}</text>"))?.text;
    let actions = map.split("<b>").skip(1).flat_map(|rest| rest.split(['<', ' ']).next());
    for action in actions {
        assert!(Map::LEGEND.iter().any(|(word, ..)| *word == action), "{action}");
    }
    Ok(())
}
