//! A pick list, for more choices than fit side by side.

use std::rc::Rc;

use iced::Element;
use iced::keyboard::{Key, key::Named};
use iced::widget::pick_list;
use waggle_widgets::{focus, style};

/// With the focus on it, the arrows step through the options, and a letter goes to the next that begins with it.
pub(crate) fn select<'a, T: PartialEq + Clone + 'a, Message: Clone + 'a>(
    options: impl IntoIterator<Item = (T, String)>,
    chosen: &T,
    on_choose: impl Fn(T) -> Message + 'a,
) -> Element<'a, Message> {
    let options: Rc<[_]> = options.into_iter().map(|(value, label)| Labelled(value, label)).collect();
    let at = options.iter().position(|option| option.0 == *chosen);
    let on_choose = Rc::new(move |Labelled(value, _)| on_choose(value));

    let on_click = on_choose.clone();
    let list = pick_list(options.clone(), at.map(|at| options[at].clone()), move |option| on_click(option));
    let list = list.width(260).padding([7, 10]).style(style::input::select).menu_style(style::input::select_menu);
    focus::ring(list, move |key| reached(&options, at, key).cloned().map(&*on_choose))
}

fn reached<'a, T>(options: &'a [Labelled<T>], at: Option<usize>, key: Key<&str>) -> Option<&'a Labelled<T>> {
    let (earlier, later) = options.split_at(at.map_or(0, |at| at + 1));
    match key {
        Key::Named(Named::ArrowDown) => later.first(),
        Key::Named(Named::ArrowUp) => earlier.iter().nth_back(1),
        Key::Named(Named::Home) => options.first(),
        Key::Named(Named::End) => options.last(),
        Key::Character(letter) => {
            later.iter().chain(earlier).find(|option| option.1.to_lowercase().starts_with(&letter.to_lowercase()))
        }
        _ => None,
    }
}

#[derive(Clone, PartialEq)]
struct Labelled<T>(T, String);

impl<T> std::fmt::Display for Labelled<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_reach_every_option() {
        let options = ["Danish", "Dutch", "German"].map(|name| Labelled((), name.into()));
        for (at, key, expected) in [
            (None, Key::Named(Named::ArrowDown), Some("Danish")),
            (Some(1), Key::Named(Named::ArrowUp), Some("Danish")),
            (Some(2), Key::Named(Named::ArrowDown), None),
            (Some(0), Key::Named(Named::End), Some("German")),
            (Some(0), Key::Character("d"), Some("Dutch")),
            (Some(1), Key::Character("D"), Some("Danish")),
            (Some(1), Key::Character("x"), None),
        ] {
            assert_eq!(reached(&options, at, key.clone()).map(|option| option.1.as_str()), expected, "{at:?} {key:?}");
        }
    }
}
