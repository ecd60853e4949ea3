//! Settings → Data: backups, and the disk that Undo takes. Its work goes on when the settings are closed.

use std::path::PathBuf;

use iced::widget::{column, row, space, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::backup::{self, Grants, Restored};
use waggle_core::copies::Copies;
use waggle_core::store::Backup;
use waggle_core::{Settings, file, guard, settings};
use waggle_widgets::{Icon, spinner, theme};

use super::settings::number::Number;
use super::{Context, parts};
use crate::i18n::t;
use crate::words::{self, Worded};

#[derive(Default)]
pub(crate) struct Data {
    path: String,
    work: Work,
    /// `None` until the page has been shown.
    budget: Option<Number<u32>>,
    usage: Option<Usage>,
    is_asking_to_clear: bool,
    clearing_failure: Option<String>,
}

#[derive(Default)]
enum Work {
    #[default]
    Idle,
    Running,
    /// With what a restored backup would still allow.
    Done(String, Grants),
    Failed(String),
}

#[derive(Debug, Clone)]
pub struct Usage {
    undo_bytes: u64,
    backups: Vec<Backup>,
}

#[derive(Debug, Clone)]
pub enum Message {
    PathChanged(String),
    PickTarget,
    PickSource,
    BackUp(PathBuf),
    Restore(PathBuf),
    Grant,
    Withhold,
    Finished(Result<(String, Grants), backup::Error>),
    BudgetChanged(String),
    Measured(Usage),
    AskToClear(bool),
    Clear,
    Cleared(Option<String>),
}

pub(crate) enum Action {
    Run(Task<Message>),
    Configure(Box<Settings>),
}

impl Data {
    pub(crate) fn show(&mut self, context: &Context) -> Task<Message> {
        self.budget = Some(Number::new(Some(context.settings.data.disk_budget_mb), 1..=u32::MAX));
        (self.is_asking_to_clear, self.clearing_failure) = (false, None);
        measure(context)
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        let (home, engine) = (context.home.clone(), &context.engine);
        match message {
            Message::PathChanged(path) => self.path = path,
            Message::PickTarget => {
                let name = format!("waggle-{}.zip", context.clock.today());
                let picked = parts::file_dialog(t!("back-up")).set_file_name(name).save_file();
                let task = Task::future(picked).and_then(|file| Task::done(Message::BackUp(file.path().into())));
                return Action::Run(task);
            }
            Message::PickSource => {
                let picked = parts::file_dialog(t!("restore")).add_filter("Waggle", &["zip", "backup"]).pick_file();
                let task = Task::future(picked).and_then(|file| Task::done(Message::Restore(file.path().into())));
                return Action::Run(task);
            }
            Message::BackUp(_) | Message::Restore(_) if matches!(self.work, Work::Running) => {}
            Message::BackUp(file) => {
                return self.begin(engine.with_store(move |store| {
                    Ok((words::backed_up(&backup::write(&home, store, &file)?, &file), Grants::default()))
                }));
            }
            Message::Restore(file) => {
                let worded = |restored: Restored| (restored.worded(), restored.grants);
                return self.begin(engine.with_store(move |store| backup::restore(&home, store, &file).map(worded)));
            }
            Message::Grant => {
                if let Work::Done(_, grants) = std::mem::take(&mut self.work) {
                    let give = move |_: &_| grants.give(&home).map(|()| (t!("grants-given"), Grants::default()));
                    return self.begin(engine.with_store(give));
                }
            }
            Message::Withhold => {
                if let Work::Done(_, grants) = &mut self.work {
                    *grants = Grants::default();
                }
            }
            Message::Finished(finished) => {
                self.work = finished
                    .map_or_else(|error| Work::Failed(error.worded()), |(said, grants)| Work::Done(said, grants));
                return Action::Run(measure(context));
            }
            Message::BudgetChanged(typed) => {
                let mut settings = Box::new(Settings::clone(&context.settings));
                if let Some(budget) = &mut self.budget {
                    budget.edit_or(typed, &mut settings.data.disk_budget_mb, settings::Data::default().disk_budget_mb);
                }
                return Action::Configure(settings);
            }
            Message::Measured(usage) => self.usage = Some(usage),
            Message::AskToClear(is_asking) => self.is_asking_to_clear = is_asking,
            Message::Clear => {
                self.is_asking_to_clear = false;
                let copies = Copies::new(home.copies());
                let clear = move |store: &waggle_core::Store| match guard::remove_copies(&copies, &store.versions()) {
                    Ok(true) => None,
                    Ok(false) => Some(t!("error-command-running")),
                    Err(error) => Some(words::file_error(&home.copies(), &error.to_string())),
                };
                return Action::Run(Task::perform(engine.with_store(clear), Message::Cleared));
            }
            Message::Cleared(failure) => {
                self.clearing_failure = failure;
                return Action::Run(measure(context));
            }
        }
        Action::Run(Task::none())
    }

    pub(crate) fn view(&self, settings: &Settings) -> Element<'_, Message> {
        column![self.backups(), self.disk(settings.data)].spacing(theme::space::L).into()
    }

    fn begin(
        &mut self,
        work: impl Future<Output = Result<(String, Grants), backup::Error>> + Send + 'static,
    ) -> Action {
        self.work = Work::Running;
        Action::Run(Task::perform(work, Message::Finished))
    }

    fn backups(&self) -> Element<'_, Message> {
        let when_idle = |message| (!matches!(self.work, Work::Running)).then_some(message);
        let typed = (!self.path.trim().is_empty()).then(|| file::typed_path(&self.path));
        let restore = typed.clone().map_or(Message::PickSource, Message::Restore);
        let controls = row![
            parts::field(&t!("backup-path"), &self.path, Message::PathChanged),
            parts::secondary(text(t!("restore")), when_idle(restore)),
            parts::primary(text(t!("back-up")), when_idle(typed.map_or(Message::PickTarget, Message::BackUp))),
        ];
        let automatic = self.usage.iter().flat_map(|usage| &usage.backups).map(|backup| {
            let about = t!("automatic-backup", made = words::moment(backup.made), size = words::bytes(backup.bytes));
            let restore =
                parts::action(Icon::Undo, t!("restore-missing"), when_idle(Message::Restore(backup.path.clone())));
            row![parts::body(about).width(Fill), restore].align_y(Center).into()
        });
        let card = column![
            parts::introduction(t!("backups"), t!("backups-hint")),
            controls.spacing(theme::space::S),
            self.outcome()
        ];
        parts::card(card.extend(automatic)).into()
    }

    fn outcome(&self) -> Option<Element<'_, Message>> {
        let (said, grants) = match &self.work {
            Work::Idle => return None,
            Work::Running => return Some(spinner()),
            Work::Failed(reason) => return Some(parts::failure(reason)),
            Work::Done(said, grants) => (said, &grants.0),
        };
        let question = (!grants.is_empty()).then(|| {
            let buttons = row![
                space::horizontal(),
                parts::primary(text(t!("allow")), Some(Message::Grant)),
                parts::secondary(text(t!("reject")), Some(Message::Withhold))
            ];
            let listed = Vec::from_iter(grants.iter().map(Worded::worded)).join("\n");
            column![parts::body(t!("grants-heading")), parts::verbatim(listed), buttons.spacing(theme::space::S)]
                .spacing(theme::space::S)
        });
        Some(column![parts::success(parts::body(said)), question].spacing(theme::space::M).into())
    }

    fn disk(&self, data: settings::Data) -> Element<'_, Message> {
        let share = |name: String, used: u64, room: u64| {
            let amount = parts::hint(t!("used-of", used = words::bytes(used), room = words::bytes(room)));
            column![row![parts::body(name).width(Fill), amount], parts::gauge(used as f32 / room.max(1) as f32, Fill)]
                .spacing(6)
        };
        let usage = self.usage.as_ref().map(|Usage { undo_bytes, backups }| {
            let backup_bytes = backups.iter().map(|backup| backup.bytes).sum();
            let undo = share(t!("undo-copies"), *undo_bytes, data.room_for_undo());
            column![undo, share(t!("automatic-backups"), backup_bytes, data.room_for_backups())]
                .spacing(theme::space::M)
        });
        let usual = settings::Data::default().disk_budget_mb.to_string();
        let budget = self.budget.as_ref().map(|budget| budget.view(&usual, Message::BudgetChanged));
        let clear =
            parts::destructive(t!("clear-copies"), self.is_asking_to_clear, Message::AskToClear, Message::Clear);
        parts::card(column![
            parts::introduction(t!("disk-use"), t!("disk-use-hint")),
            usage,
            budget.map(|field| parts::setting(t!("disk-budget"), None, field)),
            parts::setting(t!("clear-copies-title"), Some(t!("clear-copies-hint")), clear),
            self.clearing_failure.as_ref().map(parts::failure),
        ])
        .into()
    }
}

fn measure(context: &Context) -> Task<Message> {
    let copies = context.home.copies();
    let usage = context.engine.with_store(move |store| Usage {
        undo_bytes: file::bytes_in(&copies) + store.versions().bytes(),
        backups: store.backups(),
    });
    Task::perform(usage, Message::Measured)
}
