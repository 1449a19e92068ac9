<?php
// Does what an administrator can: "Erase Personal Data" for the subject's address, and then
// "Delete" with their content attributed to Carol.

require __DIR__ . '/settings.php';

$carol = wp_set_current_user( ensure( get_user_by( 'login', 'carolmoss' ) )->ID );
$subject = ensure( get_user_by( 'email', SUBJECT_EMAIL ) );
foreach ( apply_filters( 'wp_privacy_personal_data_erasers', [] ) as $eraser ) {
	$page = 1;
	do {
		$result = $eraser['callback']( SUBJECT_EMAIL, $page++ );
	} while ( !$result['done'] );
}
ensure( wp_delete_user( $subject->ID, $carol->ID ) );
