//! How things look right now, from the settings and what the system says.

use iced::theme::Mode;
use iced::{Subscription, Task, Theme, system, window};
use waggle_core::settings::{self, Appearance};
use waggle_widgets::theme::Colors;
use waggle_widgets::transcript::{Labels, Look};

use crate::i18n::t;
use crate::words::Worded;
use waggle_core::chart;
use waggle_markup::markdown::Alert;

pub(crate) struct Display {
    system_mode: Mode,
    system_scale: f32,
    wants_contrast: bool,
    pub theme: Theme,
    pub look: Look,
}

#[derive(Debug, Clone)]
pub enum Message {
    ModeChanged(Mode),
    Rescaled(f32),
    Wishes { contrast: bool, stillness: bool },
}

impl Display {
    pub(crate) fn new(appearance: Appearance) -> (Self, Task<Message>) {
        let look = look(appearance, Mode::None, 1.0, false);
        let display = Self {
            system_mode: Mode::None,
            system_scale: 1.0,
            wants_contrast: false,
            theme: look.colors.theme(),
            look,
        };
        let scale = window::oldest().and_then(window::scale_factor);
        (display, Task::batch([system::theme().map(Message::ModeChanged), scale.map(Message::Rescaled)]))
    }

    pub(crate) fn update<T>(&mut self, message: Message, appearance: Appearance) -> Task<T> {
        match message {
            Message::ModeChanged(mode) => self.system_mode = mode,
            Message::Rescaled(scale) => self.system_scale = scale,
            Message::Wishes { contrast, stillness } => {
                self.wants_contrast = contrast;
                waggle_widgets::hold_still(stillness);
            }
        }
        self.refresh(appearance);
        Task::none()
    }

    pub(crate) fn refresh(&mut self, appearance: Appearance) {
        self.look = look(appearance, self.system_mode, self.system_scale, self.wants_contrast);
        self.theme = self.look.colors.theme();
    }

    pub(crate) fn chart_theme(&self) -> chart::Theme {
        if self.look.colors.is_dark() { chart::Theme::Dark } else { chart::Theme::Light }
    }

    pub(crate) fn subscription() -> Subscription<Message> {
        let rescaled = iced::event::listen_with(|event, _, _| match event {
            iced::Event::Window(window::Event::Rescaled(scale)) => Some(Message::Rescaled(scale)),
            _ => None,
        });
        Subscription::batch([system::theme_changes().map(Message::ModeChanged), rescaled, wishes()])
    }
}

fn look(appearance: Appearance, system_mode: Mode, system_scale: f32, is_stark: bool) -> Look {
    let mode = match appearance.theme {
        settings::Theme::System => system_mode,
        settings::Theme::Light => Mode::Light,
        settings::Theme::Dark => Mode::Dark,
    };
    let labels = Labels {
        copy: t!("copy"),
        show_text: t!("show-text"),
        show_tree: t!("show-tree"),
        load_image: t!("load-image"),
        show_source: t!("show-source"),
        show_drawing: t!("show-drawing"),
        details: t!("details"),
        alerts: Alert::ALL.map(|alert| alert.worded()),
    };
    Look { colors: Colors::for_mode(mode, is_stark), scale: system_scale * appearance.zoom.factor(), labels }
}

/// From the desktop's settings portal.
#[cfg(target_os = "linux")]
fn wishes() -> Subscription<Message> {
    use mundy::{Contrast, Interest, Preferences, ReducedMotion};

    Subscription::run(|| Preferences::stream(Interest::Contrast | Interest::ReducedMotion)).map(|wishes| {
        Message::Wishes {
            contrast: wishes.contrast == Contrast::More,
            stillness: wishes.reduced_motion == ReducedMotion::Reduce,
        }
    })
}

#[cfg(not(target_os = "linux"))]
fn wishes() -> Subscription<Message> {
    Subscription::none()
}
