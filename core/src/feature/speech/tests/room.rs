//! A private PulseAudio with a microphone to speak into and a speaker to listen to.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::base::home::Home;
use crate::feature::speech::audio::{RATE, decibels};
use crate::feature::speech::narration::Phrase;
use crate::feature::speech::voice::Voices;
use crate::feature::speech::{Event, Mode, Session, State, models};
use crate::settings::Speech;

const INSIDE: &str = "WAGGLE_TEST_ROOM";
const RAW: [&str; 5] = ["--raw", "--format=float32le", "--channels=1", "--rate=16000", "--latency-msec=20"];
const TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) struct Room;

struct Process(Child);

pub(crate) struct Live {
    pub session: Session,
    events: mpsc::Receiver<(Instant, Event)>,
}

/// Blocks of 10 ms, and when each arrived.
type Recording = Vec<(Instant, Vec<f32>)>;

pub(crate) struct Recorder {
    _process: Process,
    blocks: Arc<Mutex<Recording>>,
}

pub(crate) fn settings() -> Speech {
    Speech { language: "en".into(), ..Speech::default() }
}

pub(crate) fn home() -> &'static Home {
    static HOME: LazyLock<Home> = LazyLock::new(|| {
        let home = Home::at(env::temp_dir().join("waggle-speech-tests"));
        tokio::runtime::Runtime::new().unwrap().block_on(models::get(&home, &settings(), drop)).unwrap();
        home
    });
    &HOME
}

pub(crate) fn voiced(text: &str) -> Vec<f32> {
    static VOICES: LazyLock<Mutex<Voices>> = LazyLock::new(|| Mutex::new(Voices::new(home(), &settings())));
    let phrase = Phrase { text: text.into(), language: "en".into() };
    VOICES.lock().unwrap().speak(&phrase, Default::default()).unwrap().at_rate(RATE).unwrap()
}

pub(crate) fn silence(seconds: f32) -> Vec<f32> {
    vec![0.0; (seconds * RATE as f32) as usize]
}

pub(crate) fn noise(seconds: f32, amplitude: f32) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(1);
    silence(seconds).iter().map(|_| (random.f32() * 2.0 - 1.0) * amplitude).collect()
}

/// A gliding buzz, like a creaking chair, which a voice detector takes for a voice.
pub(crate) fn burst(hertz: f32) -> Vec<f32> {
    let times = (0..RATE / 2).map(|index| index as f32 / RATE as f32);
    times
        .map(|time| ((hertz * time * (1.0 - 0.3 * time)).fract() - 0.5) * (time * std::f32::consts::TAU).sin() * 0.5)
        .collect()
}

pub(crate) fn write_wav(path: &Path, sound: &[f32]) {
    let sample_format = hound::SampleFormat::Float;
    let format = hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 32, sample_format };
    let mut writer = hound::WavWriter::create(path, format).unwrap();
    sound.iter().for_each(|sample| writer.write_sample(*sample).unwrap());
    writer.finalize().unwrap();
}

fn pactl(arguments: &str) -> String {
    String::from_utf8(Command::new("pactl").args(arguments.split(' ')).output().unwrap().stdout).unwrap()
}

fn wait_for(what: &str, condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(50));
    }
}

