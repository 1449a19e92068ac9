# Translated from en.ftl by a language model.

## Words that other messages use

language-name = Français
account =
    { $has_product ->
        [yes] compte { $product }
       *[no] compte
    }
data =
    { $has_product ->
        [yes] données { $product }
       *[no] données
    }
length-second =
    { $count ->
        [one] { $count } seconde
       *[other] { $count } secondes
    }
length-minute =
    { $count ->
        [one] { $count } minute
       *[other] { $count } minutes
    }
length-hour =
    { $count ->
        [one] { $count } heure
       *[other] { $count } heures
    }
length-day =
    { $count ->
        [one] { $count } jour
       *[other] { $count } jours
    }
length-year =
    { $count ->
        [one] { $count } an
       *[other] { $count } ans
    }
records =
    { $count ->
        [one] { $count } enregistrement
       *[other] { $count } enregistrements
    }
files =
    { $count ->
        [one] { $count } fichier
       *[other] { $count } fichiers
    }

## Every page

help = Besoin d’aide ?
languages = Langue
reference = Référence

## The first page

ask-heading = Supprimer votre { account }
ask-intro = Vous n’avez besoin ni de vous connecter, ni d’avoir l’application.
ask-step-link = Nous vous envoyons un lien, pour vérifier que le compte est bien le vôtre.
ask-step-suspend = Dès que vous confirmez, le compte est désactivé. Vous avez { $window } pour changer d’avis.
ask-step-window = Après confirmation, vous avez { $window } pour changer d’avis.
ask-step-delete = Il est ensuite supprimé avec ses données, et vous recevez une attestation qui indique aussi ce que nous devons conserver.
ask-step-at-once = Après confirmation, le compte est supprimé avec ses données, sans délai pour changer d’avis.
ask-step-receipt = Vous recevez une attestation qui indique aussi ce que nous devons conserver.
ask-guests = Cela fonctionne aussi si vous nous avez donné votre adresse sans jamais créer de compte.
ask-no-mail = Cette page ne peut pas encore envoyer d’e-mails. Veuillez contacter l’assistance.
ask-label = Adresse e-mail du compte
ask-label-anyone = Votre adresse e-mail
ask-mistyped = Ce n’est pas une adresse e-mail. Écrivez-la comme nom@example.com.
ask-button = M’envoyer le lien
ask-for-copy = Obtenir une copie de vos données
ask-copy-step-link = Nous vous envoyons un lien, pour vérifier que l’adresse est bien la vôtre.
ask-copy-step-download = Dès que vous confirmez, nous réunissons vos données dans un fichier ZIP à télécharger. Rien n’est supprimé.

## After the address was given

sent-heading = Consultez votre messagerie
sent-text = Si un compte a cette adresse, un lien vient d’y être envoyé. Il fonctionne une seule fois, pendant { $link_lifetime }.
sent-text-anyone = Si nous avons des données liées à cette adresse, un lien vient d’y être envoyé. Il fonctionne une seule fois, pendant { $link_lifetime }.
sent-nothing-changes = Rien ne change tant que vous ne l’avez pas ouvert et confirmé.
sent-no-mail = Pas d’e-mail après quelques minutes ? Regardez dans vos courriers indésirables.
sent-another = Essayer une autre adresse

## The page behind the mailed link

confirm-heading = Supprimer votre compte ?
confirm-heading-guest = Supprimer vos données ?
confirm-whose = Il s’agit du { account } de { $address }.
confirm-whose-guest = Il s’agit de ce que nous avons enregistré sous { $address }, qui n’a pas de compte.
confirm-suspend = Dès que vous confirmez, il est désactivé.
confirm-window = Après { $window }, la suppression est définitive. D’ici là, vous pouvez annuler.
confirm-at-once = La suppression est définitive et a lieu dès que possible. Il n’y a pas de délai pour changer d’avis.
confirm-button = Supprimer mon compte
confirm-button-guest = Supprimer mes données
confirm-keep = Pour ne rien supprimer, fermez simplement cette page.
confirm-known-heading = La suppression a déjà été demandée
confirm-known-text = Une demande de suppression du { account } de { $address } existe déjà. Sa page indique où elle en est, et si elle peut encore être annulée.
confirm-known-text-guest = Une demande de suppression des données enregistrées sous { $address } existe déjà. Sa page indique où elle en est, et si elle peut encore être annulée.
confirm-known-button = Afficher la demande
confirm-copy-heading = Obtenir une copie de vos données ?
confirm-copy-button = Créer ma copie

