//! Small pieces of interface that several features share.

use std::time::Duration;

use iced::widget::text::{IntoFragment, Wrapping};
use iced::widget::{
    Column, Container, Row, Scrollable, Text, column, container, progress_bar, row, scrollable, space, text,
    text_editor, tooltip,
};
use iced::{Center, Element, Fill, Padding};
use waggle_widgets::theme::{self, size};
use waggle_widgets::{Icon, ellipsis, font, style};

use crate::i18n::t;
use waggle_widgets::access::{self, Node, Role, Value};
use waggle_widgets::editor::{self, Draft};
use waggle_widgets::field::Field;
use waggle_widgets::focus::{Button, Standing};

/// The height of buttons, fields and the lines of lists.
pub(crate) const CONTROL: f32 = 32.0;
const PAGE: iced::widget::Id = iced::widget::Id::new("page");
const PAGE_WIDTH: f32 = 680.0;
const BUTTON_PADDING: Padding = Padding { top: 7.0, right: theme::space::M, bottom: 7.0, left: theme::space::M };

pub(crate) fn title<'a>(content: impl IntoFragment<'a>) -> Text<'a> {
    text(content).size(size::TITLE).font(font::BOLD)
}

pub(crate) fn heading<'a>(content: impl IntoFragment<'a>) -> Text<'a> {
    text(content).size(size::BODY).font(font::BOLD)
}

pub(crate) fn body<'a>(content: impl IntoFragment<'a>) -> Text<'a> {
    text(content).line_height(1.45).wrapping(Wrapping::WordOrGlyph)
}

pub(crate) fn hint<'a>(content: impl IntoFragment<'a>) -> Text<'a> {
    body(content).size(size::SMALL).style(style::text::muted)
}

pub(crate) fn with_icon<'a, Message: 'a>(
    icon: impl Into<Element<'a, Message>>,
    content: impl Into<Element<'a, Message>>,
) -> Row<'a, Message> {
    row![icon.into(), content.into()].spacing(theme::space::S).align_y(Center)
}

pub(crate) fn success<'a, Message: 'a>(words: Text<'a>) -> Element<'a, Message> {
    news(Role::Log, with_icon(Icon::Check.view().style(style::text::success), words))
}

pub(crate) fn failure<'a, Message: 'a>(reason: impl IntoFragment<'a>) -> Element<'a, Message> {
    let icon = container(Icon::Alert.view().style(style::text::danger)).padding([1, 0]);
    news(
        Role::Log,
        row![icon, body(reason).size(size::SMALL).style(style::text::danger).width(Fill)].spacing(theme::space::S),
    )
}

pub(crate) fn primary<'a, Message: Clone + 'a>(
    label: impl Into<Element<'a, Message>>,
    on_press: Option<Message>,
) -> Button<'a, Message> {
    Button::new(label, on_press).padding(BUTTON_PADDING).style(style::button::primary)
}

pub(crate) fn secondary<'a, Message: Clone + 'a>(
    label: impl Into<Element<'a, Message>>,
    on_press: Option<Message>,
) -> Button<'a, Message> {
    primary(label, on_press).style(style::button::outlined)
}

pub(crate) fn square<'a, Message: Clone + 'a>(
    content: impl Into<Element<'a, Message>>,
    on_press: Option<Message>,
) -> Button<'a, Message> {
    let content = container(content).center(Fill);
    Button::new(content, on_press).width(CONTROL).height(CONTROL).padding(0).style(style::button::quiet)
}

pub(crate) fn icon_button<'a, Message: Clone + 'a>(icon: Icon, tip: String, on_press: Message) -> Element<'a, Message> {
    with_tip(square(icon.view(), Some(on_press)), tip)
}

