//! Settings → Speech. It outlives the page, so that a download goes on when the settings are closed.

use std::time::Duration;

use futures::channel::mpsc;
use iced::widget::{Column, column, container, row, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::blocking;
use waggle_core::download::Progress;
use waggle_core::settings::{self, Patience, Speed};
use waggle_core::speech::{self, Event, Mode, Session, models};
use waggle_widgets::theme::space;
use waggle_widgets::{Icon, spinner, style};

use crate::i18n::{self, t};
use crate::window::job::{Job, Output};
use crate::window::{Context, parts};
use crate::words::{self, Worded};

/// Stepping through a pick list must not begin a download for each model on the way.
const SETTLING: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(crate) struct Speech {
    microphones: Vec<String>,
    meter: Option<Meter>,
    /// The settings that `models` is about.
    wanted: Option<settings::Speech>,
    models: Models,
    own_model: String,
}

struct Meter {
    microphone: Option<String>,
    level: Result<f32, speech::Error>,
    _session: Session,
    _events: Job,
}

#[derive(Default)]
enum Models {
    #[default]
    Missing,
    /// Dropping it cancels it. What has arrived stays for the next try.
    Getting {
        progress: Option<Progress>,
        _job: Job,
    },
    Ready,
    Failed(speech::Error),
}

#[derive(Debug, Clone)]
pub enum Message {
    Change(settings::Speech),
    OwnModelChanged(String),
    Microphones(Vec<String>),
    Heard(Output<Event>),
    Reported(Output<Update>),
    Cancel,
    Retry,
}

/// Of the download.
#[derive(Debug, Clone)]
pub enum Update {
    Progressed(Progress),
    Finished(Result<(), speech::Error>),
}

/// `get` is given where to report its progress.
pub(crate) fn download<F>(get: impl FnOnce(Box<dyn Fn(Progress) + Send>) -> F) -> (Job, Task<Output<Update>>)
where
    F: Future<Output = Result<(), speech::Error>> + Send + 'static,
{
    let (reports, progress) = mpsc::unbounded();
    let get = get(Box::new(move |now| drop(reports.unbounded_send(now))));
    Job::start(Task::batch([Task::run(progress, Update::Progressed), Task::perform(get, Update::Finished)]))
}

impl Speech {
    /// Call after every change. The microphone is open, and a download begins, only while the page shows.
    pub(crate) fn follow(&mut self, is_shown: bool, context: &Context) -> Task<Message> {
        let settings = &context.settings.speech;
        self.meter.take_if(|meter| !is_shown || !settings.enabled || meter.microphone != settings.microphone);
        if !settings.enabled {
            (self.wanted, self.models) = (None, Models::Missing);
        }
        if !is_shown || !settings.enabled {
            return Task::none();
        }
        let wanted = settings::Speech {
            microphone: None,
            patience: Patience::default(),
            speed: Speed::default(),
            ..settings.clone()
        };
        let models = if self.wanted.replace(wanted) == self.wanted { Task::none() } else { self.get_models(context) };
        Task::batch([models, if self.meter.is_none() { self.open_meter(context) } else { Task::none() }])
    }

    /// Returns the settings if they are to change.
    pub(crate) fn update(&mut self, message: Message) -> Option<settings::Speech> {
        match message {
            Message::Change(settings) => {
                self.own_model.clear();
                return Some(settings);
            }
            Message::OwnModelChanged(name) => self.own_model = name,
            Message::Microphones(names) => self.microphones = names,
            Message::Heard(event) => match (event.current()?, self.meter.as_mut()?) {
                (Event::Level(level), meter) => meter.level = Ok(level),
                (Event::Failed(error), meter) => meter.level = Err(error),
                _ => {}
            },
            Message::Reported(report) => match (report.current()?, &mut self.models) {
                (Update::Progressed(now), Models::Getting { progress, .. }) => *progress = Some(now),
                (Update::Progressed(_), _) => {}
                (Update::Finished(got), models) => *models = got.map_or_else(Models::Failed, |()| Models::Ready),
            },
            Message::Cancel => self.models = Models::Missing,
            Message::Retry => self.wanted = None,
        }
        None
    }

    pub(crate) fn view<'a>(&'a self, now: &'a settings::Speech) -> Element<'a, Message> {
        // With no language set, the English voice would be the one to be downloaded.
        let is_german = i18n::current() == settings::Language::German && now.fixed_language().is_none();
        let voice = now
            .voice
            .clone()
            .or_else(|| models::Voice::usual("de").filter(|_| is_german).map(|voice| voice.name.into()));
        let switch = parts::switch(now.enabled, |enabled| {
            Message::Change(settings::Speech { enabled, voice: voice.clone(), ..now.clone() })
        });
        let switch = parts::setting(t!("speech-input"), Some(t!("speech-hint")), switch);
        let main = column![switch, now.enabled.then(|| self.state())];
        let more = now
            .enabled
            .then(|| column![parts::card(self.listening(now)), parts::card(speaking(now))].spacing(space::L));
        parts::page(column![parts::title(t!("speech")), parts::card(main), more])
    }

    fn state(&self) -> Element<'_, Message> {
        let retry = |note: Element<'static, Message>| {
            let download = parts::secondary(text(t!("download")), Some(Message::Retry));
            row![container(note).width(Fill), download].spacing(space::L).align_y(Center).into()
        };
        match &self.models {
            Models::Getting { progress: None, .. } => parts::with_icon(spinner(), parts::hint(t!("connecting"))).into(),
            Models::Getting { progress: Some(Progress { stage, done, total }), .. } => {
                let label = t!(
                    "download-progress",
                    name = t!("speech-models"),
                    stage = stage.worded(),
                    done = words::bytes(*done),
                    total = words::bytes(*total)
                );
                parts::progress(label, *done, *total, Message::Cancel)
            }
            Models::Ready => parts::success(parts::hint(t!("speech-ready"))),
            Models::Missing => retry(parts::hint(t!("error-no-speech-model")).into()),
            Models::Failed(error) => retry(parts::failure(error.worded())),
        }
    }

    fn listening<'a>(&'a self, now: &'a settings::Speech) -> Column<'a, Message> {
        let change = Message::Change;
        let unplugged = now.microphone.iter().filter(|name| !self.microphones.contains(name));
        let microphones = self.microphones.iter().chain(unplugged).map(|name| (Some(name.clone()), name.clone()));
        let microphone =
            parts::select([(None, t!("system"))].into_iter().chain(microphones), &now.microphone, move |microphone| {
                change(settings::Speech { microphone, ..now.clone() })
            });
        let level = match self.meter.as_ref().map_or(&Ok(0.0), |meter| &meter.level) {
            Ok(level) => {
                parts::with_icon(Icon::Mic.view().style(style::text::muted), parts::gauge(*level, Fill)).into()
            }
            Err(error) => parts::failure(error.worded()),
        };
        let named = |language: models::Language| (language.code.to_owned(), language.worded());
        let mut languages: Vec<_> = models::languages().into_iter().map(named).collect();
        languages.sort_by(|(_, one), (_, other)| one.cmp(other));
        let languages = [(settings::Speech::ANY_LANGUAGE.to_owned(), t!("automatic"))].into_iter().chain(languages);
        let language = parts::select(languages, &now.language, move |language| {
            change(settings::Speech { language, ..now.clone() })
        });

        let known = models::WHISPER
            .map(|model| (model.name.to_owned(), format!("{} · {}", model.name, words::bytes(model.download_bytes))));
        let is_own = known.iter().all(|(name, _)| *name != now.model);
        let own =
            is_own.then(|| (now.model.clone(), now.model.rsplit(['/', '\\']).next().unwrap_or_default().to_owned()));
        let model = parts::select(known.into_iter().chain(own), &now.model, move |model| {
            change(settings::Speech { model, ..now.clone() })
        });
        let typed = self.own_model.trim();
        let submit = (!typed.is_empty()).then(|| change(settings::Speech { model: typed.into(), ..now.clone() }));
        let field = parts::field(&t!("own-speech-model"), &self.own_model, Message::OwnModelChanged);
        let own = row![field.on_submit_maybe(submit.clone()), parts::secondary(text(t!("use")), submit)];

        let patiences = [
            (Patience::Short, t!("patience-short")),
            (Patience::Normal, t!("patience-normal")),
            (Patience::Long, t!("patience-long")),
        ];
        let patience =
            parts::choices(patiences, now.patience, |patience| change(settings::Speech { patience, ..now.clone() }));
        column![
            parts::setting(t!("microphone"), None, microphone),
            level,
            parts::divider(),
            parts::setting(t!("language"), Some(t!("speech-language-hint")), language),
            parts::divider(),
            parts::setting(t!("speech-model"), Some(t!("speech-model-hint")), model),
            own.spacing(space::S),
            parts::divider(),
            parts::setting(t!("patience"), Some(t!("patience-hint")), patience),
        ]
    }

    fn open_meter(&mut self, context: &Context) -> Task<Message> {
        let (session, mut events) = Session::start(&context.home, &context.settings.speech, Mode::Meter);
        let (job, events) = Job::start(Task::stream(futures::stream::poll_fn(move |waker| events.poll_recv(waker))));
        let microphone = context.settings.speech.microphone.clone();
        self.meter = Some(Meter { microphone, level: Ok(0.0), _session: session, _events: job });
        Task::batch([events.map(Message::Heard), Task::perform(blocking(speech::microphones), Message::Microphones)])
    }

    fn get_models(&mut self, context: &Context) -> Task<Message> {
        let (home, settings) = (context.home.clone(), context.settings.speech.clone());
        let (job, task) = download(|report| async move {
            let (searched, wanted) = (home.clone(), settings.clone());
            if blocking(move || models::is_ready(&searched, &wanted)).await {
                return Ok(());
            }
            tokio::time::sleep(SETTLING).await;
            models::get(&home, &settings, report).await
        });
        self.models = Models::Getting { progress: None, _job: job };
        task.map(Message::Reported)
    }
}

