# Each message is plain text. One that ends in `-guest` is said to a person who has no account.

## Words that other messages use

language-name = English
account =
    { $has_product ->
        [yes] { $product } account
       *[no] account
    }
data =
    { $has_product ->
        [yes] { $product } data
       *[no] data
    }
length-second =
    { $count ->
        [one] { $count } second
       *[other] { $count } seconds
    }
length-minute =
    { $count ->
        [one] { $count } minute
       *[other] { $count } minutes
    }
length-hour =
    { $count ->
        [one] { $count } hour
       *[other] { $count } hours
    }
length-day =
    { $count ->
        [one] { $count } day
       *[other] { $count } days
    }
length-year =
    { $count ->
        [one] { $count } year
       *[other] { $count } years
    }
records =
    { $count ->
        [one] { $count } record
       *[other] { $count } records
    }
files =
    { $count ->
        [one] { $count } file
       *[other] { $count } files
    }

## Every page

help = Need help?
languages = Language
reference = Reference

## The first page

ask-heading = Delete your { account }
ask-intro = You do not need to sign in, or to have the app.
ask-step-link = We mail you a link, to be sure that the account is yours.
ask-step-suspend = When you confirm, the account is switched off. You have { $window } to change your mind.
ask-step-window = Once you confirm, you have { $window } to change your mind.
ask-step-delete = Then it is deleted with its data, and you get a receipt that also lists anything we must keep.
ask-step-at-once = Once you confirm, the account is deleted with its data, with no time to change your mind.
ask-step-receipt = You get a receipt that also lists anything we must keep.
ask-guests = This also works if you gave us your address and never had an account.
ask-no-mail = This page cannot send mail yet. Please ask support to delete your account.
ask-label = The account's email address
ask-label-anyone = Your email address
ask-mistyped = That is not an email address. Write it as name@example.com.
ask-button = Send me the link
ask-for-copy = Get a copy of your data
ask-copy-step-link = We mail you a link, to be sure that the address is yours.
ask-copy-step-download = When you confirm, we put your data in a ZIP file for you to download. Nothing is deleted.

## After the address was given

sent-heading = Check your mail
sent-text = If an account has that address, a link is on its way to it. The link works once, for { $link_lifetime }.
sent-text-anyone = If we have data under that address, a link is on its way to it. The link works once, for { $link_lifetime }.
sent-nothing-changes = Nothing changes until you open it and confirm.
sent-no-mail = No mail after a few minutes? Look in your spam folder.
sent-another = Try another address

## The page behind the mailed link

confirm-heading = Delete your account?
confirm-heading-guest = Delete your data?
confirm-whose = This is the { account } of { $address }.
confirm-whose-guest = This is about what we have stored under { $address }, which has no account.
confirm-suspend = When you confirm, it is switched off.
confirm-window = After { $window } it is deleted for good. Until then you can cancel.
confirm-at-once = It is deleted for good, as soon as possible. There is no time to change your mind.
confirm-button = Delete my account
confirm-button-guest = Delete my data
confirm-keep = To keep it, just close this page.
confirm-known-heading = Deletion has been asked for already
confirm-known-text = There is a request to delete the { account } of { $address }. Its page shows how far it is, and whether it can still be cancelled.
confirm-known-text-guest = There is a request to delete what we have stored under { $address }. Its page shows how far it is, and whether it can still be cancelled.
confirm-known-button = Show the request
confirm-copy-heading = Get a copy of your data?
confirm-copy-button = Make my copy

## A deletion's own page

case-title = Your request
case-newer-heading = A newer request is pending
case-newer-text = This request was cancelled, but deletion has been asked for again since.
case-newer-warning = Your { account } will be deleted unless you cancel the newer request.
case-newer-warning-guest = Your { data } will be deleted unless you cancel the newer request.
case-newer-link = Get a link to the newer request
case-overtaken-heading = A newer request has gone ahead
case-overtaken-text = This request was cancelled, but deletion was asked for again afterwards. It is too late to cancel that.
case-cancelled-heading = The request is cancelled
case-cancelled-text = It did not delete your { account }. You may have to sign in again.
case-cancelled-text-guest = It did not delete your { data }.
case-still-off = Your { account } is still switched off. Please contact us if you need it back.
case-again = Ask for deletion again
case-stopped-heading = Your request has stopped
case-stopped-text = Your { account } is in use again, so it is not being deleted. If you still want that, please ask again.
case-pending-heading = Your account will be deleted
case-pending-heading-guest = Your data will be deleted
case-pending-text = It will be deleted on { $time }. Until then you can change your mind.
case-due-text = Its deletion is due, and has not begun yet. Until it does, you can change your mind.
case-erasing-heading = Your account is being deleted
case-erasing-heading-guest = Your data is being deleted
case-erasing-text = It is too late to cancel. When the result has been checked, this page has your receipt.
case-closed-heading = Your account is deleted
case-closed-heading-guest = Your data is deleted
case-closed-text = The receipt says what was deleted and checked. It is signed, and does not name you.
case-requested = Requested
case-deletion = Deletion
case-deletion-from = From { $time }
case-under-way = Under way
case-deleted = Deleted
case-receipt = Receipt
case-receipt-ahead = Once the result is checked
case-signed = Checked and signed
case-cancel = Cancel, and keep my account
case-cancel-guest = Cancel, and keep my data
case-download = Download the receipt
case-verify = Anyone can check its signature with this command:

