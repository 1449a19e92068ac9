# Translated from en.ftl by a language model.

## Words that other messages use

language-name = Deutsch
account =
    { $has_product ->
        [yes] { $product }-Konto
       *[no] Konto
    }
data =
    { $has_product ->
        [yes] Daten bei { $product }
       *[no] Daten
    }
length-second =
    { $count ->
        [one] { $count } Sekunde
       *[other] { $count } Sekunden
    }
length-minute =
    { $count ->
        [one] { $count } Minute
       *[other] { $count } Minuten
    }
length-hour =
    { $count ->
        [one] { $count } Stunde
       *[other] { $count } Stunden
    }
length-day =
    { $count ->
        [one] { $count } Tag
       *[other] { $count } Tage
    }
length-year =
    { $count ->
        [one] { $count } Jahr
       *[other] { $count } Jahre
    }
records =
    { $count ->
        [one] { $count } Datensatz
       *[other] { $count } Datensätze
    }
files =
    { $count ->
        [one] { $count } Datei
       *[other] { $count } Dateien
    }

## Every page

help = Brauchen Sie Hilfe?
languages = Sprache
reference = Vorgangsnummer

## The first page

ask-heading = Ihr { account } löschen
ask-intro = Sie müssen sich nicht anmelden und brauchen die App nicht.
ask-step-link = Wir senden Ihnen einen Link, um sicherzugehen, dass das Konto Ihnen gehört.
ask-step-suspend = Wenn Sie bestätigen, wird das Konto gesperrt. Sie haben { $window } Zeit, es sich anders zu überlegen.
ask-step-window = Nach der Bestätigung haben Sie { $window } Zeit, es sich anders zu überlegen.
ask-step-delete = Danach wird es mit seinen Daten gelöscht. Sie erhalten einen Nachweis, der auch nennt, was wir aufbewahren müssen.
ask-step-at-once = Nach der Bestätigung wird das Konto mit seinen Daten gelöscht, ohne Bedenkzeit.
ask-step-receipt = Sie erhalten einen Nachweis, der auch nennt, was wir aufbewahren müssen.
ask-guests = Das geht auch, wenn Sie uns Ihre Adresse gegeben und nie ein Konto angelegt haben.
ask-no-mail = Diese Seite kann noch keine E-Mails senden. Bitte wenden Sie sich an den Support.
ask-label = E-Mail-Adresse des Kontos
ask-label-anyone = Ihre E-Mail-Adresse
ask-mistyped = Das ist keine E-Mail-Adresse. Schreiben Sie sie wie name@example.com.
ask-button = Link senden
ask-for-copy = Kopie Ihrer Daten anfordern
ask-copy-step-link = Wir senden Ihnen einen Link, um sicherzugehen, dass die Adresse Ihnen gehört.
ask-copy-step-download = Wenn Sie bestätigen, stellen wir Ihre Daten als ZIP-Datei zum Herunterladen bereit. Es wird nichts gelöscht.

## After the address was given

sent-heading = Sehen Sie in Ihr Postfach
sent-text = Wenn es ein Konto mit dieser Adresse gibt, ist ein Link dorthin unterwegs. Er ist { $link_lifetime } gültig und nur einmal verwendbar.
sent-text-anyone = Wenn wir Daten zu dieser Adresse haben, ist ein Link dorthin unterwegs. Er ist { $link_lifetime } gültig und nur einmal verwendbar.
sent-nothing-changes = Nichts ändert sich, bis Sie ihn öffnen und bestätigen.
sent-no-mail = Nach einigen Minuten noch keine E-Mail? Sehen Sie im Spam-Ordner nach.
sent-another = Andere Adresse versuchen

## The page behind the mailed link

confirm-heading = Ihr Konto löschen?
confirm-heading-guest = Ihre Daten löschen?
confirm-whose = Dies ist das { account } von { $address }.
confirm-whose-guest = Es geht um das, was wir unter { $address } gespeichert haben. Ein Konto gibt es dazu nicht.
confirm-suspend = Wenn Sie bestätigen, wird es gesperrt.
confirm-window = Sie haben { $window } Zeit, den Antrag zurückzuziehen. Danach wird endgültig gelöscht.
confirm-at-once = Es wird so bald wie möglich endgültig gelöscht. Eine Bedenkzeit gibt es nicht.
confirm-button = Mein Konto löschen
confirm-button-guest = Meine Daten löschen
confirm-keep = Wenn nichts gelöscht werden soll, schließen Sie einfach diese Seite.
confirm-known-heading = Die Löschung ist schon beantragt
confirm-known-text = Es gibt einen Antrag, das { account } von { $address } zu löschen. Seine Seite zeigt, wie weit er ist und ob er sich noch zurückziehen lässt.
confirm-known-text-guest = Es gibt einen Antrag, die unter { $address } gespeicherten Daten zu löschen. Seine Seite zeigt, wie weit er ist und ob er sich noch zurückziehen lässt.
confirm-known-button = Antrag anzeigen
confirm-copy-heading = Kopie Ihrer Daten anfordern?
confirm-copy-button = Kopie erstellen

