## Common words

automatic = Automatic
cancel = Cancel
continue = Continue
copy = Copy
delete = Delete
no = No
off = Off
on = On
optional = Optional
quit = Quit
remove = Remove
retry = Retry
settings = Settings
undo = Undo
yes = Yes
decimal-mark = {"."}
megabytes = { $amount } MB
gigabytes = { $amount } GB
percent = { $amount }%
save = Save
edit = Edit
details = Details
start = Start
restart = Restart
show-all = Show all
description = Description
date-short = { $day } { $month ->
    [1] Jan
    [2] Feb
    [3] Mar
    [4] Apr
    [5] May
    [6] Jun
    [7] Jul
    [8] Aug
    [9] Sep
    [10] Oct
    [11] Nov
    *[12] Dec
    }
date = { $date } { $year }

## The list of chats

new-chat = New chat
no-chats = Your chats will be listed here.
untitled = Untitled
show-sidebar = Show the sidebar
hide-sidebar = Hide the sidebar
period-pinned = Pinned
period-today = Today
period-yesterday = Yesterday
period-week = Last 7 days
period-month = Last 30 days
period-earlier = Earlier
chat-menu = More
rename = Rename
pin = Pin
unpin = Unpin
export = Export…
exported = Saved as { $path }
chat-deleted = Deleted “{ $title }”

## The conversation

greeting = What’s on your mind?
message-placeholder = Write a message…
send = Send
stop = Stop
plus-menu = Options for this chat
provider-model = Provider / Model
select-model = Select a model…
choose-model = Choose a model
search-models = Search models
favorites = Favorites
no-models = No models
no-matches = No matches
thinking = Thinking
model-default = Model’s default
effort-minimal = Minimal effort
effort-low = Low effort
effort-medium = Medium effort
effort-high = High effort
effort-xhigh = Very high effort
effort-max = Most effort
not-supported = Not supported
tokens-short = { $amount } tokens
tokens-used = { $used } tokens of context are in use
tokens-used-of = { $used } of the context window’s { $window } tokens are in use
find = Find in this chat
find-count = { $current } of { $total }
copy-link = Copy the link
copy-message = Copy as Markdown
select-all = Select all
show-text = Text
show-tree = Tree
load-image = Load image
show-source = Source
show-drawing = Show drawing
alert-note = Note
alert-tip = Tip
alert-important = Important
alert-warning = Warning
alert-caution = Caution
copy-plain = Copy as plain text
cut = Cut
paste = Paste
thoughts = Thoughts
thinking-now = Thinking…
loading-model = Loading the model…

## What Waggle did about a request

wait = { $reason } – Retry in { $seconds }s (Attempt { $attempt }/{ $attempts })
wait-rate-limit = API Limit
wait-overloaded = Provider overloaded
wait-connection = Connection lost
notice-tools-disabled = Tool calls disabled: the tools do not fit this model’s context window, so the message goes out without them. To use them, raise Context Window under Providers & Models.
notice-tools-unsupported = { $model } cannot call tools and answers without them.
notice-tool-fallback = Tool Fallback: the request with tools brought nothing, so it goes out again without them.
notice-retry-limited = Output budget spent on reasoning. Trying again with less room to think.
notice-retry-without = Output budget spent on reasoning. Trying again with thinking off.
notice-retry-hint = Output budget spent on reasoning. Trying again and asking for the answer at once.
notice-output-budget = Stopped: every try used up the output budget before an answer began.
notice-reasoning-dropped = The provider no longer accepts the earlier thoughts, so they are left out from here on.
notice-round-limit = { $rounds ->
    [one] Paused after one round of tool calls.
   *[other] Paused after { $rounds } rounds of tool calls.
 }
end-stopped = Stopped.
end-interrupted = This answer broke off.
end-output-limit = The output limit cut this answer short. You can raise Max Output Tokens under Parameters.
end-refused = The model or its provider ended this answer early.

## First run

welcome = Welcome to Waggle
welcome-hint = Pick a model to talk to. You can add more at any time.
setup-found = Found on this computer
searching = Looking for model servers…
search-again = Look again
nothing-found = No Ollama, llama.cpp, LM Studio, vLLM or Jan server is running here.
key-in-variable = Key in { $variable }
model-count = { $count ->
    [one] One model
   *[other] { $count } models
 }
use = Use
setup-local = Download a model and run it here
offer-recommended = Recommended for this computer’s memory. Can use tools.
offer-starter = The starter: tiny and quick, for a first try.
own-files = GGUF files that you already have
repository-placeholder = Any Hugging Face model: owner/repo
download = Download
download-size = Download { $size }
download-server = Download llama.cpp
download-starting = { $name } · Connecting…
download-progress = { $name } · { $stage } · { $done } of { $total }
download-ready = The download is ready to use.
stage-downloading = Downloading
stage-verifying = Verifying
stage-converting = Converting
stage-unpacking = Unpacking
setup-remote = Connect to a service or server
kind-compatible = OpenAI-compatible
address = Address
api-key = API key
connect = Connect
connecting = Connecting…

## Settings

