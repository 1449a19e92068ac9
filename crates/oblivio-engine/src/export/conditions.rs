//! The SQL that holds for a person's rows in each exported table.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::BoxFuture;
use oblivio_core::matching::Matcher;
use oblivio_core::plan::{
    Export, ExportLink, ExportedTable, LinkEnd, Plan, ReferenceId, Target, TargetId,
};
use oblivio_core::policy::Fragment;
use oblivio_core::schema::{ColumnId, Kind, TableId};
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::{Dialect, TableColumn};
use oblivio_db::{Error, Result, Sessions, Sql, sql};

use crate::group::Group;
use crate::select::{Read, WHOLE, narrow_to, pointing_condition, rule_choice};
use crate::stored::Direction;

/// The most ways in which one column may spell a person's identifiers.
const MOST_SPELLINGS: usize = 200;

/// The most rows of the person that a link from another database may end at. Their keys go into one statement.
const MOST_ROWS_ELSEWHERE: usize = 10_000;

/// A column with identifiers of one kind.
type IdentifierColumn = (TableId, ColumnId, TargetId);

pub(super) struct Conditions<'a> {
    group: &'a Group<'a>,
    plan: &'a Plan,
    export: &'a Export,
    /// For each database.
    dialects: Vec<&'static dyn Dialect>,
    /// What the person's rows have in the columns that links from another database end at, by the
    /// linking table and the link's position.
    elsewhere: BTreeMap<(TableId, usize), Vec<Vec<Value>>>,
    /// SQL cannot compare identifiers as Oblivio does, so it is given the very cells that match.
    spellings: BTreeMap<IdentifierColumn, BTreeSet<Key>>,
}

impl<'a> Conditions<'a> {
    pub async fn read(
        session: &mut Sessions<'_>,
        group: &'a Group<'a>,
        export: &'a Export,
    ) -> Result<Self> {
        let (plan, mut spellings) = (group.plan, BTreeMap::new());
        for exported in &export.tables {
            for link in &exported.links {
                if let LinkEnd::Identifier(kind) = link.equal {
                    let place = (exported.table, link.columns[0], kind);
                    spellings.insert(place, read_spellings(session, group, place).await?);
                }
            }
        }
        let dialects = session.iter_mut().map(|it| it.dialect).collect();
        let mut this =
            Self { group, plan, export, dialects, elsewhere: BTreeMap::new(), spellings };
        for exported in &export.tables {
            this.read_elsewhere(session, exported, &mut BTreeSet::new()).await?;
        }
        Ok(this)
    }

