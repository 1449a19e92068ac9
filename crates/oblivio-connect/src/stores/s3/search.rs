//! Finds what sorted targets cover, in few requests.
//!
//! A range scan lists from just before the next target, and settles every target that its pages
//! pass. If that is only a few, a page is mostly other people's keys, and it is cheaper to ask for
//! each target alone. The longer that lasts, the more seldom a range scan is tried.

use futures_util::future::try_join_all;
use futures_util::{StreamExt, stream};

use super::bucket::{Bucket, error_element};
use super::cursor::{Cursor, Listing};
use super::{AT_ONCE, PAGE};
use crate::Result;
use crate::stores::{Object, Pages, Target};

/// A full page costs about as much as asking for this many targets alone.
const FEW: usize = 16;
/// The first page for one key: room for its versions, but not for all the keys that begin with it.
const FIRST_PAGE_OF_KEY: usize = 20;
const LONGEST_KEY: usize = 1024;

pub(super) struct Search<'a> {
    bucket: &'a Bucket,
    listing: Listing,
    /// Those that no scan has taken.
    targets: &'a [Target],
    /// Scans for one target each, with more to read.
    unfinished: Vec<Scan<'a>>,
    range: Option<Scan<'a>>,
    /// How many targets to take alone before the next range scan, and how many if that fails too.
    alone: usize,
    penalty: usize,
    found: Vec<Object>,
}

/// One listing, and the targets that it has yet to settle.
struct Scan<'a> {
    cursor: Cursor,
    targets: &'a [Target],
    is_range: bool,
}

