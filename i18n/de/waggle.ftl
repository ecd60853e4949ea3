## Common words

automatic = Automatisch
cancel = Abbrechen
continue = Weiter
copy = Kopieren
delete = Löschen
no = Nein
off = Aus
on = An
optional = Optional
quit = Beenden
remove = Entfernen
retry = Erneut versuchen
settings = Einstellungen
undo = Rückgängig
yes = Ja
decimal-mark = ,
megabytes = { $amount } MB
gigabytes = { $amount } GB
percent = { $amount } %
save = Speichern
edit = Bearbeiten
details = Details
start = Starten
restart = Neu starten
show-all = Alle zeigen
description = Beschreibung
date-short = { $day }. { $month ->
    [1] Jan.
    [2] Feb.
    [3] März
    [4] Apr.
    [5] Mai
    [6] Juni
    [7] Juli
    [8] Aug.
    [9] Sept.
    [10] Okt.
    [11] Nov.
    *[12] Dez.
    }
date = { $date } { $year }

## The list of chats

new-chat = Neuer Chat
no-chats = Hier erscheinen deine Chats.
untitled = Ohne Titel
show-sidebar = Seitenleiste einblenden
hide-sidebar = Seitenleiste ausblenden
period-pinned = Angeheftet
period-today = Heute
period-yesterday = Gestern
period-week = Letzte 7 Tage
period-month = Letzte 30 Tage
period-earlier = Früher
chat-menu = Mehr
rename = Umbenennen
pin = Anheften
unpin = Lösen
export = Exportieren …
exported = Gespeichert als { $path }
chat-deleted = „{ $title }“ gelöscht

## The conversation

greeting = Was beschäftigt dich?
message-placeholder = Nachricht schreiben …
send = Senden
stop = Stopp
plus-menu = Optionen für diesen Chat
provider-model = Anbieter / Modell
select-model = Modell wählen …
choose-model = Modell wählen
search-models = Modelle suchen
favorites = Favoriten
no-models = Keine Modelle
no-matches = Keine Treffer
thinking = Nachdenken
model-default = Wie das Modell
effort-minimal = Minimaler Aufwand
effort-low = Geringer Aufwand
effort-medium = Mittlerer Aufwand
effort-high = Hoher Aufwand
effort-xhigh = Sehr hoher Aufwand
effort-max = Höchster Aufwand
not-supported = Nicht unterstützt
tokens-short = { $amount } Token
tokens-used = { $used } Token Kontext sind belegt
tokens-used-of = { $used } von { $window } Token des Kontextfensters sind belegt
find = In diesem Chat suchen
find-count = { $current } von { $total }
copy-link = Link kopieren
copy-message = Als Markdown kopieren
select-all = Alles markieren
show-text = Text
show-tree = Baum
load-image = Bild laden
show-source = Quelltext
show-drawing = Zeichnung zeigen
alert-note = Hinweis
alert-tip = Tipp
alert-important = Wichtig
alert-warning = Warnung
alert-caution = Vorsicht
copy-plain = Als reinen Text kopieren
cut = Ausschneiden
paste = Einfügen
thoughts = Gedanken
thinking-now = Denkt nach …
loading-model = Das Modell wird geladen …

## What Waggle did about a request

wait = { $reason } – neuer Versuch in { $seconds } s (Versuch { $attempt }/{ $attempts })
wait-rate-limit = API-Limit
wait-overloaded = Anbieter überlastet
wait-connection = Verbindung verloren
notice-tools-disabled = Werkzeuge abgeschaltet: Sie passen nicht in das Kontextfenster dieses Modells, daher geht die Nachricht ohne sie hinaus. Erhöhe dafür das Kontextfenster unter „Anbieter & Modelle“.
notice-tools-unsupported = { $model } kann keine Werkzeuge aufrufen und antwortet ohne sie.
notice-tool-fallback = Ausweichen ohne Werkzeuge: Die Anfrage mit Werkzeugen brachte nichts und geht noch einmal ohne sie hinaus.
notice-retry-limited = Ausgabebudget fürs Nachdenken verbraucht. Neuer Versuch mit begrenztem Nachdenken.
notice-retry-without = Ausgabebudget fürs Nachdenken verbraucht. Neuer Versuch ohne Nachdenken.
notice-retry-hint = Ausgabebudget fürs Nachdenken verbraucht. Neuer Versuch mit der Bitte, sofort zu antworten.
notice-output-budget = Abgebrochen: Jeder Versuch hat das Ausgabebudget verbraucht, bevor eine Antwort begann.
notice-reasoning-dropped = Der Anbieter nimmt die früheren Gedanken nicht mehr an, daher bleiben sie ab hier weg.
notice-round-limit = { $rounds ->
    [one] Nach einer Runde von Werkzeugaufrufen angehalten.
   *[other] Nach { $rounds } Runden von Werkzeugaufrufen angehalten.
 }
end-stopped = Gestoppt.
end-interrupted = Diese Antwort ist abgebrochen.
end-output-limit = Das Ausgabelimit hat diese Antwort abgeschnitten. Unter „Parameter“ kannst du die maximalen Ausgabe-Token erhöhen.
end-refused = Das Modell oder sein Anbieter hat diese Antwort vorzeitig beendet.

## First run

welcome = Willkommen bei Waggle
welcome-hint = Wähle ein Modell für deine Gespräche. Weitere kannst du jederzeit hinzufügen.
setup-found = Auf diesem Computer gefunden
searching = Suche nach Modellservern …
search-again = Erneut suchen
nothing-found = Hier läuft kein Server von Ollama, llama.cpp, LM Studio, vLLM oder Jan.
key-in-variable = Schlüssel in { $variable }
model-count = { $count ->
    [one] Ein Modell
   *[other] { $count } Modelle
 }
use = Verwenden
setup-local = Ein Modell herunterladen und hier ausführen
offer-recommended = Empfohlen für den Arbeitsspeicher dieses Computers. Kann Werkzeuge nutzen.
offer-starter = Der Starter: winzig und schnell, zum Ausprobieren.
own-files = GGUF-Dateien, die du schon hast
repository-placeholder = Beliebiges Hugging-Face-Modell: Besitzer/Repository
download = Herunterladen
download-size = { $size } laden
download-server = llama.cpp herunterladen
download-starting = { $name } · Verbinden …
download-progress = { $name } · { $stage } · { $done } von { $total }
download-ready = Der Download ist einsatzbereit.
stage-downloading = Herunterladen
stage-verifying = Prüfen
stage-converting = Umwandeln
stage-unpacking = Entpacken
setup-remote = Mit einem Dienst oder Server verbinden
kind-compatible = OpenAI-kompatibel
address = Adresse
api-key = API-Schlüssel
connect = Verbinden
connecting = Verbinden …

## Settings

back-to-chat = Zurück zum Chat
local-models = Lokale Modelle
installed-models = Auf diesem Rechner
installed-size = { $size } auf dem Datenträger.
none-installed = Noch kein Modell. Suche unten nach einem.
get-models = Mehr von Hugging Face
search-hub = Name eines Modells oder owner/repo
downloads = Downloads: { $amount }
variant-usual = Empfohlen
variant-too-large = Größer als der Arbeitsspeicher dieses Rechners
model-needs = { $disk } · braucht mit einem Fenster von { $window } Tokens etwa { $memory } Arbeitsspeicher
fits-well = Passt in den Speicher
fits-barely = Lässt anderen Programmen wenig Speicher
fits-not = Zu groß für den Speicher. Ein kleineres Fenster braucht weniger.
load = Laden
unload = Entladen
loaded-on = Geladen auf { $device }
is-default = Für neue Chats gewählt
delete-model = Dateien löschen?
device-cpu = CPU
device-gpu = { $name }
runs-on = Modelle laufen auf { $device }, mit { $memory } Speicher.
server-missing = Es führt die Modelle aus, fehlt aber oder startet nicht.
get-gpu-build = GPU-Version holen
error-llama-in-use = Das Modell ist in Gebrauch. Warte auf seine Antwort oder stoppe sie.
reading-prompt = Der Prompt wird gelesen
tokens-per-second = { $count } Tokens/s
tokens-in-out = { $read } Tokens gelesen, { $written } geschrieben
took-seconds = { $amount } s
took-minutes = { $minutes } Min. { $seconds } s
dollars = { $amount } {"$"}
regenerate-with = Mit einem anderen Modell neu erzeugen
no-models-listed = Keine gelistet. Tippe einen Modellnamen.
provider-empty = { $name } hat keine Modelle
provider-empty-hint = Lade dort eines und suche erneut, oder hole ein Modell auf einem der Wege unten.
name-model = Modellnamen eintippen
notice-fewer-tools = Der Anbieter nimmt nur { $count } Werkzeuge an, daher bekommt das Modell die letzten nicht. Schalte ab, was du nicht brauchst.
notice-output-capped = Dein Guthaben reicht nur für eine kurze Antwort, daher ist diese auf { $tokens } Tokens begrenzt.
notice-simplified = Der Anbieter hat die Anfrage abgelehnt. Sie geht noch einmal hinaus, ohne frühere Bilder, Dateien und Gedanken.
error-request-too-large = Die Anfrage ist größer, als der Anbieter annimmt. Sende weniger oder kleinere Anhänge.
providers-and-models = Anbieter & Modelle
add-provider = Anbieter hinzufügen
started-by-waggle = von Waggle gestartet
default-model = Neue Chats verwenden { $model }.
no-default-model = Für neue Chats ist kein Modell gewählt. Öffne einen Anbieter, um eines zu wählen.
key-saved = Gespeichert
forget-key = Schlüssel vergessen
key-variable = Oder eine Variable, die ihn enthält
keys-in-keyring = Schlüssel liegen im Schlüsselbund des Systems.
keys-in-file = Es läuft kein Schlüsselbund, daher liegen Schlüssel in { $path }. Nur du kannst diese Datei lesen.
save-and-test = Speichern und testen
auto-start = Autostart
auto-start-hint = Waggle startet llama-server mit deinen GGUF-Dateien. „Aus“ verbindet mit einem Server, den du betreibst.
gguf-folders = GGUF-Ordner, zusätzlich zu den heruntergeladenen Modellen
folder-placeholder = Pfad eines Ordners
add-folder = Ordner hinzufügen …
server-program = Das Programm llama-server
context-window = Kontextfenster
context-window-hint = In Token, für alle Modelle dieses Anbieters.
models = Modelle
make-default = Für neue Chats verwenden
ability-vision = Sieht Bilder
ability-documents = Liest PDFs selbst
ability-tools = Ruft Werkzeuge auf
automatic-yes = Automatisch: ja
automatic-no = Automatisch: nein
output-limit = Ausgabelimit
number-range = Von { $least } bis { $most }
remove-provider = Diesen Anbieter entfernen
remove-provider-question = Auch sein Schlüssel wird vergessen. Chats und Modelldateien bleiben.
parameters = Parameter
max-output-tokens = Maximale Ausgabe-Token
max-output-tokens-hint = So lang darf eine Antwort samt Nachdenken höchstens sein.
temperature = Temperatur
temperature-hint = Höher ist abwechslungsreicher. Manche Modelle nehmen nur ihren Standardwert an.
max-tool-rounds = Maximale Werkzeugrunden
max-tool-rounds-hint = Nach so vielen in einer Antwort hält Waggle an. 0 heißt unbegrenzt.
appearance = Darstellung
theme = Farbschema
system = System
light = Hell
dark = Dunkel
zoom = Zoom
zoom-hint = Auch mit Strg und +, − oder 0.
language = Sprache
send-with = Senden mit
send-with-hint = Umschalt+Eingabe beginnt immer eine neue Zeile.
key-enter = Eingabe
key-ctrl-enter = Strg+Eingabe
data = Daten
data-places = Wo was liegt

