//! On macOS, ⌘Q, the Dock and logging out end a program with no event for its window. This makes them wait for Quit.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use iced::futures::channel::mpsc;
use iced::{Task, window};
use objc2::runtime::{AnyObject, Imp, Sel};
use objc2::{MainThreadMarker, sel};
use objc2_app_kit::{NSApplication, NSApplicationTerminateReply};

type ShouldTerminate = extern "C-unwind" fn(&AnyObject, Sel, &AnyObject) -> NSApplicationTerminateReply;

static REQUESTS: OnceLock<mpsc::UnboundedSender<()>> = OnceLock::new();
static IS_AWAITED: AtomicBool = AtomicBool::new(false);

/// whisper.cpp aborts at exit if a model still has memory in Metal's residency sets. Call while the process has one thread.
#[expect(unsafe_code, reason = "whisper.cpp takes this from nowhere else")]
pub(super) fn allow_while_listening() {
    // SAFETY: no other thread exists that could be reading the environment.
    unsafe { std::env::set_var("GGML_METAL_NO_RESIDENCY", "1") };
}

pub(super) fn requests() -> Task<()> {
    let (sender, requests) = mpsc::unbounded();
    REQUESTS.get_or_init(|| sender);
    window::oldest().and_then(|id| window::run(id, |_| intercept())).discard().chain(Task::stream(requests))
}

/// Call once all is saved. While AppKit waits it runs a loop of its own, which `iced::exit` does not end.
pub(super) fn finish() {
    if IS_AWAITED.load(Ordering::Relaxed) {
        std::process::exit(0);
    }
}

#[expect(unsafe_code, reason = "winit owns the application's delegate, so the method is added to its class")]
fn intercept() -> Option<()> {
    let application = NSApplication::sharedApplication(MainThreadMarker::new()?);
    let delegate = application.delegate()?;
    let object: &AnyObject = delegate.as_ref();
    let class = std::ptr::from_ref(object.class()).cast_mut();
    // SAFETY: the function and "Q@:@" both are `(NSUInteger)applicationShouldTerminate:(NSApplication *)sender`.
    unsafe {
        let method = std::mem::transmute::<ShouldTerminate, Imp>(should_terminate);
        objc2::ffi::class_addMethod(class, sel!(applicationShouldTerminate:), method, c"Q@:@".as_ptr());
    }
    // AppKit may note what a delegate responds to when it is set.
    application.setDelegate(Some(&delegate));
    Some(())
}

/// To cancel would also cancel a logout.
extern "C-unwind" fn should_terminate(_: &AnyObject, _: Sel, _: &AnyObject) -> NSApplicationTerminateReply {
    if REQUESTS.get().is_none_or(|requests| requests.unbounded_send(()).is_err()) {
        return NSApplicationTerminateReply::TerminateNow;
    }
    IS_AWAITED.store(true, Ordering::Relaxed);
    NSApplicationTerminateReply::TerminateLater
}
