//! From the command line to an open window.

use std::path::PathBuf;
use std::sync::Arc;

use iced::{Size, window};
use waggle_core::chat::{Chat, Id};
use waggle_core::provider::discovery::{self, Candidate};
use waggle_core::{Home, Store, store};
use waggle_widgets::font;
use waggle_widgets::theme::{self, size};

use super::conversation::Loaded;
use super::desktop::{Desktop, System};
use super::failure::Failure;
use super::{Waggle, renderer};
use crate::i18n::t;
use crate::start::{self, LoadedSettings};
use crate::words::Worded;
use waggle_core::Clock;
use waggle_core::attachment::Outgoing;

const ICON: &[u8] = include_bytes!("../../../assets/waggle.png");

const FIRST_SIZE: Size = Size::new(1180.0, 780.0);

/// All that the first frame shows, read before there is a UI thread to hold up.
#[derive(Clone)]
pub struct Boot {
    pub(super) home: Home,
    pub(super) store: Store,
    pub(super) settings: LoadedSettings,
    pub(super) chats: Vec<Chat>,
    pub(super) draft: Outgoing,
    pub(super) opened: Option<Loaded>,
    /// The Waggle executable.
    pub program: PathBuf,
    /// Where the first run looks for servers.
    pub candidates: Vec<Candidate>,
    pub clock: Clock,
    pub desktop: Arc<dyn Desktop>,
    pub(super) begins_voice_chat: bool,
}

impl Boot {
    pub fn read(home: Home, settings: LoadedSettings, chat: Option<Id<Chat>>) -> Result<Self, store::Error> {
        let store = start::open_store(&home)?;
        let opened = chat.map(|chat| Loaded::read(&store, chat)).transpose()?;
        let (chats, draft) = (store.chats()?, Outgoing::of_draft(&store, None)?);
        Ok(Self {
            home,
            store,
            settings,
            chats,
            draft,
            opened,
            program: start::program(),
            candidates: discovery::default_candidates(),
            clock: Clock::system(),
            desktop: Arc::new(System::default()),
            begins_voice_chat: false,
        })
    }
}

/// Call while the process has one thread.
pub fn run(
    home: Home,
    settings: LoadedSettings,
    chat: Option<Id<Chat>>,
    begins_voice_chat: bool,
) -> Result<(), String> {
    super::memory::share_between_threads();
    super::memory::unmap_relocations();
    if !renderer::has_display() {
        return Err(t!("error-no-display"));
    }
    renderer::choose();
    #[cfg(target_os = "macos")]
    super::system_quit::allow_while_listening();
    font::install();

    let boot = Boot::read(home.clone(), settings, chat);
    let size = boot.as_ref().ok().and_then(|boot| boot.store.window_size().ok()?).map_or(FIRST_SIZE, Size::from);
    let ended = match boot {
        Ok(boot) => iced::application(
            move || Waggle::new(Boot { begins_voice_chat, ..boot.clone() }),
            Waggle::update,
            Waggle::view,
        )
        .title(Waggle::title)
        .theme(Waggle::theme)
        .scale_factor(Waggle::zoom)
        .subscription(Waggle::subscription)
        .settings(iced_settings())
        .window(window::Settings {
            exit_on_close_request: false,
            visible: !waggle_widgets::access::Bridge::OPENS_HIDDEN,
            ..window_settings(size)
        })
        .run(),
        Err(error @ store::Error::UnknownChat(_)) => return Err(error.worded()),
        Err(error) => {
            tracing::error!("{error}");
            let said = error.worded();
            let _ = show_failure(Failure::new(home, error));
            return Err(said);
        }
    };
    ended.map_err(|error| error.to_string())
}

fn show_failure(failure: Failure) -> iced::Result {
    iced::application(move || failure.clone(), Failure::update, Failure::view)
        .title("Waggle")
        .theme(theme::LIGHT.theme())
        .settings(iced_settings())
        .window(window_settings(Size::new(620.0, 400.0)))
        .run()
}

pub fn iced_settings() -> iced::Settings {
    iced::Settings {
        default_font: font::TEXT,
        default_text_size: size::LABEL.into(),
        antialiasing: false,
        ..iced::Settings::default()
    }
}

fn window_settings(size: Size) -> window::Settings {
    let icon = waggle_core::picture::read(ICON)
        .ok()
        .and_then(|icon| window::icon::from_rgba(icon.rgba, icon.width, icon.height).ok());
    window::Settings {
        size,
        min_size: Some(Size::new(600.0, 400.0)),
        icon,
        #[cfg(target_os = "linux")]
        platform_specific: window::settings::PlatformSpecific {
            application_id: "waggle".into(),
            override_redirect: false,
        },
        ..window::Settings::default()
    }
}
