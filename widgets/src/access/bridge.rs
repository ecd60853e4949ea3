//! The connection to the system's accessibility service.

use std::cell::RefCell;

use accesskit::{Action, ActionHandler, ActionRequest, ActivationHandler, DeactivationHandler, NodeId, TreeUpdate};
use iced::futures::channel::mpsc;
use iced::{Task, window};

use super::{Deed, Node, tree};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Request {
    /// A reader has come, and waits for the first tree.
    Begin,
    Act(NodeId, Deed),
    End,
}

/// Use it only in `update`: on macOS and Windows the adapter belongs to the window's thread.
#[derive(Default)]
pub struct Bridge {
    told: tree::Told,
}

#[derive(Clone)]
struct Handler(mpsc::UnboundedSender<Request>);

thread_local! {
    static ADAPTER: RefCell<Option<system::Adapter>> = const { RefCell::new(None) };
}

impl Bridge {
    /// Windows takes an adapter only before the window is first shown, so this shows it.
    pub const OPENS_HIDDEN: bool = cfg!(windows);

    /// Where there is no such service, no request ever comes.
    pub fn connect() -> Task<Request> {
        let (requests, received) = mpsc::unbounded();
        let attached = window::oldest().and_then(move |id| {
            let handler = Handler(requests.clone());
            let attached = window::run(id, |window| ADAPTER.set(system::attach(window, handler))).discard();
            attached.chain(if Self::OPENS_HIDDEN { window::set_mode(id, window::Mode::Windowed) } else { Task::none() })
        });
        attached.chain(Task::stream(received))
    }

    pub fn show(&mut self, window: &Node, scale: f32) {
        system::update(|| tree::update(window, scale, &mut self.told));
    }

    pub fn set_in_front(is_in_front: bool) {
        system::set_in_front(is_in_front);
    }
}

impl Handler {
    fn send(&self, request: Request) {
        // The window may be closing.
        let _ = self.0.unbounded_send(request);
    }
}

impl ActivationHandler for Handler {
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        self.send(Request::Begin);
        None
    }
}

impl ActionHandler for Handler {
    fn do_action(&mut self, request: ActionRequest) {
        match request.action {
            Action::Click => self.send(Request::Act(request.target_node, Deed::Press)),
            Action::Focus => self.send(Request::Act(request.target_node, Deed::Focus)),
            _ => {}
        }
    }
}

impl DeactivationHandler for Handler {
    fn deactivate_accessibility(&mut self) {
        self.send(Request::End);
    }
}

#[cfg(not(any(windows, target_os = "macos")))]
mod system {
    pub(super) use accesskit_unix::Adapter;

    use super::{ADAPTER, Handler, TreeUpdate, window};

    pub(super) fn attach(_: &dyn window::Window, handler: Handler) -> Option<Adapter> {
        Some(Adapter::new(handler.clone(), handler.clone(), handler))
    }

    pub(super) fn update(tree: impl FnOnce() -> TreeUpdate) {
        ADAPTER.with_borrow_mut(|adapter| adapter.as_mut().map(|adapter| adapter.update_if_active(tree)));
    }

    pub(super) fn set_in_front(is_in_front: bool) {
        ADAPTER.with_borrow_mut(|adapter| adapter.as_mut().map(|it| it.update_window_focus_state(is_in_front)));
    }
}

#[cfg(target_os = "macos")]
mod system {
    pub(super) use accesskit_macos::SubclassingAdapter as Adapter;
    use iced::window::raw_window_handle::RawWindowHandle;

    use super::{ADAPTER, Handler, TreeUpdate, window};

    #[expect(unsafe_code, reason = "the adapter takes a raw view")]
    pub(super) fn attach(window: &dyn window::Window, handler: Handler) -> Option<Adapter> {
        let RawWindowHandle::AppKit(handle) = window.window_handle().ok()?.as_raw() else { return None };
        // SAFETY: It is the live NSView of this window, which the adapter retains.
        Some(unsafe { Adapter::new(handle.ns_view.as_ptr(), handler.clone(), handler) })
    }

    pub(super) fn update(tree: impl FnOnce() -> TreeUpdate) {
        let events = ADAPTER.with_borrow_mut(|adapter| adapter.as_mut()?.update_if_active(tree));
        events.into_iter().for_each(|events| events.raise());
    }

    pub(super) fn set_in_front(is_in_front: bool) {
        let events = ADAPTER.with_borrow_mut(|adapter| adapter.as_mut()?.update_view_focus_state(is_in_front));
        events.into_iter().for_each(|events| events.raise());
    }
}

#[cfg(windows)]
mod system {
    use accesskit_windows::HWND;
    pub(super) use accesskit_windows::SubclassingAdapter as Adapter;
    use iced::window::raw_window_handle::RawWindowHandle;

    use super::{ADAPTER, Handler, TreeUpdate, window};

    pub(super) fn attach(window: &dyn window::Window, handler: Handler) -> Option<Adapter> {
        let RawWindowHandle::Win32(handle) = window.window_handle().ok()?.as_raw() else { return None };
        Some(Adapter::new(HWND(handle.hwnd.get() as *mut _), handler.clone(), handler))
    }

    pub(super) fn update(tree: impl FnOnce() -> TreeUpdate) {
        let events = ADAPTER.with_borrow_mut(|adapter| adapter.as_mut()?.update_if_active(tree));
        events.into_iter().for_each(|events| events.raise());
    }

    /// The adapter sees that for itself.
    pub(super) fn set_in_front(_: bool) {}
}
