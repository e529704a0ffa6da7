//! The messages of one TUIO profile, gathered into frames.

use std::collections::{BTreeMap, BTreeSet};

use oilwave::Position;
use rosc::OscType;

use crate::app::input::listener::{Fault, number, quoted};

pub const MAX_CONTACTS: usize = 1024;
pub const TOO_MANY: &str = "there are more than 1024 contacts";
pub const MALFORMED: &str = "a message is malformed";
/// A frame up to this far behind is late; one further behind comes from a restarted sender.
const LATE: i64 = 100;

/// Of a thing that is sent on several, the last of these places it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Profile {
    Cursor,
    RaisedCursor,
    Object,
    Blob,
}

impl Profile {
    pub fn at(address: &str) -> Result<Self, Fault> {
        Ok(match address {
            "/tuio/2Dcur" => Self::Cursor,
            "/tuio/25Dcur" => Self::RaisedCursor,
            "/tuio/2Dobj" => Self::Object,
            "/tuio/2Dblb" => Self::Blob,
            _ if address.starts_with("/tuio") => {
                let detail = " (2Dcur, 25Dcur, 2Dobj and 2Dblb are)".to_owned();
                return Err(Fault {
                    kind: format!("the profile {} is not read", quoted(address)),
                    detail,
                });
            }
            _ => return Err("it is OSC, but not TUIO".into()),
        })
    }

    /// From what follows the id in a `set`.
    fn touch(self, arguments: &[OscType]) -> Option<Touch> {
        let pair = |at: usize| Some([number(arguments.get(at)?)?, number(arguments.get(at + 1)?)?]);
        // An object's class comes before its position, and a blob's angle after it.
        let position = pair(usize::from(self == Self::Object))?;
        let size = if self == Self::Blob { pair(3)? } else { [0.0; 2] };
        Some(Touch { position, size: size.map(|side| side.clamp(0.0, 1.0)) })
    }
}

/// In the sensor's coordinates.
#[derive(Clone, Copy)]
pub struct Touch {
    pub position: Position,
    /// Zero for all but a blob.
    pub size: [f32; 2],
}

impl Touch {
    /// Whether the two can be one thing.
    pub fn is_near(&self, other: &Self) -> bool {
        (0..2).all(|i| {
            (self.position[i] - other.position[i]).abs()
                < 0.15 + 0.5 * self.size[i].max(other.size[i])
        })
    }
}

#[derive(Default)]
pub struct TuioFrame {
    pub alive: Option<BTreeSet<i32>>,
    pub moved: BTreeMap<i32, Touch>,
}

#[derive(Default)]
pub struct Stream {
    last_number: i64,
    pending: TuioFrame,
}

impl Stream {
    /// Gives the frame that the message ends, unless that is late.
    pub fn take(
        &mut self,
        profile: Profile,
        verb: &str,
        arguments: &[OscType],
    ) -> Result<Option<TuioFrame>, Fault> {
        match (verb, arguments) {
            // Some senders pad an empty list with a nil.
            ("alive", ids) => {
                self.pending.alive = Some(ids.iter().filter_map(|id| id.clone().int()).collect())
            }
            ("set", _) if self.pending.moved.len() >= MAX_CONTACTS => return Err(TOO_MANY.into()),
            ("set", [OscType::Int(id), rest @ ..]) => {
                self.pending.moved.insert(*id, profile.touch(rest).ok_or(MALFORMED)?);
            }
            ("fseq", [OscType::Int(number), ..]) => {
                let (frame, number) = (std::mem::take(&mut self.pending), i64::from(*number));
                let is_late = number > 0 && (1..=LATE).contains(&(self.last_number - number));
                if number > 0 && !is_late {
                    self.last_number = number;
                }
                return Ok((!is_late).then_some(frame));
            }
            _ => return Err(MALFORMED.into()),
        }
        Ok(None)
    }
}