back-to-chat = Back to the chat
local-models = Local Models
installed-models = On this machine
installed-size = { $size } on disk.
none-installed = No model yet. Search for one below.
get-models = More from Hugging Face
search-hub = A model’s name, or owner/repo
downloads = Downloads: { $amount }
variant-usual = Recommended
variant-too-large = Larger than this machine’s memory
model-needs = { $disk } · needs about { $memory } of memory with a window of { $window } tokens
fits-well = Fits in memory
fits-barely = Leaves little memory for other programs
fits-not = Too large for the memory. A smaller window needs less.
load = Load
unload = Unload
loaded-on = Loaded on { $device }
is-default = Used for new chats
delete-model = Delete its files?
device-cpu = the CPU
device-gpu = { $name }
runs-on = Models run on { $device }, with { $memory } of memory.
server-missing = It runs the models, and is missing or does not start.
get-gpu-build = Get the GPU build
error-llama-in-use = The model is in use. Wait for its answer, or stop it.
reading-prompt = Reading the prompt
tokens-per-second = { $count } tokens/s
tokens-in-out = { $read } tokens in, { $written } out
took-seconds = { $amount } s
took-minutes = { $minutes } min { $seconds } s
dollars = {"$"}{ $amount }
regenerate-with = Regenerate with another model
no-models-listed = None listed. Type a model’s name.
provider-empty = { $name } has no models
provider-empty-hint = Load one there and look again, or get a model in one of the ways below.
name-model = Type a model’s name
notice-fewer-tools = The provider takes only { $count } tools, so the model does not get the last ones. Turn off those that you do not need.
notice-output-capped = Your balance covers only a short answer, so this one is limited to { $tokens } tokens.
notice-simplified = The provider refused the request, so it is sent again without earlier pictures, files and reasoning.
error-request-too-large = The request is larger than the provider takes. Send fewer or smaller attachments.
providers-and-models = Providers & Models
add-provider = Add a provider
started-by-waggle = started by Waggle
default-model = New chats use { $model }.
no-default-model = No model is chosen for new chats. Open a provider to pick one.
key-saved = Saved
forget-key = Forget the key
key-variable = Or a variable that holds it
keys-in-keyring = Keys are kept in the system keyring.
keys-in-file = No system keyring is running, so keys are kept in { $path }, which only you can read.
save-and-test = Save and test
auto-start = Auto-start
auto-start-hint = Waggle runs llama-server on your GGUF files. Off connects to a server that you run.
gguf-folders = GGUF folders, beside the downloaded models
folder-placeholder = A folder’s path
add-folder = Add a folder…
server-program = The llama-server program
context-window = Context Window
context-window-hint = In tokens, for all of this provider’s models.
models = Models
make-default = Use for new chats
ability-vision = Sees images
ability-documents = Reads PDFs itself
ability-tools = Calls tools
automatic-yes = Automatic: yes
automatic-no = Automatic: no
output-limit = Output limit
number-range = From { $least } to { $most }
remove-provider = Remove this provider
remove-provider-question = Its key is forgotten too. Chats and model files stay.
parameters = Parameters
max-output-tokens = Max Output Tokens
max-output-tokens-hint = The most that one answer may take, thinking included.
temperature = Temperature
temperature-hint = Higher is more varied. Some models accept only their default.
max-tool-rounds = Max tool rounds
max-tool-rounds-hint = Waggle pauses after this many in one turn. 0 is no limit.
appearance = Appearance
theme = Theme
system = System
light = Light
dark = Dark
zoom = Zoom
zoom-hint = Also Ctrl with +, − or 0.
language = Language
send-with = Send with
send-with-hint = Shift+Enter always starts a new line.
key-enter = Enter
key-ctrl-enter = Ctrl+Enter
data = Data
data-places = Where things are kept

## Import and export

import-title = Import
import-hint = Takes an export of ChatGPT or Claude, as zip or JSON and in one part or several, or a chat that Waggle exported as JSON. What is here already is not added twice.
import = Import chats…
import-path = A file’s path, or choose one with the button
importing = Importing
import-summary = Chats: { $new } new, { $extended } extended, { $known } already here.
import-skipped = Skipped: { $chats } empty or unreadable chats, { $parts } hidden or unknown parts.
export-you = You
export-assistant = Assistant
export-tool-call = Tool call
export-tool-result = Tool result
export-tool-error = Tool error
export-attachment = Attachment

## The command line

cli-about = A desktop AI chat for local and hosted models. With no command it opens the window.
cli-open-chat = Open the window with this chat
cli-ask = Send one message and print the answer
cli-prompt = The message, or - for standard input
cli-input-unread = What was piped in has not been sent. Give - as the prompt, or add: --attach /dev/stdin
cli-go-on = Go on in this chat instead of a new one
cli-json = Print one JSON object a line
cli-chats = List the chats
cli-import = Import an export of ChatGPT, Claude or Waggle
cli-sign-in = Sign in to an MCP server
cli-export = Write a chat to a .md, .html or .json file
cli-models = List the models of all providers, or download one
cli-models-get = Download a model from Hugging Face
cli-model-name = starter, owner/repo, or llama-server for the program that runs them
cli-doctor = Check the settings, the chats and each provider
cli-no-providers = No provider is set up. Open the window, or run: waggle models get starter
cli-ready = Ready: { $name }
doctor-chats = Chats
doctor-chat-count = { $count } in { $path }
doctor-log = Log
doctor-keys = Keys
doctor-drawing = Drawing
doctor-gpu = on the GPU
doctor-software = on the CPU, as there is no GPU
doctor-default = Model for new chats
doctor-none = none
doctor-folder = Shared folder
doctor-not-needed = not found, and needed only for GGUF files
cli-voice = Begin a voice chat
cli-learn = In learning mode, with the prompt as the goal
cli-transcribe = Print what is said in a WAV file
cli-run = Run a workflow
cli-workflow = Its name, or the path of a TOML file
cli-input = The run's input, or - for standard input
cli-completions = Print a shell's completion script
cli-manpage = Print the manual page
cli-yes-always-no = (yes, always, No)

## Errors

