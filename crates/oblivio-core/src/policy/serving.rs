//! Reads the sections that `oblivio serve` uses: `[auth]`, `[mail]`, `[page]` and `[serve]`.

use std::num::NonZeroU32;

use jiff::ToSpan;

use super::Name;
use super::reader::{Fields, Node, Reader};
use crate::time::Period;

const ALGORITHMS: [&str; 12] = [
    "HS256", "HS384", "HS512", "RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256",
    "ES384", "EdDSA",
];

/// Stands for the one-time link in the text of a mail.
pub const LINK: &str = "{link}";

/// How to read the application's own tokens. Any text in it may be `env:NAME`.
#[derive(Clone, Debug)]
pub struct Auth {
    /// What their signatures are checked with.
    pub keys: Keys,
    /// The only algorithm, if the keys are not to decide.
    pub algorithm: Option<&'static str>,
    /// Who must have issued them.
    pub issuer: String,
    /// A token must be for one of these.
    pub audiences: Vec<String>,
    /// The claim that says whom a token is for.
    pub audience_claim: String,
    /// The claim that names the user.
    pub claim: String,
    /// How recent a sign-in must be to ask for deletion.
    pub fresh: Period,
    /// The origins whose pages may call `/api/me/delete`.
    pub origins: Vec<String>,
    pub(crate) column: Option<Name>,
}

/// What tokens' signatures are checked with.
#[derive(Clone, Debug)]
pub enum Keys {
    /// The URL of a JSON Web Key Set.
    Jwks(String),
    /// A shared secret.
    Secret(String),
}

impl Keys {
    /// The URL or the secret, as the policy has it.
    pub fn setting(&self) -> &String {
        match self {
            Self::Jwks(setting) | Self::Secret(setting) => setting,
        }
    }
}

/// How the deletion page sends its mail. Either may be `env:NAME`.
#[derive(Clone, Debug)]
pub struct Mail {
    /// The SMTP server.
    pub url: String,
    /// The sender.
    pub from: String,
}

/// The public deletion page.
#[derive(Clone, Debug)]
pub struct Page {
    /// The application's name.
    pub product: Option<String>,
    /// Where a person gets help.
    pub contact: Option<String>,
    /// How long a mailed link works.
    pub link_lifetime: Period,
    /// The most mails to one address in an hour.
    pub per_address: NonZeroU32,
    /// The most addresses that one client may give in an hour.
    pub per_client: NonZeroU32,
    /// How long a copy of someone's data can be downloaded.
    pub download_lifetime: Period,
    /// The language for a browser that asks for none of those that the page has.
    pub language: Option<String>,
    /// The folder with the team's own translations, from the policy's folder.
    pub translations: Option<String>,
    /// The team's own words.
    pub wording: Wording,
}

/// Texts that take the place of the built-in ones.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    /// The first page's heading.
    pub heading: Option<String>,
    /// What stands above the form.
    pub intro: Option<String>,
    /// The answer to any address.
    pub sent: Option<String>,
    /// What stands above the button that confirms.
    pub confirm: Option<String>,
    /// The subject of the mail with the link.
    pub mail_subject: Option<String>,
    /// Its text, with [`LINK`] in it.
    pub mail_text: Option<String>,
}

/// The HTTP service.
#[derive(Clone, Debug)]
pub struct Serve {
    /// Where people reach it. It may be `env:NAME`.
    pub url: Option<String>,
    /// The addresses and networks whose `X-Forwarded-For` is believed.
    pub proxies: Vec<String>,
    /// The most requests a second with one API key, but for the gate's.
    pub per_key: NonZeroU32,
    /// How long a client may take to send a request's head, and again its body.
    pub timeout: Period,
}

impl Default for Page {
    fn default() -> Self {
        Self {
            product: None,
            contact: None,
            link_lifetime: Period(30.minutes()),
            per_address: const { NonZeroU32::new(3).unwrap() },
            per_client: const { NonZeroU32::new(20).unwrap() },
            download_lifetime: Period(7.days()),
            language: None,
            translations: None,
            wording: Wording::default(),
        }
    }
}

impl Default for Serve {
    fn default() -> Self {
        Self {
            url: None,
            proxies: Vec::new(),
            per_key: const { NonZeroU32::new(100).unwrap() },
            timeout: Period(10.seconds()),
        }
    }
}

impl<'a> Reader<'a> {
    fn optional(&mut self, fields: &Fields<'a>, key: &str) -> Option<String> {
        self.text(fields.get(key)?)
    }

    fn texts(&mut self, node: Option<Node<'a>>) -> Vec<String> {
        self.names(node).into_iter().map(|name| name.value).collect()
    }

    fn rate(&mut self, node: Option<Node>) -> Option<NonZeroU32> {
        let rate = u32::try_from(self.integer(node?)?).ok().filter(|rate| *rate <= 1_000_000);
        rate.and_then(NonZeroU32::new)
            .or_else(|| self.mistyped(node?, "a number from 1 to 1000000"))
    }