pub(crate) fn with_tip<'a, Message: 'a>(content: impl Into<Element<'a, Message>>, tip: String) -> Element<'a, Message> {
    let content = access::hint(content, tip.clone());
    let tip = container(body(tip).size(size::CAPTION))
        .max_width(360)
        .padding([theme::space::XS, theme::space::S])
        .style(style::container::tooltip);
    let delay = Duration::from_millis(450);
    tooltip(content, tip, tooltip::Position::Top).gap(theme::space::XS).padding(0).delay(delay).into()
}

/// A line of a list or menu.
pub(crate) fn line<'a, Message: Clone + 'a>(
    content: impl Into<Element<'a, Message>>,
    is_selected: bool,
    on_press: Option<Message>,
) -> Button<'a, Message> {
    let content = container(content).center_y(Fill);
    Button::new(content, on_press)
        .width(Fill)
        .height(CONTROL)
        .padding([0.0, theme::space::S])
        .style(style::button::row(is_selected))
        .standing(if is_selected { Standing::Selected } else { Standing::Plain })
}

pub(crate) fn labelled<'a, Message: 'a>(icon: Icon, label: impl IntoFragment<'a>) -> Row<'a, Message> {
    with_icon(icon.view(), ellipsis(label).width(Fill))
}

pub(crate) fn field<'a, Message: Clone + 'a>(
    placeholder: &str,
    value: &str,
    on_input: impl Fn(String) -> Message + 'a,
) -> Field<'a, Message> {
    waggle_widgets::field::field(placeholder, value, on_input).padding([7, 10]).style(style::input::field)
}

/// A field for several lines.
pub(crate) fn area<'a, Message: Clone + 'a>(
    draft: &'a Draft,
    placeholder: String,
    height: f32,
    on_action: fn(editor::Action) -> Message,
) -> Element<'a, Message> {
    area_with_id(None, draft, placeholder, height, on_action)
}

pub(crate) fn area_with_id<'a, Message: Clone + 'a>(
    id: Option<iced::widget::Id>,
    draft: &'a Draft,
    placeholder: String,
    height: f32,
    on_action: fn(editor::Action) -> Message,
) -> Element<'a, Message> {
    let mut field = text_editor(draft.content())
        .on_action(move |action| on_action(editor::Action::Editor(action)))
        .key_binding(move |press| editor::binding(press, on_action))
        .placeholder(placeholder.clone())
        .wrapping(Wrapping::WordOrGlyph);
    if let Some(id) = id {
        field = field.id(id);
    }
    access::described(editor::guard(field.height(height).padding(10).style(style::input::editor)), move || {
        draft.node(&placeholder)
    })
}

/// A small button with an icon and a word.
pub(crate) fn action<'a, Message: Clone + 'a>(
    icon: Icon,
    label: String,
    on_press: Option<Message>,
) -> Button<'a, Message> {
    secondary(with_icon(icon.view().size(size::LABEL), text(label).size(size::SMALL)).spacing(6), on_press)
}

pub(crate) fn tick<'a, Message: Clone + 'a>(
    label: impl IntoFragment<'a>,
    is_on: bool,
    on_press: Message,
) -> Button<'a, Message> {
    let mark = if is_on {
        Icon::Checked.view().style(style::text::accent)
    } else {
        Icon::Unchecked.view().style(style::text::muted)
    };
    line(with_icon(mark, ellipsis(label).size(size::SMALL).in_middle().width(Fill)), false, Some(on_press))
        .width(208)
        .standing(Standing::Tick(is_on))
}

/// A tick for each tool, Waggle's own first.
pub(crate) fn tool_ticks<'a, Message: Clone + 'a>(
    own: impl Iterator<Item = &'static str>,
    remote: &'a [String],
    disabled: &[String],
    on_toggle: fn(String) -> Message,
) -> Element<'a, Message> {
    let names = own.map(|name| -> &str { name }).chain(remote.iter().map(String::as_str));
    let ticks = names.map(|name| tick(name, !disabled.iter().any(|off| off == name), on_toggle(name.into())).into());
    row(ticks).width(Fill).wrap().into()
}

/// A card's heading over its explanation.
pub(crate) fn introduction<'a, Message: 'a>(name: String, explanation: String) -> Column<'a, Message> {
    column![heading(name), hint(explanation)].spacing(theme::space::XS)
}

