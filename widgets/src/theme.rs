//! The colours, and the scales for spacing, corners and type.

use iced::theme::{Mode, Palette};
use iced::{Color, Theme, color};

pub mod space {
    pub const XS: f32 = 4.0;
    pub const S: f32 = 8.0;
    pub const M: f32 = 12.0;
    pub const L: f32 = 16.0;
    pub const XL: f32 = 24.0;
    pub const XXL: f32 = 32.0;
}

pub mod radius {
    pub const S: f32 = 4.0;
    pub const M: f32 = 8.0;
    pub const L: f32 = 12.0;
    pub const XL: f32 = 18.0;
}

pub mod size {
    pub const CAPTION: f32 = 12.0;
    pub const SMALL: f32 = 13.0;
    pub const LABEL: f32 = 14.0;
    pub const BODY: f32 = 15.0;
    pub const ICON: f32 = 16.0;
    pub const HEADING: f32 = 17.0;
    pub const TITLE: f32 = 20.0;
    pub const DISPLAY: f32 = 26.0;
}

/// The widest that text is set.
pub const COLUMN: f32 = 760.0;

#[derive(Debug, PartialEq)]
pub struct Colors {
    pub background: Color,
    pub sidebar: Color,
    /// Cards, menus and fields.
    pub raised: Color,
    /// Code and chips.
    pub sunken: Color,
    pub hovered: Color,
    pub border: Color,
    pub text: Color,
    pub muted: Color,
    /// Honey, as a fill.
    pub accent: Color,
    pub on_accent: Color,
    /// Honey, dark or light enough to read.
    pub accent_text: Color,
    pub accent_tint: Color,
    pub selection: Color,
    pub danger: Color,
    pub danger_tint: Color,
    pub success: Color,
    pub success_tint: Color,
    pub syntax: Syntax,
}

#[derive(Debug, PartialEq)]
pub struct Syntax {
    pub keyword: Color,
    pub string: Color,
    pub constant: Color,
    pub function: Color,
    pub kind: Color,
}

pub const LIGHT: Colors = Colors {
    background: color!(0xfcfbf9),
    sidebar: color!(0xf4f2ed),
    raised: color!(0xffffff),
    sunken: color!(0xf3f1ec),
    hovered: color!(0xe9e6df),
    border: color!(0xdfdbd2),
    text: color!(0x1f1d1a),
    muted: color!(0x676157),
    accent: color!(0xf5b335),
    on_accent: color!(0x261a02),
    accent_text: color!(0x8c5700),
    accent_tint: color!(0xf9eed6),
    selection: color!(0xf7d791),
    danger: color!(0xb3261e),
    danger_tint: color!(0xfbe9e6),
    success: color!(0x24702f),
    success_tint: color!(0xe3f3e2),
    syntax: Syntax {
        keyword: color!(0xa2317a),
        string: color!(0x24702f),
        constant: color!(0x9c4a00),
        function: color!(0x1f5fb0),
        kind: color!(0x0b6d78),
    },
};

pub const DARK: Colors = Colors {
    background: color!(0x1c1b19),
    sidebar: color!(0x151413),
    raised: color!(0x272522),
    sunken: color!(0x141312),
    hovered: color!(0x36332e),
    border: color!(0x423e38),
    text: color!(0xece9e3),
    muted: color!(0xa8a297),
    accent: color!(0xf2b33d),
    on_accent: color!(0x261a02),
    accent_text: color!(0xf2b94f),
    accent_tint: color!(0x383021),
    selection: color!(0x614a1c),
    danger: color!(0xf5958b),
    danger_tint: color!(0x3d2422),
    success: color!(0x8ed08f),
    success_tint: color!(0x1d3020),
    syntax: Syntax {
        keyword: color!(0xe79ac8),
        string: color!(0xa3d48e),
        constant: color!(0xf3ab6b),
        function: color!(0x8dbcf7),
        kind: color!(0x74cfd2),
    },
};

/// For a system that asks for more contrast.
pub const STARK_LIGHT: Colors = Colors {
    text: Color::BLACK,
    muted: color!(0x3a362f),
    border: color!(0x676157),
    accent_text: color!(0x633d00),
    ..LIGHT
};
pub const STARK_DARK: Colors = Colors {
    text: Color::WHITE,
    muted: color!(0xdcd7cc),
    border: color!(0xa8a297),
    accent_text: color!(0xffd27f),
    ..DARK
};

impl Colors {
    pub fn for_mode(mode: Mode, is_stark: bool) -> &'static Self {
        match (mode == Mode::Dark, is_stark) {
            (false, false) => &LIGHT,
            (true, false) => &DARK,
            (false, true) => &STARK_LIGHT,
            (true, true) => &STARK_DARK,
        }
    }

    pub fn of(theme: &Theme) -> &'static Self {
        let text = theme.palette().text;
        [&DARK, &STARK_LIGHT, &STARK_DARK].into_iter().find(|colors| colors.text == text).unwrap_or(&LIGHT)
    }

    pub fn is_dark(&self) -> bool {
        self.background == DARK.background
    }

    pub fn theme(&self) -> Theme {
        let Self { background, text, accent, success, danger, .. } = *self;
        let name = if self.is_dark() { "Waggle Dark" } else { "Waggle Light" };
        Theme::custom(name, Palette { background, text, primary: accent, success, warning: accent, danger })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_text_has_a_contrast_of_four_and_a_half() {
        for colors in [&LIGHT, &DARK, &STARK_LIGHT, &STARK_DARK] {
            let Syntax { keyword, string, constant, function, kind } = colors.syntax;
            let grounds =
                [colors.background, colors.sidebar, colors.raised, colors.sunken, colors.hovered, colors.accent_tint];
            let inks = [colors.text, colors.muted, colors.accent_text, colors.danger, colors.success];
            let pairs = (inks.iter().flat_map(|ink| grounds.map(|ground| (*ink, ground))))
                .chain([keyword, string, constant, function, kind].map(|ink| (ink, colors.sunken)))
                .chain([
                    (colors.on_accent, colors.accent),
                    (colors.text, colors.selection),
                    (colors.danger, colors.danger_tint),
                    (colors.success, colors.success_tint),
                ]);
            for (ink, ground) in pairs {
                assert!(ink.relative_contrast(ground) >= 4.5, "{ink} on {ground}");
            }
        }
    }
}