## A deletion's own page

case-title = Votre demande
case-newer-heading = Une demande plus récente est en cours
case-newer-text = Cette demande a été annulée, mais la suppression a été redemandée depuis.
case-newer-warning = Votre { account } sera supprimé si vous n’annulez pas la demande plus récente.
case-newer-warning-guest = Vos { data } seront supprimées si vous n’annulez pas la demande plus récente.
case-newer-link = Recevoir un lien vers la demande plus récente
case-overtaken-heading = Une demande plus récente a été exécutée
case-overtaken-text = Cette demande a été annulée, mais la suppression a été redemandée ensuite. Il est trop tard pour l’annuler.
case-cancelled-heading = La demande est annulée
case-cancelled-text = Elle n’a pas supprimé votre { account }. Vous devrez peut-être vous reconnecter.
case-cancelled-text-guest = Elle n’a pas supprimé vos { data }.
case-still-off = Votre { account } est toujours désactivé. Contactez-nous si vous en avez de nouveau besoin.
case-again = Redemander la suppression
case-stopped-heading = Votre demande est suspendue
case-stopped-text = Votre { account } est de nouveau utilisé, il n’est donc pas supprimé. Si vous le souhaitez toujours, veuillez refaire votre demande.
case-pending-heading = Votre compte sera supprimé
case-pending-heading-guest = Vos données seront supprimées
case-pending-text = La suppression aura lieu le { $time }. D’ici là, vous pouvez changer d’avis.
case-due-text = Le délai est écoulé, mais la suppression n’a pas encore commencé. En attendant, vous pouvez changer d’avis.
case-erasing-heading = Votre compte est en cours de suppression
case-erasing-heading-guest = Vos données sont en cours de suppression
case-erasing-text = Il est trop tard pour annuler. Une fois le résultat vérifié, votre attestation sera sur cette page.
case-closed-heading = Votre compte est supprimé
case-closed-heading-guest = Vos données sont supprimées
case-closed-text = L’attestation indique ce qui a été supprimé et vérifié. Elle est signée, et ne vous nomme pas.
case-requested = Demande reçue
case-deletion = Suppression
case-deletion-from = À partir du { $time }
case-under-way = En cours
case-deleted = Suppression effectuée
case-receipt = Attestation
case-receipt-ahead = Une fois le résultat vérifié
case-signed = Vérifié et signé
case-cancel = Annuler et garder mon compte
case-cancel-guest = Annuler et garder mes données
case-download = Télécharger l’attestation
case-verify = Cette commande permet d’en vérifier la signature :

## A receipt, on that page and in the last mail

receipt-done = Ce qui a été fait
receipt-deleted = { $table } : suppression de { records }
receipt-detached = { $table } : { records } sans lien avec vous désormais
receipt-kept-rows = { $table } : conservation de { records }
receipt-anonymised = { $table } : l’enregistrement de votre compte a été anonymisé
receipt-outside = { $place } : éléments supprimés : { $count }
receipt-by-staff = { $place } : éléments supprimés à la main, selon notre équipe et sans vérification : { $count }
receipt-nothing = Rien n’était enregistré à votre sujet.
receipt-kept = Ce qui est conservé
receipt-retained = { records } dans { $table }, jusqu’au { $day } : { $reason }
receipt-retained-details = D’ici là, des informations vous concernant restent dans { $tables }.
receipt-kept-for-good = Enregistrements dans { $place } : { $reason }
receipt-residue = { $place } : { records } où la vérification a encore trouvé des données vous concernant
receipt-accepted = Raison de leur conservation : { $reason }
receipt-backups = La vérification ne couvre pas les sauvegardes.

## A copy's own page

copy-pending-heading = Votre copie est en préparation
copy-pending-text = Nous vous écrirons dès qu’elle sera prête. Vous pouvez fermer cette page.
copy-look-again = Actualiser
copy-ready-heading = Votre copie est prête
copy-ready-text = Vous pouvez la télécharger jusqu’au { $time }. Décompressez-la, puis ouvrez index.html.
copy-download = Télécharger mes données
copy-gone-heading = Cette copie n’est plus disponible
copy-gone-text = Elle a expiré, une copie plus récente l’a remplacée, ou les données ont été supprimées.

## index.html in a copy

index-heading = Vos { data }
index-intro = Cette copie a été faite le { $time }. Le dossier « tables » contient tout au format JSON, lisible par d’autres programmes.
index-left-out = Nous avons omis ce que nous savons être un mot de passe, un autre secret ou les données d’autres personnes.
index-contents = Sommaire
index-shortened = Cette page n’en montre qu’une partie. Tout se trouve dans :
index-files = Fichiers
index-shared-files = Non inclus, car partagés avec d’autres personnes : { files }.