cannot-start = Waggle cannot start
error-no-home = This account has no home folder. Set WAGGLE_HOME to a folder for Waggle’s files.
error-no-display = There is no display to open a window on. In a terminal, use: waggle ask "…"
error-empty-prompt = The message is empty.
error-no-answer = The turn ended without an answer.
error-no-model = No model is chosen. Pick one in the window’s “+” menu, or get one with: waggle models get starter
error-unknown-provider = The settings have no provider named “{ $provider }”.
error-missing-key = { $provider } needs an API key. Enter it under Providers & Models.
error-missing-variable = The API key of { $provider } should be in the variable { $variable }, which is not set.
error-keys = The key cannot be read or saved: { $reason }
error-stopped = Stopped.
error-panicked = Waggle ran into a fault of its own, and has ended this answer. All before it is saved, and the log has the details.
error-empty = The provider did not return a response (empty output). Try again, or choose another model.
error-output-budget = The output budget is used up and no answer came. Raise Max Output Tokens under Parameters, choose another model, or ask for less at a time.
error-declined = The model or its provider declined to answer.
error-bad-address = “{ $url }” is not a web address.
error-unreachable = Cannot reach { $url }. Is the server running, and is the address right?
error-untrusted = The certificate of { $url } is not accepted. It has to be in date, list the server as a subject alternative name, and be trusted by the system or by SSL_CERT_FILE.
error-redirected = The server redirects to { $url }, which got neither your key nor your message. If you trust it, make it the provider’s address.
error-not-an-api = { $url } answers, but not as this kind of provider does. Check the address.
error-unauthorized = The provider did not accept the API key.
error-unknown-model = The provider does not have this model.
error-rate-limit = The API limit is reached. Wait a little, then try again.
error-rate-limit-wait = The API limit is reached. Wait { $seconds } s, then try again.
error-overloaded = The provider is overloaded or has a fault. Try again later.
error-no-credit = This account has no credit or quota left.
error-overflow = The chat does not fit the model’s context window. Raise Context Window, choose a model with more room, or start a new chat.
error-media = This model does not take images or documents.
error-stalled = The provider has stopped sending.
error-cut = The connection ended before the answer did.
error-rejected = The provider refused the request.
error-unknown-chat = There is no chat { $id }.
error-busy = Another Waggle is answering in this chat right now. Try again when it has finished.
error-disk-full = The disk is full, so { $path } cannot be written. Free some space and try again.
error-store-damaged = The chat store in { $path } is damaged. Waggle has left it as it is. “waggle salvage” copies out all that can be read.
error-too-new = A newer Waggle wrote { $path }. Update Waggle to open it.
error-file = { $path } cannot be used.
error-settings = { $path } has a mistake in line { $line }. Until it is mended, no setting is saved.
error-settings-backslash = { $path } has a backslash between double quotes in line { $line }. Write such a path in single quotes: 'C:\Notes'
error-llama-missing = llama-server, which runs local models, was not found. Install llama.cpp, or run: waggle models get llama-server
error-llama-no-release = llama.cpp has no release for { $platform }. Build it, and put llama-server on PATH.
error-llama-unfit = llama.cpp’s own build does not start on this system. Install llama.cpp from your distribution or conda-forge, or use Ollama. The system said:
error-llama-no-runtime = llama.cpp needs Microsoft’s Visual C++ Redistributable. Install it from https://aka.ms/vc14/vc_redist.x64.exe, and try again.
error-llama-unknown-model = No GGUF folder holds the model { $model }.
error-llama-load = llama-server could not load the model. Its log ends with:
error-llama-crashed = llama-server crashed. Its log ends with:
error-download-network = The download from { $host } failed. Another try goes on where this one stopped.
error-download-refused = { $host } refused the download with status { $status }.
error-download-corrupt = { $path } does not match its checksum and was discarded.
error-hub-name = “{ $name }” does not name a model. Write it as owner/repo.
error-hub-not-found = Hugging Face has no public model { $name }.
error-hub-gated = { $name } is not open to everyone. Accept its terms on Hugging Face and set HF_TOKEN.
error-hub-no-model = { $name } has no model that Waggle can run: no safetensors, and no GGUF but drafts and helpers.
error-hub-no-variant = There is no { $name }. These exist: { $available }
error-hub-architecture = Waggle cannot convert the architecture { $name }. Look for a GGUF version of this model.
error-hub-tokenizer = Waggle cannot convert the tokenizer { $name }. Look for a GGUF version of this model.
error-hub-no-template = This model has no chat template. Look for its instruct version.
error-not-an-export = { $path } is not an export of ChatGPT, Claude or Waggle.
error-manifest = { $path } holds no chats, only links. Open it, download { $zips } in the browser in which you are signed in to Claude, and import that. Each link works once.
error-export-damaged = { $path } is damaged or incomplete.
error-too-large = { $path } is too large to import.
error-unknown-ending = { $path } must end in .md, .html or .json.
error-link = { $url } cannot be opened.
error-link-refused = Waggle opens only web and mail links, and files in the shared folders. This one is { $url }
error-not-shared = There is no file { $name } in the shared folders.
error-image = The image cannot be loaded.
error-image-address = Only images at http and https addresses are loaded.
error-image-too-large = The image is too large.

## Tools and files

status-running = running
status-ok = OK
status-error = error
recap-calls = { $count ->
    [one] One tool call
   *[other] { $count } tool calls
 }
recap-failed = { $count } failed
recap-files = { $count ->
    [one] One file changed
   *[other] { $count } files changed
    }
recap-more-files = { $count ->
    [one] One more file
   *[other] { $count } more files
    }
deed-read = { $count ->
    [one] read a file
   *[other] read { $count } files
    }
deed-searched = { $count ->
    [one] searched once
   *[other] searched { $count } times
    }
deed-changed = { $count ->
    [one] changed a file
   *[other] changed { $count } files
    }
deed-ran = { $count ->
    [one] ran a command
   *[other] ran { $count } commands
    }
deed-browsed = { $count ->
    [one] used the web once
   *[other] used the web { $count } times
    }
deed-calculated = { $count ->
    [one] calculated once
   *[other] calculated { $count } times
    }
deed-charted = { $count ->
    [one] drew a chart
   *[other] drew { $count } charts
    }
deed-planned = planned
diff-new = new file
diff-deleted = deleted
diff-line = line { $line }
diff-lines = lines { $first }–{ $last }
diff-binary = No lines to compare: the file is binary, very large, or one of very many.
diff-more = Not shown: { $removed } more removed lines and { $added } more added ones.
undo-all = Undo all
undone = Undone
undo-left-behind = The later messages changed these files. Undo that too?
keep = Keep
files-restored = The changes were taken back.
files-redone = The changes are back.
notice-undone = You undid the changes to { $names }.
notice-tool-failures = { $tool } has failed { $count } times in a row. The model is asked to try another way.
notice-open-tasks = { $count ->
    [one] The model was reminded of its open task.
   *[other] The model was reminded of { $count } open tasks.
 }
question-count = Question { $current } of { $total }
pick-several = You can pick several.
own-answer = Your own answer
recommended = Recommended
back = Back
next = Next
allow = Allow
always-allow = Always allow
reject = Reject
confirm-delete = { $count ->
    [one] May the model delete this?
   *[other] May the model delete these { $count }?
 }
confirm-unconfined = This computer has no sandbox. May this command run with all your rights?
confirm-network = May this command use the network?
confirm-screenshot = May the model see your screen in this chat?
tasks = Tasks
task-open = Open
task-in-progress = In Progress
task-done = Done
task-discarded = Discarded
tools-and-security = Tools & Security
shared-folders = Shared folders
shared-folders-hint = A model reaches these and nothing else. With none, it has no file tools and no terminal.
writable = Writable
read-only = Read-only
terminal-sandbox = Terminal sandbox
terminal-sandbox-hint = Commands write only to shared folders, see none of your other files or keys, and must ask for the network.
sandbox-on = Sandbox On
full-access = Full Access
full-access-warning = Commands run with all your rights, and without asking.
sandbox-found = { $name } works on this computer.
sandbox-missing = No sandbox works on this computer, so you are asked before each command.
script-seconds = Seconds that a command may take
can-delete = Can delete files on its own
can-delete-hint = Otherwise you are asked first, also for rm.
can-capture = Can take screenshots on its own
can-capture-hint = Otherwise you are asked before the first in a chat.
todo-reminder = Todo reminder
todo-reminder-hint = Between tool calls, the model is reminded to check off its tasks.
tool-selection = Tool Selection per Model
tool-selection-hint = Fewer tools leave more of a small context window. Those for files, the screen and documents come only where they can work.
tool-selection-pointer = Tool Selection per Model is with each model, under Providers & Models.
failure-reminder = Tool failure reminder
failure-reminder-hint = After this many failures of one tool in a row, the model is asked to try another way. 0 is never.
global-default = Default (global)
working-folder = Working folder
first-folder = The first shared one
none-shared = None shared
not-saved-yet = Not saved yet
export-change = Changed file
cli-yes-no = [y/N]
cli-pick-one = A number, or your own answer:
cli-pick-several = Numbers, or your own answer:
error-no-folder = { $path } is not the whole path of a folder.
error-not-undone = { $path } cannot be put back.
your-answers = Your answers
status-interrupted = interrupted
command-interrupted = Waggle ended while this command ran, so it may have done only part of its work.
change-interrupted = Waggle ended during this change, so it may not have been made.

