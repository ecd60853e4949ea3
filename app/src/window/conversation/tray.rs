//! The chips of the files that will go with the next message. Each is read once, in the background.

use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;
use iced::widget::{bottom, button, center, column, container, hover, right, row, space};
use iced::{Bottom, Center, Element, Fill, Task};
use waggle_core::attachment::{self, Attachment, Content};
use waggle_core::blocking;
use waggle_core::chat::media::Unreadable;
use waggle_core::picture::Pixels;
use waggle_widgets::theme::{self, size};
use waggle_widgets::{Icon, Picture, ellipsis, font, spinner, style};

use super::figures;
use crate::i18n::t;
use crate::window::job::{Job, Output};
use crate::window::{Context, parts};
use crate::words;
use iced::widget::stack;
use waggle_widgets::focus::Button;

const SIDE: f32 = 60.0;
const DOCUMENT_WIDTH: f32 = 200.0;
const IMAGE_ENDINGS: [&str; 8] = ["png", "jpg", "jpeg", "webp", "gif", "bmp", "tif", "tiff"];

#[derive(Default)]
pub(crate) struct Tray {
    chips: Vec<Chip>,
    count: u64,
    /// Send was pressed while a file was still being read.
    is_awaited: bool,
    /// As the store has them.
    saved: Vec<Arc<Attachment>>,
}

struct Chip {
    id: ChipId,
    name: String,
    kind: Kind,
    state: State,
    /// Known before the chip is ready if it has been read before.
    attachment: Option<Arc<Attachment>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ChipId(u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Image,
    Document,
}

enum State {
    Reading { _job: Job },
    Ready(Ready),
    Failed(String),
}

#[derive(Debug, Clone)]
pub struct Ready {
    attachment: Arc<Attachment>,
    thumbnail: Option<Picture>,
    detail: String,
}

#[derive(Debug, Clone)]
pub enum Message {
    Read(ChipId, Output<Result<Ready, Unreadable>>),

    Move(ChipId, isize),
    Remove(ChipId),
    Enlarge(Bytes),
}

pub(crate) enum Action {
    Run(Task<Message>),
    Send,
    Enlarge(Bytes),
    Failed(String),
}

pub(crate) fn browse(kind: Kind) -> Task<PathBuf> {
    let endings = [IMAGE_ENDINGS.map(str::to_owned), IMAGE_ENDINGS.map(str::to_uppercase)].concat();
    let dialog = match kind {
        Kind::Image => parts::file_dialog(t!("images")).add_filter(t!("images"), &endings),
        Kind::Document => parts::file_dialog(t!("documents")),
    };
    parts::pick_files(dialog)
}

impl Tray {
    pub(crate) fn is_empty(&self) -> bool {
        self.chips.is_empty()
    }

    pub(crate) fn has_images(&self) -> bool {
        self.chips.iter().any(|chip| chip.kind == Kind::Image)
    }

    pub(crate) fn failure(&self) -> Option<String> {
        self.chips
            .iter()
            .find_map(|chip| if let State::Failed(reason) = &chip.state { Some(reason.clone()) } else { None })
    }

    /// `None` while one is still being read. [`Action::Send`] then follows.
    pub(crate) fn take(&mut self) -> Option<Vec<Arc<Attachment>>> {
        let ready =
            |chip: &Chip| if let State::Ready(ready) = &chip.state { Some(ready.attachment.clone()) } else { None };
        let attachments: Option<Vec<_>> = self.chips.iter().map(ready).collect();
        self.is_awaited = attachments.is_none();
        attachments.inspect(|_| self.chips.clear())
    }

    /// The `queued` ones and those that are ready, if the store has others.
    pub(crate) fn take_unsaved(
        &mut self,
        queued: impl Iterator<Item = Arc<Attachment>>,
    ) -> Option<Vec<Arc<Attachment>>> {
        let ready: Vec<_> = queued.chain(self.chips.iter().filter_map(|chip| chip.attachment.clone())).collect();
        let is_saved = ready.iter().map(Arc::as_ptr).eq(self.saved.iter().map(Arc::as_ptr));
        self.saved.clone_from(&ready);
        (!is_saved).then_some(ready)
    }

    /// Says whether the store had any, which are then to be saved again, as under another chat.
    pub(crate) fn touch(&mut self) -> bool {
        !std::mem::take(&mut self.saved).is_empty()
    }

    pub(crate) fn restore(&mut self, saved: Vec<Arc<Attachment>>, context: &Context) -> Task<Message> {
        self.saved.clone_from(&saved);
        self.give_back(saved, context)
    }

    pub(crate) fn add_file(&mut self, file: PathBuf, context: &Context) -> Task<Message> {
        let is_image =
            file.extension().is_some_and(|ending| IMAGE_ENDINGS.iter().any(|image| ending.eq_ignore_ascii_case(image)));
        let program = context.program.clone();
        self.add(attachment::name_of(&file), if is_image { Kind::Image } else { Kind::Document }, context, move || {
            Attachment::read(&file, &program).map(Arc::new)
        })
    }

    pub(crate) fn add_text(&mut self, text: String, context: &Context) -> Task<Message> {
        let name = format!("{}-{}.txt", t!("pasted"), self.count + 1);
        let program = context.program.clone();
        self.add(name.clone(), Kind::Document, context, move || {
            Attachment::of(name, text.into_bytes(), &program).map(Arc::new)
        })
    }

    pub(crate) fn add_pixels(&mut self, pixels: Arc<Pixels>, context: &Context) -> Task<Message> {
        let name = format!("{}-{}", t!("pasted"), self.count + 1);
        self.add(name.clone(), Kind::Image, context, || {
            Attachment::of_pixels(name, Arc::unwrap_or_clone(pixels)).map(Arc::new)
        })
    }

