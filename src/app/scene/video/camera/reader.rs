//! Reading a camera. Only the newest frame is kept, and all who ask for one share it.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use oilwave::internal::Size;

use super::devices::Cameras;
use crate::app::config_manager::check_size;
use crate::app::ffmpeg::{self, Process, words};
use crate::app::scene::video::decoder::Buffers;

const RETRY: Duration = Duration::from_secs(1);
/// A camera that gives no frame for this long is opened again.
const LONGEST_SILENCE: Duration = Duration::from_secs(8);
/// Pictures that were read while opening are dropped, and none is held back.
const INPUT: &str = "-fflags nobuffer -flags low_delay";
/// Pictures are thinned to 30 a second and then numbered in a row, since ffmpeg would fill any gap
/// with copies, behind which the newest would wait. A PAM picture tells its own size. More than one
/// thread would hold frames back.
const OUTPUT: &str = "-an -vf select='isnan(prev_selected_t)+gte(abs(t-prev_selected_t),0.025)',settb=1/30,setpts=N,\
    scale='min(iw,1920)':-1,vflip -r 30 -pix_fmt rgba -c:v pam -threads 1 -flush_packets 1 -f image2pipe pipe:1";
const MAX_HEADER: u64 = 256;

/// A device can be opened only once.
static OPEN: Mutex<BTreeMap<u32, Weak<Mutex<Opened>>>> = Mutex::new(BTreeMap::new());

#[derive(Clone)]
pub struct Picture {
    /// RGBA, bottom row first.
    pub pixels: Arc<Vec<u8>>,
    pub size: Size,
    /// Counts the times that the camera has been opened.
    pub round: u64,
}

/// Dropping it ends ffmpeg, and with that the thread that reads it.
#[derive(Default)]
struct Opened {
    newest: Option<Picture>,
    fault: Option<String>,
    /// With the time of its start, or of its last frame.
    running: Option<(Process, Instant)>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Camera {
    device: Arc<Mutex<Opened>>,
    /// One black pixel, until the first frame comes.
    pub picture: Picture,
    pub is_new: bool,
}

impl Camera {
    /// It does not wait, and a camera that fails is tried again for as long as this lives.
    pub fn open(number: u32) -> Self {
        let mut open = locked(&OPEN);
        let device = open.get(&number).and_then(Weak::upgrade).unwrap_or_else(|| {
            let device = Arc::default();
            let theirs = Arc::downgrade(&device);
            open.insert(number, theirs.clone());
            std::thread::spawn(move || keep_reading(number, &theirs));
            device
        });
        Self {
            device,
            picture: Picture { pixels: Arc::new(vec![0, 0, 0, u8::MAX]), size: [1, 1], round: 0 },
            is_new: true,
        }
    }

    pub fn fetch(&mut self) {
        let mut device = locked(&self.device);
        if let Some(newest) =
            device.newest.as_ref().filter(|it| !Arc::ptr_eq(&it.pixels, &self.picture.pixels))
        {
            (self.picture, self.is_new) = (newest.clone(), true);
        }
        device.running.take_if(|(_, last_heard)| last_heard.elapsed() > LONGEST_SILENCE);
    }

    pub fn fault(&self) -> Option<String> {
        locked(&self.device).fault.clone()
    }
}

fn keep_reading(number: u32, device: &Weak<Mutex<Opened>>) {
    let mut name = None;
    for round in (1..).take_while(|_| device.strong_count() > 0) {
        let outcome = Cameras::HERE.find(number as usize, name.as_deref()).and_then(|found| {
            let found = found.context("there is no such camera; `oilwave cameras` lists them")?;
            name = Some(found.name.clone());
            read(Cameras::HERE.input(&found), device, round)
        });
        if let (Err(why), Some(device)) = (outcome, device.upgrade()) {
            // The first reason stays, so that it is told once.
            locked(&device).fault.get_or_insert(format!(
                "camera:{number} gives no picture, and is tried again every second: {why:#}"
            ));
        }
        std::thread::sleep(RETRY);
    }
}

/// Reads until the camera fails, or is no longer wanted.
fn read(input: Vec<String>, device: &Weak<Mutex<Opened>>, round: u64) -> Result<()> {
    let mut command = ffmpeg::command("ffmpeg");
    let (process, pipe) =
        Process::start_reading(command.args(words(INPUT)).args(input).args(words(OUTPUT)))?;
    let (mut pipe, mut buffers) = (BufReader::new(pipe), Buffers::default());
    let held = || device.upgrade().context("it is closed");
    locked(&*held()?).running = Some((process, Instant::now()));
    while let Some((size, pixels)) = read_picture(&mut pipe, &mut buffers) {
        let device = held()?;
        let Opened { newest, fault, running } = &mut *locked(&device);
        (*newest, *fault) = (Some(Picture { pixels, size, round }), None);
        running.iter_mut().for_each(|(_, last_heard)| *last_heard = Instant::now());
    }
    drop(pipe);
    let running = locked(&*held()?).running.take();
    let log = running.context("it has stopped sending")?.0.wait()?;
    bail!("it has ended. {log}")
}

fn read_picture(pipe: &mut impl BufRead, buffers: &mut Buffers) -> Option<(Size, Arc<Vec<u8>>)> {
    let lines = std::io::Read::take(&mut *pipe, MAX_HEADER).lines().map_while(Result::ok);
    let header: Vec<_> = lines.take_while(|line| line != "ENDHDR").collect();
    let side = |name| header.iter().find_map(|line| line.strip_prefix(name)?.parse().ok());
    let size = check_size([side("WIDTH ")?, side("HEIGHT ")?]).ok()?;
    Some((
        size,
        buffers
            .fill(size[0] as usize * size[1] as usize * 4, |pixels| pipe.read_exact(pixels))
            .ok()?,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_stream_gives_whole_pictures_or_none() {
        let header = b"P7\nWIDTH 3\nHEIGHT 2\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n";
        let clean = [&header[..], &[10; 24]].concat().repeat(2);
        for seed in 0..3000 {
            let (mut random, mut stream) = (fastrand::Rng::with_seed(seed), clean.clone());
            (0..seed % 4).for_each(|_| stream[random.usize(..clean.len())] = random.u8(..));
            let (mut pipe, mut buffers) = (&stream[..], Buffers::default());
            let pictures: Vec<_> =
                std::iter::from_fn(|| read_picture(&mut pipe, &mut buffers)).collect();
            assert!(
                pictures.iter().all(|(size, pixels)| pixels.len() as u32 == 4 * size[0] * size[1])
            );
            assert!(pictures.len() == 2 || seed % 4 > 0);
        }
    }
}