## Pictures and documents

images = Images
documents = Documents
image = Image
chart = Chart
drawing = Drawing
diagram = Diagram
pasted = pasted
preview = Preview
preview-empty = The code, drawings, diagrams and charts of this chat will be collected here.
toggle-panel = Preview and tasks
chart-edit = Edit
chart-data = Data
chart-done = Done
chart-title = Title
chart-subtitle = Subtitle
chart-x-title = Title of the labels
chart-y-title = Title of the values
chart-caption = Source line
chart-type = Type
chart-bars = Bars
chart-line = Line
chart-area = Area
chart-dots = Dots
chart-pie = Pie
chart-donut = Donut
chart-heat-map = Heat map
chart-size = Size
chart-small = Small
chart-medium = Medium
chart-large = Large
chart-shape = Shape
chart-free = Free
chart-rows = Rows drawn: { $count }
chart-rows-cut = Only a part is shown here. Save the chart as CSV for all of it.
skipped-because = Left out: { $count } { $why }.
skipped-first-row = The first is row { $row }.
skipped-first-cell = The first is row { $row }, “{ $cell }”.
skipped-total = as the sum of other rows
skipped-too-long = with more cells than the header
skipped-header = repeating the header
skipped-footnote = of notes below the table
skipped-other-table = of another table further down
skipped-empty = where “{ $column }” is empty
skipped-not-number = where “{ $column }” is not a number
skipped-not-date = where “{ $column }” is not a date
skipped-filtered = by the filter
skipped-not-top = not among the largest
skipped-not-positive = of 0 or less, which a log scale cannot show
save-png = Save PNG
save-as = Save as…
picture-copied = The picture is on the clipboard.
detail-pdf = { $pages ->
    [one] PDF, one page
   *[other] PDF, { $pages } pages
 }
detail-scan = { $pages ->
    [one] Scan, one page
   *[other] Scan, { $pages } pages
}
detail-text = { $pages ->
    [one] Text
   *[other] Text, { $pages } pages
 }
remove-to-send = Remove it to send the message.
notice-images-left-out = This model cannot see images, so it gets the message without them.
notice-document-cut = { $name } is too long for the context window: the model gets { $shown } of its { $pages } pages. With tools, it can search and read the rest.
notice-no-text = { $name } has no text, only pictures, and this model cannot see those.
notice-nothing-to-read = { $name } has no text. If it holds pictures, attach those, or save it as a PDF.
notice-scans = { $name } has no text, so the model gets pages as pictures: { $shown } of { $pages }.
cli-attach = Send an image or a document along
cli-images = Save charts and screenshots here as art-N.png
error-attachment = { $name } cannot be attached. { $reason }
error-no-vision = This model cannot see images. Remove them, or choose a model that can.
error-password = It is protected by a password or by DRM.
error-document-damaged = It is damaged.
error-document-timeout = Reading it took too long.
error-format = Waggle cannot read { $format } files. Save it as PDF, Word, JPEG or text.
error-not-exported = The export did not hold this file.
detail-pages = { $pages } pages
detail-slides = { $pages ->
    [one] One slide
   *[other] { $pages } slides
}
detail-document = Document
error-reading-interrupted = Reading it was interrupted. Link it again.
error-document-too-large = It is too large. A document may have 200 MB, 10,000 pages and 32 MB of text.
error-not-text = It is not a picture, a document or text.
error-no-pdfium = libpdfium, which reads PDFs, is not installed beside Waggle.
error-picture-missing = This picture is not stored with the chat.
error-drawing = This cannot be drawn.
error-drawing-too-complex = This is too complex to draw.
error-clipboard = The clipboard did not take the picture.
error-ending = { $path } must end in one of these: { $endings }
notice-document-begun = { $name } is too long for the context window: the model gets only its beginning. With tools, it can search and read the rest.
notice-unreadable = { $name } cannot be read, so the model does not get it.
unreadable = Cannot be read
linked = Linked file

## Compression, search and Rewind

compress-now = Compress now
compressing = Compressing the older messages…
compressed = { $count ->
    [one] The first message is compressed into a report
   *[other] The first { $count } messages are compressed into a report
 }
changed-files = Changed files
export-report = Report on the older messages
notice-report-lacks = Not compressed: the model’s report lacks these sections: { $sections }.
notice-report-empty = Not compressed: the model’s report says nothing.
notice-report-cut-short = Not compressed: the model’s report was cut off before its end.
notice-report-refused = Not compressed: the provider refused to write a report. { $reason }
notice-trimmed = The chat no longer fits, so its oldest messages are left out of what the model gets. They stay here and can be searched.
notice-pruned = Older tool results have left the context. The model can read them again.
notice-media-dropped = The images and documents of earlier messages are left out from here on, to make room.
prune = Prune old tool results
prune-hint = Before a compression, if that frees more than 20,000 tokens. The model can read them again.
search-chats = Search
search-placeholder = Search all chats with words or a question
return = Return
restore-later = Bring the later messages back
delete-version = Delete this version and all that follows it, for good?
cli-search = Search the chats with words or a question
cli-search-chat = Search only this chat
error-nothing-to-compress = There is nothing to compress yet.
is-compressed = Compressed

## Speech

