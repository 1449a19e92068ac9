<?php
// Seeds MediaWiki through its API and classes with three people: Zelda (the subject), Bob and Carol.

use MediaWiki\Extension\AbuseFilter\AbuseFilterServices;
use MediaWiki\Extension\AbuseFilter\Filter\MutableFilter;
use MediaWiki\Extension\OATHAuth\Key\TOTPKey;
use MediaWiki\MediaWikiServices;
use MediaWiki\Session\SessionManager;

require_once getenv( 'MW_INSTALL_PATH' ) . '/maintenance/Maintenance.php';

class Seed extends Maintenance {
	private const PASSWORD = 'correct-Horse-9';
	private const EMAIL = 'zelda.quillfeather@example.test';
	private const ADDRESSES = [
		'Carolmoss' => '192.0.2.11',
		'Zquillfeather' => '192.0.2.42',
		'Bobstone' => '192.0.2.73',
	];

	private MediaWikiServices $services;
	private User $carol;
	private User $subject;
	private User $bob;

	public function execute(): void {
		$this->services = MediaWikiServices::getInstance();
		// The only direct writes: they give users and actors ids that no other row has.
		$this->getDB( DB_PRIMARY )->query( 'ALTER TABLE user AUTO_INCREMENT = 7341', __METHOD__ );
		$this->getDB( DB_PRIMARY )->query( 'ALTER TABLE actor AUTO_INCREMENT = 8451', __METHOD__ );

		$this->carol = $this->createPerson( 'Carolmoss', 'Carol', 'Moss' );
		$this->subject = $this->createPerson( 'Zquillfeather', 'Zelda', 'Quillfeather' );
		$this->bob = $this->createPerson( 'Bobstone', 'Bob', 'Stone' );
		$this->grantRights();
		$this->addFilter();
		$this->writeUserPages();
		$this->writeArticles();
		$this->uploadFiles();
		$this->moderate();
		$this->watchPages();
		$this->addCredentials( $this->subject );
		$this->addCredentials( $this->bob );

		$subject = [ 'id' => $this->subject->getId(), 'table' => 'user', 'email' => self::EMAIL ];
		$this->output( json_encode( $subject ) . "\n" );
	}

	/** Makes the user the sender of a new request, from their own address. */
	private function actAs( User $user, array $parameters = [] ): RequestContext {
		global $wgRequest;
		$user->clearInstanceCache( 'id' );
		$this->services->getPermissionManager()->invalidateUsersRightsCache( $user );
		$wgRequest = new FauxRequest( $parameters, true );
		$wgRequest->setIP( self::ADDRESSES[$user->getName()] );
		$context = RequestContext::getMain();
		$context->setRequest( $wgRequest );
		$context->setUser( $user );
		$context->setTitle( Title::newMainPage() );
		StubGlobalUser::setUser( $user );
		return $context;
	}

	private function call( User $user, string $action, array $parameters, string $salt = '' ): void {
		$context = $this->actAs( $user, [ 'action' => $action ] + $parameters );
		$request = $context->getRequest();
		$request->setVal( 'token', $user->getEditToken( $salt, $request ) );
		( new ApiMain( $context, true ) )->execute();
		DeferredUpdates::doUpdates();
	}

	private function ensure( StatusValue $status ): void {
		if ( !$status->isGood() ) {
			$this->fatalError( (string)$status );
		}
	}

	private function createPerson( string $name, string $first, string $last ): User {
		$user = User::createNew( $name, [
			'email' => strtolower( "$first.$last@example.test" ),
			'email_authenticated' => wfTimestampNow(),
			'real_name' => "$first $last",
		] );
		$this->actAs( $user );
		$this->ensure( $user->changeAuthenticationData(
			[ 'username' => $name, 'password' => self::PASSWORD, 'retype' => self::PASSWORD ]
		) );
		// The entry that signing up writes.
		$entry = new ManualLogEntry( 'newusers', 'create' );
		$entry->setPerformer( $user );
		$entry->setTarget( $user->getUserPage() );
		$entry->setParameters( [ '4::userid' => $user->getId() ] );
		$entry->publish( $entry->insert() );
		SiteStatsUpdate::factory( [ 'users' => 1 ] )->doUpdate();

		$this->call( $user, 'options', [ 'change' => "nickname=$first $last|timecorrection=Offset" ] );
		return $user;
	}

	private function grantRights(): void {
		$groups = $this->services->getUserGroupManager();
		$groups->addUserToMultipleGroups( $this->carol, [ 'sysop', 'bureaucrat' ] );
		foreach ( [ $this->subject, $this->bob ] as $user ) {
			foreach ( [ [ 'add' => 'sysop|bot' ], [ 'remove' => 'bot' ] ] as $change ) {
				$this->call( $this->carol, 'userrights', [ 'user' => $user->getName() ] + $change, 'userrights' );
			}
		}
	}

	/** The subject's filter logs an edit of theirs and one of Bob's. */
	private function addFilter(): void {
		$filter = MutableFilter::newDefault();
		$filter->setName( 'Shouting' );
		$filter->setGroup( 'default' );
		$filter->setRules( 'summary contains "!!"' );
		$this->actAs( $this->subject );
		$this->ensure( AbuseFilterServices::getFilterStore()
			->saveFilter( $this->subject, null, $filter, MutableFilter::newDefault() ) );
	}