## Import and export

import-title = Import
import-hint = Nimmt einen Export von ChatGPT oder Claude als Zip oder JSON, auch in mehreren Teilen, oder einen Chat, den Waggle als JSON exportiert hat. Was schon da ist, kommt nicht doppelt hinzu.
import = Chats importieren …
import-path = Pfad einer Datei, oder mit der Schaltfläche wählen
importing = Importieren
import-summary = Chats: { $new } neu, { $extended } ergänzt, { $known } schon vorhanden.
import-skipped = Übersprungen: { $chats } leere oder unlesbare Chats, { $parts } verborgene oder unbekannte Teile.
export-you = Du
export-assistant = Assistent
export-tool-call = Werkzeugaufruf
export-tool-result = Werkzeugergebnis
export-tool-error = Werkzeugfehler
export-attachment = Anhang

## The command line

cli-about = Ein KI-Chat für lokale und gehostete Modelle. Ohne Befehl öffnet sich das Fenster.
cli-open-chat = Das Fenster mit diesem Chat öffnen
cli-ask = Eine Nachricht senden und die Antwort ausgeben
cli-prompt = Die Nachricht, oder - für die Standardeingabe
cli-input-unread = Die Standardeingabe wurde nicht gesendet. Gib - als Nachricht an oder ergänze: --attach /dev/stdin
cli-go-on = In diesem Chat weitermachen statt in einem neuen
cli-json = Ein JSON-Objekt pro Zeile ausgeben
cli-chats = Die Chats auflisten
cli-import = Einen Export von ChatGPT, Claude oder Waggle importieren
cli-sign-in = Bei einem MCP-Server anmelden
cli-export = Einen Chat in eine .md-, .html- oder .json-Datei schreiben
cli-models = Die Modelle aller Anbieter auflisten oder eines herunterladen
cli-models-get = Ein Modell von Hugging Face herunterladen
cli-model-name = starter, Besitzer/Repository, oder llama-server für das Programm, das sie ausführt
cli-doctor = Die Einstellungen, die Chats und jeden Anbieter prüfen
cli-no-providers = Kein Anbieter ist eingerichtet. Öffne das Fenster oder führe aus: waggle models get starter
cli-ready = Bereit: { $name }
doctor-chats = Chats
doctor-chat-count = { $count } in { $path }
doctor-log = Protokoll
doctor-keys = Schlüssel
doctor-drawing = Grafik
doctor-gpu = auf der GPU
doctor-software = auf der CPU, da es keine GPU gibt
doctor-default = Modell für neue Chats
doctor-none = keines
doctor-folder = Freigegebener Ordner
doctor-not-needed = nicht gefunden, und nur für GGUF-Dateien nötig
cli-voice = Einen Sprachchat beginnen
cli-learn = Im Lernmodus, mit der Eingabe als Ziel
cli-transcribe = Ausgeben, was in einer WAV-Datei gesagt wird
cli-run = Einen Workflow ausführen
cli-workflow = Sein Name oder der Pfad einer TOML-Datei
cli-input = Die Eingabe des Laufs, oder - für die Standardeingabe
cli-completions = Das Vervollständigungsskript einer Shell ausgeben
cli-manpage = Die Handbuchseite ausgeben
cli-yes-always-no = (ja, immer, Nein)

## Errors

