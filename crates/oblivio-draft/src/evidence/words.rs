//! What tables and columns are commonly called. These are words of the trade and conventions of
//! frameworks, and none is one application's.

pub(crate) use oblivio_core::naming::Words;
pub(crate) use oblivio_core::naming::roles::{ASSIGNEES, AUTHORS, FOREIGN, HOLDERS, RECEIVERS};

// Accounts

/// The likeliest first.
pub(crate) const ACCOUNTS: Words = Words(
    "user account member customer person profile admin administrator employee staff player student",
);
pub(crate) const PASSWORDS: Words = Words("password passwd pass pwd password_hash password_digest");
pub(crate) const LOGINS: Words =
    Words("username uname user_name login handle nickname nick slug screen_name");
pub(crate) const CREATED: Words = Words(
    "created_at date_joined inserted_at created created_on created_unix registered_at registered registration \
     create_time created_time creation_date created_date date_created joined_at regdate",
);
/// Kinds of row in the accounts' table that are no person.
pub(crate) const NOT_A_PERSON: Words =
    Words("group organization organisation org team anonymous bot system");
pub(crate) const ADMINS: Words = Words("superuser admin super_admin staff");
/// Columns of an account that say nothing about the person, or that the application needs filled.
pub(crate) const SETTINGS: Words = Words(
    "type kind status state role locale language lang theme style algo algorithm preference notification \
     timezone zone mode visibility provider aud plan tier level format currency source version",
);
pub(crate) const NAMES: Words =
    Words("name full_name display_name fullname firstname first_name displayname realname");
/// Numbers and times that are about the person.
pub(crate) const PERSONAL: Words = Words(
    "birth bday birthday birthdate dob born phone mobile lat latitude lng lon longitude age zip \
     ssn ip login seen height weight",
);

// What a column that points at a person says of them

/// In a column's name, these say that the person made the row.
pub(crate) const MAKING: Words = Words("create created creator creation creat cruser");
/// And these, that they were the last to change it.
pub(crate) const EDITING: Words =
    Words("write update updated updater modify modified modifier modif edit edited change changed");
/// What such a person does is about others, and stands when they leave.
pub(crate) const OFFICIALS: Words =
    Words("moderator admin staff agent approver reviewer inspector mod");

/// Columns that name a row of any table, and those beside them that say which table.
pub(crate) const ANY_ROW: Words = Words("item record row object entity target resource model");
pub(crate) const ANY_TABLE: Words =
    Words("table_name table collection content_type model model_name entity_name class_name");

// What a table holds

/// They let someone in, and so go when sessions are revoked.
pub(crate) const CREDENTIALS: Words = Words(
    "session sess token api_key access_key access_grant authorization_code password_reset remember_me",
);
pub(crate) const CREDENTIAL_PARTS: Words = Words(
    "token secret key hash digest expires expiry expire expiration ip agent payload data \
     code value activity",
);
/// Pending verifications, whose owner is only written inside them.
pub(crate) const VERIFICATIONS: Words =
    Words("verification verification_token otp magic_link one_time_code password_reset");
pub(crate) const VERIFICATION_PREFIXES: Words =
    Words("otp code token reset verify verification link email login confirm");
/// Ways to sign in, and other things that are one person's alone wherever they hang.
pub(crate) const PRIVATE: Words = Words(
    "setting preference pref profile identity credential authenticator two_factor factor passkey password \
     key secret device email email_address address phone cart cart_item basket wishlist draft login \
     sign_in visit consent social_account grant authorization webhook state usermeta meta open_id redirect search_log search_history login_history",
);
/// Rows that only join a person to something else, and mean nothing without both.
pub(crate) const INTERACTIONS: Words = Words(
    "like star watch watcher follow follower favorite favourite bookmark vote reaction subscription \
     notification read mention block blocking mute pin rating friendship view stopwatch share permission rsvp attendee \
     lock badge trophy achievement",
);
pub(crate) const PENDING: Words = Words(
    "invitation invite subscriber newsletter waitlist waiting_list signup mailing_list \
     confirmation",
);
pub(crate) const SUBMISSIONS: Words = Words("submission lead enquiry inquiry");
pub(crate) const SUPPRESSIONS: Words =
    Words("suppression bounce blocklist blacklist denylist unsubscribe");
