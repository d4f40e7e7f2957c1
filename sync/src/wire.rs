//! The wire format. A packet is a run of messages in postcard's encoding.
//!
//! Decoding checks everything that can be checked without knowing the session, and keeps every
//! counter far enough from the end of its range that adding to it cannot overflow.

use serde::{Deserialize, Serialize};

use crate::error::{Error, require};
use crate::simulation::Identity;

/// The version of the wire format and of the rules for using it.
pub const PROTOCOL_VERSION: u32 = 1;

/// The most bytes in a packet. With a transport's overhead it fits the smallest IPv6 path.
pub const MAX_PACKET_BYTES: usize = 1200;

/// The most bytes in an action.
pub const MAX_ACTION_BYTES: usize = PIECE_BYTES;

/// Frames and states are cut into pieces of this size.
pub(crate) const PIECE_BYTES: usize = 1024;

/// No frame, sequence number or size is greater.
pub(crate) const MAX_COUNT: u64 = 1 << 62;

/// Eight bytes, where a variable-length integer would take ten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Hash(#[serde(with = "postcard::fixint::le")] pub u64);

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToServer<'a> {
    /// Opens every packet of the handshake, in every version of the protocol.
    Protocol(u32),
    Hello(Hello),
    Status(ClientStatus),
    Action {
        sequence: u64,
        seen: u64,
        bytes: &'a [u8],
    },
    Report(#[serde(borrow)] Report<'a>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToClient<'a> {
    /// Opens a refusal, in every version of the protocol.
    Protocol(u32),
    Refusal(Fingerprint),
    Status(ServerStatus),
    Course(Course),
    FramePiece {
        course: u64,
        sequence: u64,
        ends_frame: bool,
        bytes: &'a [u8],
    },
    StatePiece {
        course: u64,
        sequence: u64,
        bytes: &'a [u8],
    },
}

/// An [`Identity`], which keeps serde out of its own interface.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Fingerprint(u32, Hash, Hash);

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub identity: Fingerprint,
    pub frame: u64,
    pub hash: Hash,
    /// The client knows that its state is wrong, and wants to keep it for the comparison.
    pub differs: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ClientStatus {
    pub stamp: Stamp,
    pub course: u64,
    pub progress: Progress,
    pub frames: Ack,
    pub state: Ack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Progress {
    /// It has yet to load the course's state.
    Loading,
    /// It has reached this frame with the server's hash.
    Agrees(u64),
    /// Its hash first differed at one frame, and it has stopped at another or the same.
    Differs { first: u64, at: u64 },
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Report<'a> {
    pub frame: u64,
    pub client_hash: Hash,
    pub server_hash: Hash,
    pub compared_at: Option<u64>,
    pub details: &'a str,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ServerStatus {
    pub stamp: Stamp,
    pub frame: u64,
    pub last_frame: Option<u64>,
    /// The last frame that the client is known to agree on.
    pub agreed: Option<u64>,
    /// The frame of the last report received.
    pub reported: Option<u64>,
    pub actions: Ack,
}

/// How a client is to get from where it is to the present.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Course {
    /// Counts from 1 on each connection.
    pub id: u64,
    pub may_act: bool,
    /// The frames sent are those after this one.
    pub from: u64,
    pub first_piece: u64,
    pub state: Option<StateHeader>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct StateHeader {
    pub frame: u64,
    pub hash: Hash,
    pub bytes: u64,
}

/// Milliseconds, which wrap. The echo is the peer's last stamp plus the time since it came.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub sent: u32,
    pub echo: Option<u32>,
}

/// What has arrived of a numbered stream.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ack {
    /// Everything before this has been used, which frees room in the window.
    pub taken: u64,
    /// This many more are held, with no gap.
    pub held: u16,
    /// One bit for each after those, lowest bit first.
    pub bits: Vec<u8>,
}

impl From<Identity> for Fingerprint {
    fn from(identity: Identity) -> Self {
        Self(identity.version, Hash(identity.rules), Hash(identity.level))
    }
}

impl From<Fingerprint> for Identity {
    fn from(Fingerprint(version, Hash(rules), Hash(level)): Fingerprint) -> Self {
        Self { version, rules, level }
    }
}

impl StateHeader {
    pub fn pieces(&self) -> u64 {
        self.bytes.div_ceil(PIECE_BYTES as u64)
    }
}