    pub(crate) fn give_back(&mut self, attachments: Vec<Arc<Attachment>>, context: &Context) -> Task<Message> {
        Task::batch(attachments.into_iter().map(|attachment| {
            let known = attachment.clone();
            let task = self.add(attachment.name.clone(), kind_of(&attachment), context, || Ok(attachment));
            if let Some(chip) = self.chips.last_mut() {
                chip.attachment = Some(known);
            }
            task
        }))
    }

    pub(crate) fn update(&mut self, message: Message) -> Action {
        let position = |id| self.chips.iter().position(|chip| chip.id == id);
        match message {
            Message::Read(id, read) => {
                let Some((at, read)) = position(id).zip(read.current()) else { return Action::Run(Task::none()) };
                let chip = &mut self.chips[at];
                match read {
                    Ok(ready) => {
                        (chip.kind, chip.attachment, chip.state) =
                            (kind_of(&ready.attachment), Some(ready.attachment.clone()), State::Ready(ready))
                    }
                    Err(error) => {
                        let reason = words::attachment_error(&chip.name, &error);
                        (chip.state, self.is_awaited) = (State::Failed(reason.clone()), false);
                        return Action::Failed(reason);
                    }
                }
                if self.is_awaited {
                    return Action::Send;
                }
            }
            Message::Move(id, by) => {
                if let Some(from) = position(id)
                    && let Some(to) = from.checked_add_signed(by)
                    && to < self.chips.len()
                {
                    self.chips.swap(from, to);
                }
            }
            Message::Remove(id) => {
                self.is_awaited = false;
                self.chips.retain(|chip| chip.id != id);
            }
            Message::Enlarge(bytes) => return Action::Enlarge(bytes),
        }
        Action::Run(super::focus())
    }

    pub(crate) fn view(&self) -> Option<Element<'_, Message>> {
        let chips = self.chips.iter().enumerate().map(|(index, chip)| {
            let small = |icon: Icon, message| {
                let icon = center(icon.view().size(size::CAPTION));
                Button::new(icon, Some(message)).width(20).height(20).padding(0).style(style::button::badge)
            };
            let moves = row![
                (index > 0).then(|| small(Icon::ChevronLeft, Message::Move(chip.id, -1))),
                space::horizontal(),
                (index + 1 < self.chips.len()).then(|| small(Icon::ChevronRight, Message::Move(chip.id, 1))),
            ];
            let tip = if let State::Failed(reason) = &chip.state { reason } else { &chip.name };
            let remove = right(small(Icon::Close, Message::Remove(chip.id))).padding(2);
            parts::with_tip(stack![hover(chip.view(), bottom(moves).padding(2)), remove], tip.clone())
        });
        (!self.is_empty())
            .then(|| container(row(chips).spacing(6).align_y(Bottom).wrap()).padding(theme::space::XS).into())
    }

    fn add(
        &mut self,
        name: String,
        kind: Kind,
        context: &Context,
        read: impl FnOnce() -> Result<Arc<Attachment>, Unreadable> + Send + 'static,
    ) -> Task<Message> {
        self.count += 1;
        let (id, scale) = (ChipId(self.count), context.display.look.scale);
        let prepare = move || {
            let attachment = read()?;
            let (thumbnail, detail) = match &attachment.content {
                Content::Image(image) => (figures::thumbnail(&image.data, SIDE, scale).ok(), String::new()),
                Content::Document { extracted, scans, .. } => {
                    (None, words::document_detail(extracted.kind, extracted.pages.len(), !scans.is_empty()))
                }
            };
            Ok(Ready { attachment, thumbnail, detail })
        };
        let (job, task) = Job::start(Task::future(blocking(prepare)));
        self.chips.push(Chip { id, name, kind, attachment: None, state: State::Reading { _job: job } });
        task.map(move |read| Message::Read(id, read))
    }
}

impl Chip {
    fn view(&self) -> Element<'_, Message> {
        let sign: Element<'_, Message> = match (&self.state, self.kind) {
            (State::Ready(Ready { thumbnail: Some(thumbnail), attachment, .. }), _)
                if let Content::Image(image) = &attachment.content =>
            {
                let enlarge = Message::Enlarge(image.data.clone());
                return button(thumbnail.view()).padding(0).style(style::button::quiet).on_press(enlarge).into();
            }
            (State::Reading { .. }, _) => spinner(),
            (_, Kind::Image) => Icon::Image.view().style(style::text::muted).into(),
            (State::Failed(_), Kind::Document) => Icon::Alert.view().style(style::text::danger).into(),
            (State::Ready(_), Kind::Document) => Icon::File.view().style(style::text::accent).into(),
        };
        if self.kind == Kind::Image {
            return container(sign).center(SIDE).style(style::container::chip).into();
        }
        let detail = match &self.state {
            State::Ready(ready) => ready.detail.clone(),
            State::Failed(_) => t!("unreadable"),
            State::Reading { .. } => String::new(),
        };
        let name = ellipsis(&self.name).size(size::SMALL).font(font::MEDIUM).in_middle();
        let words = column![name, ellipsis(detail).size(size::CAPTION)].width(Fill);
        container(row![sign, words].spacing(theme::space::S).align_y(Center))
            .width(DOCUMENT_WIDTH)
            .center_y(SIDE)
            .padding(iced::padding::left(theme::space::M).right(theme::space::XL))
            .style(style::container::chip)
            .into()
    }
}

fn kind_of(attachment: &Attachment) -> Kind {
    if matches!(attachment.content, Content::Image(_)) { Kind::Image } else { Kind::Document }
}
