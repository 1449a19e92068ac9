# Translated from en.ftl by a language model.

## Words that other messages use

language-name = Español
account =
    { $has_product ->
        [yes] cuenta de { $product }
       *[no] cuenta
    }
data =
    { $has_product ->
        [yes] datos de { $product }
       *[no] datos
    }
length-second =
    { $count ->
        [one] { $count } segundo
       *[other] { $count } segundos
    }
length-minute =
    { $count ->
        [one] { $count } minuto
       *[other] { $count } minutos
    }
length-hour =
    { $count ->
        [one] { $count } hora
       *[other] { $count } horas
    }
length-day =
    { $count ->
        [one] { $count } día
       *[other] { $count } días
    }
length-year =
    { $count ->
        [one] { $count } año
       *[other] { $count } años
    }
records =
    { $count ->
        [one] { $count } registro
       *[other] { $count } registros
    }
files =
    { $count ->
        [one] { $count } archivo
       *[other] { $count } archivos
    }

## Every page

help = ¿Necesita ayuda?
languages = Idioma
reference = Referencia

## The first page

ask-heading = Eliminar su { account }
ask-intro = No necesita iniciar sesión ni tener la aplicación.
ask-step-link = Le enviamos un enlace para comprobar que la cuenta es suya.
ask-step-suspend = Cuando confirme, la cuenta se desactiva. Tiene { $window } para cambiar de opinión.
ask-step-window = Una vez que confirme, tiene { $window } para cambiar de opinión.
ask-step-delete = Después se elimina con sus datos, y usted recibe un comprobante que indica también lo que debemos conservar.
ask-step-at-once = Una vez que confirme, la cuenta se elimina con sus datos, sin plazo para cambiar de opinión.
ask-step-receipt = Recibirá un comprobante que indica también lo que debemos conservar.
ask-guests = También funciona si nos dio su dirección y nunca tuvo una cuenta.
ask-no-mail = Esta página aún no puede enviar correos. Póngase en contacto con el servicio de asistencia.
ask-label = Dirección de correo de la cuenta
ask-label-anyone = Su dirección de correo
ask-mistyped = Eso no es una dirección de correo. Escríbala como nombre@example.com.
ask-button = Enviarme el enlace
ask-for-copy = Obtener una copia de sus datos
ask-copy-step-link = Le enviamos un enlace para comprobar que la dirección es suya.
ask-copy-step-download = Cuando confirme, reunimos sus datos en un archivo ZIP para que lo descargue. No se elimina nada.

## After the address was given

sent-heading = Revise su correo
sent-text = Si alguna cuenta tiene esa dirección, le hemos enviado un enlace. Funciona una sola vez, durante { $link_lifetime }.
sent-text-anyone = Si tenemos datos con esa dirección, le hemos enviado un enlace. Funciona una sola vez, durante { $link_lifetime }.
sent-nothing-changes = Nada cambia hasta que lo abra y confirme.
sent-no-mail = ¿No llega el correo tras unos minutos? Mire en la carpeta de spam.
sent-another = Probar con otra dirección

## The page behind the mailed link

confirm-heading = ¿Eliminar su cuenta?
confirm-heading-guest = ¿Eliminar sus datos?
confirm-whose = Esta es la { account } de { $address }.
confirm-whose-guest = Se trata de lo que tenemos guardado con { $address }, que no tiene cuenta.
confirm-suspend = En cuanto confirme, se desactiva.
confirm-window = Al cabo de { $window }, la eliminación es definitiva. Hasta entonces puede cancelarla.
confirm-at-once = La eliminación es definitiva y se hace lo antes posible. No hay plazo para cambiar de opinión.
confirm-button = Eliminar mi cuenta
confirm-button-guest = Eliminar mis datos
confirm-keep = Si no quiere eliminar nada, cierre esta página.
confirm-known-heading = Ya se ha solicitado la eliminación
confirm-known-text = Hay una solicitud para eliminar la { account } de { $address }. Su página muestra en qué punto está y si aún se puede cancelar.
confirm-known-text-guest = Hay una solicitud para eliminar los datos guardados con { $address }. Su página muestra en qué punto está y si aún se puede cancelar.
confirm-known-button = Ver la solicitud
confirm-copy-heading = ¿Obtener una copia de sus datos?
confirm-copy-button = Crear mi copia