cannot-start = Waggle kann nicht starten
error-no-home = Dieses Konto hat keinen persönlichen Ordner. Setze WAGGLE_HOME auf einen Ordner für Waggles Dateien.
error-no-display = Es gibt keine Anzeige für ein Fenster. Im Terminal hilft: waggle ask "…"
error-empty-prompt = Die Nachricht ist leer.
error-no-answer = Die Anfrage endete ohne Antwort.
error-no-model = Kein Modell ist gewählt. Wähle eines im „+“-Menü des Fensters oder hole eines mit: waggle models get starter
error-unknown-provider = In den Einstellungen gibt es keinen Anbieter „{ $provider }“.
error-missing-key = { $provider } braucht einen API-Schlüssel. Trage ihn unter „Anbieter & Modelle“ ein.
error-missing-variable = Der API-Schlüssel von { $provider } soll in der Variablen { $variable } stehen, die nicht gesetzt ist.
error-keys = Der Schlüssel lässt sich nicht lesen oder speichern: { $reason }
error-stopped = Gestoppt.
error-panicked = Waggle ist auf einen eigenen Fehler gestoßen und hat diese Antwort beendet. Alles davor ist gespeichert, die Einzelheiten stehen im Protokoll.
error-empty = Der Anbieter hat keine Antwort geliefert (leere Ausgabe). Versuche es erneut oder wähle ein anderes Modell.
error-output-budget = Das Ausgabebudget ist verbraucht, ohne dass eine Antwort kam. Erhöhe unter „Parameter“ die maximalen Ausgabe-Token, wähle ein anderes Modell oder frage weniger auf einmal.
error-declined = Das Modell oder sein Anbieter hat die Antwort verweigert.
error-bad-address = „{ $url }“ ist keine Webadresse.
error-unreachable = { $url } ist nicht erreichbar. Läuft der Server, und stimmt die Adresse?
error-untrusted = Das Zertifikat von { $url } wird nicht akzeptiert. Es muss gültig sein, den Server als alternativen Namen nennen und vom System oder über SSL_CERT_FILE als vertrauenswürdig gelten.
error-redirected = Der Server leitet zu { $url } um. Weder Schlüssel noch Nachricht gingen dorthin. Wenn du der Adresse vertraust, trage sie beim Anbieter ein.
error-not-an-api = { $url } antwortet, aber nicht wie diese Art von Anbieter. Prüfe die Adresse.
error-unauthorized = Der Anbieter hat den API-Schlüssel nicht angenommen.
error-unknown-model = Der Anbieter hat dieses Modell nicht.
error-rate-limit = Das API-Limit ist erreicht. Warte etwas und versuche es dann erneut.
error-rate-limit-wait = Das API-Limit ist erreicht. Warte { $seconds } s und versuche es dann erneut.
error-overloaded = Der Anbieter ist überlastet oder gestört. Versuche es später erneut.
error-no-credit = Dieses Konto hat kein Guthaben oder Kontingent mehr.
error-overflow = Der Chat passt nicht in das Kontextfenster des Modells. Erhöhe das Kontextfenster, wähle ein Modell mit mehr Platz oder beginne einen neuen Chat.
error-media = Dieses Modell nimmt keine Bilder oder Dokumente an.
error-stalled = Der Anbieter sendet nicht mehr.
error-cut = Die Verbindung endete vor der Antwort.
error-rejected = Der Anbieter hat die Anfrage abgelehnt.
error-unknown-chat = Es gibt keinen Chat { $id }.
error-busy = Ein anderes Waggle antwortet gerade in diesem Chat. Versuche es erneut, wenn es fertig ist.
error-disk-full = Der Datenträger ist voll, daher lässt sich { $path } nicht schreiben. Schaffe Platz und versuche es erneut.
error-store-damaged = Der Chatspeicher in { $path } ist beschädigt. Waggle hat ihn unverändert gelassen. „waggle salvage“ rettet alles, was lesbar ist.
error-too-new = { $path } stammt von einem neueren Waggle. Aktualisiere Waggle, um es zu öffnen.
error-file = { $path } lässt sich nicht verwenden.
error-settings = { $path } hat einen Fehler in Zeile { $line }. Bis er behoben ist, wird keine Einstellung gespeichert.
error-settings-backslash = { $path } hat in Zeile { $line } einen Backslash zwischen doppelten Anführungszeichen. Schreibe einen solchen Pfad in einfache: 'C:\Notizen'
error-llama-missing = llama-server, das lokale Modelle ausführt, wurde nicht gefunden. Installiere llama.cpp oder führe aus: waggle models get llama-server
error-llama-no-release = llama.cpp hat kein Release für { $platform }. Baue es und lege llama-server in den PATH.
error-llama-unfit = Der offizielle Build von llama.cpp startet auf diesem System nicht. Installiere llama.cpp aus deiner Distribution oder von conda-forge, oder nimm Ollama. Das System meldet:
error-llama-no-runtime = llama.cpp braucht Microsofts Visual C++ Redistributable. Installiere es von https://aka.ms/vc14/vc_redist.x64.exe und versuche es erneut.
error-llama-unknown-model = Kein GGUF-Ordner enthält das Modell { $model }.
error-llama-load = llama-server konnte das Modell nicht laden. Sein Protokoll endet mit:
error-llama-crashed = llama-server ist abgestürzt. Sein Protokoll endet mit:
error-download-network = Der Download von { $host } ist fehlgeschlagen. Ein neuer Versuch macht dort weiter, wo dieser aufgehört hat.
error-download-refused = { $host } hat den Download mit Status { $status } abgelehnt.
error-download-corrupt = { $path } passt nicht zu seiner Prüfsumme und wurde verworfen.
error-hub-name = „{ $name }“ ist kein Modellname. Schreibe ihn als Besitzer/Repository.
error-hub-not-found = Hugging Face hat kein öffentliches Modell { $name }.
error-hub-gated = { $name } ist nicht frei zugänglich. Nimm die Bedingungen bei Hugging Face an und setze HF_TOKEN.
error-hub-no-model = { $name } hat kein Modell, das Waggle ausführen kann: keine Safetensors und kein GGUF außer Entwurfs- und Hilfsdateien.
error-hub-no-variant = { $name } gibt es nicht. Vorhanden sind: { $available }
error-hub-architecture = Waggle kann die Architektur { $name } nicht umwandeln. Suche nach einer GGUF-Fassung dieses Modells.
error-hub-tokenizer = Waggle kann den Tokenizer { $name } nicht umwandeln. Suche nach einer GGUF-Fassung dieses Modells.
error-hub-no-template = Dieses Modell hat keine Chatvorlage. Suche nach seiner Instruct-Fassung.
error-not-an-export = { $path } ist kein Export von ChatGPT, Claude oder Waggle.
error-manifest = { $path } enthält keine Chats, nur Links. Öffne die Datei, lade { $zips } in dem Browser herunter, in dem du bei Claude angemeldet bist, und importiere das. Jeder Link gilt nur einmal.
error-export-damaged = { $path } ist beschädigt oder unvollständig.
error-too-large = { $path } ist zu groß für den Import.
error-unknown-ending = { $path } muss auf .md, .html oder .json enden.
error-link = { $url } lässt sich nicht öffnen.
error-link-refused = Waggle öffnet nur Web- und Mail-Links und Dateien in den freigegebenen Ordnern. Dieser lautet { $url }
error-not-shared = In den freigegebenen Ordnern gibt es keine Datei { $name }.
error-image = Das Bild lässt sich nicht laden.
error-image-address = Nur Bilder unter http- und https-Adressen werden geladen.
error-image-too-large = Das Bild ist zu groß.

## Tools and files

status-running = läuft
status-ok = OK
status-error = Fehler
recap-calls = { $count ->
    [one] Ein Werkzeugaufruf
   *[other] { $count } Werkzeugaufrufe
 }
recap-failed = { $count } fehlgeschlagen
recap-files = { $count ->
    [one] Eine Datei geändert
   *[other] { $count } Dateien geändert
    }
recap-more-files = { $count ->
    [one] Eine weitere Datei
   *[other] { $count } weitere Dateien
    }
deed-read = { $count ->
    [one] eine Datei gelesen
   *[other] { $count } Dateien gelesen
    }
deed-searched = { $count ->
    [one] einmal gesucht
   *[other] { $count }-mal gesucht
    }
deed-changed = { $count ->
    [one] eine Datei geändert
   *[other] { $count } Dateien geändert
    }
deed-ran = { $count ->
    [one] einen Befehl ausgeführt
   *[other] { $count } Befehle ausgeführt
    }
deed-browsed = { $count ->
    [one] einmal das Web genutzt
   *[other] { $count }-mal das Web genutzt
    }
deed-calculated = { $count ->
    [one] einmal gerechnet
   *[other] { $count }-mal gerechnet
    }
deed-charted = { $count ->
    [one] ein Diagramm gezeichnet
   *[other] { $count } Diagramme gezeichnet
    }
deed-planned = geplant
diff-new = neue Datei
diff-deleted = gelöscht
diff-line = Zeile { $line }
diff-lines = Zeilen { $first }–{ $last }
diff-binary = Keine Zeilen zum Vergleichen: Die Datei ist binär, sehr groß oder eine von sehr vielen.
diff-more = Nicht gezeigt: { $removed } weitere entfernte und { $added } weitere neue Zeilen.
undo-all = Alles rückgängig
undone = Rückgängig gemacht
undo-left-behind = Die späteren Nachrichten haben diese Dateien geändert. Auch das rückgängig machen?
keep = Behalten
files-restored = Die Änderungen sind zurückgenommen.
files-redone = Die Änderungen sind wieder da.
notice-undone = Du hast die Änderungen an { $names } rückgängig gemacht.
notice-tool-failures = { $tool } ist { $count }-mal in Folge fehlgeschlagen. Das Modell wird gebeten, anders vorzugehen.
notice-open-tasks = { $count ->
    [one] Das Modell wurde an seine offene Aufgabe erinnert.
   *[other] Das Modell wurde an { $count } offene Aufgaben erinnert.
 }
question-count = Frage { $current } von { $total }
pick-several = Du kannst mehrere wählen.
own-answer = Deine eigene Antwort
recommended = Empfohlen
back = Zurück
next = Nächste
allow = Erlauben
always-allow = Immer erlauben
reject = Ablehnen
confirm-delete = { $count ->
    [one] Darf das Modell dies löschen?
   *[other] Darf das Modell diese { $count } löschen?
 }
confirm-unconfined = Dieser Computer hat keine Sandbox. Darf dieser Befehl mit all deinen Rechten laufen?
confirm-network = Darf dieser Befehl das Netzwerk nutzen?
confirm-screenshot = Darf das Modell in diesem Chat deinen Bildschirm sehen?
tasks = Aufgaben
task-open = Offen
task-in-progress = In Arbeit
task-done = Erledigt
task-discarded = Verworfen
tools-and-security = Werkzeuge & Sicherheit
shared-folders = Freigegebene Ordner
shared-folders-hint = Ein Modell erreicht diese und sonst nichts. Ohne sie hat es weder Dateiwerkzeuge noch Terminal.
writable = Beschreibbar
read-only = Nur lesen
terminal-sandbox = Terminal-Sandbox
terminal-sandbox-hint = Befehle schreiben nur in freigegebene Ordner, sehen weder deine übrigen Dateien noch Schlüssel und müssen um Netzwerk bitten.
sandbox-on = Sandbox an
full-access = Vollzugriff
full-access-warning = Befehle laufen mit all deinen Rechten und ohne Rückfrage.
sandbox-found = { $name } funktioniert auf diesem Computer.
sandbox-missing = Auf diesem Computer funktioniert keine Sandbox, daher wirst du vor jedem Befehl gefragt.
script-seconds = Sekunden, die ein Befehl dauern darf
can-delete = Darf selbst Dateien löschen
can-delete-hint = Sonst wirst du vorher gefragt, auch bei rm.
can-capture = Darf selbst Bildschirmfotos machen
can-capture-hint = Sonst wirst du vor dem ersten in einem Chat gefragt.
todo-reminder = Aufgaben-Erinnerung
todo-reminder-hint = Zwischen Werkzeugaufrufen wird das Modell erinnert, seine Aufgaben abzuhaken.
tool-selection = Werkzeugauswahl je Modell
tool-selection-hint = Weniger Werkzeuge lassen mehr von einem kleinen Kontextfenster. Die für Dateien, Bildschirm und Dokumente gibt es nur, wo sie arbeiten können.
tool-selection-pointer = Die Werkzeugauswahl je Modell steht bei jedem Modell unter „Anbieter & Modelle“.
failure-reminder = Erinnerung bei Werkzeugfehlern
failure-reminder-hint = Nach so vielen Fehlschlägen eines Werkzeugs in Folge wird das Modell gebeten, anders vorzugehen. 0 heißt nie.
global-default = Standard (global)
working-folder = Arbeitsordner
first-folder = Der erste freigegebene
none-shared = Keiner frei
not-saved-yet = Noch nicht gespeichert
export-change = Geänderte Datei
cli-yes-no = [j/N]
cli-pick-one = Eine Nummer oder deine eigene Antwort:
cli-pick-several = Nummern oder deine eigene Antwort:
error-no-folder = { $path } ist nicht der vollständige Pfad eines Ordners.
error-not-undone = { $path } lässt sich nicht wiederherstellen.
your-answers = Deine Antworten
status-interrupted = unterbrochen
command-interrupted = Waggle wurde beendet, während dieser Befehl lief. Vielleicht hat er nur einen Teil seiner Arbeit getan.
change-interrupted = Waggle wurde während dieser Änderung beendet. Vielleicht wurde sie nicht ausgeführt.