speech = Speech
speech-input = Speech input
speech-hint = Dictation and voice chat. Both run on this computer, and no audio is stored.
speech-models = Speech
speech-ready = Ready. The two buttons are beside “+”.
microphone = Microphone
speech-language-hint = A fixed language is recognised sooner.
speech-model = Whisper model
speech-model-hint = Larger ones hear better and take longer.
own-speech-model = Or owner/repo on Hugging Face, or a ggml file's path
patience = Patience
patience-hint = How long a pause may be before your words are sent.
patience-short = Short
patience-normal = Normal
patience-long = Long
speak-answers = Spoken answers
speak-answers-hint = In voice chat. Speak to interrupt.
voice = Voice
voice-hint = Words in another language take a voice of that language, which is offered when it is first needed.
speed = Speed
speed-hint = In voice chat you can also say “slower” or “faster”.
read-aloud = Read aloud
lacks-voice = There is a better voice for { $language }.
not-now = Not now
getting-voice = Downloading the voice for { $language }…
heard-until = Heard up to “… { $words }”
heard-nothing = Interrupted before it was read aloud
did-you-know = Did you know it: yes or no?
dictate = Dictate
voice-chat = Voice chat
stop-listening = Stop listening
voice-starting = Opening the microphone…
voice-listening = Listening
voice-hearing = Hearing you
voice-thinking = Thinking
voice-speaking = Speaking
voice-transcribing = Transcribing…
error-no-microphone = No microphone was found. Plug one in, or choose another under Settings → Speech.
error-microphone-lost = The microphone has stopped sending. What was heard is in the input field.
error-microphone = The microphone cannot be used.
error-speaking = Answers cannot be spoken, so they are only shown.
error-no-speech-model = The speech model has not been downloaded. Settings → Speech gets it.
error-old-processor = Speech recognition needs a processor with AVX2.
error-speech-name = “{ $name }” is no speech model, language or voice.
error-no-espeak = Spoken answers need the program espeak-ng. Until it is installed they are only shown.
voice-needs-click = This needs a click or a key
language-name = { $code ->
    [my] Burmese
   *[other] { $name }
 }

## The plan and learning

long-term-plan = Long-Term Plan
plan-entry = Title
add-entry = Add an entry
add-subtask = Add a subtask
move-up = Move up
move-down = Move down
error-plan-changed = The plan has changed, and that entry is no longer there.
error-plan-limit = A plan has at most 200 entries of at most 200 characters.
learning = Learning
learning-hint = A tutor that plans with you, and keeps track of what you really know.
new-goal = New goal
subject = What do you want to learn?
subject-placeholder = Learn linear functions
level = Your level (optional)
level-placeholder = Year 8, or “rusty”
target-date = Target date (optional)
date-placeholder = YYYY-MM-DD
documents-to-learn = Documents to learn from
start-learning = Start learning
error-target-date = The target date must be today or later, written as YYYY-MM-DD.
days-to-learn = Days to learn on
weekday = { $day ->
    [1] Mon
    [2] Tue
    [3] Wed
    [4] Thu
    [5] Fri
    [6] Sat
    *[7] Sun
    }
new-per-day = New cards a day
error-new-per-day = The number of new cards a day must be a whole number, such as 20.
edit-goal = Edit the goal
exercise = Exercise
placement = Placement question
card = Card
exercise-refused = A step of the tutor was refused, and it has been told why.
answer-or-ask = Your answer, or a question
answer-label = Answer:
hint = Hint
hint-count = Hint { $current } of { $total }
solution = Solution
skip = Skip
skipped = Skipped.
graded-right = That's right.
graded-wrong = Not quite.
graded-by-app = { $verdict } Checked by Waggle.
graded-by-tutor = { $verdict } Judged by the tutor.
slip-accent = Nearly. Look at the accents again.
slip-typo = Nearly. One letter is off.
key-corrected = The tutor has corrected the answer key.
key-corrected-solved = You were right. The tutor has corrected the answer key.
correct-key = Correct the answer key
form-other = That has the right value. Now give it in the form that the question asks for.
form-number = That has the right value. Now work it out.
form-reduced = That has the right value. Now give it in lowest terms.
form-decimal = That has the right value. Now give it as a decimal.
form-expanded = That has the right value. Now expand and simplify it.
form-factored = That has the right value. Now factor it completely.
overrule = Overrule the last grade
count-as-right = Count as right
count-as-wrong = Count as wrong
counted-as-right = You counted that answer as right.
counted-as-wrong = You counted that answer as wrong.
notice-tutor-without-tools = This model has no tools here. It can still teach, but there is no plan, and no exercise cards, mastery or reviews.
mastery-new = New
mastery-practising = Practising
mastery-mastered = Mastered
mastery-fading = Fading
reason-not-begun = Not practised yet.
reason-placed = Known at placement. One more new exercise confirms it.
reason-unproved = Begun on { $date }. It takes a new exercise on a later day.
reason-lapsed = A mistake or help on { $date }. It takes a new exercise on a later day.
reason-luck = Right, but the pick could have been luck. It takes another exercise.
reason-proved = A new exercise was solved without help on { $date }.
reason-learning = { $known } of { $total } cards were right twice in a row. It takes four in five.
reason-known = { $known } of { $total } cards were right twice in a row.
reason-fading = Your chance of recalling it has fallen to { $percent }%. Reviews bring it back.
begin-today = Begin today
begin-on = Begin on { $date }
check-today = Check today
check-on = Check on { $date }
next-step = { $step }: “{ $topic }”
last-practised = Last practised: “{ $topic }”
go-on-with = Let's go on with “{ $topic }”.
today = Today
mastered-count = { $count } of { $total } mastered
no-plan-yet = No plan yet
welcome-back = Welcome back after { $days } days
lets-go-on = Let's go on.
due-today = Due today
cards-due = { $count ->
    [0] No card is due
    [one] 1 card is due
    *[other] { $count } cards are due
    }
next-review = The next review is on { $date }.
turn-over = Turn over
rate-placeholder = How well did you know it? Type 1 to 4
rating-again = Again
rating-hard = Hard
rating-good = Good
rating-easy = Easy
reviews-done = All reviews are done
review = Review
your-answer = Your answer
enter-for-next = Enter shows the next card
check = Check
review-keys = { $alt }H hint · { $alt }S solution · { $alt }N skip · { $alt }O overrule · { $alt }E edit · Esc leave
review-done = All done for today
review-result = { $count } of { $total } right without help
progress = Progress
target-on = Target: { $date }
outlook-unknown = After three days of practice you will see when you may be done.
outlook-reached = You have mastered the whole plan.
outlook-finish = At this pace you will be done on { $finish }.
outlook-in-reach = The target is in reach: at this pace you will be done on { $finish }.
outlook-behind = The target is out of reach at this pace, which leads to { $finish }.
chart-answers = Answers for each entry
chart-unaided = Right without help
chart-aided = Wrong or helped
chart-load = Reviews in the next two weeks
cards = Cards
export-anki = Export for Anki
suspend = Suspend
suspended = Suspended
resume-card = Review it again
question = Question
right-answer = Right answer
error-card = A card needs a question and an answer.
edit-card = Edit the card
regrade-hint = If you correct only the answer, your earlier answers are graded anew.
no-entry = Without an entry
find-card = Find a card
cards-shown = { $first }–{ $last } of { $total }
add-cards = Add cards
add-these-cards = Add
add-cards-hint = One card a line: two sides with a dash, tab, comma or semicolon between them, or a sentence with {"{{"}gaps{"}}"}.
add-cards-placeholder = el perro - the dog
both-ways = Ask both ways
front-language = Language of the front
back-language = Language of the back
error-card-line = Line { $line } does not have two short sides like the others, or a gap.
error-many-cards = At most { $count } lines can be added at once.
cards-added = New cards: { $count }{ $known ->
    [0] {""}
    *[other] {"."} There already: { $known }
    }