## A deletion's own page

case-title = Su solicitud
case-newer-heading = Hay una solicitud más reciente pendiente
case-newer-text = Esta solicitud se canceló, pero después se volvió a pedir la eliminación.
case-newer-warning = Su { account } se eliminará si no cancela la solicitud más reciente.
case-newer-warning-guest = Sus { data } se eliminarán si no cancela la solicitud más reciente.
case-newer-link = Recibir un enlace a la solicitud más reciente
case-overtaken-heading = Se ha ejecutado una solicitud más reciente
case-overtaken-text = Esta solicitud se canceló, pero después se volvió a pedir la eliminación. Ya es tarde para cancelarla.
case-cancelled-heading = La solicitud está cancelada
case-cancelled-text = Su { account } no se ha eliminado. Es posible que tenga que volver a iniciar sesión.
case-cancelled-text-guest = Sus { data } no se han eliminado.
case-still-off = Su { account } sigue desactivada. Póngase en contacto con nosotros si la necesita de nuevo.
case-again = Volver a solicitar la eliminación
case-stopped-heading = Su solicitud se ha detenido
case-stopped-text = Su { account } vuelve a estar en uso, por lo que no se está eliminando. Si aún lo desea, solicítelo de nuevo.
case-pending-heading = Su cuenta se eliminará
case-pending-heading-guest = Sus datos se eliminarán
case-pending-text = La eliminación será el { $time }. Hasta entonces puede cambiar de opinión.
case-due-text = El plazo ha vencido, pero la eliminación aún no ha empezado. Mientras tanto puede cambiar de opinión.
case-erasing-heading = Su cuenta se está eliminando
case-erasing-heading-guest = Sus datos se están eliminando
case-erasing-text = Ya es tarde para cancelar. Cuando se haya comprobado el resultado, su comprobante estará en esta página.
case-closed-heading = Su cuenta se ha eliminado
case-closed-heading-guest = Sus datos se han eliminado
case-closed-text = El comprobante indica qué se eliminó y se comprobó. Está firmado y no contiene su nombre.
case-requested = Solicitada
case-deletion = Eliminación
case-deletion-from = A partir del { $time }
case-under-way = En curso
case-deleted = Eliminada
case-receipt = Comprobante
case-receipt-ahead = Cuando se compruebe el resultado
case-signed = Comprobado y firmado
case-cancel = Cancelar y conservar mi cuenta
case-cancel-guest = Cancelar y conservar mis datos
case-download = Descargar el comprobante
case-verify = Su firma se puede comprobar con este comando:

## A receipt, on that page and in the last mail

receipt-done = Qué se ha hecho
receipt-deleted = { $table }: eliminación de { records }
receipt-detached = { $table }: { records } ya sin vínculo con usted
receipt-kept-rows = { $table }: conservación de { records }
receipt-anonymised = { $table }: el registro de su cuenta se ha anonimizado
receipt-outside = { $place }: elementos eliminados: { $count }
receipt-by-staff = { $place }: elementos eliminados a mano, según confirma nuestro personal y sin verificar: { $count }
receipt-nothing = No había nada suyo guardado.
receipt-kept = Qué se conserva
receipt-retained = { records } en { $table }, hasta el { $day }: { $reason }
receipt-retained-details = Hasta entonces quedan datos suyos en { $tables }.
receipt-kept-for-good = Registros en { $place }: { $reason }
receipt-residue = { $place }: { records } donde la comprobación aún encontró datos suyos
receipt-accepted = Por qué se conservan: { $reason }
receipt-backups = La comprobación no abarca las copias de seguridad.

## A copy's own page

copy-pending-heading = Estamos preparando su copia
copy-pending-text = Le escribiremos cuando esté lista. Puede cerrar esta página.
copy-look-again = Volver a mirar
copy-ready-heading = Su copia está lista
copy-ready-text = Puede descargarla hasta el { $time }. Descomprímala y abra index.html.
copy-download = Descargar mis datos
copy-gone-heading = Esta copia ya no está disponible
copy-gone-text = Ha caducado, la ha sustituido una copia más reciente o los datos se han eliminado.

## index.html in a copy

