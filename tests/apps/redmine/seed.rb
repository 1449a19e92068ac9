# frozen_string_literal: true

# Seeds Redmine through its models with three people: Zelda (the subject), Bob and Carol.

PASSWORD = 'correct-Horse-9'
EMAIL = 'zelda.quillfeather@example.test'
SUBJECT_ID = 7342

def acting_as(user)
  User.current = user
  yield
ensure
  User.current = nil
end

def install
  ActionMailer::Base.perform_deliveries = false
  ActiveJob::Base.queue_adapter = :inline
  Redmine::DefaultData::Loader.load('en')
  Setting.notified_events = []
  User.anonymous
  # The only direct write: it gives users ids that are not small.
  User.connection.execute("ALTER TABLE users AUTO_INCREMENT = #{SUBJECT_ID - 1}")
end

def create_issue_field(name, format)
  IssueCustomField.create!(name: name, field_format: format, is_for_all: true, trackers: Tracker.all)
end

def create_person(login, first, last, phone)
  user = User.new(login: login, firstname: first, lastname: last, password: PASSWORD)
  user.mail = "#{first}.#{last}@example.test".downcase
  user.custom_field_values = { PHONE.id => phone }
  user.save!
  User.try_to_login!(login, PASSWORD)
  user.pref.update!(time_zone: 'Lisbon')
  user.generate_session_token
  user.api_key
  user.atom_key
  user
end

def add_credentials
  EmailAddress.create!(user: SUBJECT, address: 'zq.alt@example.test')
  twofa = Redmine::Twofa::Totp.new(SUBJECT)
  twofa.init_pairing!
  twofa.confirm_pairing!(ROTP::TOTP.new(SUBJECT.twofa_totp_key).now)
  twofa.init_backup_codes!
  # Pairing has ended their sessions.
  SUBJECT.generate_session_token
  SUBJECT.generate_autologin_token
  Token.create!(user: SUBJECT, action: 'recovery')
end

def create_project(name, roles)
  project = Project.create!(name: name, identifier: name.downcase)
  roles.each do |principal, role|
    Member.create!(project: project, principal: principal, roles: [Role.find_by!(name: role)])
  end
  project.reload
end

def open_issue(author, project, subject, **attributes)
  acting_as(author) do
    Issue.create!(project: project, tracker: Tracker.first, author: author, subject: subject, **attributes)
  end
end

def update_issue(user, issue, notes, **attributes)
  acting_as(user) do
    issue = Issue.find(issue.id)
    issue.init_journal(user, notes)
    issue.update!(attributes)
  end
end

def attach(author, container, name)
  Attachment.create!(author: author, container: container, file: "text of #{name}", filename: name)
end

def log_time(author, user, issue, hours)
  acting_as(author) do
    TimeEntry.create!(author: author, user: user, issue: issue, hours: hours, spent_on: Date.today,
                      activity: TimeEntryActivity.first)
  end
end

def discuss_own_issues
  sails = open_issue(SUBJECT, BOAT, 'Torn sails', description: "reach me at #{EMAIL}", assigned_to: BOB)
  update_issue(BOB, sails, "Bob's note to @#{SUBJECT.login}")
  sails.add_watcher(BOB)
  log_time(BOB, BOB, sails, 3)
  attach(BOB, sails, 'patch.txt')
  open_issue(SUBJECT, BOAT, 'Sick leave of Zelda Quillfeather', is_private: true)
  open_issue(BOB, GARDEN, 'Weeds')
end

# The mast's id, and its part number, are the subject's id by coincidence.
def discuss_bobs_issues
  mast = open_issue(BOB, BOAT, 'Bent mast', id: SUBJECT_ID, custom_field_values: { PART.id => SUBJECT_ID })
  update_issue(BOB, mast, 'Over to you', assigned_to: SUBJECT, custom_field_values: { REVIEWER.id => SUBJECT.id })
  update_issue(SUBJECT, mast, "the subject's note", done_ratio: 50)
  [SUBJECT, CAROL].each { |user| mast.add_watcher(user) }
  attach(SUBJECT, mast, 'measurements.txt')
  attach(BOB, mast, 'drawing.txt')
  log_time(SUBJECT, SUBJECT, mast, 2)
  log_time(SUBJECT, CAROL, mast, 5)

  hull = open_issue(CAROL, BOAT, 'Leaking hull', assigned_to: SUBJECT, custom_field_values: { REVIEWER.id => BOB.id })
  update_issue(CAROL, hull, "Carol's note", assigned_to: BOB)
  IssueCategory.create!(project: BOAT, name: 'Rigging', assigned_to: SUBJECT)
  BOAT.update!(default_assigned_to: SUBJECT)