goal-deleted = { $count ->
    [one] Deleted “{ $title }”, with its card and progress
    *[other] Deleted “{ $title }”, with its { $count } cards and progress
    }

## Rules, skills and MCP servers

rules-and-skills = Rules & Skills
rules = Rules
rules-hint = Standing instructions, which the model gets with every message.
rules-global = For all chats
rules-chat = For the open chat only
rules-placeholder = For example: Keep answers short.
skills = Skills
skills-hint = The model loads a skill that is on when its description fits. The “+” menu makes one apply to a whole chat. Those in .agents/skills of your home folder and of shared folders are found too.
no-skills-yet = None yet
skill-name = Name of a new skill
create-skill = Create
skill-in-home = Home folder
skill-in-shared = Shared folder
file-tools = File and shell tools
default-on = Default (on)
default-off = Default (off)
error-skill-front-matter = SKILL.md does not begin with front matter between two lines of ---.
error-skill-description = The front matter of SKILL.md has no description.
error-skill-name = A name has up to 64 small letters and digits, with single hyphens between them.
error-skill-taken = Another skill has this name.
error-skill-outside = A link leads out of the skill's folder.
error-skill-not-text = SKILL.md is not a text file.
mcp-servers = MCP Servers
add-servers = Add servers
add-servers-hint = Paste the JSON that you use in other apps. A server is a program that runs with your rights, outside the sandbox.
import-file = Import a file…
server-stopped = Starts when it is needed
server-starting = Starting…
server-running = { $count ->
    [one] Running, with 1 tool
    *[other] Running, with { $count } tools
    }
always-allowed = Always allowed
forget-permissions = Forget permissions
confirm-remote = Let the model use { $tool } of { $server }?
allow-once = Allow once
error-mcp-syntax = The JSON has a mistake in line { $line }.
error-mcp-no-servers = The JSON names no server with a command or a URL.
error-mcp-entry = Its “{ $key }” is missing, wrong or not supported.
error-mcp-off = The server is off.
error-mcp-program = The program { $program } was not found.
error-mcp-unauthorized = The server wants you to sign in, or does not accept the credentials.
error-mcp-input = The server needs this from you: { $what }
error-mcp-no-folder = The entry names a workspace folder. Share one under Tools & Security.
error-sign-in = Signing in failed.
error-keyring = The keyring cannot be used.
sign-in = Sign in
sign-out = Forget sign-in
sign-in-waiting = Go on in your browser.
sign-in-farewell = You can close this page and go back to Waggle.
error-mcp-ended = The server has ended unexpectedly. Its log is under Details.
error-mcp-timeout = The server did not answer in time.
error-mcp-unreachable = The server cannot be reached.
error-mcp-answer = The server answered with an error.
notice-server-failed = The MCP server { $name } has failed, so its tools are missing. Settings → MCP Servers says why.
notice-server-sign-in = The MCP server { $name } wants you to sign in, so its tools are missing. Use Settings → MCP Servers, or: waggle sign-in { $name }
delete-skill = Delete this skill with all its files, for good?

## Workflows

workflows = Workflows
workflows-hint = Saved steps for the model. Those that do not need each other run side by side.
new-workflow = New workflow
workflow-name = Name of the workflow
discard-changes = Discard changes
delete-workflow = Delete this workflow's file? Its runs stay.
step-count = { $count ->
    [one] 1 step
    *[other] { $count } steps
    }
step-number = step { $number }
step-name = Step name
step-after = Gets the output of
add-step = Add a step
remove-step = Remove this step
prompt = Prompt
prompt-placeholder = What should the model do?
prompt-hint = { $input } stands for the run's input, and { $step } for that step's output.
the-default-model = Default model
single-tools = Single tools
run = Run
run-input = Input for this run
runs = Runs
rerun = Rerun what is not done
delete-run = Delete this run and its transcripts
step-waiting = Waiting
step-running = Running
step-asking = Asks you
step-failed = Failed
step-stopped = Stopped
step-not-begun = This step has not begun.
error-round-limit = The limit of tool rounds was reached.
error-workflow-size = A workflow has 1 to { $most } steps.
error-step-name = “{ $name }” cannot name a step: it is empty, reserved or taken.
error-step-prompt = “{ $step }” has no prompt.
error-step-model = “{ $step }” needs both a provider and a model, or neither.
error-step-unknown = “{ $step }” comes after “{ $unknown }”, which is no step.
error-cycle = Steps cannot wait for each other in a circle: { $steps }.
error-unknown-workflow = There is no workflow “{ $name }”.
error-workflow-name = The workflow needs a name that is not taken, of letters, digits, spaces and hyphens. “{ $name }” is none.
example-proofread = Checks a text’s language and its reasoning side by side, then rewrites it.
example-decision = Argues for and against a decision side by side, then gives a verdict.

## Shortcuts

shortcuts = Keyboard shortcuts
key-ctrl = Ctrl
anywhere = Anywhere
in-a-chat = In a chat
next-chat = Next chat
next-control = Next button or field
return-last = Return to the last message
regenerate = Regenerate the answer
undo-last = Undo the last file changes
pick-option = Pick an option, allow or reject
other-version = Show another version
toggle-folds = Open the last thoughts and diffs
copy-answer = Copy the last answer
save-last-picture = Save the last picture as PNG
list-links = Open a link of the last answer
no-links = The last answer has no links.

## Undo

redo = Redo
redo-last = Redo what was undone last
undo-question = Take these changes back?
redo-question = Bring these changes back?
undo-may-be-yours = A file that you saved yourself while a command ran is in this list too. Leave such a file out.
undo-files = { $count ->
    [one] Undo 1 file
   *[other] Undo { $count } files
 }
redo-files = { $count ->
    [one] Redo 1 file
   *[other] Redo { $count } files
 }