## When something is wrong

error-gone-heading = Ce lien ne fonctionne plus
error-gone-text = Il a expiré ou a déjà servi. Si vous l’avez utilisé pour confirmer, un second e-mail contient le lien vers votre demande.
error-refused-heading = Ce compte ne peut pas encore être supprimé
error-refused-last-owner = vous êtes la dernière personne responsable d’un espace partagé ; transférez-le d’abord
error-refused-last-account = c’est le dernier compte à avoir ce rôle ; attribuez-le d’abord à quelqu’un d’autre
error-refused-other = ce compte ne peut pas être supprimé pour le moment
error-refused-text = Rien n’a été modifié. Une fois ce point réglé, veuillez refaire votre demande.
error-limit-heading = Trop de tentatives
error-limit-text = Votre réseau a envoyé beaucoup de demandes. Veuillez réessayer plus tard.
error-heading = Cela n’a pas fonctionné
error-link-text = Ce lien est incomplet, ou sa cible n’existe pas encore. Copiez-le en entier depuis l’e-mail.
error-other-site-text = Ce formulaire a été envoyé depuis un autre site, rien n’a donc été fait.
error-form-text = Le formulaire n’est pas arrivé en entier. Revenez en arrière et renvoyez-le.
error-server-text = Une erreur s’est produite de notre côté. Veuillez réessayer plus tard.
error-start-again = Recommencer

## Mails

mail-help = Assistance : { $contact }
mail-link-subject = Suppression de votre { account }
mail-link-subject-guest = Suppression de vos { data }
mail-link-text =
    Quelqu’un a demandé la suppression de votre { account }. Si c’était vous, ouvrez ce lien pour continuer :

    { $link }

    Il fonctionne une seule fois, pendant { $link_lifetime }. Rien ne change tant que vous n’avez pas confirmé sur cette page.

    Si ce n’était pas vous, ignorez cet e-mail : votre compte restera tel quel.
mail-link-text-guest =
    Quelqu’un a demandé la suppression de vos { data }. Si c’était vous, ouvrez ce lien pour continuer :

    { $link }

    Il fonctionne une seule fois, pendant { $link_lifetime }. Rien ne change tant que vous n’avez pas confirmé sur cette page.

    Si ce n’était pas vous, ignorez cet e-mail : il ne se passera rien.
mail-copy-link-subject = Une copie de vos { data }
mail-copy-link-text =
    Quelqu’un a demandé une copie de vos { data }. Si c’était vous, ouvrez ce lien pour continuer :

    { $link }

    Il fonctionne une seule fois, pendant { $link_lifetime }. Rien ne change tant que vous n’avez pas confirmé sur cette page.

    Si ce n’était pas vous, ignorez cet e-mail : il ne se passera rien.
mail-ambiguous-text =
    Quelqu’un a fait une demande concernant le { account } qui a cette adresse.

    Plusieurs comptes ont cette adresse : nous ne savons pas lequel est concerné, et rien n’a été modifié. Veuillez faire la demande dans les paramètres du compte, ou nous contacter.
mail-accepted-subject = Votre { account } sera supprimé
mail-accepted-subject-guest = Vos { data } seront supprimées
mail-accepted-due = Nous avons bien reçu votre demande. La suppression aura lieu le { $time }. D’ici là, vous pouvez annuler.
mail-accepted-at-once = Nous avons bien reçu votre demande. La suppression aura lieu dès que possible.
mail-accepted-text =
    Cette page indique où en est la demande, puis contiendra votre attestation :

    { $link }

    Ne transmettez pas cet e-mail : le lien suffit pour ouvrir cette page.
mail-done-subject = Votre { account } est supprimé
mail-done-subject-guest = Vos { data } sont supprimées
mail-done-opening = Nous avons reçu votre demande le { $received } et l’avons exécutée le { $erased }. Nous avons ensuite vérifié le résultat. Voici votre attestation.
mail-done-closing =
    L’attestation signée se trouve sur cette page :

    { $link }

    Ceci est le dernier e-mail au sujet de votre demande.
mail-copy-ready-subject = La copie de vos { data } est prête
mail-copy-ready-text =
    Vous pouvez la télécharger sur cette page jusqu’au { $time } :

    { $link }

    Ne transmettez pas cet e-mail : le lien suffit pour ouvrir cette page.