	private function edit( User $user, string $title, string $text, string $summary = '' ): void {
		$this->call( $user, 'edit', [ 'title' => $title, 'appendtext' => $text, 'summary' => $summary ] );
	}

	private function writeUserPages(): void {
		$this->edit( $this->subject, 'User:Zquillfeather', 'I am Zelda Quillfeather: ' . self::EMAIL );
		$this->edit( $this->bob, 'User:Bobstone', 'I am Bob Stone: bob.stone@example.test' );
		$this->edit( $this->subject, 'User talk:Bobstone', 'Nice boat. ~~~~', 'hello' );
		$this->edit( $this->bob, 'User talk:Zquillfeather', 'Thank you. ~~~~', 'hello' );
	}

	/** The subject makes the current revision of Bob's article, and Bob that of theirs. */
	private function writeArticles(): void {
		$this->edit( $this->bob, 'Sailing', 'Boats float.', 'start!!' );
		$this->edit( $this->subject, 'Sailing', ' Masts stand.', 'masts!!' );
		$this->edit( $this->subject, 'Gardening', 'Plants grow.', 'start' );
		$this->edit( $this->bob, 'Gardening', ' Weeds too.', 'weeds' );

		// A rollback's summary names both of them.
		$this->edit( $this->bob, 'Knots', 'Bowline.', 'start' );
		$this->edit( $this->subject, 'Knots', ' Granny knot.', 'granny' );
		$this->call( $this->carol, 'rollback', [ 'title' => 'Knots', 'user' => 'Zquillfeather' ], 'rollback' );
	}

	private function upload( User $user, string $name, string $text ): void {
		$this->actAs( $user );
		$path = wfTempDir() . '/upload.txt';
		file_put_contents( $path, $text );
		$file = $this->services->getRepoGroup()->getLocalRepo()->newFile( $name );
		$this->ensure( $file->upload( $path, 'upload', 'A drawing.', 0, false, false, $user ) );
		DeferredUpdates::doUpdates();
	}

	private function uploadFiles(): void {
		$this->upload( $this->subject, 'Mast.txt', 'first mast' );
		// An old version is named after the second in which it was replaced.
		sleep( 1 );
		$this->upload( $this->bob, 'Mast.txt', 'second mast' );
		$this->upload( $this->subject, 'Hull.txt', 'hull' );
		$this->upload( $this->subject, 'Keel.txt', 'keel' );
		$this->call( $this->carol, 'delete', [ 'title' => 'File:Keel.txt', 'reason' => 'blurred' ] );

		$this->actAs( $this->subject );
		// The stash records the path, so it is a relative one.
		chdir( wfTempDir() );
		file_put_contents( 'draft.txt', 'draft' );
		$this->services->getRepoGroup()->getLocalRepo()->getUploadStash( $this->subject )->stashFile( 'draft.txt' );
	}

	private function moderate(): void {
		foreach ( [ [ $this->subject, $this->carol, 'Scribbles' ], [ $this->bob, $this->subject, 'Doodles' ] ]
			as [ $author, $moderator, $title ]
		) {
			$this->edit( $author, $title, 'Nothing yet.', 'start' );
			$this->call( $moderator, 'delete', [ 'title' => $title, 'reason' => 'empty' ] );
		}
		$this->call( $this->subject, 'protect', [ 'title' => 'Doodles', 'protections' => 'create=sysop' ] );
		$this->call( $this->subject, 'protect', [ 'title' => 'Sailing', 'protections' => 'move=sysop' ] );
		$this->call( $this->subject, 'block', [ 'user' => '198.51.100.7', 'reason' => 'spam' ] );
		$this->call( $this->carol, 'block', [
			'user' => 'Zquillfeather', 'reason' => 'edit war', 'allowusertalk' => true,
			'partial' => true, 'pagerestrictions' => 'Knots',
		] );
	}

	private function watchPages(): void {
		foreach ( [ $this->subject, $this->bob ] as $user ) {
			$this->call( $user, 'watch', [ 'titles' => 'Main Page', 'expiry' => '6 months' ], 'watch' );
		}
	}

	private function addCredentials( User $user ): void {
		$this->actAs( $user );
		$bot = BotPassword::newUnsaved( [ 'user' => $user, 'appId' => 'cli', 'grants' => [ 'basic' ] ] );
		$password = $this->services->getPasswordFactory()->newFromPlaintext( self::PASSWORD );
		$this->ensure( $bot->save( 'insert', $password ) );

		$repository = $this->services->getService( 'OATHUserRepository' );
		$twoFactor = $repository->findByUser( $user );
		$twoFactor->setModule( $this->services->getService( 'OATHAuth' )->getModuleByKey( 'totp' ) );
		$twoFactor->setKeys( [ TOTPKey::newFromRandom() ] );
		$repository->persist( $twoFactor, self::ADDRESSES[$user->getName()] );

		$session = SessionManager::singleton()->getEmptySession();
		$session->setUser( $user );
		$session->persist();
	}
}

$maintClass = Seed::class;
require_once RUN_MAINTENANCE_IF_MAIN;