page-of = Page { $current } of { $total }
effect-restore = is put back
effect-history = Git’s history is put back
effect-recreate = comes back
effect-remove = is removed
caveat-changed = has changed since
caveat-changed-stays = stays: has changed since
caveat-only-copy = stays: may be the only copy of a file
caveat-no-room = stays: unreadable, or no room to keep it for Redo
caveat-no-copy = stays: there is no earlier version
caveat-not-shared = stays: not in a writable shared folder
files-left = { $count ->
    [one] Done. One file was left as it is.
   *[other] Done. { $count } files were left as they are.
 }
files-reversed = Changed: { $done }. Left as they are: { $left }.
nothing-to-undo = The last response has left no changes to files.
nothing-to-redo = There is no Undo to reverse.
nothing-changed = Nothing was changed.
notice-redone = You brought back the changes to { $names }.
diff-repository = Git’s own files changed: commits, branches, stashes or what is staged.
copying = Copying the shared folders for Undo
and-more = and { $count } more
kilobytes = { $amount } KB
no-copy-of = Undo has no copy of:
confirm-no-undo = { $count ->
    [one] Undo has no copy of this file. May the command change or delete it for good?
   *[other] Undo has no copy of these files. May the command change or delete them for good?
 }
confirm-no-undo-folder = Undo has no copy of some files in { $folder }. May this chat’s commands change or delete those for good? If not, the folders around them are read-only.
error-undo-needs-yes = Nothing was changed. Without a terminal to ask on, add --yes.
error-endless = The answer went on beyond any model’s limit, so Waggle ended it. What had arrived is kept.
cli-undo = List the files that a chat’s last response changed, and take the changes back
cli-redo = Reverse the last Undo
cli-undo-yes = Do not ask. Files that have changed since are left as they are
cli-yes-each-no = (yes, each one, No)

## What an import brings

import-brought = With “{ $title }” came: { $things }.
import-rules = “{ $title }” came with rules for the model. They are off until you turn them on, which the chat offers in the window.
import-full-access = “{ $title }” had Full Access, which was left out.
brought-files = { $count ->
    [one] one file
   *[other] { $count } files
 }
brought-cards = { $count ->
    [one] one card
   *[other] { $count } cards
 }
brought-goal = the learning goal “{ $subject }”
brought-skills = a choice of skills ({ $names })
brought-folder = the working folder { $path }, which counts only if you share it
offered-rules = This chat was imported with rules for the model. They are off.
offered-rules-question = Turn these rules on?
use-rules = Use these rules
discard-rules = Discard
ignore-rules = Ignore them
folder-rules-question = Follow the AGENTS.md of { $folder } as rules?
folder-rules = AGENTS.md
folder-rules-hint = A chat follows the file in its working folder, as it is at that moment.
queue = Queue the message
send-or-queue = Send now. { $keys } waits for the answer.
queued = Goes when this answer is done
queued-held = Not sent yet
send-now = Send now
notice-finished = The answer is ready.
notice-failed = The answer has failed.
notice-asking = Waggle is waiting for you.
notifications = Notifications
notifications-hint = When a chat finishes or waits for you while the window is not in front.
model-titles = Titles by the model
model-titles-hint = After a chat’s first answer, its model is asked for a short title.
start-plan = Start a long-term plan
keep-editing = Keep editing
unsaved-skill = This skill has changes that are not saved.

## Backups and damage

backups = Backups
backups-hint = A backup holds your chats, cards, projects, workflows, skills and settings, but no keys. Restoring adds what is missing and overwrites nothing.
backup-path = A zip file’s path, or choose one with a button
back-up = Back up…
restore = Restore…
restore-missing = Restore what is missing
automatic-backup = Chats as of { $made } · { $size }
automatic-backups = Automatic backups
backed-up = { $count ->
    [one] Backed up one chat and your settings to { $path }.
   *[other] Backed up { $count } chats and your settings to { $path }.
 }
restored-files = Skills: { $skills } new. Workflows: { $workflows } new. Projects: { $projects } new.
grants-heading = The backup would also allow this:
grants-question = Allow all of that?
grants-given = That is allowed now.
grants-withheld = None of that was allowed. To allow it, restore again with --yes.
grant-folder = Reading and changing { $path }
grant-read-only-folder = Reading { $path }
grant-skill = The skill in { $path }
grant-rules = The AGENTS.md in { $path }
grant-web = Using the web: { $how }
grant-program = Starting { $path } for { $provider }
grant-server = The MCP server { $name }: { $address }
grant-server-off = The MCP server { $name }, switched off until you fill in its secrets: { $address }
disk-use = Disk use
disk-use-hint = Waggle copies your shared folders before a command, so that it can be undone. A file that does not fit is changed only with your yes. The chats are backed up once a day.
undo-copies = Copies for Undo
used-of = { $used } of { $room }
disk-budget = Disk budget in MB
clear-copies-title = Earlier versions
clear-copies-hint = Once they are removed, no change made so far can be undone.
clear-copies = Remove copies
salvage = Salvage
salvaging = Copying out all that can be read
start-again = Waggle can be started again
salvaged = { $count ->
    [one] The new store holds one chat.
   *[other] The new store holds { $count } chats.
 }
salvage-unseen = A whole chat, or the end of one, can be missing without a trace. If you have a backup, restore it too.
salvage-kept = The damaged file is kept as { $path }. Delete it once you are content.
salvage-not-needed = The store can be read whole, so it was left as it is.
harm = “{ $title }” ({ $id }) has lost { $losses }.
lost-entries = { $count ->
    [one] at least one message
   *[other] at least { $count } messages
 }
lost-files = { $count ->
    [one] one attachment
   *[other] { $count } attachments
 }
lost-record = its title and options
lost-cards = the latest state of its cards
notice-lost = A part of this chat is lost here, because the store was damaged. A backup may bring it back.
doctor-damaged = Parts of { $path } cannot be read. “waggle salvage” mends what it can.
error-store-in-use = Another Waggle has the chat store open. Close it first.
error-command-running = A command is running. Try again when it has ended.
error-backup-ending = The name of a backup has to end in .zip, and { $path } does not.
error-backup-occupied = { $path } is not a backup of Waggle, so it was not replaced. Choose another name.
error-not-a-backup = { $path } is not a backup of Waggle. To bring in an exported chat, import it.
error-backup-too-large = The disk has too little room to unpack { $path }.
cli-backup = Save all chats, projects, workflows, skills and settings, but no keys
cli-restore = Add what is missing from a backup
cli-restore-yes = Also take on its shared folders, permissions and MCP servers
cli-salvage = Copy all that can be read out of a damaged store