## A deletion's own page

case-title = Ihr Antrag
case-newer-heading = Ein neuerer Antrag läuft
case-newer-text = Dieser Antrag wurde zurückgezogen, aber die Löschung wurde seitdem erneut beantragt.
case-newer-warning = Ihr { account } wird gelöscht, wenn Sie den neueren Antrag nicht zurückziehen.
case-newer-warning-guest = Ihre { data } werden gelöscht, wenn Sie den neueren Antrag nicht zurückziehen.
case-newer-link = Link zum neueren Antrag anfordern
case-overtaken-heading = Ein neuerer Antrag wird ausgeführt
case-overtaken-text = Dieser Antrag wurde zurückgezogen, aber die Löschung wurde danach erneut beantragt. Das lässt sich nicht mehr zurückziehen.
case-cancelled-heading = Der Antrag ist zurückgezogen
case-cancelled-text = Ihr { account } wurde dadurch nicht gelöscht. Möglicherweise müssen Sie sich neu anmelden.
case-cancelled-text-guest = Ihre { data } wurden dadurch nicht gelöscht.
case-still-off = Ihr { account } ist weiterhin gesperrt. Bitte wenden Sie sich an uns, wenn Sie es wieder benötigen.
case-again = Löschung erneut beantragen
case-stopped-heading = Ihr Antrag ruht
case-stopped-text = Ihr { account } wird wieder benutzt und deshalb nicht gelöscht. Wenn Sie die Löschung weiterhin wünschen, beantragen Sie sie bitte erneut.
case-pending-heading = Ihr Konto wird gelöscht
case-pending-heading-guest = Ihre Daten werden gelöscht
case-pending-text = Die Löschung erfolgt am { $time }. Bis dahin können Sie es sich anders überlegen.
case-due-text = Die Löschung ist fällig und hat noch nicht begonnen. Solange können Sie es sich anders überlegen.
case-erasing-heading = Ihr Konto wird gerade gelöscht
case-erasing-heading-guest = Ihre Daten werden gerade gelöscht
case-erasing-text = Der Antrag lässt sich nicht mehr zurückziehen. Sobald das Ergebnis geprüft ist, finden Sie hier Ihren Nachweis.
case-closed-heading = Ihr Konto ist gelöscht
case-closed-heading-guest = Ihre Daten sind gelöscht
case-closed-text = Der Nachweis nennt, was gelöscht und geprüft wurde. Er ist signiert und enthält Ihren Namen nicht.
case-requested = Beantragt
case-deletion = Löschung
case-deletion-from = Ab { $time }
case-under-way = Läuft
case-deleted = Gelöscht
case-receipt = Nachweis
case-receipt-ahead = Sobald das Ergebnis geprüft ist
case-signed = Geprüft und signiert
case-cancel = Zurückziehen und Konto behalten
case-cancel-guest = Zurückziehen und Daten behalten
case-download = Nachweis herunterladen
case-verify = Die Signatur lässt sich mit diesem Befehl prüfen:

## A receipt, on that page and in the last mail

receipt-done = Was getan wurde
receipt-deleted = { $table }: { records } gelöscht
receipt-detached = { $table }: { records } nicht mehr mit Ihnen verknüpft
receipt-kept-rows = { $table }: { records } belassen
receipt-anonymised = { $table }: Der Datensatz Ihres Kontos wurde anonymisiert
receipt-outside = { $place }: { $count } entfernt
receipt-by-staff = { $place }: { $count } von Hand entfernt; von unserem Team bestätigt, aber nicht überprüft
receipt-nothing = Von Ihnen war nichts gespeichert.
receipt-kept = Was aufbewahrt wird
receipt-retained = { records } in { $table }, bis { $day }: { $reason }
receipt-retained-details = Bis dahin bleiben Angaben zu Ihnen in { $tables }.
receipt-kept-for-good = Datensätze in { $place }: { $reason }
receipt-residue = { $place }: { records } mit Angaben zu Ihnen, die die Prüfung noch gefunden hat
receipt-accepted = Warum diese bleiben: { $reason }
receipt-backups = Sicherungskopien sind von der Prüfung nicht erfasst.

## A copy's own page

copy-pending-heading = Ihre Kopie wird erstellt
copy-pending-text = Wir schreiben Ihnen, sobald sie fertig ist. Sie können diese Seite schließen.
copy-look-again = Erneut nachsehen
copy-ready-heading = Ihre Kopie ist fertig
copy-ready-text = Sie können sie bis zum { $time } herunterladen. Entpacken Sie sie und öffnen Sie index.html.
copy-download = Meine Daten herunterladen
copy-gone-heading = Diese Kopie ist nicht mehr verfügbar
copy-gone-text = Sie ist abgelaufen, wurde durch eine neuere ersetzt, oder die Daten wurden gelöscht.

## index.html in a copy

index-heading = Ihre { data }
index-intro = Diese Kopie wurde am { $time } erstellt. Der Ordner „tables“ enthält alles als JSON-Dateien, die andere Programme lesen können.
index-left-out = Ausgelassen haben wir, was wir als Passwort, als anderes Geheimnis oder als Daten anderer Personen erkennen.
index-contents = Inhalt
index-shortened = Diese Seite zeigt nur einen Teil davon. Alles steht in:
index-files = Dateien
index-shared-files = Nicht enthalten, weil sie auch anderen gehören: { files }.

