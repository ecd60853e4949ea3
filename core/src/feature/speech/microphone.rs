//! The microphone, in whatever format it has.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Data, ErrorKind, FromSample, SampleFormat, SizedSample, SupportedBufferSize};

use super::Error;
use super::audio::{RATE, Resampler, mix};

/// Left to itself, a sound server may collect seconds before it delivers.
const DELIVERIES_A_SECOND: u32 = 25;

/// Records until it is dropped.
pub(crate) struct Microphone {
    _stream: cpal::Stream,
    pub resampler: Resampler,
}

/// The names that the settings' `microphone` may have. Blocks while the system is asked.
pub fn microphones() -> Vec<String> {
    let mut names = Vec::from_iter(host().input_devices().into_iter().flatten().filter_map(|it| name(&it)));
    names.sort();
    names.dedup();
    names
}

impl Microphone {
    /// `deliver` runs on the device's thread. What it gets goes through [`Self::resampler`] on another.
    pub(crate) fn open(
        wanted: Option<&str>,
        deliver: impl Fn(Result<Vec<f32>, Error>) + Clone + Send + 'static,
    ) -> Result<Self, Error> {
        let host = host();
        let device = match wanted {
            Some(_) => host.input_devices().map_err(refusal)?.find(|device| name(device).as_deref() == wanted),
            None => host.default_input_device(),
        };
        let device = device.ok_or(Error::NoMicrophone)?;
        let supported = device.default_input_config().map_err(refusal)?;
        let mut config = supported.config();
        if let SupportedBufferSize::Range { min, max } = *supported.buffer_size() {
            config.buffer_size = BufferSize::Fixed((config.sample_rate / DELIVERIES_A_SECOND).max(min).min(max));
        }
        let resampler =
            Resampler::new(config.sample_rate, RATE).map_err(|error| Error::Microphone(error.to_string()))?;
        let (format, channels) = (supported.sample_format(), usize::from(config.channels));
        let convert = converter(format).ok_or_else(|| Error::Microphone(format!("{format} is not supported")))?;

        let report = deliver.clone();
        let on_data = move |data: &Data, _: &_| deliver(Ok(convert(data, channels)));
        let on_error = move |error: cpal::Error| {
            if is_loss(&error) {
                report(Err(Error::MicrophoneLost));
            }
        };
        let stream = device.build_input_stream_raw(config, format, on_data, on_error, None).map_err(refusal)?;
        stream.play().map_err(refusal)?;
        Ok(Self { _stream: stream, resampler })
    }
}

/// PulseAudio's protocol wants a cookie even where the server never looks at it. Its own library makes one on first use.
/// cpal's does not, and falls back to ALSA's plug-in, which keeps a core busy.
fn host() -> cpal::Host {
    let host = cpal::default_host();
    #[cfg(target_os = "linux")]
    if host.id() == cpal::HostId::Alsa
        && cpal::available_hosts().contains(&cpal::HostId::PulseAudio)
        && make_cookie().is_some()
    {
        return cpal::default_host();
    }
    host
}

#[cfg(target_os = "linux")]
fn make_cookie() -> Option<()> {
    let user = std::env::home_dir().filter(|user| !user.join(".pulse-cookie").exists())?;
    let folder = user.join(".config/pulse");
    let cookie = Vec::from_iter((0..16).flat_map(|_| uuid::Uuid::new_v4().into_bytes()));
    crate::base::file::create_private_folder(&folder).ok()?;
    let mut file = tempfile::NamedTempFile::new_in(&folder).ok()?;
    std::io::Write::write_all(&mut file, &cookie).ok()?;
    file.persist_noclobber(folder.join("cookie")).ok().map(drop)
}

/// A stream outlives its other errors, such as an overrun.
pub(crate) fn is_loss(error: &cpal::Error) -> bool {
    matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::HostUnavailable | ErrorKind::StreamInvalidated)
}

fn name(device: &cpal::Device) -> Option<String> {
    Some(device.description().ok()?.name().to_owned())
}

fn refusal(error: cpal::Error) -> Error {
    if is_loss(&error) { Error::NoMicrophone } else { Error::Microphone(error.to_string()) }
}

type Converter = fn(&Data, usize) -> Vec<f32>;

fn converter(format: SampleFormat) -> Option<Converter> {
    Some(match format {
        SampleFormat::I8 => to_mono::<i8>,
        SampleFormat::I16 => to_mono::<i16>,
        SampleFormat::I24 => to_mono::<cpal::I24>,
        SampleFormat::I32 => to_mono::<i32>,
        SampleFormat::I64 => to_mono::<i64>,
        SampleFormat::U8 => to_mono::<u8>,
        SampleFormat::U16 => to_mono::<u16>,
        SampleFormat::U24 => to_mono::<cpal::U24>,
        SampleFormat::U32 => to_mono::<u32>,
        SampleFormat::U64 => to_mono::<u64>,
        SampleFormat::F32 => to_mono::<f32>,
        SampleFormat::F64 => to_mono::<f64>,
        _ => return None,
    })
}

fn to_mono<T: SizedSample>(data: &Data, channels: usize) -> Vec<f32>
where
    f32: FromSample<T>,
{
    let moments = data.as_slice::<T>().unwrap_or_default().chunks(channels);
    moments.map(|moment| mix(moment.iter().map(|sample| sample.to_sample()))).collect()
}