web = Web
sources = Sources
web-in-every-chat = Use the web in every chat
web-in-every-chat-hint = Lets the model search and read pages. For a single chat, use Web in its “+” menu.
web-addresses-hint = An address that you typed or that a search found is read at once. Before any other, Waggle asks you.
search-service = Search service
search-service-hint = Choose who gets the model’s search words. Without one, it can only read addresses.
search-key = API key
search-keyless = { $name } answers a few searches a day without a key, and more with one.
search-needs-key = { $name } needs a key from your account there.
search-searxng = The address of your own instance, which has to allow the format json.
try-search = Test
search-works = { $count ->
    [one] It works, and found one page.
   *[other] It works, and found { $count } pages.
}
confirm-fetch = Open this address? Neither you nor a search gave it, and whatever is in it reaches that site.
error-search-address = Enter the search service’s address.
error-search-key = This service needs a key.
error-search-refused = The search service refuses.
error-search-limit = The search service’s limit is reached.
error-search-json = This instance does not answer in JSON. Its settings have to list json under search.formats.
error-not-a-search = What answers there is no search service.

## Projects and search

project = Project
projects = Projects
no-project = No project
new-project = New project…
project-name = Name of the project
project-menu = Rename or delete
delete-project = Delete project
project-deleted = Deleted the project “{ $name }”. Its chats and documents stay.
new-chat-here = Start a chat
no-chats-in-project = No chats here yet. Start one, or drag some onto the project.
project-rules = Rules
project-rules-hint = Every chat of this project follows them.
project-rules-placeholder = What the project is about, and how to answer
project-model = Model for new chats
project-documents = Documents
project-documents-hint = Only this project’s chats can search these folders, and they change nothing there. The passages that are found go to the chat’s model.
goal-project-hint = The tutor follows its rules and searches its documents.
archive = Archive
archive-chats = Move to the archive
unarchive = Take out of the archive
move-to = Move to a project…
select-chat = Select
selected-chats = { $count } selected
drop-chats = { $count ->
    [one] Drop it on a project
    *[other] Drop { $count } chats on a project
    }
chats-moved = { $count ->
    [one] Moved the chat to “{ $name }”
    *[other] Moved { $count } chats to “{ $name }”
    }
chats-archived = { $count ->
    [one] Archived the chat
    *[other] Archived { $count } chats
    }
chats-unarchived = { $count ->
    [one] The chat is back in the list
    *[other] { $count } chats are back in the list
    }
chats-deleted = { $cards ->
    [0] Deleted { $count } chats
    *[other] Deleted { $count } chats, with their cards and progress
    }
error-project-name = A project’s name is also its file’s. It cannot hold / \ : * ? " < > |, begin with a dot, be a device’s name such as NUL, or be very long.
error-project-taken = There is a project “{ $name }” already.
error-unknown-project = There is no project “{ $name }”.
grant-documents = Reading { $path } for the project { $name }
documents-indexed = { $count ->
    [one] One document is indexed.
    *[other] { $count } documents are indexed.
    }
document-skipped = Skipped { $name }: { $reason }
document-no-text = It has no text. It may be empty, or a scan.
error-date = Write a date such as 2026-12-31 or 31.12.2026.
document-key = It holds a private key.
project-without-file = This project has no file, so it has no rules or documents. Its chats were imported, or its file was renamed or removed.
error-project-file = { $path } has a mistake in line { $line }. The project’s chats send nothing until it is mended.
all-chats-sorted = All chats are in projects or in the archive.
document-other-kind = It is no kind of document that Waggle reads.
more-skipped = { $count ->
    [one] One more file was skipped.
    *[other] { $count } more files were skipped.
    }
folder-unreachable = { $path } is missing, protected or cannot be read.
too-many-documents = Only the first { $count } files are indexed.
spot-page = page { $number }
spot-slide = slide { $number }
spot-part = part { $number }
open-whole-file = Open the whole file
cited-page-gone = This page has no text any more. The file may have changed.
all-chats = All chats
any-time = Any time
past-week = Past week
past-month = Past month
past-year = Past year
over-a-year = Over a year ago
search-settings = Search
search-by-meaning = Search by meaning
search-by-meaning-hint = A small model finds “vehicle inspection” when you ask about the car’s check-up. It is downloaded from Hugging Face and runs on this computer.
meaning-offer = Find things by their meaning too, with a small model that runs on this computer?
meaning-english = English ({ $size })
meaning-multilingual = 50 languages ({ $size })
no-thanks = No, thanks
reranker = Read the best hits again
reranker-hint = A second model ({ $size }) puts them in a better order, which takes a moment longer.
index-reading = Reading documents · { $done } of { $total }
index-embedding = Indexing by meaning · { $done } of { $total }
index-paused = Indexing goes on when no answer or voice needs the processor.
index-complete = The indexes are up to date.
search-words-alone = Searching by words alone.
search-incomplete = Some messages can be found only by their words until you run `waggle index`.
error-search-model = The model for searching by meaning cannot be used.
error-search-model-name = “{ $name }” under [search] is neither a folder’s full path nor of the form owner/repo.
error-search-model-missing = { $name } has not been downloaded. The window or `waggle index` does that.
cli-index = Bring the search indexes of chats and projects up to date
cli-project = Ask in this project, with its rules and documents
cli-search-project = Search only this project’s chats
cli-search-since = Only what was written on or after this day
cli-search-until = Only what was written on or before this day

## For screen readers

close = Close
more = More
previous = Previous
menu = Menu
zoom-in = Larger
zoom-out = Smaller
transcript = Conversation
transcript-keys = Up and down read it. With Ctrl they go from message to message.
confirm-keys = { $alt }1 allows it, and { $alt }2 rejects it.
said-message = Message
said-sidebar = Sidebar
said-code = code
said-removed = Removed line
said-added = Added line
said-done = Done
said-open = To do
said-failed = Failed
said-working = Working
said-time = Time
said-tools = Tools
said-regenerate = Regenerate
said-read-aloud = Read aloud
said-earlier-version = Earlier version
said-later-version = Later version
said-delete-version = Delete this version
said-panel-width = Width of the right panel
said-enlarged = Enlarged picture. Escape closes it.
said-struck = struck out: { $words }, end
said-chosen = Chosen: { $options }
said-sure = Are you sure? Press “{ $button }” again, or Cancel.
said-undoable = Undo is offered for ten seconds.
said-more-for = More for { $name }
said-return = Return to this message
said-rest = The rest is in the conversation.
said-waits-for = Waits for { $steps }