## Pictures and documents

images = Bilder
documents = Dokumente
image = Bild
chart = Diagramm
drawing = Zeichnung
diagram = Schaubild
pasted = eingefügt
preview = Vorschau
preview-empty = Hier werden Code, Zeichnungen, Schaubilder und Diagramme dieses Chats gesammelt.
toggle-panel = Vorschau und Aufgaben
chart-edit = Bearbeiten
chart-data = Daten
chart-done = Fertig
chart-title = Titel
chart-subtitle = Untertitel
chart-x-title = Titel der Beschriftungen
chart-y-title = Titel der Werte
chart-caption = Quellenangabe
chart-type = Art
chart-bars = Balken
chart-line = Linie
chart-area = Fläche
chart-dots = Punkte
chart-pie = Kreis
chart-donut = Ring
chart-heat-map = Heatmap
chart-size = Größe
chart-small = Klein
chart-medium = Mittel
chart-large = Groß
chart-shape = Format
chart-free = Frei
chart-rows = Gezeichnete Zeilen: { $count }
chart-rows-cut = Hier steht nur ein Teil. Als CSV gespeichert ist alles enthalten.
skipped-because = Ausgelassen: { $count } { $why }.
skipped-first-row = Zuerst Zeile { $row }.
skipped-first-cell = Zuerst Zeile { $row }, „{ $cell }“.
skipped-total = als Summe anderer Zeilen
skipped-too-long = mit mehr Zellen als die Kopfzeile
skipped-header = als Wiederholung der Kopfzeile
skipped-footnote = mit Anmerkungen unter der Tabelle
skipped-other-table = aus einer anderen Tabelle weiter unten
skipped-empty = ohne Wert in „{ $column }“
skipped-not-number = ohne Zahl in „{ $column }“
skipped-not-date = ohne Datum in „{ $column }“
skipped-filtered = durch den Filter
skipped-not-top = nicht unter den größten
skipped-not-positive = mit 0 oder weniger, was eine logarithmische Achse nicht zeigen kann
save-png = PNG speichern
save-as = Speichern unter …
picture-copied = Das Bild liegt in der Zwischenablage.
detail-pdf = { $pages ->
    [one] PDF, eine Seite
   *[other] PDF, { $pages } Seiten
 }
detail-scan = { $pages ->
    [one] Scan, eine Seite
   *[other] Scan, { $pages } Seiten
}
detail-text = { $pages ->
    [one] Text
   *[other] Text, { $pages } Seiten
 }
remove-to-send = Entferne es, um die Nachricht zu senden.
notice-images-left-out = Dieses Modell kann keine Bilder sehen und bekommt die Nachricht ohne sie.
notice-document-cut = { $name } ist zu lang für das Kontextfenster: Das Modell bekommt { $shown } von { $pages } Seiten. Mit Werkzeugen kann es den Rest durchsuchen und lesen.
notice-no-text = { $name } enthält keinen Text, nur Bilder, und die kann dieses Modell nicht sehen.
notice-nothing-to-read = { $name } enthält keinen Text. Wenn Bilder darin sind, hänge diese an oder speichere es als PDF.
notice-scans = { $name } enthält keinen Text, daher bekommt das Modell Seiten als Bilder: { $shown } von { $pages }.
cli-attach = Ein Bild oder Dokument mitsenden
cli-images = Diagramme und Bildschirmfotos hier als art-N.png speichern
error-attachment = { $name } lässt sich nicht anhängen. { $reason }
error-no-vision = Dieses Modell kann keine Bilder sehen. Entferne sie oder wähle ein Modell, das es kann.
error-password = Es ist durch ein Passwort oder DRM geschützt.
error-document-damaged = Es ist beschädigt.
error-document-timeout = Das Lesen hat zu lange gedauert.
error-format = Waggle kann { $format }-Dateien nicht lesen. Speichere sie als PDF, Word, JPEG oder Text.
error-not-exported = Der Export enthielt diese Datei nicht.
detail-pages = { $pages } Seiten
detail-slides = { $pages ->
    [one] Eine Folie
   *[other] { $pages } Folien
}
detail-document = Dokument
error-reading-interrupted = Das Lesen wurde unterbrochen. Verlinke die Datei noch einmal.
error-document-too-large = Es ist zu groß. Ein Dokument darf 200 MB, 10.000 Seiten und 32 MB Text haben.
error-not-text = Es ist weder Bild noch Dokument oder Text.
error-no-pdfium = libpdfium, das PDFs liest, ist nicht neben Waggle installiert.
error-picture-missing = Dieses Bild ist nicht mit dem Chat gespeichert.
error-drawing = Das lässt sich nicht zeichnen.
error-drawing-too-complex = Das ist zu aufwendig zum Zeichnen.
error-clipboard = Die Zwischenablage hat das Bild nicht angenommen.
error-ending = { $path } muss eine dieser Endungen haben: { $endings }
notice-document-begun = { $name } ist zu lang für das Kontextfenster: Das Modell bekommt nur den Anfang. Mit Werkzeugen kann es den Rest durchsuchen und lesen.
notice-unreadable = { $name } lässt sich nicht lesen, daher bekommt das Modell die Datei nicht.
unreadable = Nicht lesbar
linked = Verknüpfte Datei

## Compression, search and Rewind

compress-now = Jetzt komprimieren
compressing = Ältere Nachrichten werden komprimiert …
compressed = { $count ->
    [one] Die erste Nachricht ist zu einem Bericht komprimiert
   *[other] Die ersten { $count } Nachrichten sind zu einem Bericht komprimiert
 }
changed-files = Geänderte Dateien
export-report = Bericht über die älteren Nachrichten
notice-report-lacks = Nicht komprimiert: Im Bericht des Modells fehlen diese Abschnitte: { $sections }.
notice-report-empty = Nicht komprimiert: Der Bericht des Modells ist leer.
notice-report-cut-short = Nicht komprimiert: Der Bericht des Modells bricht vor seinem Ende ab.
notice-report-refused = Nicht komprimiert: Der Anbieter hat keinen Bericht geschrieben. { $reason }
notice-trimmed = Der Chat passt nicht mehr, daher bekommt das Modell die ältesten Nachrichten nicht mehr. Sie bleiben hier und lassen sich durchsuchen.
notice-pruned = Ältere Werkzeugergebnisse haben den Kontext verlassen. Das Modell kann sie erneut lesen.
notice-media-dropped = Um Platz zu schaffen, bleiben die Bilder und Dokumente früherer Nachrichten ab hier weg.
prune = Alte Werkzeugergebnisse kürzen
prune-hint = Vor einer Komprimierung, wenn das mehr als 20.000 Token freigibt. Das Modell kann sie erneut lesen.
search-chats = Suchen
search-placeholder = Alle Chats mit Wörtern oder einer Frage durchsuchen
return = Zurück hierher
restore-later = Spätere Nachrichten zurückholen
delete-version = Diese Version und alles, was ihr folgt, endgültig löschen?
cli-search = Die Chats mit Wörtern oder einer Frage durchsuchen
cli-search-chat = Nur diesen Chat durchsuchen
error-nothing-to-compress = Es gibt noch nichts zu komprimieren.
is-compressed = Komprimiert

## Speech

