//! What an application chooses.

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use crate::error::{Error, Result};

/// How [`Shares`](crate::Shares) works.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where the router is mounted, as the public sees it. Every absolute URL begins with it.
    pub base_url: String,
    /// Shown on the page and the preview. By default the host of `base_url`.
    pub site_name: String,
    /// A folder of fonts for what the bundled ones lack, such as CJK and emoji. They go before the system's.
    pub fonts: Option<PathBuf>,
    /// Whether previews also use the fonts that the system has. By default they do.
    pub system_fonts: bool,
    /// How many previews are drawn at a time: by default one for every two cores. With 0 there are none.
    pub drawers: usize,
    /// How long a publish may take before the sweep takes it for abandoned. By default an hour.
    pub grace: Duration,
}

impl Options {
    /// The defaults, with a `base_url` such as `https://notes.example`.
    pub fn new(base_url: impl Into<String>) -> Self {
        Self {
            base_url: base_url.into(),
            site_name: String::new(),
            fonts: None,
            system_fonts: true,
            drawers: std::thread::available_parallelism()
                .map_or(1, |cores| cores.get().div_ceil(2)),
            grace: Duration::from_hours(1),
        }
    }

    /// The same with the site's name filled in, and no `/` at the end of the URL.
    pub(crate) fn validated(mut self) -> Result<Self> {
        let is_plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.username().is_empty()
                && [url.password(), url.query(), url.fragment()] == [None; 3]
        };
        let url = Url::parse(&self.base_url).ok().filter(is_plain).ok_or_else(|| {
            Error::Setup(
                "the base URL must be like `https://notes.example`, with no user, `?` or `#`"
                    .into(),
            )
        })?;
        if !(Duration::from_secs(1)..=Duration::from_hours(24 * 365)).contains(&self.grace) {
            return Err(Error::Setup("`grace` must be between a second and a year".into()));
        }
        if self.drawers > 1024 {
            return Err(Error::Setup("`drawers` can be at most 1,024".into()));
        }
        if self.site_name.trim().is_empty() {
            self.site_name = url.host_str().unwrap_or_default().to_owned();
        }
        self.base_url = url.as_str().trim_end_matches('/').to_owned();
        Ok(self)
    }
}
