//! A field for a number that may be left empty.

use std::ops::RangeInclusive;
use std::str::FromStr;

use iced::Element;
use iced::widget::{column, text};
use waggle_widgets::style;
use waggle_widgets::theme::{size, space};

use crate::i18n::t;
use crate::window::parts;

pub(crate) struct Number<T> {
    text: String,
    range: RangeInclusive<T>,
}

impl<T: FromStr + PartialOrd + ToString + Copy> Number<T> {
    pub(crate) fn new(value: Option<T>, range: RangeInclusive<T>) -> Self {
        Self { text: value.map(|value| value.to_string().replace('.', &t!("decimal-mark"))).unwrap_or_default(), range }
    }

    /// `value` keeps what it had while the text is no number in range.
    pub(crate) fn edit(&mut self, text: String, value: &mut Option<T>) {
        self.text = text;
        *value = self.parsed().unwrap_or(*value);
    }

    /// For a number that is `default` while the field is empty.
    pub(crate) fn edit_or(&mut self, text: String, value: &mut T, default: T) {
        let mut optional = Some(*value);
        self.edit(text, &mut optional);
        *value = optional.unwrap_or(default);
    }

    pub(crate) fn view<'a, Message: Clone + 'a>(
        &self,
        placeholder: &str,
        on_edit: impl Fn(String) -> Message + 'a,
    ) -> Element<'a, Message> {
        let complaint = self.parsed().is_none().then(|| {
            text(t!("number-range", least = self.range.start().to_string(), most = self.range.end().to_string()))
                .size(size::CAPTION)
                .style(style::text::danger)
        });
        column![parts::field(placeholder, &self.text, on_edit), complaint].spacing(space::XS).width(150).into()
    }

    fn parsed(&self) -> Option<Option<T>> {
        match self.text.trim() {
            "" => Some(None),
            text => text.replace(',', ".").parse().ok().filter(|number| self.range.contains(number)).map(Some),
        }
    }
}