speech = Sprache & Stimme
speech-input = Spracheingabe
speech-hint = Diktat und Sprachchat. Beides läuft auf diesem Computer, und kein Ton wird gespeichert.
speech-models = Sprache
speech-ready = Bereit. Die beiden Knöpfe stehen neben „+“.
microphone = Mikrofon
speech-language-hint = Eine feste Sprache wird schneller erkannt.
speech-model = Whisper-Modell
speech-model-hint = Größere hören besser und brauchen länger.
own-speech-model = Oder besitzer/repo auf Hugging Face oder eine ggml-Datei
patience = Geduld
patience-hint = Wie lang eine Pause sein darf, bevor deine Worte gesendet werden.
patience-short = Kurz
patience-normal = Normal
patience-long = Lang
speak-answers = Gesprochene Antworten
speak-answers-hint = Im Sprachchat. Sprich, um zu unterbrechen.
voice = Stimme
voice-hint = Wörter in einer anderen Sprache bekommen eine Stimme dieser Sprache. Sie wird angeboten, sobald sie gebraucht wird.
speed = Tempo
speed-hint = Im Sprachchat geht auch „langsamer“ oder „schneller“.
read-aloud = Vorlesen
lacks-voice = Für { $language } gibt es eine bessere Stimme.
not-now = Jetzt nicht
getting-voice = Die Stimme für { $language } wird geladen…
heard-until = Gehört bis „… { $words }“
heard-nothing = Vor dem Vorlesen unterbrochen
did-you-know = Hast du es gewusst: ja oder nein?
dictate = Diktieren
voice-chat = Sprachchat
stop-listening = Nicht mehr zuhören
voice-starting = Mikrofon wird geöffnet…
voice-listening = Höre zu
voice-hearing = Höre dich
voice-thinking = Denke nach
voice-speaking = Spreche
voice-transcribing = Schreibe mit…
error-no-microphone = Es wurde kein Mikrofon gefunden. Schließe eines an oder wähle unter Einstellungen → Sprache & Stimme ein anderes.
error-microphone-lost = Das Mikrofon sendet nicht mehr. Was gehört wurde, steht im Eingabefeld.
error-microphone = Das Mikrofon lässt sich nicht verwenden.
error-speaking = Antworten lassen sich nicht sprechen und werden nur angezeigt.
error-no-speech-model = Das Sprachmodell ist nicht heruntergeladen. Einstellungen → Sprache & Stimme holt es.
error-old-processor = Die Spracherkennung braucht einen Prozessor mit AVX2.
error-speech-name = „{ $name }“ ist weder Sprachmodell noch Sprache noch Stimme.
error-no-espeak = Gesprochene Antworten brauchen das Programm espeak-ng. Bis es installiert ist, werden sie nur angezeigt.
voice-needs-click = Das braucht einen Klick oder eine Taste
language-name = { $code ->
    [am] Amharisch
    [ar] Arabisch
    [as] Assamesisch
    [az] Aserbaidschanisch
    [ba] Baschkirisch
    [be] Belarussisch
    [bg] Bulgarisch
    [bn] Bengalisch
    [bo] Tibetisch
    [br] Bretonisch
    [bs] Bosnisch
    [ca] Katalanisch
    [cs] Tschechisch
    [cy] Walisisch
    [da] Dänisch
    [de] Deutsch
    [el] Griechisch
    [en] Englisch
    [es] Spanisch
    [et] Estnisch
    [eu] Baskisch
    [fa] Persisch
    [fi] Finnisch
    [fo] Färöisch
    [fr] Französisch
    [gl] Galicisch
    [haw] Hawaiisch
    [he] Hebräisch
    [hr] Kroatisch
    [ht] Haitianisch
    [hu] Ungarisch
    [hy] Armenisch
    [id] Indonesisch
    [is] Isländisch
    [it] Italienisch
    [ja] Japanisch
    [jw] Javanisch
    [ka] Georgisch
    [kk] Kasachisch
    [ko] Koreanisch
    [la] Latein
    [lb] Luxemburgisch
    [lo] Laotisch
    [lt] Litauisch
    [lv] Lettisch
    [mg] Madagassisch
    [mk] Mazedonisch
    [mn] Mongolisch
    [ms] Malaiisch
    [mt] Maltesisch
    [my] Birmanisch
    [ne] Nepalesisch
    [nl] Niederländisch
    [no] Norwegisch
    [oc] Okzitanisch
    [pa] Panjabi
    [pl] Polnisch
    [ps] Paschtu
    [pt] Portugiesisch
    [ro] Rumänisch
    [ru] Russisch
    [si] Singhalesisch
    [sk] Slowakisch
    [sl] Slowenisch
    [sq] Albanisch
    [sr] Serbisch
    [su] Sundanesisch
    [sv] Schwedisch
    [sw] Suaheli
    [tg] Tadschikisch
    [tk] Turkmenisch
    [tr] Türkisch
    [tt] Tatarisch
    [uk] Ukrainisch
    [uz] Usbekisch
    [vi] Vietnamesisch
    [yi] Jiddisch
    [yue] Kantonesisch
    [zh] Chinesisch
   *[other] { $name }
 }

## The plan and learning

long-term-plan = Langzeitplan
plan-entry = Titel
add-entry = Eintrag hinzufügen
add-subtask = Unteraufgabe hinzufügen
move-up = Nach oben
move-down = Nach unten
error-plan-changed = Der Plan hat sich geändert, und dieser Eintrag ist nicht mehr da.
error-plan-limit = Ein Plan hat höchstens 200 Einträge mit höchstens 200 Zeichen.
learning = Lernen
learning-hint = Ein Tutor, der mit dir plant und festhält, was du wirklich kannst.
new-goal = Neues Ziel
subject = Was möchtest du lernen?
subject-placeholder = Lineare Funktionen lernen
level = Dein Stand (optional)
level-placeholder = 8. Klasse oder „eingerostet“
target-date = Zieldatum (optional)
date-placeholder = TT.MM.JJJJ
documents-to-learn = Dokumente zum Lernen
start-learning = Lernen beginnen
error-target-date = Das Zieldatum muss heute oder später sein, geschrieben als TT.MM.JJJJ.
days-to-learn = Tage zum Lernen
weekday = { $day ->
    [1] Mo
    [2] Di
    [3] Mi
    [4] Do
    [5] Fr
    [6] Sa
    *[7] So
    }
new-per-day = Neue Karten am Tag
error-new-per-day = Die Zahl neuer Karten am Tag muss eine ganze Zahl sein, etwa 20.
edit-goal = Ziel bearbeiten
exercise = Übung
placement = Einstufungsfrage
card = Karte
exercise-refused = Ein Schritt des Tutors wurde abgelehnt, und er weiß, warum.
answer-or-ask = Deine Antwort oder eine Frage
answer-label = Antwort:
hint = Tipp
hint-count = Tipp { $current } von { $total }
solution = Lösung
skip = Überspringen
skipped = Übersprungen.
graded-right = Das ist richtig.
graded-wrong = Nicht ganz.
graded-by-app = { $verdict } Von Waggle geprüft.
graded-by-tutor = { $verdict } Vom Tutor beurteilt.
slip-accent = Fast. Sieh dir Akzente und Umlaute noch einmal an.
slip-typo = Fast. Ein Buchstabe stimmt nicht.
key-corrected = Der Tutor hat die Musterlösung korrigiert.
key-corrected-solved = Du hattest recht. Der Tutor hat die Musterlösung korrigiert.
correct-key = Musterlösung korrigieren
form-other = Der Wert stimmt. Gib ihn jetzt so an, wie die Aufgabe es verlangt.
form-number = Der Wert stimmt. Rechne ihn jetzt aus.
form-reduced = Der Wert stimmt. Kürze jetzt vollständig.
form-decimal = Der Wert stimmt. Gib ihn jetzt als Dezimalzahl an.
form-expanded = Der Wert stimmt. Multipliziere jetzt aus und fasse zusammen.
form-factored = Der Wert stimmt. Faktorisiere jetzt vollständig.
overrule = Letzte Bewertung ändern
count-as-right = Als richtig werten
count-as-wrong = Als falsch werten
counted-as-right = Du hast diese Antwort als richtig gewertet.
counted-as-wrong = Du hast diese Antwort als falsch gewertet.
notice-tutor-without-tools = Dieses Modell hat hier keine Werkzeuge. Es kann unterrichten, aber ohne Plan, Übungskarten, Lernstand und Wiederholungen.
mastery-new = Neu
mastery-practising = In Übung
mastery-mastered = Gemeistert
mastery-fading = Verblasst
reason-not-begun = Noch nicht geübt.
reason-placed = Bei der Einstufung gewusst. Eine weitere neue Übung bestätigt es.
reason-unproved = Begonnen am { $date } – es fehlt eine neue Übung an einem späteren Tag.
reason-lapsed = Fehler oder Hilfe am { $date } – es fehlt eine neue Übung an einem späteren Tag.
reason-luck = Richtig, aber die Wahl kann Glück gewesen sein. Es fehlt eine weitere Übung.
reason-proved = Am { $date } wurde eine neue Übung ohne Hilfe gelöst.
reason-learning = { $known } von { $total } Karten waren zweimal hintereinander richtig. Nötig sind vier Fünftel.
reason-known = { $known } von { $total } Karten waren zweimal hintereinander richtig.
reason-fading = Die Chance, es noch zu wissen, ist auf { $percent } % gesunken. Wiederholen hilft.
begin-today = Heute beginnen
begin-on = Beginn am { $date }
check-today = Heute prüfen
check-on = Prüfen am { $date }
next-step = { $step }: „{ $topic }“
last-practised = Zuletzt geübt: „{ $topic }“
go-on-with = Machen wir mit „{ $topic }“ weiter.
today = Heute
mastered-count = { $count } von { $total } gemeistert
no-plan-yet = Noch kein Plan
welcome-back = Willkommen zurück nach { $days } Tagen
lets-go-on = Machen wir weiter.
due-today = Heute fällig
cards-due = { $count ->
    [0] Keine Karte ist fällig
    [one] 1 Karte ist fällig
    *[other] { $count } Karten sind fällig
    }
