# The smallest settings that run Request Tracker. It records outgoing mail, and sends none.
Set($rtname,       'example.test');
Set($Organization, 'example.test');
Set($WebDomain,    'help.example.test');
Set($Timezone,     'UTC');

Set($DatabaseType,     'Pg');
Set($DatabaseHost,     $ENV{DB_HOST});
Set($DatabasePort,     $ENV{DB_PORT});
Set($DatabaseName,     $ENV{DB_NAME});
Set($DatabaseUser,     $ENV{DB_USER});
Set($DatabasePassword, $ENV{DB_PASSWORD});

Set($CorrespondAddress, 'help@example.test');
Set($CommentAddress,    'help-comment@example.test');
Set($MailCommand,       sub { 1 });

Set($LogToSyslog, undef);
Set($LogToSTDERR, 'warning');
Set(%GnuPG, Enable => 0);
Set(%SMIME, Enable => 0);

1;
