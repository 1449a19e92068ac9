//! `docs/policy.schema.json` has just the keys that a policy can have.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use oblivio_testkit::{Backend, Project, repository_path};
use serde_json::Value;

/// Gathers each closed object of the schema, with TOML that has an unknown key in its place.
fn closed_objects(
    root: &Value,
    node: &Value,
    (before, after): (&str, &str),
    found: &mut Vec<(String, Vec<String>)>,
) {
    let node = node["$ref"].as_str().and_then(|path| root.pointer(&path[1..])).unwrap_or(node);
    if before.matches('{').count() > 4 {
        return;
    }
    for choice in node["anyOf"].as_array().into_iter().flatten() {
        closed_objects(root, choice, (before, after), found);
    }
    let properties = node["properties"].as_object().into_iter().flatten();
    if node["additionalProperties"] == false {
        found.push((
            format!("{before}{{ qqqqqqqqqqqq = 1 }}{after}"),
            properties.clone().map(|(key, _)| key.clone()).collect(),
        ));
    }
    // The parser goes no deeper into a rule that lacks its action, or a space that lacks its members.
    let needed = match (&node["properties"]["action"], &node["properties"]["members"]) {
        (Value::Object(_), _) => return,
        (_, Value::Object(_)) => "members = { table = 'a', space = 'b', user = 'c' }, ",
        _ => "",
    };
    for (key, inner) in properties {
        let needed = if key == "members" { "" } else { needed };
        closed_objects(
            root,
            inner,
            (&format!("{before}{{ {needed}{key} = "), &format!(" }}{after}")),
            found,
        );
    }
    let (others, is_by_column) = (
        &node["additionalProperties"],
        before.ends_with("rules = ") || before.ends_with("recount = "),
    );
    if others.is_object() && !before.contains("\"a.b\"") {
        let key = if is_by_column { "\"a.b\"" } else { "a" };
        closed_objects(
            root,
            others,
            (&format!("{before}{{ {key} = "), &format!(" }}{after}")),
            found,
        );
    }
}

#[test]
fn each_section_has_the_keys_that_the_parser_knows() -> Result<()> {
    let schema: Value =
        serde_json::from_slice(&std::fs::read(repository_path("docs/policy.schema.json"))?)?;
    let (project, mut objects) =
        (Project::new(env!("CARGO_BIN_EXE_oblivio"), Backend::Sqlite)?, Vec::new());
    closed_objects(&schema, &schema, ("", ""), &mut objects);
    assert!(objects.len() > 25, "{objects:?}");
    for (toml, keys) in objects {
        project.write("oblivio.toml", &toml[1..toml.len() - 1])?;
        let findings = project.run_line("check --json")?.ensure_code(2)?.json_lines()?;
        let listed = findings
            .iter()
            .find_map(|finding| finding["help"].as_str()?.strip_prefix("the keys here are: "));
        let listed = listed.with_context(|| format!("{toml} gave {findings:?}"))?;
        assert_eq!(
            BTreeSet::from_iter(listed.split(", ")),
            keys.iter().map(String::as_str).collect(),
            "{toml}"
        );
    }
    Ok(())
}
