//! OSC: drops and commands from a show controller.

use std::mem::discriminant;
use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::Result;
use oilwave::Splash;
use rosc::{OscMessage, OscType};

use super::listener::{Fault, Listener, Receiver, number, quoted};
use super::source::{Feed, InputSource};
use crate::app::action::{Command, Waker};
use crate::app::config_manager::{Config, Given, Key};

const MAX_DROPS_A_SECOND: usize = 1000;
/// Commands of different kinds that can wait for the window.
const MAX_COMMANDS: usize = 128;
const MAX_NAME: usize = 256;
/// Those of a drop's x, y, weight and size.
const RANGES: [RangeInclusive<f32>; 4] = [0.0..=1.0, 0.0..=1.0, -100.0..=100.0, 0.001..=64.0];
/// Those that a change may take.
const SECONDS: RangeInclusive<f32> = 0.0..=86_400.0;
const FLOOD: &str = "there are more than 1000 drops a second, or 128 commands at once";

pub struct Osc {
    listener: Listener<Inbox>,
    /// They wait for the commands that came with them, of which one may calm the water.
    drops: Vec<Splash>,
}

impl Osc {
    pub fn new(wake: Waker) -> Self {
        Self { listener: Listener::new(wake), drops: Vec::new() }
    }
}

impl InputSource for Osc {
    fn configure(&mut self, config: &Config, _: &mut Feed) -> Result<()> {
        self.listener.listen(config.osc.listen)
    }

    fn commands(&mut self) -> Vec<Command> {
        let mut inbox = self.listener.receiver();
        self.drops.append(&mut inbox.drops);
        std::mem::take(&mut inbox.commands)
    }

    fn poll(&mut self, water: &mut Feed) {
        self.drops.drain(..).for_each(|drop| water.input.push_drop(drop));
    }
}

#[derive(Default)]
struct Inbox {
    drops: Vec<Splash>,
    /// The newest of each kind, in the order in which they came.
    commands: Vec<Command>,
    /// When the present second began, and the drops since.
    second: Option<(Instant, usize)>,
}

impl Inbox {
    fn take(&mut self, OscMessage { addr, args }: &OscMessage, now: Instant) -> Result<(), Fault> {
        let fault =
            |kind: &str| Fault { kind: kind.to_owned(), detail: format!(", at {}", quoted(addr)) };
        let unfit = || fault("arguments are missing, of the wrong kind or out of range");
        // A name, a colour or a number, and perhaps seconds after it.
        let timed = || {
            let given = match args.first()? {
                OscType::String(text) if text.len() <= MAX_NAME => Given::Text(text.clone()),
                value => Given::of(number(value)?.into())?,
            };
            match args[1..] {
                [] => Some((given, None)),
                [ref seconds] => {
                    Some((given, Some(number(seconds).filter(|it| SECONDS.contains(it))?)))
                }
                _ => None,
            }
        };
        let timed = timed().map(|(given, seconds)| (given, seconds.map(f64::from)));
        let numbers: Option<Vec<_>> = args.iter().map(number).collect();
        let parts: Vec<_> = addr
            .strip_prefix("/oilwave/")
            .filter(|it| it.len() <= MAX_NAME)
            .unwrap_or_default()
            .split('/')
            .collect();
        let command = match (&parts[..], numbers.as_deref()) {
            (["drop"], Some(given @ &[x, y, ref more @ ..]))
                if more.len() <= 2
                    && RANGES.iter().zip(given).all(|(range, it)| range.contains(it)) =>
            {
                let [weight, size] = [0, 1].map(|i| more.get(i).copied().unwrap_or(1.0));
                return self.add_drop(Splash { position: [x, y], weight, size }, now);
            }
            // A controller's button sends 1 as it goes down, and 0 as it comes up.
            (["calm" | "scene" | "look" | "algorithm" | "preset"], Some([0.0] | [0.0, _])) => {
                return Ok(());
            }
            (["calm"], Some([] | [_])) => {
                self.drops.clear();
                Command::Calm
            }
            ([what @ ("scene" | "look" | "algorithm" | "preset")], _) => match timed {
                Some((Given::Text(name), seconds)) => {
                    Command::Choose(what.to_string(), name, seconds)
                }
                Some((Given::Number(it), seconds)) if it >= 1.0 && it.fract() == 0.0 => {
                    Command::Choose(what.to_string(), it.to_string(), seconds)
                }
                _ => return Err(unfit()),
            },
            (["set", key @ ..], _) => {
                let (given, seconds) =
                    timed.filter(|it| it.0.value().is_some()).ok_or_else(unfit)?;
                Command::Set(Key::new(key), given, seconds.unwrap_or(0.0))
            }
            (["drop" | "calm"], _) => return Err(unfit()),
            _ => return Err(fault("an address is unknown")),
        };
        self.commands.retain(|earlier| match (earlier, &command) {
            (Command::Set(a, _, seconds), Command::Set(b, _, later)) => {
                a != b || (*seconds == 0.0 && *later > 0.0)
            }
            // Two presets may set different keys.
            (Command::Choose(a, name, _), Command::Choose(b, later, _)) => {
                a != b || (a == "preset" && name != later)
            }
            (a, b) => discriminant(a) != discriminant(b),
        });
        if self.commands.len() == MAX_COMMANDS {
            return Err(FLOOD.into());
        }
        self.commands.push(command);
        Ok(())
    }

