//! A receipt in sentences, for the case's page and the last mail.

use std::collections::BTreeSet;

use oblivio::{Receipt, Whom};
use oblivio_http::{Problem, Result};

use super::locale::Locale;

pub(super) struct ReceiptText {
    /// When the request arrived, and when it was carried out.
    pub opening: String,
    pub done: Vec<String>,
    pub kept: Vec<String>,
    pub public_key: String,
}

impl ReceiptText {
    pub async fn of_case(t: &Locale, case: &str) -> Result<Self> {
        let signed = t.app.oblivio.receipt(Whom::Case(case.to_owned())).await?;
        let body = serde_json::from_str::<serde_json::Value>(&signed)
            .and_then(|mut signed| serde_json::from_value(signed["receipt"].take()));
        body.map(|receipt| Self::of(t, &receipt))
            .map_err(|error| Problem::unavailable(error.to_string()))
    }

    fn of(t: &Locale, receipt: &Receipt) -> Self {
        let mut done = Vec::new();
        for (table, counts) in &receipt.tables {
            let is_anonymised = receipt.tombstone.as_ref() == Some(table);
            done.extend(
                is_anonymised.then(|| t.say_with("receipt-anonymised", [("table", table.into())])),
            );
            let all = [
                ("receipt-deleted", counts.deleted),
                ("receipt-detached", counts.detached),
                ("receipt-kept-rows", counts.kept.saturating_sub(is_anonymised.into())),
            ];
            for (id, count) in all.into_iter().filter(|(_, count)| *count > 0) {
                done.push(t.say_with(id, [("table", table.into()), ("count", count.into())]));
            }
        }
        for (place, outside) in &receipt.outside {
            let place = place.split_once('.').map_or(&**place, |(_, name)| name);
            let all =
                [("receipt-outside", outside.erased), ("receipt-by-staff", outside.confirmed)];
            for (id, count) in all.into_iter().filter(|(_, count)| *count > 0) {
                done.push(t.say_with(id, [("place", place.into()), ("count", count.into())]));
            }
        }
        done.extend(done.is_empty().then(|| t.say("receipt-nothing")));
        let retained = receipt.retained.iter().map(|it| {
            let day =
                it.until.parse().map_or_else(|_| it.until.clone(), |until| t.language.day(until));
            let arguments = [
                ("count", it.rows.into()),
                ("table", (&it.table).into()),
                ("day", day.into()),
                ("reason", (&it.reason).into()),
            ];
            t.say_with("receipt-retained", arguments)
        });
        let found = receipt.scan.as_ref().map(|scan| &scan.verdict);
        let tables = BTreeSet::from_iter(
            found.iter().flat_map(|it| &it.retained).map(|it| it.table.as_str()),
        );
        let details = (!tables.is_empty()).then(|| {
            t.say_with(
                "receipt-retained-details",
                [("tables", Vec::from_iter(tables).join(", ").into())],
            )
        });
        let columns = found
            .iter()
            .flat_map(|it| &it.kept)
            .filter_map(|it| Some((format!("{}.{}", it.table, it.column), it.reason.as_ref()?)));
        let places = BTreeSet::from_iter(
            receipt.kept.iter().map(|it| (it.place.clone(), &it.reason)).chain(columns),
        );
        let for_good = places.into_iter().map(|(place, reason)| {
            t.say_with(
                "receipt-kept-for-good",
                [("place", place.into()), ("reason", reason.into())],
            )
        });
        let residue = found.iter().flat_map(|it| &it.residue).map(|it| {
            let place = format!("{}.{}", it.table, it.column);
            t.say_with("receipt-residue", [("place", place.into()), ("count", it.rows.into())])
        });
        let accepted = receipt
            .accepted
            .iter()
            .map(|reason| t.say_with("receipt-accepted", [("reason", reason.into())]));
        let day = |at| t.language.day(at).into();
        let days = [
            ("received", day(receipt.received_at.unwrap_or(receipt.requested_at))),
            ("erased", day(receipt.erased_at)),
        ];
        Self {
            public_key: receipt.public_key.clone(),
            opening: t.say_with("mail-done-opening", days),
            done,
            kept: retained.chain(details).chain(for_good).chain(residue).chain(accepted).collect(),
        }
    }
}
