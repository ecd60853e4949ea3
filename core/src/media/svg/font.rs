//! The bundled fonts, so that a drawing looks the same everywhere, and the system's for the scripts that they lack.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use resvg::usvg::fontdb::{Database, Source, Style};
use resvg::usvg::{self, FontData, FontKey, FontResolver, FontdbResolver};

/// With stand-ins for other programs that open a saved drawing.
pub(crate) const FAMILY: &str = "Inter, Helvetica, Arial, sans-serif";

static FILES: [&[u8]; 4] = [
    include_bytes!("../../../../assets/fonts/Inter-Regular.otf"),
    include_bytes!("../../../../assets/fonts/Inter-Bold.otf"),
    include_bytes!("../../../../assets/fonts/Inter-Italic.otf"),
    include_bytes!("../../../../assets/fonts/JetBrainsMono-Regular.ttf"),
];

pub(crate) static FONTS: LazyLock<Fonts> = LazyLock::new(|| Fonts {
    bundled: FontdbResolver::new(bundled),
    all: FontdbResolver::new(all),
    fallbacks: Mutex::default(),
    files: Mutex::default(),
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Font {
    pub size: u8,
    pub is_bold: bool,
}

/// Measures lines of text with the same shaping that draws them, and remembers the results.
#[derive(Default)]
pub(crate) struct Ruler(Mutex<HashMap<(String, Font), f64>>);

impl Ruler {
    pub(crate) fn width(&self, text: &str, font: Font) -> f64 {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry((text.into(), font)).or_insert_with(|| font.width(text))
    }
}

impl Font {
    fn width(self, text: &str) -> f64 {
        let (size, weight) = (self.size, if self.is_bold { "bold" } else { "normal" });
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let drawing =
            format!(r#"<svg xml:space="preserve"><text font-size="{size}" font-weight="{weight}">{text}</text></svg>"#);
        let bounds = super::parse(&drawing).ok().and_then(|tree| tree.root().children().first()?.bounding_box());
        bounds.map_or(0.0, |bounds| bounds.width().into())
    }
}

/// A key is a face's place in its database. Both begin with the bundled faces, so their keys agree.
pub(crate) struct Fonts {
    bundled: FontdbResolver,
    /// Built when a character first needs it.
    all: FontdbResolver,
    /// Finding a fallback opens every installed font, and loading one copies it.
    fallbacks: Mutex<HashMap<Missing, Option<FontKey>>>,
    files: Mutex<HashMap<FontKey, Option<FontData>>>,
}

/// A character, and the faces already tried.
type Missing = (char, Vec<FontKey>);

impl FontResolver for Fonts {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        self.bundled.select_font(font)
    }

    fn select_fallback(&self, character: char, font: &usvg::Font, used: &[FontKey]) -> Option<FontKey> {
        let mut known = self.fallbacks.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry((character, used.into())).or_insert_with(|| self.all.select_fallback(character, font, used))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let mut known = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(key).or_insert_with(|| self.bundled.load(key).or_else(|| self.all.load(key))).clone()
    }
}

fn bundled() -> Database {
    let mut database = Database::new();
    for file in FILES {
        database.load_font_source(Source::Binary(Arc::new(file)));
    }
    // Serif is also what an unknown family gets.
    database.set_serif_family("Inter");
    database.set_monospace_family("JetBrains Mono");
    database
}

/// The first face that has a character wins, so those most like Inter come first.
fn all() -> Database {
    let mut system = Database::new();
    system.load_system_fonts();
    let mut faces: Vec<_> = system.faces().cloned().collect();
    faces.sort_by_cached_key(|face| {
        let name = face.post_script_name.clone();
        (face.style != Style::Normal, face.weight.0.abs_diff(400), face.monospaced, !name.contains("Sans"), name)
    });
    let mut database = bundled();
    for face in faces {
        database.push_face_info(face);
    }
    database
}