    fn add_drop(&mut self, drop: Splash, now: Instant) -> Result<(), Fault> {
        self.second.take_if(|(start, _)| now - *start >= Duration::from_secs(1));
        let (_, count) = self.second.get_or_insert((now, 0));
        if (*count).max(self.drops.len()) >= MAX_DROPS_A_SECOND {
            return Err(FLOOD.into());
        }
        *count += 1;
        self.drops.push(drop);
        Ok(())
    }
}

impl Receiver for Inbox {
    const KEY: &str = "osc";

    fn receive(
        &mut self,
        messages: Vec<OscMessage>,
        _: SocketAddr,
        now: Instant,
    ) -> Result<(), Fault> {
        messages.iter().map(|message| self.take(message, now)).fold(Ok(()), Result::and)
    }

    fn has_news(&self) -> bool {
        !(self.drops.is_empty() && self.commands.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use rosc::OscPacket;

    use super::*;
    use crate::app::input::listener::decode;

    fn message(address: &str, args: Vec<OscType>) -> OscMessage {
        OscMessage { addr: format!("/oilwave/{address}"), args }
    }

    #[test]
    fn a_flood_keeps_the_newest_values_and_a_bounded_number_of_drops() {
        let (mut inbox, now) = (Inbox::default(), Instant::now());
        for count in 0..5000 {
            inbox.take(&message("set/rain/rate", vec![count.into()]), now).unwrap();
            let outcome = inbox.take(&message("drop", vec![0.5_f32.into(), 1.into()]), now);
            assert_eq!(outcome.is_ok(), count < 1000);
        }
        assert_eq!(
            inbox.commands,
            [Command::Set(Key::parse("rain.rate"), Given::Number(4999.0), 0.0)]
        );
        let keys =
            (0..5000).map(|key| inbox.take(&message(&format!("set/{key}"), vec![1.into()]), now));
        assert_eq!(keys.flatten().count(), MAX_COMMANDS - 1);
    }

    #[test]
    fn the_release_of_a_button_is_no_command_and_no_fault() {
        let mut inbox = Inbox::default();
        for address in ["scene", "look", "algorithm", "calm"] {
            inbox.take(&message(address, vec![0.into()]), Instant::now()).unwrap();
        }
        assert!(!inbox.has_news());
    }

    #[test]
    fn any_packet_gives_only_usable_drops_and_commands() {
        let addresses = [
            "drop",
            "calm",
            "scene",
            "look",
            "algorithm",
            "preset",
            "set/speed",
            "set",
            "save",
            "",
        ];
        let (mut drops, mut commands) = (0, 0);
        for seed in 0..std::env::var("OILWAVE_FUZZ").map_or(20_000, |cases| cases.parse().unwrap())
        {
            let (mut inbox, mut random) = (Inbox::default(), fastrand::Rng::with_seed(seed));
            let arguments = (0..random.u8(..6)).map(|_| match random.u8(..8) {
                0 => f32::from_bits(random.u32(..)).into(),
                1 => random.i64(..).into(),
                2 => "../".repeat(random.usize(..200)).into(),
                3 => OscType::Nil,
                _ => random.f32().into(),
            });
            let arguments = arguments.collect();
            let message = message(addresses[random.usize(..addresses.len())], arguments);
            let mut packet = rosc::encoder::encode(&OscPacket::Message(message)).unwrap();
            for _ in 0..random.u8(..2) {
                let index = random.usize(..packet.len());
                packet[index] = random.u8(..);
            }
            for message in decode(&packet).unwrap_or_default() {
                let _ = inbox.take(&message, Instant::now());
            }
            for Splash { position: [x, y], weight, size } in &inbox.drops {
                assert!(
                    RANGES.iter().zip([x, y, weight, size]).all(|(range, it)| range.contains(it)),
                    "seed {seed}"
                );
            }
            let is_unusable = |it: &Command| matches!(it, Command::Set(_, Given::Number(value), seconds) if !(value + seconds).is_finite());
            assert!(!inbox.commands.iter().any(is_unusable), "seed {seed}");
            (drops, commands) = (drops + inbox.drops.len(), commands + inbox.commands.len());
        }
        assert!(drops > 0 && commands > 0);
    }
}
