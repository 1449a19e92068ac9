//! What syncs, and what of it is mirrored in the notebook's own tables.

use oblivio::Pool;
use oblivio_sync::server::{Mirror, Sql};
use oblivio_sync::{Kind, Schema, SchemaError, Table};

pub fn schema() -> Result<Schema, SchemaError> {
    Schema::new([
        Table::private("notes").field("text", Kind::Text),
        Table::spaces("projects", "project").field("name", Kind::Text),
        Table::shared("tasks", "project", "project_id")
            .field("title", Kind::Text)
            .field("assignee_id", Kind::User)
            .field("done", Kind::Boolean),
    ])
}

pub fn storage(pool: impl Into<Pool>) -> Sql {
    let notes = Mirror::new("notes", "notes").owner("owner_id").field("text");
    let tasks =
        Mirror::new("tasks", "tasks").field("project_id").field("assignee_id").field("done");
    Sql::new(pool).mirror(notes).mirror(tasks)
}
