<?php
// Seeds WordPress through its functions with three people: Zelda (the subject), Bob and Carol.

require __DIR__ . '/settings.php';
require_once ABSPATH . 'wp-admin/includes/class-wp-community-events.php';

const ADDRESSES = [
	'carolmoss' => '192.0.2.11',
	'zquillfeather' => '192.0.2.42',
	'bobstone' => '192.0.2.73',
];
const BROWSERS = [ 'carolmoss' => '115.0', 'zquillfeather' => '128.0', 'bobstone' => '140.0' ];

/** Makes the user the sender of a new request, from their own address and browser. */
function act_as( WP_User $user ): void {
	// WordPress reloads the user only when the id changes.
	wp_set_current_user( 0 );
	wp_set_current_user( $user->ID );
	$_SERVER['REMOTE_ADDR'] = ADDRESSES[$user->user_login];
	$_SERVER['HTTP_USER_AGENT'] = 'Mozilla/5.0 (X11; Linux x86_64) Firefox/' . BROWSERS[$user->user_login];
	$_POST = [];
}

function create_editor( string $login, string $first, string $last, string $email, string $about ): WP_User {
	return get_userdata( ensure( wp_insert_user( [
		'user_login' => $login,
		'user_pass' => PASSWORD,
		'user_email' => $email,
		'user_url' => "https://$login.example.test",
		'first_name' => $first,
		'last_name' => $last,
		'description' => $about,
		'role' => 'editor',
	] ) ) );
}

function write( WP_User $user, string $title, string $text, array $fields = [] ): int {
	act_as( $user );
	$post = ensure( wp_insert_post( $fields + [ 'post_title' => $title, 'post_status' => 'draft' ], true ) );
	revise( $user, $post, $text, $fields['post_status'] ?? 'publish' );
	return $post;
}

/** Adds to a post as the editing screen does, which leaves a revision, a lock and the last editor. */
function revise( WP_User $user, int $post, string $text, string $status = 'publish' ): void {
	act_as( $user );
	wp_set_post_lock( $post );
	ensure( edit_post( [
		'post_ID' => $post,
		'post_author' => get_post( $post )->post_author,
		'content' => get_post( $post )->post_content . $text,
		'post_status' => $status,
		'comment_status' => 'open',
	] ) );
}

function comment( WP_User $user, int $post, string $text, int $parent = 0 ): int {
	act_as( $user );
	return submit_comment( [ 'comment_post_ID' => $post, 'comment' => $text, 'comment_parent' => $parent ] );
}

function comment_as_guest( string $name, string $email, string $address, int $post, string $text ): int {
	wp_set_current_user( 0 );
	$_SERVER['REMOTE_ADDR'] = $address;
	$_SERVER['HTTP_USER_AGENT'] = 'Mozilla/5.0 (Android 14; Mobile)';
	return submit_comment( [ 'comment_post_ID' => $post, 'comment' => $text, 'author' => $name, 'email' => $email ] );
}

function submit_comment( array $form ): int {
	return (int)ensure( wp_handle_comment_submission( $form ) )->comment_ID;
}

function upload( WP_User $user, string $name ): int {
	act_as( $user );
	$file = wp_upload_bits( "$name.gif", null, base64_decode( 'R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=' ) );
	ensure( !$file['error'] );
	$fields = [ 'post_title' => $name, 'post_mime_type' => 'image/gif', 'guid' => $file['url'] ];
	return ensure( wp_insert_attachment( $fields, $file['file'], 0, true ) );
}

/** Adds what nobody else reads. `$secret` sets this person's text apart. */
function add_private_work( WP_User $user, string $secret, int $shared_post ): void {
	write( $user, 'Unfinished', "Draft about $secret.", [ 'post_status' => 'draft' ] );
	$diary = write( $user, 'Diary', "Diary about $secret.", [ 'post_status' => 'private' ] );
	ensure( add_post_meta( $diary, 'mood', "Worried about $secret" ) );
	ensure( wp_trash_post( write( $user, 'Rant', "Rant about $secret.", [ 'post_status' => 'draft' ] ) ) );
	// What the dashboard's Quick Draft makes.
	update_user_option( $user->ID, 'dashboard_quick_press_last_post_id', get_default_post_to_edit( 'post', true )->ID );
	ensure( wp_create_post_autosave( [
		'post_ID' => $shared_post,
		'post_type' => 'post',
		'post_title' => get_the_title( $shared_post ),
		'content' => "Unsaved aside about $secret.",
	] ) );
}

function add_credentials( WP_User $user, string $new_email, string $town ): void {
	act_as( $user );
	ensure( wp_signon( [ 'user_login' => $user->user_login, 'user_password' => PASSWORD, 'remember' => true ] ) );
	[ , $password ] = ensure( WP_Application_Passwords::create_new_application_password(
		$user->ID, [ 'name' => "Phone of $user->first_name" ]
	) );
	ensure( WP_Application_Passwords::record_application_password_usage( $user->ID, $password['uuid'] ) );
	ensure( get_password_reset_key( $user ) );
	// What the dashboard's list of events saves.
	update_user_meta( $user->ID, 'community-events-location',
		[ 'ip' => WP_Community_Events::get_unsafe_client_ip(), 'description' => $town ] );

	$_POST = [ 'user_id' => $user->ID, 'email' => $new_email ];
	send_confirmation_on_profile_email();
}

