//! The whole window without a display. It does what iced's event loop does: real tasks, a clipboard, and drawing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use futures::stream::{BoxStream, SelectAll, StreamExt};
use iced::advanced::clipboard::{Clipboard, Kind};
use iced::advanced::graphics::{Viewport, damage};
use iced::advanced::widget::{self, Operation, operation};
use iced::keyboard::{self, Key, Modifiers, key::Named};
use iced::{Event, Point, Rectangle, Renderer, Size, Task, Vector, mouse, theme::Base};
use iced_test::runtime::user_interface::{Cache, UserInterface};
use iced_test::runtime::{Action, clipboard, task};
use iced_tiny_skia::Layer;
use waggle::window::{Boot, Message, Waggle, iced_settings};
use waggle_core::chat::{Chat, Id};
use waggle_core::provider::discovery::Candidate;
use waggle_core::settings;

use super::desk::Desk;
use super::{PATIENCE, Site, site};

pub(crate) const SIZE: Size = Size::new(1180.0, 780.0);

type Interface<'a> = UserInterface<'a, Message, iced::Theme, Renderer>;

pub(crate) struct Driver {
    pub clipboard: Board,
    pub desktop: Arc<Desk>,
    pub app: Waggle,
    renderer: Renderer,
    cache: Cache,
    cursor: mouse::Cursor,
    tasks: SelectAll<BoxStream<'static, Action<Message>>>,
    has_exited: bool,
    screen: (tiny_skia::Pixmap, tiny_skia::Mask, Vec<Layer>),
    runtime: tokio::runtime::Runtime,
}

#[derive(Default)]
pub(crate) struct Board(pub String);

impl Driver {
    pub(crate) fn open(site: &Site, chat: Option<Id<Chat>>) -> Self {
        Self::discovering(site, chat, Vec::new())
    }

    pub(crate) fn discovering(site: &Site, chat: Option<Id<Chat>>, candidates: Vec<Candidate>) -> Self {
        waggle_widgets::font::install();
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().unwrap();
        let mut boot = Boot::read(site.home(), settings::load(&site.home().settings()), chat).unwrap();
        (boot.program, boot.candidates, boot.clock) = (site::PROGRAM.into(), candidates, site.clock());
        let desktop = Arc::new(Desk::default());
        boot.desktop = desktop.clone();
        let (app, task) = runtime.block_on(async { Waggle::new(boot) });

        let renderer = Renderer::Secondary(iced_tiny_skia::Renderer::new(
            iced_settings().default_font,
            iced_settings().default_text_size,
        ));
        let (width, height) = (SIZE.width as u32, SIZE.height as u32);
        let screen =
            (tiny_skia::Pixmap::new(width, height).unwrap(), tiny_skia::Mask::new(width, height).unwrap(), Vec::new());
        let (clipboard, cache, cursor, tasks) = Default::default();
        let mut driver =
            Self { clipboard, desktop, app, renderer, cache, cursor, tasks, has_exited: false, screen, runtime };
        driver.spawn(task);
        driver.run_tasks();
        driver
    }

    /// As the user does, so that everything is saved.
    pub(crate) fn quit(mut self) {
        self.update(Message::Quit);
        self.wait("the exit", |driver| driver.has_exited);
    }

    /// Handles what the tasks have produced so far, and says whether there was any.
    pub(crate) fn run_tasks(&mut self) -> bool {
        let (mut any, woken) = (false, Arc::new(Woken::default()));
        let waker = Waker::from(woken.clone());
        loop {
            let polled = {
                let _guard = self.runtime.enter();
                self.tasks.poll_next_unpin(&mut Context::from_waker(&waker))
            };
            let action = match polled {
                Poll::Ready(Some(action)) => action,
                // iced's tasks yield once before each step.
                Poll::Pending if woken.0.swap(false, Ordering::Relaxed) => continue,
                _ => return any,
            };
            any = true;
            match action {
                Action::Output(message) => self.update(message),
                Action::Widget(operation) => self.operate_fully(operation),
                Action::Clipboard(clipboard::Action::Write { contents, .. }) => self.clipboard.0 = contents,
                Action::Clipboard(clipboard::Action::Read { channel, .. }) => {
                    drop(channel.send(Some(self.clipboard.0.clone())))
                }
                Action::Exit => self.has_exited = true,
                _ => {}
            }
        }
    }

