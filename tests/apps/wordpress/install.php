<?php
// Runs WordPress's installer, with Carol as the administrator.

define( 'WP_INSTALLING', true );
require __DIR__ . '/settings.php';
require_once ABSPATH . 'wp-admin/includes/upgrade.php';

make_db_current_silent();
// Gives the users ids that stand out.
ensure( $wpdb->query( "ALTER TABLE $wpdb->users AUTO_INCREMENT = 7341" ) );
ensure( wp_install( 'Boatyard', 'carolmoss', 'carol.moss@example.test', false, '', PASSWORD ) );