function request_export( WP_User $administrator, WP_User $user ): void {
	act_as( $administrator );
	$request = ensure( wp_create_user_request( get_userdata( $user->ID )->user_email, 'export_personal_data' ) );
	ensure( wp_send_user_request( $request ) );
	_wp_privacy_account_request_confirmed( $request );
}

// Everything here happens within seconds, and there is no browser to take cookies.
add_filter( 'wp_is_comment_flood', '__return_false', 99 );
add_filter( 'send_auth_cookies', '__return_false' );

$carol = get_user_by( 'login', 'carolmoss' );
act_as( $carol );
ensure( wp_update_user( [
	'ID' => $carol->ID, 'first_name' => 'Carol', 'last_name' => 'Moss', 'display_name' => 'Carol Moss',
] ) );
update_option( 'link_manager_enabled', 1 );
update_option( 'comment_moderation', 1 );
$subject = create_editor( 'zquillfeather', 'Zelda', 'Quillfeather', 'zq.old@example.test', 'Keeps bees at 14 Larkspur Wynd.' );
$bob = create_editor( 'bobstone', 'Bob', 'Stone', 'bob.stone@example.test', 'Mends nets at 3 Quay Road.' );

// Gives a post and a comment of Bob's the subject's id.
foreach ( [ $wpdb->posts, $wpdb->comments ] as $table ) {
	ensure( $wpdb->query( "ALTER TABLE $table AUTO_INCREMENT = $subject->ID" ) );
}
$sailing = write( $bob, 'Sailing', 'Boats float.', [ 'tags_input' => [ 'boats' ] ] );
$question = comment( $bob, $sailing, 'Questions are welcome.' );

// One comment keeps the address that the subject had at the time.
comment( $subject, $sailing, 'Which wood?', $question );
ensure( wp_update_user( [ 'ID' => $subject->ID, 'user_email' => SUBJECT_EMAIL ] ) );

// The subject edits Bob's post last, and Bob edits theirs.
revise( $subject, $sailing, ' Masts stand.' );
ensure( set_post_thumbnail( $sailing, upload( $subject, 'mast' ) ) );
$category = ensure( wp_create_category( 'Ashore' ) );
$gardening = write( $subject, 'Gardening', 'Plants grow.', [ 'post_category' => [ $category ], 'tags_input' => [ 'boats' ] ] );
revise( $bob, $gardening, ' Weeds too.' );
$knots = write( $bob, 'Knots', 'Bowline.', [ 'post_category' => [ $category ] ] );
ensure( set_post_thumbnail( $knots, upload( $bob, 'bowline' ) ) );

// Carol's page lies under the subject's, and shows the subject's reusable block.
$club = write( $subject, 'The club', 'We meet on Fridays.', [ 'post_type' => 'page' ] );
$hours = write( $subject, 'Opening hours', 'Open from nine.', [ 'post_type' => 'wp_block' ] );
write( $carol, 'Visiting', "<!-- wp:block {\"ref\":$hours} /-->", [ 'post_type' => 'page', 'post_parent' => $club ] );

$remark = comment( $bob, $gardening, 'Lovely roses.' );
$answer = comment( $subject, $gardening, 'They like the salt air.', $remark );
comment( $bob, $gardening, 'Mine do not.', $answer );
$guest_comments = [
	comment_as_guest( 'Zelda Q.', SUBJECT_EMAIL, '192.0.2.142', $knots, 'Sent from the train.' ),
	comment_as_guest( 'Bob S.', 'bob.stone@example.test', '192.0.2.173', $knots, 'Sent from the ferry.' ),
	comment_as_guest( 'Zelda Marsh', 'zelda.marsh@example.test', '192.0.2.99', $gardening, 'A namesake says hello.' ),
];
$spam = comment_as_guest( 'Pills', 'pills@example.test', '192.0.2.200', $sailing, 'Cheap pills.' );
ensure( wp_trash_comment( comment( $subject, $knots, 'Ring me on 555-0142.' ) ) );
ensure( wp_trash_comment( comment( $bob, $knots, 'Ring me on 555-0173.' ) ) );
act_as( $subject );
foreach ( $guest_comments as $id ) {
	ensure( wp_set_comment_status( $id, 'approve', true ) );
}
ensure( wp_spam_comment( $spam ) );

$menu = ensure( wp_create_nav_menu( 'Crew' ) );
foreach ( [ [ $subject, 'Tide tables' ], [ $bob, 'Weather' ] ] as [ $user, $name ] ) {
	act_as( $user );
	$url = 'https://example.test/' . sanitize_title( $name );
	ensure( wp_insert_link( [ 'link_name' => $name, 'link_url' => $url ], true ) );
	act_as( $carol );
	ensure( wp_update_nav_menu_item( $menu, 0, [
		'menu-item-title' => $user->display_name,
		'menu-item-url' => $user->user_url,
		'menu-item-status' => 'publish',
	] ) );
}

add_private_work( $subject, 'my migraines', $knots );
add_private_work( $bob, 'my overdraft', $gardening );
add_credentials( $subject, 'zq.new@example.test', 'Inverkeithing' );
add_credentials( $bob, 'bob.new@example.test', 'Whitby' );
request_export( $carol, $subject );
request_export( $carol, $bob );

// Carol proposes the subject as the site's contact, which awaits confirmation.
update_option( 'new_admin_email', SUBJECT_EMAIL );

echo json_encode( [ 'id' => $subject->ID, 'table' => $wpdb->users, 'email' => SUBJECT_EMAIL ] ), "\n";