    pub(crate) fn wait(&mut self, what: &str, mut condition: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.event(redraw());
            if condition(self) {
                return;
            }
            assert!(
                Instant::now() < deadline,
                "waited in vain for {what} in {:#?}",
                self.texts().into_iter().map(|(text, _)| text).collect::<Vec<_>>()
            );
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Waits for a text that contains these words. Of several it returns the last, which is the topmost.
    pub(crate) fn see(&mut self, words: &str) -> Rectangle {
        self.wait(words, |driver| driver.find(words).is_some());
        self.find(words).unwrap()
    }

    pub(crate) fn find(&mut self, words: &str) -> Option<Rectangle> {
        self.texts().into_iter().rfind(|(text, _)| text.contains(words)).map(|(_, bounds)| bounds)
    }

    pub(crate) fn click(&mut self, words: &str) {
        let point = self.see(words).center();
        self.click_at(point, mouse::Button::Left);
    }

    pub(crate) fn click_at(&mut self, point: Point, button: mouse::Button) {
        self.point_at(point);
        self.event(Event::Mouse(mouse::Event::ButtonPressed(button)));
        self.event(Event::Mouse(mouse::Event::ButtonReleased(button)));
    }

    pub(crate) fn drag(&mut self, from: Point, to: Point) {
        self.point_at(from);
        self.event(Event::Mouse(mouse::Event::ButtonPressed(mouse::Button::Left)));
        self.point_at(to);
        self.event(Event::Mouse(mouse::Event::ButtonReleased(mouse::Button::Left)));
    }

    /// What Ctrl+C puts on the clipboard.
    pub(crate) fn copied(&mut self) -> String {
        self.clipboard.0.clear();
        self.command("c");
        self.wait("the clipboard", |window| !window.clipboard.0.is_empty());
        self.clipboard.0.clone()
    }

    /// Faster than the window can answer. A line end is Enter.
    pub(crate) fn type_at_once(&mut self, text: &str) {
        let key = |letter: char| {
            if letter == '\n' { Key::Named(Named::Enter) } else { Key::Character(letter.to_string().into()) }
        };
        self.events(&Vec::from_iter(text.chars().map(|letter| key_press(key(letter), Modifiers::empty()))));
    }

    /// In one batch, so that no machine is too slow for a double click.
    pub(crate) fn click_repeatedly(&mut self, point: Point, times: usize) {
        self.point_at(point);
        let click = [mouse::Event::ButtonPressed, mouse::Event::ButtonReleased]
            .map(|step| Event::Mouse(step(mouse::Button::Left)));
        self.events(&Vec::from_iter(click.into_iter().cycle().take(2 * times)));
    }

    pub(crate) fn point_at(&mut self, position: Point) {
        self.cursor = mouse::Cursor::Available(position);
        self.event(Event::Mouse(mouse::Event::CursorMoved { position }));
    }

    pub(crate) fn scroll(&mut self, x: f32, y: f32) {
        self.event(Event::Mouse(mouse::Event::WheelScrolled { delta: mouse::ScrollDelta::Pixels { x: -x, y: -y } }));
    }

    pub(crate) fn type_text(&mut self, text: &str) {
        text.chars()
            .for_each(|character| self.stroke(Key::Character(character.to_string().into()), Modifiers::empty()));
    }

    pub(crate) fn send(&mut self, text: &str) {
        self.type_text(text);
        self.press(Named::Enter);
    }

    pub(crate) fn press(&mut self, key: Named) {
        self.stroke(Key::Named(key), Modifiers::empty());
    }

    pub(crate) fn command(&mut self, letter: &str) {
        self.event(Event::Keyboard(keyboard::Event::ModifiersChanged(Modifiers::COMMAND)));
        self.stroke(Key::Character(letter.into()), Modifiers::COMMAND);
        self.event(Event::Keyboard(keyboard::Event::ModifiersChanged(Modifiers::empty())));
    }

    pub(crate) fn alt(&mut self, letter: &str) {
        self.stroke(
            Key::Character(letter.into()),
            if cfg!(target_os = "macos") { Modifiers::CTRL } else { Modifiers::ALT },
        );
    }

    pub(crate) fn stroke(&mut self, key: Key, modifiers: Modifiers) {
        self.event(key_press(key, modifiers));
    }

    pub(crate) fn event(&mut self, event: Event) {
        self.events(&[event]);
    }

    fn events(&mut self, events: &[Event]) {
        let mut messages = Vec::new();
        let mut interface =
            Interface::build(self.app.view(), SIZE, std::mem::take(&mut self.cache), &mut self.renderer);
        let _ = interface.update(events, self.cursor, &mut self.renderer, &mut self.clipboard, &mut messages);
        self.cache = interface.into_cache();
        messages.into_iter().for_each(|message| self.update(message));
        self.run_tasks();
    }

    /// Builds the view and repaints what has changed, as tiny-skia's compositor does.
    pub(crate) fn frame(&mut self) {
        let (theme, mut messages) = (self.app.theme(), Vec::new());
        let mut interface =
            Interface::build(self.app.view(), SIZE, std::mem::take(&mut self.cache), &mut self.renderer);
        let _ = interface.update(&[redraw()], self.cursor, &mut self.renderer, &mut self.clipboard, &mut messages);
        interface.draw(
            &mut self.renderer,
            &theme,
            &iced::advanced::renderer::Style { text_color: theme.base().text_color },
            self.cursor,
        );

        let (Renderer::Secondary(renderer), (pixels, mask, before)) = (&mut self.renderer, &mut self.screen) else {
            unreachable!()
        };
        let whole = Rectangle::with_size(SIZE);
        let changed = if before.is_empty() {
            vec![whole]
        } else {
            damage::diff(before, renderer.layers(), |layer| vec![layer.bounds], Layer::damage)
        };
        *before = renderer.layers().to_vec();
        let viewport = Viewport::with_physical_size(Size::new(pixels.width(), pixels.height()), 1.0);
        renderer.draw(
            &mut pixels.as_mut(),
            mask,
            &viewport,
            &damage::group(changed, whole),
            theme.base().background_color,
        );

        self.cache = interface.into_cache();
        messages.into_iter().for_each(|message| self.update(message));
    }

    /// How many pixels the last frame left different from a picture that is painted whole.
    pub(crate) fn stale_pixels(&mut self) -> usize {
        let patched = self.screen.0.clone();
        self.screen.2.clear();
        self.frame();
        let differs = |a: &[u8], b: &[u8]| a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > 48);
        patched.data().chunks(4).zip(self.screen.0.data().chunks(4)).filter(|(a, b)| differs(a, b)).count()
    }

