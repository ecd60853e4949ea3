//! The bundled fonts.

use std::sync::{Arc, Once, PoisonError};

use iced::Font;
use iced::advanced::graphics::text::{cosmic_text, font_system};
use iced::font::Weight;

pub const TEXT: Font = Font::with_name("Inter");
pub const MEDIUM: Font = Font { weight: Weight::Medium, ..TEXT };
pub const BOLD: Font = Font { weight: Weight::Bold, ..TEXT };
pub const MONO: Font = Font::with_name("JetBrains Mono");
pub const ICONS: Font = Font::with_name("lucide");
pub const EMOJI: Font = Font::with_name(if cfg!(target_os = "macos") {
    "Apple Color Emoji"
} else if cfg!(windows) {
    "Segoe UI Emoji"
} else {
    "Noto Color Emoji"
});

const FILES: [&[u8]; 7] = [
    include_bytes!("../../assets/fonts/Inter-Regular.otf"),
    include_bytes!("../../assets/fonts/Inter-Italic.otf"),
    include_bytes!("../../assets/fonts/Inter-Medium.otf"),
    include_bytes!("../../assets/fonts/Inter-Bold.otf"),
    include_bytes!("../../assets/fonts/Inter-BoldItalic.otf"),
    include_bytes!("../../assets/fonts/JetBrainsMono-Regular.ttf"),
    include_bytes!("../../assets/fonts/lucide.ttf"),
];

/// Call before any text is laid out. iced's own loader would copy each font, and let an installed namesake win.
pub fn install() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let mut system = font_system().write().unwrap_or_else(PoisonError::into_inner);
        let database = system.raw().db_mut();
        let is_namesake = |name: &str| matches!(name, "Inter" | "JetBrains Mono" | "lucide");
        let faces = database.faces().filter(|face| face.families.iter().any(|(name, _)| is_namesake(name)));
        for id in faces.map(|face| face.id).collect::<Vec<_>>() {
            database.remove_face(id);
        }
        for file in FILES {
            database.load_font_source(cosmic_text::fontdb::Source::Binary(Arc::new(file)));
        }
    });
}
