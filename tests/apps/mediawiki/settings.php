<?php
// Follows the settings that the installer writes.

$wgExtensionDirectory = "$IP/extensions-core";
wfLoadExtensions( [ 'AbuseFilter', 'OATHAuth', 'Renameuser' ] );

$wgEnableUploads = true;
$wgFileExtensions[] = 'txt';
$wgUploadDirectory = __DIR__ . '/images';
$wgCacheDirectory = __DIR__ . '/cache';
$wgWatchlistExpiry = true;
$wgRateLimits = [];
$wgPingback = false;
$wgShowExceptionDetails = true;

// AbuseFilter reads the address once in a process, so it would give everyone the same one.
$wgAbuseFilterLogIP = false;

// Caches expire by themselves, and would fill the dump.
$wgMainCacheType = $wgParserCacheType = $wgMessageCacheType = CACHE_NONE;
$wgMainStash = CACHE_NONE;
$wgSessionCacheType = CACHE_DB;

// Sends no mail.
$wgHooks['AlternateUserMailer'][] = static fn () => false;
