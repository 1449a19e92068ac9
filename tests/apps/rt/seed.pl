# Seeds a help desk with three people: Zelda (the subject), Bob and Carol.
use strict;
use warnings;
use feature 'say';

use RT -init;
use JSON qw(encode_json);
use MIME::Entity;
use RT::Dashboard;
use RT::Interface::Email;
use RT::Interface::Web::Session;
use RT::SavedSearch;

# Dies unless the call, which returns a status and a message, succeeded.
sub must {
    my ($succeeded, @messages) = @_;
    die "line @{[ (caller)[2] ]}: @messages\n" unless $succeeded;
    return $succeeded;
}

sub acting_as { RT::CurrentUser->new($_[0]) }

sub create {
    my ($class, $actor, %fields) = @_;
    my $record = $class->new(acting_as($actor));
    my ($id, @messages) = $record->Create(%fields);
    die "cannot create $class: @messages\n" unless $id;
    return $record;
}

# Loads the record again, for someone else to act on.
sub by {
    my ($actor, $record) = @_;
    my $copy = (ref $record)->new(acting_as($actor));
    $copy->Load($record->id);
    return $copy;
}

sub restart_ids {
    my ($table, $next) = @_;
    $RT::Handle->dbh->do("ALTER SEQUENCE ${table}_id_seq RESTART WITH $next");
}

sub grant {
    my ($actor, $grantee, $object, @rights) = @_;
    must(by($actor, $grantee)->PrincipalObj->GrantRight(Right => $_, Object => $object))
        for @rights;
}

sub create_person {
    my ($creator, $name, $real_name, %profile) = @_;
    return create(
        'RT::User', $creator,
        Name         => $name,
        RealName     => $real_name,
        EmailAddress => lc($real_name =~ tr/ /./r) . '@example.test',
        Password     => 'correct-Horse-9',
        Privileged   => 1,
        %profile,
    );
}

# Hands a message to the mail gateway, and returns its ticket.
sub receive_mail {
    my ($sender, $address, $queue, $subject, $text) = @_;
    my $message = MIME::Entity->build(
        From         => sprintf('%s <%s>', $sender->RealName, $sender->EmailAddress),
        To           => 'help@example.test',
        Subject      => $subject,
        Data         => $text,
        'Message-ID' => sprintf('<%08x@mail.example.test>', rand 2**32),
    );
    $message->head->add(Received => "from [$address] by mail.example.test");
    my ($status, $error, $ticket) = RT::Interface::Email::Gateway(
        { queue => $queue->Name, action => 'correspond', message => $message->stringify });
    must($status == 1, $error);
    return $ticket;
}

# Nothing readable ties a session to its account, so the checks need the same key in every build.
sub sign_in {
    my ($user, $key) = @_;
    tie my %session, 'RT::Interface::Web::Session', undef;
    $session{CurrentUser} = acting_as($user);
    my $generated = $session{_session_id};
    untie %session;
    $RT::Handle->dbh->do('UPDATE sessions SET id = ? WHERE id = ?', undef, $key, $generated);
}

sub save_search {
    my ($actor, $privacy, $name, $query) = @_;
    must(RT::SavedSearch->new(acting_as($actor))
        ->Save(Privacy => $privacy, Name => $name, SearchParams => { Query => $query }));
}

# Each account takes two ids, since it comes with a group that holds its rights.
restart_ids(principals => 7340);
my $carol = create_person(RT->SystemUser, 'carolmoss', 'Carol Moss');
grant(RT->SystemUser, $carol, RT->System, 'SuperUser');
my $subject = create_person(
    $carol, 'zquillfeather', 'Zelda Quillfeather',
    EmailAddress => 'zq.old@example.test',
    NickName     => 'Zel',
    MobilePhone  => '+1 202 555 0142',
    Address1     => '14 Larkspur Wynd',
    City         => 'Thornwick',
    Signature    => 'Zelda Quillfeather, rigger',
    Comments     => 'On leave after an operation',
);
my $bob = create_person(
    $carol, 'bobstone', 'Bob Stone',
    EmailAddress => 'bob.old@example.test',
    MobilePhone  => '+1 202 555 0143',
    Address1     => '3 Quarry Road',
    Signature    => 'Bob Stone, shipwright',
);

my $crew = RT::Group->new(acting_as($carol));
must($crew->CreateUserDefinedGroup(Name => 'Crew'));
must($crew->AddMember($subject->id));
grant($carol, $crew, RT->System, qw(
    AdminClass AdminGroupMembership CommentOnTicket CreateArticle CreateAsset CreateOwnDashboard
    CreateSavedSearch CreateTicket EditSavedSearches LoadSavedSearch ManageAuthTokens ModifyArticle
    ModifyAsset ModifyCustomField ModifyOwnDashboard ModifySelf ModifyTicket OwnTicket
    ReassignTicket ReplyToTicket SeeClass SeeCustomField SeeGroup SeeOwnDashboard SeeQueue
    ShowArticle ShowAsset ShowCatalog ShowSavedSearches ShowTicket ShowTicketComments
    SubscribeDashboard Watch WatchAsAdminCc
));