end

def write_wiki
  page = WikiPage.new(wiki: BOAT.wiki, title: 'Knots')
  page.save_with_content(WikiContent.new(author: BOB, text: 'Bowline')) || raise('page not saved')
  page.reload.content.update!(author: SUBJECT, text: 'Bowline and reef knot')
  page.add_watcher(SUBJECT)
end

def post_messages
  board = Board.create!(project: BOAT, name: 'Deck', description: 'Talk')
  [[SUBJECT, BOB, 'Launch day'], [BOB, SUBJECT, 'Paint']].each do |author, replier, title|
    topic = Message.create!(board: board, author: author, subject: title, content: "#{author.name} asks")
    Message.create!(board: board, author: replier, parent: topic, subject: "RE: #{title}", content: 'Agreed')
  end
end

def post_news
  [[SUBJECT, BOB, 'Afloat'], [BOB, SUBJECT, 'Regatta']].each do |author, commenter, title|
    news = News.create!(project: BOAT, author: author, title: title, description: 'Come along')
    Comment.create!(commented: news, author: commenter, content: 'Well done')
  end
end

def save_query(user, name, visibility, assignee)
  query = IssueQuery.new(user: user, project: BOAT, name: name, visibility: visibility)
  query.add_filter('assigned_to_id', '=', [assignee.id.to_s])
  query.save!
  query
end

def save_queries
  save_query(SUBJECT, 'My chores', Query::VISIBILITY_PRIVATE, SUBJECT)
  save_query(BOB, "Bob's chores", Query::VISIBILITY_PRIVATE, BOB)
  BOAT.update!(default_issue_query: save_query(SUBJECT, 'Open work', Query::VISIBILITY_PUBLIC, BOB))
end

def record_commits
  repository = Repository::Git.create!(project: BOAT, url: '/srv/git/boat.git', is_default: true)
  [SUBJECT, BOB].each_with_index do |user, index|
    revision = Digest::SHA1.hexdigest(index.to_s)
    changeset = Changeset.create!(repository: repository, revision: revision, scmid: revision,
                                  committer: "#{user.name} <#{user.mail}>", committed_on: Time.now,
                                  comments: "Straighten the mast, refs ##{SUBJECT_ID}")
    changeset.create_change(action: 'M', path: 'mast.txt')
  end
end

def start_imports
  [SUBJECT, BOB].each do |user|
    import = IssueImport.new(user: user, filename: SecureRandom.hex(16))
    acting_as(user) { import.set_default_settings }
    import.save!
  end
end

install
PHONE = UserCustomField.create!(name: 'Phone', field_format: 'string')
REVIEWER = create_issue_field('Reviewer', 'user')
PART = create_issue_field('Part number', 'int')

CAROL = create_person('carolmoss', 'Carol', 'Moss', '+1 202 555 0111')
SUBJECT = create_person('zquillfeather', 'Zelda', 'Quillfeather', '+1 202 555 0142')
BOB = create_person('bobstone', 'Bob', 'Stone', '+1 202 555 0173')
add_credentials
crew = Group.create!(name: 'Crew', users: [SUBJECT, CAROL])

BOAT = create_project('Boat', BOB => 'Manager', SUBJECT => 'Manager', crew => 'Developer')
GARDEN = create_project('Garden', SUBJECT => 'Manager', BOB => 'Reporter')
[CAROL, SUBJECT, BOB].each(&:reload)

discuss_own_issues
discuss_bobs_issues
write_wiki
post_messages
post_news
save_queries
record_commits
start_imports

# What "Delete my account" and the administrator's "Delete" both call.
User.find(SUBJECT.id).destroy! if ENV['DELETE_SUBJECT'].present?
puts({ id: SUBJECT.id, table: 'users', email: EMAIL }.to_json)
