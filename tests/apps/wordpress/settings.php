<?php
// Stands in for wp-config.php, and loads WordPress with its administration functions.

foreach ( [ 'DB_USER', 'DB_PASSWORD', 'DB_HOST', 'DB_NAME' ] as $name ) {
	define( $name, getenv( $name ) );
}
define( 'DB_CHARSET', 'utf8mb4' );
define( 'DB_COLLATE', '' );
define( 'ABSPATH', '/usr/share/wordpress/' );
define( 'WP_CONTENT_DIR', getenv( 'TMPDIR' ) . '/content' );
define( 'WP_SITEURL', 'http://boatyard.example.test' );
define( 'WP_DISABLE_FATAL_ERROR_HANDLER', true );
$table_prefix = 'wp_';

const PASSWORD = 'correct-Horse-9';
const SUBJECT_EMAIL = 'zelda.quillfeather@example.test';

$_SERVER['HTTP_HOST'] = $_SERVER['SERVER_NAME'] = 'boatyard.example.test';
$_SERVER['REQUEST_URI'] = '/';

// Makes no request, checks for no update and sends no mail.
define( 'DISABLE_WP_CRON', true );
define( 'AUTOMATIC_UPDATER_DISABLED', true );
require_once ABSPATH . 'wp-includes/plugin.php';
add_filter( 'pre_http_request', static fn () => new WP_Error( 'offline', 'Requests are off.' ) );
add_filter( 'pre_wp_mail', static fn () => true );
// These two look up the commenter's host name before they send anything.
add_filter( 'notify_moderator', static fn () => false );
add_filter( 'notify_post_author', static fn () => false );

// WordPress's own handler exits with 0.
add_filter( 'wp_die_handler', static fn () => static function ( $problem ) {
	throw new RuntimeException( is_wp_error( $problem ) ? $problem->get_error_message() : $problem );
} );

/** Returns the result of one of WordPress's functions, unless it stands for a failure. */
function ensure( mixed $result ): mixed {
	if ( is_wp_error( $result ) || !$result ) {
		wp_die( $result ?: 'A call failed.' );
	}
	return $result;
}

require_once ABSPATH . 'wp-settings.php';
require_once ABSPATH . 'wp-admin/includes/admin.php';