pub(crate) trait Message<'a>: Deserialize<'a> {
    fn protocol(&self) -> Option<u32>;
    fn check(&self) -> Result<(), Error>;
}

fn counts(counts: &[u64]) -> Result<(), Error> {
    require(counts.iter().all(|&count| count <= MAX_COUNT), "a number is out of range")
}

fn piece(sequence: u64, bytes: &[u8]) -> Result<(), Error> {
    require(bytes.len() <= PIECE_BYTES, "a piece, action or report is over 1,024 bytes")?;
    counts(&[sequence])
}

impl<'a> Message<'a> for ToServer<'a> {
    fn protocol(&self) -> Option<u32> {
        if let Self::Protocol(version) = *self { Some(version) } else { None }
    }

    fn check(&self) -> Result<(), Error> {
        match self {
            Self::Protocol(_) => Ok(()),
            Self::Hello(hello) => counts(&[hello.frame]),
            Self::Status(status) => counts(&[status.frames.taken, status.state.taken]),
            Self::Action { sequence, bytes, .. } => piece(*sequence, bytes),
            Self::Report(Report { frame, details, .. }) => {
                require(details.chars().all(is_printable), "a report has control characters")?;
                piece(*frame, details.as_bytes())
            }
        }
    }
}

impl<'a> Message<'a> for ToClient<'a> {
    fn protocol(&self) -> Option<u32> {
        if let Self::Protocol(version) = *self { Some(version) } else { None }
    }

    fn check(&self) -> Result<(), Error> {
        match self {
            Self::Protocol(_) | Self::Refusal(_) => Ok(()),
            Self::Status(status) => counts(&[status.frame, status.actions.taken]),
            Self::Course(Course { id, from, first_piece, state, .. }) => {
                let (frame, bytes) = state.map_or((*from, 0), |state| (state.frame, state.bytes));
                require(*id > 0, "a course has the number 0")?;
                require(*from <= frame, "a course's frames begin after its state")?;
                counts(&[*id, *first_piece, frame, bytes])
            }
            Self::FramePiece { sequence, bytes, .. } | Self::StatePiece { sequence, bytes, .. } => {
                piece(*sequence, bytes)
            }
        }
    }
}

/// Reads a whole packet. What follows another version of the protocol is left unread.
pub(crate) fn decode<'a, M: Message<'a>>(mut packet: &'a [u8]) -> Result<Vec<M>, Error> {
    require(!packet.is_empty(), "it is empty")?;
    require(packet.len() <= MAX_PACKET_BYTES, "it is over 1,200 bytes")?;
    let mut messages = Vec::new();
    while !packet.is_empty() {
        let message: M;
        (message, packet) = postcard::take_from_bytes(packet).map_err(|error| match error {
            postcard::Error::DeserializeUnexpectedEnd => Error::Packet("it is cut short"),
            _ => Error::Packet("it has an unknown message or a malformed value"),
        })?;
        message.check()?;
        let protocol = message.protocol();
        require(protocol.is_none() || messages.is_empty(), "a protocol version is not first")?;
        messages.push(message);
        if protocol.is_some_and(|version| version != PROTOCOL_VERSION) {
            break;
        }
    }
    Ok(messages)
}

/// Gathers messages into as few packets as will hold them.
pub(crate) struct Packer<F> {
    buffer: [u8; MAX_PACKET_BYTES],
    used: usize,
    send: F,
}

impl<F: FnMut(&[u8])> Packer<F> {
    pub fn new(send: F) -> Self {
        Self { buffer: [0; MAX_PACKET_BYTES], used: 0, send }
    }

    pub fn is_empty(&self) -> bool {
        self.used == 0
    }

    /// Adds a message if the packet in hand has room for it, and returns its size.
    pub fn fit(&mut self, message: &impl Serialize) -> Option<usize> {
        let size = postcard::to_slice(message, &mut self.buffer[self.used..]).ok()?.len();
        self.used += size;
        Some(size)
    }

    /// Adds a message, in a new packet if need be, and returns its size.
    pub fn push(&mut self, message: &impl Serialize) -> usize {
        self.fit(message).unwrap_or_else(|| {
            self.flush();
            self.fit(message).expect("any one message fits a packet")
        })
    }

    pub fn flush(&mut self) {
        if self.used > 0 {
            (self.send)(&self.buffer[..self.used]);
            self.used = 0;
        }
    }
}

/// Whether a report may hold it.
pub(crate) fn is_printable(c: char) -> bool {
    c == '\n' || !c.is_control()
}