next-review = Die nächste Wiederholung ist am { $date }.
turn-over = Umdrehen
rate-placeholder = Wie gut wusstest du es? Tippe 1 bis 4
rating-again = Nochmal
rating-hard = Schwer
rating-good = Gut
rating-easy = Leicht
reviews-done = Alle Wiederholungen sind geschafft
review = Wiederholen
your-answer = Deine Antwort
enter-for-next = Eingabe zeigt die nächste Karte
check = Prüfen
review-keys = { $alt }H Tipp · { $alt }S Lösung · { $alt }N überspringen · { $alt }O Bewertung ändern · { $alt }E bearbeiten · Esc verlassen
review-done = Für heute ist alles geschafft
review-result = { $count } von { $total } ohne Hilfe richtig
progress = Fortschritt
target-on = Ziel: { $date }
outlook-unknown = Nach drei Übungstagen siehst du, wann du fertig sein kannst.
outlook-reached = Du hast den ganzen Plan gemeistert.
outlook-finish = In diesem Tempo bist du am { $finish } fertig.
outlook-in-reach = Das Ziel ist erreichbar: In diesem Tempo bist du am { $finish } fertig.
outlook-behind = Das Ziel ist in diesem Tempo nicht erreichbar: Es führt zum { $finish }.
chart-answers = Antworten je Eintrag
chart-unaided = Ohne Hilfe richtig
chart-aided = Falsch oder mit Hilfe
chart-load = Wiederholungen in den nächsten zwei Wochen
cards = Karten
export-anki = Für Anki exportieren
suspend = Aussetzen
suspended = Ausgesetzt
resume-card = Wieder abfragen
question = Frage
right-answer = Richtige Antwort
error-card = Eine Karte braucht eine Frage und eine Antwort.
edit-card = Karte bearbeiten
regrade-hint = Korrigierst du nur die Antwort, werden deine früheren Antworten neu bewertet.
no-entry = Ohne Eintrag
find-card = Karte suchen
cards-shown = { $first }–{ $last } von { $total }
add-cards = Karten hinzufügen
add-these-cards = Hinzufügen
add-cards-hint = Eine Karte je Zeile: zwei Seiten, getrennt durch Strich, Tabulator, Komma oder Semikolon, oder ein Satz mit {"{{"}Lücken{"}}"}.
add-cards-placeholder = el perro - der Hund
both-ways = In beide Richtungen fragen
front-language = Sprache der Vorderseite
back-language = Sprache der Rückseite
error-card-line = Zeile { $line } hat weder zwei kurze Seiten wie die anderen noch eine Lücke.
error-many-cards = Höchstens { $count } Zeilen lassen sich auf einmal hinzufügen.
cards-added = Neue Karten: { $count }{ $known ->
    [0] {""}
    *[other] {"."} Schon vorhanden: { $known }
    }
goal-deleted = { $count ->
    [one] „{ $title }“ gelöscht, samt Karte und Fortschritt
    *[other] „{ $title }“ gelöscht, samt { $count } Karten und Fortschritt
    }

## Rules, skills and MCP servers

rules-and-skills = Regeln & Skills
rules = Regeln
rules-hint = Feste Anweisungen, die das Modell mit jeder Nachricht bekommt.
rules-global = Für alle Chats
rules-chat = Nur für den offenen Chat
rules-placeholder = Zum Beispiel: Antworte kurz.
skills = Skills
skills-hint = Das Modell lädt einen eingeschalteten Skill, wenn seine Beschreibung passt. Im „+“-Menü gilt einer für einen ganzen Chat. Auch die in .agents/skills deines Benutzerordners und freigegebener Ordner werden gefunden.
no-skills-yet = Noch keine
skill-name = Name eines neuen Skills
create-skill = Anlegen
skill-in-home = Benutzerordner
skill-in-shared = Freigegebener Ordner
file-tools = Datei- und Shell-Werkzeuge
default-on = Standard (an)
default-off = Standard (aus)
error-skill-front-matter = SKILL.md beginnt nicht mit einem Kopf zwischen zwei Zeilen aus ---.
error-skill-description = Im Kopf von SKILL.md fehlt „description“.
error-skill-name = Ein Name hat bis zu 64 Kleinbuchstaben und Ziffern, mit einzelnen Bindestrichen dazwischen.
error-skill-taken = Ein anderer Skill hat diesen Namen.
error-skill-outside = Eine Verknüpfung führt aus dem Ordner des Skills heraus.
error-skill-not-text = SKILL.md ist keine Textdatei.
mcp-servers = MCP-Server
add-servers = Server hinzufügen
add-servers-hint = Füge das JSON ein, das du in anderen Apps verwendest. Ein Server ist ein Programm, das mit deinen Rechten und außerhalb der Sandbox läuft.
import-file = Datei importieren…
server-stopped = Startet, wenn er gebraucht wird
server-starting = Startet…
server-running = { $count ->
    [one] Läuft, mit 1 Werkzeug
    *[other] Läuft, mit { $count } Werkzeugen
    }
always-allowed = Immer erlaubt
forget-permissions = Erlaubnisse vergessen
confirm-remote = Darf das Modell { $tool } von { $server } verwenden?
allow-once = Einmal erlauben
error-mcp-syntax = Das JSON hat einen Fehler in Zeile { $line }.
error-mcp-no-servers = Das JSON nennt keinen Server mit Befehl oder URL.
error-mcp-entry = Sein „{ $key }“ fehlt, ist falsch oder wird nicht unterstützt.
error-mcp-off = Der Server ist aus.
error-mcp-program = Das Programm { $program } wurde nicht gefunden.
error-mcp-unauthorized = Der Server verlangt eine Anmeldung oder nimmt die Zugangsdaten nicht an.
error-mcp-input = Der Server braucht von dir: { $what }
error-mcp-no-folder = Der Eintrag nennt einen Arbeitsordner. Gib unter „Werkzeuge & Sicherheit“ einen frei.
error-sign-in = Die Anmeldung ist fehlgeschlagen.
error-keyring = Der Schlüsselbund ist nicht nutzbar.
sign-in = Anmelden
sign-out = Anmeldung vergessen
sign-in-waiting = Mach im Browser weiter.
sign-in-farewell = Du kannst diese Seite schließen und zu Waggle zurückkehren.
error-mcp-ended = Der Server wurde unerwartet beendet. Sein Protokoll steht unter „Details“.
error-mcp-timeout = Der Server hat nicht rechtzeitig geantwortet.
error-mcp-unreachable = Der Server ist nicht erreichbar.
error-mcp-answer = Der Server hat mit einem Fehler geantwortet.
notice-server-failed = Der MCP-Server { $name } ist ausgefallen, daher fehlen seine Werkzeuge. Einstellungen → MCP-Server nennt den Grund.
notice-server-sign-in = Der MCP-Server { $name } verlangt eine Anmeldung, daher fehlen seine Werkzeuge. Nutze Einstellungen → MCP-Server oder: waggle sign-in { $name }
delete-skill = Diesen Skill mit allen Dateien endgültig löschen?

## Workflows

workflows = Workflows
workflows-hint = Gespeicherte Schritte für das Modell. Die voneinander unabhängigen laufen nebeneinander.
new-workflow = Neuer Workflow
workflow-name = Name des Workflows
discard-changes = Änderungen verwerfen
delete-workflow = Die Datei dieses Workflows löschen? Seine Läufe bleiben.
step-count = { $count ->
    [one] 1 Schritt
    *[other] { $count } Schritte
    }
step-number = Schritt { $number }
step-name = Schrittname
step-after = Bekommt die Ausgabe von
add-step = Schritt hinzufügen
remove-step = Diesen Schritt entfernen
prompt = Anweisung
prompt-placeholder = Was soll das Modell tun?
prompt-hint = { $input } steht für die Eingabe des Laufs und { $step } für die Ausgabe dieses Schritts.
the-default-model = Standardmodell
single-tools = Einzelne Werkzeuge
run = Ausführen
run-input = Eingabe für diesen Lauf
runs = Läufe
rerun = Unerledigtes wiederholen
delete-run = Diesen Lauf mit seinen Verläufen löschen
step-waiting = Wartet
step-running = Läuft
step-asking = Fragt dich
step-failed = Fehlgeschlagen
step-stopped = Gestoppt
step-not-begun = Dieser Schritt hat nicht begonnen.
error-round-limit = Die Grenze der Werkzeugrunden ist erreicht.
error-workflow-size = Ein Workflow hat 1 bis { $most } Schritte.
error-step-name = „{ $name }“ kann keinen Schritt benennen: Der Name ist leer, reserviert oder vergeben.
error-step-prompt = „{ $step }“ hat keine Anweisung.
error-step-model = „{ $step }“ braucht Anbieter und Modell oder keines von beiden.
error-step-unknown = „{ $step }“ kommt nach „{ $unknown }“, aber diesen Schritt gibt es nicht.
error-cycle = Schritte können nicht im Kreis aufeinander warten: { $steps }.
error-unknown-workflow = Es gibt keinen Workflow „{ $name }“.
error-workflow-name = Der Workflow braucht einen freien Namen aus Buchstaben, Ziffern, Leerzeichen und Bindestrichen. „{ $name }“ ist keiner.
example-proofread = Prüft Sprache und Argumente eines Textes nebeneinander und schreibt ihn dann neu.
example-decision = Spricht nebeneinander für und gegen eine Entscheidung und urteilt dann.

## Shortcuts

shortcuts = Tastenkürzel
key-ctrl = Strg
anywhere = Überall
in-a-chat = Im Chat
next-chat = Nächster Chat
next-control = Nächster Knopf oder nächstes Feld
return-last = Zurück zur letzten Nachricht
regenerate = Antwort neu erzeugen
undo-last = Letzte Dateiänderungen zurücknehmen
pick-option = Option wählen, erlauben oder ablehnen
other-version = Andere Version zeigen
toggle-folds = Letzte Gedanken und Diffs öffnen
copy-answer = Letzte Antwort kopieren
save-last-picture = Letztes Bild als PNG speichern
list-links = Link der letzten Antwort öffnen
no-links = Die letzte Antwort enthält keine Links.

## Undo

