//! The icons in use, from the bundled Lucide font.

use iced::widget::{Text, text};

use crate::font;
use crate::theme::size;

/// Each value is the icon's code point.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Icon {
    Alert = 0xe077,
    Archive = 0xe041,
    ArrowDown = 0xe042,
    ArrowLeft = 0xe048,
    ArrowUp = 0xe04a,
    Blocks = 0xe4fa,
    Book = 0xe05f,
    Brain = 0xe3c6,
    Bulb = 0xe1c2,
    Calendar = 0xe063,
    Cap = 0xe234,
    Chart = 0xe2a3,
    Check = 0xe06c,
    Chats = 0xe40d,
    Checked = 0xe559,
    ChevronDown = 0xe06d,
    ChevronLeft = 0xe06e,
    ChevronRight = 0xe06f,
    ChevronUp = 0xe070,
    Circle = 0xe076,
    CircleCheck = 0xe226,
    CircleDot = 0xe345,
    CircleOff = 0xe402,
    CircleX = 0xe084,
    Clock = 0xe087,
    Close = 0xe1b2,
    Cloud = 0xe088,
    Code = 0xe093,
    Compress = 0xe43c,
    Copy = 0xe09e,
    Cpu = 0xe0a9,
    Database = 0xe0ad,
    Diff = 0xe317,
    Download = 0xe0b2,
    Edit = 0xe1f9,

    File = 0xe0cc,
    Flag = 0xe0d1,
    Folder = 0xe0d7,
    FolderPlus = 0xe0d9,
    Globe = 0xe0e8,
    Hexagon = 0xe0f3,
    Image = 0xe0f6,
    Info = 0xe0f9,

    Keyboard = 0xe284,
    Link = 0xe102,
    Mic = 0xe118,
    Minus = 0xe11c,
    More = 0xe0b6,
    MoveTo = 0xe334,
    NewChat = 0xe172,
    Palette = 0xe1dd,
    Panel = 0xe431,
    Paste = 0xe3e8,
    Pause = 0xe12e,
    Pin = 0xe259,
    Play = 0xe13c,
    Plug = 0xe37f,
    Plus = 0xe13d,
    Question = 0xe568,
    Queue = 0xe2df,
    Refresh = 0xe145,
    Scissors = 0xe14e,
    Search = 0xe151,
    SelectAll = 0xe6ea,
    Server = 0xe153,
    Settings = 0xe154,
    Shapes = 0xe4b3,
    Shield = 0xe158,
    ShieldOff = 0xe15a,
    Sidebar = 0xe12a,
    Skip = 0xe160,
    Sliders = 0xe29a,
    Sparkles = 0xe412,
    Speaker = 0xe1ab,

    Target = 0xe180,
    Tasks = 0xe1d0,
    Terminal = 0xe181,
    Text = 0xe185,
    Tool = 0xe1b1,
    Trash = 0xe18e,
    Tree = 0xe408,
    Unchecked = 0xe167,
    Undo = 0xe2a1,
    Unpin = 0xe2b6,
    Upload = 0xe19e,
    Warning = 0xe193,
    Workflow = 0xe425,
}

impl Icon {
    pub fn character(self) -> char {
        char::from_u32(self as u32).unwrap_or_default()
    }

    pub fn view<'a>(self) -> Text<'a> {
        text(self.character()).font(font::ICONS).size(size::ICON).line_height(1.0)
    }
}