    /// Every text in the window, and where it is.
    pub(crate) fn texts(&mut self) -> Vec<(String, Rectangle)> {
        let mut collector = Texts::default();
        self.operate(&mut collector);
        collector.found
    }

    pub(crate) fn update(&mut self, message: Message) {
        let task = self.runtime.block_on(async { self.app.update(message) });
        self.spawn(task);
    }

    fn spawn(&mut self, task: Task<Message>) {
        self.tasks.extend(task::into_stream(task));
    }

    fn operate(&mut self, operation: &mut dyn Operation) {
        let mut interface =
            Interface::build(self.app.view(), SIZE, std::mem::take(&mut self.cache), &mut self.renderer);
        interface.operate(&self.renderer, operation);
        self.cache = interface.into_cache();
    }

    fn operate_fully(&mut self, mut operation: Box<dyn Operation>) {
        self.operate(operation.as_mut());
        if let operation::Outcome::Chain(next) = operation.finish() {
            self.operate_fully(next);
        }
    }
}

fn redraw() -> Event {
    Event::Window(iced::window::Event::RedrawRequested(Instant::now()))
}

fn key_press(key: Key, modifiers: Modifiers) -> Event {
    let text = if let (Key::Character(text), false) = (&key, modifiers.command()) { Some(text.clone()) } else { None };
    let physical_key = keyboard::key::Physical::Unidentified(keyboard::key::NativeCode::Unidentified);
    let location = keyboard::Location::Standard;
    Event::Keyboard(keyboard::Event::KeyPressed {
        modified_key: key.clone(),
        key,
        physical_key,
        location,
        modifiers,
        text,
        repeat: false,
    })
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[derive(Default)]
struct Texts {
    found: Vec<(String, Rectangle)>,
    scrolled: Vector,
    /// Of the scrollable whose content comes next.
    entering: Vector,
}

impl Operation for Texts {
    fn traverse(&mut self, operate: &mut dyn FnMut(&mut dyn Operation)) {
        let outside = self.scrolled;
        self.scrolled += std::mem::take(&mut self.entering);
        operate(self);
        self.scrolled = outside;
    }

    fn scrollable(
        &mut self,
        _: Option<&widget::Id>,
        _: Rectangle,
        _: Rectangle,
        by: Vector,
        _: &mut dyn operation::Scrollable,
    ) {
        self.entering = by;
    }

    fn text(&mut self, _id: Option<&widget::Id>, bounds: Rectangle, text: &str) {
        self.found.push((text.to_owned(), bounds - self.scrolled));
    }

    fn text_input(&mut self, _id: Option<&widget::Id>, bounds: Rectangle, state: &mut dyn operation::TextInput) {
        self.found.push((state.text().to_owned(), bounds - self.scrolled));
    }
}

impl Clipboard for Board {
    fn read(&self, _kind: Kind) -> Option<String> {
        Some(self.0.clone())
    }

    fn write(&mut self, _kind: Kind, contents: String) {
        self.0 = contents;
    }
}