redo = Wiederholen
redo-last = Zurückgenommenes wiederholen
undo-question = Diese Änderungen zurücknehmen?
redo-question = Diese Änderungen wiederholen?
undo-may-be-yours = Auch eine Datei, die du selbst gespeichert hast, während ein Befehl lief, steht in dieser Liste. Lass sie aus.
undo-files = { $count ->
    [one] 1 Datei zurücksetzen
   *[other] { $count } Dateien zurücksetzen
 }
redo-files = { $count ->
    [one] Für 1 Datei wiederholen
   *[other] Für { $count } Dateien wiederholen
 }
page-of = Seite { $current } von { $total }
effect-restore = wird zurückgesetzt
effect-history = der Git-Verlauf wird zurückgesetzt
effect-recreate = kommt zurück
effect-remove = wird entfernt
caveat-changed = seitdem geändert
caveat-changed-stays = bleibt: seitdem geändert
caveat-only-copy = bleibt: vielleicht die einzige Kopie einer Datei
caveat-no-room = bleibt: nicht lesbar, oder kein Platz für eine Kopie
caveat-no-copy = bleibt: keine frühere Fassung vorhanden
caveat-not-shared = bleibt: Ordner nicht zum Schreiben freigegeben
files-left = { $count ->
    [one] Erledigt. Eine Datei blieb, wie sie ist.
   *[other] Erledigt. { $count } Dateien blieben, wie sie sind.
 }
files-reversed = Geändert: { $done }. Unverändert gelassen: { $left }.
nothing-to-undo = Die letzte Antwort hat keine Änderungen an Dateien hinterlassen.
nothing-to-redo = Es wurde nichts rückgängig gemacht, das sich wiederholen ließe.
nothing-changed = Es wurde nichts geändert.
notice-redone = Du hast die Änderungen an { $names } wiederholt.
diff-repository = Gits eigene Dateien haben sich geändert: Commits, Branches, Stashes oder der Index.
copying = Die freigegebenen Ordner werden fürs Rückgängigmachen kopiert
and-more = und { $count } weitere
kilobytes = { $amount } KB
no-copy-of = Keine Kopie zum Rückgängigmachen gibt es von:
confirm-no-undo = { $count ->
    [one] Von dieser Datei gibt es keine Kopie. Darf der Befehl sie unwiderruflich ändern oder löschen?
   *[other] Von diesen Dateien gibt es keine Kopie. Darf der Befehl sie unwiderruflich ändern oder löschen?
 }
confirm-no-undo-folder = Von einigen Dateien in { $folder } gibt es keine Kopie. Dürfen die Befehle dieses Chats sie unwiderruflich ändern oder löschen? Wenn nicht, sind die Ordner um sie herum schreibgeschützt.
error-undo-needs-yes = Es wurde nichts geändert. Ohne Terminal für die Rückfrage braucht es --yes.
error-endless = Die Antwort ging über die Grenze jedes Modells hinaus, daher hat Waggle sie beendet. Was angekommen ist, bleibt erhalten.
cli-undo = Die Dateien auflisten, die die letzte Antwort eines Chats geändert hat, und die Änderungen zurücknehmen
cli-redo = Das zuletzt Zurückgenommene wiederholen
cli-undo-yes = Nicht fragen. Dateien, die sich seitdem geändert haben, bleiben, wie sie sind
cli-yes-each-no = (ja, einzeln, Nein)

## What an import brings

import-brought = Mit „{ $title }“ kamen: { $things }.
import-rules = „{ $title }“ bringt Regeln für das Modell mit. Sie sind aus, bis du sie einschaltest; der Chat bietet das im Fenster an.
import-full-access = „{ $title }“ hatte Vollzugriff. Der wurde nicht übernommen.
brought-files = { $count ->
    [one] eine Datei
   *[other] { $count } Dateien
 }
brought-cards = { $count ->
    [one] eine Karte
   *[other] { $count } Karten
 }
brought-goal = das Lernziel „{ $subject }“
brought-skills = eine Auswahl von Skills ({ $names })
brought-folder = der Arbeitsordner { $path }, der nur zählt, wenn du ihn freigibst
offered-rules = Dieser Chat wurde mit Regeln für das Modell importiert. Sie sind aus.
offered-rules-question = Diese Regeln einschalten?
use-rules = Regeln verwenden
discard-rules = Verwerfen
ignore-rules = Ignorieren
folder-rules-question = Die AGENTS.md von { $folder } als Regeln befolgen?
folder-rules = AGENTS.md
folder-rules-hint = Ein Chat befolgt die Datei in seinem Arbeitsordner, so wie sie gerade ist.
queue = Nachricht einreihen
send-or-queue = Jetzt senden. { $keys } wartet die Antwort ab.
queued = Wird nach dieser Antwort gesendet
queued-held = Noch nicht gesendet
send-now = Jetzt senden
notice-finished = Die Antwort ist fertig.
notice-failed = Die Antwort ist fehlgeschlagen.
notice-asking = Waggle wartet auf dich.
notifications = Benachrichtigungen
notifications-hint = Wenn ein Chat fertig ist oder auf dich wartet, während das Fenster nicht vorn ist.
model-titles = Titel vom Modell
model-titles-hint = Nach der ersten Antwort eines Chats wird sein Modell um einen kurzen Titel gebeten.
start-plan = Langzeitplan beginnen
keep-editing = Weiter bearbeiten
unsaved-skill = Dieser Skill hat ungespeicherte Änderungen.

## Backups and damage

backups = Sicherungen
backups-hint = Eine Sicherung enthält deine Chats, Karten, Projekte, Workflows, Skills und Einstellungen, aber keine Schlüssel. Das Wiederherstellen ergänzt, was fehlt, und überschreibt nichts.
backup-path = Pfad einer Zip-Datei, oder per Knopf wählen
back-up = Sichern…
restore = Wiederherstellen…
restore-missing = Fehlendes wiederherstellen
automatic-backup = Chats vom { $made } · { $size }
automatic-backups = Automatische Sicherungen
backed-up = { $count ->
    [one] Ein Chat und deine Einstellungen sind in { $path } gesichert.
   *[other] { $count } Chats und deine Einstellungen sind in { $path } gesichert.
 }
restored-files = Skills: { $skills } neu. Workflows: { $workflows } neu. Projekte: { $projects } neu.
grants-heading = Die Sicherung würde außerdem Folgendes erlauben:
grants-question = Das alles erlauben?
grants-given = Das ist jetzt erlaubt.
grants-withheld = Nichts davon wurde erlaubt. Stelle dazu noch einmal mit --yes wieder her.
grant-folder = { $path } lesen und ändern
grant-read-only-folder = { $path } lesen
grant-skill = Den Skill in { $path }
grant-rules = Die AGENTS.md in { $path }
grant-web = Das Web nutzen: { $how }
grant-program = { $path } für { $provider } starten
grant-server = Den MCP-Server { $name }: { $address }
grant-server-off = Den MCP-Server { $name }, ausgeschaltet, bis du seine Zugangsdaten einträgst: { $address }
disk-use = Speicherplatz
disk-use-hint = Vor einem Befehl kopiert Waggle deine freigegebenen Ordner, damit er sich rückgängig machen lässt. Eine Datei, für die kein Platz ist, wird nur mit deinem Ja geändert. Die Chats werden einmal am Tag gesichert.
undo-copies = Kopien zum Rückgängigmachen
used-of = { $used } von { $room }
disk-budget = Speicherbudget in MB
clear-copies-title = Frühere Fassungen
clear-copies-hint = Sind sie entfernt, lässt sich keine bisherige Änderung mehr rückgängig machen.
clear-copies = Kopien entfernen
salvage = Retten
salvaging = Alles Lesbare wird gerettet
start-again = Waggle kann wieder gestartet werden
salvaged = { $count ->
    [one] Der neue Speicher enthält einen Chat.
   *[other] Der neue Speicher enthält { $count } Chats.
 }
salvage-unseen = Ein ganzer Chat oder sein Ende kann spurlos fehlen. Falls du eine Sicherung hast, spiele sie zusätzlich ein.
salvage-kept = Die beschädigte Datei bleibt als { $path } erhalten. Lösche sie, wenn du zufrieden bist.
salvage-not-needed = Der Speicher ist vollständig lesbar und blieb daher unverändert.
harm = In „{ $title }“ ({ $id }) fehlen: { $losses }.
lost-entries = { $count ->
    [one] mindestens eine Nachricht
   *[other] mindestens { $count } Nachrichten
 }
lost-files = { $count ->
    [one] ein Anhang
   *[other] { $count } Anhänge
 }
lost-record = Titel und Optionen
lost-cards = der letzte Stand der Karten
notice-lost = Hier fehlt ein Teil dieses Chats, weil der Speicher beschädigt wurde. Eine Sicherung kann ihn zurückbringen.
doctor-damaged = Teile von { $path } sind nicht lesbar. „waggle salvage“ rettet, was sich retten lässt.
error-store-in-use = Ein anderes Waggle hat den Chatspeicher geöffnet. Schließe es zuerst.
error-command-running = Gerade läuft ein Befehl. Versuche es, wenn er beendet ist.
error-backup-ending = Der Name einer Sicherung muss auf .zip enden, anders als { $path }.
error-backup-occupied = { $path } ist keine Sicherung von Waggle und wurde daher nicht ersetzt. Wähle einen anderen Namen.
error-not-a-backup = { $path } ist keine Sicherung von Waggle. Einen exportierten Chat kannst du importieren.
error-backup-too-large = Auf dem Datenträger ist zu wenig Platz, um { $path } zu entpacken.
cli-backup = Alle Chats, Projekte, Workflows, Skills und Einstellungen sichern, aber keine Schlüssel
cli-restore = Fehlendes aus einer Sicherung ergänzen
cli-restore-yes = Auch ihre freigegebenen Ordner, Berechtigungen und MCP-Server übernehmen
cli-salvage = Alles Lesbare aus einem beschädigten Speicher retten

