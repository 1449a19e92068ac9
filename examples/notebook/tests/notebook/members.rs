//! Adding, listing and removing a project's members.

use anyhow::Result;
use serde_json::{Value, json};

use crate::device::{Device, set};
use crate::fixture::{Notebook, PATIENT, problem};

#[test]
fn a_member_adds_another_who_then_has_the_project() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let (ann, bob) = (notebook.device("Ann")?, notebook.device("Bob")?);
    let task = |id, project, done| {
        set(
            "tasks",
            id,
            json!({ "project_id": project, "assignee_id": bob.person.id, "done": done }),
        )
    };
    notebook.found(&ann, "p", "Garden", &[])?;
    notebook.found(&ann, "q", "Hers alone", &[])?;
    notebook.push(&ann, [task("a", "p", false), task("b", "p", true), task("c", "q", false)])?;
    let cursor = notebook.pull(&bob, "")?.cursor;

    for (device, handle) in [(&ann, " bOB "), (&ann, "Bob"), (&bob, "Bob")] {
        notebook.adding(device, "p", handle).expect(204)?;
    }

    let rows = notebook.pull(&bob, &cursor)?.rows;
    assert_eq!(Vec::from_iter(rows.keys()), ["projects/p", "tasks/a", "tasks/b"]);
    assert_eq!(
        notebook.by(&bob, "GET /api/projects/p/members").expect(200)?.json()?["members"],
        json!([
            { "user": ann.person.id, "handle": "Ann", "open_tasks": 0 },
            { "user": bob.person.id, "handle": "Bob", "open_tasks": 1 },
        ])
    );
    for (handle, status, cause) in [("Nobody", 404, "unknown_handle"), (" ", 400, "empty")] {
        problem(notebook.adding(&ann, "p", handle), status)?.saying(cause)?;
    }
    problem(notebook.by(&ann, "POST /api/projects/p/members").json(json!({})), 400)?
        .saying("handle")
        .map(drop)
}

#[test]
fn a_stranger_cannot_tell_a_project_from_none() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let (ann, eve) = (notebook.device("Ann")?, notebook.device("Eve")?);
    notebook.found(&ann, "p", "Garden", &[])?;
    let none = problem(notebook.adding(&eve, "none", "Eve"), 404)?.json()?;

    for project in ["p", "none", "%20p", "%00", "%ff", &"p".repeat(300)] {
        let members = format!("/api/projects/{project}/members");
        for call in [
            notebook.adding(&eve, project, "Eve"),
            notebook.adding(&eve, project, "Nobody"),
            notebook.by(&eve, &format!("GET {members}")),
            notebook.by(&eve, &format!("DELETE {members}/{}", ann.person.id)),
        ] {
            assert_eq!(problem(call, 404)?.json()?, none, "{project}");
        }
    }

    assert_eq!((notebook.rows(&ann)?.len(), notebook.rows(&eve)?.len()), (1, 0));
    notebook.push(&ann, [json!({ "table": "projects", "id": "p", "delete": true })])?;
    assert_eq!(problem(notebook.adding(&ann, "p", "Eve"), 404)?.json()?, none);
    Ok(())
}

#[test]
fn a_removed_member_loses_the_project_and_the_last_to_leave_takes_it_away() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let (ann, bob) = (notebook.device("Ann")?, notebook.device("Bob")?);
    notebook.found(&ann, "p", "Garden", &["Bob"])?;
    notebook.push(&bob, [set("tasks", "t", json!({ "project_id": "p", "title": "Dig" }))])?;
    let remove = |member: &Device| -> Result<Vec<Value>> {
        let cursor = notebook.pull(member, "")?.cursor;
        let line = format!("DELETE /api/projects/p/members/{}", member.person.id);
        notebook.by(&ann, &line).expect(204)?;
        Ok(notebook.pull(member, &cursor)?.rows.into_values().collect())
    };

    assert_eq!(remove(&bob)?, [Value::Null, Value::Null]);
    assert!(remove(&bob)?.is_empty());
    problem(notebook.adding(&bob, "p", "Bob"), 404)?;
    assert_eq!(notebook.rows(&ann)?["tasks/t"]["title"], "Dig");

    let careful = format!("DELETE /api/projects/p/members/{}?unless_last=true", ann.person.id);
    problem(notebook.by(&ann, &careful), 409)?.saying("last_member")?;
    assert_eq!(notebook.rows(&ann)?["tasks/t"]["title"], "Dig");

    assert_eq!(remove(&ann)?, [Value::Null, Value::Null]);
    assert!(notebook.db()?.holds("SELECT count(*) = 0 FROM tasks")?);
    Ok(())
}