/// A page's title after a button that leads back.
pub(crate) fn titled<'a, Message: Clone + 'a>(name: impl IntoFragment<'a>, on_back: Message) -> Row<'a, Message> {
    let name = ellipsis(name).size(size::TITLE).font(font::BOLD).width(Fill);
    row![icon_button(Icon::ArrowLeft, t!("back"), on_back), name].spacing(theme::space::S).align_y(Center)
}

pub(crate) fn verbatim<'a, Message: 'a>(content: impl IntoFragment<'a>) -> Element<'a, Message> {
    container(body(content).font(font::MONO).size(size::SMALL))
        .width(Fill)
        .padding(theme::space::S)
        .style(style::container::code)
        .into()
}

/// From 0 to 1.
pub(crate) fn gauge<'a, Message: 'a>(share: f32, length: impl Into<iced::Length>) -> Element<'a, Message> {
    let bar = progress_bar(0.0..=1.0, share).length(length).girth(6).style(style::input::progress);
    access::described(bar, move || Node { value: Some(Value::Share(share)), ..Node::new(Role::ProgressIndicator, "") })
}

/// A control under its name.
pub(crate) fn named<'a, Message: 'a>(name: String, control: impl Into<Element<'a, Message>>) -> Column<'a, Message> {
    column![text(name.clone()).size(size::SMALL).font(font::MEDIUM), group(name, String::new(), control)].spacing(6)
}

/// A control to the right of its name and explanation.
pub(crate) fn setting<'a, Message: 'a>(
    name: String,
    explanation: Option<String>,
    control: impl Into<Element<'a, Message>>,
) -> Element<'a, Message> {
    let control = group(name.clone(), explanation.clone().unwrap_or_default(), control);
    let words = column![body(name), explanation.map(hint)].width(Fill);
    row![words, control].spacing(theme::space::L).align_y(Center).into()
}

pub(crate) fn choices<'a, T: PartialEq + Copy, Message: Clone + 'a>(
    options: impl IntoIterator<Item = (T, String)>,
    chosen: T,
    on_choose: impl Fn(T) -> Message,
) -> Row<'a, Message> {
    let option = |(value, label): (T, String)| {
        let button = primary(text(label).size(size::SMALL), Some(on_choose(value)));
        button.style(style::button::choice(value == chosen)).standing(Standing::Choice(value == chosen)).into()
    };
    row(options.into_iter().map(option)).spacing(6)
}

/// For more choices than fit side by side.
pub(crate) fn select<'a, T: PartialEq + Clone + 'a, Message: 'a>(
    options: impl IntoIterator<Item = (T, String)>,
    chosen: &T,
    on_choose: impl Fn(T) -> Message + 'a,
) -> Element<'a, Message> {
    let (values, labels): (Vec<T>, _) = options.into_iter().unzip();
    let chosen = values.iter().position(|value| value == chosen);
    waggle_widgets::select(labels, chosen, move |index| on_choose(values[index].clone()))
}

pub(crate) fn switch<'a, Message: Clone + 'a>(is_on: bool, on_switch: impl Fn(bool) -> Message) -> Row<'a, Message> {
    choices([(true, t!("on")), (false, t!("off"))], is_on, on_switch)
}

pub(crate) fn card<'a, Message: 'a>(content: Column<'a, Message>) -> Container<'a, Message> {
    container(content.spacing(theme::space::L)).width(Fill).padding(20).style(style::container::card)
}

pub(crate) fn divider<'a, Message: 'a>() -> Element<'a, Message> {
    container(space()).width(Fill).height(1).style(style::container::divider).into()
}