/// Beside another table's name, these mean that it holds the earlier versions of that one's rows.
pub(crate) const HISTORIES: Words =
    Words("history historical hist version audit aud archive revision log backup old snapshot");
pub(crate) const JOBS: Words = Words("job task_result queue outbox queued_mail queued_email");
pub(crate) const JOB_PARTS: Words =
    Words("queue queue_name attempts args kwargs arguments payload handler run_at");
/// Where the column for a person is empty, such a row applies to a group or to everyone.
pub(crate) const RIGHTS: Words = Words(
    "permission entitlement access acl grant privilege right role_assignment preset quota limit coupon voucher discount",
);
/// A column with such a name keeps everyone else out while it is filled.
pub(crate) const RESTRICTIONS: Words =
    Words("restricted reserved allowed limited only visible grantee");
/// Things that are there for everyone, whoever made them.
pub(crate) const COMMON: Words =
    Words("tag category wiki wiki_page announcement announce news faq");
/// Tables whose rows are each about one person, who need have no account.
pub(crate) const PERSONS: Words = Words(
    "attendee guest contact participant member subscriber customer recipient applicant candidate signer",
);
/// What a row can apply to in place of a person.
pub(crate) const GROUPS: Words = Words("group role team");
/// States in which nobody but its author sees a row, and kinds of row that are no work of their own.
pub(crate) const UNPUBLISHED: Words =
    Words("draft auto-draft private trash trashed unpublished revision autosave");
pub(crate) const SAVED_VIEWS: Words = Words("query search filter view report");
/// Columns that say what sort of thing the rest of their row is about.
pub(crate) const KINDS: Words = Words("namespace type kind");
/// Before `email`, these mean that the address was the person's.
pub(crate) const FORMER: Words = Words("old former previous prior");
pub(crate) const LOGS: Words = Words(
    "log log_entry audit audit_trail history version revision event activity action \
     journal change feed attempt",
);
/// In a log's name, these make it one that is kept for others.
pub(crate) const AUDITS: Words = Words("audit admin mod change action activity event");
/// In a log: what an entry says was done.
pub(crate) const DEEDS: Words = Words("action event operation verb target entity");
/// In a log: a copy of the row that an entry is about.
pub(crate) const SNAPSHOTS: Words = Words(
    "object changes oldvalue old_value delta properties snapshot old_values new_values before after",
);
pub(crate) const LABELS: Words = Words("label repr object_str object_name");
/// What a person has said.
pub(crate) const MESSAGES: Words =
    Words("comment reply message review post answer note tweet feedback");
pub(crate) const BY_GUESTS: Words =
    Words("comment reply review feedback booking reservation response");
/// Work whose `user_id` is more often who is to do it than whose it is.
pub(crate) const WORK_ITEMS: Words =
    Words("task ticket issue lead deal job case shift opportunity");
pub(crate) const LEGAL_RECORDS: Words = Words(
    "invoice payment order transaction receipt charge refund payout purchase credit_note \
     ledger_entry donation",
);
pub(crate) const SCORES: Words = Words("rating score stars");
pub(crate) const MONEY: Words =
    Words("amount total price currency cents sum fee balance debit credit value_cents");
/// Things that other rows use, and that do not contain those rows.
pub(crate) const ASSETS: Words = Words(
    "image file photo picture upload media medium attachment asset blob document address tag category \
     template label avatar",
);
pub(crate) const SPACES: Words = Words(
    "team org organization organisation workspace project group company tenant account household family \
     board channel room club community space site store",
);
pub(crate) const MEMBERSHIPS: Words =
    Words("member membership user collaborator collaboration participant");
