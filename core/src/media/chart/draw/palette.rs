//! The colours. The first six series follow Okabe and Ito's, which colour-blind readers can tell apart.

use plotters::style::RGBAColor as Color;

pub(crate) struct Palette {
    pub ground: Color,
    pub text: Color,
    pub muted: Color,
    pub grid: Color,
    pub axis: Color,
    /// For what is lumped together.
    pub rest: Color,
    series: [u32; 12],
}

const WHITE: Color = rgb(0xffffff);

pub(crate) const LIGHT: Palette = Palette {
    ground: WHITE,
    text: rgb(0x1f1d1a),
    muted: rgb(0x57524a),
    grid: rgb(0xe9e7e2),
    axis: rgb(0x9a958b),
    rest: rgb(0xd3cfc7),
    series: [
        0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9, 0xcc79a7, 0x4b3b94, 0x7a756c, 0x882255, 0xb5bd3c, 0x9adbc5,
        0x7a4a1e,
    ],
};

pub(crate) const DARK: Palette = Palette {
    ground: rgb(0x272522),
    text: rgb(0xece9e3),
    muted: rgb(0xb8b2a7),
    grid: rgb(0x3c3933),
    axis: rgb(0x7d776d),
    rest: rgb(0x57524a),
    series: [
        0x3d97d8, 0xf2b33d, 0x22b58b, 0xe8742a, 0x9fd6f7, 0xdb8fba, 0x8672dc, 0xa8a297, 0xb5487f, 0xc9d25a, 0xa6e6d0,
        0xa9713a,
    ],
};

impl Palette {
    /// After the twelve, the same again, paler.
    pub(crate) fn series(&self, index: usize) -> Color {
        let color = rgb(self.series[index % self.series.len()]);
        if index < self.series.len() { color } else { mixed(color, WHITE, 0.45) }
    }
}

/// Black or white, whichever is easier to read on a fill.
pub(crate) fn ink_on(Color(red, green, blue, _): Color) -> Color {
    let linear = |channel: u8| (f64::from(channel) / 255.0).powf(2.2);
    if 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) > 0.27 { LIGHT.text } else { WHITE }
}

pub(crate) fn faded(Color(red, green, blue, _): Color, opacity: f64) -> Color {
    Color(red, green, blue, opacity)
}

/// With this share of the second colour.
pub(crate) fn mixed(from: Color, to: Color, share: f64) -> Color {
    let mix = |from: u8, to: u8| (f64::from(from) * (1.0 - share) + f64::from(to) * share).round() as u8;
    Color(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2), 1.0)
}

const fn rgb(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color(red, green, blue, 1.0)
}