/// One centred column that scrolls.
pub(crate) fn page<'a, Message: 'a>(content: Column<'a, Message>) -> Element<'a, Message> {
    let content = container(content.spacing(theme::space::L).max_width(PAGE_WIDTH))
        .center_x(Fill)
        .padding([theme::space::XXL, theme::space::XL]);
    scrolling(content).id(PAGE).height(Fill).into()
}

pub(crate) fn scrolling<'a, Message: 'a>(content: impl Into<Element<'a, Message>>) -> Scrollable<'a, Message> {
    scrollable(content).direction(style::scrollable::vertical()).style(style::scrollable::slim)
}

/// A page that takes the place of another would keep its scroll position.
pub(crate) fn to_top<T>() -> iced::Task<T> {
    iced::widget::operation::snap_to(PAGE, scrollable::RelativeOffset::START)
}

pub(crate) fn progress<'a, Message: Clone + 'a>(
    label: String,
    done: u64,
    total: u64,
    on_cancel: Message,
) -> Element<'a, Message> {
    let bar = gauge(done as f32 / total.max(1) as f32, Fill);
    let state = column![hint(label), bar].spacing(6);
    row![state, secondary(text(t!("cancel")), Some(on_cancel))].spacing(theme::space::L).align_y(Center).into()
}

/// Keeps its place in the widget tree while it is empty, so that its neighbours keep their focus and scroll position.
pub(crate) fn slot<'a, Message: 'a>(content: Option<impl Into<Element<'a, Message>>>) -> Element<'a, Message> {
    content.map_or_else(|| space().into(), Into::into)
}

/// Waggle's mark: a honeycomb cell.
pub(crate) fn emblem<'a, Message: 'a>(side: f32) -> Element<'a, Message> {
    let tile = container(Icon::Hexagon.view().size(side * 0.62)).center(side);
    tile.style(move |theme| style::container::emblem(theme, side * 0.28)).into()
}

pub(crate) fn file_dialog(title: String) -> rfd::AsyncFileDialog {
    rfd::AsyncFileDialog::new().set_title(title).set_directory(std::env::home_dir().unwrap_or_default())
}

pub(crate) fn pick_files(dialog: rfd::AsyncFileDialog) -> iced::Task<std::path::PathBuf> {
    iced::Task::future(dialog.pick_files()).and_then(|files| {
        iced::Task::stream(futures::stream::iter(files.into_iter().map(|file| file.path().to_owned())))
    })
}

/// A button for something that cannot be undone, which asks first. `on_ask` turns the question on and off.
pub(crate) fn destructive<'a, Message: Clone + 'a>(
    label: String,
    is_asking: bool,
    on_ask: impl Fn(bool) -> Message,
    on_confirm: Message,
) -> Row<'a, Message> {
    let (cancel, on_press) = if is_asking {
        (Some(secondary(text(t!("cancel")), Some(on_ask(false)))), on_confirm)
    } else {
        (None, on_ask(true))
    };
    let question = is_asking.then(|| t!("said-sure", button = label.as_str()));
    // Cancel takes the button's place at the edge, so that a double click does no harm.
    row![aside(question, secondary(text(label), Some(on_press)).style(style::button::danger)), cancel]
        .spacing(theme::space::S)
}

/// For a screen reader, controls that belong together. A field or a pick list in it takes its name.
pub(crate) fn group<'a, Message: 'a>(
    name: String,
    description: String,
    controls: impl Into<Element<'a, Message>>,
) -> Element<'a, Message> {
    access::described(controls, move || Node { description: description.clone(), ..Node::new(Role::Group, &name) })
}

/// A dialog keeps Tab within it, and a menu or a list of suggestions has a screen reader follow its highlight.
pub(crate) fn region<'a, Message: 'a>(
    role: Role,
    name: String,
    content: impl Into<Element<'a, Message>>,
) -> Element<'a, Message> {
    access::described(content, move || Node::new(role, &name))
}

/// A screen reader says it when it appears.
pub(crate) fn news<'a, Message: 'a>(role: Role, content: impl Into<Element<'a, Message>>) -> Element<'a, Message> {
    access::described(content, move || Node::news(role))
}

/// News for a screen reader alone, where the eye sees a change that has no words.
pub(crate) fn aside<'a, Message: 'a>(
    words: Option<String>,
    content: impl Into<Element<'a, Message>>,
) -> Element<'a, Message> {
    access::described(content, move || Node {
        name: words.clone().unwrap_or_default(),
        is_news: words.is_some(),
        // Its content keeps its identity when the words change.
        key: Some(0),
        ..Node::new(Role::GenericContainer, "")
    })
}
