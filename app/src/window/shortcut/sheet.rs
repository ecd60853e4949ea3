//! The list of shortcuts.

use iced::widget::{center, column, container, mouse_area, opaque, row, text};
use iced::{Center, Element, Fill};
use waggle_widgets::access::Role;
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, font, style};

use crate::i18n::t;
use crate::window::parts;
use crate::words;

pub(crate) fn view<'a, Message: Clone + 'a>(on_close: Message) -> Element<'a, Message> {
    let command =
        |key: &str| if cfg!(target_os = "macos") { format!("⌘{key}") } else { format!("{}+{key}", t!("key-ctrl")) };
    let alt = words::alt;
    let anywhere = vec![
        (t!("new-chat"), command("N")),
        (t!("search-chats"), command("K")),
        (t!("next-chat"), format!("{}+Tab", t!("key-ctrl"))),
        (t!("learning"), command("L")),
        (t!("workflows"), command("G")),
        (t!("settings"), command(",")),
        (t!("show-sidebar"), command("B")),
        (t!("zoom"), ["+", "−", "0"].map(command).join(", ")),
        (t!("next-control"), "Tab".into()),
        (t!("shortcuts"), "F1".into()),
        (t!("quit"), command("Q")),
    ];
    let learning = vec![
        (t!("hint"), alt("H")),
        (t!("solution"), alt("S")),
        (t!("skip"), alt("N")),
        (t!("overrule"), alt("O")),
        (t!("today"), alt("T")),
        (t!("review"), alt("R")),
    ];
    let chat = vec![
        (t!("plus-menu"), command("M")),
        (t!("find"), command("F")),
        (t!("toggle-panel"), command("J")),
        (t!("dictate"), command("D")),
        (t!("voice-chat"), command("T")),
        (t!("stop"), "Esc".into()),
        (t!("queue"), words::queue_keys()),
        (t!("rename"), "F2".into()),
        (t!("return-last"), alt("B")),
        (t!("regenerate"), alt("R")),
        (t!("regenerate-with"), alt("M")),
        (t!("other-version"), alt("V")),
        (t!("toggle-folds"), alt("E")),
        (t!("copy-answer"), alt("C")),
        (t!("read-aloud"), alt("A")),
        (t!("list-links"), alt("L")),
        (t!("save-last-picture"), alt("P")),
        (t!("undo-last"), alt("U")),
        (t!("redo-last"), alt("Y")),
        (t!("pick-option"), alt("1…9")),
    ];
    let editor = vec![(t!("save"), command("S")), (t!("run"), command(&t!("key-enter")))];

    let columns = row![
        column![group(t!("anywhere"), anywhere), group(t!("workflows"), editor)].spacing(space::L),
        column![group(t!("in-a-chat"), chat), group(t!("learning"), learning)].spacing(space::L),
    ];
    let body = parts::scrolling(columns.spacing(space::XXL).padding([0.0, space::XL]));
    let title =
        row![parts::title(t!("shortcuts")).width(Fill), parts::square(Icon::Close.view(), Some(on_close.clone()))];
    let sheet = container(column![title.align_y(Center).padding([0.0, space::XL]), body].spacing(space::M))
        .max_width(760)
        .padding([space::L, 0.0]);
    let veil = center(opaque(parts::region(Role::Dialog, t!("shortcuts"), sheet.style(style::container::card))))
        .padding(space::L)
        .style(style::container::veil);
    opaque(mouse_area(veil).on_press(on_close))
}

fn group<'a, Message: 'a>(name: String, shortcuts: Vec<(String, String)>) -> Element<'a, Message> {
    let lines = shortcuts.into_iter().map(|(what, keys)| {
        let keys =
            container(text(keys).size(size::CAPTION).font(font::MEDIUM)).padding([2, 6]).style(style::container::chip);
        row![parts::body(what).size(size::SMALL).width(Fill), keys].spacing(space::S).align_y(Center).into()
    });
    column![parts::heading(name).size(size::SMALL)].extend(lines).spacing(6).into()
}