/// Runs the searches in turn. Pages are full, so that each makes one bulk delete.
pub(super) fn pages(searches: Vec<Search<'_>>) -> Pages<'_> {
    let searches = std::collections::VecDeque::from(searches);
    let pages = stream::try_unfold(searches, |mut searches| async move {
        while let Some(search) = searches.front_mut() {
            let page = search.page().await?;
            if !page.is_empty() {
                return Ok(Some((page, searches)));
            }
            searches.pop_front();
        }
        Ok(None)
    });
    pages.boxed()
}

impl<'a> Search<'a> {
    pub fn new(bucket: &'a Bucket, listing: Listing, targets: &'a [Target]) -> Self {
        let (unfinished, found) = (Vec::new(), Vec::new());
        Self { bucket, listing, targets, unfinished, range: None, alone: 0, penalty: FEW, found }
    }

    /// One that has found all that there is to find.
    pub fn finished(bucket: &'a Bucket, listing: Listing, found: Vec<Object>) -> Self {
        Self { found, ..Self::new(bucket, listing, &[]) }
    }

    /// Empty at the end.
    async fn page(&mut self) -> Result<Vec<Object>> {
        while self.found.len() < PAGE {
            if let Some(mut scan) = self.unfinished.pop() {
                self.found.extend(scan.step(self.bucket).await?);
                self.unfinished.extend((!scan.cursor.is_over()).then_some(scan));
            } else if self.targets.is_empty() {
                break;
            } else if self.range.is_none() && (self.alone > 0 || self.targets.len() <= FEW) {
                self.ask_alone().await?;
            } else {
                self.range().await?;
            }
        }
        Ok(self.take_page())
    }

    /// A key's entries stay together where they fit a page, since a delete marker must not go
    /// while a locked version lies below it.
    fn take_page(&mut self) -> Vec<Object> {
        let scans = self.unfinished.iter().chain(&self.range);
        let open: Vec<_> = scans.filter_map(|scan| scan.cursor.reached()).collect();
        let is_open = |object: &Object| open.contains(&object.key.as_str());
        self.found.sort_by(|a, b| (is_open(a), &a.key).cmp(&(is_open(b), &b.key)));
        let most = self.found.len().min(PAGE);
        let is_end = |length: &usize| {
            let last = &self.found[length - 1];
            !is_open(last) && self.found.get(*length).is_none_or(|next| next.key != last.key)
        };
        let length = (1..=most).rev().find(is_end).unwrap_or(most);
        self.found.drain(..length).collect()
    }

    async fn ask_alone(&mut self) -> Result<()> {
        let some;
        (some, self.targets) = self.targets.split_at(self.targets.len().min(AT_ONCE));
        self.alone = self.alone.saturating_sub(some.len());
        let (mut scans, bucket) = (Vec::new(), self.bucket);
        for target in some {
            scans.push(Scan::alone(self.listing, target));
        }
        let steps: Vec<_> = scans.iter_mut().map(|scan| scan.step(bucket)).collect();
        self.found.extend(try_join_all(steps).await?.into_iter().flatten());
        self.unfinished.extend(scans.into_iter().filter(|scan| !scan.cursor.is_over()));
        Ok(())
    }

    async fn range(&mut self) -> Result<()> {
        let mut scan = self.range.take().unwrap_or_else(|| Scan::range(self.listing, self.targets));
        self.found.extend(scan.step(self.bucket).await?);
        if !scan.cursor.is_over() {
            self.range = Some(scan);
            return Ok(());
        }
        if self.targets.len() - scan.targets.len() < FEW {
            (self.alone, self.penalty) = (self.penalty, (self.penalty * 2).min(PAGE));
        } else {
            self.penalty = FEW;
        }
        self.targets = scan.targets;
        Ok(())
    }
}

impl<'a> Scan<'a> {
    fn alone(listing: Listing, target: &'a Target) -> Self {
        let size = if target.is_prefix { PAGE } else { FIRST_PAGE_OF_KEY };
        let cursor = Cursor::new(listing, &target.text, "", size);
        Self { cursor, targets: std::slice::from_ref(target), is_range: false }
    }

    fn range(listing: Listing, targets: &'a [Target]) -> Self {
        let (first, last) = (&targets[0].text, &targets[targets.len() - 1].text);
        let shared = first.chars().zip(last.chars()).take_while(|(a, b)| a == b);
        let prefix: String = shared.map(|(a, _)| a).collect();
        let after = Some(just_before(first)).filter(|after| after.starts_with(&prefix));
        let cursor = Cursor::new(listing, &prefix, &after.unwrap_or_default(), PAGE);
        Self { cursor, targets, is_range: true }
    }

    /// Reads a page. It stops the cursor where the next target lies further on.
    async fn step(&mut self, bucket: &Bucket) -> Result<Vec<Object>> {
        let reply = self.cursor.ask(bucket).await?;
        if reply.status == 400 && self.is_refused_as_name(error_element(&reply).text_of("Code")) {
            return Ok(Vec::from_iter(self.cursor.stop()));
        }
        let (mut objects, mut targets) = (self.cursor.read(&reply)?, self.targets);
        if self.cursor.is_over() {
            self.targets = &[];
        } else if let Some(reached) = self.cursor.reached() {
            let is_passed = |target: &Target| *target.text < *reached && !target.covers(reached);
            let passed = &targets[..targets.partition_point(is_passed)];
            let doubtful = passed.iter().position(|it| self.is_range && may_follow(it, reached));
            self.targets = &targets[doubtful.unwrap_or(passed.len())..];
            targets = &targets[..doubtful.unwrap_or(targets.len())];
            if self.targets.first().is_none_or(|next| self.is_range && !next.covers(reached)) {
                objects.extend(self.cursor.stop());
            }
        }
        objects.retain(|object| is_covered(targets, &object.key));
        Ok(objects)
    }

    /// MinIO holds no key with `//` or a part that is only dots, and refuses to look for one. A
    /// range scan then leaves its targets to be asked for alone.
    fn is_refused_as_name(&self, code: Option<&str>) -> bool {
        let is_whole = |target: &Target| !target.is_prefix || target.text.ends_with('/');
        matches!(code, Some("XMinioInvalidObjectName" | "XMinioInvalidResourceName"))
            && self.cursor.reached().is_none()
            && (self.is_range || self.targets.iter().all(is_whole))
    }
}

/// SeaweedFS walks folders, and so lists all of `a/` before `a-b` and `a.png`, which sort before it.
fn may_follow(target: &Target, reached: &str) -> bool {
    target.text.bytes().zip(reached.bytes()).find(|(a, b)| a != b).is_some_and(|(_, b)| b == b'/')
}

pub(super) fn is_covered(targets: &[Target], key: &str) -> bool {
    let before = &targets[..targets.partition_point(|target| *target.text <= *key)];
    before.last().is_some_and(|target| target.covers(key))
}

/// A marker that comes before `text`, with as few keys as can be between them.
fn just_before(text: &str) -> String {
    let mut marker = text.to_owned();
    let lower = marker.pop().and_then(|last| char::from_u32(u32::from(last).checked_sub(1)?));
    if let Some(lower) = lower.filter(|lower| !lower.is_control())
        && text.len() + char::MAX.len_utf8() <= LONGEST_KEY
    {
        marker.extend([lower, char::MAX]);
    }
    marker
}
