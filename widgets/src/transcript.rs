//! A chat as a virtual list, whose every frame costs what is visible and no more.
//!
//! - A [`Content`] is a list of [`Section`]s, and a section is a run of small rows: a head, one for each Markdown
//!   block, and a foot. Text is parsed when it first comes into view, and only rows in view are laid out.
//! - The scroll position is "at the end" or a row and an offset, never a distance from the top. So nothing above or
//!   below can move what is being read, and no row that is out of view needs a height.
//! - A selection is two places in the model, and copying reads the model. Rows that were never laid out are included.
//! - Whatever is slow (highlighting, typesetting, finding, copying) runs on another thread. The widget asks for it
//!   with an [`Action`], and [`Content::update`] starts it.

mod assets;
mod content;
mod copy;
mod find;
mod input;
mod paint;
mod reading;
mod row;
mod scrollbar;
mod section;
mod sections;
mod selection;
mod spoken;
mod viewport;
mod widget;

pub use content::{Action, Content, Output};
pub use copy::{Copied, Flavour};
pub use find::Direction;
pub use section::{Heading, Role, Section, SectionId, Sign, Stride, Tone};
pub use widget::{Transcript, transcript};

/// The side of an attached image in a message.
pub const THUMBNAIL: f32 = 96.0;

use waggle_markup::markdown::Alert;

use crate::theme::Colors;

/// All that the rows' layout depends on beside their width.
#[derive(Debug, Clone, PartialEq)]
pub struct Look {
    pub colors: &'static Colors,
    /// Screen pixels for each logical one.
    pub scale: f32,
    pub labels: Labels,
}

/// The transcript's own words, in the user's language.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Labels {
    pub copy: String,
    pub show_text: String,
    pub show_tree: String,
    pub load_image: String,
    pub show_source: String,
    pub show_drawing: String,
    /// Of a fold with no summary.
    pub details: String,
    /// In the order of [`Alert::ALL`].
    pub alerts: [String; 5],
}

impl Labels {
    fn alert(&self, alert: Alert) -> &str {
        &self.alerts[alert as usize]
    }
}
