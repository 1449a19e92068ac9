//! What the name of a column, or of a member of a document, says about a person.

use heck::ToSnakeCase;

use super::{Words, ends_in, is_role};
use crate::schema::{Column, Kind};

/// Something about a person that a column or a member holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// An email address.
    Email,
    /// The name by which they sign in, or are mentioned.
    UserName,
    /// Their whole name.
    FullName,
    /// Their first name.
    FirstName,
    /// Their last name.
    LastName,
    /// A phone number.
    Phone,
    /// A postal address, or one of its lines.
    Street,
    /// An IP address.
    Ip,
    /// Their id at another service.
    ProviderId,
    /// A password's hash, a token or a key.
    Secret,
    /// Something personal that identifies nobody alone, such as a date of birth or a town.
    Other,
    /// Nothing by its name, but it may hold a document with details, or one that its shape gives away.
    Unknown,
}

const USER_NAMES: Words = Words(
    "username uname user_name login login_name handle nickname nick screen_name lower_name user_text",
);
const FIRST_NAMES: Words = Words("first_name firstname given_name forename fname");
const LAST_NAMES: Words = Words("last_name lastname family_name surname lname maiden_name");
const FULL_NAMES: Words = Words(
    "full_name fullname display_name displayname real_name realname legal_name billing_name \
     shipping_name delivery_name customer_name buyer_name cardholder_name cardholder holder_name \
     name_on_card",
);
const PHONES: Words = Words(
    "phone telephone tel mobile cell cellphone msisdn fax whatsapp phone_number phonenumber \
     phone_no mobile_number mobile_no cell_number sms_number e164 homephone workphone mobilephone",
);
const STREETS: Words = Words(
    "street street1 street_1 address address1 address_1 addr addr1 line1 line_1 address_line \
     street_line",
);
const IPS: Words = Words(
    "ip ips ip_address ipaddress ipaddr ip_addr remote_addr remote_address ipv4 ipv6 forwarded_for",
);
const SECRETS: Words = Words(
    "password passwd pass pwd password_hash password_digest token token_hash secret api_key \
     apikey access_key secret_key session_key otp_key backup_codes recovery_codes",
);
const PROVIDERS: Words = Words(
    "external provider remote github gitlab google facebook apple twitter slack discord microsoft \
     telegram stripe paypal paddle braintree oauth oidc saml ldap auth0 firebase clerk cognito \
     okta open intercom hubspot",
);
const OTHERS: Words = Words(
    "birth bday birthday birthdate birth_date birth_year dob born born_on born_at gender sex ssn \
     passport passport_number national_id tax_id tax_number vat_number iban bio biography about \
     about_me avatar avatar_url photo photo_url picture picture_url profile_image website \
     latitude longitude lat lng postcode postal_code zip zip_code zipcode city town address2 \
     address_2 line2 line_2 middle_name nationality insurance_number nhs_number \
     security_number id_number license_number licence_number medical_notes diagnosis allergies \
     blood_type religion ethnicity",
);
/// A name that has one of these words is a setting.
const SWITCHES: Words = Words(
    "is has show hide use allow enable require notify can must force via keep reset_required \
     template default max min num count",
);
/// Someone or something other than the person whom a row is about.
const OTHER_PARTIES: Words = Words(
    "to from cc bcc reply friend friends referrer referred referee referral invited invitee \
     invitation invitations emergency contacts manager parent guardian spouse partner child \
     children guest guests attendee attendees recipients members company business employer \
     organization organisation org team merchant vendor seller supplier store shop venue server \
     host support admin staff agent gift mac wallet web",
);

impl Detail {
    /// What a name in snake case says, with the words that come before those that say it.
    pub fn named(name: &str) -> Option<(Self, &str)> {
        let emails = Words("email emails e_mail mail email_address emailaddress email_addresses");
        let by_ending = [
            (Self::Email, emails),
            (Self::Ip, IPS),
            (Self::Other, OTHERS),
            (Self::FirstName, FIRST_NAMES),
            (Self::LastName, LAST_NAMES),
            (Self::UserName, USER_NAMES),
            (Self::FullName, FULL_NAMES),
            (Self::Phone, PHONES),
            (Self::Street, STREETS),
            (Self::Secret, SECRETS),
        ];
        let found = by_ending.into_iter().find_map(|(detail, words)| {
            let word = words.iter().filter(|word| ends_in(name, word)).max_by_key(|it| it.len())?;
            Some((detail, name[..name.len() - word.len()].trim_end_matches('_')))
        });
        let is_id = Words("id uid sub").end(name) && PROVIDERS.occur_in(name);
        let is_time = name == "last_login" || name.ends_with("_last_login");
        let found = found.or(is_id.then_some((Self::ProviderId, "")));
        found.filter(|(_, prefix)| !is_time && !prefix.split('_').any(|word| SWITCHES.has(word)))
    }

    /// What results call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Email => "email address",
            Self::UserName => "user name",
            Self::FullName | Self::FirstName | Self::LastName => "name",
            Self::Phone => "phone number",
            Self::Street => "street address",
            Self::Ip => "IP address",
            Self::ProviderId => "id at a provider",
            Self::Secret => "password hash or token",
            Self::Other | Self::Unknown => "personal detail",
        }
    }

    /// What a column's name says, as it is written in the schema.
    pub fn of_name(name: &str) -> Option<Self> {
        Self::named(&name.to_snake_case()).map(|(detail, _)| detail)
    }

    /// Whether a column of this type can hold it.
    pub(super) fn fits(self, column: &Column) -> bool {
        match (self, column.kind) {
            (_, Kind::Boolean) | (Self::Unknown, Kind::Markup) => false,
            (Self::Other, _) => true,
            (Self::Phone | Self::Ip | Self::ProviderId, Kind::Integer | Kind::Number) => true,
            (Self::Ip | Self::Secret, Kind::Binary) | (Self::Ip, Kind::Markup | Kind::Other) => {
                true
            }
            (Self::Secret | Self::ProviderId, Kind::Uuid) => true,
            (_, kind) => kind.holds_text(),
        }
    }
}

/// Whether these words, in snake case, name another party than the `own` one.
pub fn is_about_another(words: &str, own: &str) -> bool {
    let is_own = |word: &str| word == "user" || own.split('_').any(|own| own == word);
    let is_agent = words.split('_').any(|word| word == "by") && !own.ends_with("_by");
    is_agent || words.split('_').any(|it| !is_own(it) && (is_role(it) || OTHER_PARTIES.has(it)))
}

/// Whether a column or a member with this name would hold a user name, as `login` and `created_by` do.
pub fn is_for_user_name(name: &str) -> bool {
    let name = name.to_snake_case();
    USER_NAMES.end(&name) || ends_in(&name, "repr") || is_role(name.trim_end_matches("_name"))
}

/// Whether a name in snake case is of what a person signs in with.
pub fn is_login(name: &str) -> bool {
    Detail::of_name(name) == Some(Detail::UserName)
}
