//! `export` and `report`.

use indicatif::HumanBytes;
use oblivio::{ExportOptions, RequestFilter, RequestLine};

use crate::args::{Export, Report};
use crate::context::Context;
use crate::destination::ensure_overwritable;
use crate::exit::{BadInput, Exit};
use crate::render::{self, GOOD, NOTE, count, paint};

pub async fn export(context: &Context, args: Export) -> anyhow::Result<Exit> {
    if args.out.as_os_str() == "-" {
        return Err(BadInput(
            "an export goes to a file, and not to standard output; name one, such as copy.zip"
                .into(),
        )
        .into());
    }
    ensure_overwritable(&args.out, &context.policy)?;
    let (oblivio, mut options) = (context.open()?, ExportOptions::default());
    (options.received, options.language, options.origin) =
        (args.received, args.language, args.why.into());
    // Dropping the export deletes its unfinished file.
    let export = tokio::select! {
        export = oblivio.export(args.person.whom(), &args.out, &options) => export?,
        () = oblivio_http::termination()? => anyhow::bail!("interrupted; no archive was written"),
    };
    context.print(&export, || {
        let size = export.size.unwrap_or_default();
        let mut text = format!(
            "{} {} of {} and {} to {} ({}). It is on record as request {}.",
            paint(GOOD, "Exported"),
            count(size.rows, "row"),
            count(size.tables, "table"),
            count(size.files, "file"),
            args.out.display(),
            HumanBytes(size.bytes),
            export.export
        );
        if export.completed_at > Some(export.deadline_at) {
            text += &format!(
                "\n{} the deadline passed at {:.0}",
                paint(NOTE, "Warning:"),
                export.deadline_at
            );
        }
        text
    });
    Ok(Exit::Done)
}

pub async fn report(context: &Context, args: Report) -> anyhow::Result<Exit> {
    let (oblivio, output) = (context.open()?, context.output);
    let mut filter = RequestFilter::between(args.from.as_deref(), args.to.as_deref())?;
    let mut tally = render::RequestTally::default();
    loop {
        let mut page = oblivio.requests(&filter).await?;
        let is_first = filter.after.is_none();
        if args.csv {
            let header = is_first.then(|| RequestLine::COLUMNS.join(","));
            header
                .into_iter()
                .chain(page.iter().map(|it| it.cells().join(",")))
                .for_each(|it| output.line(&it));
        } else if output.json {
            page.iter().for_each(|line| output.result(line, String::new));
        } else if !page.is_empty() {
            output.line(&render::requests(&page));
        }
        page.iter().for_each(|line| tally.add(line));
        filter.after = page.pop().map(|last| last.case);
        if filter.after.is_none() {
            break;
        }
    }
    if !args.csv && !output.json {
        output.line(&tally.to_string());
    }
    Ok(Exit::Done)
}