index-heading = Sus { data }
index-intro = Esta copia se hizo el { $time }. La carpeta «tables» lo contiene todo en archivos JSON, que otros programas pueden leer.
index-left-out = Hemos omitido lo que sabemos que es una contraseña, otro secreto o datos de otras personas.
index-contents = Contenido
index-shortened = Esta página muestra solo una parte. Todo está en:
index-files = Archivos
index-shared-files = No se incluyen por pertenecer también a otras personas: { files }.

## When something is wrong

error-gone-heading = Este enlace ya no funciona
error-gone-text = Ha caducado o ya se ha usado. Si confirmó con él, un segundo correo contiene el enlace a su solicitud.
error-refused-heading = Esta cuenta aún no se puede eliminar
error-refused-last-owner = usted es la última persona responsable de algo que otros comparten; transfiéralo primero
error-refused-last-account = esta es la última cuenta con su función; asígnela primero a otra persona
error-refused-other = esta cuenta no se puede eliminar por ahora
error-refused-text = No se ha cambiado nada. Cuando esté resuelto, vuelva a solicitarlo.
error-limit-heading = Demasiados intentos
error-limit-text = Han llegado muchas solicitudes desde su red. Vuelva a intentarlo más tarde.
error-heading = No ha funcionado
error-link-text = Este enlace está incompleto, o su destino aún no existe. Cópielo entero del correo.
error-other-site-text = Este formulario se envió desde otro sitio, así que no se ha hecho nada.
error-form-text = El formulario no llegó completo. Vuelva atrás y envíelo de nuevo.
error-server-text = Algo ha fallado por nuestra parte. Vuelva a intentarlo más tarde.
error-start-again = Empezar de nuevo

## Mails

mail-help = Ayuda: { $contact }
mail-link-subject = Eliminación de su { account }
mail-link-subject-guest = Eliminación de sus { data }
mail-link-text =
    Alguien ha pedido eliminar su { account }. Si fue usted, abra este enlace para continuar:

    { $link }

    Funciona una sola vez, durante { $link_lifetime }. Nada cambia hasta que confirme en esa página.

    Si no fue usted, ignore este correo y su cuenta seguirá como está.
mail-link-text-guest =
    Alguien ha pedido eliminar sus { data }. Si fue usted, abra este enlace para continuar:

    { $link }

    Funciona una sola vez, durante { $link_lifetime }. Nada cambia hasta que confirme en esa página.

    Si no fue usted, ignore este correo y no pasará nada.
mail-copy-link-subject = Una copia de sus { data }
mail-copy-link-text =
    Alguien ha pedido una copia de sus { data }. Si fue usted, abra este enlace para continuar:

    { $link }

    Funciona una sola vez, durante { $link_lifetime }. Nada cambia hasta que confirme en esa página.

    Si no fue usted, ignore este correo y no pasará nada.
mail-ambiguous-text =
    Alguien ha hecho una solicitud sobre la { account } que tiene esta dirección.

    Varias cuentas la tienen, así que no sabemos de cuál se trata y no se ha cambiado nada. Haga la solicitud en los ajustes de la cuenta o pida ayuda.
mail-accepted-subject = Su { account } se eliminará
mail-accepted-subject-guest = Sus { data } se eliminarán
mail-accepted-due = Hemos recibido su solicitud. La eliminación será el { $time }. Hasta entonces puede cancelarla.
mail-accepted-at-once = Hemos recibido su solicitud. La eliminación se hará lo antes posible.
mail-accepted-text =
    Esta página muestra en qué punto está y, al final, tendrá su comprobante:

    { $link }

    No comparta este correo: basta el enlace para abrir esa página.
mail-done-subject = Su { account } se ha eliminado
mail-done-subject-guest = Sus { data } se han eliminado
mail-done-opening = Recibimos su solicitud el { $received } y la ejecutamos el { $erased }. Después comprobamos el resultado. Este es su comprobante.
mail-done-closing =
    El comprobante firmado está en esta página:

    { $link }

    Este es el último correo sobre su solicitud.
mail-copy-ready-subject = La copia de sus { data } está lista
mail-copy-ready-text =
    Puede descargarla en esta página hasta el { $time }:

    { $link }

    No comparta este correo: basta el enlace para abrir esa página.