web = Web
sources = Quellen
web-in-every-chat = Das Web in jedem Chat nutzen
web-in-every-chat-hint = Lässt das Modell suchen und Seiten lesen. Für einen einzelnen Chat gibt es „Web“ in dessen „+“-Menü.
web-addresses-hint = Eine Adresse, die du getippt hast oder die eine Suche fand, wird sofort gelesen. Vor jeder anderen fragt Waggle dich.
search-service = Suchdienst
search-service-hint = Wähle, wer die Suchwörter des Modells bekommt. Ohne Suchdienst kann es nur Adressen lesen.
search-key = API-Schlüssel
search-keyless = { $name } beantwortet ohne Schlüssel einige Suchen am Tag, mit Schlüssel mehr.
search-needs-key = { $name } braucht einen Schlüssel aus deinem Konto dort.
search-searxng = Die Adresse deiner eigenen Instanz. Sie muss das Format json erlauben.
try-search = Testen
search-works = { $count ->
    [one] Es klappt: eine Seite gefunden.
   *[other] Es klappt: { $count } Seiten gefunden.
}
confirm-fetch = Diese Adresse öffnen? Sie stammt weder von dir noch aus einer Suche, und was darin steht, erfährt diese Website.
error-search-address = Gib die Adresse des Suchdienstes ein.
error-search-key = Dieser Dienst braucht einen Schlüssel.
error-search-refused = Der Suchdienst lehnt ab.
error-search-limit = Das Limit des Suchdienstes ist erreicht.
error-search-json = Diese Instanz antwortet nicht in JSON. Ihre Einstellungen müssen json unter search.formats nennen.
error-not-a-search = Was dort antwortet, ist kein Suchdienst.

## Projekte und Suche

project = Projekt
projects = Projekte
no-project = Ohne Projekt
new-project = Neues Projekt …
project-name = Name des Projekts
project-menu = Umbenennen oder löschen
delete-project = Projekt löschen
project-deleted = Projekt „{ $name }“ gelöscht. Seine Chats und Dokumente bleiben.
new-chat-here = Chat beginnen
no-chats-in-project = Hier gibt es noch keine Chats. Beginne einen oder ziehe welche auf das Projekt.
project-rules = Regeln
project-rules-hint = Jeder Chat dieses Projekts folgt ihnen.
project-rules-placeholder = Worum es im Projekt geht und wie zu antworten ist
project-model = Modell für neue Chats
project-documents = Dokumente
project-documents-hint = Nur die Chats dieses Projekts können diese Ordner durchsuchen, und sie ändern dort nichts. Die gefundenen Stellen gehen an das Modell des Chats.
goal-project-hint = Der Tutor folgt seinen Regeln und durchsucht seine Dokumente.
archive = Archiv
archive-chats = Archivieren
unarchive = Aus dem Archiv holen
move-to = In ein Projekt verschieben …
select-chat = Auswählen
selected-chats = { $count } ausgewählt
drop-chats = { $count ->
    [one] Auf ein Projekt ziehen
    *[other] { $count } Chats auf ein Projekt ziehen
    }
chats-moved = { $count ->
    [one] Chat nach „{ $name }“ verschoben
    *[other] { $count } Chats nach „{ $name }“ verschoben
    }
chats-archived = { $count ->
    [one] Chat archiviert
    *[other] { $count } Chats archiviert
    }
chats-unarchived = { $count ->
    [one] Der Chat ist wieder in der Liste
    *[other] { $count } Chats sind wieder in der Liste
    }
chats-deleted = { $cards ->
    [0] { $count } Chats gelöscht
    *[other] { $count } Chats gelöscht, samt Karten und Fortschritt
    }
error-project-name = Der Name eines Projekts ist auch der seiner Datei. Er darf kein / \ : * ? " < > | enthalten, nicht mit einem Punkt beginnen, kein Gerätename wie NUL und nicht sehr lang sein.
error-project-taken = Es gibt schon ein Projekt „{ $name }“.
error-unknown-project = Es gibt kein Projekt „{ $name }“.
grant-documents = { $path } für das Projekt { $name } lesen
documents-indexed = { $count ->
    [one] Ein Dokument ist im Index.
    *[other] { $count } Dokumente sind im Index.
    }
document-skipped = { $name } übersprungen: { $reason }
document-no-text = Die Datei enthält keinen Text. Sie ist vielleicht leer oder ein Scan.
error-date = Schreibe ein Datum wie 2026-12-31 oder 31.12.2026.
document-key = Die Datei enthält einen privaten Schlüssel.
project-without-file = Dieses Projekt hat keine Datei, also weder Regeln noch Dokumente. Seine Chats wurden importiert, oder seine Datei wurde umbenannt oder entfernt.
error-project-file = { $path } hat einen Fehler in Zeile { $line }. Die Chats des Projekts senden nichts, bis er behoben ist.
all-chats-sorted = Alle Chats sind in Projekten oder im Archiv.
document-other-kind = Das ist keine Art von Dokument, die Waggle liest.
more-skipped = { $count ->
    [one] Eine weitere Datei wurde übersprungen.
    *[other] { $count } weitere Dateien wurden übersprungen.
    }
folder-unreachable = { $path } fehlt, ist geschützt oder lässt sich nicht lesen.
too-many-documents = Nur die ersten { $count } Dateien sind im Index.
spot-page = Seite { $number }
spot-slide = Folie { $number }
spot-part = Teil { $number }
open-whole-file = Die ganze Datei öffnen
cited-page-gone = Diese Seite enthält keinen Text mehr. Die Datei hat sich vielleicht geändert.
all-chats = Alle Chats
any-time = Jederzeit
past-week = Letzte Woche
past-month = Letzter Monat
past-year = Letztes Jahr
over-a-year = Vor über einem Jahr
search-settings = Suche
search-by-meaning = Suche nach Bedeutung
search-by-meaning-hint = Ein kleines Modell findet „Fahrzeugprüfung“, wenn du nach dem TÜV fürs Auto fragst. Es wird von Hugging Face geladen und läuft auf diesem Rechner.
meaning-offer = Auch nach Bedeutung suchen, mit einem kleinen Modell, das auf diesem Rechner läuft?
meaning-english = Englisch ({ $size })
meaning-multilingual = 50 Sprachen ({ $size })
no-thanks = Nein, danke
reranker = Die besten Treffer noch einmal lesen
reranker-hint = Ein zweites Modell ({ $size }) ordnet sie besser, was einen Moment länger dauert.
index-reading = Dokumente werden gelesen · { $done } von { $total }
index-embedding = Index nach Bedeutung · { $done } von { $total }
index-paused = Das Indexieren geht weiter, sobald keine Antwort und keine Stimme den Prozessor braucht.
index-complete = Die Indexe sind aktuell.
search-words-alone = Es wird nur nach Wörtern gesucht.
search-incomplete = Manche Nachrichten sind nur über ihre Wörter zu finden, bis du `waggle index` ausführst.
error-search-model = Das Modell für die Suche nach Bedeutung lässt sich nicht verwenden.
error-search-model-name = „{ $name }“ unter [search] ist weder der volle Pfad eines Ordners noch von der Form besitzer/repo.
error-search-model-missing = { $name } ist nicht heruntergeladen. Das Fenster oder `waggle index` holt das nach.
cli-index = Die Suchindexe der Chats und Projekte aktualisieren
cli-project = In diesem Projekt fragen, mit seinen Regeln und Dokumenten
cli-search-project = Nur die Chats dieses Projekts durchsuchen
cli-search-since = Nur was an oder nach diesem Tag geschrieben wurde
cli-search-until = Nur was an oder vor diesem Tag geschrieben wurde

## Für Screenreader

close = Schließen
more = Mehr
previous = Zurück
menu = Menü
zoom-in = Größer
zoom-out = Kleiner
transcript = Unterhaltung
transcript-keys = Pfeil hoch und runter lesen sie vor. Mit Strg geht es von Nachricht zu Nachricht.
confirm-keys = { $alt }1 erlaubt es, { $alt }2 lehnt es ab.
said-message = Nachricht
said-sidebar = Seitenleiste
said-code = Code
said-removed = Entfernte Zeile
said-added = Neue Zeile
said-done = Erledigt
said-open = Offen
said-failed = Fehlgeschlagen
said-working = In Arbeit
said-time = Zeitraum
said-tools = Werkzeuge
said-regenerate = Neu erzeugen
said-read-aloud = Vorlesen
said-earlier-version = Frühere Version
said-later-version = Spätere Version
said-delete-version = Diese Version löschen
said-panel-width = Breite der rechten Leiste
said-enlarged = Vergrößertes Bild. Escape schließt es.
said-struck = durchgestrichen: { $words }, Ende
said-chosen = Gewählt: { $options }
said-sure = Bist du sicher? Drücke noch einmal „{ $button }“ oder Abbrechen.
said-undoable = Rückgängig wird zehn Sekunden lang angeboten.
said-more-for = Mehr zu { $name }
said-return = Zurück zu dieser Nachricht
said-rest = Der Rest steht in der Unterhaltung.
said-waits-for = Wartet auf { $steps }
