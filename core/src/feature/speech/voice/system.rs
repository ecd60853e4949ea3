//! The programs that speak. Text reaches them on standard input, so it is never taken for an option or a command.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::base::file;
use crate::feature::speech::Error;
use crate::feature::speech::audio::{self, Clip};
use crate::settings::Speed;

/// Run and never linked, since it is under the GPL.
const ESPEAK: &str = "espeak-ng";

/// The usual pace of espeak-ng and of `say`.
const WORDS_A_MINUTE: f32 = 175.0;

const WINDOWS_SCRIPT: &str = "Add-Type -AssemblyName System.Speech; \
    [Console]::InputEncoding = [Text.Encoding]::UTF8; \
    $voice = New-Object Speech.Synthesis.SpeechSynthesizer; \
    $voice.SelectVoiceByHints('NotSet', 'NotSet', 0, [cultureinfo]::CreateSpecificCulture($env:SPEECH_LANGUAGE)); \
    $voice.Rate = [int]$env:SPEECH_RATE; \
    $voice.SetOutputToWaveFile($env:SPEECH_FILE); $voice.Speak([Console]::In.ReadToEnd()); $voice.Dispose()";

pub(crate) fn has_espeak() -> bool {
    file::find_program(ESPEAK).is_some()
}

/// In the International Phonetic Alphabet, without punctuation.
pub(crate) fn phonemes(text: &str, voice: &str) -> Result<String, Error> {
    Ok(String::from_utf8_lossy(&espeak(text, voice, &["-q", "--ipa"])?).into_owned())
}

pub(crate) fn speak(text: &str, language: &str, speed: Speed) -> Result<Clip, Error> {
    let wav = if cfg!(any(target_os = "macos", windows)) {
        speak_through_file(text, language, speed)?
    } else {
        // It lacks a few of the languages that Whisper knows.
        let options = ["--stdout", "-s", &pace(speed)];
        espeak(text, language, &options).or_else(|_| espeak(text, "en", &options))?
    };
    let mut reader = hound::WavReader::new(&wav[..]).map_err(Error::voice)?;
    let samples = audio::read_wav(&mut reader, usize::MAX).map_err(Error::voice)?;
    Ok(Clip { samples, rate: reader.spec().sample_rate })
}

fn espeak(text: &str, voice: &str, options: &[&str]) -> Result<Vec<u8>, Error> {
    let program = file::find_program(ESPEAK).ok_or(Error::NoEspeak)?;
    run(Command::new(program).args(["--stdin", "-b", "1", "-v", voice]).args(options), text)
}

fn speak_through_file(text: &str, language: &str, speed: Speed) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir().map_err(Error::voice)?;
    let file = folder.path().join("sentence.wav");
    if cfg!(windows) {
        let mut command = Command::new("powershell");
        command.args(["-NoProfile", "-Command", WINDOWS_SCRIPT]);
        // Ten steps make it three times as fast.
        command.env("SPEECH_RATE", format!("{:.0}", 10.0 * speed.factor().log(3.0)));
        run(command.env("SPEECH_LANGUAGE", language).env("SPEECH_FILE", &file), text)?;
    } else {
        let mut command = Command::new("say");
        // The first English voices on its list are jokes, and the default is usually the better one.
        if language != "en" {
            let list = run(Command::new("say").args(["-v", "?"]), "")?;
            command
                .args(mac_voice(&String::from_utf8_lossy(&list), language).into_iter().flat_map(|name| ["-v", name]));
        }
        run(command.args(["--data-format=LEI16@22050", "-r", &pace(speed), "-o"]).arg(&file), text)?;
    }
    std::fs::read(file).map_err(Error::voice)
}

/// `list` has lines such as `Anna    de_DE    # Hallo`.
fn mac_voice<'a>(list: &'a str, language: &str) -> Option<&'a str> {
    let mut voices = list.lines().filter_map(|line| line.split('#').next()?.trim_end().rsplit_once(' '));
    voices.find(|(_, locale)| locale.split('_').next() == Some(language)).map(|(name, _)| name.trim_end())
}

fn pace(speed: Speed) -> String {
    format!("{:.0}", WORDS_A_MINUTE * speed.factor())
}

fn run(command: &mut Command, text: &str) -> Result<Vec<u8>, Error> {
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
    }
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(Error::voice)?;
    // Both espeak-ng and `say` take commands in double brackets.
    let text = text.replace(['[', ']'], " ") + "\n";
    let output = std::thread::scope(|scope| {
        // A program that does not read its input says why when it exits.
        let input = child.stdin.take();
        scope.spawn(move || input.map(|mut input| input.write_all(text.as_bytes())));
        child.wait_with_output().map_err(Error::voice)
    })?;
    if output.status.success() { Ok(output.stdout) } else { Err(Error::voice(file::decode(&output.stderr).trim())) }
}