fn speaking(now: &settings::Speech) -> Column<'_, Message> {
    let switch = parts::switch(now.speak_answers, |speak_answers| {
        Message::Change(settings::Speech { speak_answers, ..now.clone() })
    });
    let voices = models::VOICES.iter().map(|voice| (Some(voice.name.to_owned()), voice.name.to_owned()));
    let voices = [(None, t!("automatic")), (Some(settings::Speech::SYSTEM_VOICE.to_owned()), t!("system"))]
        .into_iter()
        .chain(voices);
    let voice = parts::select(voices, &now.voice, |voice| Message::Change(settings::Speech { voice, ..now.clone() }));
    let own = Some(now.speed).filter(|speed| !Speed::STEPS.contains(speed));
    let speeds = Speed::STEPS.into_iter().chain(own).map(|speed| (speed, t!("percent", amount = speed.percent())));
    let speed = parts::select(speeds, &now.speed, |speed| Message::Change(settings::Speech { speed, ..now.clone() }));
    column![
        parts::setting(t!("speak-answers"), Some(t!("speak-answers-hint")), switch),
        parts::divider(),
        parts::setting(t!("voice"), Some(t!("voice-hint")), voice),
        parts::divider(),
        parts::setting(t!("speed"), Some(t!("speed-hint")), speed),
    ]
}
