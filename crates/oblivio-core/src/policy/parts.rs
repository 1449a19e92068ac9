//! Adds the parts that libraries supply to the policy that includes them.

use super::{Outlet, Policy, sections};
use crate::finding::{Findings, Text};

const KEYS: [&str; 8] =
    ["records", "rules", "spaces", "recount", "ignore", "export", "stores", "providers"];
/// As a rule's target in a part: the accounts' table, whatever the application calls it.
const SUBJECT: &str = "@subject";

impl Policy {
    /// Reads a part, which is then no longer absent. Its rules come after the policy's own.
    pub fn add_part(&mut self, text: &Text, findings: &mut Findings) {
        self.absent_parts.retain(|name| name.value != text.name);
        // The parser counts positions from the start of what it is given.
        let padded = " ".repeat(text.start) + &text.source;
        let mut part = sections::read(&padded, findings, |reader, root| {
            let top = reader.fields(root, &KEYS);
            Policy {
                recorded_for_parts: reader.names(top.get("records")),
                ..reader.data_sections(&top)
            }
        });
        let rules = part.rules.iter_mut().flat_map(|column| &mut column.rules);
        for to in rules.filter_map(|rule| rule.value.to.as_mut()) {
            if let Some(subject) = self.subject.as_ref().filter(|_| to.value == SUBJECT) {
                to.value = match &subject.key {
                    Some(key) => format!("{}.{}", *subject.table, **key),
                    None => subject.table.value.clone(),
                };
            }
        }
        for Outlet { name, .. } in &self.outlets {
            if part.outlets.iter().any(|outlet| outlet.name.value == name.value) {
                let message = format!("the part `{}` has a `{}` too", text.name, **name);
                findings.reject("bad-value", &name.span, message, "rename the one in the policy");
            }
        }
        self.recorded_for_parts.append(&mut part.recorded_for_parts);
        self.rules.append(&mut part.rules);
        self.spaces.append(&mut part.spaces);
        self.recounts.append(&mut part.recounts);
        self.ignored.append(&mut part.ignored);
        self.export.append(&mut part.export);
        self.outlets.append(&mut part.outlets);
        self.lifecycle.allow_for(&self.outlets);
    }

    /// Whether a table's name says that it belongs to a part that is absent.
    pub(crate) fn belongs_to_absent_part(&self, table: &str) -> bool {
        let own = table.strip_prefix("oblivio_");
        self.absent_parts.iter().any(|part| own.is_some_and(|own| own.starts_with(&part.value)))
    }
}