## A receipt, on that page and in the last mail

receipt-done = What was done
receipt-deleted = { $table }: { records } deleted
receipt-detached = { $table }: { records } no longer linked to you
receipt-kept-rows = { $table }: { records } left in place
receipt-anonymised = { $table }: the record of your account was made anonymous
receipt-outside = { $place }: { $count } removed
receipt-by-staff = { $place }: { $count } removed by hand, which our staff confirmed and we have not verified
receipt-nothing = Nothing of yours was stored.
receipt-kept = What is kept
receipt-retained = { records } in { $table }, until { $day }: { $reason }
receipt-retained-details = Until then, details of yours stay in { $tables }.
receipt-kept-for-good = Records in { $place }: { $reason }
receipt-residue = { $place }: { records } in which the check still found details of yours
receipt-accepted = Why those stay: { $reason }
receipt-backups = The check does not cover backups.

## A copy's own page

copy-pending-heading = Your copy is being made
copy-pending-text = We will mail you when it is ready. You can close this page.
copy-look-again = Look again
copy-ready-heading = Your copy is ready
copy-ready-text = You can download it until { $time }. Unpack it, and open index.html.
copy-download = Download my data
copy-gone-heading = This copy is no longer available
copy-gone-text = It has expired, a newer copy has replaced it, or the data has been deleted.

## index.html in a copy

index-heading = Your { data }
index-intro = This copy was made on { $time }. The folder “tables” has all of it as JSON files, which other programs can read.
index-left-out = We have left out what we know to be a password, another secret, or other people's data.
index-contents = Contents
index-shortened = This page shows only part of this. All of it is in:
index-files = Files
index-shared-files = Left out, since they belong to others too: { files }.

## When something is wrong

error-gone-heading = This link no longer works
error-gone-text = It has expired, or has been used. If you confirmed with it, a second mail has the link to your request.
error-refused-heading = This account cannot be deleted yet
error-refused-last-owner = you are the last owner of something that others share; hand it over first
error-refused-last-account = this is the last account with its role; give that role to someone else first
error-refused-other = this account cannot be deleted at present
error-refused-text = Nothing was changed. Once that is settled, please ask again.
error-limit-heading = Too many tries
error-limit-text = There have been many requests from your network. Please try again later.
error-heading = That did not work
error-link-text = This link is not whole, or what it leads to is not there yet. Copy all of it from the mail.
error-other-site-text = This form was sent from another site, so nothing was done.
error-form-text = The form did not arrive whole. Go back, and send it again.
error-server-text = Something failed on our side. Please try again later.
error-start-again = Start again

## Mails

mail-help = For help: { $contact }
mail-link-subject = Deleting your { account }
mail-link-subject-guest = Deleting your { data }
mail-link-text =
    Someone asked to delete your { account }. If that was you, open this link to go on:

    { $link }

    It works once, for { $link_lifetime }. Nothing changes until you confirm on that page.

    If it was not you, ignore this mail, and your account stays as it is.
mail-link-text-guest =
    Someone asked to delete your { data }. If that was you, open this link to go on:

    { $link }

    It works once, for { $link_lifetime }. Nothing changes until you confirm on that page.

    If it was not you, ignore this mail, and nothing happens.
mail-copy-link-subject = A copy of your { data }
mail-copy-link-text =
    Someone asked for a copy of your { data }. If that was you, open this link to go on:

    { $link }

    It works once, for { $link_lifetime }. Nothing changes until you confirm on that page.

    If it was not you, ignore this mail, and nothing happens.
mail-ambiguous-text =
    Someone made a request about the { account } that has this address.

    More than one account has it, so we cannot tell which is meant, and nothing was changed. Please make the request in the account's own settings, or ask for help.
mail-accepted-subject = Your { account } will be deleted
mail-accepted-subject-guest = Your { data } will be deleted
mail-accepted-due = We have your request. The deletion is due on { $time }. Until then you can cancel.
mail-accepted-at-once = We have your request. The deletion follows as soon as possible.
mail-accepted-text =
    This page shows how far it is, and in the end has your receipt:

    { $link }

    Keep this mail to yourself: the link is all it takes to open that page.
mail-done-subject = Your { account } is deleted
mail-done-subject-guest = Your { data } is deleted
mail-done-opening = We received your request on { $received }, and carried it out on { $erased }. We then checked the result. This is your receipt.
mail-done-closing =
    The signed receipt is on this page:

    { $link }

    This is the last mail about your request.
mail-copy-ready-subject = The copy of your { data } is ready
mail-copy-ready-text =
    You can download it from this page until { $time }:

    { $link }

    Keep this mail to yourself: the link is all it takes to open that page.