# As an administrator, the subject makes a queue, takes Bob into the crew and grants him a right.
grant($carol, $subject, RT->System, qw(AdminQueue AdminUsers ModifyACL));
must(by($subject, $crew)->AddMember($bob->id));
my $queue = create('RT::Queue', $subject, Name => 'Boatyard');
grant($subject, $bob, $queue, 'DeleteTicket');
must(by($subject, $bob)->SetCity('Saltmarsh'));

my %field;
for (['Next of kin', 'RT::User'], ['Part number', 'RT::Queue-RT::Ticket']) {
    my ($name, $lookup) = @$_;
    $field{$name} = create(
        'RT::CustomField', $carol,
        Name => $name, Type => 'FreeformSingle', LookupType => $lookup,
    );
    must($field{$name}->AddToObject($field{$name}->RecordClassFromLookupType->new(RT->SystemUser)));
}

for ([$subject, 'zelda.quillfeather', 'Ottoline Brack'], [$bob, 'bob.stone', 'Maud Stone']) {
    my ($user, $mailbox, $kin) = @$_;
    my $own = by($user, $user);
    must($own->SetEmailAddress("$mailbox\@example.test"));
    must($own->AddCustomFieldValue(Field => $field{'Next of kin'}->id, Value => $kin));
    must($own->SetPreferences(RT->System, { EmailFrequency => 'Individual messages' }));
    $own->GenerateAuthToken;
    create('RT::AuthToken', $user, Owner => $user->id, Description => $user->RealName . "'s phone");
    save_search($user, 'RT::User-' . $user->id, 'My chores', "Owner = '" . $user->Name . "'");
    must(RT::Dashboard->new(acting_as($user))
        ->Save(Privacy => 'RT::User-' . $user->id, Name => 'My morning'));
    $user->Load($user->id);
}
sign_in($subject, '7d529b6f66d7485f58c1b5f0eb5940df');
sign_in($bob,     '1e44c79eeb0a72217de80147a98752c2');
save_search($subject, 'RT::Group-' . $crew->id, 'Open repairs', "Status = 'open'");

# The subject writes in, and Bob answers.
restart_ids(tickets => 7341);
my $hull = receive_mail($subject, '192.0.2.42', $queue, 'Leaking hull',
    "The hull leaks at the keel.\n\nZelda Quillfeather\n+1 202 555 0142\n");
must(by($bob, $hull)->SetOwner($bob->id));
must(by($bob, $hull)->Correspond(Content => 'Caulk the garboard seam', TimeTaken => 30));

# Bob's ticket has the same id as the subject, who owns it, answers it and links it.
my $mast = receive_mail($bob, '192.0.2.43', $queue, 'Bent mast', "The mast bends to port.\n");
must(by($bob, $mast)->AddCustomFieldValue(Field => $field{'Part number'}->id, Value => '7342'));
must(by($bob, $mast)->SetOwner($subject->id));
must(by($subject, $mast)->Correspond(Content => 'Slacken the shrouds', TimeTaken => 45));
must(by($carol, $mast)->Comment(Content => 'A new mast is in the budget'));
must(by($subject, $mast)->AddLink(Type => 'RefersTo', Target => $hull->id));

# Both watch Carol's ticket, which the subject resolves.
my $weeds = create(
    'RT::Ticket', $carol,
    Queue     => $queue->id,
    Subject   => 'Weeds on the slipway',
    Requestor => $carol->id,
    Cc        => [$subject->EmailAddress, $bob->EmailAddress],
    MIMEObj   => MIME::Entity->build(Data => 'Who has a scraper?'),
);
must(by($subject, $weeds)->AddCustomFieldValue(Field => $field{'Part number'}->id, Value => 'S-9'));
must(by($subject, $weeds)->SetStatus('resolved'));
for my $user ($subject, $bob) {
    by($user, $user)->ToggleBookmark($mast);
    must(by($carol, $queue)->AddWatcher(Type => 'AdminCc', PrincipalId => $user->id));
}

# An article of the subject's that Bob improved, and a laptop for each.
my $class = create('RT::Class', $subject, Name => 'Seamanship');
my $knots = create('RT::Article', $subject, Class => $class->id, Name => 'Knots');
must(by($bob, $knots)->SetSummary('Bowline and clove hitch'));
for ([$subject, 'Laptop 1'], [$bob, 'Laptop 2']) {
    my ($holder, $name) = @$_;
    create('RT::Asset', $subject,
        Catalog => 'General assets', Name => $name, HeldBy => $holder->id);
}

say encode_json({ id => 0 + $subject->id, table => 'users', email => $subject->EmailAddress });