pub(crate) const OWNER_ROLES: Words = Words("owner admin");
pub(crate) const VERIFIED: Words = Words("verified confirmed activated validated");
pub(crate) const FILE_KEYS: Words = Words(
    "file filename file_path file_key storage_key storage_path s3_key object_key blob_key avatar image photo \
     avatar_path image_path",
);
/// Columns that repeat something of the person whom their row points at.
pub(crate) const CLIENT_DETAILS: Words =
    Words("ip ipaddr ip_address remote_address remote_ip user_agent");

// What a copy of a person's data has

/// They did what a log's entry or a notification tells of.
pub(crate) const DOERS: Words = Words(
    "actor act_user acting_user history_user whodunnit causer originator doer performer performed_by changed_by",
);
/// They brought the row in, as its creator does.
pub(crate) const CONTRIBUTING: Words = Words(
    "uploaded_by posted_by sent_by submitted_by written_by authored_by added_by requested_by reported_by",
);
pub(crate) const ADDRESSEES: Words = Words("to recipient receiver invitee invited");
/// Before a detail such as `email`, these say that it is not the person's own.
pub(crate) const OTHER_PEOPLE: Words = Words(
    "to cc bcc friend referrer referred referee invited emergency kin manager guardian spouse partner \
     child children recipients attendees members staff admin gift",
);
/// A row of such a table lets someone in, or confirms that it is them.
pub(crate) const SECRET_HOLDERS: Words = Words(
    "credential authenticator two_factor factor passkey password key secret verification confirmation \
     recovery_code backup_code access_code auth_code hashed_link magic_link webhook push_subscription",
);
/// What such a row says that is no secret.
pub(crate) const ACCESS_FACTS: Words = Words(
    "name label title description type kind provider scope scopes device browser platform os location city \
     country status purpose method fingerprint abilities note",
);
/// Text that says what sort of entry a row is, and nothing about anyone.
pub(crate) const KINDS_OF_ENTRY: Words = Words(
    "action event event_name log_name verb type kind status state operation category level role timestamp currency",
);
/// What a person has typed to go with what they did.
pub(crate) const REMARKS: Words =
    Words("note notes comment comments summary reason remark remarks query");
/// Tables that hold a part of the row that points at them.
pub(crate) const DETACHED_PARTS: Words = Words("address profile person detail preference");
pub(crate) const DETACHED_WORDS: Words = Words("comment text content body blob");
/// Rows that visitors leave in what someone has published.
pub(crate) const FROM_VISITORS: Words =
    Words("response answer entry vote visit click hit booking signature application");
/// What a member knows a team by.
pub(crate) const TITLES: Words = Words("name title slug display_name");
/// Whom a service is for, and so whose its record is, and who gives that service.
pub(crate) const SERVED: Words = Words(
    "patient student pupil client customer guest tenant renter rider passenger employee applicant candidate buyer bidder",
);
pub(crate) const SERVING: Words = Words(
    "seller host vendor doctor physician clinician teacher tutor driver landlord coach therapist",
);
/// Such a row is its doer's, although its `user_id` is whom it was done to.
pub(crate) const DONE_TO_PEOPLE: Words =
    Words("report flag complaint view visit block mute follow like rating review endorsement");
/// Such a row has what its guests have told its host.
pub(crate) const MEETINGS: Words = Words("booking reservation appointment meeting");
/// What lies in such a row is about its holder, whoever entered it.
pub(crate) const BALANCES: Words = Words("credit wallet balance");
/// What the other person must not learn of.
pub(crate) const UNSEEN_ACTS: Words =
    Words("mute block ignore report hide ban crush like swipe view visit");
/// Columns in which staff judge the person, and may name whoever complained.
pub(crate) const STAFF: Words =
    Words("admin staff internal moderator moderation mod fraud risk spam");