## When something is wrong

error-gone-heading = Dieser Link gilt nicht mehr
error-gone-text = Er ist abgelaufen oder wurde schon benutzt. Wenn Sie damit bestätigt haben, enthält eine zweite E-Mail den Link zu Ihrem Antrag.
error-refused-heading = Dieses Konto kann noch nicht gelöscht werden
error-refused-last-owner = Sie sind die letzte verantwortliche Person für etwas, das andere mitnutzen; übergeben Sie es zuerst
error-refused-last-account = dies ist das letzte Konto mit seiner Rolle; geben Sie die Rolle zuerst jemand anderem
error-refused-other = dieses Konto kann zurzeit nicht gelöscht werden
error-refused-text = Es wurde nichts geändert. Bitte stellen Sie den Antrag erneut, sobald das geklärt ist.
error-limit-heading = Zu viele Versuche
error-limit-text = Aus Ihrem Netz kamen viele Anfragen. Bitte versuchen Sie es später noch einmal.
error-heading = Das hat nicht geklappt
error-link-text = Dieser Link ist unvollständig, oder sein Ziel gibt es noch nicht. Kopieren Sie ihn ganz aus der E-Mail.
error-other-site-text = Dieses Formular kam von einer anderen Website, deshalb wurde nichts getan.
error-form-text = Das Formular ist nicht vollständig angekommen. Gehen Sie zurück und senden Sie es erneut.
error-server-text = Bei uns ist etwas fehlgeschlagen. Bitte versuchen Sie es später noch einmal.
error-start-again = Von vorn beginnen

## Mails

mail-help = Hilfe: { $contact }
mail-link-subject = Ihr { account } löschen
mail-link-subject-guest = Ihre { data } löschen
mail-link-text =
    Jemand hat beantragt, Ihr { account } zu löschen. Wenn Sie das waren, öffnen Sie diesen Link:

    { $link }

    Er ist { $link_lifetime } gültig und nur einmal verwendbar. Nichts ändert sich, bis Sie auf der Seite bestätigen.

    Wenn Sie das nicht waren, ignorieren Sie diese E-Mail. Dann bleibt Ihr Konto, wie es ist.
mail-link-text-guest =
    Jemand hat beantragt, Ihre { data } zu löschen. Wenn Sie das waren, öffnen Sie diesen Link:

    { $link }

    Er ist { $link_lifetime } gültig und nur einmal verwendbar. Nichts ändert sich, bis Sie auf der Seite bestätigen.

    Wenn Sie das nicht waren, ignorieren Sie diese E-Mail. Dann geschieht nichts.
mail-copy-link-subject = Eine Kopie Ihrer { data }
mail-copy-link-text =
    Jemand hat eine Kopie Ihrer { data } angefordert. Wenn Sie das waren, öffnen Sie diesen Link:

    { $link }

    Er ist { $link_lifetime } gültig und nur einmal verwendbar. Nichts ändert sich, bis Sie auf der Seite bestätigen.

    Wenn Sie das nicht waren, ignorieren Sie diese E-Mail. Dann geschieht nichts.
mail-ambiguous-text =
    Jemand hat einen Antrag zum { account } mit dieser Adresse gestellt.

    Mehrere Konten haben diese Adresse. Wir wissen daher nicht, welches gemeint ist, und haben nichts geändert. Bitte stellen Sie den Antrag in den Einstellungen des Kontos, oder wenden Sie sich an uns.
mail-accepted-subject = Ihr { account } wird gelöscht
mail-accepted-subject-guest = Ihre { data } werden gelöscht
mail-accepted-due = Ihr Antrag ist eingegangen. Die Löschung erfolgt am { $time }. Bis dahin können Sie ihn zurückziehen.
mail-accepted-at-once = Ihr Antrag ist eingegangen. Die Löschung erfolgt so bald wie möglich.
mail-accepted-text =
    Diese Seite zeigt den Stand und am Ende Ihren Nachweis:

    { $link }

    Geben Sie diese E-Mail nicht weiter: Der Link allein genügt, um die Seite zu öffnen.
mail-done-subject = Ihr { account } ist gelöscht
mail-done-subject-guest = Ihre { data } sind gelöscht
mail-done-opening = Ihr Antrag ist am { $received } eingegangen und wurde am { $erased } ausgeführt. Danach haben wir das Ergebnis geprüft. Dies ist Ihr Nachweis.
mail-done-closing =
    Der signierte Nachweis steht auf dieser Seite:

    { $link }

    Dies ist die letzte E-Mail zu Ihrem Antrag.
mail-copy-ready-subject = Die Kopie Ihrer { data } ist fertig
mail-copy-ready-text =
    Sie können sie bis zum { $time } auf dieser Seite herunterladen:

    { $link }

    Geben Sie diese E-Mail nicht weiter: Der Link allein genügt, um die Seite zu öffnen.
