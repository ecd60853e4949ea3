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
is-default = Used for new chats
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
instructions = Instructions
instructions-hint = The model gets these in every chat.
instructions-placeholder = For example: Keep answers short.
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
import-hint = Takes an export of ChatGPT or Claude, as zip or JSON, or a chat that Waggle exported as JSON. What is here already is not added twice.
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
cli-go-on = Go on in this chat instead of a new one
cli-json = Print one JSON object a line
cli-chats = List the chats
cli-import = Import an export of ChatGPT, Claude or Waggle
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
doctor-not-needed = not found, and needed only for GGUF files

## Errors

cannot-start = Waggle cannot start
error-no-home = This account has no home folder. Set WAGGLE_HOME to a folder for Waggle’s files.
error-no-display = There is no display to open a window on. In a terminal, use: waggle ask "…"
error-empty-prompt = The message is empty.
error-no-answer = The turn ended without an answer.
error-no-model = No model is chosen. Pick one in the “+” menu, or get one with: waggle models get starter
error-unknown-provider = The settings have no provider named “{ $provider }”.
error-missing-key = { $provider } needs an API key. Enter it under Providers & Models.
error-missing-variable = The API key of { $provider } should be in the variable { $variable }, which is not set.
error-keys = The key cannot be read or saved: { $reason }
error-empty = The provider did not return a response (empty output). Try again, or choose another model.
error-output-budget = The output budget is used up and no answer came. Raise Max Output Tokens under Parameters, choose another model, or ask for less at a time.
error-declined = The model or its provider declined to answer.
error-bad-address = “{ $url }” is not a web address.
error-unreachable = Cannot reach { $url }. Is the server running, and is the address right?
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
error-store-damaged = The chat store in { $path } is damaged. Waggle has left it as it is. Restore it from a backup, or move it away to start afresh.
error-too-new = A newer Waggle wrote { $path }. Update Waggle to open it.
error-file = { $path } cannot be used.
error-settings = { $path } has a mistake in line { $line }. Until it is mended, no setting is saved.
error-llama-missing = llama-server, which runs local models, was not found. Install llama.cpp, or run: waggle models get llama-server
error-llama-no-release = llama.cpp has no release for { $platform }. Build it, and put llama-server on PATH.
error-llama-unknown-model = No GGUF folder holds the model { $model }.
error-llama-load = llama-server could not load the model. Its log ends with:
error-llama-crashed = llama-server crashed. Its log ends with:
error-download-network = The download from { $host } failed. Another try goes on where this one stopped.
error-download-refused = { $host } refused the download with status { $status }.
error-download-corrupt = { $path } does not match its checksum and was discarded.
error-hub-name = “{ $name }” does not name a model. Write it as owner/repo.
error-hub-not-found = Hugging Face has no public model { $name }.
error-hub-gated = { $name } is not open to everyone. Accept its terms on Hugging Face and set HF_TOKEN.
error-hub-no-model = { $name } has neither GGUF nor safetensors files.
error-hub-no-variant = There is no { $name }. These exist: { $available }
error-hub-architecture = Waggle cannot convert the architecture { $name }. Look for a GGUF version of this model.
error-hub-tokenizer = Waggle cannot convert the tokenizer { $name }. Look for a GGUF version of this model.
error-hub-no-template = This model has no chat template. Look for its instruct version.
error-not-an-export = { $path } is not an export of ChatGPT, Claude or Waggle.
error-export-damaged = { $path } is damaged or incomplete.
error-too-large = { $path } is too large to import.
error-unknown-ending = { $path } must end in .md, .html or .json.
error-link = { $url } cannot be opened.
error-link-refused = Waggle opens only http, https and mailto links, and this one is { $url }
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
    [one] one file changed
   *[other] { $count } files changed
 }
diff-new = new file
diff-deleted = deleted
diff-line = line { $line }
diff-lines = lines { $first }–{ $last }
diff-binary = No lines to compare: the file is binary or very large.
diff-more = Not shown: { $removed } more removed lines and { $added } more added ones.
undo-all = Undo all
undone = Undone
undo-conflict = These files have changed since. Undo would discard that too.
undo-anyway = Undo anyway
undo-left-behind = { $count ->
    [one] The later messages changed a file. Undo that too?
   *[other] The later messages made { $count } changes to files. Undo those too?
 }
keep = Keep
files-restored = The files are as they were.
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
error-not-shared = { $path } is not in a writable shared folder any more, so nothing was undone.
error-not-undone = { $path } cannot be put back.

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
save-png = Save PNG
save-as = Save as…
picture-copied = The picture is on the clipboard.
detail-pdf = { $pages ->
    [one] PDF, one page
   *[other] PDF, { $pages } pages
 }
detail-scan = { $pages ->
    [one] PDF with no text
   *[other] PDF with no text, { $pages } pages
 }
detail-text = { $pages ->
    [one] Text
   *[other] Text, { $pages } pages
 }
remove-to-send = Remove it to send the message.
notice-images-left-out = This model cannot see images, so it gets the message without them.
notice-document-cut = { $name } is too long for the context window: the model gets { $shown } of its { $pages } pages. With tools, it can search and read the rest.
notice-no-text = { $name } has no text, only pictures, and this model cannot see those.
notice-scans = { $name } has no text, so the model gets { $shown } of its { $pages } pages as pictures.
cli-attach = Send an image or a document along
cli-images = Save charts and screenshots here as art-N.png
error-attachment = { $name } cannot be attached. { $reason }
error-no-vision = This model cannot see images. Remove them, or choose a model that can.
error-password = It is protected by a password.
error-pdf-damaged = The PDF is damaged.
error-document-too-large = It is too large.
error-not-text = It is not an image, a PDF, an .xlsx workbook or text.
error-pdf-timeout = Reading it took too long.
error-no-pdfium = libpdfium, which reads PDFs, is not installed beside Waggle.
error-picture-missing = This picture is not stored with the chat.
error-drawing = This cannot be drawn.
error-drawing-too-complex = This is too complex to draw.
error-clipboard = The clipboard did not take the picture.
error-ending = { $path } must end in one of these: { $endings }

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
