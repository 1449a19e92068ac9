//! Binds `set`, `clear`, `suspend` and `promote`, and checks that their values fit.

use super::Compiler;
use crate::finding::Span;
use crate::matching::JsonPath;
use crate::plan::{Probe, ProbeKind, Write};
use crate::policy::{Assignment, Expr};
use crate::schema::TableId;
use crate::token;
use crate::value::Value;

impl Compiler<'_> {
    pub(super) fn writes(&mut self, table: TableId, assignments: &[Assignment]) -> Vec<Write> {
        let mut writes: Vec<Write> = Vec::new();
        for assignment in assignments {
            let Some(write) = self.write(table, assignment) else { continue };
            let overlaps = |other: &Write| {
                let whole = other.member.is_none() || write.member.is_none();
                other.column == write.column && (whole || other.member == write.member)
            };
            if writes.iter().any(overlaps) {
                let message = format!("`{}` is written twice", *assignment.place);
                self.findings.reject("bad-write", &assignment.place.span, message, "keep one");
            }
            writes.push(write);
        }
        writes
    }

    fn write(&mut self, table: TableId, Assignment { place, value }: &Assignment) -> Option<Write> {
        let is_column = self.schema.column_named(table, place).is_some();
        let (name, member) = match place.find('$').filter(|_| !is_column) {
            None => (place.as_str(), None),
            Some(at) => match JsonPath::parse(&place[at..]) {
                Ok(path) => (&place[..at], Some(path)),
                Err(why) => {
                    let (message, help) =
                        (format!("this is not a JSON path: {why}"), "write column$.member");
                    return self.findings.error("bad-value", &place.span, message, help);
                }
            },
        };
        let column = self.column(table, name, &place.span)?;
        let write = Write { column, member, value: value.value.clone() };
        self.check_write(table, &write, &value.span);

        let found = &self.schema.tables[table];
        let is_constant = matches!(&write.value, Expr::Literal(value) if !value.is_null());
        if is_constant && write.member.is_none() && found.is_unique(&[column]) {
            let message = format!(
                "`{}` is unique, so only one row can get this value",
                found.place(&[column])
            );
            self.findings.warn("may-collide", &value.span, message, "put {unique} in it");
        }
        Some(write)
    }

    pub(super) fn check_write(&mut self, table: TableId, write: &Write, span: &Span) {
        let found = &self.schema.tables[table];
        let (column, place) = (&found.columns[write.column], found.place(&[write.column]));
        let (problem, help) = match (&write.value, &write.member) {
            _ if column.generated => {
                ("is computed by the database", "write the columns that it is made of")
            }
            (_, Some(_)) if !column.kind.holds_text() => {
                ("does not hold JSON", "leave out the `$` path")
            }
            (Expr::Literal(Value::Null), None) if !column.nullable => {
                ("cannot be NULL", "overwrite it with `set` instead")
            }
            (Expr::Literal(Value::Text(text)), None)
                if column.max_length.is_some_and(|most| text.chars().count() > most) =>
            {
                ("is too short for this value", "shorten the value")
            }
            (Expr::Unique(template), None) if token::fill(template, column, &[0; 32]).is_none() => {
                (
                    "has no room for {unique}",
                    "text needs six characters for each token; a UUID or an integer takes \
                     \"{unique}\" alone",
                )
            }
            _ => {
                let kind = ProbeKind::Write(write.clone());
                return self.probes.push(Probe { table, kind, span: span.clone() });
            }
        };
        self.findings.reject("bad-write", span, format!("`{place}` {problem}"), help);
    }
}
