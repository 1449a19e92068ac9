//! The report of requests and their deadlines.

use std::fmt;

use oblivio::RequestLine;

use super::{count, grid};

pub fn requests(lines: &[RequestLine]) -> String {
    grid(RequestLine::COLUMNS, [false; 7], lines.iter().map(RequestLine::cells).collect())
}

#[derive(Default)]
pub struct RequestTally {
    on_time: u64,
    late: u64,
    open: u64,
}

impl RequestTally {
    pub fn add(&mut self, line: &RequestLine) {
        *match line.on_time {
            Some(true) => &mut self.on_time,
            Some(false) => &mut self.late,
            None => &mut self.open,
        } += 1;
    }
}

impl fmt::Display for RequestTally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { on_time, late, open } = self;
        match on_time + late + open {
            0 => formatter.write_str("There are no requests."),
            all => write!(
                formatter,
                "\n{}: {on_time} on time, {late} late, {open} with time left.",
                count(all, "request")
            ),
        }
    }
}