    pub(super) fn auth(&mut self, node: Node<'a>) -> Option<Auth> {
        let keys = [
            "jwks_url",
            "secret",
            "algorithm",
            "issuer",
            "audience",
            "audience_claim",
            "claim",
            "column",
            "fresh",
            "origins",
        ];
        let fields = self.fields(node, &keys);
        let keys = match (fields.get("jwks_url"), fields.get("secret")) {
            (Some(url), None) => self.text(url).map(Keys::Jwks),
            (None, Some(secret)) => self.text(secret).map(Keys::Secret),
            (None, None) if !fields.sound => None,
            _ => self.findings.error(
                "missing-key",
                &node.span(),
                "[auth] needs either `jwks_url` or `secret`",
                "give the URL of the issuer's keys, or the secret that signs the tokens",
            ),
        };
        let is_shared = matches!(keys, Some(Keys::Secret(_)));
        let fitting = ALGORITHMS.into_iter().filter(|name| name.starts_with("HS") == is_shared);
        let fitting: Vec<_> = fitting.map(|name| (name, name)).collect();
        let algorithm = fields.get("algorithm").and_then(|node| self.name(node));
        let issuer = self.required(&fields, "issuer", node);
        let audiences = match fields.get("audience") {
            Some(list) if list.get_ref().is_array() => Some(self.texts(Some(list)))
                .filter(|audiences| !audiences.is_empty())
                .or_else(|| self.mistyped(list, "at least one audience")),
            _ => self.required(&fields, "audience", node).map(|name| vec![name.value]),
        };
        Some(Auth {
            algorithm: algorithm.and_then(|name| self.choice(&name, "algorithm", &fitting)),
            audience_claim: self.optional(&fields, "audience_claim").unwrap_or("aud".to_owned()),
            claim: self.optional(&fields, "claim").unwrap_or("sub".to_owned()),
            fresh: self.period(fields.get("fresh")).unwrap_or(Period(10.minutes())),
            origins: self.texts(fields.get("origins")),
            column: fields.get("column").and_then(|node| self.name(node)),
            keys: keys?,
            issuer: issuer?.value,
            audiences: audiences?,
        })
    }

    pub(super) fn mail(&mut self, node: Node<'a>, serve: &Serve) -> Option<Mail> {
        let fields = self.fields(node, &["url", "from"]);
        if serve.url.is_none() {
            let message = "[mail] needs `url` in [serve], to build the links in its mails";
            let help = "add [serve] with `url = \"https://privacy.example.com\"`";
            self.findings.reject("missing-key", &node.span(), message, help);
        }
        let (url, from) =
            (self.required(&fields, "url", node), self.required(&fields, "from", node));
        Some(Mail { url: url?.value, from: from?.value })
    }

    pub(super) fn page(&mut self, node: Node<'a>) -> Page {
        let keys = [
            "product",
            "contact",
            "link_lifetime",
            "per_address",
            "per_client",
            "download_lifetime",
            "language",
            "translations",
            "wording",
        ];
        let (fields, default) = (self.fields(node, &keys), Page::default());
        Page {
            product: self.optional(&fields, "product"),
            contact: self.optional(&fields, "contact"),
            link_lifetime: self
                .period(fields.get("link_lifetime"))
                .unwrap_or(default.link_lifetime),
            per_address: self.rate(fields.get("per_address")).unwrap_or(default.per_address),
            per_client: self.rate(fields.get("per_client")).unwrap_or(default.per_client),
            download_lifetime: self
                .period(fields.get("download_lifetime"))
                .unwrap_or(default.download_lifetime),
            language: self.optional(&fields, "language"),
            translations: self.optional(&fields, "translations"),
            wording: fields.get("wording").map(|node| self.wording(node)).unwrap_or_default(),
        }
    }

    fn wording(&mut self, node: Node<'a>) -> Wording {
        let keys = ["heading", "intro", "sent", "confirm", "mail_subject", "mail_text"];
        let fields = self.fields(node, &keys);
        let with_link =
            |text: &str| text.contains(LINK).then(|| text.to_owned()).ok_or("it has no link");
        let help = "write {link} where the link is to stand";
        let text = fields
            .get("mail_text")
            .and_then(|node| self.parsed(node, "a usable mail", help, with_link));
        Wording {
            heading: self.optional(&fields, "heading"),
            intro: self.optional(&fields, "intro"),
            sent: self.optional(&fields, "sent"),
            confirm: self.optional(&fields, "confirm"),
            mail_subject: self.optional(&fields, "mail_subject"),
            mail_text: text.map(|text| text.value),
        }
    }

    pub(super) fn serve(&mut self, node: Node<'a>) -> Serve {
        let fields = self.fields(node, &["url", "proxies", "per_key", "timeout"]);
        let default = Serve::default();
        Serve {
            url: self.optional(&fields, "url"),
            proxies: self.texts(fields.get("proxies")),
            per_key: self.rate(fields.get("per_key")).unwrap_or(default.per_key),
            timeout: self.period(fields.get("timeout")).unwrap_or(default.timeout),
        }
    }
}