impl Room {
    /// The sound server is chosen by the environment, so the test runs again in a process of its own.
    /// Only there does it get a room.
    pub(crate) fn enter() -> Option<Self> {
        home();
        if env::var_os(INSIDE).is_some() {
            wait_for("the sound server", || pactl("list short sinks").contains("speaker"));
            pactl("set-default-source mic.monitor");
            pactl("set-default-sink speaker");
            return Some(Self);
        }
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("socket");
        let sink =
            |name| format!("-Lmodule-null-sink sink_name={name} norewinds=1 sink_properties=device.description={name}");
        let mut server = Command::new("pulseaudio");
        server.args(["-n", "--daemonize=no", "--exit-idle-time=-1", &sink("mic"), &sink("speaker")]);
        server.arg(format!("-Lmodule-native-protocol-unix socket={} auth-anonymous=1", socket.display()));
        server.envs(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"].map(|name| (name, folder.path())));
        let _server = Process(server.stderr(Stdio::null()).spawn().unwrap());

        let mut test = Command::new(env::current_exe().unwrap());
        test.args([thread::current().name().unwrap(), "--exact", "--ignored", "--nocapture", "--quiet"]);
        test.env(INSIDE, "1").env("PULSE_SERVER", format!("unix:{}", socket.display()));
        assert!(test.status().unwrap().success());
        None
    }

    pub(crate) fn start(&self, mode: Mode) -> Live {
        self.start_with(&settings(), mode)
    }

    pub(crate) fn start_with(&self, settings: &Speech, mode: Mode) -> Live {
        let ((session, mut source), (sender, events)) = (Session::start(home(), settings, mode), mpsc::channel());
        thread::spawn(move || {
            std::iter::from_fn(|| source.blocking_recv()).all(|event| sender.send((Instant::now(), event)).is_ok())
        });
        let mut live = Live { session, events };
        live.until(|event| *event == Event::State(State::Listening));
        live
    }

    /// Returns when it has been played.
    pub(crate) fn say(&self, sound: &[f32]) {
        self.play(sound, &[]);
    }

    /// With no hurry. A player that asks for low latency makes the server wake all who record in tiny steps.
    pub(crate) fn hum(&self, sound: &[f32]) {
        self.play(sound, &["--latency-msec=200"]);
    }

    fn play(&self, sound: &[f32], options: &[&str]) {
        // From a pipe that has closed, the player would keep a core busy until it is done.
        let file = tempfile::NamedTempFile::new().unwrap();
        write_wav(file.path(), sound);
        let played =
            Command::new("paplay").args(["--latency-msec=20", "-dmic"]).args(options).arg(file.path()).status();
        assert!(played.unwrap().success());
    }

    /// From now on the microphone hears the speaker, 120 ms late and at -10 dB.
    pub(crate) fn add_echo(&self) {
        pactl("load-module module-loopback source=speaker.monitor sink=mic latency_msec=120 adjust_time=0");
        let inputs = pactl("list short sink-inputs");
        // With a decimal point, the volume is a factor.
        pactl(&format!("set-sink-input-volume {} 0.316", inputs.split('\t').next().unwrap()));
        assert!(pactl("list sink-inputs").contains("-10.0"));
    }

    pub(crate) fn record(&self, sink: &str) -> Recorder {
        let mut command = Command::new("parec");
        let mut child = command.args(RAW).arg(format!("-d{sink}.monitor")).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, blocks) = (child.stdout.take().unwrap(), Arc::new(Mutex::new(Vec::new())));
        let recorded = blocks.clone();
        thread::spawn(move || {
            let mut bytes = [[0; 4]; RATE as usize / 100];
            while output.read_exact(bytes.as_flattened_mut()).is_ok() {
                recorded.lock().unwrap().push((Instant::now(), bytes.map(f32::from_le_bytes).into()));
            }
        });
        Recorder { _process: Process(child), blocks }
    }

    pub(crate) fn unplug(&self) {
        pactl("unload-module module-null-sink");
    }

    pub(crate) fn wait_until_released(&self) {
        let kinds = ["source-outputs", "sink-inputs"];
        wait_for("the devices", || kinds.iter().all(|kind| pactl(&format!("list short {kind}")).is_empty()));
    }
}

impl Live {
    /// The events up to the wanted one, with their times.
    #[track_caller]
    pub(crate) fn until(&mut self, is_wanted: impl Fn(&Event) -> bool) -> Vec<(Instant, Event)> {
        let mut events = Vec::new();
        while !events.last().is_some_and(|(_, event)| is_wanted(event)) {
            match self.events.recv_timeout(TIMEOUT) {
                Ok((_, Event::Failed(error))) => panic!("{error} after {events:?}"),
                Ok(event) => events.push(event),
                Err(error) => panic!("{error} after {events:?}"),
            }
        }
        events
    }

    #[track_caller]
    pub(crate) fn utterance(&mut self) -> String {
        match self.until(|event| matches!(event, Event::Utterance(_))).pop() {
            Some((_, Event::Utterance(text))) => text,
            _ => unreachable!(),
        }
    }

    /// Returns once the answer is being spoken, and leaves it running.
    pub(crate) fn answer(&mut self, text: &str) {
        self.session.answer_began();
        self.session.answer_text(text);
        self.until(|event| *event == Event::State(State::Speaking));
    }

    #[track_caller]
    pub(crate) fn check_undisturbed(&self, duration: Duration) {
        thread::sleep(duration);
        let events = Vec::from_iter(self.events.try_iter().map(|(_, event)| event));
        assert!(events.iter().all(|event| matches!(event, Event::State(_) | Event::Level(_))), "{events:?}");
    }

    /// The events until the channel closes.
    pub(crate) fn rest(self) -> Vec<Event> {
        self.events.iter().map(|(_, event)| event).collect()
    }
}

impl Recorder {
    pub(crate) fn sound(&self) -> Vec<f32> {
        self.blocks.lock().unwrap().iter().flat_map(|(_, block)| block.clone()).collect()
    }

    /// The moments since `start` at which it was louder than this many decibels.
    pub(crate) fn louder_than(&self, level: f32, start: Instant) -> Vec<Instant> {
        let blocks = self.blocks.lock().unwrap();
        blocks.iter().filter(|(at, block)| *at >= start && decibels(block) > level).map(|(at, _)| *at).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