    /// Reads the values at the end of each link that leaves its database, on any way to this table.
    fn read_elsewhere<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
        exported: &'f ExportedTable,
        seen: &'f mut BTreeSet<TableId>,
    ) -> BoxFuture<'f, Result<()>> {
        Box::pin(async move {
            let (plan, export, id) = (self.plan, self.export, exported.table);
            for (at, link) in exported.links.iter().enumerate() {
                let LinkEnd::Rows { table, columns, .. } = &link.equal else { continue };
                if let Some(above) = export.table(*table).filter(|it| seen.insert(it.table)) {
                    self.read_elsewhere(session, above, seen).await?;
                }
                let other = plan.table(*table);
                if other.database == plan.table(id).database
                    || self.elsewhere.contains_key(&(id, at))
                {
                    continue;
                }
                let (read, mut values) = (Read::columns(session, other, columns), BTreeSet::new());
                let keep = &mut |row: Vec<Value>| {
                    values.extend((!row.contains(&Value::Null)).then(|| Key::of(&row)));
                    (values.len() <= MOST_ROWS_ELSEWHERE).then_some(()).ok_or_else(|| {
                        Error::failed(format!(
                            "the person has more than {MOST_ROWS_ELSEWHERE} of these rows, which \
                             is the limit for a link from another database; give `{}` a `by` \
                             that names the account",
                            plan.table(id).label
                        ))
                    })
                };
                for way in self.ways_to_end(&link.equal) {
                    read.matching(session, way, keep).await?;
                }
                self.elsewhere.insert((id, at), values.iter().map(Key::values).collect());
            }
            Ok(())
        })
    }

    fn dialect(&self, table: TableId) -> &'static dyn Dialect {
        self.dialects[self.plan.table(table).database]
    }

    /// The conditions for the person's rows in the table at the other end of a link.
    fn ways_to_end(&self, end: &LinkEnd) -> Vec<Sql> {
        let LinkEnd::Rows { table, reference, when, .. } = end else { return Vec::new() };
        let subject = &self.plan.subject;
        let own_row = || self.points_at_account(*table, &[subject.key], subject.target);
        let ways =
            self.export.table(*table).map_or_else(|| Vec::from_iter(own_row()), |it| self.of(it));
        ways.into_iter().map(|way| self.narrowed(way, *reference, when.as_ref())).collect()
    }

    /// One condition for each way in which the person can have rows in the table.
    pub fn of(&self, exported: &ExportedTable) -> Vec<Sql> {
        let (subject, when) = (&self.plan.subject, exported.when.as_ref());
        if exported.table == subject.table {
            let own = self.points_at_account(subject.table, &[subject.key], subject.target);
            return Vec::from_iter(own.map(|own| self.narrowed(own, None, when)));
        }
        let way = |(at, link): (usize, &ExportLink)| {
            let mut way = self.narrowed(
                self.linked((exported.table, at), link)?,
                link.reference,
                link.when.as_ref(),
            );
            if !matches!(link.equal, LinkEnd::Account(_)) {
                way.push(self.is_no_other_accounts(exported));
            }
            Some(self.narrowed(way, None, when))
        };
        exported.links.iter().enumerate().filter_map(way).collect()
    }

    /// `condition`, for rows that a rule of `reference` applies to, and that meet `when`.
    fn narrowed(
        &self,
        mut condition: Sql,
        reference: Option<ReferenceId>,
        when: Option<&Fragment>,
    ) -> Sql {
        let reference = reference.map(|id| &self.plan.references[id]);
        if let Some(reference) =
            reference.filter(|it| it.rules.iter().all(|rule| rule.when.is_some()))
        {
            condition.push(sql![
                " AND ",
                rule_choice(reference, Direction::Incoming),
                " IS NOT NULL"
            ]);
        }
        when.into_iter().for_each(|when| condition.push(sql![" AND ", when]));
        condition
    }

    /// `None` if the person has no value there, as a guest has none.
    fn points_at_account(
        &self,
        table: TableId,
        columns: &[ColumnId],
        target: TargetId,
    ) -> Option<Sql> {
        let (plan, values) = (self.plan, self.group.values(target).iter());
        let values = Vec::from_iter(values.map(|(value, _)| value.clone()));
        let (dialect, table, target) =
            (self.dialect(table), plan.table(table), &plan.targets[target]);
        (!values.is_empty())
            .then(|| pointing_condition(dialect, plan, table, target, columns, &values))
    }

    /// `None` if no row can meet it.
    fn linked(&self, (id, at): (TableId, usize), link: &ExportLink) -> Option<Sql> {
        let (dialect, table) = (self.dialect(id), self.plan.table(id));
        let (other, columns, ways) = match &link.equal {
            LinkEnd::Account(target) => return self.points_at_account(id, &link.columns, *target),
            LinkEnd::Identifier(kind) => {
                let (cell, column) =
                    (dialect.column(table, link.columns[0]), &table.columns[link.columns[0]]);
                let spellings = self
                    .spellings
                    .get(&(id, link.columns[0], *kind))
                    .filter(|it| !it.is_empty())?;
                let is_it = |it: &Key| {
                    dialect.same(cell.clone(), dialect.typed(&it.values()[0], column), column)
                };
                return Some(sql!["(", Sql::join(spellings.iter().map(is_it), " OR "), ")"]);
            }
            LinkEnd::Rows { table: other, columns, .. } => {
                if let Some(values) = self.elsewhere.get(&(id, at)) {
                    let target = Target::of(&self.plan.schema, *other, columns);
                    return (!values.is_empty()).then(|| {
                        pointing_condition(
                            dialect,
                            self.plan,
                            table,
                            &target,
                            &link.columns,
                            values,
                        )
                    });
                }
                (self.plan.table(*other), columns, self.ways_to_end(&link.equal))
            }
        };
        if ways.is_empty() {
            return None;
        }
        let pairs = || link.columns.iter().copied().zip(columns.iter().copied());
        let is_alike = pairs().all(|(own, theirs)| {
            let (own, theirs) = (&table.columns[own], &other.columns[theirs]);
            own.kind == theirs.kind
                && (own.kind == Kind::Integer || own.collation == theirs.collation)
        });
        if is_alike {
            let select =
                |way| Sql::select(dialect.columns(other, columns), dialect.table(other), way);
            let rows = Sql::join(ways.into_iter().map(select), " UNION ALL ");
            let own = dialect.columns(table, &link.columns);
            return Some(sql!["(", own, ") IN (SELECT * FROM (", rows, ") AS oblivio_linked)"]);
        }
        let joined = pairs().map(|(own, theirs)| {
            dialect.join_condition(
                TableColumn { table, id: own },
                TableColumn { table: other, id: theirs },
            )
        });
        let any = Sql::join(ways.into_iter().map(|way| sql!["(", way, ")"]), " OR ");
        let both = sql![Sql::join(joined, " AND "), " AND (", any, ")"];
        Some(sql!["EXISTS (", Sql::select("1", dialect.table(other), both), ")"])
    }

    /// Continues a condition, so that it fails for a row whose holder or author is another account.
    fn is_no_other_accounts(&self, exported: &ExportedTable) -> Sql {
        let (plan, dialect) = (self.plan, self.dialect(exported.table));
        let (table, accounts) = (plan.table(exported.table), plan.table(plan.subject.table));
        let own =
            self.points_at_account(plan.subject.table, &[plan.subject.key], plan.subject.target);
        let is_not_anothers = |id: &ReferenceId| {
            let reference = &plan.references[*id];
            let rule = rule_choice(reference, Direction::Outgoing);
            if plan.crosses(*id) {
                // Whether that other account exists cannot be asked here, so it is taken to.
                let own =
                    self.points_at_account(exported.table, &reference.columns, reference.target);
                let unset =
                    reference.columns.iter().map(|it| sql![dialect.column(table, *it), " IS NULL"]);
                let any = [sql![rule, " IS NULL"]].into_iter().chain(unset).chain(own);
                return sql![" AND (", Sql::join(any, " OR "), ")"];
            }
            let pairs = reference.columns.iter().zip(&plan.targets[reference.target].columns);
            let joined = pairs.map(|(own, key)| {
                dialect.join_condition(
                    TableColumn { table, id: *own },
                    TableColumn { table: accounts, id: *key },
                )
            });
            let is_other = own.iter().map(|own| sql!["NOT ", own.clone()]);
            let all = joined.chain(is_other).chain(plan.subject.when.iter().map(Sql::from));
            let another = Sql::select("1", dialect.table(accounts), Sql::join(all, " AND "));
            sql![" AND (", rule, " IS NULL OR NOT EXISTS (", another, "))"]
        };
        Sql::join(exported.owners.iter().map(is_not_anothers), "")
    }
}

/// The cells of a column that hold one of the person's identifiers, unless another account has it too.
async fn read_spellings(
    session: &mut Sessions<'_>,
    group: &Group<'_>,
    (table, column, kind): IdentifierColumn,
) -> Result<BTreeSet<Key>> {
    let (table, values) =
        (group.plan.table(table), group.usable_identifiers(kind, &group.leaving()));
    let mut spellings = BTreeSet::new();
    if values.is_empty() {
        return Ok(spellings);
    }
    let matcher = Matcher::new(WHOLE, &group.plan.targets[kind].equality, values);
    let visit = &mut |cell: Vec<Value>| {
        spellings.extend(matcher.get(&cell).map(|_| Key::of(&cell)));
        let place = || table.place(&[column]);
        (spellings.len() <= MOST_SPELLINGS).then_some(()).ok_or_else(|| {
            Error::failed(format!(
                "`{}` spells an identifier in more than {MOST_SPELLINGS} ways; tidy it",
                place()
            ))
        })
    };
    let narrow = narrow_to(session.dialect(table), table, column, &matcher);
    Read::columns(session, table, &[column]).matching(session, narrow, visit).await?;
    Ok(spellings)
}
